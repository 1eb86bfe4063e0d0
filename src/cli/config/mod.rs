//! The configuration of one search: what the flags ask for, over the defaults for whatever they leave open.
//!
//! `flags` declares the flags, and [`Config::decide`] gives each its setting. `Parts::engine`, in
//! `game/parts.rs`, then hands those to an engine.

pub mod defaults;
mod depth;
pub mod files;
pub mod flags;
pub mod identity;
mod margins;
pub mod order;
mod refusals;
pub mod trees;

use defaults::Purpose;
use files::{EndingsFile, LearnedFile, WeightsFile};
use flags::{LimitArgs, Method, SearchArgs, SearchFlags, Switches};
use order::{Member, Order};

use super::failure::{Result, refuse};
use super::game::orderers::{Need, needs};
use super::game::variant::Variant;
use crate::select::Margins;
use crate::{Algorithm, ChancePruning, Limits, Settings};

/// The table for a search that needs one where the defaults have none.
pub const SMALL_TABLE_MIB: f64 = 4.0;
/// The memory of a Monte Carlo search.
const TREE_MIB: f64 = 64.0;
const ONLY_FOR_PLAYING: &str = "only chooses moves, so it is for search, play and match";

/// A way to search, fully decided.
#[derive(Clone)]
pub struct Config {
    pub method: Method,
    /// For expectimax.
    pub utilities: Option<[f64; 2]>,
    pub evaluator: String,
    /// Its estimates take the place of that evaluator's.
    pub learned: Option<LearnedFile>,
    pub endings: Option<EndingsFile>,
    pub order: Order,
    pub weights: Option<WeightsFile>,
    /// A Monte Carlo search takes these for its tree, and `solve` may let them grow.
    pub table_bytes: usize,
    /// 0 unless the table may grow.
    pub table_grows_to: usize,
    /// Another engine than a `Searcher` takes from these what applies to it.
    pub settings: Settings,
    pub policy: Order,
    /// For the policy `probcut`.
    pub margins: Option<Margins>,
    pub null_move: bool,
    pub staged: bool,
    pub threads: usize,
    pub seed: u64,
    pub level: Option<u8>,
    /// For Monte Carlo search.
    pub playouts: Option<Playouts>,
}

#[derive(Clone, Copy, Default)]
pub struct Playouts {
    pub use_evaluator: bool,
    pub exploration: Option<f64>,
    pub plies: Option<u32>,
}

impl SearchFlags {
    pub fn evaluating(evaluator: Option<String>, learned: Option<LearnedFile>) -> Self {
        Self { evaluator, switches: Switches { learned, ..Switches::default() }, ..Self::default() }
    }

    pub fn ask_for_table(&self) -> bool {
        let Self { algorithm, order, switches, .. } = self;
        order
            .iter()
            .any(|order| order.needing(Need::Table).or(order.needing(Need::TableIfAny)).is_some())
            || algorithm.and_then(Method::alpha_beta).is_some_and(Algorithm::uses_null_windows)
            || switches.weights.is_some()
            || switches.threads.is_some_and(|threads| threads > 1)
            || switches.deeper_hits
            || switches.table_from_depth.is_some()
    }
}

impl Config {
    /// The search and the limits of a command that searches in one way.
    pub fn plan(game: &Variant<'_>, purpose: Purpose, args: &SearchArgs) -> Result<(Self, Limits)> {
        let SearchArgs { flags, limits } = args;
        let rolls_dice = purpose == Purpose::Play && game.has_chance();
        if flags.switches.level.is_none()
            && game.monte_carlo_flags(purpose, flags).is_none()
            && !rolls_dice
        {
            game.refuse_idle_seed(flags.order.iter())?;
        }
        let limits = game.limits(purpose, flags, limits)?;
        let config = Self::new(game, purpose, flags, &limits, game.args.seed())?;
        game.refuse_idle_utilities(config.method)?;
        Ok((config, Limits::from(&limits)))
    }

    /// The flags `asked`, over the defaults that they and the `purpose` call for.
    pub fn new(
        game: &Variant<'_>,
        purpose: Purpose,
        asked: &SearchFlags,
        limits: &LimitArgs,
        seed: u64,
    ) -> Result<Self> {
        if let Some(flags) = game.monte_carlo_flags(purpose, asked) {
            refuse(!purpose.only_plays(), "--algorithm mcts", ONLY_FOR_PLAYING)?;
            return Self::monte_carlo(game, &flags, seed);
        }
        refuse(
            asked.switches.level.is_some() && !purpose.only_plays(),
            "--level",
            ONLY_FOR_PLAYING,
        )?;
        let mut usual = game.defaults(purpose).flags;
        if asked.switches.selective || usual.switches.selective {
            refuse(
                purpose == Purpose::Solve,
                "--selective",
                "can change the value, so it cannot be used to solve",
            )?;
            usual = game.selective_defaults(asked);
        }
        Self::decide(game, asked, &usual, limits, seed)
    }

    /// The `usual` flags give way to those `asked`, so only the latter can contradict each other.
    pub fn decide(
        game: &Variant<'_>,
        asked: &SearchFlags,
        usual: &SearchFlags,
        limits: &LimitArgs,
        seed: u64,
    ) -> Result<Self> {
        let switches = &asked.switches;
        let mut method =
            asked.algorithm.unwrap_or(suited_to(game, usual.algorithm.unwrap_or(Method::PVS)));
        game.refuse_idle_switches(method, switches)?;
        // A search that prunes nothing usually goes without ordering, a table or deepening.
        let is_exhaustive =
            matches!(method, Method::MINIMAX | Method::Expectimax(ChancePruning::None));

        let reads_table = asked.order.iter().any(|order| order.needing(Need::Table).is_some());
        let table_mib = asked.table.unwrap_or(match usual.table.unwrap_or(0.0) {
            _ if is_exhaustive && !reads_table => 0.0,
            0.0 if asked.ask_for_table() && game.info.has_key => SMALL_TABLE_MIB,
            size => size,
        });
        let has_table = table_mib > 0.0;
        // The default algorithm gives way to flags that need real windows.
        let wants_windows = !has_table
            || switches.fail_hard
            || switches.aspiration.is_some()
            || switches.null_move
            || switches.policy.is_some();
        if asked.algorithm.is_none()
            && wants_windows
            && method.alpha_beta().is_some_and(Algorithm::uses_null_windows)
        {
            method = Method::PVS;
        }
        // What tunes the default algorithm is dropped with it. What makes a search selective stays.
        let untuned = &Switches::default();
        let tuning = if asked.algorithm.is_none() { &usual.switches } else { untuned };
        let selective_defaults = if usual.switches.selective { &usual.switches } else { tuning };

        let is_weakened = switches.level.is_some_and(|level| level < 10);
        refuse(is_weakened && switches.no_deepening, "--level", "cannot go with --no-deepening")?;
        let asks_to_deepen = is_weakened
            || switches.deepening
            || switches.aspiration.is_some()
            || switches.depth_step.is_some();
        refuse(
            asks_to_deepen && !game.can_deepen(),
            "iterative deepening",
            "needs estimates, and this tree lacks some",
        )?;
        let learns = asked.order.iter().any(|order| order.needing(Need::Iterations).is_some());
        let usually_deepens =
            usual.switches.deepening && (!is_exhaustive || limits.limits_effort());
        let deepening = !switches.no_deepening
            && game.can_deepen()
            && (asks_to_deepen || learns || usually_deepens);
        game.refuse_what_is_lacking(asked, has_table)?;

        let mut settings = Settings::new()
            .algorithm(method.alpha_beta().unwrap_or_default())
            .deepening(deepening)
            .fail_hard(switches.fail_hard || tuning.fail_hard)
            .multi_pv(switches.multi_pv.unwrap_or(1))
            .equal_depth_only(has_table && !switches.deeper_hits && !usual.switches.deeper_hits);
        // A long step wastes much of a time or node limit on an iteration that never finishes.
        let longest_step = if is_weakened || !deepening {
            1
        } else if limits.limits_effort() {
            2
        } else {
            u16::MAX
        };
        settings.leaps = !asks_to_deepen;
        let usual_step = tuning.depth_step.unwrap_or(1).min(longest_step);
        settings.depth_step = switches.depth_step.unwrap_or(usual_step);
        settings.aspiration =
            switches.aspiration.or(if deepening { tuning.aspiration } else { None });
        settings.table_from_depth =
            switches.table_from_depth.or(if has_table { tuning.table_from_depth } else { None });

        let order = match (&asked.order, &switches.weights) {
            (Some(order), _) => order.clone(),
            (None, Some(_)) => game.best_auto(),
            (None, None) if is_exhaustive => Order::default(),
            (None, None) => {
                as_far_as_it_works(usual.order.clone().unwrap_or_default(), has_table, deepening)
            }
        };
        let usual_weights =
            if usual.order.as_ref() == Some(&order) { &usual.switches.weights } else { &None };
        let usual_threads = if has_table { usual.switches.threads } else { None };
        let mut config = Self {
            method,
            utilities: if matches!(method, Method::Expectimax(_)) {
                game.utilities()
            } else {
                None
            },
            evaluator: game
                .info
                .evaluator(asked.evaluator.as_deref().or(usual.evaluator.as_deref()))?,
            learned: switches.learned.clone().or(usual.switches.learned.clone()),
            endings: switches.endings.clone().or(usual.switches.endings.clone()),
            order,
            weights: switches.weights.clone().or(usual_weights.clone()),
            table_bytes: bytes(table_mib),
            table_grows_to: 0,
            settings,
            policy: switches
                .policy
                .clone()
                .or(selective_defaults.policy.clone())
                .unwrap_or_default(),
            margins: None,
            null_move: switches.null_move || selective_defaults.null_move,
            staged: switches.staged || selective_defaults.staged,
            threads: switches.threads.or(usual_threads).unwrap_or(1),
            seed,
            level: switches.level.map(|level| level as u8),
            playouts: None,
        };
        game.refuse_missing_parts(&mut config)?;
        config.margins = game.margins_for(&config, limits)?;
        Ok(config)
    }

    /// Without an evaluator or an orderer unless they are named, as it needs neither.
    fn monte_carlo(game: &Variant<'_>, asked: &SearchFlags, seed: u64) -> Result<Self> {
        let switches = &asked.switches;
        let use_evaluator = asked.evaluator.is_some() || switches.learned.is_some();
        game.refuse_idle_switches(Method::MonteCarlo, switches)?;
        refuse(asked.table == Some(0.0), "--table 0", "would leave mcts no memory for its tree")?;
        let mut order = asked
            .order
            .clone()
            .or(switches.weights.as_ref().map(|_| game.best_auto()))
            .unwrap_or_default();
        order.0.retain(|member| member.name != "none");
        for name in order.names() {
            let flag = &format!("--order {name}");
            refuse(needs(name, Need::AlphaBeta), flag, "has nothing to go by in mcts")?;
            let because = "needs --evaluator in mcts, such as --evaluator default";
            refuse(needs(name, Need::Evaluator) && !use_evaluator, flag, because)?;
        }
        refuse(
            use_evaluator && !game.can_deepen(),
            "--evaluator",
            "needs estimates, and this tree lacks some",
        )?;
        let plain = SearchFlags::evaluating(asked.evaluator.clone(), switches.learned.clone());
        let mut config = Self {
            method: Method::MonteCarlo,
            order,
            weights: switches.weights.clone(),
            table_bytes: bytes(asked.table.unwrap_or(TREE_MIB)),
            threads: switches.threads.unwrap_or(1),
            level: switches.level.map(|level| level as u8),
            playouts: Some(Playouts {
                use_evaluator,
                exploration: switches.exploration,
                plies: switches.playout_plies,
            }),
            ..Self::decide(game, &plain, &defaults::textbook(), &LimitArgs::default(), seed)?
        };
        game.refuse_missing_parts(&mut config)?;
        Ok(config)
    }

    /// The flags that choose its evaluator, and nothing else.
    pub fn evaluating(&self) -> SearchFlags {
        SearchFlags::evaluating(Some(self.evaluator.clone()), self.learned.clone())
    }

    /// The flags that make `search` search in this way, whatever the game's defaults, each by its
    /// name and value. A switch has an empty value.
    pub fn flags(&self, game: &Variant<'_>) -> Vec<(&'static str, String)> {
        let Self {
            method,
            evaluator,
            order,
            weights,
            table_bytes,
            settings,
            null_move,
            threads,
            ..
        } = self;
        let order = if order.0.is_empty() { "none".into() } else { order.to_string() };
        let deepening = if settings.deepening { "deepening" } else { "no-deepening" };
        let switch = |is_on: bool| is_on.then(String::new);
        let above_one = |count: usize| (count > 1).then(|| count.to_string());
        let flags = [
            ("algorithm", Some(method.to_string())),
            ("order", Some(order)),
            ("weights", weights.as_ref().map(|file| file.path.display().to_string())),
            ("table", Some((*table_bytes as f64 / f64::from(1 << 20)).to_string())),
            ("table-from-depth", settings.table_from_depth.map(|plies| plies.to_string())),
            ("deeper-hits", switch(*table_bytes > 0 && !settings.equal_depth_only)),
            (deepening, switch(game.can_deepen())),
            ("depth-step", above_one(settings.depth_step.into())),
            ("aspiration", settings.aspiration.map(|width| width.to_string())),
            ("fail-hard", switch(settings.fail_hard)),
            ("policy", (!self.policy.0.is_empty()).then(|| self.policy.to_string())),
            ("null-move", switch(*null_move)),
            ("staged", switch(self.staged)),
            ("multi-pv", above_one(settings.multi_pv)),
            ("threads", above_one(*threads)),
            ("level", self.level.map(|level| level.to_string())),
            ("evaluator", (game.info.evaluators.len() > 1).then(|| evaluator.clone())),
            ("learned", self.learned.as_ref().map(|file| file.path.display().to_string())),
            ("endings", self.endings.as_ref().map(|file| file.path.display().to_string())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

pub fn bytes(mib: f64) -> usize {
    (mib * f64::from(1 << 20)).ceil() as usize
}

/// A default as it suits the game. With dice, each kind of alpha-beta gives way to its like.
fn suited_to(game: &Variant<'_>, usual: Method) -> Method {
    match usual {
        Method::AlphaBeta(algorithm) if game.has_chance() => Method::Expectimax(match algorithm {
            Algorithm::Minimax => ChancePruning::None,
            Algorithm::AlphaBeta => ChancePruning::Star1,
            _ => ChancePruning::Star2,
        }),
        _ => usual,
    }
}

/// A default order without what needs a missing table. The principal variation stands in for the table's move.
fn as_far_as_it_works(mut order: Order, has_table: bool, deepening: bool) -> Order {
    if !has_table {
        for member in order.0.iter_mut().filter(|member| member.name == "table" && deepening) {
            *member = Member { name: "pv".into(), parameter: None };
        }
        order.0.retain(|member| !needs(&member.name, Need::Table));
    }
    order
}
