//! Shares work among the cores, and hands the results back in order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::threads::{OnPanic, STACK_BYTES};
use crate::error::Error;
use crate::table::recycling_tables;

/// Does `work` on each task, `jobs` at a time, and gives the results to `finished` in the order of the
/// tasks as soon as they are ready. After an error or a `None`, no more tasks are begun.
pub(crate) fn in_order<J, T: Send, X: From<Error> + Send>(
    jobs: usize,
    tasks: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<Option<T>, X> + Sync,
    finished: impl FnMut(T) -> Result<(), X> + Send,
) -> Result<(), X> {
    let (tasks, ended) = (Mutex::new(tasks.fuse().enumerate()), AtomicBool::new(false));
    let delivery =
        Mutex::new(Delivery { next: 0, waiting: HashMap::new(), finished, result: Ok(()) });
    on_all_cores(jobs, &|| {
        let _guard = OnPanic(&|| ended.store(true, Relaxed));
        let next = || tasks.lock().ok()?.next().filter(|_| !ended.load(Relaxed));
        while let Some((place, task)) = next() {
            let done = work(task);
            if !matches!(done, Ok(Some(_))) {
                ended.store(true, Relaxed);
            }
            if !delivery.lock().is_ok_and(|mut delivery| delivery.accept(place, done)) {
                ended.store(true, Relaxed);
            }
        }
    })?;
    delivery.into_inner().unwrap_or_else(PoisonError::into_inner).result
}

/// Puts results that finish out of order back in order.
struct Delivery<T, F, X> {
    next: usize,
    waiting: HashMap<usize, Result<Option<T>, X>>,
    finished: F,
    result: Result<(), X>,
}

impl<T, F: FnMut(T) -> Result<(), X>, X> Delivery<T, F, X> {
    /// Tells whether to go on.
    fn accept(&mut self, place: usize, done: Result<Option<T>, X>) -> bool {
        self.waiting.insert(place, done);
        while let Some(done) = self.waiting.remove(&self.next).filter(|_| self.result.is_ok()) {
            self.next += 1;
            self.result = done.and_then(|done| done.map_or(Ok(()), &mut self.finished));
        }
        self.result.is_ok()
    }
}

/// The threads that a number of `jobs` comes to. 0 is one for each core.
pub(crate) fn cores(jobs: usize) -> usize {
    match jobs {
        _ if !cfg!(feature = "parallel") => 1,
        0 => thread::available_parallelism().map_or(1, usize::from),
        _ => jobs,
    }
}

/// Locks a mutex even if a worker has panicked with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on the threads that `jobs` comes to. Without the `parallel` feature, that is this one.
pub(crate) fn on_all_cores(jobs: usize, work: &(dyn Fn() + Sync)) -> Result<(), Error> {
    let work = || recycling_tables(work);
    if !cfg!(feature = "parallel") {
        work();
        return Ok(());
    }
    // No thread begins until all are known to have started.
    let all_started = OnceLock::new();
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                if *all_started.wait() {
                    work();
                }
            })
        };
        let threads = (0..cores(jobs)).map(spawn).collect::<Result<Vec<_>, _>>();
        all_started.get_or_init(|| threads.is_ok());
        let threads = threads.map_err(|cause| {
            Error::Resources(format!("the threads could not be started: {cause}"))
        })?;
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        Ok(())
    })
}

/// A seed for each task of a run, so that none depends on the thread that does it. Nearby seeds and
/// numbers give unrelated results.
pub(crate) fn derived_seed(seed: u64, uses: &[u64]) -> u64 {
    let mixed = |seed: u64| Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    uses.iter().fold(mixed(seed), |seed, number| mixed(seed ^ number))
}
