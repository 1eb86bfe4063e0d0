//! The library, tested through its public API.
//!
//! Each searcher type that a test names is compiled anew, so the tests that name many are in
//! `tests/thorough`, which `cargo test` leaves to CI.

mod chance_trees;
mod checkers;
#[cfg(feature = "chess")]
mod chess;
mod cyclic;
mod dice;
mod expectimax;
mod graph;
mod known_games;
mod known_trees;
mod layers;
mod orderers;
mod proofs;
mod properties;
mod requirements;
mod selective;
mod signature;
mod stack;
mod support;
mod tree_text;
#[cfg(feature = "chess")]
mod uci;
mod variants;
