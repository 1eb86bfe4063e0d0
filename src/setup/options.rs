//! What a search is asked to be. The command's search flags only fill this in.

use std::fmt;
use std::path::PathBuf;

use super::flags::{Flag, flag, read_endings, read_text};
use super::learning::Learned;
use super::numbers::{between, mebibytes, number, whole};
use super::order::Order;
use crate::order::Weights;
use crate::retrograde::Endings;
use crate::{Algorithm, ChancePruning, Limits};

/// Declares each option once: its field, its flag with the help, and for a plain one its method.
macro_rules! options {
    (
        with_own_methods { $(#[doc = $own_help:literal] $own:ident: $own_type:ty = $own_value:literal, $own_read:expr;)* }
        numbers { $(#[doc = $number_help:literal] $number:ident: $number_type:ty = $number_value:literal, $read:expr;)* }
        switches { $(#[doc = $switch_help:literal] $switch:ident;)* }
    ) => {
        /// How a [`Game`](crate::Game)'s engine searches. An option that is not set gets the best value for the game.
        ///
        /// Each method matches the command's flag of the same name, and errors use the flag's name. A string of flags
        /// converts to `Options`, so `"--selective --threads 4"` works wherever `Options` do.
        ///
        /// ```
        /// use plyward::{Options, games::connect4};
        ///
        /// let opponent = connect4::game().engine_with(Options::new().selective().level(3).seed(7))?;
        /// # Ok::<(), plyward::Error>(())
        /// ```
        #[derive(Clone, Debug, Default)]
        #[must_use]
        pub struct Options {
            $(pub(crate) $own: Option<$own_type>,)*
            $(pub(crate) $number: Option<$number_type>,)*
            $(pub(crate) $switch: bool,)*
            pub(crate) deepening: Option<bool>,
            pub(crate) seed: Option<u64>,
            /// Only a command's defaults have limits, and the random plies of its openings.
            pub(crate) limits: Option<Limits>,
            pub(crate) opening_plies: Option<u32>,
            /// What could not be read. Whoever uses the options reports it.
            pub(crate) fault: Option<String>,
        }

        impl Options {
            pub(crate) const FLAGS: &[Flag<Self>] = &[
                $(flag!($own, $own_value, $own_help, $own_read),)*
                $(flag!($number, $number_value, $number_help, $read),)*
                $(Flag::switch(stringify!($switch), $switch_help, |it| it.$switch, |it, _| {
                    it.$switch = true;
                    Ok(())
                }),)*
                Flag::switch("deepening", "Deepen iteratively where that is not the default", |it| it.deepening == Some(true), |it, _| it.set_deepening(true)),
                Flag::switch("no_deepening", "Search once, straight to the depth limit", |it| it.deepening == Some(false), |it, _| it.set_deepening(false)),
            ];

            $(#[doc = $number_help]
            pub fn $number(self, $number: $number_type) -> Self {
                Self { $number: Some($number), ..self }
            })*

            $(#[doc = $switch_help]
            pub fn $switch(self) -> Self {
                Self { $switch: true, ..self }
            })*

            /// These options, and those of `under` wherever these have none.
            pub(crate) fn over(&self, under: &Self) -> Self {
                Self {
                    $($own: self.$own.clone().or_else(|| under.$own.clone()),)*
                    $($number: self.$number.or(under.$number),)*
                    $($switch: self.$switch || under.$switch,)*
                    deepening: self.deepening.or(under.deepening),
                    seed: self.seed.or(under.seed),
                    limits: self.limits.clone().or_else(|| under.limits.clone()),
                    opening_plies: self.opening_plies.or(under.opening_plies),
                    fault: self.fault.clone().or_else(|| under.fault.clone()),
                }
            }
        }
    };
}

options! {
    with_own_methods {
        /// The algorithm
        algorithm: Method = "ALGORITHM", Method::named;
        /// Orderers joined by +, the first having priority; static:3 uses static where at least 3 plies remain
        order: Order = "ORDER", str::parse::<Order>;
        /// The evaluator; with mcts, naming one uses it instead of playouts
        evaluator: String = "NAME", |name: &str| Ok::<_, String>(name.into());
        /// The size of the transposition table, or the memory for mcts or retrograde, in MiB or as in 512KB or 2GB; 0 turns it off
        table: f64 = "MIB", mebibytes;
        /// Give the orderer the weights that `tune` wrote into this file
        weights: Stored<Weights> = "FILE", read_text;
        /// Evaluate with the model that `learn` wrote into this file
        learned: Stored<Learned> = "FILE", read_text;
        /// Look positions up in the endgame table that `solve --save` wrote into this file
        endings: Stored<Endings> = "FILE", read_endings;
        /// Selective policies joined by +, such as reductions+futility:100; this can change the value
        policy: Order = "POLICIES", str::parse::<Order>;
    }
    numbers {
        /// Search on this many threads
        threads: usize = "N", whole;
        /// Play at a difficulty level, from 1 for a beginner to 10 for full strength
        level: u8 = "N", |text| between(1, 10)(text).map(|level| level as u8);
        /// Find this many of the best moves, each with its exact value
        multi_pv: usize = "N", whole;
        /// Deepen by this many plies at a time
        depth_step: u16 = "N", whole;
        /// Start each iteration with a window this far to either side of the previous value
        aspiration: f64 = "WIDTH", number;
        /// Use the table only where at least this many plies remain
        table_from_depth: u16 = "N", whole;
        /// For mcts: how much to favour the least visited moves (default 1.2, or 0.25 with an evaluator)
        exploration: f64 = "WEIGHT", number;
        /// For mcts: stop a playout after this many random plies (default 1000, or 0 with an evaluator)
        playout_plies: u32 = "N", whole;
    }
    switches {
        /// Search selectively, with the game's best settings for play; this can change the value
        selective;
        /// Prune by null moves, if the game has them; this can change the value
        null_move;
        /// Search the table's move before generating the others, if the game supports it
        staged;
        /// Also use table entries from deeper searches; this can change the value
        deeper_hits;
        /// Clamp every result to its window
        fail_hard;
        /// Do not use the game's embedded endgame table
        no_endings;
        /// Do not switch to the solver when the end of the game is in reach
        no_solving;
    }
}

impl Options {
    /// No options set, which gives the engine that the `search` command uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the engine vary its play, at any level. The same seed gives the same game, unless a time limit or threads
    /// affect a search. [`random_seed`](crate::random_seed) gives a new seed each time.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Searches with this member of the alpha-beta family.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm: Some(Method::AlphaBeta(algorithm)), ..self }
    }

    /// In a game with dice, uses this kind of pruning at chance nodes.
    pub fn expectimax(self, pruning: ChancePruning) -> Self {
        Self { algorithm: Some(Method::Expectimax(pruning)), ..self }
    }

    /// Searches by Monte Carlo tree search. With integer scores, the mean results appear only in a report's
    /// [`visits`](crate::Report::visits).
    pub fn monte_carlo(self) -> Self {
        Self { algorithm: Some(Method::MonteCarlo), ..self }
    }

    /// Uses the orderers with these names, joined by `+`, such as `table+game`.
    pub fn order(self, names: &str) -> Self {
        self.with_flag("order", names)
    }

    /// Uses the selective policies with these names, joined by `+`, such as `reductions+futility:100`.
    pub fn policy(self, names: &str) -> Self {
        self.with_flag("policy", names)
    }

    /// Uses the game's [evaluator](crate::Game::evaluator) with this name, and not the game's learned evaluator.
    pub fn evaluator(self, name: &str) -> Self {
        Self { evaluator: Some(name.into()), ..self }
    }

    /// Gives the transposition table, or the tree of a Monte Carlo search, this many bytes. 0 means no table.
    pub fn table(self, bytes: usize) -> Self {
        Self { table: Some(bytes as f64 / f64::from(1 << 20)), ..self }
    }

    /// Says whether to deepen iteratively, or to search once, straight to the depth limit.
    pub fn deepening(self, deepening: bool) -> Self {
        Self { deepening: Some(deepening), ..self }
    }

    /// Gives the orderer these tuned weights.
    pub fn weights(self, weights: Weights) -> Self {
        Self { weights: Some(Stored::embedded(weights)), ..self }
    }

    fn set_deepening(&mut self, deepening: bool) -> Result<(), String> {
        let before = self.deepening.replace(deepening);
        before.map_or(Ok(()), |_| Err("--deepening cannot be used with --no-deepening".into()))
    }
}

impl From<&Options> for Options {
    fn from(options: &Self) -> Self {
        options.clone()
    }
}

const EMBEDDED: &str = "(embedded)";

/// What a file holds, with the name by which messages know it.
#[derive(Clone, Debug)]
pub(crate) struct Stored<T> {
    pub path: PathBuf,
    pub content: T,
}

impl<T> Stored<T> {
    pub fn embedded(content: T) -> Self {
        Self { path: EMBEDDED.into(), content }
    }

    /// The path as a flag takes it, unless it is embedded.
    pub fn file(&self) -> Option<String> {
        Some(self.path.display().to_string()).filter(|path| path != EMBEDDED)
    }

    /// What a message calls it: by its `flag` and path, or as an embedded `kind`.
    pub fn named(&self, flag: &str, kind: &str) -> String {
        self.file().map_or(format!("the embedded {kind}"), |path| format!("{flag} {path}"))
    }
}

impl<T> PartialEq for Stored<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

/// What `--algorithm` names, by the engine that runs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    AlphaBeta(Algorithm),
    Expectimax(ChancePruning),
    MonteCarlo,
    Retrograde,
}

impl Method {
    pub const MINIMAX: Self = Self::AlphaBeta(Algorithm::Minimax);
    pub const PVS: Self = Self::AlphaBeta(Algorithm::Pvs);
    /// Each with its other name, if it has one.
    pub const ALL: [(Self, Option<&str>); 13] = [
        (Self::MINIMAX, None),
        (Self::AlphaBeta(Algorithm::AlphaBeta), Some("alpha-beta")),
        (Self::PVS, None),
        (Self::AlphaBeta(Algorithm::Lalphabeta), None),
        (Self::AlphaBeta(Algorithm::Mtdf), None),
        (Self::AlphaBeta(Algorithm::Sss), None),
        (Self::AlphaBeta(Algorithm::Dual), None),
        (Self::AlphaBeta(Algorithm::Bisection), None),
        (Self::Expectimax(ChancePruning::None), Some("expectiminimax")),
        (Self::Expectimax(ChancePruning::Star1), None),
        (Self::Expectimax(ChancePruning::Star2), None),
        (Self::MonteCarlo, Some("uct")),
        (Self::Retrograde, None),
    ];

    pub fn named(name: &str) -> Result<Self, String> {
        let name = name.to_lowercase();
        let found =
            Self::ALL.iter().find(|(it, alias)| it.to_string() == name || *alias == Some(&name));
        let names = || Self::ALL.map(|(method, _)| method.to_string()).join(", ");
        found.map(|it| it.0).ok_or_else(|| format!("expected one of {}", names()))
    }

    /// The algorithm, if a `Searcher` runs it.
    pub fn alpha_beta(self) -> Option<Algorithm> {
        if let Self::AlphaBeta(algorithm) = self { Some(algorithm) } else { None }
    }

    pub fn uses_null_windows(self) -> bool {
        self.alpha_beta().is_some_and(Algorithm::uses_null_windows)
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
