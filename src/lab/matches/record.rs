//! One game of a match, as it is kept.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use crate::game::{Outcome, Player};

/// One finished game. "First" and "second" are the contenders of its [`Pairing`](super::Pairing).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The pairing's index in the match's results.
    pub pairing: usize,
    /// The game's number in its pairing, from 0. Games 2*i* and 2*i* + 1 start from opening *i*.
    pub number: u64,
    /// The moves and rolls from the opening on, each as its `Debug` text.
    pub moves: Vec<String>,
    /// How many of the [`moves`](Self::moves) are rolls of the dice.
    pub rolls: u64,
    /// The result for the first contender.
    pub outcome: Outcome,
    /// What ended the game.
    pub ending: Ending,
    /// What the loser did, if the game was a [forfeit](Ending::Forfeit).
    pub fault: String,
    /// The work of the first contender, and of the second.
    pub effort: [Effort; 2],
    /// The opening as `--position` takes it. Only the command knows that.
    pub(crate) position: String,
}

impl GameRecord {
    /// The side that the first contender played: `First` in even games, and `Second` in odd ones.
    pub fn side(&self) -> Player {
        side_in(self.number)
    }

    /// What the first contender got: 0, 1 or 2.
    pub(crate) fn half_points(&self) -> usize {
        self.outcome as usize
    }
}

pub(super) fn side_in(game: u64) -> Player {
    Player::after((game % 2) as usize)
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The rules ended the game.
    Rules,
    /// A clock ran out. The game is a loss for that side, or a draw if the other side [cannot
    /// win](crate::Position::can_win).
    Time,
    /// The game reached the [limit on plies](super::Match::max_plies), and counts as a draw.
    MaxPlies,
    /// Another program crashed, hung, flooded its output or played an illegal move, and so lost.
    Forfeit,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rules => "rules",
            Self::Time => "time",
            Self::MaxPlies => "max_plies",
            Self::Forfeit => "forfeit",
        })
    }
}

/// The work of one contender, summed over its searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// How often the contender was asked for a move.
    pub searches: u64,
    /// The sum of the depths that the contender reported.
    pub depths: u64,
    /// The [nodes](crate::Stats::nodes) that the contender's searches visited.
    pub nodes: u64,
    /// The time that the contender took, as the match measured it.
    pub time: Duration,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, more: Self) {
        self.searches = self.searches.saturating_add(more.searches);
        self.depths = self.depths.saturating_add(more.depths);
        self.nodes = self.nodes.saturating_add(more.nodes);
        self.time = self.time.saturating_add(more.time);
    }
}
