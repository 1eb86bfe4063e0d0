//! Writes output files so that no failure, power cut or later run loses one that exists.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::output::{print, tell};
use super::paths::{OLD, PARTIAL, folder_of, followed, is_windows_device, next_beside};
use crate::cli::failure::{Failure, Result};

/// Whether a file's name stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Where the shell has sent standard output to a file, `/dev/stdout` must not replace that file.
pub fn is_standard_output(path: &Path) -> bool {
    is_standard(path) || (path == Path::new("/dev/stdout") && path.is_file())
}

/// Whether `path` is standard output, a device or a pipe, which holds nothing that could be lost.
pub fn is_stream(path: &Path) -> bool {
    is_standard_output(path) || is_windows_device(path) || (path.exists() && !path.is_file())
}

/// Names `path` in an error.
pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Message(format!("cannot write {}: {error}", path.display()))
}

/// Says before a long run, not after it, that its result would have nowhere to go.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        _ if is_stream(path) => Ok(()),
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // A rename would replace even a file that the user may not write.
        Ok(_) => File::options().write(true).open(path).and_then(|_| Lock::take(path)).map(drop),
        Err(_) => Lock::take(path).map(drop),
    };
    check().map_err(cannot_write(path))
}

/// What becomes of a file when another takes its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replaced {
    /// The earlier file becomes `FILE.old`, unless the new file holds all of it.
    Kept,
    /// The earlier file is gone.
    Discarded,
}

/// Writes a whole file in the place of any that is there.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    write_whole(path, content, Replaced::Discarded)
}

/// Writes the result of a run, and keeps that of an earlier one beside it.
pub fn replace_keeping_old(path: &Path, content: &[u8]) -> Result<()> {
    write_whole(path, content, Replaced::Kept)
}

/// Writes what an interrupted run has, beside any file that is there. Returns where it went.
pub fn write_unfinished(target: &Path, content: &[u8]) -> Result<PathBuf> {
    let path = unfinished_path(target);
    replace(&path, content)?;
    let unchanged = if path == target {
        String::new()
    } else {
        format!(", and {} is unchanged", target.display())
    };
    tell(format_args!("Interrupted. The result so far is in {}{unchanged}.", path.display()));
    Ok(path)
}

/// Where an unfinished run writes: to `target` itself only if that can cost nothing.
pub fn unfinished_path(target: &Path) -> PathBuf {
    if target.exists() && !is_stream(target) { next_beside(target, PARTIAL) } else { target.into() }
}

fn write_whole(path: &Path, content: &[u8], replaced: Replaced) -> Result<()> {
    let write = || {
        if is_standard_output(path) {
            return print(content);
        }
        if is_stream(path) {
            return File::options().write(true).open(path)?.write_all(content);
        }
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(&followed(path)), |name| File::create_new(name))?;
        draft.write_all(content)?;
        draft.as_file().sync_all()?;
        let mut draft = draft.into_temp_path();
        // A run's result outlasts a failed move, as when a program on Windows holds the old file open.
        draft.disable_cleanup(replaced == Replaced::Kept);
        move_into_place(&draft, path, replaced).map_err(|error| match replaced {
            Replaced::Kept => {
                io::Error::other(format!("{error}. The result is in {}", draft.display()))
            }
            Replaced::Discarded => error,
        })
    };
    match write() {
        // The other files are still wanted after the reader of this one has heard enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(cannot_write(path)),
    }
}

/// Gives `draft`, which must be synced and closed, the name and the permissions of `target`.
pub fn move_into_place(draft: &Path, target: &Path, replaced: Replaced) -> io::Result<()> {
    let target = followed(target);
    if let Ok(existing) = fs::metadata(&target) {
        fs::set_permissions(draft, existing.permissions())?;
        if replaced == Replaced::Kept && !starts_with(draft, &target).unwrap_or(false) {
            let old = next_beside(&target, OLD);
            fs::rename(&target, &old)?;
            tell(format_args!("The earlier {} is kept as {}.", target.display(), old.display()));
        }
    }
    fs::rename(draft, &target)?;
    sync_name(&target);
    Ok(())
}

/// Whether the file `whole` begins with all of the file `start`.
fn starts_with(whole: &Path, start: &Path) -> io::Result<bool> {
    let (mut whole, mut start) = (File::open(whole)?, BufReader::new(File::open(start)?));
    loop {
        let (expected, mut found) = (start.fill_buf()?, Vec::new());
        (&mut whole).take(expected.len() as u64).read_to_end(&mut found)?;
        if expected.is_empty() || found != expected {
            return Ok(expected.is_empty());
        }
        start.consume(found.len());
    }
}

/// Makes the name of a new or renamed file outlast a power cut. Windows and some network file
/// systems cannot sync a folder, and journal its changes in order by themselves.
pub fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}
