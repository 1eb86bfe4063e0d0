//! The numbered lines of a suite, and the comments in them.

use std::io;

use super::operations::unquoted;
use crate::cli::io::input::Input;

/// A line, or the text of several, with the number of the first.
pub struct Line {
    pub number: u64,
    pub text: String,
}

impl Line {
    pub fn last_number(&self) -> u64 {
        self.number + self.text.matches('\n').count() as u64
    }

    /// Adds `text` so many lines further down.
    pub fn append(&mut self, breaks: u64, text: &str) {
        self.text += &"\n".repeat(breaks as usize);
        self.text += text;
    }

    /// The part from byte `offset` on, in its own line and column.
    pub fn rest_from(&self, offset: usize) -> Self {
        let (before, rest) = self.text.split_at(offset);
        let indent = before.chars().rev().take_while(|&c| c != '\n').count();
        let number = self.number + before.matches('\n').count() as u64;
        Self { number, text: " ".repeat(indent) + rest }
    }
}

/// A file's lines, which can be put back, the latest first.
pub struct Lines {
    pub input: Input,
    /// The number of the latest entry, if the file may be a numbered list. Otherwise 0.
    pub label: u32,
    put_back: Vec<Line>,
}

impl Lines {
    pub fn new(input: Input) -> Self {
        Self { input, label: 0, put_back: Vec::new() }
    }

    /// The next line that is not blank, without its invisible marks. Columns keep their numbers.
    pub fn next(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.put_back.pop() {
            return Ok(Some(line));
        }
        while let Some(text) = self.input.read_line()? {
            let text = text.replace(['\0', '\u{1A}', '\u{FEFF}', '\u{200B}'], " ");
            if !text.trim().is_empty() {
                return Ok(Some(Line { number: self.input.line_number, text }));
            }
        }
        Ok(None)
    }

    pub fn put_back(&mut self, line: Line) {
        self.put_back.push(line);
    }

    /// The first thing that `find` makes of one of the next lines, up to `most` of them. All stay unread.
    pub fn look_ahead<T>(
        &mut self,
        most: usize,
        find: impl Fn(&str) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let (mut seen, mut found) = (Vec::new(), None);
        while found.is_none()
            && seen.len() < most
            && let Some(line) = self.next()?
        {
            found = find(&line.text);
            seen.push(line);
        }
        self.put_back.extend(seen.into_iter().rev());
        Ok(found)
    }
}

/// What a spreadsheet writes in a cell that it could not work out looks like a comment, and is none.
fn is_spreadsheet_error(text: &str) -> bool {
    let word = text.split(|c: char| c.is_whitespace() || ",;|".contains(c)).next().unwrap_or(text);
    let is_shouted =
        word.len() > 3 && !word.contains(char::is_lowercase) && word.ends_with(['!', '?']);
    word.starts_with('#') && (is_shouted || ["#N/A", "#NV"].contains(&word))
}

pub fn without_comment(line: &str) -> &str {
    // In EPD, `#` also marks a mate: `Qg7#`, `Qg7 #;`, `bm #3`.
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let opcode = before.trim_end().rsplit([' ', '\t', ';']).next().unwrap_or(before);
        (before.is_empty() || before.ends_with(char::is_whitespace))
            && !["bm", "dm"].iter().any(|code| opcode.eq_ignore_ascii_case(code))
            && !is_spreadsheet_error(&line[at..])
            && !after.trim_start().starts_with(';')
    };
    let is_comment = ["#", "%", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark))
        && !is_spreadsheet_error(line.trim_start());
    let mut marks = unquoted(line).filter(|&(_, c)| c == '#').map(|(at, _)| at).take(100);
    let end = if is_comment { 0 } else { marks.find(starts_comment).unwrap_or(line.len()) };
    line[..end].trim_end()
}
