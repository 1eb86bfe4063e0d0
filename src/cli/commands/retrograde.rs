//! `solve --algorithm retrograde`: solves all that can be reached, and then answers from the table.

use std::collections::VecDeque;
use std::time::Instant;

use super::search::Session;
use super::solve::SolveArgs;
use crate::cli::erased::any::{AnyPosition, AnyReport};
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::io::output::{Printer, count, grouped, progress_bar, tell};
use crate::cli::io::{files, interrupt};
use crate::cli::suite::reader::Suite;
use crate::engine::Budget;
use crate::game::KeyMethods;
use crate::number::Number;
use crate::rank::{Rank, Span};
use crate::retrograde::{Endings, Lookup, Retrograde, signature};
use crate::setup::bytes;
use crate::{Bound, Error, Goal, Keyed, Limits, Line, Outcome, Position, Report, Stop, Value};

pub fn run(args: &SolveArgs, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let (flags, limits) = (&args.common.search.options, &args.common.search.limits);
    let flag = "--algorithm retrograde";
    game.setup().need_key(true, flag)?;
    game.refuse_ignored_seed([].into_iter())?;
    let because = "does not search: of those flags it takes only --evaluator, --multi-pv, --nodes, --time, and --table for its memory";
    refuse(has_search_flags(args, game), flag, because)?;
    refuse(args.lines() == Some(0), "--multi-pv", "needs at least 1 line")?;
    let evaluator = game.info.evaluator(flags.evaluator.as_deref())?;

    let (mut suite, mut cases) = (Suite::open(game)?, VecDeque::new());
    while let Some(case) = suite.next_case(game)? {
        cases.push_back(case);
    }
    let is_lacking = args.save.is_some() && suite.status() != Status::Done;
    refuse(is_lacking, "--file", "has bad lines, so no table was made")?;
    let limits = limits.clone().stop_on(interrupt::handle());
    let mut analysis = Retrograde::new().name(game.meaning()).limits(limits);
    if let Some(mib) = flags.table {
        analysis = analysis.memory(bytes(mib));
    }
    let (start, bar, started) = (&game.start.position, progress_bar(None), Instant::now());
    let signature = signature(Keyed::key, start, &mut start.evaluator(&evaluator));
    let positions = &mut cases.iter().map(|case| &case.position);
    let mut merges_images = false;
    let endings = start.analyse(&analysis, signature, &evaluator, positions, &mut |progress| {
        merges_images = progress.merges_images;
        let [listed, decided] = [progress.listed, progress.decided].map(|it| grouped(it as u64));
        bar.set_message(format!("{listed} positions, {decided} decided"));
    });
    bar.finish_and_clear();
    let (endings, elapsed) = (endings?, started.elapsed());
    if let Some(path) = &args.save {
        let mut content = Vec::new();
        endings.write(&mut content)?;
        files::replace_keeping_old(path, &content)?;
    }
    let [won, drawn, lost] = endings.counts().map(|count| grouped(count as u64));
    if printer.is_for_people() {
        let all = count(endings.positions() as u64, "position");
        let images = if merges_images { ", counting mirror images once" } else { "" };
        tell(format_args!(
            "{all} can be reached{images}: {won} won, {drawn} drawn and {lost} lost for the player to move."
        ));
    }

    let session = Session { suite, ahead: cases, goal: args.goal() };
    // The first position bears the work of all.
    let mut work = (endings.positions() as u64, elapsed);
    let answering = Answering::new(endings, args, game);
    session.run(&args.common, game, Limits::new(), printer, &mut |position, limits| {
        let mut report = answering.report(position, limits)?;
        (report.stats.nodes, report.elapsed) = std::mem::take(&mut work);
        Ok(report)
    })
}

/// Whether any flag was given that only a search can obey.
pub fn has_search_flags(args: &SolveArgs, game: &Variant<'_>) -> bool {
    let (flags, limits) = (&args.common.search.options, &args.common.search.limits);
    // A synthetic tree takes its height from --depth.
    let height = game.trees.as_ref().map(|trees| trees.shape.height);
    flags.given().any(|it| !["algorithm", "evaluator", "multi-pv", "table"].contains(&&*it))
        || (limits.depth.is_some() && limits.depth != height)
        || limits.playouts.is_some()
}

/// Answers a solve from the table that an analysis has made.
pub struct Answering {
    table: Lookup<AnyPosition>,
    goal: Goal,
    lines: usize,
    has_fractions: bool,
}

impl Answering {
    pub fn new(endings: Endings, args: &SolveArgs, game: &Variant<'_>) -> Self {
        Self {
            table: Lookup::new(endings, KeyMethods::OF_GAME),
            goal: args.goal(),
            lines: args.lines().unwrap_or(1),
            has_fractions: game.info.has_fractions,
        }
    }

    fn value(&self, rank: Rank<f64>) -> Value<Number> {
        let number = |score: f64| {
            if self.has_fractions { Number::of(score) } else { Number::of(score as i64) }
        };
        self.goal.value(rank).map(number)
    }

    pub fn report(
        &self,
        position: &mut AnyPosition,
        limits: &Limits,
    ) -> std::result::Result<AnyReport, Error> {
        if let Some(outcome) = position.outcome() {
            let is_ended_by_past = position.repetitions().is_some_and(|it| it.outcome().is_some());
            let known = self.table.span(position, 0);
            let known = known.filter(|_| !is_ended_by_past || outcome != Outcome::Draw);
            let value = self.value(known.map_or(Rank::zero(), |it| it.low));
            return Ok(Report::of_finished_game(value, Default::default()));
        }
        let (allowed, mut budget) = (limits.allowed_moves(position)?, Budget::new(limits));
        let rated =
            self.table.rate_moves(position, allowed, self.lines, &mut || budget.poll(1).is_ok());
        let rated = rated.ok_or_else(|| {
            Error::setting("a position's key changed when its past was forgotten: see `Keyed::key`")
        })?;
        let moves: Vec<(Span<f64>, _)> = rated.into_iter().map(|it| (it.span(), it.mv)).collect();
        let most = moves.iter().map(|(range, _)| range.high).fold(-Rank::infinity(), Rank::max);
        let line = |(range, mv): &(Span<f64>, _)| {
            let is_exact = self.value(range.low) == self.value(range.high);
            let bound = if is_exact { Bound::Exact } else { Bound::Lower };
            Line { value: self.value(range.low), bound, pv: vec![Clone::clone(mv)] }
        };
        let lines: Vec<_> = moves.iter().take(self.lines).map(line).collect();
        let (lower, upper) = (Some(lines[0].value), Some(self.value(most)));
        let proven = lower == upper;
        let stop = if proven { Stop::Proven } else { Stop::Past };
        let bound = if proven { Bound::Exact } else { Bound::Lower };
        let unsearched = Report::unsearched(Some(moves[0].1.clone()), stop);
        Ok(Report { value: lower, bound, lower, upper, proven, lines, ..unsearched })
    }
}
