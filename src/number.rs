//! A score without its type, so that what shows and compares scores is compiled only once.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_traits::{Bounded, Num, NumCast, One, Signed, ToPrimitive, Zero};

use crate::score::{Ranked, Score, WIN_BAND};

/// Holds any score exactly. It is a [`Score`] so that reports and traces can carry it, but no search
/// runs on it: a table entry is too narrow, and its arithmetic is that of floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i64),
    /// Never one that could be `Whole`.
    Float(f64),
}

impl Number {
    pub fn of<S: Score>(score: S) -> Self {
        match <Self as NumCast>::from(score).unwrap_or(Self::Float(f64::NAN)) {
            // As an `f64`, an `f32` would gain digits that it never had.
            Self::Float(float) if size_of::<S>() == 4 => Self::of_digits(float as f32),
            number => number,
        }
    }

    fn of_digits(float: f32) -> Self {
        Self::Float(float.to_string().parse().unwrap_or(f64::NAN))
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Float(float) => float,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Float(f64::INFINITY) => f.write_str("+∞"),
            Self::Float(f64::NEG_INFINITY) => f.write_str("-∞"),
            // `Debug` gives an exponent to a float that would have hundreds of zeros.
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}

impl Score for Number {}

/// Room for the integers that lie between two neighbouring floats.
const BITS_BETWEEN_FLOATS: u32 = 11;

/// A size is the bits of the greatest float that does not exceed it, and then the rest.
impl Ranked for Number {
    type Raw = i128;
    const TOP: i128 = (f64::INFINITY.to_bits() as i128) << BITS_BETWEEN_FLOATS;
    const WIN: i128 = Self::TOP + WIN_BAND as i128;
    const WIDE: bool = true;

    fn to_raw(self) -> Option<i128> {
        let mut below = self.float().abs();
        let mut rest = 0;
        if let Self::Whole(whole) = self {
            if below as u64 > whole.unsigned_abs() {
                below = below.next_down();
            }
            rest = whole.unsigned_abs() - below as u64;
        }
        let size = ((below.to_bits() as i128) << BITS_BETWEEN_FLOATS) + rest as i128;
        (!below.is_nan()).then_some(if self.is_negative() { -size } else { size })
    }

    fn from_raw(raw: i128) -> Self {
        let below = f64::from_bits((raw.abs() >> BITS_BETWEEN_FLOATS) as u64);
        match raw.abs() % (1 << BITS_BETWEEN_FLOATS) {
            0 => Self::of(below.copysign(raw as f64)),
            rest => Self::Whole((raw.signum() * (below as i128 + rest)) as i64),
        }
    }

    fn narrow(raw: i128) -> i128 {
        raw
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.to_raw()?.cmp(&other.to_raw()?))
    }
}

impl NumCast for Number {
    fn from<T: ToPrimitive>(number: T) -> Option<Self> {
        let float = number.to_f64()?;
        Some(
            number
                .to_i64()
                .filter(|&whole| whole as f64 == float)
                .map_or(Self::Float(float), Self::Whole),
        )
    }
}

impl ToPrimitive for Number {
    fn to_i64(&self) -> Option<i64> {
        if let Self::Whole(whole) = *self { Some(whole) } else { self.float().to_i64() }
    }
    fn to_u64(&self) -> Option<u64> {
        self.to_i64()?.to_u64()
    }
    fn to_f64(&self) -> Option<f64> {
        Some(self.float())
    }
}

impl Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        self.to_raw().map_or(self, |raw| Self::from_raw(-raw))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Number {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self::of(self.float().$method(other.float()))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl Zero for Number {
    fn zero() -> Self {
        Self::Whole(0)
    }
    fn is_zero(&self) -> bool {
        *self == Self::Whole(0)
    }
}

impl One for Number {
    fn one() -> Self {
        Self::Whole(1)
    }
}

impl Num for Number {
    type FromStrRadixErr = <f64 as Num>::FromStrRadixErr;
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
        f64::from_str_radix(text, radix).map(Self::of)
    }
}

impl Signed for Number {
    fn abs(&self) -> Self {
        if self.is_negative() { -*self } else { *self }
    }
    fn abs_sub(&self, other: &Self) -> Self {
        if self > other { *self - *other } else { Self::zero() }
    }
    fn signum(&self) -> Self {
        Self::Whole(self.is_positive() as i64 - self.is_negative() as i64)
    }
    fn is_positive(&self) -> bool {
        self.float() > 0.0
    }
    fn is_negative(&self) -> bool {
        self.float() < 0.0
    }
}

impl Bounded for Number {
    fn min_value() -> Self {
        Self::Float(f64::MIN)
    }
    fn max_value() -> Self {
        Self::Float(f64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_beyond_floats_keep_their_order_and_their_negation() {
        let rising = [0.0, 0.5, 1.0]
            .map(Number::of)
            .into_iter()
            .chain([(1_i64 << 53) + 1, i64::MAX - 1, i64::MAX].map(Number::of))
            .chain([1e19, f64::INFINITY].map(Number::of));
        let rising: Vec<Number> = rising.collect();
        assert!(rising.windows(2).all(|pair| pair[0] < pair[1] && -pair[1] < -pair[0]));
        assert!(rising.iter().all(|&number| -(-number) == number));
        assert_eq!(-Number::of(i64::MAX), Number::Whole(-i64::MAX));
    }
}
