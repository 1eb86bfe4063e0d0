//! Why a comparison failed.

use std::fmt;

/// Why a comparison failed. `Debug` prints the message, so that `?` in `main` reads well.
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
    /// Two contenders that must agree found different values: the game or its evaluator breaks a
    /// rule, which [`check`](crate::check) can name.
    #[non_exhaustive]
    Disagreement {
        /// The position's number, from 0.
        trial: u64,
        /// Each contender's name, with the value that it found.
        values: [(String, String); 2],
    },
    /// The comparison cannot be made as it was set up. The text says why.
    Setup(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search { contender, cause } => write!(f, "contender {contender}: {cause}"),
            Self::Disagreement { trial, values: [(first, expected), (second, found)] } => {
                write!(
                    f,
                    "in trial {trial}, {first} found the value {expected}, but {second} found {found}; `plyward::check` can name the cause, often a wrong unmake or key"
                )
            }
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
