//! How the listener steers a search that runs, or waits to run, on another thread.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Limits, StopHandle};

pub(super) struct Control {
    has_limit: bool,
    handle: StopHandle,
    /// Stopped once the time that passes is the engine's own.
    ponder_hit: StopHandle,
    /// Held while either handle is stopped, so that no waiter misses the change.
    lock: Mutex<()>,
    changed: Condvar,
}

impl Control {
    pub fn new(has_limit: bool, pondering: bool) -> Self {
        let (handle, ponder_hit) = (StopHandle::new(), StopHandle::new());
        if !pondering {
            ponder_hit.stop();
        }
        Self { has_limit, handle, ponder_hit, lock: Mutex::new(()), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, ()> {
        self.lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a search within `limits` obey this control.
    pub fn steer(&self, limits: Limits) -> Limits {
        limits.stop_on(&self.handle).ponder_until(&self.ponder_hit)
    }

    /// Whether the search is over, or soon will be.
    pub fn is_stopped(&self) -> bool {
        self.handle.is_stopped()
    }

    fn is_pondering(&self) -> bool {
        !self.ponder_hit.is_stopped()
    }

    /// Whether it may take a further command to end the search.
    pub fn is_endless(&self) -> bool {
        !self.has_limit || self.is_pondering()
    }

    pub fn stop(&self) {
        let _lock = self.lock();
        self.handle.stop();
        self.changed.notify_all();
    }

    pub fn ponder_hit(&self) {
        let _lock = self.lock();
        self.ponder_hit.stop();
        self.changed.notify_all();
    }

    /// Waits until the search is stopped or, unless it is `infinite`, no longer ponders.
    pub fn wait_for_turn(&self, infinite: bool) {
        let waits = |(): &mut ()| (self.is_pondering() || infinite) && !self.is_stopped();
        drop(self.changed.wait_while(self.lock(), waits));
    }
}
