//! Quiescence search: beyond the depth limit, the player to move stands pat or tries a noisy move.
//!
//! This search uses neither the orderer nor the table's results. What it returns is always an estimate,
//! since quiet moves go unsearched.

use super::listing::required;
use super::node::{Context, Step};
use super::scored::{Best, Halted, Scored, Searched};
use super::worker::{Frame, Stack, Types, Worker, split_frame};
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::limits::MAX_PLY;
use crate::observe::{Fact, Shortcut};
use crate::order::{Feedback, Permutation};
use crate::rank::{Span, Window};

/// Values an unfinished position with no depth left, whose value lies in `known`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    window: Window<T::Score>,
    known: Span<T::Score>,
    node: Context,
) -> Searched<T::Score> {
    let horizon = worker.evaluator.horizon(position);
    if horizon == Horizon::Quiet || node.ply == MAX_PLY {
        return Ok(Scored::estimated(known.clamp(worker.evaluate(position, None, node)?)));
    }
    search_noisy(worker, position, stack, window, known, node, horizon)
}

#[inline(never)]
fn search_noisy<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    window: Window<T::Score>,
    mut known: Span<T::Score>,
    node: Context,
    horizon: Horizon,
) -> Searched<T::Score> {
    let may_stand_pat = horizon == Horizon::StandPat;
    // Standing pat is one more lower bound.
    if may_stand_pat {
        known.low = known.clamp(worker.evaluate(position, None, node)?);
        if known.settles(window).is_some() {
            worker.show_shortcut(position, Shortcut::StandPat, node.steps);
            return Ok(Scored::estimated(known.low));
        }
    }
    let (Frame { listing, pv }, below) = split_frame(stack);
    let list = &mut listing.moves;
    list.clear();
    worker.evaluator.noisy_moves(position, list);
    if may_stand_pat && list.is_empty() && !list.has_overflowed() {
        return Ok(Scored::estimated(known.low));
    }
    let moves = required(worker, list)?;
    let window = window.within(known, node.steps.has(Step::Strict));
    worker.show_window(position, window, node.steps);
    let best = search_moves(worker, position, below, moves, window, node, pv)?;
    Ok(Scored::estimated(known.clamp(best.value)))
}

/// The loop over a node's noisy moves.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn search_moves<'a, T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    moves: &[T::Move],
    window: Window<T::Score>,
    node: Context,
    pv: &'a mut Vec<T::Move>,
) -> Result<Best<'a, T::Move, T::Score>, Halted> {
    let child = node.child(0, None);
    worker.stats.deepest_ply = worker.stats.deepest_ply.max(child.ply);
    let mut best = Best::none(pv);
    let mut open = window;
    let mut searched = 0;
    for mv in moves {
        let value = search_child(worker, position, below, mv, open, child)?.value;
        worker.stats.quiescence_nodes += 1;
        searched += 1;
        if value > best.value {
            best.value = value;
            best.picked_before = searched - 1;
            if value >= open.beta {
                best.cut_off();
                break;
            }
            if value > open.alpha {
                open.alpha = if node.steps.has(Step::Strict) { value.previous() } else { value };
                worker.show(position, Fact::NewBest { value, raises_alpha: true }, node.steps);
                best.take_line(mv, &mut below[0].pv);
            }
        }
    }
    if worker.settings.fail_hard {
        best.value = window.clamp(best.value);
    }
    if let Some(observer) = worker.observer(node.steps) {
        let order = &Permutation::default();
        let feedback =
            Feedback { moves, order, searched, best: best.picked_before, bound: best.bound };
        observer.moves_done(position, &feedback);
    }
    Ok(best)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn search_child<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    mv: &T::Move,
    window: Window<T::Score>,
    child: Context,
) -> Searched<T::Score> {
    stack[0].pv.clear();
    worker.after_move(position, mv, window, child, |worker, position, _, window| {
        worker.count_node()?;
        if let Some(result) = worker.ending(position, position.outcome(), child)? {
            return Ok(result);
        }
        let known = worker.evaluator.bounds(position).span(child.ply);
        let known = worker.with_endings(position, known, child)?;
        match worker.bounds_cutoff(position, known, window, child)? {
            Some(value) => Ok(Scored::proven(value)),
            None => search(worker, position, stack, window, known, child),
        }
    })
}
