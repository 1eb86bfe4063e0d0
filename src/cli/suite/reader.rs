//! The positions that a command works through: one, or a file of them.

use indicatif::ProgressBar;

use super::file::SuiteFile;
use crate::cli::erased::notation;
use crate::cli::erased::variant::{AnyCase, Variant};
use crate::cli::failure::{Result, Status, despite_closed_pipe, fail};
use crate::cli::formats::case::{About, BadLine};
use crate::cli::formats::records;
use crate::cli::io::input::Input;
use crate::cli::io::interrupt;
use crate::cli::io::output::{Printer, count, progress_bar, tell};

/// Hands out the positions one at a time, and keeps count of how they fare.
pub struct Suite {
    file: Option<SuiteFile>,
    is_spent: bool,
    pub bar: ProgressBar,
    right: u64,
    wrong: u64,
    /// The positions that were read, and that the command could do nothing with.
    unfit: u64,
}

impl Suite {
    pub fn open(game: &Variant<'_>) -> Result<Self> {
        // The text of a tree is no suite.
        let path = if game.trees.is_none() { game.args.file.as_deref() } else { None };
        let input = path.map(Input::open).transpose()?;
        let bar = input.as_ref().map_or(ProgressBar::hidden(), |input| progress_bar(input.size));
        let file = input.map(SuiteFile::new);
        Ok(Self { file, is_spent: false, bar, right: 0, wrong: 0, unfit: 0 })
    }

    /// The one position of a command that takes no more.
    pub fn single(game: &Variant<'_>) -> Result<AnyCase> {
        let mut suite = Self::open(game)?;
        match (suite.next_case(game)?, suite.next_case(game)?) {
            (Some(case), None) if suite.status() == Status::Done => Ok(case),
            _ => {
                let name = suite.file.map_or(String::new(), |file| file.input().name.clone());
                fail(format_args!(
                    "this command takes a file with exactly one position, unlike {name}"
                ))
            }
        }
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// The next position. Bad lines on the way are reported, and passed over.
    pub fn next_case(&mut self, game: &Variant<'_>) -> Result<Option<AnyCase>> {
        let start = &game.start.position;
        if let Some(file) = &mut self.file {
            self.bar.set_position(file.input().bytes_read);
            let may_wait = file.input().size.is_none();
            let report = |message| self.bar.suspend(|| tell(message));
            let mut read = || file.next_case(start, game.info.gather, &report);
            let case = if may_wait { interrupt::idly(read) } else { read() }?;
            self.bar.set_message(format!("line {}", file.input().line_number));
            return Ok(case);
        }
        if std::mem::replace(&mut self.is_spent, true) {
            return Ok(None);
        }
        let (Some(text), None) = (&game.args.position, &game.trees) else {
            return Ok(Some(game.start.clone()));
        };
        let text = &game.info.gather.map_or(text.clone(), |_| records::without_comments(text));
        let has_operations = text.contains(';') && !game.info.has_own_lines;
        let read = if has_operations { notation::line } else { notation::position };
        let case = read(start, text).or_else(|BadLine { lines_down, column, reason }| {
            let line = if text.contains('\n') {
                format!("line {}, ", lines_down + 1)
            } else {
                String::new()
            };
            fail(format_args!("--position, {line}column {column}: {reason}"))
        })?;
        for thing in &case.about.passed_over {
            tell(format_args!("note: --position: {thing} is not checked"));
        }
        Ok(Some(case))
    }

    /// Counts a result that was held against an expectation.
    pub fn count(&mut self, met: Option<bool>) {
        self.right += u64::from(met == Some(true));
        self.wrong += u64::from(met == Some(false));
    }

    /// Reports a position that the command can do nothing with.
    pub fn reject(&mut self, about: &About, reason: &str) {
        self.unfit += 1;
        let place = match self.file.as_ref().zip(about.line) {
            Some((file, line)) => format!("{}, line {line}: ", file.input().name),
            None => String::new(),
        };
        self.bar.suspend(|| tell(format_args!("error: {place}{reason}")));
    }

    fn bad_lines(&self) -> u64 {
        self.unfit + self.file.as_ref().map_or(0, |file| file.bad_lines)
    }

    pub fn status(&self) -> Status {
        match (self.bad_lines(), self.wrong) {
            (0, 0) => Status::Done,
            (0, _) => Status::Mismatch,
            _ => Status::BadInput,
        }
    }

    /// The status of a command that has `worked` through the suite. What was seen before the reader
    /// left still counts.
    pub fn conclude(&self, worked: Result<()>) -> Result<Status> {
        despite_closed_pipe(worked).map(|()| self.status())
    }

    /// Ends a file with its summary. `effort` says what the work came to.
    pub fn summarize(&self, printer: &mut Printer, effort: &str) -> Result<()> {
        self.bar.finish_and_clear();
        let Some(file) = &self.file else { return Ok(()) };
        let mut summary = count(file.positions, "position");
        if self.right + self.wrong > 0 {
            summary += &format!(": {} as expected, {} not", self.right, self.wrong);
        }
        if self.bad_lines() > 0 {
            summary += &format!("; {}", count(self.bad_lines(), "bad line"));
        }
        printer.say(format!("{summary}. {effort}").trim_end())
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
