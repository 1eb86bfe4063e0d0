//! Iterative deepening: searches the root at one depth after another, until a limit or a proof.

use super::drivers::Hints;
use super::goal::Goal;
use super::multi_pv::MultiPv;
use super::pass::{Pass, RootMoves};
use super::progress::Progress;
use super::scored::{Halt, Halted};
use super::settings::{Algorithm, Settings};
use super::stack::Stack;
use super::worker::{Types, Worker};
use super::{pv, root};
use crate::engine::{
    IterationReport, Limits, Line, MAX_PLY, Pace, Report, Stop, Stopwatch, reporting,
};
use crate::error::Error;
use crate::eval::{Bounds, Evaluator};
use crate::game::Position;
use crate::move_list::MoveList;
use crate::order::{Iteration, MoveOrderer};
use crate::rank::{Rank, Span};
use crate::score::Bound;

pub(super) type OnIteration<'a, M, S> = &'a mut dyn FnMut(&IterationReport<M, S>);

/// One search, as it was asked for.
pub(super) struct Deepening<'a, T: Types> {
    pub goal: Goal,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub stopwatch: Stopwatch,
    pub on_iteration: OnIteration<'a, T::Move, T::Score>,
}

impl<T: Types> Deepening<'_, T> {
    pub fn run(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        stack: &mut Stack<T::Move>,
    ) -> Result<Report<T::Move, T::Score>, Error> {
        let stop = if self.limits.depth.is_some() { Stop::Depth } else { Stop::MaxPly };
        let mut report = Report::unsearched(None, stop);
        let result = match position.outcome() {
            Some(outcome) => worker.evaluate(position, 0, Some(outcome)).map(|value| {
                worker.stats.nodes = 1;
                report.value = Some(self.goal.value(value));
                (report.proven, report.stop) = (true, Stop::GameOver);
            }),
            None => self.iterate(worker, position, stack, &mut report),
        };
        match (result, worker.halt.take()) {
            (Ok(()), None) => {}
            (Err(Halted), Some(Halt::Failed(error))) => return Err(error),
            (_, other) => unreachable!("{other:?} never passes the root"),
        }
        report.best_move = report.pv.first().cloned();
        report.stats += &worker.take_stats();
        Ok(report)
    }

    fn depths(&self) -> impl Iterator<Item = u16> + use<T> {
        let last = self.limits.depth.unwrap_or(MAX_PLY);
        let step = self.settings.depth_step;
        let first = if self.settings.deepening { (last - 1) % step + 1 } else { last };
        (first..=last).step_by(step.into())
    }

    /// The root's moves, and what `bounds` say of the best of them.
    fn root(&self, bounds: &Bounds<T::Score>) -> (RootMoves, Span<T::Score>) {
        if self.limits.restricts_root() {
            (RootMoves::Allowed, Span { low: -Rank::infinity(), ..bounds.span(0) })
        } else {
            (RootMoves::Relevant, bounds.span(0))
        }
    }

    fn iterate(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        stack: &mut Stack<T::Move>,
        report: &mut Report<T::Move, T::Score>,
    ) -> Result<(), Halted> {
        let Self { goal, settings, limits, .. } = *self;
        let bounds = worker.evaluator.bounds(position);
        if bounds.span(0).low > bounds.span(0).high {
            return Err(worker.fail(|path| Error::InvalidBounds { path }));
        }
        let (moves, known) = self.root(&bounds);
        let window = settings.root_window().map_err(|error| worker.halt(Halt::Failed(error)))?;
        let window = goal.window(worker.options.working(window));
        let mut hints =
            Hints { guess: None, aspiration: settings.aspiration, longest: bounds.longest() };
        let mut multi_pv = MultiPv::new(settings.multi_pv);
        let (mut previous_value, mut spent_on_lines) = (None, 0);
        let mut pace = Pace::new(limits, || has_one_move(worker, position));
        // One shallow iteration costs nothing, and gives a forced move its value.
        if !settings.deepening {
            pace.hurry_if_forced(&mut worker.budget);
        }
        for depth in self.depths().map(|depth| bounds.useful_depth(depth)) {
            let aim = Pass { depth, window, known, moves };
            let previous_best = report.pv.first().cloned();
            let mut progress = Progress::new(previous_best.clone());
            let Ok(mut lines) =
                multi_pv.search(worker, position, stack, &aim, hints, &mut progress)
            else {
                let Some(Halt::Stopped(stop)) = worker.halt else { return Err(Halted) };
                (worker.halt, report.stop) = (None, pace.reason(stop));
                return self.salvage(worker, position, stack, &aim, progress, report);
            };
            let (selective, has_other_moves) =
                (worker.options.is_selective(), lines.len() < worker.allowed_moves.len());
            let proof_depth = goal.proof_depth(&lines, depth, selective, has_other_moves);

            // Many evaluators favour whoever moved last, so MTD(f) starts from two plies back.
            let alternates = settings.algorithm == Algorithm::Mtdf && settings.depth_step == 1;
            hints.guess =
                previous_value.replace(lines[0].value).filter(|_| alternates).or(previous_value);

            let pv = pv::read_from_table(worker, position, stack, &lines[0], depth);
            let pv = pv.map_err(|error| worker.halt(Halt::Failed(error)))?;
            worker.orderer.iteration_done(&Iteration { depth, pv: &pv });
            let allowance = pv::allowance(worker.nodes_entered(), limits.nodes);
            for line in lines.iter_mut().filter(|_| goal == Goal::Search) {
                let spent =
                    pv::complete(worker, position, stack, line, depth, allowance - spent_on_lines);
                spent_on_lines += spent.map_err(|error| worker.halt(Halt::Failed(error)))?;
            }

            let mut stats = worker.take_stats();
            worker.thread.iter().for_each(|thread| stats += &thread.shared.take_stats());
            // A single pass with no limit went only as deep as its proof.
            let is_open_ended = limits.depth.is_none() && report.iterations.is_empty();
            let depth =
                proof_depth.filter(|_| is_open_ended).map_or(depth, |proof| proof.min(depth));
            let lines = lines.into_iter().map(|line| goal.line(line)).collect();
            reporting::add_iteration(report, depth, lines, stats, self.stopwatch.elapsed());
            (report.proven, report.depth) =
                (proof_depth.is_some(), depth.max(proof_depth.unwrap_or(0)));
            report.iterations.last().into_iter().for_each(&mut self.on_iteration);
            if report.proven && settings.stop_when_proven {
                report.stop = Stop::Proven;
                break;
            }
            let best_changed = previous_best.is_some_and(|previous| previous != report.pv[0]);
            pace.iteration_done(&mut worker.budget, best_changed);
        }
        Ok(())
    }

    /// Takes what the unfinished iteration `aim` has established, and makes sure of a move.
    fn salvage(
        &self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
        stack: &mut Stack<T::Move>,
        aim: &Pass<T::Score>,
        progress: Progress<T::Move, T::Score>,
        report: &mut Report<T::Move, T::Score>,
    ) -> Result<(), Halted> {
        match progress.challenger() {
            // A proof stands, and several lines must all be of one depth.
            _ if report.proven || report.lines.len() > 1 => {}
            // Part of a search of one ply is too little to report as a value.
            Some(leader) if aim.depth > 1 => {
                let value = self.goal.value(leader.value.min(aim.known.high));
                let line = Line { value, bound: Bound::Lower, pv: leader.pv };
                reporting::add_unfinished(report, aim.depth, line);
            }
            leader if report.iterations.is_empty() => {
                let so_far = leader.as_ref().map(|leader| &leader.pv[0]);
                report.pv = vec![root::best_guess(worker, position, stack, aim.moves, so_far)?];
            }
            _ => {}
        }
        Ok(())
    }
}

fn has_one_move<T: Types>(worker: &mut Worker<'_, T>, position: &T::Position) -> bool {
    if !worker.allowed_moves.is_empty() {
        return worker.allowed_moves.len() == 1;
    }
    let mut moves = MoveList::new();
    worker.evaluator.relevant_moves(position, &mut moves);
    moves.len() == 1
}
