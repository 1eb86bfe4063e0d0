//! The library, tested through its public API. One binary keeps the build short.

mod auto;
mod chance_trees;
mod checker;
mod checkers;
#[cfg(feature = "chess")]
mod chess;
mod clock;
mod cyclic;
mod dice;
mod einstein;
mod engines;
mod expectimax;
mod explain;
mod graph;
mod hard_cases;
mod known_games;
mod known_trees;
mod lab;
mod layers;
mod levels;
mod matches;
mod models;
mod monte_carlo;
mod orderers;
mod pitfalls_control;
mod pitfalls_values;
mod programs;
mod proofs;
mod properties;
mod selective;
mod signature;
mod solving;
mod support;
mod synthetic;
mod threads;
mod tree_text;
#[cfg(feature = "chess")]
mod uci;
