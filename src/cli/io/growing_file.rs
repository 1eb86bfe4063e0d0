//! An output file that grows as a run goes on.
//!
//! A file that exists is replaced only once the run has finished. Until then the text goes to
//! `FILE.partial`, or to `FILE.partial2` and so on if that is taken. All these are locked
//! for as long as the run lasts.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::failure::{Failure, Result};
use crate::cli::io::claims::Claims;
use crate::cli::io::files::{self, cannot_write, is_standard_output, resolved};

/// The partial files of `target` that exist, and the name for a new one.
pub fn partials(target: &Path) -> (Vec<PathBuf>, PathBuf) {
    let target = resolved(target);
    let numbered = |number: u64| {
        let mut path = target.clone().into_os_string();
        path.push(if number == 1 { ".partial".into() } else { format!(".partial{number}") });
        PathBuf::from(path)
    };
    let stem = numbered(1).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let entries = target
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    let number_of =
        |entry: fs::DirEntry| match entry.file_name().to_string_lossy().strip_prefix(&stem)? {
            "" => Some(1),
            digits => digits.parse().ok().filter(|&number| numbered(number) == entry.path()),
        };
    let mut numbers: Vec<u64> = entries.filter_map(number_of).collect();
    numbers.sort_unstable();
    let free = (1..).find(|number| !numbers.contains(number)).unwrap_or(1);
    (numbers.into_iter().map(numbered).filter(|path| path.is_file()).collect(), numbered(free))
}

pub fn is_stream(target: &Path) -> bool {
    is_standard_output(target) || (target.exists() && !target.is_file())
}

/// Claims the file of `flag`, and the partial files that the run may touch.
pub fn claim(flag: &str, target: &Path, resumes: bool, claims: &mut Claims) -> Result<()> {
    claims.write(flag, target)?;
    if is_stream(target) {
        return Ok(());
    }
    let (existing, new) = partials(target);
    let used = existing.into_iter().filter(|_| resumes).chain(target.exists().then_some(new));
    used.into_iter()
        .try_for_each(|path| claims.write(&format!("the unfinished {flag} file"), &path))
}

pub struct GrowingFile {
    pub target: PathBuf,
    /// Whether we made the target, so as to lock it. It goes again unless something is written.
    pub is_new: bool,
    /// Where the text is going, from the first piece on.
    open: Option<(PathBuf, Box<dyn Write + Send>)>,
    locked: Vec<File>,
}

impl GrowingFile {
    /// Fails if another run is using the target.
    pub fn new(target: &Path) -> Result<Self> {
        let mut file =
            Self { target: target.into(), is_new: false, open: None, locked: Vec::new() };
        if !is_stream(target) {
            partials(target).0.iter().try_for_each(|partial| file.lock(partial))?;
            let is_new = File::create_new(resolved(target)).is_ok();
            file.lock(target)?;
            file.is_new = is_new;
        }
        Ok(file)
    }

    fn lock(&mut self, path: &Path) -> Result<()> {
        // A network file system locks only what is open for writing.
        let file = OpenOptions::new().append(true).open(path).or_else(|_| File::open(path));
        let file = file.and_then(|file| files::lock(&file).map(|()| file));
        self.locked.push(file.map_err(cannot_write(path))?);
        Ok(())
    }

    /// Gives the target this text, and goes on there.
    pub fn restart(&mut self, text: &[u8]) -> Result<()> {
        let path = self.target.clone();
        files::replace(&path, text)?;
        self.is_new = false;
        self.lock(&path)?;
        let file = OpenOptions::new().append(true).open(&path).map_err(cannot_write(&path))?;
        self.open = Some((path, Box::new(file)));
        Ok(())
    }

    fn open(&mut self) -> Result<(PathBuf, Box<dyn Write + Send>)> {
        let path = self.target.clone();
        if is_standard_output(&path) {
            return Ok((path, Box::new(io::stdout())));
        }
        if std::mem::take(&mut self.is_new) || !path.is_file() {
            let file = File::create(&path).map_err(cannot_write(&path))?;
            return Ok((path, Box::new(file)));
        }
        let partial = partials(&path).1;
        let file = File::create_new(&partial).map_err(cannot_write(&partial))?;
        self.lock(&partial)?;
        Ok((partial, Box::new(file)))
    }

    /// Writes `text` in one piece.
    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        let open = self.open.take().map_or_else(|| self.open(), Ok)?;
        let (path, sink) = self.open.insert(open);
        match sink.write_all(text).and_then(|()| sink.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Failure::ClosedPipe),
            written => written.map_err(cannot_write(path)),
        }
    }

    /// The file that holds what was written, until the run is finished.
    pub fn unfinished(&self) -> Option<&Path> {
        let path = self.open.as_ref().map(|(path, _)| &**path);
        path.filter(|path| !is_standard_output(path) && path.is_file())
    }

    pub fn finish(&mut self) -> Result<()> {
        let (path, _) = self.open.take().map_or_else(|| self.open(), Ok)?;
        if path == self.target {
            return Ok(());
        }
        let target = resolved(&self.target);
        let move_into_place = || {
            if let Ok(old) = fs::metadata(&target) {
                fs::set_permissions(&path, old.permissions())?;
            }
            fs::rename(&path, &target)
        };
        move_into_place().map_err(cannot_write(&self.target))
    }
}

impl Drop for GrowingFile {
    fn drop(&mut self) {
        if self.is_new {
            let _ = fs::remove_file(resolved(&self.target));
        }
    }
}
