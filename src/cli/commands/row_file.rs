//! The file of `--rows`, and how a later run takes it up again.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::growing_file::{GrowingFile, partials};
use crate::cli::failure::{Result, fail};
use crate::cli::files::{cannot_write, is_standard_output};
use crate::cli::output::{count, tell};
use crate::lab::results::pool::{Pool, Trials};
use crate::lab::results::read::RowReader;
use crate::lab::results::row::{Design, Entry};
use crate::lab::results::write::{RowWriter, is_our_beginning};
use crate::text::input::Input;

/// What a file turned out to hold.
#[derive(PartialEq)]
enum Content {
    /// No more than the start of a first row.
    Nothing,
    Ours,
    /// Something that must not be lost, with the reason why it is not ours.
    Other(String),
}

/// Adds the file's rows to `pool` if all are of this comparison or match.
fn examine(path: &Path, design: &Design, pool: &mut Pool) -> Result<Content> {
    let (mut reader, mut rows, mut damage) = (RowReader::new(Input::open(path)?), Vec::new(), None);
    while let Some(row) = reader.next_row()? {
        match row {
            // A row without an ending may have lost the end of its last cell.
            _ if reader.is_unfinished && !(rows.is_empty() && row.is_ok()) => {}
            Ok((theirs, _)) if !theirs.is_same_as(design) => {
                let command = if theirs.command.is_empty() {
                    String::new()
                } else {
                    format!(", `{}`", theirs.command)
                };
                return Ok(Content::Other(format!(
                    "{} is from {}{command}, whose flags, positions or release differ",
                    reader.place(),
                    design.kind.other(theirs.kind)
                )));
            }
            Ok((_, row)) => rows.push(row),
            Err(reason) => damage = damage.or(Some(format!("{}: {reason}", reader.place()))),
        }
    }
    if rows.is_empty() {
        let mut head = Vec::new();
        File::open(path)?.take(4096).read_to_end(&mut head)?;
        let foreign =
            (!is_our_beginning(&head)).then(|| format!("{} is no result file", path.display()));
        return Ok(damage.or(foreign).map_or(Content::Nothing, Content::Other));
    }
    if let Some(damage) = damage {
        let (_, unit) = design.kind.nouns();
        tell(format_args!("note: {damage}; the {unit}s of such rows are run again"));
    }
    rows.into_iter().for_each(|row| pool.add(row));
    Ok(Content::Ours)
}

pub struct RowFile {
    file: GrowingFile,
    writer: RowWriter,
    /// What a piece of work is called.
    unit: &'static str,
}

impl RowFile {
    /// `prefers_csv` decides the format on standard output, which has no name to go by.
    pub fn new(target: &Path, design: &Design, prefers_csv: bool) -> Self {
        let is_csv =
            target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let writer =
            RowWriter::new(design.clone(), is_csv || (prefers_csv && is_standard_output(target)));
        Self { file: GrowingFile::new(target), writer, unit: design.kind.nouns().1 }
    }

    /// Gathers the whole trials that earlier runs left, into one clean file that then grows. The
    /// other files are removed only after that one is in place, so a kill at any point loses nothing.
    pub fn resume(&mut self, design: &Design) -> Result<Trials> {
        let (target, mut pool, mut ours) = (&self.file.target, Pool::default(), Vec::new());
        let content = match target.exists() {
            true => examine(target, design, &mut pool)?,
            false => Content::Nothing,
        };
        for path in partials(target).0 {
            if !matches!(examine(&path, design, &mut pool)?, Content::Other(_)) {
                ours.push(path);
            }
        }
        let path = match content {
            // The run that left the partial file was already going to replace this one.
            Content::Other(_) if !ours.is_empty() => ours.remove(0),
            Content::Other(reason) => {
                return fail(format_args!(
                    "--resume has nothing to go on from: {reason}. Without --resume, the file is replaced"
                ));
            }
            Content::Nothing | Content::Ours => target.clone(),
        };
        let trials = pool.whole_trials(design);
        if let Some(last) = trials.keys().map(|id| id.1).filter(|&it| it >= design.trials).max() {
            let (path, least) = (path.display(), last + 2 - last % 2);
            return fail(format_args!(
                "{path} holds more games than were asked for: give --games {least} or more"
            ));
        }
        if trials.is_empty() && !path.exists() {
            return Ok(trials);
        }
        self.file.restart(path, &self.writer.text(trials.values().flatten())?)?;
        ours.iter().try_for_each(|spent| fs::remove_file(spent).map_err(cannot_write(spent)))?;
        let finished = count(trials.len() as u64, &format!("finished {}", self.unit));
        tell(format_args!("Resuming after {finished}."));
        Ok(trials)
    }

    /// Writes one trial, in one piece.
    pub fn write(&mut self, rows: &[Entry]) -> Result<()> {
        self.file.write(&self.writer.text(rows)?)
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.finish()
    }
}

impl Drop for RowFile {
    fn drop(&mut self) {
        if let Some(path) = self.file.unfinished() {
            let (unit, path) = (self.unit, path.display());
            tell(format_args!(
                "The {unit}s that finished are in {path}. --resume goes on from there."
            ));
        }
    }
}
