//! The classic experiment: does iterative deepening with PV reordering repay its cost?

use std::cmp::Ordering;

use super::blocks::count;
use crate::engine::{Report, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::order::PvFirst;
use crate::search::Searcher;

/// Three searches of one position to one depth, as [`experiment`] returns them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Experiment<M, S> {
    /// One plain alpha-beta search, with the moves in the order generated.
    pub alphabeta: Report<M, S>,
    /// Iterative deepening over every depth, with the moves in the order generated.
    pub deepening: Report<M, S>,
    /// Iterative deepening with [PV reordering](PvFirst).
    pub deepening_pv: Report<M, S>,
}

/// Searches a position to `depth` in the three ways of an [`Experiment`].
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
///
/// let tree = Synthetic::new().store()?;
/// let result = plyward::lab::experiment(&mut tree.root(), Estimates::new(), tree.height())?;
/// assert_eq!(result.deepening_pv.value, result.alphabeta.value);
/// assert!(result.deepening.stats.evaluations > result.alphabeta.stats.evaluations);
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// # Errors
/// If one of the three searches fails: see [`Searcher::search`].
pub fn experiment<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: E,
    depth: u16,
) -> Result<Experiment<P::Move, E::Score>, Error> {
    let limits = Limits::new().depth(depth);
    // With its orderers in a list, the search has one type for all three, and is compiled once.
    let mut searcher = Searcher::new(evaluator).orderer(Vec::new());
    searcher = searcher.settings(Settings::new().deepening(false));
    let alphabeta = searcher.search(position, &limits)?;
    searcher = searcher.settings(Settings::new().stop_when_proven(false));
    let deepening = searcher.search(position, &limits)?;
    searcher.orderer_mut().push(PvFirst::new());
    let deepening_pv = searcher.search(position, &limits)?;
    Ok(Experiment { alphabeta, deepening, deepening_pv })
}

/// Adds up the evaluations of one [`Experiment`] or many, and says what the totals show.
///
/// Each array of three is in the order plain alpha-beta, deepening, deepening with PV reordering.
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
/// use plyward::lab::{ExperimentTotals, experiment};
///
/// let mut totals = ExperimentTotals::new();
/// for seed in 1..=10 {
///     let mut root = Synthetic::new().width(2).depth(6).seed(seed).root()?;
///     totals.add(&experiment(&mut root, Estimates::new(), 6)?);
/// }
/// assert!(totals.reason().starts_with("Deepening does not pay"));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExperimentTotals {
    trials: u64,
    evaluations: [u64; 3],
    wins: [u64; 3],
    /// For each iteration: without PV reordering, and with it.
    iterations: Vec<[u64; 2]>,
}

impl ExperimentTotals {
    /// Empty totals.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one experiment to the totals.
    pub fn add<M, S>(&mut self, experiment: &Experiment<M, S>) {
        let Experiment { alphabeta, deepening, deepening_pv } = experiment;
        let counts = [alphabeta, deepening, deepening_pv].map(|report| report.stats.evaluations);
        self.trials += 1;
        for (method, &own) in counts.iter().enumerate() {
            self.evaluations[method] += own;
            self.wins[method] += u64::from(counts.iter().filter(|&&it| it <= own).count() == 1);
        }
        for (method, report) in [deepening, deepening_pv].into_iter().enumerate() {
            self.iterations.resize(self.iterations.len().max(report.iterations.len()), [0; 2]);
            for (sums, iteration) in self.iterations.iter_mut().zip(&report.iterations) {
                sums[method] += iteration.stats.evaluations;
            }
        }
    }

    /// The number of experiments that were added.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The mean evaluations of each method.
    pub fn means(&self) -> [f64; 3] {
        self.evaluations.map(|total| self.mean(total))
    }

    /// How often each method needed fewer evaluations than both others.
    pub fn wins(&self) -> [u64; 3] {
        self.wins
    }

    /// The mean evaluations of each iteration, from depth 1: without PV reordering, and with it.
    pub fn means_by_depth(&self) -> Vec<[f64; 2]> {
        self.iterations.iter().map(|sums| sums.map(|total| self.mean(total))).collect()
    }

    fn mean(&self, total: u64) -> f64 {
        total as f64 / self.trials.max(1) as f64
    }

    /// A sentence that says how many evaluations PV reordering saved against the other two methods.
    pub fn verdict(&self) -> String {
        let [plain, deepening, reordered] = self.means();
        let against = |other: f64| {
            let size = evaluations((other - reordered).abs());
            let percent = 100.0 * (reordered / other - 1.0).abs();
            match reordered.total_cmp(&other) {
                Ordering::Less => format!("saved {size} ({percent:.1}%)"),
                Ordering::Equal => "saved nothing".into(),
                Ordering::Greater => format!("cost {size} more ({percent:.1}%)"),
            }
        };
        format!(
            "{}PV reordering {} against deepening without it, and {} against plain alpha-beta.",
            if self.trials > 1 { "On average, " } else { "" },
            against(deepening),
            against(plain)
        )
    }

    /// A sentence that says whether deepening with PV reordering beats plain alpha-beta, and why.
    /// The sentence weighs the cost of the shallower iterations against what they save in the last.
    pub fn reason(&self) -> String {
        /// Below this growth in a ply, the shallower iterations are over 40% of the work.
        const SLOW_GROWTH: f64 = 2.5;
        const GAIN: &str = "starting with their best line";

        let [_, .., [_, last]] = self.iterations[..] else {
            return "With one iteration there is no earlier line, so the three searches are the same."
                .into();
        };
        let [plain, _, total] = self.evaluations;
        let cost = evaluations(self.mean(total - last));
        let change = evaluations(self.mean(plain.abs_diff(last)));
        if total < plain {
            return format!(
                "Deepening with PV reordering pays here: the shallower iterations cost {cost}, and {GAIN} saves {change} in the last."
            );
        }
        let effect = match last.cmp(&plain) {
            Ordering::Less => format!("saves only {change} in the last"),
            Ordering::Equal => "saves nothing in the last".into(),
            Ordering::Greater => format!("adds {change} to the last"),
        };
        let growth = total as f64 / (total - last) as f64;
        let cause = if growth < SLOW_GROWTH {
            format!(", as the last ply multiplies the work by only {growth:.1}")
        } else {
            String::new()
        };
        format!(
            "Deepening does not pay here, even with PV reordering: the shallower iterations cost {cost}{cause}, and {GAIN} {effect}."
        )
    }
}

/// A mean, as a whole number unless that would hide much of it.
fn evaluations(mean: f64) -> String {
    if mean < 10.0 && mean.fract() != 0.0 {
        format!("{mean:.1} evaluations")
    } else {
        count(mean.round() as u64, "evaluation")
    }
}
