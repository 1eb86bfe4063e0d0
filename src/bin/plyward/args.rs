//! The command line. Each command's own flags stand beside that command.

use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use plyward::{Algorithm, MAX_PLY};

use crate::commands::{compare, experiment, generate, merge, perft, play, search, theory, trace};
use crate::orderers::Order;
use crate::output::Format;

/// Game-tree search, and a laboratory for move ordering.
#[derive(Parser)]
#[command(name = "plyward", version, max_term_width = 100)]
#[command(mut_subcommands = |command: clap::Command| command.allow_negative_numbers(true))]
#[command(
    after_help = "Examples:\n  plyward experiment\n  plyward compare connect4\n  plyward help search\n\n\
    Exit status: 0 done; 1 a result differs from the one that the file expects; 2 bad input or usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print results
    #[arg(
        long,
        global = true,
        value_enum,
        ignore_case = true,
        default_value_t,
        display_order = 900
    )]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Command {
    /// Alpha-beta against iterative deepening, with and without PV reordering
    #[command(after_help = "Example:\n  plyward experiment --width 4 --depth 8 --trials 100")]
    Experiment(experiment::Args),
    /// Print a synthetic tree as tree text
    #[command(after_help = "Example:\n  plyward generate --width 3 --depth 2 --seed 7")]
    Generate(generate::Args),
    /// Knuth's table of minimal and full trees
    #[command(after_help = "Example:\n  plyward theory --width 36 --depth 8")]
    Theory(theory::Args),
    /// Find the best move within limits
    #[command(after_help = "Example:\n  plyward search connect4 --position 4453 --depth 12")]
    Search(search::SearchArgs),
    /// Find the value under perfect play
    #[command(after_help = "Example:\n  plyward solve connect4 --position 44455554 --all-moves")]
    Solve(search::SolveArgs),
    /// Count move paths
    #[command(after_help = "Example:\n  plyward perft othello --depth 8")]
    Perft(perft::Args),
    /// Run orderers and algorithms side by side
    #[command(
        after_help = "Example:\n  plyward compare othello --order none --order killer --order game+history"
    )]
    Compare(Box<compare::Args>),
    /// Make one report from the --rows files of a comparison
    #[command(after_help = "Example:\n  plyward merge shard-1.csv shard-2.csv --report sweep.html")]
    Merge(merge::Args),
    /// Show one search, step by step
    #[command(
        after_help = "Example:\n  plyward trace tree --position '[[3,12,8],[2,4,6],[14,5,2]]' --svg trace.svg"
    )]
    Trace(trace::Args),
    /// Play against the engine
    #[command(after_help = "Example:\n  plyward play connect4 --time 500ms")]
    Play(play::Args),
    /// Be a chess engine for chess programs
    #[command(
        after_help = "Example:\n  printf 'position startpos moves e2e4\\ngo depth 5\\n' | plyward uci"
    )]
    Uci,
    /// Print shell completions
    #[command(after_help = "Example:\n  plyward completions bash")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum AlgorithmName {
    Minimax,
    #[value(alias = "alpha-beta")]
    Alphabeta,
    Pvs,
    Lalphabeta,
    Mtdf,
    Sss,
    Dual,
    Bisection,
}

impl From<AlgorithmName> for Algorithm {
    fn from(name: AlgorithmName) -> Self {
        match name {
            AlgorithmName::Minimax => Self::Minimax,
            AlgorithmName::Alphabeta => Self::AlphaBeta,
            AlgorithmName::Pvs => Self::Pvs,
            AlgorithmName::Lalphabeta => Self::Lalphabeta,
            AlgorithmName::Mtdf => Self::Mtdf,
            AlgorithmName::Sss => Self::Sss,
            AlgorithmName::Dual => Self::Dual,
            AlgorithmName::Bisection => Self::Bisection,
        }
    }
}

pub const ORDER_HELP: &str = "Orderers joined by +, the first having priority: none, random, random:SEED, pv, table, \
    refutation, killer, history, countermove, static, game, perfect, worst";

/// How to search. Whatever is not given is the best choice for the game that keeps its value.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Search")]
pub struct Method {
    /// The algorithm
    #[arg(long, value_enum, ignore_case = true)]
    pub algorithm: Option<AlgorithmName>,
    #[arg(long, help = ORDER_HELP)]
    pub order: Option<Order>,
    /// The size of the transposition table; 0 turns it off
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub table: Option<f64>,
    #[command(flatten)]
    pub switches: Switches,
}

#[derive(Args, Clone, Default)]
pub struct Switches {
    /// Search once, straight to the depth limit
    #[arg(long)]
    pub no_deepening: bool,
    /// Deepen iteratively where that is not the default
    #[arg(long, conflicts_with = "no_deepening")]
    pub deepening: bool,
    /// Deepen by this many plies at a time
    #[arg(long, value_name = "N")]
    pub depth_step: Option<u16>,
    /// Clamp every result to its window
    #[arg(long)]
    pub fail_hard: bool,
    /// Start each iteration this close to the previous value
    #[arg(long, value_name = "WIDTH")]
    pub aspiration: Option<f64>,
    /// Prune by null moves (chess); this can change the value
    #[arg(long)]
    pub null_move: bool,
    /// Also use table entries from deeper searches; this can change the value
    #[arg(long)]
    pub deeper_hits: bool,
    /// Find the N best moves, each with its exact value
    #[arg(long, value_name = "N")]
    pub multi_pv: Option<usize>,
    /// Search on N threads
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits (the first one reached ends the search)")]
pub struct LimitArgs {
    /// Plies to look ahead; for `synthetic`, also the tree's depth
    #[arg(long, value_name = "N", value_parser = plies)]
    pub depth: Option<u16>,
    /// Nodes to enter
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Time to take, such as 500ms, 2s or 1.5m
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
}

impl LimitArgs {
    pub fn limits_effort(&self) -> bool {
        self.nodes.is_some() || self.time.is_some()
    }
}

pub fn plies(text: &str) -> Result<u16, String> {
    let plies = text.parse().ok().filter(|plies| (1..=MAX_PLY).contains(plies));
    plies.ok_or(format!("a depth is a whole number from 1 to {MAX_PLY}"))
}

pub fn positive(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number, at least 1")
}

pub fn mebibytes(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|size: &f64| size.is_finite() && *size >= 0.0)
        .ok_or("expected a number of MiB, 0 or more")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    const HINT: &str = "expected a number with a unit, such as 500ms, 2s or 1.5m";
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let number: f64 = number.trim().parse().map_err(|_| HINT)?;
    let seconds = match unit.to_lowercase().as_str() {
        "us" | "µs" => 1e-6,
        "ms" => 1e-3,
        "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "" if number == 0.0 => 0.0,
        _ => return Err(HINT),
    };
    Duration::try_from_secs_f64(number * seconds).map_err(|_| HINT)
}
