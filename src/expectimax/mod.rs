//! Expectiminimax, with Star1 and Star2 pruning, for games with dice. Start with `node`.

mod average;
mod engine;
mod interval;
mod node;
mod ordering;
mod probe;
mod root;
mod worker;

pub use engine::{ChancePruning, Expectimax};
