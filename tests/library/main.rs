//! The library, tested through its public API, with a module for each subject.
//!
//! Each searcher type that a test names is compiled anew, so most tests take theirs from `support`.

mod auto;
mod chance_trees;
mod checker;
mod checkers;
#[cfg(feature = "chess")]
mod chess;
mod clock;
mod cycles;
mod cyclic;
mod dice;
mod einstein;
mod endgame_play;
mod engines;
mod expectimax;
mod explain;
mod graph;
mod hard_cases;
mod inner_searches;
mod known_games;
mod known_trees;
mod lab;
mod lazy_ordering;
#[cfg(feature = "learn")]
mod learning;
mod levels;
mod limits;
mod matches;
#[cfg(feature = "learn")]
mod mistakes;
mod models;
mod monte_carlo;
mod opponent;
mod orderers;
mod proofs;
mod properties;
mod requirements;
mod retrograde;
mod selective;
mod signature;
mod solving;
mod solving_in_play;
#[cfg(feature = "learn")]
mod sound_games;
mod stack;
mod support;
mod synthetic;
mod threads;
mod tree_text;
#[cfg(feature = "chess")]
mod uci;
mod values;
mod variants;
