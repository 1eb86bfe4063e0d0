//! How a command ends.

use std::fmt::Display;
use std::io;

/// The exit status. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Mismatch = 1,
    BadInput = 2,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// Whoever reads the output has heard enough.
    ClosedPipe,
    Message(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

pub fn fail<T>(message: impl Display) -> Result<T> {
    Err(Failure::Message(message.to_string()))
}

/// Refuses `flag` if it was given, since a flag is never silently ignored.
pub fn refuse(given: bool, flag: &str, because: impl Display) -> Result<()> {
    if given { fail(format_args!("{flag} {because}")) } else { Ok(()) }
}

/// Lets a command end with its own status and messages after its reader has gone.
pub fn despite_closed_pipe(printed: Result<()>) -> Result<()> {
    if matches!(printed, Err(Failure::ClosedPipe)) { Ok(()) } else { printed }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Message(error.to_string())
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<Failure> for crate::Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Message(reason) => Self::Setting(reason),
            Failure::ClosedPipe => Self::setting("the output was closed"),
        }
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Message(error.to_string())
    }
}
