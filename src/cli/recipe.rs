//! Decides how to search, from the flags and from a game's defaults for whatever they leave open.

use super::abilities::Abilities;
use super::defaults::Defaults;
use super::engines::Search;
use super::failure::{Result, fail, refuse};
use super::flags::{LimitArgs, Method};
use super::order::{Member, Order};
use super::output::tell;
use super::weights::WeightsFile;
use crate::{Algorithm, Settings};

/// The table for a search that needs one where the defaults have none.
pub const SMALL_TABLE_MIB: f64 = 4.0;
const TREE_MIB: f64 = 64.0;
/// The orderers that go by cutoffs, iterations, a table or a depth.
const NEEDING_ALPHA_BETA: [&str; 9] =
    ["pv", "table", "refutation", "killer", "history", "countermove", "etc", "perfect", "worst"];
const ONLY_FOR_PLAYING: &str = "only chooses moves, so it is for search, play and match";

/// A way to search, fully decided.
#[derive(Clone)]
pub struct Recipe {
    pub search: Search,
    /// For expectimax.
    pub utilities: Option<[f64; 2]>,
    pub evaluator: String,
    pub order: Order,
    pub weights: Option<WeightsFile>,
    pub table_bytes: usize,
    /// Another engine than a `Searcher` takes from these what applies to it.
    pub settings: Settings,
    pub policy: Order,
    pub null_move: bool,
    pub staged: bool,
    pub threads: usize,
    pub seed: u64,
    pub level: Option<u8>,
    /// For Monte Carlo search, whose tree takes the table's bytes.
    pub playouts: Option<Playouts>,
}

#[derive(Clone, Copy)]
pub struct Playouts {
    pub use_evaluator: bool,
    pub exploration: Option<f64>,
    pub plies: Option<u32>,
}

pub fn needs_table(method: &Method) -> bool {
    method
        .order
        .as_ref()
        .is_some_and(|order| order.names().any(|name| ["table", "etc", "auto"].contains(&name)))
        || method.switches.weights.is_some()
        || method
            .algorithm
            .and_then(|name| Search::from(name).alpha_beta())
            .is_some_and(Algorithm::uses_null_windows)
        || method.switches.threads.is_some_and(|threads| threads > 1)
        || method.switches.deeper_hits
        || method.switches.table_from_depth.is_some()
}

impl Recipe {
    /// Defaults give way to flags, so only flags can contradict each other.
    pub fn new(
        game: &Abilities,
        method: &Method,
        limits: &LimitArgs,
        defaults: &Defaults,
        seed: u64,
    ) -> Result<Self> {
        if let Some(method) = defaults.monte_carlo(method) {
            refuse(!defaults.only_plays, "--algorithm mcts", ONLY_FOR_PLAYING)?;
            return Self::monte_carlo(game, &method, seed);
        }
        let only_plays = defaults.only_plays;
        let is_selective = method.switches.selective || defaults.switches.selective;
        let defaults = match &defaults.selective {
            Some(selective) if is_selective => selective,
            None if is_selective => {
                return fail("--selective can change the value, so it cannot be used to solve");
            }
            _ => defaults,
        };
        let (asked, usual) = (&method.switches, &defaults.switches);
        let chosen = method.algorithm.map(Search::from);
        let search = chosen.unwrap_or(defaults.algorithm.suited_to(game));
        search.refuse_misfits(game, asked)?;
        let exhaustive = search.is_exhaustive();
        let table_mib = method.table.unwrap_or(match defaults.table_mib {
            _ if exhaustive => 0.0,
            0.0 if needs_table(method) && game.has_key => SMALL_TABLE_MIB,
            size => size,
        });
        let has_table = table_mib > 0.0;
        let learner = method.order.as_ref().and_then(Order::needing_deepening);
        let is_weakened = asked.level.is_some_and(|level| level < 10);
        refuse(asked.level.is_some() && !only_plays, "--level", ONLY_FOR_PLAYING)?;
        refuse(is_weakened && asked.no_deepening, "--level", "cannot go with --no-deepening")?;
        let asks_to_deepen = is_weakened
            || asked.deepening
            || asked.aspiration.is_some()
            || asked.depth_step.is_some();
        let usually_deepens = defaults.deepening && (!exhaustive || limits.limits_effort());
        let deepening = !asked.no_deepening
            && game.can_deepen()
            && (asks_to_deepen || learner.is_some() || usually_deepens);
        refuse(
            asks_to_deepen && !game.can_deepen(),
            "iterative deepening",
            "needs estimates, and this tree lacks some",
        )?;
        refuse_what_is_lacking(game, method, has_table)?;

        // What tunes the default algorithm is dropped with it.
        let tuning = if chosen.is_none() { usual.clone() } else { Default::default() };
        let wants_windows = !has_table
            || asked.fail_hard
            || asked.aspiration.is_some()
            || asked.null_move
            || asked.policy.is_some();
        let search = match search.alpha_beta().filter(|_| chosen.is_none() && wants_windows) {
            Some(algorithm) if algorithm.uses_null_windows() => Search::AlphaBeta(Algorithm::Pvs),
            _ => search,
        };
        // A long step wastes much of a time or node limit on an iteration that never finishes.
        let longest_step = match limits.limits_effort() {
            _ if is_weakened => 1,
            true => 2,
            false => u16::MAX,
        };
        let usual_step = tuning.depth_step.filter(|_| deepening).map(|step| step.min(longest_step));
        let mut settings = Settings::new()
            .algorithm(search.alpha_beta().unwrap_or_default())
            .deepening(deepening)
            .depth_step(asked.depth_step.or(usual_step).unwrap_or(1))
            .fail_hard(asked.fail_hard || tuning.fail_hard)
            .multi_pv(asked.multi_pv.unwrap_or(1))
            .equal_depth_only(has_table && !asked.deeper_hits && !usual.deeper_hits);
        if let Some(width) = asked.aspiration.or(tuning.aspiration.filter(|_| deepening)) {
            settings = settings.aspiration(width);
        }
        if let Some(plies) =
            asked.table_from_depth.or(tuning.table_from_depth.filter(|_| has_table))
        {
            settings = settings.table_from_depth(plies);
        }

        let usual_order = defaults.order.0.iter().filter_map(|member| match member.name.as_str() {
            _ if exhaustive => None,
            "etc" if !has_table => None,
            "table" if !has_table => {
                deepening.then(|| Member { name: "pv".into(), parameter: None })
            }
            _ => Some(member.clone()),
        });
        let weighted_order = asked.weights.as_ref().map(|_| game.best_auto());
        let order = method.order.clone().or(weighted_order).unwrap_or(Order(usual_order.collect()));
        let usual_weights = usual.weights.clone().filter(|_| order == defaults.order);
        // What makes a search selective stays, whichever algorithm is asked for.
        let extras = if is_selective { usual } else { &tuning };
        let (null_move, staged) =
            (asked.null_move || extras.null_move, asked.staged || extras.staged);
        game.need_stages(staged)?;
        game.need_orderers(&order)?;
        game.need_null_move(null_move)?;
        Ok(Self {
            search,
            utilities: game.utilities.filter(|_| matches!(search, Search::Expectimax(_))),
            evaluator: game
                .evaluator(method.evaluator.as_deref().or(defaults.evaluator.as_deref()))?,
            order,
            weights: asked.weights.clone().or(usual_weights),
            table_bytes: bytes(table_mib),
            settings,
            policy: asked.policy.clone().or(extras.policy.clone()).unwrap_or_default(),
            null_move,
            staged,
            threads: asked.threads.or(usual.threads.filter(|_| has_table)).unwrap_or(1),
            seed,
            level: asked.level.map(|level| level as u8),
            playouts: None,
        })
    }

    /// Without an evaluator or an orderer unless they are named, as it needs neither.
    fn monte_carlo(game: &Abilities, method: &Method, seed: u64) -> Result<Self> {
        let (asked, use_evaluator) = (&method.switches, method.evaluator.is_some());
        Search::MonteCarlo.refuse_misfits(game, asked)?;
        refuse(method.table == Some(0.0), "--table 0", "would leave mcts no memory for its tree")?;
        let order = method.order.clone().or(asked.weights.as_ref().map(|_| game.best_auto()));
        let mut order = order.unwrap_or_default();
        order.0.retain(|member| member.name != "none");
        for name in order.names() {
            let flag = &format!("--order {name}");
            refuse(NEEDING_ALPHA_BETA.contains(&name), flag, "has nothing to go by in mcts")?;
            let because = "needs --evaluator in mcts, such as --evaluator default";
            refuse(name == "static" && !use_evaluator, flag, because)?;
        }
        game.need_orderers(&order)?;
        let because = "needs estimates, and this tree lacks some";
        refuse(use_evaluator && !game.can_deepen(), "--evaluator", because)?;
        let (exploration, plies) = (asked.exploration, asked.playout_plies);
        let plain = Method { evaluator: method.evaluator.clone(), ..Method::default() };
        Ok(Self {
            search: Search::MonteCarlo,
            order,
            weights: asked.weights.clone(),
            table_bytes: bytes(method.table.unwrap_or(TREE_MIB)),
            threads: asked.threads.unwrap_or(1),
            level: asked.level.map(|level| level as u8),
            playouts: Some(Playouts { use_evaluator, exploration, plies }),
            ..Self::new(game, &plain, &LimitArgs::default(), &Defaults::textbook(), seed)?
        })
    }

    /// The flags that make `search` search in this way, whatever the game's defaults, each by its
    /// name and value. A switch has an empty value.
    pub fn flags(&self, game: &Abilities) -> Vec<(&'static str, String)> {
        let Self {
            search,
            utilities: _,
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
            ("algorithm", Some(search.to_string())),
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
            ("evaluator", (game.evaluators.len() > 1).then(|| evaluator.clone())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

fn bytes(mib: f64) -> usize {
    (mib * f64::from(1 << 20)).ceil() as usize
}

/// Refuses the flags that ask for what the game lacks, or for what other flags have taken away.
fn refuse_what_is_lacking(game: &Abilities, method: &Method, has_table: bool) -> Result<()> {
    let (order, switches) = (method.order.clone().unwrap_or_default(), &method.switches);
    game.need_key(has_table, "--table")?;
    game.need_key(switches.threads.is_some_and(|threads| threads != 1), "--threads")?;
    for (given, flag) in [
        (switches.deeper_hits, "--deeper-hits"),
        (switches.table_from_depth.is_some(), "--table-from-depth"),
        (order.has("table"), "--order table"),
        (order.has("etc"), "--order etc"),
    ] {
        game.need_key(given, flag)?;
        refuse(given && !has_table, flag, "needs a transposition table")?;
    }
    let learner = order.needing_deepening();
    if let Some(name) = learner.filter(|_| switches.no_deepening) {
        return fail(format_args!(
            "--order {name} learns from earlier iterations, so --no-deepening would leave it idle"
        ));
    }
    let needing_estimates = order.names().find(|name| ["static", "game"].contains(name));
    if let Some(name) = learner.or(needing_estimates).filter(|_| !game.can_deepen()) {
        tell(format_args!(
            "note: this tree lacks estimates and is searched once, so --order {name} has little or nothing to go by"
        ));
    }
    Ok(())
}
