//! Tests for your game, evaluator and orderer.
//!
//! One call plays seeded random games and names the first broken rule, with the moves that
//! reproduce it:
//!
//! ```
//! use plyward::check;
//! use plyward::games::tictactoe::{Lines, TicTacToe};
//!
//! check::keyed_game(&TicTacToe::new(), Lines::new())?;
//! # Ok::<(), check::Violation>(())
//! ```

mod agreement;
mod perft;
mod probe;
mod reference;
mod rules;
mod sign;
mod violation;

pub use perft::perft;
pub use probe::OrderProbe;
pub use reference::minimax;
pub use violation::{Rule, Violation};

use crate::eval::Evaluator;
use crate::game::{Keyed, Position};

/// Checks a game and its evaluator against every [`Rule`] but those about keys.
///
/// # Errors
/// The first rule that is broken.
pub fn game<P: Position + Clone, E: Evaluator<P>>(
    start: &P,
    evaluator: E,
) -> Result<(), Violation> {
    Check::new().game(start, evaluator)
}

/// Checks a game, its keys and its evaluator against every [`Rule`].
///
/// # Errors
/// The first rule that is broken.
pub fn keyed_game<P: Keyed + Clone, E: Evaluator<P>>(
    start: &P,
    evaluator: E,
) -> Result<(), Violation> {
    Check::new().keyed_game(start, evaluator)
}

/// A check with more or fewer games than the default, or with other ones.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Check {
    games: u32,
    plies: usize,
    seed: u64,
}

impl Default for Check {
    fn default() -> Self {
        Self { games: 200, plies: 200, seed: 1 }
    }
}

impl Check {
    /// 200 games of at most 200 plies, from seed 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many games to play.
    pub fn games(self, games: u32) -> Self {
        Self { games, ..self }
    }

    /// After how many plies to leave a game unfinished.
    pub fn plies(self, plies: usize) -> Self {
        Self { plies, ..self }
    }

    /// The seed of the random moves.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As [`game`].
    pub fn game<P: Position + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        mut evaluator: E,
    ) -> Result<(), Violation> {
        let games = rules::play_games(self, start, &mut evaluator, None)?;
        agreement::compare(start, &games, &mut crate::Searcher::new(evaluator), Rule::Minimax)
    }

    /// As [`keyed_game`].
    pub fn keyed_game<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        mut evaluator: E,
    ) -> Result<(), Violation> {
        let games = rules::play_games(self, start, &mut evaluator, Some(rules::Keys::of_game()))?;
        agreement::compare_with_and_without_table(start, &games, evaluator)
    }
}
