//! Reads a suite line by line, past its comments, titles and headings.

use std::collections::HashSet;
use std::io;

use super::heading::{Heading, names_positions};
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::notation;
use crate::cli::erased::variant::AnyCase;
use crate::cli::formats::case::BadLine;
use crate::cli::formats::lines::{Line, Lines, without_comment};
use crate::cli::formats::records::{Gather, Gathered};
use crate::cli::io::cells::{DELIMITERS, whole_record};
use crate::cli::io::input::Input;
use crate::games::movetext::tokens::starts_with_tag;

/// So many kinds of thing that is passed over get a note each.
const MOST_NOTES: usize = 20;

pub struct SuiteFile {
    lines: Lines,
    pub positions: u64,
    pub bad_lines: u64,
    heading: Option<Heading>,
    /// Whether no position, bad line or heading has come yet, so that a title still may.
    is_at_top: bool,
    noted: HashSet<String>,
}

impl SuiteFile {
    pub fn new(input: Input) -> Self {
        let lines = Lines::new(input);
        Self {
            lines,
            positions: 0,
            bad_lines: 0,
            heading: None,
            is_at_top: true,
            noted: HashSet::new(),
        }
    }

    pub fn input(&self) -> &Input {
        &self.lines.input
    }

    /// The next position. `tell` hears of the bad lines on the way, and of what goes unchecked.
    pub fn next_case(
        &mut self,
        start: &AnyPosition,
        gather: Option<Gather>,
        tell: &dyn Fn(String),
    ) -> io::Result<Option<AnyCase>> {
        while let Some(Line { number, text }) = self.next_entry(gather)? {
            let name = self.input().name.clone();
            let read = match self.heading.as_ref().filter(|heading| heading.divides(&text)) {
                Some(heading) => heading.read_row(start, &text),
                None => notation::line(start, &text),
            };
            match read {
                Ok(mut case) => {
                    self.positions += 1;
                    self.is_at_top = false;
                    case.about.line = Some(number);
                    for thing in std::mem::take(&mut case.about.passed_over) {
                        if self.noted.len() < MOST_NOTES && self.noted.insert(thing.clone()) {
                            tell(format!(
                                "note: {name}, line {number}: {thing} is not checked, here or below"
                            ));
                        }
                    }
                    return Ok(Some(case));
                }
                Err(_) if self.takes_heading(&text) => {}
                Err(_) if self.is_at_top && self.takes_puzzle(number, &text) => {}
                Err(BadLine { lines_down, column, reason }) => {
                    if self.is_at_top
                        && let Some(note) = self.read_top_line(start, &text)?
                    {
                        tell(format!("note: {name}, line {number}: {note}"));
                        continue;
                    }
                    self.bad_lines += 1;
                    self.is_at_top = false;
                    let number = number + lines_down as u64;
                    tell(format!("error: {name}, line {number}, column {column}: {reason}"));
                }
            }
        }
        match self.positions {
            0 => Err(io::Error::other(format!("{} holds no position", self.input().name))),
            _ => Ok(None),
        }
    }

    /// The next line, row or game record that is more than a comment.
    fn next_entry(&mut self, gather: Option<Gather>) -> io::Result<Option<Line>> {
        while let Some(mut line) = self.lines.next()? {
            // A title with a comma looks like a heading, until a game follows it.
            self.heading.take_if(|heading| starts_with_tag(&line.text) && !heading.is_certain());
            if self.heading.is_none()
                && let Some(gather) = gather
            {
                match gather(line, &mut self.lines)? {
                    Gathered::Record(record) => return Ok(Some(record)),
                    Gathered::Comment => continue,
                    Gathered::Other(other) => line = other,
                }
            }
            let mut text = match &self.heading {
                Some(heading) => heading.without_comment(&line.text).to_string(),
                None => without_comment(&line.text).to_string(),
            };
            if let Some(delimiter) = self.delimiter(&text) {
                text = whole_record(&mut self.lines.input, text, delimiter)?;
            }
            if text.contains(|c: char| !c.is_whitespace() && !matches!(c, ',' | ';' | '"' | '|')) {
                return Ok(Some(Line { number: line.number, text }));
            }
        }
        Ok(None)
    }

    /// The delimiter of the table which `line` is a row of, or which it heads.
    fn delimiter(&self, line: &str) -> Option<u8> {
        match &self.heading {
            Some(heading) => heading.delimiter,
            None if self.is_at_top => Heading::read(line)?.delimiter,
            None => None,
        }
    }

    /// Takes a row of lichess's puzzles for the first of a table, and leaves it to be read as that.
    fn takes_puzzle(&mut self, number: u64, row: &str) -> bool {
        let Some(heading) = Heading::of_puzzle(row) else { return false };
        (self.heading, self.is_at_top) = (Some(heading), false);
        self.lines.put_back(Line { number, text: row.into() });
        true
    }

    /// Takes a line at the top for a title, or for a heading in words that we do not know. Returns a
    /// note that says which, or `None` if it is a position gone wrong.
    fn read_top_line(&mut self, start: &AnyPosition, line: &str) -> io::Result<Option<String>> {
        const TITLE: &str = "taken for a title, and passed over";
        if notation::is_meant_as_position(start, line)
            || !is_title(line.trim_start_matches([',', ';']))
        {
            return Ok(None);
        }
        let Some(Line { number, text: mut row }) = self.next_entry(None)? else {
            return Ok(Some(TITLE.into()));
        };
        if let Some(delimiter) = DELIMITERS.into_iter().find(|&it| line.contains(char::from(it))) {
            row = whole_record(&mut self.lines.input, row, delimiter)?;
        }
        self.lines.put_back(Line { number, text: row.clone() });
        let Some(mut heading) = Heading::above(line, &row).filter(|_| !starts_with_tag(&row))
        else {
            return Ok(Some(TITLE.into()));
        };
        let Some(column) = heading.find_positions(start, &row) else {
            return Ok(Some(format!(
                "{TITLE}. If it is a heading, call the column of the positions `position`"
            )));
        };
        (self.heading, self.is_at_top) = (Some(heading), false);
        Ok(Some(format!("the positions are taken from the column {column:?}")))
    }

    /// A heading may come again further down, where files were joined.
    fn takes_heading(&mut self, line: &str) -> bool {
        match Heading::read(line) {
            Some(heading) if self.is_at_top || heading.is_certain() => self.heading = Some(heading),
            None if self.is_at_top && names_positions(line) => {}
            _ => return false,
        }
        self.is_at_top = false;
        true
    }
}

/// Whether a line that is no position is prose, and not a position gone wrong.
fn is_title(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() >= 3 && word.contains(|c| !"xoXO".contains(c));
    let has_score = line.split([',', ';', '\t']).any(|cell| cell.trim().parse::<i64>().is_ok());
    !has_score
        && line.trim_start().trim_start_matches('"').starts_with(char::is_alphabetic)
        && line.matches('/').count() < 3
        && line.split(|c: char| !c.is_alphabetic()).any(is_word)
        && line.matches(['X', 'O', 'x', 'o', '-', '.']).count() * 2 < line.len()
}
