//! One line of a suite, and the faults that it can have.

use super::expected::{Expected, Scale, Score};
use crate::Repetitions;
use crate::game::Position;
pub(crate) use crate::games::movetext::is_start;
use crate::games::notation::{DASHES, History, ParseError, offset_in};

/// A position with its expected results: what a line of a suite holds. See
/// [`Game::suite_lines`](crate::cli::Game::suite_lines).
#[derive(Clone, Debug)]
#[must_use]
pub struct Case<P> {
    pub(crate) position: P,
    pub(crate) about: About,
}

/// All of a case but the position.
#[derive(Clone, Debug, Default)]
pub struct About {
    /// The position, as `--position` takes it.
    pub text: String,
    /// The position in a form that further moves can follow, if moves have led to it.
    pub(crate) history: Option<History>,
    pub expected: Expected,
    pub id: Option<String>,
    /// The case's line in the file.
    pub line: Option<u64>,
    /// What the line says that is not understood, and so not checked.
    pub passed_over: Vec<String>,
}

impl<P> Case<P> {
    /// A position with no expected results yet. `text` names it in the output.
    pub fn new(text: impl Into<String>, position: P) -> Self {
        Self { position, about: About { text: text.into(), ..About::default() } }
    }

    /// Expects this score under perfect play. A win counts as 1 and a loss as −1, unless the
    /// evaluator [scores finished games](crate::Evaluator::terminal).
    pub fn score(mut self, number: i64) -> Self {
        self.about.expected.score = Some(Score { number, scale: Scale::ANY_MARGIN });
        self
    }

    /// Adds an expected best move. If several are added, any of them is accepted.
    pub fn best_move(mut self, mv: &P::Move) -> Self
    where
        P: Position,
    {
        self.about.expected.best.push(format!("{mv:?}"));
        self
    }

    /// Expects `perft` to count this many paths of `depth` plies.
    pub fn perft(mut self, depth: u16, paths: u64) -> Self {
        self.about.expected.perft.push((depth, paths));
        self
    }

    /// Whether positions before this one count towards a repetition.
    pub(crate) fn has_past(&self) -> bool
    where
        P: Position,
    {
        self.position.repetitions().is_some_and(Repetitions::has_past)
    }
}

/// What is wrong with a line, and where.
#[derive(Debug)]
pub struct BadLine {
    /// How many lines further down it is, in a text of several.
    pub lines_down: usize,
    pub column: usize,
    pub reason: String,
}

pub type Read<P> = Result<Case<P>, BadLine>;

impl BadLine {
    /// A fault at `part`, which is a slice of `line`.
    pub fn at(line: &str, part: &str, reason: impl Into<String>) -> Self {
        ParseError::at(line, offset_in(line, part), reason).into()
    }

    /// Turns a fault of `part` into a fault of the `line` of which that is a slice.
    pub fn within(self, line: &str, part: &str) -> Self {
        let start = Self::at(line, part, self.reason);
        let column =
            if self.lines_down == 0 { start.column + self.column - 1 } else { self.column };
        Self { lines_down: start.lines_down + self.lines_down, column, ..start }
    }
}

impl From<ParseError> for BadLine {
    fn from(error: ParseError) -> Self {
        Self { lines_down: error.line() - 1, column: error.column(), reason: error.reason().into() }
    }
}

/// A case of which nothing is expected, from what a game's own parser made of `text`.
pub fn parsed<P>(text: &str, position: Result<P, ParseError>) -> Read<P> {
    Ok(Case::new(text.trim(), position?))
}

/// Reads `part` of `line` as a score on `scale`, such as `+18`, `−3` or `4.0`.
pub fn read_score(line: &str, part: &str, scale: Scale) -> Result<Score, BadLine> {
    let number = part.replace(DASHES, "-").replace(',', ".").parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0);
    let number =
        number.ok_or_else(|| BadLine::at(line, part, format!("{part:?} is not a whole number")))?;
    // Beyond 2^53 a float has lost digits.
    let most = scale.most().min(1 << 53);
    if number.abs() > most as f64 {
        let reason =
            format!("{part:?} is no score of this position, which is from -{most} to {most}");
        return Err(BadLine::at(line, part, reason));
    }
    Ok(Score { number: number as i64, scale })
}
