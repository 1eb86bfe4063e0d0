//! What a board [for solving](Othello::for_solving) knows about the end of the game.
//!
//! The weights were fitted to the cost of proving moves, in games that the engine played against
//! itself from random openings.

use super::board::Othello;
use super::flips::flipped;
use super::last_squares::{self, LAST_SQUARES, Node};
use super::lines::{legal_squares, sheltered, stable};
use super::squares::{CORNERS, EDGES, around, lone_squares, risky_squares};
use crate::IndexedMoves;
use crate::games::{count, set_bits};
use crate::lanes::{Lanes, with_lanes};
use crate::order::Candidates;

/// From this many empty squares on, it pays to weigh all that we know of a position.
const SQUARES_FOR_CARE: i32 = 11;
/// More [rounds](stable) than this find too few stable discs to repay their time.
const ROUNDS: u32 = 6;

/// The least and the most that the final margin can be. Near the end, that is the margin itself if it
/// lies between `alpha` and `beta`.
#[inline(always)]
pub(super) fn margins(board: &Othello, alpha: i32, beta: i32) -> (i32, i32) {
    let Othello { own, theirs, empty, processor, .. } = *board;
    if empty <= LAST_SQUARES {
        let margin = last_squares::margin(processor, Node { own, theirs, alpha, beta });
        return (
            if margin > alpha { margin } else { -64 },
            if margin < beta { margin } else { 64 },
        );
    }
    // A player's own stable discs bound the children, so it would gain little to find them here too.
    with_lanes!(processor, |lanes| {
        (-64, 64 - 2 * count(stable(sheltered(lanes, !(own | theirs)), theirs, ROUNDS)))
    })
}

/// Ranks the moves by their priority. Working all out in one loop, without making them, lets the
/// processor overlap them.
#[inline]
pub(super) fn order(moves: &mut Candidates<'_, Othello>) {
    let Othello { own, theirs, legal, processor, .. } = *moves.node().position();
    let mut by_square = [0; 65];
    let priorities = &mut by_square;
    with_lanes!(processor, |lanes| {
        for square in set_bits(legal) {
            let flips = flipped(square, own, theirs);
            let (own, theirs) = (own | flips | 1 << square, theirs ^ flips);
            let replies = legal_squares(lanes.splat(theirs), lanes.splat(own));
            priorities[square as usize] = weigh(lanes, own, theirs, replies) as i16;
        }
    });
    moves.rank_by(|_, mv| by_square[Othello::move_index(mv)]);
}

/// How soon to try the move that led to `child`.
#[cfg(any(feature = "learn", test))]
#[inline]
pub(super) fn priority(child: &Othello) -> i32 {
    let Othello { own: theirs, theirs: own, legal: replies, processor, .. } = *child;
    with_lanes!(processor, |lanes| weigh(lanes, own, theirs, replies))
}

/// The priority of a move that leaves its player with the `own` discs, and the other with `replies`.
#[inline(always)]
fn weigh<L: Lanes>(lanes: L, own: u64, theirs: u64, replies: u64) -> i32 {
    // Taking away one of few replies counts for more than taking away one of many.
    const FOR_REPLIES: [i32; 16] =
        [0, 30, 48, 60, 70, 78, 84, 90, 95, 100, 104, 108, 111, 114, 117, 120];
    let empty = !(own | theirs);
    let (lone, frontier) = (lone_squares(empty), around(empty));
    let for_replies = 14 * count(replies)
        + FOR_REPLIES[count(replies).min(15) as usize]
        + 22 * count(replies & CORNERS)
        + 10 * count(replies & lone)
        + 3 * count(replies & !around(empty & CORNERS));
    let common = 3 * count(theirs & frontier) - for_replies;
    if count(empty) < SQUARES_FOR_CARE {
        return common + 13 * count(own & CORNERS) + 4 * count(own & EDGES)
            - 3 * count(own & frontier);
    }
    let moves = legal_squares(lanes.splat(own), lanes.splat(theirs));
    common
        + 5 * count(own & CORNERS)
        + 3 * count(stable(sheltered(lanes, empty), own, ROUNDS))
        + 7 * count(moves & !replies)
        + 16 * count(moves & lone)
        - 10 * count(lone)
        - 2 * count(replies & !moves)
        - 16 * count(own & risky_squares(empty))
        - 6 * count(around(own) & empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Move;
    use crate::lanes::Processor;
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
                let before = (margins(&board, -1, 1), board.their_legal(), board.flips(*mv));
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
                stable(sheltered, own, ROUNDS) | stable(sheltered, theirs, ROUNDS)
            });
            known = if board.empty == 60 { found } else { known | found };
            assert_eq!(board.flips(*mv) & known, 0, "{mv} in\n{board}");
            most = most.max(if board.empty > 10 { count(found) } else { 0 });
        });
        assert!(most > 20);
    }
}
