//! Extends a principal variation that a table hit, a bound or a null window cut short.
//!
//! The value of every node on the line is known, so a null-window search finds a move that keeps
//! it, usually straight from the table. This work is uncounted, so it must leave no mark on the
//! counted search: it has an orderer of its own, and its changes to the table are undone.

use super::listing::list_moves;
use super::node::Step;
use super::quiescence;
use super::root::{Pass, Root, RootLine, RootMoves};
use super::scored::Halted;
use super::worker::{Frame, NodeSettings, Types, Worker, split_frame};
use crate::engine::{Halt, Played};
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::limits::MAX_PLY;
use crate::rank::{Rank, Span, Window};
use crate::score::Bound;
use crate::table::Hash;

/// Completing lines may take this many nodes, and so many more for each counted one. Bounds can
/// settle in one node a value whose line would take for ever to find.
const FREE_NODES: u64 = 1 << 20;
const NODES_FOR_EACH_COUNTED: u64 = 8;

/// The nodes that one search may spend on completing lines, all told.
pub(super) fn allowance(counted_nodes: u64, node_limit: Option<u64>) -> u64 {
    let earned = counted_nodes.saturating_mul(NODES_FOR_EACH_COUNTED).saturating_add(FREE_NODES);
    earned.min(node_limit.unwrap_or(u64::MAX))
}

type Line<T> = RootLine<<T as Types>::Move, <T as Types>::Score>;

/// Extends a line as far as the table knows it, with no search. The orderer learns from that.
pub(super) fn read_from_table<T: Types>(
    root: &mut Root<'_, '_, T>,
    line: &mut Line<T>,
    depth: u16,
) -> Result<(), Error> {
    if root.worker.table.is_used_at(depth) && line.pv.len() < depth.into() {
        extend(root, line, 0, &mut |end, value| {
            if end.ply < depth { table_move(end, value) } else { None }
        })?;
    }
    Ok(())
}

/// Extends an exact line as far as its value was searched, within the time limit and `nodes`.
/// Returns the nodes that it took.
pub(super) fn complete<T: Types>(
    root: &mut Root<'_, '_, T>,
    line: &mut Line<T>,
    depth: u16,
    nodes: u64,
) -> Result<u64, Error> {
    let decided_at = line.value.distance().map_or(0, |plies| plies.min(MAX_PLY.into()) as u16);
    if root.worker.settings.policy.is_some() {
        // Another selective search would take other lines, so only a win or a loss can be followed
        // beyond the table. The table's estimates could hide it from that search.
        read_from_table(root, line, depth.max(decided_at))?;
        if decided_at == 0 {
            return Ok(0);
        }
        return extend(root, line, nodes, &mut |end, value| {
            end.worker.table.set_aside();
            end.worker.settings.null_move = None;
            let depth = decided_at.checked_sub(end.ply)?;
            Some(move_keeping(end, depth, value).ok()??.0)
        });
    }
    let mut length = depth;
    let mut seen = Vec::new();
    extend(root, line, nodes, &mut |end, value| {
        length = length_of_line(end, value, length, &mut seen);
        loop {
            match move_keeping(end, length.saturating_sub(end.ply), value).ok()? {
                Some((mv, true)) => return Some(mv),
                // A win that bounds or the table foresaw can lie beyond the horizon.
                _ if length < decided_at => length = decided_at,
                // Null moves and deeper hits give values that another search need not repeat.
                nearest => return nearest.map(|(mv, _)| mv),
            }
        }
    })
}

/// Finds the next move of a line, given the position at its end and that position's value.
type NextMove<'a, T> = &'a mut dyn FnMut(
    &mut Root<'_, '_, T>,
    Rank<<T as Types>::Score>,
) -> Option<<T as Types>::Move>;

/// Plays an exact line, adds the moves that `next` finds, and takes it all back.
fn extend<T: Types>(
    Root { worker: counted, position, stack, .. }: &mut Root<'_, '_, T>,
    line: &mut Line<T>,
    nodes: u64,
    next: NextMove<'_, T>,
) -> Result<u64, Error> {
    if line.bound != Bound::Exact {
        return Ok(0);
    }
    let settings = NodeSettings {
        steps: NodeSettings::<T::Position>::UNCOUNTED
            .steps
            .with(Step::Stages, counted.settings.stages.is_some())
            .with(Step::Endings, counted.settings.endings.is_some()),
        is_pvs: false,
        is_lalphabeta: false,
        policy: None,
        ..counted.settings
    };
    let budget = counted.budget.with_nodes(nodes);
    let worker =
        &mut Worker::<T>::new(counted.evaluator, settings, counted.table.journaled(), budget);
    let pv = &mut line.pv;
    let mut value = line.value;
    let mut made = Vec::new();
    while position.outcome().is_none() && made.len() < usize::from(MAX_PLY) {
        let ply = made.len();
        if ply == pv.len() {
            let end = &mut Root::at(worker, position, &mut stack[ply..], ply as u16);
            let Some(mv) = next(end, value) else { break };
            pv.push(mv);
        }
        let played = Played::make(worker.evaluator, *position, &pv[ply]);
        value = value.across(played.turn_passed);
        made.push(played);
        worker.extend_path(&mut stack[ply + 1..], ply as u16 + 1, &pv[ply]);
    }
    for (played, mv) in made.into_iter().zip(pv.iter()).rev() {
        played.take_back(worker.evaluator, position, mv);
        worker.unwind_through(mv);
    }
    worker.table.roll_back();
    match worker.halt.take() {
        Some(Halt::Failed(error)) => Err(*error),
        _ => Ok(worker.stats.nodes),
    }
}

/// The only move, or the table's, if the table gives the position this value.
fn table_move<T: Types>(
    Root { worker, position, stack, ply, .. }: &mut Root<'_, '_, T>,
    value: Rank<T::Score>,
) -> Option<T::Move> {
    let moves = &mut stack[0].listing.moves;
    list_moves(worker, position, moves, worker.settings.steps);
    if let [forced] = &moves[..] {
        return Some(forced.clone());
    }
    let entry =
        worker.entry(position, *ply).filter(|entry| entry.value.delayed((*ply).into()) == value)?;
    Some(moves[worker.place_of(position, moves, entry.best)?].clone())
}

/// The plies of the whole line: more than `length` if the value came from a deeper entry.
fn length_of_line<T: Types>(
    end: &Root<'_, '_, T>,
    value: Rank<T::Score>,
    length: u16,
    seen: &mut Vec<u64>,
) -> u16 {
    let Root { worker, position, ply, .. } = end;
    let key = worker.key(position, *ply);
    let Some(key) = key.filter(|key| worker.table.takes_deeper_hits() && !seen.contains(key))
    else {
        return length;
    };
    seen.push(key);
    match worker.table.entry::<T::Score>(Hash::of(key)) {
        Some(entry) if *ply < length && entry.value.delayed((*ply).into()) == value => {
            length.max(ply + entry.depth).min(MAX_PLY)
        }
        _ => length,
    }
}

/// The next move, unless the line ends here, and whether the position is still worth `value` after it.
fn move_keeping<T: Types>(
    end: &mut Root<'_, '_, T>,
    depth: u16,
    value: Rank<T::Score>,
) -> Result<Option<(T::Move, bool)>, Halted> {
    let window = Window::null_at(value);
    let node = end.context(depth);
    let Root { worker, position, stack, .. } = end;
    let (Frame { listing, pv }, below) = split_frame(stack);
    let moves = &mut listing.moves;
    if depth > 0 {
        list_moves(worker, position, moves, node.steps);
        if let [forced] = &moves[..] {
            return Ok(Some((forced.clone(), true)));
        }
        let pass = Pass { depth, window, known: Span::full(), moves: RootMoves::Relevant };
        let line = end.pass(&pass, None)?;
        return Ok(line.pv.into_iter().next().map(|mv| (mv, line.value >= value)));
    }
    let horizon = worker.evaluator.horizon(position);
    if horizon == Horizon::Quiet {
        return Ok(None);
    }
    moves.clear();
    worker.evaluator.noisy_moves(position, moves);
    if moves.is_empty()
        || (horizon == Horizon::StandPat && worker.evaluate(position, None, node)? >= value)
    {
        return Ok(None);
    }
    let best = quiescence::search_moves(worker, position, below, moves, window, node, pv)?;
    Ok((best.value >= value).then(|| (moves[best.picked_before].clone(), true)))
}
