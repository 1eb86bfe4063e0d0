//! The countermove heuristic.

use super::{Candidates, Feedback, MoveOrderer, Node, grown, slot_of};
use crate::game::Position;

/// The countermove heuristic: tries first the move that last refuted the move just played.
#[derive(Clone, Debug)]
pub struct Countermove<M> {
    replies: Vec<Option<M>>,
}

impl<M> Countermove<M> {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self { replies: Vec::new() }
    }
}

impl<M> Default for Countermove<M> {
    fn default() -> Self {
        Self::new()
    }
}

fn slot_of_previous<P: Position>(node: &Node<'_, P>) -> Option<usize> {
    node.path().last().map(|previous| slot_of(node.position(), previous))
}

impl<P: Position> MoveOrderer<P> for Countermove<P::Move> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if let Some(Some(reply)) =
            slot_of_previous(&moves.node()).and_then(|slot| self.replies.get(slot))
        {
            moves.promote(reply);
        }
    }

    #[inline]
    fn only_promotes(&self, _depth: u16) -> bool {
        true
    }

    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        if let (Some(slot), Some(reply)) = (slot_of_previous(node), result.cutoff()) {
            *grown(&mut self.replies, slot) = Some(reply.clone());
        }
    }

    fn clear(&mut self) {
        self.replies.clear();
    }
}
