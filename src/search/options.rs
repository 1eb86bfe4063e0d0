//! The settings that nodes read.

use super::settings::{Algorithm, Settings};
use crate::game::{Outcome, Position, StagedMoves};
use crate::rank::Span;
use crate::score::Score;
use crate::select::Policy;

type NullMoveOf<P> = fn(&P) -> Option<<P as Position>::Move>;

/// What a searcher has been given beyond its [`Settings`], which cannot name a game.
pub(super) struct Extras<P: Position> {
    pub null_move: Option<NullMoveOf<P>>,
    pub policy: Option<Box<dyn Policy<P>>>,
    pub stages: Option<Stages<P>>,
}

pub(super) struct Options<'a, P: Position> {
    pub algorithm: Algorithm,
    pub fail_hard: bool,
    /// Whether α and β are part of the window. The search then works with one that is a rank wider.
    pub is_strict: bool,
    pub null_move: Option<NullMoveOf<P>>,
    pub policy: Option<&'a dyn Policy<P>>,
    pub stages: Option<Stages<P>>,
    /// Whether the table may answer with the result of a deeper search.
    pub takes_deeper_hits: bool,
    /// Whether every node is of the general type: in minimax, and in a strict, selective or staged search.
    pub is_general: bool,
}

/// The methods of [`StagedMoves`], for code that also serves games without them.
pub(super) struct Stages<P: Position> {
    pub encode: fn(&P, &P::Move) -> Option<u16>,
    pub decode: fn(&P, u16) -> Option<P::Move>,
    pub outcome_given: fn(&P, &mut dyn FnMut() -> bool) -> Option<Outcome>,
}

impl<P: StagedMoves> Stages<P> {
    pub fn of_game() -> Self {
        Self { encode: P::encode, decode: P::decode, outcome_given: P::outcome_given }
    }
}

impl<'a, P: Position> Options<'a, P> {
    /// An exact search.
    pub fn new(settings: &Settings) -> Self {
        Self {
            algorithm: settings.algorithm,
            fail_hard: settings.fail_hard,
            is_strict: settings.strict,
            null_move: None,
            policy: None,
            stages: None,
            takes_deeper_hits: false,
            is_general: settings.algorithm == Algorithm::Minimax || settings.strict,
        }
    }

    pub fn with(settings: &Settings, extras: &'a Extras<P>, has_table: bool) -> Self {
        let exact = Self::new(settings);
        Self {
            null_move: extras.null_move,
            policy: extras.policy.as_deref(),
            stages: extras.stages,
            takes_deeper_hits: has_table && !settings.equal_depth_only,
            is_general: exact.is_general || extras.policy.is_some() || extras.stages.is_some(),
            ..exact
        }
    }

    /// The window to search with, for one whose ends are α and β.
    #[inline]
    pub fn working<S: Score>(&self, window: Span<S>) -> Span<S> {
        if self.is_strict { window.widened() } else { window }
    }

    /// α and β as an observer is told them, for the window that the search works with.
    #[inline]
    pub fn shown<S: Score>(&self, window: Span<S>) -> Span<S> {
        if self.is_strict { window.narrowed() } else { window }
    }

    /// Whether the search may pass over lines that matter.
    pub fn is_selective(&self) -> bool {
        self.null_move.is_some() || self.policy.is_some()
    }

    /// Whether the search finds minimax's value at its depth. This is the one test of that.
    pub fn is_exact(&self) -> bool {
        !self.is_selective() && !self.takes_deeper_hits
    }
}

// Deriving these would ask for a game that is `Copy`.
impl<P: Position> Clone for Options<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Position> Copy for Options<'_, P> {}

impl<P: Position> Clone for Stages<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Position> Copy for Stages<P> {}
