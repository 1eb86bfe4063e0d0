//! Staged move generation: the table's move is searched before any other is listed.

use super::keys::Keys;
use super::options::Stages;
use super::picker::{MovePicker, Moves, list_moves};
use super::scored::{Halted, Scored};
use super::selective::Selector;
use super::stack::{Stack, ply_of};
use super::worker::{SearchChild, Types, Worker};
use crate::game::Outcome;
use crate::move_list::MoveList;
use crate::rank::Span;
use crate::select::Candidate;

/// How the game has ended, if it has. Where the game needs its moves to tell, they stay in the
/// node's frame, and the worker notes that.
#[inline(never)]
pub(super) fn outcome<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    stack: &mut Stack<T::Move>,
    stages: Stages<T::Position>,
) -> Option<Outcome> {
    worker.has_listed = false;
    (stages.outcome_given)(position, &mut || {
        // Only a position that has a move gets an entry.
        if T::Table::KEYED && worker.entry(position, ply_of(stack)).is_some() {
            return true;
        }
        let list = &mut stack[0].moves;
        if !std::mem::replace(&mut worker.has_listed, true) {
            list_moves(worker, position, list, Moves::Relevant);
        }
        !list.is_empty() || list.has_overflowed()
    })
}

/// The table's move, searched ahead of the move loop.
pub(super) struct First<T: Types> {
    /// Its place in the node's list.
    index: usize,
    result: Scored<T::Score>,
    /// Its line is kept here, since an orderer may use the frames below.
    pv: Vec<T::Move>,
}

impl<T: Types> First<T> {
    /// Leaves all as if the move loop had just searched this move, and returns its result.
    pub fn rejoin(
        self,
        picker: &mut MovePicker<'_, T>,
        below: &mut Stack<T::Move>,
    ) -> Scored<T::Score> {
        picker.start_with(self.index);
        below[0].pv = self.pv;
        self.result
    }
}

/// Fills a node's `list`. If `code` names a legal move, that is searched first, and if it causes a
/// cutoff it is the only one listed.
#[inline(never)]
pub(super) fn search_first_and_list<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    (list, below): (&mut MoveList<T::Move>, &mut Stack<T::Move>),
    (selector, window): (&mut Selector<T::Score>, Span<T::Score>),
    code: Option<usize>,
    search_child: SearchChild<T>,
) -> Result<Option<First<T>>, Halted> {
    let decode = |(stages, code): (Stages<_>, usize)| (stages.decode)(position, code as u16);
    let Some(mv) = worker.options.stages.zip(code).and_then(decode) else {
        list_moves(worker, position, list, Moves::Relevant);
        return Ok(None);
    };
    let candidate = Candidate { mv: &mv, place: 0, is_table_move: true, move_count: None };
    let (_, depth) = selector.treat(worker, position, &candidate, window)?;
    let result = search_child(worker, position, below, &mv, depth, window)?;
    list.clear();
    if result.value < window.high {
        list_moves(worker, position, list, Moves::Relevant);
    }
    // A move that a mirror image left in the table may be legal here, and yet not relevant.
    let index = list.iter().position(|listed| *listed == mv).unwrap_or(list.len());
    if index == list.len() {
        list.push(mv);
    }
    Ok(Some(First { index, result, pv: std::mem::take(&mut below[0].pv) }))
}
