//! The move that an endgame table chooses at the root.
//!
//! A search alone would not do: it cannot tell a margin that comes nearer from one that is put off for
//! ever, nor a sure draw from a loss that the past might still avert.

use super::root::{Root, RootLine};
use super::scored::Certainty;
use super::worker::Types;
use crate::error::Error;
use crate::limits::Limits;
use crate::rank::{Span, Window};
use crate::score::Score;

/// The best root move by the endgame table.
pub(super) struct EndgameMove<M, S: Score> {
    pub mv: M,
    /// The range of the root's value. The move is worth at least its low end.
    known: Span<S>,
}

type MoveOf<T> = EndgameMove<<T as Types>::Move, <T as Types>::Score>;

impl<T: Types> Root<'_, '_, T> {
    /// The endgame table's move, if there is a table and it has the root. The work is in no count, and
    /// keeps to the limits.
    pub fn endgame_move(&mut self, limits: &Limits) -> Result<Option<MoveOf<T>>, Error> {
        let table = self.worker.settings.endings;
        let Some(table) = table.filter(|it| it.span::<T::Score>(self.position, 0).is_some()) else {
            return Ok(None);
        };
        self.worker.verify_endings(self.position)?;
        let mut budget = self.worker.budget.with_nodes(limits.nodes.unwrap_or(u64::MAX));
        let moves = limits.allowed_moves(self.position)?;
        let rated = table.rate_moves(self.position, moves, 1, &mut || budget.poll(1).is_ok());
        let rated = rated.unwrap_or_default();
        let high = rated.iter().map(|it| it.span().high).max();
        Ok(rated.into_iter().next().zip(high).map(|(best, high)| EndgameMove {
            known: Span { low: best.span().low, high },
            mv: best.mv,
        }))
    }
}

impl<M: Clone + Eq, S: Score> EndgameMove<M, S> {
    /// The result of an iteration with `window`, whose passes have found `searched`.
    pub fn over(&self, searched: RootLine<M, S>, window: Window<S>) -> RootLine<M, S> {
        let is_sure =
            searched.certainty != Certainty::ESTIMATED || searched.value.distance().is_some();
        let (value, certainty) = match self.known.settles(window) {
            Some(value) => (value, Certainty::proven_at(1)),
            None if is_sure && searched.value > self.known.low => return searched,
            None if searched.value < self.known.low => (self.known.low, Certainty::ESTIMATED),
            None => (searched.value, searched.certainty),
        };
        let is_same = searched.pv[0] == self.mv && searched.value == value;
        let pv = if is_same { searched.pv } else { vec![self.mv.clone()] };
        RootLine { value, bound: window.bound_of(value), certainty, pv }
    }
}
