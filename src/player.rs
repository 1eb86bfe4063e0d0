//! The two players, and how a game ends for one of them.

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// The player who starts the game.
    #[default]
    First,
    /// The player who does not start the game.
    Second,
}

impl Player {
    /// The opponent.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 for the first player and 1 for the second, to index an array with.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Who is to move after `plies` moves, in a game without extra turns.
    #[inline]
    pub const fn after(plies: usize) -> Self {
        if plies.is_multiple_of(2) { Self::First } else { Self::Second }
    }
}

/// How a finished game ended, for the player whom [`Position::turn`](crate::Position::turn) names.
///
/// Where the last move wins, as in tic-tac-toe, the turn has passed to the loser: the outcome is
/// `Loss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The player to move has lost.
    Loss,
    /// Neither player has won.
    Draw,
    /// The player to move has won.
    Win,
}

impl Outcome {
    /// The outcome of a game that is decided by points.
    #[inline]
    pub fn from_points<T: PartialOrd>(own: T, opponent: T) -> Self {
        if own > opponent {
            Self::Win
        } else if own < opponent {
            Self::Loss
        } else {
            Self::Draw
        }
    }
}
