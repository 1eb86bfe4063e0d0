//! Null-move pruning: a position that reaches β even after a pass is not searched.

use super::scored::{Halted, Scored};
use super::selective::Selector;
use super::stack::{Stack, ply_of};
use super::worker::{SearchChild, Types, Worker};
use crate::game::Position;
use crate::observe::{Observer, Shortcut};
use crate::rank::{Rank, Span};

/// A null move is searched this much less deeply than a real one, and one more every sixth ply.
const REDUCTION: u16 = 2;

/// A result of at least `beta`, if the player to move reaches it even after passing.
#[inline(never)]
pub(super) fn cutoff<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    selector: &mut Selector<T::Score>,
    depth: u16,
    beta: Rank<T::Score>,
    search_child: SearchChild<T>,
) -> Result<Option<Scored<T::Score>>, Halted> {
    let ply = ply_of(below) - 1;
    // Passing says nothing about forced wins, so it is never asked about one.
    if ply == worker.after_null_move || beta.is_win() || beta.previous().is_loss() {
        return Ok(None);
    }
    let Some(pass) = worker.options.null_move.and_then(|null_move| null_move(position)) else {
        return Ok(None);
    };
    let standing = selector.static_value(worker, position)?;
    if standing < beta {
        return Ok(None);
    }
    let depth = depth.saturating_sub(1 + REDUCTION + depth / 6);
    worker.favourite = Some(position.turn());
    let earlier = std::mem::replace(&mut worker.after_null_move, ply + 1);
    let result = search_child(worker, position, below, &pass, depth, Span::reaching(beta));
    worker.after_null_move = earlier;
    let value = result?.value;
    if value < beta {
        return Ok(None);
    }
    worker.stats.null_move_cutoffs += 1;
    worker.observer.shortcut(position, Shortcut::NullMove);
    // A win after a pass is no win. β would do in its place, but a driver that steps from bound to
    // bound would then creep, by the smallest step that the score type has.
    Ok(Some(Scored::estimated(if value.is_win() { standing } else { value })))
}
