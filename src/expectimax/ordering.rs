//! Has a node's moves ordered, and tells the orderer how their search went.

use super::engine::ChancePruning;
use super::interval::{Interval, Window, rank};
use super::node::search_move;
use super::probe::interval_of;
use super::worker::{Frame, Worker};
use crate::engine::Halt;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::Stats;
use crate::order::{
    Candidates, Deferral, ErasedWindow, Expected, Feedback, OrderingContext, Peek, Site, Stored,
    Wanted, count_moves,
};
use crate::score::Value;

/// A node at which a player chooses.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub depth: u16,
    pub window: Window,
    /// The place in generation order of the move that was best last time.
    pub table_move: Option<usize>,
}

impl Choice {
    fn site<'a, M>(&self, path: &'a [M], utilities: Interval) -> Site<'a, M> {
        // A window that is open at one end only asks for a bound, as a null window does.
        let expected = match (self.window.alpha > utilities.low, self.window.beta < utilities.high)
        {
            (false, true) => Expected::Cut,
            (true, false) => Expected::All,
            _ => Expected::Pv,
        };
        let window = ErasedWindow::of(self.window.ranked());
        Site { path, depth: self.depth, table_move: self.table_move, window, expected }
    }
}

/// Arranges the frame's moves. The one at the place `first`, if given, leads whatever the orderer says.
pub(super) fn order<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    frame: &mut Frame<P::Move>,
    choice: Choice,
    first: Option<usize>,
) -> Result<(), Halt> {
    frame.order.reset();
    if frame.moves.len() < 2 {
        return Ok(());
    }
    let mut orderer = worker.orderer.take();
    let path = std::mem::take(&mut worker.path);
    let site = choice.site(&path, worker.utilities(position));
    let mut stats = Stats::default();
    let mut lent = Lent { worker, beta: choice.window.beta, halt: None };
    let mut candidates = Candidates {
        position,
        site,
        moves: &frame.moves,
        order: &mut frame.order,
        context: &mut lent,
        stats: &mut stats,
        deferral: Deferral::Refused,
    };
    match &mut orderer {
        Some(orderer) => orderer.order(&mut candidates),
        None => candidates.rank_for_uncounted_work(),
    }
    if let Some(mv) = first.and_then(|first| frame.moves.get(first)) {
        candidates.promote(mv);
    }
    frame.order.finish();
    let halt = lent.halt;
    worker.orderer = orderer;
    worker.path = path;
    worker.stats.ordering_evaluations += stats.ordering_evaluations;
    worker.stats.peeks += stats.peeks;
    worker.stats.signals += stats.signals;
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
    let site = choice.site(&worker.path, worker.utilities(position));
    if let Some(orderer) = &mut worker.orderer
        && choice.depth > 0
    {
        orderer.node_done(&site.node(position, feedback.moves), feedback);
    }
}

/// What an orderer may use to judge the moves of one node.
struct Lent<'a, 'search, P: Position, E> {
    worker: &'a mut Worker<'search, P, E>,
    beta: f64,
    /// Why the search must halt once the orderer has returned, if it must.
    halt: Option<Halt>,
}

impl<P: Position, E: Evaluator<P>> Lent<'_, '_, P, E> {
    fn or_halt(&mut self, value: Result<f64, Halt>) -> f64 {
        value.map_err(|halt| self.halt = Some(halt)).unwrap_or(0.0)
    }
}

impl<P: Position, E: Evaluator<P>> OrderingContext<P> for Lent<'_, '_, P, E> {
    fn goes_on(&mut self) -> bool {
        if let (Err(stop), None) = (self.worker.budget.check_time(), &self.halt) {
            self.halt = Some(Halt::Stopped(stop));
        }
        self.halt.is_none()
    }

    fn lend_limits(&mut self, search: &mut dyn FnMut(Limits) -> u64) {
        self.halt = self.worker.budget.lend(search).err().map(Halt::Stopped);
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
            utilities: worker.utilities,
            pruning: ChancePruning::Star2,
            budget: worker.budget.with_nodes(worker.budget.oracle_nodes),
            stats: Default::default(),
            next_poll: 0,
            frames: &mut *worker.frames,
            path: path.to_vec(),
            line: Vec::new(),
            probed: None,
        };
        let found = search_move(&mut uncounted, position, mv, depth, Window::FULL);
        let nodes = uncounted.stats.nodes;
        worker.budget.oracle_nodes -= nodes;
        worker.stats.used_oracle = true;
        rank(self.or_halt(found.map(|found| found.value.low))).level()
    }

    fn peek(
        &mut self,
        position: &mut P,
        moves: &[&P::Move],
        depth: u16,
        wanted: Wanted,
        peeks: &mut [Peek],
    ) {
        let mover = position.turn();
        for (mv, peek) in moves.iter().zip(peeks) {
            let undo = position.make(mv);
            let turn_passed = position.turn() != mover;
            let replies = wanted.replies.then(|| count_moves(position));
            *peek = Peek { keeps_turn: !turn_passed, replies, ..Peek::default() };
            if let Some(view) = &self.worker.table
                && wanted.table
                && depth > 0
                && let Some((entry, nodes)) = view.table.probe_with_cost(view.hash(position))
            {
                let known = view.read(&entry, depth, self.worker.utilities(position));
                peek.cuts_off =
                    known.is_some_and(|it| it.value.across(turn_passed).low >= self.beta);
                // Every upper bound lies below this window, and no lower bound does.
                let stored = interval_of(&entry).across(turn_passed);
                let (value, bound) = stored.end(Window { alpha: f64::MAX, ..Window::FULL });
                peek.stored =
                    Some(Stored { value: Value::Score(value), bound, depth: entry.depth, nodes });
            }
            position.unmake(mv, undo);
        }
    }
}
