//! Gives `Auto` some knowledge of a game, tunes the weights, and compares the result.
//!
//! Run `cargo run --release --example tuned_orderer`. After ten seconds it prints the weights, and
//! a table in which `tuned` should take less time than `informed`, from which it started.

use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::lab::{Comparison, Tuner, opening, openings};
use plyward::order::{Auto, History, TableMove};
use plyward::{Engine, Error, Limits, MoveOrderer, Searcher, Settings};

const DEPTH: u16 = 9;

/// The weights are first guesses. The tuner mends them.
fn informed() -> Auto<ConnectFour> {
    let threats = |board: &ConnectFour, &column: &u8| board.threats_after(column) as f32;
    let central = |_: &ConnectFour, column: &u8| -f32::from(column.abs_diff(4));
    Auto::indexed().signal("threats", 1.0, threats).signal("centre", 0.0, central)
}

fn engine(
    orderer: impl MoveOrderer<ConnectFour>,
) -> Result<impl Engine<ConnectFour, Score = i32>, Error> {
    let exact = Settings::new().equal_depth_only(true);
    Searcher::new(Threats::new()).orderer(orderer).settings(exact).table(1 << 20)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tuning = Tuner::new()
        .game(DEPTH, || engine(informed()), |seed| Ok(opening(&ConnectFour::new(), 6, seed).0))
        .time(Duration::from_secs(10))
        .run()?;
    // Save this text, and later read it with `include_str!("my.weights").parse::<Weights>()`.
    println!("{}", tuning.weights);

    let summary = Comparison::new(Limits::new().depth(DEPTH))
        .contender("table+history", || engine((TableMove::new(), History::new())))
        .contender("auto", || engine(Auto::indexed()))
        .contender("informed", || engine(informed()))
        .contender("tuned", || engine(tuning.weights.apply(informed())?))
        .run(&openings(&ConnectFour::new(), 100, 6, 1))?;
    println!("{summary}");
    Ok(())
}
