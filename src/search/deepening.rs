//! Iterative deepening: runs the root driver at one depth after another, and writes the report.

use std::time::Instant;

use num_traits::{One, Zero};

use super::kernel::{Frame, Halt, Halted, Kernel};
use super::root::{Found, Hints, Pass};
use super::{Algorithm, IterationReport, Limits, Line, MAX_PLY, Report, Settings, Stop, TableUse};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Position, legal_moves};
use crate::observe::{Observer, Stats};
use crate::order::{Iteration, MoveOrderer};
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score, Value};

/// What a search is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The value, with its whole line.
    Search,
    /// The value and a move.
    Solve,
    /// The sign of the value, and a move.
    SolveWeakly,
}

type Lines<P, E> = Vec<Found<<P as Position>::Move, <E as Evaluator<P>>::Score>>;
pub(super) type OnIteration<'a, M, S> = &'a mut dyn FnMut(&IterationReport<M, S>);

pub(super) struct Request<'a, M, S> {
    pub goal: Goal,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub start: Instant,
    pub on_iteration: OnIteration<'a, M, S>,
}

impl<M, S: Score> Request<'_, M, S> {
    fn depths(&self) -> impl Iterator<Item = u16> + use<M, S> {
        let last = self.limits.depth.unwrap_or(MAX_PLY);
        let step = self.settings.depth_step;
        let first = if self.settings.deepening { (last - 1) % step + 1 } else { last };
        (first..=last).step_by(step.into())
    }

    fn window(&self) -> Span<S> {
        match self.goal {
            Goal::SolveWeakly => Span { low: Rank::zero().previous(), high: Rank::zero().next() },
            _ => Span::full(),
        }
    }

    fn value(&self, rank: Rank<S>) -> Value<S> {
        match self.goal {
            Goal::SolveWeakly if rank > Rank::zero() => Value::Score(<S as One>::one()),
            Goal::SolveWeakly if rank < Rank::zero() => Value::Score(-<S as One>::one()),
            Goal::SolveWeakly => Value::Score(<S as Zero>::zero()),
            _ => rank.value(),
        }
    }

    fn line(&self, found: Found<M, S>) -> Line<M, S> {
        let bound = if self.goal == Goal::SolveWeakly { Bound::Exact } else { found.bound };
        Line { value: self.value(found.value), bound, pv: found.line }
    }
}

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    pub fn deepen(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        request: &mut Request<'_, P::Move, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        let mut report = Report {
            best_move: None,
            value: None,
            bound: Bound::Exact,
            pv: Vec::new(),
            depth: 0,
            proven: false,
            stop: if request.limits.depth.is_some() { Stop::Depth } else { Stop::MaxPly },
            lines: Vec::new(),
            iterations: Vec::new(),
            stats: Stats::default(),
            elapsed: Default::default(),
        };
        let result = match position.outcome() {
            Some(outcome) => self.score(position, 0, Some(outcome)).map(|value| {
                self.stats.nodes = 1;
                (report.value, report.proven, report.stop) =
                    (Some(request.value(value)), true, Stop::GameOver);
            }),
            None => self.iterate(position, frames, request, &mut report),
        };
        if result.is_err() {
            match self.halt.take() {
                Some(Halt::Failed(error)) => return Err(error),
                Some(Halt::Stopped(stop)) => report.stop = stop,
                other => unreachable!("{other:?} never passes the root"),
            }
        }
        if let Some(last) = report.iterations.last() {
            let best = last.best();
            (report.value, report.bound, report.depth) = (Some(best.value), best.bound, last.depth);
            (report.pv, report.lines) = (best.pv.clone(), last.lines.clone());
        } else if report.stop != Stop::GameOver {
            self.salvage(position, request, &mut report)?;
        }
        report.best_move = report.pv.first().cloned();
        report.stats += &self.take_stats();
        Ok(report)
    }

    fn iterate(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        request: &mut Request<'_, P::Move, E::Score>,
        report: &mut Report<P::Move, E::Score>,
    ) -> Result<(), Halted> {
        let bounds = self.evaluator.bounds(position);
        let known = bounds.span(0);
        if known.low > known.high {
            return Err(self.fail(|path| Error::InvalidBounds { path }));
        }
        let mut hints = Hints {
            guess: None,
            aspiration: request.settings.aspiration,
            longest: bounds.longest(),
        };
        let mut previous = None;
        for depth in request.depths() {
            let depth = bounds.longest().map_or(depth, |longest| depth.min(longest.max(1)));
            self.estimated = false;
            let aim = Pass { depth, window: request.window(), known, excluded: Vec::new() };
            let mut found =
                self.best_moves(position, frames, aim, hints, request.settings.multi_pv)?;
            report.proven = !self.estimated
                || found.iter().all(|found| self.is_forced(found, depth, request.goal));

            // Many evaluators favour whoever moved last, so MTD(f) starts from two plies back.
            let alternate =
                self.plan.algorithm == Algorithm::Mtdf && request.settings.depth_step == 1;
            hints.guess = previous.replace(found[0].value).filter(|_| alternate).or(previous);

            let mut known_length = found[0].line.len();
            if request.goal == Goal::Search {
                for line in found.iter_mut().rev() {
                    let completed = self.complete(position, frames, line, depth);
                    known_length = completed.map_err(|error| self.halt(Halt::Failed(error)))?;
                }
            }
            self.orderer.iteration_done(&Iteration { depth, pv: &found[0].line[..known_length] });
            self.record(found, depth, request, report);
            if report.proven && request.settings.stop_when_proven {
                report.stop = Stop::Proven;
                break;
            }
        }
        Ok(())
    }

    /// Up to `count` best root moves at one depth, each found by leaving out the better ones.
    fn best_moves(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        mut aim: Pass<E::Score>,
        mut hints: Hints<E::Score>,
        count: usize,
    ) -> Result<Lines<P, E>, Halted> {
        let legal = if count > 1 { legal_moves(position) } else { Vec::new() };
        let mut lines = vec![self.drive(position, frames, &aim, hints)?];
        while let Some(last) = lines.last().filter(|_| lines.len() < count.min(legal.len())) {
            let fresh =
                |place: &usize| legal[*place] == last.line[0] && !aim.excluded.contains(place);
            let Some(place) = (0..legal.len()).find(fresh) else { break };
            aim.excluded.push(place);
            aim.known.low = -Rank::infinity();
            hints.guess = Some(last.value);
            // The best move so far is the first line's, whatever the later passes find.
            let best_so_far = self.best_so_far.take();
            let next = self.drive(position, frames, &aim, hints);
            self.best_so_far = best_so_far;
            lines.push(next?);
        }
        // Deeper table entries can lift a later line above an earlier one.
        lines.sort_by_key(|found| std::cmp::Reverse(aim.window.clamp(found.value)));
        Ok(lines)
    }

    /// Whether a win or a loss is certain although other lines ended in estimates.
    fn is_forced(&self, found: &Found<P::Move, E::Score>, depth: u16, goal: Goal) -> bool {
        let Some(plies) = found.value.distance().filter(|_| found.attained) else { return false };
        if found.bound == (if found.value.is_win() { Bound::Upper } else { Bound::Lower }) {
            return false;
        }
        // A quicker win could lie beyond the horizon, or behind a null-move cutoff.
        goal == Goal::SolveWeakly || (plies <= depth.into() && self.plan.null_move.is_none())
    }

    fn record(
        &mut self,
        found: Lines<P, E>,
        depth: u16,
        request: &mut Request<'_, P::Move, E::Score>,
        report: &mut Report<P::Move, E::Score>,
    ) {
        let mut stats = self.take_stats();
        if let Some(member) = &self.member {
            stats += &member.crew.take_stats();
        }
        let unlimited = request.limits.depth.is_none() && report.iterations.is_empty();
        let depth = if unlimited && report.proven { depth.min(stats.deepest_ply) } else { depth };
        let before = report.stats.evaluations;
        report.stats += &stats;
        let branching =
            report.iterations.last().filter(|last| before > 0 && last.depth < depth).map(|last| {
                (report.stats.evaluations as f64 / before as f64)
                    .powf(1.0 / f64::from(depth - last.depth))
            });
        let lines = found.into_iter().map(|found| request.line(found)).collect();
        let iteration =
            IterationReport { depth, lines, stats, branching, elapsed: request.start.elapsed() };
        (request.on_iteration)(&iteration);
        report.iterations.push(iteration);
    }

    /// Reports what there is when not even one iteration has finished.
    fn salvage(
        &mut self,
        position: &P,
        request: &Request<'_, P::Move, E::Score>,
        report: &mut Report<P::Move, E::Score>,
    ) -> Result<(), Error> {
        let Some((mv, value)) = self.best_so_far.take() else {
            let first = legal_moves(position).into_iter().next();
            report.pv.push(first.ok_or(Error::NoMoves { path: Vec::new() })?);
            return Ok(());
        };
        report.pv.push(mv);
        if let Some(depth) = request.depths().next().filter(|&depth| depth > 1) {
            let bounds = self.evaluator.bounds(position);
            report.value = Some(request.value(bounds.span(0).clamp(value)));
            (report.bound, report.depth) =
                (Bound::Lower, bounds.longest().map_or(depth, |longest| depth.min(longest)));
        }
        Ok(())
    }
}
