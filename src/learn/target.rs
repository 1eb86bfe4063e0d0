//! What a model learns to predict, and how its output and the game's scores convert.

use crate::eval::EndingScale;
use crate::score::{Score, Value};

/// The output that stands for a win on the spot. No estimate comes near it.
const WON: f32 = 1e5;
/// A score is this many times the logarithm of the odds of winning.
const SCORE_FOR_LOG_ODDS: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    /// The result from −1 to 1, which is the hyperbolic tangent of the output.
    Result,
    /// The result, in a game whose evaluator gives endings a few whole points. Those leave no room
    /// for estimates between them, so they give way to plain wins and losses.
    ResultForPoints,
    /// The final margin, which is the output times `unit`. None greater than `largest` was seen.
    Margin { unit: f32, largest: f32 },
}

impl Target {
    /// The score for an output of 1.
    pub fn scale(self) -> f32 {
        match self {
            Self::Margin { unit, .. } => unit,
            _ => 2.0 * SCORE_FOR_LOG_ODDS,
        }
    }

    /// A value of the game's own evaluator, as an output.
    #[inline]
    pub fn output<S: Score>(self, value: Value<S>) -> f32 {
        match value {
            Value::Win(plies) => WON - f32::from(plies),
            Value::Loss(plies) => f32::from(plies) - WON,
            Value::Score(score) => score.to_f32().unwrap_or(0.0) / self.scale(),
        }
    }

    /// What an output predicts. Errors are measured on this scale.
    #[inline]
    pub fn forecast(self, output: f32) -> f32 {
        match self {
            Self::Margin { unit, largest } if output.abs() > WON / 4.0 => {
                output.signum() * largest / unit
            }
            Self::Margin { .. } => output,
            _ => output.tanh(),
        }
    }

    #[inline(always)]
    pub fn ending_scale(self) -> EndingScale {
        if matches!(self, Self::ResultForPoints) {
            EndingScale::PlainWins
        } else {
            EndingScale::Own
        }
    }
}
