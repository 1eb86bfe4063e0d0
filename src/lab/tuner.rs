//! Fits an orderer's weights to the cost of real searches.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::ratio::{Pairs, Ratio};
use super::spsa::Spsa;
use super::trial::search_afresh;
use super::workers::on_all_cores;
use crate::engine::{Engine, Limits, StopHandle};
use crate::error::Error;
use crate::game::Position;
use crate::order::Weights;

/// One test position for so many steps, within these bounds for each game.
const STEPS_FOR_EACH_TEST: u64 = 10;
const FEWEST_TESTS: u64 = 30;
const MOST_TESTS: u64 = 1000;
/// A trial run takes this share of the time, to learn how many steps fit into the rest.
const TRIAL_SHARE: u32 = 30;

/// One thread's engine and positions for one game, without their types.
trait Workload {
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32));
    /// The cost of searching the position with this seed.
    fn cost(&mut self, seed: u64, limits: &Limits) -> Result<u64, Error>;
}

struct Searches<N, F> {
    engine: N,
    depth: u16,
    sample: F,
}

impl<P: Position, N: Engine<P>, F: Fn(u64) -> Result<P, Error>> Workload for Searches<N, F> {
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.engine.for_each_weight(visit);
    }

    fn cost(&mut self, seed: u64, limits: &Limits) -> Result<u64, Error> {
        let limits = limits.clone().depth(self.depth);
        let mut position = (self.sample)(seed)?;
        let stats =
            search_afresh(&mut self.engine, seed, &mut position, &limits).map_err(blame)?.stats;
        Ok(stats.evaluations + stats.ordering_evaluations)
    }
}

type Build<'a> = Box<dyn Fn() -> Result<Box<dyn Workload + 'a>, Error> + Sync + 'a>;
/// The cost of the position with some number, under some weights.
type Cost<'a> = &'a mut dyn FnMut(u64, &[f32]) -> Result<u64, Error>;

/// Fits an orderer's [weights](crate::MoveOrderer::for_each_weight) to the cost of real searches:
/// their evaluations and ordering evaluations.
///
/// ```
/// use plyward::games::kalah::{Kalah, Stores};
/// use plyward::lab::{Tuner, opening};
/// use plyward::{Searcher, order::Auto};
///
/// // The weight of this signal has the wrong sign: the pits near the store are the good ones.
/// let orderer = || Auto::empty().signal("pit", -0.3, |_: &Kalah, &pit: &u8| f32::from(pit));
/// let tuning = Tuner::new()
///     .game(5, || Ok(Searcher::new(Stores::new()).orderer(orderer())), |seed| Ok(opening(&Kalah::new(), 6, seed).0))
///     .steps(100) // Without this, it takes about a minute.
///     .run()?;
/// assert!(tuning.weights.get("pit") > Some(0.0) && tuning.ratio.value < 0.8);
/// let tuned = tuning.weights.apply(orderer())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Tuner<'a> {
    games: Vec<Build<'a>>,
    steps: Option<u64>,
    time: Duration,
    seed: u64,
    jobs: usize,
    stop: StopHandle,
}

/// What a [`Tuner`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The tuned weights.
    pub weights: Weights,
    /// Their cost over that of the starting weights, on seeds that tuning never saw. With
    /// several games, each counts alike.
    pub ratio: Ratio,
    /// The steps that were taken. Give them to [`Tuner::steps`] to get the same weights again.
    pub steps: u64,
    /// The number of positions behind the ratio.
    pub test_positions: u64,
}

impl Default for Tuner<'_> {
    fn default() -> Self {
        let time = Duration::from_secs(60);
        Self { games: Vec::new(), steps: None, time, seed: 1, jobs: 0, stop: StopHandle::new() }
    }
}

impl<'a> Tuner<'a> {
    /// A tuner without a game, which takes about a minute on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tunes on searches to `depth`, by the engines that `build` makes, of the positions that
    /// `sample` gives for each seed. Call it again to fit one set of weights to several games.
    pub fn game<P: Position, N: Engine<P> + 'a>(
        mut self,
        depth: u16,
        build: impl Fn() -> Result<N, Error> + Sync + 'a,
        sample: impl Fn(u64) -> Result<P, Error> + Clone + Sync + 'a,
    ) -> Self {
        self.games.push(Box::new(move || {
            Ok(Box::new(Searches { engine: build()?, depth, sample: sample.clone() }))
        }));
        self
    }

    /// Takes as many steps as fit into about this time.
    pub fn time(self, time: Duration) -> Self {
        Self { time, steps: None, ..self }
    }

    /// Takes this many steps, of two searches each. The result is then the same on every machine.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Chooses other positions. Steps take even seeds and the test takes odd ones, from `seed` × 2^32
    /// on, so that a comparison from a small seed meets none of them.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As for [`Comparison::jobs`](super::Comparison::jobs).
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Gives up when `handle` says so.
    pub fn stop_on(self, handle: &StopHandle) -> Self {
        Self { stop: handle.clone(), ..self }
    }

    /// Tunes, and then tests the result.
    ///
    /// # Errors
    /// If a search or the sampler fails, there is no weight to tune, the time is too short for the
    /// test alone, or a stop was requested.
    pub fn run(&self) -> Result<Tuning, Error> {
        self.run_with(|_, _| {})
    }

    /// Like [`run`](Self::run), and tells `progress` how many pairs of searches are done, of how many.
    pub fn run_with(&self, progress: impl Fn(u64, u64) + Sync) -> Result<Tuning, Error> {
        let start = self.starting_weights()?;
        let steps = self.steps.map_or_else(|| self.steps_that_fit(&start), Ok)?;
        if steps == 0 {
            return Err(Error::Setting("tuning needs at least 1 step".into()));
        }
        let games = self.games.len() as u64;
        let tests = (steps / games / STEPS_FOR_EACH_TEST).clamp(FEWEST_TESTS, MOST_TESTS) * games;
        let (done, all) = (AtomicU64::new(0), steps.saturating_add(tests));
        let advance = || progress(done.fetch_add(1, Relaxed) + 1, all);

        let spsa = Spsa::new(values_of(&start), steps, self.seed);
        self.on_threads(&start, Limits::new(), &|cost| {
            while let Some(mut step) = spsa.next() {
                let [up, down] = &step.weights;
                step.costs = Some([cost(2 * step.number, up)?, cost(2 * step.number, down)?]);
                advance();
            }
            Ok(())
        })?;
        let weights =
            Weights(start.iter().map(|(name, _)| name.into()).zip(spsa.weights()).collect());
        let ratio = self.test([&start, &weights], tests, &advance)?;
        Ok(Tuning { weights, ratio, steps, test_positions: tests })
    }

    fn starting_weights(&self) -> Result<Weights, Error> {
        let (mut all, mut fault) = (Weights::default(), None);
        for build in &self.games {
            let mut own = Weights::default();
            build().map_err(blame)?.for_each_weight(&mut |name, weight| {
                fault = fault.take().or(own.add(name, *weight).err());
            });
            own.0.retain(|(name, _)| all.get(name).is_none());
            all.0.extend(own.0);
        }
        let nothing = "there is no weight to tune: the tuner needs a game whose orderer has some, as `Auto` does";
        fault
            .or(all.0.is_empty().then(|| nothing.into()))
            .map_or(Ok(all), |why| Err(Error::Setting(why)))
    }

    /// The games take turns.
    fn game_of(&self, position: u64) -> usize {
        (position / 2 % self.games.len() as u64) as usize
    }

    /// Runs `work` on every thread, each with engines of its own. Its weights are those of `names`.
    fn on_threads(
        &self,
        names: &Weights,
        limits: Limits,
        work: &(dyn Fn(Cost<'_>) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let limits = limits.stop_on(&self.stop);
        let first_error = Mutex::new(Ok(()));
        let run = || {
            let games = self.games.iter().map(|build| build().map_err(blame));
            let mut games = games.collect::<Result<Vec<_>, _>>()?;
            work(&mut |position, values| {
                let game = &mut games[self.game_of(position)];
                game.for_each_weight(&mut |name, weight| {
                    let place = names.iter().position(|(known, _)| known == name);
                    *weight = place.map_or(*weight, |place| values[place]);
                });
                let cost = game.cost((self.seed << 32).wrapping_add(position), &limits)?;
                if self.stop.is_stopped() {
                    Err(Error::Setting("the tuning was stopped".into()))
                } else {
                    Ok(cost)
                }
            })
        };
        on_all_cores(self.jobs, &|| {
            let result = run();
            let mut first = lock(&first_error);
            *first = first.clone().and(result);
        })?;
        lock(&first_error).clone()
    }

    /// Learns from a trial run how many steps fit beside the test that must follow them.
    fn steps_that_fit(&self, start: &Weights) -> Result<u64, Error> {
        let (values, searches) = (values_of(start), AtomicU64::new(0));
        let longest_search = self.time / 2;
        let limits = Limits::new().time(longest_search);
        limits.validate().map_err(blame)?;
        let stopwatch = limits.start_stopwatch();
        self.on_threads(start, limits, &|cost| loop {
            cost(2 * searches.fetch_add(1, Relaxed), &values)?;
            if stopwatch.elapsed() >= self.time / TRIAL_SHARE {
                return Ok(());
            }
        })?;
        let spent = stopwatch.elapsed();
        let seconds_a_pair = 2.0 * spent.as_secs_f64() / searches.into_inner() as f64;
        let pairs = (self.time.saturating_sub(spent).as_secs_f64() / seconds_a_pair) as u64;
        let fewest_tests = FEWEST_TESTS * self.games.len() as u64;
        if spent >= longest_search || pairs <= fewest_tests {
            let needed = seconds_a_pair * 2.0 * fewest_tests as f64;
            return Err(Error::Setting(format!(
                "{:?} is too short for searches this deep: tuning and its test need at least {:.1} s, so allow more time or lower the depth",
                self.time,
                needed.max(0.1)
            )));
        }
        Ok((pairs / (STEPS_FOR_EACH_TEST + 1) * STEPS_FOR_EACH_TEST).min(pairs - fewest_tests))
    }

    /// The cost of the second weights over that of the first.
    fn test(
        &self,
        weights: [&Weights; 2],
        count: u64,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Ratio, Error> {
        let ([old, new], positions) =
            (weights.map(values_of), Mutex::new((0..count).map(|number| 2 * number + 1)));
        let results = Mutex::new(Vec::new());
        self.on_threads(weights[0], Limits::new(), &|cost| loop {
            let Some(position) = lock(&positions).next() else { return Ok(()) };
            let result = (position, cost(position, &old)? as f64, cost(position, &new)? as f64);
            lock(&results).push(result);
            advance();
        })?;
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|&(position, ..)| position);
        // Each game's costs are scaled to the same total, or the costliest would decide alone.
        let mut totals = vec![0.0; self.games.len()];
        results.iter().for_each(|&(position, old, _)| totals[self.game_of(position)] += old);
        let mut pairs = Pairs::default();
        for (position, old, new) in results {
            let total = f64::max(totals[self.game_of(position)], 1.0);
            pairs.add(old / total, new / total);
        }
        pairs.ratio().ok_or(Error::Setting(
            "these searches evaluate nothing, so there is no cost to tune".into(),
        ))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn values_of(weights: &Weights) -> Vec<f32> {
    weights.iter().map(|(_, weight)| weight).collect()
}

fn blame(cause: Error) -> Error {
    Error::of_contender("under tuning")(cause)
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("steps", &self.steps)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
