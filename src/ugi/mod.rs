//! The Universal Game Interface, by which a program runs an engine in another process. UCI is its
//! dialect for chess.

#[cfg(feature = "ugi")]
mod client;
#[cfg(feature = "ugi")]
mod process;
#[cfg(feature = "ugi")]
mod program;
#[cfg(any(feature = "chess", feature = "cli"))]
pub(crate) mod server;

use std::fmt::Debug;

#[cfg(feature = "ugi")]
pub use program::Program;

/// A move as the protocol writes it: its name, without the spaces that would split it.
fn word(mv: &impl Debug) -> String {
    format!("{mv:?}").split_whitespace().collect()
}

/// What `position` takes for the named `moves` after `opening`, which is in that form itself.
#[cfg(feature = "ugi")]
pub(crate) fn history(opening: &str, moves: &[String]) -> String {
    let keyword = if moves.is_empty() || opening.contains(" moves") { "" } else { " moves" };
    let text = opening.replace(['\n', '\r'], " ") + keyword;
    moves.iter().fold(text, |text, name| text + " " + &word(&format_args!("{name}")))
}
