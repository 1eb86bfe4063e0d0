//! Chess, built on the cozy-chess crate: an example of wrapping another crate, not a strong engine.
//!
//! ```
//! use plyward::games::chess::{CapturesFirst, Chess, Material};
//! use plyward::{Limits, Searcher, Value};
//!
//! let mut game: Chess = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
//! let mut searcher = Searcher::new(Material::new()).orderer(CapturesFirst::new());
//! let report = searcher.search(&mut game, &Limits::new().depth(3))?;
//! assert_eq!(report.value, Some(Value::Win(1)));
//! assert_eq!(report.best_move, game.parse_move("Ra8#"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod fen;
mod knowledge;
mod notation;
#[cfg(feature = "cli")]
pub(crate) mod pgn;
pub(crate) mod san;
pub mod uci;
mod validity;

pub use board::{Chess, Move, Undo};
pub use knowledge::{CapturesFirst, Material, auto, policy};

use crate::Game;
use crate::select::Extension;

/// The best stack of the classic orderers.
const CLASSIC: &str = "table+game+killer+history";

/// Chess, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<Chess, i32> {
    const SEARCH: &str = "--algorithm mtdf --order auto:game --table 16 --table-from-depth 1 --depth-step 2 --depth 6";
    let mut game = Game::keyed("chess", Chess::new(), Material::new);
    game.parts.description.classic_stack = Some(CLASSIC);
    game.move_notation(Chess::parse_move)
        .indexed_moves()
        .null_move()
        .staged()
        .policy("game", policy())
        .policy("check", Extension::new(Chess::in_check))
        .drawing()
        .orderer("game", CapturesFirst::new)
        .auto(auto)
        // The aspiration window is in hundredths of a pawn.
        .defaults("selective", &format!("--order {CLASSIC} --aspiration 40"))
        .defaults("search", SEARCH)
        // Chess is solved only where a mate is near, and deepening finds that.
        .defaults("solve", &format!("--algorithm pvs --order {CLASSIC}"))
        .defaults("compare", "--opening-plies 8")
        .defaults("trace", "--depth 1")
}
