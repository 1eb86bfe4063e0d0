//! What happens at a node between the events that every observer cares for.

use super::conclusion::Conclusion;
use crate::rank::{Rank, Span, Window};
use crate::score::Score;

/// A small step within a node, or the result of the whole search, as passed to
/// [`Observer::detail`](super::Observer::detail). Only a [`Trace`](super::Trace) can read a `Detail`.
#[derive(Debug)]
pub struct Detail<S: Score>(pub(crate) Fact<S>);

/// Values are for the player to move.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact<S: Score> {
    /// One evaluation, as the counts have it.
    Evaluated(Rank<S>),
    /// The table has the position, and puts its value in this range.
    TableHit(Span<S>),
    /// The window for the moves that follow, which may be the same as before.
    Window(Window<S>),
    /// The latest move is the best so far, and causes no cutoff.
    NewBest { value: Rank<S>, raises_alpha: bool },
    /// The latest move gets the most that any position is worth, whatever the window.
    Unbeatable,
    /// The whole search is over. Its utilities are the first player's.
    Concluded(Conclusion<S>),
}

#[cfg(feature = "cli")]
impl<S: Score> Fact<S> {
    pub fn converted<T: Score>(self, convert: fn(S) -> T) -> Fact<T> {
        match self {
            Self::Evaluated(value) => Fact::Evaluated(value.converted(convert)),
            Self::TableHit(known) => Fact::TableHit(known.converted(convert)),
            Self::Window(window) => Fact::Window(window.converted(convert)),
            Self::NewBest { value, raises_alpha } => {
                Fact::NewBest { value: value.converted(convert), raises_alpha }
            }
            Self::Unbeatable => Fact::Unbeatable,
            Self::Concluded(conclusion) => Fact::Concluded(conclusion.converted(convert)),
        }
    }
}
