//! Result files: one row for each contender in each trial of a comparison, or for each game of a
//! match, as CSV or JSON Lines.
//!
//! Every row says which comparison or match it belongs to, so files can be cut, joined and reordered.

pub mod fields;
mod games;
pub mod merge;
pub mod pool;
pub mod read;
pub mod row;
pub mod write;
