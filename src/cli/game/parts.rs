//! All that a program has said of its game in the game's own types, and the engines made from that.
//!
//! A searcher's evaluator and table stay static types, for speed. Its orderer is boxed, so that each
//! evaluator costs one search's worth of compiling. The other engines take the evaluator boxed too.

use std::error::Error as AnyError;
use std::sync::Arc;

use super::any::FullEngine;
use super::learning::Learning;
use super::orderers::{BoxedOrderer, Orderers};
use super::policies::Policies;
use crate::cli::config::Config;
use crate::cli::config::flags::Method;
use crate::cli::io::suite::notation::Notation;
use crate::game::KeyMethods;
use crate::observe::Observer;
use crate::order::Unordered;
use crate::retrograde::Lookup;
use crate::search::{Extras, Goal, OnBounds, Stages};
use crate::select::Policy;
use crate::table::TableUse;
use crate::{
    ChancePruning, Error, Evaluator, Expectimax, Keyed, Limits, Mcts, Position, Report, Score,
    Searcher,
};

/// A position that threads can share, as the command needs.
pub trait Portable: Position<Move: Send + Sync> + Clone + Send + Sync + 'static {}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Portable for P {}

pub type ApplyOption<P> = Box<dyn Fn(P, &str) -> Result<P, Box<dyn AnyError>> + Send + Sync>;
type Sampler<P> = Box<dyn Fn(&P, usize, u64) -> Vec<<P as Position>::Move> + Send + Sync>;
type Pass<P> = fn(&P) -> Option<<P as Position>::Move>;
type MakeOrderer<P> = Box<dyn Fn() -> BoxedOrderer<P> + Send + Sync>;
pub type BoxedEvaluator<P, S> = Box<dyn Evaluator<P, Score = S> + Send>;
type MakeExpectimax<P, S> =
    fn(&Parts<P, S>, &Config, ChancePruning, BoxedOrderer<P>) -> Result<BoxedEngine<P, f64>, Error>;
type Searched<P, S> = Result<Report<<P as Position>::Move, S>, Error>;

pub type BoxedEngine<P, S> = Box<dyn FullEngine<P, S>>;

/// An engine in the game's own types.
pub enum TypedEngine<P, S> {
    Searcher(BoxedEngine<P, S>),
    /// One that takes means, whose scores are fractions whatever the evaluator's are.
    Averaging(BoxedEngine<P, f64>),
}

pub struct Parts<P: Position, S: Score> {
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
    pub notation: Notation<P>,
    pub options: Vec<(String, ApplyOption<P>)>,
    pub draw: Option<fn(&P) -> String>,
    pub label: fn(&P) -> Option<String>,
    pub sampler: Option<Sampler<P>>,
    /// The position as perft figures mean it.
    pub for_perft: fn(P) -> P,
    pub for_solving: Option<fn(P) -> P>,
}

impl<P: Portable, S: Score> Parts<P, S> {
    pub fn new() -> Self {
        Self {
            evaluators: Vec::new(),
            orderers: Orderers::new(),
            policies: Policies::new(),
            keys: None,
            null_move: None,
            stages: None,
            expectimax: None,
            learning: None,
            notation: Notation::of_moves(),
            options: Vec::new(),
            draw: None,
            label: |_| None,
            sampler: None,
            for_perft: |position| position,
            for_solving: None,
        }
    }

    /// The latest that was given this name.
    pub fn evaluator(&self, name: &str) -> &Arc<dyn Evaluators<P, S>> {
        let found = self.evaluators.iter().rfind(|(known, _)| known == name);
        &found.expect("a configuration names one of the game's evaluators").1
    }

    /// The one that `config` names, with the learnt estimates if it has any.
    fn evaluator_for(&self, config: &Config) -> Arc<dyn Evaluators<P, S>> {
        let own = self.evaluator(&config.evaluator).clone();
        match (&config.learned, &self.learning) {
            (Some(file), Some(learning)) => {
                (learning.evaluators)(&file.learned, own, config.utilities)
            }
            _ => own,
        }
    }

    pub fn phase(&self) -> fn(&P) -> usize {
        self.learning.as_ref().map_or(|_| 0, |learning| learning.phase)
    }

    pub fn engine(self: &Arc<Self>, config: &Config) -> Result<TypedEngine<P, S>, Error> {
        let orderer = self.orderer(config)?;
        let evaluator = self.evaluator_for(config);
        let (parts, again) = (self.clone(), config.clone());
        // The same orderer was made a moment ago. Should it fail now, a thread does without.
        let make_orderer: MakeOrderer<P> =
            Box::new(move || parts.orderer(&again).unwrap_or_else(|_| Box::new(Unordered::new())));
        match config.method {
            Method::AlphaBeta(_) => {
                let policies =
                    self.policies.build(&config.policy, config.margins.as_ref(), self.phase());
                let policies = policies.map_err(Error::Setting)?;
                // What `Searcher::staged` and its kin would set, had this code the traits that they need.
                let extras = Extras {
                    null_move: if config.null_move { self.null_move } else { None },
                    stages: if config.staged { self.stages } else { None },
                    endings: config
                        .endings
                        .clone()
                        .zip(self.keys)
                        .map(|(file, keys)| Lookup::new(file.endings, keys)),
                    policy: (!policies.is_empty())
                        .then(|| Box::new(policies) as Box<dyn Policy<P>>),
                };
                evaluator.searcher(config, extras, orderer, make_orderer).map(TypedEngine::Searcher)
            }
            Method::Expectimax(pruning) => {
                self.expectimax.expect("a configuration has expectimax only with dice")(
                    self, config, pruning, orderer,
                )
                .map(TypedEngine::Averaging)
            }
            Method::Retrograde => unreachable!("no configuration is made for retrograde analysis"),
            Method::MonteCarlo => {
                let mut engine = Mcts::new()
                    .seed(config.seed)
                    .memory(config.table_bytes)
                    .threads(config.threads);
                let playouts = config.playouts.unwrap_or_default();
                if let Some(weight) = playouts.exploration {
                    engine = engine.exploration(weight);
                }
                if let Some(plies) = playouts.plies {
                    engine = engine.playout_plies(plies);
                }
                if playouts.use_evaluator {
                    engine = engine.evaluator(move || evaluator.boxed());
                }
                if !config.order.0.is_empty() {
                    engine = engine.orderer(make_orderer);
                }
                Ok(TypedEngine::Averaging(Box::new(
                    engine.keep_tree_by(self.keys.map(|keys| keys.key)),
                )))
            }
        }
    }

    fn orderer(&self, config: &Config) -> Result<BoxedOrderer<P>, Error> {
        let orderer = self.orderers.build(&config.order, config.seed).map_err(Error::Setting)?;
        let Some(file) = &config.weights else { return Ok(orderer) };
        file.weights.apply(orderer).map_err(|error| file.misfit(&config.order, &error))
    }
}

pub fn expectimax<P: Portable>(
    parts: &Parts<P, f64>,
    config: &Config,
    pruning: ChancePruning,
    orderer: BoxedOrderer<P>,
) -> Result<BoxedEngine<P, f64>, Error> {
    let [loss, win] = config.utilities.unwrap_or_default();
    let evaluator = parts.evaluator_for(config).boxed();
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
        orderer: BoxedOrderer<P>,
        make_orderer: MakeOrderer<P>,
    ) -> Result<BoxedEngine<P, S>, Error>;
}

/// A factory for a game without keys. `config/refusals.rs` keeps it from a table and threads.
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
        orderer: BoxedOrderer<P>,
        make_orderer: MakeOrderer<P>,
    ) -> Result<BoxedEngine<P, E::Score>, Error> {
        let searcher = Searcher::new(self.0())
            .orderer(orderer)
            .settings(config.settings.clone())
            .extras(extras);
        let searcher = searcher.table(config.table_bytes)?.table_grows_to(config.table_grows_to);
        Ok(Box::new(searcher.threads(config.threads, move || (self.0(), make_orderer()))))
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

impl<P: Portable, E: Evaluator<P> + Send, T: TableUse<P> + Send> FullEngine<P, E::Score>
    for Searcher<P, E, BoxedOrderer<P>, T>
{
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        goal: Goal,
        observer: Option<&mut dyn Observer<P, E::Score>>,
    ) -> Searched<P, E::Score> {
        Searcher::run(self, position, limits, goal, observer, None, &mut |_| {})
    }

    fn solve(
        &mut self,
        position: &mut P,
        limits: &Limits,
        goal: Goal,
        on_bounds: OnBounds<'_, E::Score>,
    ) -> Searched<P, E::Score> {
        Searcher::run(self, position, limits, goal, None, Some(on_bounds), &mut |_| {})
    }
}

impl<P: Portable> FullEngine<P, f64> for Expectimax<P, BoxedEvaluator<P, f64>, BoxedOrderer<P>> {
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        goal: Goal,
        observer: Option<&mut dyn Observer<P, f64>>,
    ) -> Searched<P, f64> {
        if goal == Goal::SolveWeakly {
            return Err(Error::setting(
                "--weak finds who wins, and with dice there is only an expected value: leave it out",
            ));
        }
        Expectimax::run(self, position, limits, observer)
    }
}

/// Only commands that just play have Monte Carlo search, so it is never told to solve, nor watched.
impl<P: Portable> FullEngine<P, f64> for Mcts<P> {
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        _: Goal,
        _: Option<&mut dyn Observer<P, f64>>,
    ) -> Searched<P, f64> {
        self.search(position, limits)
    }
}
