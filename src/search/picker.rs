//! The move picker: generates a node's moves, has them ordered, and hands them out one at a time.
//!
//! In a parallel search it also postpones the moves that other threads are searching, so that
//! the move loop is the same on one thread as on many.

use std::ops::Range;

use super::appraiser::LentEvaluator;
use super::keys::Keys;
use super::past::quiet_plies_left;
use super::probe::Probe;
use super::scored::{Best, Halt, Halted, Scored};
use super::stack::{Stack, ply_of};
use super::worker::{Types, Worker};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Player, Position};
use crate::move_list::MoveList;
use crate::observe::Observer;
use crate::order::{Candidates, Expected, Feedback, MoveOrderer, Node, Permutation, Window};
use crate::rank::Span;
use crate::select::Candidate;
use crate::table::Hash;

/// Which of a position's moves to search.
pub(super) enum Moves {
    Relevant,
    Legal,
    Noisy,
    /// The root's allowed moves at these places.
    Allowed(Range<usize>),
}

/// Fills `list` anew.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn list_moves<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    list: &mut MoveList<T::Move>,
    which: Moves,
) {
    list.clear();
    match which {
        Moves::Relevant => worker.evaluator.relevant_moves(position, list),
        Moves::Legal => position.moves(list),
        Moves::Noisy => worker.evaluator.noisy_moves(position, list),
        Moves::Allowed(places) => list.extend(worker.allowed_moves[places].iter().cloned()),
    }
}

pub(super) struct MovePicker<'a, T: Types> {
    list: &'a MoveList<T::Move>,
    /// The list's moves, kept at hand.
    moves: &'a [T::Move],
    order: &'a mut Permutation,
    /// If not, the moves are picked as generated, and `order` need not be read.
    is_reordered: bool,
    picked: usize,
    /// The moves from this place on have been skipped.
    end: usize,
    table_move: Option<usize>,
    /// The node, if it is shared with other threads.
    shared: Option<Hash>,
    /// The moves from this place on have waited once, and wait no more.
    first_postponed: usize,
    /// The player who is expected to cut off, here or below. `None` on the principal variation.
    favourite: Option<Player>,
    /// Whether the children have moves to order, and so need a favourite of their own.
    forecasts: bool,
    nodes_before: u64,
}

impl<'a, T: Types> MovePicker<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate(
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        (list, order): (&'a mut MoveList<T::Move>, &'a mut Permutation),
        which: Moves,
    ) -> Self {
        list_moves(worker, position, list, which);
        Self::of((list, order), worker.favourite, worker.nodes_entered())
    }

    /// A picker of moves that are listed already. When their node was entered, `favourite` was
    /// expected to cut off, and the worker had entered `nodes_before` nodes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(
        (list, order): (&'a MoveList<T::Move>, &'a mut Permutation),
        favourite: Option<Player>,
        nodes_before: u64,
    ) -> Self {
        order.reset();
        let moves = &**list;
        Self {
            list,
            moves,
            order,
            is_reordered: false,
            picked: 0,
            end: moves.len(),
            table_move: None,
            shared: None,
            first_postponed: moves.len(),
            favourite,
            forecasts: false,
            nodes_before,
        }
    }

    /// The moves in generation order.
    #[inline]
    pub fn moves(&self) -> &'a [T::Move] {
        self.moves
    }

    /// How many moves have been handed out.
    #[inline]
    pub fn picked(&self) -> usize {
        self.picked
    }

    /// Whether the latest move was the last.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.picked == self.end
    }

    /// Halts if an unfinished position has no move, or memory could not hold its moves.
    #[inline]
    pub fn require_a_move(&self, worker: &mut Worker<'_, T>) -> Result<(), Halted> {
        match self.moves {
            [] if self.list.has_overflowed() => Err(worker.fail(out_of_memory)),
            [] => Err(worker.fail(|path| Error::NoMoves { path })),
            _ => Ok(()),
        }
    }

    /// Whether the game listed no move.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && !self.list.has_overflowed()
    }

    /// Lets the orderer arrange the moves, while the children's table entries are fetched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn order(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        (depth, window): (u16, Span<T::Score>),
        table_move: Option<usize>,
    ) -> Result<(), Halted> {
        self.require_a_move(worker)?;
        (self.forecasts, self.table_move) = (depth > 1, table_move);
        // Doing this again here lets the compiler see that an orderer which does nothing leaves it so.
        self.order.reset();
        if T::Table::KEYED && depth > 1 && worker.table.is_used_at(depth - 1) {
            for mv in self.moves {
                if let Some(key) = T::Table::key_after(position, mv) {
                    worker.table.prefetch(Hash::of(key));
                }
            }
        }
        if self.moves.len() == 1 {
            return Ok(());
        }
        let path = worker.path.get(..usize::from(ply_of(below)) - 1).unwrap_or_default();
        let mut appraiser = LentEvaluator {
            evaluator: &mut *worker.evaluator,
            below,
            budget: &mut worker.budget,
            oracle: worker.oracle,
            table: &worker.table,
            key: T::Table::key,
            beta: window.high,
            used_oracle: false,
            halt: None,
        };
        worker.orderer.order(&mut Candidates {
            window: Window::of(window),
            expected: self.expected(position),
            peeks: &mut worker.stats.peeks,
            position,
            path,
            depth,
            table_move,
            moves: self.moves,
            order: self.order,
            appraiser: &mut appraiser,
            evaluations: &mut worker.stats.ordering_evaluations,
        });
        if appraiser.used_oracle {
            worker.stats.used_oracle = true;
        }
        self.is_reordered = self.order.is_spelt_out();
        match appraiser.halt {
            Some(why) => Err(worker.halt(*why)),
            None if self.order.take_overflow(self.moves.len()) => Err(worker.fail(out_of_memory)),
            None => Ok(()),
        }
    }

    /// Hands out this move first, whatever the orderer made of it.
    pub fn start_with(&mut self, index: usize) {
        let place = (0..self.end).position(|place| self.order.index(place) == index);
        self.order.promote(place.unwrap_or(0), self.end);
        self.is_reordered = self.order.is_spelt_out();
    }

    /// The latest move, as a selective policy sees it.
    #[inline]
    pub fn candidate(&self) -> Candidate<'a, T::Move> {
        let (latest, index) = (self.picked - 1, self.order.index(self.picked - 1));
        let place = match latest.checked_sub(self.first_postponed) {
            Some(_) => self.order.place_before_postponing(self.end - self.picked),
            None => latest + self.moves.len() - self.first_postponed,
        };
        let (is_table_move, move_count) = (self.table_move == Some(index), Some(self.moves.len()));
        Candidate { mv: &self.moves[index], place, is_table_move, move_count }
    }

    /// Takes back the latest move, and with `rest` all that the orderer put after it. They go to the
    /// back, where they count as pruned. Returns how many there were.
    pub fn skip(&mut self, rest: bool) -> usize {
        self.picked -= 1;
        let is_postponed = self.picked >= self.first_postponed;
        let last = if is_postponed { self.end } else { self.first_postponed };
        let count = if rest { last - self.picked } else { 1 };
        self.order.send_back(self.picked..self.end, count, self.moves.len());
        self.end -= count;
        self.first_postponed -= if is_postponed { 0 } else { count };
        self.is_reordered = self.order.is_spelt_out();
        count
    }

    /// From now on, leaves to other threads the moves that they are searching. Only a node with a
    /// table entry can be shared, since results pass from thread to thread through the table.
    #[inline]
    pub fn share(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        probe: &Probe<T::Score>,
        (ply, depth): (u16, u16),
        window: Span<T::Score>,
    ) {
        if let Some(hash) = probe.hash.filter(|_| depth > 1 && worker.table.is_used_at(depth - 1))
            && let Some(thread) = &mut worker.thread
        {
            thread.enter(hash, (ply, depth), window, quiet_plies_left(position));
            self.shared = Some(hash);
        }
    }

    /// Ends the sharing. If the move loop halted because another thread finished this very node
    /// first, the halt ends here, and that thread's result is returned.
    #[inline]
    pub fn unshare(&self, worker: &mut Worker<'_, T>, ply: u16) -> Option<Scored<T::Score>> {
        self.shared.and(worker.thread.as_mut())?.leave();
        match worker.halt {
            Some(Halt::Overtaken { ply: finished, result }) if finished == ply => {
                worker.halt = None;
                Some(result)
            }
            _ => None,
        }
    }

    /// The next move, with its place in generation order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
    ) -> Option<(usize, &'a T::Move)> {
        while self.picked < self.end {
            let index = if self.is_reordered { self.order.index(self.picked) } else { self.picked };
            let mv = &self.moves[index];
            if let Some(node) = self.shared
                && let Some(thread) = &mut worker.thread
            {
                // The child's own key also tells of a thread that came to it by another path.
                let child = T::Table::key_after(position, mv).unwrap_or(node.0 ^ index as u64);
                // Every thread searches the first move, which sets the window for the others.
                let may_wait = (1..self.first_postponed).contains(&self.picked);
                if !thread.claim(Hash::of(child), may_wait) {
                    let place = self.picked + self.moves.len() - self.first_postponed;
                    self.order.postpone(self.picked..self.end, place, self.moves.len());
                    (self.first_postponed, self.is_reordered) = (self.first_postponed - 1, true);
                    continue;
                }
            }
            if self.forecasts {
                // Every move but the first is expected to be refuted.
                worker.favourite =
                    if self.picked == 0 { self.favourite } else { Some(position.turn().other()) };
            }
            self.picked += 1;
            return Some((index, mv));
        }
        None
    }

    #[inline]
    pub fn expected(&self, position: &T::Position) -> Expected {
        Expected::of(self.favourite, position.turn())
    }

    /// The nodes that have been entered below this one.
    #[inline]
    pub fn cost(&self, worker: &Worker<'_, T>) -> u64 {
        worker.nodes_entered() - self.nodes_before
    }

    /// How the search of the moves went.
    #[inline]
    pub fn feedback(&self, best: &Best<T::Score>) -> Feedback<'_, T::Move> {
        debug_assert!(self.picked > 0 && best.index < self.moves.len(), "no move was searched");
        let Best { index, bound, .. } = *best;
        Feedback { moves: self.moves, order: self.order, searched: self.picked, best: index, bound }
    }

    /// Tells the observer and the orderer how the search of the moves went.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn report(
        &self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        (ply, depth): (u16, u16),
        window: Span<T::Score>,
        best: &Best<T::Score>,
    ) {
        let feedback = self.feedback(best);
        worker.observer.moves_done(position, &feedback);
        let path = worker.path.get(..ply.into()).unwrap_or_default();
        let table_move = self.table_move.and_then(|index| self.moves.get(index));
        let (window, expected) = (Window::of(window), self.expected(position));
        worker
            .orderer
            .node_done(&Node { position, path, depth, table_move, window, expected }, &feedback);
    }
}

fn out_of_memory(_path: Vec<String>) -> Error {
    Error::Resources(
        "there is not enough memory for the moves of a search this wide and this deep".into(),
    )
}
