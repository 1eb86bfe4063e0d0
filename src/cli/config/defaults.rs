//! What a command does where its flags say nothing. Defaults are flags too, in layers: the general
//! ones, and over them the game's own.

use super::flags::{self, LimitArgs, Method, SearchFlags, Switches};
use super::order::Order;
use crate::cli::failure::{Failure, Result, fail, refuse};
use crate::cli::game::orderers::GAMES_AUTO;
use crate::cli::game::policies::PROBCUT;
use crate::cli::game::variant::Variant;
use crate::cli::io::numbers::between;
use crate::lab::opening;
use crate::{Algorithm, ChancePruning, legal_moves};

pub const NEEDS_MCTS: &str = "is for --algorithm mcts, in search, play and match";
/// The commands for which a game can have defaults. Those for `selective` stand in for any
/// command's, when it is given `--selective`.
const COMMANDS: [&str; 6] = ["search", "solve", "compare", "tune", "trace", "selective"];
/// Nothing is known of a new game's depth, and unlike a time this gives the same result every run.
pub const USUAL_NODES: u64 = 1_000_000;
const USUAL_LIMITS: LimitArgs =
    LimitArgs { depth: None, nodes: Some(USUAL_NODES), playouts: None, time: None };
/// About how many leaves the full tree has at the depth of a trace.
const TRACED_LEAVES: f64 = 100.0;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Search,
    /// `play` and `match`.
    Play,
    Solve,
    Compare,
    Tune,
    Trace,
}

impl Purpose {
    /// Whether only a move is asked for, so that any engine will do.
    pub fn only_plays(self) -> bool {
        matches!(self, Self::Search | Self::Play)
    }
}

/// One layer of defaults.
#[derive(clap::Args, Clone, Default)]
pub struct Layer {
    #[command(flatten)]
    pub flags: SearchFlags,
    #[command(flatten)]
    pub limits: LimitArgs,
    /// The random moves that lead to each position of a comparison.
    #[arg(long, value_parser = between(0, 1000))]
    pub opening_plies: Option<u32>,
    /// Search to the end of the game.
    #[arg(long, conflicts_with_all = ["depth", "nodes", "playouts", "time"])]
    no_limit: bool,
}

impl Layer {
    /// Reads what a game has declared for `command`.
    pub fn read(command: &str, text: &str) -> Result<Self> {
        let fault =
            |reason: String| Failure::Message(format!("the defaults for {command}: {reason}"));
        if !COMMANDS.contains(&command) {
            return Err(fault(format!("only {} have defaults", COMMANDS.join(", "))));
        }
        let layer: Self = flags::words(text).and_then(flags::parse).map_err(fault)?;
        let misfits = [
            (
                layer.opening_plies.is_some() && !["compare", "tune"].contains(&command),
                "--opening-plies is only for compare and tune",
            ),
            (layer.has_limits() && command == "selective", "the limits are each command's own"),
            (layer.flags.switches.multi_pv.is_some(), "--multi-pv cannot be a default"),
            (layer.flags.switches.level.is_some(), "--level cannot be a default"),
            (
                layer.is_monte_carlo() && command != "search",
                "--algorithm mcts can be a default only for search",
            ),
            (
                layer.limits.playouts.is_some() && !layer.is_monte_carlo(),
                &format!("--playouts {NEEDS_MCTS}"),
            ),
        ];
        match misfits.iter().find(|(applies, _)| *applies) {
            Some((_, reason)) => Err(fault(reason.to_string())),
            None => Ok(layer),
        }
    }

    pub fn has_limits(&self) -> bool {
        self.no_limit || self.limits.is_given()
    }

    fn has_method(&self) -> bool {
        let switches = Switches { learned: None, endings: None, ..self.flags.switches.clone() };
        self.flags.algorithm.is_some() || switches != Switches::default()
    }

    fn is_monte_carlo(&self) -> bool {
        self.flags.algorithm == Some(Method::MonteCarlo)
    }

    /// This layer, with a game's `own` on top. That replaces all the switches but deepening.
    fn under(mut self, own: Option<&Self>) -> Self {
        let Some(own) = own else { return self };
        if own.has_limits() {
            self.limits = own.limits.clone();
            self.no_limit = own.no_limit;
        }
        // The rest stays as it is for the other engines, which can still be asked for.
        if own.is_monte_carlo() {
            return self;
        }
        self.flags.evaluator = None;
        self.flags.switches =
            Switches { deepening: self.flags.switches.deepening, ..Switches::default() };
        self.flags = own.flags.over(&self.flags);
        Self { opening_plies: own.opening_plies.or(self.opening_plies), ..self }
    }
}

/// Plain alpha-beta, in one pass.
pub fn textbook() -> SearchFlags {
    SearchFlags {
        algorithm: Some(Method::AlphaBeta(Algorithm::AlphaBeta)),
        order: Some(Order::of(["none"])),
        table: Some(0.0),
        ..SearchFlags::default()
    }
}

impl Variant<'_> {
    /// How to search, and within what limits, before any flag has had its say.
    pub fn defaults(&self, purpose: Purpose) -> Layer {
        let own = |command: &str| self.layers.get(command);
        match purpose {
            Purpose::Search => {
                let mut layer =
                    Layer { limits: USUAL_LIMITS, ..self.general() }.under(own("search"));
                let has_method = own("search").is_some_and(Layer::has_method);
                if self.info.has_key && !self.has_chance() && !has_method {
                    self.quicken(&mut layer.flags);
                }
                layer
            }
            Purpose::Play => {
                let mut layer = self.defaults(Purpose::Search);
                layer.flags.switches.deeper_hits = true;
                layer
            }
            Purpose::Solve => {
                let searching =
                    own("search").map(|own| Layer { limits: LimitArgs::default(), ..own.clone() });
                let mut layer = self.general().under(own("solve").or(searching.as_ref()));
                let exact = Switches {
                    null_move: false,
                    selective: false,
                    policy: None,
                    ..layer.flags.switches
                };
                layer.flags.switches = Switches { deeper_hits: true, ..exact };
                layer
            }
            Purpose::Tune => {
                let flags = SearchFlags {
                    order: Some(self.best_auto()),
                    ..self.defaults(Purpose::Search).flags
                };
                Layer { flags, ..self.defaults(Purpose::Compare) }.under(own("tune"))
            }
            Purpose::Compare => {
                let mut layer =
                    Layer { flags: textbook(), opening_plies: Some(4), ..Layer::default() };
                layer.flags.switches.deepening = true;
                if self.has_chance() {
                    // Under Star1 the order of the moves hardly matters.
                    layer.flags.algorithm = Some(Method::Expectimax(ChancePruning::Star2));
                }
                layer.under(own("compare"))
            }
            Purpose::Trace => self.small_enough_to_draw().under(own("trace")),
        }
    }

    /// A sound way to search with whatever the game has.
    fn general(&self) -> Layer {
        let first = if self.info.has_key { "table" } else { "pv" };
        let order = if self.info.has_orderer("game") && !self.info.has_orderer(GAMES_AUTO) {
            Order::of([first, "game", "auto"])
        } else if self.info.has_key {
            self.best_auto()
        } else {
            Order([Order::of([first]).0, self.best_auto().0].concat())
        };
        let flags = SearchFlags {
            algorithm: Some(Method::PVS),
            order: Some(order),
            evaluator: None,
            table: Some(if self.info.has_key { 16.0 } else { 0.0 }),
            switches: Switches { deepening: true, ..Switches::default() },
        };
        Layer { flags, ..Layer::default() }
    }

    /// Makes `flags` the quickest way to a depth in most games with a table. A leaf's parent costs
    /// less to search than to look up, and values swing from one ply to the next but not over two.
    fn quicken(&self, flags: &mut SearchFlags) {
        flags.switches.table_from_depth = Some(2);
        flags.switches.depth_step = Some(2);
        // Between two fractions there is always another to test for.
        if !self.info.has_fractions {
            flags.algorithm = Some(Method::AlphaBeta(Algorithm::Mtdf));
        }
    }

    /// The textbook's search, to a depth at which the full tree has few leaves.
    fn small_enough_to_draw(&self) -> Layer {
        let mut layer = Layer { flags: textbook(), ..Layer::default() };
        if let Some(trees) = &self.trees {
            // A range that is read off the leaves would prune by what the search has not yet seen.
            if trees.has_chance && !trees.has_stated_utilities {
                layer.flags.algorithm = Some(Method::Expectimax(ChancePruning::None));
            }
        } else {
            let moves =
                |plies: usize| legal_moves(&opening(&self.start.position, plies, 1).0).len();
            let width = [0, 3, 8].map(moves).into_iter().fold(2, usize::max);
            layer.limits.depth = Some((TRACED_LEAVES.log(width as f64) as u16).clamp(1, 8));
        }
        layer
    }

    /// What `--selective` means: the way to play best, with all that the game has.
    pub fn selective_defaults(&self, asked: &SearchFlags) -> SearchFlags {
        let searching = self.defaults(Purpose::Search).flags;
        let has_policy = self.info.policies.iter().any(|name| name == "game");
        let learned = asked.switches.learned.as_ref().or(searching.switches.learned.as_ref());
        let policy = match learned {
            _ if has_policy => Order::of(["game"]),
            Some(file) if file.learned.margins().is_some() => Order::of([PROBCUT]),
            _ => Order::of(["general"]),
        };
        let switches = Switches {
            selective: true,
            deepening: true,
            policy: Some(policy),
            learned: learned.cloned(),
            endings: searching.switches.endings.clone(),
            null_move: self.info.has_null_move,
            staged: self.info.has_stages,
            deeper_hits: true,
            weights: searching.switches.weights.clone(),
            threads: searching.switches.threads,
            ..Switches::default()
        };
        let general = SearchFlags { algorithm: Some(Method::PVS), switches, ..searching };
        self.layers.get("selective").map_or(general.clone(), |own| own.flags.over(&general))
    }

    /// The flags `asked` with the game's own filled in, if they come to Monte Carlo search.
    pub fn monte_carlo_flags(&self, purpose: Purpose, asked: &SearchFlags) -> Option<SearchFlags> {
        let flags = match self.layers.get("search") {
            Some(own) if own.is_monte_carlo() && purpose.only_plays() => asked.over(&own.flags),
            _ => asked.clone(),
        };
        (flags.algorithm == Some(Method::MonteCarlo)).then_some(flags)
    }

    /// The classic orderers that suit the game, for `compare` to hold the others against.
    pub fn classic_stack(&self) -> Option<Order> {
        let searching = self.defaults(Purpose::Search).flags.order;
        self.info.classic_stack.map(|stack| Order::of(stack.split('+'))).or(searching)
    }

    /// The summed orderer, with the game's features if it has some.
    pub fn best_auto(&self) -> Order {
        Order::of([if self.info.has_orderer(GAMES_AUTO) { GAMES_AUTO } else { "auto" }])
    }

    /// The limits `asked` for, or with none the usual ones. A tree is searched to its leaves.
    pub fn limits(
        &self,
        purpose: Purpose,
        flags: &SearchFlags,
        asked: &LimitArgs,
    ) -> Result<LimitArgs> {
        let usual = self.defaults(purpose).limits;
        if self.monte_carlo_flags(purpose, flags).is_some() {
            let because = "does not suit mcts: limit it by --playouts, --nodes or --time";
            refuse(asked.depth.is_some() && self.trees.is_none(), "--depth", because)?;
            let limits = [asked, &usual].into_iter().find(|limits| limits.limits_effort());
            return Ok(LimitArgs { depth: None, ..limits.cloned().unwrap_or(USUAL_LIMITS) });
        }
        refuse(asked.playouts.is_some(), "--playouts", NEEDS_MCTS)?;
        let Some(height) = self.trees.as_ref().map(|trees| trees.height) else {
            let limits = if asked.is_given() { asked.clone() } else { usual };
            return Ok(if limits.playouts.is_some() { USUAL_LIMITS } else { limits });
        };
        match asked.depth {
            Some(depth) if depth < height && !self.can_deepen() => fail(format_args!(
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
