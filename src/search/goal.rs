//! What a search is asked to find.

use super::pass::RootLine;
use super::scored::Certainty;
use crate::engine::{Line, MAX_PLY};
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The value, with its whole line.
    Search,
    /// The value and a move.
    Solve,
    /// The sign of the value, and a move.
    SolveWeakly,
}

impl Goal {
    /// The root's window, given the one that the settings ask for.
    pub fn window<S: Score>(self, asked: Span<S>) -> Span<S> {
        match self {
            Self::SolveWeakly => Span { low: Rank::zero().previous(), high: Rank::zero().next() },
            _ => asked,
        }
    }

    /// A value as it is reported.
    pub fn value<S: Score>(self, rank: Rank<S>) -> Value<S> {
        match self {
            Self::SolveWeakly if rank > Rank::zero() => Value::Score(S::one()),
            Self::SolveWeakly if rank < Rank::zero() => Value::Score(-S::one()),
            Self::SolveWeakly => Value::Score(S::zero()),
            _ => rank.value(),
        }
    }

    /// A line as it is reported.
    pub fn line<M, S: Score>(self, line: RootLine<M, S>) -> Line<M, S> {
        let value = self.value(line.value);
        let bound = if self == Self::SolveWeakly { Bound::Exact } else { line.bound };
        Line { value, bound: bound.tightened(value), pv: line.pv }
    }

    /// The depth from which an iteration's lines hold for good, or `None` if they are unproven.
    /// `has_other_moves` says that multi-PV left some moves without a line.
    pub fn proof_depth<M, S: Score>(
        self,
        lines: &[RootLine<M, S>],
        depth: u16,
        selective: bool,
        has_other_moves: bool,
    ) -> Option<u16> {
        let certainty = lines.iter().fold(Certainty::PROVEN, |all, line| all.and(line.certainty));
        certainty.proof_depth().or_else(|| {
            // The weak window does not tell a poor estimate from a loss, so a move that was left out
            // as no better than a lost one may not be lost.
            let ends_in_loss = lines.len() > 1 && lines[lines.len() - 1].value.is_loss();
            if self == Self::SolveWeakly && has_other_moves && ends_in_loss {
                return None;
            }
            let forced = |line| self.forced_within(line, depth, selective);
            lines.iter().try_fold(1, |deepest, line| Some(forced(line)?.max(deepest)))
        })
    }

    /// The plies to a win or a loss that is certain although other lines ended in estimates.
    fn forced_within<M, S: Score>(
        self,
        line: &RootLine<M, S>,
        depth: u16,
        selective: bool,
    ) -> Option<u16> {
        let plies = line.value.distance()?;
        if line.bound == (if line.value.is_win() { Bound::Upper } else { Bound::Lower }) {
            return None;
        }
        // A quicker win could lie beyond the horizon, or in a line that was passed over.
        let is_forced = self == Self::SolveWeakly || (plies <= depth.into() && !selective);
        is_forced.then(|| plies.min(MAX_PLY.into()) as u16)
    }
}
