//! How to search a game with chance.

use std::fmt;

use super::interval::Interval;
use crate::engine::MAX_PLY;
use crate::error::Error;
use crate::game::Player;

/// How an [`Expectimax`](crate::Expectimax) prunes. All three find the very same value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pruning {
    /// Plain expectiminimax: every move and every outcome, down to the horizon.
    None,
    /// Alpha-beta where a player moves, and Ballard's Star1 at a roll: it stops once the outcomes
    /// that are left could not bring the mean into the window, however they turned out.
    Star1,
    /// Ballard's Star2: as Star1, after trying a single move for each outcome, which often settles
    /// the roll. It needs an orderer that puts good moves first.
    #[default]
    Star2,
}

impl fmt::Display for Pruning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "expectimax",
            Self::Star1 => "star1",
            Self::Star2 => "star2",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    /// From the first player's loss to the first player's win.
    pub utilities: Interval,
    pub pruning: Pruning,
    pub deepening: bool,
    pub depth_step: u16,
    pub multi_pv: usize,
    pub equal_depth_only: bool,
}

impl Settings {
    pub fn new(utilities: Interval) -> Self {
        Self {
            utilities,
            pruning: Pruning::default(),
            deepening: true,
            depth_step: 1,
            multi_pv: 1,
            equal_depth_only: false,
        }
    }

    #[inline]
    pub fn utilities_of(&self, player: Player) -> Interval {
        self.utilities.across(player == Player::Second)
    }

    /// Refuses what is out of range or would be ignored.
    pub fn validate(&self, has_table: bool) -> Result<(), Error> {
        let Interval { low, high } = self.utilities;
        let reason = if !(low.is_finite() && high.is_finite() && low <= high) {
            format!("the utilities must be a finite range from a loss to a win, not {low}..={high}")
        } else if self.multi_pv == 0 {
            "multi-PV needs at least 1 line".into()
        } else if !(1..=MAX_PLY).contains(&self.depth_step) {
            format!("the depth step must be from 1 to {MAX_PLY}")
        } else if self.depth_step > 1 && !self.deepening {
            "a depth step needs iterative deepening".into()
        } else if self.equal_depth_only && !has_table {
            "the equal-depth-only mode needs a transposition table".into()
        } else {
            return Ok(());
        };
        Err(Error::Setting(reason))
    }
}
