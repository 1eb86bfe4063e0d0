//! Has a node's moves ordered, and tells the orderer how their search went.

use super::interval::{Interval, Known, rank};
use super::probe::interval_of;
use super::settings::{Pruning, Settings};
use super::worker::{Frame, Halt, Halted, Worker};
use crate::eval::Evaluator;
use crate::game::Position;
use crate::order::{Appraiser, Candidates, Expected, Feedback, Node, Peek, Stored, Window};
use crate::score::Value;

/// Searches a move to a depth, with a window. The yardstick orderers need that, and it in turn
/// orders moves, so it is handed down from above as a function.
pub(super) type SearchMove<P, E> = fn(
    &mut Worker<'_, P, E>,
    &mut P,
    &<P as Position>::Move,
    u16,
    Interval,
) -> Result<Known, Halted>;

/// A node at which a player chooses.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub depth: u16,
    pub window: Interval,
    /// The place in generation order of the move that was best last time.
    pub table_move: Option<usize>,
}

impl Choice {
    /// A window that is open at one end only asks for a bound, as a null window does.
    fn expected(&self, utilities: Interval) -> Expected {
        match (self.window.low > utilities.low, self.window.high < utilities.high) {
            (false, true) => Expected::Cut,
            (true, false) => Expected::All,
            _ => Expected::Pv,
        }
    }
}

/// Arranges the frame's moves. The one at the place `first`, if given, leads whatever the orderer says.
pub(super) fn order<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    frame: &mut Frame<P::Move>,
    (choice, first): (Choice, Option<usize>),
    search_move: SearchMove<P, E>,
) -> Result<(), Halted> {
    frame.order.reset();
    if frame.moves.len() < 2 {
        return Ok(());
    }
    let (mut orderer, path) = (worker.orderer.take(), std::mem::take(&mut worker.path));
    let (expected, mut evaluations, mut peeks) =
        (choice.expected(worker.utilities(position)), 0, 0);
    let mut lent = Lent { worker, search_move, beta: choice.window.high, halt: None };
    let mut candidates = Candidates {
        position,
        path: &path,
        depth: choice.depth,
        table_move: choice.table_move,
        moves: &frame.moves,
        order: &mut frame.order,
        appraiser: &mut lent,
        window: Window::of(choice.window.span()),
        expected,
        evaluations: &mut evaluations,
        peeks: &mut peeks,
    };
    match &mut orderer {
        Some(orderer) => orderer.order(&mut candidates),
        // An uncounted search, which must not disturb the orderer that asked for it.
        None if choice.depth > 2 => candidates.rank_by_evaluation(),
        None => {}
    }
    if let Some(mv) = first.and_then(|first| frame.moves.get(first)) {
        candidates.promote(mv);
    }
    let halt = lent.halt;
    (worker.orderer, worker.path) = (orderer, path);
    worker.stats.ordering_evaluations += evaluations;
    worker.stats.peeks += peeks;
    halt.map_or(Ok(()), Err)
}

/// Tells the observer how the search of the moves went, and above the horizon the orderer too.
pub(super) fn report<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &P,
    choice: Choice,
    feedback: &Feedback<'_, P::Move>,
) {
    if let Some(observer) = &mut worker.observer {
        observer.moves_done(position, feedback);
    }
    let expected = choice.expected(worker.utilities(position));
    if let Some(orderer) = worker.orderer.as_mut().filter(|_| choice.depth > 0) {
        let table_move = choice.table_move.and_then(|index| feedback.moves.get(index));
        let (path, depth, window) = (&worker.path, choice.depth, Window::of(choice.window.span()));
        orderer.node_done(&Node { position, path, depth, table_move, window, expected }, feedback);
    }
}

/// What an orderer may use to judge the moves of one node.
struct Lent<'a, 'search, P: Position, E> {
    worker: &'a mut Worker<'search, P, E>,
    search_move: SearchMove<P, E>,
    beta: f64,
    /// Set if an appraisal was broken off. The search halts once the orderer has returned.
    halt: Option<Halted>,
}

impl<P: Position, E: Evaluator<P>> Lent<'_, '_, P, E> {
    fn or_halt(&mut self, value: Result<f64, Halted>) -> f64 {
        value.map_err(|halt| self.halt = Some(halt)).unwrap_or(0.0)
    }
}

impl<P: Position, E: Evaluator<P>> Appraiser<P> for Lent<'_, '_, P, E> {
    fn goes_on(&mut self) -> bool {
        if let (Err(stop), None) = (self.worker.budget.check_time(), &self.halt) {
            self.halt = Some(Box::new(Halt::Stopped(stop)));
        }
        self.halt.is_none()
    }

    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> (i64, Value<f64>) {
        let value = self.worker.after_move(position, mv, |worker, position, turn_passed| {
            let value = worker.static_value(position, position.outcome())?;
            Ok(Interval::exactly(value).across(turn_passed).low)
        });
        let value = self.or_halt(value);
        (rank(value).level(), Value::Score(value))
    }

    fn search(&mut self, position: &mut P, mv: &P::Move, path: &[P::Move], depth: u16) -> i64 {
        if self.halt.is_some() {
            return 0;
        }
        let worker = &mut *self.worker;
        let mut uncounted = Worker {
            evaluator: &mut *worker.evaluator,
            orderer: None,
            observer: None,
            table: None,
            settings: Settings { pruning: Pruning::Star2, ..worker.settings },
            budget: worker.budget.with_nodes(worker.budget.oracle_nodes),
            stats: Default::default(),
            next_poll: 0,
            frames: &mut *worker.frames,
            path: path.to_vec(),
            line: Vec::new(),
            probed: None,
        };
        let found = (self.search_move)(&mut uncounted, position, mv, depth, Interval::ALL);
        let nodes = uncounted.stats.nodes;
        worker.budget.oracle_nodes -= nodes;
        worker.stats.used_oracle = true;
        rank(self.or_halt(found.map(|found| found.value.low))).level()
    }

    fn peek(&mut self, position: &mut P, moves: &[&P::Move], depth: u16, peeks: &mut [Peek]) {
        let (mover, table) = (position.turn(), self.worker.table.as_ref().filter(|_| depth > 0));
        for (mv, peek) in moves.iter().zip(peeks) {
            let undo = position.make(mv);
            let turn_passed = position.turn() != mover;
            *peek = Peek { keeps_turn: !turn_passed, ..Peek::default() };
            if let Some(view) = table
                && let Some((entry, nodes)) = view.table.probe_with_cost(view.hash(position))
            {
                let known = view.read(&entry, depth, self.worker.utilities(position));
                peek.cuts_off =
                    known.is_some_and(|it| it.value.across(turn_passed).low >= self.beta);
                // Every upper bound lies below this window, and no lower bound does.
                let stored = interval_of(&entry).across(turn_passed);
                let (value, bound) = stored.end(Interval::at_least(f64::MAX));
                peek.stored =
                    Some(Stored { value: Value::Score(value), bound, depth: entry.depth, nodes });
            }
            position.unmake(mv, undo);
        }
    }
}
