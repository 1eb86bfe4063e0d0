//! The observations behind an interval.
//!
//! Searching a position again tells nothing new about positions, so all its trials make one
//! observation. If there is only one position, the trials are the observations: they still differ
//! in their times, and in their counts where an orderer is random.

use std::collections::BTreeMap;

use super::conclusion::Measure;
use super::ratio::{Pairs, Ratio};
use super::trial::{Run, Trial};

/// Beyond this many, trials are added to earlier observations, and repeats are no longer looked for.
const MOST_OBSERVATIONS: usize = 4096;

/// The sums of one observation: each [`Measure`], and then the number of trials.
type Observation = [f64; 4];

/// The trials so far.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sample {
    pub trials: u64,
    /// A hash of the trials' numbers, as only samples of the same trials can be paired.
    numbers: u64,
    /// The place of each position's observation. `None` unless every position is known.
    positions: Option<BTreeMap<String, usize>>,
}

/// One contender's observations.
#[derive(Clone, Debug, Default)]
pub(super) struct Series {
    by_trial: Vec<Observation>,
    by_position: Vec<Observation>,
    first_run: Option<Run>,
    /// Whether any later run differed from the first in more than its time.
    varies: bool,
}

impl Series {
    /// Whether the two contenders cost the same in every observation.
    #[cfg(feature = "cli")]
    pub fn costs_as(&self, other: &Self) -> bool {
        let cost = |it: &Observation| it[Measure::Cost as usize];
        self.by_trial.iter().map(cost).eq(other.by_trial.iter().map(cost))
    }
}

fn observe(observations: &mut Vec<Observation>, place: usize, run: &Run) {
    observations.resize(observations.len().max(place + 1), [0.0; 4]);
    let more = [run.cost(), run.seconds, run.depth(), 1.0];
    observations[place].iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

fn is_repeat(a: &Run, b: &Run) -> bool {
    let counts = |run: &Run| (run.evaluations, run.ordering_evaluations, run.nodes);
    counts(a) == counts(b) && (&a.value, &a.best_move) == (&b.value, &b.best_move)
}

impl Sample {
    pub fn new() -> Self {
        Self { trials: 0, numbers: 0, positions: Some(BTreeMap::new()) }
    }

    pub fn positions(&self) -> u64 {
        self.positions.as_ref().map_or(self.trials, |positions| positions.len() as u64)
    }

    /// Adds each of the trial's runs to its contender's series.
    pub fn add<'a>(&mut self, trial: &Trial, series: impl Iterator<Item = &'a mut Series>) {
        let position = match (&mut self.positions, &trial.position) {
            (Some(positions), Some(position)) if positions.len() < MOST_OBSERVATIONS => {
                let next = positions.len();
                Some(*positions.entry(position.clone()).or_insert(next))
            }
            _ => None,
        };
        self.positions.take_if(|_| position.is_none());
        for (series, run) in series.zip(&trial.runs) {
            observe(&mut series.by_trial, (self.trials % MOST_OBSERVATIONS as u64) as usize, run);
            position.into_iter().for_each(|place| observe(&mut series.by_position, place, run));
            series.varies |= !is_repeat(series.first_run.get_or_insert_with(|| run.clone()), run);
        }
        self.numbers = crate::key_of(&(self.numbers, trial.index));
        self.trials += 1;
    }

    /// One contender's mean of `measure` over another's.
    pub fn ratio(&self, measure: Measure, own: &Series, other: &Series) -> Option<Ratio> {
        let ratio = self.paired((own, measure as usize), (other, measure as usize));
        match measure {
            Measure::Time if std::ptr::eq(own, other) => ratio,
            Measure::Time => ratio.map(Ratio::of_times),
            _ if self.varies(own) || self.varies(other) => ratio,
            _ => ratio.map(|ratio| Ratio { interval: None, ..ratio }),
        }
    }

    /// The 95% interval of a contender's mean cost.
    pub fn cost_interval(&self, own: &Series) -> Option<(f64, f64)> {
        self.paired((own, Measure::Cost as usize), (own, 3))?.interval.filter(|_| self.varies(own))
    }

    /// Positions that are known to differ are observations, even if they all cost the same.
    fn varies(&self, series: &Series) -> bool {
        series.varies || self.positions.as_ref().is_some_and(|positions| positions.len() > 1)
    }

    /// The ratio of two means, each given by a series and a place in its observations.
    fn paired(&self, top: (&Series, usize), bottom: (&Series, usize)) -> Option<Ratio> {
        let has_repeats = (2..self.trials).contains(&self.positions());
        let [tops, bottoms] = [top, bottom].map(|(series, place)| {
            let observations = if has_repeats { &series.by_position } else { &series.by_trial };
            observations.iter().map(move |observation| observation[place])
        });
        let mut pairs = Pairs::default();
        bottoms.zip(tops).for_each(|(x, y)| pairs.add(x, y));
        pairs.ratio()
    }
}
