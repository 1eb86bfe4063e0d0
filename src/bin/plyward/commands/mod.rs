//! One module for each command.

pub mod compare;
mod contenders;
pub mod experiment;
pub mod generate;
pub mod merge;
pub mod perft;
pub mod play;
pub mod results;
pub mod search;
pub mod theory;
pub mod trace;
pub mod uci;
pub mod uci_commands;

use std::io::Write;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::failure::{Result, Status, refuse};
use crate::output::{Format, Printer};

pub fn run(cli: Cli) -> Result<Status> {
    let converses =
        matches!(cli.command, Command::Play(_) | Command::Uci | Command::Completions { .. });
    refuse(
        converses && cli.format != Format::Table,
        "--format",
        "is for results, which this command does not print",
    )?;
    let printer = &mut Printer::new(cli.format);
    match cli.command {
        Command::Experiment(args) => experiment::run(&args, printer),
        Command::Generate(args) => generate::run(&args, printer),
        Command::Theory(args) => theory::run(&args, printer),
        Command::Search(args) => search::search(&args, printer),
        Command::Solve(args) => search::solve(&args, printer),
        Command::Perft(args) => perft::run(&args, printer),
        Command::Compare(args) => compare::run(&args, printer),
        Command::Merge(args) => merge::run(&args, printer),
        Command::Trace(args) => trace::run(&args, printer),
        Command::Play(args) => play::run(&args),
        Command::Uci => uci::run(),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it does not get the real output.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plyward", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(Status::Done)
        }
    }
}
