//! The tests of the library that take long to compile. CI runs them, and so does
//! `cargo test --test thorough`.

mod auto;
mod checker;
mod clock;
mod einstein;
mod engines;
mod explain;
mod hard_cases;
mod lab;
mod levels;
mod matches;
mod models;
mod monte_carlo;
mod pitfalls_control;
mod pitfalls_values;
mod solving;
mod synthetic;
mod threads;

// Each of the two test programs uses only a part of what they share.
#[allow(dead_code)]
#[path = "../library/graph.rs"]
mod graph;
#[allow(dead_code)]
#[path = "../library/support.rs"]
mod support;
