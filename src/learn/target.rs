//! What a model learns to predict, and how its output and the game's scores convert.

use crate::eval::EndingScale;
use crate::score::{Score, Value};

/// The output that stands for a win on the spot. No estimate comes near it.
const WON: f32 = 1e5;
/// A score is this many times the logarithm of the odds of winning.
const SCORE_FOR_LOG_ODDS: f32 = 100.0;
/// Errors count for less where the margin, in typical ones, is beyond the inverse of this.
const FLATTENING: f32 = 0.7;
/// In typical margins.
const LARGEST_ERROR: f32 = 4.0;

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
            Self::Margin { unit, largest } if Self::is_loss(-output.abs()) => {
                output.signum() * largest / unit
            }
            Self::Margin { .. } => output,
            _ => output.tanh(),
        }
    }

    /// Whether an output stands for a certain loss.
    #[inline(always)]
    pub fn is_loss(output: f32) -> bool {
        output < -WON / 4.0
    }

    /// How far the forecast of `output` falls short of `target`. It is bounded, so no step can be too great.
    #[inline(always)]
    pub fn error(self, target: f32, output: f32, has_dice: bool) -> f32 {
        // Without dice, only the games that are still open need an accurate margin.
        let flattened = |margin: f32| (FLATTENING * margin).tanh() / FLATTENING;
        match self {
            Self::Margin { .. } if has_dice => {
                (target - output).clamp(-LARGEST_ERROR, LARGEST_ERROR)
            }
            Self::Margin { .. } => flattened(target) - flattened(output),
            _ => target - output.tanh(),
        }
    }

    /// Notes that a game was worth `forecast`.
    #[inline(always)]
    pub fn allow_for(&mut self, forecast: f32) {
        if let Self::Margin { unit, largest } = self {
            *largest = largest.max(forecast.abs() * *unit);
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
