//! Runs contenders on the same positions.

use std::fmt;

use super::benchmark::Benchmark;
use super::summary::Summary;
use super::tally::Tally;
use super::trial::Trial;
use crate::engine::workers::in_order;
use crate::engine::{Engine, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::order::Perfect;
use crate::score::Score;
use crate::search::Searcher;

/// Named contenders, to be run on the same positions within the same limits. See the
/// [module's example](super).
///
/// Every run starts from fresh state, and the counts do not depend on the number of threads.
/// Contenders must find equal values, though not equal moves. A contender whose settings may change the
/// value is flagged instead: selective search, null moves, or a table without
/// [`equal_depth_only`](Settings::equal_depth_only). Contenders take turns at going first, so that
/// their times can be compared too.
///
/// MTD(f), SSS* and DUAL* keep leaves in the table unless told otherwise, and that alone saves
/// evaluations. To compare them with another algorithm, give all the same
/// [`table_from_depth`](Settings::table_from_depth).
#[must_use]
pub struct Comparison<'a, P: Position, S> {
    pub(super) limits: Limits,
    pub(crate) contenders: Vec<ComparisonContender<'a, P, S>>,
    pub(crate) baseline: Baseline<'a, P, S>,
    /// The depth at which moves have their true values, and an engine that values every move.
    pub(crate) judge: Option<(u16, Build<'a, P, S>)>,
    jobs: usize,
}

pub(crate) type Build<'a, P, S> =
    Box<dyn Fn() -> Result<Box<dyn Engine<P, Score = S> + 'a>, Error> + Sync + 'a>;

pub(crate) struct ComparisonContender<'a, P: Position, S> {
    pub name: String,
    pub build: Build<'a, P, S>,
    pub is_explained: bool,
    /// Only with the first one's evaluator must it find the first one's values.
    pub has_other_evaluator: bool,
}

/// Where the size of the minimal tree comes from.
pub(crate) enum Baseline<'a, P: Position, S> {
    None,
    Uniform(u32),
    Perfect(Build<'a, P, S>),
}

fn boxed<'a, P: Position, N: Engine<P> + 'a>(
    build: impl Fn() -> Result<N, Error> + Sync + 'a,
) -> Build<'a, P, N::Score> {
    Box::new(move || Ok(Box::new(build()?)))
}

impl<'a, P: Position + 'a, S: Score> Comparison<'a, P, S> {
    /// A comparison without contenders. Limit it by depth, so that all contenders do the same job.
    pub fn new(limits: Limits) -> Self {
        Self { limits, contenders: Vec::new(), baseline: Baseline::None, judge: None, jobs: 0 }
    }

    /// Adds a contender. `build` makes a new [`Engine`] for every run. The first contender is the one
    /// that the others are measured against.
    ///
    /// `build` returns a `Result` because [`table`](Searcher::table) does: write `|| Ok(searcher)` without
    /// a table, and `|| searcher.table(bytes)` with one.
    pub fn contender<N: Engine<P, Score = S> + 'a>(
        self,
        name: impl Into<String>,
        build: impl Fn() -> Result<N, Error> + Sync + 'a,
    ) -> Self {
        self.add(name.into(), boxed(build), false)
    }

    /// Like [`contender`](Self::contender), and also finds where its cost goes, by searching each
    /// position a second time under observation. If the first contender is explained too, the
    /// summary says why the two differ. The searcher must have one thread.
    ///
    /// ```
    /// use plyward::games::tree::{Estimates, Synthetic};
    /// use plyward::lab::{Cause, Comparison};
    /// use plyward::{Limits, Searcher, order::Perfect};
    ///
    /// let summary = Comparison::new(Limits::new().depth(4))
    ///     .explained("none", || Ok(Searcher::new(Estimates::new())))
    ///     .explained("perfect", || Ok(Searcher::new(Estimates::new()).orderer(Perfect::new())))
    ///     .run(&[Synthetic::new().root()?])?;
    /// let perfect = &summary.standings[1];
    /// assert_eq!(perfect.breakdown.as_ref().unwrap().wasted(), 0.0);
    /// assert_eq!(perfect.cause, Some(Cause::Waste));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explained<N: Engine<P, Score = S> + 'a>(
        self,
        name: impl Into<String>,
        build: impl Fn() -> Result<N, Error> + Sync + 'a,
    ) -> Self {
        self.add(name.into(), boxed(build), true)
    }

    fn add(mut self, name: String, build: Build<'a, P, S>, is_explained: bool) -> Self {
        self.contenders.push(ComparisonContender {
            name,
            build,
            is_explained,
            has_other_evaluator: false,
        });
        self
    }

    /// Takes the minimal tree from Knuth's formula. The formula is right if every node has `width` moves
    /// and no line ends early.
    pub fn uniform_baseline(mut self, width: u32) -> Self {
        self.baseline = Baseline::Uniform(width);
        self
    }

    /// Takes the minimal tree from alpha-beta with the [`Perfect`] orderer and no table. This costs
    /// several ordinary searches, and a contender with a table may well beat it.
    ///
    /// `evaluator` makes an evaluator for each run: pass `|| my_evaluator`, or `MyEvaluator::new`.
    pub fn perfect_baseline<E: Evaluator<P, Score = S> + 'a>(
        mut self,
        evaluator: impl Fn() -> E + Sync + 'a,
    ) -> Self {
        let settings = || Settings::new().deepening(false);
        let build =
            move || Ok(Searcher::new(evaluator()).orderer(Perfect::new()).settings(settings()));
        self.baseline = Baseline::Perfect(boxed(build));
        self
    }

    /// Also measures how often each contender picks a best move. The best moves come from a search to
    /// `depth`, with an evaluator from `evaluator`; [`MAX_PLY`](crate::MAX_PLY) means the end
    /// of the game.
    ///
    /// Under a limit on time or nodes, the deeper search may take 20 times the limit, and at least 2 seconds
    /// or ten million nodes. The comparison fails if that is not enough.
    pub fn accuracy<E: Evaluator<P, Score = S> + 'a>(
        mut self,
        depth: u16,
        evaluator: impl Fn() -> E + Sync + 'a,
    ) -> Self {
        let settings = || Settings::new().deepening(false).multi_pv(usize::MAX);
        self.judge =
            Some((depth, boxed(move || Ok(Searcher::new(evaluator()).settings(settings())))));
        self
    }

    /// Runs at most this many trials at once. The default, 0, uses every core. Without the
    /// `parallel` feature, trials run one at a time.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Runs every contender on every position.
    ///
    /// # Errors
    /// If a search fails, two exact contenders disagree, or there is nothing to compare.
    pub fn run(&self, positions: &[P]) -> Result<Summary, Error>
    where
        P: Clone + Sync,
    {
        if positions.is_empty() {
            return Err(Error::Setting("a comparison needs at least one position".into()));
        }
        let mut tally = self.tally();
        self.stream((0..).zip(positions.iter().cloned()), |trial| tally.add(&trial))?;
        Ok(tally.summary())
    }

    /// An empty tally for these contenders, to fill from [`stream`](Self::stream).
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::new(self.contenders.iter().map(|it| it.name.clone()));
        tally.depth = self.limits.depth;
        match self.baseline {
            Baseline::Uniform(width) => tally.uniform_width(width),
            _ => tally,
        }
    }

    /// Runs a trial on each numbered position, and hands the trials to `finished`
    /// in the same order as soon as they are ready. A stop handle in the limits ends it early,
    /// without the trials that were under way.
    ///
    /// # Errors
    /// The first error of a trial or of `finished`.
    pub fn stream<X: From<Error> + Send>(
        &self,
        trials: impl Iterator<Item = (u64, P)> + Send,
        finished: impl FnMut(Trial) -> Result<(), X> + Send,
    ) -> Result<(), X> {
        if self.contenders.is_empty() {
            return Err(Error::Setting("a comparison needs at least one contender".into()).into());
        }
        let trial = |(index, mut position): (u64, P)| Ok(self.trial(index, &mut position)?);
        in_order(self.jobs, trials, trial, finished)
    }

    /// One benchmark for each contender, for criterion's `iter_custom` or any other harness.
    ///
    /// ```
    /// # use plyward::games::tictactoe::{Lines, TicTacToe};
    /// # use plyward::{Limits, Searcher, lab::Comparison, order::Killers};
    /// fn orderers(criterion: &mut criterion::Criterion) {
    ///     let comparison = Comparison::new(Limits::new())
    ///         .contender("none", || Ok(Searcher::new(Lines::new())))
    ///         .contender("killers", || Ok(Searcher::new(Lines::new()).orderer(Killers::new())));
    ///     for mut benchmark in comparison.benchmarks(&[TicTacToe::new()]).unwrap() {
    ///         criterion.bench_function(&benchmark.name(), |b| b.iter_custom(|n| benchmark.time(n)));
    ///     }
    /// }
    /// ```
    ///
    /// # Errors
    /// If a contender cannot be built.
    pub fn benchmarks(&self, positions: &[P]) -> Result<Vec<Benchmark<'a, P, S>>, Error>
    where
        P: Clone,
    {
        let benchmark =
            |ComparisonContender { name, build, .. }: &ComparisonContender<'a, P, S>| {
                let engine = build().map_err(Error::of_contender(name))?;
                Ok(Benchmark::new(name, engine, positions, &self.limits))
            };
        self.contenders.iter().map(benchmark).collect()
    }
}

impl<P: Position, S> fmt::Debug for Comparison<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&String> = self.contenders.iter().map(|it| &it.name).collect();
        f.debug_struct("Comparison")
            .field("contenders", &names)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
