//! Othello on bitboards: a game with passes, scored by the final margin.
//!
//! ```
//! use plyward::games::othello::{Mobility, FewestRepliesFirst, Othello};
//! use plyward::{Limits, Searcher};
//!
//! let mut searcher = Searcher::new(Mobility::new()).orderer(FewestRepliesFirst::new());
//! let report = searcher.search(&mut Othello::new(), &Limits::new().depth(4))?;
//! assert_eq!(report.pv.len(), 4);
//! # Ok::<(), plyward::Error>(())
//! ```

mod board;
mod flips;
mod knowledge;
mod last_squares;
mod lines;
mod notation;
#[cfg(feature = "learn")]
mod ordering_search;
mod solving;
mod squares;

pub use board::{Move, Othello};
pub use knowledge::{FewestRepliesFirst, Mobility, auto};
#[cfg(feature = "learn")]
pub use ordering_search::orderer;

use crate::Game;

/// Othello, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<Othello, i32> {
    const SEARCH: &str = "--algorithm mtdf --table-from-depth 3 --order auto:game --table 16 --depth-step 2 --depth 10";
    const SOLVE: &str =
        "--algorithm mtdf --order table+etc:24+game --table-from-depth 16 --no-deepening";
    #[cfg(not(feature = "learn"))]
    let orderer = FewestRepliesFirst::new;
    let mut game = Game::keyed("othello", Othello::new(), Mobility::new);
    #[cfg(feature = "learn")]
    {
        game.parts.prepare_solver = ordering_search::load;
    }
    game.parts.description.classic_stack = Some("table+game");
    game.move_notation(Othello::move_named)
        .indexed_moves()
        .drawing()
        .orderer("game", orderer)
        .auto(auto)
        .for_solving(Othello::for_solving)
        .defaults("search", SEARCH)
        .defaults("selective", "--order table+game")
        .defaults("solve", SOLVE)
        .defaults("compare", "--opening-plies 12")
        .defaults("trace", "--depth 2")
}
