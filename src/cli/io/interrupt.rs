//! Ctrl-C and SIGTERM end the search, which then prints what it has. The program then dies by that
//! signal, so that a shell's loop or a scheduler knows of it. A second Ctrl-C ends it at once.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::StopHandle;

#[derive(Default)]
struct Catcher {
    stop: StopHandle,
    /// The number of the signal that came, or 0.
    signal: Arc<AtomicUsize>,
    /// While this is set there is nothing to salvage, and a signal has its default effect.
    is_idle: Arc<AtomicBool>,
    /// The action by which a second Ctrl-C ends the program.
    second: OnceLock<signal_hook::SigId>,
}

static CATCHER: OnceLock<Catcher> = OnceLock::new();

impl Catcher {
    /// The actions run in the order in which they are registered.
    fn catch(&self, signal: c_int) -> std::io::Result<()> {
        flag::register_conditional_default(signal, self.is_idle.clone())?;
        if signal == SIGINT {
            let _ = self.second.set(flag::register_conditional_default(signal, self.stop.flag())?);
        }
        flag::register_usize(signal, self.signal.clone(), signal as usize)?;
        flag::register(signal, self.stop.flag()).map(drop)
    }
}

/// Whether our parent asked us to ignore a signal, as a shell does for a job in the background.
/// Only Linux tells that to safe code.
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Starts catching the signals. Commands that have nothing to salvage never call this.
pub fn handle() -> &'static StopHandle {
    let catcher = CATCHER.get_or_init(|| {
        let catcher = Catcher::default();
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            // If no handler can be set, the signal just ends the program.
            let _ = catcher.catch(signal);
        }
        catcher
    });
    &catcher.stop
}

/// Like `handle`, for a command that must live to end the processes it starts: after a second Ctrl-C too,
/// and when its terminal closes.
pub fn handle_with_children() -> &'static StopHandle {
    let stop = handle();
    let _catcher =
        CATCHER.get().filter(|it| it.second.get().is_none_or(|&id| low_level::unregister(id)));
    #[cfg(unix)]
    _catcher
        .filter(|_| !is_ignored(signal_hook::consts::SIGHUP))
        .map(|it| it.catch(signal_hook::consts::SIGHUP));
    stop
}

/// Waits for input that may never come, and so lets a signal end the program meanwhile.
pub fn idly<T>(wait: impl FnOnce() -> T) -> T {
    let Some(catcher) = CATCHER.get() else { return wait() };
    catcher.is_idle.store(true, SeqCst);
    let result = wait();
    catcher.is_idle.store(false, SeqCst);
    result
}

fn signal() -> Option<c_int> {
    let signal = CATCHER.get()?.signal.load(SeqCst);
    (signal != 0).then_some(signal as c_int)
}

/// Whether a signal has come.
pub fn happened() -> bool {
    signal().is_some()
}

/// What shells report for a program that the signal ended, if one came.
pub fn exit_status() -> Option<u8> {
    signal().map(|signal| 128 + signal as u8)
}

/// Dies by the signal, if one came. On Windows that would only turn the exit status into 3.
pub fn pass_on() {
    if let Some(signal) = signal().filter(|_| cfg!(unix)) {
        let _ = low_level::emulate_default_handler(signal);
    }
}
