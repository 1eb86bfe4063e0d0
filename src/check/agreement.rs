//! Tests the rules that need a search: bounds, relevant moves, and agreement with minimax.

use super::reference::{Estimates, Reference};
use super::rules::is_ended_by_past;
use super::{Rule, Violation, minimax, windows};
use crate::eval::Evaluator;
use crate::game::{Position, legal_moves};
use crate::limits::Limits;
use crate::move_list::MoveList;
use crate::order::MoveOrderer;
use crate::search::Searcher;
use crate::table::TableUse;

/// The most nodes that minimax may spend on one position.
pub(super) const NODES: u64 = 3000;
/// How many of the games are searched.
pub(super) const GAMES: usize = 30;
pub(super) const DEEPEST: u16 = 6;
/// Every position this near the end of a game is solved, if [`NODES`] are enough.
const ENDGAME_PLIES: usize = 8;

pub(super) fn compare<P: Position + Clone, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>>(
    start: &P,
    games: &[Vec<P::Move>],
    searcher: &mut Searcher<P, E, O, T>,
    blame: Rule,
) -> Result<(), Violation> {
    for (number, game) in games.iter().take(GAMES).enumerate() {
        let mut position = start.clone();
        for (ply, mv) in game.iter().enumerate() {
            let broken = |(rule, detail)| Violation::new(rule, &game[..ply], detail);
            let plies_left = game.len() - ply;
            if blame == Rule::Minimax {
                check_bounds(&mut position, searcher.evaluator_mut(), plies_left)
                    .map_err(broken)?;
            }
            if ply == number * game.len() / GAMES || plies_left == 1 + number % ENDGAME_PLIES {
                check_search(&mut position, searcher, blame).map_err(broken)?;
            }
            position.make(mv);
        }
    }
    Ok(())
}

fn check_bounds<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    plies_left: usize,
) -> Result<(), (Rule, String)> {
    if let Some(detail) = windows::fault(position, evaluator) {
        return Err((Rule::Bounds, detail));
    }
    let bounds = evaluator.bounds(position);
    if let Some(longest) = bounds.longest().filter(|&longest| usize::from(longest) < plies_left) {
        let detail = format!(
            "`ends_within` promised an end within {longest} plies, but the game went on for {plies_left}"
        );
        return Err((Rule::Bounds, detail));
    }
    let range = bounds.lower().zip(bounds.upper()).filter(|_| plies_left <= ENDGAME_PLIES);
    let Some((lower, upper)) = range else { return Ok(()) };
    let mut reference = Reference { evaluator, nodes_left: NODES, estimates: Estimates::Refused };
    if let Some(value) = reference.value(position, 0, 64)
        && (value < lower || value > upper)
    {
        let detail = format!("`bounds` gives {lower} to {upper}, but the true value is {value}");
        return Err((Rule::Bounds, detail));
    }
    Ok(())
}

/// Searches one position at every depth that minimax can afford.
fn check_search<P: Position, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>>(
    position: &mut P,
    searcher: &mut Searcher<P, E, O, T>,
    blame: Rule,
) -> Result<(), (Rule, String)> {
    for depth in 1..=DEEPEST {
        let Some(expected) = minimax(position, searcher.evaluator_mut(), depth, NODES) else {
            break;
        };
        searcher.clear();
        let report = searcher
            .search(position, &Limits::new().depth(depth))
            .map_err(|error| (blame, error.to_string()))?;
        if let Some(found) = report.value.filter(|&found| found != expected) {
            // The table may hold a position from a path on which it had been repeated less often.
            if blame == Rule::Key && meets_its_past(position, depth) {
                continue;
            }
            let with = if blame == Rule::Key { " with a table" } else { "" };
            let detail =
                format!("at depth {depth} minimax finds {expected}, and the search{with} {found}");
            let evaluator = searcher.evaluator_mut();
            if let Some(detail) = window_fault_below(position, evaluator, depth) {
                return Err((Rule::Bounds, format!("within {depth} plies from here, {detail}")));
            }
            let rule = match blame {
                Rule::Key => blame,
                _ if outlasts_its_bounds(position, evaluator, depth, u16::MAX) => Rule::Bounds,
                _ if leaves_out_moves(position, evaluator, depth) => Rule::MoveSubset,
                _ => blame,
            };
            return Err((rule, detail));
        }
    }
    Ok(())
}

/// A fault of `bounds_within` anywhere within `depth` plies.
fn window_fault_below<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    depth: u16,
) -> Option<String> {
    if position.outcome().is_some() {
        return None;
    }
    let mut fault = windows::fault(position, evaluator);
    if fault.is_none() && depth > 0 {
        any_child(position, |child| {
            fault = window_fault_below(child, evaluator, depth - 1);
            fault.is_some()
        });
    }
    fault
}

/// Whether a repetition or a lack of progress ends the game anywhere within `depth` plies.
fn meets_its_past<P: Position>(position: &mut P, depth: u16) -> bool {
    is_ended_by_past(position)
        || (depth > 0
            && position.repetitions().is_some()
            && any_child(position, |child| meets_its_past(child, depth - 1)))
}

/// Whether the evaluator leaves out a legal move anywhere within `depth` plies.
fn leaves_out_moves<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    depth: u16,
) -> bool {
    let legal = legal_moves(position);
    if depth == 0 || legal.is_empty() {
        return false;
    }
    let mut relevant = MoveList::new();
    evaluator.set_root(position);
    evaluator.relevant_moves(position, &mut relevant);
    relevant.len() < legal.len()
        || any_child(position, |child| leaves_out_moves(child, evaluator, depth - 1))
}

/// Whether some line of up to `depth` plies lasts longer than `ends_within` plies, or than
/// the bounds of a position on that line allow.
fn outlasts_its_bounds<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    depth: u16,
    ends_within: u16,
) -> bool {
    if position.outcome().is_some() {
        return false;
    }
    evaluator.set_root(position);
    let left = evaluator.bounds(position).longest().unwrap_or(u16::MAX).min(ends_within);
    let outlasts = |child: &mut P| outlasts_its_bounds(child, evaluator, depth - 1, left - 1);
    left == 0 || (depth > 0 && any_child(position, outlasts))
}

fn any_child<P: Position>(position: &mut P, mut test: impl FnMut(&mut P) -> bool) -> bool {
    legal_moves(position).iter().any(|mv| {
        let undo = position.make(mv);
        let found = test(position);
        position.unmake(mv, undo);
        found
    })
}
