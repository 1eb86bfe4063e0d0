//! The paired ratio of two contenders' costs, and how sure it is.

use std::fmt;

/// The 97.5% point of the normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;
/// An interval of times is this much wider than Student's, which a few interrupted searches make too sure.
const TIME_WIDENING: f64 = 1.6;
/// Times differ by this factor for reasons that repeat in every trial, such as where in memory a table lies.
const TIME_MARGIN: f64 = 1.03;

/// A ratio of two means on the same positions, such as one contender's cost over another's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ratio {
    /// The estimate. A ratio to the first contender is below 1 if this one needs less.
    pub value: f64,
    /// The ends of the ratio's 95% confidence interval, which for times is widened to allow for a busy
    /// machine. `None` if nothing varied: one trial, or the same search again and again.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    /// A share of so many observations, with Wilson's interval.
    pub(super) fn share(value: f64, observations: f64) -> Self {
        let weight = Z * Z / observations;
        let reach = (weight * (value * (1.0 - value) + weight / 4.0)).sqrt();
        let end = |reach: f64| ((value + weight / 2.0 + reach) / (1.0 + weight)).clamp(0.0, 1.0);
        Self { value, interval: (observations > 1.0).then(|| (end(-reach), end(reach))) }
    }

    /// This ratio with the wider interval that times need.
    pub(super) fn of_times(self) -> Self {
        let widened = |(_, high): (f64, f64)| {
            let factor = (high / self.value).powf(TIME_WIDENING) * TIME_MARGIN;
            (self.value / factor, self.value * factor)
        };
        Self { interval: self.interval.filter(|_| self.value > 0.0).map(widened), ..self }
    }

    /// A ratio to three decimals. Only 1 itself gives 1, so that a printed interval decides as the true one does.
    pub(crate) fn rounded(ratio: f64) -> f64 {
        match (1000.0 * ratio).round() / 1000.0 {
            1.0 if ratio != 1.0 => 1.0 + 0.001f64.copysign(ratio - 1.0),
            rounded => rounded,
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match self.interval {
            Some((_, high)) if high < 1.0 => Verdict::Better,
            Some((low, _)) if low > 1.0 => Verdict::Worse,
            _ => Verdict::NoClearDifference,
        }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", Self::rounded(self.value))?;
        let Some((low, high)) = self.interval else { return Ok(()) };
        write!(f, " [{:.3}, {:.3}]", Self::rounded(low), Self::rounded(high))
    }
}

/// How a contender compares with the first one, at 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The contender is the first one, with which the others are compared.
    Baseline,
    /// The contender needs less than the first one, or under a node or time limit gets deeper.
    Better,
    /// The contender needs more than the first one, or under a node or time limit gets less deep.
    Worse,
    /// The positions do not tell the contender from the first one.
    NoClearDifference,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Baseline => "baseline",
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NoClearDifference => "no clear difference",
        })
    }
}

/// Running means and co-moments of pairs (x, y), by Welford's method, in constant memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    pub count: u64,
    mean_x: f64,
    mean_y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

impl Pairs {
    pub fn add(&mut self, x: f64, y: f64) {
        self.count += 1;
        let (dx, dy) = (x - self.mean_x, y - self.mean_y);
        self.mean_x += dx / self.count as f64;
        self.mean_y += dy / self.count as f64;
        self.xx += dx * (x - self.mean_x);
        self.xy += dx * (y - self.mean_y);
        self.yy += dy * (y - self.mean_y);
    }

    /// Mean y over mean x. The interval is Student's on the logarithm of that ratio, whose
    /// variance comes from the paired residuals (the delta method).
    pub fn ratio(&self) -> Option<Ratio> {
        let value = Some(self.mean_y / self.mean_x).filter(|value| value.is_finite())?;
        let interval = (self.count > 1).then(|| {
            let count = self.count as f64;
            let residual = (self.yy - 2.0 * value * self.xy + value * value * self.xx).max(0.0)
                / (count - 1.0);
            let student = student_975(self.count - 1);
            if value == 0.0 {
                // 0 has no logarithm. This interval leaves out 1 if mean x is clearly above 0.
                return (0.0, student * (self.xx / (count - 1.0) / count).sqrt() / self.mean_x);
            }
            let factor = (student * (residual / count).sqrt() / self.mean_y).exp();
            (value / factor, value * factor)
        });
        Some(Ratio { value, interval })
    }
}

/// The 97.5% point of Student's t: exact for few degrees of freedom, then by the Cornish–Fisher series.
fn student_975(freedom: u64) -> f64 {
    let exact = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582];
    exact.get(freedom as usize - 1).copied().unwrap_or_else(|| {
        let terms = [
            (Z.powi(3) + Z) / 4.0,
            (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0,
            (3.0 * Z.powi(7) + 19.0 * Z.powi(5) + 17.0 * Z.powi(3) - 15.0 * Z) / 384.0,
        ];
        Z + terms.iter().rev().fold(0.0, |later, term| (term + later) / freedom as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_points_match_the_tables() {
        for (freedom, point) in [(1, 12.706), (6, 2.447), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((student_975(freedom) - point).abs() < 0.002, "{freedom}");
        }
    }

    #[test]
    fn nine_in_ten_have_wilsons_interval() {
        assert_eq!(Ratio::share(0.9, 10.0).to_string(), "0.900 [0.596, 0.982]");
    }

    #[test]
    fn an_interval_that_leaves_out_one_is_not_rounded_to_it() {
        let ratio = Ratio { value: 0.99, interval: Some((0.9801, 0.9999)) };
        assert_eq!(ratio.to_string(), "0.990 [0.980, 0.999]");
    }

    #[test]
    fn a_mean_of_zero_is_clearly_less_only_than_a_mean_that_is_clearly_above_zero() {
        for (others, verdict) in [(1, Verdict::NoClearDifference), (9, Verdict::Better)] {
            let mut pairs = Pairs::default();
            (0..10).for_each(|trial| pairs.add(if trial < others { 5.0 } else { 0.0 }, 0.0));
            assert_eq!(pairs.ratio().unwrap().verdict(), verdict);
        }
    }

    #[test]
    fn a_worked_ratio() {
        let mut pairs = Pairs::default();
        [(10.0, 4.0), (20.0, 12.0), (30.0, 14.0)].into_iter().for_each(|(x, y)| pairs.add(x, y));
        // The residuals y - x/2 are -1, 2 and -1: a standard error of 1, against a mean y of 10.
        let ratio = pairs.ratio().unwrap();
        assert_eq!(ratio.value, 0.5);
        assert!((ratio.interval.unwrap().1 - 0.5 * 0.430_265_3f64.exp()).abs() < 1e-9);
    }
}
