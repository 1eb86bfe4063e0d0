//! The command `compare`.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;

use super::contenders::ContenderArgs;
use super::field::{Field, MeasureArgs};
use super::journal::Journal;
use super::positions::{Positions, SampleArgs};
use super::results::ReportArgs;
use super::setup::{Setup, Spelling};
use super::share::ShareArgs;
use super::sweep::{Point, Sweep};
use crate::Score;
use crate::cli::claims::Claims;
use crate::cli::failure::{Failure, Result, Status};
use crate::cli::flags::{GameArgs, LimitArgs};
use crate::cli::kernel::Rules;
use crate::cli::output::{Printer, progress_bar, tell};
use crate::cli::spec::{GameOption, Setting, Spec};
use crate::cli::{identity, interrupt};
use crate::lab::results::row::{Design, Kind};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    samples: SampleArgs,
    /// Repeat for each value of a numeric setting, an option of the game or an orderer's parameter, such as depth=2..8 or killer=1,2,4; fast:aspiration=1,5 is for one contender
    #[arg(long, value_name = "NAME=VALUES")]
    pub sweep: Option<Sweep>,
    #[command(flatten)]
    share: ShareArgs,
    #[command(flatten)]
    measures: MeasureArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub contenders: ContenderArgs,
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        self.share.claim(claims)?;
        let values =
            self.sweep.as_ref().map(|sweep| sweep.values.iter().copied().map(Some).collect());
        self.report.claim(&values.unwrap_or(vec![None]), claims)
    }

    fn points(
        &self,
        game: &GameArgs,
        options: &[GameOption],
        orderers: &[String],
    ) -> Result<Vec<Point>> {
        let (game, limits, opening_plies) =
            (game.clone(), self.limits.clone(), self.samples.opening_plies);
        let unswept = Point { value: None, game, limits, opening_plies, change: None };
        match &self.sweep {
            Some(sweep) => sweep.points(&unswept, options, orderers),
            None => Ok(vec![unswept]),
        }
    }

    /// `meaning` is that of the first point, from which the sweep gives the others.
    fn journal(
        &self,
        meaning: &str,
        Setup { spelling, field, .. }: &Setup<'_>,
        setup: Vec<(String, String)>,
        trials: u64,
        printer: &Printer,
    ) -> Result<Journal> {
        let values = self.sweep.as_ref().map_or(Vec::new(), |sweep| sweep.values.clone());
        let design = Design {
            kind: Kind::Comparison,
            identity: identity::of_comparison(meaning, field, self.sweep.as_ref()),
            command: spelling.typed.clone(),
            setup,
            parameter: self.sweep.as_ref().map(Sweep::name),
            points: values.len().max(1),
            values,
            trials,
            contenders: field.contenders.len(),
        };
        let file = self.share.row_file(&design, printer)?;
        Journal::new(design, file, self.share.resume, self.report.wants_files())
    }

    fn conclude(&self, journal: Journal, printer: &mut Printer) -> Result<()> {
        let is_complete = !interrupt::happened();
        let results = journal.finish(is_complete)?;
        let printed = self.report.print(&results, printer);
        if is_complete {
            self.report.write(&results)?;
        } else {
            tell("Interrupted: these are the results of the trials that had finished.");
        }
        printed
    }
}

pub fn run<P: Rules, S: Score>(
    args: &Args,
    spec: &Spec<P, S>,
    game: &GameArgs,
    spelling: &Spelling,
    printer: &mut Printer,
) -> Result<Status> {
    let points = args.points(game, &spec.options, &spec.orderers.names())?;
    let set_up = |point: &Point| spec.set_up(&point.game, point.limits.depth);
    let first = set_up(&points[0])?;
    let openings: Vec<_> = points.iter().map(|point| point.opening_plies).collect();
    let (mut positions, status) = Positions::read(&first, args.samples.trials, &openings)?;
    let (samples, naming) = (positions.are_sampled(), positions.naming(&first));
    let field = |game: &Setting<'_, P, S>, point| {
        Field::new(game, point, &args.contenders, samples, &args.measures)
    };
    // Only a result file needs the fingerprint of a tree, which may be large.
    let meaning =
        if args.share.rows.is_some() { positions.meaning(&first)? } else { String::new() };
    let (game, abilities) = (&first.args, &first.abilities);
    let setup = Setup { spelling, game, abilities, field: &field(&first, &points[0])?, naming };
    let facts =
        setup.facts(first.description(), positions.description(&first), args.sweep.as_ref());
    let mut journal = args.journal(&meaning, &setup, facts, positions.trials, printer)?;
    let all_trials = positions.trials.saturating_mul(points.len() as u64);
    let bar = progress_bar(Some((all_trials / args.share.shards()).max(1)));
    for (place, point) in points.iter().enumerate().take_while(|_| !interrupt::happened()) {
        let game = set_up(point)?;
        if point.game.options != first.args.options {
            positions.read_again(&game)?;
        }
        positions.open_with(point.opening_plies);
        let field = &field(&game, point)?;
        let setup = Setup { game: &point.game, abilities: &game.abilities, field, ..setup };
        match run_point(args, (place, point.value), &game, &setup, &positions, &mut journal, &bar) {
            Err(Failure::ClosedPipe) => return Ok(status),
            ran => ran?,
        }
    }
    bar.finish_and_clear();
    args.conclude(journal, printer)?;
    Ok(status)
}

fn run_point<P: Rules, S: Score>(
    args: &Args,
    (place, value): (usize, Option<f64>),
    game: &Setting<'_, P, S>,
    setup: &Setup<'_>,
    positions: &Positions<P>,
    journal: &mut Journal,
    bar: &ProgressBar,
) -> Result<()> {
    let done = journal.done_at(place);
    bar.inc(done.len() as u64);
    let mine = (0..positions.trials).filter(|trial| {
        args.share.is_mine(place, *trial, positions.trials) && !done.contains(trial)
    });
    // The texts of the positions that are being searched, and why there was no next one.
    let (texts, mut failure) = (Mutex::new(BTreeMap::new()), None);
    let texts = || texts.lock().unwrap_or_else(PoisonError::into_inner);
    let numbered = mine.map_while(|trial| {
        let case = positions.case(game, trial).map_err(|cause| failure = Some(cause)).ok()?;
        texts().insert(trial, case.about.text);
        Some((trial, case.position))
    });
    let comparison = setup.field.comparison(game.spec).jobs(args.share.jobs.unwrap_or(0) as usize);
    comparison.stream(numbered.fuse(), |trial| {
        bar.inc(1);
        let (id, text) = ((place, trial.index), texts().remove(&trial.index));
        journal.add(id, setup.rows((place, value), text.unwrap_or_default(), trial))
    })?;
    failure.map_or(Ok(()), Err)
}
