//! Tells how long a search has run, where there is a clock.

use std::time::Duration;

/// Gives the time since any fixed moment. As it is a plain function, a browser needs no feature for
/// it, and tests can fake the time.
pub(crate) type Clock = fn() -> Duration;

/// Bare WebAssembly has no clock, and asking the standard library for one panics.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) const SYSTEM_CLOCK: Option<Clock> = None;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) const SYSTEM_CLOCK: Option<Clock> = Some(|| {
    use std::{sync::LazyLock, time::Instant};
    static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READING.elapsed()
});

/// The step in which a thread's processor time advances. Windows counts it by the timer's ticks.
const THREAD_TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });

/// The processor time of the calling thread.
#[cfg(any(unix, windows))]
pub(crate) fn thread_time() -> Option<Duration> {
    cpu_time::ThreadTime::try_now().ok().map(|time| time.as_duration())
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn thread_time() -> Option<Duration> {
    None
}

/// The processor time of some work, for which [`thread_time`] advanced by `counted` while `elapsed`
/// passed. The count is right to within a tick, and within that the elapsed time is the finer measure.
pub(crate) fn processor_time(counted: Duration, elapsed: Duration) -> Duration {
    elapsed.clamp(counted.saturating_sub(THREAD_TICK), counted + THREAD_TICK)
}

/// The time since a search began. Without a clock it stays at zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    clock: Option<Clock>,
    start: Duration,
}

impl Stopwatch {
    pub(crate) fn start(clock: Option<Clock>) -> Self {
        Self { clock, start: clock.map_or(Duration::ZERO, |now| now()) }
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.map_or(Duration::ZERO, |now| now().saturating_sub(self.start))
    }
}
