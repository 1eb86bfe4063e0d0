//! An orderer that is used only far enough from the leaves.

use super::compose::{fields, forward_all_but_order};
use super::{Candidates, Feedback, FirstGuess, Iteration, MoveOrderer, Node};
use crate::game::Position;

/// Applies an orderer only where at least a given number of plies remain. The orderer still learns at
/// every node.
///
/// An expensive orderer pays off near the root, where nodes are few and a good order saves the most.
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
/// use plyward::order::{FromDepth, Static};
/// use plyward::{Limits, Searcher};
///
/// let cost = |plies| -> Result<u64, plyward::Error> {
///     let mut searcher = Searcher::new(Estimates::new()).orderer(FromDepth::new(plies, Static::new()));
///     let stats = searcher.search(&mut Synthetic::new().root()?, &Limits::new())?.stats;
///     Ok(stats.evaluations + stats.ordering_evaluations)
/// };
/// assert!(2 * cost(3)? < cost(1)?);
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FromDepth<O> {
    plies: u16,
    orderer: O,
}

impl<O> FromDepth<O> {
    /// Applies `orderer` at nodes with at least `plies` left.
    pub fn new(plies: u16, orderer: O) -> Self {
        Self { plies, orderer }
    }
}

impl<P: Position, O: MoveOrderer<P>> MoveOrderer<P> for FromDepth<O> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if moves.node().depth() >= self.plies {
            self.orderer.order(moves);
        }
    }

    #[inline]
    fn only_promotes(&self, depth: u16) -> bool {
        depth < self.plies || self.orderer.only_promotes(depth)
    }

    forward_all_but_order!(fields, orderer);
}
