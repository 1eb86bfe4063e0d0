//! The root node. Unlike any other it takes no shortcut, as it must name a move.

use super::interval::{Interval, Known};
use super::node::{list_moves, narrowed, roll, search_move};
use super::ordering::{self, Choice};
use super::worker::{Frame, Halted, Worker};
use crate::engine::{Limits, Line};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::Fact;
use crate::order::Feedback;
use crate::score::{Bound, Value};

/// What the iterations of one search share.
pub(super) struct Root<M> {
    /// The moves to choose from, if the limits or multi-PV need them listed. Otherwise empty.
    allowed: Vec<M>,
    /// The best moves of the latest iteration, finished or not, best first.
    lines: Vec<RootLine<M>>,
    /// The place of the best move of the iteration before, and whether this one has searched it.
    incumbent: Option<(usize, bool)>,
}

struct RootLine<M> {
    /// The first move's place in generation order.
    index: usize,
    value: f64,
    proven: bool,
    pv: Vec<M>,
}

impl<M: Clone> Root<M> {
    pub fn new<P: Position<Move = M>>(
        root: &P,
        limits: &Limits,
        lines: usize,
    ) -> Result<Self, Error> {
        let is_restricted = limits.restricts_root();
        if is_restricted && root.is_chance() {
            return Err(Error::setting("root moves cannot be chosen where the root is a roll"));
        }
        let allowed =
            if is_restricted || lines > 1 { limits.allowed_moves(root)? } else { Vec::new() };
        Ok(Self { allowed, lines: Vec::new(), incumbent: None })
    }

    pub fn lines(&self) -> Vec<Line<M, f64>> {
        let line = |RootLine { value, pv, .. }: &RootLine<M>| Line {
            value: Value::Score(*value),
            bound: Bound::Exact,
            pv: pv.clone(),
        };
        self.lines.iter().map(line).collect()
    }

    /// The best line of an unfinished iteration, if its move has beaten the one that was best before.
    pub fn challenger(&self) -> Option<Line<M, f64>> {
        let best = self.lines.first()?.index;
        let has_won =
            self.incumbent.is_none_or(|(index, is_searched)| is_searched && index != best);
        self.lines().into_iter().next().filter(|_| has_won)
    }

    /// Searches the root once, and tells whether its lines are proven.
    pub fn search<P: Position<Move = M>, E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<'_, P, E>,
        position: &mut P,
        depth: u16,
    ) -> Result<bool, Halted> {
        self.incumbent = self.lines.drain(..).next().map(|line| (line.index, false));
        let found = worker.visit(position, (depth, Interval::ALL), |worker, position| {
            let mut bounds = worker.bounds(position)?;
            let proven = worker.with_frame(|worker, frame| {
                if !position.is_chance() {
                    return self.choose(worker, position, frame, depth);
                }
                let Known { value, proven } = roll(worker, position, frame, depth, Interval::ALL)?;
                let pv = frame.line.iter().rev().cloned().collect();
                self.lines.push(RootLine { index: 0, value: value.low, proven, pv });
                Ok(proven)
            })?;
            // The lower bound holds for some move, which need not be the one that looks best.
            if !position.is_chance() {
                bounds.low = f64::NEG_INFINITY;
            }
            for line in &mut self.lines {
                line.value = bounds.clamp(line.value);
            }
            Ok(Known { value: Interval::exactly(self.lines[0].value), proven })
        })?;
        Ok(found.proven)
    }

    /// Each move must beat the last of the lines that are wanted, to get a line itself.
    fn choose<P: Position<Move = M>, E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<'_, P, E>,
        position: &mut P,
        frame: &mut Frame<M>,
        depth: u16,
    ) -> Result<bool, Halted> {
        self.list_moves(worker, position, frame)?;
        let previous_best = self.incumbent.map(|(index, _)| index);
        let table_move = previous_best.filter(|_| worker.table.is_some());
        let choice = Choice { depth, window: Interval::ALL, table_move };
        ordering::order(worker, position, frame, (choice, None), search_move)?;

        let (utilities, wanted) = (worker.utilities(position), worker.settings.multi_pv);
        let (Frame { moves, order, .. }, mut searched, mut all_proven) = (frame, 0, true);
        while searched < moves.len() {
            let alpha = self.lines.get(wanted - 1).map_or(f64::NEG_INFINITY, |last| last.value);
            let window =
                narrowed(worker.settings.pruning, Interval::at_least(alpha), Interval::ALL);
            if window.low >= utilities.high {
                worker.show(position, || Fact::Unbeatable);
                break;
            }
            let index = order.index(searched);
            let Known { value, proven } =
                search_move(worker, position, &moves[index], depth - 1, window)?;
            (searched, all_proven) = (searched + 1, all_proven && proven);
            self.incumbent
                .iter_mut()
                .for_each(|(place, is_searched)| *is_searched |= *place == index);
            // Where all is lost, the move that looked best before holds out longest.
            let resists = value.high <= utilities.low && previous_best == Some(index);
            let place = self.lines.partition_point(|line| {
                line.value > value.high || (line.value == value.high && !resists)
            });
            if place < wanted {
                let pv = [&moves[index]].into_iter().chain(worker.line.iter().rev()).cloned();
                self.lines
                    .insert(place, RootLine { index, value: value.low, proven, pv: pv.collect() });
                self.lines.truncate(wanted);
                if place == 0 {
                    worker.show_best(position, value.low);
                }
            }
        }
        let (best, bound) = (self.lines[0].index, Bound::Exact);
        ordering::report(
            worker,
            position,
            choice,
            &Feedback { moves, order, searched, best, bound },
        );
        // Nothing beats a sure win, so the other moves need no proof.
        let is_won = self.lines.get(wanted - 1).is_some_and(|last| last.value >= utilities.high);
        Ok((all_proven || is_won) && self.lines.iter().all(|line| line.proven))
    }

    pub fn list_moves<P: Position<Move = M>, E: Evaluator<P>>(
        &self,
        worker: &mut Worker<'_, P, E>,
        position: &P,
        frame: &mut Frame<M>,
    ) -> Result<(), Halted> {
        if self.allowed.is_empty() {
            return list_moves(worker, position, frame);
        }
        frame.moves.clear();
        frame.moves.extend(self.allowed.iter().cloned());
        Ok(())
    }
}
