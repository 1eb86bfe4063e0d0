//! Chess as text: positions, moves and the drawing of the board.

use std::fmt;
use std::str::FromStr;

use super::board::{Chess, Move};
use super::{fen, san};
use crate::Position;
use crate::games::ParseError;
use crate::games::movetext::{self, Fault, Notation};

impl Chess {
    /// The position in Forsyth–Edwards Notation.
    pub fn fen(&self) -> String {
        let fen = self.board.to_string();
        let position = fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        format!("{position} {} {}", self.past.quiet_plies(), self.board.fullmove_number())
    }

    /// The one legal move that `text` names, as `g1f3`, `Nf3` or `Ng1-f3`. The move is found even if
    /// the game is already drawn.
    ///
    /// Marks such as `x`, `=`, `+` and `!?` may be left out. Letter case matters only where it tells
    /// a bishop from the b-pawn. Castling is `O-O`, `0-0` or `e1g1`, and is never written with `K`.
    ///
    /// ```
    /// use plyward::games::chess::Chess;
    ///
    /// let game = Chess::new();
    /// assert_eq!(game.parse_move("Nf3").unwrap().to_string(), "g1f3");
    /// assert_eq!(game.parse_move("Nd2"), None);
    /// ```
    pub fn parse_move(&self, text: &str) -> Option<Move> {
        san::read(self, text).ok()
    }
}

impl FromStr for Chess {
    type Err = ParseError;

    /// Reads any of these:
    ///
    /// | Form | Example |
    /// | --- | --- |
    /// | FEN, whose two counters may be left out as in EPD | `4k3/8/8/8/8/8/4P3/4K3 w - - 0 1` |
    /// | The moves played, with or without numbers, `{comments}` and a result | `1. e4 e5 2. g1f3` |
    /// | Both | `4k3/8/8/8/8/8/4P3/4K3 w - - moves e4`, `4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 1. e4`, `startpos moves e2e4` |
    /// | A game in PGN, whose main line is played | `[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"] 1. e4 *` |
    ///
    /// The moves may go on past a draw, and `0000` or `--` passes the turn.
    ///
    /// A position is refused if its kings, pawns, material, checks, castling rights or en passant
    /// square show that no game can reach it.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        movetext::read(text).map(|(game, _)| game)
    }
}

impl Notation for Chess {
    const NAMES: &[&str] = &["chess", "classical", "orthodox"];

    fn starts_fen(word: &str) -> bool {
        word.contains('/')
    }

    fn read_fen(text: &str) -> Result<Self, Fault<'_>> {
        fen::read(text)
    }

    fn write_fen(&self) -> String {
        self.fen()
    }

    fn play_word<'a>(&mut self, word: &'a str) -> Result<Move, Fault<'a>> {
        let mv = match word {
            "0000" | "--" | "Z0" | "@@@@" if self.in_check() => {
                Err("passes the turn, which a player in check cannot do".into())
            }
            "0000" | "--" | "Z0" | "@@@@" => Ok(Move::NULL),
            // An `N` that is no promotion marks a novelty.
            _ => san::read(self, word).or_else(|reason| {
                word.strip_suffix('N').and_then(|mv| self.parse_move(mv)).ok_or(reason)
            }),
        };
        let mv = mv.map_err(|reason| (word, reason))?;
        self.make(&mv);
        Ok(mv)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mv = cozy_chess::Move { to: self.destination(), ..self.inner };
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
            for file in 0..8 {
                write!(f, " {}", self.piece(8 * rank + file).unwrap_or('.'))?;
            }
            writeln!(f)?;
        }
        f.write_str("   a b c d e f g h")
    }
}
