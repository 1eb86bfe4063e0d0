//! The integer scale on which the search works, whatever the score type.

use std::cmp::Ordering;

use num_traits::{AsPrimitive, One, Signed, Zero};

use crate::score::{Bound, Score, Value};

/// A [`Value`] as an integer with the same order and negation, wins in a band above all scores.
///
/// Neighbouring ranks have no value between them, so a null window is one rank wide for floats
/// too. During a search, the distance of a win counts from the root.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank<S: Score>(S::Raw);

impl<S: Score> Rank<S> {
    #[inline]
    pub fn infinity() -> Self {
        Self(S::WIN).next()
    }

    #[inline]
    pub fn zero() -> Self {
        Self(S::Raw::zero())
    }

    #[inline]
    pub fn win_in(plies: u32) -> Self {
        Self(S::WIN - (plies as i32).into())
    }

    /// `None` for NaN.
    #[inline]
    pub fn of_score(score: S) -> Option<Self> {
        score.to_raw().map(Self)
    }

    /// The rank of a value found `ply` plies below the root. `None` for NaN.
    #[inline]
    pub fn of(value: Value<S>, ply: u16) -> Option<Self> {
        match value {
            Value::Loss(plies) => Some(-Self::win_in(u32::from(plies) + u32::from(ply))),
            Value::Score(score) => Self::of_score(score),
            Value::Win(plies) => Some(Self::win_in(u32::from(plies) + u32::from(ply))),
        }
    }

    pub fn value(self) -> Value<S> {
        let plies = || u16::try_from(self.distance().unwrap_or(0)).unwrap_or(u16::MAX);
        if self.is_win() {
            Value::Win(plies())
        } else if self.is_loss() {
            Value::Loss(plies())
        } else {
            Value::Score(S::from_raw(self.0))
        }
    }

    /// The value as orderers see it, whatever the score type.
    #[inline]
    pub fn to_float(self) -> Value<f64> {
        self.value().map(|score| score.to_f64().unwrap_or(0.0))
    }

    /// This value on the scale of another score type.
    pub fn converted<T: Score>(self, convert: impl FnOnce(S) -> T) -> Rank<T> {
        let infinity = if self.is_win() { Rank::infinity() } else { -Rank::infinity() };
        self.finite().and_then(|value| Rank::of(value.map(convert), 0)).unwrap_or(infinity)
    }

    /// The value, or `None` at the open end of a window.
    pub fn finite(self) -> Option<Value<S>> {
        (self.0.abs() <= S::WIN).then(|| self.value())
    }

    #[inline]
    pub fn is_win(self) -> bool {
        self.0 > S::TOP
    }

    #[inline]
    pub fn is_loss(self) -> bool {
        self.0 < -S::TOP
    }

    /// The plies to a win or a loss.
    pub fn distance(self) -> Option<u32> {
        (self.is_win() || self.is_loss()).then(|| (S::WIN - self.0.abs()).as_().max(0) as u32)
    }

    /// This value with a win or a loss `plies` further off (nearer, if negative).
    #[inline]
    pub fn delayed(self, plies: i32) -> Self {
        let plies: S::Raw = plies.into();
        if self.is_win() {
            Self(self.0 - plies)
        } else if self.is_loss() {
            Self(self.0 + plies)
        } else {
            self
        }
    }

    /// Negamax: carries a value across a move, in either direction.
    #[inline]
    pub fn across(self, turn_passed: bool) -> Self {
        if turn_passed { -self } else { self }
    }

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + S::Raw::one())
    }

    #[inline]
    pub fn previous(self) -> Self {
        Self(self.0 - S::Raw::one())
    }

    /// A key to rank moves by. It merges only the largest `i64` scores, to leave room for wins.
    pub fn level(self) -> i64 {
        const MOST: i128 = i64::MAX as i128 - (1 << 18);
        let score = self.bits().clamp(-S::TOP.as_(), S::TOP.as_());
        (score.clamp(-MOST, MOST) + (self.bits() - score)) as i64
    }

    #[inline]
    pub fn bits(self) -> i128 {
        self.0.as_()
    }

    #[inline]
    pub fn from_bits(bits: i128) -> Self {
        Self(S::narrow(bits))
    }
}

impl<S: Score> std::ops::Neg for Rank<S> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Score> PartialEq for Rank<S> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<S: Score> Eq for Rank<S> {}

// The operators are spelt out because going through `Ordering` costs time in the kernel.
impl<S: Score> PartialOrd for Rank<S> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        self.0 < other.0
    }
    #[inline]
    fn le(&self, other: &Self) -> bool {
        self.0 <= other.0
    }
    #[inline]
    fn gt(&self, other: &Self) -> bool {
        self.0 > other.0
    }
    #[inline]
    fn ge(&self, other: &Self) -> bool {
        self.0 >= other.0
    }
}

impl<S: Score> Ord for Rank<S> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

/// The closed range that is known to hold a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span<S: Score> {
    pub low: Rank<S>,
    pub high: Rank<S>,
}

impl<S: Score> Span<S> {
    #[inline]
    pub fn full() -> Self {
        Self { low: -Rank::infinity(), high: Rank::infinity() }
    }

    pub fn converted<T: Score>(self, convert: fn(S) -> T) -> Span<T> {
        Span { low: self.low.converted(convert), high: self.high.converted(convert) }
    }

    /// Mate distance pruning: adds to the range that the game does not end before the ply after `ply`.
    #[inline]
    pub fn unfinished_at(self, ply: u16) -> Self {
        let soonest = Rank::win_in(u32::from(ply) + 1);
        Self {
            low: self.low.max(self.high.min(-soonest)),
            high: self.high.min(self.low.max(soonest)),
        }
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        if other == Self::full() {
            return self;
        }
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    #[inline]
    pub fn clamp(self, rank: Rank<S>) -> Rank<S> {
        // For a game without bounds, this test lets the compiler drop the clamp altogether.
        if self == Self::full() { rank } else { rank.max(self.low).min(self.high) }
    }

    /// The window with the same ends as this range.
    #[inline]
    pub fn window(self) -> Window<S> {
        Window { alpha: self.low, beta: self.high }
    }

    /// The result of a search with `window`, if this range fails high, fails low or is a single value.
    #[inline]
    pub fn settles(self, window: Window<S>) -> Option<Rank<S>> {
        if self.low >= window.beta {
            Some(self.low)
        } else if self.high <= window.alpha || self.high <= self.low {
            Some(self.high)
        } else {
            None
        }
    }
}

/// The open window (α, β) of a search. A result at or below α fails low, and one at or above β fails high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window<S: Score> {
    pub alpha: Rank<S>,
    pub beta: Rank<S>,
}

impl<S: Score> Window<S> {
    #[inline]
    pub fn full() -> Self {
        Span::full().window()
    }

    /// The null window that asks whether the value is at least `beta`.
    #[inline]
    pub fn null_at(beta: Rank<S>) -> Self {
        Self { alpha: beta.previous(), beta }
    }

    /// The window that asks only who wins.
    pub fn around_zero() -> Self {
        Self { alpha: Rank::zero().previous(), beta: Rank::zero().next() }
    }

    #[cfg(feature = "cli")]
    pub fn converted<T: Score>(self, convert: fn(S) -> T) -> Window<T> {
        self.span().converted(convert).window()
    }

    #[inline]
    fn span(self) -> Span<S> {
        Span { low: self.alpha, high: self.beta }
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.alpha.next() == self.beta
    }

    /// The window that also has α and β inside it, as strict pruning needs.
    #[inline]
    pub fn widened(self) -> Self {
        let full = Self::full();
        Self { alpha: self.alpha.previous().max(full.alpha), beta: self.beta.next().min(full.beta) }
    }

    /// Undoes [`widened`](Self::widened).
    #[inline]
    pub fn narrowed(self) -> Self {
        let alpha = if self.alpha.finite().is_some() { self.alpha.next() } else { self.alpha };
        let beta = if self.beta.finite().is_some() { self.beta.previous() } else { self.beta };
        Self { alpha, beta }
    }

    /// Negamax: the window (−β, −α) of the other player.
    #[inline]
    pub fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        self.span().intersect(other.span()).window()
    }

    /// The part of the window that is still in question, for a value that lies in `known`.
    #[inline]
    pub fn within(self, known: Span<S>, is_strict: bool) -> Self {
        self.intersect(if is_strict { known.window().widened() } else { known.window() })
    }

    /// Makes a fail-soft result fail-hard.
    #[inline]
    pub fn clamp(self, result: Rank<S>) -> Rank<S> {
        self.span().clamp(result)
    }

    /// What a result of a search with this window says of the true value: a fail low gives an upper
    /// bound, and a fail high a lower one.
    #[inline]
    pub fn bound_of(self, result: Rank<S>) -> Bound {
        if result <= self.alpha {
            Bound::Upper
        } else if result >= self.beta {
            Bound::Lower
        } else {
            Bound::Exact
        }
    }
}
