//! A puzzle as lichess lists it: a position, the opponent's move, and then the solution.

use crate::cli::erased::any::{AnyMove, AnyPosition};
use crate::cli::erased::notation::{MOVES, after};
use crate::cli::erased::variant::AnyCase;
use crate::cli::formats::case::{BadLine, Read};
use crate::{Outcome, Position, legal_moves};

/// The position in which the solver moves, with the solution's first move as the best one.
pub fn read(listed: &AnyCase, text: &str) -> Read<AnyPosition> {
    let (_, moves) = MOVES.play(&listed.position, text)?;
    // The solver has the last move, so a line of odd length has left out the opponent's first.
    let Some((opponents, [best, ..])) = moves.split_at_checked(1 - moves.len() % 2) else {
        return Err(BadLine::at(text, text, "this puzzle has no moves"));
    };
    let case = after(listed, opponents);
    let mates = |mv: &AnyMove| {
        let mut position = case.position.clone();
        position.make(mv);
        position.outcome() == Some(Outcome::Loss)
    };
    // Where several moves mate at once, lichess lists one and accepts all.
    let is_best = |mv: &AnyMove| mv == best || mates(mv);
    let best = legal_moves(&case.position).into_iter().filter(is_best).collect::<Vec<_>>();
    Ok(best.iter().fold(case, AnyCase::best_move))
}
