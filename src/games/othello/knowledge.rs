//! What we know about playing Othello.

use super::solving;
use super::squares::{CORNERS, EDGES, around, risky_squares};
use super::{Move, Othello};
use crate::games::{count, fold_key, stateless, tuned};
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable, put_bits};
use crate::order::{Auto, Candidates};
use crate::{Bounds, Evaluator, MoveOrderer, Outcome, Value};

stateless!(
    /// Estimates the final margin in discs from mobility and corners. A finished game is worth its
    /// margin.
    Mobility
);

impl Evaluator<Othello> for Mobility {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, board: &Othello) -> i32 {
        let worth = |discs: u64, legal: u64| {
            count(legal) + 8 * count(discs & CORNERS)
                - 4 * count(discs & risky_squares(board.vacant()))
        };
        worth(board.own, board.legal) - worth(board.theirs, board.their_legal())
    }

    #[inline]
    fn terminal(&mut self, board: &Othello, _: Outcome) -> Value<i32> {
        Value::Score(board.margin())
    }

    #[inline(always)]
    fn bounds(&mut self, board: &Othello) -> Bounds<i32> {
        self.bounds_within(board, Bounds::unknown())
    }

    #[inline(always)]
    fn bounds_within(&mut self, board: &Othello, window: Bounds<i32>) -> Bounds<i32> {
        let (mut least, mut most) = (-64, 64);
        if board.is_for_solving {
            let margin = |end: Option<Value<i32>>, beyond: i32| match end {
                Some(Value::Score(margin)) => margin.clamp(-65, 65),
                _ => beyond,
            };
            let (alpha, beta) = (margin(window.lower(), -65), margin(window.upper(), 65));
            (least, most) = solving::margins(board, alpha, beta);
        }
        // At most one pass comes before each disc.
        Bounds::between(Value::Score(least), Value::Score(most))
            .ends_within(2 * board.empty_squares() as u16)
    }
}

stateless!(
    /// Tries first the moves that leave the opponent the fewest replies, with corners counting extra.
    /// Near the leaves, where counting replies would cost more than it saves, moves are ranked by
    /// their square.
    FewestRepliesFirst
);

impl FewestRepliesFirst {
    /// The key by which the orderer ranks a move, given the board after that move.
    #[inline]
    pub fn priority_by_replies(child: &Othello) -> i32 {
        let replies = count(child.legal) + count(child.legal & CORNERS);
        3 * count(child.theirs & CORNERS)
            - 2 * count(child.theirs & risky_squares(child.vacant()))
            - 2 * replies
    }

    /// The key by which the orderer ranks a move near the leaves.
    #[inline]
    pub fn priority_by_square(board: &Othello, mv: &Move) -> i32 {
        let square = mv.disc();
        i32::from(square & CORNERS != 0) - i32::from(square & risky_squares(board.vacant()) != 0)
    }
}

impl MoveOrderer<Othello> for FewestRepliesFirst {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, Othello>) {
        let node = moves.node();
        if node.depth() > 2 && node.position().is_for_solving {
            solving::order(moves);
        } else if node.depth() > 2 && node.position().empty_squares() > 4 {
            moves.rank_by_child(Self::priority_by_replies);
        } else {
            moves.rank_by(Self::priority_by_square);
        }
    }
}

/// [`Auto`] with features for the kind of square and the discs that a move flips, and history indexed
/// by the discs around the square.
///
/// Discs that touch an empty square give the opponent moves, so flipping few of them is good.
#[inline]
pub fn auto() -> Auto<Othello> {
    tuned(with_features, include_str!("auto.weights"))
}

fn with_features(orderer: Auto<Othello>) -> Auto<Othello> {
    let square = |board: &Othello, mv: &Move| {
        [CORNERS, risky_squares(board.vacant()), EDGES]
            .map(|squares| f32::from(mv.disc() & squares != 0))
    };
    let flipped = |board: &Othello, mv: &Move| {
        let disc = mv.disc();
        let (flips, empty) = (board.flips(*mv), board.vacant() & !disc);
        let count = |squares: u64| squares.count_ones() as f32;
        [
            count(flips) / 2.0,
            count(flips & around(empty)),
            count(around(flips | disc) & empty & !around(board.own)) / 2.0,
            count(around(flips) & empty & !around(board.theirs ^ flips)) / 2.0,
        ]
    };
    let neighbours = |board: &Othello, mv: &Move| {
        let near = around(mv.disc());
        fold_key([board.own & near, board.theirs & near, near]) as usize
    };
    let flip_weights = [("flips", 0.0), ("outer-flips", -1.0), ("opened", -1.0), ("closed", 1.0)];
    orderer
        .features([("corner", 6.0), ("risky", -4.0), ("edge", 0.0)], square)
        .features(flip_weights, flipped)
        .context("neighbours", neighbours)
}

#[cfg(feature = "learn")]
impl Learnable for Othello {
    fn layout(&self) -> Layout {
        Layout::grid(8, 8, 3).all_symmetries().phases(8).features(["own-moves", "their-moves"])
    }

    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        put_bits(cells, self.own, 1);
        put_bits(cells, self.theirs, 2);
    }

    #[inline]
    fn phase(&self) -> usize {
        (usize::from(self.empty) / 8).min(7)
    }

    #[inline]
    fn features(&self, features: &mut [f32]) {
        features[0] = self.legal.count_ones() as f32;
        features[1] = self.their_legal().count_ones() as f32;
    }
}
