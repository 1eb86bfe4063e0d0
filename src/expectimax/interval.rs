//! What the search knows of a value: an interval that holds it, and the window that it is held against.

use crate::rank::{Rank, Span};
use crate::score::Bound;

/// The closed range that is known to hold a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    #[inline]
    pub fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    #[inline]
    pub fn at_least(low: f64) -> Self {
        Self { low, ..Self::ALL }
    }

    #[inline]
    pub fn at_most(high: f64) -> Self {
        Self { high, ..Self::ALL }
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// Carries the interval across a move, in either direction.
    #[inline]
    pub fn across(self, turn_passed: bool) -> Self {
        // Subtracting from zero makes no negative zero.
        if turn_passed { Self { low: 0.0 - self.high, high: 0.0 - self.low } } else { self }
    }

    #[inline]
    pub fn clamp(self, value: f64) -> f64 {
        let value = if value < self.low { self.low } else { value };
        if value > self.high { self.high } else { value }
    }

    /// The part that lies in `known`, or the nearest end of `known` if there is none.
    #[inline]
    pub fn within(self, known: Self) -> Self {
        Self { low: known.clamp(self.low), high: known.clamp(self.high) }
    }

    /// Whether the interval is exact, fails high or fails low, so that a search with `window` is needless.
    #[inline]
    pub fn settles(self, window: Window) -> bool {
        self.is_exact() || self.low >= window.beta || self.high <= window.alpha
    }

    /// The one end that matters to a search with `window`, and which end that is.
    #[inline]
    pub fn end(self, window: Window) -> (f64, Bound) {
        match self.is_exact() {
            true => (self.low, Bound::Exact),
            false if self.high <= window.alpha => (self.high, Bound::Upper),
            false => (self.low, Bound::Lower),
        }
    }

    /// The interval as observers are shown it.
    #[inline]
    pub fn span(self) -> Span<f64> {
        let end = |end: f64, open| if end.is_finite() { rank(end) } else { open };
        Span { low: end(self.low, -Rank::infinity()), high: end(self.high, Rank::infinity()) }
    }
}

/// The open window (α, β) of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub alpha: f64,
    pub beta: f64,
}

impl Window {
    pub const FULL: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };

    /// Negamax: carries the window across a move, in either direction.
    #[inline]
    pub fn across(self, turn_passed: bool) -> Self {
        if turn_passed { Self { alpha: 0.0 - self.beta, beta: 0.0 - self.alpha } } else { self }
    }

    /// Leaves open any end of the window that no value can reach.
    pub fn opened_beyond(self, utilities: Interval) -> Self {
        let alpha = if self.alpha < utilities.low { f64::NEG_INFINITY } else { self.alpha };
        Self { alpha, beta: if self.beta > utilities.high { f64::INFINITY } else { self.beta } }
    }

    /// The window as orderers and observers are shown it.
    #[inline]
    pub fn ranked(self) -> crate::rank::Window<f64> {
        Interval { low: self.alpha, high: self.beta }.span().window()
    }
}

/// A value on the scale of the table and of observers. The search lets no NaN through.
#[inline]
pub(super) fn rank(value: f64) -> Rank<f64> {
    Rank::of_score(value).unwrap_or(Rank::zero())
}

/// Where a value lies for the player to move, at the depth that was searched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Known {
    pub value: Interval,
    /// No estimate went into the value, so it holds at any greater depth too.
    pub proven: bool,
}

impl Known {
    #[inline]
    pub fn proven(value: Interval) -> Self {
        Self { value, proven: true }
    }

    #[inline]
    pub fn across(self, turn_passed: bool) -> Self {
        Self { value: self.value.across(turn_passed), ..self }
    }

    /// Adds what was known before. The result rests on that only if it makes a difference.
    #[inline]
    pub fn within(self, before: Self) -> Self {
        let value = self.value.within(before.value);
        Self { value, proven: self.proven && (before.proven || value == self.value) }
    }
}
