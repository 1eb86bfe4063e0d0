//! The main loop of training. All threads play games with the latest model. After each round of games, the
//! first thread trains on them and on stored positions, while the others play on.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::evaluator::Estimator;
use super::learned::Learned;
use super::lookahead::Reach;
use super::replay::{Replay, Samples};
use super::trainer::Trainer;
use crate::engine::threads::{Job, run_beside};
use crate::engine::workers::{cores, derived_seed, lock};
use crate::error::Error;
use crate::limits::Limits;
use crate::limits::clock::Stopwatch;

/// The first round has so many positions. Each later one adds an eighth of all before it.
const FIRST_ROUND: usize = 200;
/// Rounds grow to this many positions, or to more if handing the weights over would cost much of the time.
const LONGEST_ROUND: usize = 20_000;
/// The games wait while this many rounds' positions are waiting for the trainer.
const MOST_ROUNDS_WAITING: usize = 4;
/// Many quick games teach most at first, and better ones later. Odd depths favour the player to move, and teach
/// far less.
const QUICK_GAMES: Reach = Reach { depth: 2, moves: 4 };
const DEEP_GAMES: Reach = Reach { depth: 4, moves: 3 };
/// Games are deep after this share of the run, once there have been enough quick ones; or while the trainer cannot
/// keep up with quick ones.
const DEEP_FROM: f64 = 0.4;
/// One quick game for each weight is enough, within these bounds: a small model soon learns all that they teach.
const ENOUGH_QUICK_GAMES: (usize, usize) = (50_000, 300_000);

/// Plays one game, and adds its positions to the samples. Returns whether it was
/// finished. Nothing else here knows the game's types.
pub(super) type Play<'a> = Box<
    dyn FnMut(&mut Estimator, Reach, &mut Xoshiro256PlusPlus, &mut Samples) -> Result<bool, Error>
        + 'a,
>;

/// The progress of a [`Learner`](super::Learner).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The number of games played in this run.
    pub games: u64,
    /// The share of the time or of the games that is used up, from 0 to 1.
    pub done: f64,
}

/// How much is to be learned, and by how many threads.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The time and the stop handle.
    pub limits: Limits,
    pub games: Option<u64>,
    pub seed: u64,
    pub jobs: usize,
}

impl Plan {
    /// Whether the time on `stopwatch` is up, or a stop was requested.
    pub fn is_cut_off(&self, stopwatch: Stopwatch) -> bool {
        self.limits.time.is_some_and(|time| stopwatch.elapsed() >= time) || self.limits.is_stopped()
    }

    /// What becomes of the `first` model. Each thread calls `new_player` once.
    pub fn run<'a>(
        &self,
        stopwatch: Stopwatch,
        first: &Learned,
        new_player: &(dyn Fn() -> Play<'a> + Sync),
        report: &mut dyn FnMut(Progress),
    ) -> Result<Learned, Error> {
        self.limits.validate_for_any_engine()?;
        let (known, no_samples) = (&first.knowledge, Samples::new(&first.knowledge.layout));
        let run = &Run {
            plan: self,
            stopwatch,
            earlier_games: known.games,
            quick_games: known.weights.len().clamp(ENOUGH_QUICK_GAMES.0, ENOUGH_QUICK_GAMES.1)
                as u64,
            longest_round: LONGEST_ROUND
                .max(known.weights.len() / 64)
                .min(no_samples.capacity() / 8),
            games: AtomicU64::new(0),
            shared: Mutex::new(Shared { latest: first.clone(), waiting: no_samples, error: None }),
            has_ended: AtomicBool::new(false),
        };
        let mut state = TrainingState {
            trainer: Trainer::new(known.clone()),
            replay: Replay::new(&known.layout),
            random: Xoshiro256PlusPlus::seed_from_u64(derived_seed(self.seed, &[known.games, 0])),
            done: 0.0,
        };
        let helper = |_| Box::new(|| run.play(new_player(), &mut |_| ())) as Job<'_>;
        let end = &|| run.has_ended.store(true, Relaxed);
        let main = &mut || {
            run.play(new_player(), &mut |waiting| {
                if waiting >= run.longest_round.min(FIRST_ROUND + state.replay.count() / 8) {
                    report(run.train(&mut state));
                }
            });
            // The others finish their games, and none is left waiting for the trainer.
            end();
        };
        run_beside((1..cores(self.jobs)).map(helper).collect(), main, end)?;
        lock(&run.shared).error.take().map_or(Ok(()), Err)?;
        report(run.train(&mut state));
        Ok(lock(&run.shared).latest.clone())
    }
}

/// A plan that is under way.
struct Run<'a> {
    plan: &'a Plan,
    stopwatch: Stopwatch,
    earlier_games: u64,
    /// The fewest games before the deep ones.
    quick_games: u64,
    longest_round: usize,
    /// The games that have been begun.
    games: AtomicU64,
    shared: Mutex<Shared>,
    has_ended: AtomicBool,
}

struct Shared {
    latest: Learned,
    /// The positions of the games that have ended since the trainer last took them.
    waiting: Samples,
    error: Option<Error>,
}

/// What the first thread keeps from one round to the next.
struct TrainingState {
    trainer: Trainer,
    replay: Replay,
    random: Xoshiro256PlusPlus,
    /// The share of the run that was done when this round began.
    done: f64,
}

impl Run<'_> {
    fn done(&self) -> f64 {
        let done = match self.plan.limits.time {
            Some(time) => self.stopwatch.elapsed().div_duration_f64(time),
            None => self.games.load(Relaxed) as f64 / self.plan.games.unwrap_or(0) as f64,
        };
        done.min(1.0)
    }

    /// Plays games until the run is over. Before each, it tells `between_games` how many positions are waiting.
    fn play(&self, mut play: Play<'_>, between_games: &mut dyn FnMut(usize)) {
        let first = lock(&self.shared).latest.clone();
        let (mut samples, mut estimator) =
            (Samples::new(&first.knowledge.layout), Estimator::new(first));
        let most_games = self.plan.games.unwrap_or(u64::MAX);
        while !self.has_ended.load(Relaxed) && !self.plan.is_cut_off(self.stopwatch) {
            let waiting = lock(&self.shared).waiting.len();
            between_games(waiting);
            let rounds_waiting = {
                let shared = lock(&self.shared);
                estimator.change_to(&shared.latest);
                shared.waiting.len() / self.longest_round
            };
            if rounds_waiting >= MOST_ROUNDS_WAITING {
                std::thread::sleep(Duration::from_millis(1));
                continue;
            }
            let next = |games: u64| (games < most_games).then(|| games + 1);
            let Ok(game) = self.games.fetch_update(Relaxed, Relaxed, next) else { break };
            let seed = derived_seed(self.plan.seed, &[self.earlier_games + game]);
            let is_late = self.earlier_games + game >= self.quick_games && self.done() >= DEEP_FROM;
            let reach = if is_late || rounds_waiting > 1 { DEEP_GAMES } else { QUICK_GAMES };
            samples.clear();
            match play(
                &mut estimator,
                reach,
                &mut Xoshiro256PlusPlus::seed_from_u64(seed),
                &mut samples,
            ) {
                Ok(true) => lock(&self.shared).waiting.append(&mut samples),
                Ok(false) => _ = self.games.fetch_sub(1, Relaxed),
                Err(error) => {
                    lock(&self.shared).error.get_or_insert(error);
                    self.has_ended.store(true, Relaxed);
                }
            }
        }
    }

    /// Trains on the positions that are waiting, and hands the new model to the games.
    fn train(&self, state: &mut TrainingState) -> Progress {
        let TrainingState { trainer, replay, random, .. } = state;
        let fresh = lock(&self.shared).waiting.take();
        let (games, done) = (self.games.load(Relaxed), self.done());
        // The learning rate falls in a straight line to 0, over the earlier games and all that this run will have.
        let expected = self.plan.games.map_or(games as f64 / done.max(1e-12), |it| it as f64);
        let share = expected / (self.earlier_games as f64 + expected);
        let rate = share * (1.0 - std::mem::replace(&mut state.done, done));
        trainer.train(&replay.batch(&fresh, random), rate as f32);
        let learned = trainer.learned(games);
        lock(&self.shared).latest = learned;
        Progress { games, done }
    }
}
