//! The rules of chess: cozy-chess moves the pieces, and this adds the draws that depend on the past.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square, get_pawn_attacks};

use crate::games::fold_key;
use crate::{IndexedMoves, Keyed, MoveList, NullMove, Outcome, Player, Position};

/// Plies without a capture or a pawn move that draw the game.
const FIFTY_MOVES: u8 = 100;
/// From this count on, the fifty-move rule is near enough to tell positions apart.
const CLOCK_IN_KEY_FROM: u8 = 70;

/// A chess move. It prints as `e2e4`, `e7e8q`, or `e1g1` for castling.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// In this form the king castles by moving onto its rook. The null move goes nowhere.
    pub(super) inner: cozy_chess::Move,
    pub(super) castles: bool,
}

impl Move {
    const NULL: Self = Self {
        inner: cozy_chess::Move { from: Square::A1, to: Square::A1, promotion: None },
        castles: false,
    };

    pub(super) fn is_null(self) -> bool {
        self == Self::NULL
    }
}

/// A game of chess. Threefold repetition and the fifty-move rule end it as a draw, unclaimed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chess {
    pub(super) board: Board,
    /// The identity of every position so far, the present one last.
    history: Vec<u64>,
    repeats: Repeats,
    draw_rules: bool,
}

/// What has happened since the last capture, pawn move or null move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Repeats {
    plies: u8,
    /// How often the present position has stood before.
    of_present: u8,
    /// A key of the positions that have stood twice, and so are one visit from a draw.
    key: u64,
}

/// What it takes to unmake a chess move.
#[derive(Clone, Debug)]
pub struct Undo(Board, Repeats);

impl Chess {
    /// The starting position.
    pub fn new() -> Self {
        Self::from_board(Board::default())
    }

    pub(super) fn from_board(board: Board) -> Self {
        Self {
            history: vec![identity(&board)],
            board,
            repeats: Repeats::default(),
            draw_rules: true,
        }
    }

    /// The same position in a game that only mate and stalemate end, as perft figures assume.
    #[must_use]
    pub fn without_draw_rules(self) -> Self {
        Self { draw_rules: false, ..self }
    }

    /// Whether the player to move is in check.
    pub fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// The letter of the piece on a square, as in FEN. Squares run from 0 for a1 and 1 for b1 to 63.
    pub fn piece(&self, square: u8) -> Option<char> {
        let square = Square::try_index(square.into())?;
        let letter = char::from(self.board.piece_on(square)?);
        Some(if self.board.color_on(square)? == Color::White {
            letter.to_ascii_uppercase()
        } else {
            letter
        })
    }

    /// Lists the legal moves of each kind of piece to the squares that `targets` gives for it.
    pub(super) fn list_moves(&self, out: &mut MoveList<Move>, targets: impl Fn(Piece) -> BitBoard) {
        let own = self.board.colors(self.board.side_to_move());
        self.board.generate_moves(|mut moves| {
            moves.to &= targets(moves.piece);
            out.extend(moves.into_iter().map(|inner| Move { inner, castles: own.has(inner.to) }));
            false
        });
    }
}

/// The square on which a pawn could be taken in passing.
pub(super) fn en_passant_square(board: &Board) -> Option<Square> {
    board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())))
}

/// A hash that is equal for positions that the repetition rule counts as the same.
fn identity(board: &Board) -> u64 {
    let mover = board.side_to_move();
    let can_take_in_passing = en_passant_square(board).is_some_and(|to| {
        let mut takers =
            (get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn)).into_iter();
        takers.any(|from| board.is_legal(cozy_chess::Move { from, to, promotion: None }))
    });
    if can_take_in_passing { board.hash() } else { board.hash_without_ep() }
}

impl Default for Chess {
    fn default() -> Self {
        Self::new()
    }
}

impl Position for Chess {
    type Move = Move;
    type Undo = Undo;

    #[inline]
    fn turn(&self) -> Player {
        if self.board.side_to_move() == Color::White { Player::First } else { Player::Second }
    }

    fn outcome(&self) -> Option<Outcome> {
        if !self.board.generate_moves(|_| true) {
            return Some(if self.in_check() { Outcome::Loss } else { Outcome::Draw });
        }
        let drawn = self.repeats.of_present >= 2 || self.board.halfmove_clock() >= FIFTY_MOVES;
        (drawn && self.draw_rules).then_some(Outcome::Draw)
    }

    fn moves(&self, out: &mut MoveList<Move>) {
        self.list_moves(out, |_| BitBoard::FULL);
    }

    fn make(&mut self, mv: &Move) -> Undo {
        let undo = Undo(self.board.clone(), self.repeats);
        if !mv.is_null() {
            self.board.play_unchecked(mv.inner);
        } else if let Some(passed) = self.board.null_move() {
            self.board = passed;
        }
        let present = identity(&self.board);
        if mv.is_null() || self.board.halfmove_clock() == 0 {
            self.repeats = Repeats::default();
        } else {
            self.repeats.plies = self.repeats.plies.saturating_add(1);
            let same_side =
                self.history.iter().rev().take(self.repeats.plies.into()).skip(1).step_by(2);
            self.repeats.of_present =
                same_side.filter(|&&earlier| earlier == present).count() as u8;
            if self.repeats.of_present > 0 {
                self.repeats.key = self.repeats.key.wrapping_add(fold_key([present]));
            }
        }
        self.history.push(present);
        undo
    }

    #[inline]
    fn unmake(&mut self, _: &Move, Undo(board, repeats): Undo) {
        self.history.pop();
        (self.board, self.repeats) = (board, repeats);
    }
}

impl Keyed for Chess {
    /// Takes in the positions that have stood twice, and the fifty-move count once it is high.
    /// Without that, a stored value would hide a draw that is about to be forced.
    #[inline]
    fn key(&self) -> u64 {
        let clock = self.board.halfmove_clock();
        let clock_key = if clock >= CLOCK_IN_KEY_FROM { fold_key([clock.into()]) } else { 0 };
        self.history[self.history.len() - 1] ^ self.repeats.key ^ clock_key
    }
}

impl IndexedMoves for Chess {
    #[inline]
    fn move_index(mv: &Move) -> usize {
        64 * mv.inner.from as usize + mv.inner.to as usize
    }
}

impl NullMove for Chess {
    /// Not in check, and not with only pawns left, where having to move is often what loses.
    fn null_move(&self) -> Option<Move> {
        let board = &self.board;
        let officers = board.colors(board.side_to_move())
            - board.pieces(Piece::Pawn)
            - board.pieces(Piece::King);
        (!self.in_check() && !officers.is_empty()).then_some(Move::NULL)
    }
}
