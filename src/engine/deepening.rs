//! Iterative deepening: searches at one depth after another, until a limit or a proof.

use std::time::Duration;

use super::budget::{Budget, Halt};
use super::interface::ShowProgress;
use super::pace::Pace;
use super::report::{IterationReport, Line, Report, Stop};
use super::settings::Settings;
use crate::error::Error;
use crate::limits::{Limits, MAX_PLY};
use crate::observe::Stats;
use crate::score::Bound;

/// A search of one unfinished position, as deepening sees it.
pub(crate) trait Iterations<'a, M, S> {
    fn budget(&mut self) -> &mut Budget<'a>;

    /// Whether only one move is worth playing.
    fn is_forced(&mut self) -> bool;

    /// Runs one iteration.
    fn search(&mut self, depth: u16) -> Result<Finished<M, S>, Halt>;

    /// The depth of the next iteration, if that is to be more than the usual `depth`.
    fn skip_depths(&mut self, depth: u16) -> u16 {
        depth
    }

    /// Adds to `report` what the iteration that was stopped has established, and makes sure of a move.
    fn salvage(&mut self, report: &mut Report<M, S>) -> Result<(), Halt>;

    /// Hands over the counts so far, and starts them afresh.
    fn take_stats(&mut self) -> Stats;
}

/// What an iteration has found.
pub(crate) struct Finished<M, S> {
    /// The best first. There is at least one.
    pub lines: Vec<Line<M, S>>,
    /// The depth asked for, or less if the game cannot last that long.
    pub depth: u16,
    /// The depth from which the lines hold for good, if they are proven.
    pub proof_depth: Option<u16>,
}

/// Shows `progress` the report after each iteration.
pub(crate) fn run<M: Clone + Eq, S: Copy>(
    search: &mut dyn Iterations<'_, M, S>,
    settings: &Settings,
    limits: &Limits,
    progress: ShowProgress<'_, M, S>,
) -> Result<Report<M, S>, Error> {
    let mut report = Report::unsearched(None, Stop::Running);
    let mut pace = Pace::new(limits, || search.is_forced());
    // One shallow iteration costs nothing, and gives a forced move its value.
    if !settings.deepening {
        pace.hurry_if_forced(search.budget());
    }
    let last = limits.depth.unwrap_or(MAX_PLY);
    let first = if settings.deepening { (last - 1) % settings.depth_step + 1 } else { last };
    let mut next = first;
    loop {
        let asked = search.skip_depths(next).clamp(next, last);
        let has_skipped_depths = asked > next;
        let Finished { lines, mut depth, proof_depth } = match search.search(asked) {
            Ok(finished) => finished,
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Stopped(stop)) => {
                report.stop = pace.reason(stop);
                if let Err(Halt::Failed(error)) = search.salvage(&mut report) {
                    return Err(*error);
                }
                break;
            }
        };
        // A single pass with no limit went only as deep as its proof.
        if limits.depth.is_none() && (report.iterations.is_empty() || has_skipped_depths) {
            depth = depth.min(proof_depth.unwrap_or(depth));
        }
        let best_changed = report.pv.first().is_some_and(|best| *best != lines[0].pv[0]);
        report.add_iteration(depth, lines, search.take_stats(), search.budget().elapsed());
        report.proven = proof_depth.is_some();
        report.depth = depth.max(proof_depth.unwrap_or(0));
        progress(&report);
        if report.proven && settings.stop_when_proven {
            report.stop = Stop::Proven;
            break;
        }
        if asked == last {
            break;
        }
        pace.iteration_done(search.budget(), best_changed);
        next = last.min(asked + step_after(asked, settings, report.stats.nodes, search.budget()));
    }
    if report.stop == Stop::Running {
        report.stop = if limits.depth.is_some() { Stop::Depth } else { Stop::MaxPly };
    }
    report.best_move = report.pv.first().cloned();
    if report.value.is_none() {
        report.bound = Bound::Lower;
    } else if report.proven && report.bound == Bound::Exact {
        (report.lower, report.upper) = (report.value, report.value);
    }
    report.stats += &search.take_stats();
    Ok(report)
}

/// The step to the next depth, after `nodes` have reached `depth`. A default step shrinks to 1 where
/// the limits would end the longer one before it has a result.
fn step_after(depth: u16, settings: &Settings, nodes: u64, budget: &Budget<'_>) -> u16 {
    // The tree is taken to grow as it has so far. In whole bits, that is the same on every platform.
    let bits = (nodes | 1).ilog2() * u32::from(settings.depth_step) / u32::from(depth);
    let growth = 1 << bits.min(24);
    if settings.is_step_a_default && !budget.allows_growth(nodes, growth) {
        1
    } else {
        settings.depth_step
    }
}

impl<M: Clone, S: Copy> Report<M, S> {
    /// Makes a finished iteration the result.
    fn add_iteration(
        &mut self,
        depth: u16,
        lines: Vec<Line<M, S>>,
        stats: Stats,
        elapsed: Duration,
    ) {
        let before = self.stats.evaluations;
        self.stats += &stats;
        let growth = self.stats.evaluations as f64 / before as f64;
        let previous = self.iterations.last().filter(|last| before > 0 && last.depth < depth);
        let branching = previous.map(|last| growth.powf(1.0 / f64::from(depth - last.depth)));
        self.lines = lines.clone();
        self.lead_with(depth, &lines[0]);
        (self.best_move, self.elapsed) = (self.pv.first().cloned(), elapsed);
        self.iterations.push(IterationReport { depth, lines, stats, branching, elapsed });
    }

    /// Makes the best line of an unfinished iteration the result.
    pub(crate) fn add_unfinished(&mut self, depth: u16, line: Line<M, S>) {
        self.lead_with(depth, &line);
        if let [only] = &mut self.lines[..] {
            *only = line;
        }
    }

    fn lead_with(&mut self, depth: u16, line: &Line<M, S>) {
        self.value = Some(line.value);
        self.bound = line.bound;
        self.pv = line.pv.clone();
        self.depth = depth;
    }
}
