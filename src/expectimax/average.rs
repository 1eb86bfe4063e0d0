//! The arithmetic of a chance node: its mean, and the windows of its outcomes.
//!
//! A node's value is the [mean](Average::mean) of its outcomes' values. Rounding and all, that never
//! falls when one of those rises. So the mean of lower bounds is a true lower bound, and a cutoff
//! that rests on it cannot change a single bit of the value. The windows need no such care: one
//! that rounding made too narrow only costs a second search.

use super::interval::{Interval, Known, Window};

/// What is known so far of each outcome of one roll.
#[derive(Default)]
pub(super) struct Average {
    outcomes: Vec<(f64, Known)>,
    /// Running sums of the outcomes' lower and of their upper bounds, by probability.
    sums: (f64, f64),
}

impl Average {
    /// Starts with outcomes that may lie anywhere in `utilities`.
    pub fn start(&mut self, probabilities: &[f64], utilities: Interval) {
        self.outcomes.clear();
        self.outcomes.extend(probabilities.iter().map(|&it| (it, Known::proven(utilities))));
        self.sums = (utilities.low, utilities.high);
    }

    #[inline]
    pub fn is_exact(&self, place: usize) -> bool {
        self.outcomes[place].1.value.is_exact()
    }

    /// The window for one outcome: beyond it, the mean leaves `window` whatever the others are worth.
    #[inline]
    pub fn window_of(&self, place: usize, window: Window) -> Window {
        let (probability, Known { value, .. }) = self.outcomes[place];
        let alpha = (window.alpha - (self.sums.1 - probability * value.high)) / probability;
        let beta = (window.beta - (self.sums.0 - probability * value.low)) / probability;
        if alpha < beta { Window { alpha, beta } } else { Window::FULL }
    }

    /// Takes in more about one outcome, and tells whether that puts the mean outside `window`.
    #[inline]
    pub fn learn(&mut self, place: usize, found: Known, window: Window) -> bool {
        let asked = self.window_of(place, window);
        let (probability, known) = &mut self.outcomes[place];
        let before = std::mem::replace(known, found.within(*known)).value;
        let now = known.value;
        self.sums.0 += *probability * (now.low - before.low);
        self.sums.1 += *probability * (now.high - before.high);
        (now.low >= asked.beta && self.mean(|it| it.low) >= window.beta)
            || (now.high <= asked.alpha && self.mean(|it| it.high) <= window.alpha)
    }

    /// What is known of the node.
    pub fn result(&self) -> Known {
        let value = Interval { low: self.mean(|it| it.low), high: self.mean(|it| it.high) };
        Known { value, proven: self.outcomes.iter().all(|(_, known)| known.proven) }
    }

    /// The mean of one `end` of each outcome. It is kept between the least and the greatest, so that
    /// six sure wins make a sure win, and not 0.9999999999999999 of one.
    #[inline]
    fn mean(&self, end: impl Fn(Interval) -> f64) -> f64 {
        let (mut sum, mut low, mut high) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
        for (probability, known) in &self.outcomes {
            let value = end(known.value);
            sum += probability * value;
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
        }
        Interval { low, high }.clamp(sum)
    }
}
