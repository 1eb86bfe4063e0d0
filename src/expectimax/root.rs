//! The root node. Unlike any other it takes no shortcut, as it must name a move.

use super::interval::{Interval, Known, Window};
use super::node::{list_moves, narrowed, roll, search_move};
use super::ordering::{self, Choice};
use super::worker::{Frame, Worker};
use crate::chance::Roll;
use crate::engine::deepening::{Finished, Iterations};
use crate::engine::{Budget, Halt, Line, Report};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::{Fact, Stats};
use crate::order::{Feedback, Iteration};
use crate::score::{Bound, Value};

/// The root of one search.
pub(super) struct Root<'r, 'a, P: Position, E> {
    worker: &'r mut Worker<'a, P, E>,
    position: &'r mut P,
    ranking: Ranking<P::Move>,
}

/// What the iterations of one search share.
struct Ranking<M> {
    /// The moves to choose from, in generation order. None at a roll.
    moves: Vec<M>,
    /// How many lines are wanted.
    wanted: usize,
    /// The best moves of the latest iteration, finished or not, best first.
    lines: Vec<RootLine<M>>,
    /// The place of the best move of the iteration before, and whether this one has searched it.
    incumbent: Option<(usize, bool)>,
    depth: u16,
}

struct RootLine<M> {
    /// The first move's place in generation order.
    index: usize,
    value: f64,
    proven: bool,
    pv: Vec<M>,
}

impl<M: Clone> RootLine<M> {
    fn line(&self, bound: Bound) -> Line<M, f64> {
        Line { value: Value::Score(self.value), bound, pv: self.pv.clone() }
    }
}

impl<'r, 'a, P: Position, E: Evaluator<P>> Root<'r, 'a, P, E> {
    /// The moves are listed at once, so that even a search without any time has one to name.
    pub fn new(
        worker: &'r mut Worker<'a, P, E>,
        position: &'r mut P,
        limits: &Limits,
        wanted: usize,
    ) -> Result<Self, Error> {
        let moves = if position.is_chance() {
            if limits.restricts_root() {
                return Err(Error::setting("root moves cannot be chosen where the root is a roll"));
            }
            Roll::of(position)?;
            Vec::new()
        } else if limits.restricts_root() || wanted > 1 {
            limits.allowed_moves(position)?
        } else {
            worker.with_frame(|worker, frame| {
                list_moves(worker, position, frame).map_or(Vec::new(), |()| frame.moves.to_vec())
            })
        };
        if moves.is_empty() && !position.is_chance() {
            return Err(Error::NoMoves { path: Vec::new() });
        }
        let ranking = Ranking { moves, wanted, lines: Vec::new(), incumbent: None, depth: 0 };
        Ok(Self { worker, position, ranking })
    }
}

impl<'a, P: Position, E: Evaluator<P>> Iterations<'a, P::Move, f64> for Root<'_, 'a, P, E> {
    fn search(&mut self, depth: u16) -> Result<Finished<P::Move, f64>, Halt> {
        let Self { worker, position, ranking } = self;
        let is_proven = ranking.search(worker, position, depth)?;
        if let Some(orderer) = &mut worker.orderer {
            orderer.iteration_done(&Iteration { depth, pv: &ranking.lines[0].pv });
        }
        let lines = ranking.lines.iter().map(|line| line.line(Bound::Exact)).collect();
        let proof_depth = is_proven.then_some(worker.stats.deepest_ply.min(depth));
        Ok(Finished { lines, depth, proof_depth })
    }

    /// The unfinished iteration counts if its best move has beaten the one that was best before.
    fn salvage(&mut self, report: &mut Report<P::Move, f64>) -> Result<(), Halt> {
        let Ranking { moves, lines, incumbent, depth, .. } = &self.ranking;
        if let Some(best) = lines.first()
            && incumbent.is_none_or(|(index, is_searched)| is_searched && index != best.index)
            // Several lines must all be of one depth.
            && report.lines.len() < 2
        {
            report.add_unfinished(*depth, best.line(Bound::Lower));
        } else if report.pv.is_empty() {
            report.pv.extend(moves.first().cloned());
        }
        Ok(())
    }

    fn is_forced(&mut self) -> bool {
        self.ranking.moves.len() == 1
    }

    fn take_stats(&mut self) -> Stats {
        self.worker.take_stats()
    }

    fn budget(&mut self) -> &mut Budget<'a> {
        &mut self.worker.budget
    }
}

impl<M: Clone> Ranking<M> {
    /// Searches the root once, and tells whether its lines are proven.
    fn search<P: Position<Move = M>, E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<'_, P, E>,
        position: &mut P,
        depth: u16,
    ) -> Result<bool, Halt> {
        self.incumbent = self.lines.drain(..).next().map(|line| (line.index, false));
        self.depth = depth;
        let found = worker.visit(position, depth, Window::FULL, |worker, position| {
            let mut bounds = worker.bounds(position)?;
            let proven = worker.with_frame(|worker, frame| {
                if !position.is_chance() {
                    return self.choose(worker, position, frame, depth);
                }
                let Known { value, proven } = roll(worker, position, frame, depth, Window::FULL)?;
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
    ) -> Result<bool, Halt> {
        frame.moves.clear();
        frame.moves.extend(self.moves.iter().cloned());
        let previous_best = self.incumbent.map(|(index, _)| index);
        let table_move = if worker.table.is_some() { previous_best } else { None };
        let choice = Choice { depth, window: Window::FULL, table_move };
        ordering::order(worker, position, frame, choice, None)?;

        let (utilities, wanted) = (worker.utilities(position), self.wanted);
        let (Frame { moves, order, .. }, mut searched, mut all_proven) = (frame, 0, true);
        while searched < moves.len() {
            let alpha = self.lines.get(wanted - 1).map_or(f64::NEG_INFINITY, |last| last.value);
            let window = narrowed(worker.pruning, Window { alpha, ..Window::FULL }, Interval::ALL);
            if window.alpha >= utilities.high {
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
        let best = self.lines[0].index;
        let feedback = Feedback { moves, order, searched, best, bound: Bound::Exact };
        ordering::report(worker, position, choice, &feedback);
        // Nothing beats a sure win, so the other moves need no proof.
        let is_won = self.lines.get(wanted - 1).is_some_and(|last| last.value >= utilities.high);
        Ok((all_proven || is_won) && self.lines.iter().all(|line| line.proven))
    }
}
