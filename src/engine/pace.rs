//! The time manager: decides, as a search goes on, how much of a game clock its move deserves.

use std::time::Duration;

use super::budget::Budget;
use super::report::Stop;
use crate::limits::GameClock;
use crate::limits::Limits;

/// No iteration starts once this part of the move's time is gone.
const LAST_START: f64 = 0.6;
/// An iteration that has started may run on to this many times the move's time.
const OVERRUN: f64 = 1.5;
/// An iteration settles nothing until its first move is searched, which is about this part of it.
const FIRST_MOVE: f64 = 0.5;

/// Without a game clock it does nothing. With one, the budget starts with the usual share of it.
pub(crate) struct Pace {
    clock: Option<GameClock>,
    /// The time that the limits allow at the very most.
    longest: Duration,
    is_forced: bool,
    /// The further shares that the move has earned. A change of the best move adds one, and each
    /// iteration halves them.
    unrest: f64,
    /// When the last three iterations ended, the latest first.
    ends: [Duration; 3],
}

impl Pace {
    /// `is_forced` tells whether there is only one move worth playing.
    pub fn new(limits: &Limits, is_forced: impl FnOnce() -> bool) -> Self {
        Self {
            clock: limits.game_clock,
            longest: limits.time_with(GameClock::longest).unwrap_or(Duration::MAX),
            is_forced: limits.game_clock.is_some() && is_forced(),
            unrest: 0.0,
            ends: [Duration::ZERO; 3],
        }
    }

    /// Leaves no time for a forced move.
    pub fn hurry_if_forced(&self, budget: &mut Budget<'_>) {
        if self.is_forced {
            budget.allow(Duration::ZERO);
        }
    }

    /// Why the search ended, given why its budget did.
    pub fn reason(&self, stop: Stop) -> Stop {
        if self.is_forced && stop == Stop::Time { Stop::Forced } else { stop }
    }

    /// The time that the move deserves, now that the best move has changed or stayed.
    fn deserved(&mut self, best_changed: bool) -> Option<Duration> {
        self.unrest = self.unrest / 2.0 + f64::from(best_changed);
        Some(scaled(self.clock?.share(), 1.0 + self.unrest))
    }

    /// Sets the time for the next iteration: none if it could not be of use.
    pub fn iteration_done(&mut self, budget: &mut Budget<'_>, best_changed: bool) {
        let Some(deserved) = self.deserved(best_changed) else { return };
        let deadline = scaled(deserved, OVERRUN).min(self.longest);
        let (now, used) = budget.elapsed_and_used();
        self.ends = [now, self.ends[0], self.ends[1]];
        let first_move = scaled(now, (self.growth() - 1.0) * FIRST_MOVE);
        let is_of_use = |used: Duration| {
            used <= scaled(deserved, LAST_START) && used.saturating_add(first_move) <= deadline
        };
        budget.allow(if used.is_none_or(is_of_use) { deadline } else { Duration::ZERO });
        self.hurry_if_forced(budget);
    }

    /// For a search that has no iterations, and loses nothing by being stopped at any moment.
    pub fn review(&mut self, budget: &mut Budget<'_>, best_changed: bool, is_forced: bool) {
        let Some(deserved) = self.deserved(best_changed) else { return };
        self.is_forced = is_forced;
        budget.allow(deserved.min(self.longest));
        self.hurry_if_forced(budget);
    }

    /// How many times an iteration multiplies the time so far. It is taken over two, since odd and
    /// even depths differ.
    fn growth(&self) -> f64 {
        let [latest, _, earlier] = self.ends.map(|end| end.as_secs_f64());
        // Iterations that a warm table answered at once say nothing of the next.
        if earlier > 0.0 { (latest / earlier).sqrt().clamp(1.0, 8.0) } else { 1.0 }
    }
}

fn scaled(time: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}
