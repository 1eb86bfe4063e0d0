//! Counting move paths.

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
pub fn perft<P: Position>(position: &mut P, depth: u16) -> u64 {
    let mut lists: Vec<_> = (0..depth).map(|_| MoveList::new()).collect();
    count(position, &mut lists)
}

fn count<P: Position>(position: &mut P, lists: &mut [MoveList<P::Move>]) -> u64 {
    let [moves, deeper @ ..] = lists else { return 1 };
    if position.outcome().is_some() {
        return 0;
    }
    moves.clear();
    position.moves(moves);
    if deeper.is_empty() {
        return moves.len() as u64;
    }
    let below = |mv: &P::Move| {
        let undo = position.make(mv);
        let paths = count(position, deeper);
        position.unmake(mv, undo);
        paths
    };
    moves.iter().map(below).sum()
}
