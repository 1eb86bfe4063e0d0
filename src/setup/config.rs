//! The configuration of one search: the options that are asked for, on the defaults, checked and decided.

use super::defaults::{Purpose, textbook};
use super::description::Setup;
use super::learning::Learned;
use super::options::{Method, Options, Stored};
use super::order::{Member, Order};
use super::orderers::{Need, needs};
use super::policies::PROBCUT;
use super::refusals::{NO_ESTIMATES, refuse};
use crate::order::Weights;
use crate::retrograde::Endings;
use crate::select::Margins;
use crate::{Algorithm, ChancePruning, Error, Limits, Settings};

/// The table for a search that needs one where the defaults have none.
pub const SMALL_TABLE_MIB: f64 = 4.0;
/// The memory of a Monte Carlo search.
const TREE_MIB: f64 = 64.0;
/// Unless its size is given, a solve's table starts at the first and grows to the second.
const SOLVING_TABLE_BYTES: [usize; 2] = [1 << 20, 1 << 30];
/// The table for solving in play grows to one part in so many of the player's.
const SOLVERS_SHARE: usize = 4;
/// A fit of ProbCut's margins before a search takes this many nodes, which in most games is less than a second. The fit
/// ignores the search's limits, as the margins must be the same in every run and every shard.
pub const QUICK_FIT: u64 = 4_000_000;
const ONLY_FOR_PLAYING: &str = "only chooses moves, so it is for search, play and match";

/// A way to search, fully decided.
#[derive(Clone)]
pub struct Config {
    pub method: Method,
    /// For expectimax.
    pub utilities: Option<[f64; 2]>,
    pub evaluator: String,
    /// A learned model, whose estimates replace the evaluator's.
    pub learned: Option<Stored<Learned>>,
    pub endings: Option<Stored<Endings>>,
    pub order: Order,
    pub weights: Option<Stored<Weights>>,
    /// A Monte Carlo search takes these for its tree.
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
    pub solving: Option<Box<Solving>>,
}

/// How an engine solves near the end of a game.
#[derive(Clone)]
pub struct Solving {
    /// The solver's configuration, with as many threads as the player.
    pub solver: Config,
    pub needs_time_limit: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Playouts {
    pub use_evaluator: bool,
    pub exploration: Option<f64>,
    pub plies: Option<u32>,
}

impl Options {
    pub(crate) fn ask_for_table(&self) -> bool {
        let reads_table = |order: &Order| {
            order.needing(Need::Table).or(order.needing(Need::TableIfAny)).is_some()
        };
        self.order.iter().any(reads_table)
            || self.algorithm.is_some_and(Method::uses_null_windows)
            || self.weights.is_some()
            || self.threads.is_some_and(|threads| threads > 1)
            || self.deeper_hits
            || self.table_from_depth.is_some()
    }

    fn is_weakened(&self) -> bool {
        self.level.is_some_and(|level| level < 10)
    }

    pub(super) fn ask_to_deepen(&self) -> bool {
        self.deepening == Some(true)
            || self.is_weakened()
            || self.aspiration.is_some()
            || self.depth_step.is_some()
    }
}

impl Setup<'_> {
    /// The options `asked`, on the defaults that they and the `purpose` call for. Without `limits`,
    /// it is for an engine that gets other ones in each search.
    pub fn config(
        &self,
        purpose: Purpose,
        asked: &Options,
        limits: Option<&Limits>,
        seed: u64,
    ) -> Result<Config, Error> {
        if let Some(options) = self.monte_carlo_options(purpose, asked) {
            refuse(!purpose.only_plays(), "--algorithm mcts", ONLY_FOR_PLAYING)?;
            return self.monte_carlo(&options, seed);
        }
        refuse(asked.level.is_some() && !purpose.only_plays(), "--level", ONLY_FOR_PLAYING)?;
        // An engine with a level is somebody's opponent.
        let mut defaults =
            self.defaults(if asked.level.is_some() { Purpose::Play } else { purpose });
        if asked.selective || defaults.selective {
            let because = "can change the value, so it cannot be used to solve";
            refuse(purpose == Purpose::Solve, "--selective", because)?;
            defaults = self.selective_defaults(asked);
            let in_file = |fault| Err(Error::Setting(format!("in the learned evaluator: {fault}")));
            defaults.fault.clone().map_or(Ok(()), in_file)?;
        } else if asked.policy.is_some() && purpose.only_plays() {
            // A policy prunes by the order, and an exact search's order is poor near the leaves.
            let Options { order, weights, .. } = self.selective_defaults(asked);
            defaults = Options { order, weights, ..defaults };
        }
        let mut config = self.decide(asked, &defaults, limits, seed)?;
        let is_sized = asked.table.or_else(|| self.game.defaults_for("solve")?.table).is_some();
        let has_table = config.table_bytes > 0 && config.method.alpha_beta().is_some();
        if purpose == Purpose::Solve && has_table && !is_sized {
            let [first, most] = SOLVING_TABLE_BYTES;
            (config.table_grows_to, config.table_bytes) = (most.max(config.table_bytes), first);
        }
        if purpose.only_plays() && !asked.no_solving && !defaults.no_solving {
            let is_opponent = purpose == Purpose::Play || asked.level.is_some();
            let is_for_play = defaults.selective || (is_opponent && asked.algorithm.is_none());
            config.solving = self.solving_in_play(&config, asked, limits, is_for_play)?;
        }
        refuse(
            asked.no_solving && !purpose.only_plays(),
            "--no-solving",
            "is for search, play and match",
        )?;
        Ok(config)
    }

    /// How the engine of `config` solves near the end of a game, if it does. One that is not for play does so
    /// only as the default search and under a time limit, so that counts stay those of the search asked for.
    fn solving_in_play(
        &self,
        config: &Config,
        asked: &Options,
        limits: Option<&Limits>,
        is_for_play: bool,
    ) -> Result<Option<Box<Solving>>, Error> {
        let is_default = asked.algorithm.is_none() && asked.order.is_none();
        let is_wanted = is_for_play || is_default && limits.is_none_or(Limits::is_timed);
        let is_possible = config.method.alpha_beta().is_some()
            && config.settings.multi_pv == 1
            && limits.is_none_or(|limits| limits.depth.is_none());
        if !is_wanted || !is_possible {
            return Ok(None);
        }
        let (endings, most) = (config.endings.clone(), config.table_bytes.div_ceil(SOLVERS_SHARE));
        let no_endings = endings.is_none() && self.game.endings.is_some();
        let mut solver =
            self.for_solving(&Options { endings, no_endings, ..config.evaluating() }.table(most))?;
        // A table that starts small is quick to fill.
        (solver.table_bytes, solver.table_grows_to) = (most.min(SOLVING_TABLE_BYTES[0]), most);
        Ok(Some(Box::new(Solving { solver, needs_time_limit: !is_for_play })))
    }

    /// The solve of an engine with the options `asked`. It keeps those which say what positions are worth, and what may be spent.
    pub(super) fn for_solving(&self, asked: &Options) -> Result<Config, Error> {
        let Options { evaluator, learned, endings, no_endings, multi_pv, .. } = asked.clone();
        let mut kept =
            Options { evaluator, learned, endings, no_endings, multi_pv, ..Options::new() };
        if self.monte_carlo_options(Purpose::Search, asked).is_none() {
            (kept.table, kept.threads) = (asked.table, asked.threads);
        }
        // Retrograde analysis is no engine, and Lalphabeta finds no value.
        let algorithm = self.defaults(Purpose::Solve).algorithm;
        if matches!(algorithm, Some(Method::Retrograde | Method::AlphaBeta(Algorithm::Lalphabeta)))
        {
            kept.algorithm = Some(Method::PVS);
        }
        self.config(Purpose::Solve, &kept, None, 1)
    }

    /// The `asked` options override the `defaults`, so only they can contradict each other.
    pub fn decide(
        &self,
        asked: &Options,
        defaults: &Options,
        limits: Option<&Limits>,
        seed: u64,
    ) -> Result<Config, Error> {
        let options = self.with_what_follows(asked, defaults, limits);
        let method = options.algorithm.unwrap_or(Method::PVS);
        let table_bytes = bytes(options.table.unwrap_or(0.0));
        self.refuse_ignored(method, asked)?;
        self.refuse_what_is_lacking(asked, table_bytes > 0)?;

        let mut settings = Settings {
            algorithm: method.alpha_beta().unwrap_or_default(),
            deepening: options.deepening == Some(true),
            may_skip_depths: !asked.ask_to_deepen(),
            depth_step: options.depth_step.unwrap_or(1),
            is_step_a_default: asked.depth_step.is_none(),
            fail_hard: options.fail_hard,
            aspiration: options.aspiration,
            multi_pv: options.multi_pv.unwrap_or(1),
            equal_depth_only: table_bytes > 0 && !options.deeper_hits,
            table_from_depth: options.table_from_depth,
            ..Settings::new()
        };
        if let Some(limits) = limits {
            settings =
                settings.within(&Limits { is_weakened: asked.is_weakened(), ..limits.clone() });
        }
        let mut config = Config {
            method,
            utilities: self.utilities().filter(|_| matches!(method, Method::Expectimax(_))),
            evaluator: self.game.evaluator(options.evaluator.as_deref())?,
            learned: options.learned,
            endings: options.endings,
            order: options.order.unwrap_or_default(),
            weights: options.weights,
            table_bytes,
            table_grows_to: 0,
            settings,
            policy: options.policy.unwrap_or_default(),
            margins: None,
            null_move: options.null_move,
            staged: options.staged,
            threads: options.threads.unwrap_or(1),
            seed,
            level: options.level,
            playouts: None,
            solving: None,
        };
        self.refuse_missing_parts(&config)?;
        config.endings = self.check_files(&config)?;
        config.margins = self.margins_for(&config, limits)?;
        Ok(config)
    }

    /// The `asked` options merged over the `defaults`, with every choice that another one implies.
    fn with_what_follows(
        &self,
        asked: &Options,
        defaults: &Options,
        limits: Option<&Limits>,
    ) -> Options {
        let mut all = asked.on(defaults);
        if asked.algorithm.is_none() && self.has_chance() {
            all.algorithm = defaults.algorithm.map(with_dice);
        }
        // A search that prunes nothing usually goes without ordering, a table or deepening.
        let is_exhaustive = matches!(
            all.algorithm,
            Some(Method::MINIMAX | Method::Expectimax(ChancePruning::None))
        );
        let order_needs = |need| asked.order.iter().any(|order| order.needing(need).is_some());

        all.table = asked.table.or(match defaults.table.unwrap_or(0.0) {
            _ if is_exhaustive && !order_needs(Need::Table) => None,
            0.0 if asked.ask_for_table() && self.game.has_key => Some(SMALL_TABLE_MIB),
            size => Some(size),
        });
        let has_table = all.table.is_some_and(|size| size > 0.0);
        if !has_table {
            (all.table_from_depth, all.threads) = (asked.table_from_depth, asked.threads);
            if asked.algorithm.is_none() && all.algorithm.is_some_and(Method::uses_null_windows) {
                all.algorithm = Some(Method::PVS);
            }
        }

        let deepens_by_default = defaults.deepening == Some(true)
            && (!is_exhaustive || limits.is_none_or(Limits::limits_effort));
        let deepening = asked.deepening != Some(false)
            && self.can_deepen()
            && (asked.ask_to_deepen() || order_needs(Need::Iterations) || deepens_by_default);
        all.deepening = Some(deepening);
        if !deepening {
            (all.depth_step, all.aspiration) = (asked.depth_step, asked.aspiration);
        }

        if asked.order.is_none() {
            all.order = match all.order {
                _ if asked.weights.is_some() => Some(self.best_auto()),
                _ if is_exhaustive => None,
                default => default.map(|order| as_far_as_it_works(order, has_table, deepening)),
            };
            all.weights.take_if(|_| asked.weights.is_none() && all.order != defaults.order);
        }
        all
    }

    /// Without an orderer, or any evaluator but a learned one, unless they are named. It needs neither.
    fn monte_carlo(&self, asked: &Options, seed: u64) -> Result<Config, Error> {
        let learned = asked.on(&self.defaults(Purpose::Search)).learned;
        let use_evaluator = asked.evaluator.is_some() || learned.is_some();
        self.refuse_ignored(Method::MonteCarlo, asked)?;
        refuse(asked.table == Some(0.0), "--table 0", "would leave mcts no memory for its tree")?;
        let order = asked.order.clone().or(asked.weights.as_ref().map(|_| self.best_auto()));
        let mut order = order.unwrap_or_default();
        order.0.retain(|member| member.name != "none");
        for name in order.names() {
            let flag = &format!("--order {name}");
            refuse(needs(name, Need::AlphaBeta), flag, "has nothing to go by in mcts")?;
            let because = "needs --evaluator in mcts, such as --evaluator default";
            refuse(needs(name, Need::Evaluator) && !use_evaluator, flag, because)?;
        }
        refuse(use_evaluator && !self.can_deepen(), "--evaluator", NO_ESTIMATES)?;
        let Options { evaluator, exploration, playout_plies: plies, .. } = asked.clone();
        let plain = Options { evaluator, learned, ..Options::new() };
        let config = Config {
            method: Method::MonteCarlo,
            order,
            weights: asked.weights.clone(),
            table_bytes: bytes(asked.table.unwrap_or(TREE_MIB)),
            threads: asked.threads.unwrap_or(1),
            level: asked.level,
            playouts: Some(Playouts { use_evaluator, exploration, plies }),
            ..self.decide(&plain, &textbook(), None, seed)?
        };
        self.refuse_missing_parts(&config).map(|()| config)
    }

    /// The margins for `--policy probcut`: those of the learned file, or else fitted now.
    fn margins_for(
        &self,
        config: &Config,
        limits: Option<&Limits>,
    ) -> Result<Option<Margins>, Error> {
        let is_own = self.game.policies.iter().any(|name| name == PROBCUT);
        if is_own || config.policy.names().all(|name| name != PROBCUT) {
            return Ok(None);
        }
        if let Some(kept) = config.learned.as_ref().and_then(|file| file.content.margins()) {
            return Ok(Some(kept.clone()));
        }
        let flag = "--policy probcut";
        refuse(!self.can_deepen(), flag, NO_ESTIMATES)?;
        let exact = self.exact(&config.evaluating())?;
        let margins = self.start.fit_margins(&exact, &limits.cloned().unwrap_or_default())?;
        let because = "has nothing to go by: here shallow searches do not predict deep ones";
        refuse(margins.is_empty(), flag, because).map(|()| Some(margins))
    }

    /// The options `asked`, on the game's table and order with nothing that could change a value. It
    /// deepens one ply at a time.
    pub fn exact(&self, asked: &Options) -> Result<Config, Error> {
        let Options { order, table, .. } = self.defaults(Purpose::Search);
        let defaults = Options { order, table, ..Options::new() }.algorithm(Algorithm::Pvs);
        self.decide(asked, &defaults.deepening(true), Some(&Limits::new()), 1)
    }
}

impl Config {
    /// The options that choose its evaluator, and nothing else.
    pub fn evaluating(&self) -> Options {
        Options { learned: self.learned.clone(), ..Options::new() }.evaluator(&self.evaluator)
    }
}

pub fn bytes(mib: f64) -> usize {
    (mib * f64::from(1 << 20)).ceil() as usize
}

/// With dice, each kind of alpha-beta gives way to its like.
fn with_dice(method: Method) -> Method {
    match method {
        Method::MINIMAX => Method::Expectimax(ChancePruning::None),
        Method::AlphaBeta(Algorithm::AlphaBeta) => Method::Expectimax(ChancePruning::Star1),
        Method::AlphaBeta(_) => Method::Expectimax(ChancePruning::Star2),
        _ => method,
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
