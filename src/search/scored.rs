//! What the search of a node returns: a value with its certainty, or a halt.

use std::num::NonZeroU32;

use crate::limits::MAX_PLY;
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score};

/// What a value rests on: an estimate, or the rules alone, down to some depth below the node.
///
/// A certainty is one number, greater if less certain, so joining two takes the greater. The number
/// is never zero, which lets a [`Searched`] fit in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Certainty(NonZeroU32);

impl Certainty {
    pub const ESTIMATED: Self = Self(NonZeroU32::MAX);
    /// Proven without a move being searched.
    pub const PROVEN: Self = Self(NonZeroU32::MIN);

    /// Proven by a search of this depth.
    #[inline]
    pub fn proven_at(depth: u16) -> Self {
        Self(NonZeroU32::MIN.saturating_add(depth.into()))
    }

    /// The certainty of a child's value, as its parent has it.
    #[inline]
    pub fn one_ply_up(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The certainty of a value that rests on both.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        if self.0.get() < other.0.get() { other } else { self }
    }

    /// The depth that the proof takes, or `None` for an estimate.
    #[inline]
    pub fn proof_depth(self) -> Option<u16> {
        (self != Self::ESTIMATED).then(|| (self.0.get() - 1).min(MAX_PLY.into()) as u16)
    }
}

/// A value for the player to move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scored<S: Score> {
    pub value: Rank<S>,
    pub certainty: Certainty,
}

impl<S: Score> Scored<S> {
    #[inline]
    pub fn estimated(value: Rank<S>) -> Self {
        Self { value, certainty: Certainty::ESTIMATED }
    }

    /// A value that the rules give to the node itself.
    #[inline]
    pub fn proven(value: Rank<S>) -> Self {
        Self { value, certainty: Certainty::PROVEN }
    }

    #[inline]
    pub fn clamped(self, known: Span<S>) -> Self {
        Self { value: known.clamp(self.value), ..self }
    }

    /// This value, where it also rests on something of this certainty.
    #[inline]
    pub fn resting_on(self, certainty: Certainty) -> Self {
        Self { certainty: self.certainty.and(certainty), ..self }
    }
}

/// The best of the moves that a node has searched.
pub(super) struct Best<'a, M, S: Score> {
    pub value: Rank<S>,
    /// The kind of `value`: `Upper` while every move fails low, and `Lower` once one fails high.
    pub bound: Bound,
    /// The certainty of all the moves together.
    pub certainty: Certainty,
    /// How many moves were searched before the best.
    pub picked_before: usize,
    /// The best line, last move first, so that the parent can take it over.
    pub pv: &'a mut Vec<M>,
}

impl<'a, M: Clone, S: Score> Best<'a, M, S> {
    /// The state before the first move is searched.
    #[inline]
    pub fn none(pv: &'a mut Vec<M>) -> Self {
        Self {
            value: -Rank::infinity(),
            bound: Bound::Upper,
            certainty: Certainty::PROVEN,
            picked_before: 0,
            pv,
        }
    }

    /// Notes that the best move has failed high, which leaves no line.
    #[inline]
    pub fn cut_off(&mut self) {
        self.bound = Bound::Lower;
        self.pv.clear();
    }

    /// Notes that the best move, `mv`, lies within the window, and takes over its child's line.
    #[inline]
    pub fn take_line(&mut self, mv: &M, childs: &mut Vec<M>) {
        self.bound = Bound::Exact;
        std::mem::swap(self.pv, childs);
        self.pv.push(mv.clone());
    }
}

pub(super) type Searched<S> = Result<Scored<S>, Halted>;

/// The search is unwinding. The worker keeps the reason, to keep results small.
pub(super) struct Halted;
