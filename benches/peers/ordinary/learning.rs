//! What a dozen further lines gain: two minutes of learning, against each game's own evaluator.

use std::time::Duration;

use plyward::lab::{Match, openings};
use plyward::learn::{Learnable, Learner};
use plyward::{Game, Limits, Options};

use super::{FIRST_SEED, Ordinary, hex, konane, ultimate};
use crate::timing::Row;

const PAIRS_OF_GAMES: usize = 300;
const OPENING_PLIES: usize = 4;
const MOVE_TIME: Duration = Duration::from_millis(3);

pub fn rows() -> Vec<Row> {
    vec![lead::<ultimate::Ultimate>(), lead::<hex::Hex>(), lead::<konane::Konane>()]
}

/// The ratio is that of the points won.
fn lead<P: Ordinary + Learnable>() -> Row {
    let own = || |position: &P| position.evaluate();
    let text = Learner::new().run(&P::start(), own).expect("a sound description").to_string();
    let game = Game::keyed("ordinary", P::start(), own).learned(&text);
    let selective = Options::new().selective();
    let pairings = Match::new(Limits::new().time(MOVE_TIME))
        .contender("learned", || game.engine_with(&selective))
        .contender("own", || game.engine_with(selective.clone().evaluator("default")))
        .run(&openings(&P::start(), PAIRS_OF_GAMES, OPENING_PLIES, FIRST_SEED));
    let result = &pairings.expect("a sound game")[0];
    let (low, high) = result.elo_interval();
    Row::new(
        format!("{}: learned over its own evaluator", P::NAME),
        format!("{:+.0} Elo [{low:+.0}, {high:+.0}]", result.elo()),
        result.score() / (1.0 - result.score()),
    )
}
