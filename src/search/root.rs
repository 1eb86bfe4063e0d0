//! The root node. Unlike any other it takes no shortcut, as it must name a move.

use super::node::search_root_moves;
use super::pass::{Pass, RootLine, RootMoves};
use super::picker::{MovePicker, Moves};
use super::probe::Probe;
use super::progress::{Leader, Progress};
use super::scored::{Best, Halted};
use super::settings::Algorithm;
use super::stack::{Frame, Stack, ply_of, split};
use super::worker::{Types, Worker};
use crate::observe::{Arrival, Departure, Observer};
use crate::rank::Span;
use crate::score::Bound;

/// Makes one pass over the root, which any helper threads join.
pub(super) fn search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    pass: &Pass<T::Score>,
) -> Result<RootLine<T::Move, T::Score>, Halted> {
    search_noting(worker, position, stack, pass, None)
}

/// [`search`], which also adds to `progress` what the pass shows, even if it is halted.
#[inline(never)]
pub(super) fn search_noting<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    pass: &Pass<T::Score>,
    progress: Option<&mut Progress<T::Move, T::Score>>,
) -> Result<RootLine<T::Move, T::Score>, Halted> {
    let Pass { depth, window, .. } = *pass;
    worker.count_node()?;
    worker.thread.iter().for_each(|thread| thread.announce(Some(pass)));
    let (spent, shown) = (worker.stats.spent(), worker.options.shown(window));
    worker.observer.enter(position, &Arrival { mv: None, depth, window: shown, spent });
    let line = expand(worker, position, stack, pass, progress);
    let result = line.as_ref().ok().map(|line| line.value);
    // Lalphabeta lowers β for the last move, and the value is a bound of that window.
    let cut = line.as_ref().ok().filter(|line| line.bound == Bound::Lower);
    let window = Span { high: cut.map_or(window.high, |line| line.value), ..window };
    let spent = worker.stats.spent();
    worker.observer.leave(position, &Departure { result, is_refused: false, window, spent });
    worker.thread.iter().for_each(|thread| thread.announce(None));
    line
}

fn expand<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    pass: &Pass<T::Score>,
    progress: Option<&mut Progress<T::Move, T::Score>>,
) -> Result<RootLine<T::Move, T::Score>, Halted> {
    let Pass { depth, window, known, .. } = *pass;
    let ply = ply_of(stack);
    let (Frame { moves, order, pv }, below) = split(stack);
    worker.path.truncate(ply.into());
    worker.favourite = None;
    // Back at the root, a player could choose a move that this pass leaves out. So that is no draw.
    worker.cycles_from = ply + u16::from(pass.moves != RootMoves::Relevant);
    worker.stats.deepest_ply = worker.stats.deepest_ply.max(ply + 1);

    // The value of only some of the moves is not the position's, and stays out of the table.
    let (which, probe) = match pass.moves {
        RootMoves::Only(place) => (Moves::Allowed(place..place + 1), Probe::miss(None)),
        RootMoves::Allowed => {
            let table_move = worker.best_allowed.filter(|_| worker.table.is_used_at(depth));
            (
                Moves::Allowed(0..worker.allowed_moves.len()),
                Probe { table_move, ..Probe::miss(None) },
            )
        }
        _ if worker.options.algorithm == Algorithm::Minimax => (Moves::Legal, Probe::miss(None)),
        _ => (Moves::Relevant, worker.probe(position, ply, depth).move_only()),
    };
    worker.show_probe(position, &probe);
    let mut picker = MovePicker::generate(worker, position, (moves, order), which);
    let table_move = match pass.moves {
        RootMoves::Relevant => worker.index_of(position, picker.moves(), probe.table_move),
        _ => probe.table_move,
    };
    picker.order(worker, position, below, (depth, window), table_move)?;
    let best = search_root_moves(worker, position, &mut picker, (pv, below), depth, window);
    let leader = worker.best_so_far.take().map(|(mv, value)| {
        // A cutoff leaves no line.
        let pv = if pv.is_empty() { vec![mv] } else { pv.iter().rev().cloned().collect() };
        Leader { pv, value }
    });
    if let Some(progress) = progress {
        let whole = best.as_ref().ok().filter(|best| best.bound != Bound::Lower);
        let ceiling = leader.as_ref().map(|leader| leader.value).or(whole.map(|best| best.value));
        // The move that was halted or cut off may be worth any amount.
        let count = picker.picked() - usize::from(whole.is_none());
        let capped = &mut picker.feedback(&Best::none()).searched().take(count);
        progress.add_pass(capped, ceiling.unwrap_or(window.low), leader);
    }
    let best = best?;
    picker.report(worker, position, (ply, depth), window, &best);
    let (code, cost) = (worker.code_of(position, picker.moves(), best.index), picker.cost(worker));
    let result = worker.store(position, (&probe, known), (&best, code), (ply, depth), cost);

    if pass.moves == RootMoves::Allowed && best.bound != Bound::Upper {
        worker.best_allowed = Some(best.index);
    }

    let pv = match best.bound {
        Bound::Exact => pv.iter().rev().cloned().collect(),
        _ => vec![picker.moves()[best.index].clone()],
    };
    // The evaluator's lower bound holds for some move, which need not be this one.
    let value = best.value.min(known.high);
    // Lalphabeta cuts off inside the window.
    let is_cut = best.bound == Bound::Lower && value < known.high;
    let bound = if is_cut { Bound::Lower } else { window.bound_of(value) };
    Ok(RootLine { value, bound, certainty: result.certainty, pv })
}

/// The places of the allowed moves, as the orderer arranges them.
pub(super) fn order_allowed_moves<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    depth: u16,
) -> Result<Vec<usize>, Halted> {
    let (Frame { moves, order, .. }, below) = split(stack);
    worker.favourite = None;
    let all = Moves::Allowed(0..worker.allowed_moves.len());
    let mut picker = MovePicker::generate(worker, position, (moves, order), all);
    picker.order(worker, position, below, (depth, Span::full()), None)?;
    Ok(std::iter::from_fn(|| picker.next(worker, position)).map(|(place, _)| place).collect())
}

/// The move to play unsearched: the table's, else the best of an unfinished pass, else the first
/// relevant one.
pub(super) fn best_guess<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &T::Position,
    stack: &mut Stack<T::Move>,
    among: RootMoves,
    best_so_far: Option<&T::Move>,
) -> Result<T::Move, Halted> {
    let (which, entry) = match among {
        RootMoves::Relevant => (Moves::Relevant, worker.entry(position, 0)),
        _ => (Moves::Allowed(0..worker.allowed_moves.len()), None),
    };
    let Frame { moves, order, .. } = &mut stack[0];
    let picker = MovePicker::generate(worker, position, (moves, order), which);
    picker.require_a_move(worker)?;
    let table_move = entry.and_then(|entry| worker.index_of(position, picker.moves(), entry.best));
    let table_move = table_move.map(|index| &picker.moves()[index]);
    Ok(table_move.or(best_so_far).unwrap_or(&picker.moves()[0]).clone())
}
