//! Quiescence search: beyond the depth limit, the player to move stands pat or tries a noisy move.
//!
//! It uses neither the orderer nor the table's results. What it returns is always an estimate,
//! since quiet moves go unsearched.

use super::picker::{MovePicker, Moves};
use super::scored::{Best, Halted, Scored, Searched};
use super::stack::{Frame, Stack, ply_of, split, update_pv};
use super::worker::{Types, Worker};
use crate::engine::MAX_PLY;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::observe::{Fact, Observer, Shortcut};
use crate::rank::Span;
use crate::score::Bound;

/// Values an unfinished position with no depth left, whose value lies in `known`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    window: Span<T::Score>,
    known: Span<T::Score>,
) -> Searched<T::Score> {
    let (ply, horizon) = (ply_of(stack), worker.evaluator.horizon(position));
    if horizon == Horizon::Quiet || ply == MAX_PLY {
        return Ok(Scored::estimated(known.clamp(worker.evaluate(position, ply, None)?)));
    }
    search_noisy(worker, position, stack, window, known, horizon)
}

#[inline(never)]
fn search_noisy<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    window: Span<T::Score>,
    mut known: Span<T::Score>,
    horizon: Horizon,
) -> Searched<T::Score> {
    let (ply, may_stand_pat) = (ply_of(stack), horizon == Horizon::StandPat);
    // Standing pat is one more lower bound.
    if may_stand_pat {
        known.low = known.clamp(worker.evaluate(position, ply, None)?);
        if known.settles(window).is_some() {
            worker.observer.shortcut(position, Shortcut::StandPat);
            return Ok(Scored::estimated(known.low));
        }
    }
    let (Frame { moves, order, pv }, below) = split(stack);
    let mut picker = MovePicker::generate(worker, position, (moves, order), Moves::Noisy);
    if may_stand_pat && picker.is_empty() {
        return Ok(Scored::estimated(known.low));
    }
    picker.require_a_move(worker)?;
    let window = window.intersect(worker.options.working(known));
    worker.show_window(position, window);
    let best = search_moves(worker, position, &mut picker, (pv, below), window)?;
    Ok(Scored::estimated(known.clamp(best.value)))
}

/// The loop over a node's noisy moves.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search_moves<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    picker: &mut MovePicker<'_, T>,
    (pv, below): (&mut Vec<T::Move>, &mut Stack<T::Move>),
    window: Span<T::Score>,
) -> Result<Best<T::Score>, Halted> {
    worker.stats.deepest_ply = worker.stats.deepest_ply.max(ply_of(below));
    let (mut best, mut open) = (Best::none(), window);
    while let Some((index, mv)) = picker.next(worker, position) {
        let value = search_child(worker, position, below, mv, open)?.value;
        worker.stats.quiescence_nodes += 1;
        let is_strict = worker.options.is_strict;
        let is_new_best = best.is_beaten_by(value, open, is_strict);
        if value > best.value {
            (best.value, best.index) = (value, index);
        }
        if value >= open.high {
            best.bound = Bound::Lower;
            pv.clear();
            break;
        }
        if is_new_best {
            (best.bound, open.low) =
                (Bound::Exact, if is_strict { value.previous() } else { value });
            worker.show(position, Fact::NewBest { value, raises_alpha: true });
            update_pv(pv, mv, below);
        }
    }
    if worker.options.fail_hard {
        best.value = window.clamp(best.value);
    }
    worker.observer.moves_done(position, &picker.feedback(&best));
    Ok(best)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn search_child<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    mv: &T::Move,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    stack[0].pv.clear();
    worker.after_move(position, mv, 0, window, |worker, position, _, window| {
        worker.count_node()?;
        let ply = ply_of(stack);
        if let Some(result) = worker.ending(position, ply, position.outcome())? {
            return Ok(result);
        }
        let known = worker.evaluator.bounds(position).span(ply);
        match worker.bounds_cutoff(position, known, 0, window)? {
            Some(value) => Ok(Scored::proven(value)),
            None => search(worker, position, stack, window, known),
        }
    })
}
