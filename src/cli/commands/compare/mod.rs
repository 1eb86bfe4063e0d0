//! The command `compare`.

pub mod contenders;
pub mod lineup;
mod minimal;
mod minimal_tree;
mod overview;
pub mod results;
mod staleness;
pub mod sweep;
mod wording;

use contenders::ContenderArgs;
use lineup::{Lineup, MeasureArgs};
use minimal::Minimal;
use results::ReportArgs;
use sweep::{Point, Sweep};
use wording::Wording;

use super::journal::RunArgs;
use super::positions::{Positions, SampleArgs};
use super::{Call, identity};
use crate::Limits;
use crate::cli::failure::{Result, Status, despite_closed_pipe};
use crate::cli::io::claims::Claims;
use crate::cli::io::interrupt;
use crate::cli::io::output::Printer;
use crate::cli::io::results::merge::{Findings, Totals};
use crate::cli::io::results::pool::{TrialId, Trials};
use crate::cli::io::results::row::{Design, Entry, Kind};
use crate::engine::workers::in_order;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    samples: SampleArgs,
    /// Repeat for each value of a numeric setting, an option of the game or an orderer's parameter, such as depth=2..8 or killer=1,2,4; fast:aspiration=1,5 is for one contender
    #[arg(long, value_name = "NAME=VALUES")]
    pub sweep: Option<Sweep>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    measures: MeasureArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    pub contenders: ContenderArgs,
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        self.run.claim(claims)?;
        let values =
            self.sweep.as_ref().map(|sweep| sweep.values.iter().copied().map(Some).collect());
        self.report.claim(&values.unwrap_or(vec![None]), claims)
    }

    fn points(&self, call: &Call<'_>) -> Result<Vec<Point>> {
        let unswept = Point {
            value: None,
            game: call.args.clone(),
            limits: self.limits.clone(),
            opening_plies: self.samples.opening_plies,
            change: None,
        };
        match &self.sweep {
            Some(sweep) => sweep.points(&unswept, &call.game.info),
            None => Ok(vec![unswept]),
        }
    }
}

pub fn run(args: &Args, call: &Call<'_>, printer: &mut Printer) -> Result<Status> {
    let mut points = args.points(call)?;
    let variant = |point: &Point| call.game.variant(&point.game, point.limits.depth);
    let first = variant(&points[0])?;
    let openings: Vec<_> = points.iter().map(|point| point.opening_plies).collect();
    let (mut positions, status) = Positions::read(&first, args.samples.trials, &openings)?;
    let naming = positions.naming(&first);
    if !points[0].limits.is_given() {
        // A resumed comparison keeps its depth, which another release may have chosen.
        let depth = match args.run.earlier_design().and_then(|design| design.depth(None)) {
            Some(depth) if first.trees.is_none() => Some(depth),
            _ => first.depth_to_compare(|limits| {
                let point = Point { limits, ..points[0].clone() };
                Lineup::new(args, &first, &point, positions.are_sampled())
            })?,
        };
        points.iter_mut().for_each(|point| point.limits.depth = depth);
    }

    // The first point stands for all, as the sweep gives the others.
    let lineup = &Lineup::new(args, &first, &points[0], positions.are_sampled())?;
    // Only a result file needs the fingerprint of a tree, which may be large.
    let meaning = if args.run.rows.is_some() { positions.meaning(&first)? } else { String::new() };
    let sweep = args.sweep.as_ref();
    let design = Design {
        kind: Kind::Comparison,
        identity: identity::of_comparison(&meaning, lineup, sweep),
        command: call.typed.clone(),
        setup: Wording { search: &call.search, game: &first, lineup, naming }
            .facts(positions.description(&first), sweep),
        parameter: sweep.map(Sweep::name),
        values: sweep.map_or(Vec::new(), |sweep| sweep.values.clone()),
        points: points.len(),
        trials: positions.trials,
        contenders: lineup.contenders.len(),
    };

    let prepare = |point: &Point, positions: &mut Positions| {
        let game = variant(point)?;
        if points.iter().any(|other| other.game.options != point.game.options) {
            positions.read_again(&game)?;
        }
        positions.open_with(point.opening_plies);
        Lineup::new(args, &game, point, positions.are_sampled()).map(|it| (game, it))
    };
    let files = args.run.open(&design, None, printer, |earlier| {
        for (place, point) in points.iter().enumerate() {
            let saved = earlier.range((place, 0)..=(place, u64::MAX)).map(|(_, rows)| &rows[..]);
            if saved.clone().next().is_some() {
                let (game, lineup) = prepare(point, &mut positions)?;
                lineup.refuse_stale(&game, &positions, saved)?;
            }
        }
        Ok(())
    })?;
    let driven =
        args.run.drive(&design, files, &args.report, printer, |mut earlier, share, journal| {
            let mut totals = Totals::default();
            // A run that began by measuring whole minimal trees goes on so.
            let has_pass =
                |it: &Entry| matches!(it, Entry::Run(row) if row.run.minimal_pass.is_some());
            let is_exact = args.measures.exact_minimal || earlier.values().flatten().any(has_pass);
            for (place, point) in points.iter().enumerate().take_while(|_| !interrupt::happened()) {
                let (game, lineup) = &prepare(point, &mut positions)?;
                let behaviour = args.run.rows.as_ref().map(|_| lineup.behaviour(game, &positions));
                let behaviour = &behaviour.transpose()?.unwrap_or_default();
                let wording = Wording { search: &call.search, game, lineup, naming };
                let comparison = lineup.comparison(game);
                let minimal = Minimal::plan(lineup, game, &positions, is_exact)?;
                in_order(
                    args.run.jobs.unwrap_or(0) as usize,
                    (0..positions.trials).filter(|&trial| share.has(place, trial)),
                    |number| -> Result<_> {
                        let mut case = positions.case(game, number)?;
                        let trial = match (comparison.trial(number, &mut case.position)?, &minimal)
                        {
                            (Some(trial), Some(it)) => it.measure(trial, &mut case.position)?,
                            (trial, _) => trial,
                        };
                        let text = case.about.text;
                        Ok(trial.map(|trial| {
                            (number, wording.rows(place, point.value, text, trial, behaviour))
                        }))
                    },
                    |(number, rows)| {
                        journal.add(&rows)?;
                        count_earlier(&mut earlier, (place, number), &mut totals)?;
                        Ok(totals.add(rows)?)
                    },
                )?;
            }
            count_earlier(&mut earlier, (usize::MAX, u64::MAX), &mut totals)?;
            Ok(Findings::Comparison(Box::new(totals.results(design.clone()))))
        });
    despite_closed_pipe(driven).map(|()| status)
}

/// Lets the trials of an `earlier` sitting take their turn in the totals, up to the trial `before`.
fn count_earlier(earlier: &mut Trials, before: TrialId, totals: &mut Totals) -> Result<()> {
    while let Some(entry) = earlier.first_entry().filter(|entry| *entry.key() < before) {
        totals.add(entry.remove())?;
    }
    Ok(())
}
