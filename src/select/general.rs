//! The set of policies that suits most games.

use super::context::{NextMove, PolicyNode};
use super::futility::LearnedFutility;
use super::late_moves::{BestMoves, Reductions, rounded};
use super::policy::{Policy, Treatment};
use crate::game::Position;
use crate::order::Expected;

/// At a node with more moves than this, only the best are kept. With fewer, that saves little, and the only
/// safe move is too often among the last.
const WIDE: usize = 64;

/// The policy to try first, for any game. It needs no margin, as it learns the scale of your scores.
///
/// It combines [`BestMoves`] at very wide nodes, [`LearnedFutility`] and gentle [`Reductions`]. The reductions of the
/// last two are added and made an even number of plies, since many evaluators favour whoever moved last. On the
/// principal variation, late moves are reduced half as much.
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
            reductions: Reductions::new().rate(0.8).after(5),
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
    fn settles(&self, node: &mut PolicyNode<'_, P>) -> bool {
        LearnedFutility::new().settles(node)
    }

    #[inline]
    fn treat(
        &self,
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        let best_moves = (candidate.move_count() > Some(WIDE)).then_some(self.best_moves);
        best_moves.treat(node, candidate).or_else(|| {
            let most = node.depth() - 1;
            let even = |plies: f32| rounded(plies).min(most) & !1;
            let share = if node.expected() == Expected::Pv { 0.5 } else { 1.0 };
            let late = share * self.reductions.plies(node, candidate);
            let behind = LearnedFutility::plies(node, candidate);
            let (some, more) = (even(behind), even(behind + late));
            // Testing a move for quietness takes time, so it is done only where it matters.
            let plies = if more > some && node.is_quiet(candidate.mv()) { more } else { some };
            (plies > 0).then_some(Treatment::Reduce(plies))
        })
    }
}
