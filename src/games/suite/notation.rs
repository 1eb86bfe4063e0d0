//! How one game's positions and suite lines are read and written.

use super::case::{BadLine, Case, Read};
use super::expected::Scale;
use super::moves::{self, ReadMove, move_texts};
use super::operations;
use crate::game::{Position, legal_moves};

/// Reads a text, given the game's start.
pub type Reader<P> = Box<dyn Fn(&P, &str) -> Read<P> + Send + Sync>;
pub type Writer<P> = Box<dyn Fn(&P) -> String + Send + Sync>;
/// Writes a game from its tags, its opening, its moves and its result.
pub type WritePgn = fn(&[(&str, &str)], &str, &[String], &str) -> Result<String, String>;

pub struct Notation<P: Position> {
    /// The game's own form of a position. The moves played are read too.
    pub read_position: Option<Reader<P>>,
    pub write_position: Option<Writer<P>>,
    /// The game's own form of a suite line. Without one, operations follow the position.
    pub read_line: Option<Reader<P>>,
    pub read_move: ReadMove<P>,
    pub write_pgn: Option<WritePgn>,
    /// What stands between the moves played.
    pub joiner: fn(&P) -> &'static str,
    /// What a column of scores means, if it can be checked.
    pub scale: Option<fn(&P) -> Scale>,
}

impl<P: Position + Clone> Notation<P> {
    /// The notation that every game has.
    pub fn of_moves() -> Self {
        Self {
            read_position: None,
            write_position: None,
            read_line: None,
            read_move: |_, _| None,
            write_pgn: None,
            joiner: |_| " ",
            scale: Some(|_| Scale::ANY_MARGIN),
        }
    }

    /// Reads what `--position` takes.
    pub fn position(&self, start: &P, text: &str) -> Read<P> {
        if ["start", "startpos"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)) {
            return Ok(self.after(&Case::new("", start.clone()), &[]));
        }
        let own = self.read_position.as_ref().map(|read| read(start, text));
        let own_fault = match own {
            Some(Ok(case)) => return Ok(case),
            Some(Err(fault)) if text.trim().is_empty() => return Err(fault),
            own => own.and_then(Result::err),
        };
        match (moves::play(start, self.read_move, text), own_fault) {
            (Ok(case), _) => Ok(match &self.write_position {
                Some(write) => Case::new(write(&case.position), case.position),
                None => case,
            }),
            // The reading that got further is the one that was meant.
            (Err(fault), Some(own)) if own.column >= fault.column => Err(own),
            (Err(fault), _) => Err(fault),
        }
    }

    /// Reads a line of a suite.
    pub fn line(&self, start: &P, line: &str) -> Read<P> {
        if let Some(read) = &self.read_line {
            return read(start, line);
        }
        let (head, rest) = line.split_at(line.find(';').unwrap_or(line.len()));
        let quoted = head.trim().strip_prefix('"').and_then(|head| head.strip_suffix('"'));
        let unquoted = |_| self.position(start, quoted.unwrap_or(head));
        let mut case = self.position(start, head).or_else(unquoted)?;
        for operation in operations::split(rest) {
            if !operation.code.starts_with(char::is_alphabetic) {
                let reason = "expected an operation, such as score 1, bm MOVE or D3 1000";
                return Err(BadLine::at(line, operation.code, reason));
            }
            operation.apply(&mut case, self.read_move, line)?;
        }
        Ok(case)
    }

    /// The case that `moves` lead to from `from`.
    pub fn after(&self, from: &Case<P>, moves: &[P::Move]) -> Case<P> {
        let mut position = from.position.clone();
        moves.iter().for_each(|mv| drop(position.make(mv)));
        if let Some(write) = &self.write_position {
            return Case::new(write(&position), position);
        }
        let before = Some(from.about.text.clone()).filter(|text| !text.is_empty());
        let names: Vec<String> = before.into_iter().chain(move_texts(moves)).collect();
        Case::new(names.join((self.joiner)(&position)), position)
    }

    /// A case's text, without what may vary in the writing of one position.
    pub fn identity(&self, case: &Case<P>) -> String {
        match &self.write_position {
            Some(write) => write(&case.position),
            None if (self.joiner)(&case.position).is_empty() => {
                case.about.text.replace([' ', ','], "")
            }
            None => case.about.text.clone(),
        }
    }

    /// Whether `line` starts as the name of a first move does, so that it is no title.
    pub fn starts_like_a_move(&self, start: &P, line: &str) -> bool {
        let word = |text: &str| {
            text.trim().split(|c: char| !c.is_alphabetic()).next().map(str::to_lowercase)
        };
        let names = move_texts(&legal_moves(start));
        let is_punctuated = line.contains(['(', '{']);
        names
            .iter()
            .any(|name| word(name) == word(line) && is_punctuated == name.contains(['(', '{']))
    }
}
