//! The file of `--rows`, and how a later run takes it up again.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::growing_file::GrowingFile;
use super::paths::partials;
use crate::cli::failure::{Result, fail};
use crate::cli::io::files::{cannot_write, is_standard_output};
use crate::cli::io::input::Input;
use crate::cli::io::output::{count, tell};
use crate::cli::io::results::pool::{Pool, Trials};
use crate::cli::io::results::read::RowReader;
use crate::cli::io::results::row::{Design, Entry};
use crate::cli::io::results::write::{RowWriter, field_names, is_our_beginning};

/// What a file turned out to hold.
enum Content {
    /// No more than the start of a first row.
    Nothing,
    Ours,
    /// Something that must not be lost, with the reason why it is not ours.
    Other(String),
}

/// Adds the file's rows to `pool` if all are of this comparison or match. It fails if the file holds
/// anything more, which writing the rows anew would lose.
fn examine(path: &Path, design: &Design, pool: &mut Pool) -> Result<Content> {
    if !path.exists() {
        return Ok(Content::Nothing);
    }
    let mut reader = RowReader::new(Input::open(path)?);
    let (mut rows, mut known, mut addition, mut damage) = (Vec::new(), None, None, None);
    loop {
        let row = match reader.next_row() {
            Ok(Some(row)) => row,
            Ok(None) => break,
            Err(error) => return Ok(Content::Other(error.to_string())),
        };
        // A row without an ending may have lost the end of its last cell.
        let is_trusted = rows.is_empty() || !reader.is_unfinished;
        match row {
            Ok((theirs, _)) if is_trusted && !theirs.is_same_as(design) => {
                let (place, other) = (reader.place(), design.kind.other(theirs.kind));
                let difference = theirs.difference(design);
                return Ok(Content::Other(format!("{place} is from {other}: {difference}")));
            }
            Ok((_, row)) => {
                let known = known.get_or_insert_with(|| field_names(design, &row));
                if let Some(name) = reader.names.iter().find(|name| !known.contains(name)) {
                    let place = reader.place();
                    addition.get_or_insert(format!("{place} has a field {name:?} of your own"));
                }
                if is_trusted {
                    rows.push(row);
                }
            }
            Err(_) if reader.is_unfinished => {}
            Err(reason) => drop(damage.get_or_insert(format!("{}: {reason}", reader.place()))),
        }
    }
    if rows.is_empty() {
        let mut head = Vec::new();
        File::open(path)?.take(4096).read_to_end(&mut head)?;
        let foreign =
            (!is_our_beginning(&head)).then(|| format!("{} is no result file", path.display()));
        return Ok(damage.or(foreign).map_or(Content::Nothing, Content::Other));
    }
    if let Some(found) = addition.or(damage).or(reader.remark) {
        return fail(format_args!(
            "{found}. --resume writes the rows anew and would lose that, so keep it in a copy and take it out here"
        ));
    }
    rows.into_iter().for_each(|row| pool.add(row));
    if !pool.conflicting.is_empty() {
        return fail(format_args!(
            "{} holds other results for {} than an earlier row or file. --resume would lose one of the two runs, so move the unwanted one away",
            path.display(),
            count(pool.conflicting.len() as u64, design.kind.nouns().1)
        ));
    }
    Ok(Content::Ours)
}

/// The design in the first row of `target`, or of a file that an unfinished run left beside it.
pub fn first_design(target: &Path) -> Option<Design> {
    let first_in = |path: &Path| {
        let (design, _) = RowReader::new(Input::open(path).ok()?).next_row().ok()??.ok()?;
        Some(design)
    };
    first_in(target).or_else(|| partials(target).iter().find_map(|path| first_in(path)))
}

/// The rows of one run, written trial by trial.
pub struct RowFile {
    file: GrowingFile,
    writer: RowWriter,
    /// What a piece of work is called.
    unit: &'static str,
}

impl RowFile {
    /// `prefers_csv` decides the format on standard output, which has no file extension.
    pub fn new(target: &Path, design: &Design, prefers_csv: bool) -> Result<Self> {
        let is_csv =
            target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let writer =
            RowWriter::new(design.clone(), is_csv || (prefers_csv && is_standard_output(target)));
        Ok(Self { file: GrowingFile::new(target)?, writer, unit: design.kind.nouns().1 })
    }

    /// Gathers the whole trials that earlier runs left, into one clean file that then grows. The
    /// other files are removed only after that one is on the disk, so no kill or power cut loses any.
    /// If `accept` refuses the trials, no file is touched.
    pub fn resume(
        &mut self,
        design: &Design,
        accept: impl FnOnce(&Trials) -> Result<()>,
    ) -> Result<Trials> {
        let (target, mut pool, mut ours) = (&self.file.target, Pool::default(), Vec::new());
        let content = examine(target, design, &mut pool)?;
        for path in partials(target) {
            if !matches!(examine(&path, design, &mut pool)?, Content::Other(_)) {
                ours.push(path);
            }
        }
        if let Content::Other(reason) = content {
            let advice = match ours.first() {
                Some(partial) => {
                    format!("Move it away, and --resume goes on from {}", partial.display())
                }
                None => "Without --resume, the run starts anew and keeps that file beside its own"
                    .into(),
            };
            return fail(format_args!("--resume leaves this file alone: {reason}. {advice}"));
        }
        let trials = pool.take_whole_trials(design);
        if let Some(last) = trials.keys().map(|id| id.1).filter(|&it| it >= design.trials).max() {
            let (path, least) = (target.display(), last + 2 - last % 2);
            return fail(format_args!(
                "{path} holds more games than were asked for: give --games {least} or more"
            ));
        }
        if trials.is_empty() && !target.exists() {
            return Ok(trials);
        }
        accept(&trials)?;
        self.file.restart(&self.writer.text(trials.values().flatten())?)?;
        ours.iter().try_for_each(|spent| fs::remove_file(spent).map_err(cannot_write(spent)))?;
        let finished = count(trials.len() as u64, &format!("finished {}", self.unit));
        tell(format_args!("Resuming after {finished}."));
        Ok(trials)
    }

    /// Writes one trial, in one piece.
    pub fn write(&mut self, rows: &[Entry]) -> Result<()> {
        self.file.write(&self.writer.text(rows)?)
    }

    /// Gives the rows the target's name.
    pub fn finish(mut self) -> Result<()> {
        self.file.finish()
    }
}

impl Drop for RowFile {
    fn drop(&mut self) {
        if let Some(path) = self.file.unfinished() {
            let target = &self.file.target;
            let proviso = if path == target {
                String::new()
            } else {
                format!(", if {} holds nothing else or is moved away", target.display())
            };
            let (unit, path) = (self.unit, path.display());
            tell(format_args!(
                "The {unit}s that finished are in {path}. --resume goes on from there{proviso}."
            ));
        }
    }
}
