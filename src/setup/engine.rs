//! The engine that a declared game gives a program: it plays at a level, and solves as the command does.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_traits::NumCast;

use super::config::{Config, QUICK_FIT};
use super::defaults::Purpose;
use super::description::{Setup, Start};
use super::endgame::Solver;
use super::game::Game;
use super::learning::Learned;
use super::options::{Method, Options};
use super::order::Order;
use super::parts::{BoxedEngine, Parts, Portable};
use super::refusals::refuse;
use crate::engine::forward_engine;
use crate::retrograde::Endings;
use crate::score::holds_fractions;
use crate::select::Margins;
use crate::{Engine, Error, Goal, Level, Limits, Position, Report, Request, Score};

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// The engine that the command uses: the best table, ordering and algorithm that the game supports, with the
    /// game's [defaults](Self::defaults). Keep the engine from one move to the next.
    ///
    /// The engine searches like the `search` command and [solves](Engine::solve) like `solve`, and any search
    /// can set a [level](Limits::level). Under a time limit, it switches to the solver once a proof is in reach.
    ///
    /// ```
    /// use plyward::games::kalah::{Kalah, Stores};
    /// use plyward::{Game, Limits};
    ///
    /// let mut engine = Game::keyed("kalah", Kalah::new(), Stores::new).engine()?;
    /// let report = engine.search(&mut Kalah::new(), &Limits::new().depth(8))?;
    /// assert_eq!(report.best_move, Some(3));
    /// # Ok::<(), plyward::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the declaration is invalid, or there is no memory for the table.
    pub fn engine(&self) -> Result<Box<dyn Engine<P, Score = S> + Send>, Error> {
        self.engine_with(Options::new())
    }

    /// Like [`engine`](Self::engine), with [`Options`] or with search flags such as `"--selective --threads 4"`.
    /// Limits are passed to each search, and not here.
    ///
    /// # Errors
    /// As for [`engine`](Self::engine), and if the options contradict each other or need something that the game
    /// lacks.
    pub fn engine_with(
        &self,
        options: impl Into<Options>,
    ) -> Result<Box<dyn Engine<P, Score = S> + Send>, Error> {
        GameEngine::boxed(self.in_game()?, options.into())
    }

    pub(crate) fn in_game(&self) -> Result<InGame<P, S>, Error> {
        self.parts.description.fault.clone().map_or(Ok(()), Err)?;
        let (parts, options) = (Arc::new(self.parts.clone()), BTreeMap::new());
        Ok(InGame { start: self.start.clone(), parts, options })
    }
}

/// A game's start, with its parts and the options that led to it.
pub struct InGame<P: Position, S: Score> {
    pub start: P,
    pub parts: Arc<Parts<P, S>>,
    pub options: BTreeMap<String, String>,
}

impl<P: Portable, S: Score> InGame<P, S> {
    pub fn setup(&self) -> Setup<'_> {
        Setup { game: &self.parts.description, tree: None, start: self }
    }
}

impl<P: Portable, S: Score> Start for InGame<P, S> {
    fn meaning(&self) -> String {
        self.parts.description.meaning(&self.options)
    }

    fn check_learned(&self, learned: &Learned, evaluator: &str) -> Result<(), Error> {
        let own = &mut self.parts.evaluator(evaluator).boxed();
        self.parts.learning.iter().try_for_each(|it| (it.check)(learned, &self.start, own))
    }

    fn fit_endings(&self, endings: &Endings, config: &Config) -> Result<Endings, Error> {
        let keys = self.parts.keys.expect("a configuration has an endgame table only with keys");
        endings.fitted_to(keys, &self.start, &mut self.parts.evaluators_for(config)())
    }

    fn fit_margins(&self, exact: &Config, _: &Limits) -> Result<Margins, Error> {
        let (engine, limits) = (&mut *self.parts.engine(exact)?, Limits::new().nodes(QUICK_FIT));
        Margins::fit(engine, &self.start, self.parts.phase(), &limits)
    }

    fn has_weights(&self, order: &Order) -> Result<bool, String> {
        self.parts.has_weights(order)
    }
}

/// `engine` at the level of `config`. With a level, it varies its play by the seed.
pub fn at_level<E>(engine: E, config: &Config) -> Result<Level<E>, Error> {
    let level = Level::new(engine, config.level.unwrap_or(10))?;
    // Monte Carlo search varies of itself.
    let is_seeded = config.level.is_some_and(|it| it < 10 || config.method != Method::MonteCarlo);
    Ok(if is_seeded { level.seed(config.seed) } else { level })
}

struct GameEngine<P: Position, S: Score> {
    player: BoxedEngine<P, S>,
    /// The solver, built on the first solve.
    solver: Option<Solver<P, S>>,
    game: InGame<P, S>,
    options: Options,
}

impl Setup<'_> {
    /// The search of a program's engine.
    fn for_program(&self, asked: &Options) -> Result<Config, Error> {
        asked.fault.clone().map_or(Ok(()), |reason| Err(Error::Setting(reason)))?;
        let because = "is not the engine's: give each search its own `Limits`";
        refuse(asked.limits.is_some(), "a limit such as --depth", because)?;
        refuse(asked.opening_plies.is_some(), "--opening-plies", "is not for an engine")?;
        let asked = Options { level: asked.level.or(asked.seed.and(Some(10))), ..asked.clone() };
        self.config(Purpose::Search, &asked, None, asked.seed.unwrap_or(1))
    }
}

impl<P: Portable, S: Score> GameEngine<P, S> {
    fn boxed(game: InGame<P, S>, options: Options) -> Result<BoxedEngine<P, S>, Error> {
        let config = game.setup().for_program(&options)?;
        let player: BoxedEngine<P, S> = if config.method == Method::MonteCarlo {
            // A level chooses by the means, so it comes before they are left out.
            let engine = at_level(game.parts.monte_carlo(&config)?, &config)?;
            Box::new(Rescored::<P, S>(Box::new(engine), []))
        } else {
            Box::new(at_level(game.parts.engine(&config)?, &config)?)
        };
        Ok(Box::new(Self { player, solver: None, game, options }))
    }
}

impl<P: Portable, S: Score> Engine<P> for GameEngine<P, S> {
    type Score = S;

    forward_engine!(P, player);

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, S>,
    ) -> Result<Report<P::Move, S>, Error> {
        if request.goal == Goal::Search {
            return self.player.run(position, limits, request);
        }
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => {
                let config = self.game.setup().for_solving(&self.options)?;
                none.insert(self.game.parts.solver(&config)?)
            }
        };
        solver.run(position, limits, request)
    }

    fn clear(&mut self) {
        self.player.clear();
        self.solver = None;
    }
}

/// Reports means in the game's own type of score. An integer cannot hold one, so it is then left out.
struct Rescored<P, S>(BoxedEngine<P, f64>, [S; 0]);

impl<P: Position, S: Score> Engine<P> for Rescored<P, S> {
    type Score = S;

    forward_engine!(P, 0);

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, S>,
    ) -> Result<Report<P::Move, S>, Error> {
        let score = |mean: f64| NumCast::from(mean).filter(|_| holds_fractions::<S>());
        let convert = |report: &Report<_, _>| report.converted(&<[_]>::to_vec, &score);
        let mut progress = request.progress.map(|show| move |it: &Report<_, _>| show(&convert(it)));
        let progress = progress.as_mut().map(|show| show as _);
        let report =
            self.0.run(position, limits, Request { progress, ..Request::new(request.goal) })?;
        Ok(convert(&report))
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}
