//! What a table holds of one position, and how that follows from the position's children.

use std::cmp::Reverse;

/// The quiet plies of an entry whose winning line later has too many for the rules.
const TOO_LONG: u16 = u16::MAX;

/// The result of perfect play, for the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct EndgameEntry {
    /// 0 for a draw. Otherwise its sign says who wins, and its size by how much: 1 is the most.
    pub level: i16,
    /// The plies to the end of the game.
    pub plies: u16,
    /// The most plies that can pass before the next progress, if the winner plays for the quickest end.
    pub quiet_plies: u16,
}

impl EndgameEntry {
    pub const DRAW: Self = Self { level: 0, plies: 0, quiet_plies: 0 };

    /// Whether the game is over here, and somebody has won.
    pub fn is_final(self) -> bool {
        self.level != 0 && self.plies == 0
    }

    /// A key that is lower for every position that the winner's play passes from here on.
    pub fn distance(self) -> (u16, u16) {
        (self.level.unsigned_abs(), self.plies)
    }

    /// A key by which the player to move prefers the greater: the margin first, and then the
    /// quickest win or the longest defence.
    pub fn merit(self) -> i64 {
        let (level, plies) = self.distance();
        i64::from(self.level.signum()) * ((1 << 32) - (i64::from(level) << 16) - i64::from(plies))
    }

    /// What the move to a child with this entry is worth to the player who makes it.
    pub fn before_move(self, keeps_turn: bool, is_quiet: bool, most_quiet_plies: u16) -> Self {
        let quiet_plies = match self.quiet_plies {
            _ if self.level == 0 => return Self::DRAW,
            later if is_quiet => later.saturating_add(1),
            later if later >= most_quiet_plies => TOO_LONG,
            _ => 0,
        };
        let level = if keeps_turn { self.level } else { -self.level };
        Self { level, plies: self.plies.saturating_add(1), quiet_plies }
    }

    /// The entry of a position whose moves are worth `moves`.
    pub fn best_of(moves: impl Iterator<Item = Self> + Clone) -> Self {
        let best = moves.clone().max_by_key(|it| (it.merit(), Reverse(it.quiet_plies)));
        let mut best = best.unwrap_or(Self::DRAW);
        if best.level < 0 {
            // The loser may take any move to put progress off.
            best.quiet_plies = moves.map(|it| it.quiet_plies).fold(0, u16::max);
        }
        best
    }
}
