//! The [`Learner`]: its settings, and the way from a game to what has been learnt.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::board::{Layout, Learnable};
use super::learned::{Knowledge, Learned};
use super::model::{Body, Model};
use super::rounds::{Batch, Plan, Progress};
use super::schedule::Schedule;
use super::self_play::SelfPlay;
use super::survey::{Survey, behaviour, signature};
use super::trainer::{Trainer, Weights};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::limits::{Limits, StopHandle};

const DEFAULT_TIME: Duration = Duration::from_secs(120);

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
        let plan =
            Plan { limits, games: None, earlier_games: 0, seed: 1, jobs: 0, learning_rate: 1.0 };
        Self { plan, model: None, earlier: None, name: String::new() }
    }
}

impl Learner {
    /// Learns for two minutes, on all cores, with the model that suits the game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Learns for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.plan.limits.time = Some(time);
        self.plan.games = None;
        self
    }

    /// Learns from this many games, however long they take. With one [job](Self::jobs), every run
    /// then gives the same result.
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

    /// Plays this many games at once. The default, 0, uses every core. Without the `parallel`
    /// feature there is only ever one.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.plan.jobs = jobs;
        self
    }

    /// Takes this model in the place of the one that suits the layout.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Goes on from what an earlier run has learnt. The step starts as small as if both were one run,
    /// unless the game has been edited since: the earlier weights are then only a first guess.
    pub fn resume(self, earlier: &Learned) -> Self {
        Self { earlier: Some(earlier.clone()), ..self }
    }

    /// Ends early once `handle` is stopped, and keeps what has been learnt.
    pub fn stop_on(mut self, handle: &StopHandle) -> Self {
        self.plan.limits = self.plan.limits.stop_on(handle);
        self
    }

    /// Names the game and its variant in the file.
    #[cfg(feature = "cli")]
    pub(crate) fn name(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Learns from games that begin at `start`. `own` makes the game's own evaluator, which says what
    /// endings are worth, and gives bounds, relevant moves and noisy ones. Its estimates are not
    /// used, so `|| |_: &MyGame| 0` will do.
    ///
    /// # Errors
    /// If the description does not fit its layout, the game gives nothing to learn from, the model
    /// does not suit the game, or the weights keep diverging.
    pub fn run<P: Learnable + Clone + Sync, E: Evaluator<P>>(
        &self,
        start: &P,
        own: impl Fn() -> E + Sync,
    ) -> Result<Learned, Error> {
        self.run_with(start, own, |_| {})
    }

    /// Like [`run`](Self::run), and shows `report` the progress after each round.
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
        let train = |trainer: &mut Trainer<'_>, batch: Batch<'_>| {
            let mut self_play = SelfPlay::new(start, own(), survey.plies);
            batch
                .train(trainer, &mut |trainer, random| self_play.play(trainer, random, &is_cut_off))
        };
        let is_same_game = |earlier: &Learned| earlier.check(start, &mut own()).is_ok();
        let kept = self.earlier.as_ref().filter(|it| is_same_game(it)).map(|it| &*it.knowledge);
        let (earlier_games, mut target) =
            kept.map_or((0, survey.target), |it| (it.games, it.target));
        let signature = signature(start, &layout);
        let behaviour = Some(behaviour(start, &mut own(), &layout, target));

        let (body, mut weights) = self.first_model(&layout)?;
        let schedule = Schedule::new(&layout, &body, &survey.views);
        let plan = Plan { earlier_games, ..self.plan.clone() };
        let games =
            plan.run(stopwatch, &schedule, &mut target, &mut weights, &train, &mut report)?;
        Ok(Learned::new(Knowledge {
            name: self.name.clone(),
            signature,
            behaviour,
            target,
            has_dice: survey.has_dice,
            games: earlier_games + games,
            head: weights.head.iter().map(|weight| weight * target.scale()).collect(),
            weights: weights.body.iter().map(|it| (it * body.parts()).round() as i16).collect(),
            layout,
            body,
        }))
    }

    fn first_model(&self, layout: &Layout) -> Result<(Body, Weights), Error> {
        let Some(earlier) = &self.earlier else {
            let body = Body::choose(layout, self.model).map_err(Error::Setting)?;
            let head = vec![0.0; layout.phases * (1 + layout.features.len())];
            let mut weights = Weights { head, body: vec![0.0; body.size(layout)] };
            if let Body::Network(network) = &body {
                let mut random = Xoshiro256PlusPlus::seed_from_u64(self.plan.seed);
                network.initialise(layout, &mut weights.body, &mut random);
            }
            return Ok((body, weights));
        };
        let known = earlier.fitting(layout)?;
        if let Some(asked) = self.model.filter(|&asked| asked != earlier.model()) {
            let kept = earlier.model();
            return Err(Error::Setting(format!(
                "the earlier model is {kept}, and cannot become {asked}"
            )));
        }
        let weights = Weights {
            head: known.head.iter().map(|weight| weight / known.target.scale()).collect(),
            body: known.weights.iter().map(|&it| f32::from(it) / known.body.parts()).collect(),
        };
        Ok((known.body.clone(), weights))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::kalah::{Kalah, Stores};

    #[test]
    fn a_step_that_is_too_great_is_caught_and_halved() {
        let learn = |learning_rate| {
            let (mut learner, mut setbacks) = (Learner::new().games(6000).jobs(1), 0);
            learner.plan.learning_rate = learning_rate;
            let learned = learner.run_with(&Kalah::new(), Stores::new, |it| setbacks = it.setbacks);
            learned.map(|learned| (setbacks, learned.weight("lead", 0).unwrap()))
        };
        assert_eq!(learn(1.0).unwrap().0, 0);
        let (setbacks, lead) = learn(200.0).unwrap();
        assert!(setbacks > 0 && (0.7..1.3).contains(&lead), "{setbacks}, {lead}");
        assert!(learn(1e9).unwrap_err().to_string().contains("diverge"));
    }
}
