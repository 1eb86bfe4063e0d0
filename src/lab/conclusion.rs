//! Which contenders differ, by how much and why. All that a report says or draws is read from here.
//!
//! There is one rule, for every measure: a contender is *ahead* of another if the interval of their
//! ratio leaves out 1. Standard errors obey the triangle inequality, so that relation is transitive.

use super::breakdown::Cause;
use super::ranking::ranks;
use super::ratio::{Ratio, Verdict};
use super::summary::Standing;
use crate::sort::argsort;

/// What contenders are compared by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    Cost,
    Time,
    /// Under a node or time limit, cost and time only repeat that limit, and depth takes their place.
    Depth,
}

/// The answer by one measure. Contenders are given by their places in the standings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conclusion {
    pub measure: Measure,
    /// The contenders that no other is ahead of, in the order of the standings.
    pub leaders: Vec<usize>,
    /// Whether oracles were passed over, as part of their work is in no count.
    pub leaves_out_oracles: bool,
    /// The two best leaders, if there are several.
    pub tie: Option<Gap>,
    /// A leader against the runner-up: the best contender that is no leader.
    pub lead: Option<Gap>,
    /// The main cause of a lead in cost, if both contenders are explained.
    pub cause: Option<Cause>,
}

/// Two contenders, and the ratio of the better mean to the worse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gap {
    pub better: usize,
    pub worse: usize,
    pub ratio: Option<Ratio>,
}

impl Measure {
    pub fn of(self, standing: &Standing) -> f64 {
        match self {
            Self::Cost => standing.cost,
            Self::Time => standing.seconds,
            Self::Depth => standing.depth,
        }
    }

    /// The word for the best contender.
    pub fn best(self) -> &'static str {
        ["cheapest", "fastest", "deepest"][self as usize]
    }

    /// Whether a ratio without an interval is exact. Costs that never varied are. A single time is not, and
    /// neither is a single depth, which a time limit may have decided.
    pub fn is_exact(self, trials: u64) -> bool {
        self == Self::Cost || (self == Self::Depth && trials > 1)
    }
}

/// Judges the `standings` by `measure`, and gives each its ratio, its ranks and its verdict.
/// `ratio(own, other)` is one contender's mean over another's.
pub(super) fn conclude(
    measure: Measure,
    trials: u64,
    standings: &mut [Standing],
    ratio: &dyn Fn(usize, usize) -> Option<Ratio>,
) -> Conclusion {
    let count = standings.len();
    let is_below_one = |Ratio { value, interval }| match interval {
        Some((_, high)) => high < 1.0,
        None => measure.is_exact(trials) && value < 1.0,
    };
    let is_less = |a, b| ratio(a, b).is_some_and(is_below_one);
    let is_less: Vec<bool> = (0..count * count).map(|it| is_less(it / count, it % count)).collect();
    let is_ahead = |own: usize, other: usize| match measure {
        Measure::Depth => is_less[other * count + own],
        _ => is_less[own * count + other],
    };
    let cause = |standings: &[Standing], own: usize, other: usize| {
        let both = standings[own].breakdown.as_ref().zip(standings[other].breakdown.as_ref());
        let differ = measure == Measure::Cost && (is_ahead(own, other) || is_ahead(other, own));
        both.filter(|_| differ).and_then(|(own, other)| own.cause(other))
    };

    for (place, ranks) in ranks(count, &is_ahead).into_iter().enumerate() {
        let (cause, it) = (cause(standings, place, 0), &mut standings[place]);
        match measure {
            Measure::Cost => (it.total_ratio_to_first, it.cause) = (ratio(place, 0), cause),
            Measure::Time => it.time_ratio_to_first = ratio(place, 0),
            Measure::Depth => it.depth_ratio_to_first = ratio(place, 0),
        }
        if measure == Measure::Time {
            (it.time_rank, it.last_time_rank) = ranks;
            continue;
        }
        (it.rank, it.last_rank) = ranks;
        it.verdict = match place {
            0 => Verdict::Baseline,
            _ if is_ahead(place, 0) => Verdict::Better,
            _ if is_ahead(0, place) => Verdict::Worse,
            _ => Verdict::NoClearDifference,
        };
    }

    let sign = if measure == Measure::Depth { -1.0 } else { 1.0 };
    let mean = |place: usize| sign * measure.of(&standings[place]);
    let mut field = argsort(count, &|a, b| mean(a).total_cmp(&mean(b)));
    let oracles = standings.iter().filter(|it| it.used_oracle).count();
    let leaves_out_oracles = oracles > 0 && count - oracles > 1;
    field.retain(|&place| !(leaves_out_oracles && standings[place].used_oracle));
    let (mut leaders, others): (Vec<usize>, Vec<usize>) =
        field.iter().partition(|&&own| !field.iter().any(|&other| is_ahead(other, own)));
    let gap = |better, worse| Gap { better, worse, ratio: ratio(better, worse) };
    let tie = leaders.get(1).map(|&second| gap(leaders[0], second));
    let lead = others.first().and_then(|&runner_up| {
        Some(gap(*leaders.iter().find(|&&leader| is_ahead(leader, runner_up))?, runner_up))
    });
    let cause = lead.and_then(|lead| cause(standings, lead.better, lead.worse));
    leaders.sort_unstable();
    Conclusion { measure, leaders, leaves_out_oracles, tie, lead, cause }
}
