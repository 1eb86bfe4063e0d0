//! What we know about playing chess: a little.

use std::cmp::Reverse;

use cozy_chess::{
    BitBoard, Board, Color, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::board::en_passant_square;
use super::{Chess, Move};
use crate::games::{stateless, tuned};
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable, put_bits};
use crate::order::{Auto, Candidates};
use crate::select::{
    self, Extension, ForcedMoves, Futility, NextMove, Policy, Reductions, ReverseFutility,
    Treatment,
};
use crate::{Bounds, Evaluator, Horizon, MoveList, MoveOrderer, Position, Value};

/// The officers' worth of both sides at the start, against which the stage of the game is measured.
const OPENING_MATERIAL: i32 = 6200;

/// In hundredths of a pawn.
fn worth(piece: Piece) -> i32 {
    match piece {
        Piece::Pawn => 100,
        Piece::Knight | Piece::Bishop => 300,
        Piece::Rook => 500,
        Piece::Queen => 900,
        Piece::King => 0,
    }
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let inward = |line: i32| line.min(7 - line);
    inward(square.file() as i32) + inward(square.rank() as i32)
}

/// What a piece gains by standing where it does. `opening` falls from 16 to 0 as officers go.
fn placement(piece: Piece, square: Square, color: Color, opening: i32) -> i32 {
    let advance = square.rank().relative_to(color) as i32;
    let central = centrality(square);
    let (early, late) = match piece {
        Piece::Pawn => (if central > 3 { 5 * central } else { 2 * advance }, 3 * advance * advance),
        Piece::Knight => (9 * central - 20, 6 * central - 15),
        Piece::Bishop => (5 * central + if advance > 0 { 10 } else { 0 }, 4 * central + 10),
        Piece::Rook => (2 * central + if advance == 6 { 15 } else { 0 }, 15),
        Piece::Queen => (central, 3 * central),
        Piece::King => (-10 * central - 20 * advance, 10 * central),
    };
    (early * opening + late * (16 - opening)) / 16
}

fn attacks(board: &Board, by: Color, square: Square, blockers: BitBoard) -> bool {
    let queens = board.pieces(Piece::Queen);
    let attackers = get_pawn_attacks(square, !by) & board.pieces(Piece::Pawn)
        | get_knight_moves(square) & board.pieces(Piece::Knight)
        | get_king_moves(square) & board.pieces(Piece::King)
        | get_bishop_moves(square, blockers) & (board.pieces(Piece::Bishop) | queens)
        | get_rook_moves(square, blockers) & (board.pieces(Piece::Rook) | queens);
    !(attackers & board.colors(by)).is_empty()
}

/// Zero for a quiet move. Positive for a capture or promotion, highest for the biggest victim and
/// then the smallest attacker. Negative if it gives up more than it takes on a guarded square.
fn promise(board: &Board, mv: &Move) -> i32 {
    let cozy_chess::Move { from, to, promotion } = mv.inner;
    let opponent = !board.side_to_move();
    let in_passing = Some(to) == en_passant_square(board) && board.pieces(Piece::Pawn).has(from);
    if !board.colors(opponent).has(to) && !in_passing && promotion.is_none() {
        return 0;
    }
    let attacker = board.piece_on(from).map_or(0, worth);
    let gain = if in_passing { worth(Piece::Pawn) } else { board.piece_on(to).map_or(0, worth) };
    match promotion {
        Some(Piece::Queen) => 16 * (gain + worth(Piece::Queen) - attacker),
        Some(_) => -1,
        None if attacker > gain
            && attacks(board, opponent, to, board.occupied() ^ from.bitboard()) =>
        {
            gain - attacker
        }
        None => 16 * gain - attacker,
    }
}

stateless!(
    /// Evaluates by material and piece placement, in centipawns. Its quiescence search follows checks,
    /// promotions and the captures that do not plainly lose material.
    Material
);

impl Evaluator<Chess> for Material {
    type Score = i32;

    fn evaluate(&mut self, game: &Chess) -> i32 {
        let board = &game.board;
        let officers = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
        let material: i32 =
            officers.iter().map(|&piece| worth(piece) * board.pieces(piece).len() as i32).sum();
        let opening = 16 * material.min(OPENING_MATERIAL) / OPENING_MATERIAL;
        let total = |color: Color| -> i32 {
            let of_kind = |piece: Piece| {
                let squares = board.colored_pieces(color, piece).into_iter();
                squares
                    .map(|square| worth(piece) + placement(piece, square, color, opening))
                    .sum::<i32>()
            };
            Piece::ALL.into_iter().map(of_kind).sum()
        };
        let mover = board.side_to_move();
        let lead = total(mover) - total(!mover);
        // Mating a bare king takes the other king's help.
        let bare = |color: Color| i32::from(board.colors(color).len() == 1);
        let (white, black) = (board.king(Color::White), board.king(Color::Black));
        let apart = (white.file() as i32 - black.file() as i32).abs()
            + (white.rank() as i32 - black.rank() as i32).abs();
        lead + (bare(!mover) - bare(mover)) * 8 * (14 - apart)
    }

    /// No mate comes sooner than the next move, and none at all with one minor piece on the board.
    #[inline]
    fn bounds(&mut self, game: &Chess) -> Bounds<i32> {
        let board = &game.board;
        let others = board.occupied() - board.pieces(Piece::King);
        if others.len() <= 1
            && others.is_subset(board.pieces(Piece::Knight) | board.pieces(Piece::Bishop))
        {
            return Bounds::exactly(Value::Score(0));
        }
        Bounds::between(Value::Loss(2), Value::Win(1))
    }

    #[inline]
    fn horizon(&mut self, game: &Chess) -> Horizon {
        if game.in_check() { Horizon::MustMove } else { Horizon::StandPat }
    }

    fn noisy_moves(&mut self, game: &Chess, out: &mut MoveList<Move>) {
        let board = &game.board;
        if game.in_check() {
            game.moves(out);
        } else {
            let victims = board.colors(!board.side_to_move());
            let last_rank = Rank::Eighth.relative_to(board.side_to_move()).bitboard();
            let pawn_targets = victims
                | last_rank
                | en_passant_square(board).map_or(BitBoard::EMPTY, Square::bitboard);
            game.list_moves(out, |piece| if piece == Piece::Pawn { pawn_targets } else { victims });
            out.retain(|mv| promise(board, mv) > 0);
        }
        out.sort_by_key(|mv| Reverse(promise(board, mv)));
    }
}

stateless!(
    /// Tries captures and promotions first, by most valuable victim and then least valuable attacker
    /// (MVV-LVA). Moves that plainly lose material go last. Quiet moves are left to the next orderer.
    CapturesFirst
);

impl MoveOrderer<Chess> for CapturesFirst {
    fn order(&mut self, moves: &mut Candidates<'_, Chess>) {
        moves.rank_by(|game, mv| promise(&game.board, mv));
    }
}

/// Whether `piece` would attack the other king from `square`.
fn checks_from(board: &Board, piece: Piece, square: Square) -> bool {
    let (mover, blockers) = (board.side_to_move(), board.occupied());
    let king = board.king(!mover);
    let checking = match piece {
        Piece::Pawn => get_pawn_attacks(king, !mover),
        Piece::Knight => get_knight_moves(king),
        Piece::Bishop => get_bishop_moves(king, blockers),
        Piece::Rook => get_rook_moves(king, blockers),
        Piece::Queen => get_bishop_moves(king, blockers) | get_rook_moves(king, blockers),
        Piece::King => BitBoard::EMPTY,
    };
    checking.has(square)
}

/// [`Auto`] with features for captures, checks and attacked squares, and history indexed by the piece,
/// its destination and its victim.
#[inline]
pub fn auto() -> Auto<Chess> {
    tuned(with_features, include_str!("auto.weights"))
}

fn with_features(orderer: Auto<Chess>) -> Auto<Chess> {
    let captures = |game: &Chess, mv: &Move| {
        let promise = promise(&game.board, mv);
        [(promise > 0).into(), promise.max(0) as f32 / 4800.0, (promise < 0).into()]
    };
    let attacks_and_placement = |game: &Chess, mv: &Move| {
        let (board, cozy_chess::Move { from, to, .. }) = (&game.board, mv.inner);
        let (mover, piece) = (board.side_to_move(), board.piece_on(from).unwrap_or(Piece::King));
        let (promise, stake) = (promise(board, mv), worth(piece) as f32 / 300.0);
        let is_attacked = |square: Square| attacks(board, !mover, square, board.occupied());
        let gain = placement(piece, to, mover, 16) - placement(piece, from, mover, 16);
        [
            checks_from(board, piece, to).into(),
            if is_attacked(from) { stake } else { 0.0 },
            if promise == 0 && is_attacked(to) { stake } else { 0.0 },
            if mv.castles { 1.0 } else { gain as f32 / 20.0 },
        ]
    };
    let piece_and_victim = |game: &Chess, mv: &Move| {
        let on = |square: Square| game.board.piece_on(square).map_or(0, |piece| piece as usize + 1);
        (on(mv.inner.from) * 7 + on(mv.inner.to)) * 64 + mv.inner.to as usize
    };
    let attack_weights = [("check", 3.0), ("escapes", 1.0), ("exposes", -2.0), ("placement", 1.5)];
    orderer
        .features([("capture", 5.0), ("victim", 3.0), ("losing-capture", -1.0)], captures)
        .features(attack_weights, attacks_and_placement)
        .context("piece", piece_and_victim)
}

/// Keeps every capture from being reduced or skipped. One that gives up material is not noisy, and
/// is ordered last, but it is how most combinations start.
struct Sacrifices;

impl Policy<Chess> for Sacrifices {
    #[inline]
    fn treat(
        &self,
        node: &mut select::PolicyNode<'_, Chess>,
        candidate: &NextMove<'_, Move>,
    ) -> Option<Treatment> {
        let board = &node.position().board;
        board.colors(!board.side_to_move()).has(candidate.mv().inner.to).then_some(Treatment::Usual)
    }
}

/// The [selective search](crate::select) that plays chess best with [`Material`]: check and forced-move
/// extensions, futility and reverse futility pruning, and reductions of late moves that capture
/// nothing.
pub fn policy() -> impl Policy<Chess> + use<> {
    let pruning = (Futility::new(150.0).within(2), ReverseFutility::new(150.0));
    let reductions = Reductions::new().rate(0.4).after(3);
    (Extension::new(Chess::in_check), ForcedMoves::new(), Sacrifices, pruning, reductions)
}

/// The squares from the mover's side, with six kinds of piece for either player.
#[cfg(feature = "learn")]
impl Learnable for Chess {
    fn layout(&self) -> Layout {
        Layout::grid(8, 8, 13)
    }

    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        let (board, mover) = (&self.board, self.board.side_to_move());
        let seen = |squares: BitBoard| {
            if mover == Color::White { squares.0 } else { squares.0.swap_bytes() }
        };
        for (kind, piece) in (1..).zip(Piece::ALL) {
            put_bits(cells, seen(board.pieces(piece)), kind);
        }
        put_bits(cells, seen(board.colors(!mover)), 6);
    }
}
