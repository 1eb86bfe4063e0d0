//! All that a program has said of its game in the game's own types, and the engines made from that.
//!
//! A searcher's evaluator and table stay static types, for speed. Its orderer is boxed, so that each
//! evaluator costs one search's worth of compiling. The other engines take the evaluator boxed too.

use std::error::Error as AnyError;
use std::sync::Arc;

use super::config::Config;
use super::description::Description;
use super::endgame::{Solver, SolvingPlayer};
use super::learning::{Estimates, Learning, MaybeLearned};
use super::options::Method;
use super::order::Order;
use super::orderers::{BoxedOrderer, Orderers};
use super::policies::Policies;
use crate::game::KeyMethods;
use crate::notation::MoveNames;
use crate::order::Unordered;
use crate::retrograde::Lookup;
use crate::search::{Extras, Stages};
use crate::select::Policy;
use crate::{
    ChancePruning, Engine, Error, Evaluator, Expectimax, Keyed, Mcts, Position, Score, Searcher,
};

/// A position that threads can share.
pub trait Portable: Position<Move: Send + Sync> + Clone + Send + Sync + 'static {}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Portable for P {}

/// Makes a position from another and a text.
pub type FromText<P> = Arc<dyn Fn(&P, &str) -> Result<P, Box<dyn AnyError>> + Send + Sync>;
type ToText<P> = Arc<dyn Fn(&P) -> String + Send + Sync>;
type Sampler<P> = Arc<dyn Fn(&P, usize, u64) -> Vec<<P as Position>::Move> + Send + Sync>;
type Pass<P> = fn(&P) -> Option<<P as Position>::Move>;
type SeededTree<P> = fn(u16, u64) -> Result<P, Error>;
type MakeOrderer<P> = Box<dyn Fn() -> BoxedOrderer<P> + Send + Sync>;
type MakeExpectimax<P, S> =
    fn(&Parts<P, S>, &Config, ChancePruning, BoxedOrderer<P>) -> Result<BoxedEngine<P, S>, Error>;
pub type BoxedEvaluator<P, S> = Box<dyn Evaluator<P, Score = S> + Send>;
pub type BoxedEngine<P, S> = Box<dyn Engine<P, Score = S> + Send>;

#[derive(Clone)]
pub struct Parts<P: Position, S: Score> {
    pub description: Description,
    pub evaluators: Vec<(String, Arc<dyn Evaluators<P, S>>)>,
    pub orderers: Orderers<P>,
    pub policies: Policies<P>,
    pub keys: Option<KeyMethods<P>>,
    pub null_move: Option<Pass<P>>,
    pub stages: Option<Stages<P>>,
    /// Set only for a game with dice, so that no other compiles it.
    pub expectimax: Option<MakeExpectimax<P, S>>,
    /// Set only for a game that describes its board, for the same reason.
    pub learning: Option<Learning<P, S>>,
    pub move_names: MoveNames<P>,
    pub notation: Option<(FromText<P>, ToText<P>)>,
    pub options: Vec<(String, FromText<P>)>,
    pub draw: Option<fn(&P) -> String>,
    pub sampler: Option<Sampler<P>>,
    /// In a family of trees: the one of a height and a seed.
    pub seeded_tree: Option<SeededTree<P>>,
    pub for_solving: Option<fn(P) -> P>,
    /// Loads what the game's solver needs, which would otherwise take the time of a move.
    pub prepare_solver: fn(),
}

impl<P: Portable, S: Score> Parts<P, S> {
    pub fn new(description: Description) -> Self {
        Self {
            description,
            evaluators: Vec::new(),
            orderers: Orderers::new(),
            policies: Policies(Vec::new()),
            keys: None,
            null_move: None,
            stages: None,
            expectimax: None,
            learning: None,
            move_names: MoveNames::DEBUG,
            notation: None,
            options: Vec::new(),
            draw: None,
            sampler: None,
            seeded_tree: None,
            for_solving: None,
            prepare_solver: || (),
        }
    }

    /// `start`, changed by the game's option of this name.
    pub fn with_option(&self, start: &P, name: &str, value: &str) -> Result<P, String> {
        let mut named = self.options.iter().filter(|(known, _)| known == name);
        named
            .try_fold(start.clone(), |it, (_, apply)| apply(&it, value))
            .map_err(|it| it.to_string())
    }

    /// The latest that was given this name.
    pub fn evaluator(&self, name: &str) -> &Arc<dyn Evaluators<P, S>> {
        let found = self.evaluators.iter().rfind(|(known, _)| known == name);
        &found.expect("a configuration names one of the game's evaluators").1
    }

    fn estimates(&self, config: &Config) -> Option<Estimates<P, S>> {
        Some((self.learning.as_ref()?.estimates)(
            &config.learned.as_ref()?.content,
            config.utilities,
        ))
    }

    /// Makes the evaluator that `config` names, with the learned estimates if it has any.
    pub fn evaluators_for(&self, config: &Config) -> impl Fn() -> BoxedEvaluator<P, S> + use<P, S> {
        let (own, estimates) = (self.evaluator(&config.evaluator).clone(), self.estimates(config));
        move || match estimates {
            Some(_) => Box::new(MaybeLearned::new(own.boxed(), &estimates)),
            None => own.boxed(),
        }
    }

    pub fn phase(&self) -> fn(&P) -> usize {
        self.learning.as_ref().map_or(|_| 0, |learning| learning.phase)
    }

    /// The engine of a `config` that is not for [Monte Carlo search](Self::monte_carlo). It plays at
    /// full strength, whatever the level.
    pub fn engine(self: &Arc<Self>, config: &Config) -> Result<BoxedEngine<P, S>, Error> {
        let orderer = self.orderer(config)?;
        if let Method::Expectimax(pruning) = config.method {
            let make = self.expectimax.expect("a configuration has expectimax only with dice");
            return make(self, config, pruning, orderer);
        }
        let policies = self.policies.build(&config.policy, config.margins.as_ref(), self.phase());
        let policies = policies.map_err(Error::Setting)?;
        let endings = config.endings.clone().zip(self.keys);
        // What `Searcher::staged` and its kin would set, had this code the traits that they need.
        let extras = Extras {
            null_move: self.null_move.filter(|_| config.null_move),
            stages: self.stages.filter(|_| config.staged),
            endings: endings.map(|(file, keys)| Lookup::new(file.content, keys)),
            policy: (!policies.is_empty()).then(|| Box::new(policies) as Box<dyn Policy<P>>),
        };
        let own = self.evaluator(&config.evaluator).clone();
        let player = own.searcher(
            config,
            extras,
            self.estimates(config),
            orderer,
            self.orderers_for(config),
        )?;
        let Some(solving) = &config.solving else { return Ok(player) };
        (self.prepare_solver)();
        let solver = self.solver(&Config { threads: config.threads, ..solving.solver.clone() })?;
        let own = self.evaluator(&config.evaluator).boxed();
        Ok(Box::new(SolvingPlayer::new(player, solver, own, solving.needs_time_limit)))
    }

    pub(super) fn solver(self: &Arc<Self>, config: &Config) -> Result<Solver<P, S>, Error> {
        // A position for solving has other keys than those in an endgame table.
        let convert = self.for_solving.filter(|_| config.endings.is_none());
        Ok(Solver { engine: self.engine(config)?, convert })
    }

    /// A Monte Carlo engine. Its scores are means, and so floats whatever the evaluator's score type.
    pub fn monte_carlo(self: &Arc<Self>, config: &Config) -> Result<BoxedEngine<P, f64>, Error> {
        self.orderer(config)?;
        let mut engine =
            Mcts::new().seed(config.seed).memory(config.table_bytes).threads(config.threads);
        let playouts = config.playouts.unwrap_or_default();
        engine = playouts.exploration.into_iter().fold(engine, Mcts::exploration);
        engine = playouts.plies.into_iter().fold(engine, Mcts::playout_plies);
        if playouts.use_evaluator {
            engine = engine.evaluator(self.evaluators_for(config));
        }
        if !config.order.0.is_empty() {
            engine = engine.orderer(self.orderers_for(config));
        }
        Ok(Box::new(engine.keep_tree_by(self.keys.map(|keys| keys.key))))
    }

    fn orderer(&self, config: &Config) -> Result<BoxedOrderer<P>, Error> {
        let orderer = self.orderers.build(&config.order, config.seed).map_err(Error::Setting)?;
        let Some(file) = &config.weights else { return Ok(orderer) };
        let (path, order) = (file.path.display(), &config.order);
        let misfit =
            |error| Error::Setting(format!("--weights {path} with --order {order}: {error}"));
        file.content.apply(orderer).map_err(misfit)
    }

    /// For further threads. The same orderer was made a moment ago; should it fail now, a thread does without.
    fn orderers_for(self: &Arc<Self>, config: &Config) -> MakeOrderer<P> {
        let (parts, config) = (self.clone(), config.clone());
        Box::new(move || parts.orderer(&config).unwrap_or_else(|_| Box::new(Unordered::new())))
    }

    /// Whether these orderers have weights, or why they cannot be made.
    pub fn has_weights(&self, order: &Order) -> Result<bool, String> {
        let mut has_weights = false;
        self.orderers.build(order, 0)?.for_each_weight(&mut |_, _| has_weights = true);
        Ok(has_weights)
    }
}

pub fn expectimax<P: Portable>(
    parts: &Parts<P, f64>,
    config: &Config,
    pruning: ChancePruning,
    orderer: BoxedOrderer<P>,
) -> Result<BoxedEngine<P, f64>, Error> {
    let [loss, win] = config.utilities.unwrap_or_default();
    let evaluator = parts.evaluators_for(config)();
    let mut engine = Expectimax::new(evaluator, loss..=win).orderer(orderer).pruning(pruning);
    let crate::Settings { deepening, depth_step, multi_pv, equal_depth_only, .. } = config.settings;
    engine = engine
        .deepening(deepening)
        .depth_step(depth_step)
        .multi_pv(multi_pv)
        .equal_depth_only(equal_depth_only);
    if let Some(keys) = parts.keys {
        engine = engine.table_with(keys, config.table_bytes)?;
    }
    Ok(Box::new(engine))
}

/// A factory of one type of evaluator, with the search that is compiled for that type.
pub trait Evaluators<P: Position, S: Score>: Send + Sync {
    fn boxed(&self) -> BoxedEvaluator<P, S>;

    /// `make_orderer` is for further threads.
    fn searcher(
        self: Arc<Self>,
        config: &Config,
        extras: Extras<P>,
        estimates: Option<Estimates<P, S>>,
        orderer: BoxedOrderer<P>,
        make_orderer: MakeOrderer<P>,
    ) -> Result<BoxedEngine<P, S>, Error>;
}

/// A factory for a game without keys. `refusals.rs` keeps it from a table, threads and learning.
pub struct Unkeyed<F>(pub F);

/// A factory for a game with keys, whose searchers have a table and threads.
pub struct WithKeys<F>(pub F);

impl<P: Portable, E: Evaluator<P> + Send + 'static, F: Fn() -> E + Send + Sync>
    Evaluators<P, E::Score> for Unkeyed<F>
{
    fn boxed(&self) -> BoxedEvaluator<P, E::Score> {
        Box::new(self.0())
    }

    fn searcher(
        self: Arc<Self>,
        config: &Config,
        extras: Extras<P>,
        _: Option<Estimates<P, E::Score>>,
        orderer: BoxedOrderer<P>,
        _: MakeOrderer<P>,
    ) -> Result<BoxedEngine<P, E::Score>, Error> {
        Ok(Box::new(
            Searcher::new(self.0())
                .orderer(orderer)
                .settings(config.settings.clone())
                .extras(extras),
        ))
    }
}

impl<P, E, F> Evaluators<P, E::Score> for WithKeys<F>
where
    P: Portable + Keyed,
    E: Evaluator<P> + Send + 'static,
    F: Fn() -> E + Send + Sync + 'static,
{
    fn boxed(&self) -> BoxedEvaluator<P, E::Score> {
        Box::new(self.0())
    }

    fn searcher(
        self: Arc<Self>,
        config: &Config,
        extras: Extras<P>,
        estimates: Option<Estimates<P, E::Score>>,
        orderer: BoxedOrderer<P>,
        make_orderer: MakeOrderer<P>,
    ) -> Result<BoxedEngine<P, E::Score>, Error> {
        let evaluator = move || MaybeLearned::new(self.0(), &estimates);
        let searcher = Searcher::new(evaluator())
            .orderer(orderer)
            .settings(config.settings.clone())
            .extras(extras);
        let searcher = searcher.table(config.table_bytes)?.table_grows_to(config.table_grows_to);
        Ok(Box::new(searcher.threads(config.threads, move || (evaluator(), make_orderer()))))
    }
}

/// A further evaluator's factory. It is registered where the game's keys are no longer in the
/// types, so the game holds on to the one of these two functions that suits it.
pub trait Factory<P: Position, S: Score> {
    fn unkeyed(self: Box<Self>) -> Arc<dyn Evaluators<P, S>>;

    fn with_keys(self: Box<Self>) -> Arc<dyn Evaluators<P, S>>
    where
        P: Keyed;
}

impl<P: Portable, E: Evaluator<P> + Send + 'static, F: Fn() -> E + Send + Sync + 'static>
    Factory<P, E::Score> for F
{
    fn unkeyed(self: Box<Self>) -> Arc<dyn Evaluators<P, E::Score>> {
        Arc::new(Unkeyed(*self))
    }

    fn with_keys(self: Box<Self>) -> Arc<dyn Evaluators<P, E::Score>>
    where
        P: Keyed,
    {
        Arc::new(WithKeys(*self))
    }
}
