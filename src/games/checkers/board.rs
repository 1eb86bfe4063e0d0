//! The rules of checkers: captures are forced, and the past can draw the game.

use super::moves::{Board, Move, bit_of};
use crate::games::set_bits;
use crate::{IndexedMoves, Keyed, MoveList, Outcome, Player, Position, Repetitions, Zobrist};

/// Plies without a capture or a man's move that draw the game.
const FORTY_MOVES: u16 = 80;

/// A game of checkers. Black is the first player, and starts on squares 1 to 12.
///
/// A player who can capture must, and must keep jumping as long as the piece can, but may choose
/// the shorter of two captures. A man's move ends when it is crowned. A player without a move has
/// lost. The game is drawn when a position occurs for the third time, or after 40 moves by each
/// player without a capture or a man's move.
///
/// A position is read from PDN's FEN or from the moves played: see [`from_str`](#method.from_str).
///
/// ```
/// use plyward::games::checkers::Checkers;
///
/// let game: Checkers = "1. 11-15 22-18".parse()?;
/// assert_eq!(format!("{:?}", plyward::legal_moves(&game)), "[15x22]");
/// # Ok::<(), plyward::games::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkers {
    pub(super) board: Board,
    key: Zobrist,
    past: Repetitions,
    draw_rules: bool,
}

/// The data needed to unmake a move of checkers.
#[derive(Clone, Debug)]
pub struct Undo(Board, Zobrist);

impl Checkers {
    /// The starting position.
    pub fn new() -> Self {
        let [own, theirs] = [1..=12, 21..=32].map(|squares| squares.map(bit_of).sum());
        Self::from_board(Board { own, theirs, kings: 0, turn: Player::First })
    }

    pub(super) fn from_board(board: Board) -> Self {
        let mut key = Zobrist::new();
        set_bits(board.own | board.theirs).for_each(|square| toggle(&mut key, &board, square));
        if board.turn == Player::Second {
            key.toggle_turn();
        }
        let past = Repetitions::new(key.key()).draw_after(FORTY_MOVES);
        Self { board, key, past, draw_rules: true }
    }

    /// This position with the draw rules turned off, as published perft figures assume.
    #[must_use]
    pub fn without_draw_rules(self) -> Self {
        Self { draw_rules: false, ..self }
    }

    /// The piece on a square from 1 to 32: `b` or `w` for a man, and `B` or `W` for a king.
    pub fn piece(&self, square: u8) -> Option<char> {
        let bit = (1..=32).contains(&square).then(|| bit_of(square))?;
        let mut sides = [(Player::First, 'b'), (Player::Second, 'w')].into_iter();
        let (_, man) = sides.find(|&(player, _)| self.board.pieces(player) & bit != 0)?;
        Some(if self.board.kings & bit == 0 { man } else { man.to_ascii_uppercase() })
    }
}

/// Counts the piece that `board` has on a square into the key, or out of it.
#[inline]
fn toggle(key: &mut Zobrist, board: &Board, square: u32) {
    let has = |pieces: u64| (pieces >> square & 1) as usize;
    key.toggle(2 * has(board.pieces(Player::Second)) + has(board.kings), square as usize);
}

impl Default for Checkers {
    fn default() -> Self {
        Self::new()
    }
}

impl Position for Checkers {
    type Move = Move;
    type Undo = Undo;

    #[inline]
    fn turn(&self) -> Player {
        self.board.turn
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if !self.board.can_move() {
            return Some(Outcome::Loss);
        }
        self.repetitions()?.outcome()
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<Move>) {
        match self.board.jumpers() {
            0 => self.board.list_steps(out),
            jumpers => self.board.list_captures(jumpers, out),
        }
    }

    #[inline]
    fn make(&mut self, mv: &Move) -> Undo {
        let (before, key) = (self.board, self.key);
        self.board = before.after(mv);
        toggle(&mut self.key, &before, mv.from.into());
        toggle(&mut self.key, &self.board, mv.to.into());
        set_bits(mv.captured.into()).for_each(|square| toggle(&mut self.key, &before, square));
        self.key.toggle_turn();
        if before.is_king(mv.from) && mv.captured == 0 {
            self.past.push(self.key.key());
        } else {
            self.past.push_irreversible(self.key.key());
        }
        Undo(before, key)
    }

    #[inline]
    fn unmake(&mut self, _: &Move, Undo(board, key): Undo) {
        (self.board, self.key) = (board, key);
        self.past.pop();
    }

    #[inline]
    fn repetitions(&self) -> Option<&Repetitions> {
        self.draw_rules.then_some(&self.past)
    }

    fn forget_past(&mut self) {
        self.past.forget();
    }
}

impl Keyed for Checkers {
    #[inline]
    fn key(&self) -> u64 {
        self.key.key() ^ u64::from(!self.draw_rules)
    }
}

impl IndexedMoves for Checkers {
    #[inline]
    fn move_index(mv: &Move) -> usize {
        35 * usize::from(mv.from) + usize::from(mv.to)
    }
}
