//! Watches the limits from inside the search, at the price of one comparison a node.

use std::fmt::Debug;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::report::Stop;
use crate::error::Error;
use crate::limits::GameClock;
use crate::limits::clock::{Clock, Stopwatch};
use crate::limits::{Limits, StopHandle};

/// The time between two looks at the clock, whatever a node costs.
const INTERVAL: Duration = Duration::from_micros(50);
const LONGEST_STRIDE: u64 = 1024;
/// With fewer nodes than this between two polls, nodes count as slow.
const SLOW_STRIDE: u64 = 16;
/// While the work within nodes is quick, so many of its steps go without a look at the limits.
const QUICK_CHECKS_SKIPPED: u64 = 31;
/// The oracle searches every move in full, so it gets this many times the node limit.
const ORACLE_SHARE: u64 = 10;

/// Why a search unwinds. An error is boxed to keep results small.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped(Stop),
    Failed(Box<Error>),
}

impl Halt {
    /// Notes that the search unwinds through `mv`, which is how a fault gets its path.
    #[cold]
    pub fn below(&mut self, mv: &dyn Debug) {
        if let Self::Failed(error) = self {
            error.prepend(mv);
        }
    }
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

/// What is left of a search's limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    /// Nodes that may still be entered after the next poll is due.
    nodes: u64,
    /// Nodes that the oracle, whose work is uncounted, may still enter.
    pub oracle_nodes: u64,
    /// What an orderer's own searches may still spend, in nodes and ordering evaluations.
    ordering_nodes: Option<u64>,
    /// Where several threads share a node limit: what is left of it.
    pool: Option<&'a AtomicU64>,
    time: Option<Duration>,
    /// The time for other threads. The main one ends the search, and may be given more meanwhile.
    helpers_time: Option<Duration>,
    /// Until this is stopped, the time that passes is the opponent's.
    ponder: Option<&'a StopHandle>,
    /// When a poll last found the search pondering.
    pondered: Duration,
    clock: Option<Clock>,
    stopwatch: Stopwatch,
    stop: Option<&'a StopHandle>,
    /// Nodes from one poll to the next.
    stride: u64,
    polled: Duration,
    /// How many more calls of `check_time` go without a look at the limits.
    checks_to_skip: u64,
}

impl<'a> Budget<'a> {
    /// The time counts from this call.
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            nodes: limits.nodes.unwrap_or(u64::MAX),
            oracle_nodes: limits.nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(ORACLE_SHARE)),
            ordering_nodes: limits.nodes,
            pool: None,
            time: limits.time_with(GameClock::share),
            helpers_time: limits.time_with(GameClock::longest),
            ponder: limits.ponder.as_ref(),
            pondered: Duration::ZERO,
            clock: limits.clock,
            stopwatch: limits.start_stopwatch(),
            stop: limits.stop.as_ref(),
            stride: 1,
            polled: Duration::ZERO,
            checks_to_skip: 0,
        }
    }

    /// For uncounted work, which has nodes of its own, so that it cannot change a count.
    pub fn with_nodes(&self, nodes: u64) -> Self {
        Self { nodes, pool: None, ..*self }
    }

    /// Moves any node limit into `pool`, from which this budget and its copies then draw.
    pub fn share(&mut self, pool: &'a AtomicU64) -> Self {
        if self.nodes < u64::MAX {
            pool.store(std::mem::take(&mut self.nodes), Relaxed);
            self.pool = Some(pool);
        }
        Self { time: self.helpers_time, ..*self }
    }

    /// Replaces the time limit.
    pub(super) fn allow(&mut self, time: Duration) {
        self.time = Some(time);
    }

    /// The part of the time until `now` that counts against the limit. `None` while pondering.
    fn used(&self, now: Duration) -> Option<Duration> {
        self.ponder.is_none_or(StopHandle::is_stopped).then(|| now.saturating_sub(self.pondered))
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// The time since the search began, and the part of it that counts.
    pub(super) fn elapsed_and_used(&self) -> (Duration, Option<Duration>) {
        let now = self.stopwatch.elapsed();
        (now, self.used(now))
    }

    /// Whether work that no poll interrupts would end within the time limit.
    pub fn has_time_for(&self, work: Duration) -> bool {
        self.time.is_none_or(|time| {
            self.used(self.stopwatch.elapsed()).unwrap_or_default() + work < time
        })
    }

    /// Whether the limits allow for `growth` times the work so far, which was `nodes`.
    pub(super) fn allows_growth(&self, nodes: u64, growth: u32) -> bool {
        let left = self.nodes.saturating_add(self.pool.map_or(0, |pool| pool.load(Relaxed)));
        let has_time = || self.has_time_for(self.elapsed().saturating_mul(growth));
        nodes.saturating_mul(growth.into()) <= left && (self.time.is_none() || has_time())
    }

    /// Takes back nodes that were granted and not used.
    pub fn refund(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    /// Checks the time limit and the stop handle between the steps of work within one node, which no
    /// poll would interrupt. Such a step may be slow however quick the nodes have been.
    #[inline]
    pub fn check_time(&mut self) -> Result<(), Stop> {
        if self.checks_to_skip == 0 {
            return self.check_time_now();
        }
        self.checks_to_skip -= 1;
        Ok(())
    }

    #[cold]
    fn check_time_now(&mut self) -> Result<(), Stop> {
        if self.stop.is_some_and(StopHandle::is_stopped) {
            return Err(Stop::Requested);
        }
        let mut is_slow = self.stride < SLOW_STRIDE;
        if let Some(time) = self.time {
            let (now, used) = self.elapsed_and_used();
            if used >= Some(time) {
                return Err(Stop::Time);
            }
            // A poll that is overdue shows that the steps are slow.
            is_slow |= now.saturating_sub(self.polled) > 2 * INTERVAL;
        }
        self.checks_to_skip = match (self.time, self.stop) {
            (None, None) => u64::MAX,
            _ if is_slow => 0,
            _ => QUICK_CHECKS_SKIPPED,
        };
        Ok(())
    }

    /// Runs an orderer's own `search` within what is left, and tells whether a limit is then reached.
    /// `search` returns what it spent of the node limit.
    pub fn lend(&mut self, search: &mut dyn FnMut(Limits) -> u64) -> Result<(), Stop> {
        let used = || self.elapsed_and_used().1.unwrap_or_default();
        let nodes = search(Limits {
            nodes: self.ordering_nodes,
            time: self.time.map(|time| time.saturating_sub(used())),
            stop: self.stop.cloned(),
            ponder: self.ponder.cloned(),
            clock: self.clock,
            ..Limits::new()
        });
        self.ordering_nodes = self.ordering_nodes.map(|left| left.saturating_sub(nodes));
        if self.ordering_nodes == Some(0) { Err(Stop::Nodes) } else { self.check_time_now() }
    }

    /// Grants the nodes that may be entered before the next poll: at least 1, at most `most`.
    pub fn poll(&mut self, most: u64) -> Result<u64, Stop> {
        if self.stop.is_some_and(StopHandle::is_stopped) {
            return Err(Stop::Requested);
        }
        if let Some(pool) = self.pool.filter(|_| self.nodes == 0) {
            let left = pool.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(most)));
            self.nodes = left.unwrap_or(0).min(most);
        }
        if self.nodes == 0 {
            return Err(Stop::Nodes);
        }
        let mut granted = self.nodes.min(most);
        if self.time.is_some() || self.stop.is_some() {
            let now = self.stopwatch.elapsed();
            match self.used(now) {
                Some(used) if self.time.is_some_and(|time| used >= time) => return Err(Stop::Time),
                Some(_) => {}
                None => self.pondered = now,
            }
            let elapsed = now.saturating_sub(self.polled).as_nanos().max(1);
            let fitting = u128::from(self.stride) * INTERVAL.as_nanos() / elapsed;
            self.stride = (fitting as u64).clamp(1, LONGEST_STRIDE.min(2 * self.stride));
            self.polled = now;
            granted = granted.min(self.stride);
        }
        self.nodes -= granted;
        Ok(granted)
    }
}
