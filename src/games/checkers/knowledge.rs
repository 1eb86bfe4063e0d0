//! What we know about playing checkers.

use std::cmp::Reverse;

use super::board::Checkers;
use super::moves::{BACK_ROWS, Board, Move, SQUARES, bit_of};
use crate::games::{count, fold_key, stateless, tuned};
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable, put_bits};
use crate::order::{Auto, Candidates};
use crate::{Bounds, Evaluator, Horizon, MoveList, MoveOrderer, Player, Value};

const MAN: i32 = 100;
const KING: i32 = 140;
const CENTRE: u64 = bit_of(10)
    | bit_of(11)
    | bit_of(14)
    | bit_of(15)
    | bit_of(18)
    | bit_of(19)
    | bit_of(22)
    | bit_of(23);
/// Where a lone king holds out longest.
const DOUBLE_CORNERS: u64 = bit_of(1) | bit_of(5) | bit_of(28) | bit_of(32);
/// The squares whose row, counted from Black's side, has bit 0, 1 or 2 set.
const ROW_BITS: [u64; 3] =
    [0xF0 | 0xF0 << 9 | 0xF0 << 18 | 0xF0 << 27, 0xFF << 9 | 0xFF << 27, SQUARES >> 18 << 18];
/// With this many pieces or fewer, men run for the crown and kings hunt.
const ENDING: i32 = 10;

#[inline]
fn worth(board: &Board, pieces: u64) -> i32 {
    MAN * count(pieces) + (KING - MAN) * count(pieces & board.kings)
}

/// What a player gains by where the pieces stand.
#[inline]
fn placement(board: &Board, player: Player, ending: bool) -> i32 {
    let pieces = board.pieces(player);
    let men = pieces & !board.kings;
    let central = 4 * count(pieces & CENTRE);
    if ending {
        let rows =
            count(men & ROW_BITS[0]) + 2 * count(men & ROW_BITS[1]) + 4 * count(men & ROW_BITS[2]);
        central + 3 * if player == Player::First { rows } else { 7 * count(men) - rows }
    } else {
        central + 8 * count(men & BACK_ROWS[player.index()])
    }
}

#[inline]
fn with_neighbours(squares: u64) -> u64 {
    (squares | squares << 4 | squares << 5 | squares >> 4 | squares >> 5) & SQUARES
}

/// The steps from each of the `hunters` to the nearest of the `prey`, beyond the first, added up.
fn distance(hunters: u64, prey: u64) -> i32 {
    let (mut near, mut total) = (prey, 0);
    for _ in 1..7 {
        near = with_neighbours(near);
        total += count(hunters & !near);
    }
    total
}

/// Captures by what they take, with crowning counted in.
#[inline]
fn gain(board: &Board, mv: &Move) -> i32 {
    worth(board, mv.captured.into()) + if board.crowns(mv) { KING - MAN } else { 0 }
}

stateless!(
    /// Evaluates by material, the centre and the back row, in hundredths of a man. The side that is
    /// ahead favours exchanges, and in an endgame its kings close in. Quiescence search plays out
    /// the forced captures.
    Material
);

impl Evaluator<Checkers> for Material {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, game: &Checkers) -> i32 {
        let board = &game.board;
        let pieces = count(board.own | board.theirs);
        let ending = pieces <= ENDING;
        let lead = worth(board, board.own) - worth(board, board.theirs);
        let mut score = lead + 2 * lead / pieces + placement(board, board.turn, ending)
            - placement(board, board.turn.other(), ending);
        if ending && lead != 0 {
            let (ahead, behind) =
                if lead > 0 { (board.own, board.theirs) } else { (board.theirs, board.own) };
            let sheltered = count(behind & board.kings & DOUBLE_CORNERS);
            let hindrance = 4 * distance(ahead & board.kings, behind) + 10 * sheltered;
            score -= lead.signum() * hindrance.min(lead.abs() / 2);
        }
        score
    }

    /// Only the player to move can lose, so no win comes sooner than the next move.
    #[inline]
    fn bounds(&mut self, _: &Checkers) -> Bounds<i32> {
        Bounds::between(Value::Loss(2), Value::Win(1))
    }

    /// A capture cannot be declined, so there is no standing pat.
    #[inline]
    fn horizon(&mut self, game: &Checkers) -> Horizon {
        if game.board.jumpers() == 0 { Horizon::Quiet } else { Horizon::MustMove }
    }

    fn noisy_moves(&mut self, game: &Checkers, out: &mut MoveList<Move>) {
        game.board.list_captures(game.board.jumpers(), out);
        out.sort_by_key(|mv| Reverse(gain(&game.board, mv)));
    }
}

stateless!(
    /// Tries first the biggest captures and crownings. Next come the moves that offer a capture, as
    /// they leave few replies; then moves that threaten a capture or improve a piece's square.
    CapturesFirst
);

impl MoveOrderer<Checkers> for CapturesFirst {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, Checkers>) {
        moves.rank_by(|game, mv| {
            let Effect { offers, threatens, placement } = Effect::of(&game.board, mv);
            gain(&game.board, mv) + 32 * i32::from(offers) + 8 * i32::from(threatens) + placement
        });
    }
}

/// What a move does, besides what it takes.
struct Effect {
    /// Whether the opponent must capture.
    offers: bool,
    /// Whether the mover could capture next.
    threatens: bool,
    /// How much better the mover's pieces stand.
    placement: i32,
}

impl Effect {
    #[inline]
    fn of(before: &Board, mv: &Move) -> Self {
        let (after, mover, ending) =
            (before.after(mv), before.turn, count(before.own | before.theirs) <= ENDING);
        let again = Board { own: after.theirs, theirs: after.own, turn: mover, ..after };
        Self {
            offers: after.jumpers() != 0,
            threatens: again.jumpers() != 0,
            placement: placement(&after, mover, ending) - placement(before, mover, ending),
        }
    }
}

/// [`Auto`] with features for what a move captures, offers and threatens, and history indexed by
/// the pieces near its destination.
#[inline]
pub fn auto() -> Auto<Checkers> {
    tuned(with_features, include_str!("auto.weights"))
}

fn with_features(orderer: Auto<Checkers>) -> Auto<Checkers> {
    let takes = |game: &Checkers, mv: &Move| gain(&game.board, mv) as f32 / MAN as f32;
    let weights = [("offers", 0.0), ("threatens", 1.0), ("placement", 1.0)];
    let features = |game: &Checkers, mv: &Move| {
        let Effect { offers, threatens, placement } = Effect::of(&game.board, mv);
        [offers.into(), threatens.into(), placement as f32 / 4.0]
    };
    let neighbours = |game: &Checkers, mv: &Move| {
        let near = with_neighbours(with_neighbours(1 << mv.to));
        let squares = u64::from(mv.from) << 8 | u64::from(mv.to);
        fold_key([game.board.own & near, game.board.theirs & near, squares]) as usize
    };
    orderer.signal("gain", 6.0, takes).features(weights, features).context("neighbours", neighbours)
}

/// The 32 squares from the mover's side, with men and kings of either player.
#[cfg(feature = "learn")]
impl Learnable for Checkers {
    fn layout(&self) -> Layout {
        Layout::cells(32, 5)
    }

    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        let Board { own, theirs, kings, turn } = self.board;
        for (pieces, kind) in [(own, 1), (theirs, 2), (kings, 2)] {
            let squares = u32::from_le_bytes([0, 9, 18, 27].map(|first| (pieces >> first) as u8));
            let seen = if turn == Player::First { squares } else { squares.reverse_bits() };
            put_bits(cells, seen.into(), kind);
        }
    }
}
