//! Adds trials up into a result.

use std::collections::BTreeMap;

use super::ratio::Pairs;
use super::{Error, Ratio, Run, Trial, Verdict};

/// The result of a comparison. `Display` prints it as a table, with verdicts and notes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of positions.
    pub trials: u64,
    /// One for each contender, in order.
    pub standings: Vec<Standing>,
    /// The tree's width, if Knuth's formula applies.
    pub uniform_width: Option<u32>,
}

/// One contender's result. Counts and times are means over the positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The contender's name.
    pub name: String,
    /// The search's own evaluations.
    pub evaluations: f64,
    /// The orderer's evaluations.
    pub ordering_evaluations: f64,
    /// The nodes entered.
    pub nodes: f64,
    /// The time of a search.
    pub seconds: f64,
    /// The fraction of all cutoffs that the first move tried caused, the second, and so on.
    pub cutoffs_by_rank: Vec<f64>,
    /// The effective branching factor: the geometric mean of evaluations^(1/depth).
    pub branching: Option<f64>,
    /// Each depth, with the evaluations that it took to finish it, on the positions that got that far.
    pub progress: Vec<(u16, f64)>,
    /// Evaluations over those of the minimal tree, which is cumulative if this contender deepens.
    pub ratio_to_minimal: Option<f64>,
    /// Evaluations over the first contender's. `None` if that one made none.
    pub ratio_to_first: Option<Ratio>,
    /// The same with ordering evaluations added on both sides.
    pub total_ratio_to_first: Option<Ratio>,
    /// What [`total_ratio_to_first`](Self::total_ratio_to_first) shows: an orderer pays for its own work.
    pub verdict: Verdict,
    /// Whether its values went unverified, as its settings or a limit may change them.
    pub may_differ: bool,
    /// Whether a node or time limit ended any of its searches. Costs then compare different jobs,
    /// so there is no verdict, and [`depth`](Self::depth) is the figure to look at.
    pub interrupted: bool,
    /// The depth of the last finished iteration.
    pub depth: f64,
    /// On how many positions its value differed from the first contender's.
    pub differences: u64,
    /// Whether it ranked by true value, which is work that no count includes.
    pub used_oracle: bool,
}

impl Standing {
    /// The fraction of cutoffs that the first move caused, or `None` if there were none.
    pub fn first_move_cutoff_rate(&self) -> Option<f64> {
        self.cutoffs_by_rank.first().copied()
    }
}

/// Adds up [`Trial`]s one at a time, in constant memory.
#[derive(Clone, Debug)]
pub struct Tally {
    trials: u64,
    sums: Vec<Sums>,
    uniform_width: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct Sums {
    name: String,
    evaluations: f64,
    ordering_evaluations: f64,
    nodes: f64,
    seconds: f64,
    cutoffs_by_rank: Vec<f64>,
    log_branching: Mean,
    progress: BTreeMap<u16, Mean>,
    /// Evaluations, and those of the minimal tree, over the runs for which that is known.
    against_minimal: (f64, f64),
    own: Pairs,
    total: Pairs,
    may_differ: bool,
    interrupted: bool,
    depth: f64,
    differences: u64,
    used_oracle: bool,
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
        let sums = names.into_iter().map(|name| Sums { name, ..Sums::default() }).collect();
        Self { trials: 0, sums, uniform_width: None }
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
            return Err(Error::Setup(format!(
                "trial {index} has {runs} runs for {contenders} contenders"
            )));
        }
        self.trials += 1;
        self.sums.iter_mut().zip(&trial.runs).for_each(|(sums, run)| sums.add(run, &trial.runs[0]));
        Ok(())
    }

    /// The result of the trials so far.
    pub fn summary(&self) -> Summary {
        let standings = self
            .sums
            .iter()
            .enumerate()
            .map(|(place, sums)| sums.standing(self.trials, &self.sums[0], place == 0));
        Summary {
            trials: self.trials,
            standings: standings.collect(),
            uniform_width: self.uniform_width,
        }
    }
}

impl Sums {
    fn add(&mut self, run: &Run, first: &Run) {
        let total = |run: &Run| run.evaluations as f64 + run.ordering_evaluations as f64;
        self.evaluations += run.evaluations as f64;
        self.ordering_evaluations += run.ordering_evaluations as f64;
        self.nodes += run.nodes as f64;
        self.seconds += run.seconds;
        self.cutoffs_by_rank.resize(self.cutoffs_by_rank.len().max(run.cutoffs_by_rank.len()), 0.0);
        self.cutoffs_by_rank
            .iter_mut()
            .zip(&run.cutoffs_by_rank)
            .for_each(|(sum, &count)| *sum += count as f64);
        for &(depth, evaluations) in &run.progress {
            self.progress.entry(depth).or_default().add(evaluations as f64);
        }
        if let Some(&(depth, evaluations)) = run.progress.last() {
            self.depth += f64::from(depth);
            if depth > 0 && evaluations > 0 {
                self.log_branching.add((evaluations as f64).ln() / f64::from(depth));
            }
            if let Some(minimal) = run.minimal {
                self.against_minimal =
                    (self.against_minimal.0 + evaluations as f64, self.against_minimal.1 + minimal);
            }
        }
        self.own.add(first.evaluations as f64, run.evaluations as f64);
        self.total.add(total(first), total(run));
        self.may_differ |= run.may_differ;
        self.interrupted |= run.interrupted;
        self.differences += u64::from(run.differs);
        self.used_oracle |= run.used_oracle;
    }

    fn standing(&self, trials: u64, first: &Self, is_first: bool) -> Standing {
        let mean = |sum: f64| sum / trials.max(1) as f64;
        let cutoffs: f64 = self.cutoffs_by_rank.iter().sum();
        let comparable = self.total.ratio().filter(|_| !self.interrupted && !first.interrupted);
        let verdict = comparable.map_or(Verdict::NoClearDifference, |ratio| ratio.verdict());
        Standing {
            name: self.name.clone(),
            evaluations: mean(self.evaluations),
            ordering_evaluations: mean(self.ordering_evaluations),
            nodes: mean(self.nodes),
            seconds: mean(self.seconds),
            cutoffs_by_rank: self
                .cutoffs_by_rank
                .iter()
                .filter_map(|&count| quotient(count, cutoffs))
                .collect(),
            branching: quotient(self.log_branching.sum, self.log_branching.count).map(f64::exp),
            progress: self
                .progress
                .iter()
                .map(|(&depth, mean)| (depth, mean.sum / mean.count))
                .collect(),
            ratio_to_minimal: quotient(self.against_minimal.0, self.against_minimal.1),
            ratio_to_first: self.own.ratio(),
            total_ratio_to_first: self.total.ratio(),
            verdict: if is_first { Verdict::Baseline } else { verdict },
            may_differ: self.may_differ,
            interrupted: self.interrupted,
            depth: mean(self.depth),
            differences: self.differences,
            used_oracle: self.used_oracle,
        }
    }
}
