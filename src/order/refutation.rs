//! The refutation table.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Candidates, Feedback, Iteration, MoveOrderer, Node, grown};
use crate::game::Position;

/// Remembers for every root move the line that refuted it in the last iteration, and follows that
/// line first. The best root move goes first too. This orderer needs iterative deepening to do
/// anything.
#[derive(Clone, Debug)]
pub struct Refutation<M> {
    best: Option<M>,
    refutations: Refutations<M>,
    /// For each ply on the current path, the lines found so far below that node.
    found: Vec<Lines<M>>,
}

/// One line for each root move, starting with that move.
#[derive(Clone, Debug)]
struct Refutations<M> {
    lines: Vec<Vec<M>>,
    places: HashMap<M, usize>,
    /// The line that was wanted last, which is nearly always the one wanted next.
    latest: usize,
}

impl<M> Refutations<M> {
    fn new() -> Self {
        Self { lines: Vec::new(), places: HashMap::new(), latest: 0 }
    }
}

impl<M: Clone + Eq + Hash> Refutations<M> {
    fn of(&mut self, root_move: &M) -> &mut Vec<M> {
        if self.lines.get(self.latest).is_none_or(|line| line[0] != *root_move) {
            self.latest = *self.places.entry(root_move.clone()).or_insert(self.lines.len());
            if self.latest == self.lines.len() {
                self.lines.push(vec![root_move.clone()]);
            }
        }
        &mut self.lines[self.latest]
    }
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
        Self { best: None, refutations: Refutations::new(), found: Vec::new() }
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
        let next = match path.first() {
            None => self.best.as_ref(),
            Some(first) => self.refutations.of(first).strip_prefix(path).and_then(<[_]>::first),
        };
        if let Some(mv) = next {
            moves.promote(mv);
        }
    }

    #[inline]
    fn only_promotes(&self, _depth: u16) -> bool {
        true
    }

    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let Some(arrival) = node.path().last() else { return };
        grown(&mut self.found, node.ply());
        let (above, here) = self.found.split_at_mut(node.ply());
        let line = std::iter::once(arrival).chain(here[0].starting_with(result.best())).cloned();
        if node.ply() == 1 {
            let refutation = self.refutations.of(arrival);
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
        self.refutations = Refutations::new();
        self.found.clear();
    }

    fn clear(&mut self) {
        *self = Self::new();
    }
}
