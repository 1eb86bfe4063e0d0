//! An endgame table as a search uses it.

use super::detours::{self, RatedMove};
use super::endings::{Endings, key_in_table};
use super::verify::Margins;
use crate::error::Error;
use crate::game::{KeyMethods, Position};
use crate::rank::Span;
use crate::sample::EndingScores;
use crate::score::Score;

type Verify<P> = fn(&Lookup<P>, &mut P, &mut dyn EndingScores<P>) -> Result<(), Error>;
type Rate<P, M> =
    fn(&Lookup<P>, &P, Vec<M>, usize, &mut dyn FnMut() -> bool) -> Option<Vec<RatedMove<M>>>;

/// A table that has been [fitted](Endings::fitted_to) to a game. Its costly parts are pointers, so
/// that a search which never gets a table does not compile them.
pub(crate) struct Lookup<P: Position> {
    pub(super) endings: Endings,
    pub(super) keys: KeyMethods<P>,
    verify: Verify<P>,
    rate: Rate<P, P::Move>,
}

impl<P: Position> Lookup<P> {
    pub fn new(endings: Endings, keys: KeyMethods<P>) -> Self
    where
        P: Clone,
    {
        let verify: Verify<P> =
            |it, position, scores| it.endings.verify(it.keys, position, scores, Margins::Known);
        Self { endings, keys, verify, rate: detours::rate_moves }
    }

    /// The range in which the value of a node at `ply` lies, if the table has the node.
    #[inline(never)]
    pub fn span<S: Score>(&self, position: &P, ply: u16) -> Option<Span<S>> {
        self.endings.ending(key_in_table(self.keys, position), position.repetitions())?.span(ply)
    }

    /// Holds the table against the game, from `position` on. Games from the start seldom reach an
    /// endgame, so a search does this where it first meets the table.
    pub fn verify(&self, position: &mut P, scores: &mut dyn EndingScores<P>) -> Result<(), Error> {
        (self.verify)(self, position, scores)
    }

    /// The `moves` of `root` under its past, the best first. It works until the first `lines` are
    /// certain, or `go_on` says no. `None` unless the table has the position after each.
    pub fn rate_moves(
        &self,
        root: &P,
        moves: Vec<P::Move>,
        lines: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<RatedMove<P::Move>>> {
        (self.rate)(self, root, moves, lines, go_on)
    }
}
