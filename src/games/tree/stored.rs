//! A tree held in memory.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::TreeNode;
use crate::games::fold_key;
use crate::rank::Rank;
use crate::score::holds_fractions;
use crate::{Error, Player, Position, Score};
#[cfg(feature = "draw")]
use crate::{lab::draw::Annotation, lab::draw::Drawing, number::Number, observe::Trace};

/// The most nodes that a stored [`Tree`] may have.
pub(super) const MAX_STORED_NODES: u64 = 100_000_000;

pub(super) const NO_PARENT: u32 = u32::MAX;
const NO_ESTIMATE: u32 = 1 << 31;
const CHANCE: u32 = 1 << 30;

/// One node. Its children lie side by side.
#[derive(Debug)]
pub(super) struct StoredNode<S> {
    /// For the player to move here.
    pub estimate: S,
    pub parent: u32,
    pub first_child: u32,
    /// The number of children, [`NO_ESTIMATE`] and [`CHANCE`].
    count_and_flags: u32,
    /// The best move and the bound that a search recorded, or 0.
    pub pv: AtomicU32,
}

const _: () = assert!(size_of::<StoredNode<f64>>() <= 24);

impl<S: Score> StoredNode<S> {
    pub fn new(estimate: Option<S>, parent: u32) -> Self {
        let count_and_flags = if estimate.is_some() { 0 } else { NO_ESTIMATE };
        Self {
            estimate: estimate.unwrap_or(S::zero()),
            parent,
            first_child: 0,
            count_and_flags,
            pv: AtomicU32::new(0),
        }
    }

    pub fn set_children(&mut self, first: usize, count: usize) {
        self.first_child = first as u32;
        self.count_and_flags |= count as u32;
    }

    #[inline]
    pub fn child_count(&self) -> u32 {
        self.count_and_flags & !(NO_ESTIMATE | CHANCE)
    }

    pub fn children(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.child_count()) as usize
    }

    pub fn has_estimate(&self) -> bool {
        self.count_and_flags & NO_ESTIMATE == 0
    }

    pub fn make_chance(&mut self) {
        self.count_and_flags |= CHANCE;
    }

    /// A tree of integers has no chance nodes, and so its search pays nothing for them.
    #[inline]
    pub fn is_chance(&self) -> bool {
        holds_fractions::<S>() && self.count_and_flags & CHANCE != 0
    }
}

impl<S: Copy> Clone for StoredNode<S> {
    fn clone(&self) -> Self {
        Self { pv: AtomicU32::new(self.pv.load(Relaxed)), ..*self }
    }
}

/// A game tree in memory, at no more than 24 bytes a node. Search it from its [`root`](Self::root).
///
/// A tree comes from [`Synthetic::store`](super::Synthetic::store), or from text: see
/// [`TextFormat`](super::TextFormat).
///
/// ```
/// use plyward::games::tree::Tree;
///
/// let mut tree: Tree<i32> = "[[3,12,8],B=2:[2,4]]".parse()?;
/// assert_eq!((tree.height(), tree.leaf_count()), (2, 5));
/// assert!(tree.promote(&[2, 2]));
/// assert_eq!(tree.to_string(), "[B=2:[4,2],[3,12,8]]");
/// # Ok::<(), plyward::games::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree<S: Score> {
    pub(super) records: Vec<StoredNode<S>>,
    pub(super) root: u32,
    pub(super) height: u16,
    /// The nodes' keys count on from this hash of the whole tree, so that no other tree shares them.
    pub(super) first_key: u64,
    pub(super) labels: BTreeMap<u32, Box<str>>,
    /// The probabilities that the text gave to the children of chance nodes. The others have even odds.
    pub(super) probabilities: BTreeMap<u32, f64>,
}

impl<S: Score> Tree<S> {
    /// The root, which is also the position to search.
    #[inline]
    pub fn root(&self) -> TreeNode<'_, S> {
        TreeNode::new(self, self.root, (0, 0))
    }

    /// The depth of the deepest leaf.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// The number of nodes, leaves included.
    pub fn node_count(&self) -> u64 {
        self.records.len() as u64
    }

    /// The number of leaves.
    pub fn leaf_count(&self) -> u64 {
        self.records.iter().filter(|record| record.child_count() == 0).count() as u64
    }

    /// Whether every node below the root has an estimate, so that a search can stop at any depth.
    pub fn has_estimates(&self) -> bool {
        self.records.iter().all(|record| record.has_estimate() || record.parent == NO_PARENT)
    }

    /// Whether the tree has a chance node, and so needs an [`Expectimax`](crate::Expectimax).
    pub fn has_chance(&self) -> bool {
        self.records.iter().any(StoredNode::is_chance)
    }

    /// The range from the lowest score in the tree to the highest, for the root player. These are the
    /// utilities that an [`Expectimax`](crate::Expectimax) needs.
    pub fn score_range(&self) -> RangeInclusive<S> {
        let (mut pending, mut range) = (vec![self.root()], None);
        while let Some(node) = pending.pop() {
            if let Some(score) = node.estimate() {
                let score = if node.turn() == Player::First { score } else { S::zero() - score };
                let (least, most) = range.get_or_insert((score, score));
                *least = if score < *least { score } else { *least };
                *most = if score > *most { score } else { *most };
            }
            pending.extend(node.children());
        }
        range.map_or(S::zero()..=S::zero(), |(least, most)| least..=most)
    }

    /// The width, if all leaves are equally deep and all other nodes have that many children.
    pub fn uniform_width(&self) -> Option<u32> {
        let width = self.root().record().child_count();
        let equally_wide =
            self.records.iter().all(|record| [0, width].contains(&record.child_count()));
        let full = u64::from(width).checked_pow(self.height.into()) == Some(self.leaf_count());
        (width > 0 && equally_wide && full).then_some(width)
    }

    /// Draws a search of this tree with its labels, and with the pruned part too, in grey.
    #[cfg(feature = "draw")]
    pub fn drawing<T: Score>(&self, trace: &Trace<u32, T>, pv: &[u32]) -> Drawing {
        Drawing::annotated(trace, pv, &self.root(), true, &mut |node, _| Annotation {
            label: node.label().map(String::from),
            board: None,
            given: node.estimate().map(Number::of),
        })
    }

    /// Physically moves each node of a line from the root to the front of its siblings, which keep
    /// their order. Returns `false`, and changes nothing, if the tree has no such line.
    pub fn promote(&mut self, line: &[u32]) -> bool {
        if line.iter().try_fold(self.root(), |node, &number| node.child(number)).is_none() {
            return false;
        }
        // The nodes change places, and so must all change their keys.
        self.first_key = fold_key(line.iter().map(|&number| number.into()).chain([self.first_key]));
        let mut parent = self.root as usize;
        for &number in line {
            let first = self.records[parent].first_child;
            let moved = first..first + number;
            self.records[first as usize..moved.end as usize].rotate_right(1);
            rotate_keys(&mut self.labels, moved.clone());
            rotate_keys(&mut self.probabilities, moved.clone());
            moved.for_each(|index| self.adopt_children(index as usize));
            TreeNode::new(self, parent as u32, (0, 0)).renumber_pv(number);
            parent = first as usize;
        }
        true
    }

    /// Points a node's children at it, after it has come to rest at `index`.
    pub(super) fn adopt_children(&mut self, index: usize) {
        for child in self.records[index].children() {
            self.records[child].parent = index as u32;
        }
    }

    /// A hash of the shape, the scores and the odds.
    pub(super) fn content_key(&self) -> u64 {
        let nodes = self.records.iter().flat_map(|record| {
            let shape = u64::from(record.first_child) << 32 | u64::from(record.count_and_flags);
            let score = Rank::of_score(record.estimate).map_or(0, |rank| rank.bits());
            [shape, score as u64, (score >> 64) as u64]
        });
        let odds =
            self.probabilities.iter().flat_map(|(&node, odds)| [node.into(), odds.to_bits()]);
        fold_key(nodes.chain(odds))
    }

    pub(super) fn empty() -> Self {
        let (labels, probabilities) = (BTreeMap::new(), BTreeMap::new());
        Self { records: Vec::new(), root: 0, height: 0, first_key: 0, labels, probabilities }
    }

    /// Makes room for `more` nodes, or says why it cannot.
    pub(super) fn reserve(&mut self, more: usize) -> Result<(), Error> {
        let total = self.records.len() + more;
        if total as u64 > MAX_STORED_NODES {
            return Err(too_large(&total.to_string()));
        }
        crate::memory::try_reserve(&mut self.records, more).then_some(()).ok_or_else(|| {
            let mib = (total * size_of::<StoredNode<S>>()) >> 20;
            Error::Resources(format!(
                "there is not enough memory for a tree of {total} nodes ({mib} MiB)"
            ))
        })
    }
}

/// Moves what is filed under these nodes one place on, and the last one's to the front.
fn rotate_keys<T>(map: &mut BTreeMap<u32, T>, nodes: Range<u32>) {
    let entries: Vec<_> = nodes.clone().filter_map(|index| map.remove_entry(&index)).collect();
    let next = |index: u32| if index + 1 == nodes.end { nodes.start } else { index + 1 };
    map.extend(entries.into_iter().map(|(index, entry)| (next(index), entry)));
}

pub(super) fn too_large(nodes: &str) -> Error {
    Error::Setting(format!(
        "a tree of {nodes} nodes is too large to store: the limit is {MAX_STORED_NODES} nodes"
    ))
}
