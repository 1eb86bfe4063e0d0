//! Gomoku, a wide game written outside the library, with the whole command:
//!
//! ```sh
//! cargo run --release --example gomoku -- search --position 'h8 g7'
//! cargo run --release --example gomoku -- compare --report gomoku.html
//! ```
//!
//! With 200 moves to a position, look at how far apart the orderers' costs are.

mod board;
mod knowledge;
#[cfg(test)]
mod tests;

use board::Gomoku;
use knowledge::{OpenLines, ThreatsFirst, opening};

fn main() -> std::process::ExitCode {
    plyward::Game::keyed("gomoku", Gomoku::new(), || OpenLines)
        .indexed_moves()
        .learnable()
        .drawing()
        .orderer("game", || ThreatsFirst)
        .openings(opening)
        .defaults("search", "--depth 4")
        .defaults("selective", "--order table+game")
        .defaults("compare", "--opening-plies 6")
        .run()
}
