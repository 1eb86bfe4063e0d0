//! The position that the other program has set, and the queries about it.

use super::host::Host;
use crate::{Outcome, Player, Position};

pub(crate) const EXPECTED_POSITION: &str =
    "expected position startpos or position fen FEN, then perhaps moves";

pub(super) struct Current<H: Host> {
    /// `None` after a position that could not be read. Searching the previous one would give a move
    /// that is illegal in the one meant.
    pub game: Option<H::Game>,
    fen: Option<String>,
    moves: Vec<String>,
}

impl<H: Host> Current<H> {
    pub fn new(host: &H) -> Self {
        Self { game: host.start(None).ok(), fen: None, moves: Vec::new() }
    }

    /// Follows the `words` after `position`.
    pub fn set(&mut self, host: &H, words: Result<Vec<String>, String>) -> Result<(), String> {
        let (before, words) = (self.game.take(), words?);
        let mut parts = words.split(|word| word.eq_ignore_ascii_case("moves"));
        let fen = match parts.next().unwrap_or_default() {
            [word] if word.eq_ignore_ascii_case("startpos") => None,
            [word, fen @ ..] if word.eq_ignore_ascii_case("fen") && !fen.is_empty() => {
                Some(fen.join(" "))
            }
            _ => return Err(EXPECTED_POSITION.into()),
        };
        let moves: Vec<String> = parts.flatten().cloned().collect();
        // Every command has the whole game, which would take long to read again at each move.
        let (mut game, known) = match before {
            Some(game) if fen == self.fen && moves.starts_with(&self.moves) => {
                (game, self.moves.len())
            }
            _ => (host.start(fen.as_deref())?, 0),
        };
        for (number, word) in (1..).zip(&moves).skip(known) {
            host.play(&mut game, word).map_err(|reason| format!("move {number}: {reason}"))?;
        }
        *self = Self { game: Some(game), fen, moves };
        Ok(())
    }

    /// Without a valid position the game is over and has no result, so that no runner plays on.
    pub fn answer(&self, question: &str) -> Result<&'static str, String> {
        let is_first = self.game.as_ref().is_some_and(|game| game.turn() == Player::First);
        let outcome = self.game.as_ref().and_then(Position::outcome);
        let truth = |is_true| if is_true { "true" } else { "false" };
        Ok(match (question, outcome) {
            ("p1turn", _) => truth(is_first),
            ("gameover", _) => truth(outcome.is_some() || self.game.is_none()),
            ("result", None) => "none",
            ("result", Some(Outcome::Draw)) => "draw",
            ("result", Some(outcome)) if (outcome == Outcome::Win) == is_first => "p1win",
            ("result", _) => "p2win",
            _ => {
                return Err(format!("expected query p1turn, gameover or result, not {question:?}"));
            }
        })
    }
}
