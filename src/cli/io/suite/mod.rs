//! Suites: files with a position on each line, perhaps with the result that is expected of it.
//!
//! This is what all games share. A game with a format of its own keeps that beside its rules.

pub mod case;
pub mod expected;
pub mod file;
pub mod heading;
pub mod lines;
pub mod moves;
pub mod notation;
pub mod operations;
pub mod puzzle;
pub mod reader;
pub mod records;
pub mod scored;
