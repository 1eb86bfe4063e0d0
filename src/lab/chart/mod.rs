//! SVG charts of a comparison: what each one shows.

mod axis;
mod render;

use render::{Curve, Curves, Estimate, Kind, Plot};

use super::breakdown::Breakdown;
use super::explanation::{KINDS, explained};
use super::markup::shorten;
use super::ratio::{Ratio, Verdict};
use super::summary::{Standing, Summary};
use super::theory;
use crate::sort::sort_by;

const LONGEST_NAME: usize = 60;
const TO_FIRST: &str = "ratio to the first, with its 95% interval";

/// A chart of a [`Summary`] or of a sweep. Cost is always evaluations plus ordering evaluations.
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
/// use plyward::lab::{Chart, Comparison};
/// use plyward::{Limits, Searcher};
///
/// let comparison = Comparison::new(Limits::new()).contender("<plain>", || Ok(Searcher::new(Estimates::new())));
/// let summary = comparison.uniform_baseline(5).run(&[Synthetic::new().root()?])?;
/// assert!(Chart::depth(&summary).svg().contains("&lt;plain&gt;"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chart(Plot);

fn name(standing: &Standing) -> String {
    shorten(&standing.name, LONGEST_NAME)
}

/// One for each contender that has points.
fn curves(
    summary: &Summary,
    points: impl Fn(usize, &Standing) -> Vec<(f64, Estimate)>,
) -> Vec<Curve> {
    let curve =
        |(place, it)| Curve { name: name(it), points: points(place, it), place: Some(place) };
    summary.standings.iter().enumerate().map(curve).filter(|it| !it.points.is_empty()).collect()
}

fn exact(x: impl Into<f64>, y: f64) -> (f64, Estimate) {
    (x.into(), (y, None))
}

/// A figure stands before its name, where a long name cannot push it off the chart.
fn label(figure: String, standing: &Standing) -> String {
    format!("{figure}: {}", name(standing))
}

fn to_first(standing: &Standing, ratio: Option<Ratio>) -> Option<Estimate> {
    let Ratio { value, interval } = ratio?;
    Some((value, if standing.verdict == Verdict::Baseline { None } else { interval }))
}

/// One for each contender that has an estimate, labelled with so many decimals.
fn rows(
    summary: &Summary,
    decimals: usize,
    estimate: fn(&Standing) -> Option<Estimate>,
) -> Vec<(String, Estimate)> {
    let row = |standing| {
        let estimate = estimate(standing)?;
        Some((label(format!("{:.decimals$}", estimate.0), standing), estimate))
    };
    summary.standings.iter().filter_map(row).collect()
}

/// Knuth's two trees. The full one is summed over the same depths as each contender's iterations, and
/// the minimal one is a single pass, as in the table. One is left out if a contender passes it, as
/// ordering evaluations, re-searches and a table can make it do.
fn limits(summary: &Summary, width: u32) -> Vec<Curve> {
    let depths = |it: &Standing| it.cost_by_depth.iter().map(|step| step.0).collect::<Vec<_>>();
    let mut schedules: Vec<Vec<u16>> = summary.standings.iter().map(depths).collect();
    sort_by(&mut schedules, Ord::cmp);
    // A search that a limit cut short has the start of another's schedule.
    schedules.reverse();
    schedules.dedup_by(|shorter, longer| longer.starts_with(shorter));
    let trees: [(&str, fn(_, _) -> _, f64); 2] =
        [("full tree", theory::maximal, 1.0), ("minimal tree", theory::minimal, -1.0)];
    let mut curves: Vec<Curve> = Vec::new();
    for (schedule, (tree, leaves, side)) in
        schedules.iter().flat_map(|it| trees.map(|tree| (it, tree)))
    {
        let sums = schedule.iter().scan(0.0, |sum, &depth| {
            *sum = leaves(width, depth)? as f64 + if side > 0.0 { *sum } else { 0.0 };
            Some(exact(depth, *sum))
        });
        let points: Vec<_> = sums.collect();
        let alike = summary.standings.iter().filter(|it| schedule.starts_with(&depths(it)));
        let holds = alike
            .flat_map(|it| it.cost_by_depth.iter().zip(&points))
            .all(|((_, cost), (_, (limit, _)))| side * (cost / limit - 1.0) < 1e-9);
        let passes = match schedule[..] {
            _ if side < 0.0 => "one pass".into(),
            [first, second, ..] if second > first + 1 => {
                format!("running total in steps of {}", second - first)
            }
            [_, _, ..] => "running total".into(),
            _ => "one pass".into(),
        };
        let curve = Curve { name: format!("{tree}, {passes}"), points, place: None };
        if !holds || curve.points.is_empty() {
            continue;
        }
        // One pass is the same curve on every schedule.
        match curves.iter_mut().find(|known| side < 0.0 && known.name == curve.name) {
            Some(known) => {
                known.points.extend(curve.points);
                sort_by(&mut known.points, |a, b| a.0.total_cmp(&b.0));
                known.points.dedup();
            }
            None => curves.push(curve),
        }
    }
    curves
}

impl Chart {
    fn new(title: impl Into<String>, x_label: impl Into<String>, kind: Kind) -> Self {
        Self(Plot { title: title.into(), x_label: x_label.into(), kind })
    }

    /// The running cost against depth, on a log scale. For uniform trees it shows the minimal and
    /// the full tree too, where they are bounds. A contender that does not deepen is a single point.
    pub fn depth(summary: &Summary) -> Self {
        let mut curves = curves(summary, |_, standing| {
            standing.cost_by_depth.iter().map(|&(depth, cost)| exact(depth, cost)).collect()
        });
        curves.extend(summary.uniform_width.into_iter().flat_map(|width| limits(summary, width)));
        let plot = Curves { y_label: "cost so far", logarithmic: true, curves, x_names: None };
        Self::new("Cost against depth", "depth (plies)", Kind::Curves(plot))
    }

    /// Each contender's cost over the first one's, with its 95% interval. For a lone contender it
    /// shows the cost itself, and under a node or time limit the depth reached.
    pub fn ratios(summary: &Summary) -> Self {
        if summary.is_cut_short() {
            let rows = rows(summary, 2, |it| Some((it.depth, None)));
            Self::new("Depth reached: more is better", "plies", Kind::Intervals(rows, false))
        } else if summary.standings.len() == 1 {
            let rows = rows(summary, 1, |it| Some((it.cost, it.cost_interval)));
            Self::new("Cost", "evaluations, with their 95% interval", Kind::Intervals(rows, false))
        } else {
            let rows = rows(summary, 3, |it| to_first(it, it.total_ratio_to_first));
            Self::new("Cost: less is better", TO_FIRST, Kind::Intervals(rows, true))
        }
    }

    /// Each contender's time over the first one's, with its 95% interval.
    pub fn times(summary: &Summary) -> Self {
        let rows = rows(summary, 3, |it| to_first(it, it.time_ratio_to_first));
        Self::new("Time: less is better", TO_FIRST, Kind::Intervals(rows, true))
    }

    /// The share of cutoffs that the first move tried caused, the second, and so on.
    pub fn cutoffs(summary: &Summary) -> Self {
        let curves = curves(summary, |_, standing| {
            let shares = (1..).zip(&standing.cutoffs_by_rank);
            shares.map(|(rank, share)| exact(rank, 100.0 * share)).collect()
        });
        let y_label = "% of cutoffs";
        let plot = Curves { y_label, logarithmic: true, curves, x_names: None };
        let x_label = "its place in the order (16 takes in the rest)";
        Self::new("Which move cut off (not a cost)", x_label, Kind::Curves(plot))
    }

    /// The cost of each [explained](super::Comparison::explained) contender, as a bar of its parts.
    pub fn parts(summary: &Summary) -> Self {
        let bar = |(it, parts): (&Standing, &Breakdown)| {
            (label(format!("{:.1}", it.cost), it), KINDS.map(|(_, count)| parts.sum(count)))
        };
        let bars = explained(summary).into_iter().map(bar).collect();
        Self::new("Where the work goes", "cost", Kind::Bars(KINDS.map(|kind| kind.0), bars))
    }

    /// The wasted evaluations of each explained contender, by the remaining depth of the node that wasted them.
    pub fn waste(summary: &Summary) -> Self {
        Self::by_plies_left("Work on wrong moves", "wasted evaluations", summary, |parts, depth| {
            Some(parts.sum_at(depth, |part| part.wasted))
        })
    }

    /// The size of a [refutation](Breakdown::refutation) by remaining depth, as a ratio to the first
    /// explained contender's. For a lone contender it shows the size itself.
    pub fn refutations(summary: &Summary) -> Self {
        let (title, explained) = ("Size of a refutation", explained(summary));
        if explained.len() == 1 {
            return Self::by_plies_left(title, "evaluations", summary, Breakdown::refutation);
        }
        Self::by_plies_left(title, "ratio to the first", summary, |parts, depth| {
            Some(parts.refutation(depth)? / explained.first()?.1.refutation(depth)?)
        })
    }

    fn by_plies_left(
        title: &str,
        y_label: &'static str,
        summary: &Summary,
        y: impl Fn(&Breakdown, u16) -> Option<f64>,
    ) -> Self {
        let curves = curves(summary, |_, standing| {
            let Some(parts) = &standing.breakdown else { return Vec::new() };
            parts.depths().filter_map(|depth| Some(exact(depth, y(parts, depth)?))).collect()
        });
        let plot = Curves { y_label, logarithmic: false, curves, x_names: None };
        Self::new(title, "plies left", Kind::Curves(plot))
    }

    /// Each contender's mean cost across the values of a swept parameter, or under a node or time limit
    /// the depth reached. The values are spaced evenly, in the order given.
    pub fn sweep(parameter: &str, points: &[(f64, Summary)]) -> Self {
        if points.iter().any(|(_, summary)| summary.is_cut_short()) {
            Self::across("Depth reached", "plies", parameter, points, |it| Some((it.depth, None)))
        } else {
            Self::across("Cost", "evaluations", parameter, points, |it| Some((it.cost, None)))
        }
    }

    /// Each contender's mean time across the values of a swept parameter.
    pub fn sweep_times(parameter: &str, points: &[(f64, Summary)]) -> Self {
        Self::across("Time", "milliseconds", parameter, points, |it| Some((1e3 * it.seconds, None)))
    }

    /// How often each contender [picked a best move](super::Comparison::accuracy), with 95%
    /// intervals, across the values of a swept parameter.
    pub fn accuracy(parameter: &str, points: &[(f64, Summary)]) -> Self {
        Self::across("Best moves", "% of choices (95% intervals)", parameter, points, |standing| {
            let Ratio { value, interval } = standing.accuracy?;
            Some((100.0 * value, interval.map(|(low, high)| (100.0 * low, 100.0 * high))))
        })
    }

    fn across(
        subject: &str,
        y_label: &'static str,
        parameter: &str,
        points: &[(f64, Summary)],
        y: fn(&Standing) -> Option<Estimate>,
    ) -> Self {
        let of_contender = |place: usize, _: &Standing| {
            let point = |(step, (_, summary)): (u32, &(f64, Summary))| {
                Some((step.into(), y(summary.standings.get(place)?)?))
            };
            (0..).zip(points).filter_map(point).collect()
        };
        let curves = points.first().map_or(Vec::new(), |(_, first)| curves(first, of_contender));
        // Costs grow so fast with depth that a linear scale would hide all but the last value.
        let all = || curves.iter().flat_map(|it| &it.points).map(|(_, (y, _))| *y);
        let (least, most) = (all().fold(f64::MAX, f64::min), all().fold(0.0, f64::max));
        let logarithmic = least > 0.0 && most > 20.0 * least;
        let x_names = Some(points.iter().map(|(value, _)| value.to_string()).collect());
        let (parameter, plot) =
            (shorten(parameter, 30), Curves { y_label, logarithmic, curves, x_names });
        Self::new(format!("{subject} by {parameter}"), parameter, Kind::Curves(plot))
    }

    /// Whether the chart has nothing to show, such as a chart of cutoffs if there were none.
    #[cfg(feature = "cli")]
    pub(crate) fn is_empty(&self) -> bool {
        matches!(&self.0.kind, Kind::Curves(plot) if plot.curves.is_empty())
    }

    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        self.0.svg()
    }
}
