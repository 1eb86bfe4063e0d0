//! Tests that `make` passes the turn.
//!
//! A player may move many times in a row, so only whole games can show that the turn never changes.
//! This test comes first, because that mistake breaks most other rules too, in confusing ways.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::rules::random_move;
use super::{Rule, Violation};
use crate::game::Position;

// A sound game passes at its first change of turn, so these limits need not follow the check's own.
const GAMES: usize = 200;
const MOST_PLIES: usize = 1000;
/// Fewer moves in a row are no evidence: they may be the steps of one turn, or all that are left of a game.
const FEWEST_PLIES: usize = 6;

pub(super) fn check<P: Position + Clone>(start: &P, seed: u64) -> Result<(), Violation> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let violation = |line: &[P::Move], evidence: &str| {
        let detail = format!(
            "`turn` is still {:?} after {evidence}; `make` must give the turn to the other player, and `unmake` must give it back",
            start.turn()
        );
        Err(Violation::new(Rule::Turn, line, detail))
    };
    let mut longest = 0;
    for _ in 0..GAMES {
        let mut line = Vec::new();
        // A player who moves on alone reaches positions that the rules never expect, such as a pawn off the board.
        match catch_unwind(AssertUnwindSafe(|| passes_turn(start, &mut line, &mut generator))) {
            Ok(true) => return Ok(()),
            Ok(false) => longest = longest.max(line.len()),
            Err(panic) if line.len() < FEWEST_PLIES => resume_unwind(panic),
            Err(_) => return violation(&line, "each of these moves, and then the game panicked"),
        }
    }
    if longest < FEWEST_PLIES {
        return Ok(());
    }
    violation(&[], &format!("every move of {GAMES} random games"))
}

/// Plays random moves until the turn changes, and adds them to `line`.
fn passes_turn<P: Position + Clone>(
    start: &P,
    line: &mut Vec<P::Move>,
    generator: &mut Xoshiro256PlusPlus,
) -> bool {
    let mut position = start.clone();
    while position.turn() == start.turn()
        && line.len() < MOST_PLIES
        && let Some(mv) = random_move(&position, generator)
    {
        position.make(&mv);
        line.push(mv);
    }
    position.turn() != start.turn()
}
