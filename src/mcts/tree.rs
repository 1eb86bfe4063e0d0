//! The nodes of one thread's tree, in one list that keeps to a byte budget.

use std::ops::Range;

use super::scale::Scale;
use super::tally::{Tally, Verdict};
use crate::memory;

/// The root is the first node. Every node's children stand together, somewhere after it.
pub(super) const ROOT: usize = 0;
const UNMARKED: u32 = u32::MAX;
const FIRST_CAPACITY: usize = 1 << 10;

/// A move, and the position after it. The fields of its tally stand loose, which saves padding.
pub(super) struct Node<M> {
    /// The move that leads here. At the root it means nothing.
    pub mv: M,
    visits: u64,
    mean: f64,
    /// The plies of the node's proof, or 0 if there is none.
    proof: u16,
    pub is_chance: bool,
    /// The position's key, once it has children.
    key: u64,
    first_child: u32,
    child_count: u32,
    /// Set only while the tree is being cut down: where this node's parent has moved to.
    parent: u32,
}

impl<M> Node<M> {
    fn new(mv: M) -> Self {
        Self {
            mv,
            visits: 0,
            mean: 0.0,
            proof: 0,
            is_chance: false,
            key: 0,
            first_child: 0,
            child_count: 0,
            parent: UNMARKED,
        }
    }

    #[inline]
    pub fn tally(&self) -> Tally {
        let proof = (self.proof > 0).then_some(self.proof);
        Tally { visits: self.visits, mean: self.mean, proof }
    }

    #[inline]
    pub fn add(&mut self, verdict: Verdict) {
        let mut tally = self.tally();
        tally.add(verdict);
        (self.visits, self.mean, self.proof) = (tally.visits, tally.mean, tally.proof.unwrap_or(0));
    }

    /// The places of the node's children: none for a leaf.
    #[inline]
    pub fn children(&self) -> Range<usize> {
        let first = self.first_child as usize;
        first..first + self.child_count as usize
    }
}

/// What a thread keeps from one search to the next.
pub(super) struct Tree<M> {
    pub nodes: Vec<Node<M>>,
    pub scale: Scale,
    most_nodes: usize,
    /// Whether the root lacks some of its position's moves, and so cannot stand for it again.
    pub is_restricted: bool,
}

impl<M: Clone> Tree<M> {
    pub fn new(bytes: usize, scale: Scale) -> Self {
        let most_nodes = (bytes / size_of::<Node<M>>()).min(UNMARKED as usize);
        Self { nodes: Vec::new(), scale, most_nodes, is_restricted: false }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<M>>()
    }

    #[inline]
    pub fn children(&self, node: usize) -> &[Node<M>] {
        &self.nodes[self.nodes[node].children()]
    }

    /// Starts afresh, with a root that has no children yet.
    pub fn plant(&mut self, any_move: M) {
        self.nodes.clear();
        if self.has_room(1) {
            self.nodes.push(Node::new(any_move));
        }
    }

    /// Makes room for `more` nodes, if the budget and the machine allow it.
    #[inline]
    pub fn has_room(&mut self, more: usize) -> bool {
        let needed = self.nodes.len() + more;
        needed <= self.most_nodes && (needed <= self.nodes.capacity() || self.grow(needed))
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> bool {
        let (len, capacity) = (self.nodes.len(), self.nodes.capacity());
        let wanted = needed.max(2 * capacity).max(FIRST_CAPACITY).min(self.most_nodes);
        let has_grown = memory::can_hold::<Node<M>>(wanted)
            && self.nodes.try_reserve_exact(wanted - len).is_ok();
        if !has_grown {
            self.most_nodes = capacity;
        }
        has_grown
    }

    /// Gives a leaf its children, for which there must be room.
    pub fn expand(&mut self, leaf: usize, moves: &[M], key: u64, is_chance: bool) {
        let first = self.nodes.len() as u32;
        self.nodes.extend(moves.iter().cloned().map(Node::new));
        let node = &mut self.nodes[leaf];
        (node.first_child, node.child_count) = (first, moves.len() as u32);
        (node.key, node.is_chance) = (key, is_chance);
    }

    /// The most visited node that has children and this key.
    pub fn find(&self, key: u64) -> Option<usize> {
        let nodes = self.nodes.iter().enumerate().skip(self.is_restricted.into());
        let found = nodes.filter(|(_, node)| node.key == key && node.child_count > 0);
        found.max_by_key(|(_, node)| node.visits).map(|(place, _)| place)
    }

    /// Makes `root` the root, and drops all that is not below it. The nodes keep their order and
    /// close up in place, so this needs no memory beyond the budget.
    pub fn cut_down_to(&mut self, root: usize) {
        if root == ROOT {
            return;
        }
        let (nodes, mut kept) = (&mut self.nodes, 0);
        for place in root..nodes.len() {
            match std::mem::replace(&mut nodes[place].parent, UNMARKED) {
                UNMARKED if place != root => continue,
                UNMARKED => {}
                parent => {
                    let first_child = &mut nodes[parent as usize].first_child;
                    *first_child = (*first_child).min(kept);
                }
            }
            let children = nodes[place].children();
            nodes[children].iter_mut().for_each(|child| child.parent = kept);
            nodes.swap(kept as usize, place);
            kept += 1;
        }
        nodes.truncate(kept as usize);
    }
}
