//! The [`Match`]: its contenders, its terms, and the playing of its games on all cores.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::game::Fixture;
use super::pairing::Pairing;
use super::record::{Effort, GameRecord};
use super::scoreboard::{Scoreboard, round_robin};
use super::sprt::Sprt;
use crate::engine::Engine;
use crate::engine::workers::in_order;
use crate::error::Error;
use crate::game::Position;
use crate::limits::{GameClock, Limits};

const DEFAULT_MAX_PLIES: usize = 1000;

/// An engine of any score type: told the history, it answers with a move and the work of finding it.
type Answering<'a, P> = Box<dyn FnMut(&mut P, &Limits, &str, &[String]) -> Answer<P> + 'a>;
type Answer<P> = Result<(Option<<P as Position>::Move>, Effort), Error>;

pub(super) struct MatchContender<'a, P: Position> {
    pub name: String,
    pub limits: Limits,
    /// Makes a fresh engine for the trial with some number.
    pub build: Box<dyn Fn(u64) -> Result<Answering<'a, P>, Error> + Sync + 'a>,
}

/// Named engines that play each other, to find which is stronger and by how much.
///
/// Every two contenders play each opening twice, once with each side. Contenders may differ in anything: the kind of
/// search, the evaluator, the type of score and the limits. Under limits of depth or nodes, the results do not depend
/// on the number of cores.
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
/// # Ok::<(), plyward::Error>(())
/// ```
#[must_use]
pub struct Match<'a, P: Position> {
    limits: Limits,
    pub(super) contenders: Vec<MatchContender<'a, P>>,
    pub(super) seed: u64,
    pub(super) max_plies: usize,
    sprt: Option<Sprt>,
    jobs: usize,
}

impl<'a, P: Position + Clone + Sync> Match<'a, P> {
    /// A match without contenders, in which each move is searched within `limits`.
    ///
    /// If the limits include a [game clock](Limits::game_clock), each side starts every game with that clock, and loses
    /// if it runs out, unless the opponent [cannot win](Position::can_win). A [stop handle](Limits::stop_on) ends the
    /// match, and discards the games in progress.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            contenders: Vec::new(),
            seed: 1,
            max_plies: DEFAULT_MAX_PLIES,
            sprt: None,
            jobs: 0,
        }
    }

    /// Adds a contender. `build` makes a new engine for every game. The engine keeps what it learns from one move to
    /// the next. Write `|| Ok(searcher)` without a table, and `|| searcher.table(bytes)` with one.
    pub fn contender<N: Engine<P> + 'a>(
        self,
        name: impl Into<String>,
        build: impl Fn() -> Result<N, Error> + Sync + 'a,
    ) -> Self {
        let limits = self.limits.clone();
        self.contender_within(name, limits, build)
    }

    /// Adds a contender with limits of its own, instead of the match's. The match's stop handle still applies.
    pub fn contender_within<N: Engine<P> + 'a>(
        mut self,
        name: impl Into<String>,
        limits: Limits,
        build: impl Fn() -> Result<N, Error> + Sync + 'a,
    ) -> Self {
        let mut limits = self.limits.stop.iter().fold(limits, Limits::stop_on);
        limits.game_clock = limits.game_clock.map(GameClock::timed_here);
        let build = move |trial| -> Result<Answering<'a, P>, Error> {
            let mut engine = build()?;
            engine.trial_start(trial);
            Ok(Box::new(move |position, limits, opening, moves| {
                engine.set_history(opening, moves);
                let report = engine.search(position, limits)?;
                let (depths, nodes) = (report.depth.into(), report.stats.nodes);
                Ok((report.best_move, Effort { searches: 1, depths, nodes, time: report.elapsed }))
            }))
        };
        self.contenders.push(MatchContender { name: name.into(), limits, build: Box::new(build) });
        self
    }

    /// Ends each pairing as soon as this test has a verdict. The test sees the pairs in the order of the openings,
    /// whatever order they finish in.
    pub fn sprt(self, test: Sprt) -> Self {
        Self { sprt: Some(test), ..self }
    }

    /// Adjudicates a game as a draw after this many moves and rolls from its opening. The default is 1,000.
    pub fn max_plies(self, plies: usize) -> Self {
        Self { max_plies: plies, ..self }
    }

    /// Seeds the dice, and the [trial numbers](Engine::trial_start) of engines that use random numbers. A player's
    /// rolls are the same in both games of a pair. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays at most this many games at once. The default, 0, uses every core. Without the `parallel` feature games are
    /// played one at a time.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Plays the match. The pairings come in the order A–B, A–C, B–C.
    ///
    /// # Errors
    /// If an engine fails or gives an illegal move, an opening is a finished game, or there are no
    /// openings or fewer than two contenders.
    pub fn run(&self, openings: &[P]) -> Result<Vec<Pairing>, Error> {
        self.run_with(openings, |_, _| {})
    }

    /// Like [`run`](Self::run), and calls `finished` with each game and its pairing's result so far. A game is reported
    /// as soon as it and all earlier games have ended.
    pub fn run_with(
        &self,
        openings: &[P],
        finished: impl FnMut(GameRecord, &Pairing) + Send,
    ) -> Result<Vec<Pairing>, Error> {
        self.run_all(openings.iter().map(|position| ("", position)).collect(), finished)
    }

    /// Like [`run`](Self::run), for contenders in other processes. Each opening comes with its text in the form that
    /// UGI's `position` takes, such as `startpos moves 4 4` or `fen FEN`.
    pub fn run_named(&self, openings: &[(String, P)]) -> Result<Vec<Pairing>, Error> {
        self.run_all(
            openings.iter().map(|(text, position)| (&**text, position)).collect(),
            |_, _| {},
        )
    }

    fn run_all(
        &self,
        openings: Vec<(&str, &P)>,
        mut finished: impl FnMut(GameRecord, &Pairing) + Send,
    ) -> Result<Vec<Pairing>, Error> {
        if openings.is_empty() {
            return Err(Error::Setting("a match needs at least one opening".into()));
        }
        let openings =
            openings.into_iter().map(|(text, position)| ([text.into(), text.into()], position));
        self.stream(self.scoreboards(), openings, &|_, _| true, |game, so_far| {
            finished(game, so_far);
            Ok(())
        })
    }

    /// An empty scoreboard for each pairing.
    pub(crate) fn scoreboards(&self) -> Vec<Scoreboard> {
        let names = |places: [usize; 2]| places.map(|place| self.contenders[place].name.clone());
        round_robin(self.contenders.len()).map(|it| Scoreboard::new(names(it), self.sprt)).collect()
    }

    fn validate(&self) -> Result<(), Error> {
        if self.contenders.len() < 2 {
            return Err(Error::setting("a match needs at least two contenders"));
        }
        if self.max_plies == 0 {
            return Err(Error::setting("the limit on plies must be at least 1"));
        }
        for MatchContender { name, limits, .. } in &self.contenders {
            limits.validate_for_any_engine().map_err(Error::of_contender(name))?;
        }
        self.sprt.iter().try_for_each(Sprt::validate)
    }

    /// Plays each opening in every pairing, before the next one. It has a name for people, and one for
    /// programs. `is_wanted` gets a pairing
    /// and the number of a game, and `scoreboards` may hold games already.
    pub(crate) fn stream<X: From<Error> + Send>(
        &self,
        mut scoreboards: Vec<Scoreboard>,
        openings: impl Iterator<Item = ([String; 2], impl Borrow<P> + Send + Sync)> + Send,
        is_wanted: &(dyn Fn(usize, u64) -> bool + Sync),
        mut finished: impl FnMut(GameRecord, &Pairing) -> Result<(), X> + Send,
    ) -> Result<Vec<Pairing>, X> {
        self.validate()?;
        let decided: Vec<AtomicBool> =
            scoreboards.iter().map(|it| it.is_decided().into()).collect();
        let is_open = |pairing: usize| !decided[pairing].load(Relaxed);
        let goes_on = || !self.is_stopped() && (0..decided.len()).any(is_open);
        let fixtures =
            (0..).zip(openings).take_while(|_| goes_on()).flat_map(|(place, opening)| {
                let opening = Arc::new(opening);
                let pair = move |(pairing, contenders)| {
                    [2 * place, 2 * place + 1].map(|number| Fixture { pairing, contenders, number })
                };
                let pairings = round_robin(self.contenders.len()).enumerate();
                pairings.flat_map(pair).map(move |fixture| (fixture, opening.clone()))
            });
        let fixtures =
            fixtures.filter(|(it, _)| is_open(it.pairing) && is_wanted(it.pairing, it.number));
        in_order(
            self.jobs,
            fixtures,
            // A fault is passed on as a result, since one in a game after the verdict must not count.
            |(fixture, opening)| {
                let game = self.play(fixture, &opening.0, opening.1.borrow().clone());
                Ok(game.transpose().map(|game| (fixture.pairing, game)))
            },
            |(pairing, game)| -> Result<(), X> {
                let scoreboard = &mut scoreboards[pairing];
                if scoreboard.is_decided() {
                    return Ok(());
                }
                let game = game?;
                scoreboard.add(&game);
                decided[pairing].store(scoreboard.is_decided(), Relaxed);
                finished(game, scoreboard.pairing())
            },
        )?;
        Ok(scoreboards.into_iter().map(Scoreboard::finish).collect())
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.contenders.iter().any(|it| it.limits.is_stopped())
    }
}

impl<P: Position> fmt::Debug for Match<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&String> = self.contenders.iter().map(|it| &it.name).collect();
        f.debug_struct("Match").field("contenders", &names).finish_non_exhaustive()
    }
}
