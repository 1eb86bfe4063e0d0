//! The bookkeeping of a long comparison or match: its share of the work, the files in which
//! each result is saved, taking it up again, and its end.

use std::collections::HashSet;
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::compare::results::ReportArgs;
use super::matches::pgn_file::PgnFile;
use super::merge;
use crate::MAX_THREADS;
use crate::cli::args::numbers::between;
use crate::cli::failure::{Failure, Result, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Format, Printer, progress_bar, tell};
use crate::cli::io::results::merge::Findings;
use crate::cli::io::results::pool::{TrialId, Trials};
use crate::cli::io::results::row::{Design, Entry, Kind};
use crate::cli::io::row_file::{self, RowFile};
use crate::cli::io::{files, growing_file, interrupt};

/// The flags that split a long run among cores, machines and sittings.
#[derive(clap::Args)]
pub struct RunArgs {
    /// Write each trial or game to this .csv or .jsonl file as soon as it is done; - is standard output
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// Run only the trials or games that are missing from the --rows file
    #[arg(long, requires = "rows")]
    pub resume: bool,
    /// Run only part I of N, counted from 1; `merge` joins the --rows files
    #[arg(long, value_name = "I/N", requires = "rows", value_parser = shard)]
    shard: Option<(u64, u64)>,
    /// Trials or games to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS as u32))]
    pub jobs: Option<u32>,
}

fn shard(text: &str) -> std::result::Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("expected I/N with I from 1 to N, such as 2/8")
}

impl RunArgs {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let Some(rows) = &self.rows else { return Ok(()) };
        let because = "reads the --rows file, so that must be an ordinary file";
        refuse(self.resume && files::is_stream(rows), "--resume", because)?;
        growing_file::claim("--rows", rows, self.resume, claims)
    }

    /// The design of the run that is to be resumed, if its file can be read. `open` says what is wrong with it.
    pub fn earlier_design(&self) -> Option<Design> {
        if self.resume { row_file::first_design(self.rows.as_ref()?) } else { None }
    }

    pub fn shards(&self) -> u64 {
        self.shard.map_or(1, |(_, parts)| parts)
    }

    /// Opens the files, and takes up the results of earlier sittings if `accept` lets them stand.
    pub fn open(
        &self,
        design: &Design,
        mut pgn: Option<PgnFile>,
        printer: &Printer,
        accept: impl FnOnce(&Trials) -> Result<()>,
    ) -> Result<Files> {
        let prefers_csv = printer.format == Format::Csv;
        let mut rows =
            self.rows.as_ref().map(|rows| RowFile::new(rows, design, prefers_csv)).transpose()?;
        let mut earlier = Trials::new();
        if let Some(rows) = &mut rows
            && self.resume
        {
            earlier = rows.resume(design, accept)?;
            pgn.iter_mut().try_for_each(|pgn| pgn.resume(&earlier))?;
        }
        Ok(Files { rows, pgn, earlier })
    }

    /// Runs `work`, which gets the results of earlier sittings, and shows what it has found. Only a
    /// complete run's files replace older ones.
    pub fn drive(
        &self,
        design: &Design,
        Files { rows, pgn, earlier }: Files,
        report: &ReportArgs,
        printer: &mut Printer,
        work: impl FnOnce(Trials, &Share<'_>, &mut Journal) -> Result<Findings>,
    ) -> Result<()> {
        let share = Share {
            design,
            shard: self.shard.unwrap_or((1, 1)),
            done: earlier.keys().copied().collect(),
        };
        let length = design.trials.saturating_mul(design.points as u64) / self.shards();
        let stops_early = design.kind.sprt().is_some() && self.shards() == 1;
        let bar = progress_bar((!stops_early).then_some(length.max(1)));
        bar.inc(earlier.len() as u64);

        let mut journal = Journal { rows, pgn, has_report: report.wants_files(), bar };
        let findings = work(earlier, &share, &mut journal)?;
        journal.bar.finish_and_clear();
        if interrupt::happened() {
            let printed = merge::print(&findings, report, printer);
            let units = if design.kind == Kind::Comparison { "trials" } else { "pairs" };
            tell(format_args!(
                "Interrupted: these are the results of the {units} that had finished."
            ));
            return printed;
        }
        journal.rows.map_or(Ok(()), RowFile::finish)?;
        journal.pgn.map_or(Ok(()), PgnFile::finish)?;
        let printed = merge::print(&findings, report, printer);
        report.write(&findings)?;
        printed
    }
}

/// The open files of a run, and the results that they hold.
pub struct Files {
    rows: Option<RowFile>,
    pgn: Option<PgnFile>,
    earlier: Trials,
}

/// The part of the work that is left for this run.
pub struct Share<'a> {
    design: &'a Design,
    shard: (u64, u64),
    done: HashSet<TrialId>,
}

impl Share<'_> {
    /// Shards take turns, through all the points: swept values, or pairings.
    pub fn has(&self, point: usize, number: u64) -> bool {
        let turn = match self.design.kind {
            Kind::Comparison => u128::from(self.design.trials) * point as u128 + u128::from(number),
            // Pairs are dealt by their opening, so that no deal depends on the number of games.
            Kind::Match(_) => point as u128 + u128::from(number / 2),
        };
        let (part, parts) = self.shard;
        turn % u128::from(parts) == u128::from(part - 1) && !self.done.contains(&(point, number))
    }
}

/// Where each result goes as soon as it is done.
pub struct Journal {
    rows: Option<RowFile>,
    pgn: Option<PgnFile>,
    has_report: bool,
    pub bar: ProgressBar,
}

impl Journal {
    /// Saves one trial or game. If the reader of one file has heard enough, the others are still wanted.
    pub fn add(&mut self, entries: &[Entry]) -> Result<()> {
        self.bar.inc(1);
        match self.rows.as_mut().map(|rows| rows.write(entries)) {
            Some(Err(Failure::ClosedPipe)) if self.pgn.is_some() || self.has_report => {
                self.rows = None
            }
            written => written.unwrap_or(Ok(()))?,
        }
        match self.pgn.as_mut().map(|pgn| pgn.write(entries)) {
            Some(Err(Failure::ClosedPipe)) if self.rows.is_some() => self.pgn = None,
            written => written.unwrap_or(Ok(()))?,
        }
        Ok(())
    }
}
