//! An evaluator that learns by self-play, from the rules and a short description of the board.
//!
//! Implement [`Learnable`], and run a [`Learner`]. The result, a [`Learned`], can be saved as text,
//! and gives an evaluator for any engine:
//!
//! ```
//! use plyward::games::tictactoe::{Lines, TicTacToe};
//! use plyward::learn::{Learned, Learner};
//! use plyward::{Limits, Searcher};
//!
//! let start = TicTacToe::new();
//! let text = Learner::new().games(20_000).jobs(1).run(&start, Lines::new)?.to_string();
//!
//! let evaluator = text.parse::<Learned>()?.evaluator(&start, Lines::new())?;
//! let report = Searcher::new(evaluator).search(&mut "X........".parse()?, &Limits::new().depth(1))?;
//! assert_eq!(report.best_move, Some(5), "only the centre holds the draw");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod colours;
mod digits;
mod evaluator;
mod file;
mod learned;
mod learner;
mod lookahead;
mod model;
mod network;
mod patterns;
mod replay;
mod rounds;
mod self_play;
mod shapes;
mod survey;
mod target;
mod trainer;
mod tuples;

pub(crate) use board::View;
pub use board::{Layout, Learnable, put_bits};
pub(crate) use colours::Colours;
pub use evaluator::LearnedEvaluator;
pub use learned::Learned;
pub use learner::Learner;
pub use model::Model;
pub use rounds::Progress;
