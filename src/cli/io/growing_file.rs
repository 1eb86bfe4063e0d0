//! An output file that grows as a run goes on.
//!
//! A file that exists gives up its name only once the run has finished. Until then the text goes to
//! `FILE.partial`, or to `FILE.partial2` and so on if that is taken.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::claims::Claims;
use super::files::{self, Replaced, cannot_write, is_standard_output, is_stream, unfinished_path};
use super::lock::Lock;
use super::paths::{OLD, followed, next_beside, partials};
use super::syncer::Syncer;
use crate::cli::failure::{Failure, Result};

/// Claims the file of `flag`, and the files beside it that the run may touch.
pub fn claim(flag: &str, target: &Path, resumes: bool, claims: &mut Claims) -> Result<()> {
    claims.write(flag, target)?;
    if is_stream(target) {
        return Ok(());
    }
    let mut unfinished = if resumes { partials(target) } else { Vec::new() };
    if target.exists() {
        unfinished.push(unfinished_path(target));
        claims.write(&format!("the earlier {flag} file"), &next_beside(target, OLD))?;
    }
    let role = format!("the unfinished {flag} file");
    unfinished.iter().try_for_each(|path| claims.write(&role, path))
}

/// Where the text is going.
enum Sink {
    Stream(Box<dyn Write + Send>),
    File(File, Syncer),
}

impl Sink {
    /// Goes on at the end of `path`, and makes it if need be.
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_output(path) {
            return Ok(Self::Stream(Box::new(io::stdout())));
        }
        let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
        if is_stream(path) {
            return Ok(Self::Stream(Box::new(file)));
        }
        files::sync_name(&followed(path));
        file.seek(SeekFrom::End(0))?;
        let syncer = Syncer::start(file.try_clone()?)?;
        Ok(Self::File(file, syncer))
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.write_all(text).and_then(|()| stream.flush()),
            Self::File(file, _) => file.write_all(text),
        }
    }
}

/// One run's output, which no other run may write meanwhile.
pub struct GrowingFile {
    /// The name that the user gave.
    pub target: PathBuf,
    /// What becomes of the file that has that name now.
    pub replaced: Replaced,
    /// Where the text is, from the first piece until the run is finished.
    path: Option<PathBuf>,
    sink: Option<Sink>,
    _lock: Option<Lock>,
}

impl GrowingFile {
    /// Fails if another run is using the target. Nothing is made before the first piece.
    pub fn new(target: &Path) -> Result<Self> {
        let lock = (!is_stream(target)).then(|| Lock::take(target)).transpose();
        let _lock = lock.map_err(cannot_write(target))?;
        Ok(Self { target: target.into(), replaced: Replaced::Kept, path: None, sink: None, _lock })
    }

    /// Gives the target this text in the place of what it holds, and goes on there.
    pub fn restart(&mut self, text: &[u8]) -> Result<()> {
        files::replace(&self.target, text)?;
        (self.path, self.sink) = (Some(self.target.clone()), None);
        Ok(())
    }

    /// Writes `text` in one piece.
    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        let path = self.path.get_or_insert_with(|| unfinished_path(&self.target));
        let sink = self.sink.take().map_or_else(|| Sink::open(path), Ok);
        match sink.and_then(|sink| self.sink.insert(sink).write(text)) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Failure::ClosedPipe),
            written => written.map_err(cannot_write(path)),
        }
    }

    /// Waits until all that was written is on the disk, and closes the file until the next piece.
    pub fn sync(&mut self) -> Result<()> {
        match self.sink.take_if(|sink| matches!(sink, Sink::File(..))) {
            Some(Sink::File(_, mut syncer)) => syncer.finish().map_err(cannot_write(&self.target)),
            _ => Ok(()),
        }
    }

    /// The file that holds what was written, until the run is finished.
    pub fn unfinished(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_stream(path) && path.exists())
    }

    /// Gives what was written the target's name.
    pub fn finish(&mut self) -> Result<()> {
        // A run without results has a file too.
        self.write(&[])?;
        self.sync()?;
        if let Some(path) = self.path.as_ref().filter(|path| **path != self.target) {
            files::move_into_place(path, &self.target, self.replaced)
                .map_err(cannot_write(&self.target))?;
        }
        self.path = None;
        Ok(())
    }
}
