//! Why a comparison or a match failed.

use std::fmt;

/// Why a comparison or a match failed. `Debug` prints the message, so that `?` in `main` reads well.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A contender could not be built, or its search failed.
    #[non_exhaustive]
    Search {
        /// The contender's name.
        contender: String,
        /// What went wrong.
        cause: crate::Error,
    },
    /// Two contenders that must agree found different values. Either their evaluators differ, which
    /// calls for a [`Match`](super::Match), or the game breaks a rule that [`check`](crate::check) can name.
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
    /// The comparison or the match cannot be made as it was set up. The text says why.
    Setup(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search { contender, cause } => write!(f, "contender {contender}: {cause}"),
            Self::Disagreement { trial, values: [(first, expected), (second, found)] } => {
                write!(
                    f,
                    "in trial {trial}, {first} found the value {expected}, but {second} found {found}. If their evaluators differ, let them play a `plyward::lab::Match`. If not, `plyward::check` can name the cause, often a wrong unmake or key"
                )
            }
            Self::Game { game, place, reason } => write!(f, "in game {game} of {place}: {reason}"),
            Self::Setup(reason) => f.write_str(reason),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
