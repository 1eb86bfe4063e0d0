//! Finds the leaves of a tree that no pass of its search has scored.

use std::collections::HashSet;

use crate::observe::{Arrival, Departure, Detail, Observer, Shortcut, Trace};
use crate::order::Feedback;
use crate::{Position, Score, legal_moves};

/// Pruned leaves are listed for trees of up to this many leaves.
const MOST_LEAVES: u64 = 1_000_000;

type Key<P> = fn(&P) -> u64;

/// A trace that also notes, for a tree, the keys of the nodes that were scored in any pass.
pub struct Watcher<P: Position, S> {
    pub trace: Trace<P::Move, S>,
    pub scored: Option<(Key<P>, HashSet<u64>)>,
}

impl<P: Position, S: Score> Observer<P, S> for Watcher<P, S> {
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        self.trace.enter(position, arrival);
    }

    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        self.scored.take_if(|(_, scored)| scored.len() as u64 > 2 * MOST_LEAVES);
        if let Some((key, scored)) = self
            .scored
            .as_mut()
            .filter(|_| matches!(shortcut, Shortcut::Ending | Shortcut::Horizon))
        {
            scored.insert(key(position));
        }
        self.trace.shortcut(position, shortcut);
    }

    fn detail(&mut self, position: &P, detail: &Detail<S>) {
        self.trace.detail(position, detail);
    }

    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        self.trace.moves_done(position, result);
    }

    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        self.trace.leave(position, departure);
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
