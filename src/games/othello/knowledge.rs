//! What we know about playing Othello.

use super::board::legal_squares;
use super::{Move, Othello};
use crate::games::stateless;
use crate::order::Candidates;
use crate::{Bounds, Evaluator, MoveOrderer, Outcome, Value};

const CORNERS: u64 = 0x8100_0000_0000_0081;

/// The squares diagonally inside those corners that are still empty: a disc there gives one away.
#[inline]
fn risky_squares(board: &Othello) -> u64 {
    let open = CORNERS & !(board.own | board.theirs);
    (open << 9 | open << 7 | open >> 7 | open >> 9) & 0x0042_0000_0000_4200
}

stateless!(
    /// Estimates the final margin in discs from mobility and corners. An ending is worth its margin.
    Mobility
);

impl Evaluator<Othello> for Mobility {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, board: &Othello) -> i32 {
        let worth = |discs: u64, legal: u64| {
            let count = |squares: u64| squares.count_ones() as i32;
            count(legal) + 8 * count(discs & CORNERS) - 4 * count(discs & risky_squares(board))
        };
        worth(board.own, board.legal) - worth(board.theirs, legal_squares(board.theirs, board.own))
    }

    #[inline]
    fn terminal(&mut self, board: &Othello, _: Outcome) -> Value<i32> {
        Value::Score(board.margin())
    }

    #[inline]
    fn bounds(&mut self, board: &Othello) -> Bounds<i32> {
        // At most one pass comes before each disc.
        Bounds::between(Value::Score(-64), Value::Score(64))
            .ends_within(2 * board.empty_squares() as u16)
    }
}

stateless!(
    /// Tries first the moves that leave the opponent the fewest replies, with corners counting
    /// extra. Near the leaves, where looking would cost more than it saves, it goes by the square.
    FewestRepliesFirst
);

impl FewestRepliesFirst {
    /// The key by which it ranks a move, given the board after that move.
    #[inline]
    pub fn priority_by_replies(child: &Othello) -> i32 {
        let count = |squares: u64| squares.count_ones() as i32;
        let replies = count(child.legal) + count(child.legal & CORNERS);
        3 * count(child.theirs & CORNERS)
            - 2 * count(child.theirs & risky_squares(child))
            - 2 * replies
    }

    /// The key by which it ranks a move near the leaves.
    #[inline]
    pub fn priority_by_square(board: &Othello, mv: &Move) -> i32 {
        let square = mv.square().map_or(0, |square| 1 << square);
        i32::from(square & CORNERS != 0) - i32::from(square & risky_squares(board) != 0)
    }
}

impl MoveOrderer<Othello> for FewestRepliesFirst {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, Othello>) {
        let node = moves.node();
        if node.depth() > 2 && node.position().empty_squares() > 4 {
            moves.rank_by_child(Self::priority_by_replies);
        } else {
            moves.rank_by(Self::priority_by_square);
        }
    }
}
