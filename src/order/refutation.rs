//! The refutation table.

use super::{Candidates, Feedback, Iteration, MoveOrderer, Node, grown};
use crate::game::Position;

/// Remembers for every root move the line that answered it last time, and follows that line
/// first. The best root move goes first too. It needs iterative deepening to do anything.
#[derive(Clone, Debug)]
pub struct Refutation<M> {
    best: Option<M>,
    /// One line for each root move, starting with that move.
    refutations: Vec<Vec<M>>,
    /// For each ply on the current path, the lines found so far below that node.
    found: Vec<Lines<M>>,
}

/// Lines stored end to end, so that keeping them does not allocate once warm.
#[derive(Clone, Debug)]
struct Lines<M> {
    moves: Vec<M>,
    spans: Vec<(usize, usize)>,
}

impl<M> Default for Lines<M> {
    fn default() -> Self {
        Self { moves: Vec::new(), spans: Vec::new() }
    }
}

impl<M: Eq> Lines<M> {
    /// The latest line that starts with `first`, or that move alone.
    fn starting_with<'a>(&'a self, first: &'a M) -> &'a [M] {
        let mut lines = self.spans.iter().rev().map(|&(start, end)| &self.moves[start..end]);
        lines.find(|line| line[0] == *first).unwrap_or(std::slice::from_ref(first))
    }
}

impl<M> Refutation<M> {
    /// Creates the orderer.
    pub fn new() -> Self {
        Self { best: None, refutations: Vec::new(), found: Vec::new() }
    }
}

impl<M> Default for Refutation<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> MoveOrderer<P> for Refutation<P::Move> {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        let path = moves.node().path();
        let next = if path.is_empty() {
            self.best.as_ref()
        } else {
            self.refutations.iter().find_map(|line| line.strip_prefix(path)?.first())
        };
        if let Some(mv) = next {
            moves.promote(mv);
        }
    }

    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let Some(arrival) = node.path().last() else { return };
        grown(&mut self.found, node.ply());
        let (above, here) = self.found.split_at_mut(node.ply());
        let line = std::iter::once(arrival).chain(here[0].starting_with(result.best())).cloned();
        if node.ply() == 1 {
            let known = self.refutations.iter().position(|line| line[0] == *arrival);
            let place = known.unwrap_or(self.refutations.len());
            let refutation = grown(&mut self.refutations, place);
            refutation.clear();
            refutation.extend(line);
        } else {
            let parent = &mut above[node.ply() - 1];
            let start = parent.moves.len();
            parent.moves.extend(line);
            parent.spans.push((start, parent.moves.len()));
        }
        here[0].moves.clear();
        here[0].spans.clear();
    }

    fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
        self.best = iteration.pv().first().cloned();
    }

    fn search_start(&mut self, _root: &P) {
        self.best = None;
        self.refutations.clear();
        self.found.clear();
    }

    fn clear(&mut self) {
        *self = Self::new();
    }
}
