//! The public face of the search.

use std::fmt;
use std::ops::RangeInclusive;

use num_traits::ToPrimitive;

use super::interval::Interval;
use super::probe::TableView;
use super::root::Root;
use super::worker::{Frames, Worker};
use crate::engine::{Budget, Engine, Features, Goal, Halt, Report, Request, Settings, deepening};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{KeyMethods, Keyed, Position};
use crate::limits::Limits;
use crate::observe::{Fact, Observer, Pruning, Stats};
use crate::order::{MoveOrderer, Unordered};
use crate::score::Value;
use crate::table::Table;

/// How an [`Expectimax`] prunes. All three algorithms find exactly the same value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChancePruning {
    /// Plain expectiminimax: every move and every outcome, down to the horizon.
    None,
    /// Alpha-beta where a player moves, and Ballard's Star1 at a chance node: the search stops once the
    /// remaining outcomes could not bring the mean into the window, however they turned out.
    Star1,
    /// Ballard's Star2: like Star1, but first probes a single move for each outcome, which often gives
    /// a cutoff. It needs an orderer that puts good moves first.
    #[default]
    Star2,
}

impl fmt::Display for ChancePruning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "expectimax",
            Self::Star1 => "star1",
            Self::Star2 => "star2",
        })
    }
}

/// Searches a game with dice: a player takes the best move, and a
/// [chance node](Position::is_chance) is worth the mean of its outcomes.
///
/// `Expectimax` takes the same evaluators, orderers and [`Limits`] as a [`Searcher`](crate::Searcher).
/// Since values are averaged, every value is a [`Value::Score`](crate::Value::Score) in `f64`, and a
/// win is just the highest score. A roll counts as a ply.
///
/// ```
/// use plyward::games::tree::{Estimates, Tree};
/// use plyward::{Expectimax, Limits, Value};
///
/// // Take 3 for sure, or toss a coin for 0 or 8.
/// let tree: Tree<f64> = "[3, ?[0,8]]".parse()?;
/// let report = Expectimax::new(Estimates::new(), 0.0..=8.0).search(&mut tree.root(), &Limits::new())?;
/// assert_eq!((report.best_move, report.value), (Some(2), Some(Value::Score(4.0))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Expectimax<P: Position, E, O = Unordered> {
    evaluator: E,
    orderer: O,
    /// From the first player's loss to the first player's win.
    utilities: Interval,
    pruning: ChancePruning,
    /// Only the settings of deepening, multi-PV and the table's depths are read.
    settings: Settings,
    table: Option<(Table, KeyMethods<P>)>,
    frames: Frames<P::Move>,
}

impl<P: Position, E: Evaluator<P>> Expectimax<P, E> {
    /// An engine with [Star2](ChancePruning::Star2) and deepening, no ordering and no table.
    ///
    /// `utilities` is the range from the value of a loss to the value of a win, for the first player,
    /// as in `-1.0..=1.0`. The second player's range is its negation. Every score must lie within the
    /// range, and the more of it the scores use, the more is pruned.
    pub fn new(evaluator: E, utilities: RangeInclusive<E::Score>) -> Self {
        let [low, high] =
            [utilities.start(), utilities.end()].map(|end| end.to_f64().unwrap_or(f64::NAN) + 0.0);
        Self {
            evaluator,
            orderer: Unordered::new(),
            utilities: Interval { low, high },
            pruning: ChancePruning::default(),
            settings: Settings::new(),
            table: None,
            frames: Vec::new(),
        }
    }
}

impl<P: Position, E: Evaluator<P>, O: MoveOrderer<P>> Expectimax<P, E, O> {
    /// Replaces the orderer. The orderer ranks the players' moves; a roll's outcomes stay as listed.
    pub fn orderer<N: MoveOrderer<P>>(self, orderer: N) -> Expectimax<P, E, N> {
        let Self { evaluator, utilities, pruning, settings, table, frames, .. } = self;
        Expectimax { evaluator, orderer, utilities, pruning, settings, table, frames }
    }

    /// Chooses the algorithm.
    pub fn pruning(self, pruning: ChancePruning) -> Self {
        Self { pruning, ..self }
    }

    /// Turns iterative deepening on or off, like [`Settings::deepening`](crate::Settings::deepening).
    pub fn deepening(self, deepening: bool) -> Self {
        Self { settings: Settings { deepening, ..self.settings }, ..self }
    }

    /// Sets the plies between iterations, like [`Settings::depth_step`](crate::Settings::depth_step).
    /// Where every move comes with a roll, 2 deepens by whole turns.
    pub fn depth_step(self, depth_step: u16) -> Self {
        Self { settings: Settings { depth_step, ..self.settings }, ..self }
    }

    /// Sets how many best lines are found, like [`Settings::multi_pv`](crate::Settings::multi_pv).
    pub fn multi_pv(self, multi_pv: usize) -> Self {
        Self { settings: Settings { multi_pv, ..self.settings }, ..self }
    }

    /// Keeps the table's deeper results from changing a value, like
    /// [`Settings::equal_depth_only`](crate::Settings::equal_depth_only). Mirror images then do
    /// not share their [key](Keyed::canonical_key), as their means may be rounded differently.
    pub fn equal_depth_only(self, equal_depth_only: bool) -> Self {
        Self { settings: Settings { equal_depth_only, ..self.settings }, ..self }
    }

    /// Adds a transposition table of at most `bytes`, or removes it if `bytes` is 0.
    ///
    /// # Errors
    /// As for [`Searcher::table`](crate::Searcher::table).
    pub fn table(self, bytes: usize) -> Result<Self, Error>
    where
        P: Keyed,
    {
        self.table_with(KeyMethods::OF_GAME, bytes)
    }

    pub(crate) fn table_with(mut self, keys: KeyMethods<P>, bytes: usize) -> Result<Self, Error> {
        // The old table goes first, so that the two never need memory together.
        self.table = None;
        self.table = Table::new(bytes)?.map(|table| (table, keys));
        Ok(self)
    }

    /// Finds the best move within the limits, and with no limits the value under perfect play. The
    /// position is left as it was.
    ///
    /// The principal variation follows the likeliest outcome of each roll, and ends where the table
    /// gave the value. If the root itself is a roll, the report has a value and no best move.
    ///
    /// # Errors
    /// If a roll's probabilities do not add up, a score lies outside the utilities, or any other
    /// [`Error`] occurs.
    pub fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, f64>, Error> {
        self.run(position, limits, Request::new(Goal::Search))
    }

    /// Like [`search`](Self::search), and shows every node to `observer`.
    pub fn observe(
        &mut self,
        position: &mut P,
        limits: &Limits,
        observer: &mut dyn Observer<P, f64>,
    ) -> Result<Report<P::Move, f64>, Error> {
        let request = Request { observer: Some(observer), ..Request::new(Goal::Search) };
        self.run(position, limits, request)
    }

    /// Resets the engine: the table and the orderer forget everything.
    pub fn clear(&mut self) {
        self.orderer.clear();
        self.table.iter_mut().for_each(|(table, _)| table.clear());
    }

    /// The evaluator. After changing how it scores, call [`clear`](Self::clear).
    pub fn evaluator_mut(&mut self) -> &mut E {
        &mut self.evaluator
    }

    pub(crate) fn made_exact(self) -> Self {
        let has_table = self.table.is_some();
        self.equal_depth_only(has_table)
    }

    pub(crate) fn utilities(&self) -> RangeInclusive<f64> {
        self.utilities.low..=self.utilities.high
    }
}

impl<P: Position, E: Evaluator<P>, O: MoveOrderer<P>> Engine<P> for Expectimax<P, E, O> {
    type Score = f64;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, f64>, Error> {
        Self::search(self, position, limits)
    }

    /// A solve is an ordinary search, which ends when its value is proven.
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        Request { goal, progress, observer }: Request<'_, P, f64>,
    ) -> Result<Report<P::Move, f64>, Error> {
        if goal == Goal::SolveWeakly {
            return Err(Error::setting(
                "--weak finds who wins, and with dice there is only an expected value: leave it out",
            ));
        }
        let Self { evaluator, orderer, utilities, pruning, settings, table, frames } = self;
        let (settings, budget) = (&settings.within(limits), Budget::new(limits));
        limits.validate()?;
        let Interval { low, high } = *utilities;
        if !(low.is_finite() && high.is_finite() && low <= high) {
            return Err(Error::setting(format!(
                "the utilities must be a finite range from a loss to a win, not {low}..={high}"
            )));
        }
        settings.validate::<f64>(Features { table: table.is_some(), ..Features::default() })?;
        table.iter_mut().for_each(|(table, _)| table.grow_older());
        evaluator.set_root(position);
        orderer.search_start(position);
        let mut worker = Worker {
            evaluator,
            orderer: Some(orderer),
            observer: observer.map(|observer| observer as _),
            table: table
                .as_ref()
                .map(|(table, keys)| TableView::new(table, keys, settings.equal_depth_only)),
            utilities: *utilities,
            pruning: *pruning,
            budget,
            stats: Stats::default(),
            next_poll: 0,
            frames,
            path: Vec::new(),
            line: Vec::new(),
            probed: None,
        };
        let mut report = if let Some(outcome) = position.outcome() {
            match worker.evaluate(position, Some(outcome)) {
                Ok(found) => {
                    Report::of_finished_game(Value::Score(found.value.low), worker.take_stats())
                }
                Err(Halt::Failed(error)) => return Err(*error),
                Err(Halt::Stopped(_)) => unreachable!("evaluating polls no limit"),
            }
        } else {
            // Nobody chooses at a roll, so its progress has no move to show.
            let mut progress = progress.filter(|_| !position.is_chance());
            let show =
                &mut |so_far: &Report<_, _>| progress.iter_mut().for_each(|show| show(so_far));
            let root = &mut Root::new(&mut worker, position, limits, settings.multi_pv)?;
            deepening::run(root, settings, limits, show)?
        };
        if position.outcome().is_none() && position.is_chance() {
            // Nobody chooses here, so the line's first outcome must not pass for a move to play.
            report.lines.clear();
            report.best_move = None;
        }
        report.elapsed = budget.elapsed();
        let prunes = *pruning != ChancePruning::None;
        let pruning = if prunes { Pruning::Utilities([low, high]) } else { Pruning::Nothing };
        worker.show(position, || Fact::Concluded(report.conclusion(pruning)));
        Ok(report)
    }

    fn clear(&mut self) {
        Self::clear(self);
    }

    fn trial_start(&mut self, trial: u64) {
        self.orderer.trial_start(trial);
    }

    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.orderer.for_each_weight(visit);
    }

    fn is_exact(&self) -> bool {
        self.table.is_none() || self.settings.equal_depth_only
    }

    fn runs_on_one_thread(&self) -> bool {
        true
    }
}

impl<P: Position, E, O> fmt::Debug for Expectimax<P, E, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expectimax")
            .field("pruning", &self.pruning)
            .field("settings", &self.settings)
            .field("table_bytes", &self.table.as_ref().map_or(0, |(table, _)| table.bytes()))
            .finish_non_exhaustive()
    }
}
