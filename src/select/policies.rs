//! The policies that suit any game.

use std::fmt;

use super::context::{Candidate, Node};
use super::policy::{Policy, Treatment};
use crate::game::Position;
use crate::order::Expected;

/// The set to try first, for any game: [`ForcedMoves`], [`BestMoves`] and [`Reductions`].
///
/// It leaves out the two kinds of futility, whose margins depend on the scale of your scores.
#[derive(Clone, Copy, Debug)]
pub struct General((ForcedMoves, BestMoves, Reductions));

impl General {
    /// Creates the policy.
    pub fn new() -> Self {
        Self((ForcedMoves::new(), BestMoves::new(4).per_ply(2), Reductions::new()))
    }
}

impl Default for General {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> Policy<P> for General {
    #[inline]
    fn treat(
        &self,
        node: &mut Node<'_, P>,
        candidate: &Candidate<'_, P::Move>,
    ) -> Option<Treatment> {
        self.0.treat(node, candidate)
    }
}

/// Late-move reductions: the later a quiet move comes and the more depth is left, the less deeply
/// it is searched at first.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    rate: f32,
}

impl Reductions {
    /// Reductions at a [`rate`](Self::rate) of 0.5.
    pub fn new() -> Self {
        Self { rate: 0.5 }
    }

    /// Reduces the n-th move by `rate` × ln n × ln depth plies, rounded.
    #[must_use]
    pub fn rate(self, rate: f32) -> Self {
        Self { rate }
    }
}

impl Default for Reductions {
    fn default() -> Self {
        Self::new()
    }
}

/// The natural logarithm, within 0.04. It is quick, and the same on every platform.
#[inline]
fn logarithm(number: f32) -> f32 {
    let bits = number.to_bits() as f32 / (1 << 23) as f32;
    (bits - 127.0) * std::f32::consts::LN_2
}

impl<P: Position> Policy<P> for Reductions {
    #[inline]
    fn treat(
        &self,
        node: &mut Node<'_, P>,
        candidate: &Candidate<'_, P::Move>,
    ) -> Option<Treatment> {
        let lateness = logarithm(candidate.place() as f32 + 1.0) * logarithm(node.depth().into());
        let plies = (self.rate * lateness + 0.5) as u16;
        let plies = plies.min(node.depth().saturating_sub(2));
        (plies > 0 && !candidate.is_table_move() && node.is_quiet(candidate.mv()))
            .then_some(Treatment::Reduce(plies))
    }
}

/// Keeps only the first few moves of each node below the root, and any noisy ones.
#[derive(Clone, Copy, Debug)]
pub struct BestMoves {
    count: usize,
    per_ply: usize,
}

impl BestMoves {
    /// Keeps `count` moves.
    pub fn new(count: usize) -> Self {
        Self { count, per_ply: 0 }
    }

    /// Keeps this many more for each ply of depth that remains, so that a deep enough search
    /// overlooks nothing.
    #[must_use]
    pub fn per_ply(self, per_ply: usize) -> Self {
        Self { per_ply, ..self }
    }
}

impl<P: Position> Policy<P> for BestMoves {
    #[inline]
    fn treat(
        &self,
        node: &mut Node<'_, P>,
        candidate: &Candidate<'_, P::Move>,
    ) -> Option<Treatment> {
        let kept = self.per_ply.saturating_mul(node.depth().into()).saturating_add(self.count);
        if candidate.place() < kept || node.ply() == 0 || candidate.is_table_move() {
            return None;
        }
        match node.noisy_moves() {
            [] => Some(Treatment::SkipRest),
            noisy => (!noisy.contains(candidate.mv())).then_some(Treatment::Skip),
        }
    }
}

/// Futility pruning: near the horizon, skips the quiet moves of a position that is far below α.
#[derive(Clone, Copy, Debug)]
pub struct Futility {
    margin: f64,
    plies: u16,
}

impl Futility {
    /// `margin` is the most that a quiet move is likely to gain for each ply that remains, in your
    /// scores. It applies within 3 plies of the horizon.
    pub fn new(margin: f64) -> Self {
        Self { margin, plies: 3 }
    }

    /// Applies it where at most this many plies remain.
    #[must_use]
    pub fn within(self, plies: u16) -> Self {
        Self { plies, ..self }
    }
}

impl<P: Position> Policy<P> for Futility {
    #[inline]
    fn treat(
        &self,
        node: &mut Node<'_, P>,
        candidate: &Candidate<'_, P::Move>,
    ) -> Option<Treatment> {
        if node.depth() > self.plies || node.ply() == 0 || candidate.place() == 0 {
            return None;
        }
        let alpha = node.alpha()?;
        let is_hopeless = node.static_value()? + self.margin * f64::from(node.depth()) <= alpha;
        (is_hopeless && node.is_quiet(candidate.mv())).then_some(Treatment::Skip)
    }
}

/// Reverse futility pruning: near the horizon, settles a position that is far above β.
#[derive(Clone, Copy, Debug)]
pub struct ReverseFutility {
    margin: f64,
    plies: u16,
}

impl ReverseFutility {
    /// `margin` is the most that a position is likely to lose for each ply that remains, in your
    /// scores. It applies within 3 plies of the horizon, off the principal variation.
    pub fn new(margin: f64) -> Self {
        Self { margin, plies: 3 }
    }

    /// Applies it where at most this many plies remain.
    #[must_use]
    pub fn within(self, plies: u16) -> Self {
        Self { plies, ..self }
    }
}

impl<P: Position> Policy<P> for ReverseFutility {
    #[inline]
    fn settles(&self, node: &mut Node<'_, P>) -> bool {
        let Some(beta) = node.beta() else { return false };
        let needed = beta + self.margin * f64::from(node.depth());
        node.depth() <= self.plies
            && node.expected() != Expected::Pv
            && node.static_value().is_some_and(|value| value >= needed)
    }
}

/// Extends a move that is the only one, since following it does not widen the tree.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ForcedMoves;

impl ForcedMoves {
    /// Creates the policy.
    pub const fn new() -> Self {
        Self
    }
}

impl<P: Position> Policy<P> for ForcedMoves {
    #[inline]
    fn treat(&self, _: &mut Node<'_, P>, candidate: &Candidate<'_, P::Move>) -> Option<Treatment> {
        candidate.is_forced().then_some(Treatment::Extend)
    }
}

/// A game's own extension: extends every move of the positions that a function picks, such as those
/// in check.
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
    fn treat(&self, node: &mut Node<'_, P>, _: &Candidate<'_, P::Move>) -> Option<Treatment> {
        self.0(node.position()).then_some(Treatment::Extend)
    }
}

impl<F> fmt::Debug for Extension<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extension").finish_non_exhaustive()
    }
}
