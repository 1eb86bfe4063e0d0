//! The whole command line for your game: `search`, `solve`, `perft`, `compare`, `match`, `merge`,
//! `trace`, `tune`, `learn`, `play`, `ugi`, `check` and `completions`.
//!
//! Declare the game as a [`Game`], and [`run`](Game::run) it:
//!
//! ```no_run
//! use plyward::{Game, MoveList, Outcome, Player, Position, order};
//!
//! #[derive(Clone)]
//! struct Pile { stones: u32, turn: Player }
//!
//! impl Position for Pile {
//!     type Move = u32;
//!     type Undo = ();
//!
//!     fn turn(&self) -> Player { self.turn }
//!     fn outcome(&self) -> Option<Outcome> { (self.stones == 0).then_some(Outcome::Loss) }
//!     fn moves(&self, out: &mut MoveList<u32>) { out.extend(1..=self.stones.min(3)) }
//!     fn make(&mut self, take: &u32) { self.stones -= take; self.turn = self.turn.other() }
//!     fn unmake(&mut self, take: &u32, _: ()) { self.stones += take; self.turn = self.turn.other() }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Game::new("pile", Pile { stones: 21, turn: Player::First }, || |_: &Pile| 0)
//!         .orderer("greedy", || order::from_fn(|_: &Pile, take: &u32| *take))
//!         .run()
//! }
//! ```
//!
//! Then `cargo run -- compare --order none --order greedy --report page.html` says whether the
//! orderer helps. The bundled [`games`] take orderers and evaluators in the same way, and a
//! [`Program`] holds several games.

// Each folder imports only those above it in this list.
mod failure;

mod io;

mod tool;

mod args;

mod formats;

mod erased;

mod suite;

mod commands;

pub mod games;

mod grammar;
mod program;

#[doc(no_inline)]
pub use crate::Game;
pub use formats::case::Case;
pub use program::Program;
