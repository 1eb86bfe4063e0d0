//! The types that a search is compiled for.

use std::fmt::Debug;

use super::keys::TableUse;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::Observer;
use crate::order::MoveOrderer;
use crate::score::Score;

/// The types that one search is compiled for, under one name.
pub(super) trait Types {
    type Position: Position<Move = Self::Move>;
    type Move: Clone + Eq + Debug;
    type Score: Score;
    type Evaluator: Evaluator<Self::Position, Score = Self::Score>;
    type Orderer: MoveOrderer<Self::Position>;
    type Table: TableUse<Self::Position>;
    type Observer: Observer<Self::Position, Self::Score>;
    /// Whether each type of node gets a copy of its own. That is faster, and takes much longer to compile.
    const IS_SPECIALISED: bool;
}

/// Marks the search whose speed counts, as opposed to one that is watched or does uncounted work.
pub(super) struct Hot<const IS_HOT: bool>;

impl<P, E, O, T, B, const IS_HOT: bool> Types for (P, E, O, T, B, Hot<IS_HOT>)
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    type Position = P;
    type Move = P::Move;
    type Score = E::Score;
    type Evaluator = E;
    type Orderer = O;
    type Table = T;
    type Observer = B;
    const IS_SPECIALISED: bool = IS_HOT && !cfg!(debug_assertions);
}
