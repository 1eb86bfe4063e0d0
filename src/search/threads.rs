//! How threads share one tree, in the manner of ABDADA.
//!
//! All threads run the same pass over one table. Each marks the moves that it is searching, and a
//! move picker that meets a marked move postpones it. Only the moves of nodes that last through a
//! poll are marked, so the many small subtrees write no shared mark. At a poll a thread also looks
//! whether another has finished a node on its own path, and if so returns there.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::pass::Pass;
use super::probe::TableView;
use super::scored::Halt;
use crate::engine::Stop;
use crate::error::Error;
use crate::observe::Stats;
use crate::rank::Span;
use crate::score::Score;
use crate::table::Hash;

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
    /// The nodes on this thread's path at which threads may split up, the shallowest first.
    split_points: Vec<SplitPoint<S>>,
}

struct SplitPoint<S: Score> {
    hash: Hash,
    ply: u16,
    depth: u16,
    window: Span<S>,
    quiet_plies_left: u16,
    /// The move being searched.
    current: Hash,
    /// Whether it has lasted through a poll, so that its moves are worth marking.
    is_large: bool,
}

impl<'a, S: Score> Thread<'a, S> {
    pub fn new(shared: &'a Shared<S>, is_main: bool) -> Self {
        Self { shared, is_main, version: 0, split_points: Vec::new() }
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
        state.pass.filter(|_| !state.is_over)
    }

    /// Starts on the moves of a node below the root.
    #[inline]
    pub fn enter(
        &mut self,
        hash: Hash,
        (ply, depth): (u16, u16),
        window: Span<S>,
        quiet_plies_left: u16,
    ) {
        debug_assert!(ply > 0, "the root must name a move, so every thread searches all of it");
        self.split_points.push(SplitPoint {
            hash,
            ply,
            depth,
            window,
            quiet_plies_left,
            current: hash,
            is_large: false,
        });
    }

    /// Starts on a move of the latest node, unless it `may_wait` and another thread is searching it.
    #[inline]
    pub fn claim(&mut self, mv: Hash, may_wait: bool) -> bool {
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

    /// Leaves the latest node.
    #[inline]
    pub fn leave(&mut self) {
        if let Some(node) = self.split_points.pop().filter(|node| node.is_large) {
            Self::unmark(self.shared, node.current);
        }
    }

    fn unmark(shared: &Shared<S>, mv: Hash) {
        let _ = shared.mark(mv).compare_exchange(mv.0, 0, Relaxed, Relaxed);
    }

    /// Marks the moves on this thread's path, and says if the pass or a node on it is finished.
    pub fn poll(&mut self, table: &TableView<'_>) -> Result<(), Halt<S>> {
        let version = self.shared.version.load(Relaxed);
        if version != self.version {
            if !self.is_main || self.shared.state().is_over {
                return Err(Halt::Stopped(Stop::Requested));
            }
            self.version = version;
        }
        for node in &mut self.split_points {
            let mark = self.shared.mark(node.current);
            if mark.load(Relaxed) != node.current.0 {
                mark.store(node.current.0, Relaxed);
            }
            node.is_large = true;
            if let Some(entry) = table.entry(node.hash) {
                let probe = table.read(node.hash, &entry, node.ply, node.depth);
                let probe = probe.within(node.quiet_plies_left, (node.ply, node.depth));
                if let Some(result) = probe.cutoff(probe.known, node.window) {
                    return Err(Halt::Overtaken { ply: node.ply, result });
                }
            }
        }
        Ok(())
    }
}
