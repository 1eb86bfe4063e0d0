//! The alpha-beta family. Start with `node`, which is the search itself.
//!
//! | File | Holds |
//! | --- | --- |
//! | `node` | One node, step by step, and its move loop |
//! | `listing`, `picker` | Listing a node's moves; having them ordered, and handing them out |
//! | `quiescence` | The search beyond the depth limit |
//! | `selective` | Policies and null moves, which may pass over lines |
//! | `probe`, `past` | The use of the table, and what repetitions ask of it |
//! | `worker` | One thread's state, and the steps of a node that do not recurse |
//! | `ordering_context` | The evaluator and the table, as they are lent to an orderer |
//! | `scored` | What a node returns |
//! | `root` | A pass: one search of the root, with one window |
//! | `drivers` | MTD(f) and related algorithms, which find a value by several passes |
//! | `iteration` | All the passes at one depth, for one line or several |
//! | `pv` | Completing a line that was cut short |
//! | `threads` | How threads share a tree |
//! | `searcher` | The public type |
//! | `shallow` | The orderer that has a searcher of its own |

mod drivers;
mod endings;
mod game_length;
mod iteration;
mod listing;
mod node;
mod ordering_context;
mod past;
mod picker;
mod probe;
mod pv;
mod quiescence;
mod root;
mod scored;
mod searcher;
mod selective;
pub(crate) mod shallow;
mod threads;
mod worker;

pub(crate) use ordering_context::lend_evaluator;
pub use searcher::Searcher;
pub(crate) use {listing::Stages, worker::Extras};
