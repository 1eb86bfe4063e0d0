//! Turns flags, and a game's defaults for whatever they leave open, into a searcher.

use plyward::{Algorithm, Evaluator, Limits, Position, Searcher, Settings, WithTable};

use crate::args::{LimitArgs, Method};
use crate::failure::{Result, fail, refuse};
use crate::games::Game;
use crate::orderers::{BoxedOrderer, Kind, Order};
use crate::output::tell;

pub type Engine<G> = Searcher<
    <G as Game>::Position,
    <G as Game>::Evaluator,
    BoxedOrderer<<G as Game>::Position>,
    WithTable,
>;
pub type Move<G> = <<G as Game>::Position as Position>::Move;
pub type ScoreOf<G> = <<G as Game>::Evaluator as Evaluator<<G as Game>::Position>>::Score;
pub type Report<G> = plyward::Report<Move<G>, ScoreOf<G>>;

/// The table for a search that needs one where the defaults have none.
pub const SMALL_TABLE_MIB: f64 = 4.0;

/// A way to search, before any flag has had its say.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub algorithm: Algorithm,
    pub order: &'static [Kind],
    pub table_mib: f64,
    pub deepening: bool,
    /// These two tune the default algorithm, and give way if another one is asked for.
    pub depth_step: u16,
    pub table_from_depth: Option<u16>,
    pub deeper_hits: bool,
}

impl Defaults {
    pub const TEXTBOOK: Self = Self {
        algorithm: Algorithm::AlphaBeta,
        order: &[Kind::None],
        table_mib: 0.0,
        deepening: false,
        depth_step: 1,
        table_from_depth: None,
        deeper_hits: false,
    };

    pub const fn search(algorithm: Algorithm, order: &'static [Kind], table_mib: f64) -> Self {
        Self { algorithm, order, table_mib, deepening: true, ..Self::TEXTBOOK }
    }

    /// For a board game whose evaluator swings from one ply to the next.
    pub const fn double_stepping(table_mib: f64) -> Self {
        let search = Self::search(Algorithm::Mtdf, &[Kind::Table, Kind::Game], table_mib);
        Self { depth_step: 2, table_from_depth: Some(2), ..search }
    }

    pub const fn solve(algorithm: Algorithm, order: &'static [Kind], table_mib: f64) -> Self {
        Self { algorithm, order, table_mib, deeper_hits: true, ..Self::TEXTBOOK }
    }
}

/// A way to search, fully decided.
#[derive(Clone)]
pub struct Recipe {
    order: Order,
    table_mib: f64,
    pub settings: Settings,
    null_move: bool,
    threads: usize,
    seed: u64,
}

pub fn needs_table(method: &Method) -> bool {
    method.order.as_ref().is_some_and(|order| order.has(Kind::Table))
        || method.algorithm.is_some_and(|name| Algorithm::from(name).uses_null_windows())
        || method.switches.threads.is_some_and(|threads| threads > 1)
        || method.switches.deeper_hits
}

impl Recipe {
    /// Defaults give way to flags, so only flags can contradict each other.
    pub fn new<G: Game>(
        game: &G,
        method: &Method,
        limits: &LimitArgs,
        defaults: Defaults,
        seed: u64,
    ) -> Result<Self> {
        let Method { order, switches, .. } = method;
        let chosen = method.algorithm.map(Algorithm::from);
        let exhaustive = chosen == Some(Algorithm::Minimax);
        let table_mib = method.table.unwrap_or(match defaults.table_mib {
            _ if exhaustive => 0.0,
            0.0 if needs_table(method) => SMALL_TABLE_MIB,
            size => size,
        });
        let has_table = table_mib > 0.0;
        let wants_windows =
            !has_table || switches.fail_hard || switches.aspiration.is_some() || switches.null_move;
        let usual = if wants_windows && defaults.algorithm.uses_null_windows() {
            Algorithm::Pvs
        } else {
            defaults.algorithm
        };
        let algorithm = chosen.unwrap_or(usual);

        let learner = order.as_ref().and_then(Order::needing_deepening);
        let asks_to_deepen =
            switches.deepening || switches.aspiration.is_some() || switches.depth_step.is_some();
        let usually_deepens = defaults.deepening && (!exhaustive || limits.limits_effort());
        let deepening = !switches.no_deepening
            && game.can_deepen()
            && (asks_to_deepen || learner.is_some() || usually_deepens);
        refuse(
            asks_to_deepen && !game.can_deepen(),
            "iterative deepening",
            "needs estimates, and this tree lacks some",
        )?;
        refuse(
            switches.null_move && !G::HAS_NULL_MOVE,
            "--null-move",
            "is for chess: this game has no null move",
        )?;
        refuse(switches.deeper_hits && !has_table, "--deeper-hits", "needs a transposition table")?;
        if let Some(order) = order {
            refuse(
                order.has(Kind::Table) && !has_table,
                "--order table",
                "needs a transposition table",
            )?;
            if let Some(kind) = learner.filter(|_| switches.no_deepening) {
                return fail(format_args!(
                    "--order {kind} learns from earlier iterations, so --no-deepening would leave it idle"
                ));
            }
            let is_endless =
                !deepening && limits.depth.or(game.height()).is_none() && limits.time.is_none();
            let has_oracle = order.has(Kind::Perfect) || order.has(Kind::Worst);
            refuse(
                has_oracle && is_endless && limits.nodes.is_some(),
                "--nodes",
                "cannot limit the uncounted work of perfect or worst: add --depth or --time",
            )?;
            let needing_estimates =
                order.kinds.iter().find(|kind| matches!(kind, Kind::Static | Kind::Game));
            if let Some(kind) =
                learner.as_ref().or(needing_estimates).filter(|_| !game.can_deepen())
            {
                tell(format_args!(
                    "note: this tree lacks estimates and is searched once, so --order {kind} has little or nothing to go by"
                ));
            }
        }

        let usual_order = defaults.order.iter().filter_map(|&kind| match kind {
            _ if exhaustive => None,
            Kind::Table if !has_table => deepening.then_some(Kind::Pv),
            kind => Some(kind),
        });
        // A long step wastes much of a time or node limit on an iteration that never finishes.
        let usual_step = defaults.depth_step.min(if limits.limits_effort() { 2 } else { u16::MAX });
        let mut settings = Settings::new()
            .algorithm(algorithm)
            .deepening(deepening)
            .depth_step(switches.depth_step.unwrap_or(if deepening && chosen.is_none() {
                usual_step
            } else {
                1
            }))
            .fail_hard(switches.fail_hard)
            .multi_pv(switches.multi_pv.unwrap_or(1))
            .equal_depth_only(has_table && !switches.deeper_hits && !defaults.deeper_hits);
        if let Some(width) = switches.aspiration {
            settings = settings.aspiration(width);
        }
        if let Some(plies) = defaults.table_from_depth.filter(|_| has_table && chosen.is_none()) {
            settings = settings.table_from_depth(plies);
        }
        let order = order.clone().unwrap_or(Order { kinds: usual_order.collect(), seed: None });
        Ok(Self {
            order,
            table_mib,
            settings,
            null_move: switches.null_move,
            threads: switches.threads.unwrap_or(1),
            seed,
        })
    }

    pub fn build<G: Game>(&self) -> std::result::Result<Engine<G>, plyward::Error> {
        let (order, seed) = (self.order.clone(), self.seed);
        let parts = move || (G::Evaluator::default(), order.build::<G>(seed));
        let (evaluator, orderer) = parts();
        let bytes = (self.table_mib * f64::from(1 << 20)).ceil() as usize;
        let engine = Searcher::new(evaluator)
            .orderer(orderer)
            .settings(self.settings.clone())
            .table(bytes)?;
        let engine = engine.threads(self.threads, parts);
        Ok(if self.null_move { G::with_null_move(engine) } else { engine })
    }
}

/// The limits asked for. With none, the search goes to `usual_depth`, or to the end if that is `None`.
pub fn limits<G: Game>(game: &G, args: &LimitArgs, usual_depth: Option<u16>) -> Result<Limits> {
    let height = game.height();
    if let Some((depth, height)) =
        args.depth.zip(height).filter(|(depth, height)| depth < height && !game.can_deepen())
    {
        return fail(format_args!(
            "--depth {depth} stops short of the leaves at depth {height}, and inner nodes of this tree have no estimates to go by: \
             write them as in 5:[3,12,8], or leave out --depth"
        ));
    }
    let depth = match height {
        Some(height) => Some(args.depth.unwrap_or(height).min(height).max(1)),
        None => args.depth.or(usual_depth.filter(|_| !args.limits_effort())),
    };
    let mut limits = Limits::new();
    if let Some(depth) = depth {
        limits = limits.depth(depth);
    }
    if let Some(nodes) = args.nodes {
        limits = limits.nodes(nodes);
    }
    Ok(args.time.map_or(limits.clone(), |time| limits.time(time)))
}
