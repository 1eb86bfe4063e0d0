//! The forms in which files hold positions, with the results that are expected of them.
//!
//! This is what all games share. A game with a format of its own keeps that in `games`.

pub mod case;
pub mod expected;
pub mod lines;
pub mod operations;
pub mod records;
pub mod scored;

use std::fmt::Debug;

use case::Read;
use expected::Scale;
use records::Gather;

/// Reads a text, given the game's start.
pub type Reader<P> = Box<dyn Fn(&P, &str) -> Read<P> + Send + Sync>;
pub type Writer<P> = Box<dyn Fn(&P) -> String + Send + Sync>;
/// Writes a game from its tags, its opening, its moves and its result.
pub type WritePgn = fn(&[(&str, &str)], &str, &[String], &str) -> Result<String, String>;

/// How one game's positions and suite lines are read and written.
pub struct Notation<P> {
    /// The game's own form of a position. The moves played are read too.
    pub read_position: Option<Reader<P>>,
    pub write_position: Option<Writer<P>>,
    /// The game's own form of a suite line. Without one, operations follow the position.
    pub read_line: Option<Reader<P>>,
    /// For a game whose records run over several lines.
    pub gather: Option<Gather>,
    pub write_pgn: Option<WritePgn>,
    /// What stands between the moves played.
    pub joiner: fn(&P) -> &'static str,
    /// What a column of scores means, if it can be checked.
    pub scale: Option<fn(&P) -> Scale>,
}

impl<P> Notation<P> {
    /// The notation that every game has.
    pub fn of_moves() -> Self {
        Self {
            read_position: None,
            write_position: None,
            read_line: None,
            gather: None,
            write_pgn: None,
            joiner: |_| " ",
            scale: Some(|_| Scale::ANY_MARGIN),
        }
    }
}

pub fn move_text(mv: &impl Debug) -> String {
    format!("{mv:?}")
}

pub fn move_texts(moves: &[impl Debug]) -> Vec<String> {
    moves.iter().map(move_text).collect()
}

/// The moves, with spaces between them.
pub fn line_text(moves: &[impl Debug]) -> String {
    move_texts(moves).join(" ")
}
