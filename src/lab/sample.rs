//! Ratios between contenders, with intervals over what really varies.
//!
//! Searching a position again tells nothing new about positions, so all its trials make one
//! observation. If there is only one position, the trials are the observations: they still differ
//! in their times, and in their counts where an orderer is random.

use std::collections::BTreeMap;

use super::ratio::{Pairs, Ratio};
use super::trial::{Run, Trial};

/// With more positions than this, repeats matter little, and are no longer looked for.
const MOST_POSITIONS: usize = 4096;

/// A contender's cost, seconds, depth and trials: those of one trial, or sums.
type Measures = [f64; 4];

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub trials: u64,
    contenders: Vec<Observations>,
    /// Each contender's sums on each position. `None` unless every position is known.
    by_position: Option<BTreeMap<String, Vec<Measures>>>,
}

#[derive(Clone, Debug, Default)]
struct Observations {
    /// Against each contender in turn.
    by_trial: Vec<[Pairs; 4]>,
    first_run: Option<Run>,
    /// Whether any later run differed from that one in more than its time.
    varies: bool,
}

pub(super) struct Ratios {
    pub cost: Option<Ratio>,
    pub time: Option<Ratio>,
    pub depth: Option<Ratio>,
    /// The mean cost, as a ratio too.
    pub cost_to_trials: Option<Ratio>,
}

fn measures(run: &Run) -> Measures {
    [run.cost(), run.seconds, run.depth(), 1.0]
}

/// Adds an observation for each of the [`Ratios`].
fn observe(pairs: &mut [Pairs; 4], other: Measures, own: Measures) {
    (0..3).for_each(|measure| pairs[measure].add(other[measure], own[measure]));
    pairs[3].add(own[3], own[0]);
}

fn is_repeat(a: &Run, b: &Run) -> bool {
    let counts = |run: &Run| (run.evaluations, run.ordering_evaluations, run.nodes);
    counts(a) == counts(b) && (&a.value, &a.best_move) == (&b.value, &b.best_move)
}

impl Sample {
    pub fn new(contenders: usize) -> Self {
        let by_trial = vec![Default::default(); contenders];
        let contenders = vec![Observations { by_trial, ..Observations::default() }; contenders];
        Self { trials: 0, contenders, by_position: Some(BTreeMap::new()) }
    }

    pub fn positions(&self) -> u64 {
        self.by_position.as_ref().map_or(self.trials, |positions| positions.len() as u64)
    }

    /// The trial must have a run for each contender.
    pub fn add(&mut self, trial: &Trial) {
        self.trials += 1;
        for (contender, run) in self.contenders.iter_mut().zip(&trial.runs) {
            for (pairs, other) in contender.by_trial.iter_mut().zip(&trial.runs) {
                observe(pairs, measures(other), measures(run));
            }
            contender.varies |=
                !is_repeat(contender.first_run.get_or_insert_with(|| run.clone()), run);
        }
        match (&mut self.by_position, &trial.position) {
            (Some(positions), Some(position)) if positions.len() < MOST_POSITIONS => {
                let sums =
                    positions.entry(position.clone()).or_insert(vec![[0.0; 4]; trial.runs.len()]);
                let more = trial.runs.iter().flat_map(measures);
                sums.iter_mut().flatten().zip(more).for_each(|(sum, more)| *sum += more);
            }
            _ => self.by_position = None,
        }
    }

    /// The ratios of the contender at `place` to the one at `other`.
    pub fn ratios(&self, place: usize, other: usize) -> Ratios {
        let own = &self.contenders[place];
        let mut observations = own.by_trial[other].clone();
        let has_repeats = (2..self.trials).contains(&self.positions());
        if let Some(positions) = self.by_position.as_ref().filter(|_| has_repeats) {
            observations = Default::default();
            for sums in positions.values() {
                observe(&mut observations, sums[other], sums[place]);
            }
        }
        // Positions that are known to differ are observations, even if they all cost the same.
        let differ = self.by_position.is_some() && self.positions() > 1;
        let varies = differ || own.varies;
        let either_varies = varies || self.contenders[other].varies;
        let ratio = |measure: usize, varies: bool| {
            let ratio = observations[measure].ratio()?;
            Some(Ratio { interval: ratio.interval.filter(|_| varies), ..ratio })
        };
        Ratios {
            cost: ratio(0, either_varies),
            time: ratio(1, true),
            depth: ratio(2, either_varies),
            cost_to_trials: ratio(3, varies),
        }
    }
}
