//! Checkers (English draughts) on bitboards: a game with forced captures, in which positions repeat.
//!
//! ```
//! use plyward::games::checkers::{CapturesFirst, Checkers, Material};
//! use plyward::{Limits, Searcher, Value};
//!
//! // Black gives up one man to take both of White's.
//! let mut game: Checkers = "B:W17,18:B5,9,10".parse()?;
//! let mut searcher = Searcher::new(Material::new()).orderer(CapturesFirst::new());
//! let report = searcher.search(&mut game, &Limits::new().depth(4))?;
//! assert_eq!(report.best_move, game.parse_move("9-14"));
//! assert_eq!(report.value, Some(Value::Win(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod knowledge;
mod moves;
mod notation;

pub use board::{Checkers, Undo};
pub use knowledge::{CapturesFirst, Material, auto};
pub use moves::Move;

use crate::Game;

/// Checkers, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<Checkers, i32> {
    const CLASSIC: &str = "table+game+history";
    const SEARCH: &str = "--algorithm mtdf --table-from-depth 2 --order auto:game --table 16 --depth-step 2 --depth 12";
    let mut game = Game::keyed("checkers", Checkers::new(), Material::new);
    game.parts.description.classic_stack = Some(CLASSIC);
    game.move_notation(Checkers::parse_move)
        .indexed_moves()
        .drawing()
        .orderer("game", CapturesFirst::new)
        .auto(auto)
        .defaults("search", SEARCH)
        .defaults("solve", &format!("--algorithm pvs --order {CLASSIC}"))
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}
