//! The result of a comparison.

use super::breakdown::{Breakdown, Cause};
use super::conclusion::Conclusion;
use super::ratio::{Ratio, Verdict};

/// How many of its worst positions are kept for each contender.
pub(crate) const MOST_SETBACKS: usize = 20;

/// The result of a comparison. `Display` prints it as a table with notes, and then says which contender is
/// best, by how much and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of trials.
    pub trials: u64,
    /// The number of different positions: fewer, if trials are [known](super::Trial::position) to
    /// have shared one.
    pub positions: u64,
    /// Each contender's result, in the order in which they were added.
    pub standings: Vec<Standing>,
    /// The tree's width, if Knuth's formula applies.
    pub uniform_width: Option<u32>,
    /// The depth limit, if there was one.
    pub depth: Option<u16>,
    /// What [`cost_to_minimal`](Standing::cost_to_minimal) rests on, if it is an estimate.
    pub(crate) minimal_sample: Option<MinimalSample>,
    /// One for each measure that the contenders are judged by.
    pub(crate) conclusions: Vec<Conclusion>,
}

/// The trials in which the minimal tree was measured or estimated, where it is not known in all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MinimalSample {
    pub trials: u64,
    /// The 95% interval reaches from the estimate over this factor to the estimate times it.
    pub factor: Option<f64>,
}

impl Summary {
    /// Whether a node or time limit ended some search. The contenders are then judged by the depth reached.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.standings.iter().any(|standing| standing.interrupted)
    }
}

/// One contender's result. Counts and times are means over the trials.
///
/// Its *cost* is evaluations plus ordering evaluations. Tables, verdicts and charts all show that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The contender's name.
    pub name: String,
    /// Evaluations plus ordering evaluations.
    pub cost: f64,
    /// The ends of the cost's 95% interval.
    pub cost_interval: Option<(f64, f64)>,
    /// Each depth, with the cost up to its end. A search that ended early keeps its total, so the
    /// last is [`cost`](Self::cost), unless a limit cut searches short.
    pub(crate) cost_by_depth: Vec<(u16, f64)>,
    /// The cost over one pass of the minimal tree at full depth: the same divisor for every contender.
    pub cost_to_minimal: Option<f64>,
    /// The search's own evaluations.
    pub evaluations: f64,
    /// The orderer's evaluations.
    pub ordering_evaluations: f64,
    /// The orderer's peeks, which are no part of the cost.
    pub peeks: f64,
    /// The nodes entered.
    pub nodes: f64,
    /// The time of a search, measured as a [`Run`](super::Run::seconds)'s is.
    pub seconds: f64,
    /// The time over the first contender's. `None` if a limit cut any contender short.
    pub time_ratio_to_first: Option<Ratio>,
    /// The fraction of all cutoffs that the first move tried caused, the second, and so on.
    pub cutoffs_by_rank: Vec<f64>,
    /// Each depth, with the evaluations that it took to finish it, on the positions that got that far.
    pub progress: Vec<(u16, f64)>,
    /// The cost over the first contender's. `None` if a limit cut any contender short.
    pub total_ratio_to_first: Option<Ratio>,
    /// The [`depth`](Self::depth) over the first contender's, only if a limit cut any contender short.
    pub depth_ratio_to_first: Option<Ratio>,
    /// What the ratio of costs, or else that of depths, shows. On a single position it holds only there.
    pub verdict: Verdict,
    /// The best place that the contender may have by cost, or else by depth: 1 plus the number of
    /// contenders that are clearly ahead of it.
    pub rank: usize,
    /// The worst place that the contender may have: behind all but those that it is clearly ahead of.
    pub last_rank: usize,
    /// The best place that the contender may have by time.
    pub time_rank: usize,
    /// The worst place that the contender may have by time.
    pub last_time_rank: usize,
    /// Whether the contender's values went unverified, as its settings or a limit may change them.
    pub may_differ: bool,
    /// Whether a node or time limit cut the contender short. Costs then compare different jobs,
    /// so all contenders are judged by their [`depth`](Self::depth).
    pub interrupted: bool,
    /// The depth of the last finished iteration.
    pub depth: f64,
    /// On how many positions the contender's value differed from the first contender's.
    pub differences: u64,
    /// Whether the contender ranked by true value, which is work that no count includes.
    pub used_oracle: bool,
    /// The trials in which the contender's move was [judged](super::Comparison::accuracy), as the
    /// moves were not all equally good.
    pub judged: u64,
    /// The fraction of the [`judged`](Self::judged) trials in which the contender picked a truly best move.
    pub accuracy: Option<Ratio>,
    /// Where the contender's cost went, if it is [explained](super::Comparison::explained).
    pub breakdown: Option<Breakdown>,
    /// Why the contender's cost differs from the first one's, if it does and both are explained.
    pub cause: Option<Cause>,
    /// The contender's worst positions, at most 20: by its cost over the first one's, and for that
    /// one by its cost.
    pub worst: Vec<Setback>,
}

impl Standing {
    /// The fraction of cutoffs that the first move caused, or `None` if there were none.
    pub fn first_move_cutoff_rate(&self) -> Option<f64> {
        self.cutoffs_by_rank.first().copied()
    }
}

/// A position on which a contender did badly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setback {
    /// The number of the trial.
    pub trial: u64,
    /// The trial's [position](super::Trial::position).
    pub position: Option<String>,
    /// What the contender's search cost.
    pub cost: f64,
    /// What the first contender's cost.
    pub first_cost: f64,
    /// A command that makes the contender's search again.
    pub(crate) replay: Option<String>,
}
