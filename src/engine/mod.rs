//! What every kind of search shares: the [`Engine`] trait, its limits, its clock and its report.

mod budget;
mod clock;
mod game_clock;
mod interface;
mod level;
mod limits;
mod pace;
mod report;
pub(crate) mod reporting;

pub(crate) use budget::Budget;
pub(crate) use clock::Stopwatch;
pub use game_clock::GameClock;
#[cfg(feature = "chess")]
pub(crate) use game_clock::USUAL_LAG;
pub use interface::Engine;
pub use level::Level;
pub use limits::{Limits, MAX_PLY, StopHandle};
pub(crate) use pace::Pace;
pub use report::{IterationReport, Line, Report, Stop, Visits};
