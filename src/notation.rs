//! Moves by their names, which gives every game a notation: a position is the moves played.

use std::fmt::{self, Debug};

use crate::error::Error;
use crate::game::{Position, legal_moves};

/// An error in the text of a position or a tree: what is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    line: usize,
    column: usize,
    reason: String,
}

impl ParseError {
    /// An error at byte `offset` of `text`.
    pub(crate) fn at(text: &str, offset: usize, reason: impl Into<String>) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (line, column) =
            (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1);
        Self { line, column, reason: reason.into() }
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, without the line and column.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.reason)
    }
}

impl std::error::Error for ParseError {}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::Setting(error.to_string())
    }
}

/// Where `part`, which is a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub(crate) type WriteMove<M> = fn(&M, &mut fmt::Formatter<'_>) -> fmt::Result;
/// Reads a move in some notation other than its name.
pub(crate) type ReadMove<P> = fn(&P, &str) -> Option<<P as Position>::Move>;

/// How a game's moves are written and read.
#[derive(Clone)]
pub(crate) struct MoveNames<P: Position> {
    pub write: WriteMove<P::Move>,
    pub read: ReadMove<P>,
}

struct Named<'a, M>(&'a M, WriteMove<M>);

impl<M> fmt::Display for Named<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

impl<P: Position> MoveNames<P> {
    pub const DEBUG: Self = Self { write: Debug::fmt, read: |_, _| None };

    pub fn of_each(&self, moves: &[P::Move]) -> Vec<String> {
        moves.iter().map(|mv| Named(mv, self.write).to_string()).collect()
    }

    /// Reads the legal move with which `text`, a slice of `line`, starts. Returns the rest too.
    pub fn first_move<'a>(
        &self,
        position: &P,
        line: &str,
        text: &'a str,
    ) -> Result<(P::Move, &'a str), ParseError> {
        let mut legal = legal_moves(position);
        let names = self.of_each(&legal);
        if let Some((place, rest)) = longest_name(text, &names) {
            return Ok((legal.swap_remove(place), rest));
        }
        let (word, rest) = text.split_at(text.find(separates).unwrap_or(text.len()));
        let mv = (self.read)(position, word).filter(|_| !names.is_empty());
        mv.map(|mv| (mv, rest))
            .ok_or_else(|| ParseError::at(line, offset_in(line, text), illegal(word, &names)))
    }

    /// Plays the moves of `text` from `start`. Move numbers, such as `12.`, are passed over.
    pub fn play(&self, start: &P, text: &str) -> Result<(P, Vec<P::Move>), ParseError>
    where
        P: Clone,
    {
        let (mut position, mut played) = (start.clone(), Vec::new());
        let mut rest = skip_separators(text.trim_start_matches('\u{FEFF}'));
        while !rest.is_empty() {
            rest = skip_separators(match self.first_move(&position, text, rest) {
                Ok((mv, rest)) => {
                    position.make(&mv);
                    played.push(mv);
                    rest
                }
                Err(bad) => after_number(rest, played.len()).ok_or(bad)?,
            });
        }
        Ok((position, played))
    }
}

fn separates(c: char) -> bool {
    c.is_whitespace() || c == ','
}

pub(crate) fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(separates)
}

/// What follows `name` at the start of `text`, if that is the end of a word. A name may hold spaces
/// and commas, as in `Move { from: 1, to: 2 }`, and its spaces may be left out.
fn after_name<'a>(text: &'a str, name: &str, any_case: bool) -> Option<&'a str> {
    let mut rest = text;
    let mut last = None;
    for wanted in name.chars() {
        let is_inside_word = wanted.is_alphanumeric() && last.is_some_and(char::is_alphanumeric);
        last = Some(wanted);
        if wanted.is_whitespace() {
            continue;
        }
        let mut typed = if is_inside_word { rest } else { rest.trim_start() }.chars();
        typed.next().filter(|c| *c == wanted || any_case && c.eq_ignore_ascii_case(&wanted))?;
        rest = typed.as_str();
    }
    (rest.len() < text.len() && rest.chars().next().is_none_or(separates)).then_some(rest)
}

/// The place among `names` of the one that takes up the most of `text`, and the rest of the text.
fn longest_name<'a>(text: &'a str, names: &[String]) -> Option<(usize, &'a str)> {
    [false, true].into_iter().find_map(|any_case| {
        let fitting =
            |(place, name): (usize, &String)| Some((place, after_name(text, name, any_case)?));
        let mut found: Vec<(usize, &str)> = names.iter().enumerate().filter_map(fitting).collect();
        found.sort_by_key(|(_, rest)| rest.len());
        let is_clear = found.get(1).is_none_or(|second| second.1.len() > found[0].1.len());
        found.first().copied().filter(|_| is_clear)
    })
}

fn illegal(word: &str, names: &[String]) -> String {
    const SHOWN: usize = 8;
    if names.is_empty() {
        return format!("{word:?} is played after the game has ended");
    }
    let more = if names.len() > SHOWN { " …" } else { "" };
    let shown = names[..names.len().min(SHOWN)].join(" ");
    format!("{word:?} is not a legal move; the legal ones are {shown}{more}")
}

/// What follows the number of a move, such as `12.`, that can come after `played` others.
fn after_number(text: &str, played: usize) -> Option<&str> {
    let (number, rest) = text.split_once('.')?;
    let rest = rest.trim_start_matches('.');
    let fits = number.parse().is_ok_and(|number: usize| (1..=played + 1).contains(&number));
    (fits && !rest.trim().is_empty() && !rest.starts_with(|c: char| c.is_ascii_digit()))
        .then_some(rest)
}
