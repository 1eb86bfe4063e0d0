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
        let count = self.nodes.len();
        let moves: Vec<Vec<usize>> = (0..count).map(|node| self.children_by_move(node)).collect();
        let is_same_move = |&a: &usize, &b: &usize| self.nodes[a].mv == self.nodes[b].mv;
        let mut leaves_below = vec![1; count];
        for node in (0..count).rev().filter(|&node| !moves[node].is_empty()) {
            let searches = moves[node].chunk_by(is_same_move);
            leaves_below[node] = searches.map(|searches| leaves_below[searches[0]]).sum();
        }
        let mut first_leaf = vec![1; count];
        for node in 0..count {
            let mut next = first_leaf[node];
            for searches in moves[node].chunk_by(is_same_move) {
                searches.iter().for_each(|&child| first_leaf[child] = next);
                next += leaves_below[searches[0]];
            }
        }
        for (node, number) in self.nodes.iter_mut().zip(first_leaf) {
            node.number = node.children.is_empty().then_some(number);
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
    fn children_by_move(&self, node: usize) -> Vec<usize> {
        let key = |child: usize| (self.nodes[child].mv.len(), &self.nodes[child].mv);
        let mut children = self.nodes[node].children.clone();
        sort_by(&mut children, |&a, &b| key(a).cmp(&key(b)));
        children
    }
}
