//! Policies that depend on how far a position's score lies from the window.

use std::ops::RangeInclusive;

use super::context::{NextMove, PolicyNode};
use super::late_moves::rounded;
use super::policy::{Policy, Treatment};
use crate::game::Position;
use crate::order::{Expected, stateless};

/// Futility pruning: near the horizon, skips the quiet moves of a position that is far below α.
#[derive(Clone, Copy, Debug)]
pub struct Futility {
    margin: f64,
    plies: u16,
}

impl Futility {
    /// `margin` is the most that a quiet move is likely to gain for each ply that remains, in your score units. By
    /// default the pruning applies within 3 plies of the horizon.
    pub fn new(margin: f64) -> Self {
        Self { margin, plies: 3 }
    }

    /// Applies the pruning where at most this many plies remain.
    #[must_use]
    pub fn within(self, plies: u16) -> Self {
        Self { plies, ..self }
    }
}

impl<P: Position> Policy<P> for Futility {
    #[inline]
    fn treat(
        &self,
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        if node.depth() > self.plies || node.ply() == 0 || candidate.place() == 0 {
            return None;
        }
        let alpha = node.alpha()?;
        let is_hopeless = node.static_value()? + self.margin * f64::from(node.depth()) <= alpha;
        (is_hopeless && node.is_quiet(candidate.mv())).then_some(Treatment::Skip)
    }
}

/// Reverse futility pruning: near the horizon, cuts off a position that is far above β.
#[derive(Clone, Copy, Debug)]
pub struct ReverseFutility {
    margin: f64,
    plies: u16,
}

impl ReverseFutility {
    /// `margin` is the most that a position is likely to lose for each ply that remains, in your score units. By
    /// default the pruning applies within 3 plies of the horizon, off the principal variation.
    pub fn new(margin: f64) -> Self {
        Self { margin, plies: 3 }
    }

    /// Applies the pruning where at most this many plies remain.
    #[must_use]
    pub fn within(self, plies: u16) -> Self {
        Self { plies, ..self }
    }
}

impl<P: Position> Policy<P> for ReverseFutility {
    #[inline]
    fn settles(&self, node: &mut PolicyNode<'_, P>) -> bool {
        let Some(beta) = node.beta() else { return false };
        let needed = beta + self.margin * f64::from(node.depth());
        node.depth() <= self.plies
            && node.expected() != Expected::Pv
            && node.static_value().is_some_and(|value| value >= needed)
    }
}

stateless!(
    /// Futility pruning with no margin to choose: margins are measured in the search's own
    /// [`typical_gap`](PolicyNode::typical_gap).
    ///
    /// A position far above β is cut off. In a position below α, all moves except the first and the noisy ones are
    /// reduced, and more so the further it is below α. The policy leaves the principal variation alone, and makes no
    /// evaluation at the last ply.
    LearnedFutility
);

impl LearnedFutility {
    const SETTLED_DEPTHS: RangeInclusive<u16> = 2..=8;
    const SHALLOWEST_REDUCED: u16 = 3;
    /// The lead that settles a node, in typical gaps, grows with the square root of the depth.
    const LEAD: f64 = 0.6;
    const PLIES_FOR_EACH_GAP: f64 = 7.0;

    #[inline]
    pub(super) fn plies<P: Position>(
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> f32 {
        if node.depth() < Self::SHALLOWEST_REDUCED
            || candidate.place() == 0
            || node.expected() == Expected::Pv
        {
            return 0.0;
        }
        let mut gaps = || Some((node.alpha()? - node.static_value()?) / node.typical_gap()?);
        let plies = Self::PLIES_FOR_EACH_GAP * gaps().unwrap_or(0.0);
        if plies <= 0.0 || node.noisy_moves().contains(candidate.mv()) {
            return 0.0;
        }
        (plies as f32).min(f32::from(node.depth()) / 2.0)
    }
}

impl<P: Position> Policy<P> for LearnedFutility {
    #[inline]
    fn settles(&self, node: &mut PolicyNode<'_, P>) -> bool {
        let depth = node.depth();
        if !Self::SETTLED_DEPTHS.contains(&depth) || node.expected() == Expected::Pv {
            return false;
        }
        let mut gaps = || Some((-node.beta()? + node.static_value()?) / node.typical_gap()?);
        gaps().is_some_and(|gaps| gaps > Self::LEAD * f64::from(depth).sqrt())
    }

    #[inline]
    fn treat(
        &self,
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        let plies = rounded(Self::plies(node, candidate));
        let plies = plies.min(node.depth().saturating_sub(2));
        (plies > 0).then_some(Treatment::Reduce(plies))
    }
}
