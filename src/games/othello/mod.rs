//! Othello on bitboards: a game with passes, which ends by a margin.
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
mod knowledge;
mod last_squares;
mod lines;
#[cfg(feature = "learn")]
mod lookout;
mod notation;
mod solving;
mod squares;

pub use board::{Move, Othello};
pub use knowledge::{FewestRepliesFirst, Mobility, auto};
#[cfg(feature = "learn")]
pub use lookout::orderer;
