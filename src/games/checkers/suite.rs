//! Checkers' suite lines: PDN's FEN or the moves played, and then operations, as in `; bm 11-15`.

use super::board::Checkers;
use crate::games::suite::case::parsed;
use crate::games::suite::expected::Scale;
use crate::games::suite::notation::Notation;
use crate::games::suite::records;

pub fn notation() -> Notation<Checkers> {
    Notation {
        read_position: Some(Box::new(|_, text| parsed(text, text.parse()))),
        write_position: Some(Box::new(Checkers::fen)),
        gather: Some(records::gather::<Checkers>),
        read_move: Checkers::parse_move,
        scale: Some(|_| Scale::Sign),
        ..Notation::of_moves()
    }
}
