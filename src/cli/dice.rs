//! Expectimax in the command. It is compiled only for a game that asks for it, and once for all
//! that game's evaluators.

use super::kernel::{BoxedEngine, FullEngine, Kernel, Rules, Searched};
use super::orderers::BoxedOrderer;
use super::recipe::Recipe;
use crate::check::{Check, Rule, Violation};
use crate::observe::Observer;
use crate::order::TableMove;
use crate::{Error, Evaluator, Expectimax, Limits, Position, Pruning, Score};

/// The table with which a game's keys are checked.
const CHECK_TABLE_BYTES: usize = 1 << 17;

/// From the first player's loss to the first player's win.
pub type Utilities = [f64; 2];

type Boxed<P> = Expectimax<P, Box<dyn Evaluator<P, Score = f64>>, BoxedOrderer<P>>;

/// All that is done for a game with dice.
pub trait Dice<P: Position, S: Score>: Send + Sync {
    /// `None` if the game is a tree, which has its own.
    fn utilities(&self) -> Option<Utilities>;

    fn engine(
        &self,
        kernel: &dyn Kernel<P, S>,
        pruning: Pruning,
        recipe: &Recipe,
        orderer: BoxedOrderer<P>,
    ) -> Result<BoxedEngine<P, S>, Error>;

    fn check(
        &self,
        kernel: &dyn Kernel<P, S>,
        utilities: Utilities,
        check: &Check,
        start: &P,
    ) -> Result<(), Violation>;
}

pub struct WithDice(pub Option<Utilities>);

impl<P: Rules> Dice<P, f64> for WithDice {
    fn utilities(&self) -> Option<Utilities> {
        self.0
    }

    fn engine(
        &self,
        kernel: &dyn Kernel<P, f64>,
        pruning: Pruning,
        Recipe { settings, utilities, table_bytes, .. }: &Recipe,
        orderer: BoxedOrderer<P>,
    ) -> Result<BoxedEngine<P, f64>, Error> {
        let engine = build(kernel, utilities.unwrap_or_default(), orderer, *table_bytes)?
            .pruning(pruning)
            .deepening(settings.deepening)
            .depth_step(settings.depth_step)
            .multi_pv(settings.multi_pv)
            .equal_depth_only(settings.equal_depth_only);
        Ok(Box::new(engine))
    }

    fn check(
        &self,
        kernel: &dyn Kernel<P, f64>,
        utilities: Utilities,
        check: &Check,
        start: &P,
    ) -> Result<(), Violation> {
        let engine = build(kernel, utilities, Box::new(TableMove::new()), CHECK_TABLE_BYTES);
        let no_table = |error: Error| Violation::new(Rule::Key, &[(); 0], error.to_string());
        check.expectimax(start, engine.map_err(no_table)?)
    }
}

fn build<P: Rules>(
    kernel: &dyn Kernel<P, f64>,
    [loss, win]: Utilities,
    orderer: BoxedOrderer<P>,
    table_bytes: usize,
) -> Result<Boxed<P>, Error> {
    let engine = Expectimax::new(kernel.evaluator(), loss..=win).orderer(orderer);
    match kernel.keys() {
        Some(keys) => engine.table_with(keys, table_bytes),
        None => Ok(engine),
    }
}

impl<P: Rules> FullEngine<P, f64> for Boxed<P> {
    fn solve(&mut self, position: &mut P, limits: &Limits, weakly: bool) -> Searched<P, f64> {
        if weakly {
            return Err(Error::setting(
                "--weak finds who wins, and with dice there is only an expected value: leave it out",
            ));
        }
        self.search(position, limits)
    }

    fn observe(
        &mut self,
        position: &mut P,
        limits: &Limits,
        observer: &mut dyn Observer<P, f64>,
    ) -> Searched<P, f64> {
        Expectimax::observe(self, position, limits, observer)
    }
}

#[cfg(test)]
mod tests {
    use crate::Value;
    use crate::cli::Game;
    use crate::cli::flags::{self, GameArgs, SearchArgs};
    use crate::games::tree::{Estimates, Tree};

    /// It stops short of the commands, which would be compiled once more for it.
    #[test]
    fn one_call_gives_a_game_of_ones_own_its_engine_and_its_utilities() {
        let tree: &Tree<f64> = Box::leak(Box::new("[3,?[0,9]]".parse().unwrap()));
        let search = |win: f64| {
            let game = Game::new("coin", tree.root(), Estimates::new).chance(0.0..=win);
            let setting = game.spec.set_up(&GameArgs::default(), None).unwrap();
            let no_flags: SearchArgs = flags::parse([]).unwrap();
            let (recipe, limits) = setting.plan(&no_flags, &setting.defaults("search")).unwrap();
            assert_eq!(recipe.search.to_string(), "star2");
            game.spec.engine(&recipe).unwrap().search(&mut tree.root(), &limits)
        };
        assert_eq!(search(9.0).unwrap().value, Some(Value::Score(4.5)));
        assert!(search(8.0).unwrap_err().to_string().contains("within the utilities 0..=8"));
    }
}
