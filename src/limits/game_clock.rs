//! A player's clock, and the share of it that one move gets.

use std::fmt;
use std::time::Duration;

/// Kept in hand for every move to come, since a move takes time to reach the clock.
pub(crate) const USUAL_LAG: Duration = Duration::from_millis(15);
/// Kept in hand against a busy machine.
const USUAL_RESERVE: Duration = Duration::from_millis(100);
/// The reserve of a whole game's clock is at most one part in so many.
const RESERVE_PARTS: u32 = 5;
/// How many more moves to plan for, when the clock does not say.
const USUAL_MOVES_TO_GO: u32 = 30;
/// Even a clock that has all but run out allows a glance at the position.
const GLANCE: Duration = Duration::from_micros(200);
/// A hard move may take this many times the usual share.
const MOST_SHARES: u32 = 4;

/// One player's clock. Pass it to [`Limits::game_clock`](crate::Limits::game_clock) to let the engine decide
/// how long to think about each move.
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::{GameClock, Limits, Searcher};
/// use std::time::Duration;
///
/// let mut clock = GameClock::new(Duration::from_secs(300)).increment(Duration::from_secs(2));
/// let report = Searcher::new(Lines::new()).search(&mut TicTacToe::new(), &Limits::new().game_clock(clock))?;
/// clock = clock.after_move(report.elapsed).expect("the engine is in time");
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct GameClock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    lag: Duration,
    reserve: Duration,
    /// Zero if the time must last for the whole game.
    pub(crate) moves_to_go: u32,
    /// The moves and the time of each further period.
    pub(crate) period: (u32, Duration),
}

impl GameClock {
    /// A clock with this much time for the rest of the game.
    pub fn new(remaining: Duration) -> Self {
        let (increment, period) = (Duration::ZERO, (0, Duration::ZERO));
        Self {
            remaining,
            increment,
            lag: USUAL_LAG,
            reserve: USUAL_RESERVE,
            moves_to_go: 0,
            period,
        }
    }

    /// The time that is added after each move.
    pub fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// Sets how many moves this player must make before the next time control. After those moves,
    /// [`after_move`](Self::after_move) adds the same time again, for the same number of moves. Zero means
    /// that the time is for the whole game.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: moves, period: (moves, self.remaining), ..self }
    }

    /// The move overhead: time lost on each move outside the search, 15 ms by default. Raise it for play over
    /// a network. A [`Match`](crate::lab::Match) and [`Play`](crate::play::Play) have no lag.
    pub fn lag(self, lag: Duration) -> Self {
        Self { lag, ..self }
    }

    /// This clock, for a whole game that is timed in the engine's own process. No move has a way to
    /// travel, and a short game keeps a reserve to match.
    pub(crate) fn timed_here(self) -> Self {
        let reserve = self.reserve.min(self.remaining / RESERVE_PARTS);
        Self { lag: Duration::ZERO, reserve, ..self }
    }

    /// The time that is left.
    pub fn remaining(&self) -> Duration {
        self.remaining
    }

    /// The clock after a move that took `elapsed`, or `None` if the time ran out.
    #[must_use]
    pub fn after_move(self, elapsed: Duration) -> Option<Self> {
        let left = self.remaining.checked_sub(elapsed)?.saturating_add(self.increment);
        let (moves_to_go, added) = match self.moves_to_go {
            1 => self.period,
            moves => (moves.saturating_sub(1), Duration::ZERO),
        };
        Some(Self { remaining: left.saturating_add(added), moves_to_go, ..self })
    }

    fn planned_moves(&self) -> u32 {
        if self.moves_to_go == 0 { USUAL_MOVES_TO_GO } else { self.moves_to_go }
    }

    /// What is left once the reserve and the lag of the moves to come are set aside.
    fn spendable(&self) -> Duration {
        let lag = self.lag.saturating_sub(self.increment).saturating_mul(self.planned_moves());
        // The increment comes too late to make up for this move's own lag.
        self.remaining.saturating_sub(lag.saturating_add(self.reserve).max(self.lag))
    }

    /// The time for a move of the usual difficulty.
    pub(crate) fn share(&self) -> Duration {
        let share =
            (self.spendable() / self.planned_moves()).saturating_add(self.increment / 4 * 3);
        share.min(self.spendable() / 2).max(GLANCE)
    }

    /// The time that no move may overstep.
    pub(crate) fn longest(&self) -> Duration {
        self.share().saturating_mul(MOST_SHARES).min(self.spendable() / 2).max(GLANCE)
    }
}

/// Writes the clock in the form that the command's `--clock` takes: `300s+2s`, or `40/300s` with 40 moves to
/// go.
impl fmt::Display for GameClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves_to_go > 0 {
            write!(f, "{}/", self.moves_to_go)?;
        }
        write!(f, "{}s", self.remaining.as_secs_f64())?;
        if !self.increment.is_zero() {
            write!(f, "+{}s", self.increment.as_secs_f64())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_clock_is_spent_where_there_is_no_lag() {
        for (whole, share) in [(500, 10_000), (50, 1000)] {
            let clock = GameClock::new(Duration::from_millis(whole)).moves_to_go(40);
            assert_eq!(clock.timed_here().share(), Duration::from_micros(share));
        }
    }
}
