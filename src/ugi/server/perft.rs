//! `go perft`, which counts move paths.

use std::io;

use super::control::Control;
use super::output::Output;
use crate::ugi::word;
use crate::{Position, check, legal_moves};

/// Answers `go perft` in the form that tools for finding faults in move generators read.
pub(super) fn divide(
    mut game: impl Position,
    depth: u16,
    control: &Control,
    output: &Output<'_>,
) -> io::Result<()> {
    let mut total = 0;
    for mv in legal_moves(&game) {
        let Some(paths) = paths_after(&mut game, &mv, depth - 1, control) else {
            return output.send("info string perft was stopped");
        };
        output.send(format_args!("{}: {paths}", word(&mv)))?;
        total += paths;
    }
    output.send(format_args!("\nNodes searched: {total}"))
}

/// Counts in pieces small enough for `stop` to be heard.
fn paths_after<P: Position>(
    game: &mut P,
    mv: &P::Move,
    depth: u16,
    control: &Control,
) -> Option<u64> {
    let undo = game.make(mv);
    let paths = match depth {
        0..=2 => Some(check::perft(game, depth)),
        _ if control.is_stopped() => None,
        _ => legal_moves(game).iter().map(|mv| paths_after(game, mv, depth - 1, control)).sum(),
    };
    game.unmake(mv, undo);
    paths
}
