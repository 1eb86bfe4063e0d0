//! What every kind of search shares: the [`Engine`] trait, its settings, its budget, the deepening
//! loop, its threads and its report.

mod background;
mod budget;
pub(crate) mod deepening;
mod interface;
mod level;
mod pace;
mod played;
mod report;
mod settings;
pub(crate) mod threads;
pub(crate) mod workers;

pub use background::Background;
pub(crate) use budget::{Budget, Halt};
pub use interface::{Engine, Goal, Request};
pub(crate) use interface::{ShowProgress, forward_engine};
pub use level::{Level, random_seed};
pub(crate) use pace::Pace;
pub(crate) use played::Played;
pub use report::{IterationReport, Line, Report, Stop, Visits};
pub(crate) use settings::Features;
pub use settings::{Algorithm, Settings};
pub use threads::MAX_THREADS;
