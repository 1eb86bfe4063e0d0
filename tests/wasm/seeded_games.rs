//! Games that one declaration must play alike on every platform.

use plyward::games::connect4::{self, ConnectFour};
use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tictactoe::{self, TicTacToe};
use plyward::{Game, Limits, Options, Position, key_of};

/// The text of each move of a game, with its value, its line and its nodes.
fn play<P>(game: &Game<P, i32>, start: &P, options: Options) -> Vec<String>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
{
    let (mut engine, mut position) = (game.engine_with(options).unwrap(), start.clone());
    let mut record = Vec::new();
    while position.outcome().is_none() {
        let report = engine.search(&mut position, &Limits::new().nodes(3000)).unwrap();
        record.push(format!("{:?} {:?} {}", report.value, report.pv, report.stats.nodes));
        position.make(&report.best_move.unwrap());
    }
    record
}

/// A hash of games at a weak level, at full strength, selective and by Monte Carlo search.
pub fn fingerprint() -> u64 {
    let seeded = || Options::new().seed(7);
    let plain_kalah = Game::keyed("kalah", Kalah::new(), Stores::new);
    let learned = tictactoe::game().learned(include_str!("../golden/learned-1-tuples.txt"));
    let games = [seeded().level(3), seeded(), seeded().selective(), seeded().monte_carlo()].map(
        |options| {
            [
                play(&connect4::game(), &ConnectFour::new(), options.clone()),
                play(&plain_kalah, &Kalah::new(), options.clone()),
                play(&learned, &TicTacToe::new(), options),
            ]
        },
    );
    key_of(&games)
}
