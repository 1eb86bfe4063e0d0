//! Monte Carlo tree search. Start with `descent`, which is one playout from root to result.

mod descent;
mod growth;
mod priors;
mod reporting;
mod scale;
mod searcher;
mod selection;
mod tally;
mod tree;
mod walk;

pub use searcher::Mcts;
