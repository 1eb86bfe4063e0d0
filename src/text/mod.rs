//! Text as people and spreadsheets save it: encodings, lines, cells and records.

pub mod cells;
pub mod input;
pub mod records;
