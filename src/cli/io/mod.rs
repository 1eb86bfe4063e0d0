//! What the command reads and writes: text, result files, its output and its signals.

pub mod cells;
pub mod claims;
pub mod files;
pub mod growing_file;
pub mod help;
pub mod input;
pub mod interrupt;
mod lock;
pub mod output;
pub mod paths;
pub mod records;
pub mod results;
pub mod row_file;
mod syncer;
