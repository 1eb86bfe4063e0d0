//! The set of policies that suits most games.

use super::context::{Candidate, Node};
use super::futility::LearnedFutility;
use super::late_moves::{BestMoves, Reductions, reduce_if_quiet, rounded};
use super::policy::{Policy, Treatment};
use crate::game::Position;

/// The set to try first, for any game. It needs no margin, as it learns the scale of your scores.
///
/// It joins [`BestMoves`], [`LearnedFutility`] and gentle [`Reductions`]. The last two add up, to an
/// even number of plies, since many evaluators favour whoever moved last.
#[derive(Clone, Copy, Debug)]
pub struct General {
    best_moves: BestMoves,
    reductions: Reductions,
}

impl General {
    /// Creates the policy.
    pub fn new() -> Self {
        Self {
            best_moves: BestMoves::new(4).per_ply(2),
            reductions: Reductions::new().rate(0.8).after(4),
        }
    }
}

impl Default for General {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> Policy<P> for General {
    #[inline]
    fn settles(&self, node: &mut Node<'_, P>) -> bool {
        LearnedFutility::new().settles(node)
    }

    #[inline]
    fn treat(
        &self,
        node: &mut Node<'_, P>,
        candidate: &Candidate<'_, P::Move>,
    ) -> Option<Treatment> {
        self.best_moves.treat(node, candidate).or_else(|| {
            let plies =
                LearnedFutility::plies(node, candidate) + self.reductions.plies(node, candidate);
            reduce_if_quiet(node, candidate, rounded(plies).min(node.depth() - 1) & !1)
        })
    }
}
