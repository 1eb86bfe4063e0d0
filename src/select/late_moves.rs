//! Policies that depend on a move's place in the order.

use super::context::{NextMove, PolicyNode};
use super::policy::{Policy, Treatment};
use crate::game::Position;

/// Late-move reductions: the later a quiet move comes and the more depth is left, the less deeply
/// it is searched at first.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    rate: f32,
    after: u16,
}

impl Reductions {
    /// Reductions at a [`rate`](Self::rate) of 0.5, [`after`](Self::after) the first move.
    pub fn new() -> Self {
        Self { rate: 0.5, after: 1 }
    }

    /// Reduces the n-th move by `rate` × ln(n / `after`) × ln(depth) plies, rounded.
    #[must_use]
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Leaves this many moves unreduced, and at least one. Use more if the orderer is often wrong.
    #[must_use]
    pub fn after(self, moves: u16) -> Self {
        Self { after: moves.max(1), ..self }
    }

    #[inline]
    pub(super) fn plies<P: Position>(
        &self,
        node: &PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> f32 {
        let lateness = logarithm((candidate.place() as f32 + 1.0) / f32::from(self.after));
        self.rate * lateness.max(0.0) * logarithm(node.depth().into())
    }
}

impl Default for Reductions {
    fn default() -> Self {
        Self::new()
    }
}

/// The natural logarithm, or up to 0.06 less. It is quick, and the same on every platform.
#[inline]
fn logarithm(number: f32) -> f32 {
    let bits = number.to_bits() as f32 / (1 << 23) as f32;
    (bits - 127.0) * std::f32::consts::LN_2
}

impl<P: Position> Policy<P> for Reductions {
    #[inline]
    fn treat(
        &self,
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        let plies = rounded(self.plies(node, candidate));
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

    /// Keeps this many more moves for each ply of depth that remains, so that a deep enough search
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
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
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

#[inline]
pub(super) fn rounded(plies: f32) -> u16 {
    (plies + 0.5) as u16
}
