//! Lists a node's moves, at once or in stages.

use super::node::{Context, Step, Steps};
use super::scored::Halted;
use super::worker::{Types, Worker};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Outcome, Position, StagedMoves};
use crate::move_list::MoveList;
use crate::order::Permutation;
use crate::table::Keys;

/// One ply's room for its moves.
pub(super) struct Listing<M> {
    pub moves: MoveList<M>,
    pub order: Permutation,
    /// In stages: whether `moves` were listed when the node's outcome was found.
    pub is_filled: bool,
    /// In stages: the table's move, while it is the only one known.
    pub table_move: Option<M>,
}

impl<M> Listing<M> {
    pub fn new() -> Self {
        Self {
            moves: MoveList::for_search(),
            order: Permutation::default(),
            is_filled: false,
            table_move: None,
        }
    }

    /// In stages: says that the moves here are another node's.
    pub fn forget_moves(&mut self) {
        self.is_filled = false;
    }
}

/// The methods of [`StagedMoves`], for code that also serves games without them.
pub(crate) struct Stages<P: Position> {
    pub encode: fn(&P, &P::Move) -> Option<u16>,
    pub decode: fn(&P, u16) -> Option<P::Move>,
    pub outcome_given: fn(&P, &mut dyn FnMut() -> bool) -> Option<Outcome>,
}

// Deriving these would ask for a game that is `Copy`.
impl<P: Position> Copy for Stages<P> {}

impl<P: Position> Clone for Stages<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: StagedMoves> Stages<P> {
    pub const OF_GAME: Self =
        Self { encode: P::encode, decode: P::decode, outcome_given: P::outcome_given };
}

/// Fills `list` with the moves that are worth searching.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn list_moves<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    list: &mut MoveList<T::Move>,
    steps: Steps,
) {
    list.clear();
    if steps.has(Step::Minimax) {
        position.moves(list);
    } else {
        worker.evaluator.relevant_moves(position, list);
    }
}

/// The moves in `list`. It halts if an unfinished position has none, or memory could not hold them.
#[inline]
pub(super) fn required<'a, T: Types>(
    worker: &mut Worker<'_, T>,
    list: &'a MoveList<T::Move>,
) -> Result<&'a [T::Move], Halted> {
    match &**list {
        [] if list.has_overflowed() => Err(worker.fail(out_of_memory)),
        [] => Err(worker.fail(|path| Error::NoMoves { path })),
        moves => Ok(moves),
    }
}

pub(super) fn out_of_memory(_path: Vec<String>) -> Error {
    Error::Resources(
        "there is not enough memory for the moves of a search this wide and this deep".into(),
    )
}

/// How the game has ended, if it has. Where the game needs its moves to tell, they stay listed.
#[inline(never)]
pub(super) fn outcome_in_stages<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    listing: &mut Listing<T::Move>,
    node: Context,
) -> Option<Outcome> {
    listing.forget_moves();
    let Some(stages) = worker.settings.stages else { return position.outcome() };
    (stages.outcome_given)(position, &mut || {
        // Only a position that has a move gets an entry.
        if T::Table::KEYED && worker.entry(position, node.ply).is_some() {
            return true;
        }
        if !listing.is_filled {
            list_moves(worker, position, &mut listing.moves, node.steps);
            listing.is_filled = true;
        }
        !listing.moves.is_empty() || listing.moves.has_overflowed()
    })
}
