//! The search, one concern to a layer:
//! `searcher` → `crew` (threads) → `deepening` → `root` (drivers) → `kernel` (node, child).

mod appraiser;
mod bisection;
mod clock;
mod crew;
mod deepening;
mod horizon;
mod kernel;
mod limits;
mod line;
mod negamax;
mod recall;
mod report;
mod root;
mod searcher;
mod settings;
mod sharing;

pub(crate) use appraiser::Lent;
pub(crate) use clock::Clock;
pub use crew::MAX_THREADS;
pub(crate) use kernel::new_frames;
pub use limits::{Limits, MAX_PLY, StopHandle};
pub use recall::{NoTable, TableUse, WithTable};
pub use report::{IterationReport, Line, Report, Stop};
pub use searcher::Searcher;
pub use settings::{Algorithm, Settings};
