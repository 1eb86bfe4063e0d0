//! Why a search could not be run or finished.

use std::fmt;

/// Why a search could not be run or finished. The position is always left as it was given.
///
/// A `path` holds the moves from the root to the position at fault, as `Debug` prints them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The evaluator returned NaN.
    #[non_exhaustive]
    NotANumber {
        /// The moves that lead there.
        path: Vec<String>,
    },
    /// A position has no outcome, and no moves either.
    #[non_exhaustive]
    NoMoves {
        /// The moves that lead there.
        path: Vec<String>,
    },
    /// The evaluator's lower bound is above its upper bound, or one of them is NaN.
    #[non_exhaustive]
    InvalidBounds {
        /// The moves that lead there.
        path: Vec<String>,
    },
    /// A search that knows no chance has met a [chance node](crate::Position::is_chance).
    #[non_exhaustive]
    ChanceNode {
        /// The moves that lead there.
        path: Vec<String>,
    },
    /// A chance node has a probability that is not from 0 to 1, or they do not add up to 1.
    #[non_exhaustive]
    InvalidProbabilities {
        /// The moves that lead there.
        path: Vec<String>,
        /// What is wrong with them.
        reason: String,
    },
    /// A search that averages values has met one that lies outside the bounds that it was given.
    #[non_exhaustive]
    OutOfRange {
        /// The moves that lead there.
        path: Vec<String>,
        /// The value, and the bounds.
        reason: String,
    },
    /// A setting is out of range, or would have no effect beside the others. The text says which.
    Setting(String),
    /// The machine could not provide memory or a thread. The text says what was asked for.
    Resources(String),
    /// There is a time limit, and this platform has no clock: give one to [`Limits::clock`](crate::Limits::clock).
    NoClock,
}

impl Error {
    pub(crate) fn setting(reason: impl Into<String>) -> Self {
        Self::Setting(reason.into())
    }

    /// Notes that the fault lies below `mv`. The path is built while the search unwinds.
    pub(crate) fn prepend(&mut self, mv: &dyn fmt::Debug) {
        if let Self::NotANumber { path }
        | Self::NoMoves { path }
        | Self::InvalidBounds { path }
        | Self::ChanceNode { path }
        | Self::InvalidProbabilities { path, .. }
        | Self::OutOfRange { path, .. } = self
        {
            path.insert(0, format!("{mv:?}"));
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, path) = match self {
            Self::Setting(reason) | Self::Resources(reason) => return f.write_str(reason),
            Self::NoClock => {
                return f.write_str("a time limit needs a clock, and this platform has none: pass one to `Limits::clock`");
            }
            Self::NotANumber { path } => ("the evaluator returned NaN", path),
            Self::NoMoves { path } => (
                "a position has neither an outcome nor a move (a pass must be listed as a move)",
                path,
            ),
            Self::InvalidBounds { path } => ("the evaluator's bounds are crossed or NaN", path),
            Self::ChanceNode { path } => ("alpha-beta cannot search the chance node", path),
            Self::InvalidProbabilities { path, reason } | Self::OutOfRange { path, reason } => {
                (reason.as_str(), path)
            }
        };
        if path.is_empty() {
            write!(f, "{cause} at the root")?;
        } else {
            write!(f, "{cause} after the moves {}", path.join(" "))?;
        }
        match self {
            Self::ChanceNode { .. } => f.write_str(
                ": use `Expectimax`, which in a command is --algorithm expectimax, star1 or star2 (see `Game::chance`)",
            ),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
