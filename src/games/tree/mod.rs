//! Trees as games: seeded random ones, and ones written as text.
//!
//! A [`Synthetic`] tree can be searched directly, with its nodes computed on demand, or be stored as a [`Tree`]. A move
//! is a child's number, from 1. The players alternate, except across a chance node, and a leaf ends the game with its
//! estimate as the score.
//!
//! ```
//! use plyward::games::tree::{Estimates, Synthetic};
//! use plyward::{Limits, Searcher};
//!
//! let synthetic = Synthetic::new().width(3).depth(4).seed(7);
//! let computed = Searcher::new(Estimates::new()).search(&mut synthetic.root()?, &Limits::new())?;
//! let tree = synthetic.store()?;
//! let stored = Searcher::new(Estimates::new()).search(&mut tree.root(), &Limits::new())?;
//! assert_eq!((stored.value, stored.pv), (computed.value, computed.pv));
//! # Ok::<(), plyward::Error>(())
//! ```

mod draws;
mod format;
mod lexer;
mod models;
mod node;
mod read;
mod stored;
mod synthetic;
mod write;

pub use draws::Distribution;
pub use format::{Scores, TextFormat};
pub use models::Model;
#[cfg(feature = "cli")]
pub(crate) use models::Parameters;
pub use node::{RecordPv, TreeNode};
pub use stored::Tree;
pub use synthetic::{Synthetic, SyntheticNode};

use super::{stateless, tuned};
use crate::order::Auto;
use crate::{Evaluator, Outcome, Score, Value};

stateless!(
    /// Evaluates a node by its estimate, or as 0 if it has none.
    Estimates
);

impl<S: Score> Evaluator<TreeNode<'_, S>> for Estimates {
    type Score = S;

    #[inline]
    fn evaluate(&mut self, node: &TreeNode<'_, S>) -> S {
        node.record().estimate
    }

    #[inline]
    fn terminal(&mut self, node: &TreeNode<'_, S>, _: Outcome) -> Value<S> {
        Value::Score(node.record().estimate)
    }
}

impl Evaluator<SyntheticNode> for Estimates {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, node: &SyntheticNode) -> i32 {
        node.estimate()
    }

    #[inline]
    fn terminal(&mut self, node: &SyntheticNode, _: Outcome) -> Value<i32> {
        Value::Score(node.estimate())
    }
}

/// [`Auto`] for synthetic trees. Their moves mean nothing from one node to the next, so the orderer relies on the table
/// and on estimates, and hardly on history.
#[inline]
pub fn auto() -> Auto<SyntheticNode> {
    tuned(|orderer| orderer, include_str!("auto.weights"))
}

/// A node in words, which is all the board that a tree has.
fn describe(
    f: &mut std::fmt::Formatter<'_>,
    depth: u16,
    estimate: Option<impl Score>,
    children: u32,
) -> std::fmt::Result {
    match children {
        0 => write!(f, "A leaf at depth {depth}")?,
        _ => write!(f, "A node at depth {depth} with children 1 to {children}")?,
    }
    estimate.map_or(Ok(()), |estimate| write!(f, ", valued at {estimate} for the player to move"))
}
