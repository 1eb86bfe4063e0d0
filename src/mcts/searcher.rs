//! The public face of Monte Carlo tree search.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::growth::{Grown, Job, Progress, Setup};
use super::reporting;
use super::scale::Scale;
use super::tally::Verdict;
use super::tree::Tree;
use crate::chance::Roll;
use crate::engine::{Budget, Engine, Goal, Report, Request, Stop, threads};
use crate::error::Error;
use crate::eval::{Evaluator, InFloats};
use crate::game::{Keyed, Position};
use crate::limits::Limits;
use crate::observe::Stats;
use crate::order::MoveOrderer;

const DEFAULT_BYTES: usize = 64 << 20;

/// Runs the jobs of a search. It hides the bounds that only threads need.
type RunAll<P> = fn(Vec<Job<'_, P>>, &mut P, Progress<'_, P>) -> Result<Vec<Grown>, Error>;

/// Monte Carlo tree search: an [`Engine`] that needs nothing but the rules. It plays many random games,
/// called playouts, and spends more and more of them on the moves that do well.
///
/// ```
/// use plyward::games::connect4::ConnectFour;
/// use plyward::{Limits, Mcts};
///
/// let report = Mcts::new().search(&mut ConnectFour::new(), &Limits::new().playouts(5_000))?;
/// for visits in &report.visits {
///     println!("{}: {} playouts, mean result {:.2}", visits.mv, visits.count, visits.mean);
/// }
/// assert_eq!(report.best_move, Some(4));
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// A score is a mean result, from −1 for a loss to 1 for a win. Wins, losses and draws that the tree
/// proves are propagated towards the root, and a proof at the root ends the search. Extra turns and
/// [chance](Position::is_chance) need no setting. The same seed gives the same search on one thread.
#[must_use]
pub struct Mcts<P: Position> {
    setup: Setup<P>,
    winning_score: Option<f64>,
    bytes: usize,
    threads: usize,
    run_all: RunAll<P>,
    seed: u64,
    generator: Xoshiro256PlusPlus,
    /// A tree for each thread, or none before the first search.
    trees: Vec<Tree<P::Move>>,
}

impl<P: Position> Mcts<P> {
    /// UCT with random playouts, on one thread, in at most 64 MiB.
    pub fn new() -> Self {
        Self {
            setup: Setup {
                exploration: None,
                playout_plies: None,
                key: None,
                evaluator: None,
                orderer: None,
            },
            winning_score: None,
            bytes: DEFAULT_BYTES,
            threads: 1,
            run_all: |mut jobs, position, progress| {
                Ok(vec![jobs.remove(0).run(position, progress)?])
            },
            seed: 1,
            generator: Xoshiro256PlusPlus::seed_from_u64(1),
            trees: Vec::new(),
        }
    }

    /// Any change of setting outdates the trees.
    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self.trees.clear();
        self.clear();
        self
    }

    /// Sets the seed of all random numbers. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }

    /// The most bytes that the tree may take, on all threads together. Memory is allocated as needed.
    /// Once it is used up, the search goes on without growing the tree.
    pub fn memory(self, bytes: usize) -> Self {
        self.with(|it| it.bytes = bytes)
    }

    /// Keeps the tree from move to move: a search starts from the last search's subtree for the new
    /// position, which is found by its key.
    pub fn keep_tree(self) -> Self
    where
        P: Keyed,
    {
        self.keep_tree_by(Some(P::key))
    }

    pub(crate) fn keep_tree_by(self, key: Option<fn(&P) -> u64>) -> Self {
        self.with(|it| it.setup.key = key)
    }

    /// The exploration constant: how much the search favours the least visited moves. The default is 1.2,
    /// or 0.25 with an evaluator.
    pub fn exploration(self, weight: f64) -> Self {
        self.with(|it| it.setup.exploration = Some(weight))
    }

    /// Stops a playout after this many random plies. The default is 1,000, or 0 with an evaluator. The
    /// result is then the evaluator's score, or a draw if there is no evaluator.
    pub fn playout_plies(self, plies: u32) -> Self {
        self.with(|it| it.setup.playout_plies = Some(plies))
    }

    /// Uses an evaluator instead of random play. Each thread of each search calls `make`.
    ///
    /// The evaluator's relevant moves and the wins and losses of its bounds are used too. Its scores may
    /// be in any unit: they are scaled by their mean magnitude, unless you give a
    /// [`winning_score`](Self::winning_score).
    pub fn evaluator<E>(self, make: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P> + 'static,
    {
        self.with(|it| it.setup.evaluator = Some(Box::new(move || Box::new(InFloats(make())))))
    }

    /// The evaluator's score that is as good as a win. Smaller scores count in proportion, so 1 suits an
    /// evaluator that already estimates the mean result.
    pub fn winning_score(self, score: f64) -> Self {
        self.with(|it| it.winning_score = Some(score))
    }

    /// Lets an orderer say which moves deserve the first playouts. Each thread of each search calls
    /// `make`. The orderer is called once for each node and gets no feedback about cutoffs, so it cannot
    /// rely on learning from them.
    pub fn orderer<O>(self, make: impl Fn() -> O + Send + Sync + 'static) -> Self
    where
        O: MoveOrderer<P> + 'static,
    {
        self.with(|it| it.setup.orderer = Some(Box::new(move || Box::new(make()))))
    }

    /// Searches on `count` threads. Each grows a tree of its own, and the report adds them up.
    pub fn threads(self, count: usize) -> Self
    where
        P: Position<Move: Send> + Clone + Send,
    {
        self.with(|it| (it.threads, it.run_all) = (count, run_on_threads))
    }

    /// Finds the best move within the limits. The position is left as it was.
    ///
    /// The report has [`visits`](Report::visits), a line for each move that was tried, and no iterations.
    /// Its depth is the length of its principal variation. A depth limit ends the search when the tree
    /// would outgrow that depth, so prefer [`Limits::playouts`] or a time limit. If the root is a roll,
    /// the report has a value and no best move.
    ///
    /// # Errors
    /// If a setting is out of range, or the game or evaluator breaks a rule: see [`Error`].
    pub fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, f64>, Error> {
        self.run(position, limits, Request::new(Goal::Search))
    }

    fn grow(
        &mut self,
        position: &mut P,
        limits: &Limits,
        budget: Budget<'_>,
        progress: Progress<'_, P>,
    ) -> Result<Report<P::Move, f64>, Error> {
        let Self { setup, threads, generator, trees, .. } = self;
        let (bytes, scale) = (self.bytes / *threads, Scale::new(self.winning_score));
        trees.resize_with(*threads, || Tree::new(bytes, scale));
        let (is_over, nodes_left) = (&AtomicBool::new(false), &AtomicU64::new(0));
        let (mut budget, count) = (budget, *threads as u64);
        let helpers_budget = budget.share(nodes_left);
        let playouts = limits.playouts.unwrap_or(u64::MAX);
        let jobs = (0..).zip(&mut *trees).map(|(place, tree)| Job {
            setup,
            limits,
            tree,
            budget: if place == 0 { budget } else { helpers_budget },
            playouts: playouts / count + u64::from(place < playouts % count),
            seed: generator.next_u64(),
            is_main: place == 0,
            is_over,
        });
        let grown = (self.run_all)(jobs.collect(), position, progress)?;
        let stop = grown.iter().find_map(|(_, stop)| *stop).unwrap_or(Stop::Proven);
        let roll = position.is_chance().then(|| Roll::of(position)).transpose()?;
        let mut report = reporting::report(trees, roll.as_ref().map(Roll::probabilities), stop);
        grown.iter().for_each(|(stats, _)| report.stats += stats);
        Ok(report)
    }

    fn validate(&self, limits: &Limits) -> Result<(), Error> {
        limits.validate_at_full_strength()?;
        threads::validate(self.threads)?;
        Err(Error::setting(match (self.setup.exploration, self.winning_score) {
            (Some(weight), _) if !(0.0..=1e6).contains(&weight) => {
                format!("the exploration must be from 0 to a million, not {weight}")
            }
            (_, Some(score)) if !(score > 0.0 && score.is_finite()) => {
                format!("the winning score must be finite and above 0, not {score}")
            }
            (_, Some(_)) if self.setup.evaluator.is_none() => {
                "a winning score needs an evaluator".into()
            }
            _ => return Ok(()),
        }))
    }

    /// Resets the engine: it forgets its tree, and its random numbers start again from the seed.
    pub fn clear(&mut self) {
        self.generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for tree in &mut self.trees {
            tree.nodes.clear();
            tree.scale = Scale::new(self.winning_score);
        }
    }

    /// The bytes that the tree takes now, not counting any heap memory that its moves own.
    pub fn tree_bytes(&self) -> usize {
        self.trees.iter().map(Tree::bytes).sum()
    }
}

fn run_on_threads<P>(
    jobs: Vec<Job<'_, P>>,
    position: &mut P,
    progress: Progress<'_, P>,
) -> Result<Vec<Grown>, Error>
where
    P: Position<Move: Send> + Clone + Send,
{
    let is_over = jobs[0].is_over;
    let mut grown: Vec<_> = jobs.iter().map(|_| Ok(Grown::default())).collect();
    let mut work = jobs.into_iter().zip(&mut grown);
    let mut main = work.next().map(|main| (main, progress));
    let helpers = work.map(|(job, grown)| -> threads::Job<'_> {
        let mut position = position.clone();
        Box::new(move || *grown = job.run(&mut position, None))
    });
    let helpers = helpers.collect();
    let main = &mut || {
        if let Some(((job, grown), progress)) = main.take() {
            *grown = job.run(position, progress);
        }
    };
    threads::run_beside(helpers, main, &|| is_over.store(true, Relaxed))?;
    grown.into_iter().collect()
}

impl<P: Position> Engine<P> for Mcts<P> {
    type Score = f64;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, f64>, Error> {
        Self::search(self, position, limits)
    }

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, f64>,
    ) -> Result<Report<P::Move, f64>, Error> {
        let budget = Budget::new(limits);
        request.refuse_all_but_a_move()?;
        self.validate(limits)?;
        let mut report = match position.outcome() {
            Some(outcome) => {
                Report::of_finished_game(Verdict::of(outcome).reported().0, Stats::default())
            }
            None => self.grow(position, limits, budget, request.progress)?,
        };
        report.elapsed = budget.elapsed();
        Ok(report)
    }

    fn clear(&mut self) {
        Self::clear(self);
    }

    fn trial_start(&mut self, trial: u64) {
        self.generator = Xoshiro256PlusPlus::seed_from_u64(self.generator.next_u64() ^ trial);
    }

    fn runs_on_one_thread(&self) -> bool {
        self.threads == 1
    }
}

impl<P: Position> Default for Mcts<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> fmt::Debug for Mcts<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mcts")
            .field("seed", &self.seed)
            .field("memory", &self.bytes)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
