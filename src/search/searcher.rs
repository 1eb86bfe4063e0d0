//! The public face of the search.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use super::iteration::Iterating;
use super::listing::Stages;
use super::node::Context;
use super::probe::TableView;
use super::root::Root;
use super::threads::{Helpers, Shared, Thread, ThreadContext};
use super::worker::{Extras, Frame, NodeSettings, Types, Worker, new_stack};
use crate::engine::{
    Algorithm, Budget, Engine, Features, Goal, IterationReport, Report, Request, Settings,
    ShowProgress, Stop, deepening, threads,
};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{KeyMethods, Keyed, NullMove, Position, StagedMoves};
use crate::limits::Limits;
use crate::observe::{Fact, Observer, Pruning};
use crate::order::{MoveOrderer, Unordered};
use crate::rank::Span;
use crate::retrograde::{Endings, Lookup};
use crate::score::{Score, Value};
use crate::select::Policy;
use crate::table::{NoTable, Table, TableUse, WithTable};

/// Searches positions of one game, with an evaluator, an orderer and, optionally, a transposition table.
///
/// Keep one searcher for a whole game: the table and the orderer carry what they learn from move to move. To store a
/// searcher in a struct, box it as an [`Engine`].
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::order::{Killers, TableMove};
/// use plyward::{Algorithm, Limits, Searcher, Settings, Value};
///
/// let mut searcher = Searcher::new(Lines::new())
///     .orderer((TableMove::new(), Killers::new()))
///     .settings(Settings::new().algorithm(Algorithm::Pvs))
///     .table(1 << 20)?;
/// let report = searcher.search(&mut TicTacToe::new(), &Limits::new().depth(9))?;
/// assert_eq!((report.value, report.proven), (Some(Value::Score(0)), true));
/// # Ok::<(), plyward::Error>(())
/// ```
#[must_use]
pub struct Searcher<P: Position, E: Evaluator<P>, O = Unordered, T = NoTable> {
    evaluator: E,
    orderer: O,
    parts: Parts<P, E::Score>,
    table_use: PhantomData<T>,
}

/// The parts whose types do not change as a searcher is built up.
struct Parts<P: Position, S: Score> {
    settings: Settings,
    table: Option<Table>,
    most_table_bytes: usize,
    /// The furthest ply that a search has reached since the searcher was cleared.
    deepest_ply: u16,
    extras: Extras<P>,
    threads: usize,
    helpers: Option<Box<dyn Helpers<P, S>>>,
    stack: Vec<Frame<P::Move>>,
}

impl<P: Position, E: Evaluator<P>> Searcher<P, E> {
    /// A searcher with the default [`Settings`], no ordering and no table.
    ///
    /// A closure needs its argument's type written out, as in `|_: &MyGame| 0`: that is how the searcher learns its
    /// game. Without the type, the compiler finds no method `search`.
    pub fn new(evaluator: E) -> Self {
        let parts = Parts {
            settings: Settings::new(),
            table: None,
            most_table_bytes: 0,
            deepest_ply: 0,
            extras: Extras::NONE,
            threads: 1,
            helpers: None,
            stack: new_stack(),
        };
        Self { evaluator, orderer: Unordered::new(), parts, table_use: PhantomData }
    }
}

impl<P: Position, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>> Searcher<P, E, O, T> {
    /// Replaces the orderer. Pass a tuple to use several.
    pub fn orderer<N: MoveOrderer<P>>(self, orderer: N) -> Searcher<P, E, N, T> {
        Searcher { evaluator: self.evaluator, orderer, parts: self.parts, table_use: PhantomData }
    }

    /// Replaces the settings.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.parts.settings = settings;
        self
    }

    /// Adds a transposition table of at most `bytes`, or removes it if `bytes` is 0.
    ///
    /// # Errors
    /// If the size is below 64 bytes, above [`MAX_TABLE_BYTES`](crate::MAX_TABLE_BYTES), or more
    /// than the machine can provide.
    pub fn table(mut self, bytes: usize) -> Result<Searcher<P, E, O, WithTable>, Error>
    where
        P: Keyed,
    {
        // The old table goes first, so that the two never need memory together.
        self.parts.table = None;
        self.parts.table = Table::new(bytes)?;
        Ok(Searcher {
            evaluator: self.evaluator,
            orderer: self.orderer,
            parts: self.parts,
            table_use: PhantomData,
        })
    }

    /// Lets the [table](Self::table) grow whenever it is crowded with results that were expensive to find, until it
    /// takes `bytes` or memory is short. [`clear`](Self::clear) shrinks it again.
    ///
    /// Start with 1 MiB. A table of that size stays in the CPU cache, and is the fastest for a short solve.
    pub fn table_grows_to(mut self, bytes: usize) -> Self {
        self.parts.most_table_bytes = bytes;
        self
    }

    pub(crate) fn extras(mut self, extras: Extras<P>) -> Self {
        self.parts.extras = extras;
        self
    }

    /// Turns on null-move pruning: a node is cut off if even passing the turn reaches β in a shallower search. This is
    /// a heuristic, and **can change the value**.
    pub fn null_move(mut self) -> Self
    where
        P: NullMove,
    {
        self.parts.extras.null_move = Some(P::null_move);
        self
    }

    /// Turns on [selective search](crate::select), which plays far better in the same time and
    /// **can change the value**. Start with [`General`](crate::select::General), and pass a tuple to use several policies.
    pub fn selective(mut self, policy: impl Policy<P> + 'static) -> Self {
        self.parts.extras.policy = Some(Box::new(policy));
        self
    }

    /// Generates moves in stages: no moves are generated if the table gives a cutoff, or if the table's move does. The
    /// table's move is then always searched first, whatever the orderer says.
    ///
    /// This changes no exact value. The table is cleared, as it now remembers moves in a different form.
    pub fn staged(mut self) -> Self
    where
        P: StagedMoves,
    {
        self.parts.extras.stages = Some(Stages::OF_GAME);
        self.parts.table.iter_mut().for_each(Table::clear);
        self
    }

    /// Looks every position up in an [endgame table](crate::retrograde). The search then plays its
    /// endings perfectly, and proves the wins that lead into them. `start` is where the game begins.
    ///
    /// # Errors
    /// If the table is for another game or variant, or the game has changed since it was made. A change that shows only
    /// in an endgame is reported as an error by the search that reaches that endgame.
    pub fn endings(mut self, endings: &Endings, start: &P) -> Result<Self, Error>
    where
        P: Keyed + Clone,
    {
        let endings = endings.fitted_to(KeyMethods::OF_GAME, start, &mut self.evaluator)?;
        self.parts.extras.endings = Some(Lookup::new(endings, KeyMethods::OF_GAME));
        Ok(self)
    }

    /// Searches on `count` threads, which needs a table. Each extra thread calls `factory` for an evaluator and an
    /// orderer of its own; the evaluator must give the same scores as the searcher's own.
    ///
    /// Counts, and the choice among equally good moves, then vary from run to run.
    ///
    /// ```
    /// use plyward::games::tictactoe::{Lines, TicTacToe};
    /// use plyward::order::TableMove;
    /// use plyward::{Limits, Searcher, Value};
    ///
    /// let make = || (Lines::new(), TableMove::new());
    /// let mut searcher = Searcher::new(Lines::new()).orderer(TableMove::new()).table(1 << 20)?.threads(2, make);
    /// assert_eq!(searcher.search(&mut TicTacToe::new(), &Limits::new())?.value, Some(Value::Score(0)));
    /// # Ok::<(), plyward::Error>(())
    /// ```
    pub fn threads<F, HelperEvaluator, HelperOrderer>(mut self, count: usize, factory: F) -> Self
    where
        P: Keyed + Clone + Send,
        F: Fn() -> (HelperEvaluator, HelperOrderer) + Send + Sync + 'static,
        HelperEvaluator: Evaluator<P, Score = E::Score>,
        HelperOrderer: MoveOrderer<P>,
    {
        self.parts.threads = count;
        self.parts.helpers = Some(Box::new(factory));
        self
    }

    /// Finds the best move within the limits. The position is left as it was.
    ///
    /// # Errors
    /// If the settings contradict each other, or the game or evaluator breaks a rule: see [`Error`].
    pub fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        self.run(position, limits, Request::new(Goal::Search))
    }

    /// Like [`search`](Self::search), and calls `on_iteration` after each finished iteration.
    pub fn search_with(
        &mut self,
        position: &mut P,
        limits: &Limits,
        mut on_iteration: impl FnMut(&IterationReport<P::Move, E::Score>),
    ) -> Result<Report<P::Move, E::Score>, Error> {
        let progress = &mut |so_far: &Report<_, _>| {
            so_far.iterations.last().into_iter().for_each(&mut on_iteration)
        };
        self.run(
            position,
            limits,
            Request { progress: Some(progress), ..Request::new(Goal::Search) },
        )
    }

    /// Like [`search`](Self::search), and shows every node to `observer`.
    pub fn observe(
        &mut self,
        position: &mut P,
        limits: &Limits,
        mut observer: &mut (impl Observer<P, E::Score> + ?Sized),
    ) -> Result<Report<P::Move, E::Score>, Error> {
        self.run(
            position,
            limits,
            Request { observer: Some(&mut observer), ..Request::new(Goal::Search) },
        )
    }

    /// Finds the value under perfect play, with its distance, and a best move. Unlike
    /// [`search`](Self::search), it spends nothing on completing the principal variation.
    ///
    /// The report is [`proven`](Report::proven) unless a limit was reached first, in which case it has the
    /// [`lower`](Report::lower) and [`upper`](Report::upper) bounds so far. For the value of every move, set
    /// [`Settings::multi_pv`]. Unless [told otherwise](Settings::deepening), a solve deepens iteratively only while
    /// that is likely to pay off.
    ///
    /// ```
    /// use plyward::games::tictactoe::TicTacToe;
    /// use plyward::{Limits, Searcher, Value};
    ///
    /// let report = Searcher::new(|_: &TicTacToe| 0).solve(&mut "XO.......".parse()?, &Limits::new())?;
    /// assert_eq!((report.value, report.proven), (Some(Value::Win(5)), true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for `search`. Selective search, null moves and Lalphabeta are refused, as they are not exact.
    pub fn solve(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        self.run(position, limits, Request::new(Goal::Solve))
    }

    /// Like [`solve`](Self::solve), and calls `on_bounds` with the lower and the upper bound whenever they narrow.
    pub fn solve_with(
        &mut self,
        position: &mut P,
        limits: &Limits,
        mut on_bounds: impl FnMut(Option<Value<E::Score>>, Option<Value<E::Score>>),
    ) -> Result<Report<P::Move, E::Score>, Error> {
        let mut shown = (None, None);
        let progress = &mut |&Report { lower, upper, .. }: &Report<_, _>| {
            if std::mem::replace(&mut shown, (lower, upper)) != (lower, upper) {
                on_bounds(lower, upper);
            }
        };
        self.run(
            position,
            limits,
            Request { progress: Some(progress), ..Request::new(Goal::Solve) },
        )
    }

    /// Like [`solve`](Self::solve), but finds only who wins, which is faster. The value is a score of 1, 0 or −1, and
    /// the move keeps that result but may not be the quickest way to it.
    pub fn solve_weakly(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        self.run(position, limits, Request::new(Goal::SolveWeakly))
    }

    /// Resets the searcher: the table and the orderer forget everything. This is fast whatever the size of the table.
    pub fn clear(&mut self) {
        self.orderer.clear();
        self.parts.deepest_ply = 0;
        if let Some(table) = &mut self.parts.table {
            table.clear();
        }
    }

    /// The table's size in bytes, or 0 if there is no table.
    pub fn table_bytes(&self) -> usize {
        self.parts.table.iter().flat_map(Table::generations).map(Table::bytes).sum()
    }

    /// The evaluator. After changing how it scores, call [`clear`](Self::clear).
    pub fn evaluator_mut(&mut self) -> &mut E {
        &mut self.evaluator
    }

    /// The orderer.
    pub fn orderer_mut(&mut self) -> &mut O {
        &mut self.orderer
    }

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        Request { goal, progress, observer }: Request<'_, P, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        let mut budget = Budget::new(limits);
        self.parts.validate(limits, goal)?;
        let Parts {
            settings,
            table,
            most_table_bytes,
            deepest_ply,
            extras,
            threads,
            helpers,
            stack,
        } = &mut self.parts;
        let settings = &settings.within(limits);
        if let Some(table) = table {
            table.grow_older();
            table.allow_growth(*most_table_bytes);
        }
        let table = table.as_ref();
        let shared = (*threads > 1).then(Shared::new);
        let node_settings = || NodeSettings::new(settings, extras, table.is_some());
        let context = shared.as_ref().map(|shared| {
            let budget = budget.share(&shared.nodes_left);
            ThreadContext {
                shared,
                settings,
                limits,
                node_settings: node_settings(),
                table,
                budget,
            }
        });

        let view = TableView::new(table, settings);
        let mut worker =
            Worker::<(P, E, O, T)>::new(&mut self.evaluator, node_settings(), view, budget);
        worker.orderer = Some(&mut self.orderer);
        worker.thread = shared.as_ref().map(|shared| Thread::new(shared, true));
        if let Some(observer) = observer {
            worker.watch_with(observer);
        }
        let followed = &RefCell::new(Followed {
            progress,
            goal,
            so_far: Report::unsearched(None, Stop::Running),
        });
        let mut on_narrowing = |known| followed.borrow_mut().show_bounds(known);
        let on_iteration =
            &mut |so_far: &Report<_, _>| followed.borrow_mut().show_iteration(so_far);
        let mut root = Root::at(&mut worker, position, stack, 0);
        root.on_narrowing = Some(&mut on_narrowing);
        root.earlier_deepest_ply = *deepest_ply;
        root.start(settings, limits)?;
        let mut report = match helpers.as_ref().zip(context.as_ref()) {
            None => deepen(&mut root, settings, limits, goal, on_iteration)?,
            Some((helpers, context @ ThreadContext { shared, .. })) => {
                let jobs = (1..*threads).map(|_| helpers.job(root.position, context)).collect();
                let mut outcome = None;
                let main = &mut || {
                    outcome = Some(deepen(&mut root, settings, limits, goal, on_iteration));
                    shared.end(None);
                };
                threads::run_beside(jobs, main, &|| shared.end(None))?;
                shared.take_error().map_or(Ok(()), Err)?;
                let mut report = outcome.expect("the main thread runs unless there is an error")?;
                report.stats += &shared.take_stats();
                report
            }
        };
        *deepest_ply = report.stats.deepest_ply.max(*deepest_ply);
        report.elapsed = budget.elapsed();
        let is_minimax = settings.algorithm == Algorithm::Minimax;
        let pruning = if is_minimax { Pruning::Nothing } else { Pruning::Window };
        let conclusion = Fact::Concluded(report.conclusion(pruning));
        root.worker.show(root.position, conclusion, root.worker.settings.steps);
        Ok(report)
    }
}

/// Shows a search's progress. That of a solve joins the latest iteration with the latest bounds.
struct Followed<'a, M, S> {
    progress: Option<ShowProgress<'a, M, S>>,
    goal: Goal,
    so_far: Report<M, S>,
}

impl<M: Clone, S: Score> Followed<'_, M, S> {
    fn show_iteration(&mut self, report: &Report<M, S>) {
        match &mut self.progress {
            Some(show) if self.goal == Goal::Search => show(report),
            Some(show) => {
                self.so_far =
                    Report { lower: self.so_far.lower, upper: self.so_far.upper, ..report.clone() };
                show(&self.so_far);
            }
            None => {}
        }
    }

    fn show_bounds(&mut self, known: Span<S>) {
        if let Some(show) = self.progress.as_mut().filter(|_| self.goal != Goal::Search) {
            (self.so_far.lower, self.so_far.upper) = self.goal.bounds(known);
            show(&self.so_far);
        }
    }
}

/// The main thread's part in a search.
#[inline(never)]
fn deepen<T: Types>(
    root: &mut Root<'_, '_, T>,
    settings: &Settings,
    limits: &Limits,
    goal: Goal,
    progress: ShowProgress<'_, T::Move, T::Score>,
) -> Result<Report<T::Move, T::Score>, Error> {
    if let Some(outcome) = root.position.outcome() {
        let node =
            Context { ply: 0, depth: 0, cut_node_player: None, steps: root.worker.settings.steps };
        // No limit is polled here, so the one possible halt is for NaN.
        let value = root.worker.evaluate(root.position, Some(outcome), node);
        let value = value.map_err(|_| Error::NotANumber { path: Vec::new() })?;
        return Ok(Report::of_finished_game(goal.value(value), root.worker.take_stats()));
    }
    let bounds = root.worker.evaluator.bounds(root.position);
    let is_selective = root.worker.settings.is_selective();
    let endgame_move = root.endgame_move(limits)?;
    let iterations = &mut Iterating::new(root, settings, limits, goal, is_selective, bounds)?;
    iterations.endgame_move = endgame_move;
    let mut report = deepening::run(iterations, settings, limits, progress)?;
    iterations.add_bounds(&mut report);
    Ok(report)
}

impl<P: Position, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>> Engine<P>
    for Searcher<P, E, O, T>
{
    type Score = E::Score;

    fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        Self::search(self, position, limits)
    }

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        Self::run(self, position, limits, request)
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
        NodeSettings::new(&self.parts.settings, &self.parts.extras, self.parts.table.is_some())
            .is_exact()
    }

    fn runs_on_one_thread(&self) -> bool {
        self.parts.threads == 1
    }
}

impl<P: Position, S: Score> Parts<P, S> {
    fn validate(&self, limits: &Limits, goal: Goal) -> Result<(), Error> {
        limits.validate()?;
        threads::validate(self.threads)?;
        self.settings.validate::<S>(Features {
            table: self.table.is_some(),
            growth: self.most_table_bytes > 0,
            threads: self.threads > 1,
            null_move: self.extras.null_move.is_some(),
            policy: self.extras.policy.is_some(),
            stages: self.extras.stages.is_some(),
            solving: goal != Goal::Search,
        })
    }
}

impl<P: Position, E: Evaluator<P>, O, T> fmt::Debug for Searcher<P, E, O, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("settings", &self.parts.settings)
            .field("table_bytes", &self.parts.table.as_ref().map_or(0, Table::bytes))
            .field("null_move", &self.parts.extras.null_move.is_some())
            .field("selective", &self.parts.extras.policy.is_some())
            .field("staged", &self.parts.extras.stages.is_some())
            .field("threads", &self.parts.threads)
            .finish_non_exhaustive()
    }
}
