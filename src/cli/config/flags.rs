//! The flags that several commands share. Each command's own stand beside that command.
//!
//! [`Config::decide`](super::Config::decide) turns the search flags into settings.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, FromArgMatches, ValueEnum};

use super::files::{EndingsFile, LearnedFile, WeightsFile};
use super::order::Order;
use crate::cli::io::numbers::{between, duration, mebibytes, plies, whole};
use crate::{Algorithm, ChancePruning, Limits};

/// Reads flags that stand inside other text: a contender's, or a game's defaults.
pub fn parse<T: Args + FromArgMatches>(
    words: impl IntoIterator<Item = String>,
) -> Result<T, String> {
    let command = clap::Command::new("flags").no_binary_name(true).disable_help_flag(true);
    let matches = T::augment_args(command).allow_negative_numbers(true).try_get_matches_from(words);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let message = error.to_string();
        message.split("\n\nUsage").next().unwrap_or("").trim_start_matches("error: ").trim().into()
    })
}

/// Splits flags into words, as a shell would.
pub fn words(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| "a quote is not closed".into())
}

/// A word as a shell must be given it.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+=.,:/".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Where a command's positions come from.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// The position: the moves played, or the game's own notation
    #[arg(long, allow_hyphen_values = true)]
    pub position: Option<String>,
    /// One position on each line, perhaps with its expected result, or games in PGN or PDN; - is standard input
    #[arg(long, conflicts_with = "position")]
    pub file: Option<PathBuf>,
    /// The seed of all that is random: trees, openings, games, dice and ordering [default: 1]
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub seed: Option<u64>,
    /// The game's own options that were given, by name. A switch has an empty value.
    #[arg(skip)]
    pub options: BTreeMap<String, String>,
    /// Whether `trace` was told that MIN moves first, which changes what tree text means.
    #[arg(skip)]
    pub has_min_root: bool,
    /// Whether other flags ask for what a tree's whole numbers cannot give: a mean, or a window between them.
    #[arg(skip)]
    pub needs_fractions: bool,
}

impl GameArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }
}

/// What `--algorithm` names, by the engine that runs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    AlphaBeta(Algorithm),
    Expectimax(ChancePruning),
    MonteCarlo,
    Retrograde,
}

impl Method {
    pub const MINIMAX: Self = Self::AlphaBeta(Algorithm::Minimax);
    pub const PVS: Self = Self::AlphaBeta(Algorithm::Pvs);

    /// The algorithm, if a `Searcher` runs it.
    pub fn alpha_beta(self) -> Option<Algorithm> {
        if let Self::AlphaBeta(algorithm) = self { Some(algorithm) } else { None }
    }
}

impl ValueEnum for Method {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::MINIMAX,
            Self::AlphaBeta(Algorithm::AlphaBeta),
            Self::PVS,
            Self::AlphaBeta(Algorithm::Lalphabeta),
            Self::AlphaBeta(Algorithm::Mtdf),
            Self::AlphaBeta(Algorithm::Sss),
            Self::AlphaBeta(Algorithm::Dual),
            Self::AlphaBeta(Algorithm::Bisection),
            Self::Expectimax(ChancePruning::None),
            Self::Expectimax(ChancePruning::Star1),
            Self::Expectimax(ChancePruning::Star2),
            Self::MonteCarlo,
            Self::Retrograde,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let alias = match self {
            Self::AlphaBeta(Algorithm::AlphaBeta) => Some("alpha-beta"),
            Self::Expectimax(ChancePruning::None) => Some("expectiminimax"),
            Self::MonteCarlo => Some("uct"),
            _ => None,
        };
        Some(PossibleValue::new(self.to_string()).aliases(alias))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AlphaBeta(algorithm) => algorithm.fmt(f),
            Self::Expectimax(pruning) => pruning.fmt(f),
            Self::MonteCarlo => f.pad("mcts"),
            Self::Retrograde => f.pad("retrograde"),
        }
    }
}

/// How to search. Whatever is not given is the best choice for the game that keeps its value.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// The algorithm
    #[arg(long, value_enum, ignore_case = true)]
    pub algorithm: Option<Method>,
    /// Orderers joined by +, the first having priority; static:3 is static where 3 plies are left
    #[arg(long)]
    pub order: Option<Order>,
    /// The evaluator; with mcts, naming one lets it replace the playouts
    #[arg(long, value_name = "NAME")]
    pub evaluator: Option<String>,
    /// The size of the transposition table, or the memory of mcts or retrograde, in MiB or as in 512KB or 2GB; 0 turns it off
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub table: Option<f64>,
    #[command(flatten)]
    pub switches: Switches,
}

impl SearchFlags {
    /// These flags, on top of `shared` ones.
    pub fn over(&self, shared: &Self) -> Self {
        Self {
            algorithm: self.algorithm.or(shared.algorithm),
            order: self.order.clone().or(shared.order.clone()),
            evaluator: self.evaluator.clone().or(shared.evaluator.clone()),
            table: self.table.or(shared.table),
            switches: self.switches.over(&shared.switches),
        }
    }
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct Switches {
    /// Give the orderer the weights that `tune` wrote into this file
    #[arg(long, value_name = "FILE", value_parser = WeightsFile::read)]
    pub weights: Option<WeightsFile>,
    /// Evaluate with what `learn` wrote into this file
    #[arg(long, value_name = "FILE", value_parser = LearnedFile::read)]
    pub learned: Option<LearnedFile>,
    /// Look positions up in the endgame table that `solve --save` wrote into this file
    #[arg(long, value_name = "FILE", value_parser = EndingsFile::read)]
    pub endings: Option<EndingsFile>,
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
    /// Prune by null moves, if the game has them; this can change the value
    #[arg(long)]
    pub null_move: bool,
    /// Search selectively, with the game's best settings for play; this can change the value
    #[arg(long)]
    pub selective: bool,
    /// Selective policies joined by +, such as reductions+futility:100; this can change the value
    #[arg(long, value_name = "POLICIES")]
    pub policy: Option<Order>,
    /// Search the table's move before listing the others, if the game can
    #[arg(long)]
    pub staged: bool,
    /// Also use table entries from deeper searches; this can change the value
    #[arg(long)]
    pub deeper_hits: bool,
    /// Use the table only where at least this many plies remain
    #[arg(long, value_name = "N")]
    pub table_from_depth: Option<u16>,
    /// Find the N best moves, each with its exact value
    #[arg(long, value_name = "N")]
    pub multi_pv: Option<usize>,
    /// Search on N threads
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Play at a difficulty level, from 1 for a beginner to 10 for full strength
    #[arg(long, value_name = "N", value_parser = between(1, 10))]
    pub level: Option<u32>,
    /// For mcts: how much to favour the moves tried least [default: 1.2, or 0.25 with --evaluator]
    #[arg(long, value_name = "WEIGHT")]
    pub exploration: Option<f64>,
    /// For mcts: cut a playout off after N random plies [default: 1000, or 0 with --evaluator]
    #[arg(long, value_name = "N", value_parser = whole::<u32>)]
    pub playout_plies: Option<u32>,
}

impl Switches {
    /// These switches, on top of `shared` ones.
    pub fn over(&self, shared: &Self) -> Self {
        Self {
            weights: self.weights.clone().or(shared.weights.clone()),
            learned: self.learned.clone().or(shared.learned.clone()),
            endings: self.endings.clone().or(shared.endings.clone()),
            no_deepening: self.no_deepening || (shared.no_deepening && !self.deepening),
            deepening: self.deepening || (shared.deepening && !self.no_deepening),
            depth_step: self.depth_step.or(shared.depth_step),
            fail_hard: self.fail_hard || shared.fail_hard,
            aspiration: self.aspiration.or(shared.aspiration),
            null_move: self.null_move || shared.null_move,
            selective: self.selective || shared.selective,
            policy: self.policy.clone().or(shared.policy.clone()),
            staged: self.staged || shared.staged,
            deeper_hits: self.deeper_hits || shared.deeper_hits,
            table_from_depth: self.table_from_depth.or(shared.table_from_depth),
            multi_pv: self.multi_pv.or(shared.multi_pv),
            threads: self.threads.or(shared.threads),
            level: self.level.or(shared.level),
            exploration: self.exploration.or(shared.exploration),
            playout_plies: self.playout_plies.or(shared.playout_plies),
        }
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits (the first one reached ends the search)")]
pub struct LimitArgs {
    /// Plies to look ahead; for a synthetic tree, also its depth
    #[arg(long, value_name = "N", value_parser = plies)]
    pub depth: Option<u16>,
    /// Nodes to enter, such as 50000, 10k or 1e6
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub nodes: Option<u64>,
    /// Playouts to make, with --algorithm mcts
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub playouts: Option<u64>,
    /// Time to take, such as 500ms, 2s or 1.5m
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
}

impl From<&LimitArgs> for Limits {
    fn from(&LimitArgs { depth, nodes, playouts, time }: &LimitArgs) -> Self {
        let mut limits = Self::new();
        limits.depth = depth;
        limits.nodes = nodes;
        limits.playouts = playouts;
        limits.time = time;
        limits
    }
}

impl LimitArgs {
    pub fn is_given(&self) -> bool {
        self.depth.is_some() || self.limits_effort()
    }

    pub fn limits_effort(&self) -> bool {
        self.nodes.or(self.playouts).is_some() || self.time.is_some()
    }
}

/// The flags of one search.
#[derive(Args, Clone)]
pub struct SearchArgs {
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub flags: SearchFlags,
}
