//! The history heuristic.

use super::{Candidates, Feedback, MoveOrderer, Node, grown, slot_of};
use crate::game::Position;
use crate::score::Bound;

/// The history heuristic: ranks moves by how they have done anywhere in the tree, for the same
/// player.
///
/// A node's best move gains the square of the remaining depth, and the moves that were tried before
/// it lose the same amount. Every new search halves the totals.
#[derive(Clone, Debug, Default)]
pub struct History {
    totals: Vec<i64>,
}

impl History {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<P: Position> MoveOrderer<P> for History {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        moves.rank_by(|position, mv| self.totals.get(slot_of(position, mv)).copied().unwrap_or(0));
    }

    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        if result.bound() == Bound::Upper {
            return;
        }
        let weight = i64::from(node.depth()).pow(2);
        *grown(&mut self.totals, slot_of(node.position(), result.best())) += weight;
        for mv in result.searched().take_while(|&mv| mv != result.best()) {
            *grown(&mut self.totals, slot_of(node.position(), mv)) -= weight;
        }
    }

    fn search_start(&mut self, _root: &P) {
        self.totals.iter_mut().for_each(|total| *total /= 2);
    }

    fn clear(&mut self) {
        self.totals.clear();
    }
}
