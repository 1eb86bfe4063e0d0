//! Extends a principal variation that a table hit, a bound or a null window cut short.
//!
//! The value of every node on the line is known, so a null-window search finds a move that keeps
//! it, usually straight from the table. This work is uncounted, so it must leave no mark on the
//! counted search: it has an orderer of its own, and its changes to the table are undone.

use super::appraiser::{Played, across};
use super::options::Options;
use super::oracle::UncountedOrder;
use super::pass::{Pass, RootLine, RootMoves};
use super::picker::{MovePicker, Moves};
use super::scored::{Halt, Halted};
use super::settings::Algorithm;
use super::stack::{Frame, Stack, ply_of, split};
use super::types::Hot;
use super::worker::{Types, Worker};
use super::{quiescence, root};
use crate::engine::MAX_PLY;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::observe::Unobserved;
use crate::rank::{Rank, Span};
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

type Uncounted<T> = (
    <T as Types>::Position,
    <T as Types>::Evaluator,
    UncountedOrder,
    <T as Types>::Table,
    Unobserved,
    Hot<false>,
);

/// The line as far as the table knows it, with no search. This is what the orderer learns from.
pub(super) fn read_from_table<T: Types>(
    counted: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    line: &RootLine<T::Move, T::Score>,
    depth: u16,
) -> Result<Vec<T::Move>, Error> {
    let mut line = line.clone();
    if counted.table.is_used_at(depth) && line.pv.len() < depth.into() {
        extend(counted, position, stack, &mut line, 0, &mut |worker, position, stack, value| {
            (ply_of(stack) < depth).then(|| table_move(worker, position, stack, value)).flatten()
        })?;
    }
    Ok(line.pv)
}

/// Extends an exact line as far as its value was searched, within the time limit and `nodes`.
/// Returns the nodes that it took.
pub(super) fn complete<T: Types>(
    counted: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    line: &mut RootLine<T::Move, T::Score>,
    depth: u16,
    nodes: u64,
) -> Result<u64, Error> {
    let decided_at = line.value.distance().map_or(0, |plies| plies.min(MAX_PLY.into()) as u16);
    if counted.options.policy.is_some() {
        // Another selective search would take other lines, so only a win or a loss can be followed
        // beyond the table. The table's estimates could hide it from that search.
        line.pv = read_from_table(counted, position, stack, line, depth.max(decided_at))?;
        if decided_at == 0 {
            return Ok(0);
        }
        return extend(
            counted,
            position,
            stack,
            line,
            nodes,
            &mut |worker, position, stack, value| {
                worker.table.set_aside();
                worker.options.null_move = None;
                let depth = decided_at.checked_sub(ply_of(stack))?;
                Some(move_keeping(worker, position, stack, depth, value).ok()??.0)
            },
        );
    }
    let (mut end, mut seen) = (depth, Vec::new());
    extend(counted, position, stack, line, nodes, &mut |worker, position, stack, value| {
        let ply = ply_of(stack);
        end = end_of_line(worker, position, ply, value, end, &mut seen);
        loop {
            match move_keeping(worker, position, stack, end.saturating_sub(ply), value).ok()? {
                Some((mv, true)) => return Some(mv),
                // A win that bounds or the table foresaw can lie beyond the horizon.
                _ if end < decided_at => end = decided_at,
                // Null moves and deeper hits give values that another search need not repeat.
                nearest => return nearest.map(|(mv, _)| mv),
            }
        }
    })
}

/// Finds the next move of a line, given the position at its end and that position's value.
type NextMove<'a, T> = &'a mut dyn FnMut(
    &mut Worker<'_, Uncounted<T>>,
    &mut <T as Types>::Position,
    &mut Stack<<T as Types>::Move>,
    Rank<<T as Types>::Score>,
) -> Option<<T as Types>::Move>;

/// Plays an exact line, adds the moves that `next` finds, and takes it all back.
fn extend<T: Types>(
    counted: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    line: &mut RootLine<T::Move, T::Score>,
    nodes: u64,
    next: NextMove<'_, T>,
) -> Result<u64, Error> {
    if line.bound != Bound::Exact {
        return Ok(0);
    }
    let mut orderer = UncountedOrder;
    let worker = &mut Worker::<Uncounted<T>>::new(
        (&mut *counted.evaluator, &mut orderer, Unobserved),
        Options {
            algorithm: Algorithm::AlphaBeta,
            is_strict: false,
            policy: None,
            is_general: counted.options.stages.is_some(),
            ..counted.options
        },
        counted.table.journaled(),
        counted.budget.with_nodes(nodes),
        counted.oracle,
    );
    let (pv, mut value, mut made) = (&mut line.pv, line.value, Vec::new());
    while position.outcome().is_none() && made.len() < usize::from(MAX_PLY) {
        let ply = made.len();
        if ply == pv.len() {
            let Some(mv) = next(worker, position, &mut stack[ply..], value) else { break };
            pv.push(mv);
        }
        let played = Played::make(worker.evaluator, position, &pv[ply]);
        value = across(played.turn_passed, value);
        made.push(played);
        worker.extend_path(&mut stack[ply + 1..], &pv[ply]);
    }
    for (played, mv) in made.into_iter().zip(pv.iter()).rev() {
        played.take_back(worker.evaluator, position, mv);
        worker.unwind_through(mv);
    }
    worker.table.roll_back();
    match worker.halt.take() {
        Some(Halt::Failed(error)) => Err(error),
        _ => Ok(worker.stats.nodes),
    }
}

/// The only move, or the table's, if the table gives the position this value.
fn table_move<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    stack: &mut Stack<T::Move>,
    value: Rank<T::Score>,
) -> Option<T::Move> {
    let ply = ply_of(stack);
    let Frame { moves, order, .. } = &mut stack[0];
    let moves = MovePicker::generate(worker, position, (moves, order), Moves::Relevant).moves();
    if let [forced] = moves {
        return Some(forced.clone());
    }
    let entry =
        worker.entry(position, ply).filter(|entry| entry.value.delayed(ply.into()) == value)?;
    Some(moves[worker.index_of(position, moves, entry.best)?].clone())
}

/// The ply at which the line ends: later than `end` if the value came from a deeper entry.
fn end_of_line<T: Types>(
    worker: &Worker<'_, T>,
    position: &T::Position,
    ply: u16,
    value: Rank<T::Score>,
    end: u16,
    seen: &mut Vec<u64>,
) -> u16 {
    let table = &worker.table;
    let key =
        worker.key(position, ply).filter(|key| table.takes_deeper_hits() && !seen.contains(key));
    seen.extend(key);
    let entry = key.and_then(|key| table.entry::<T::Score>(Hash::of(key)));
    let entry = entry.filter(|entry| ply < end && entry.value.delayed(ply.into()) == value);
    entry.map_or(end, |entry| end.max(ply + entry.depth).min(MAX_PLY))
}

/// The next move, unless the line ends here, and whether the position is still worth `value` after it.
fn move_keeping<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    depth: u16,
    value: Rank<T::Score>,
) -> Result<Option<(T::Move, bool)>, Halted> {
    let window = Span::reaching(value);
    let (Frame { moves, order, pv }, below) = split(stack);
    if depth > 0 {
        let picker = MovePicker::generate(worker, position, (moves, order), Moves::Relevant);
        if let [forced] = picker.moves() {
            return Ok(Some((forced.clone(), true)));
        }
        let pass = Pass { depth, window, known: Span::full(), moves: RootMoves::Relevant };
        let line = root::search(worker, position, stack, &pass)?;
        return Ok(line.pv.into_iter().next().map(|mv| (mv, line.value >= value)));
    }
    let horizon = worker.evaluator.horizon(position);
    if horizon == Horizon::Quiet {
        return Ok(None);
    }
    let mut picker = MovePicker::generate(worker, position, (moves, order), Moves::Noisy);
    if picker.moves().is_empty()
        || (horizon == Horizon::StandPat && worker.evaluate(position, 0, None)? >= value)
    {
        return Ok(None);
    }
    let best = quiescence::search_moves(worker, position, &mut picker, (pv, below), window)?;
    Ok((best.value >= value).then(|| (picker.moves()[best.index].clone(), true)))
}
