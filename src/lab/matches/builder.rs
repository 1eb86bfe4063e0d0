//! The [`Match`]: its contenders and its terms.

use std::borrow::Borrow;
use std::fmt;

use super::arbiter::{Arbiter, Opening};
use super::board::{Mover, Seated};
use super::pairing::Pairing;
use super::record::GameRecord;
use super::schedule::Schedule;
use super::sprt::Sprt;
use crate::engine::{Engine, GameClock, Limits};
use crate::game::Position;
use crate::lab::error::Error;
use crate::lab::referee::blame;

const USUAL_MAX_PLIES: usize = 1000;

/// Makes a fresh engine for the trial with some number.
type Build<'a, P> = Box<dyn Fn(u64) -> Result<Box<dyn Mover<P> + 'a>, crate::Error> + Sync + 'a>;

/// Named engines that play each other, to find which is stronger and by how much.
///
/// Every two of them play each opening twice, once with each side. They may differ in anything:
/// the kind of search, the evaluator, the type of score and the limits. Under limits of depth or
/// nodes, the results do not depend on the number of cores.
///
/// ```
/// use plyward::games::kalah::{Kalah, Stores};
/// use plyward::lab::{Match, openings};
/// use plyward::{Limits, Searcher};
///
/// let results = Match::new(Limits::new().depth(3))
///     .contender("stores", || Ok(Searcher::new(Stores::new())))
///     .contender("blind", || Ok(Searcher::new(|_: &Kalah| 0.0)))
///     .run(&openings(&Kalah::new(), 20, 4, 1))?;
/// println!("{}", results[0]);
/// assert!(results[0].games() == 40 && results[0].elo_interval().0 > 0.0);
/// # Ok::<(), plyward::lab::Error>(())
/// ```
#[must_use]
pub struct Match<'a, P: Position> {
    limits: Limits,
    builds: Vec<Build<'a, P>>,
    pub(crate) schedule: Schedule,
}

impl<'a, P: Position + Clone + Sync> Match<'a, P> {
    /// A match without contenders, in which each move is found within `limits`.
    ///
    /// If they hold a [game clock](Limits::game_clock), each side starts every game with that clock,
    /// and loses if it runs out, unless the other [cannot win](Position::can_win). A [stop handle](Limits::stop_on) ends the match, without the games
    /// that were under way.
    pub fn new(limits: Limits) -> Self {
        let arbiter = Arbiter { contenders: Vec::new(), seed: 1, max_plies: USUAL_MAX_PLIES };
        Self { limits, builds: Vec::new(), schedule: Schedule { arbiter, sprt: None, jobs: 0 } }
    }

    /// Adds a contender. `build` makes a new engine for every game, which keeps what it learns from
    /// one move to the next. Write `|| Ok(searcher)` without a table, and `|| searcher.table(bytes)`
    /// with one.
    pub fn contender<N: Engine<P> + 'a>(
        self,
        name: impl Into<String>,
        build: impl Fn() -> Result<N, crate::Error> + Sync + 'a,
    ) -> Self {
        let limits = self.limits.clone();
        self.contender_within(name, limits, build)
    }

    /// Adds a contender with limits of its own, in the place of the match's. The match's stop handle
    /// still holds.
    pub fn contender_within<N: Engine<P> + 'a>(
        mut self,
        name: impl Into<String>,
        limits: Limits,
        build: impl Fn() -> Result<N, crate::Error> + Sync + 'a,
    ) -> Self {
        let mut limits = self.limits.stop.iter().fold(limits, Limits::stop_on);
        limits.game_clock = limits.game_clock.map(GameClock::timed_here);
        self.schedule.arbiter.contenders.push((name.into(), limits));
        self.builds.push(Box::new(move |trial| {
            let mut engine = build()?;
            engine.trial_start(trial);
            Ok(Box::new(engine))
        }));
        self
    }

    /// Ends each pairing as soon as this test has a verdict. The test sees the pairs in the order of
    /// the openings, whichever ends first.
    pub fn sprt(mut self, test: Sprt) -> Self {
        self.schedule.sprt = Some(test);
        self
    }

    /// Calls a game a draw after this many moves and rolls from its opening: 1,000 unless you set it.
    pub fn max_plies(mut self, plies: usize) -> Self {
        self.schedule.arbiter.max_plies = plies;
        self
    }

    /// Seeds the dice, and the [trial numbers](Engine::trial_start) of engines that draw random
    /// numbers. A player's rolls are the same in both games of a pair. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.schedule.arbiter.seed = seed;
        self
    }

    /// Plays at most this many games at once. The default, 0, uses every core. Without the
    /// `parallel` feature there is only ever one.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.schedule.jobs = jobs;
        self
    }

    /// Plays the match. The pairings come in the order A–B, A–C, B–C.
    ///
    /// # Errors
    /// If an engine fails or gives an illegal move, an opening is a finished game, or there are no
    /// openings or fewer than two contenders.
    pub fn run(&self, openings: &[P]) -> Result<Vec<Pairing>, Error> {
        self.run_with(openings, |_, _| {})
    }

    /// Like [`run`](Self::run), and shows `finished` each game with its pairing's result so far. A
    /// game comes as soon as it and those before it have ended.
    pub fn run_with(
        &self,
        openings: &[P],
        mut finished: impl FnMut(GameRecord, &Pairing) + Send,
    ) -> Result<Vec<Pairing>, Error> {
        if openings.is_empty() {
            return Err(Error::Setup("a match needs at least one opening".into()));
        }
        let mut openings = openings.iter().map(|position| self.opening(String::new(), position));
        self.schedule.run(
            self.schedule.scoreboards(),
            &mut openings,
            &|_, _| true,
            &mut |game, so_far| {
                finished(game, so_far);
                Ok(())
            },
        )
    }

    pub(crate) fn opening<'b>(
        &'b self,
        text: String,
        position: impl Borrow<P> + Send + Sync + 'b,
    ) -> Opening<'b> {
        let engine = |place: usize, trial: u64| {
            self.builds[place](trial).map_err(blame(&self.schedule.arbiter.contenders[place].0))
        };
        Opening {
            text,
            set_up: Box::new(move |[first, second], trial| {
                let engines = [engine(first, trial)?, engine(second, trial)?];
                Ok(Box::new(Seated { position: position.borrow().clone(), engines, chosen: None }))
            }),
        }
    }
}

impl<P: Position> fmt::Debug for Match<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("schedule", &self.schedule).finish_non_exhaustive()
    }
}
