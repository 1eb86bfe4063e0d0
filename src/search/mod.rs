//! The alpha-beta family. Start with `node`, which is the search itself.
//!
//! Each file imports only from those listed before it:
//!
//! | Files | Hold |
//! | --- | --- |
//! | `settings`, `options`, `keys`, `types`, `scored`, `past`, `typical_gap`, `stack`, `pass`, `progress` | What a search is given, returns and keeps |
//! | `probe`, `threads` | The use of the table, and how threads share a tree |
//! | `worker`, `table_access` | One thread's state: counting, evaluating, making moves, and its entries in the table |
//! | `appraiser`, `picker` | Generating and ordering a node's moves |
//! | `quiescence`, `selective`, `null_move`, `staged`, `scout`, `node_type`, `node` | One node |
//! | `root`, `bisection`, `drivers`, `multi_pv` | One iteration: its passes over the root |
//! | `oracle`, `pv` | Uncounted work: true values for the yardsticks, and whole lines |
//! | `goal`, `deepening` | One search: its iterations and its report |
//! | `helpers`, `searcher` | Starting threads, and the public type |

mod appraiser;
mod bisection;
mod deepening;
mod drivers;
mod goal;
mod helpers;
mod keys;
mod multi_pv;
mod node;
mod node_type;
mod null_move;
mod options;
mod oracle;
mod pass;
mod past;
mod picker;
mod probe;
mod progress;
mod pv;
mod quiescence;
mod root;
mod scored;
mod scout;
mod searcher;
mod selective;
mod settings;
mod stack;
mod staged;
mod table_access;
mod threads;
mod types;
mod typical_gap;
mod worker;

pub use helpers::MAX_THREADS;
pub use keys::{NoTable, TableUse, WithTable};
pub(crate) use oracle::lend_evaluator;
pub use searcher::Searcher;
#[cfg(feature = "cli")]
pub(crate) use settings::WHOLE_SCORES;
pub use settings::{Algorithm, Settings};
