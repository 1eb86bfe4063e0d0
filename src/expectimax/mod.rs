//! Expectiminimax, with Star1 and Star2 pruning, for games with dice. Start with `node`.
//!
//! The search works on `f64` within stated utilities, since a rank is ordinal and half a win needs a
//! number. A roll counts as a ply, so that depth, perft and a tree's height agree, and endless rolls
//! end.

mod average;
mod engine;
mod interval;
mod node;
mod ordering;
mod probe;
mod root;
mod worker;

pub use engine::{ChancePruning, Expectimax};
