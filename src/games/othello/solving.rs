//! What a board [for solving](Othello::for_solving) knows about the end of the game.
//!
//! The weights were fitted to the cost of proving moves, in games that the engine played against
//! itself from random openings.

use super::board::{Move, Othello};
use super::last_squares::{self, LAST_SQUARES};
use super::lines::{legal_squares, sheltered, stable};
use super::squares::{CORNERS, around, lone_squares, risky_squares};
use crate::games::count;
use crate::games::lanes::{Lanes, with_lanes};

/// With at most this many empty squares, looking at the positions after the moves saves no time.
pub(super) const FEW_SQUARES: u8 = 6;
/// From this many empty squares on, it pays to find the discs that can never be flipped.
const SQUARES_FOR_STABILITY: u8 = 8;
/// From this many on, it pays to weigh all that we know of a position.
const SQUARES_FOR_CARE: u8 = 10;

/// The least and the most that the final margin can be.
#[inline]
pub(super) fn margins(board: &Othello) -> (i8, i8) {
    let Othello { own, theirs, legal, empty, processor, .. } = *board;
    if (1..=LAST_SQUARES).contains(&empty) {
        let margin =
            with_lanes!(processor, |lanes| last_squares::margin(lanes, own, theirs, legal));
        return (margin as i8, margin as i8);
    } else if empty < SQUARES_FOR_STABILITY {
        return (-64, 64);
    }
    with_lanes!(processor, |lanes| {
        let sheltered = sheltered(lanes, !(own | theirs));
        let (kept, lost) = (stable(sheltered, own), stable(sheltered, theirs));
        ((2 * count(kept) - 64) as i8, (64 - 2 * count(lost)) as i8)
    })
}

/// The moves to squares, with corners and lone squares first.
#[inline(always)]
pub(super) fn last_moves(board: &Othello) -> impl Iterator<Item = Move> {
    let mut left = board.legal;
    let good = CORNERS | lone_squares(!(board.own | board.theirs));
    // One loop for both kinds, as the end of each loop is a branch that is hard to predict.
    std::iter::from_fn(move || {
        let best = std::hint::select_unpredictable(left & good != 0, left & good, left);
        left ^= best & best.wrapping_neg();
        Move::to_each(best).next()
    })
}

/// How soon to try the move that led to `child`.
#[inline(always)]
pub(super) fn priority(child: &Othello) -> i32 {
    with_lanes!(child.processor, |lanes| {
        let Othello { own: theirs, theirs: own, legal: replies, .. } = *child;
        let empty = !(own | theirs);
        let (lone, openings) = (lone_squares(empty), count(around(own) & empty));
        if child.empty < SQUARES_FOR_CARE {
            return 30 * count(own & CORNERS)
                - 10 * count(own & risky_squares(child))
                - 43 * count(replies)
                - 28 * count(replies & CORNERS)
                - 15 * count(replies & lone)
                - 4 * openings
                - 8 * odd_quarters(empty);
        }
        // Taking away one of few replies counts for more than taking away one of many.
        const FOR_REPLIES: [i32; 10] = [0, 48, 66, 78, 96, 102, 114, 126, 132, 144];
        let moves = legal_squares(lanes.splat(own), lanes.splat(theirs));
        20 * count(own & CORNERS)
            + 9 * count(stable(sheltered(lanes, empty), own))
            + 9 * count(moves & !replies)
            + 27 * count(moves & lone)
            + 5 * count(theirs & around(empty))
            - 22 * count(replies)
            - FOR_REPLIES[count(replies).min(9) as usize]
            - 35 * count(replies & CORNERS)
            - 10 * count(replies & !around(empty & CORNERS))
            - 12 * count(replies & !moves)
            - 30 * count(replies & lone)
            - 4 * openings
            - 6 * odd_quarters(empty)
    })
}

/// How many quarters of the board have an odd number of empty squares. In each, the player to move
/// can expect the last move.
#[inline(always)]
fn odd_quarters(empty: u64) -> i32 {
    let quarter = |shift: u32| count(empty & 0x0F0F_0F0F << shift) & 1;
    quarter(0) + quarter(4) + quarter(32) + quarter(36)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::lanes::Processor;
    use crate::{Position, key_of, legal_moves};

    /// Shows `step` each position of some random games, with the move that is played in it.
    fn play(mut step: impl FnMut(Othello, &Move)) {
        for seed in 0..100 {
            let mut board = Othello::new();
            while board.outcome().is_none() {
                let moves = legal_moves(&board);
                let mv = moves[key_of(&(seed, board.own)) as usize % moves.len()];
                step(board, &mv);
                board.make(&mv);
            }
        }
    }

    #[test]
    fn vector_instructions_agree_with_the_portable_code() {
        play(|board, mv| {
            let [best, portable] = [board.processor, Processor::PORTABLE].map(|processor| {
                let mut board = board;
                board.processor = processor;
                let before = (margins(&board), board.their_legal(), board.flips(mv.disc()));
                board.make(mv);
                (before, board.own, board.theirs, board.legal, board.outcome(), priority(&board))
            });
            assert_eq!(best, portable, "{mv} in\n{board}");
        });
    }

    #[test]
    fn a_stable_disc_is_never_flipped() {
        let (mut known, mut most) = (0, 0);
        play(|board, mv| {
            let Othello { own, theirs, .. } = board;
            let found = with_lanes!(board.processor, |lanes| {
                let sheltered = sheltered(lanes, !(own | theirs));
                stable(sheltered, own) | stable(sheltered, theirs)
            });
            known = if board.empty == 60 { found } else { known | found };
            assert_eq!(board.flips(mv.disc()) & known, 0, "{mv} in\n{board}");
            most = most.max(if board.empty > 10 { count(found) } else { 0 });
        });
        assert!(most > 20);
    }
}
