//! Numbers the leaves of a given tree, so that a list of pruned leaves can name what a picture shows.

use super::figure::{Figure, Sheet};
use crate::sort::sort_by;

impl Sheet {
    /// Numbers the leaves from 1 in the tree's own order, however the search ordered the moves.
    /// The sheet must hold a whole given tree. A leaf that is searched twice has one number.
    pub fn number_leaves(&mut self) {
        if !self.reaches_every_leaf() {
            return;
        }
        // Each entry holds all the searches of one position, as a probe shows only some of its moves.
        let (mut pending, mut leaves) = (vec![vec![0]], 0);
        while let Some(searches) = pending.pop() {
            let children = self.children_by_move(&searches);
            if children.is_empty() {
                leaves += 1;
                searches.iter().for_each(|&node| self.nodes[node].number = Some(leaves));
            }
            let by_move = children.chunk_by(|&a, &b| self.nodes[a].mv == self.nodes[b].mv);
            pending.extend(by_move.rev().map(<[usize]>::to_vec));
        }
    }

    /// A pass that was stopped lacks some leaves, and one that reduces or extends moves has other leaves.
    fn reaches_every_leaf(&self) -> bool {
        let is_regular = |node: &Figure| {
            let has_full_depth = usize::from(node.depth()) + node.ply == usize::from(self.depth());
            (node.visit.is_none() || has_full_depth) && node.is_leaf == node.children.is_empty()
        };
        self.nodes.len() > 1
            && self.nodes[0].result().is_some()
            && self.nodes.iter().all(is_regular)
    }

    /// A given tree's moves are the numbers of the children, so a shorter move comes first.
    fn children_by_move(&self, nodes: &[usize]) -> Vec<usize> {
        let key = |child: usize| (self.nodes[child].mv.len(), &self.nodes[child].mv);
        let mut children =
            Vec::from_iter(nodes.iter().flat_map(|&node| &self.nodes[node].children).copied());
        sort_by(&mut children, |&a, &b| key(a).cmp(&key(b)));
        children
    }
}
