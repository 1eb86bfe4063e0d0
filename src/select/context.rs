//! What the search shows a policy.

use std::fmt;

use crate::game::Position;
use crate::order::{ErasedWindow, Expected};
use crate::score::Value;

/// The search's evaluator, lent to a policy without its type. It remembers its answers for one node.
pub(crate) trait Inspector<P: Position> {
    fn static_value(&mut self, position: &P) -> Option<f64>;

    fn typical_gap(&self) -> Option<f64>;

    fn noisy_moves(&mut self, position: &P) -> &[P::Move];

    fn must_move_after(&mut self, position: &mut P, mv: &P::Move) -> bool;

    fn search(&mut self, position: &mut P, depth: u16, goal: f64) -> Option<f64>;
}

/// A node, as a [`Policy`](super::Policy) sees it. Scores are for the player to move.
pub struct PolicyNode<'a, P: Position> {
    pub(crate) position: &'a mut P,
    pub(crate) inspector: &'a mut dyn Inspector<P>,
    pub(crate) ply: u16,
    pub(crate) depth: u16,
    pub(crate) window: ErasedWindow,
    pub(crate) expected: Expected,
}

impl<P: Position> PolicyNode<'_, P> {
    /// The position at this node.
    #[inline]
    pub fn position(&self) -> &P {
        self.position
    }

    /// The distance from the root.
    #[inline]
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    /// How many plies remain to be searched below this node: at least 1.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.depth
    }

    /// The expected type of this node: PV, cut or all.
    #[inline]
    pub fn expected(&self) -> Expected {
        self.expected
    }

    /// α: the score that a move must beat to matter. `None` if there is none yet, or if α is a win or a loss,
    /// to which no margin applies.
    #[inline]
    pub fn alpha(&self) -> Option<f64> {
        score(self.window.alpha())
    }

    /// β: the score at which the node fails high, or `None` as for [`alpha`](Self::alpha).
    #[inline]
    pub fn beta(&self) -> Option<f64> {
        score(self.window.beta())
    }

    /// The static evaluation of the position. The first call counts as an evaluation.
    ///
    /// `None` where the player [must move](crate::Horizon::MustMove), as in check, since the score
    /// then says little.
    #[inline]
    pub fn static_value(&mut self) -> Option<f64> {
        self.inspector.static_value(self.position)
    }

    /// The average distance between β and the static values that policies have recently asked for: a unit for
    /// margins that fits any scale of scores. `None` until this search has measured such a distance.
    #[inline]
    pub fn typical_gap(&self) -> Option<f64> {
        self.inspector.typical_gap()
    }

    /// The moves that [quiescence search](crate::Evaluator::noisy_moves) would follow here, such as captures.
    #[inline]
    pub fn noisy_moves(&mut self) -> &[P::Move] {
        self.inspector.noisy_moves(self.position)
    }

    /// Whether a legal move is quiet: it is not noisy, and does not lead to a
    /// [`MustMove`](crate::Horizon::MustMove) position, as a check would. Finding that out counts as a
    /// [peek](crate::Stats::peeks).
    #[inline]
    pub fn is_quiet(&mut self, mv: &P::Move) -> bool {
        !self.noisy_moves().contains(mv) && !self.inspector.must_move_after(self.position, mv)
    }

    /// Searches this node to a smaller depth, to test whether its value reaches `goal`. If the result reaches
    /// `goal`, the value at that depth is at least the result, and otherwise at most. A win or a loss is
    /// infinite. The work is in the search's counts, but observers do not see it.
    ///
    /// Returns `None` unless `depth` is at least 1 and less than the node's depth, and the caller is
    /// [`forecast`](super::Policy::forecast). Shallow searches nest at most 4 deep.
    #[inline]
    pub fn search(&mut self, depth: u16, goal: f64) -> Option<f64> {
        self.inspector.search(self.position, depth, goal)
    }
}

#[inline]
fn score(value: Option<Value<f64>>) -> Option<f64> {
    match value? {
        Value::Score(score) => Some(score),
        _ => None,
    }
}

impl<P: Position> fmt::Debug for PolicyNode<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PolicyNode")
            .field("ply", &self.ply)
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}

/// The move that is to be searched next.
#[derive(Debug)]
pub struct NextMove<'a, M> {
    pub(crate) mv: &'a M,
    pub(crate) place: usize,
    pub(crate) is_table_move: bool,
    pub(crate) move_count: Option<usize>,
}

impl<'a, M> NextMove<'a, M> {
    /// The move itself.
    #[inline]
    pub fn mv(&self) -> &'a M {
        self.mv
    }

    /// How many moves the orderer put before this one.
    #[inline]
    pub fn place(&self) -> usize {
        self.place
    }

    /// Whether the transposition table remembers this move as best here.
    #[inline]
    pub fn is_table_move(&self) -> bool {
        self.is_table_move
    }

    /// How many [relevant](crate::Evaluator::relevant_moves) moves the node has: 1 if this move is forced.
    /// `None` for a [staged](crate::Searcher::staged) move, which is searched before the moves are generated.
    #[inline]
    pub fn move_count(&self) -> Option<usize> {
        self.move_count
    }
}
