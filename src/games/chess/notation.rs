//! Chess as text: FEN, moves and the drawing of the board.

use std::fmt;
use std::str::FromStr;

use cozy_chess::{Board, FenParseError, File, Square};

use super::{Chess, Move};
use crate::games::ParseError;
use crate::games::notation::words;
use crate::{MoveList, Position};

impl Chess {
    /// The position in Forsyth–Edwards Notation.
    pub fn fen(&self) -> String {
        self.board.to_string()
    }

    /// The move that `text` names, as `g1f3` or as `Nf3`, if the pieces allow it. A draw that
    /// nobody has claimed does not stand in the way.
    pub fn parse_move(&self, text: &str) -> Option<Move> {
        let text = text.trim().trim_end_matches(['+', '#', '!', '?']);
        let mut legal = MoveList::new();
        self.moves(&mut legal);
        let by_squares = legal.iter().find(|mv| mv.to_string().eq_ignore_ascii_case(text));
        let by_name = || {
            // Letter case tells a bishop from the b-pawn, so it is ignored only as a last resort.
            let exact = cozy_chess::util::parse_san_move(&self.board, text).ok();
            legal.iter().find(|mv| Some(mv.inner) == exact).or_else(|| {
                let named = |mv: &&Move| plain(&self.san(mv)) == plain(text);
                let mut matches = legal.iter().filter(named);
                matches.next().filter(|_| matches.next().is_none())
            })
        };
        by_squares.or_else(by_name).copied()
    }

    fn san(&self, mv: &Move) -> String {
        cozy_chess::util::display_san_move(&self.board, mv.inner).to_string()
    }
}

/// Algebraic notation without the marks that people write or leave out as they please.
fn plain(san: &str) -> String {
    san.to_ascii_lowercase().replace('0', "o").replace(['x', '=', '+', '#', '-'], "")
}

impl FromStr for Chess {
    type Err = ParseError;

    /// Reads FEN. The two counters may be left out, as in EPD.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let fields: Vec<(usize, &str)> = words(text, char::is_whitespace).take(7).collect();
        let fail = |field: usize, reason: &str| {
            ParseError::at(text, fields.get(field).map_or(text.len(), |field| field.0), reason)
        };
        if fields.len() < 4 {
            return Err(fail(
                4,
                "FEN needs the pieces, the side to move, the castling rights and the en passant square",
            ));
        }
        if fields.len() > 6 {
            return Err(fail(6, "FEN has at most six fields"));
        }
        let counter = |field: usize, default: u32| match fields.get(field) {
            Some((_, count)) => {
                count.parse().map_err(|_| fail(field, "a move counter must be a whole number"))
            }
            None => Ok(default),
        };
        let (clock, number) = (counter(4, 0)?.min(100), counter(5, 1)?.clamp(1, u16::MAX.into()));
        let [pieces, side, castling, en_passant] = [0, 1, 2, 3].map(|field| fields[field].1);
        if !has_eight_full_ranks(pieces) {
            return Err(fail(
                0,
                "the pieces must be 8 ranks of 8 squares, in the letters KQRBNP and the digits 1 to 8",
            ));
        }
        let (side, en_passant) = (side.to_ascii_lowercase(), en_passant.to_ascii_lowercase());
        let fen = format!("{pieces} {side} {castling} {en_passant} {clock} {number}");
        let board = Board::from_fen(&fen, false).map_err(|error| match error {
            FenParseError::InvalidSideToMove => fail(1, "the side to move must be w or b"),
            FenParseError::InvalidCastlingRights => fail(2, "the castling rights do not fit the kings and rooks"),
            FenParseError::InvalidEnPassant => fail(3, "no pawn can just have passed that square"),
            _ => fail(0, "no game can reach this position: look at the kings, the checks and the number of pieces"),
        })?;
        Ok(Self::from_board(board))
    }
}

fn has_eight_full_ranks(pieces: &str) -> bool {
    let squares = |mark: char| match mark {
        '1'..='8' => Some(mark as usize - '0' as usize),
        _ => "kqrbnpKQRBNP".contains(mark).then_some(1),
    };
    pieces.split('/').count() == 8
        && pieces.split('/').all(|rank| rank.chars().map(squares).sum::<Option<usize>>() == Some(8))
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mv = self.inner;
        if self.castles {
            mv.to = Square::new(
                if mv.to.file() > mv.from.file() { File::G } else { File::C },
                mv.to.rank(),
            );
        }
        if self.is_null() { f.write_str("0000") } else { mv.fmt(f) }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Chess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            write!(f, " {}", rank + 1)?;
            (0..8).try_for_each(|file| {
                write!(f, " {}", self.piece(8 * rank + file).unwrap_or('.'))
            })?;
            writeln!(f)?;
        }
        f.write_str("   a b c d e f g h")
    }
}
