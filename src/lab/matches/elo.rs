//! What pairs of games say of a difference in strength.
//!
//! A pair gives 0, ½, 1, 1½ or 2 points, and nothing is assumed of the odds of these five. A supposed
//! mean score is judged by the likeliest odds that have that mean. They may give weight to a result
//! that was never seen, which keeps the figures sound after few games, or after nothing but wins.

use std::array::from_fn;
use std::f64::consts::{LN_10, SQRT_2};

use crate::lab::ratio::Z;

/// A pair's share of the points, for each of its results.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The normalized Elo of a lead of one standard deviation of a pair's score. It agrees with
/// logistic Elo for small leads in a game without draws.
const NORMALIZED_ELO_A_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// The score that a difference in logistic Elo predicts, from 0 to 1.
pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

pub(super) fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The Elo of a `score` from so many `games`. A clean sweep counts as if the loser had got a quarter of a point.
pub(super) fn finite_elo(score: f64, games: u64) -> f64 {
    let least = 0.25 / games.max(1) as f64;
    elo_of(score.clamp(least, 1.0 - least))
}

/// The point between `inside` and `outside` at which `is_inside` stops holding.
fn boundary(mut inside: f64, mut outside: f64, is_inside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..44 {
        let middle = (inside + outside) / 2.0;
        *(if is_inside(middle) { &mut inside } else { &mut outside }) = middle;
    }
    (inside + outside) / 2.0
}

/// The mean and the standard deviation of a pair's score under these odds.
fn moments(odds: &[f64; 5]) -> (f64, f64) {
    let results = || odds.iter().zip(SCORES);
    let mean: f64 = results().map(|(odds, score)| odds * score).sum();
    let variance: f64 = results().map(|(odds, score)| odds * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

/// The results of at least one pair.
pub(super) struct Pentanomial {
    shares: [f64; 5],
    /// How many independent pairs stand behind the shares.
    evidence: f64,
}

impl Pentanomial {
    /// `repeated` of the pairs count towards the shares, and yet are no further evidence.
    pub fn new(pairs: [u64; 5], repeated: u64) -> Option<Self> {
        let all: u64 = pairs.iter().sum();
        let shares = pairs.map(|count| count as f64 / all as f64);
        (all > repeated).then(|| Self { shares, evidence: (all - repeated) as f64 })
    }

    /// The mean over the pairs of a function of their score.
    fn mean_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        let seen = self.shares.iter().zip(SCORES).filter(|it| *it.0 > 0.0);
        seen.map(|(share, score)| share * function(score)).sum()
    }

    /// The Lagrange multiplier λ of the likeliest odds with this `mean`. They are the shares, each
    /// divided by 1 + λ × (its score − `mean`).
    fn tilt(&self, mean: f64) -> f64 {
        boundary(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| {
            self.mean_of(|score| (score - mean) / (1.0 + tilt * (score - mean))) > 0.0
        })
    }

    /// The logarithm of the likelihood of `mean`, over that of the mean that was seen.
    pub fn log_likelihood(&self, mean: f64) -> f64 {
        let tilt = self.tilt(mean);
        -self.evidence * self.mean_of(|score| (tilt * (score - mean)).ln_1p())
    }

    /// The lead over the standard deviation. `None` if all pairs ended alike.
    pub fn normalized_elo(&self) -> Option<f64> {
        let (mean, deviation) = moments(&self.shares);
        (deviation > 0.0).then(|| NORMALIZED_ELO_A_DEVIATION * (mean - 0.5) / deviation)
    }

    /// The [`log_likelihood`](Self::log_likelihood) of a lead in normalized Elo.
    ///
    /// That the mean lies so many deviations above ½ is no linear condition on the odds. Following
    /// Michel Van den Bergh, this takes its tangent at the odds so far, finds the likeliest odds
    /// on that, and repeats.
    pub fn normalized_log_likelihood(&self, elo: f64) -> f64 {
        let lead = elo / NORMALIZED_ELO_A_DEVIATION;
        // Pairs that are all won or lost can have any lead, so such odds are the start.
        let won = 0.5 + lead / lead.hypot(1.0) / 2.0;
        let mut odds = [1.0 - won, 0.0, 0.0, 0.0, won];
        for _ in 0..100 {
            let (mean, deviation) = moments(&odds);
            let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
            let next = self.likeliest_odds(SCORES.map(|score| score - 0.5 - lead * spread(score)));
            let has_settled = odds.iter().zip(next).all(|(old, new)| (old - new).abs() < 1e-9);
            odds = next;
            // Without a lead the condition is linear.
            if has_settled || lead == 0.0 {
                break;
            }
        }
        let seen = self.shares.iter().zip(odds).filter(|(share, _)| **share > 0.0);
        self.evidence * seen.map(|(share, odds)| share * (odds / share).ln()).sum::<f64>()
    }

    /// The likeliest odds under which these `values` of the five results have a mean of 0.
    fn likeliest_odds(&self, values: [f64; 5]) -> [f64; 5] {
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        let [least, most] =
            [(0..5).min_by(by_value), (0..5).max_by(by_value)].map(Option::unwrap_or_default);
        let tilted = |tilt: f64| from_fn(|at| self.shares[at] / (1.0 + tilt * values[at]));
        let tilt = boundary(-1.0 / values[most], -1.0 / values[least], |tilt| {
            tilted(tilt).iter().zip(values).map(|(odds, value)| odds * value).sum::<f64>() > 0.0
        });
        let mut odds: [f64; 5] = tilted(tilt);
        // What is left goes to the most extreme result, which was then never seen.
        odds[if tilt > 0.0 { least } else { most }] += (1.0 - odds.iter().sum::<f64>()).max(0.0);
        odds
    }

    /// The mean scores that the score test or the likelihood-ratio test accepts at 95%. Each alone is
    /// too sure of itself near a clean sweep: the first just short of one, and the second at one.
    pub fn interval(&self) -> (f64, f64) {
        let seen = self.mean_of(|score| score);
        let is_credible = |mean: f64| {
            // The variance under the likeliest odds comes to (seen − mean) / λ.
            let score_statistic = self.evidence * self.tilt(mean) * (seen - mean);
            score_statistic <= Z * Z || -2.0 * self.log_likelihood(mean) <= Z * Z
        };
        let end =
            |limit: f64| if seen == limit { limit } else { boundary(seen, limit, is_credible) };
        (end(0.0), end(1.0))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::chance::choose;

    /// The odds of the five results between equals: no draws, an ordinary game, nearly all draws,
    /// and openings that decide nearly every game.
    pub const KINDS_OF_GAME: [[f64; 5]; 4] = [
        [0.25, 0.0, 0.5, 0.0, 0.25],
        [0.08, 0.23, 0.38, 0.23, 0.08],
        [0.005, 0.07, 0.85, 0.07, 0.005],
        [0.05, 0.0, 0.9, 0.0, 0.05],
    ];

    /// These odds, shifted exponentially until the first is `elo` stronger.
    pub fn with_lead(odds: [f64; 5], elo: f64) -> [f64; 5] {
        shifted_until(odds, |pairs| pairs.mean_of(|score| score) >= score_of(elo))
    }

    pub fn with_normalized_lead(odds: [f64; 5], elo: f64) -> [f64; 5] {
        shifted_until(odds, |pairs| pairs.normalized_elo() >= Some(elo))
    }

    fn shifted_until(odds: [f64; 5], is_enough: impl Fn(Pentanomial) -> bool) -> [f64; 5] {
        let shifted = |rate: f64| {
            let weights: [f64; 5] = std::array::from_fn(|at| odds[at] * (rate * at as f64).exp());
            weights.map(|weight| weight / weights.iter().sum::<f64>())
        };
        let is_short = |rate| !is_enough(Pentanomial { shares: shifted(rate), evidence: 1.0 });
        shifted(boundary(-20.0, 20.0, is_short))
    }

    /// The share of `runs` simulated matches whose interval holds the true difference.
    fn coverage(odds: [f64; 5], elo: f64, pairs: u64, runs: u32) -> f64 {
        let (odds, mut random) = (with_lead(odds, elo), Xoshiro256PlusPlus::seed_from_u64(pairs));
        let covers = |_: &u32| {
            let mut counts = [0; 5];
            (0..pairs).for_each(|_| counts[choose(&odds, random.next_u64())] += 1);
            let (low, high) = Pentanomial::new(counts, 0).unwrap().interval();
            (low..=high).contains(&score_of(elo))
        };
        (0..runs).filter(covers).count() as f64 / f64::from(runs)
    }

    #[test]
    fn intervals_cover_95_percent() {
        for (odds, elo) in KINDS_OF_GAME.into_iter().zip([0.0, 200.0, 30.0, -50.0]) {
            let [few, many] = [5, 200].map(|pairs| coverage(odds, elo, pairs, 1000));
            assert!(few > 0.92 && (0.93..0.97).contains(&many), "{odds:?}: {few}, {many}");
        }
    }

    #[test]
    #[ignore = "slow"]
    fn slow_coverage_in_every_kind_of_match() {
        for pairs in [1, 5, 20, 100, 1000] {
            let leads =
                |odds| [0.0, 20.0, 100.0, 400.0].map(|elo| coverage(odds, elo, pairs, 10_000));
            let mut all = KINDS_OF_GAME.map(leads).concat();
            all.sort_by(f64::total_cmp);
            let (least, mean, most) = (all[0], all.iter().sum::<f64>() / 16.0, all[15]);
            println!("{pairs} pairs: from {least:.3} to {most:.3}, and {mean:.3} on average");
            assert!(least > 0.94 && (pairs < 100 || mean < 0.96));
        }
    }

    #[test]
    fn two_results_give_the_wider_of_wilsons_and_the_binomial_likelihood_interval() {
        let rounded = |pairs| {
            let (low, high) = Pentanomial::new(pairs, 0).unwrap().interval();
            format!("{low:.3} {high:.3}")
        };
        assert_eq!(rounded([1, 0, 0, 0, 9]), "0.596 0.994");
        assert_eq!(rounded([0, 0, 0, 0, 10]), "0.722 1.000");
    }
}
