//! Turns a pass of a trace into a sheet. This is the only part of drawing that knows the game's types.

use std::fmt::Debug;

use super::figure::{Figure, Sheet, Side, Visit};
use super::guide::{Facts, Guide};
use super::words;
use crate::game::Player;
use crate::lab::markup::shorten;
use crate::observe::event::What;
use crate::observe::pass::Pass;
use crate::observe::{Shortcut, TraceNode};

const LONGEST_LABEL: usize = 40;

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
pub(super) fn sheet<M: Clone + Eq + Debug, S: Copy>(
    pass: &Pass<M, S>,
    max_player: Player,
    guide: Guide<'_, M>,
    mut room: Option<&mut usize>,
) -> Option<Sheet> {
    let (mut sheet, mut path) = (Sheet { nodes: Vec::new(), entered: pass.entered }, Vec::new());
    let mut pending = vec![Pending::of(TraceNode::root_of(pass), None, 0)];
    while let Some(Pending { traced, parent, mv, place, probability, depth }) = pending.pop() {
        path.truncate(parent.map_or(0, |parent| sheet.nodes[parent].ply));
        path.extend(mv);
        let is_unexpanded = traced.is_none_or(|node| node.record().branches == 0);
        let is_unlisted = depth > 0 && traced.is_some_and(is_unlisted);
        let listed = traced
            .filter(|node| depth > 0 && node.record().listed > 0 && !node.is_cut() && !is_unlisted);
        let lists_moves = listed.is_some() || (room.is_some() && is_unexpanded && depth > 0);
        let Facts { label, board, given, mover, is_chance, is_over, mut moves } =
            guide(&path, lists_moves);
        let mut ruled_out = Vec::new();
        if let Some(node) = listed {
            let legal = std::mem::take(&mut moves);
            if legal.len() > node.record().listed {
                let is_kept = |mv: &M| node.children().any(|child| child.last_move() == Some(mv));
                ruled_out.extend(legal.iter().filter(|it| !is_kept(&it.0)).map(|it| name(&it.0)));
            }
        }

        let visit = traced.and_then(|node| node.record().visit.as_ref());
        let is_chance = is_chance || traced.is_some_and(|node| node.is_chance());
        let maximises = visit.map(|it| it.maximises).or(mover.map(|it| it == max_player));
        let is_scored = match visit.and_then(|it| it.shortcut) {
            Some(Shortcut::Ending | Shortcut::Horizon) => true,
            shortcut => shortcut == Some(Shortcut::Table) && depth == 0,
        };
        let index = sheet.add(Figure {
            parent,
            mv: path.last().map_or("root".into(), name),
            odds: probability.map(words::odds),
            place,
            label: label.map(|label| shorten(&label, LONGEST_LABEL)),
            board,
            side: maximises.map(|is_max| {
                if is_chance {
                    Side::Chance
                } else if is_max {
                    Side::Max
                } else {
                    Side::Min
                }
            }),
            given: given.map(|given| given[max_player.index()]),
            is_leaf: is_over || is_scored || (depth == 0 && given.is_some()),
            is_unlisted,
            ruled_out,
            is_cut: traced.is_some_and(|node| node.is_cut()),
            visit: visit.map(|it| Visit {
                depth,
                shortcut: it.shortcut,
                events: it.events.clone(),
            }),
            ..Figure::default()
        });

        if let Some(room) = &mut room {
            **room = room.checked_sub(moves.len())?;
        }
        let (parent, depth) = (Some(index), depth.saturating_sub(1));
        for (place, (mv, probability)) in moves.into_iter().enumerate().rev() {
            let (mv, place) = (Some(mv), Some(place));
            pending.push(Pending { traced: None, parent, mv, place, probability, depth });
        }
        for child in traced.iter().flat_map(TraceNode::children).rev() {
            pending.push(Pending::of(child, parent, depth));
        }
    }
    Some(sheet)
}
