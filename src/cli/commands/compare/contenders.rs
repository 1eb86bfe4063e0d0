//! The flags of `compare` that name its contenders.

use std::str::FromStr;

use crate::Options;
use crate::cli::args::numbers::mebibytes;
use crate::cli::args::parse;
use crate::cli::args::search::{Switches, algorithm_parser};
use crate::lab::roster::{Roster, name_and_flags};
use crate::setup::Method;
use crate::setup::flags::words;
use crate::setup::order::Order;

#[derive(clap::Args, Clone)]
#[command(
    next_help_heading = "Contenders (every combination of the repeated flags, then each --contender)"
)]
pub struct ContenderArgs {
    /// Orderers joined by +, the first having priority
    #[arg(long)]
    order: Vec<Order>,
    /// An evaluator
    #[arg(long, value_name = "NAME")]
    evaluator: Vec<String>,
    /// An algorithm [default: alphabeta, or with dice star2]
    #[arg(long, value_parser = algorithm_parser(), ignore_case = true)]
    algorithm: Vec<Method>,
    /// A table size [default: 4 for all if any contender needs a table, otherwise 0]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    table: Vec<f64>,
    /// A contender with search flags of its own, such as 'fast: --algorithm pvs --order table+killer'
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Named<Options>>,
    /// Add each stack of orderers without each of its members in turn [default stack: the game's]
    #[arg(long)]
    ablate: bool,
    #[command(flatten)]
    switches: Switches,
}

/// What `--contender` takes.
#[derive(Clone)]
pub struct Named<T> {
    pub name: String,
    pub flags: T,
}

impl<T: clap::Args + clap::FromArgMatches> FromStr for Named<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, flags) = name_and_flags(text)?;
        Ok(Self { name: name.into(), flags: parse(words(flags)?)? })
    }
}

impl ContenderArgs {
    pub fn roster(&self) -> Roster {
        let Self { order, evaluator, algorithm, table, contender, ablate, switches } = self.clone();
        let named = contender.into_iter().map(|it| (it.name, it.flags)).collect();
        Roster { order, evaluator, algorithm, table, named, ablate, shared: switches.0 }
    }

    /// Every set of flags that was given.
    pub fn all_flags(&self) -> Vec<Options> {
        let algorithms =
            self.algorithm.iter().map(|&it| Options { algorithm: Some(it), ..Options::new() });
        let named = self.contender.iter().map(|own| own.flags.clone());
        named.chain(algorithms).chain([self.switches.0.clone()]).collect()
    }
}
