//! Policies that search some moves more deeply.

use std::fmt;

use super::context::{NextMove, PolicyNode};
use super::policy::{Policy, Treatment};
use crate::game::Position;
use crate::order::stateless;

stateless!(
    /// Extends a forced move, meaning a node's only move. This suits games in which few moves are
    /// forced, and costs much depth in games with many, such as checkers.
    ForcedMoves
);

impl<P: Position> Policy<P> for ForcedMoves {
    #[inline]
    fn treat(
        &self,
        _: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        (candidate.move_count() == Some(1)).then_some(Treatment::Extend)
    }
}

/// A game's own extension: extends every move in the positions that a function selects, such as
/// positions in check.
#[derive(Clone, Copy)]
pub struct Extension<F>(F);

impl<F> Extension<F> {
    /// Extends the moves of a position if `is_critical(position)`.
    pub fn new<P: Position>(is_critical: F) -> Self
    where
        F: Fn(&P) -> bool + Send + Sync,
    {
        Self(is_critical)
    }
}

impl<P: Position, F: Fn(&P) -> bool + Send + Sync> Policy<P> for Extension<F> {
    #[inline]
    fn treat(&self, node: &mut PolicyNode<'_, P>, _: &NextMove<'_, P::Move>) -> Option<Treatment> {
        self.0(node.position()).then_some(Treatment::Extend)
    }
}

impl<F> fmt::Debug for Extension<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extension").finish_non_exhaustive()
    }
}
