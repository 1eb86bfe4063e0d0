//! The Universal Game Interface, by which a program runs an engine in another process. UCI is the
//! equivalent for chess.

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
use crate::{Position, legal_moves, notation::MoveNames};
#[cfg(feature = "ugi")]
pub use program::Program;

/// A move as the protocol writes it: its name without spaces, but for a `_` between letters or digits.
fn word(mv: &impl Debug) -> String {
    format!("{mv:?}").split_whitespace().fold(String::new(), |word, part| {
        let joins =
            word.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric);
        word + if joins { "_" } else { "" } + part
    })
}

/// The legal move that `text` names, as the protocol writes it or as `names` can read it.
#[cfg(feature = "ugi")]
pub(crate) fn read_move<P: Position>(
    names: &MoveNames<P>,
    position: &P,
    text: &str,
) -> Result<P::Move, String> {
    if let Some(mv) = legal_moves(position).into_iter().find(|mv| word(mv) == text) {
        return Ok(mv);
    }
    match names.first_move(position, text, text).map_err(|bad| bad.reason().to_string())? {
        (mv, "") => Ok(mv),
        _ => Err(format!("{text:?} is more than one move")),
    }
}

/// What `position` takes for the named `moves` after `opening`, which is in that form itself.
#[cfg(feature = "ugi")]
pub(crate) fn history(opening: &str, moves: &[String]) -> String {
    let keyword = if moves.is_empty() || opening.contains(" moves") { "" } else { " moves" };
    let text = opening.replace(['\n', '\r'], " ") + keyword;
    moves.iter().fold(text, |text, name| text + " " + &word(&format_args!("{name}")))
}
