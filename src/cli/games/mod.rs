//! The bundled games, each as a [`Game`](crate::Game) with the formats of its files.
//!
//! Add your own orderers and evaluators to a game, and run it:
//!
//! ```no_run
//! use plyward::{cli, games::connect4::ConnectFour, order};
//!
//! fn main() -> std::process::ExitCode {
//!     let centre = || order::from_fn(|_: &ConnectFour, column: &u8| -i32::from(column.abs_diff(4)));
//!     cli::games::connect4().orderer("centre", centre).run()
//! }
//! ```

// Every function here is `#[inline]`, so that its search is compiled only in programs that call it.

mod boards;
#[cfg(feature = "chess")]
mod epd;
mod notations;
mod obf;
mod trees;

#[cfg(feature = "chess")]
pub use boards::chess;
pub use boards::{checkers, connect4, kalah, othello, tictactoe};
pub use trees::{synthetic, tree};
