//! Monte Carlo tree search. Start with `descent`, which is one playout from root to result.
//!
//! Each file imports only from those listed before it:
//!
//! | Files | Hold |
//! | --- | --- |
//! | `tally`, `tree` | What is known of a move, and the nodes within their byte budget |
//! | `judge`, `walk`, `priors` | The evaluator; making and counting moves, and random play; the orderer |
//! | `selection`, `descent` | Choosing a child, and one playout |
//! | `growth`, `reporting`, `searcher` | One thread's search, the report of all, and the public type |

mod descent;
mod growth;
mod judge;
mod priors;
mod reporting;
mod searcher;
mod selection;
mod tally;
mod tree;
mod walk;

pub use searcher::Mcts;
