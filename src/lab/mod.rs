//! The laboratory: is my orderer better, by how much, and why?
//!
//! A [`Comparison`] runs named searchers on the same positions, and its [`Summary`] prints as a
//! table, followed by the answer. For fuller reasons, add them as [`explained`](Comparison::explained).
//! A [`Match`] finds which engine plays best.
//!
//! ```
//! use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
//! use plyward::lab::{Comparison, Verdict, openings};
//! use plyward::{Limits, Searcher};
//!
//! let summary = Comparison::new(Limits::new().depth(5))
//!     .contender("none", || Ok(Searcher::new(Threats::new())))
//!     .contender("threats", || Ok(Searcher::new(Threats::new()).orderer(ThreatsFirst::new())))
//!     .perfect_baseline(Threats::new)
//!     .run(&openings(&ConnectFour::new(), 20, 6, 1))?;
//! println!("{summary}");
//! assert_eq!(summary.standings[1].verdict, Verdict::Better);
//! # Ok::<(), plyward::Error>(())
//! ```

mod answer;
mod benchmark;
pub(crate) mod blocks;
pub(crate) mod breakdown;
#[cfg(feature = "charts")]
mod chart;
pub(crate) mod comparison;
pub(crate) mod conclusion;
mod cost_observer;
#[cfg(feature = "draw")]
pub mod draw;
mod experiment;
pub(crate) mod explanation;
#[cfg(feature = "draw")]
pub(crate) mod json;
mod judge;
pub(crate) mod markup;
pub(crate) mod matches;
mod openings;
#[cfg(feature = "charts")]
mod page;
pub(crate) mod ranking;
mod ratio;
pub(crate) mod roster;
mod sample;
mod spsa;
pub(crate) mod summary;
pub(crate) mod table;
mod tally;
pub mod theory;
pub(crate) mod trial;
mod tuner;
mod workload;

#[doc(no_inline)]
pub use crate::Error;
pub use benchmark::Benchmark;
pub use breakdown::{Breakdown, Cause, Part};
#[cfg(feature = "charts")]
pub use chart::Chart;
pub use comparison::Comparison;
pub use experiment::{Experiment, ExperimentTotals, experiment};
pub use matches::{Effort, Ending, GameRecord, Match, Pairing, Ranking, Sprt};
#[cfg(feature = "cli")]
pub(crate) use openings::after_opening;
pub use openings::{opening, openings};
#[cfg(feature = "charts")]
pub use page::Page;
pub use ratio::{Ratio, Verdict};
pub use summary::{Setback, Standing, Summary};
pub use tally::Tally;
pub use trial::{Run, Trial};
pub use tuner::{Tuner, Tuning};
pub use workload::Objective;
