//! Where an evaluator's type is erased: a search is compiled for it, and handed out in a box.
//!
//! The evaluator and the table stay static types, for speed. The orderer is boxed, so that each
//! evaluator of each game costs one search's worth of compiling.

use std::sync::Arc;

use super::orderers::BoxedOrderer;
use super::recipe::Recipe;
use crate::check::{Check, Violation};
use crate::expectimax::Keys;
use crate::observe::Observer;
use crate::select::Policy;
use crate::{
    Engine, Error, Evaluator, Keyed, Limits, NullMove, Position, Report, Score, Searcher,
    StagedMoves, TableUse,
};

/// What the command needs of a position.
pub trait Rules: Position<Move: Send + Sync> + Clone + Send + Sync + 'static {}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Rules for P {}

pub type Searched<P, S> = Result<Report<<P as Position>::Move, S>, Error>;
pub type BoxedEngine<P, S> = Box<dyn FullEngine<P, S>>;
pub type BoxedSearcher<P, S> = Box<dyn FullSearcher<P, S>>;
pub type MakeOrderer<P> = Box<dyn Fn() -> Result<BoxedOrderer<P>, Error> + Send + Sync>;

/// An engine that can also solve, and be watched.
pub trait FullEngine<P: Position, S: Score>: Engine<P, Score = S> {
    fn solve(&mut self, position: &mut P, limits: &Limits, weakly: bool) -> Searched<P, S>;

    /// Lets the table grow to `bytes`, in an engine whose table can.
    fn allow_growth(&mut self, _bytes: usize) {}

    fn observe(
        &mut self,
        position: &mut P,
        limits: &Limits,
        observer: &mut dyn Observer<P, S>,
    ) -> Searched<P, S>;
}

/// A `Searcher` that can still be given what only some games have.
pub trait FullSearcher<P: Position, S: Score>: FullEngine<P, S> {
    fn with_policy(self: Box<Self>, policy: Vec<Arc<dyn Policy<P>>>) -> BoxedSearcher<P, S>;

    fn with_null_move(self: Box<Self>) -> BoxedSearcher<P, S>
    where
        P: NullMove;

    fn with_stages(self: Box<Self>) -> BoxedSearcher<P, S>
    where
        P: StagedMoves;
}

impl<P: Rules, E: Evaluator<P> + 'static, T: TableUse<P> + 'static> FullEngine<P, E::Score>
    for Searcher<P, E, BoxedOrderer<P>, T>
{
    fn solve(&mut self, position: &mut P, limits: &Limits, weakly: bool) -> Searched<P, E::Score> {
        if weakly {
            self.solve_weakly(position, limits)
        } else {
            Searcher::solve(self, position, limits)
        }
    }

    fn allow_growth(&mut self, bytes: usize) {
        Searcher::allow_growth(self, bytes);
    }

    fn observe(
        &mut self,
        position: &mut P,
        limits: &Limits,
        observer: &mut dyn Observer<P, E::Score>,
    ) -> Searched<P, E::Score> {
        Searcher::observe(self, position, limits, observer)
    }
}

impl<P: Rules, E: Evaluator<P> + 'static, T: TableUse<P> + 'static> FullSearcher<P, E::Score>
    for Searcher<P, E, BoxedOrderer<P>, T>
{
    fn with_policy(self: Box<Self>, policy: Vec<Arc<dyn Policy<P>>>) -> BoxedSearcher<P, E::Score> {
        Box::new(self.selective(policy))
    }

    fn with_null_move(self: Box<Self>) -> BoxedSearcher<P, E::Score>
    where
        P: NullMove,
    {
        Box::new(self.null_move())
    }

    fn with_stages(self: Box<Self>) -> BoxedSearcher<P, E::Score>
    where
        P: StagedMoves,
    {
        Box::new(self.staged())
    }
}

/// An engine that can only choose moves.
pub struct OnlyPlaying<E>(pub E);

impl<P: Position, E: Engine<P>> Engine<P> for OnlyPlaying<E> {
    type Score = E::Score;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Searched<P, E::Score> {
        self.0.search(position, limits)
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn trial_start(&mut self, trial: u64) {
        self.0.trial_start(trial);
    }
}

impl<P: Position, E: Engine<P> + 'static> FullEngine<P, E::Score> for OnlyPlaying<E> {
    fn solve(&mut self, _: &mut P, _: &Limits, _: bool) -> Searched<P, E::Score> {
        Err(Error::setting("this engine only chooses moves, and cannot solve"))
    }

    fn observe(
        &mut self,
        _: &mut P,
        _: &Limits,
        _: &mut dyn Observer<P, E::Score>,
    ) -> Searched<P, E::Score> {
        Err(Error::setting("this engine only chooses moves, and cannot be watched"))
    }
}

/// All that is done with one evaluator.
pub trait Kernel<P: Position, S: Score>: Send + Sync {
    fn engine(
        &self,
        recipe: &Recipe,
        orderer: MakeOrderer<P>,
    ) -> Result<BoxedSearcher<P, S>, Error>;

    fn check(&self, check: &Check, start: &P) -> Result<(), Violation>;

    /// The evaluator in a box, for the other engines, which are compiled once for a game.
    fn evaluator(&self) -> Box<dyn Evaluator<P, Score = S>>;

    fn keys(&self) -> Option<Keys<P>>;
}

/// The kernel of a game without keys, from an evaluator's factory.
pub struct Plain<F>(pub F);

impl<P: Rules, E: Evaluator<P> + 'static, F: Fn() -> E + Send + Sync> Kernel<P, E::Score>
    for Plain<F>
{
    fn engine(
        &self,
        recipe: &Recipe,
        orderer: MakeOrderer<P>,
    ) -> Result<BoxedSearcher<P, E::Score>, Error> {
        Ok(Box::new(Searcher::new(self.0()).orderer(orderer()?).settings(recipe.settings.clone())))
    }

    fn check(&self, check: &Check, start: &P) -> Result<(), Violation> {
        check.game(start, self.0())
    }

    fn evaluator(&self) -> Box<dyn Evaluator<P, Score = E::Score>> {
        Box::new(self.0())
    }

    fn keys(&self) -> Option<Keys<P>> {
        None
    }
}

/// The kernel of a game with keys, which has a table and threads.
pub struct Tabled<F>(pub Arc<F>);

impl<P, E, F> Kernel<P, E::Score> for Tabled<F>
where
    P: Rules + Keyed,
    E: Evaluator<P> + 'static,
    F: Fn() -> E + Send + Sync + 'static,
{
    fn engine(
        &self,
        recipe: &Recipe,
        orderer: MakeOrderer<P>,
    ) -> Result<BoxedSearcher<P, E::Score>, Error> {
        let searcher =
            Searcher::new(self.0()).orderer(orderer()?).settings(recipe.settings.clone());
        let evaluator = self.0.clone();
        // The same orderer was made a moment ago. Should it fail now, a helper does without.
        let parts = move || {
            (evaluator(), orderer().unwrap_or_else(|_| Box::new(crate::order::Unordered::new())))
        };
        Ok(Box::new(searcher.table(recipe.table_bytes)?.threads(recipe.threads, parts)))
    }

    fn check(&self, check: &Check, start: &P) -> Result<(), Violation> {
        check.keyed_game(start, self.0())
    }

    fn evaluator(&self) -> Box<dyn Evaluator<P, Score = E::Score>> {
        Box::new(self.0())
    }

    fn keys(&self) -> Option<Keys<P>> {
        Some(Keys::of_game())
    }
}

/// A further evaluator's factory. It is registered where the game's keys are no longer in the
/// types, so the game holds on to the one of these two functions that suits it.
pub trait Factory<P: Position, S: Score> {
    fn plain(self: Box<Self>) -> Box<dyn Kernel<P, S>>;

    fn tabled(self: Box<Self>) -> Box<dyn Kernel<P, S>>
    where
        P: Keyed;
}

impl<P: Rules, E: Evaluator<P> + 'static, F: Fn() -> E + Send + Sync + 'static> Factory<P, E::Score>
    for F
{
    fn plain(self: Box<Self>) -> Box<dyn Kernel<P, E::Score>> {
        Box::new(Plain(*self))
    }

    fn tabled(self: Box<Self>) -> Box<dyn Kernel<P, E::Score>>
    where
        P: Keyed,
    {
        Box::new(Tabled(Arc::new(*self)))
    }
}
