//! One trial: every contender searches a position, and is compared with the others and the oracles.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::time::Duration;

use super::breakdown::Breakdown;
use super::comparison::{Baseline, Build, Comparison, ComparisonContender};
use super::cost_observer::CostObserver;
use super::{judge, theory};
use crate::engine::{Engine, Goal, Report, Request, Stop};
use crate::error::Error;
use crate::game::Position;
use crate::limits::Limits;
use crate::limits::clock::{processor_time, thread_time};
use crate::score::{Bound, Score, Value};

/// What every contender did on one position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The position's number, from 0.
    pub index: u64,
    /// The position in words, for you to fill in. A [`Tally`](super::Tally) takes all the trials on
    /// one position as one observation, and names it among the [worst](super::Standing::worst).
    pub position: Option<String>,
    /// One run for each contender, in order.
    pub runs: Vec<Run>,
}

/// What one contender did on one position. These are plain data, so that runs can be stored,
/// rebuilt from `Run::default()` and given to a [`Tally`](super::Tally).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// The value found, as text.
    pub value: String,
    /// The move found, as its `Debug` text. `None` if the game was over.
    pub best_move: Option<String>,
    /// Whether the value went unverified, as the settings or a limit may make it differ from minimax's.
    pub may_differ: bool,
    /// Whether a node or time limit ended the search, so that it did not do the whole job.
    pub interrupted: bool,
    /// Whether the value differed from the first contender's value.
    pub differs: bool,
    /// Whether an orderer ranked by true value, which is work that no count includes.
    pub used_oracle: bool,
    /// The search's own [evaluations](crate::Stats::evaluations).
    pub evaluations: u64,
    /// The orderer's [evaluations](crate::Stats::ordering_evaluations).
    pub ordering_evaluations: u64,
    /// The [peeks](crate::Stats::peeks) at the position after a move.
    pub peeks: u64,
    /// The [nodes](crate::Stats::nodes) entered.
    pub nodes: u64,
    /// How long the search took: in processor time, if the engine
    /// [runs on one thread](Engine::runs_on_one_thread).
    pub seconds: f64,
    /// The [cutoffs by rank](crate::Stats::cutoffs_by_rank), without the zeros at the end.
    pub cutoffs_by_rank: Vec<u64>,
    /// Each finished iteration's depth, with the evaluations up to its end.
    pub progress: Vec<(u16, u64)>,
    /// The ordering evaluations up to the end of each of those iterations.
    pub(crate) ordering_progress: Vec<u64>,
    /// The evaluations of one pass over the minimal tree at full depth: the same for every contender.
    pub(crate) minimal_pass: Option<f64>,
    /// An estimate of `minimal_pass` from a part of the tree. Only a sample of the trials has one.
    pub(crate) minimal_estimate: Option<f64>,
    /// Whether the move found is a best move. `None` if the move was not
    /// [judged](super::Comparison::accuracy), or if all moves are equally good.
    pub chose_best: Option<bool>,
    /// Where the cost went, if the contender is [explained](super::Comparison::explained).
    pub breakdown: Option<Breakdown>,
    /// A command that repeats this search.
    pub(crate) replay: Option<String>,
}

impl Run {
    /// The cost: evaluations plus ordering evaluations.
    pub(super) fn cost(&self) -> f64 {
        self.evaluations as f64 + self.ordering_evaluations as f64
    }

    /// The depth of the last finished iteration.
    pub(super) fn depth(&self) -> f64 {
        self.progress.last().map_or(0.0, |&(depth, _)| depth.into())
    }

    fn of<M: Debug, S: Score>(report: &Report<M, S>, exact: bool, time: Duration) -> Self {
        let ranks = report.stats.cutoffs_by_rank();
        let used_ranks = ranks.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        let progress = report.iterations.iter().scan(0, |total, iteration| {
            *total += iteration.stats.evaluations;
            Some((iteration.depth, *total))
        });
        let ordering_progress = report.iterations.iter().scan(0, |total, iteration| {
            *total += iteration.stats.ordering_evaluations;
            Some(*total)
        });
        let interrupted = matches!(report.stop, Stop::Nodes | Stop::Time | Stop::Requested);
        let at_least = if report.bound == Bound::Lower { "at least " } else { "" };
        Self {
            value: report.value.map_or("unsearched".into(), |value| format!("{at_least}{value}")),
            best_move: report.best_move.as_ref().map(|mv| format!("{mv:?}")),
            may_differ: !exact || interrupted,
            interrupted,
            used_oracle: report.stats.used_oracle,
            evaluations: report.stats.evaluations,
            ordering_evaluations: report.stats.ordering_evaluations,
            peeks: report.stats.peeks,
            nodes: report.stats.nodes,
            seconds: time.as_secs_f64(),
            cutoffs_by_rank: ranks[..used_ranks].to_vec(),
            progress: progress.collect(),
            ordering_progress: ordering_progress.collect(),
            ..Self::default()
        }
    }
}

/// Whether two results can both be true of one position.
fn agree<M, S: Score>(a: &Report<M, S>, b: &Report<M, S>) -> bool {
    match Option::<Value<S>>::partial_cmp(&a.value, &b.value) {
        Some(Ordering::Equal) => true,
        Some(Ordering::Less) => a.bound == Bound::Lower || b.bound == Bound::Upper,
        _ => b.bound == Bound::Lower || a.bound == Bound::Upper,
    }
}

/// A report, with the time that its search is charged.
pub(super) struct Timed<M, S> {
    pub report: Report<M, S>,
    pub time: Duration,
}

/// Searches from fresh state.
pub(super) fn search_afresh<P: Position, S: Score>(
    engine: &mut dyn Engine<P, Score = S>,
    trial: u64,
    position: &mut P,
    limits: &Limits,
) -> Result<Timed<P::Move, S>, Error> {
    engine.clear();
    engine.trial_start(trial);
    let before = thread_time();
    let report = engine.search(position, limits)?;
    let time = match (before, thread_time()) {
        (Some(before), Some(after)) if engine.runs_on_one_thread() => {
            processor_time(after - before, report.elapsed)
        }
        _ => report.elapsed,
    };
    Ok(Timed { report, time })
}

impl<P: Position, S: Score> ComparisonContender<'_, P, S> {
    fn run(
        &self,
        trial: u64,
        position: &mut P,
        limits: &Limits,
    ) -> Result<(Run, Report<P::Move, S>), Error> {
        let blame = Error::of_contender(&self.name);
        let mut engine = (self.build)().map_err(&blame)?;
        let Timed { report, time } =
            search_afresh(&mut *engine, trial, position, limits).map_err(&blame)?;
        let is_exact = engine.is_exact() && !self.has_other_evaluator;
        if !self.is_explained {
            return Ok((Run::of(&report, is_exact, time), report));
        }
        // Being watched slows a search, so the time is the first one's.
        let mut observer = CostObserver::new();
        engine.clear();
        engine.trial_start(trial);
        let request = Request { observer: Some(&mut observer), ..Request::new(Goal::Search) };
        let report = engine.run(position, limits, request).map_err(&blame)?;
        let breakdown = observer.finish(report.depth, &report.stats).ok_or_else(|| {
            let name = &self.name;
            Error::Setting(format!("{name} cannot be explained, as it searches on several threads"))
        })?;
        Ok((Run { breakdown: Some(breakdown), ..Run::of(&report, is_exact, time) }, report))
    }
}

impl<P: Position, S: Score> Comparison<'_, P, S> {
    /// `None` if a stop was requested.
    pub(crate) fn trial(&self, index: u64, position: &mut P) -> Result<Option<Trial>, Error> {
        // Whoever goes first finds the caches cold, so that place goes round.
        let count = self.contenders.len();
        let first = (index % count as u64) as usize;
        let in_turn = self.contenders.iter().cycle().skip(first).take(count);
        let results = in_turn.map(|contender| contender.run(index, position, &self.limits));
        let mut results = results.collect::<Result<Vec<_>, _>>()?;
        results.rotate_right(first);
        let (mut runs, reports): (Vec<Run>, Vec<_>) = results.into_iter().unzip();

        self.verify(index, &runs, &reports)?;
        let best_moves = self.best_moves(position)?;
        for (run, report) in runs.iter_mut().zip(&reports) {
            run.differs = !agree(&reports[0], report);
            let choice = best_moves.as_ref().zip(report.best_move.as_ref());
            run.chose_best = choice.map(|(best_moves, mv)| best_moves.contains(mv));
        }
        let minimal_pass = self.minimal_pass(position, &runs)?;
        runs.iter_mut().for_each(|run| run.minimal_pass = minimal_pass);
        Ok((!self.limits.is_stopped()).then_some(Trial { index, position: None, runs }))
    }

    fn verify(
        &self,
        trial: u64,
        runs: &[Run],
        reports: &[Report<P::Move, S>],
    ) -> Result<(), Error> {
        let mut verified = (0..runs.len()).filter(|&place| !runs[place].may_differ);
        while let Some(first) = verified.next() {
            let disagrees = |&second: &usize| !agree(&reports[first], &reports[second]);
            if let Some(second) = verified.clone().find(disagrees) {
                let values = [first, second]
                    .map(|place| (self.contenders[place].name.clone(), runs[place].value.clone()));
                return Err(Error::Disagreement { trial, values });
            }
        }
        Ok(())
    }

    /// `None` without a judge, or if the choice makes no difference.
    fn best_moves(&self, position: &mut P) -> Result<Option<Vec<P::Move>>, Error> {
        let Some((depth, build)) = &self.judge else { return Ok(None) };
        let lines =
            judge::lines(*depth, &self.limits, |limits| oracle_search(build, position, limits))?;
        let best = lines.iter().take_while(|line| line.value == lines[0].value);
        let best: Vec<P::Move> = best.map(|line| line.pv[0].clone()).collect();
        Ok((best.len() < lines.len()).then_some(best))
    }

    /// The evaluations of one pass over the minimal tree, if the baseline gives them.
    fn minimal_pass(&self, position: &mut P, runs: &[Run]) -> Result<Option<f64>, Error> {
        let deepest = runs.iter().flat_map(|run| &run.progress).map(|&(depth, _)| depth).max();
        let deepest = deepest.unwrap_or(1);
        match &self.baseline {
            Baseline::None => Ok(None),
            // A uniform tree may end before the limit, and every contender then ends with it.
            Baseline::Uniform(width) => Ok(theory::minimal(*width, deepest).map(|it| it as f64)),
            Baseline::Perfect(build) => {
                let depth = self.limits.depth.unwrap_or(deepest);
                let report = oracle_search(build, position, &self.limits.clone().depth(depth))
                    .map_err(Error::of_contender("the perfect baseline"))?;
                let is_whole = matches!(report.stop, Stop::Depth | Stop::Proven | Stop::GameOver);
                Ok(is_whole.then_some(report.stats.evaluations as f64))
            }
        }
    }
}

fn oracle_search<P: Position, S: Score>(
    build: &Build<'_, P, S>,
    position: &mut P,
    limits: &Limits,
) -> Result<Report<P::Move, S>, Error> {
    Ok(search_afresh(&mut *build()?, 0, position, limits)?.report)
}
