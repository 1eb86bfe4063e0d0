//! The state of a search, and the steps that need no recursion: counting a node, evaluating it, and
//! making a move.

use super::average::Average;
use super::engine::ChancePruning;
use super::interval::{Interval, Known, Window, rank};
use super::probe::TableView;
use crate::chance::Roll;
use crate::engine::{Budget, Halt, Played};
use crate::error::Error;
use crate::eval::{Evaluator, static_value};
use crate::game::{Outcome, Player, Position};
use crate::move_list::MoveList;
use crate::observe::{Arrival, Departure, Detail, Fact, Observer, Shortcut, Stats};
use crate::order::{MoveOrderer, Permutation};
use crate::score::{Bound, Score, Value};

/// The move that Star2 tried first, by its place in generation order, and what that found.
pub(super) type Probed = (usize, Known);

/// The buffers of one node. They are used again and again, so a warm search does not allocate.
pub(super) struct Frame<M> {
    pub moves: MoveList<M>,
    pub order: Permutation,
    pub roll: Roll<M>,
    pub average: Average,
    /// What Star2's probe found for each outcome of the roll.
    pub probed: Vec<Option<Probed>>,
    /// The best line so far, last move first.
    pub line: Vec<M>,
}

pub(super) type Frames<M> = Vec<Box<Frame<M>>>;

pub(super) struct Worker<'a, P: Position, E> {
    pub evaluator: &'a mut E,
    /// The orderer, or `None` while it is at work and in the uncounted searches that it asks for.
    pub orderer: Option<&'a mut dyn MoveOrderer<P>>,
    pub observer: Option<&'a mut dyn Observer<P, f64>>,
    pub table: Option<TableView<'a, P>>,
    /// The range of all values, from the first player's loss to the first player's win.
    pub utilities: Interval,
    pub pruning: ChancePruning,
    pub budget: Budget<'a>,
    pub stats: Stats,
    /// The value of `stats.nodes` at which the limits are next polled.
    pub next_poll: u64,
    /// The frames that no node is using.
    pub frames: &'a mut Frames<P::Move>,
    /// The moves from the root to the current node.
    pub path: Vec<P::Move>,
    /// The line of the node that was left last, last move first.
    pub line: Vec<P::Move>,
    /// What a probed node has found, for the roll above it.
    pub probed: Option<Probed>,
}

impl<P: Position, E: Evaluator<P>> Worker<'_, P, E> {
    /// Counts a node, unless a limit forbids entering it.
    #[inline]
    fn count_node(&mut self) -> Result<(), Halt> {
        if self.stats.nodes >= self.next_poll {
            let granted = self.budget.poll(u64::MAX).map_err(Halt::Stopped)?;
            self.next_poll = self.stats.nodes.saturating_add(granted);
        }
        self.stats.nodes += 1;
        self.stats.deepest_ply = self.stats.deepest_ply.max(self.path.len() as u16);
        Ok(())
    }

    /// Hands over the counts so far and starts them afresh.
    pub fn take_stats(&mut self) -> Stats {
        self.next_poll = self.next_poll.saturating_sub(self.stats.nodes);
        std::mem::take(&mut self.stats)
    }

    /// The least and the most that any position is worth to the player to move in this one.
    #[inline]
    pub fn utilities(&self, position: &P) -> Interval {
        self.utilities.across(position.turn() == Player::Second)
    }

    /// The utilities, narrowed by the evaluator's bounds on an unfinished position.
    #[inline]
    pub fn bounds(&mut self, position: &P) -> Result<Interval, Halt> {
        let (utilities, bounds) = (self.utilities(position), self.evaluator.bounds(position));
        if bounds.span(0).low > bounds.span(0).high {
            return Err(Error::InvalidBounds { path: Vec::new() }.into());
        }
        let end = |end: Option<_>, open| end.map_or(open, |end| utility(end, utilities));
        let (low, high) = (end(bounds.lower(), utilities.low), end(bounds.upper(), utilities.high));
        Ok(Interval { low: utilities.clamp(low), high: utilities.clamp(high) })
    }

    /// The evaluator's word on a position, finished or not, which may lie outside the utilities.
    #[inline]
    pub fn static_value(&mut self, position: &P, outcome: Option<Outcome>) -> Result<f64, Halt> {
        let value =
            utility(static_value(self.evaluator, position, outcome), self.utilities(position));
        if value.is_nan() { Err(Error::NotANumber { path: Vec::new() }.into()) } else { Ok(value) }
    }

    /// Scores a leaf.
    #[inline]
    pub fn evaluate(&mut self, position: &P, outcome: Option<Outcome>) -> Result<Known, Halt> {
        self.stats.evaluations += 1;
        let shortcut = if outcome.is_some() { Shortcut::Ending } else { Shortcut::Horizon };
        self.shortcut(position, shortcut);
        let (value, utilities) = (self.static_value(position, outcome)?, self.utilities(position));
        if utilities.clamp(value) != value {
            return Err(out_of_range(value, position.turn(), self.utilities));
        }
        self.show(position, || Fact::Evaluated(rank(value)));
        Ok(Known { value: Interval::exactly(value), proven: outcome.is_some() })
    }

    #[inline]
    pub fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        if let Some(observer) = &mut self.observer {
            observer.shortcut(position, shortcut);
        }
    }

    /// Tells the observer of a small step.
    #[inline]
    pub fn show(&mut self, position: &P, fact: impl FnOnce() -> Fact<f64>) {
        if let Some(observer) = &mut self.observer {
            observer.detail(position, &Detail(fact()));
        }
    }

    /// Tells the observer that the latest move is the best so far.
    #[inline]
    pub fn show_best(&mut self, position: &P, value: f64) {
        let raises_alpha = self.pruning != ChancePruning::None;
        self.show(position, || Fact::NewBest { value: rank(value), raises_alpha });
    }

    /// Lends `search` a frame, and makes the line that it leaves there the node's.
    #[inline]
    pub fn with_frame<T>(&mut self, search: impl FnOnce(&mut Self, &mut Frame<P::Move>) -> T) -> T {
        let mut frame = self.frames.pop().unwrap_or_else(new_frame);
        frame.line.clear();
        // Unoptimised frames are several times as large, and `MAX_PLY` of them would overflow.
        #[cfg(all(debug_assertions, feature = "grow-stack", not(target_family = "wasm")))]
        let result = stacker::maybe_grow(128 << 10, 2 << 20, || search(self, &mut frame));
        #[cfg(not(all(debug_assertions, feature = "grow-stack", not(target_family = "wasm"))))]
        let result = search(self, &mut frame);
        std::mem::swap(&mut self.line, &mut frame.line);
        self.frames.push(frame);
        result
    }

    /// Makes `mv` a node's `line`, followed by that of the child that was left last. A child that
    /// gave only a bound has no best line.
    #[inline]
    pub fn extend_line(&mut self, line: &mut Vec<P::Move>, mv: &P::Move, is_exact: bool) {
        std::mem::swap(line, &mut self.line);
        if !is_exact {
            line.clear();
        }
        line.push(mv.clone());
    }

    /// Makes a move, calls `visit`, and takes the move back. `visit` is told whether the turn passed.
    #[inline]
    pub fn after_move<T>(
        &mut self,
        position: &mut P,
        mv: &P::Move,
        visit: impl FnOnce(&mut Self, &mut P, bool) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let played = Played::make(self.evaluator, position, mv);
        self.path.push(mv.clone());
        let mut result = visit(self, position, played.turn_passed);
        self.path.pop();
        played.take_back(self.evaluator, position, mv);
        if let Err(halt) = &mut result {
            halt.below(mv);
        }
        result
    }

    /// Counts a node, and shows the observer how it is entered and how `search` leaves it.
    #[inline]
    pub fn visit(
        &mut self,
        position: &mut P,
        depth: u16,
        window: Window,
        search: impl FnOnce(&mut Self, &mut P) -> Result<Known, Halt>,
    ) -> Result<Known, Halt> {
        self.count_node()?;
        self.line.clear();
        let utilities = self.utilities(position);
        if let Some(observer) = &mut self.observer {
            let (mv, spent) = (self.path.last(), self.stats.spent());
            let window = window.opened_beyond(utilities).ranked();
            observer.enter(position, &Arrival { mv, depth, window, spent });
        }
        let result = search(self, position);
        if let Some(observer) = &mut self.observer {
            observer.leave(position, &departure(result.as_ref().ok(), window, &self.stats));
        }
        result
    }
}

#[cold]
fn new_frame<M>() -> Box<Frame<M>> {
    let (moves, order, roll, average, probed, line) = Default::default();
    Box::new(Frame { moves, order, roll, average, probed, line })
}

/// A win is the most that a player can get, however long it takes, and a loss is the least.
#[inline]
fn utility<S: Score>(value: Value<S>, utilities: Interval) -> f64 {
    match value {
        Value::Loss(_) => utilities.low,
        Value::Score(score) => score.to_f64().unwrap_or(f64::NAN) + 0.0,
        Value::Win(_) => utilities.high,
    }
}

#[cold]
fn out_of_range(value: f64, mover: Player, Interval { low, high }: Interval) -> Halt {
    let whose = match mover {
        Player::Second if low != -high => {
            format!(" for the second player, which is {} for the first,", 0.0 - value)
        }
        _ => String::new(),
    };
    let reason = format!(
        "every score must lie within the utilities {low}..={high}, but the evaluator returned {value}{whose}"
    );
    Error::OutOfRange { path: Vec::new(), reason }.into()
}

/// A departure tells a bound by where the value stands in its window, so it gets one to match.
fn departure(found: Option<&Known>, window: Window, stats: &Stats) -> Departure<f64> {
    let end = found.map(|found| found.value.end(window));
    let window = match end {
        Some((beta, Bound::Lower)) => Window { beta, ..Window::FULL },
        Some((alpha, Bound::Upper)) => Window { alpha, ..Window::FULL },
        _ => Window::FULL,
    };
    let (result, window) = (end.map(|end| rank(end.0)), window.ranked());
    Departure { result, is_refused: false, window, spent: stats.spent() }
}
