//! The Universal Game Interface, by which a program runs an engine in another process. UCI is its
//! dialect for chess.

pub(crate) mod server;

use std::fmt::Debug;

/// A move as the protocol writes it: its name, without the spaces that would split it.
fn word(mv: &impl Debug) -> String {
    format!("{mv:?}").split_whitespace().collect()
}
