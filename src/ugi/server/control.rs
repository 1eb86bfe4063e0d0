//! How the listener steers a search that runs, or waits to run, on another thread.

use std::thread::{self, Thread};

use crate::{Limits, StopHandle};

pub(super) struct Control {
    has_limit: bool,
    handle: StopHandle,
    /// Stopped once the time that passes is the engine's own.
    ponder_hit: StopHandle,
    /// The thread that searches, which is woken whenever either handle is stopped.
    worker: Thread,
}

impl Control {
    pub fn new(has_limit: bool, pondering: bool, worker: Thread) -> Self {
        let (handle, ponder_hit) = (StopHandle::new(), StopHandle::new());
        if !pondering {
            ponder_hit.stop();
        }
        Self { has_limit, handle, ponder_hit, worker }
    }

    /// Makes a search within `limits` respond to this control.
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
        self.handle.stop();
        self.worker.unpark();
    }

    pub fn ponder_hit(&self) {
        self.ponder_hit.stop();
        self.worker.unpark();
    }

    /// Has the worker wait until the search is stopped or, unless it is `infinite`, no longer ponders.
    pub fn wait_for_turn(&self, infinite: bool) {
        while (self.is_pondering() || infinite) && !self.is_stopped() {
            thread::park();
        }
    }
}
