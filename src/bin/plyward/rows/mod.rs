//! Result files: one row for each contender in each trial, as CSV or JSON Lines.
//!
//! Every row says which comparison it belongs to, so files can be cut, joined and reordered.

mod read;

use std::fs::File;
use std::path::{Path, PathBuf};

use plyward::lab::{Run, Trial};
use serde_json::json;

pub use read::RowReader;

use crate::failure::Result;
use crate::files::{self, Growing};
use crate::output::{Format, Printer, tell};

/// Raise this when a change would make an older release misread the rows, and keep reading the old ones.
const VERSION: u64 = 1;

/// What a comparison consists of.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub command: String,
    /// The swept parameter and its values, if there is one.
    pub parameter: Option<String>,
    pub values: Vec<f64>,
    /// The trials at each value.
    pub trials: u64,
}

impl Design {
    pub fn points(&self) -> usize {
        self.values.len().max(1)
    }
}

/// One row, as read back.
pub struct Row {
    pub design: Design,
    pub point: usize,
    pub trial: u64,
    pub contenders: usize,
    pub contender: usize,
    pub name: String,
    pub uniform_width: Option<u32>,
    pub run: Run,
}

pub struct RowWriter {
    target: PathBuf,
    /// The file is made with the first trial, so that a run that is refused leaves nothing behind.
    open: Option<(Growing, Printer<File>)>,
}

impl RowWriter {
    pub fn new(target: &Path) -> Result<Self> {
        files::check_writable(target)?;
        Ok(Self { target: target.into(), open: None })
    }

    fn open(&self) -> Result<(Growing, Printer<File>)> {
        let is_csv =
            self.target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let (growing, file) = Growing::create(&self.target)?;
        Ok((growing, Printer::to(file, if is_csv { Format::Csv } else { Format::Json })))
    }

    pub fn write(
        &mut self,
        design: &Design,
        point: usize,
        names: &[String],
        width: Option<u32>,
        trial: &Trial,
    ) -> Result<()> {
        let open = self.open.take().map_or_else(|| self.open(), Ok)?;
        let (growing, printer) = self.open.insert(open);
        let rows = trial.runs.iter().zip(names).enumerate().map(|(contender, (run, name))| {
            let (depths, totals): (Vec<u16>, Vec<u64>) = run.progress.iter().copied().unzip();
            json!({
                "sweep": design.parameter,
                "sweep_value": design.values.get(point),
                "trial": trial.index,
                "contender": contender,
                "name": name,
                "value": run.value,
                "evaluations": run.evaluations,
                "ordering_evaluations": run.ordering_evaluations,
                "nodes": run.nodes,
                "seconds": run.seconds,
                "minimal": run.minimal,
                "cutoffs_by_rank": run.cutoffs_by_rank,
                "depths": depths,
                "evaluations_by_depth": totals,
                "may_differ": run.may_differ,
                "interrupted": run.interrupted,
                "differs": run.differs,
                "used_oracle": run.used_oracle,
                "uniform_width": width,
                "sweep_values": design.values,
                "trials": design.trials,
                "contenders": names.len(),
                "command": design.command,
                "format": VERSION,
            })
        });
        printer.records(rows).map_err(files::cannot_write(&growing.path))
    }

    pub fn finish(mut self) -> Result<()> {
        let (growing, printer) = self.open.take().map_or_else(|| self.open(), Ok)?;
        drop(printer);
        growing.finish()
    }
}

impl Drop for RowWriter {
    fn drop(&mut self) {
        if let Some((growing, _)) = &self.open {
            tell(format_args!("The trials that finished are in {}.", growing.path.display()));
        }
    }
}
