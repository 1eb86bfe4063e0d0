//! One module for each command, and the parts of `compare`, some of which `match` shares.

mod check;
mod compare;
mod contenders;
pub mod dispatch;
pub mod experiment;
pub mod field;
pub mod generate;
mod growing_file;
mod journal;
pub mod matches;
pub mod merge;
mod perft;
mod play;
mod positions;
mod results;
mod row_file;
mod search;
pub mod setup;
mod share;
pub mod sweep;
pub mod theory;
mod trace;
pub mod tune;
#[cfg(feature = "chess")]
pub mod uci;
