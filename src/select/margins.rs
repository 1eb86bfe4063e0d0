//! How well shallow searches predict deep ones, found by regression on a game's own positions.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::limits::MAX_PLY;

const SHALLOWEST_CUT: u16 = 3;
/// A line is fitted to no fewer pairs of values.
const FEWEST_PAIRS: f64 = 20.0;
pub(crate) const MOST_PHASES: usize = 64;

/// A deep value is about `slope` times the `shallow` one, plus `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Margin {
    pub phase: usize,
    pub depth: u16,
    pub shallow: u16,
    pub slope: f32,
    pub offset: f32,
    /// The standard deviation of the deep value from that.
    pub deviation: f32,
}

impl Margin {
    #[cfg(feature = "learn")]
    pub fn validate(&self) -> Result<(), String> {
        if self.phase >= MOST_PHASES || self.depth > MAX_PLY || self.shallow >= self.depth {
            return Err("a margin needs a phase below 64, a depth, and then a lesser depth".into());
        }
        Ok(())
    }
}

/// The parameters of [`ProbCut`](super::ProbCut): for each phase and depth, how the value of a
/// shallow search predicts the value of a deeper one.
#[derive(Clone, Debug, PartialEq)]
pub struct Margins {
    /// The margins by phase and depth.
    fitted: Arc<[Vec<Option<Margin>>]>,
}

/// The depth of the search that predicts one of `depth`: about half, and odd or even alike.
fn shallow(depth: u16) -> u16 {
    depth / 4 * 2 + depth % 2
}

impl Margins {
    /// Whether no shallow search was found to predict a deep one, so that nothing would be cut.
    pub fn is_empty(&self) -> bool {
        self.fitted.is_empty()
    }

    pub(crate) fn of(margins: Vec<Margin>) -> Self {
        let mut fitted = vec![Vec::new(); margins.iter().map(|it| it.phase + 1).max().unwrap_or(0)];
        for margin in margins {
            let (by_depth, depth) = (&mut fitted[margin.phase], usize::from(margin.depth));
            by_depth.resize(by_depth.len().max(depth + 1), None);
            by_depth[depth] = Some(margin);
        }
        Self { fitted: fitted.into() }
    }

    #[cfg(feature = "learn")]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Margin> {
        self.fitted.iter().flatten().flatten()
    }

    /// Beyond the depths that were fitted, the deepest that is odd or even alike serves.
    #[inline]
    pub(super) fn get(&self, phase: usize, depth: u16) -> Option<Margin> {
        let by_depth = self.fitted.get(phase)?;
        if depth == 2 {
            // An engine reports no value for depth 0. Two plies change a value about as much there.
            return by_depth.get(4)?.map(|margin| Margin { shallow: 0, ..margin });
        } else if let Some(margin) = by_depth.get(usize::from(depth)) {
            return *margin;
        }
        let deepest = by_depth.iter().rev().flatten().find(|it| it.depth % 2 == depth % 2)?;
        Some(Margin { shallow: shallow(depth), ..*deepest })
    }
}

/// Pairs of a shallow and a deep value, by phase and depth.
#[derive(Default)]
pub(crate) struct Samples(BTreeMap<(usize, u16), Vec<[f64; 2]>>);

impl Samples {
    pub fn add(&mut self, phase: usize, values: &[(u16, f64)]) {
        for &(depth, deep) in values.iter().filter(|it| (SHALLOWEST_CUT..=MAX_PLY).contains(&it.0))
        {
            if let Some(&(_, shallow)) = values.iter().rfind(|it| it.0 == shallow(depth)) {
                let key = (phase.min(MOST_PHASES - 1), depth);
                self.0.entry(key).or_default().push([shallow, deep]);
            }
        }
    }

    /// The lines of least squares.
    pub fn margins(&self) -> Vec<Margin> {
        let fit = |(&(phase, depth), pairs): (&(usize, u16), &Vec<[f64; 2]>)| {
            let count = pairs.len() as f64;
            let mean = |of: &dyn Fn(f64, f64) -> f64| {
                pairs.iter().map(|&[shallow, deep]| of(shallow, deep)).sum::<f64>() / count
            };
            let (x, y) = (mean(&|x, _| x), mean(&|_, y| y));
            let slope = mean(&|a, b| (a - x) * (b - y)) / mean(&|a, _| (a - x).powi(2));
            let offset = y - slope * x;
            let variance = mean(&|a, b| (b - slope * a - offset).powi(2)) * count / (count - 2.0);
            let [slope, offset, deviation] = [slope, offset, variance.sqrt()].map(|it| it as f32);
            let margin = Margin { phase, depth, shallow: shallow(depth), slope, offset, deviation };
            // A shallow value that says little of the deep one gives no cut.
            (count >= FEWEST_PAIRS && slope >= 0.25 && deviation.is_finite()).then_some(margin)
        };
        self.0.iter().filter_map(fit).collect()
    }
}
