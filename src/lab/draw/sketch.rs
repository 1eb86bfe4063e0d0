//! Turns a pass of a trace into a sheet. This is the only part of drawing that knows the game's types.

use std::fmt::Debug;

use super::figure::{Figure, Sheet, Side, Visit};
use crate::game::{Player, Position, legal_moves};
use crate::lab::markup::shorten;
use crate::number::Number;
use crate::observe::event::What;
use crate::observe::pass::Pass;
use crate::observe::{Shortcut, TraceNode};
use crate::score::Value;

pub(crate) const LONGEST_LABEL: usize = 40;

/// What a game adds to a node of a trace.
#[derive(Default)]
pub(crate) struct Annotation {
    pub label: Option<String>,
    pub board: Option<String>,
    /// The score that a given tree has here, for the player to move.
    pub given: Option<Number>,
}

/// Annotates a position, given the moves that lead to it.
pub(crate) type Annotate<'a, P> = &'a mut dyn FnMut(&P, &[<P as Position>::Move]) -> Annotation;

/// A node that is still to be added.
struct Pending<'a, M, S> {
    /// `None` if the trace does not have it.
    traced: Option<TraceNode<'a, M, S>>,
    parent: Option<usize>,
    mv: Option<M>,
    place: Option<usize>,
    probability: Option<f64>,
    /// The plies that a search would have had left here.
    depth: u16,
}

impl<'a, M: Clone, S: Copy> Pending<'a, M, S> {
    fn of(node: TraceNode<'a, M, S>, parent: Option<usize>, depth: u16) -> Self {
        let (mv, place) = (node.last_move().cloned(), node.record().place);
        let (probability, depth) = (node.probability(), node.depth().unwrap_or(depth));
        Self { traced: Some(node), parent, mv, place, probability, depth }
    }
}

pub(super) fn name(mv: &impl Debug) -> String {
    shorten(&format!("{mv:?}"), LONGEST_LABEL)
}

/// Whether the table's move cut off before the others were listed, as it may in a staged search.
/// A move that is truly alone is never looked up.
fn is_unlisted<M, S: Copy>(node: TraceNode<'_, M, S>) -> bool {
    let mut events = node.record().visit.iter().flat_map(|visit| &visit.events);
    node.record().listed == 1
        && node.last_move().is_some()
        && events.any(|event| matches!(event.what, What::TableHit(_)))
}

/// With `room`, it adds what lies below the nodes that were not searched, and takes their number from
/// that. It gives up if they do not fit.
pub(super) fn sheet<P: Position + Clone, S: Copy>(
    pass: &Pass<P::Move, S>,
    root: &P,
    max_player: Player,
    annotate: Annotate<'_, P>,
    mut room: Option<&mut usize>,
) -> Option<Sheet> {
    let (mut sheet, mut path) = (Sheet { nodes: Vec::new(), entered: pass.entered }, Vec::new());
    // Those on the path, from the root on.
    let mut positions = vec![root.clone()];
    let mut pending = vec![Pending::of(TraceNode::root_of(pass), None, 0)];
    while let Some(Pending { traced, parent, mv, place, probability, depth }) = pending.pop() {
        path.truncate(parent.map_or(0, |parent| sheet.nodes[parent].ply));
        if let Some(mv) = mv {
            positions.truncate(path.len() + 1);
            positions.push(positions[path.len()].clone());
            positions[path.len() + 1].make(&mv);
            path.push(mv);
        }
        let position = &positions[path.len()];
        let is_over = position.outcome().is_some();
        let is_chance = !is_over && position.is_chance();
        let is_unexpanded = traced.is_none_or(|node| node.record().branches == 0);
        let is_unlisted = depth > 0 && traced.is_some_and(is_unlisted);
        let listed = traced.filter(|node| {
            depth > 0 && node.record().listed > 0 && !node.is_truncated() && !is_unlisted
        });
        let shortcut = traced.and_then(|node| node.shortcut());
        let is_probe = shortcut == Some(Shortcut::Probe);
        let is_filled_in = room.is_some() && (is_unexpanded || is_probe) && depth > 0;

        let Annotation { label, board, given } = annotate(position, &path);
        let given = given.map(|score| if position.turn() == max_player { score } else { -score });
        let (mut moves, mut ruled_out) = (Vec::new(), Vec::new());
        if let Some(node) = listed {
            let legal = legal_moves(position);
            if legal.len() > node.record().listed {
                let is_kept =
                    |mv: &P::Move| node.children().any(|child| child.last_move() == Some(mv));
                ruled_out.extend(legal.iter().filter(|mv| !is_kept(mv)).map(name));
            }
        } else if is_filled_in {
            moves = legal_moves(position);
        }

        let visit = traced.and_then(|node| node.record().visit.as_ref());
        let side = match position.turn() {
            _ if is_chance => Side::Chance,
            mover if mover == max_player => Side::Max,
            _ => Side::Min,
        };
        let is_scored = match shortcut {
            Some(Shortcut::Ending | Shortcut::Horizon) => true,
            _ => shortcut == Some(Shortcut::Table) && depth == 0,
        };
        let index = sheet.add(Figure {
            parent,
            mv: path.last().map_or("root".into(), name),
            probability,
            place,
            label: label.map(|label| shorten(&label, LONGEST_LABEL)),
            board,
            side: Some(side),
            given: given.map(Value::Score),
            is_leaf: is_over || is_scored || (depth == 0 && given.is_some()),
            is_unlisted,
            ruled_out,
            is_cut: traced.is_some_and(|node| node.is_truncated()),
            visit: visit.map(|it| Visit { depth, shortcut, events: it.events.clone() }),
            ..Figure::default()
        });

        if let Some(room) = &mut room {
            **room = room.checked_sub(moves.len())?;
        }
        let (parent, depth) = (Some(index), depth.saturating_sub(1));
        let probed = traced.and_then(|node| node.children().next()?.last_move());
        for (place, mv) in moves.into_iter().enumerate().rev().filter(|it| Some(&it.1) != probed) {
            let probability = is_chance.then(|| position.probability(&mv));
            let (mv, place) = (Some(mv), Some(place));
            pending.push(Pending { traced: None, parent, mv, place, probability, depth });
        }
        for child in traced.iter().flat_map(TraceNode::children).rev() {
            pending.push(Pending::of(child, parent, depth));
        }
    }
    Some(sheet)
}
