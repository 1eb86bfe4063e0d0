//! Watching a search: the [`Observer`] trait, and a [`Trace`] that records every step.

mod conclusion;
mod detail;
#[cfg_attr(not(feature = "draw"), expect(dead_code))]
pub(crate) mod event;
mod observer;
pub(crate) mod pass;
mod stats;
mod trace;
mod trace_node;

pub(crate) use conclusion::{Conclusion, Pruning};
pub use detail::Detail;
pub(crate) use detail::Fact;
pub use observer::{Arrival, Departure, Observer, Shortcut};
pub(crate) use stats::Spent;
pub use stats::Stats;
pub use trace::Trace;
pub use trace_node::TraceNode;
