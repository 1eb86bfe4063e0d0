//! Matches between engines, and their statistics.

mod contest;
mod elo;
mod game;
mod pairing;
mod ranking;
pub(crate) mod record;
pub(crate) mod scoreboard;
mod sprt;

pub use contest::Match;
pub use pairing::Pairing;
pub use ranking::Ranking;
pub use record::{Effort, Ending, GameRecord};
pub use sprt::Sprt;
