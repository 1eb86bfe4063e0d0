//! `plyward merge`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use plyward::lab::{Run, Summary, Tally, Trial};

use super::results::{ReportArgs, Results};
use crate::failure::{Result, Status, fail};
use crate::input::Input;
use crate::output::{Printer, tell};
use crate::rows::{Design, Row, RowReader};

#[derive(clap::Args)]
pub struct Args {
    /// The files that `compare --rows` wrote; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    args.report.check_writable()?;
    let mut merger = Merger::default();
    for path in &args.files {
        merger.read(Input::open(path)?)?;
    }
    let (results, problems) = merger.finish()?;
    results.print(printer)?;
    problems.iter().for_each(|problem| tell(format_args!("error: {problem}")));
    if !problems.is_empty() {
        tell(
            "The results are those of the whole trials found, each counted once. No report or chart was written.",
        );
        return Ok(Status::BadInput);
    }
    results.write_files(&args.report)?;
    Ok(Status::Done)
}

#[derive(Default)]
pub struct Merger {
    /// The comparison, its number of contenders, and the place of the row that first told of it.
    first: Option<(Design, usize, String)>,
    points: BTreeMap<usize, Point>,
    bad_rows: Vec<String>,
}

#[derive(Default)]
struct Point {
    names: BTreeMap<usize, String>,
    uniform_width: Option<u32>,
    /// By trial, and then by contender.
    runs: BTreeMap<u64, BTreeMap<usize, Run>>,
    doubled: BTreeSet<u64>,
}

impl Merger {
    pub fn read(&mut self, input: Input) -> Result<()> {
        let (name, mut reader, mut is_empty) = (input.name.clone(), RowReader::new(input), true);
        while let Some(row) = reader.next_row()? {
            is_empty = false;
            match row {
                Ok(row) => self.add(row, &reader)?,
                Err(reason) if self.bad_rows.len() < 20 => {
                    self.bad_rows.push(format!("{}: {reason}", reader.place()))
                }
                Err(reason) => {
                    return fail(format_args!(
                        "{}: {reason}; that is over 20 bad rows, starting with {}",
                        reader.place(),
                        self.bad_rows[0]
                    ));
                }
            }
        }
        if is_empty {
            tell(format_args!("note: {name} holds no rows"));
        }
        Ok(())
    }

    fn add(&mut self, row: Row, reader: &RowReader) -> Result<()> {
        let (design, contenders, place) =
            self.first.get_or_insert_with(|| (row.design.clone(), row.contenders, reader.place()));
        if (&row.design, row.contenders) != (design, *contenders) {
            let (here, theirs, ours) = (reader.place(), &row.design.command, &design.command);
            return fail(format_args!(
                "{here} is from another comparison than {place}: `{theirs}` against `{ours}`"
            ));
        }
        let point = self.points.entry(row.point).or_default();
        point.names.entry(row.contender).or_insert(row.name);
        point.uniform_width = row.uniform_width;
        let runs = point.runs.entry(row.trial).or_default();
        if runs.contains_key(&row.contender) {
            point.doubled.insert(row.trial);
        }
        runs.entry(row.contender).or_insert(row.run);
        Ok(())
    }

    /// The results, and all that is wrong with the files.
    pub fn finish(mut self) -> Result<(Results, Vec<String>)> {
        let Some((design, contenders, _)) = self.first else {
            return fail(self.bad_rows.first().map_or(
                "the files hold no rows; they come from `compare --rows`",
                String::as_str,
            ));
        };
        let (mut summaries, mut problems) = (Vec::new(), self.bad_rows);
        for place in 0..design.points() {
            let mut point = self.points.remove(&place).unwrap_or_default();
            point.runs.retain(|_, runs| runs.len() == contenders);
            let at = design
                .parameter
                .as_ref()
                .zip(design.values.get(place))
                .map_or(String::new(), |(name, value)| format!(" at {name} {value}"));
            let missing = gaps(point.runs.keys().copied(), design.trials);
            let doubled = point.doubled.iter().map(|&trial| (trial, trial)).collect();
            for (kind, trials) in [("missing", missing), ("doubled", doubled)]
                .into_iter()
                .filter(|(_, trials)| !trials.is_empty())
            {
                let name = |&(first, last): &(u64, u64)| {
                    if first == last { first.to_string() } else { format!("{first} to {last}") }
                };
                problems.push(format!(
                    "{kind} trials{at}: {}",
                    trials.iter().map(name).collect::<Vec<_>>().join(", ")
                ));
            }
            summaries.push(point.summary()?);
        }
        Ok((Results { design, summaries }, problems))
    }
}

impl Point {
    /// Adds the trials in the order of an unsharded run, so that even the rounding is the same.
    fn summary(self) -> Result<Summary> {
        let tally = Tally::new(self.names.into_values());
        let mut tally =
            self.uniform_width.map_or(tally.clone(), |width| tally.uniform_width(width));
        for (index, runs) in self.runs {
            let mut trial = Trial::default();
            (trial.index, trial.runs) = (index, runs.into_values().collect());
            tally.add(&trial)?;
        }
        Ok(tally.summary())
    }
}

/// The runs of numbers below `end` that the ascending `present` leaves out, each as first and last.
fn gaps(present: impl Iterator<Item = u64>, end: u64) -> Vec<(u64, u64)> {
    let mut next = 0;
    let gap_before = |number: u64| {
        let first = std::mem::replace(&mut next, number.saturating_add(1));
        (first < number).then(|| (first, number - 1))
    };
    present.chain([end]).filter_map(gap_before).collect()
}
