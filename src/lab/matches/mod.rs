//! Matches between engines. The files are listed from the bottom up.

mod elo;

mod sprt;

pub(crate) mod record;

mod pairing;

pub(crate) mod scoreboard;

mod board;

pub(crate) mod arbiter;

pub(crate) mod schedule;

mod builder;

pub use builder::Match;
pub use pairing::Pairing;
pub use record::{Effort, Ending, GameRecord};
pub use sprt::Sprt;
