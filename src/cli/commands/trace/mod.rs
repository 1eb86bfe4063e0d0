//! The command `trace`.

mod leaves;
mod print;
mod run;

pub use run::{Args, run};
