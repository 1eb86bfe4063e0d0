//! A pass: one search of the root, with one window.

use super::scored::Certainty;
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score};

/// What a pass is to search. It names no move, so that any thread can read it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass<S: Score> {
    pub depth: u16,
    pub window: Span<S>,
    /// What the evaluator's bounds say of the result.
    pub known: Span<S>,
    pub moves: RootMoves,
}

/// Which moves a pass searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RootMoves {
    /// Those of any other node, so that the result is the position's own.
    Relevant,
    /// All the worker's allowed moves.
    Allowed,
    /// The allowed move at this place.
    Only(usize),
}

/// What a pass finds: a root move with its value.
#[derive(Clone, Debug)]
pub(super) struct RootLine<M, S: Score> {
    pub value: Rank<S>,
    pub bound: Bound,
    pub certainty: Certainty,
    /// It starts with the root move, and may end early.
    pub pv: Vec<M>,
}
