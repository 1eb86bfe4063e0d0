//! The rules of chess: cozy-chess moves the pieces, and this adds the draws that depend on the past.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square, get_pawn_attacks};

use crate::{
    IndexedMoves, Keyed, MoveList, NullMove, Outcome, Player, Position, Repetitions, StagedMoves,
};

/// Plies without a capture or a pawn move that let a player claim a draw.
const FIFTY_MOVES: u16 = 100;
/// Plies without a capture or a pawn move that draw the game without a claim.
const SEVENTY_FIVE_MOVES: u16 = 150;

/// A chess move. It prints as `e2e4`, `e7e8q`, or `e1g1` for castling.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// In this form the king castles by moving onto its rook. The null move goes nowhere.
    pub(super) inner: cozy_chess::Move,
    pub(super) castles: bool,
}

impl Move {
    pub(super) const NULL: Self = Self {
        inner: cozy_chess::Move { from: Square::A1, to: Square::A1, promotion: None },
        castles: false,
    };

    pub(super) fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// Where the piece lands: in castling, the king.
    pub(super) fn destination(self) -> Square {
        let cozy_chess::Move { from, to, .. } = self.inner;
        match (self.castles, to.file() > from.file()) {
            (false, _) => to,
            (true, true) => Square::new(File::G, to.rank()),
            (true, false) => Square::new(File::C, to.rank()),
        }
    }
}

/// A game of chess.
///
/// Stalemate and insufficient material are draws. So are threefold repetition and the fifty-move rule, as
/// if a player had claimed them: see [`with_draw_unclaimed`](Self::with_draw_unclaimed).
///
/// A position is read from FEN or from the moves played: see [`from_str`](#method.from_str).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chess {
    pub(super) board: Board,
    /// Keeps the fifty-move count too, since the board's own stops at 100.
    pub(super) past: Repetitions,
    draws: Draws,
}

/// Which draws end the game, apart from stalemate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Draws {
    Never,
    Claimed,
    /// Nobody claimed one in the position after this many plies.
    UnclaimedAt(usize),
}

/// The data needed to unmake a chess move.
#[derive(Clone, Debug)]
pub struct Undo(Board);

impl Chess {
    /// The starting position.
    pub fn new() -> Self {
        Self::from_board(Board::default(), 0)
    }

    pub(super) fn from_board(board: Board, clock: u16) -> Self {
        let mut past = Repetitions::new(identity(&board)).draw_after(FIFTY_MOVES);
        past.set_quiet_plies(clock);
        Self { board, past, draws: Draws::Claimed }
    }

    /// This position in a game that only mate and stalemate end, as published perft figures assume.
    #[must_use]
    pub fn without_draw_rules(self) -> Self {
        Self { draws: Draws::Never, ..self }
    }

    /// This game, with no draw claimed in the current position.
    ///
    /// The game is then over only if it ends automatically: by mate, stalemate, insufficient material,
    /// fivefold repetition or the 75-move rule. Later positions are drawn as usual, except that a count
    /// that has already passed fifty moves runs on to 75.
    ///
    /// ```
    /// use plyward::games::chess::Chess;
    /// use plyward::{Outcome, Position};
    ///
    /// let game: Chess = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8".parse()?;
    /// assert_eq!(game.outcome(), Some(Outcome::Draw));
    /// assert_eq!(game.with_draw_unclaimed().outcome(), None);
    /// # Ok::<(), plyward::games::ParseError>(())
    /// ```
    #[must_use]
    pub fn with_draw_unclaimed(self) -> Self {
        match self.draws {
            Draws::Never => self,
            _ => Self { draws: Draws::UnclaimedAt(self.past.plies()), ..self },
        }
    }

    #[inline]
    fn is_drawn(&self) -> bool {
        if self.past.outcome().is_none() {
            return self.draws != Draws::Never && nobody_can_mate(&self.board);
        }
        let since_unclaimed = match self.draws {
            Draws::Never => return false,
            Draws::Claimed => None,
            Draws::UnclaimedAt(plies) => self.past.plies().checked_sub(plies),
        };
        let Some(since) = since_unclaimed else { return true };
        let (visits, clock) = (self.past.times(), self.past.quiet_plies());
        let fifty_passed = usize::from(clock) >= usize::from(FIFTY_MOVES) + since;
        visits >= if since == 0 { 5 } else { 3 }
            || clock >= if fifty_passed { SEVENTY_FIVE_MOVES } else { FIFTY_MOVES }
            || nobody_can_mate(&self.board)
    }

    /// Whether the player to move is in check.
    pub fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// The letter of the piece on a square, as in FEN. Squares run from 0 for a1 and 1 for b1 to 63.
    pub fn piece(&self, square: u8) -> Option<char> {
        let square = Square::try_index(square.into())?;
        let letter = char::from(self.board.piece_on(square)?);
        let is_white = self.board.colors(Color::White).has(square);
        Some(if is_white { letter.to_ascii_uppercase() } else { letter })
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

/// Whether the kings have only one knight between them, or only bishops of one colour of square.
#[inline]
fn nobody_can_mate(board: &Board) -> bool {
    let others = board.occupied() - board.pieces(Piece::King);
    if others == board.pieces(Piece::Bishop) {
        is_of_one_colour(others)
    } else {
        others == board.pieces(Piece::Knight) && others.len() == 1
    }
}

#[inline]
fn is_of_one_colour(squares: BitBoard) -> bool {
    squares.is_subset(BitBoard::DARK_SQUARES) || squares.is_subset(BitBoard::LIGHT_SQUARES)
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
        self.is_drawn().then_some(Outcome::Draw)
    }

    fn moves(&self, out: &mut MoveList<Move>) {
        self.list_moves(out, |_| BitBoard::FULL);
    }

    fn make(&mut self, mv: &Move) -> Undo {
        let before = self.board.clone();
        if !mv.is_null() {
            self.board.play_unchecked(mv.inner);
        } else if let Some(passed) = self.board.null_move() {
            self.board = passed;
        }
        let present = identity(&self.board);
        if mv.is_null() {
            // No repetition reaches across a pass, and the fifty-move count runs on.
            let quiet_plies = self.past.quiet_plies().saturating_add(1);
            self.past.push_irreversible(present);
            self.past.set_quiet_plies(quiet_plies);
        } else if self.board.halfmove_clock() == 0 {
            self.past.push_irreversible(present);
        } else {
            self.past.push(present);
        }
        Undo(before)
    }

    #[inline]
    fn unmake(&mut self, _: &Move, Undo(board): Undo) {
        self.board = board;
        self.past.pop();
    }

    /// Looks only at the material, and so misses a dead position with locked pawns.
    fn can_win(&self, player: Player) -> bool {
        let board = &self.board;
        let men = board.occupied() - board.pieces(Piece::King);
        let own = men & board.colors([Color::White, Color::Black][player.index()]);
        if own.is_subset(board.pieces(Piece::Bishop)) {
            // The king must be hemmed in by a man that can neither take nor block the bishop.
            let helpers = board.pieces(Piece::Pawn) | board.pieces(Piece::Knight);
            let has_help = !helpers.is_empty() || !is_of_one_colour(board.pieces(Piece::Bishop));
            return !own.is_empty() && has_help;
        }
        // A queen that hems the king in can always take a lone knight.
        let is_lone_knight = own.len() == 1 && own.is_subset(board.pieces(Piece::Knight));
        !is_lone_knight || !(men - own).is_subset(board.pieces(Piece::Queen))
    }

    #[inline]
    fn repetitions(&self) -> Option<&Repetitions> {
        (self.draws != Draws::Never).then_some(&self.past)
    }

    fn forget_past(&mut self) {
        self.past.forget();
        if let Draws::UnclaimedAt(_) = self.draws {
            self.draws = Draws::Claimed;
        }
    }
}

impl Keyed for Chess {
    #[inline]
    fn key(&self) -> u64 {
        self.past.key() ^ u64::from(self.draws == Draws::Never)
    }
}

impl IndexedMoves for Chess {
    #[inline]
    fn move_index(mv: &Move) -> usize {
        64 * mv.inner.from as usize + mv.inner.to as usize
    }
}

/// The codes of promotions start here. Below, 16 pieces have 64 squares each.
const PROMOTIONS: usize = 16 * 64;

impl StagedMoves for Chess {
    /// Two squares would take too many bits, so the piece is identified by its index among the mover's.
    #[inline]
    fn encode(&self, mv: &Move) -> Option<u16> {
        let cozy_chess::Move { from, to, promotion } = mv.inner;
        let own = self.board.colors(self.board.side_to_move());
        let code = match promotion {
            None => 64 * (own.0 & (from.bitboard().0 - 1)).count_ones() as usize + to as usize,
            Some(piece) => {
                PROMOTIONS + 64 * piece as usize + 8 * from.file() as usize + to.file() as usize
            }
        };
        Some(code as u16)
    }

    #[inline]
    fn decode(&self, code: u16) -> Option<Move> {
        let (code, mover) = (usize::from(code), self.board.side_to_move());
        let own = self.board.colors(mover);
        let inner = if code < PROMOTIONS {
            let (from, to) = (own.into_iter().nth(code / 64)?, Square::index(code % 64));
            cozy_chess::Move { from, to, promotion: None }
        } else {
            let on = |file: usize, rank: Rank| {
                Square::new(File::index(file % 8), rank.relative_to(mover))
            };
            let promotion = Some(Piece::try_index((code - PROMOTIONS) / 64)?);
            cozy_chess::Move {
                from: on(code / 8, Rank::Seventh),
                to: on(code, Rank::Eighth),
                promotion,
            }
        };
        self.board.is_legal(inner).then(|| Move { inner, castles: own.has(inner.to) })
    }
}

impl NullMove for Chess {
    /// A null move is allowed except in check, or with only pawns left, where zugzwang is common.
    fn null_move(&self) -> Option<Move> {
        let board = &self.board;
        let officers = board.colors(board.side_to_move())
            - board.pieces(Piece::Pawn)
            - board.pieces(Piece::King);
        (!self.in_check() && !officers.is_empty()).then_some(Move::NULL)
    }
}
