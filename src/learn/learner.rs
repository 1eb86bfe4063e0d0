//! The [`Learner`]: its settings, and the way from a game to what has been learned.

use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::board::{Layout, Learnable};
use super::learned::{Knowledge, Learned};
use super::model::{Body, Model, Weights};
use super::rounds::{Plan, Play, Progress};
use super::self_play::SelfPlay;
use super::survey::{Survey, behaviour, signature};
use super::target::Target;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::limits::{Limits, StopHandle};

const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// A model's body, its head and the body's weights, before this run's training.
type Untrained = (Arc<Body>, Vec<f32>, Weights<i16>);

/// Trains an evaluator by self-play. [The module](super) has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Learner {
    plan: Plan,
    model: Option<Model>,
    earlier: Option<Learned>,
    name: String,
}

impl Default for Learner {
    fn default() -> Self {
        let limits = Limits::new().time(DEFAULT_TIME);
        let plan = Plan { limits, games: None, seed: 1, jobs: 0 };
        Self { plan, model: None, earlier: None, name: String::new() }
    }
}

impl Learner {
    /// A learner that trains for two minutes, on all cores, with the model that suits the game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trains for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.plan.limits.time = Some(time);
        self.plan.games = None;
        self
    }

    /// Trains on this many games, however long they take. With one [job](Self::jobs), every run then
    /// gives the same result.
    pub fn games(mut self, games: u64) -> Self {
        self.plan.limits.time = None;
        self.plan.games = Some(games);
        self
    }

    /// Seeds the random moves, the dice and a network's first weights. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Plays this many games at once. The default, 0, uses every core. Without the `parallel` feature
    /// games are played one at a time.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.plan.jobs = jobs;
        self
    }

    /// Uses this model instead of the one that suits the layout.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Continues training from an earlier run's model. The learning rate starts as low as if both
    /// runs were one, unless the game has been edited since: the earlier weights are then only a
    /// starting point.
    pub fn resume(self, earlier: &Learned) -> Self {
        Self { earlier: Some(earlier.clone()), ..self }
    }

    /// Ends early once `handle` is stopped, and keeps what has been learned.
    pub fn stop_on(mut self, handle: &StopHandle) -> Self {
        self.plan.limits = self.plan.limits.stop_on(handle);
        self
    }

    /// Names the game and its variant in the file.
    #[cfg(feature = "cli")]
    pub(crate) fn name(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Trains on games that begin at `start`. `own` makes the game's own evaluator, which says what
    /// finished games are worth, and gives bounds, relevant moves and noisy moves. Its estimates are
    /// not used, so `|| |_: &MyGame| 0` will do.
    ///
    /// # Errors
    /// If the description does not fit its layout or gives colours instead of "mine" and "theirs", the game
    /// gives nothing to learn from, or the model does not suit the game.
    pub fn run<P: Learnable + Clone + Sync, E: Evaluator<P>>(
        &self,
        start: &P,
        own: impl Fn() -> E + Sync,
    ) -> Result<Learned, Error> {
        self.run_with(start, own, |_| {})
    }

    /// Like [`run`](Self::run), and calls `report` with the progress after each round.
    pub fn run_with<P: Learnable + Clone + Sync, E: Evaluator<P>>(
        &self,
        start: &P,
        own: impl Fn() -> E + Sync,
        mut report: impl FnMut(Progress),
    ) -> Result<Learned, Error> {
        let stopwatch = self.plan.limits.start_stopwatch();
        let is_cut_off = || self.plan.is_cut_off(stopwatch);
        let layout = start.layout();
        layout.validate().map_err(Error::Setting)?;
        let survey = Survey::of(start, &mut own(), &layout, &is_cut_off)?;
        let first = self.first_model(start, &mut own(), layout, &survey)?;
        let (own, is_cut_off) = (&own, &is_cut_off);
        let new_player = || -> Play<'_> {
            let mut self_play = SelfPlay::new(start, own(), survey.plies);
            Box::new(move |estimator, reach, random, samples| {
                self_play.play(estimator, reach, random, samples, is_cut_off)
            })
        };
        self.plan.run(stopwatch, &first, &new_player, &mut report)
    }

    /// The model that this run begins with.
    fn first_model<P: Learnable + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        own: &mut E,
        layout: Layout,
        survey: &Survey,
    ) -> Result<Learned, Error> {
        let is_same_game = |earlier: &&Learned| earlier.check(start, own).is_ok();
        let kept = self.earlier.as_ref().filter(is_same_game).map(|it| &*it.knowledge);
        let (games, target) = kept.map_or((0, survey.target), |it| (it.games, it.target));
        let (body, head, weights) = self.first_weights(&layout, target)?;
        Ok(Learned::new(Knowledge {
            name: self.name.clone(),
            signature: signature(start, &layout),
            behaviour: Some(behaviour(start, own, &layout, target)),
            layout,
            target,
            has_dice: survey.has_dice,
            games,
            body,
            head,
            weights,
        }))
    }

    fn first_weights(&self, layout: &Layout, target: Target) -> Result<Untrained, Error> {
        let Some(earlier) = &self.earlier else {
            let body = Body::choose(layout, self.model).map_err(Error::Setting)?;
            let mut weights = Weights::zeros(body.size(layout));
            if let Body::Network(network) = &body {
                let mut random = Xoshiro256PlusPlus::seed_from_u64(self.plan.seed);
                network.initialise(layout, &mut weights, &mut random);
            }
            let head = vec![0.0; layout.phases * (1 + layout.features.len())];
            return Ok((Arc::new(body), head, weights));
        };
        let known = earlier.fitting(layout)?;
        if let Some(asked) = self.model.filter(|&asked| asked != earlier.model()) {
            let kept = earlier.model();
            return Err(Error::Setting(format!(
                "the earlier model is {kept}, and cannot become {asked}"
            )));
        }
        if let Some(tuple) = layout.tuples.iter().find(|tuple| !known.body.has_tuple(layout, tuple))
        {
            let reason = format!(
                "the earlier model lacks the game's tuple {tuple:?}, so it must be trained from scratch"
            );
            return Err(Error::Setting(reason));
        }
        let mut weights = Weights::zeros(known.weights.len());
        weights.copy_from_slice(&known.weights);
        let head = known.head.iter().map(|weight| weight * (target.scale() / known.target.scale()));
        Ok((known.body.clone(), head.collect(), weights))
    }
}
