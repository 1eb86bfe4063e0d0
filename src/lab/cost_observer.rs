//! An observer that attributes every evaluation of a search to a node.
//!
//! Whether a subtree was wasted is known only when a node above it finishes. So its entries stay
//! in a ledger. That node removes the wasted entries, and the root records what is left.

use super::breakdown::{Breakdown, type_number};
use crate::game::{Player, Position};
use crate::observe::{Arrival, Departure, Observer, Shortcut, Spent, Stats};
use crate::order::Feedback;
use crate::score::{Bound, Score};

pub(super) struct CostObserver<M> {
    /// The nodes that the search is inside.
    open: Vec<Open<M>>,
    /// The finished children of the open nodes, each node's side by side.
    closed: Vec<Closed<M>>,
    ledger: Vec<StoredCost>,
    breakdown: Breakdown,
}

struct Open<M> {
    mv: Option<M>,
    depth: u16,
    spent: Spent,
    first_child: usize,
    first_entry: usize,
    bound: Bound,
    /// The cutoff move or the exact best move, once it is known.
    right_move: Option<M>,
}

struct Closed<M> {
    mv: Option<M>,
    evaluations: u64,
    ordering_evaluations: u64,
    first_entry: usize,
    /// Whether one evaluation of its proof is left for a node above to book: that of the line which
    /// does not branch off here.
    continues_line: bool,
    /// For each player, the leaves of the strategy that shows what that player can get here.
    strategies: [u64; 2],
}

struct StoredCost {
    depth: u16,
    bound: Bound,
    wasted: u64,
    proof: u64,
}

impl<M: Eq> CostObserver<M> {
    pub fn new() -> Self {
        let breakdown = Breakdown::default();
        Self { open: Vec::new(), closed: Vec::new(), ledger: Vec::new(), breakdown }
    }

    /// The accounts of a search to `depth` that counted `stats`. `None` if some of its evaluations
    /// went unseen, as those of other threads do.
    pub fn finish(mut self, depth: u16, stats: &Stats) -> Option<Breakdown> {
        let books = &mut self.breakdown;
        let unseen = stats.evaluations as f64 - books.wasted() - books.proof();
        // Outside any pass, a finished game is scored, and multi-PV orders the root's moves.
        let ordering = stats.ordering_evaluations as f64 - books.sum(|part| part.ordering);
        if unseen > 0.0 && books.passes > 0.0 {
            return None;
        }
        if unseen + ordering > 0.0 {
            books.best_case += unseen;
            let root = books.part_mut(depth, Bound::Exact);
            (root.proof, root.ordering) = (root.proof + unseen, root.ordering + ordering);
        }
        Some(self.breakdown)
    }

    fn close(&mut self, node: Open<M>, mover: Player, spent: Spent) {
        let Open { mv, depth, bound, first_child, first_entry, .. } = node;
        let (children, is_root) = (&self.closed[first_child..], self.open.is_empty());
        let sum =
            |of: &[Closed<M>], count: fn(&Closed<M>) -> u64| of.iter().map(count).sum::<u64>();
        let evaluations = spent.evaluations - node.spent.evaluations;
        let ordering_evaluations = spent.ordering_evaluations - node.spent.ordering_evaluations;
        let own = evaluations - sum(children, |child| child.evaluations);
        let ordering = ordering_evaluations - sum(children, |child| child.ordering_evaluations);

        let right = node
            .right_move
            .and_then(|right| children.iter().position(|child| child.mv.as_ref() == Some(&right)));
        let (wrong, kept) = children.split_at(right.unwrap_or(0));
        let (mover, other) = (mover.index(), mover.other().index());
        let strategies = strategies(children, right, own, (mover, other));
        let lines = own + sum(kept, |child| child.continues_line.into());
        let continues_line = lines > 0 && !is_root;
        let (wasted, proof) =
            (sum(wrong, |child| child.evaluations), lines - u64::from(continues_line));

        if is_root || !children.is_empty() || ordering + proof > 0 {
            let best_case = evaluations.min(match bound {
                Bound::Lower => strategies[mover],
                Bound::Upper => strategies[other],
                // The two strategies meet in the leaf of the principal variation.
                Bound::Exact => (strategies[0] + strategies[1]).saturating_sub(1),
            }) as f64;
            let part = self.breakdown.part_mut(depth, bound);
            part.ordering += ordering as f64;
            part.nodes += 1.0;
            part.best_cases += best_case;
            self.ledger.drain(first_entry..kept.first().map_or(first_entry, |it| it.first_entry));
            self.ledger.push(StoredCost { depth, bound, wasted, proof });
            if is_root {
                self.book_pass(best_case);
            } else if self.ledger.len() - first_entry > 64 + 6 * usize::from(depth) {
                self.condense(first_entry);
            }
        }
        self.closed.truncate(first_child);
        self.closed.extend((!is_root).then_some(Closed {
            mv,
            evaluations,
            ordering_evaluations,
            first_entry,
            continues_line,
            strategies,
        }));
    }

    /// Leaves one entry for each depth and node type, so that the ledger does not grow with the tree.
    fn condense(&mut self, first: usize) {
        let mut entries = self.ledger.split_off(first);
        entries.sort_unstable_by_key(|entry| (entry.depth, type_number(entry.bound)));
        for alike in entries.chunk_by(|a, b| (a.depth, a.bound) == (b.depth, b.bound)) {
            let wasted = alike.iter().map(|entry| entry.wasted).sum();
            let proof = alike.iter().map(|entry| entry.proof).sum();
            self.ledger.push(StoredCost { wasted, proof, ..alike[0] });
        }
    }

    fn book_pass(&mut self, best_case: f64) {
        self.breakdown.passes += 1.0;
        self.breakdown.best_case += best_case;
        for entry in self.ledger.drain(..) {
            let part = self.breakdown.part_mut(entry.depth, entry.bound);
            part.wasted += entry.wasted as f64;
            part.proof += entry.proof as f64;
        }
    }
}

/// The mover's strategy needs only the `right` child's, and the other player's needs every child's.
/// Of a move that was searched again, the last search counts.
fn strategies<M: Eq>(
    children: &[Closed<M>],
    right: Option<usize>,
    own_evaluations: u64,
    (mover, other): (usize, usize),
) -> [u64; 2] {
    let mut leaves = [own_evaluations; 2];
    for searches in children.chunk_by(|a, b| a.mv == b.mv) {
        let last = &searches[searches.len() - 1];
        leaves[other] += last.strategies[other];
        if right.is_some_and(|right| children[right].mv == last.mv) {
            leaves[mover] += last.strategies[mover];
        }
    }
    leaves
}

impl<P: Position, S: Score> Observer<P, S> for CostObserver<P::Move> {
    fn enter(&mut self, _: &P, arrival: &Arrival<'_, P::Move, S>) {
        self.open.push(Open {
            mv: arrival.last_move().cloned(),
            depth: arrival.depth(),
            spent: arrival.spent,
            first_child: self.closed.len(),
            first_entry: self.ledger.len(),
            // A node that is broken off has wasted nothing yet.
            bound: Bound::Upper,
            right_move: None,
        });
    }

    fn shortcut(&mut self, _: &P, shortcut: Shortcut) {
        if let Some(node) = self.open.last_mut().filter(|_| shortcut == Shortcut::NullMove) {
            node.bound = Bound::Lower;
            node.right_move = self.closed.last().and_then(|pass| pass.mv.clone());
        }
    }

    fn moves_done(&mut self, _: &P, result: &Feedback<'_, P::Move>) {
        if let Some(node) = self.open.last_mut() {
            node.bound = result.bound();
            node.right_move = (node.bound != Bound::Upper).then(|| result.best().clone());
        }
    }

    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        if let Some(node) = self.open.pop() {
            self.close(node, position.turn(), departure.spent);
        }
    }
}
