//! The command `match`.

mod book;
mod entrants;
mod pgn_file;
pub mod report;
mod run;
mod scoresheet;

pub use entrants::Entrant;
pub use run::{Args, run};
