//! Move ordering: the [`MoveOrderer`] trait, and the classic orderers.
//!
//! The search has no ordering of its own. Start with [`Auto`], which suits any game. Orderers compose as tuples, the
//! first having priority: `(TableMove::new(), Killers::new(), History::new())` tries the table's move, then the
//! killers, then the rest by history. Each of those runs only if the moves of the earlier ones gave no cutoff. Every
//! orderer here could be written with the public API.

mod auto;
mod candidates;
mod compose;
mod context;
mod countermove;
mod from_depth;
mod history;
mod killers;
mod move_hash;
mod peek;
mod permutation;
mod priority;
mod pv;
mod random;
mod refutation;
mod stateless;
pub(crate) mod weights;

pub use auto::{Auto, Signal};
pub use candidates::Candidates;
pub(crate) use candidates::{Deferral, OrderingContext, PEEKS_AT_ONCE};
pub(crate) use context::{ErasedWindow, Site};
pub use context::{Expected, Feedback, FirstGuess, Iteration, Node};
pub use countermove::Countermove;
pub use from_depth::FromDepth;
pub use history::History;
pub use killers::Killers;
pub use peek::{Peek, Stored};
pub(crate) use peek::{Wanted, count_moves};
pub(crate) use permutation::Permutation;
pub use priority::Priority;
pub use pv::PvFirst;
pub use random::Random;
pub use refutation::Refutation;
pub(crate) use stateless::stateless;
pub use stateless::{
    FromFn, Perfect, RightToLeft, Static, TableCutoff, TableMove, Unordered, Worst, from_fn,
};
pub use weights::Weights;

use crate::game::Position;
// `Shallow` owns a searcher, so it is defined there and only named here.
pub use crate::search::shallow::Shallow;

/// Decides in which order the moves of a node are searched.
///
/// An orderer can only permute moves, so it changes the cost of an [exact](crate::Engine::is_exact) search but not its
/// value. With null moves or deeper table hits, the order can change the value too.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
/// use plyward::order::Candidates;
/// use plyward::{Limits, MoveOrderer, Searcher};
///
/// struct CentreFirst;
///
/// impl MoveOrderer<TicTacToe> for CentreFirst {
///     fn order(&mut self, moves: &mut Candidates<'_, TicTacToe>) {
///         moves.promote(&5);
///     }
/// }
///
/// let (mut board, limits) = (TicTacToe::new(), Limits::new());
/// let plain = Searcher::new(|_: &TicTacToe| 0).search(&mut board, &limits)?;
/// let ordered = Searcher::new(|_: &TicTacToe| 0).orderer(CentreFirst).search(&mut board, &limits)?;
/// assert_eq!(ordered.value, plain.value);
/// assert!(ordered.stats.nodes < plain.stats.nodes);
/// # Ok::<(), plyward::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a move orderer for `{P}`",
    note = "implement `plyward::MoveOrderer<{P}>`, or wrap a closure in `plyward::order::from_fn`"
)]
pub trait MoveOrderer<P: Position> {
    /// Puts the moves of one node in order, the most promising first. This is not called where there is only one move,
    /// nor in quiescence search, nor where an earlier member of a tuple has [promoted](Self::only_promotes) a move that
    /// causes a cutoff.
    fn order(&mut self, moves: &mut Candidates<'_, P>);

    /// Whether `order` does nothing but [`promote`](Candidates::promote) moves where `depth` plies are left, and
    /// chooses them without looking at the current order, as [`Killers`] does.
    ///
    /// A tuple then has the promoted moves searched before it runs its later members, and may call `order` several
    /// times for one node. An orderer that calls such a tuple may find only the promoted moves in order.
    #[inline]
    fn only_promotes(&self, depth: u16) -> bool {
        let _ = depth;
        false
    }

    /// Learns from a node whose moves have been searched.
    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let _ = (node, result);
    }

    /// Learns from a finished iteration.
    #[inline]
    fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
        let _ = iteration;
    }

    /// Called when a search starts from `root`. Forget whatever was tied to the previous root.
    #[inline]
    fn search_start(&mut self, root: &P) {
        let _ = root;
    }

    /// Called before a solve by MTD(f), to guess the value of `root`. A good guess saves passes, and no guess can
    /// change the value.
    #[inline]
    fn guess(&mut self, root: &P, guess: &mut FirstGuess) {
        let _ = (root, guess);
    }

    /// Called before a [comparison](crate::lab::Comparison) runs the trial with this number. An orderer that uses
    /// random numbers should use different ones in each trial, or its luck would look like skill.
    #[inline]
    fn trial_start(&mut self, trial: u64) {
        let _ = trial;
    }

    /// Calls `visit` with each number that a [`Tuner`](crate::lab::Tuner) may change, with its name: one word, such as
    /// `centre`. The tuner tries changes of about 0.5, so scale the weights to suit. A name that ends in `-depth` marks
    /// a number of plies, which the tuner keeps whole.
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        let _ = visit;
    }

    /// Forgets everything. An orderer that learns must implement this, or [`Searcher::clear`](crate::Searcher::clear)
    /// cannot reset it.
    #[inline]
    fn clear(&mut self) {}
}

/// Where a table indexed by player and move keeps `mv`.
#[inline]
fn slot_of<P: Position>(position: &P, mv: &P::Move) -> usize {
    usize::from(move_hash::number_of(mv)) % (1 << 14) * 2 + position.turn().index()
}

/// The element at `index`, growing the list to hold it.
#[inline]
fn grown<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
