//! The conclusions of a comparison in sentences.

use super::blocks::{Block, count};
use super::conclusion::{Conclusion, Gap, Measure};
use super::explanation;
use super::ranking::{listed, sentence, winner};
use super::ratio::{Ratio, Verdict};
use super::summary::{MinimalSample, Standing, Summary};

impl Summary {
    /// Who is best by each measure, by how much and why. `scope` says where, as in "at depth 4, ".
    pub(crate) fn answer(&self, scope: &str) -> Vec<Block> {
        let answer =
            |it: &Conclusion| Block::Answer(self.headline(it, scope), self.reason_for_lead(it));
        self.conclusions.iter().filter(|_| self.standings.len() > 1).map(answer).collect()
    }

    /// The clause that names the leaders.
    pub(crate) fn winners(&self, conclusion: &Conclusion) -> String {
        let with_caveat = |&place: &usize| match &self.standings[place] {
            it if it.used_oracle => format!("{} (an oracle)", it.name),
            it if it.may_differ && !it.interrupted => {
                format!("{} (which may change values)", it.name)
            }
            it => it.name.clone(),
        };
        let leaders = Vec::from_iter(conclusion.leaders.iter().map(with_caveat));
        format!(
            "{}{}{}",
            if self.positions == 1 { "on this one position, " } else { "" },
            if conclusion.leaves_out_oracles { "oracles aside, " } else { "" },
            winner(conclusion.measure.best(), &leaders, conclusion.lead.is_none())
        )
    }

    fn headline(&self, conclusion: &Conclusion, scope: &str) -> String {
        let Conclusion { measure, tie, lead, .. } = conclusion;
        if self.trials < 2 && !measure.is_exact(self.trials) {
            return format!("One trial is too few to tell which is the {}.", measure.best());
        }
        let name = |place: usize| &self.standings[place].name;
        let mut clause = format!("{scope}{}", self.winners(conclusion));
        if let Some(Gap { better, worse, ratio: Some(ratio) }) = *tie {
            let pair = format!("{} over {}", name(better), name(worse));
            let is_only_pair = lead.is_some() && conclusion.leaders.len() == 2;
            clause += &format!(" ({}: {ratio})", if is_only_pair { "their ratio" } else { &pair });
        }
        if let Some(Gap { better, worse, ratio }) = *lead {
            let saving = ratio.map_or(100.0, |it| 100.0 * (1.0 - Ratio::rounded(it.value)));
            let plies = self.standings[better].depth - self.standings[worse].depth;
            let size = match measure {
                Measure::Cost => format!("needs {saving:.1}% fewer evaluations"),
                Measure::Time => format!("takes {saving:.1}% less time"),
                Measure::Depth => format!("gets {plies:.2} plies further"),
            };
            let subject = tie.map_or(": it".into(), |_| format!("; {}", name(better)));
            let ratio = ratio.map_or(String::new(), |ratio| format!(" (ratio {ratio})"));
            clause += &format!("{subject} {size} than {}{ratio}", name(worse));
        }
        sentence(&clause)
    }

    /// Without breakdowns, the plain counts may still show where the lead lies.
    fn reason_for_lead(&self, conclusion: &Conclusion) -> Option<String> {
        let Gap { better, worse, .. } = conclusion.lead?;
        let (own, other) = (&self.standings[better], &self.standings[worse]);
        let (name, rival) = (&own.name, &other.name);
        let [ours, theirs] = [own, other].map(|it| it.ordering_evaluations);
        match (conclusion.measure, conclusion.cause) {
            (_, Some(cause)) => explanation::reason(own, other, cause),
            (Measure::Cost, _) if 2.0 * (theirs - ours) > other.cost - own.cost => Some(format!(
                "Most of that gap is the orderers' own evaluations: {ours:.1} in {name}, and {theirs:.1} in {rival}."
            )),
            (Measure::Cost | Measure::Depth, _) => {
                let [ours, theirs] = [own, other].map(|it| 100.0 * it.first_move_cutoff_rate().unwrap_or(f64::NAN));
                (ours - theirs >= 1.0).then(|| format!(
                    "The first move tried causes {ours:.1}% of the cutoffs in {name}, and {theirs:.1}% in {rival}."
                ))
            }
            (Measure::Time, _) => (own.nodes >= other.nodes && other.nodes > 0.0).then(|| {
                let [ours, theirs] = [own, other].map(|it| 1e9 * it.seconds / it.nodes);
                format!("{name} saves no nodes, but spends {ours:.0} ns on each, where {rival} spends {theirs:.0}.")
            }),
        }
    }

    /// The verdicts, and what the reader must know to trust the table.
    pub(super) fn notes(&self) -> Vec<String> {
        let Some((first, others)) = self.standings.split_first() else { return Vec::new() };
        let named = |test: &dyn Fn(&Standing) -> bool| {
            Vec::from_iter(self.standings.iter().filter(|it| test(it)).map(|it| it.name.as_str()))
        };
        let verdicts = [
            (Verdict::Better, "better than"),
            (Verdict::NoClearDifference, "not clearly different from"),
            (Verdict::Worse, "worse than"),
        ];
        // Between two contenders, the headline is the verdict.
        let verdicts =
            verdicts.into_iter().filter(|_| others.len() > 1).filter_map(|(verdict, words)| {
                let names = named(&|it| it.verdict == verdict);
                let verb = if names.len() == 1 { "is" } else { "are" };
                (!names.is_empty())
                    .then(|| format!("{} {verb} {words} {}.", listed(&names), first.name))
            });
        let mut notes: Vec<String> = verdicts.collect();
        for (place, it) in self.standings.iter().enumerate() {
            let Standing { name, differences, .. } = it;
            if it.used_oracle {
                notes.push(format!("{name} is an oracle: its own work of finding true values is left out of the counts."));
            }
            if it.may_differ && !it.interrupted {
                let trials = count(self.trials, "trial");
                let seen =
                    format!(", and differed from {} in {differences} of {trials}", first.name);
                let seen = if place == 0 { "" } else { &seen };
                notes.push(format!(
                    "{name} may change values{seen}. Only a match can tell which plays better."
                ));
            }
        }
        if self.is_cut_short() {
            notes.push("A limit cut searches short, so contenders are judged by the depth that they reached.".into());
        }
        if first.judged > 0 {
            let trials = count(first.judged, "trial");
            notes.push(format!("Best move is how often the move found is truly best, in the {trials} where the choice matters."));
        }
        if let Some(MinimalSample { trials, factor }) = self.minimal_sample {
            let error = factor.map_or("far off".into(), |it| format!("off by a factor of {it:.2}"));
            let all = self.trials;
            notes.push(format!("× minimal is estimated from a sample of the minimal tree in {trials} of the {all} trials, and may be {error}."));
        }
        notes.push(self.basis());
        notes
    }

    /// What the figures are means of.
    fn basis(&self) -> String {
        let positions = match (self.trials, self.positions) {
            (trials, positions) if positions == trials => count(trials, "position"),
            (trials, 1) => format!("{trials} searches of 1 position"),
            (trials, positions) => {
                format!(
                    "{trials} trials, with intervals over their {positions} different positions"
                )
            }
        };
        let values = match self.standings.iter().filter(|it| !it.may_differ).count() {
            0 | 1 => "",
            all if all == self.standings.len() => " All contenders found equal values.",
            _ => " The other contenders found equal values.",
        };
        let bound = if self.is_cut_short() { "up to" } else { "at" };
        let depth = self.depth.map_or(String::new(), |depth| format!(", {bound} depth {depth}"));
        format!(
            "Cost is all evaluations, ordering included. Means over {positions}{depth}.{values}"
        )
    }
}
