//! What a search is where its options say nothing. Defaults are options too, in layers: the general
//! ones, and on them the game's own.

use super::description::{Description, Setup};
use super::options::{Method, Options};
use super::order::Order;
use super::orderers::GAMES_AUTO;
use super::policies::PROBCUT;
use super::refusals::refuse;
use crate::{Algorithm, ChancePruning, Error, Limits};

pub const NEEDS_MCTS: &str = "is for --algorithm mcts, in search, play and match";
/// The commands for which a game can have defaults. Those for `selective` stand in for any
/// command's, when it is given `--selective`.
const COMMANDS: [&str; 6] = ["search", "solve", "compare", "tune", "trace", "selective"];
/// Nothing is known of a new game's depth, and unlike a time this gives the same result every run.
pub const USUAL_NODES: u64 = 1_000_000;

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

impl Description {
    pub fn add_defaults(&mut self, command: &str, options: Options) {
        let is_monte_carlo = options.is_monte_carlo();
        let has_playouts = options.limits.as_ref().is_some_and(|it| it.playouts.is_some());
        let misfits = [
            (!COMMANDS.contains(&command), format!("only {} have defaults", COMMANDS.join(", "))),
            (options.fault.is_some(), options.fault.clone().unwrap_or_default()),
            (
                options.opening_plies.is_some() && !["compare", "tune"].contains(&command),
                "--opening-plies is only for compare and tune".into(),
            ),
            (
                options.limits.is_some() && command == "selective",
                "the limits are each command's own".into(),
            ),
            (options.multi_pv.is_some(), "--multi-pv cannot be a default".into()),
            (options.level.is_some(), "--level cannot be a default".into()),
            (options.seed.is_some(), "--seed cannot be a default".into()),
            (
                is_monte_carlo && command != "search",
                "--algorithm mcts can be a default only for search".into(),
            ),
            (has_playouts && !is_monte_carlo, format!("--playouts {NEEDS_MCTS}")),
        ];
        if let Some((_, reason)) = misfits.iter().find(|(applies, _)| *applies) {
            self.note_fault(format!("the defaults for {command}: {reason}"));
        }
        self.has_additions = true;
        self.defaults.push((command.into(), options));
    }

    /// The latest defaults that the game was given for `command`.
    pub fn defaults_for(&self, command: &str) -> Option<&Options> {
        self.defaults.iter().rfind(|(name, _)| name == command).map(|(_, options)| options)
    }
}

impl Options {
    pub(super) fn is_monte_carlo(&self) -> bool {
        self.algorithm == Some(Method::MonteCarlo)
    }

    /// These options [over](Self::over) the `defaults`, without those defaults that they displace.
    pub(super) fn on(&self, defaults: &Self) -> Self {
        let mut under = defaults.clone();
        // Null windows need a table, and leave no room for what works on real ones.
        let needs_windows = self.table == Some(0.0)
            || self.fail_hard
            || self.aspiration.is_some()
            || self.null_move
            || self.policy.is_some();
        let gives_way = needs_windows && under.algorithm.is_some_and(Method::uses_null_windows);
        // What tunes the default algorithm goes with it. What makes a search selective stays.
        if self.algorithm.is_some() || gives_way {
            (under.algorithm, under.fail_hard) = (Some(Method::PVS), false);
            (under.depth_step, under.aspiration) = (None, None);
            under.table_from_depth.take_if(|_| self.algorithm.is_some());
            if !under.selective {
                (under.policy, under.null_move, under.staged) = (None, false, false);
            }
        }
        under.learned.take_if(|_| self.evaluator.is_some());
        under.endings.take_if(|_| self.no_endings);
        under.weights.take_if(|_| self.order.is_some() && self.order != defaults.order);
        self.over(&under)
    }
}

/// Plain alpha-beta, in one pass.
pub fn textbook() -> Options {
    Options::new().algorithm(Algorithm::AlphaBeta).order("none").table(0)
}

impl Setup<'_> {
    /// How to search, and within what limits, before any option has had its say.
    pub fn defaults(&self, purpose: Purpose) -> Options {
        let own = |command: &str| self.game.defaults_for(command);
        let with_own = |general: Options, own: Option<&Options>| match own {
            // The rest stays as it is for the other engines, which can still be asked for.
            Some(own) if own.is_monte_carlo() => {
                Options { limits: own.limits.clone(), ..Options::new() }.over(&general)
            }
            Some(own) => own.on(&general),
            None => general,
        };
        let mut defaults = match purpose {
            Purpose::Search => with_own(self.quickest(), own("search")),
            Purpose::Play => self.defaults(Purpose::Search).deeper_hits(),
            Purpose::Solve => {
                let searching = own("search").map(|own| Options { limits: None, ..own.clone() });
                let defaults = with_own(self.general("game"), own("solve").or(searching.as_ref()));
                Options { null_move: false, selective: false, policy: None, ..defaults }
                    .deeper_hits()
            }
            Purpose::Tune => {
                let Options { limits, opening_plies, .. } = self.defaults(Purpose::Compare);
                let (order, searching) = (Some(self.best_auto()), self.defaults(Purpose::Search));
                let general = Options { order, limits, opening_plies, endings: None, ..searching };
                with_own(general, own("tune"))
            }
            Purpose::Compare => {
                let mut general = Options { opening_plies: Some(4), ..textbook() }.deepening(true);
                if self.has_chance() {
                    // Under Star1 the order of the moves hardly matters.
                    general = general.expectimax(ChancePruning::Star2);
                }
                with_own(general, own("compare"))
            }
            // A range that is read off the leaves would prune by what the search has not yet seen.
            Purpose::Trace
                if self.tree.is_some_and(|it| it.has_chance && !it.has_stated_utilities) =>
            {
                with_own(textbook().expectimax(ChancePruning::None), own("trace"))
            }
            Purpose::Trace => with_own(textbook(), own("trace")),
        };
        // An embedded file knows nothing of the game's other variants.
        let declared = || self.game.meaning(&Default::default());
        let fits = |name: &str| [name.into(), declared()].contains(&self.start.meaning());
        let learned = self.game.learned.clone().filter(|file| fits(file.content.name()));
        defaults.learned = defaults.learned.or(learned);
        // An endgame table changes values, which the other commands hold against each other.
        if matches!(purpose, Purpose::Search | Purpose::Solve) {
            let endings = self.game.endings.clone().filter(|file| fits(file.content.name()));
            defaults.endings = defaults.endings.or(endings);
        }
        defaults
    }

    /// A sound way to search with whatever the game has. `own` stands for its orderer, if it has one.
    fn general(&self, own: &str) -> Options {
        let first = if self.game.has_key { "table" } else { "pv" };
        let order = if self.game.has_orderer("game") && !self.game.has_orderer(GAMES_AUTO) {
            Order::of([first, own, "auto"])
        } else if self.game.has_key {
            self.best_auto()
        } else {
            Order([Order::of([first]).0, self.best_auto().0].concat())
        };
        let general = Options { order: Some(order), ..Options::new() }.algorithm(Algorithm::Pvs);
        general.table(if self.game.has_key { 16 << 20 } else { 0 }).deepening(true)
    }

    /// The quickest way to a depth in most games. A frontier node costs less to search than to look up,
    /// or to rank by the game's own orderer. Values swing from one ply to the next, but not over two.
    fn quickest(&self) -> Options {
        let limits = Some(Limits::new().nodes(USUAL_NODES));
        if self.has_chance() {
            return Options { limits, ..self.general("game") };
        }
        let own = if self.game.orderer_reads_parameter { "game" } else { "game:2" };
        let general = Options { limits, ..self.general(own) };
        if self.game.has_key { general.table_from_depth(2).depth_step(2) } else { general }
    }

    /// What `--selective` means: the way to play best, with all that the game has.
    pub(super) fn selective_defaults(&self, asked: &Options) -> Options {
        let searching = self.defaults(Purpose::Search);
        let learned = asked.on(&searching).learned.map(|file| file.content);
        let has_own = self.game.policies.iter().any(|name| name == "game");
        // The game may have given up its own policy since the file chose that.
        let chosen =
            learned.as_ref().and_then(|it| it.policy()).filter(|&it| has_own || it != "game");
        let policy = match &learned {
            _ if has_own => "game",
            Some(learned) if learned.margins().is_some() => PROBCUT,
            _ => "general",
        };
        let policy = chosen.unwrap_or(policy);
        let (null_move, staged) = (self.game.has_null_move, self.game.has_stages);
        let general = Options { null_move, staged, ..Options::new() }.algorithm(Algorithm::Pvs);
        let mut general =
            general.selective().policy(policy).deepening(true).deeper_hits().on(&searching);
        // A policy prunes by the order, at the frontier too.
        if self.game.defaults_for("search").is_none_or(|own| own.order.is_none()) {
            general.order = self.general("game").order;
        }
        self.game.defaults_for("selective").map_or(general.clone(), |own| own.on(&general))
    }

    /// The options `asked` with the game's own filled in, if they come to Monte Carlo search.
    pub fn monte_carlo_options(&self, purpose: Purpose, asked: &Options) -> Option<Options> {
        let options = match self.game.defaults_for("search") {
            Some(own) if own.is_monte_carlo() && purpose.only_plays() => asked.over(own),
            _ => asked.clone(),
        };
        options.is_monte_carlo().then_some(options)
    }

    /// The classic orderers that suit the game, for `compare` to hold the others against.
    pub fn classic_stack(&self) -> Option<Order> {
        let searching = self.defaults(Purpose::Search).order;
        self.game.classic_stack.map(|stack| Order::of(stack.split('+'))).or(searching)
    }

    /// The summed orderer, with the game's features if it has some.
    pub(super) fn best_auto(&self) -> Order {
        Order::of([if self.game.has_orderer(GAMES_AUTO) { GAMES_AUTO } else { "auto" }])
    }

    /// The random moves that lead to each position of a comparison or a tuning.
    pub fn opening_plies(&self, purpose: Purpose) -> usize {
        self.defaults(purpose).opening_plies.unwrap_or(0) as usize
    }

    /// The limits `asked` for, or else the default limits. A tree is searched to its leaves.
    pub fn limits(
        &self,
        purpose: Purpose,
        options: &Options,
        asked: &Limits,
    ) -> Result<Limits, Error> {
        let default = self.defaults(purpose).limits.unwrap_or_default();
        let by_nodes = Limits::new().nodes(USUAL_NODES);
        if self.monte_carlo_options(purpose, options).is_some() {
            let because = "does not suit mcts: limit it by --playouts, --nodes or --time";
            refuse(asked.depth.is_some() && self.tree.is_none(), "--depth", because)?;
            let limits = [asked, &default]
                .into_iter()
                .find(|it| it.limits_effort() || it.playouts.is_some());
            return Ok(Limits { depth: None, ..limits.cloned().unwrap_or(by_nodes) });
        }
        refuse(asked.playouts.is_some(), "--playouts", NEEDS_MCTS)?;
        let Some(height) = self.tree.map(|tree| tree.height) else {
            let limits = if asked.is_given() { asked.clone() } else { default };
            return Ok(if limits.playouts.is_some() { by_nodes } else { limits });
        };
        match asked.depth {
            Some(depth) if depth < height && !self.can_deepen() => Err(Error::Setting(format!(
                "--depth {depth} stops short of the leaves at depth {height}, and inner nodes of this tree have no \
                 estimates to go by: write them as in 5:[3,12,8], or leave out --depth"
            ))),
            depth => Ok(asked.clone().depth(depth.unwrap_or(height).min(height).max(1))),
        }
    }
}
