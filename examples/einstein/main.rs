//! EinStein würfelt nicht, a dice game written outside the library, with the whole command:
//!
//! ```sh
//! cargo run --release --example einstein -- play
//! cargo run --release --example einstein -- search --position '3 c5-d4 6'
//! cargo run --release --example einstein -- compare --algorithm expectimax --algorithm star2 --order game
//! ```
//!
//! The comparison shows what Star2 saves over searching every roll.
//! A position is the rolls and the moves so far. The tests are in `tests/library/einstein.rs`.

mod board;
mod knowledge;
mod learning;

use board::EinStein;
use knowledge::{ForwardFirst, race};

fn main() -> std::process::ExitCode {
    let setups = "each player's cubes, read from that player's corner outwards, row by row";
    plyward::Game::keyed("einstein", EinStein::new(), || race)
        .chance(-1.0..=1.0)
        .indexed_moves()
        .learnable()
        .drawing()
        .orderer("game", || ForwardFirst)
        .option("setup", "123456/123456", setups, |_, text| Ok(EinStein::set_up(text)?))
        .defaults("search", "--order table+game --depth 9")
        .defaults("compare", "--opening-plies 7")
        .run()
}
