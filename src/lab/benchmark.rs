//! One contender, ready to be timed.

use std::fmt;
use std::hint::black_box;
use std::time::Duration;

use super::comparison::Contender;
use super::trial::search_afresh;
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
    pub(super) fn new(
        contender: &Contender<'a, P, S>,
        positions: &[P],
        limits: &Limits,
    ) -> Result<Self, Error> {
        Ok(Self {
            name: contender.name.clone(),
            engine: (contender.build)().map_err(Error::of_contender(&contender.name))?,
            positions: positions.to_vec(),
            limits: limits.clone(),
        })
    }
}

impl<P: Position, S: Score> Benchmark<'_, P, S> {
    /// The contender's name.
    pub fn name(&self) -> String {
        self.name.clone()
    }

    /// The time of `rounds` searches of every position. The searcher is
    /// [cleared](crate::Searcher::clear) before each, outside that time.
    ///
    /// # Panics
    /// If a search fails, since a benchmark harness has no other way to hear of it.
    pub fn time(&mut self, rounds: u64) -> Duration {
        let mut total = Duration::ZERO;
        for _ in 0..rounds {
            for (trial, position) in (0..).zip(&mut self.positions) {
                match search_afresh(&mut *self.engine, trial, black_box(position), &self.limits) {
                    Ok(report) => total += black_box(report).elapsed,
                    Err(cause) => panic!("{}", Error::of_contender(&self.name)(cause)),
                }
            }
        }
        total
    }
}

impl<P: Position, S> fmt::Debug for Benchmark<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Benchmark").field("name", &self.name).finish_non_exhaustive()
    }
}
