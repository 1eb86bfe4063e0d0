//! Expectiminimax, with Star1 and Star2 pruning, for games with dice. Start with `node`.
//!
//! Each file imports only from those listed before it:
//!
//! | Files | Hold |
//! | --- | --- |
//! | `settings`, `interval` | What a search is given, and what it knows of a value |
//! | `average` | The arithmetic of a chance node |
//! | `probe` | The use of the table |
//! | `worker`, `ordering` | The search's state: counting, evaluating, making and ordering moves |
//! | `node`, `root` | One node, and one iteration |
//! | `deepening`, `engine` | One search, and the public type |

mod average;
mod deepening;
mod engine;
mod interval;
mod node;
mod ordering;
mod probe;
mod root;
mod settings;
mod worker;

pub use engine::Expectimax;
#[cfg(feature = "cli")]
pub(crate) use probe::Keys;
pub use settings::Pruning;
