//! The [`Engine`] trait, and what an engine can be asked for.

use std::fmt;

use super::report::Report;
use crate::error::Error;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::Observer;
use crate::score::Score;

type Searched<P, S> = Result<Report<<P as Position>::Move, S>, Error>;
pub(crate) type ShowProgress<'a, M, S> = &'a mut dyn FnMut(&Report<M, S>);

/// Anything that chooses a move within limits. [`Game::engine`](crate::Game::engine) gives one, and a
/// [`Searcher`](crate::Searcher) is one.
///
/// [`Play::run`](crate::play::Play::run), [`Background`](crate::Background) and the laboratory take any engine.
///
/// ```
/// use plyward::games::tictactoe;
/// use plyward::{Limits, Value};
///
/// let (mut engine, mut board) = (tictactoe::game().engine()?, "XO.......".parse()?);
/// let report = engine.search_with_progress(&mut board, &Limits::new().depth(4), &mut |so_far| {
///     println!("depth {}: {:?}", so_far.depth, so_far.best_move);
/// })?;
/// assert_eq!(engine.solve(&mut board, &Limits::new())?.value, Some(Value::Win(5)));
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// An engine of your own needs only [`search`](Self::search) and [`clear`](Self::clear), and starts its report
/// from [`Report::unsearched`]. To solve or to report progress, implement [`run`](Self::run) too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an engine for `{P}`",
    note = "use `plyward::Game::engine`, or implement `plyward::Engine<{P}>`"
)]
pub trait Engine<P: Position> {
    /// The type of the scores in its reports.
    type Score: Score;

    /// Finds the best move within the limits. The position is left as it was.
    ///
    /// # Errors
    /// If the engine's settings contradict each other, or the game breaks a rule: see [`Error`].
    fn search(&mut self, position: &mut P, limits: &Limits) -> Searched<P, Self::Score>;

    /// Like [`search`](Self::search), and calls `progress` with the report so far whenever it changes. The last
    /// call gets the report that is returned, which has the move to play.
    ///
    /// # Errors
    /// As for `search`.
    fn search_with_progress(
        &mut self,
        position: &mut P,
        limits: &Limits,
        progress: ShowProgress<'_, P::Move, Self::Score>,
    ) -> Searched<P, Self::Score> {
        let request = Request { progress: Some(&mut *progress), ..Request::new(Goal::Search) };
        self.run(position, limits, request).inspect(progress)
    }

    /// Finds the value under perfect play and a best move, as [`Searcher::solve`](crate::Searcher::solve) does.
    ///
    /// # Errors
    /// As for `search`, and if this engine cannot solve.
    fn solve(&mut self, position: &mut P, limits: &Limits) -> Searched<P, Self::Score> {
        self.run(position, limits, Request::new(Goal::Solve))
    }

    /// Searches or solves as `request` says. The default can only search, and reports no progress.
    ///
    /// # Errors
    /// As for `search`, and if this engine cannot do what is requested.
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, Self::Score>,
    ) -> Searched<P, Self::Score> {
        request.refuse_all_but_a_move().and_then(|()| self.search(position, limits))
    }

    /// Forgets everything that the engine learned in earlier searches.
    fn clear(&mut self);

    /// Called before a comparison runs the trial with this number. An engine that uses random numbers should use
    /// different ones in each trial, or its luck would look like skill.
    fn trial_start(&mut self, trial: u64) {
        let _ = trial;
    }

    /// Tells the engine that `moves` lead from `opening` to the next position to be searched. `opening` is in the
    /// form that UGI's `position` takes, or empty if unknown. Only an engine that cannot see the position needs
    /// this.
    fn set_history(&mut self, opening: &str, moves: &[String]) {
        let _ = (opening, moves);
    }

    /// Calls `visit` with each number that a [`Tuner`](crate::lab::Tuner) may change: for a searcher, [its
    /// orderer's](crate::MoveOrderer::for_each_weight).
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        let _ = visit;
    }

    /// Whether the engine finds minimax's value at its depth limit. A comparison requires that all exact engines
    /// agree, and flags the others.
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether a search does all its work on the calling thread. The laboratory then times it by that thread's CPU
    /// time, which other programs disturb far less than wall-clock time.
    fn runs_on_one_thread(&self) -> bool {
        false
    }
}

/// What a search is asked to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The best move within the limits, with its value and its whole principal variation.
    Search,
    /// The value under perfect play, and a move that keeps it.
    Solve,
    /// Who wins under perfect play, as a score of 1, 0 or −1, and a move that keeps that result.
    SolveWeakly,
}

/// What [`Engine::run`] is to find, and the callbacks that watch the search. Start from [`new`](Self::new), and
/// set the fields.
#[non_exhaustive]
pub struct Request<'a, P: Position, S: Score> {
    /// What is to be found.
    pub goal: Goal,
    /// Called with the report so far, whose `stop` is [`Running`](crate::Stop::Running). In a solve, it is also
    /// called whenever the report's [`lower`](Report::lower) and [`upper`](Report::upper) bounds narrow.
    pub progress: Option<ShowProgress<'a, P::Move, S>>,
    /// An observer that sees every node.
    pub observer: Option<&'a mut dyn Observer<P, S>>,
}

impl<P: Position, S: Score> Request<'_, P, S> {
    /// A request with no progress callback and no observer.
    pub fn new(goal: Goal) -> Self {
        Self { goal, progress: None, observer: None }
    }

    pub(crate) fn refuse_all_but_a_move(&self) -> Result<(), Error> {
        match (self.goal, &self.observer) {
            (Goal::Search, None) => Ok(()),
            _ => Err(Error::setting(
                "this engine only chooses moves: it cannot solve, nor be observed",
            )),
        }
    }
}

impl<P: Position, S: Score> fmt::Debug for Request<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("goal", &self.goal).finish_non_exhaustive()
    }
}

/// For an engine of positions `$P` that wraps the one in a field: `search` by its own `run`, and the
/// laboratory's methods by that engine.
macro_rules! forward_engine {
    ($P:ty, $field:tt) => {
        fn search(
            &mut self,
            position: &mut $P,
            limits: &$crate::Limits,
        ) -> Result<$crate::Report<<$P as $crate::Position>::Move, Self::Score>, $crate::Error> {
            self.run(position, limits, $crate::Request::new($crate::Goal::Search))
        }
        fn trial_start(&mut self, trial: u64) {
            self.$field.trial_start(trial);
        }
        fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
            self.$field.for_each_weight(visit);
        }
        fn is_exact(&self) -> bool {
            self.$field.is_exact()
        }
        fn runs_on_one_thread(&self) -> bool {
            self.$field.runs_on_one_thread()
        }
    };
}

pub(crate) use forward_engine;

impl<P: Position, E: Engine<P> + ?Sized> Engine<P> for Box<E> {
    type Score = E::Score;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Searched<P, E::Score> {
        (**self).search(position, limits)
    }
    fn solve(&mut self, position: &mut P, limits: &Limits) -> Searched<P, E::Score> {
        (**self).solve(position, limits)
    }
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, E::Score>,
    ) -> Searched<P, E::Score> {
        (**self).run(position, limits, request)
    }
    fn clear(&mut self) {
        (**self).clear();
    }
    fn trial_start(&mut self, trial: u64) {
        (**self).trial_start(trial);
    }
    fn set_history(&mut self, opening: &str, moves: &[String]) {
        (**self).set_history(opening, moves);
    }
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        (**self).for_each_weight(visit);
    }
    fn is_exact(&self) -> bool {
        (**self).is_exact()
    }
    fn runs_on_one_thread(&self) -> bool {
        (**self).runs_on_one_thread()
    }
}
