//! The results of a comparison or a sweep, as `compare` and `merge` both show them.

use std::path::PathBuf;

use plyward::lab::{Chart, Page, Ratio, Standing, Summary};
use serde_json::{Value as Json, json};

use crate::failure::Result;
use crate::files;
use crate::output::Printer;
use crate::rows::Design;

#[derive(clap::Args, Clone)]
pub struct ReportArgs {
    /// Write one self-contained page with the tables, the charts and the command
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the charts as SVG files into this folder
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
}

impl ReportArgs {
    pub fn check_writable(&self) -> Result<()> {
        if let Some(folder) = &self.charts {
            std::fs::create_dir_all(folder).map_err(files::cannot_write(folder))?;
            files::check_writable(&folder.join("ratios.svg"))?;
        }
        self.report.as_deref().map_or(Ok(()), files::check_writable)
    }
}

pub struct Results {
    pub design: Design,
    /// One for each value of the sweep that was reached, or just one.
    pub summaries: Vec<Summary>,
}

impl Results {
    /// The summaries that have trials, each with its value of the swept parameter.
    fn points(&self) -> impl Iterator<Item = (Option<f64>, &Summary)> {
        let points = self.summaries.iter().enumerate().filter(|(_, summary)| summary.trials > 0);
        points.map(|(point, summary)| (self.design.values.get(point).copied(), summary))
    }

    fn heading(&self, value: Option<f64>) -> Option<String> {
        Some(format!("{} {}", self.design.parameter.as_ref()?, value?))
    }

    pub fn print(&self, printer: &mut Printer) -> Result<()> {
        for (place, (value, summary)) in self.points().enumerate() {
            if printer.is_for_people() {
                let heading =
                    self.heading(value).map_or(String::new(), |heading| format!("{heading}\n"));
                printer
                    .say(format_args!("{}{heading}{summary}", if place > 0 { "\n" } else { "" }))?;
            } else {
                printer.records(
                    summary
                        .standings
                        .iter()
                        .map(|standing| self.json(standing, summary.trials, value)),
                )?;
            }
        }
        Ok(())
    }

    fn json(&self, standing: &Standing, trials: u64, value: Option<f64>) -> Json {
        let parts = |ratio: Option<Ratio>| {
            let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
            [ratio.map(|ratio| ratio.value), low, high]
        };
        let ([ratio, low, high], [total, total_low, total_high]) =
            (parts(standing.ratio_to_first), parts(standing.total_ratio_to_first));
        json!({
            "name": standing.name,
            "mean_evaluations": standing.evaluations,
            "ratio_to_first": ratio,
            "ratio_low": low,
            "ratio_high": high,
            "ratio_to_minimal": standing.ratio_to_minimal,
            "first_move_cutoff_rate": standing.first_move_cutoff_rate(),
            "mean_ordering_evaluations": standing.ordering_evaluations,
            "total_ratio_to_first": total,
            "total_ratio_low": total_low,
            "total_ratio_high": total_high,
            "verdict": standing.verdict.to_string(),
            "mean_nodes": standing.nodes,
            "seconds": standing.seconds,
            "branching": standing.branching,
            "may_differ": standing.may_differ,
            "interrupted": standing.interrupted,
            "mean_depth": standing.depth,
            "differences": standing.differences,
            "used_oracle": standing.used_oracle,
            "trials": trials,
            "sweep": self.design.parameter,
            "sweep_value": value,
        })
    }

    pub fn write_files(&self, args: &ReportArgs) -> Result<()> {
        let mut page = Page::new("Move ordering compared").command(&self.design.command);
        let mut charts = Vec::new();
        if let Some(parameter) = &self.design.parameter {
            let points: Vec<_> = self
                .points()
                .filter_map(|(value, summary)| Some((value?, summary.clone())))
                .collect();
            let chart = Chart::sweep(
                if parameter == "table" { "table size (MiB)" } else { parameter },
                &points,
            );
            page = page.chart(&chart);
            charts.push(("sweep.svg".into(), chart));
        }
        for (value, summary) in self.points() {
            page = page.heading(&self.heading(value).unwrap_or("Results".into())).summary(summary);
            let suffix = value.map_or(String::new(), |value| format!("-{value}"));
            for (name, chart) in [
                ("ratios", Chart::ratios(summary)),
                ("depth", Chart::depth(summary)),
                ("cutoffs", Chart::cutoffs(summary)),
            ] {
                page = if args.report.is_some() { page.chart(&chart) } else { page };
                charts.push((format!("{name}{suffix}.svg"), chart));
            }
        }
        if let Some(folder) = &args.charts {
            charts
                .iter()
                .try_for_each(|(name, chart)| files::replace(&folder.join(name), &chart.svg()))?;
        }
        args.report.as_ref().map_or(Ok(()), |path| files::replace(path, &page.html()))
    }
}
