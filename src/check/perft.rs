//! Counting move paths.

use crate::error::Error;
use crate::game::Position;
use crate::move_list::MoveList;

/// Counts the move paths of exactly `depth` plies: the usual test of a move generator. A game that
/// ends sooner adds nothing. A roll is a ply, and each of its outcomes a move. It recurses once for
/// each ply.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
///
/// assert_eq!(plyward::check::perft(&mut TicTacToe::new(), 3), 9 * 8 * 7);
/// ```
///
/// # Panics
/// If there is not enough memory for a list of moves at every ply.
pub fn perft<P: Position>(position: &mut P, depth: u16) -> u64 {
    try_perft(position, depth).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn try_perft<P: Position>(position: &mut P, depth: u16) -> Result<u64, Error> {
    let mut lists: Vec<_> = (0..depth).map(|_| MoveList::for_search()).collect();
    count(position, &mut lists).ok_or_else(|| {
        Error::Resources(format!("there is not enough memory for the moves of {depth} plies"))
    })
}

fn count<P: Position>(position: &mut P, lists: &mut [MoveList<P::Move>]) -> Option<u64> {
    let [moves, deeper @ ..] = lists else { return Some(1) };
    if position.outcome().is_some() {
        return Some(0);
    }
    moves.clear();
    position.moves(moves);
    if moves.has_overflowed() {
        return None;
    }
    if deeper.is_empty() {
        return Some(moves.len() as u64);
    }
    let below = |mv: &P::Move| {
        let undo = position.make(mv);
        let paths = count(position, deeper);
        position.unmake(mv, undo);
        paths
    };
    moves.iter().map(below).sum()
}
