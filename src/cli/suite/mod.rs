//! Suites: files with a position on each line, perhaps with the result that is expected of it.

pub mod file;
pub mod heading;
pub mod puzzle;
pub mod reader;
