//! Scouting: a cheap test of whether a move is worth a full search.

use super::scored::{Certainty, Searched};
use super::selective::Depths;
use super::stack::Stack;
use super::worker::{SearchChild, Types, Worker};
use crate::game::Position;
use crate::rank::Span;
use crate::score::Bound;

/// Searches a move of a general node. It is first tested with the null window just above α: at any
/// reduced depth, and then at the full one if the node `scouts`. It is searched on only if it beats α.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search_move<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    (mv, scouts): (&T::Move, bool),
    Depths { full: depth, reduction }: Depths,
    window: Span<T::Score>,
    search_child: SearchChild<T>,
) -> Searched<T::Score> {
    let (null_window, mut certainty) = (Span::reaching(window.low.next()), Certainty::PROVEN);
    if reduction > 0 {
        worker.stats.reductions += 1;
        let test = search_child(worker, position, below, mv, depth - reduction, null_window)?;
        if test.value <= window.low {
            return Ok(test);
        }
        worker.stats.re_searches += 1;
        worker.favourite = Some(position.turn());
    }
    // A leaf's score is exact whatever the window, so scouting it would only repeat it.
    if scouts && depth > 0 {
        let test = search_child(worker, position, below, mv, depth, null_window)?;
        if window.bound_of(test.value) != Bound::Exact {
            return Ok(test);
        }
        worker.stats.re_searches += 1;
        // The child was expected to refute the move, and is now on the principal variation.
        (worker.favourite, certainty) = (None, test.certainty);
    }
    Ok(search_child(worker, position, below, mv, depth, window)?.resting_on(certainty))
}
