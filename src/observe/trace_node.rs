//! A recorded node, for those who read a trace.

use super::observer::Shortcut;
use super::pass::{NodeRecord, Pass, Visit};
use crate::score::{Bound, Value};

/// A node of a [`Trace`](super::Trace). Values and windows are from MAX's point of view.
/// MAX is the player at the root, unless the trace has a [`min_root`](super::Trace::min_root).
#[derive(Debug)]
pub struct TraceNode<'a, M, S> {
    pass: &'a Pass<M, S>,
    ply: usize,
    index: usize,
}

impl<'a, M, S> TraceNode<'a, M, S> {
    pub(crate) fn root_of(pass: &'a Pass<M, S>) -> Self {
        Self { pass, ply: 0, index: 0 }
    }
}

impl<M, S> Clone for TraceNode<'_, M, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, S> Copy for TraceNode<'_, M, S> {}

impl<'a, M, S: Copy> TraceNode<'a, M, S> {
    pub(crate) fn record(&self) -> &'a NodeRecord<M, S> {
        &self.pass.levels[self.ply][self.index]
    }

    fn visit(&self) -> Option<&'a Visit<S>> {
        self.record().visit.as_ref()
    }

    /// The move that leads here, or `None` at the root.
    pub fn last_move(&self) -> Option<&'a M> {
        self.record().mv.as_ref()
    }

    /// The children in the order searched, then the pruned ones. A move that was searched again
    /// appears again.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + use<'a, M, S> {
        let (pass, ply, record) = (self.pass, self.ply + 1, self.record());
        (record.first_child..record.first_child + record.children).map(move |index| Self {
            pass,
            ply,
            index,
        })
    }

    /// Whether the node has children that the trace had no room for.
    pub fn is_truncated(&self) -> bool {
        self.record().branches > self.record().children
    }

    /// Whether a cutoff pruned this node. Only the move of a pruned node is known.
    pub fn is_pruned(&self) -> bool {
        self.visit().is_none()
    }

    /// Whether MAX is to move here. `None` if the node was pruned.
    pub fn maximises(&self) -> Option<bool> {
        self.visit().map(|visit| visit.maximises)
    }

    /// Whether this is a chance node. Always `false` for a pruned node.
    pub fn is_chance(&self) -> bool {
        !self.record().odds.is_empty()
    }

    /// How likely the move to this node was, if the node above is a chance node.
    pub fn probability(&self) -> Option<f64> {
        self.record().probability
    }

    /// The plies that remained to be searched. `None` if the node was pruned.
    pub fn depth(&self) -> Option<u16> {
        self.visit().map(|visit| visit.depth)
    }

    /// α on entry, or `None` for −∞.
    pub fn alpha(&self) -> Option<Value<S>> {
        self.visit()?.window.0
    }

    /// β on entry, or `None` for +∞.
    pub fn beta(&self) -> Option<Value<S>> {
        self.visit()?.window.1
    }

    /// The node's value, and whether it is exact or a bound. `None` if the node was pruned, or if a
    /// limit stopped its search.
    pub fn result(&self) -> Option<(Value<S>, Bound)> {
        self.visit()?.result
    }

    /// Why the node got its value without a search of its moves, if it did.
    pub fn shortcut(&self) -> Option<Shortcut> {
        self.visit()?.shortcut
    }
}
