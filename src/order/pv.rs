//! Principal-variation reordering.

use super::{Candidates, Iteration, MoveOrderer};
use crate::game::Position;

/// After each iteration, brings each move of the principal variation to the front of its node's
/// list. The other moves keep their order, and earlier promotions stay.
///
/// This gives the same node counts as physically reordering a stored tree, without touching the
/// game. The orderer needs iterative deepening to do anything.
#[derive(Clone, Debug)]
pub struct PvFirst<M> {
    /// The nodes that some principal variation has passed through, the root first. Each lists its
    /// promoted moves, latest last, with the node that the move leads to.
    nodes: Vec<Vec<(M, usize)>>,
}

impl<M> PvFirst<M> {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self { nodes: vec![Vec::new()] }
    }
}

impl<M> Default for PvFirst<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> MoveOrderer<P> for PvFirst<P::Move> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        let promoted = moves.node().path().iter().try_fold(&self.nodes[0], |node, step| {
            node.iter().find(|(mv, _)| mv == step).map(|&(_, next)| &self.nodes[next])
        });
        for (mv, _) in promoted.into_iter().flatten() {
            moves.promote(mv);
        }
    }

    #[inline]
    fn only_promotes(&self, _depth: u16) -> bool {
        true
    }

    fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
        let mut node = 0;
        for step in iteration.pv() {
            let next = match self.nodes[node].iter().position(|(mv, _)| mv == step) {
                Some(place) => self.nodes[node].remove(place).1,
                None => {
                    self.nodes.push(Vec::new());
                    self.nodes.len() - 1
                }
            };
            self.nodes[node].push((step.clone(), next));
            node = next;
        }
    }

    fn search_start(&mut self, _root: &P) {
        *self = Self::new();
    }

    fn clear(&mut self) {
        *self = Self::new();
    }
}
