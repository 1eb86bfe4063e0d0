//! An engine that thinks on a thread of its own.

use std::fmt;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::interface::{Engine, Goal, Request};
use super::report::Report;
use super::threads::STACK_BYTES;
use super::workers::lock;
use crate::error::Error;
use crate::game::Position;
use crate::limits::{Limits, StopHandle};
use crate::score::Score;

type BoxedEngine<P, S> = Box<dyn Engine<P, Score = S> + Send>;
type Latest<P, S> = Option<Report<<P as Position>::Move, S>>;
type Searched<P, S> = Result<Report<<P as Position>::Move, S>, Error>;

/// An [`Engine`] that thinks in the background, so that a program can go on drawing its window.
///
/// ```
/// use plyward::games::connect4::{ConnectFour, Threats};
/// use plyward::{Background, Limits, Searcher};
///
/// let mut opponent = Background::new(Searcher::new(Threats::new()));
/// opponent.start(&"112233".parse::<ConnectFour>()?, &Limits::new().depth(6))?;
/// let report = loop {
///     if let Some(report) = opponent.poll()? {
///         break report;
///     }
///     // Draw a frame here, perhaps with `opponent.progress()`.
/// };
/// assert_eq!(report.best_move, Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Dropping a `Background` stops any search. A panic in a search is resumed in the caller's thread.
pub struct Background<P: Position, S> {
    engine: Arc<Mutex<BoxedEngine<P, S>>>,
    /// The search whose report has not been taken yet.
    search: Option<JoinHandle<Searched<P, S>>>,
    progress: Arc<Mutex<Latest<P, S>>>,
    stop: StopHandle,
    own_turn: StopHandle,
}

impl<P: Position<Move: Send> + Clone + Send + 'static, S: Score> Background<P, S> {
    /// Takes ownership of the engine, which keeps its table from one search to the next.
    pub fn new(engine: impl Engine<P, Score = S> + Send + 'static) -> Self {
        Self {
            engine: Arc::new(Mutex::new(Box::new(engine))),
            search: None,
            progress: Arc::default(),
            stop: StopHandle::new(),
            own_turn: StopHandle::new(),
        }
    }

    /// Starts a search of a copy of `position`, and returns at once. An earlier search is discarded.
    ///
    /// # Errors
    /// If no thread can be started, or the limits have a stop handle: use [`stop`](Self::stop).
    pub fn start(&mut self, position: &P, limits: &Limits) -> Result<(), Error> {
        self.start_for(Goal::Search, position, limits)
    }

    /// Like [`start`](Self::start), for a [solve](Engine::solve).
    ///
    /// # Errors
    /// As for `start`.
    pub fn solve(&mut self, position: &P, limits: &Limits) -> Result<(), Error> {
        self.start_for(Goal::Solve, position, limits)
    }

    fn start_for(&mut self, goal: Goal, position: &P, limits: &Limits) -> Result<(), Error> {
        if limits.stop.is_some() {
            return Err(Error::setting(
                "a search in the background is stopped by `Background::stop`, and takes no stop handle",
            ));
        }
        self.cancel();
        self.stop.reset();
        self.own_turn.reset();
        let (engine, latest) = (self.engine.clone(), self.progress.clone());
        let mut position = position.clone();
        let limits = limits.clone().stop_on(&self.stop);
        let search = move || {
            let mut keep = |so_far: &Report<_, _>| *lock(&latest) = Some(so_far.clone());
            let request = Request { progress: Some(&mut keep), ..Request::new(goal) };
            lock(&engine).run(&mut position, &limits, request).inspect(keep)
        };
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(search);
        self.search = Some(started.map_err(|cause| {
            Error::Resources(format!("a thread could not be started: {cause}"))
        })?);
        Ok(())
    }

    /// Like [`start`](Self::start), for the position after the reply that the engine expects. The
    /// engine's clock does not run until [`ponder_hit`](Self::ponder_hit). If the opponent plays
    /// another reply, call `start`.
    ///
    /// # Errors
    /// As for `start`.
    pub fn ponder(&mut self, position: &P, limits: &Limits) -> Result<(), Error> {
        self.start(position, &limits.clone().ponder_until(&self.own_turn))
    }

    /// Says that the expected reply was played, so that the engine's time runs from now.
    pub fn ponder_hit(&self) {
        self.own_turn.stop();
    }

    /// Asks the search to end now. Its report has the best move so far.
    pub fn stop(&self) {
        self.stop.stop();
    }

    /// The latest search's [report so far](Engine::search_with_progress), if it has one. Once the
    /// search has ended, this is its final report.
    pub fn progress(&self) -> Option<Report<P::Move, S>> {
        lock(&self.progress).clone()
    }

    /// The report if the search has ended, without waiting. Each report is returned only once.
    ///
    /// # Errors
    /// If the search failed.
    pub fn poll(&mut self) -> Result<Option<Report<P::Move, S>>, Error> {
        if self.search.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait().map(Some)
        } else {
            Ok(None)
        }
    }

    /// Waits for the report.
    ///
    /// # Errors
    /// If the search failed, or no search is running.
    pub fn wait(&mut self) -> Result<Report<P::Move, S>, Error> {
        let search = self.search.take().ok_or(Error::setting("no search has been started"))?;
        search.join().unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Discards any search, and [clears](Engine::clear) the engine for a new game.
    pub fn clear(&mut self) {
        self.cancel();
        lock(&self.engine).clear();
    }

    fn cancel(&mut self) {
        self.stop();
        let _unwanted = self.wait();
        *lock(&self.progress) = None;
    }
}

impl<P: Position, S> Drop for Background<P, S> {
    fn drop(&mut self) {
        self.stop.stop();
        let _unwanted = self.search.take().map(JoinHandle::join);
    }
}

impl<P: Position, S> fmt::Debug for Background<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Background")
            .field("has_search", &self.search.is_some())
            .finish_non_exhaustive()
    }
}
