//! Where the trials of a comparison go: into its totals, and into the `--rows` file.

use std::collections::BTreeSet;

use super::row_file::RowFile;
use crate::cli::failure::{Failure, Result};
use crate::lab::results::merge::Totals;
use crate::lab::results::pool::{TrialId, Trials};
use crate::lab::results::row::{Design, Entry, Results, Row};

pub struct Journal {
    design: Design,
    totals: Totals,
    file: Option<RowFile>,
    /// The trials of an earlier run that have yet to take their turn in the totals.
    earlier: Trials,
    /// Whether other files make it worth going on when nobody reads the rows any more.
    outlives_reader: bool,
}

impl Journal {
    pub fn new(
        design: Design,
        mut file: Option<RowFile>,
        resumes: bool,
        outlives_reader: bool,
    ) -> Result<Self> {
        let earlier =
            file.as_mut().filter(|_| resumes).map(|file| file.resume(&design)).transpose()?;
        Ok(Self {
            design,
            totals: Totals::default(),
            file,
            earlier: earlier.unwrap_or_default(),
            outlives_reader,
        })
    }

    /// The trials of `point` that an earlier run has done.
    pub fn done_at(&self, point: usize) -> BTreeSet<u64> {
        self.earlier.range((point, 0)..=(point, u64::MAX)).map(|(id, _)| id.1).collect()
    }

    /// Trials must come in order.
    pub fn add(&mut self, id: TrialId, rows: Vec<Row>) -> Result<()> {
        let rows: Vec<Entry> = rows.into_iter().map(|row| Entry::Run(Box::new(row))).collect();
        match self.file.as_mut().map(|file| file.write(&rows)) {
            Some(Err(Failure::ClosedPipe)) if self.outlives_reader => self.file = None,
            written => written.unwrap_or(Ok(()))?,
        }
        self.count_earlier(id)?;
        Ok(self.totals.add(rows)?)
    }

    fn count_earlier(&mut self, before: TrialId) -> Result<()> {
        while let Some(entry) = self.earlier.first_entry().filter(|entry| *entry.key() < before) {
            self.totals.add(entry.remove())?;
        }
        Ok(())
    }

    /// Only a complete run's rows take the place of an older file.
    pub fn finish(mut self, is_complete: bool) -> Result<Results> {
        self.count_earlier((usize::MAX, u64::MAX))?;
        self.file.filter(|_| is_complete).map_or(Ok(()), RowFile::finish)?;
        Ok(self.totals.results(self.design))
    }
}
