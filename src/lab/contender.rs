//! One contender's search of one position, and what is kept of it.

use std::cmp::Ordering;
use std::fmt::Debug;

use super::breakdown::Breakdown;
use crate::engine::{Engine, Limits, Report, Stop};
use crate::game::Position;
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
    /// Whether its settings or a limit allow another value than minimax's, so that it went unverified.
    pub may_differ: bool,
    /// Whether a node or time limit ended the search, so that it did not do the whole job.
    pub interrupted: bool,
    /// Whether its value did differ from that of the first contender.
    pub differs: bool,
    /// Whether an orderer ranked by true value, which is work that no count includes.
    pub used_oracle: bool,
    /// As in [`Stats`](crate::Stats).
    pub evaluations: u64,
    /// As in [`Stats`](crate::Stats).
    pub ordering_evaluations: u64,
    /// As in [`Stats`](crate::Stats).
    pub peeks: u64,
    /// As in [`Stats`](crate::Stats).
    pub nodes: u64,
    /// How long the search took.
    pub seconds: f64,
    /// As in [`Stats`](crate::Stats), without the zeros at the end.
    pub cutoffs_by_rank: Vec<u64>,
    /// Each finished iteration's depth, with the evaluations up to its end.
    pub progress: Vec<(u16, u64)>,
    /// The ordering evaluations up to the end of each of those iterations.
    pub(crate) ordering_progress: Vec<u64>,
    /// The evaluations of one pass over the minimal tree at full depth: the same for every contender.
    pub(crate) minimal_pass: Option<f64>,
    /// Whether its move is truly a best one. `None` if that was not
    /// [judged](super::Comparison::accuracy), or if all moves are equally good.
    pub chose_best: Option<bool>,
    /// Where its cost went, if it is [explained](super::Comparison::explained).
    pub breakdown: Option<Breakdown>,
    /// A command that makes this very search again.
    pub(crate) replay: Option<String>,
}

impl Run {
    /// Evaluations and ordering evaluations.
    pub(super) fn cost(&self) -> f64 {
        self.evaluations as f64 + self.ordering_evaluations as f64
    }

    pub(super) fn of<M: Debug, S: Score>(report: &Report<M, S>, exact: bool) -> Self {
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
            seconds: report.elapsed.as_secs_f64(),
            cutoffs_by_rank: ranks[..used_ranks].to_vec(),
            progress: progress.collect(),
            ordering_progress: ordering_progress.collect(),
            ..Self::default()
        }
    }
}

/// Whether two results can both be true of one position.
pub(super) fn agree<M, S: Score>(a: &Report<M, S>, b: &Report<M, S>) -> bool {
    match Option::<Value<S>>::partial_cmp(&a.value, &b.value) {
        Some(Ordering::Equal) => true,
        Some(Ordering::Less) => a.bound == Bound::Lower || b.bound == Bound::Upper,
        _ => b.bound == Bound::Lower || a.bound == Bound::Upper,
    }
}

/// Searches from fresh state.
pub(super) fn search_afresh<P: Position, S: Score>(
    engine: &mut dyn Engine<P, Score = S>,
    trial: u64,
    position: &mut P,
    limits: &Limits,
) -> Result<Report<P::Move, S>, crate::Error> {
    engine.clear();
    engine.trial_start(trial);
    engine.search(position, limits)
}
