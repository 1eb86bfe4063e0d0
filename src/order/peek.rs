//! A look at the position after a move, without evaluating it.

use crate::game::Position;
use crate::move_list::MoveList;
use crate::score::{Bound, Value};

/// What [`Candidates::peek`](super::Candidates::peek) finds after one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Peek {
    /// Whether the same player moves again.
    pub keeps_turn: bool,
    /// Whether the table proves that the move reaches β, so that trying it causes an immediate cutoff.
    pub cuts_off: bool,
    /// What the table knows of the position, if anything.
    pub stored: Option<Stored>,
    /// How many [relevant moves](crate::Evaluator::relevant_moves) there are after the move, if they were
    /// [counted](super::Candidates::count_replies). Few replies mean a small subtree.
    pub replies: Option<u32>,
}

/// What a peek is to find, beside whose turn it is.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub table: bool,
    pub replies: bool,
}

/// The moves of a position, for an engine that has no list to spare.
pub(crate) fn count_moves<P: Position>(position: &P) -> u32 {
    let mut moves = MoveList::new();
    if position.outcome().is_none() {
        position.moves(&mut moves);
    }
    moves.len() as u32
}

/// A table entry, from the point of view of the player whose move leads to its position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stored {
    /// What the move was found to be worth.
    pub value: Value<f64>,
    /// Whether the [`value`](Self::value) is exact or a bound.
    pub bound: Bound,
    /// How deep the stored search went below the position: 0 if it was only evaluated.
    pub depth: u16,
    /// The nodes that the stored search took, rounded down to a power of two.
    pub nodes: u64,
}
