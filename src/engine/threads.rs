//! Starts and ends the extra threads of a search. None outlives it.

use std::panic::resume_unwind;
use std::thread;

use crate::error::Error;

/// The most threads that one search may use.
pub const MAX_THREADS: usize = 256;

/// As much as a main thread usually has.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The work of one extra thread.
pub(crate) type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

pub(crate) fn validate(threads: usize) -> Result<(), Error> {
    if (1..=MAX_THREADS).contains(&threads) {
        return Ok(());
    }
    Err(Error::setting(format!("the threads must number from 1 to {MAX_THREADS}, not {threads}")))
}

/// Runs `main` on this thread, and each of the `helpers` on one of its own. `end` must make them all
/// return: it is called if one of them panics, or cannot be started.
pub(crate) fn run_beside(
    helpers: Vec<Job<'_>>,
    main: &mut dyn FnMut(),
    end: &(dyn Fn() + Sync),
) -> Result<(), Error> {
    let count = helpers.len() + 1;
    thread::scope(|scope| {
        let _guard = OnPanic(end);
        let mut threads = Vec::new();
        for helper in helpers {
            let started =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _guard = OnPanic(end);
                    helper();
                });
            threads.push(started.map_err(|cause| {
                end();
                Error::Resources(format!("{count} threads could not be started: {cause}"))
            })?);
        }
        main();
        for thread in threads {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
        Ok(())
    })
}

/// Keeps a panic on one thread from leaving the others working or waiting.
pub(crate) struct OnPanic<'a>(pub &'a (dyn Fn() + Sync));

impl Drop for OnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0();
        }
    }
}
