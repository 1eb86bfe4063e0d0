//! Writes output files so that a failure never damages one that exists.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::output::print;
use crate::cli::failure::{Failure, Result};

/// Whether a file's name stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Where the shell has sent standard output to a file, `/dev/stdout` must not replace that file.
pub fn is_standard_output(path: &Path) -> bool {
    is_standard(path) || (path == Path::new("/dev/stdout") && path.is_file())
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Message(format!("cannot write {}: {error}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` leads, through every link and `..`, whether or not anything is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    fn resolve(path: &Path, links_left: &mut u32) -> PathBuf {
        if let Ok(real) = fs::canonicalize(path) {
            return real;
        }
        let (Some(last), true) = (path.components().next_back(), path != folder_of(path)) else {
            return path.into();
        };
        let mut place = resolve(folder_of(path), links_left);
        if last == Component::ParentDir {
            place.pop();
            return place;
        }
        match fs::read_link(place.join(last)) {
            Ok(target) if *links_left > 0 => {
                *links_left -= 1;
                resolve(&place.join(target), links_left)
            }
            _ => place.join(last),
        }
    }
    // Links can form a ring.
    resolve(path, &mut 40)
}

/// Keeps other runs away from an open file until it is closed, which a kill does too. A file
/// system without locks is no reason to stop.
#[cfg(unix)]
pub fn lock(file: &File) -> io::Result<()> {
    use rustix::fs::{FlockOperation, flock};
    match flock(file, FlockOperation::NonBlockingLockExclusive) {
        Err(rustix::io::Errno::WOULDBLOCK) => Err(io::Error::other(
            "another run is writing it. Give each run or shard a file of its own",
        )),
        _ => Ok(()),
    }
}

/// Elsewhere a lock would keep out readers too, ourselves among them.
#[cfg(not(unix))]
pub fn lock(_: &File) -> io::Result<()> {
    Ok(())
}

/// Says before a long run, not after it, that its result would have nowhere to go.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => Ok(()),
        _ => {
            File::open(path).map_or(Ok(()), |file| lock(&file))?;
            tempfile::tempfile_in(folder_of(&resolved(path))).map(drop)
        }
    };
    check().map_err(cannot_write(path))
}

/// Writes a whole file beside its target, and then moves it into place.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        if is_standard_output(path) {
            return print(content);
        }
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fs::write(path, content);
        }
        // Following a link first keeps the link.
        let target = resolved(path);
        let mut draft =
            tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
        draft.write_all(content)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    match write() {
        // The other files are still wanted after the reader of this one has heard enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(cannot_write(path)),
    }
}
