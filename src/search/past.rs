//! Keeps results that rest on the path to a node out of the table.
//!
//! In a game with [`Repetitions`](crate::Repetitions), a position can be drawn on one path and
//! won on another. Three things keep the table true:
//!
//! - A result that rests on a position above its node is not stored. This file tracks that.
//! - The positions that one more visit would draw are part of the table's key.
//! - An entry is not believed where the count of quiet plies could run out within its reach.
//!
//! An entry also cuts a line off before it can repeat a position. So estimates can go round a cycle
//! in the table: each iteration stores them one ply deeper, and no line ever finds the draw. The sign
//! of that is an iteration that is unproven although no line of it reached the horizon. It is searched
//! again with an empty table, so a game is proven once the depth exceeds its longest line.
//!
//! For any other game, `repetitions` is a constant `None`, and all of this compiles to nothing.

use crate::game::{Outcome, Position};

/// The earliest ply on which the result in hand rests. It is negative before the root.
#[derive(Clone, Copy)]
pub(super) struct PathUse(i64);

impl PathUse {
    pub const NONE: Self = Self(i64::MAX);

    /// How a node at `ply` ends, given its `outcome` by the rules. Notes what that rests on.
    ///
    /// A cycle of at most `longest_cycle` plies is a draw at once: a player who could do better
    /// would not have gone round it.
    #[inline]
    pub fn judge(
        &mut self,
        position: &impl Position,
        outcome: Option<Outcome>,
        ply: u16,
        longest_cycle: u16,
    ) -> Option<Outcome> {
        let Some(past) = position.repetitions() else { return outcome };
        let plies_back = match outcome {
            Some(_) => past.plies_behind_ending(),
            None => past.drawing_cycle().filter(|&plies| plies <= longest_cycle.into()),
        };
        let Some(plies_back) = plies_back else { return outcome };
        self.0 = self.0.min(i64::from(ply) - plies_back as i64);
        outcome.or(Some(Outcome::Draw))
    }

    /// Starts afresh for a later move, since a cutoff rests on its own move alone.
    #[inline]
    pub fn set_aside(&mut self, position: &impl Position) -> Self {
        if position.repetitions().is_some() {
            std::mem::replace(self, Self::NONE)
        } else {
            Self::NONE
        }
    }

    /// Takes back what was set aside, as the move caused no cutoff.
    #[inline]
    pub fn join(&mut self, position: &impl Position, earlier: Self) {
        if position.repetitions().is_some() {
            self.0 = self.0.min(earlier.0);
        }
    }

    /// Whether the result of a node at `ply` holds on this path only.
    #[inline]
    pub fn reaches_above(self, position: &impl Position, ply: u16) -> bool {
        position.repetitions().is_some() && self.0 < i64::from(ply)
    }
}

/// How many more quiet plies draw the game.
#[inline]
pub(super) fn quiet_plies_left(position: &impl Position) -> u16 {
    position.repetitions().map_or(u16::MAX, |past| past.quiet_plies_left())
}
