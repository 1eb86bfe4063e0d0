//! Fits an orderer's weights to the time of real searches.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::ratio::{Pairs, Ratio, Verdict};
use super::spsa::{Kind, Spsa};
use super::workload::{Expense, Objective, Searches, Workload, blame};
use crate::engine::Engine;
use crate::engine::workers::{lock, on_all_cores};
use crate::error::Error;
use crate::game::Position;
use crate::limits::{Limits, StopHandle};
use crate::order::Weights;
use crate::sort::sort_by;

/// One test position for so many steps, within these bounds for each game.
const STEPS_FOR_EACH_TEST: u64 = 10;
const FEWEST_TESTS: u64 = 30;
const MOST_TESTS: u64 = 1000;
/// A trial run takes this share of the time, to learn how many steps fit into the rest.
const TRIAL_SHARE: u32 = 30;
/// The depth from which `Auto` calls the evaluator.
const EVALUATING: &str = "evaluation-from-depth";

type Build<'a> = Box<dyn Fn() -> Result<Box<dyn Workload + 'a>, Error> + Sync + 'a>;
/// Searches the position with some number, under some weights.
type Search<'a> = &'a mut dyn FnMut(u64, &[f32]) -> Result<Expense, Error>;

/// Fits an orderer's [weights](crate::MoveOrderer::for_each_weight), and the depths from which it uses
/// its signals, so that real searches take the least time. Tune at a depth close to the depth used in
/// play.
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

/// What a [`Tuner`] found. Times vary, so `==` leaves them out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The tuned weights.
    pub weights: Weights,
    /// What the tuner minimised.
    pub objective: Objective,
    /// The ratio of search time with the tuned weights to that with the starting weights, on seeds that
    /// tuning never saw. Several games count equally. `None` if there is no clock.
    pub time_ratio: Option<Ratio>,
    /// The ratio of evaluations with the tuned weights to those with the starting weights, ordering
    /// evaluations included. Faster weights may need more evaluations.
    pub ratio: Ratio,
    /// The number of steps taken.
    pub steps: u64,
    /// The number of positions on which the ratios were measured.
    pub test_positions: u64,
}

impl Tuning {
    /// Whether the new weights are better than the old: by time, or with a slow evaluator by evaluations.
    pub fn verdict(&self) -> Verdict {
        match self.time_ratio {
            Some(time) if self.objective != Objective::Evaluations => time.verdict(),
            _ => self.ratio.verdict(),
        }
    }
}

impl PartialEq for Tuning {
    fn eq(&self, other: &Self) -> bool {
        let counts = |it: &Self| (it.objective, it.ratio, it.steps, it.test_positions);
        self.weights == other.weights && counts(self) == counts(other)
    }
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

    /// Adds a game to tune on. `build` makes its engines, `sample` gives a position for each seed, and
    /// each position is searched to `depth`. Call this again to fit one set of weights to several games.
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

    /// Takes this many steps, of two searches each. The tuner then minimises [counted
    /// work](Objective::Work) instead of time, so that the weights are the same on every machine.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Sets the seed that chooses the positions. Tuning steps use even seeds and the final test uses odd
    /// ones, from `seed` × 2^32 on, so a comparison with a small seed uses none of these positions.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many searches may run at once, as in [`Comparison::jobs`](super::Comparison::jobs).
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Gives up when `handle` is stopped.
    pub fn stop_on(self, handle: &StopHandle) -> Self {
        Self { stop: handle.clone(), ..self }
    }

    /// Tunes, and then tests the result.
    ///
    /// # Errors
    /// If a search or the sampler fails, there is no weight to tune, the time is too short even for the
    /// final test, or a stop was requested.
    pub fn run(&self) -> Result<Tuning, Error> {
        self.run_with(|_, _| {})
    }

    /// Like [`run`](Self::run), and calls `progress` with the number of pairs of searches done, and the
    /// total.
    pub fn run_with(&self, progress: impl Fn(u64, u64) + Sync) -> Result<Tuning, Error> {
        self.run_keeping(&mut None, progress)
    }

    /// Like [`run_with`](Self::run_with). Even if it fails, `untested` gets the weights that its steps
    /// had reached, with the number of those steps.
    pub(crate) fn run_keeping(
        &self,
        untested: &mut Option<(Weights, u64)>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Tuning, Error> {
        let old = self.starting_weights()?;
        let objective = self.objective()?;
        let (mut start, mut kinds) = (old.clone(), Vec::new());
        for (name, weight) in &mut start.0 {
            kinds.push(match kind_of(name) {
                // Beside a slow evaluator all other ordering is free, so it is used everywhere.
                Kind::Depth(least) if objective == Objective::Evaluations && name != EVALUATING => {
                    *weight = least;
                    Kind::Fixed
                }
                kind => kind,
            });
        }
        let steps = self.steps.map_or_else(|| self.steps_that_fit(&start), Ok)?;
        if steps == 0 {
            return Err(Error::Setting("tuning needs at least 1 step".into()));
        }
        let games = self.games.len() as u64;
        let tests = (steps / games / STEPS_FOR_EACH_TEST).clamp(FEWEST_TESTS, MOST_TESTS) * games;
        let (done, all) = (AtomicU64::new(0), steps.saturating_add(tests));
        let advance = || progress(done.fetch_add(1, Relaxed) + 1, all);

        let spsa = Spsa::new(values_of(&start), kinds, steps, self.seed);
        let stepped = self.on_threads(&start, Limits::new(), &|search| {
            while let Some(mut step) = spsa.next() {
                // A weight changes the time only through the counts, which have no noise.
                let is_counted = objective == Objective::Time && !step.nudges_depths;
                let measure = if is_counted { Objective::Work } else { objective };
                let [up, down] = &step.weights;
                let (up, down) = (search(2 * step.number, up)?, search(2 * step.number, down)?);
                step.costs = Some([up.by(measure), down.by(measure)]);
                advance();
            }
            Ok(())
        });
        let weights =
            Weights(start.iter().map(|(name, _)| name.into()).zip(spsa.weights()).collect());
        *untested = Some((weights.clone(), done.load(Relaxed))).filter(|(_, steps)| *steps > 0);
        stepped?;
        let expenses = self.test([&old, &weights], tests, &advance)?;
        let ratio = self.ratio(&expenses, Objective::Evaluations).ok_or(Error::setting(
            "these searches evaluate nothing, so there is no cost to tune",
        ))?;
        let time_ratio = self.ratio(&expenses, Objective::Time);
        Ok(Tuning { weights, objective, time_ratio, ratio, steps, test_positions: tests })
    }

    fn objective(&self) -> Result<Objective, Error> {
        let limits = Limits::new().stop_on(&self.stop);
        for build in &self.games {
            if !build().map_err(blame)?.has_slow_evaluator(self.seed << 32, &limits)? {
                return Ok(if self.steps.is_some() { Objective::Work } else { Objective::Time });
            }
        }
        Ok(Objective::Evaluations)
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
        match fault {
            Some(why) => Err(Error::Setting(why)),
            None if all.0.is_empty() => Err(Error::setting(nothing)),
            None => Ok(all),
        }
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
        work: &(dyn Fn(Search<'_>) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let limits = limits.stop_on(&self.stop);
        let first_error = OnceLock::new();
        let run = || {
            let games = self.games.iter().map(|build| build().map_err(blame));
            let mut games = games.collect::<Result<Vec<_>, _>>()?;
            work(&mut |position, values| {
                let game = &mut games[self.game_of(position)];
                game.for_each_weight(&mut |name, weight| {
                    let place = names.iter().position(|(known, _)| known == name);
                    *weight = place.map_or(*weight, |place| values[place]);
                });
                let expense = game.search((self.seed << 32).wrapping_add(position), &limits)?;
                if self.stop.is_stopped() {
                    return Err(Error::setting("the tuning was stopped"));
                }
                Ok(expense)
            })
        };
        on_all_cores(self.jobs, &|| {
            if let Err(error) = run() {
                first_error.get_or_init(|| error);
            }
        })?;
        first_error.into_inner().map_or(Ok(()), Err)
    }

    /// Learns from a trial run how many steps fit beside the test that must follow them.
    fn steps_that_fit(&self, start: &Weights) -> Result<u64, Error> {
        let (values, searches) = (values_of(start), AtomicU64::new(0));
        let longest_search = self.time / 2;
        let limits = Limits::new().time(longest_search);
        limits.validate().map_err(blame)?;
        let stopwatch = limits.start_stopwatch();
        self.on_threads(start, limits, &|search| loop {
            search(2 * searches.fetch_add(1, Relaxed), &values)?;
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

    /// What the old and the new weights take on each of so many unseen positions, by its number.
    fn test(
        &self,
        weights: [&Weights; 2],
        count: u64,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Vec<(u64, [Expense; 2])>, Error> {
        let [old, new] = weights.map(values_of);
        let positions = Mutex::new((0..count).map(|number| 2 * number + 1));
        let results = Mutex::new(Vec::new());
        self.on_threads(weights[0], Limits::new(), &|search| loop {
            let Some(position) = lock(&positions).next() else { return Ok(()) };
            // Whoever goes first finds the caches cold, so they take turns within each game.
            let expenses = if (position / 2 / self.games.len() as u64).is_multiple_of(2) {
                [search(position, &old)?, search(position, &new)?]
            } else {
                let first = search(position, &new)?;
                [search(position, &old)?, first]
            };
            lock(&results).push((position, expenses));
            advance();
        })?;
        let mut results = std::mem::take(&mut *lock(&results));
        sort_by(&mut results, |a, b| a.0.cmp(&b.0));
        Ok(results)
    }

    /// The new weights' expense over that of the old.
    fn ratio(&self, expenses: &[(u64, [Expense; 2])], measure: Objective) -> Option<Ratio> {
        // Each game's are scaled to the same total, or the costliest would decide alone.
        let mut totals = vec![f64::MIN_POSITIVE; self.games.len()];
        for (position, [old, _]) in expenses {
            totals[self.game_of(*position)] += old.by(measure);
        }
        let mut pairs = Pairs::default();
        for (position, [old, new]) in expenses {
            let total = totals[self.game_of(*position)];
            pairs.add(old.by(measure) / total, new.by(measure) / total);
        }
        pairs.ratio().map(|ratio| if measure == Objective::Time { ratio.of_times() } else { ratio })
    }
}

fn kind_of(name: &str) -> Kind {
    if name.ends_with("from-depth") {
        Kind::Depth(1.0)
    } else if name.ends_with("-depth") {
        Kind::Depth(0.0)
    } else {
        Kind::Weight
    }
}

fn values_of(weights: &Weights) -> Vec<f32> {
    weights.iter().map(|(_, weight)| weight).collect()
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("steps", &self.steps)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
