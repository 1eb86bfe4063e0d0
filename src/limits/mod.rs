//! When a search must stop, and the clocks that time it.

pub(crate) mod clock;
pub(crate) mod game_clock;

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use clock::{Clock, SYSTEM_CLOCK, Stopwatch};
pub use game_clock::GameClock;

use crate::error::Error;
use crate::game::{Position, legal_moves};

/// The most plies that a search looks ahead from its root, quiescence search included.
///
/// A search this deep is safe on a 2 MiB thread stack if the game's [`Undo`](crate::Position::Undo) takes no
/// more than 128 bytes; box a larger `Undo`. A debug build needs the feature `grow-stack` for that, which
/// `cli` turns on. Without the feature, such a stack holds a line of about 250 plies.
pub const MAX_PLY: u16 = 1000;

/// When a search must stop. Limits combine: the first one reached ends the search. With no limit, the search
/// goes on until the value is proven. An [`Engine`](crate::Engine) of your own reads the limits through
/// [`max_depth`](Self::max_depth) and the methods that follow it.
///
/// ```
/// use std::time::Duration;
///
/// let limits = plyward::Limits::new().depth(12).time(Duration::from_millis(500));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u16>,
    pub(crate) nodes: Option<u64>,
    pub(crate) playouts: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) game_clock: Option<GameClock>,
    /// Only another program is told of it.
    pub(crate) opponents_clock: Option<GameClock>,
    pub(crate) stop: Option<StopHandle>,
    pub(crate) ponder: Option<StopHandle>,
    pub(crate) clock: Option<Clock>,
    /// The names of the moves that the root may choose from.
    pub(crate) root_moves: Option<Arc<[String]>>,
    pub(crate) level: Option<u8>,
    /// Whether a level below 10 is asking, which needs every depth.
    pub(crate) is_weakened: bool,
    /// Chooses among the root moves that the orderer ranks alike.
    pub(crate) tie_seed: Option<u64>,
}

impl Limits {
    /// No limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks this many plies ahead: from 1 to [`MAX_PLY`].
    pub fn depth(self, plies: u16) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Visits at most this many nodes, all iterations and threads together.
    ///
    /// The limit also bounds [uncounted work](crate::Stats). Completing principal variations may take as
    /// many nodes again, and so may the searches of [`Shallow`](crate::order::Shallow) on each thread. An
    /// oracle orderer may take ten times as many.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Makes at most this many playouts, all threads together. Only [`Mcts`](crate::Mcts) makes playouts, so
    /// other engines return an error if this is the only limit.
    pub fn playouts(self, playouts: u64) -> Self {
        Self { playouts: Some(playouts), ..self }
    }

    /// Takes at most this long. In a browser this needs a [`time_source`](Self::time_source).
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Uses a suitable share of the time of the player to move, and never more than half of what is left.
    /// The engine plays a forced move at once, and thinks longer when the best move changes. In a browser
    /// this needs a [`time_source`](Self::time_source).
    pub fn game_clock(self, clock: GameClock) -> Self {
        Self { game_clock: Some(clock), ..self }
    }

    /// Ponders, or searches in the opponent's time: the [`time`](Self::time) and the
    /// [`game_clock`](Self::game_clock) start to count when `hit` is stopped. Stop `hit` when the opponent
    /// has played the move that you expected.
    pub fn ponder_until(self, hit: &StopHandle) -> Self {
        Self { ponder: Some(hit.clone()), ..self }
    }

    /// Stops when `handle` is stopped.
    pub fn stop_on(self, handle: &StopHandle) -> Self {
        Self { stop: Some(handle.clone()), ..self }
    }

    /// Reads the time from `now` instead of the system clock. `now` returns the time since any fixed moment.
    ///
    /// `wasm32-unknown-unknown` has no clock of its own, so pass a function that calls `performance.now()`.
    /// Without one, a time limit is [`Error::NoClock`] there, and every reported time is zero.
    ///
    /// ```
    /// use std::time::Duration;
    /// # fn performance_now() -> f64 { 0.0 }
    ///
    /// let limits = plyward::Limits::new()
    ///     .time(Duration::from_millis(200))
    ///     .time_source(|| Duration::from_secs_f64(performance_now() / 1000.0));
    /// ```
    pub fn time_source(self, now: fn() -> Duration) -> Self {
        Self { clock: Some(now), ..self }
    }

    /// Chooses among these moves only, which are matched by their `Debug` text. The reported value is then
    /// the best among these moves. An empty list or an illegal move makes the search return an error.
    ///
    /// ```
    /// use plyward::games::tictactoe::{Lines, TicTacToe};
    /// use plyward::{Limits, Searcher};
    ///
    /// let mut board: TicTacToe = "XX.OO....".parse()?;
    /// let report = Searcher::new(Lines::new()).search(&mut board, &Limits::new().root_moves([6, 9]))?;
    /// assert_eq!(report.best_move, Some(6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn root_moves(self, moves: impl IntoIterator<Item: Debug>) -> Self {
        let names = moves.into_iter().map(|mv| format!("{mv:?}")).collect();
        Self { root_moves: Some(names), ..self }
    }

    /// Plays this move at a difficulty [level](crate::Level) from 1 to 10, instead of the engine's own
    /// level. This lets the level change between moves, and a hint at level 10 has the engine's full
    /// strength.
    ///
    /// A [game's engine](crate::Game::engine) and a `Level` accept any level. Other engines accept only 10.
    pub fn level(self, level: u8) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The most plies to look ahead.
    pub fn max_depth(&self) -> Option<u16> {
        self.depth
    }

    /// The most nodes to visit.
    pub fn max_nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// The most playouts to make.
    pub fn max_playouts(&self) -> Option<u64> {
        self.playouts
    }

    /// The time for this move: the time limit, or a fair share of the game clock if that is less.
    pub fn max_time(&self) -> Option<Duration> {
        self.time_with(GameClock::share)
    }

    /// The [game clock](Self::game_clock) of the player to move.
    pub fn movers_clock(&self) -> Option<GameClock> {
        self.game_clock
    }

    /// Whether the [stop handle](Self::stop_on) has been stopped.
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(StopHandle::is_stopped)
    }

    /// Whether the search is still [pondering](Self::ponder_until).
    pub fn is_pondering(&self) -> bool {
        self.ponder.as_ref().is_some_and(|hit| !hit.is_stopped())
    }

    pub(crate) fn restricts_root(&self) -> bool {
        self.root_moves.is_some()
    }

    /// The legal moves that `root` may choose from, in generation order.
    ///
    /// # Errors
    /// If the list of [root moves](Self::root_moves) is empty, or has an illegal move.
    pub fn allowed_moves<P: Position>(&self, root: &P) -> Result<Vec<P::Move>, Error> {
        let mut moves = legal_moves(root);
        if let Some(allowed) = &self.root_moves
            && !moves.is_empty()
        {
            let legal: Vec<String> = moves.iter().map(|mv| format!("{mv:?}")).collect();
            let mut verdicts = are_allowed(&legal, allowed)?.into_iter();
            moves.retain(|_| verdicts.next() == Some(true));
        }
        Ok(moves)
    }

    /// Whether the result depends on the speed of the machine.
    pub(crate) fn is_timed(&self) -> bool {
        self.time.is_some() || self.game_clock.is_some()
    }

    pub(crate) fn limits_effort(&self) -> bool {
        self.nodes.is_some() || self.is_timed()
    }

    /// Whether anything but a proof or a request would end a search.
    pub(crate) fn is_given(&self) -> bool {
        self.depth.is_some() || self.playouts.is_some() || self.limits_effort()
    }

    /// The time limit, with the game clock's part in it as `part` gives it.
    pub(crate) fn time_with(&self, part: fn(&GameClock) -> Duration) -> Option<Duration> {
        self.time.into_iter().chain(self.game_clock.as_ref().map(part)).min()
    }

    /// The limits for each of `count` searches that together keep to these.
    pub(crate) fn divided(&self, count: u32) -> Self {
        if count == 1 {
            return self.clone();
        }
        let time = self.max_time().map(|time| time / count);
        let nodes = self.nodes.map(|nodes| nodes / u64::from(count));
        Self { time, nodes, game_clock: None, ..self.clone() }
    }

    pub(crate) fn start_stopwatch(&self) -> Stopwatch {
        Stopwatch::start(self.clock.or(SYSTEM_CLOCK))
    }

    /// For an engine that makes no playouts.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.playouts.is_some() && self.depth.is_none() && !self.limits_effort() {
            return Err(Error::setting(
                "only Monte Carlo search makes playouts, so this engine needs another limit",
            ));
        }
        self.validate_at_full_strength()
    }

    /// For an engine that is no [`Level`](crate::Level).
    pub(crate) fn validate_at_full_strength(&self) -> Result<(), Error> {
        if self.level.is_some_and(|level| level != 10) {
            return Err(Error::setting(
                "this engine has no levels: take `Game::engine`, or wrap it in a `Level`",
            ));
        }
        self.validate_for_any_engine()
    }

    pub(crate) fn validate_for_any_engine(&self) -> Result<(), Error> {
        if self.is_timed() && self.clock.or(SYSTEM_CLOCK).is_none() {
            return Err(Error::NoClock);
        }
        match self.depth {
            Some(depth) if !(1..=MAX_PLY).contains(&depth) => {
                Err(Error::setting(format!("the depth must be from 1 to {MAX_PLY}, not {depth}")))
            }
            _ => Ok(()),
        }
    }
}

/// For each of the `legal` moves, whether it is `allowed`. All those must be legal.
fn are_allowed(legal: &[String], allowed: &[String]) -> Result<Vec<bool>, Error> {
    let known: HashSet<&String> = legal.iter().collect();
    if let Some(name) = allowed.iter().find(|name| !known.contains(name)) {
        let legal = legal.join(", ");
        return Err(Error::setting(format!(
            "the root move {name} is not among the legal moves [{legal}]"
        )));
    }
    if allowed.is_empty() {
        return Err(Error::setting("the list of root moves is empty"));
    }
    let allowed: HashSet<&String> = allowed.iter().collect();
    Ok(legal.iter().map(|name| allowed.contains(name)).collect())
}

/// Stops searches from another thread or from a callback. Clones share one flag.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
/// use plyward::{Limits, Searcher, Stop, StopHandle};
///
/// let handle = StopHandle::new();
/// let limits = Limits::new().stop_on(&handle);
/// let report = Searcher::new(|_: &TicTacToe| 0).search_with(&mut TicTacToe::new(), &limits, |iteration| {
///     if iteration.depth == 3 {
///         handle.stop();
///     }
/// })?;
/// assert_eq!((report.depth, report.stop), (3, Stop::Requested));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<AtomicBool>);

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this handle, and every later one until [`reset`](Self::reset).
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// The flag itself, for a signal handler to set.
    #[cfg(feature = "cli")]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    /// Lets searches run again.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called since the last reset.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}
