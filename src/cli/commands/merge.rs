//! The command `merge`.

use std::path::PathBuf;

use super::compare::results::ReportArgs;
use super::matches;
use crate::cli::failure::{Result, Status, despite_closed_pipe, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::input::Input;
use crate::cli::io::output::{Printer, tell};
use crate::cli::io::results::merge::{Findings, Merged, Merger};
use crate::cli::tool::Tool;

#[derive(clap::Args)]
struct Args {
    /// The files that `compare --rows` or `match --rows` wrote; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn tool() -> Tool {
    let about = "Make one report from the --rows files of a comparison or a match";
    Tool::new("merge", about, "shard-1.csv shard-2.csv --report sweep.html", run)
}

fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    let claim = |values: &[Option<f64>]| -> Result<Claims> {
        let mut claims = Claims::new();
        args.files.iter().try_for_each(|path| claims.read("the input", path))?;
        args.report.claim(values, &mut claims)?;
        Ok(claims)
    };
    // The charts' names depend on the rows, so they are claimed once those are read.
    claim(&[])?;
    let mut merger = Merger::default();
    for path in &args.files {
        merger.read(Input::open(path)?)?;
    }
    let Merged { findings, errors, notes } = merger.finish()?;
    let consequence = match &findings {
        Findings::Comparison(results) => {
            if errors.is_empty() {
                claim(&results.summaries.iter().map(|(value, _)| *value).collect::<Vec<_>>())?
                    .settle(printer)?;
            }
            "trials found, each counted once. No report or chart was written"
        }
        Findings::Match(_) => {
            let because = "are for comparisons, and these are the games of a match";
            refuse(args.report.is_given(), "--report, --charts and --worst", because)?;
            "pairs found, each counted once"
        }
    };
    let printed = print(&findings, &args.report, printer);
    notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    errors.iter().for_each(|error| tell(format_args!("error: {error}")));
    if !errors.is_empty() {
        tell(format_args!("The results are those of the whole {consequence}."));
        return Ok(Status::BadInput);
    }
    args.report.write(&findings)?;
    printed.map(|()| Status::Done)
}

/// A reader that leaves early is no failure, since files may still be waiting to be written.
pub fn print(findings: &Findings, report: &ReportArgs, printer: &mut Printer) -> Result<()> {
    despite_closed_pipe(match findings {
        Findings::Comparison(results) => report.print(results, printer),
        Findings::Match(pairings) => matches::report::print(pairings, printer),
    })
}
