//! Why a search, a comparison or a match could not be run or finished.

use std::fmt;

/// Why a search, a comparison or a match could not be run or finished. The position is always left
/// as it was given. `Debug` prints the message, so that `?` in `main` reads well.
///
/// A `path` holds the moves from the root to the position at fault, as `Debug` prints them.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The evaluator returned NaN.
    #[non_exhaustive]
    NotANumber {
        /// The moves from the root to the position.
        path: Vec<String>,
    },
    /// A position has no outcome, and no moves either.
    #[non_exhaustive]
    NoMoves {
        /// The moves from the root to the position.
        path: Vec<String>,
    },
    /// The evaluator's lower bound is above its upper bound, or either bound is NaN.
    #[non_exhaustive]
    InvalidBounds {
        /// The moves from the root to the position.
        path: Vec<String>,
    },
    /// A search that does not support chance reached a [chance node](crate::Position::is_chance).
    #[non_exhaustive]
    ChanceNode {
        /// The moves from the root to the position.
        path: Vec<String>,
    },
    /// A chance node has a probability outside 0 to 1, or its probabilities do not add up to 1.
    #[non_exhaustive]
    InvalidProbabilities {
        /// The moves from the root to the position.
        path: Vec<String>,
        /// What is wrong with the probabilities.
        reason: String,
    },
    /// A search that averages values found a value outside the bounds that it was given.
    #[non_exhaustive]
    OutOfRange {
        /// The moves from the root to the position.
        path: Vec<String>,
        /// The value, and the bounds.
        reason: String,
    },
    /// A setting is out of range, or would have no effect with the other settings. The text says which.
    Setting(String),
    /// The machine could not provide memory or a thread. The text says what was asked for.
    Resources(String),
    /// There is a time limit, and this platform has no clock: give one to [`Limits::time_source`](crate::Limits::time_source).
    NoClock,
    /// Another program has failed, and the text says how. In a match, that program loses the game.
    Forfeit(String),
    /// A contender could not be built, or its search failed.
    #[non_exhaustive]
    Search {
        /// The contender's name.
        contender: String,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// Two contenders that must agree found different values. Either their evaluators differ, which
    /// calls for a [`Match`](crate::lab::Match), or the game breaks a rule that [`check`](crate::check) can name.
    #[non_exhaustive]
    Disagreement {
        /// The position's number, from 0.
        trial: u64,
        /// Each contender's name, with the value that it found.
        values: [(String, String); 2],
    },
    /// A game of a match could not go on: an engine failed or gave an illegal move, or the game
    /// broke a rule.
    #[non_exhaustive]
    Game {
        /// The game's number in its pairing, from 0.
        game: u64,
        /// The contenders, the opening and the moves played, in words.
        place: String,
        /// What went wrong.
        reason: String,
    },
}

impl Error {
    pub(crate) fn setting(reason: impl Into<String>) -> Self {
        Self::Setting(reason.into())
    }

    /// Makes an error that of a contender.
    pub(crate) fn of_contender(name: &str) -> impl Fn(Self) -> Self {
        move |cause| Self::Search { contender: name.into(), cause: Box::new(cause) }
    }

    /// Notes that the fault lies below `mv`. The path is built while the search unwinds.
    pub(crate) fn prepend(&mut self, mv: &dyn fmt::Debug) {
        self.path_mut().into_iter().for_each(|path| path.insert(0, format!("{mv:?}")));
    }

    /// The moves that lead to a fault of the game or its evaluator.
    pub(crate) fn path_mut(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Self::NotANumber { path }
            | Self::NoMoves { path }
            | Self::InvalidBounds { path }
            | Self::ChanceNode { path }
            | Self::InvalidProbabilities { path, .. }
            | Self::OutOfRange { path, .. } => Some(path),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, path) = match self {
            Self::Setting(reason) | Self::Resources(reason) => return f.write_str(reason),
            Self::Forfeit(fault) => return write!(f, "the program {fault}"),
            Self::NoClock => {
                return f.write_str("a time limit needs a clock, and this platform has none: pass one to `Limits::time_source`");
            }
            Self::Search { contender, cause } => {
                return write!(f, "contender {contender}: {cause}");
            }
            Self::Disagreement { trial, values: [(first, expected), (second, found)] } => {
                return write!(
                    f,
                    "in trial {trial}, {first} found the value {expected}, but {second} found {found}. If their evaluators differ, let them play a `plyward::lab::Match`. If not, `plyward::check` can name the cause, often a wrong unmake or key"
                );
            }
            Self::Game { game, place, reason } => {
                return write!(f, "in game {game} of {place}: {reason}");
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

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
