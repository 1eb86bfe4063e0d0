//! One contender, ready to be timed.

use std::fmt;
use std::hint::black_box;
use std::time::Duration;

use super::trial::{Timed, search_afresh};
use crate::engine::{Engine, Limits};
use crate::error::Error;
use crate::game::Position;
use crate::score::Score;

/// One contender, ready to be timed: what [`Comparison::benchmarks`](super::Comparison::benchmarks) returns.
pub struct Benchmark<'a, P: Position, S> {
    name: String,
    engine: Box<dyn Engine<P, Score = S> + 'a>,
    positions: Vec<P>,
    limits: Limits,
}

impl<'a, P: Position + Clone, S: Score> Benchmark<'a, P, S> {
    pub(crate) fn new(
        name: &str,
        engine: Box<dyn Engine<P, Score = S> + 'a>,
        positions: &[P],
        limits: &Limits,
    ) -> Self {
        Self { name: name.into(), engine, positions: positions.to_vec(), limits: limits.clone() }
    }
}

impl<P: Position, S: Score> Benchmark<'_, P, S> {
    /// The contender's name.
    pub fn name(&self) -> String {
        self.name.clone()
    }

    /// The time of `rounds` searches of every position, measured as a [`Run`](super::Run)'s is. The
    /// searcher is [cleared](crate::Searcher::clear) before each, outside that time.
    ///
    /// # Panics
    /// If a search fails, since a benchmark harness has no other way to hear of it.
    pub fn time(&mut self, rounds: u64) -> Duration {
        (0..rounds).map(|_| self.round().0).sum()
    }

    /// The nodes of one round, for a throughput. It runs a round to count them.
    ///
    /// # Panics
    /// If a search fails.
    pub fn nodes(&mut self) -> u64 {
        self.round().1
    }

    fn round(&mut self) -> (Duration, u64) {
        let (mut total, mut nodes) = (Duration::ZERO, 0);
        for (trial, position) in (0..).zip(&mut self.positions) {
            match search_afresh(&mut *self.engine, trial, black_box(position), &self.limits) {
                Ok(Timed { report, time }) => {
                    total += time;
                    nodes += black_box(report).stats.nodes;
                }
                Err(cause) => panic!("{}", Error::of_contender(&self.name)(cause)),
            }
        }
        (total, nodes)
    }
}

impl<P: Position, S> fmt::Debug for Benchmark<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Benchmark").field("name", &self.name).finish_non_exhaustive()
    }
}
