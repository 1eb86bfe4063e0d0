//! Selective search: a [`Policy`] looks less deeply at unlikely moves, and more deeply at forcing ones.
//!
//! A selective search plays far better in the same time, and **changes values**: it may miss something.
//! A win or a loss that it reports is still real, and [`proven`](crate::Report::proven) is still
//! reliable.
//!
//! ```
//! use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
//! use plyward::{Algorithm, Limits, Searcher, Settings, order::TableMove, select};
//!
//! let searcher = || {
//!     Searcher::new(Mobility::new())
//!         .orderer((TableMove::new(), FewestRepliesFirst::new()))
//!         .settings(Settings::new().algorithm(Algorithm::Pvs))
//!         .table(1 << 20)
//! };
//! let limits = Limits::new().nodes(200_000);
//! let exact = searcher()?.search(&mut Othello::new(), &limits)?;
//! let selective = searcher()?.selective(select::General::new()).search(&mut Othello::new(), &limits)?;
//! assert!(selective.depth > exact.depth);
//! # Ok::<(), plyward::Error>(())
//! ```
//!
//! Policies compose as tuples, and the first that gives an answer decides:
//! `(Extension::new(Chess::in_check), Futility::new(100.0), General::new())`. All policies rely on the
//! move order, so use them with a good orderer. Every policy here uses the public API alone.

mod context;
mod extensions;
mod futility;
mod general;
mod late_moves;
pub(crate) mod margins;
mod policy;
mod probcut;

pub(crate) use context::Inspector;
pub use context::{NextMove, PolicyNode};
pub use extensions::{Extension, ForcedMoves};
pub use futility::{Futility, LearnedFutility, ReverseFutility};
pub use general::General;
pub use late_moves::{BestMoves, Reductions};
#[cfg(feature = "learn")]
pub(crate) use margins::Margin;
pub use margins::Margins;
pub(crate) use margins::Samples;
pub use policy::{Policy, Treatment};
pub use probcut::ProbCut;
