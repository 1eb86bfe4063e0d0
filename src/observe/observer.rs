//! The [`Observer`] trait, and what it is told.

use super::detail::Detail;
use super::stats::Spent;
use crate::game::Position;
use crate::order::Feedback;
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value};

/// Sees every node of a search: pass one to [`Searcher::observe`](crate::Searcher::observe).
///
/// Values are for the player to move at the node, and wins and losses count their plies from the
/// root. Uncounted work and the work of extra threads are not shown.
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::observe::{Arrival, Observer};
/// use plyward::{Limits, Searcher};
///
/// struct Nodes(u64);
///
/// impl Observer<TicTacToe, i32> for Nodes {
///     fn enter(&mut self, _: &TicTacToe, _: &Arrival<'_, u8, i32>) {
///         self.0 += 1;
///     }
/// }
///
/// let (mut searcher, mut nodes) = (Searcher::new(Lines::new()), Nodes(0));
/// let report = searcher.observe(&mut TicTacToe::new(), &Limits::new().depth(3), &mut nodes)?;
/// assert_eq!(nodes.0, report.stats.nodes);
/// # Ok::<(), plyward::Error>(())
/// ```
pub trait Observer<P: Position, S: Score> {
    /// A node is entered. The root is entered once for every pass of every iteration.
    #[inline]
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        let _ = (position, arrival);
    }

    /// The current node is valued without searching its moves.
    #[inline]
    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        let _ = (position, shortcut);
    }

    /// The current node's window changes, the evaluator or the table has something to say of it, or
    /// the search is over. An observer that wraps a [`Trace`](super::Trace) passes this on, or the
    /// trace lacks those steps.
    #[inline]
    fn detail(&mut self, position: &P, detail: &Detail<S>) {
        let _ = (position, detail);
    }

    /// The current node's moves have been searched.
    #[inline]
    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        let _ = (position, result);
    }

    /// The current node is left.
    #[inline]
    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        let _ = (position, departure);
    }
}

impl<P: Position, S: Score, B: Observer<P, S> + ?Sized> Observer<P, S> for &mut B {
    #[inline]
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        (**self).enter(position, arrival);
    }
    #[inline]
    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        (**self).shortcut(position, shortcut);
    }
    #[inline]
    fn detail(&mut self, position: &P, detail: &Detail<S>) {
        (**self).detail(position, detail);
    }
    #[inline]
    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        (**self).moves_done(position, result);
    }
    #[inline]
    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        (**self).leave(position, departure);
    }
}

/// How a node is entered.
#[derive(Debug)]
pub struct Arrival<'a, M, S: Score> {
    pub(crate) mv: Option<&'a M>,
    pub(crate) depth: u16,
    pub(crate) window: Window<S>,
    pub(crate) spent: Spent,
}

impl<'a, M, S: Score> Arrival<'a, M, S> {
    /// The move that led here, or `None` at the root.
    pub fn last_move(&self) -> Option<&'a M> {
        self.mv
    }

    /// How many plies remain to be searched below this node.
    pub fn depth(&self) -> u16 {
        self.depth
    }

    /// The lower end of the window, or `None` for −∞.
    pub fn alpha(&self) -> Option<Value<S>> {
        self.window.alpha.finite()
    }

    /// The upper end of the window, or `None` for +∞.
    pub fn beta(&self) -> Option<Value<S>> {
        self.window.beta.finite()
    }
}

/// How a node is left.
#[derive(Debug)]
pub struct Departure<S: Score> {
    pub(crate) result: Option<Rank<S>>,
    /// Whether a limit was reached on the very way in, so that the node does not count.
    pub(crate) is_refused: bool,
    pub(crate) window: Window<S>,
    pub(crate) spent: Spent,
}

impl<S: Score> Departure<S> {
    /// The node's value, and what the window lets its parent conclude from it. `None` if the
    /// search of the node was broken off.
    pub fn result(&self) -> Option<(Value<S>, Bound)> {
        self.result.map(|rank| (rank.value(), self.window.bound_of(rank)))
    }
}

/// Why a node's moves were not searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shortcut {
    /// The game is over.
    Ending,
    /// The node was evaluated at the depth limit.
    Horizon,
    /// The evaluator's bounds decided the node.
    Bounds,
    /// The transposition table decided the node.
    Table,
    /// Even a null move reached β.
    NullMove,
    /// The node's own score reached β, so no noisy move was tried. This follows the event that scored it.
    StandPat,
    /// [Star2](crate::ChancePruning::Star2) tried only the node's first move, to get a bound.
    Probe,
    /// A [selective policy](crate::select) took the node's score for its result.
    Policy,
    /// A selective policy [predicted](crate::select::Policy::forecast) a result outside the node's window.
    Forecast,
}
