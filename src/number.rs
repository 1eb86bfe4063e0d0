//! A score without its type, for code that shows scores and is compiled only once.

use std::fmt;

use crate::score::Score;

/// Holds any score exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i64),
    Float(f64),
    /// A finite `f32`, which as an `f64` would gain digits that it never had.
    Single(f32),
}

impl Number {
    pub fn of<S: Score>(score: S) -> Self {
        let whole = score.to_i64().filter(|&whole| S::from(whole) == Some(score));
        match (whole, score.to_f64().unwrap_or(f64::NAN)) {
            (Some(whole), _) => Self::Whole(whole),
            (_, float) if size_of::<S>() == 4 && float.is_finite() => Self::Single(float as f32),
            (_, float) => Self::Float(float),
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
            Self::Single(float) => write!(f, "{float:?}"),
        }
    }
}
