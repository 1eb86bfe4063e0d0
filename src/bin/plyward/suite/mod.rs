//! The positions that a command works through: one, or a file of them.

mod expected;

use indicatif::ProgressBar;
use plyward::Position;
use plyward::games::ParseError;

pub use expected::{Expected, Scale, Score};

use crate::failure::{Result, Status, fail};
use crate::games::{Game, GameArgs};
use crate::input::Input;
use crate::output::{Printer, count, progress_bar, tell};

/// A position, with what is expected of it.
pub struct Case<P: Position> {
    pub text: String,
    pub position: P,
    pub expected: Expected<P::Move>,
    pub id: Option<String>,
    /// Its line in the file.
    pub line: Option<u64>,
}

impl<P: Position> Case<P> {
    pub fn new(text: impl Into<String>, position: P) -> Self {
        Self { text: text.into(), position, expected: Expected::nothing(), id: None, line: None }
    }
}

#[derive(Debug)]
pub struct BadLine {
    column: usize,
    reason: String,
}

/// Where `part`, which is a slice of `line`, starts in it.
pub fn offset_in(line: &str, part: &str) -> usize {
    part.as_ptr().addr() - line.as_ptr().addr()
}

impl BadLine {
    pub fn new(column: usize, reason: impl Into<String>) -> Self {
        Self { column, reason: reason.into() }
    }

    /// A fault at `part`, which is a slice of `line`.
    pub fn at(line: &str, part: &str, reason: impl Into<String>) -> Self {
        Self::new(line[..offset_in(line, part)].chars().count() + 1, reason)
    }

    /// A fault that a game found within `part`.
    pub fn within(line: &str, part: &str, error: &ParseError) -> Self {
        let start = Self::at(line, part, error.reason());
        Self { column: start.column + error.column() - 1, ..start }
    }
}

/// Reads `part` of `line` as a whole number, such as `+18`, `−3` or `4.0`.
pub fn whole_number(line: &str, part: &str) -> std::result::Result<i64, BadLine> {
    let number =
        part.replace(['−', '–'], "-").parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    number
        .map(|number| number as i64)
        .ok_or_else(|| BadLine::at(line, part, format!("{part:?} is not a whole number")))
}

/// The line without its comment and its invisible marks. Columns keep their numbers.
fn clean(line: &str) -> String {
    let line = line.replace(['\0', '\u{1A}', '\u{FEFF}', '\u{200B}'], " ");
    // In EPD, `#` also marks a mate: `Qg7#`, `bm #3`.
    let starts_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let counts_moves = before.trim_end().to_lowercase().ends_with("bm")
            && !after.starts_with(char::is_whitespace);
        (before.is_empty() || before.ends_with(char::is_whitespace))
            && !counts_moves
            && before.matches('"').count() % 2 == 0
    };
    let is_comment = ["#", "%", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
    let end = if is_comment {
        0
    } else {
        line.match_indices('#').take(100).find(starts_comment).map_or(line.len(), |found| found.0)
    };
    line[..end].trim_end().into()
}

/// Whether a line that is no position is prose, and not a position gone wrong.
fn is_title(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() >= 3 && word.contains(|c| !"xoXO".contains(c));
    let fields: Vec<&str> = line.split([',', ';', '\t']).collect();
    let has_score = matches!(fields[..], [_, score] if score.trim().parse::<i64>().is_ok());
    !has_score
        && line.trim_start().trim_start_matches('"').starts_with(char::is_alphabetic)
        && line.matches('/').count() < 3
        && line.split(|c: char| !c.is_alphabetic()).any(is_word)
        && line.matches(['X', 'O', 'x', 'o', '-', '.']).count() * 2 < line.len()
}

/// Hands out the positions one at a time, and keeps count of how they fare.
pub struct Suite<'a, G: Game> {
    game: &'a G,
    single: Option<Case<G::Position>>,
    file: Option<Input>,
    pub bar: ProgressBar,
    positions: u64,
    bad_lines: u64,
    right: u64,
    wrong: u64,
}

impl<'a, G: Game> Suite<'a, G> {
    pub fn open(game: &'a G, args: &GameArgs) -> Result<Self> {
        match (&args.position, &args.file) {
            (_, Some(path)) if !args.is_tree() => Ok(Self::of_file(game, Input::open(path)?)),
            _ => Ok(Self { single: Some(Self::single(game, args)?), ..Self::empty(game) }),
        }
    }

    pub fn of_file(game: &'a G, file: Input) -> Self {
        Self { bar: progress_bar(file.size), file: Some(file), ..Self::empty(game) }
    }

    fn empty(game: &'a G) -> Self {
        Self {
            game,
            single: None,
            file: None,
            bar: ProgressBar::hidden(),
            positions: 0,
            bad_lines: 0,
            right: 0,
            wrong: 0,
        }
    }

    /// The one position of a command that takes no more.
    pub fn single(game: &G, args: &GameArgs) -> Result<Case<G::Position>> {
        match (&args.position, &args.file) {
            _ if args.is_tree() => Ok(game.start()),
            (Some(text), _) => game.read(text, false).or_else(|bad| {
                fail(format_args!("--position, column {}: {}", bad.column, bad.reason))
            }),
            (None, None) => Ok(game.start()),
            (None, Some(path)) => {
                let mut suite = Suite::of_file(game, Input::open(path)?);
                match (suite.next_case()?, suite.next_case()?) {
                    (Some(case), None) if suite.bad_lines == 0 => Ok(case),
                    _ => fail(format_args!(
                        "this command takes a file with exactly one position, unlike {}",
                        path.display()
                    )),
                }
            }
        }
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// The next position. Bad lines on the way are reported, and passed over.
    pub fn next_case(&mut self) -> Result<Option<Case<G::Position>>> {
        let Some(file) = &mut self.file else { return Ok(self.single.take()) };
        self.bar.set_position(file.bytes_read);
        while let Some(line) = file.read_line()? {
            let (line, number) = (clean(&line), file.line_number);
            if line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';')).is_empty() {
                continue;
            }
            let message = match self.game.read(&line, true) {
                Ok(case) => {
                    self.positions += 1;
                    self.bar.set_message(format!("line {number}"));
                    return Ok(Some(Case { line: Some(number), ..case }));
                }
                Err(_) if self.positions + self.bad_lines == 0 && is_title(&line) => {
                    format!(
                        "note: {}, line {number}: taken for a title, and passed over",
                        file.name
                    )
                }
                Err(BadLine { column, reason }) => {
                    self.bad_lines += 1;
                    format!("error: {}, line {number}, column {column}: {reason}", file.name)
                }
            };
            self.bar.suspend(|| tell(message));
        }
        if self.positions == 0 {
            fail(format_args!("{} holds no position", file.name))
        } else {
            Ok(None)
        }
    }

    /// Counts a result that was held against an expectation.
    pub fn count(&mut self, met: Option<bool>) {
        self.right += u64::from(met == Some(true));
        self.wrong += u64::from(met == Some(false));
    }

    pub fn status(&self) -> Status {
        match (self.bad_lines, self.wrong) {
            (0, 0) => Status::Done,
            (0, _) => Status::Mismatch,
            _ => Status::BadInput,
        }
    }

    /// Ends a file with its summary. `effort` says what the work came to.
    pub fn finish(self, printer: &mut Printer, effort: &str) -> Result<Status> {
        self.bar.finish_and_clear();
        if self.is_file() {
            let mut summary = count(self.positions, "position");
            if self.right + self.wrong > 0 {
                summary += &format!(": {} as expected, {} not", self.right, self.wrong);
            }
            if self.bad_lines > 0 {
                summary += &format!("; {}", count(self.bad_lines, "bad line"));
            }
            printer.say(format_args!("{summary}. {effort}"))?;
        }
        Ok(self.status())
    }
}

/// How a result that was held against an expectation is shown to people.
pub fn verdict(met: Option<bool>, expected: Option<impl std::fmt::Display>) -> String {
    match (met, expected) {
        (Some(true), _) => "ok".into(),
        (Some(false), Some(expected)) => format!("WRONG, expected {expected}"),
        (None, Some(_)) => "unproven, so unchecked".into(),
        (_, None) => String::new(),
    }
}
