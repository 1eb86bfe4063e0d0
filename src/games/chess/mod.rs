//! Chess, over the cozy-chess crate: the model for wrapping an outside crate, not a strong engine.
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

/// The width of the aspiration window in a selective search, in hundredths of a pawn.
pub(crate) const ASPIRATION: f64 = 40.0;
