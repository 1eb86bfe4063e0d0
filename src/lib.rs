//! Game-tree search with pluggable move ordering, and a laboratory for comparing orderers.
//!
//! Three traits keep the search apart from any game:
//!
//! | Trait | Defines | When you need it |
//! | --- | --- | --- |
//! | [`Position`] | what the rules are | always; its page has a whole game |
//! | [`Evaluator`] | what a position is worth | a closure is enough |
//! | [`MoveOrderer`] | which move to try first | only for your own ordering; see [`order`] |
//!
//! [`Game::engine`] builds the best engine that a game supports, in one call. A [`Searcher`] starts as textbook
//! alpha-beta, takes the parts that you give it, and returns a [`Report`]:
//!
//! ```
//! use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
//! use plyward::order::PvFirst;
//! use plyward::{Limits, Searcher};
//!
//! let mut board: ConnectFour = "4453".parse()?;
//! let report = Searcher::new(Threats::new())
//!     .orderer((PvFirst::new(), ThreatsFirst::new()))
//!     .search(&mut board, &Limits::new().depth(9))?;
//! println!("{:?} after {} nodes", report.best_move, report.stats.nodes);
//! assert_eq!(report.pv.len(), 9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Boxed as an [`Engine`], a searcher is easy to keep in a struct, and a [`Background`] runs an engine on another
//! thread. Use [`Expectimax`] instead for a game with dice, and [`Mcts`] for a game without an evaluator. `learn`
//! trains an evaluator, and [`select`] makes a searcher a stronger player. [`retrograde`] solves games with
//! cycles, and makes endgame tables. [`check`] tests your game, [`lab`] compares orderers and plays matches,
//! [`observe`] watches a search, and [`play`](mod@play) lets a person play against the engine. `cli` gives your
//! game the whole command line.
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `cli` (default) | `cli`, the command line for any game; the `plyward` program; `charts`, `draw`, `grow-stack`, `learn`, `parallel` and `ugi` |
//! | `chess` (default) | `games::chess` |
//! | `charts` | `lab::Chart` and `lab::Page` |
//! | `draw` | `lab::draw`, the pictures and the page of a trace |
//! | `grow-stack` | stack space for [a very long line](MAX_PLY) in a debug build |
//! | `learn` | `learn`, an evaluator that learns by self-play |
//! | `parallel` | running a comparison's trials on all cores; multi-threaded search needs no feature |
//! | `ugi` | `ugi::Program`, an engine in another process, on Unix and Windows |

mod chance;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
mod error;
mod eval;
mod expectimax;
mod game;
pub mod games;
mod key;
pub mod lab;
mod lanes;
#[cfg(feature = "learn")]
pub mod learn;
mod limits;
mod mcts;
mod memory;
mod move_list;
mod notation;
mod number;
pub mod observe;
pub mod order;
pub mod play;
mod player;
mod rank;
mod repetitions;
pub mod retrograde;
mod sample;
mod score;
mod search;
pub mod select;
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, unused_imports, reason = "some is for the command")
)]
mod setup;
mod sort;
pub mod table;
#[cfg(any(feature = "chess", feature = "ugi"))]
pub mod ugi;
mod zobrist;

pub use engine::{
    Algorithm, Background, Engine, Goal, IterationReport, Level, Line, MAX_THREADS, Report,
    Request, Settings, Stop, Visits, random_seed,
};
pub use error::Error;
pub use eval::{Bounds, Evaluator, Horizon};
pub use expectimax::{ChancePruning, Expectimax};
pub use game::{
    IndexedMoves, Keyed, NullMove, Outcome, Player, Position, StagedMoves, legal_moves,
};
pub use key::key_of;
pub use limits::{GameClock, Limits, MAX_PLY, StopHandle};
pub use mcts::Mcts;
pub use move_list::MoveList;
pub use observe::Stats;
pub use order::MoveOrderer;
pub use repetitions::Repetitions;
pub use score::{Bound, Score, Value};
pub use search::Searcher;
pub use setup::{Game, Options};
pub use table::MAX_TABLE_BYTES;
pub use zobrist::Zobrist;

/// Compiles and runs the Rust in the manual. `.ci/tutorial` does so for the tutorial.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/guide/games.md")]
    struct Games;
    #[doc = include_str!("../docs/guide/own-command.md")]
    struct OwnCommand;
    #[doc = include_str!("../docs/guide/dice.md")]
    struct Dice;
    #[doc = include_str!("../docs/guide/ordering.md")]
    struct Ordering;
    #[doc = include_str!("../docs/guide/matches.md")]
    struct Matches;
    #[doc = include_str!("../docs/guide/playing.md")]
    struct Playing;
    #[doc = include_str!("../docs/guide/strength.md")]
    struct Strength;
    #[doc = include_str!("../docs/guide/solving.md")]
    struct Solving;
    #[doc = include_str!("../docs/guide/tracing.md")]
    struct Tracing;
}
