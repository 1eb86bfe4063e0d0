//! Writes output files so that a failure never damages one that exists.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Message(format!("cannot write {}: {error}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Says before a long run, not after it, that its result would have nowhere to go.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    check().map_err(cannot_write(path))
}

/// Writes a whole file beside its target, and then moves it into place.
pub fn replace(path: &Path, content: &str) -> Result<()> {
    let write = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fs::write(path, content);
        }
        // Following a link first keeps the link.
        let target = fs::canonicalize(path).unwrap_or(path.into());
        let mut draft =
            tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
        draft.write_all(content.as_bytes())?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(cannot_write(path))
}

/// A file that grows as a run goes on. An existing file is replaced only once the run has finished.
pub struct Growing {
    pub path: PathBuf,
    replaces: Option<PathBuf>,
}

impl Growing {
    pub fn create(target: &Path) -> Result<(Self, File)> {
        let replaces = fs::canonicalize(target).ok().filter(|target| target.is_file());
        let Some(old) = &replaces else {
            return Ok((
                Self { path: target.into(), replaces },
                File::create(target).map_err(cannot_write(target))?,
            ));
        };
        let mut attempt = 1;
        loop {
            let mut path = old.clone().into_os_string();
            path.push(if attempt == 1 { ".partial".into() } else { format!(".partial{attempt}") });
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => {
                    return Ok((
                        Self { path: path.into(), replaces },
                        file.map_err(cannot_write(target))?,
                    ));
                }
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        self.replaces
            .map_or(Ok(()), |target| fs::rename(&self.path, &target).map_err(cannot_write(&target)))
    }
}
