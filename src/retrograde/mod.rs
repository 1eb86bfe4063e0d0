//! Retrograde analysis: solves every position that can be reached, backwards from the ends of the game.
//!
//! This method suits games with cycles, in which a search can seldom prove anything. The result is a
//! table of [`Endings`], which a [searcher](crate::Searcher::endings) can look positions up in.
//!
//! ```
//! use plyward::games::checkers::{Checkers, Material};
//! use plyward::retrograde::Retrograde;
//! use plyward::{Limits, Searcher, Value};
//!
//! let (start, mut ending) = (Checkers::new(), "B:WK32:BK1,K5".parse::<Checkers>()?);
//! let endings = Retrograde::new().solve(&start, Material::new(), [ending.clone()])?;
//! assert!(matches!(endings.look_up(&ending).unwrap().value, Value::Win(_)));
//!
//! let mut searcher = Searcher::new(Material::new()).endings(&endings, &start)?;
//! assert!(searcher.search(&mut ending, &Limits::new().depth(1))?.proven);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod detours;
mod endings;
mod entry;
mod file;
mod frontier;
mod graph;
mod induction;
mod lookup;
mod size;
mod verify;

pub use analysis::{Progress, Retrograde};
pub use endings::{Ending, Endings};
pub(crate) use lookup::Lookup;
#[cfg(feature = "cli")]
pub(crate) use verify::signature;
