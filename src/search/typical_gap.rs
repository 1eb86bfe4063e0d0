//! Learns the scale of a game's scores, for selective policies to measure their margins in.

/// The mean takes in about this many of the latest gaps.
const MEMORY: f64 = 256.0;

/// A running mean of how far scores lie from β.
#[derive(Default)]
pub(super) struct TypicalGap {
    mean: f64,
    count: f64,
}

impl TypicalGap {
    #[inline]
    pub fn add(&mut self, gap: f64) {
        if gap.is_finite() {
            self.count = (self.count + 1.0).min(MEMORY);
            self.mean += (gap.abs() - self.mean) / self.count;
        }
    }

    #[inline]
    pub fn get(&self) -> Option<f64> {
        (self.mean > 0.0).then_some(self.mean)
    }
}
