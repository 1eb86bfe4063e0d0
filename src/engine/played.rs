//! Makes a move for the position and the evaluator alike.

use crate::eval::Evaluator;
use crate::game::Position;

/// A move that has been made, and is still to be taken back.
pub(crate) struct Played<P: Position> {
    undo: P::Undo,
    /// Whether values change sign across it. They do not across an extra turn.
    pub turn_passed: bool,
}

impl<P: Position> Played<P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make(evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) -> Self {
        let mover = position.turn();
        evaluator.push(position, mv);
        let undo = position.make(mv);
        Self { undo, turn_passed: position.turn() != mover }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_back(self, evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) {
        position.unmake(mv, self.undo);
        evaluator.pop(position, mv);
    }
}
