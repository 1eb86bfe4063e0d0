//! What a command does where its flags say nothing: a game's own defaults, over general ones.

use std::collections::BTreeMap;

use super::abilities::Abilities;
use super::engines::{NEEDS_MCTS, Search};
use super::failure::{Failure, Result, fail, refuse};
use super::flags::{self, AlgorithmName, LimitArgs, Method, Switches};
use super::order::Order;
use super::orderers::GAMES_AUTO;
use crate::{Algorithm, Limits};

/// The commands for which a game can have defaults. `play` takes those of `search`. Those for
/// `selective` stand in for any command's, when it is given `--selective`.
pub const COMMANDS: [&str; 6] = ["search", "solve", "compare", "tune", "trace", "selective"];
/// Nothing is known of a new game's depth, and unlike a time this gives the same result every run.
const USUAL_NODES: u64 = 1_000_000;

/// The flags that a game's defaults may hold.
#[derive(clap::Args, Clone, Default)]
pub struct DefaultFlags {
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    limits: LimitArgs,
    #[arg(long, value_parser = super::numbers::between(0, 1000))]
    opening_plies: Option<u32>,
    /// Search to the end of the game.
    #[arg(long, conflicts_with_all = ["depth", "nodes", "playouts", "time"])]
    no_limit: bool,
}

impl DefaultFlags {
    pub fn read_all(texts: &BTreeMap<String, String>) -> Result<BTreeMap<&str, Self>> {
        let mut all = BTreeMap::new();
        for (command, text) in texts {
            all.insert(&**command, Self::read(command, text)?);
        }
        Ok(all)
    }

    fn read(command: &str, text: &str) -> Result<Self> {
        let fault =
            |reason: String| Failure::Message(format!("the defaults for {command}: {reason}"));
        if !COMMANDS.contains(&command) {
            return Err(fault(format!("only {} have defaults", COMMANDS.join(", "))));
        }
        let flags: Self = flags::words(text).and_then(flags::parse).map_err(fault)?;
        if flags.opening_plies.is_some() && !["compare", "tune"].contains(&command) {
            return Err(fault("--opening-plies is only for compare and tune".into()));
        }
        if command == "selective"
            && (flags.no_limit || flags.limits.depth.is_some() || flags.limits.limits_effort())
        {
            return Err(fault("the limits are each command's own".into()));
        }
        if flags.method.switches.multi_pv.is_some() {
            return Err(fault("--multi-pv cannot be a default".into()));
        }
        if flags.method.switches.level.is_some() {
            return Err(fault("--level cannot be a default".into()));
        }
        let is_monte_carlo = flags.method.algorithm == Some(AlgorithmName::Mcts);
        if is_monte_carlo && command != "search" {
            return Err(fault("--algorithm mcts can be a default only for search".into()));
        }
        if flags.limits.playouts.is_some() && !is_monte_carlo {
            return Err(fault(format!("--playouts {NEEDS_MCTS}")));
        }
        Ok(flags)
    }

    pub fn sizes_table(&self) -> bool {
        self.method.table.is_some()
    }

    pub fn without_limits(self) -> Self {
        Self { limits: LimitArgs::default(), ..self }
    }
}

/// A way to search, before any flag has had its say.
#[derive(Clone)]
pub struct Defaults {
    pub algorithm: Search,
    pub order: Order,
    pub evaluator: Option<String>,
    pub table_mib: f64,
    pub deepening: bool,
    /// Those that tune the default algorithm give way if another one is asked for.
    pub switches: Switches,
    pub limits: LimitArgs,
    /// The random moves that lead to each position of a comparison.
    pub opening_plies: usize,
    /// Whether the command only asks for moves, so that any engine will do.
    pub only_plays: bool,
    /// The game's flags for Monte Carlo search, if it plays with that.
    pub monte_carlo: Option<Method>,
    /// How `--selective` searches, unless the command must be exact.
    pub selective: Option<Box<Self>>,
}

impl Defaults {
    /// Plain alpha-beta, in one pass.
    pub fn textbook() -> Self {
        Self {
            algorithm: Search::AlphaBeta(Algorithm::AlphaBeta),
            order: Order::of(["none"]),
            evaluator: None,
            table_mib: 0.0,
            deepening: false,
            switches: Switches::default(),
            limits: LimitArgs::default(),
            opening_plies: 4,
            only_plays: false,
            monte_carlo: None,
            selective: None,
        }
    }

    /// A sound way to search with whatever the game has, within a node limit if `is_limited`.
    pub fn general(game: &Abilities, is_limited: bool) -> Self {
        let first = if game.has_key { "table" } else { "pv" };
        let order = match game.has_orderer("game") && !game.has_orderer(GAMES_AUTO) {
            true => Order::of([first, "game", "auto"]),
            false if game.has_key => game.best_auto(),
            false => Order([Order::of([first]).0, game.best_auto().0].concat()),
        };
        Self {
            algorithm: Search::AlphaBeta(Algorithm::Pvs),
            order,
            table_mib: if game.has_key { 16.0 } else { 0.0 },
            deepening: true,
            limits: if is_limited { usual_limits() } else { LimitArgs::default() },
            ..Self::textbook()
        }
    }

    pub fn with(self, flags: DefaultFlags) -> Self {
        let DefaultFlags { method, limits, opening_plies, no_limit } = flags;
        let has_limits = no_limit || limits.depth.is_some() || limits.limits_effort();
        if method.algorithm == Some(AlgorithmName::Mcts) {
            // The rest stays as it is for the other engines, which can still be asked for.
            let limits = if has_limits { limits } else { self.limits };
            return Self { monte_carlo: Some(method), limits, ..self };
        }
        let switches = method.switches;
        Self {
            algorithm: method.algorithm.map_or(self.algorithm, Search::from),
            order: method.order.unwrap_or(self.order),
            evaluator: method.evaluator,
            table_mib: method.table.unwrap_or(self.table_mib),
            deepening: switches.deepening || (self.deepening && !switches.no_deepening),
            switches,
            limits: if has_limits { limits } else { self.limits },
            opening_plies: opening_plies.map_or(self.opening_plies, |plies| plies as usize),
            only_plays: self.only_plays,
            monte_carlo: self.monte_carlo,
            selective: self.selective,
        }
    }

    /// From those for `search`, the way to play best: with all that the game has, and its `flags`.
    pub fn made_selective(self, game: &Abilities, flags: DefaultFlags) -> Self {
        let Switches { weights, threads, .. } = self.switches.clone();
        let evaluator = flags.method.evaluator.clone().or(self.evaluator.clone());
        let algorithm = Search::AlphaBeta(Algorithm::Pvs);
        let own = Self { algorithm, deepening: true, ..self }.with(flags);
        let has_policy = game.policies.iter().any(|name| name == "game");
        let general = Switches {
            policy: Some(Order::of([if has_policy { "game" } else { "general" }])),
            null_move: game.has_null_move,
            staged: game.has_stages,
            deeper_hits: true,
            weights,
            threads,
            ..Switches::default()
        };
        Self { switches: own.switches.over(&general), evaluator, ..own }
    }

    /// For solving and playing, where a deeper result is only welcome.
    pub fn with_deeper_hits(mut self) -> Self {
        self.switches.deeper_hits = true;
        self
    }

    /// `method` with the game's own flags filled in, if it is Monte Carlo search.
    pub fn monte_carlo(&self, method: &Method) -> Option<Method> {
        let usual = self.monte_carlo.as_ref().filter(|_| self.only_plays);
        let method = usual.map_or(method.clone(), |usual| method.over(usual));
        (method.algorithm == Some(AlgorithmName::Mcts)).then_some(method)
    }

    /// As [`limits`](Self::limits), where the method may be Monte Carlo search.
    pub fn limits_for(
        &self,
        game: &Abilities,
        method: &Method,
        asked: &LimitArgs,
    ) -> Result<LimitArgs> {
        if self.monte_carlo(method).is_none() {
            return self.limits(game, asked);
        }
        let because = "does not suit mcts: limit it by --playouts, --nodes or --time";
        refuse(asked.depth.is_some() && game.tree.is_none(), "--depth", because)?;
        let limits = [asked, &self.limits].into_iter().find(|limits| limits.limits_effort());
        Ok(LimitArgs { depth: None, ..limits.cloned().unwrap_or(usual_limits()) })
    }

    /// The limits asked for, or with none the usual ones. A tree is searched to its leaves.
    pub fn limits(&self, game: &Abilities, asked: &LimitArgs) -> Result<LimitArgs> {
        refuse(asked.playouts.is_some(), "--playouts", NEEDS_MCTS)?;
        let Some(height) = game.height() else {
            let has_limits = asked.depth.is_some() || asked.limits_effort();
            let limits = if has_limits { asked } else { &self.limits };
            return Ok(if limits.playouts.is_some() { usual_limits() } else { limits.clone() });
        };
        match asked.depth {
            Some(depth) if depth < height && !game.can_deepen() => fail(format_args!(
                "--depth {depth} stops short of the leaves at depth {height}, and inner nodes of this tree have no \
                 estimates to go by: write them as in 5:[3,12,8], or leave out --depth"
            )),
            depth => Ok(LimitArgs {
                depth: Some(depth.unwrap_or(height).min(height).max(1)),
                ..asked.clone()
            }),
        }
    }
}

fn usual_limits() -> LimitArgs {
    LimitArgs { nodes: Some(USUAL_NODES), ..LimitArgs::default() }
}

impl From<&LimitArgs> for Limits {
    fn from(args: &LimitArgs) -> Self {
        let limits = args.depth.into_iter().fold(Self::new(), Self::depth);
        let limits = args.nodes.into_iter().fold(limits, Self::nodes);
        let limits = args.playouts.into_iter().fold(limits, Self::playouts);
        args.time.into_iter().fold(limits, Self::time)
    }
}
