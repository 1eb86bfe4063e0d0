//! What the search tells an orderer.

use std::fmt;

use super::Permutation;
use crate::game::{Player, Position};
use crate::limits::Limits;
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value};

/// Where in the search a node is.
///
/// Write it as `Node<'_, MyGame>`. The last parameter only lets the [table's move](Self::table_move)
/// outlive the node, so that an orderer can [promote](super::Candidates::promote) that move.
pub struct Node<'a, P: Position, MoveRef = &'a <P as Position>::Move> {
    position: &'a P,
    site: Site<'a, P::Move>,
    table_move: Option<MoveRef>,
}

/// All that an engine tells an orderer of a node, beside its position and its moves.
pub(crate) struct Site<'a, M> {
    pub path: &'a [M],
    pub depth: u16,
    /// The place of the table's move in generation order.
    pub table_move: Option<usize>,
    pub window: ErasedWindow,
    pub expected: Expected,
}

impl<'a, M> Site<'a, M> {
    /// A node of which nothing is known but how it was reached.
    pub fn unbounded(path: &'a [M], depth: u16) -> Self {
        let window = ErasedWindow::of(Window::<f64>::full());
        Self { path, depth, table_move: None, window, expected: Expected::Pv }
    }

    #[inline]
    pub fn node<'m, P: Position<Move = M>>(
        &self,
        position: &'a P,
        moves: &'m [M],
    ) -> Node<'a, P, &'m M> {
        let table_move = self.table_move.and_then(|index| moves.get(index));
        Node { position, site: Self { ..*self }, table_move }
    }
}

/// The type that a node would have if every first move were best, as Knuth and Moore define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expected {
    /// A PV node, on the principal variation: the root, and the first child of such a node.
    Pv,
    /// A cut node: one move should fail high, so the order matters most here.
    Cut,
    /// An all node: it should fail low, so all moves will be searched, in whatever order.
    All,
}

impl Expected {
    /// The type of a node at which `mover` moves, given whose nodes are expected to be cut nodes.
    #[inline]
    pub(crate) fn of(cut_node_player: Option<Player>, mover: Player) -> Self {
        match cut_node_player {
            None => Self::Pv,
            Some(player) if player == mover => Self::Cut,
            Some(_) => Self::All,
        }
    }
}

/// A node's window without its score type. Few orderers ask, so it is converted only on demand.
#[derive(Clone, Copy)]
pub(crate) struct ErasedWindow {
    ends: [i128; 2],
    read: fn(i128) -> Option<Value<f64>>,
}

impl ErasedWindow {
    #[inline]
    pub fn of<S: Score>(window: Window<S>) -> Self {
        let read = |bits: i128| {
            Some(Rank::<S>::from_bits(bits))
                .filter(|end| end.finite().is_some())
                .map(Rank::to_float)
        };
        Self { ends: [window.alpha.bits(), window.beta.bits()], read }
    }

    #[inline]
    pub fn alpha(&self) -> Option<Value<f64>> {
        (self.read)(self.ends[0])
    }

    #[inline]
    pub fn beta(&self) -> Option<Value<f64>> {
        (self.read)(self.ends[1])
    }
}

impl<'a, 'm, P: Position> Node<'a, P, &'m P::Move> {
    /// The position at this node.
    #[inline]
    pub fn position(&self) -> &'a P {
        self.position
    }

    /// The moves from the root to here, null moves included.
    #[inline]
    pub fn path(&self) -> &'a [P::Move] {
        self.site.path
    }

    /// The distance from the root.
    #[inline]
    pub fn ply(&self) -> usize {
        self.site.path.len()
    }

    /// How many plies remain to be searched below this node: at least 1.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.site.depth
    }

    /// The move that the transposition table remembers as best here.
    #[inline]
    pub fn table_move(&self) -> Option<&'m P::Move> {
        self.table_move
    }

    /// α: the lower end of the window with which the moves are searched, or `None` for −∞. Like every value
    /// that an orderer sees, it is for the player to move here, and a win or loss counts plies from the root.
    pub fn alpha(&self) -> Option<Value<f64>> {
        self.site.window.alpha()
    }

    /// β: the upper end of the window, or `None` for +∞.
    pub fn beta(&self) -> Option<Value<f64>> {
        self.site.window.beta()
    }

    /// The expected type of this node: PV, cut or all.
    #[inline]
    pub fn expected(&self) -> Expected {
        self.site.expected
    }
}

impl<P: Position, MoveRef> fmt::Debug for Node<'_, P, MoveRef> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("path", &self.site.path)
            .field("depth", &self.site.depth)
            .finish_non_exhaustive()
    }
}

/// The result of searching one node's moves.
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
    /// The move with the highest result. If the [`bound`](Self::bound) is `Upper`, no move was good enough
    /// and this move is only a guess.
    #[inline]
    pub fn best(&self) -> &'a M {
        &self.moves[self.best]
    }

    /// The kind of the node's result: `Lower` if it failed high, `Upper` if it failed low, otherwise `Exact`.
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

    /// The moves that a cutoff pruned. They may never have been put in order.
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

/// Where an orderer writes its [guess](super::MoveOrderer::guess).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FirstGuess {
    /// The likely value for the player to move.
    pub score: Option<f64>,
    /// Add the evaluations that the guess took, so that they are counted.
    pub evaluations: u64,
    /// What a search for the guess must keep to.
    pub(crate) limits: Limits,
    /// What a search for the guess spent of the node limit.
    pub(crate) nodes: u64,
}
