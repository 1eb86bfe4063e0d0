//! Othello as text: a board with the side to move, or the moves played.

use std::str::FromStr;

use super::board::{Move, Othello};
use crate::games::ParseError;
use crate::games::movetext::{self, Fault, Notation};
use crate::games::notation::read_cells;
use crate::{Player, Position, legal_moves};

impl Othello {
    /// The legal move that `name` names, such as `d3`, `D3`, `pass` or `PS`.
    pub(crate) fn move_named(&self, name: &str) -> Option<Move> {
        let name = name.to_lowercase();
        let name = if ["pa", "ps", "--"].contains(&name.as_str()) { "pass" } else { &name };
        legal_moves(self).into_iter().find(|mv| mv.to_string() == name)
    }
}

impl FromStr for Othello {
    type Err = ParseError;

    /// Reads 64 squares of `X`, `O` or `-` from a1 to h8, a space, and `X` or `O` for the side to
    /// move. Or reads the moves played, such as `f5d6c3`, in which passes may be left out; or a game
    /// in PGN.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        movetext::read(text).map(|(game, _)| game)
    }
}

impl Notation for Othello {
    const NAMES: &[&str] = &["othello", "reversi", "flipello", "8x8", "xot"];

    fn starts_fen(word: &str) -> bool {
        !matches!(word.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
    }

    fn read_fen(text: &str) -> Result<Self, Fault<'_>> {
        // Edax also writes the discs as B and W.
        let lettered = text.replace(['B', 'b'], "X").replace(['W', 'w'], "O");
        let ([black, white], end) =
            read_cells(&lettered, 64).map_err(|(at, reason)| (&text[at..], reason))?;
        let rest = &text[end..];
        let words = rest.trim();
        let (side, extra) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let fail = |reason: &str| Err((rest, reason.into()));
        let board = match side.to_lowercase().as_str() {
            side if rest.starts_with(|c: char| !c.is_whitespace()) && side.len() > 1 => {
                return fail("the board has more than 64 squares");
            }
            "x" | "*" | "b" | "black" => Self::with_discs(black, white, Player::First),
            "o" | "w" | "white" => Self::with_discs(white, black, Player::Second),
            _ => return fail("expected 64 squares, then a space and the side to move, X or O"),
        };
        // A move after a board may be meant as one to play, or as the best one.
        let reason = "write `moves` before moves that are to be played, or a semicolon before a best move or a margin";
        if extra.is_empty() { Ok(board) } else { Err((extra.trim_start(), reason.into())) }
    }

    fn write_fen(&self) -> String {
        let players = [(Player::First, 'X'), (Player::Second, 'O')];
        let mark = |square: u32| {
            let owner = players.iter().find(|(player, _)| self.discs(*player) >> square & 1 == 1);
            owner.map_or('-', |owner| owner.1)
        };
        (0..64).map(mark).chain([' ', players[self.turn().index()].1]).collect()
    }

    /// Moves may be run together, and then the last is returned.
    fn play_word<'a>(&mut self, mut word: &'a str) -> Result<Move, Fault<'a>> {
        let mut last = Err((word, "is not a move".into()));
        while !word.is_empty() {
            let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
            if let Some(after_number) = after_digits.strip_prefix('.') {
                word = after_number;
                continue;
            }
            let spells_pass = word.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("pass"));
            let length = word.char_indices().nth(if spells_pass { 4 } else { 2 });
            let (name, rest) = word.split_at(length.map_or(word.len(), |(at, _)| at));
            if self.move_named(name).is_none()
                && let Some(pass) = self.move_named("pass")
            {
                self.make(&pass);
            }
            let Some(mv) = self.move_named(name) else {
                let reason = match self.outcome() {
                    Some(_) => "is played after the game has ended",
                    None => "is not a legal move",
                };
                return Err((name, reason.into()));
            };
            self.make(&mv);
            (last, word) = (Ok(mv), rest);
        }
        last
    }

    /// The discs of each side.
    fn is_own_result(first: u8, second: u8) -> bool {
        first.saturating_add(second) <= 64
    }
}
