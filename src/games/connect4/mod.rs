//! Connect Four on bitboards, in any size that fits 64 bits.
//!
//! ```
//! use plyward::games::connect4::{ConnectFour, ThreatsFirst, Threats};
//! use plyward::{Algorithm, Limits, Searcher, Settings, Value};
//!
//! let mut solver = Searcher::new(Threats::new())
//!     .orderer(ThreatsFirst::new())
//!     .settings(Settings::new().algorithm(Algorithm::Bisection).deepening(false))
//!     .table(1 << 20)?;
//! let mut board = ConnectFour::new().after("4455")?.for_solving();
//! assert_eq!(solver.solve(&mut board, &Limits::new())?.value, Some(Value::Win(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod knowledge;
mod lines;
mod zugzwang;

pub use board::{ConnectFour, Undo};
pub use knowledge::{Threats, ThreatsFirst, auto};

use crate::Game;
use crate::setup::numbers::whole;

/// Connect Four with the option `--size`, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<ConnectFour, i32> {
    const SEARCH: &str = "--algorithm mtdf --table-from-depth 2 --order table+game:2 --table 4 --depth-step 6 --depth 14";
    Game::keyed("connect4", ConnectFour::new(), Threats::new)
        .indexed_moves()
        .drawing()
        .orderer("game", ThreatsFirst::new)
        .auto(auto)
        .for_solving(ConnectFour::for_solving)
        .option("size", "7x6", "width x height", |_, size| board_of_size(size))
        .defaults("search", SEARCH)
        .defaults("selective", "--order table+game")
        .defaults("solve", "--algorithm bisection --order game --no-deepening")
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}

fn board_of_size(text: &str) -> Result<ConnectFour, Box<dyn std::error::Error>> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| whole(width).ok().zip(whole(height).ok()));
    let (width, height) = size.ok_or("expected width x height, such as 7x6")?;
    Ok(ConnectFour::with_size(width, height)?)
}
