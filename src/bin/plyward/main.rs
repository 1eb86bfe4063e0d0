//! The `plyward` command: a thin layer over the library's public API.

mod args;
mod commands;
mod engine;
mod failure;
mod files;
mod games;
mod input;
mod interrupt;
mod orderers;
mod output;
mod rows;
mod suite;

use std::process::ExitCode;

use clap::Parser;

use failure::{Failure, Status};

fn main() -> ExitCode {
    let status = match commands::run(args::Cli::parse()) {
        Ok(status) => status,
        Err(Failure::ClosedPipe) => Status::Done,
        Err(Failure::Message(message)) => {
            output::tell(format_args!("error: {message}"));
            Status::BadInput
        }
    };
    ExitCode::from(if interrupt::happened() { interrupt::EXIT_STATUS } else { status as u8 })
}
