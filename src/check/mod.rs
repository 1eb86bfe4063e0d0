//! Tests for your game, evaluator and orderer.
//!
//! One call plays seeded games, and reports the first broken [`Rule`] with the moves that
//! reproduce the fault:
//!
//! ```
//! use plyward::check;
//! use plyward::games::tictactoe::{Lines, TicTacToe};
//!
//! check::keyed_game(&TicTacToe::new(), Lines::new())?;
//! # Ok::<(), check::Violation>(())
//! ```
//!
//! In a game with dice the same call also tests the probabilities, and [`Check::expectimax`] tests the search.

mod agreement;
#[cfg(feature = "learn")]
mod description;
mod expectation;
mod perft;
mod probe;
mod reference;
mod rules;
mod sign;
mod stages;
mod turn;
mod violation;
mod windows;

pub use perft::perft;
#[cfg(feature = "cli")]
pub(crate) use perft::try_perft;
pub use probe::OrderProbe;
pub use reference::minimax;
pub use violation::{Rule, Violation};

use crate::engine::{Algorithm, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::expectimax::Expectimax;
use crate::game::{KeyMethods, Keyed, Position, StagedMoves};
#[cfg(feature = "learn")]
use crate::learn::Learnable;
use crate::order::{MoveOrderer, TableMove};
use crate::search::Searcher;

/// The size of the transposition table with which a game's keys are checked.
pub(crate) const TABLE_BYTES: usize = 1 << 17;

/// Checks a game and its evaluator against every [`Rule`] except the rules about keys.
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

/// Checks the methods of [`StagedMoves`].
///
/// # Errors
/// The first method that disagrees with the rules of the game.
pub fn staged_moves<P: StagedMoves + Clone>(start: &P) -> Result<(), Violation> {
    Check::new().staged_moves(start)
}

/// Checks a game's description of its board, and the symmetries of its layout. `start` must be the
/// start of the game, because pieces that are already placed can make a true symmetry look false.
///
/// # Errors
/// The first fault in the description or in a symmetry.
#[cfg(feature = "learn")]
pub fn learnable<P: Learnable + Clone>(start: &P) -> Result<(), Violation> {
    Check::new().learnable(start)
}

/// The settings of a check: how many games it plays, how long they are, and their seed.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Check {
    games: u32,
    plies: usize,
    seed: u64,
    /// Whether the games begin later than the game's own start.
    pub(crate) is_mid_game: bool,
}

impl Default for Check {
    fn default() -> Self {
        Self { games: 200, plies: 200, seed: 1, is_mid_game: false }
    }
}

impl Check {
    /// 200 games of at most 200 plies, from seed 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many random games to play. Twice as many more, guided by the evaluator, test its sign.
    pub fn games(self, games: u32) -> Self {
        Self { games, ..self }
    }

    /// Sets after how many plies a game is left unfinished.
    pub fn plies(self, plies: usize) -> Self {
        Self { plies, ..self }
    }

    /// Sets the seed of the random moves.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks a game and its evaluator against every [`Rule`] except the rules about keys, like [`game`].
    pub fn game<P: Position + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        evaluator: E,
    ) -> Result<(), Violation> {
        let mut searcher = Searcher::new(evaluator);
        let rounds = self.rounds(start)?;
        turn::check(start, self.seed)?;
        for round in rounds {
            let games = rules::play_games(round, start, searcher.evaluator_mut(), None)?;
            agreement::compare(start, &games, &mut searcher, Rule::Minimax)?;
        }
        sign::check(self, start, searcher.evaluator_mut())
    }

    /// Checks a game, its keys and its evaluator against every [`Rule`], like [`keyed_game`].
    pub fn keyed_game<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        evaluator: E,
    ) -> Result<(), Violation> {
        self.game_with_keys_if(true, start, evaluator)
    }

    pub(crate) fn game_with_keys_if<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        has_keys: bool,
        start: &P,
        evaluator: E,
    ) -> Result<(), Violation> {
        let no_table = |error: Error| Violation::at_start(Rule::Key, error.to_string());
        let with_table = Settings::new().algorithm(Algorithm::Pvs).equal_depth_only(true);
        let mut searcher =
            Searcher::new(evaluator).orderer(TableMove::new()).table(0).map_err(no_table)?;
        let rounds = self.rounds(start)?;
        turn::check(start, self.seed)?;
        for round in rounds {
            let keys = has_keys.then_some(KeyMethods::OF_GAME);
            let games = rules::play_games(round, start, searcher.evaluator_mut(), keys)?;
            searcher = searcher.settings(Settings::new()).table(0).map_err(no_table)?;
            agreement::compare(start, &games, &mut searcher, Rule::Minimax)?;
            if has_keys {
                // Once the search is right without the table, only the keys can be to blame.
                searcher =
                    searcher.settings(with_table.clone()).table(TABLE_BYTES).map_err(no_table)?;
                agreement::compare(start, &games, &mut searcher, Rule::Key)?;
            }
        }
        sign::check(self, start, searcher.evaluator_mut())
    }

    /// Checks a game with dice like [`game`]. It also checks that every score lies within the `engine`'s
    /// utilities, and that the engine finds the same values as plain expectiminimax. Give the engine a
    /// table to test the keys too.
    pub fn expectimax<P: Position + Clone, E: Evaluator<P>, O: MoveOrderer<P>>(
        &self,
        start: &P,
        engine: Expectimax<P, E, O>,
    ) -> Result<(), Violation> {
        let mut engine = engine.made_exact();
        let rounds = self.rounds(start)?;
        turn::check(start, self.seed)?;
        for round in rounds {
            let games = rules::play_games(round, start, engine.evaluator_mut(), None)?;
            expectation::compare(start, &games, &mut engine)?;
        }
        sign::check(self, start, engine.evaluator_mut())
    }

    /// Checks the methods of [`StagedMoves`], like [`staged_moves`].
    pub fn staged_moves<P: StagedMoves + Clone>(&self, start: &P) -> Result<(), Violation> {
        self.rounds(start)?.try_for_each(|round| stages::play_games(round, start))
    }

    /// Checks a game's description of its board and its symmetries, like [`learnable`].
    #[cfg(feature = "learn")]
    pub fn learnable<P: Learnable + Clone>(&self, start: &P) -> Result<(), Violation> {
        self.rounds(start)?.try_for_each(|round| description::play_games(round, start))
    }

    /// The rounds of this check. A few short games come first, so that an early fault is found quickly, and
    /// is reported with few moves.
    fn rounds(self, start: &impl Position) -> Result<impl Iterator<Item = Self>, Violation> {
        let nothing = |why: &str| Err(Violation::at_start(Rule::Start, why));
        if start.outcome().is_some() {
            return nothing("the game is already over");
        }
        if self.games == 0 || self.plies == 0 {
            return nothing("a check needs at least one game of at least one ply");
        }
        let short = [4, 16].map(|plies| self.games(self.games.min(20)).plies(plies));
        Ok(short.into_iter().filter(move |round| round.plies < self.plies).chain([self]))
    }
}
