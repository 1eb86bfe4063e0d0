//! The rounds in which threads learn, each on a copy of its own, and then take the copies' mean.
//!
//! So no thread waits for another's memory, and a round that has diverged can be taken back.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::schedule::Schedule;
use super::target::Target;
use super::trainer::{Trainer, Weights};
use crate::engine::workers::derived_seed;
use crate::engine::workers::{cores, lock, on_all_cores};
use crate::error::Error;
use crate::limits::clock::Stopwatch;
use crate::limits::{Limits, StopHandle};

/// A thread's round has at least so many plies, and more if taking the mean would cost much of it.
const SHORTEST_ROUND: usize = 20_000;
/// The copies of all threads have no more than this many weights, which is 1 GiB.
const MOST_COPIED: usize = 1 << 28;
/// A greater weight would not fit into 16 bits. In any sound model, all are far smaller.
const LARGEST_WEIGHT: f32 = 60.0;
/// The step is halved whenever a round diverges, but only so often.
const MOST_HALVINGS: u32 = 10;

/// Has a trainer play a batch of games. Nothing else here knows the game's types.
type Train<'a> = &'a (dyn Fn(&mut Trainer<'_>, Batch<'_>) -> Result<(), Error> + Sync);
/// Has a trainer record one game, and returns the output for its last position, unless it is cut off.
type Play<'a> =
    &'a mut dyn FnMut(&mut Trainer<'_>, &mut Xoshiro256PlusPlus) -> Result<Option<f32>, Error>;

/// How far a [`Learner`](super::Learner) has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The games of this run.
    pub games: u64,
    /// The share of the time or of the games that is used up, from 0 to 1.
    pub done: f64,
    /// How often the weights have diverged. Each time, a round was taken back and the step halved.
    pub setbacks: u32,
}

/// How much is to be learnt, and by how many threads.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The time and the stop handle.
    pub limits: Limits,
    pub games: Option<u64>,
    pub earlier_games: u64,
    pub seed: u64,
    pub jobs: usize,
    /// The first step, as a multiple of the schedule's.
    pub learning_rate: f32,
}

impl Plan {
    /// Whether the time on `stopwatch` is up, or a stop was requested.
    pub fn is_cut_off(&self, stopwatch: Stopwatch) -> bool {
        self.limits.time.is_some_and(|time| stopwatch.elapsed() >= time)
            || self.limits.stop.iter().any(StopHandle::is_stopped)
    }

    /// Changes `target` and `weights` by learning, and returns the number of games.
    pub fn run(
        &self,
        stopwatch: Stopwatch,
        schedule: &Schedule<'_>,
        target: &mut Target,
        weights: &mut Weights,
        train: Train<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<u64, Error> {
        self.limits.validate_for_any_engine()?;
        let jobs = cores(self.jobs).min(MOST_COPIED / weights.body.len().max(1));
        let trainer = |_| Mutex::new(Trainer::new(schedule, *target, weights.clone()));
        let trainers: Vec<_> = (0..jobs).map(trainer).collect();
        let mut run = Run {
            plan: self,
            stopwatch,
            games: AtomicU64::new(0),
            round_plies: (jobs * SHORTEST_ROUND.max(weights.body.len() / 16)) as u64,
            // The mean of several copies is steadier than one, so each may take greater steps.
            learning_rate: self.learning_rate * (jobs.min(16) as f32).sqrt(),
        };
        let mut setbacks = 0;
        while !run.is_over() {
            let games_before = run.games.load(Relaxed);
            run.round(&trainers, train)?;
            let mut trainers: Vec<_> = trainers.iter().map(lock).collect();
            if trainers.iter().all(|trainer| is_sound(&trainer.weights)) {
                take_mean(&trainers, weights, target);
            } else if setbacks == MOST_HALVINGS {
                return Err(Error::setting(
                    "the weights diverge even with the smallest step: are the game's margins and features bounded?",
                ));
            } else {
                setbacks += 1;
                run.learning_rate /= 2.0;
                run.games.store(games_before, Relaxed);
            }
            for trainer in &mut trainers {
                trainer.weights.head.copy_from_slice(&weights.head);
                trainer.weights.body.copy_from_slice(&weights.body);
                trainer.target = *target;
            }
            report(Progress { games: run.games.load(Relaxed), done: run.done(), setbacks });
        }
        Ok(run.games.into_inner())
    }
}

fn is_sound(weights: &Weights) -> bool {
    let fits = weights.body.iter().fold(true, |fits, it| fits & (it.abs() <= LARGEST_WEIGHT));
    fits && weights.head.iter().all(|weight| weight.abs() < 1e12)
}

fn take_mean(trainers: &[MutexGuard<'_, Trainer<'_>>], mean: &mut Weights, target: &mut Target) {
    let share = (trainers.len() as f32).recip();
    mean.head.fill(0.0);
    mean.body.fill(0.0);
    for trainer in trainers {
        let Weights { head, body } = &trainer.weights;
        for (mean, own) in [(&mut mean.head, head), (&mut mean.body, body)] {
            mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += share * own);
        }
        if let (Target::Margin { largest, .. }, Target::Margin { largest: seen, .. }) =
            (&mut *target, trainer.target)
        {
            *largest = largest.max(seen);
        }
    }
}

/// A plan that is under way.
struct Run<'a> {
    plan: &'a Plan,
    stopwatch: Stopwatch,
    /// The games that have been begun.
    games: AtomicU64,
    /// The length of a round, for all threads together.
    round_plies: u64,
    learning_rate: f32,
}

impl Run<'_> {
    fn done(&self) -> f64 {
        let done = match self.plan.limits.time {
            Some(time) => self.stopwatch.elapsed().div_duration_f64(time),
            None => self.games.load(Relaxed) as f64 / self.plan.games.unwrap_or(0) as f64,
        };
        done.min(1.0)
    }

    fn is_over(&self) -> bool {
        self.done() == 1.0 || self.plan.is_cut_off(self.stopwatch)
    }

    fn round(&self, trainers: &[Mutex<Trainer<'_>>], train: Train<'_>) -> Result<(), Error> {
        let (seats, plies, result) = (AtomicU64::new(0), AtomicU64::new(0), Mutex::new(Ok(())));
        on_all_cores(trainers.len(), &|| {
            let trainer = &mut lock(&trainers[seats.fetch_add(1, Relaxed) as usize]);
            if let Err(error) = train(trainer, Batch { run: self, plies: &plies }) {
                *lock(&result) = Err(error);
            }
        })?;
        result.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's part in a round.
pub(super) struct Batch<'a> {
    run: &'a Run<'a>,
    /// The plies of all threads in this round.
    plies: &'a AtomicU64,
}

impl Batch<'_> {
    /// Has `trainer` play games and learn from each, until the round is over.
    pub fn train(self, trainer: &mut Trainer<'_>, play: Play<'_>) -> Result<(), Error> {
        let Run { plan, games, round_plies, learning_rate, .. } = self.run;
        while self.plies.load(Relaxed) < *round_plies && !self.run.is_over() {
            let (done, most) = (self.run.done(), plan.games.unwrap_or(u64::MAX));
            let next = games.fetch_update(Relaxed, Relaxed, |it| (it < most).then(|| it + 1));
            let Ok(game) = next else { break };
            // The step falls in a straight line to 0, over the earlier games and all that this run will have.
            let expected = plan.games.map_or((game + 1) as f64 / done.max(1e-12), |it| it as f64);
            let share = expected / (plan.earlier_games as f64 + expected);
            let rate = learning_rate * (share * (1.0 - done)) as f32;
            let seed = derived_seed(plan.seed, &[plan.earlier_games + game]);
            if let Some(ending) = play(trainer, &mut Xoshiro256PlusPlus::seed_from_u64(seed))? {
                let plies = trainer.learn(ending, rate).map_err(Error::Setting)?;
                self.plies.fetch_add(plies as u64, Relaxed);
            } else {
                // A game that was cut off does not count.
                games.fetch_sub(1, Relaxed);
            }
        }
        Ok(())
    }
}
