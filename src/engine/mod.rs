//! What every kind of search shares: the [`Engine`] trait, its settings and limits, its clock, the
//! deepening loop, and its report.

mod background;
mod budget;
mod clock;
pub(crate) mod deepening;
mod game_clock;
mod interface;
mod level;
mod limits;
mod pace;
mod played;
mod report;
mod settings;
pub(crate) mod threads;

pub use background::Background;
pub(crate) use budget::{Budget, Halt};
#[cfg(feature = "learn")]
pub(crate) use clock::Stopwatch;
pub(crate) use clock::{processor_time, thread_time};
pub use game_clock::GameClock;
#[cfg(feature = "chess")]
pub(crate) use game_clock::USUAL_LAG;
pub use interface::{Engine, Goal, Request};
pub(crate) use interface::{ShowProgress, forward_engine};
pub use level::{Level, random_seed};
pub use limits::{Limits, MAX_PLY, StopHandle};
pub(crate) use pace::Pace;
pub(crate) use played::Played;
pub use report::{IterationReport, Line, Report, Stop, Visits};
pub(crate) use settings::Features;
pub use settings::{Algorithm, Settings};
pub use threads::MAX_THREADS;
