//! The sequential probability ratio test.

use std::fmt;

use super::elo::{Pentanomial, score_of};
use crate::error::Error;

/// The largest difference that a hypothesis may name, in Elo.
const LARGEST_ELO: f64 = 1000.0;

/// A sequential probability ratio test (SPRT), which ends a pairing as soon as its games decide between
/// two hypotheses: that the first contender leads by `elo0` (H0), or by `elo1` (H1). See
/// [`Match::sprt`](super::Match::sprt).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprt {
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    pub(crate) alpha: f64,
    pub(crate) beta: f64,
    pub(crate) is_normalized: bool,
}

impl Sprt {
    /// A test with both error rates at 5%. The leads are in logistic Elo, which depends on the score
    /// alone, and `elo0` must be below `elo1`.
    pub fn new(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, alpha: 0.05, beta: 0.05, is_normalized: false }
    }

    /// Measures the leads in [normalized Elo](super::Pairing::normalized_elo), as fastchess and fishtest
    /// do. The test then needs about the same number of games whatever the draw rate.
    pub fn normalized(self) -> Self {
        Self { is_normalized: true, ..self }
    }

    /// What the test's leads are measured in.
    pub(crate) fn unit(&self) -> &'static str {
        if self.is_normalized { "normalized Elo" } else { "logistic Elo" }
    }

    /// Sets the error rates: `alpha` for accepting H1 when H0 is true, and `beta` for accepting H0 when
    /// H1 is true. Each is between 0 and ½.
    pub fn error_rates(self, alpha: f64, beta: f64) -> Self {
        Self { alpha, beta, ..self }
    }

    /// The log-likelihood ratios at which the test accepts H0, and H1.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let Self { elo0, elo1, alpha, beta, .. } = *self;
        if !(-LARGEST_ELO <= elo0 && elo0 < elo1 && elo1 <= LARGEST_ELO) {
            return Err(Error::Setting(format!(
                "a sequential test needs a lower and then a higher Elo difference, from -{LARGEST_ELO} to {LARGEST_ELO}, not {elo0} and {elo1}"
            )));
        }
        match [alpha, beta].into_iter().find(|rate| !(*rate > 0.0 && *rate < 0.5)) {
            Some(rate) => Err(Error::Setting(format!(
                "an error rate must be above 0 and below 0.5, such as 0.05, not {rate}"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        let of = |elo: f64| {
            if self.is_normalized {
                pairs.normalized_log_likelihood(elo)
            } else {
                pairs.log_likelihood(score_of(elo))
            }
        };
        of(self.elo1) - of(self.elo0)
    }

    /// Whether the test accepts H1, if it accepts either.
    pub(super) fn verdict(&self, pairs: &Pentanomial) -> Option<bool> {
        let (ratio, (low, high)) = (self.log_likelihood_ratio(pairs), self.bounds());
        (ratio <= low || ratio >= high).then_some(ratio >= high)
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo0, elo1, alpha, beta, .. } = self;
        write!(f, "{elo0} against {elo1} {}, with error rates {alpha} and {beta}", self.unit())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::super::elo::tests::{KINDS_OF_GAME, with_lead, with_normalized_lead};
    use super::*;
    use crate::chance::choose;

    /// Under H0 and under H1: the share of wrong verdicts, and the mean number of games.
    fn simulate(test: Sprt, odds: [f64; 5], runs: u32) -> [(f64, f64); 2] {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        [(test.elo0, false), (test.elo1, true)].map(|(elo, truth)| {
            let shift = if test.is_normalized { with_normalized_lead } else { with_lead };
            let (odds, mut games) = (shift(odds, elo), 0.0);
            let errs = |_: &u32| {
                let mut pairs = [0; 5];
                loop {
                    pairs[choose(&odds, random.next_u64())] += 1;
                    games += 2.0;
                    if let Some(verdict) = test.verdict(&Pentanomial::new(pairs, 0).unwrap()) {
                        return verdict != truth;
                    }
                }
            };
            let errors = (0..runs).filter(errs).count() as f64;
            (errors / f64::from(runs), games / f64::from(runs))
        })
    }

    #[test]
    fn the_error_rates_are_as_stated() {
        let test = Sprt::new(0.0, 50.0).error_rates(0.05, 0.2);
        let [(alpha, _), (beta, _)] = simulate(test, KINDS_OF_GAME[1], 1000);
        assert!((0.025..0.06).contains(&alpha) && (0.14..0.22).contains(&beta), "{alpha} {beta}");
    }

    #[test]
    fn the_error_rates_hold_in_normalized_elo_too() {
        let [(alpha, _), (beta, _)] =
            simulate(Sprt::new(0.0, 100.0).normalized(), KINDS_OF_GAME[1], 400);
        assert!((0.01..0.07).contains(&alpha) && (0.01..0.07).contains(&beta), "{alpha} {beta}");
    }

    #[test]
    fn the_same_bounds_are_another_test_in_normalized_elo() {
        let pairs = Pentanomial::new([177, 1629, 3083, 1780, 221], 0).unwrap();
        let tests = [Sprt::new(0.0, 3.0), Sprt::new(0.0, 3.0).normalized()];
        assert_eq!(
            tests.map(|test| format!("{:.2}", test.log_likelihood_ratio(&pairs))),
            ["4.27", "2.91"]
        );
        assert_eq!(format!("{:.2}", pairs.normalized_elo().unwrap()), "10.01");
    }

    #[test]
    fn a_normalized_test_leans_the_right_way_when_all_pairs_end_alike() {
        for (elo0, elo1) in [(0.0, 5.0), (-5.0, 5.1), (0.0, 1000.0), (-100.0, 200.0)] {
            let ratios = [0, 1, 2, 3, 4].map(|result| {
                let mut pairs = [0; 5];
                pairs[result] = 10;
                let test = Sprt::new(elo0, elo1).normalized();
                test.log_likelihood_ratio(&Pentanomial::new(pairs, 0).unwrap())
            });
            assert!(ratios.iter().all(|ratio| ratio.is_finite()), "{elo1}: {ratios:?}");
            assert_eq!(
                ratios.map(|ratio| ratio > 0.0),
                [false, false, false, elo1 < 1000.0, true],
                "{elo1}"
            );
        }
    }

    #[test]
    #[ignore = "slow"]
    fn slow_error_rates_in_every_kind_of_match() {
        for test in [Sprt::new(0.0, 10.0), Sprt::new(0.0, 100.0), Sprt::new(0.0, 30.0).normalized()]
        {
            for odds in KINDS_OF_GAME {
                let results = simulate(test, odds, 2000);
                println!("{test}, in {odds:?}: errors and games {results:.3?}");
                assert!(results.iter().all(|&(errors, _)| errors < 0.065));
            }
        }
    }
}
