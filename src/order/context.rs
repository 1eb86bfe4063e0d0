//! What the search tells an orderer.

use std::fmt;

use super::Permutation;
use crate::game::Position;
use crate::score::Bound;

/// Where in the search a node is.
pub struct Node<'a, P: Position> {
    pub(crate) position: &'a P,
    pub(crate) path: &'a [P::Move],
    pub(crate) depth: u16,
    pub(crate) table_move: Option<&'a P::Move>,
}

impl<'a, P: Position> Node<'a, P> {
    /// The position at this node.
    #[inline]
    pub fn position(&self) -> &'a P {
        self.position
    }

    /// The moves from the root to here, null moves included.
    #[inline]
    pub fn path(&self) -> &'a [P::Move] {
        self.path
    }

    /// The distance from the root.
    #[inline]
    pub fn ply(&self) -> usize {
        self.path.len()
    }

    /// How many plies remain to be searched below this node: at least 1.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.depth
    }

    /// The move that the transposition table remembers as best here.
    #[inline]
    pub fn table_move(&self) -> Option<&'a P::Move> {
        self.table_move
    }
}

impl<P: Position> fmt::Debug for Node<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("path", &self.path)
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}

/// How the search of one node's moves went.
#[derive(Debug)]
pub struct Feedback<'a, M> {
    pub(crate) moves: &'a [M],
    pub(crate) order: &'a Permutation,
    pub(crate) searched: usize,
    /// The best move's place in generation order.
    pub(crate) best: usize,
    pub(crate) bound: Bound,
}

impl<'a, M> Feedback<'a, M> {
    /// The move with the highest result. If the [`bound`](Self::bound) is `Upper`, no move was
    /// good enough and this one is only a guess.
    #[inline]
    pub fn best(&self) -> &'a M {
        &self.moves[self.best]
    }

    /// `Lower` after a cutoff, `Upper` if no move reached the window, otherwise `Exact`.
    #[inline]
    pub fn bound(&self) -> Bound {
        self.bound
    }

    /// The move that caused a cutoff, if one did.
    #[inline]
    pub fn cutoff(&self) -> Option<&'a M> {
        (self.bound == Bound::Lower).then(|| self.best())
    }

    /// The moves that were searched, in that order.
    #[inline]
    pub fn searched(&self) -> impl ExactSizeIterator<Item = &'a M> + use<'a, M> {
        self.order.arrange(self.moves, 0..self.searched)
    }

    /// The moves that a cutoff made needless.
    #[inline]
    pub fn pruned(&self) -> impl ExactSizeIterator<Item = &'a M> + use<'a, M> {
        self.order.arrange(self.moves, self.searched..self.moves.len())
    }
}

/// A finished iteration, as an orderer sees it.
#[derive(Debug)]
pub struct Iteration<'a, M> {
    pub(crate) depth: u16,
    pub(crate) pv: &'a [M],
}

impl<'a, M> Iteration<'a, M> {
    /// The depth that was searched.
    pub fn depth(&self) -> u16 {
        self.depth
    }

    /// The principal variation, as far as the counted search and its table know it.
    pub fn pv(&self) -> &'a [M] {
        self.pv
    }
}
