//! What a position is worth: scores, wins and losses, and how sure a search is of them.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};

use num_traits::{Bounded, NumCast, Signed};

/// A number that an evaluator returns: `i16`, `i32`, `i64`, `f32` or `f64`.
///
/// Every value of the type is allowed, infinities too, and none is ever mistaken for a win. An
/// integer type's `MIN` has no negation, so it counts as `-MAX`. NaN is an [`Error`](crate::Error).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a score type",
    note = "an evaluator returns i16, i32, i64, f32 or f64: scores are negated, so they are signed"
)]
pub trait Score:
    Signed + Bounded + NumCast + Copy + PartialOrd + Debug + Display + Send + Sync + 'static + Ranked
{
}

/// Whether `S` is a float.
#[inline]
pub(crate) fn holds_fractions<S: Score>() -> bool {
    !(S::one() / (S::one() + S::one())).is_zero()
}

pub(crate) use sealed::Ranked;

mod sealed {
    use num_traits::{AsPrimitive, PrimInt, Signed};

    /// The mapping of a score type onto integers, which keeps order and negation.
    pub trait Ranked: Sized {
        type Raw: PrimInt + Signed + From<i32> + AsPrimitive<i128> + std::fmt::Debug + Send + Sync;
        /// The image of the largest score.
        const TOP: Self::Raw;
        /// The image of a win on the spot. Later wins count down from here, towards `TOP`.
        const WIN: Self::Raw;
        /// Whether the image needs more than the 33 bits of a small table entry.
        const WIDE: bool;
        /// `None` for NaN.
        fn to_raw(self) -> Option<Self::Raw>;
        fn from_raw(raw: Self::Raw) -> Self;
        fn narrow(raw: i128) -> Self::Raw;
    }
}

/// Room for any distance that a `Value` can state, seen from the deepest ply.
pub(crate) const WIN_BAND: i32 = 1 << 17;

macro_rules! score {
    ($score:ty => $raw:ty, $top:expr, $to_raw:expr, $from_raw:expr) => {
        impl Score for $score {}

        impl Ranked for $score {
            type Raw = $raw;
            const TOP: $raw = $top as $raw;
            const WIN: $raw = Self::TOP + WIN_BAND as $raw;
            const WIDE: bool = size_of::<$score>() > 4;

            #[inline]
            fn to_raw(self) -> Option<$raw> {
                $to_raw(self)
            }

            #[inline]
            fn from_raw(raw: $raw) -> Self {
                $from_raw(raw)
            }

            #[inline]
            fn narrow(raw: i128) -> $raw {
                raw as $raw
            }
        }
    };
    (integer $score:ty => $raw:ty) => {
        score!(
            $score => $raw,
            <$score>::MAX,
            |score: $score| Some(score.max(-<$score>::MAX) as $raw),
            |raw: $raw| raw as $score
        );
    };
    // The bits of a non-negative float sort as the float does.
    (float $score:ty => $raw:ty) => {
        score!(
            $score => $raw,
            <$score>::INFINITY.to_bits(),
            |score: $score| {
                let size = score.abs().to_bits() as $raw;
                (!score.is_nan()).then_some(if score < 0.0 { -size } else { size })
            },
            |raw: $raw| {
                let size = <$score>::from_bits(raw.unsigned_abs());
                if raw < 0 { -size } else { size }
            }
        );
    };
}

score!(integer i16 => i32);
score!(integer i32 => i64);
score!(integer i64 => i128);
score!(float f32 => i32);
score!(float f64 => i64);

/// What a position is worth to the player to move.
///
/// Values are ordered as that player prefers them: any win beats any score, a quick win beats a
/// slow one, and a slow loss beats a quick one.
///
/// ```
/// use plyward::Value;
///
/// assert!(Value::Win(3) > Value::<i32>::Win(5));
/// assert!(Value::Win(99) > Value::Score(i32::MAX));
/// assert_eq!(-Value::<i32>::Win(3), Value::Loss(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<S> {
    /// Lost in this many plies, against the longest defence.
    Loss(u16),
    /// An estimate, a final margin, or zero for a draw.
    Score(S),
    /// Won in this many plies.
    Win(u16),
}

impl<S> Value<S> {
    /// Converts the score, and leaves a win or a loss as it is.
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Value<T> {
        match self {
            Self::Loss(plies) => Value::Loss(plies),
            Self::Score(score) => Value::Score(convert(score)),
            Self::Win(plies) => Value::Win(plies),
        }
    }
}

impl<S: Score> std::ops::Neg for Value<S> {
    type Output = Self;

    /// The result from the other player's point of view.
    fn neg(self) -> Self {
        match self {
            Self::Loss(plies) => Self::Win(plies),
            Self::Score(score) => {
                Self::Score(score.to_raw().map_or(score, |raw| S::from_raw(-raw)))
            }
            Self::Win(plies) => Self::Loss(plies),
        }
    }
}

impl<S: PartialOrd> PartialOrd for Value<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Score(a), Self::Score(b)) => a.partial_cmp(b),
            (Self::Win(a), Self::Win(b)) => Some(b.cmp(a)),
            (Self::Loss(a), Self::Loss(b)) => Some(a.cmp(b)),
            (Self::Win(_), _) | (_, Self::Loss(_)) => Some(Ordering::Greater),
            (Self::Loss(_), _) | (_, Self::Win(_)) => Some(Ordering::Less),
        }
    }
}

impl<S: Display> Display for Value<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loss(plies) => f.pad(&format!("loss in {plies}")),
            Self::Score(score) => Display::fmt(score, f),
            Self::Win(plies) => f.pad(&format!("win in {plies}")),
        }
    }
}

/// How a value that a search returned relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// The returned value is the true one.
    Exact,
    /// The search failed high: the true value is at least the returned one.
    Lower,
    /// The search failed low: the true value is at most the returned one.
    Upper,
}

impl Bound {
    /// The bound from the other player's point of view.
    pub(crate) fn flipped(self) -> Self {
        match self {
            Self::Exact => Self::Exact,
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }

    /// What stands before a value in a sentence.
    #[cfg(feature = "draw")]
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::Lower => "at least ",
            Self::Upper => "at most ",
        }
    }

    /// At least +∞ is exactly that, and so is at most −∞.
    pub(crate) fn tightened<S: Score>(self, value: Value<S>) -> Self {
        match (self, value.map(|score| score.to_f64())) {
            (Self::Lower, Value::Score(Some(f64::INFINITY)))
            | (Self::Upper, Value::Score(Some(f64::NEG_INFINITY))) => Self::Exact,
            _ => self,
        }
    }
}

impl Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Exact => "exact",
            Self::Lower => "lower",
            Self::Upper => "upper",
        })
    }
}
