//! One node of negamax alpha-beta, step by step, and its move loop.
//!
//! A search with the window (α, β) returns a fail-soft value `v`: the true value is at most `v` if
//! `v ≤ α`, at least `v` if `v ≥ β`, and exactly `v` otherwise. An exact value leaves its line in
//! the node's frame. Every value comes with its certainty: proven by the rules, or estimated.
//!
//! A window is a `Span` from `low`, α, to `high`, β. A search that must stop returns `Halted`.

use super::node_type::{Frontier, General, Interior, Mode, NearEnd, NodeType, Root};
use super::past::PathUse;
use super::picker::{MovePicker, Moves, list_moves};
use super::probe::Probe;
use super::scored::{Best, Halted, Scored, Searched};
use super::selective::Selector;
use super::settings::Algorithm;
use super::stack::{Frame, Stack, ply_of, split, update_pv};
use super::worker::{Types, Worker};
use super::{null_move, quiescence, scout, staged};
use crate::engine::MAX_PLY;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::{Fact, Observer, Shortcut};
use crate::rank::Span;
use crate::score::Bound;

/// Steps 1 to 4 of a node, which are all that a leaf needs. They are inlined into the move loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search<T: Types, const MAY_BE_GENERAL: bool>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    last_move: &T::Move,
    depth: u16,
    window: Span<T::Score>,
) -> Searched<T::Score> {
    // 1. Limits.
    worker.count_node()?;
    let (ply, is_general) = (ply_of(stack), MAY_BE_GENERAL && worker.options.is_general);
    // 2. The end of the game.
    let outcome = match worker.options.stages {
        Some(stages) if is_general && depth > 0 => staged::outcome(worker, position, stack, stages),
        _ => position.outcome(),
    };
    if let Some(result) = worker.ending(position, ply, outcome)? {
        return Ok(result);
    }
    // 3. The evaluator's bounds: the value is `known` to lie between them. A selective search adds
    // that no win comes before the next ply, or it could never prove that a win is the quickest.
    let bounds = worker.evaluator.bounds(position);
    let mut known = bounds.span(ply);
    if is_general && worker.options.policy.is_some() {
        known = known.unfinished_at(ply);
    }
    if let Some(value) = worker.bounds_cutoff(position, known, depth, window)? {
        return Ok(Scored::proven(value));
    }
    // 4. The horizon.
    if depth == 0 {
        return quiescence::search(worker, position, stack, window, known);
    }
    let mode = match is_general {
        true if worker.options.policy.is_some() && !bounds.ends_by(depth) => Mode::Selective,
        false if worker.evaluator.is_near_end(position) => Mode::NearEnd,
        _ => Mode::Usual,
    };
    let depth = bounds.useful_depth(depth); // No deeper than the game can last.
    worker.extend_path(stack, last_move);
    if T::IS_SPECIALISED && !is_general {
        // With no trace of a selective search in it, this is a constant for a game without bounds.
        let known = bounds.span(ply);
        if mode == Mode::NearEnd {
            return expand::<T, NearEnd>(
                worker,
                position,
                stack,
                depth,
                window,
                known,
                Mode::Usual,
            );
        } else if depth == 1 {
            return expand::<T, Frontier>(worker, position, stack, 1, window, known, Mode::Usual);
        } else if worker.options.algorithm != Algorithm::Pvs || window.is_null() {
            return expand::<T, Interior>(
                worker,
                position,
                stack,
                depth,
                window,
                known,
                Mode::Usual,
            );
        }
    }
    expand::<T, General>(worker, position, stack, depth, window, known, mode)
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
    mode: Mode,
) -> Searched<T::Score> {
    let is_selective = N::GENERAL && mode == Mode::Selective;
    let is_near_end = N::NEAR_END || (N::GENERAL && mode == Mode::NearEnd);
    let (ply, depth) = (ply_of(stack), if N::FRONTIER { 1 } else { depth });
    let (Frame { moves, order, pv }, below) = split(stack);
    let algorithm = if is_near_end { Algorithm::AlphaBeta } else { worker.options.algorithm };
    let is_minimax = N::GENERAL && algorithm == Algorithm::Minimax;
    let is_staged = N::GENERAL && worker.options.stages.is_some();
    // 5. Move generation, unless it comes in stages.
    let waits = is_staged && !worker.has_listed;
    if !is_staged {
        list_moves(
            worker,
            position,
            moves,
            if is_minimax { Moves::Legal } else { Moves::Relevant },
        );
    }
    // 6. The table probe. A forced move leads straight to its child's entry, and needs none.
    // What the entry says of the value narrows `known`, and may put it outside the window.
    let is_forced = !waits && moves.len() < 2;
    let mut probe = if is_forced || is_near_end {
        Probe::miss(None)
    } else {
        worker.probe(position, ply, depth)
    };
    if is_selective && algorithm == Algorithm::Pvs && !window.is_null() {
        probe = probe.move_only(); // No second search could complete the principal variation.
    }
    worker.show_probe(position, &probe);
    let known = known.intersect(probe.known);
    if let Some(result) = probe.cutoff(known, window) {
        worker.stats.table_cutoffs += 1;
        worker.observer.shortcut(position, Shortcut::Table);
        return Ok(result);
    }
    let limits = if N::GENERAL { worker.options.working(known) } else { known };
    let window = if is_minimax { window } else { window.intersect(limits) };
    worker.show_window(position, window);
    // 7. Pruning the whole node: by the selective policy, or by a null move.
    let favourite = worker.favourite;
    let selector = &mut Selector::new(is_selective, (ply, depth), worker.expected(position));
    if !is_near_end && let Some(result) = prune(worker, position, below, selector, depth, window)? {
        return Ok(result.clamped(known));
    }
    // 8. Move ordering. In stages, the table's move is searched before the others are listed.
    let (nodes_before, mut first) = (worker.nodes_entered(), None);
    if waits {
        worker.favourite = favourite;
        let (frames, code) = ((&mut *moves, &mut *below), probe.table_move);
        first = staged::search_first_and_list(
            worker,
            position,
            frames,
            (selector, window),
            code,
            call_search_child,
        )?;
        probe.hash = probe.hash.filter(|_| first.is_some() || moves.len() > 1);
    }
    let table_move = if is_staged {
        worker.index_of(position, moves, probe.table_move)
    } else {
        probe.table_move
    };
    let mut picker = MovePicker::of((moves, order), favourite, nodes_before);
    if is_near_end {
        picker.require_a_move(worker)?;
    } else {
        picker.order(worker, position, below, (depth, window), table_move)?;
    }
    let first = first.map(|first| first.rejoin(&mut picker, below));
    // 9. The move loop. Other threads may join in, and one of them may finish first.
    picker.share(worker, position, &probe, (ply, depth), window);
    let best = search_moves::<T, N>(
        worker,
        position,
        &mut picker,
        (pv, below),
        (selector, first),
        (algorithm, depth),
        window,
    );
    if let Some(result) = picker.unshare(worker, ply) {
        // The loop was halted because another thread got there first. Our line is not that value's.
        pv.clear();
        return Ok(result.resting_on(probe.certainty).clamped(known));
    }
    let best = best?;
    // 10. The orderer learns.
    if is_near_end {
        worker.observer.moves_done(position, &picker.feedback(&best));
    } else {
        picker.report(worker, position, (ply, depth), window, &best);
    }
    // 11. The table store, of the best value as clamped to what was `known`.
    let code =
        if is_staged { worker.code_of(position, picker.moves(), best.index) } else { best.index };
    Ok(worker.store(position, (&probe, known), (&best, code), (ply, depth), picker.cost(worker)))
}

/// The node's result, if it is taken to need no search of its moves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn prune<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    selector: &mut Selector<T::Score>,
    depth: u16,
    window: Span<T::Score>,
) -> Result<Option<Scored<T::Score>>, Halted> {
    if selector.is_active
        && let Some(result) = selector.settle(worker, position, window)?
    {
        return Ok(Some(result));
    }
    if depth < 2 || worker.options.null_move.is_none() {
        return Ok(None);
    }
    null_move::cutoff(worker, position, below, selector, depth, window.high, call_search_child)
}

/// The move loop. The first of equally good moves is kept. `first` is the first move's result, if
/// that has been searched already.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search_moves<T: Types, N: NodeType>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    picker: &mut MovePicker<'_, T>,
    (pv, below): (&mut Vec<T::Move>, &mut Stack<T::Move>),
    (selector, mut first): (&mut Selector<T::Score>, Option<Scored<T::Score>>),
    (algorithm, depth): (Algorithm, u16),
    window: Span<T::Score>,
) -> Result<Best<T::Score>, Halted> {
    debug_assert!(depth > 0 && window.low < window.high, "depth {depth}, {window:?}");
    let algorithm = if N::GENERAL { algorithm } else { Algorithm::AlphaBeta };
    let is_strict = N::GENERAL && worker.options.is_strict;
    // `open` is what is left of the window as α rises.
    let (mut best, mut open) = (Best::none(), window);
    while let Some((index, mv)) = picker.next(worker, position) {
        // Lalphabeta only asks whether the root's last move is better, and not by how much.
        if N::ROOT && algorithm == Algorithm::Lalphabeta && picker.is_done() && open != window {
            open.high = open.low.next();
            worker.show_window(position, open);
        }
        let is_late = picker.picked() > 1;
        let earlier = if is_late { worker.path_use.set_aside(position) } else { PathUse::NONE };
        let Scored { value, certainty } = if const { !N::GENERAL } {
            search_child::<T, false>(worker, position, below, mv, depth - 1, open)?
        } else if let Some(result) = first.take() {
            result
        } else if let Some(depths) =
            selector.depths(worker, position, picker, (best.value, open))?
        {
            let window = if algorithm == Algorithm::Minimax { window } else { open };
            scout::search_move(
                worker,
                position,
                below,
                (mv, is_late && algorithm == Algorithm::Pvs),
                depths,
                window,
                call_search_child,
            )?
        } else {
            worker.path_use.join(position, earlier);
            continue;
        };
        best.certainty = best.certainty.and(certainty);
        if best.is_beaten_by(value, open, is_strict) {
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
            open.low = if is_strict { value.previous() } else { value };
            let raises_alpha = algorithm != Algorithm::Minimax;
            worker.show(position, Fact::NewBest { value, raises_alpha });
            update_pv(pv, mv, below);
        } else if value > best.value {
            (best.value, best.index) = (value, index);
        }
        worker.path_use.join(position, earlier);
    }
    if N::GENERAL {
        selector.allow_for_skipped(&mut best, window);
    }
    best.certainty = best.certainty.one_ply_up();
    if worker.options.fail_hard {
        best.value = window.clamp(best.value);
    }
    debug_assert!(N::ROOT || best.bound == window.bound_of(best.value), "{best:?}, {window:?}");
    Ok(best)
}

/// Makes a move, searches the child, and takes the move back. The window and the value are negated
/// on the way, unless the same player moves again.
///
/// `MAY_BE_GENERAL` is false below a node that is not general, which shows that the search is not
/// one whose nodes all are. That spares an exact search the test.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search_child<T: Types, const MAY_BE_GENERAL: bool>(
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
        |worker, position, mv, window| {
            search::<T, MAY_BE_GENERAL>(worker, position, below, mv, depth, window)
        },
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
    let ply = ply_of(stack.1) - 1;
    (worker.furthest_ply, worker.path_use) = ((ply + 2 * depth).min(MAX_PLY), PathUse::NONE);
    let is_selective =
        worker.options.policy.is_some() && !worker.evaluator.bounds(position).ends_by(depth);
    let selector = &mut Selector::new(is_selective, (ply, depth), picker.expected(position));
    search_moves::<T, Root>(
        worker,
        position,
        picker,
        stack,
        (selector, None),
        (worker.options.algorithm, depth),
        window,
    )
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
    search_child::<T, true>(worker, position, below, mv, depth, window)
}
