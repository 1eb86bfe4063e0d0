//! The evaluator that a search uses: learned estimates, and all else from the game's own.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::{Bounded, cast};

use super::board::{Learnable, View};
use super::learned::{Knowledge, Learned};
use super::model::Body;
use super::network::Accumulator;
use super::patterns::Reading;
use super::target::Target;
use super::trainer::weighted;
use crate::eval::{Bounds, Evaluator, forward_unscored};
use crate::game::Outcome;
use crate::lanes::{Processor, with_lanes};
use crate::score::{Value, holds_fractions};

/// The evaluator that [`Learned::evaluator`](super::Learned::evaluator) returns. It has the same score type as `E`.
///
/// If finished games are scored by a margin, the evaluator estimates that margin. Otherwise a score is 100 times
/// the logarithm of the odds of winning, so 100 means a share of 73% of the points. With dice, a score is the
/// expected [utility](Self::utilities).
#[derive(Clone)]
pub struct LearnedEvaluator<E> {
    estimator: Estimator,
    own: E,
}

/// The part of the evaluator that is the same for all games. Its sums are integers, so no estimate depends on those
/// before it.
#[derive(Clone)]
pub(super) struct Estimator {
    learned: Learned,
    view: View,
    /// For each player to move, the last board that was read, and a network's sums there.
    seen: Vec<(Reading, Accumulator)>,
    /// The score for one part of the body's output.
    part: f32,
    /// No score is further from zero than this.
    limit: f32,
    utilities: [f64; 2],
    processor: Processor,
}

impl<E> LearnedEvaluator<E> {
    pub(super) fn new(learned: Learned, own: E) -> Self {
        Self { estimator: Estimator::new(learned), own }
    }

    /// For a game with dice: what a loss and a win are worth to the first player, as given to
    /// [`Expectimax`](crate::Expectimax). The default is `-1.0..=1.0`.
    #[must_use]
    pub fn utilities(mut self, utilities: RangeInclusive<f64>) -> Self {
        self.estimator.utilities = utilities.into_inner().into();
        self
    }
}

impl Estimator {
    pub fn new(learned: Learned) -> Self {
        let Knowledge { layout, body, target, weights, .. } = &*learned.knowledge;
        let (accumulator, parts) = match &**body {
            Body::Network(network) => (network.accumulator(weights), body.parts().powi(2)),
            _ => (Accumulator::default(), body.parts()),
        };
        let (limit, utilities) = match *target {
            // No estimate is to be as good as the best ending, which the player would then put off.
            Target::Margin { largest, .. } => (0.98 * largest, [-largest, largest].map(f64::from)),
            _ => (f32::INFINITY, [-1.0, 1.0]),
        };
        Self {
            view: View::new(layout),
            seen: body.patterns().map_or(Vec::new(), |it| vec![(it.reading(), accumulator); 2]),
            part: target.scale() / parts,
            limit,
            utilities,
            processor: Processor::detect(),
            learned,
        }
    }

    pub fn learned(&self) -> &Learned {
        &self.learned
    }

    /// Uses `learned` from now on.
    pub fn change_to(&mut self, learned: &Learned) {
        if !Arc::ptr_eq(&self.learned.knowledge, &learned.knowledge) {
            *self = Self::new(learned.clone());
        }
    }

    /// The description of `position`, or what is wrong with it.
    pub fn checked_view(&mut self, position: &impl Learnable) -> Result<&View, String> {
        self.view.show(position);
        self.view.misfit(&self.learned.knowledge.layout).map_or(Ok(&self.view), Err)
    }

    /// The model's output for `position`.
    #[inline(always)]
    pub fn output(&mut self, position: &impl Learnable) -> f32 {
        self.view.show(position);
        self.score() / self.learned.knowledge.target.scale()
    }

    /// The score for `view`, were there no dice.
    #[inline(never)]
    fn score(&mut self) -> f32 {
        with_lanes!(self.processor, |_lanes| {
            let Knowledge { layout, body, head, weights, .. } = &*self.learned.knowledge;
            let (view, phase) = (&self.view, self.view.phase.min(layout.phases - 1));
            let parts = match (&**body, self.seen.get_mut(view.player)) {
                (Body::Tuples(tuples), Some((reading, _))) => {
                    tuples.total(weights, reading, view, phase)
                }
                (Body::Network(network), Some((reading, accumulator))) => {
                    network.total(weights, (reading, accumulator), view, phase)
                }
                _ => 0,
            };
            (weighted(head, view, phase) + self.part * parts as f32).clamp(-self.limit, self.limit)
        })
    }

    /// The score for `view`.
    #[inline]
    fn estimate(&mut self) -> f64 {
        let score = self.score();
        let (Knowledge { target, has_dice, .. }, view) = (&*self.learned.knowledge, &self.view);
        if !has_dice {
            return score.into();
        }
        let [loss, win] = self.utilities;
        let [least, most] = if view.player == 0 { [loss, win] } else { [-win, -loss] };
        let expected = match target {
            Target::Margin { .. } => score.into(),
            _ => least + (most - least) / (1.0 + f64::from((-2.0 * score / target.scale()).exp())),
        };
        expected.max(least).min(most)
    }
}

impl<P: Learnable, E: Evaluator<P>> Evaluator<P> for LearnedEvaluator<E> {
    type Score = E::Score;

    #[inline]
    fn evaluate(&mut self, position: &P) -> E::Score {
        self.estimator.view.show(position);
        let mut score = self.estimator.estimate();
        if !holds_fractions::<E::Score>() {
            // The conversion cuts the fraction off. This makes that round, without a call.
            score += 0.5_f64.copysign(score);
        }
        let furthest = || if score < 0.0 { -E::Score::max_value() } else { E::Score::max_value() };
        cast(score).unwrap_or_else(furthest)
    }
    #[inline]
    fn terminal(&mut self, position: &P, outcome: Outcome) -> Value<E::Score> {
        self.estimator.learned.ending_scale().terminal(&mut self.own, position, outcome)
    }
    #[inline]
    fn bounds(&mut self, position: &P) -> Bounds<E::Score> {
        self.estimator.learned.ending_scale().bounds(&mut self.own, position)
    }
    #[inline]
    fn bounds_within(&mut self, position: &P, window: Bounds<E::Score>) -> Bounds<E::Score> {
        self.estimator
            .learned
            .ending_scale()
            .on_this_scale(self.own.bounds_within(position, window))
    }
    forward_unscored!(self => self.own);
}

impl<E> fmt::Debug for LearnedEvaluator<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.estimator.learned.model();
        f.debug_struct("LearnedEvaluator").field("model", &model).finish_non_exhaustive()
    }
}
