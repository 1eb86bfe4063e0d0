//! Refuses, before any work, an output that would replace an input or another output.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::files::{cannot_write, check_writable, is_standard, is_standard_output};
use super::output::Printer;
use super::paths::{is_windows_device, resolved};
use crate::cli::failure::{Result, fail};

/// What a path comes down to, however it is spelt.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    /// A device and an inode, which hard links and redirected streams share.
    #[cfg_attr(not(unix), expect(dead_code))]
    Inode(u64, u64),
    Path(PathBuf),
    StandardOutput,
}

/// The files that a command is going to read and write.
#[derive(Default)]
pub struct Claims {
    /// What has each place, in words, and whether it writes there.
    taken: HashMap<Place, (String, bool)>,
    outputs: Vec<(String, PathBuf)>,
    folders: Vec<(String, PathBuf)>,
}

impl Claims {
    /// Starts with the files that the shell has sent our own output to.
    pub fn new() -> Self {
        let streams =
            [(behind(io::stderr()), "standard error"), (behind(io::stdout()), "standard output")];
        let taken =
            streams.into_iter().filter_map(|(place, name)| Some((place?, (name.into(), true))));
        Self { taken: taken.collect(), ..Self::default() }
    }

    fn take(&mut self, place: Option<Place>, name: String, writes: bool) -> Result<()> {
        let Some(place) = place else { return Ok(()) };
        match self.taken.insert(place, (name.clone(), writes)) {
            Some((other, other_writes)) if writes || other_writes => fail(format_args!(
                "{name} and {other} are the same file, so one would replace the other"
            )),
            _ => Ok(()),
        }
    }

    /// `role` says in a message what the file is for, such as `--file`.
    pub fn read(&mut self, role: &str, path: &Path) -> Result<()> {
        if is_standard(path) {
            return self.take(behind(io::stdin()), "standard input".into(), false);
        }
        self.take(place_of(path), format!("{role} {}", path.display()), false)
    }

    pub fn write(&mut self, role: &str, path: &Path) -> Result<()> {
        let name = format!("{role} {}", path.display());
        if is_standard_output(path) {
            return self.take(Some(Place::StandardOutput), name, true);
        }
        self.outputs.push((name.clone(), path.into()));
        self.take(place_of(path), name, true)
    }

    /// Claims `names` in a folder that is made if need be.
    pub fn write_in(&mut self, role: &str, folder: &Path, names: &[String]) -> Result<()> {
        if is_standard(folder) {
            return fail(format_args!(
                "{role} writes several files, so it needs a folder and not -"
            ));
        }
        self.folders.push((format!("{role} {}", folder.display()), folder.into()));
        names
            .iter()
            .try_for_each(|name| self.write(&format!("the {role} file"), &folder.join(name)))
    }

    /// Makes the folders, and sees that every output can be written.
    pub fn settle(self, printer: &mut Printer) -> Result<()> {
        for (folder_name, folder) in &self.folders {
            let folder = resolved(folder);
            let in_the_way = self
                .outputs
                .iter()
                .find(|(_, path)| folder.starts_with(resolved(path)) && !path.is_dir());
            if let Some((name, _)) = in_the_way {
                return fail(format_args!("{name} is a file where {folder_name} needs a folder"));
            }
        }
        for (_, folder) in &self.folders {
            fs::create_dir_all(folder).map_err(cannot_write(folder))?;
        }
        if self.taken.contains_key(&Place::StandardOutput) {
            printer.displace();
        }
        self.outputs.iter().try_for_each(|(_, path)| check_writable(path))
    }
}

/// `None` for a device or a pipe, such as `/dev/null`, which holds nothing that could be lost.
fn place_of(path: &Path) -> Option<Place> {
    let real = resolved(path);
    match fs::metadata(path).or_else(|_| fs::metadata(&real)) {
        _ if is_windows_device(path) => None,
        Ok(found) if !found.is_file() => None,
        Ok(found) => inode(&found).or(Some(Place::Path(real))),
        // These systems' default file systems take no notice of letter case.
        Err(_) if cfg!(any(windows, target_os = "macos")) => {
            Some(Place::Path(real.to_string_lossy().to_lowercase().into()))
        }
        Err(_) => Some(Place::Path(real)),
    }
}

#[cfg(unix)]
fn inode(found: &Metadata) -> Option<Place> {
    use std::os::unix::fs::MetadataExt;
    found.is_file().then(|| Place::Inode(found.dev(), found.ino()))
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Place> {
    None
}

/// The file that a standard stream is connected to.
#[cfg(unix)]
fn behind(stream: impl std::os::fd::AsFd) -> Option<Place> {
    inode(&fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
}

#[cfg(not(unix))]
fn behind<T>(_stream: T) -> Option<Place> {
    None
}
