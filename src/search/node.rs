//! One node of negamax alpha-beta, step by step, and its move loop.
//!
//! A search with the window (α, β) returns a fail-soft value `v`: the true value is at most `v` if
//! `v ≤ α`, at least `v` if `v ≥ β`, and exactly `v` otherwise. An exact value leaves its line in
//! the node's frame. Every value comes with its certainty: proven by the rules, or estimated.
//!
//! A window is a `Span` from `low`, α, to `high`, β. A search that must stop returns `Halted`.

use super::picker::{MovePicker, Moves};
use super::probe::Probe;
use super::scored::{Best, Halted, Scored, Searched};
use super::settings::Algorithm;
use super::stack::{Frame, Stack, ply_of, split, update_pv};
use super::worker::{Types, Worker};
use super::{null_move, quiescence};
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::{Observer, Shortcut};
use crate::rank::Span;
use crate::score::Bound;

/// Each type of node gets a copy of the same source, without the steps that it cannot need.
trait NodeType {
    const ROOT: bool = false;
    /// Whether its moves may get other windows than its own.
    const PV: bool = false;
    const FRONTIER: bool = false;
}

struct Root;
/// A node with an open window in principal variation search, or any node of minimax.
struct Pv;
/// Any other node with more than one ply left.
struct Interior;
/// A node one ply above the horizon. Most nodes with moves are these, and they do not recurse.
struct Frontier;

impl NodeType for Root {
    const ROOT: bool = true;
    const PV: bool = true;
}
impl NodeType for Pv {
    const PV: bool = true;
}
impl NodeType for Interior {}
impl NodeType for Frontier {
    const FRONTIER: bool = true;
}

/// Steps 1 to 4 of a node, which are all that a leaf needs. They are inlined into the move loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    last_move: &T::Move,
    depth: u16,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    // 1. Limits.
    worker.count_node()?;
    let ply = ply_of(stack);
    // 2. The end of the game.
    if let Some(outcome) = position.outcome() {
        return Ok(Scored::proven(worker.evaluate(position, ply, Some(outcome))?));
    }
    worker.refuse_chance(position)?;
    // 3. The evaluator's bounds: the value is `known` to lie between them.
    let bounds = worker.evaluator.bounds(position);
    let known = bounds.span(ply);
    if let Some(value) = worker.bounds_cutoff(position, known, depth, window)? {
        return Ok(Scored::proven(value));
    }
    // 4. The horizon.
    if depth == 0 {
        return quiescence::search(worker, position, stack, window, known);
    }
    let depth = bounds.useful_depth(depth); // No deeper than the game can last.
    worker.extend_path(stack, last_move);
    match worker.options.algorithm {
        Algorithm::Minimax => expand::<T, Pv>(worker, position, stack, depth, window, known),
        _ if depth == 1 => expand::<T, Frontier>(worker, position, stack, 1, window, known),
        Algorithm::Pvs if !window.is_null() => {
            expand::<T, Pv>(worker, position, stack, depth, window, known)
        }
        _ => expand::<T, Interior>(worker, position, stack, depth, window, known),
    }
}

/// Steps 5 to 11, for a node with depth left.
#[inline(never)]
fn expand<T: Types, N: NodeType>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    depth: u16,
    window: Span<T::Score>,
    known: Span<T::Score>,
) -> Searched<T::Score> {
    let (ply, depth) = (ply_of(stack), if N::FRONTIER { 1 } else { depth });
    let (Frame { moves, order, pv }, below) = split(stack);
    let is_minimax = N::PV && worker.options.algorithm == Algorithm::Minimax;
    // 5. Move generation.
    let which = if is_minimax { Moves::Legal } else { Moves::Relevant };
    let mut picker = MovePicker::generate(worker, position, (moves, order), which);
    // 6. The table probe. A forced move leads straight to its child's entry, and needs none.
    // What the entry says of the value narrows `known`, and may put it outside the window.
    let is_forced = picker.moves().len() < 2;
    let probe = if is_forced { Probe::miss(None) } else { worker.probe(position, ply, depth) };
    let known = known.intersect(probe.known);
    if let Some(result) = probe.cutoff(known, window) {
        worker.stats.table_cutoffs += 1;
        worker.observer.shortcut(position, Shortcut::Table);
        return Ok(result);
    }
    let window = if is_minimax { window } else { window.intersect(known) };
    // 7. Null-move pruning.
    if depth > 1 && worker.options.null_move.is_some() {
        let cutoff =
            null_move::cutoff(worker, position, below, depth, window.high, call_search_child)?;
        if let Some(result) = cutoff {
            return Ok(result.clamped(known));
        }
    }
    // 8. Move ordering.
    picker.order(worker, position, below, (depth, window), probe.table_move)?;
    // 9. The move loop. Other threads may join in, and one of them may finish first.
    picker.share(worker, &probe, (ply, depth), window);
    let best = search_moves::<T, N>(worker, position, &mut picker, (pv, below), depth, window);
    if let Some(result) = picker.unshare(worker, ply) {
        // The loop was halted because another thread got there first. Our line is not that value's.
        pv.clear();
        return Ok(result.resting_on(probe.certainty).clamped(known));
    }
    let best = best?;
    // 10. The orderer learns.
    picker.report(worker, position, (ply, depth), window, probe.table_move, &best);
    // 11. The table store, of the best value as clamped to what was `known`.
    let cost = picker.cost(worker);
    Ok(worker.table.store(&probe, &best, known, (ply, depth), cost))
}

/// The move loop. The first of equally good moves is kept.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search_moves<T: Types, N: NodeType>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    picker: &mut MovePicker<'_, T>,
    (pv, below): (&mut Vec<T::Move>, &mut Stack<T::Move>),
    depth: u16,
    window: Span<T::Score>,
) -> Result<Best<T::Score>, Halted> {
    debug_assert!(depth > 0 && window.low < window.high, "depth {depth}, {window:?}");
    let algorithm = if N::PV { worker.options.algorithm } else { Algorithm::AlphaBeta };
    // `open` is what is left of the window as α rises.
    let (mut best, mut open) = (Best::none(), window);
    while let Some((index, mv)) = picker.next(worker, position) {
        // Lalphabeta only asks whether the root's last move is better, and not by how much.
        if N::ROOT && algorithm == Algorithm::Lalphabeta && picker.is_done() && open != window {
            open.high = open.low.next();
        }
        let Scored { value, certainty } = match algorithm {
            Algorithm::Minimax => call_search_child(worker, position, below, mv, depth - 1, window),
            // A leaf's score is exact whatever the window, so scouting it would only repeat it.
            Algorithm::Pvs if picker.picked() > 1 && depth > 1 => {
                scout(worker, position, below, mv, depth - 1, open)
            }
            _ if N::PV => call_search_child(worker, position, below, mv, depth - 1, open),
            _ => search_child(worker, position, below, mv, depth - 1, open),
        }?;
        best.certainty = best.certainty.and(certainty);
        if value > open.low {
            (best.value, best.index, best.bound) = (value, index, Bound::Exact);
            if N::ROOT {
                worker.best_so_far = Some((mv.clone(), value));
            }
            if value >= open.high {
                worker.stats.count_cutoff(picker.picked() - 1);
                best.bound = Bound::Lower;
                pv.clear();
                break;
            }
            open.low = value;
            update_pv(pv, mv, below);
        } else if value > best.value {
            (best.value, best.index) = (value, index);
        }
    }
    best.certainty = best.certainty.one_ply_up();
    if worker.options.fail_hard {
        best.value = window.clamp(best.value);
    }
    debug_assert!(N::ROOT || best.bound == window.bound_of(best.value), "{best:?}, {window:?}");
    Ok(best)
}

/// Tests a move with the null window just above α, and searches it again if it proves better than α.
#[inline]
fn scout<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    depth: u16,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    let test =
        call_search_child(worker, position, below, mv, depth, Span::reaching(window.low.next()))?;
    if window.bound_of(test.value) != Bound::Exact {
        return Ok(test);
    }
    worker.stats.re_searches += 1;
    // The child was expected to refute the move, and is now on the principal variation.
    worker.favourite = None;
    Ok(call_search_child(worker, position, below, mv, depth, window)?.resting_on(test.certainty))
}

/// Makes a move, searches the child, and takes the move back. The window and the value are negated
/// on the way, unless the same player moves again.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search_child<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    depth: u16,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    below[0].pv.clear();
    worker.after_move(
        position,
        mv,
        depth,
        window,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |worker, position, mv, window| search(worker, position, below, mv, depth, window),
    )
}

// The two ways in from other files are never inlined. The compiler then sees every call of
// `expand` here, and drops the arguments that a game leaves constant.

/// The root's move loop.
#[inline(never)]
pub(super) fn search_root_moves<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    picker: &mut MovePicker<'_, T>,
    stack: (&mut Vec<T::Move>, &mut Stack<T::Move>),
    depth: u16,
    window: Span<T::Score>,
) -> Result<Best<T::Score>, Halted> {
    search_moves::<T, Root>(worker, position, picker, stack, depth, window)
}

/// [`search_child`], for calls too rare to deserve a copy of their own.
#[inline(never)]
pub(super) fn call_search_child<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    depth: u16,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    search_child(worker, position, below, mv, depth, window)
}
