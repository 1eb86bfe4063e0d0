//! A node of a stored tree, which is also a position.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use super::Tree;
use super::stored::{NO_PARENT, StoredNode};
use crate::observe::{Arrival, Observer};
use crate::order::Feedback;
use crate::score::holds_fractions;
use crate::{Bound, IndexedMoves, Keyed, MoveList, Outcome, Player, Position, Score};

/// The PV field holds the best child's number above two bits that index this, from 1.
const BOUNDS: [Bound; 3] = [Bound::Exact, Bound::Lower, Bound::Upper];

/// A node of a [`Tree`], which is also the game position at that node.
#[derive(Clone, Copy)]
pub struct TreeNode<'a, S: Score> {
    tree: &'a Tree<S>,
    record: &'a StoredNode<S>,
    depth: u32,
    /// The chance nodes above, which use up no turn.
    rolls: u32,
}

impl<'a, S: Score> TreeNode<'a, S> {
    #[inline]
    pub(super) fn new(tree: &'a Tree<S>, index: u32, (depth, rolls): (u32, u32)) -> Self {
        Self { tree, record: &tree.records[index as usize], depth, rolls }
    }

    /// The depth and the rolls of the children.
    #[inline]
    fn below(&self) -> (u32, u32) {
        (self.depth + 1, self.rolls() + u32::from(self.record.is_chance()))
    }

    #[inline]
    fn rolls(&self) -> u32 {
        if holds_fractions::<S>() { self.rolls } else { 0 }
    }

    /// How often the turn has passed since the root.
    #[inline]
    pub(super) fn turns(&self) -> usize {
        (self.depth - self.rolls()) as usize
    }

    /// The probability that the text gave to this child of a chance node.
    pub(super) fn stated_probability(&self) -> Option<f64> {
        self.tree.probabilities.get(&self.index()).copied()
    }

    #[inline]
    pub(super) fn record(&self) -> &'a StoredNode<S> {
        self.record
    }

    #[inline]
    fn index(&self) -> u32 {
        let offset = std::ptr::from_ref(self.record).addr() - self.tree.records.as_ptr().addr();
        (offset / size_of::<StoredNode<S>>()) as u32
    }

    /// The parent node, or `None` at the root.
    pub fn parent(&self) -> Option<Self> {
        let index = Some(self.record.parent).filter(|&index| index != NO_PARENT)?;
        let rolls = self.rolls - u32::from(self.tree.records[index as usize].is_chance());
        Some(Self::new(self.tree, index, (self.depth - 1, rolls)))
    }

    /// The distance from the root.
    pub fn depth(&self) -> u16 {
        self.depth as u16
    }

    /// The children, in order: none at a leaf.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + use<'a, S> {
        let (tree, below) = (self.tree, self.below());
        self.record.children().map(move |index| Self::new(tree, index as u32, below))
    }

    /// The child with this number, from 1.
    pub fn child(&self, number: u32) -> Option<Self> {
        let exists = (1..=self.record.child_count()).contains(&number);
        exists.then(|| Self::new(self.tree, self.record.first_child + number - 1, self.below()))
    }

    /// The estimate, for the player to move here. Only an inner node read from text can lack one.
    pub fn estimate(&self) -> Option<S> {
        self.record.has_estimate().then_some(self.record.estimate)
    }

    /// The label that the node had in tree text.
    pub fn label(&self) -> Option<&'a str> {
        self.tree.labels.get(&self.index()).map(|label| &**label)
    }

    /// The best line that [`RecordPv`] last saw below this node, and whether the node's value was
    /// exact or only a bound. `None` if the node's moves have not been searched.
    pub fn pv(&self) -> Option<(Vec<u32>, Bound)> {
        let (_, bound) = self.recorded()?;
        let nodes = std::iter::successors(Some(*self), |node| node.child(node.recorded()?.0));
        Some((nodes.filter_map(|node| Some(node.recorded()?.0)).collect(), bound))
    }

    fn recorded(&self) -> Option<(u32, Bound)> {
        let field = self.record.pv.load(Relaxed);
        Some((field >> 2, BOUNDS[(field as usize & 3).checked_sub(1)?]))
    }

    fn record_pv(&self, best: u32, bound: Bound) {
        let code =
            BOUNDS.iter().position(|&known| known == bound).map_or(0, |place| place as u32 + 1);
        self.record.pv.store(best << 2 | code, Relaxed);
    }

    /// Keeps the PV field on the same child after child `promoted` has moved to the front.
    pub(super) fn renumber_pv(&self, promoted: u32) {
        if let Some((best, bound)) = self.recorded().filter(|&(best, _)| best <= promoted) {
            self.record_pv(best % promoted + 1, bound);
        }
    }
}

impl<'a, S: Score> Position for TreeNode<'a, S> {
    type Move = u32;
    type Undo = Self;

    #[inline]
    fn turn(&self) -> Player {
        Player::after(self.turns())
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.record.child_count() == 0)
            .then(|| Outcome::from_points(self.record.estimate, S::zero()))
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<u32>) {
        out.extend(1..self.record.child_count() + 1);
    }

    #[inline]
    fn make(&mut self, &number: &u32) -> Self {
        let child = Self::new(self.tree, self.record.first_child + number - 1, self.below());
        std::mem::replace(self, child)
    }

    #[inline]
    fn unmake(&mut self, _: &u32, parent: Self) {
        (self.record, self.depth, self.rolls) = (parent.record, parent.depth, parent.rolls());
    }

    #[inline]
    fn is_chance(&self) -> bool {
        self.record.is_chance()
    }

    fn probability(&self, &number: &u32) -> f64 {
        let stated = self.child(number).and_then(|child| child.stated_probability());
        stated.unwrap_or(1.0 / f64::from(self.record.child_count()))
    }
}

impl<S: Score> Keyed for TreeNode<'_, S> {
    #[inline]
    fn key(&self) -> u64 {
        self.tree.first_key.wrapping_add(self.index().into())
    }
}

impl<S: Score> IndexedMoves for TreeNode<'_, S> {
    #[inline]
    fn move_index(&number: &u32) -> usize {
        number as usize
    }
}

impl<S: Score> fmt::Debug for TreeNode<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeNode")
            .field("depth", &self.depth)
            .field("label", &self.label())
            .field("estimate", &self.estimate())
            .field("children", &self.record.child_count())
            .finish()
    }
}

impl<S: Score> fmt::Display for TreeNode<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::describe(f, self.depth(), self.estimate(), self.record.child_count())
    }
}

crate::games::stateless!(
    /// An observer that fills in the [PV field](TreeNode::pv) of every node that a search visits.
    ///
    /// ```
    /// use plyward::games::tree::{Estimates, RecordPv, Tree};
    /// use plyward::{Bound, Limits, Searcher, Settings};
    ///
    /// let tree: Tree<i32> = "[[12,3,8],[2,4,6]]".parse()?;
    /// let mut searcher = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
    /// searcher.observe(&mut tree.root(), &Limits::new(), &mut RecordPv::new())?;
    /// assert_eq!(tree.root().pv(), Some((vec![1, 2], Bound::Exact)));
    /// assert_eq!(tree.root().child(2).unwrap().pv(), Some((vec![1], Bound::Lower)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    RecordPv
);

impl<S: Score, T: Score> Observer<TreeNode<'_, S>, T> for RecordPv {
    fn enter(&mut self, node: &TreeNode<'_, S>, arrival: &Arrival<'_, u32, T>) {
        if arrival.depth() == 0 {
            node.record.pv.store(0, Relaxed);
        }
    }

    fn moves_done(&mut self, node: &TreeNode<'_, S>, result: &Feedback<'_, u32>) {
        node.record_pv(*result.best(), result.bound());
    }
}
