//! The [`Observer`] trait, and what it is told.

use super::detail::Detail;
use super::stats::Spent;
use crate::game::Position;
use crate::order::Feedback;
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value};

/// Sees every node of a search: pass one to [`Searcher::observe`](crate::Searcher::observe).
///
/// Values are from the point of view of the player to move at the node, as in negamax. Wins and
/// losses count their plies from the root. An observer sees neither the work of extra threads nor
/// the work that [`Stats`](super::Stats) leaves out.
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
    /// Called when the search enters a node. The root is entered once in every pass of every iteration.
    #[inline]
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        let _ = (position, arrival);
    }

    /// Called when the current node gets its value without a search of its moves.
    #[inline]
    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        let _ = (position, shortcut);
    }

    /// Called when the current node is evaluated, is found in the transposition table or changes its
    /// window, and when the search ends. An observer that wraps a [`Trace`](super::Trace) must
    /// forward this call, or the trace will lack these steps.
    #[inline]
    fn detail(&mut self, position: &P, detail: &Detail<S>) {
        let _ = (position, detail);
    }

    /// Called when the current node's moves have all been searched, or one has caused a cutoff.
    #[inline]
    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        let _ = (position, result);
    }

    /// Called when the search leaves the current node.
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

/// The move, the depth and the window with which the search enters a node.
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

    /// α, the lower end of the window, or `None` for −∞.
    pub fn alpha(&self) -> Option<Value<S>> {
        self.window.alpha.finite()
    }

    /// β, the upper end of the window, or `None` for +∞.
    pub fn beta(&self) -> Option<Value<S>> {
        self.window.beta.finite()
    }
}

/// The result with which the search leaves a node.
#[derive(Debug)]
pub struct Departure<S: Score> {
    pub(crate) result: Option<Rank<S>>,
    /// Whether a limit was reached on the very way in, so that the node does not count.
    pub(crate) is_refused: bool,
    pub(crate) window: Window<S>,
    pub(crate) spent: Spent,
}

impl<S: Score> Departure<S> {
    /// The node's value, and whether the value is exact, a lower bound (fail high) or an upper bound
    /// (fail low). `None` if a limit stopped the search of the node.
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
    /// The evaluator's bounds on the node's value caused a cutoff.
    Bounds,
    /// The transposition table supplied the node's value, or a bound that caused a cutoff.
    Table,
    /// The search after a null move failed high.
    NullMove,
    /// In quiescence search, the static evaluation reached β, so no noisy move was tried.
    /// `StandPat` follows the shortcut that reports the evaluation.
    StandPat,
    /// [Star2](crate::ChancePruning::Star2) tried only the node's first move, to get a bound.
    Probe,
    /// A [selective policy](crate::select) returned the node's static evaluation as its value.
    Policy,
    /// A selective policy [predicted](crate::select::Policy::forecast) a result outside the node's window.
    Forecast,
}
