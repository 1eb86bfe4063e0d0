//! The searches that a tuner runs, and what it takes each to have cost.

use std::hint::black_box;
use std::time::Duration;

use super::trial::{Timed, search_afresh};
use crate::engine::Engine;
use crate::error::Error;
use crate::game::{Position, legal_moves};
use crate::limits::Limits;
use crate::observe::Stats;

/// The time of other work, in nodes. These are means over the bundled games.
const PRICE_OF_ORDERING_EVALUATION: f64 = 0.3;
const PRICE_OF_PEEK: f64 = 0.25;
const PRICE_OF_SIGNAL: f64 = 0.015;

/// An evaluator is slow if it takes this long, and this many times as long as making a move and
/// listing the replies. No ordering comes near that.
const SLOW_EVALUATION: Duration = Duration::from_micros(10);
const SLOW_BESIDE_THE_RULES: u32 = 50;
/// A shorter search may owe its time to getting started.
const SHORTEST_SLOW_SEARCH: Duration = Duration::from_millis(2);

/// What a [`Tuner`](super::Tuner) minimises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The time that searches take.
    Time,
    /// An estimate of search time from the counts, with a fixed cost for each kind of work. Unlike
    /// measured time, it is repeatable.
    Work,
    /// Evaluations and ordering evaluations, for an evaluator so slow that nothing else matters.
    Evaluations,
}

/// What one search took.
#[derive(Clone)]
pub(super) struct Expense {
    pub stats: Stats,
    pub time: Duration,
}

impl Expense {
    pub fn by(&self, objective: Objective) -> f64 {
        let Stats { nodes, evaluations, ordering_evaluations, peeks, signals, .. } = self.stats;
        match objective {
            Objective::Time => self.time.as_secs_f64(),
            Objective::Work => {
                nodes as f64
                    + PRICE_OF_ORDERING_EVALUATION * ordering_evaluations as f64
                    + PRICE_OF_PEEK * peeks as f64
                    + PRICE_OF_SIGNAL * signals as f64
            }
            Objective::Evaluations => (evaluations + ordering_evaluations) as f64,
        }
    }
}

/// One thread's engine and positions for one game, without their types.
pub(super) trait Workload {
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32));

    /// Searches the position with this seed.
    fn search(&mut self, seed: u64, limits: &Limits) -> Result<Expense, Error>;

    fn has_slow_evaluator(&mut self, seed: u64, limits: &Limits) -> Result<bool, Error>;
}

pub(super) struct Searches<N, F> {
    pub engine: N,
    pub depth: u16,
    pub sample: F,
}

impl<P: Position, N: Engine<P>, F: Fn(u64) -> Result<P, Error>> Workload for Searches<N, F> {
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.engine.for_each_weight(visit);
    }

    fn search(&mut self, seed: u64, limits: &Limits) -> Result<Expense, Error> {
        let limits = limits.clone().depth(self.depth);
        let mut position = (self.sample)(seed)?;
        let Timed { report, time } =
            search_afresh(&mut self.engine, seed, &mut position, &limits).map_err(blame)?;
        Ok(Expense { stats: report.stats, time })
    }

    /// Judges by wall-clock time, as an evaluator may be waiting for another device. The
    /// quickest of three tries is the least disturbed.
    fn has_slow_evaluator(&mut self, seed: u64, limits: &Limits) -> Result<bool, Error> {
        let limits = limits.clone().depth(self.depth).nodes(300);
        let mut position = (self.sample)(seed)?;
        for _ in 0..3 {
            let Timed { report, .. } =
                search_afresh(&mut self.engine, seed, &mut position, &limits).map_err(blame)?;
            let evaluations = report.stats.evaluations + report.stats.ordering_evaluations;
            let least = SLOW_EVALUATION.max(SLOW_BESIDE_THE_RULES * time_of_move(&mut position));
            if report.elapsed < SHORTEST_SLOW_SEARCH.max(least * evaluations as u32) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// How long the rules take to make a move and list the replies.
fn time_of_move<P: Position>(position: &mut P) -> Duration {
    let moves = legal_moves(position);
    let time_of = |mv: &P::Move| {
        let stopwatch = Limits::new().start_stopwatch();
        let undo = position.make(mv);
        black_box(legal_moves(position));
        position.unmake(mv, undo);
        stopwatch.elapsed()
    };
    moves.iter().map(time_of).min().unwrap_or_default()
}

pub(super) fn blame(cause: Error) -> Error {
    Error::of_contender("under tuning")(cause)
}
