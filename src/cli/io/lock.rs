//! Keeps two runs from writing one file.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::paths::{resolved, without_partial};

/// The sole right to write a file and its partial files, until it is dropped or the process dies.
///
/// What is locked is an empty `.FILE.lock` beside the file. A lock on the file itself would keep out
/// its readers on Windows and SMB, and would not pass to the file that replaces it.
pub struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// Fails if another run has the lock of `target`, or if its folder cannot be written.
    pub fn take(target: &Path) -> io::Result<Self> {
        let target = without_partial(resolved(target));
        let mut name = OsString::from(".");
        name.extend([target.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = target.with_file_name(name);
        let file = File::options().write(true).create(true).truncate(false).open(&path)?;
        // A file system without locks is no reason to stop.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || file.metadata()?.len() > 0 {
            return Err(io::Error::other(
                "another run is writing it. Give each run or shard a file of its own",
            ));
        }
        Ok(Self { path, file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A run that has just opened the lock file could lock it next, while a third makes a new
        // one. The length tells it that this one is removed.
        let _ = fs::remove_file(&self.path).and_then(|()| self.file.set_len(1));
    }
}
