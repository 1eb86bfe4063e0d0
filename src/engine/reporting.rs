//! Builds a report as the iterations finish.

use std::time::Duration;

use super::report::{IterationReport, Line, Report};
use crate::observe::Stats;

/// Makes a finished iteration the report's result.
pub(crate) fn add_iteration<M: Clone, S: Copy>(
    report: &mut Report<M, S>,
    depth: u16,
    lines: Vec<Line<M, S>>,
    stats: Stats,
    elapsed: Duration,
) {
    let before = report.stats.evaluations;
    report.stats += &stats;
    let growth = report.stats.evaluations as f64 / before as f64;
    let previous = report.iterations.last().filter(|last| before > 0 && last.depth < depth);
    let branching = previous.map(|last| growth.powf(1.0 / f64::from(depth - last.depth)));
    (report.value, report.bound, report.depth) = (Some(lines[0].value), lines[0].bound, depth);
    (report.pv, report.lines) = (lines[0].pv.clone(), lines.clone());
    report.iterations.push(IterationReport { depth, lines, stats, branching, elapsed });
}

/// Makes the best line of an unfinished iteration the report's result.
pub(crate) fn add_unfinished<M: Clone, S: Copy>(
    report: &mut Report<M, S>,
    depth: u16,
    line: Line<M, S>,
) {
    (report.value, report.bound, report.depth) = (Some(line.value), line.bound, depth);
    report.pv.clone_from(&line.pv);
    if let [only] = &mut report.lines[..] {
        *only = line;
    }
}
