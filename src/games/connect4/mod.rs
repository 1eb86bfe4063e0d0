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
