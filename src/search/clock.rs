//! Watches the limits from inside the search, at the price of one comparison a node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Limits, Stop, StopHandle};

/// The time between two looks at the clock, whatever a node costs.
const INTERVAL: Duration = Duration::from_micros(50);
const LONGEST_STRIDE: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock<'a> {
    /// Nodes that may still be entered after the next poll is due.
    budget: u64,
    /// Where several threads share a node limit: what is left of it.
    pool: Option<&'a AtomicU64>,
    deadline: Option<Instant>,
    stop: Option<&'a StopHandle>,
    /// Nodes from one poll to the next.
    stride: u64,
    polled: Instant,
}

impl<'a> Clock<'a> {
    pub fn new(limits: &'a Limits, start: Instant) -> Self {
        Self {
            budget: limits.nodes.unwrap_or(u64::MAX),
            pool: None,
            deadline: limits.time.and_then(|time| start.checked_add(time)),
            stop: limits.stop.as_ref(),
            stride: 1,
            polled: start,
        }
    }

    /// For uncounted work, which only time and the stop handle can end.
    pub fn without_node_limit(&self) -> Self {
        Self { budget: u64::MAX, pool: None, ..*self }
    }

    /// Moves any node limit into `pool`, from which this clock and its copies then draw.
    pub fn share(&mut self, pool: &'a AtomicU64) -> Self {
        if self.budget < u64::MAX {
            pool.store(std::mem::take(&mut self.budget), Relaxed);
            self.pool = Some(pool);
        }
        *self
    }

    /// Takes back nodes that were granted and not used.
    pub fn refund(&mut self, nodes: u64) {
        self.budget += nodes;
    }

    /// Grants the nodes that may be entered before the next poll: at least 1, at most `most`.
    pub fn poll(&mut self, most: u64) -> Result<u64, Stop> {
        if self.stop.is_some_and(StopHandle::is_stopped) {
            return Err(Stop::Requested);
        }
        if let Some(pool) = self.pool.filter(|_| self.budget == 0) {
            let left = pool.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(most)));
            self.budget = left.unwrap_or(0).min(most);
        }
        if self.budget == 0 {
            return Err(Stop::Nodes);
        }
        let mut granted = self.budget.min(most);
        if self.deadline.is_some() || self.stop.is_some() {
            let now = Instant::now();
            if self.deadline.is_some_and(|deadline| now >= deadline) {
                return Err(Stop::Time);
            }
            let elapsed = (now - self.polled).as_nanos().max(1);
            let fitting = u128::from(self.stride) * INTERVAL.as_nanos() / elapsed;
            self.stride = (fitting as u64).clamp(1, LONGEST_STRIDE.min(2 * self.stride));
            self.polled = now;
            granted = granted.min(self.stride);
        }
        self.budget -= granted;
        Ok(granted)
    }
}
