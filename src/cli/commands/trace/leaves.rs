//! Watches the search of `trace`, and finds the leaves of a tree that no pass has scored.

use std::collections::HashSet;

use crate::memory::can_hold;
use crate::observe::{Arrival, Departure, Detail, Observer, Shortcut, Trace};
use crate::order::Feedback;
use crate::{Position, Score, legal_moves};

/// Pruned leaves are listed for trees of up to this many leaves.
const MOST_LEAVES: u64 = 1_000_000;

/// About what it takes to record one node and to show it in every format.
const BYTES_A_NODE: usize = 3500;
const NODES_BETWEEN_LOOKS: u64 = 256;

type Key<P> = fn(&P) -> u64;

/// A trace that also notes, for a tree, the keys of the nodes that were scored in any pass.
pub struct Watcher<P: Position, S> {
    /// `None` once it has outgrown the memory.
    pub trace: Option<Trace<P::Move, S>>,
    pub scored: Option<(Key<P>, HashSet<u64>)>,
    /// The nodes, entered or pruned, since the memory was last looked at.
    new_nodes: u64,
    /// The nodes for which there is known to be room.
    room: usize,
}

impl<P: Position, S> Watcher<P, S> {
    pub fn new(trace: Trace<P::Move, S>, key: Option<Key<P>>) -> Self {
        let scored = key.map(|key| (key, HashSet::new()));
        Self { trace: Some(trace), scored, new_nodes: 0, room: 0 }
    }

    /// The trace, if there is the memory for it to take `more` nodes.
    fn trace_with_room(&mut self, more: usize) -> Option<&mut Trace<P::Move, S>> {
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

impl<P: Position, S: Score> Observer<P, S> for Watcher<P, S> {
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        if let Some(trace) = self.trace_with_room(1) {
            trace.enter(position, arrival);
        }
    }

    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        if let Some((key, scored)) = &mut self.scored
            && matches!(shortcut, Shortcut::Ending | Shortcut::Horizon)
        {
            if scored.len() as u64 > 2 * MOST_LEAVES {
                self.scored = None;
            } else if scored.try_reserve(1).is_ok() {
                scored.insert(key(position));
            } else {
                self.trace = None;
            }
        }
        if let Some(trace) = &mut self.trace {
            trace.shortcut(position, shortcut);
        }
    }

    fn detail(&mut self, position: &P, detail: &Detail<S>) {
        if let Some(trace) = &mut self.trace {
            trace.detail(position, detail);
        }
    }

    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        if let Some(trace) = self.trace_with_room(result.pruned().len()) {
            trace.moves_done(position, result);
        }
    }

    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        if let Some(trace) = &mut self.trace {
            trace.leave(position, departure);
        }
    }
}

/// The leaves of the tree down to `depth` that were never scored, numbered from the left.
pub fn pruned_leaves<P: Position>(
    root: &mut P,
    depth: u16,
    key: Key<P>,
    scored: &HashSet<u64>,
) -> Option<Vec<u64>> {
    fn walk<P: Position>(
        node: &mut P,
        depth: u16,
        leaf: &mut dyn FnMut(&P) -> Option<()>,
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
        pruned.extend((!scored.contains(&key(leaf))).then_some(number));
        (number <= MOST_LEAVES).then_some(())
    })?;
    Some(pruned)
}
