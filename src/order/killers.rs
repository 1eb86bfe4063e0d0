//! The killer heuristic.

use super::{Candidates, Feedback, MoveOrderer, Node, grown};
use crate::game::Position;

/// Tries first the last two moves that caused a cutoff at the same ply.
#[derive(Clone, Debug)]
pub struct Killers<M> {
    /// For each ply, the latest killer and the one before it.
    plies: Vec<[Option<M>; 2]>,
}

impl<M> Killers<M> {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self { plies: Vec::new() }
    }
}

impl<M> Default for Killers<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> MoveOrderer<P> for Killers<P::Move> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if let Some(killers) = self.plies.get(moves.node().ply()) {
            for killer in killers.iter().rev().flatten() {
                moves.promote(killer);
            }
        }
    }

    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        if let Some(mv) = result.cutoff() {
            let [latest, earlier] = grown(&mut self.plies, node.ply());
            if latest.as_ref() != Some(mv) {
                *earlier = latest.replace(mv.clone());
            }
        }
    }

    fn search_start(&mut self, _root: &P) {
        self.plies.clear();
    }

    fn clear(&mut self) {
        self.plies.clear();
    }
}
