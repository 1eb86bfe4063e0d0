//! The move picker: hands out a node's moves one at a time, and lists, orders and sorts them no
//! sooner than it must.
//!
//! The node's order has three parts: the moves that were *picked*, those *set aside* as a policy skips
//! them or another thread is searching them, and those still to come. The move loop hears of none of this.

use super::listing::{Listing, list_moves, required};
use super::node::{Context, Step};
use super::ordering_context::Request;
use super::probe::Probe;
use super::scored::{Best, Halted, Scored};
use super::worker::{Stack, Types, Worker};
use crate::move_list::MoveList;
use crate::order::{Feedback, MoveOrderer, Permutation};
use crate::rank::Window;
use crate::select::NextMove;
use crate::table::{Hash, Keys};

/// What is to be done once the decided moves have been handed out.
enum Stage<'a, M> {
    /// In stages: nothing is listed yet, and `slot` is room for the table's move.
    Unlisted { list: &'a mut MoveList<M>, slot: &'a mut Option<M> },
    /// In stages: the table's move is handed out alone, and then `list` is filled.
    TableMove { list: &'a mut MoveList<M> },
    /// The orderer has named its first moves, and is then called again.
    Deferred,
    /// The orderer has had its say. A long list is sorted further.
    Ranked,
}

/// Hands out a node's moves. Each call takes the node's context anew, so the compiler sees its steps.
pub(super) struct MovePicker<'a, T: Types> {
    stage: Stage<'a, T::Move>,
    window: Window<T::Score>,
    /// The moves, in generation order.
    moves: &'a [T::Move],
    /// The index of the table's move among `moves`.
    table_move: Option<usize>,
    order: &'a mut Permutation,
    /// Whether `order` must be read. If not, the moves are picked as generated.
    is_reordered: bool,
    picked: usize,
    set_aside: usize,
    /// The places of `order` before this one have their final moves.
    decided: usize,
    /// The place that the orderer gave to the latest move, if that was postponed.
    resumed: Option<usize>,
    /// The node's place in the table, if other threads may join in.
    shared: Option<Hash>,
    nodes_before: u64,
}

impl<'a, T: Types> MovePicker<'a, T> {
    /// Lists the moves, unless they come in stages.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        listing: &'a mut Listing<T::Move>,
        node: Context,
    ) -> Result<Self, Halted> {
        let Listing { moves: list, order, is_filled, table_move: slot } = listing;
        if !node.steps.has(Step::Stages) {
            list_moves(worker, position, list, node.steps);
        } else if !*is_filled {
            return Ok(Self { stage: Stage::Unlisted { list, slot }, ..Self::of(&[], order) });
        }
        Ok(Self::of(required(worker, list)?, order))
    }

    /// A picker of these `moves`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(moves: &'a [T::Move], order: &'a mut Permutation) -> Self {
        Self {
            stage: Stage::Ranked,
            window: Window::full(),
            moves,
            table_move: None,
            order,
            is_reordered: false,
            picked: 0,
            set_aside: 0,
            decided: moves.len(),
            resumed: None,
            shared: None,
            nodes_before: 0,
        }
    }

    /// How many moves the node has, once they are listed.
    #[inline]
    fn move_count(&self) -> Option<usize> {
        matches!(self.stage, Stage::Deferred | Stage::Ranked).then_some(self.moves.len())
    }

    /// Whether the node is known to have only one move.
    #[inline]
    pub fn is_forced(&self) -> bool {
        self.move_count() == Some(1)
    }

    /// Gets ready to hand out the first move. With a `tie_seed`, the orderer starts from a shuffled list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::too_many_arguments)]
    pub fn start(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        window: Window<T::Score>,
        probe: &Probe<T::Score>,
        tie_seed: Option<u64>,
        node: Context,
    ) -> Result<(), Halted> {
        (self.window, self.table_move) = (window, probe.table_move);
        self.nodes_before = worker.nodes_entered();
        if node.steps.has(Step::Stages) {
            self.find_table_move(worker, position, probe.table_move, node)?;
        }
        let has_entries_below = worker.has_entries_below(node);
        if has_entries_below {
            worker.prefetch_children(position, self.moves);
        }
        // Doing this only now lets the compiler see that an orderer which does nothing leaves it so.
        self.order.reset();
        if !node.steps.has(Step::TableAndOrderer) || self.is_forced() {
            return Ok(());
        }
        if self.move_count().is_some() {
            tie_seed.into_iter().for_each(|seed| self.order.shuffle(self.moves.len(), seed));
            // The root's order is also read as a whole.
            let taken = (node.ply > 0).then_some(0);
            let deferred = self.request(node).ask(worker, position, below, self.order, taken)?;
            self.follow(deferred);
        }
        // Results pass from thread to thread through the table, so only a node with an entry can be
        // shared. The root must name a move, so every thread searches all of it.
        if has_entries_below
            && let Some((hash, thread)) = probe.hash.zip(worker.thread.as_mut())
            && node.ply > 0
            && thread.shares(node.depth)
        {
            thread.enter(hash, position, window, node);
            self.shared = Some(hash);
        }
        Ok(())
    }

    /// In stages: finds the table's move by its `code`. Unless that names a legal move, all are listed.
    fn find_table_move(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        code: Option<usize>,
        node: Context,
    ) -> Result<(), Halted> {
        if let Stage::Unlisted { list, slot } = std::mem::replace(&mut self.stage, Stage::Ranked) {
            if let Some((stages, code)) = worker.settings.stages.zip(code)
                && let Some(mv) = (stages.decode)(position, code as u16)
            {
                self.moves = std::slice::from_ref(slot.insert(mv));
                (self.stage, self.table_move, self.decided) =
                    (Stage::TableMove { list }, Some(0), 1);
                return Ok(());
            }
            list_moves(worker, position, list, node.steps);
            self.moves = required(worker, list)?;
            self.decided = self.moves.len();
        }
        self.table_move = worker.place_of(position, self.moves, code);
        Ok(())
    }

    /// In stages: lists all moves, once the table's has had its turn.
    #[inline(never)]
    fn list_the_rest(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        node: Context,
    ) -> Result<(), Halted> {
        let Stage::TableMove { list } = std::mem::replace(&mut self.stage, Stage::Deferred) else {
            return Ok(());
        };
        let first = &self.moves[0];
        list_moves(worker, position, list, node.steps);
        // A move that a mirror image left in the table may be legal here, and yet not relevant.
        let index = list.iter().position(|listed| listed == first).unwrap_or(list.len());
        if index == list.len() {
            list.push(first.clone());
        }
        (self.moves, self.table_move) = (required(worker, list)?, Some(index));
        self.order.bring_forward(index, 0, self.moves.len());
        if worker.has_entries_below(node) {
            worker.prefetch_children(position, self.moves);
        }
        Ok(())
    }

    #[inline]
    fn request(&self, node: Context) -> Request<'a, T> {
        Request { moves: self.moves, window: self.window, table_move: self.table_move, node }
    }

    /// Takes over the orderer's answer: the moves that it has decided on, if it has `deferred` the rest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(&mut self, deferred: Option<usize>) {
        // An orderer that wraps a tuple may have gone on to rank.
        while deferred > Some(self.order.decided(self.moves.len())) {
            self.order.sort_further();
        }
        self.stage = if deferred.is_some() { Stage::Deferred } else { Stage::Ranked };
        self.decided = deferred.unwrap_or_else(|| self.order.decided(self.moves.len()));
        self.is_reordered = self.order.is_permuted();
    }

    /// The next move to search.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        node: Context,
    ) -> Result<Option<&'a T::Move>, Halted> {
        let place = loop {
            let place = self.picked + self.set_aside;
            if place < self.decided {
                if !self.postpones(worker, position, place) {
                    break place;
                }
            } else if node.steps.has(Step::Stages) && self.move_count().is_none() {
                self.list_the_rest(worker, position, node)?;
            } else if place == self.moves.len() || !node.steps.has(Step::TableAndOrderer) {
                let thread = self.shared.and(worker.thread.as_mut());
                let Some((index, place)) = thread.and_then(|it| it.resume()) else {
                    return Ok(None);
                };
                (self.resumed, self.set_aside) = (Some(place), self.set_aside - 1);
                break self.order.place_of(index);
            } else if matches!(self.stage, Stage::Deferred) {
                let request = self.request(node);
                let deferred = request.ask_again(worker, position, below, self.order, place)?;
                self.follow(deferred);
            } else {
                self.order.sort_further();
                self.follow(None);
            }
        };
        if place != self.picked {
            self.order.bring_forward(place, self.picked, self.moves.len());
            self.is_reordered = true;
        }
        self.picked += 1;
        Ok(Some(self.move_at(self.picked - 1)))
    }

    /// Sets the move at `place` aside, if another thread is searching it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn postpones(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        place: usize,
    ) -> bool {
        let Some(node) = self.shared else { return false };
        let Some(thread) = &mut worker.thread else { return false };
        let index = self.index_at(place);
        // The child's own key also tells of a thread that came to it by another path.
        let child =
            T::Table::key_after(position, &self.moves[index]).unwrap_or(node.0 ^ index as u64);
        let is_postponed = thread.claim_or_postpone(Hash::of(child), index, place);
        self.set_aside += usize::from(is_postponed);
        is_postponed
    }

    /// The index in generation order of the move at this place.
    #[inline]
    pub fn index_at(&self, place: usize) -> usize {
        if self.is_reordered { self.order.index(place) } else { place }
    }

    #[inline]
    pub fn move_at(&self, place: usize) -> &'a T::Move {
        &self.moves[self.index_at(place)]
    }

    /// How many moves have been handed out.
    #[inline]
    pub fn picked(&self) -> usize {
        self.picked
    }

    /// Whether the latest move was the last.
    #[inline]
    pub fn is_last(&self) -> bool {
        Some(self.picked + self.set_aside) == self.move_count()
    }

    /// The nodes that have been entered since the start.
    #[inline]
    pub fn cost(&self, worker: &Worker<'_, T>) -> u64 {
        worker.nodes_entered() - self.nodes_before
    }

    /// The latest move, as a selective policy sees it.
    #[inline]
    pub fn candidate(&self) -> NextMove<'a, T::Move> {
        let latest = self.picked - 1;
        NextMove {
            mv: self.move_at(latest),
            place: self.resumed.unwrap_or(latest + self.set_aside),
            is_table_move: self.table_move == Some(self.index_at(latest)),
            move_count: self.move_count(),
        }
    }

    /// Sets aside the latest move, and with `rest` all that the orderer put after it. They count as
    /// pruned. Returns how many there were.
    pub fn skip(&mut self, worker: &mut Worker<'_, T>, rest: bool) -> usize {
        let to_come = if rest { self.moves.len() - self.picked - self.set_aside } else { 0 };
        self.picked -= 1;
        self.set_aside += 1 + to_come;
        let thread = worker.thread.as_mut().filter(|_| rest && self.resumed.is_some());
        1 + to_come + thread.map_or(0, |thread| thread.forget_postponed())
    }

    /// Ends the sharing of the node. If the move loop was halted because another thread finished
    /// the node first, the halt ends here, and that thread's result is returned.
    #[inline]
    pub fn finished_elsewhere(&self, worker: &mut Worker<'_, T>) -> Option<Scored<T::Score>> {
        let result = self.shared.and(worker.thread.as_mut())?.leave()?;
        worker.halt = None;
        Some(result)
    }

    /// Tells the observer and the orderer how the search of the moves went.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn report(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        best: &Best<'_, T::Move, T::Score>,
        node: Context,
    ) {
        debug_assert!(best.picked_before < self.picked, "no move was searched");
        if node.steps.has(Step::Observer) {
            self.order.finish();
        }
        let feedback = Feedback {
            moves: self.moves,
            order: self.order,
            searched: self.picked,
            best: self.index_at(best.picked_before),
            bound: best.bound,
        };
        if let Some(observer) = worker.observer(node.steps) {
            observer.moves_done(position, &feedback);
        }
        if node.steps.has(Step::TableAndOrderer)
            && let Some(orderer) = &mut worker.orderer
        {
            let node = self.request(node).site(position, &worker.path).node(position, self.moves);
            orderer.node_done(&node, &feedback);
        }
    }
}
