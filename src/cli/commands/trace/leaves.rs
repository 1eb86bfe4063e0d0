//! Watches the search of `trace`, and finds the leaves of a tree that no pass has scored.

use std::collections::HashSet;

use super::AnyTrace;
use crate::cli::erased::any::{AnyMove, AnyPosition};
use crate::memory::can_hold;
use crate::number::Number;
use crate::observe::{Arrival, Departure, Detail, Observer, Shortcut};
use crate::order::Feedback;
use crate::{Keyed, Position, legal_moves};

/// Pruned leaves are listed for trees of up to this many leaves.
const MOST_LEAVES: u64 = 1_000_000;

/// About what it takes to record one node and to show it in every format.
const BYTES_A_NODE: usize = 3500;
const NODES_BETWEEN_LOOKS: u64 = 256;

/// A trace that also notes, for a tree, the keys of the nodes that were scored in any pass.
pub struct Watcher {
    /// `None` once the trace has outgrown the memory.
    pub trace: Option<AnyTrace>,
    pub scored: Option<HashSet<u64>>,
    /// The nodes, entered or pruned, since the memory was last looked at.
    new_nodes: u64,
    /// The nodes for which there is known to be room.
    room: usize,
}

impl Watcher {
    pub fn new(trace: AnyTrace, is_tree: bool) -> Self {
        let scored = is_tree.then(HashSet::new);
        Self { trace: Some(trace), scored, new_nodes: 0, room: 0 }
    }

    /// The trace, if there is the memory for it to take `more` nodes.
    fn trace_with_room(&mut self, more: usize) -> Option<&mut AnyTrace> {
        self.new_nodes += more as u64;
        if self.new_nodes >= NODES_BETWEEN_LOOKS {
            self.new_nodes = 0;
            let trace = self.trace.as_ref()?;
            let wanted = trace.nodes_in_all_passes() + more.min(trace.most_nodes);
            if wanted > self.room {
                self.room = wanted + wanted / 8;
                if !can_hold::<[u8; BYTES_A_NODE]>(self.room) {
                    self.trace = None;
                }
            }
        }
        self.trace.as_mut()
    }
}

impl Observer<AnyPosition, Number> for Watcher {
    fn enter(&mut self, position: &AnyPosition, arrival: &Arrival<'_, AnyMove, Number>) {
        if let Some(trace) = self.trace_with_room(1) {
            trace.enter(position, arrival);
        }
    }

    fn shortcut(&mut self, position: &AnyPosition, shortcut: Shortcut) {
        if let Some(scored) = &mut self.scored
            && matches!(shortcut, Shortcut::Ending | Shortcut::Horizon)
        {
            if scored.len() as u64 > 2 * MOST_LEAVES {
                self.scored = None;
            } else if scored.try_reserve(1).is_ok() {
                scored.insert(position.key());
            } else {
                self.trace = None;
            }
        }
        if let Some(trace) = &mut self.trace {
            trace.shortcut(position, shortcut);
        }
    }

    fn detail(&mut self, position: &AnyPosition, detail: &Detail<Number>) {
        if let Some(trace) = &mut self.trace {
            trace.detail(position, detail);
        }
    }

    fn moves_done(&mut self, position: &AnyPosition, result: &Feedback<'_, AnyMove>) {
        if let Some(trace) = self.trace_with_room(result.pruned().len()) {
            trace.moves_done(position, result);
        }
    }

    fn leave(&mut self, position: &AnyPosition, departure: &Departure<Number>) {
        if let Some(trace) = &mut self.trace {
            trace.leave(position, departure);
        }
    }
}

pub struct Leaf {
    /// From the left, and from 1.
    pub number: u64,
    pub label: Option<String>,
}

/// The leaves of the tree down to `depth` that were never scored.
pub fn pruned_leaves(
    root: &mut AnyPosition,
    depth: u16,
    scored: &HashSet<u64>,
) -> Option<Vec<Leaf>> {
    fn walk(
        node: &mut AnyPosition,
        depth: u16,
        leaf: &mut dyn FnMut(&AnyPosition) -> Option<()>,
    ) -> Option<()> {
        if depth == 0 || node.outcome().is_some() {
            return leaf(node);
        }
        legal_moves(node).iter().try_for_each(|mv| {
            let undo = node.make(mv);
            let walked = walk(node, depth - 1, leaf);
            node.unmake(mv, undo);
            walked
        })
    }
    let (mut pruned, mut number) = (Vec::new(), 0);
    walk(root, depth, &mut |leaf| {
        number += 1;
        if !scored.contains(&leaf.key()) {
            pruned.push(Leaf { number, label: leaf.label() });
        }
        (number <= MOST_LEAVES).then_some(())
    })?;
    Some(pruned)
}
