//! The results of a comparison or a sweep, as `compare` and `merge` both show them.

use std::path::PathBuf;

use super::overview::{Overview, overview};
use super::sweep::{unit, with_unit};
use crate::cli::args::numbers::between;
use crate::cli::failure::Result;
use crate::cli::io::claims::Claims;
use crate::cli::io::files;
use crate::cli::io::output::Printer;
use crate::cli::io::results::merge::Findings;
use crate::cli::io::results::row::{Design, Results};
use crate::lab::blocks::count;
use crate::lab::breakdown::type_name;
use crate::lab::json::{Json, json};
use crate::lab::markup::{printable, shorten};
use crate::lab::summary::MOST_SETBACKS;
use crate::lab::{Breakdown, Chart, Page, Part, Ratio, Setback, Standing, Summary};
use crate::lab::{blocks, explanation};

type Draw = fn(&Summary) -> Chart;

/// The charts of each point: those that bear out its answer, the others, and those of an explanation.
const LEADING_CHARTS: [(&str, Draw); 2] = [("ratios", Chart::ratios), ("times", Chart::times)];
const CHARTS: [(&str, Draw); 2] = [("depth", Chart::depth), ("cutoffs", Chart::cutoffs)];
const EXPLAINING_CHARTS: [(&str, Draw); 3] =
    [("parts", Chart::parts), ("waste", Chart::waste), ("refutations", Chart::refutations)];
/// The charts of a whole sweep.
const SWEEP_CHART: &str = "sweep";
const SWEEP_TIMES_CHART: &str = "sweep-times";
const ACCURACY_CHART: &str = "accuracy";
/// A single position is described by its text, which may be a whole tree.
const LONGEST_POSITIONS: usize = 160;

#[derive(clap::Args, Clone, Default)]
pub struct ReportArgs {
    /// Write one self-contained page with the tables, the charts and the command; - is standard output
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the charts as SVG files into this folder
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
    /// List each contender's N worst positions, with commands that replay them [default: 3 with --explain and in a report]
    #[arg(long, value_name = "N", value_parser = between(0, MOST_SETBACKS as u32))]
    worst: Option<u32>,
}

fn chart_file(name: &str, value: Option<f64>) -> String {
    value.map_or(format!("{name}.svg"), |value| format!("{name}-{value}.svg"))
}

impl ReportArgs {
    pub fn wants_files(&self) -> bool {
        self.report.is_some() || self.charts.is_some()
    }

    pub fn is_given(&self) -> bool {
        self.wants_files() || self.worst.is_some()
    }

    /// `values` has the swept value of each point.
    pub fn claim(&self, values: &[Option<f64>], claims: &mut Claims) -> Result<()> {
        self.report.iter().try_for_each(|path| claims.write("--report", path))?;
        let Some(folder) = &self.charts else { return Ok(()) };
        let names = || {
            LEADING_CHARTS.iter().chain(&CHARTS).chain(&EXPLAINING_CHARTS).map(|&(name, _)| name)
        };
        let of_points =
            values.iter().flat_map(|&value| names().map(move |name| chart_file(name, value)));
        let of_sweep =
            [SWEEP_CHART, SWEEP_TIMES_CHART, ACCURACY_CHART].map(|name| chart_file(name, None));
        let of_sweep = of_sweep.into_iter().filter(|_| values.iter().any(Option::is_some));
        claims.write_in("--charts", folder, &of_points.chain(of_sweep).collect::<Vec<_>>())
    }

    /// How many worst positions to list, where they are listed `by_default` or not.
    fn setbacks(&self, summary: &Summary, by_default: bool) -> usize {
        self.worst
            .map_or(if by_default { summary.default_setbacks() } else { 0 }, |most| most as usize)
    }

    pub fn print(&self, results: &Results, printer: &mut Printer) -> Result<()> {
        let Results { design, summaries, .. } = results;
        for (place, (value, summary)) in summaries.iter().enumerate() {
            let setbacks = self.setbacks(summary, summary.is_explained());
            if !printer.is_for_people() {
                let record = |standing| json(design, (summary, *value), standing, setbacks);
                printer.records(summary.standings.iter().map(record))?;
                continue;
            }
            let gap = if place > 0 { "\n" } else { "" };
            let heading = heading(design, *value).map_or(String::new(), |heading| heading + "\n");
            // The facts of a sweep hold for its first value.
            let is_first = *value == design.values.first().copied();
            let conditions = conditions(design).filter(|_| is_first).unwrap_or_default();
            let text = blocks::text(&summary.blocks(setbacks));
            printer.say(format_args!("{gap}{heading}{conditions}{text}"))?;
        }
        if printer.is_for_people()
            && let Some(Overview { answer, mut table }) = overview(results)
        {
            table.extend(answer);
            printer.say(format_args!("\nThe whole sweep:\n\n{}", blocks::text(&table)))?;
        }
        Ok(())
    }

    pub fn write(&self, findings: &Findings) -> Result<()> {
        let Findings::Comparison(results) = findings else { return Ok(()) };
        let Results { design, summaries, .. } = &**results;
        if !self.wants_files() {
            return Ok(());
        }
        let mut page = Page::new("Move ordering compared");
        page = subtitle(design).iter().fold(page, |page, subtitle| page.text(subtitle));
        page = self.add_sweep(page, results)?;
        for (value, summary) in summaries {
            page = match heading(design, *value) {
                Some(title) => page.folded(&self.add_point(Page::new(&title), *value, summary)?),
                None => self.add_point(page, None, summary)?,
            };
        }
        page = page.heading("What was compared");
        if !design.setup.is_empty() {
            page = page.facts(design.setup.iter().map(|(name, value)| (&**name, &**value)));
        }
        if !design.command.is_empty() {
            page = page.command(&design.command);
        }
        self.report.iter().try_for_each(|path| files::replace(path, page.html().as_bytes()))
    }

    /// Adds the answer, the charts and the details of one comparison.
    fn add_point(&self, mut page: Page, value: Option<f64>, summary: &Summary) -> Result<Page> {
        page = page.answer(summary);
        let has_times = summary.standings.len() > 1 && !summary.is_cut_short();
        for (name, draw) in &LEADING_CHARTS[..1 + usize::from(has_times)] {
            page = self.add_chart(page, chart_file(name, value), draw(summary))?;
        }
        page = page.blocks(&summary.details(self.setbacks(summary, true)));
        let explaining = if summary.is_explained() { &EXPLAINING_CHARTS[..] } else { &[] };
        for (name, draw) in explaining.iter().chain(&CHARTS) {
            page = self.add_chart(page, chart_file(name, value), draw(summary))?;
        }
        Ok(page)
    }

    /// Adds the answer, the charts and the table of the whole sweep, if there is one.
    fn add_sweep(&self, mut page: Page, results: &Results) -> Result<Page> {
        let Some(parameter) = &results.design.parameter else { return Ok(page) };
        let Some(Overview { answer, table }) = overview(results) else { return Ok(page) };
        let points = results.summaries.iter();
        let points: Vec<_> =
            points.filter_map(|(value, it)| Some(((*value)?, it.clone()))).collect();
        let axis =
            unit(parameter).map_or(parameter.clone(), |unit| format!("{parameter} ({unit})"));
        page = page.blocks(&answer);
        page = self.add_chart(page, chart_file(SWEEP_CHART, None), Chart::sweep(&axis, &points))?;
        if points.iter().all(|(_, summary)| !summary.is_cut_short()) {
            let chart = Chart::sweep_times(&axis, &points);
            page = self.add_chart(page, chart_file(SWEEP_TIMES_CHART, None), chart)?;
        }
        if points.iter().flat_map(|(_, it)| &it.standings).any(|it| it.accuracy.is_some()) {
            let chart = Chart::accuracy(&axis, &points);
            page = self.add_chart(page, chart_file(ACCURACY_CHART, None), chart)?;
        }
        Ok(page.blocks(&table))
    }

    /// Writes the chart's own `file` too, if those are wanted.
    fn add_chart(&self, page: Page, file: String, chart: Chart) -> Result<Page> {
        if let Some(folder) = &self.charts {
            files::replace(&folder.join(file), chart.svg().as_bytes())?;
        }
        Ok(if self.report.is_some() && !chart.is_empty() { page.chart(&chart) } else { page })
    }
}

/// The positions, and the settings that all contenders share. Both move the figures, and one
/// contender's need gives all a table.
fn conditions(design: &Design) -> Option<String> {
    let shared = design
        .contender_facts()
        .map(|settings| settings.split(", ").collect::<Vec<_>>())
        .reduce(|shared, own| shared.into_iter().filter(|it| own.contains(it)).collect())?;
    let shared =
        if shared.is_empty() { "no setting".into() } else { printable(&shared.join(", ")) };
    let positions = shorten(design.fact("Positions")?, LONGEST_POSITIONS);
    Some(format!("Positions: {positions}.\nIn common: {shared}.\n\n"))
}

/// The line under a page's title. The stored facts of a sweep hold only for its first value.
fn subtitle(design: &Design) -> Option<String> {
    let (game, limits) = (design.fact("Game")?, design.fact("Limits")?);
    let Some(parameter) = &design.parameter else {
        return Some(format!(
            "{game}; {}; {limits}",
            shorten(design.fact("Positions")?, LONGEST_POSITIONS)
        ));
    };
    let least = with_unit(parameter, design.values.iter().copied().reduce(f64::min)?);
    let most = with_unit(parameter, design.values.iter().copied().reduce(f64::max)?);
    let (name, trials) = (game.split([' ', ':']).next()?, count(design.trials, "trial"));
    let fixed = limits.split(", ").filter(|it| !it.starts_with(&format!("{parameter} ")));
    let fixed: String = fixed.map(|limit| format!("; {limit}")).collect();
    Some(format!("{name}; {parameter} from {least} to {most}; {trials} at each value{fixed}"))
}

fn heading(design: &Design, value: Option<f64>) -> Option<String> {
    let parameter = design.parameter.as_ref()?;
    Some(format!("{parameter} {}", with_unit(parameter, value?)))
}

fn json(
    design: &Design,
    (summary, value): (&Summary, Option<f64>),
    standing: &Standing,
    setbacks: usize,
) -> Json {
    let parts = |ratio: Option<Ratio>| {
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        [ratio.map(|ratio| ratio.value), low, high]
    };
    let [total, total_low, total_high] = parts(standing.total_ratio_to_first);
    let [depth, depth_low, depth_high] = parts(standing.depth_ratio_to_first);
    let ([time, time_low, time_high], [best, best_low, best_high]) =
        (parts(standing.time_ratio_to_first), parts(standing.accuracy));
    let (first, breakdown) = (&summary.standings[0], standing.breakdown.as_ref());
    let estimate = standing.cost_to_minimal.zip(summary.minimal_sample.and_then(|it| it.factor));
    let worst = standing.worst.iter().take(setbacks).map(setback_json);
    json!({
        "name": standing.name,
        "mean_evaluations": standing.evaluations,
        "first_move_cutoff_rate": standing.first_move_cutoff_rate(),
        "mean_ordering_evaluations": standing.ordering_evaluations,
        "total_ratio_to_first": total,
        "total_ratio_low": total_low,
        "total_ratio_high": total_high,
        "verdict": standing.verdict.to_string(),
        "mean_nodes": standing.nodes,
        "seconds": standing.seconds,
        "may_differ": standing.may_differ,
        "interrupted": standing.interrupted,
        "mean_depth": standing.depth,
        "differences": standing.differences,
        "used_oracle": standing.used_oracle,
        "trials": summary.trials,
        "sweep": design.parameter,
        "sweep_value": value,
        "positions": summary.positions,
        "mean_cost": standing.cost,
        "cost_to_minimal": standing.cost_to_minimal,
        "mean_peeks": standing.peeks,
        "time_ratio": time,
        "time_ratio_low": time_low,
        "time_ratio_high": time_high,
        "best_move_rate": best,
        "best_move_rate_low": best_low,
        "best_move_rate_high": best_high,
        "judged_trials": standing.judged,
        "mean_wasted_evaluations": breakdown.map(Breakdown::wasted),
        "mean_proof_evaluations": breakdown.map(Breakdown::proof),
        "mean_best_case": breakdown.map(|it| it.best_case),
        "mean_passes": breakdown.map(|it| it.passes),
        "cause": standing.cause.map(|cause| format!("{cause:?}").to_lowercase()),
        "reason": standing.cause.and_then(|cause| explanation::reason(standing, first, cause)),
        "parts": breakdown.map(|it| it.parts.iter().map(part_json).collect::<Json>()),
        "worst": (setbacks > 0).then(|| worst.collect::<Json>()),
        "depth": summary.depth,
        "rank": standing.rank,
        "time_rank": standing.time_rank,
        "minimal_trials": summary.minimal_sample.map(|it| it.trials),
        "cost_to_minimal_low": estimate.map(|(ratio, factor)| ratio / factor),
        "cost_to_minimal_high": estimate.map(|(ratio, factor)| ratio * factor),
        "last_rank": standing.last_rank,
        "last_time_rank": standing.last_time_rank,
        "depth_ratio": depth,
        "depth_ratio_low": depth_low,
        "depth_ratio_high": depth_high,
    })
}

fn part_json(part: &Part) -> Json {
    json!({ "depth": part.depth, "node_type": type_name(part.bound).to_lowercase(),
        "wasted": part.wasted, "proof": part.proof, "ordering": part.ordering })
}

fn setback_json(setback: &Setback) -> Json {
    json!({ "trial": setback.trial, "position": setback.position, "cost": setback.cost as u64,
        "first_cost": setback.first_cost as u64, "replay": setback.replay })
}
