//! Iterative deepening: searches the root at one depth after another, until a limit or a proof.

use super::root::Root;
use super::worker::{Halt, Halted, Worker, fault};
use crate::chance::Roll;
use crate::engine::reporting;
use crate::engine::{Limits, Line, MAX_PLY, Pace, Report, Stop, Stopwatch};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::order::Iteration;
use crate::score::{Bound, Value};

pub(super) fn run<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    limits: &Limits,
    stopwatch: Stopwatch,
) -> Result<Report<P::Move, f64>, Error> {
    let stop = if limits.depth.is_some() { Stop::Depth } else { Stop::MaxPly };
    let mut report = Report::unsearched(None, stop);
    let result = match position.outcome() {
        Some(outcome) => worker.evaluate(position, Some(outcome)).map(|found| {
            worker.stats.nodes = 1;
            report.value = Some(Value::Score(found.value.low));
            (report.proven, report.stop) = (true, Stop::GameOver);
        }),
        None => iterate(worker, position, limits, stopwatch, &mut report),
    };
    if let Err(Halt::Failed(error)) = result.map_err(|halt| *halt) {
        return Err(error);
    }
    if report.stop != Stop::GameOver && position.is_chance() {
        // Nobody chooses here, so the line's first outcome must not pass for a move to play.
        report.lines.clear();
    } else {
        report.best_move = report.pv.first().cloned();
    }
    report.stats += &worker.take_stats();
    report.elapsed = stopwatch.elapsed();
    Ok(report)
}

fn iterate<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    limits: &Limits,
    stopwatch: Stopwatch,
    report: &mut Report<P::Move, f64>,
) -> Result<(), Halted> {
    let settings = worker.settings;
    let mut root = Root::new(position, limits, settings.multi_pv).map_err(fault)?;
    // The moves are listed at once, so that even a search without any time has one to name.
    let is_forced = worker.with_frame(|worker, frame| {
        if position.is_chance() {
            return Roll::of(position).map(|_| false).map_err(fault);
        }
        root.list_moves(worker, position, frame)?;
        report.pv = vec![frame.moves[0].clone()];
        Ok(frame.moves.len() == 1)
    })?;
    let mut pace = Pace::new(limits, || is_forced);
    if !settings.deepening {
        pace.hurry_if_forced(&mut worker.budget);
    }

    let (last, step) = (limits.depth.unwrap_or(MAX_PLY), settings.depth_step);
    let first = if settings.deepening { (last - 1) % step + 1 } else { last };
    for depth in (first..=last).step_by(step.into()) {
        let proven = match root.search(worker, position, depth).map_err(|halt| *halt) {
            Ok(proven) => proven,
            Err(Halt::Stopped(stop)) => {
                report.stop = pace.reason(stop);
                // Several lines must all be of one depth.
                if let Some(line) = root.challenger().filter(|_| report.lines.len() < 2) {
                    reporting::add_unfinished(report, depth, Line { bound: Bound::Lower, ..line });
                }
                break;
            }
            Err(Halt::Failed(error)) => return Err(fault(error)),
        };
        let (lines, stats) = (root.lines(), worker.take_stats());
        if let Some(orderer) = &mut worker.orderer {
            orderer.iteration_done(&Iteration { depth, pv: &lines[0].pv });
        }
        let best_changed = report.value.is_some() && report.pv[0] != lines[0].pv[0];
        // A single pass with no limit went only as deep as the game does.
        let is_open_ended = proven && limits.depth.is_none() && report.iterations.is_empty();
        let depth = if is_open_ended { stats.deepest_ply.min(depth) } else { depth };
        reporting::add_iteration(report, depth, lines, stats, stopwatch.elapsed());
        if proven {
            (report.proven, report.stop) = (true, Stop::Proven);
            break;
        }
        pace.iteration_done(&mut worker.budget, best_changed);
    }
    Ok(())
}
