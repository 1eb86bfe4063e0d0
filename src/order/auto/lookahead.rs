//! The signals that come from the table, the evaluator, and looking at the positions after the moves.

use super::signal::{flag, weighted};
use crate::game::Position;
use crate::order::{Candidates, Peek};
use crate::score::{Bound, Value};

/// The signals of a peek, as [`peek_signals`] lists them.
pub(super) const SIGNALS: [&str; 5] =
    ["table-cutoff", "stored-success", "stored-failure", "settled-failure", "stored-size"];

/// A win or a loss stands this far from the scores, which run from −1 to 1.
const DECISIVE: f32 = 8.0;

#[derive(Default)]
pub(super) struct Lookahead {
    /// Whether a peek has met an extra turn. From then on they are looked for near the leaves too.
    pub has_extra_turns: bool,
    /// Room for the moves' static values, and for the numbers of their replies.
    values: Vec<Value<f64>>,
    replies: Vec<u32>,
}

impl Lookahead {
    /// Makes each move once, for all the signals that have weights: those of the table's entry for
    /// the position after it, and that of its replies.
    pub fn peek<P: Position>(
        &mut self,
        moves: &mut Candidates<'_, P>,
        extra_turn: f32,
        stored: Option<&[f32]>,
        replies: Option<f32>,
        sums: &mut [f32],
    ) {
        let alpha = stored.and_then(|_| moves.node().alpha());
        let depth = moves.node().depth() - 1;
        let mut place = 0;
        self.replies.clear();
        let add = |_: &P::Move, peek: &Peek| {
            sums[place] += extra_turn * flag(peek.keeps_turn);
            if let Some(weights) = stored {
                sums[place] += weighted(peek_signals(peek, alpha, depth), weights);
            }
            self.has_extra_turns |= peek.keeps_turn;
            self.replies.extend(peek.replies);
            place += 1;
        };
        let Some(weight) = replies else { return moves.peek(add) };
        moves.count_replies(stored.is_some(), add);
        self.add_replies(weight, sums);
    }

    /// Of two moves that both cut off, the one with fewer replies is the cheaper. Games differ in how
    /// much those vary, so they are measured by their spread.
    fn add_replies(&self, weight: f32, sums: &mut [f32]) {
        let (mut least, mut most) = (u32::MAX, 0);
        for &replies in &self.replies {
            least = least.min(replies);
            most = most.max(replies);
        }
        // A part of the least stays in, so that a spread of next to nothing is not blown up.
        let scale = weight / (most as f32 - 0.7 * least as f32).max(1.0);
        sums.iter_mut()
            .zip(&self.replies)
            .for_each(|(sum, &replies)| *sum += scale * replies as f32);
    }

    pub fn evaluate<P: Position>(
        &mut self,
        moves: &mut Candidates<'_, P>,
        weight: f32,
        sums: &mut [f32],
    ) {
        self.values.clear();
        moves.evaluate(|_, value| self.values.push(value));
        self.add_values(weight, sums);
    }

    /// Scores have no known scale, so they are spread from −1 for the worst to 1 for the best.
    fn add_values(&self, weight: f32, sums: &mut [f32]) {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for value in &self.values {
            if let Value::Score(score) = *value
                && score.is_finite()
            {
                (low, high) = (low.min(score), high.max(score));
            }
        }
        // Halving first keeps these finite.
        let (middle, reach) = (low / 2.0 + high / 2.0, high / 2.0 - low / 2.0);
        for (value, sum) in self.values.iter().zip(sums) {
            *sum += weight
                * match *value {
                    Value::Win(_) | Value::Score(f64::INFINITY) => DECISIVE,
                    Value::Loss(_) | Value::Score(f64::NEG_INFINITY) => -DECISIVE,
                    Value::Score(score) if reach > 0.0 => ((score - middle) / reach) as f32,
                    Value::Score(_) => 0.0,
                };
        }
    }
}

pub(super) fn add_extra_turns<P: Position>(
    moves: &mut Candidates<'_, P>,
    weight: f32,
    sums: &mut [f32],
) {
    let mut place = 0;
    moves.peek_at_turn(|_, keeps_turn| {
        sums[place] += weight * flag(keeps_turn);
        place += 1;
    });
}

/// Adds the signals of the noisy moves, of which an evaluator lists the likeliest first.
#[inline]
pub(super) fn add_noisy<P: Position>(
    moves: &mut Candidates<'_, P>,
    weights: &[f32],
    sums: &mut [f32],
) {
    let mut place = 0;
    moves.find_noisy(|_, rank| {
        if let Some(rank) = rank {
            sums[place] += weighted([1.0, 1.0 / (rank + 1) as f32], weights);
        }
        place += 1;
    });
}

/// What a peek says of a move that must beat `alpha` with `depth` plies below it.
#[inline(always)]
fn peek_signals(peek: &Peek, alpha: Option<Value<f64>>, depth: u16) -> [f32; 5] {
    let Some(stored) = peek.stored else { return [0.0; 5] };
    let beats_alpha = Some(stored.value) > alpha;
    let failed = !beats_alpha && stored.bound != Bound::Lower;
    // A move that was cheap to search for its depth is likely to be cheap again.
    let size = (stored.nodes.ilog2() as f32 - f32::from(stored.depth)) / 4.0;
    [
        flag(peek.cuts_off),
        flag(beats_alpha && stored.bound != Bound::Upper),
        flag(failed),
        flag(failed && stored.depth >= depth),
        flag(!failed) * size,
    ]
}
