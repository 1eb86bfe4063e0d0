//! How threads share one tree, in the manner of ABDADA.
//!
//! All threads run the same pass over one table. Each marks the moves that it is searching, and a
//! move picker that meets a marked move postpones it. Only the moves of nodes that last through a
//! poll are marked, so the many small subtrees write no shared mark. At a poll a thread also looks
//! whether another has finished a node on its own path, and if so returns there.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::node::Context;
use super::past::quiet_plies_left;
use super::probe::TableView;
use super::root::{Pass, Passes, Root, RootMoves};
use super::scored::Scored;
use super::worker::{NodeSettings, Worker, new_stack};
use crate::engine::threads::Job;
use crate::engine::{Budget, Halt, Settings, Stop};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Keyed, Position};
use crate::limits::Limits;
use crate::observe::Stats;
use crate::order::{Iteration, MoveOrderer};
use crate::rank::Window;
use crate::score::{Bound, Score};
use crate::table::{Hash, Table, WithTable};

const MARK_BITS: u32 = 12;
pub(super) const NODES_BETWEEN_POLLS: u64 = 256;

/// What the threads of one search share, besides the table.
#[repr(align(128))] // Apart from whatever the main thread keeps writing.
pub(super) struct Shared<S: Score> {
    state: Mutex<State<S>>,
    changed: Condvar,
    /// Counts the changes of pass, so that a poll need not take the lock.
    version: AtomicU64,
    marks: Vec<AtomicU64>,
    pub nodes_left: AtomicU64,
}

struct State<S: Score> {
    /// The pass that the main thread is in.
    pass: Option<Pass<S>>,
    is_over: bool,
    error: Option<Error>,
    /// The counts that helpers have handed in.
    stats: Stats,
}

impl<S: Score> Shared<S> {
    pub fn new() -> Self {
        let state = State { pass: None, is_over: false, error: None, stats: Stats::default() };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            version: AtomicU64::new(0),
            nodes_left: AtomicU64::new(0),
            marks: (0..1 << MARK_BITS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<S>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn publish(&self, change: impl FnOnce(&mut State<S>)) {
        let mut state = self.state();
        change(&mut state);
        self.version.fetch_add(1, Relaxed);
        self.changed.notify_all();
    }

    /// Ends the search on every thread.
    pub fn end(&self, error: Option<Error>) {
        self.publish(|state| {
            state.is_over = true;
            state.error = state.error.take().or(error);
        });
    }

    pub fn take_error(&self) -> Option<Error> {
        self.state().error.take()
    }

    pub fn hand_in(&self, stats: &Stats) {
        self.state().stats += stats;
    }

    pub fn take_stats(&self) -> Stats {
        std::mem::take(&mut self.state().stats)
    }

    fn mark(&self, mv: Hash) -> &AtomicU64 {
        &self.marks[(mv.0 >> (64 - MARK_BITS)) as usize]
    }
}

/// One thread of a parallel search.
pub(super) struct Thread<'a, S: Score> {
    pub shared: &'a Shared<S>,
    /// The main thread chooses the passes, and the helpers follow.
    pub is_main: bool,
    /// The version of the shared state that this thread has acted on.
    version: u64,
    /// Nodes with less depth are not shared. Polls keep this where a node's search is about as long as
    /// the time between them.
    least_shared_depth: u16,
    /// The nodes on this thread's path at which threads may split up, the shallowest first.
    split_points: Vec<SplitPoint<S>>,
    /// The moves that those nodes have postponed.
    postponed: Vec<Postponed>,
}

struct Postponed {
    hash: Hash,
    /// The move's index in generation order, and the place that the orderer gave it.
    index: usize,
    place: usize,
}

struct SplitPoint<S: Score> {
    /// Where the node's moves start among the postponed ones.
    first_postponed: usize,
    hash: Hash,
    node: Context,
    window: Window<S>,
    quiet_plies_left: u16,
    /// The move being searched.
    current: Hash,
    /// Whether the node has lasted through a poll, so that its moves are worth marking.
    is_large: bool,
    /// The node's result, if a poll has found that another thread finished it.
    finished: Option<Scored<S>>,
}

impl<'a, S: Score> Thread<'a, S> {
    pub fn new(shared: &'a Shared<S>, is_main: bool) -> Self {
        Self {
            shared,
            is_main,
            version: 0,
            least_shared_depth: 0,
            split_points: Vec::new(),
            postponed: Vec::new(),
        }
    }

    /// Tells the helpers which pass the main thread is in.
    pub fn announce(&self, pass: Option<&Pass<S>>) {
        if self.is_main {
            self.shared.publish(|state| state.pass = pass.copied());
        }
    }

    /// Waits for a pass that this helper has not yet run. `None` when the search is over.
    pub fn next_pass(&mut self) -> Option<Pass<S>> {
        let shared = self.shared;
        let is_stale = |state: &mut State<S>| {
            !state.is_over && (state.pass.is_none() || shared.version.load(Relaxed) == self.version)
        };
        let state = shared.changed.wait_while(shared.state(), is_stale);
        let state = state.unwrap_or_else(PoisonError::into_inner);
        self.version = shared.version.load(Relaxed);
        if state.is_over { None } else { state.pass }
    }

    /// Whether a node with this depth left is likely to be large enough to share.
    #[inline]
    pub fn shares(&self, depth: u16) -> bool {
        depth >= self.least_shared_depth
    }

    /// Starts on the moves of a node below the root.
    #[inline]
    pub fn enter(
        &mut self,
        hash: Hash,
        position: &impl Position,
        window: Window<S>,
        node: Context,
    ) {
        self.split_points.push(SplitPoint {
            first_postponed: self.postponed.len(),
            hash,
            node,
            window,
            quiet_plies_left: quiet_plies_left(position),
            current: hash,
            is_large: false,
            finished: None,
        });
    }

    /// Starts on a move of the latest node, or tells that it is postponed. Every thread searches the
    /// first move, which sets the window for the others.
    #[inline]
    pub fn claim_or_postpone(&mut self, hash: Hash, index: usize, place: usize) -> bool {
        let is_postponed = !self.claim(hash, place > 0);
        if is_postponed {
            self.postponed.push(Postponed { hash, index, place });
        }
        is_postponed
    }

    /// Starts on the latest node's next postponed move, which waits no more. Returns its index and place.
    #[inline]
    pub fn resume(&mut self) -> Option<(usize, usize)> {
        let first = self.split_points.last()?.first_postponed;
        let next = (first < self.postponed.len()).then(|| self.postponed.remove(first))?;
        self.claim(next.hash, false);
        Some((next.index, next.place))
    }

    /// Drops the latest node's postponed moves, and tells how many there were.
    pub fn forget_postponed(&mut self) -> usize {
        let first = self.split_points.last().map_or(0, |node| node.first_postponed);
        self.postponed.drain(first..).len()
    }

    /// Starts on a move of the latest node, unless it `may_wait` and another thread is searching it.
    #[inline]
    fn claim(&mut self, mv: Hash, may_wait: bool) -> bool {
        let Some(node) = self.split_points.last_mut() else { return true };
        let mark = self.shared.mark(mv);
        let is_busy = if node.is_large {
            Self::unmark(self.shared, std::mem::replace(&mut node.current, node.hash));
            // Two threads close together would both see the move unmarked, and go on doubling each
            // other's work. So the mark is tested and set in one step.
            mark.swap(mv.0, Relaxed) == mv.0 && may_wait
        } else {
            may_wait && mark.load(Relaxed) == mv.0
        };
        if !is_busy {
            node.current = mv;
        }
        !is_busy
    }

    /// Leaves the latest node, with its result if another thread has finished it.
    #[inline]
    pub fn leave(&mut self) -> Option<Scored<S>> {
        let node = self.split_points.pop()?;
        self.postponed.truncate(node.first_postponed);
        if node.is_large {
            Self::unmark(self.shared, node.current);
        }
        node.finished
    }

    fn unmark(shared: &Shared<S>, mv: Hash) {
        let _ = shared.mark(mv).compare_exchange(mv.0, 0, Relaxed, Relaxed);
    }

    /// Marks the moves on this thread's path, and stops if the pass or a node on it is finished.
    pub fn poll(&mut self, table: &TableView<'_>) -> Result<(), Stop> {
        let version = self.shared.version.load(Relaxed);
        if version != self.version {
            if !self.is_main || self.shared.state().is_over {
                return Err(Stop::Requested);
            }
            self.version = version;
        }
        self.least_shared_depth = match self.split_points.last() {
            Some(latest) if !latest.is_large => self.least_shared_depth + 1,
            _ => self.least_shared_depth.saturating_sub(1),
        };
        for point in &mut self.split_points {
            let mark = self.shared.mark(point.current);
            if mark.load(Relaxed) != point.current.0 {
                mark.store(point.current.0, Relaxed);
            }
            point.is_large = true;
            if let Some(entry) = table.entry(point.hash) {
                let probe = table.read(point.hash, &entry, point.node.ply, point.node.depth);
                let probe = probe.within(point.quiet_plies_left, point.node);
                point.finished = probe.cutoff(probe.known, point.window);
                if point.finished.is_some() {
                    return Err(Stop::Requested);
                }
            }
        }
        Ok(())
    }
}

/// What a helper needs from the main thread.
pub(super) struct ThreadContext<'a, P: Position, S: Score> {
    pub shared: &'a Shared<S>,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub node_settings: NodeSettings<'a, P>,
    pub table: Option<&'a Table>,
    pub budget: Budget<'a>,
}

/// A factory of evaluators and orderers. It hides the bounds that only threads need, so that they
/// bind no other user of the searcher.
pub(super) trait Helpers<P: Position, S: Score>: Send + Sync {
    fn job<'a>(&'a self, position: &P, context: &'a ThreadContext<'a, P, S>) -> Job<'a>;
}

impl<P, E, O, F> Helpers<P, E::Score> for F
where
    P: Keyed + Clone + Send,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    F: Fn() -> (E, O) + Send + Sync,
{
    fn job<'a>(&'a self, position: &P, context: &'a ThreadContext<'a, P, E::Score>) -> Job<'a> {
        let position = position.clone();
        Box::new(move || {
            let (evaluator, orderer) = self();
            if let Err(error) = help(evaluator, orderer, position, context) {
                context.shared.end(Some(error));
            }
        })
    }
}

/// Joins one pass of the main thread after another.
fn help<P: Keyed, E: Evaluator<P>, O: MoveOrderer<P>>(
    mut evaluator: E,
    mut orderer: O,
    mut position: P,
    context: &ThreadContext<'_, P, E::Score>,
) -> Result<(), Error> {
    let ThreadContext { shared, settings, limits, table, budget, .. } = *context;
    let (node_settings, table) =
        (NodeSettings { ..context.node_settings }, TableView::new(table, settings));
    let mut worker =
        Worker::<(P, E, O, WithTable)>::new(&mut evaluator, node_settings, table, budget);
    worker.orderer = Some(&mut orderer);
    worker.thread = Some(Thread::new(shared, false));
    let stack = &mut new_stack();
    let mut root = Root::at(&mut worker, &mut position, stack, 0);
    root.start(settings, limits)?;
    while let Some(pass) = root.worker.thread.as_mut().and_then(Thread::next_pass) {
        let result = root.search(&pass, None);
        shared.hand_in(&root.worker.take_stats());
        match (result, &mut root.worker.orderer) {
            (Err(Halt::Failed(error)), _) => return Err(*error),
            (Err(Halt::Stopped(Stop::Nodes | Stop::Time)), _) => break,
            (Ok(line), Some(orderer))
                if line.bound != Bound::Upper && !matches!(pass.moves, RootMoves::Only(_)) =>
            {
                orderer.iteration_done(&Iteration { depth: pass.depth, pv: &line.pv });
            }
            _ => {}
        }
    }
    Ok(())
}
