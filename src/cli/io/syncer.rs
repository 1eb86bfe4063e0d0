//! Gets a growing file onto the disk without making its writer wait.

use std::fs::File;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A sync can take as long as hundreds of small trials, so one serves all that came in this time.
const INTERVAL: Duration = Duration::from_millis(250);

/// A thread that syncs a file whenever it has grown, and once more at the end.
pub struct Syncer {
    /// Dropping the sender ends the thread.
    running: Option<(Sender<()>, JoinHandle<io::Result<()>>)>,
}

impl Syncer {
    /// Keeps `file` open until it is finished or dropped.
    pub fn start(file: File) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let mut synced = 0;
            while receiver.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let length = file.metadata()?.len();
                if std::mem::replace(&mut synced, length) != length {
                    file.sync_data()?;
                }
            }
            file.sync_data()
        })?;
        Ok(Self { running: Some((sender, thread)) })
    }

    /// Waits until all is on the disk. It fails if any sync did.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some((sender, thread)) = self.running.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Syncer {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
