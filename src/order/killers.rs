//! The killer heuristic.

use super::{Candidates, Feedback, MoveOrderer, Node, grown};
use crate::game::Position;

/// The killer heuristic: tries first the latest moves that caused a cutoff at the same ply, two by
/// default.
#[derive(Clone, Debug)]
pub struct Killers<M> {
    /// For each ply, `slots` killers, the latest first.
    killers: Vec<Option<M>>,
    slots: usize,
}

impl<M> Killers<M> {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self::with_slots(2)
    }

    /// Keeps this many killers for each ply. With 0 it orders nothing.
    pub fn with_slots(slots: u8) -> Self {
        Self { killers: Vec::new(), slots: slots.into() }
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
        let first = moves.node().ply() * self.slots;
        if let Some(killers) = self.killers.get(first..first + self.slots) {
            for killer in killers.iter().rev().flatten() {
                moves.promote(killer);
            }
        }
    }

    #[inline]
    fn only_promotes(&self, _depth: u16) -> bool {
        true
    }

    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let Some(mv) = result.cutoff().filter(|_| self.slots > 0) else { return };
        let (first, last) = (node.ply() * self.slots, (node.ply() + 1) * self.slots - 1);
        grown(&mut self.killers, last);
        // Each killer moves back a slot, as far as the one that held this move.
        let mut carried = Some(mv.clone());
        for slot in &mut self.killers[first..=last] {
            std::mem::swap(slot, &mut carried);
            if carried.as_ref().is_none_or(|killer| killer == mv) {
                break;
            }
        }
    }

    fn search_start(&mut self, _root: &P) {
        self.killers.clear();
    }

    fn clear(&mut self) {
        self.killers.clear();
    }
}
