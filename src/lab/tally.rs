//! Adds trials up into a result.

use std::collections::BTreeMap;

use super::breakdown::Breakdown;
use super::conclusion::{Measure, conclude};
use super::ratio::{Pairs, Ratio, Verdict};
use super::sample::{Sample, Series};
use super::summary::{MOST_SETBACKS, MinimalSample, Setback, Standing, Summary};
use super::theory;
use super::trial::{Run, Trial};
use crate::error::Error;

/// Adds up [`Trial`]s one at a time, in bounded memory.
#[derive(Clone, Debug)]
pub struct Tally {
    sample: Sample,
    sums: Vec<Sums>,
    uniform_width: Option<u32>,
    /// The depth limit, if it is known.
    pub(crate) depth: Option<u16>,
    /// Times can be compared only if the contenders took turns, as a machine's speed drifts.
    took_turns: bool,
}

#[derive(Clone, Debug, Default)]
struct Sums {
    name: String,
    series: Series,
    evaluations: f64,
    ordering_evaluations: f64,
    peeks: f64,
    nodes: f64,
    seconds: f64,
    cutoffs_by_rank: Vec<f64>,
    progress: BTreeMap<u16, Mean>,
    iterations: Iterations,
    minimal_pass: Mean,
    /// The minimal tree, or its estimate, with the cost in the same trial.
    minimal_and_cost: Pairs,
    may_differ: bool,
    interrupted: bool,
    depth: f64,
    differences: u64,
    used_oracle: bool,
    chose_best: Mean,
    /// The sum of the breakdowns, and their number.
    breakdowns: (Breakdown, u64),
    worst: Vec<Setback>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        *self = Self { sum: self.sum + value, count: self.count + 1.0 };
    }
}

fn quotient(top: f64, bottom: f64) -> Option<f64> {
    (bottom > 0.0).then(|| top / bottom)
}

impl Tally {
    /// An empty tally for contenders with these names.
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let sums: Vec<_> = names.into_iter().map(|name| Sums { name, ..Sums::default() }).collect();
        Self { sample: Sample::new(), sums, uniform_width: None, depth: None, took_turns: true }
    }

    /// Says that the positions are uniform trees of this width, so that charts can show Knuth's bounds.
    #[must_use]
    pub fn uniform_width(self, width: u32) -> Self {
        Self { uniform_width: Some(width), ..self }
    }

    /// Adds a trial.
    ///
    /// # Errors
    /// If it does not have one run for each contender.
    pub fn add(&mut self, trial: &Trial) -> Result<(), Error> {
        if trial.runs.len() != self.sums.len() {
            let (index, runs, contenders) = (trial.index, trial.runs.len(), self.sums.len());
            return Err(Error::Setting(format!(
                "trial {index} has {runs} runs for {contenders} contenders"
            )));
        }
        self.sample.add(trial, self.sums.iter_mut().map(|sums| &mut sums.series));
        // Runs from the first release lack the minimal pass, which Knuth's formula can supply.
        let deepest = trial.runs.iter().filter_map(|run| Some(run.progress.last()?.0)).max();
        let knuth =
            self.uniform_width.zip(deepest).and_then(|(width, at)| theory::minimal(width, at));
        for (place, (sums, run)) in self.sums.iter_mut().zip(&trial.runs).enumerate() {
            sums.add(run, run.minimal_pass.or(knuth.map(|leaves| leaves as f64)));
            sums.note_setback(trial, place);
        }
        Ok(())
    }

    /// The result of the trials so far.
    pub fn summary(&self) -> Summary {
        let Self { ref sample, ref sums, uniform_width, depth, took_turns } = *self;
        let mut standings = Vec::from_iter(sums.iter().map(|sums| sums.standing(sample)));
        let measures: &[Measure] = match sums.iter().any(|it| it.interrupted) {
            true => &[Measure::Depth],
            false if took_turns => &[Measure::Cost, Measure::Time],
            false => &[Measure::Cost],
        };
        let conclusions = Vec::from_iter(measures.iter().map(|&measure| {
            let ratio =
                |a: usize, b: usize| sample.ratio(measure, &sums[a].series, &sums[b].series);
            conclude(measure, sample.trials, &mut standings, &ratio)
        }));
        let minimal_sample = self.estimate_minimal(&mut standings);
        let (trials, positions) = (sample.trials, sample.positions());
        Summary { trials, positions, standings, uniform_width, depth, minimal_sample, conclusions }
    }

    /// The tallies of a sweep as one, in which a contender stands once for each label, unless its costs
    /// are the same under all. `None` unless all are of the same trials.
    #[cfg(feature = "cli")]
    pub(crate) fn pooled(tallies: &[(String, &Self)]) -> Option<Self> {
        let first = tallies.first()?.1;
        let is_alike = |it: &Self| it.sample == first.sample && it.sums.len() == first.sums.len();
        tallies.iter().all(|(_, it)| is_alike(it)).then_some(())?;
        let versions = |(place, sums): (usize, &Sums)| {
            let all = tallies.iter().map(|(label, tally)| (label, &tally.sums[place]));
            match all.clone().all(|(_, it)| it.series.costs_as(&sums.series)) {
                true => vec![sums.clone()],
                false => all
                    .map(|(label, it)| Sums { name: format!("{} {label}", it.name), ..it.clone() })
                    .collect(),
            }
        };
        let sums = first.sums.iter().enumerate().flat_map(versions).collect();
        Some(Self { sums, took_turns: false, sample: first.sample.clone(), ..*first })
    }

    /// Gives each cost over the minimal tree's from a sample, unless all trials have given it.
    ///
    /// The cheapest contender follows the minimal tree most closely from one position to the next. So
    /// the sample gives only its ratio, and the others follow from their costs in all trials.
    fn estimate_minimal(&self, standings: &mut [Standing]) -> Option<MinimalSample> {
        if standings.iter().any(|it| it.cost_to_minimal.is_some() || it.interrupted) {
            return None;
        }
        let costs = standings.iter().map(|it| it.cost).zip(&self.sums);
        let (least, cheapest) = costs.filter(|it| it.0 > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let Ratio { value, interval } =
            cheapest.minimal_and_cost.ratio().filter(|it| it.value > 0.0)?;
        standings.iter_mut().for_each(|it| it.cost_to_minimal = Some(value * it.cost / least));
        let factor = interval.map(|(_, high)| high / value);
        Some(MinimalSample { trials: cheapest.minimal_and_cost.count, factor })
    }
}

impl Sums {
    fn add(&mut self, run: &Run, minimal_pass: Option<f64>) {
        self.evaluations += run.evaluations as f64;
        self.ordering_evaluations += run.ordering_evaluations as f64;
        self.peeks += run.peeks as f64;
        self.nodes += run.nodes as f64;
        self.seconds += run.seconds;
        self.cutoffs_by_rank.resize(self.cutoffs_by_rank.len().max(run.cutoffs_by_rank.len()), 0.0);
        for (sum, &count) in self.cutoffs_by_rank.iter_mut().zip(&run.cutoffs_by_rank) {
            *sum += count as f64;
        }
        for &(depth, evaluations) in &run.progress {
            self.progress.entry(depth).or_default().add(evaluations as f64);
        }
        self.iterations.add(run);
        self.depth += run.depth();
        minimal_pass.into_iter().for_each(|leaves| self.minimal_pass.add(leaves));
        if let Some(leaves) = minimal_pass.or(run.minimal_estimate) {
            self.minimal_and_cost.add(leaves, run.cost());
        }
        self.may_differ |= run.may_differ;
        self.interrupted |= run.interrupted;
        self.differences += u64::from(run.differs);
        self.used_oracle |= run.used_oracle;
        if let Some(is_best) = run.chose_best {
            self.chose_best.add(is_best.into());
        }
        if let Some(breakdown) = &run.breakdown {
            self.breakdowns.0.add(breakdown);
            self.breakdowns.1 += 1;
        }
    }

    /// Keeps the trial if it is among the worst of the contender at `place`, each position once.
    fn note_setback(&mut self, trial: &Trial, place: usize) {
        let (run, first_cost) = (&trial.runs[place], trial.runs[0].cost());
        let badness = |cost: f64, first: f64| if place == 0 { cost } else { cost / first.max(1.0) };
        let own = badness(run.cost(), first_cost);
        let rank = self.worst.partition_point(|it| badness(it.cost, it.first_cost) >= own);
        let is_here = |it: &Setback| it.position.is_some() && it.position == trial.position;
        if rank == MOST_SETBACKS || self.worst[..rank].iter().any(is_here) {
            return;
        }
        self.worst.retain(|it| !is_here(it));
        let (position, replay) = (trial.position.clone(), run.replay.clone());
        let setback =
            Setback { trial: trial.index, position, cost: run.cost(), first_cost, replay };
        self.worst.insert(rank, setback);
        self.worst.truncate(MOST_SETBACKS);
    }

    /// The contender's own figures. [`conclude`] adds those that compare it with others.
    fn standing(&self, sample: &Sample) -> Standing {
        let count = sample.trials.max(1) as f64;
        let cutoffs: f64 = self.cutoffs_by_rank.iter().sum();
        let shares = self.cutoffs_by_rank.iter().filter_map(|&count| quotient(count, cutoffs));
        let progress = self.progress.iter().map(|(&depth, mean)| (depth, mean.sum / mean.count));
        let cost = self.evaluations + self.ordering_evaluations;
        let has_minimal = self.minimal_pass.count == count && !self.interrupted;
        let (chose_best, (breakdown, explained)) = (self.chose_best, &self.breakdowns);
        let judged_positions = chose_best.count * sample.positions() as f64 / count;
        Standing {
            name: self.name.clone(),
            cost: cost / count,
            cost_interval: sample.cost_interval(&self.series),
            cost_by_depth: self.iterations.running_means(count),
            cost_to_minimal: quotient(cost, self.minimal_pass.sum).filter(|_| has_minimal),
            evaluations: self.evaluations / count,
            ordering_evaluations: self.ordering_evaluations / count,
            peeks: self.peeks / count,
            nodes: self.nodes / count,
            seconds: self.seconds / count,
            time_ratio_to_first: None,
            cutoffs_by_rank: shares.collect(),
            progress: progress.collect(),
            total_ratio_to_first: None,
            depth_ratio_to_first: None,
            verdict: Verdict::NoClearDifference,
            rank: 1,
            last_rank: 1,
            time_rank: 1,
            last_time_rank: 1,
            may_differ: self.may_differ,
            interrupted: self.interrupted,
            depth: self.depth / count,
            differences: self.differences,
            used_oracle: self.used_oracle,
            judged: chose_best.count as u64,
            accuracy: quotient(chose_best.sum, chose_best.count)
                .map(|share| Ratio::share(share, judged_positions)),
            breakdown: (*explained as f64 == count).then(|| breakdown.clone().mean(count)),
            cause: None,
            worst: self.worst.clone(),
        }
    }
}

/// What the iterations of each depth have cost.
#[derive(Clone, Debug, Default)]
struct Iterations {
    costs: BTreeMap<u16, f64>,
    deepens: bool,
    /// The least depth that a search finished before a limit ended it.
    cut_short_at: Option<u16>,
}

impl Iterations {
    fn add(&mut self, run: &Run) {
        // Runs from the first release have only the total of their ordering evaluations.
        let ordering_share = run.ordering_evaluations as f64 / run.evaluations.max(1) as f64;
        let (mut reached, mut so_far) = (0, 0.0);
        for (place, &(depth, evaluations)) in run.progress.iter().enumerate() {
            let ordering = run.ordering_progress.get(place).map(|&count| count as f64);
            let total =
                evaluations as f64 + ordering.unwrap_or(ordering_share * evaluations as f64);
            *self.costs.entry(depth).or_default() += total - so_far;
            (reached, so_far) = (depth, total);
        }
        self.deepens |= run.progress.len() > 1;
        if run.interrupted {
            self.cut_short_at = Some(self.cut_short_at.map_or(reached, |at| at.min(reached)));
        } else {
            // A finished game is scored outside any iteration.
            *self.costs.entry(reached).or_default() += run.cost() - so_far;
        }
    }

    fn running_means(&self, trials: f64) -> Vec<(u16, f64)> {
        let finished = self.costs.range(..=self.cut_short_at.unwrap_or(u16::MAX));
        let means = finished.scan(0.0, |sum, (&depth, cost)| {
            *sum += cost;
            Some((depth, *sum / trials))
        });
        // Single passes that ended at different depths are no steps of one search.
        match self.deepens {
            true => means.filter(|&(depth, _)| depth > 0).collect(),
            false => means.last().into_iter().collect(),
        }
    }
}
