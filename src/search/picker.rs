//! The move picker: lists a node's moves, has them ordered, and hands them out one at a time.
//!
//! In a staged search the picker hands out the table's move before it lists the others. An orderer may have
//! its first move tried before it ranks the others. In a parallel search the picker postpones the
//! moves that other threads are searching. The move loop hears of none of this.

use super::node::{Context, Step, Steps};
use super::ordering_context::LentEvaluator;
use super::probe::Probe;
use super::scored::{Best, Halted, Scored};
use super::worker::{Stack, Types, Worker};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Outcome, Position, StagedMoves};
use crate::move_list::MoveList;
use crate::order::{
    Candidates, Deferral, ErasedWindow, Expected, Feedback, MoveOrderer, Permutation, Site,
};
use crate::rank::Window;
use crate::select::NextMove;
use crate::table::{Hash, Keys};

/// One ply's room for its moves.
pub(super) struct Listing<M> {
    pub moves: MoveList<M>,
    pub order: Permutation,
    /// In stages: whether `moves` were listed when the node's outcome was found.
    is_filled: bool,
    /// In stages: the table's move, while it is the only one known.
    table_move: Option<M>,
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

fn out_of_memory(_path: Vec<String>) -> Error {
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

/// How much is known of a node's moves. Only a staged search has any stage but the last.
enum Stage<'a, M> {
    Unlisted {
        list: &'a mut MoveList<M>,
        slot: &'a mut Option<M>,
    },
    /// The table's move is handed out alone. `list` is filled if that causes no cutoff.
    TableMove {
        list: &'a mut MoveList<M>,
    },
    Listed,
}

/// Hands out a node's moves. Each call takes the node's context anew, so the compiler sees its steps.
pub(super) struct MovePicker<'a, T: Types> {
    window: Window<T::Score>,
    stage: Stage<'a, T::Move>,
    /// The moves, in generation order.
    moves: &'a [T::Move],
    order: &'a mut Permutation,
    /// Whether `order` must be read. If not, the moves are picked as generated.
    is_reordered: bool,
    /// Whether the orderer has chosen only the first move, and ranks the others if that fails.
    is_deferred: bool,
    picked: usize,
    /// The moves from this turn on have been skipped.
    end: usize,
    /// The place of the table's move among `moves`.
    table_move: Option<usize>,
    /// The node's place in the table.
    hash: Option<Hash>,
    /// Whether other threads may join in.
    is_shared: bool,
    /// The moves from this turn on have waited once for another thread, and wait no more.
    first_postponed: usize,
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
        order.reset();
        Self {
            window: Window::full(),
            stage: Stage::Listed,
            moves,
            order,
            is_reordered: false,
            is_deferred: false,
            picked: 0,
            end: moves.len(),
            table_move: None,
            hash: None,
            is_shared: false,
            first_postponed: moves.len(),
            nodes_before: 0,
        }
    }

    /// Whether the node is known to have only one move.
    #[inline]
    pub fn is_forced(&self) -> bool {
        matches!(self.stage, Stage::Listed) && self.moves.len() == 1
    }

    /// Gets ready to hand out the first move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        window: Window<T::Score>,
        probe: &Probe<T::Score>,
        node: Context,
    ) -> Result<(), Halted> {
        self.window = window;
        self.hash = probe.hash;
        self.nodes_before = worker.nodes_entered();
        self.table_move = probe.table_move;
        if node.steps.has(Step::Stages) {
            self.find_table_move(worker, position, probe.table_move, node)?;
            if !matches!(self.stage, Stage::Listed) {
                return Ok(());
            }
        }
        if node.steps.has(Step::TableAndOrderer) {
            self.arrange(worker, position, below, node)?;
        }
        Ok(())
    }

    /// At the root: has the orderer arrange the moves anew, from the order that `seed` gives them.
    #[cold]
    pub fn break_ties(
        &mut self,
        seed: u64,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        node: Context,
    ) -> Result<(), Halted> {
        self.order.shuffle(self.moves.len(), seed);
        self.request(node).ask(worker, position, below, self.order)?;
        self.is_reordered = self.order.is_permuted();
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
        if let Stage::Unlisted { list, slot } = std::mem::replace(&mut self.stage, Stage::Listed) {
            if let Some((stages, code)) = worker.settings.stages.zip(code)
                && let Some(mv) = (stages.decode)(position, code as u16)
            {
                self.set_moves(std::slice::from_ref(slot.insert(mv)));
                self.table_move = Some(0);
                self.stage = Stage::TableMove { list };
                return Ok(());
            }
            list_moves(worker, position, list, node.steps);
            self.set_moves(required(worker, list)?);
        }
        self.table_move = worker.place_of(position, self.moves, code);
        Ok(())
    }

    fn set_moves(&mut self, moves: &'a [T::Move]) {
        self.moves = moves;
        self.end = moves.len();
        self.first_postponed = moves.len();
    }

    /// The second stage. The table's move has had its turn, and stays first whatever the orderer says.
    #[inline(never)]
    fn list_the_rest(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        node: Context,
    ) -> Result<(), Halted> {
        let Stage::TableMove { list } = std::mem::replace(&mut self.stage, Stage::Listed) else {
            return Ok(());
        };
        let first = &self.moves[0];
        list_moves(worker, position, list, node.steps);
        // A move that a mirror image left in the table may be legal here, and yet not relevant.
        let place = list.iter().position(|listed| listed == first).unwrap_or(list.len());
        if place == list.len() {
            list.push(first.clone());
        }
        self.set_moves(required(worker, list)?);
        self.table_move = Some(place);
        self.arrange(worker, position, below, node)?;
        self.order.put_first(place, self.end);
        self.is_reordered = self.order.is_permuted();
        Ok(())
    }

    /// Lets the orderer arrange the moves, while the children's table entries are fetched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn arrange(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        node: Context,
    ) -> Result<(), Halted> {
        let Context { ply, depth, .. } = node;
        // Doing this again here lets the compiler see that an orderer which does nothing leaves it so.
        self.order.reset();
        let children_have_entries =
            T::Table::KEYED && depth > 1 && worker.table.is_used_at(depth - 1);
        if children_have_entries {
            for mv in self.moves {
                if let Some(key) = T::Table::key_after(position, mv) {
                    worker.table.prefetch(Hash::of(key));
                }
            }
        }
        if self.moves.len() == 1 {
            return Ok(());
        }
        // The root's order is also read as a whole.
        let may_defer = self.picked == 0 && ply > 0;
        let request = Request { may_defer, ..self.request(node) };
        self.is_deferred = request.ask(worker, position, below, self.order)?;
        self.is_reordered = self.order.is_permuted();
        // Results pass from thread to thread through the table, so only a node with an entry can be
        // shared. The root must name a move, so every thread searches all of it.
        if children_have_entries
            && let Some((hash, thread)) = self.hash.zip(worker.thread.as_mut())
            && ply > 0
        {
            thread.enter(hash, position, self.window, node);
            self.is_shared = true;
        }
        Ok(())
    }

    #[inline]
    fn request(&self, node: Context) -> Request<'a, T> {
        let Self { moves, window, table_move, .. } = *self;
        Request { moves, window, table_move, node, may_defer: false }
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
        if node.steps.has(Step::Stages) && self.picked == 1 {
            self.list_the_rest(worker, position, below, node)?;
        }
        if self.is_deferred && self.picked == 1 {
            self.request(node).ask_for_the_rest(worker, position, below, self.order)?;
            self.is_reordered = self.order.is_permuted();
            self.is_deferred = false;
        }
        while self.picked < self.end {
            let place = self.place_at(self.picked);
            let mv = &self.moves[place];
            if self.is_shared
                && let Some((node, thread)) = self.hash.zip(worker.thread.as_mut())
            {
                // The child's own key also tells of a thread that came to it by another path.
                let child = T::Table::key_after(position, mv).unwrap_or(node.0 ^ place as u64);
                // Every thread searches the first move, which sets the window for the others.
                let may_wait = (1..self.first_postponed).contains(&self.picked);
                if !thread.claim(Hash::of(child), may_wait) {
                    let turn = self.picked + self.moves.len() - self.first_postponed;
                    self.order.postpone(self.picked..self.end, turn, self.moves.len());
                    self.first_postponed -= 1;
                    self.is_reordered = true;
                    continue;
                }
            }
            self.picked += 1;
            return Ok(Some(mv));
        }
        Ok(None)
    }

    /// The place in generation order of the move that has this turn.
    #[inline]
    pub fn place_at(&self, turn: usize) -> usize {
        if self.is_reordered { self.order.index(turn) } else { turn }
    }

    #[inline]
    pub fn move_at(&self, turn: usize) -> &'a T::Move {
        &self.moves[self.place_at(turn)]
    }

    /// How many moves have been handed out.
    #[inline]
    pub fn picked(&self) -> usize {
        self.picked
    }

    /// Whether the latest move was the last.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.picked == self.end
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
        let place = if latest >= self.first_postponed {
            self.order.place_before_postponing(self.end - self.picked)
        } else {
            latest + self.moves.len() - self.first_postponed
        };
        NextMove {
            mv: self.move_at(latest),
            place,
            is_table_move: self.table_move == Some(self.place_at(latest)),
            move_count: matches!(self.stage, Stage::Listed).then_some(self.moves.len()),
        }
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
        self.is_reordered = self.order.is_permuted();
        count
    }

    /// Ends the sharing of the node. If the move loop was halted because another thread finished
    /// the node first, the halt ends here, and that thread's result is returned.
    #[inline]
    pub fn finished_elsewhere(&self, worker: &mut Worker<'_, T>) -> Option<Scored<T::Score>> {
        if !self.is_shared {
            return None;
        }
        let result = worker.thread.as_mut()?.leave()?;
        worker.halt = None;
        Some(result)
    }

    /// Tells the observer and the orderer how the search of the moves went.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn report(
        &self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        best: &Best<'_, T::Move, T::Score>,
        node: Context,
    ) {
        debug_assert!(best.picked_before < self.picked, "no move was searched");
        let feedback = Feedback {
            moves: self.moves,
            order: self.order,
            searched: self.picked,
            best: self.place_at(best.picked_before),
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

/// What an orderer is told when it is asked to arrange a node's moves.
struct Request<'a, T: Types> {
    moves: &'a [T::Move],
    window: Window<T::Score>,
    table_move: Option<usize>,
    node: Context,
    may_defer: bool,
}

impl<T: Types> Request<'_, T> {
    #[inline]
    fn site<'p>(&self, position: &T::Position, path: &'p [T::Move]) -> Site<'p, T::Move> {
        Site {
            path: path.get(..self.node.ply.into()).unwrap_or_default(),
            depth: self.node.depth,
            table_move: self.table_move,
            window: ErasedWindow::of(self.window),
            expected: Expected::of(self.node.cut_node_player, position.turn()),
        }
    }

    /// Calls the orderer, and tells whether it has deferred ranking all moves but the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ask(
        self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        order: &mut Permutation,
    ) -> Result<bool, Halted> {
        let mut context = LentEvaluator::<T> {
            evaluator: &mut *worker.evaluator,
            below,
            ply: self.node.ply,
            budget: &mut worker.budget,
            table: &worker.table,
            beta: self.window.beta,
            used_oracle: false,
            halt: None,
        };
        let candidates = &mut Candidates {
            site: self.site(position, &worker.path),
            position,
            moves: self.moves,
            order,
            context: &mut context,
            stats: &mut worker.stats,
            deferral: if self.may_defer { Deferral::Allowed } else { Deferral::Refused },
        };
        if self.node.steps.has(Step::Uncounted) {
            candidates.rank_for_uncounted_work();
        } else if let Some(orderer) = &mut worker.orderer {
            orderer.order(candidates);
        }
        let is_deferred = candidates.deferral == Deferral::Taken;
        if context.used_oracle {
            worker.stats.used_oracle = true;
        }
        if let Some(why) = context.halt {
            return Err(worker.halt(why));
        }
        if order.take_overflow(self.moves.len()) {
            return Err(worker.fail(out_of_memory));
        }
        Ok(is_deferred)
    }

    /// Calls the orderer again. The first move has had its turn, and stays first whatever it now says.
    #[inline(never)]
    fn ask_for_the_rest(
        self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        order: &mut Permutation,
    ) -> Result<(), Halted> {
        let (first, count) = (order.index(0), self.moves.len());
        order.reset();
        self.ask(worker, position, below, order)?;
        order.put_first(first, count);
        Ok(())
    }
}
