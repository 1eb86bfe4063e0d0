//! The command `uci`.

use std::io;
use std::path::Path;

use crate::cli::failure::{Result, Status};
use crate::cli::io::input::Input;
use crate::cli::io::output::Printer;
use crate::cli::tool::Tool;
use crate::games::chess::uci;

#[derive(clap::Args)]
struct Args {}

#[inline]
pub fn tool() -> Tool {
    Tool::new("uci", "Be a chess engine for chess programs", "< commands.txt", run)
}

#[inline]
fn run(_: &Args, _: &mut Printer) -> Result<Status> {
    let mut input = Input::open(Path::new("-"))?;
    uci::run(std::iter::from_fn(|| input.read_line().transpose()), io::stdout())?;
    Ok(Status::Done)
}
