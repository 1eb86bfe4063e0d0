//! x
pub mod check;
mod error;
mod eval;
mod game;
pub mod games;
pub mod lab;
mod move_list;
pub mod observe;
pub mod order;
pub mod play;
mod rank;
mod score;
mod search;
mod table;

pub use error::Error;
pub use eval::{Bounds, Evaluator, Horizon};
pub use game::{IndexedMoves, Keyed, NullMove, Outcome, Player, Position, key_of, legal_moves};
pub use move_list::MoveList;
pub use observe::Stats;
pub use order::MoveOrderer;
pub use score::{Bound, Score, Value};
pub use search::{
    Algorithm, IterationReport, Limits, Line, MAX_PLY, MAX_THREADS, NoTable, Report, Searcher,
    Settings, Stop, StopHandle, TableUse, WithTable,
};
pub use table::MAX_TABLE_BYTES;
