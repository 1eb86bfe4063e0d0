//! Who won a comparison.

use super::ranking::winner;
use super::summary::{Standing, Summary};
use crate::sort::sort_by;

/// One way of being the best.
#[derive(Clone, Copy)]
pub(crate) struct Merit {
    /// The word for the best contender, such as "cheapest".
    pub best: &'static str,
    /// The word for what is measured, such as "cost".
    pub measure: &'static str,
    rank: fn(&Standing) -> usize,
    /// The less, the better.
    figure: fn(&Standing) -> f64,
}

pub(crate) const COST: Merit =
    Merit { best: "cheapest", measure: "cost", rank: |it| it.rank, figure: |it| it.cost };
pub(crate) const TIME: Merit =
    Merit { best: "fastest", measure: "time", rank: |it| it.time_rank, figure: |it| it.seconds };
pub(crate) const DEPTH: Merit =
    Merit { best: "deepest", measure: "depth", rank: |it| it.rank, figure: |it| -it.depth };

/// Under a node or time limit, cost and time only repeat that limit.
pub(crate) fn merits(is_cut_short: bool) -> &'static [Merit] {
    if is_cut_short { &[DEPTH] } else { &[COST, TIME] }
}

impl Merit {
    /// All contenders, the best first.
    fn sorted(self, summary: &Summary) -> Vec<&Standing> {
        let mut standings: Vec<&Standing> = summary.standings.iter().collect();
        sort_by(&mut standings, |&a, &b| (self.figure)(a).total_cmp(&(self.figure)(b)));
        standings
    }

    /// The contenders with the best rank. An oracle is no answer, as part of its work is in no count.
    pub fn leaders(self, summary: &Summary) -> Vec<&Standing> {
        let mut leaders = self.sorted(summary);
        if leaders.iter().any(|it| !it.used_oracle) {
            leaders.retain(|it| !it.used_oracle);
        }
        let best = leaders.first().copied().map(self.rank);
        leaders.retain(|&it| Some((self.rank)(it)) == best);
        leaders
    }

    pub fn names(self, summary: &Summary) -> Vec<&str> {
        self.leaders(summary).into_iter().map(|it| it.name.as_str()).collect()
    }

    fn ranking(self, summary: &Summary) -> String {
        let standings = self.sorted(summary);
        let group = |group: &[&Standing]| {
            let names: Vec<&str> = group.iter().map(|it| it.name.as_str()).collect();
            format!("{}. {}", (self.rank)(group[0]), names.join(", "))
        };
        let groups = standings.chunk_by(|a, b| (self.rank)(a) == (self.rank)(b)).map(group);
        format!("By {}: {}.", self.measure, Vec::from_iter(groups).join("; "))
    }

    fn winner(self, summary: &Summary) -> String {
        let oracles = summary.standings.iter().filter(|it| it.used_oracle).count();
        let is_mixed = (1..summary.standings.len()).contains(&oracles);
        let opening = if is_mixed { "Yardsticks aside, the" } else { "The" };
        winner(opening, self.best, &self.names(summary), summary.standings.len())
    }
}

/// The rankings of three or more, and then the winners. A lone contender has neither.
pub(super) fn sentences(summary: &Summary) -> Vec<String> {
    let ranked = if summary.standings.len() > 2 { merits(summary.is_cut_short()) } else { &[] };
    ranked.iter().map(|merit| merit.ranking(summary)).chain(winners(summary)).collect()
}

/// The answer to a comparison, in a sentence for each way of being the best.
pub(crate) fn winners(summary: &Summary) -> Option<String> {
    let winners = merits(summary.is_cut_short()).iter().map(|merit| merit.winner(summary));
    (summary.standings.len() > 1).then(|| Vec::from_iter(winners).join(" "))
}
