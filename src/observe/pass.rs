//! The tree of one pass over the root, as far down as there is room for it.

use super::event::{Ends, Event};
use super::observer::Shortcut;
use crate::score::{Bound, Value};

#[derive(Clone, Debug)]
pub(crate) struct Pass<M, S> {
    /// The recorded nodes by ply, each ply from left to right.
    pub levels: Vec<Vec<NodeRecord<M, S>>>,
    /// No node at this ply or below is recorded.
    cut_ply: usize,
    pub recorded: usize,
    pub entered: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct NodeRecord<M, S> {
    pub mv: Option<M>,
    /// The place of the node's move in the game's own order, once the parent's moves are done.
    pub place: Option<usize>,
    /// The probability of the node's move, if that is the outcome of a roll.
    pub probability: Option<f64>,
    /// At a chance node, each outcome with its probability.
    pub odds: Vec<(M, f64)>,
    /// Where its children start in the next level, and how many are recorded.
    pub first_child: usize,
    pub children: usize,
    /// The nodes entered or pruned directly below it, whether recorded or not.
    pub branches: usize,
    /// How many moves it had to choose from, once they are done.
    pub listed: usize,
    /// `None` if the node was pruned.
    pub visit: Option<Visit<S>>,
}

/// Everything is as MAX sees it.
#[derive(Clone, Debug)]
pub(crate) struct Visit<S> {
    pub maximises: bool,
    pub depth: u16,
    pub window: Ends<S>,
    pub result: Option<(Value<S>, Bound)>,
    pub shortcut: Option<Shortcut>,
    pub events: Vec<Event>,
}

impl<M, S> Pass<M, S> {
    pub fn new() -> Self {
        Self { levels: Vec::new(), cut_ply: usize::MAX, recorded: 0, entered: 0 }
    }

    /// Whether every node is recorded.
    #[cfg(feature = "draw")]
    pub fn is_whole(&self) -> bool {
        self.cut_ply == usize::MAX
    }

    /// The latest node at `ply`, if that level is kept.
    pub fn latest(&mut self, ply: usize) -> Option<&mut NodeRecord<M, S>> {
        self.levels.get_mut(ply)?.last_mut()
    }

    /// Forgets the node that was just entered at `ply`.
    pub fn take_back(&mut self, ply: usize) {
        let was_kept = usize::from(self.levels.get_mut(ply).and_then(Vec::pop).is_some());
        (self.entered, self.recorded) = (self.entered - 1, self.recorded - was_kept);
        if let Some(parent) = ply.checked_sub(1).and_then(|above| self.latest(above)) {
            (parent.branches, parent.children) = (parent.branches - 1, parent.children - was_kept);
        }
    }

    /// Drops the deepest levels until at most `plies` remain, with at most `nodes` nodes. The root stays.
    pub fn cut(&mut self, plies: usize, nodes: usize) {
        while self.levels.len() > 1 && (self.levels.len() > plies || self.recorded > nodes) {
            self.recorded -= self.levels.pop().map_or(0, |level| level.len());
            self.cut_ply = self.levels.len();
            self.levels[self.cut_ply - 1].iter_mut().for_each(|record| record.children = 0);
        }
    }

    /// Frees the spare room of a finished pass, which is most of its memory if the tree is narrow.
    pub fn compact(&mut self) {
        self.levels.shrink_to_fit();
        self.levels.iter_mut().for_each(Vec::shrink_to_fit);
    }
}

impl<M: Eq, S> Pass<M, S> {
    /// Records a node at `ply`, below the latest node of the ply above.
    pub fn add(&mut self, ply: usize, mv: Option<M>, visit: Option<Visit<S>>) {
        let (is_kept, mut probability) = (ply < self.cut_ply, None);
        if let Some(parent) = ply.checked_sub(1).and_then(|above| self.latest(above)) {
            let mut odds = parent.odds.iter().take_while(|_| is_kept);
            probability = odds.find(|it| Some(&it.0) == mv.as_ref()).map(|it| it.1);
            parent.branches += 1;
            parent.children += usize::from(is_kept);
        }
        if !is_kept {
            return;
        }
        let first_child = self.levels.get(ply + 1).map_or(0, Vec::len);
        if ply == self.levels.len() {
            self.levels.push(Vec::new());
        }
        self.levels[ply].push(NodeRecord {
            mv,
            place: None,
            probability,
            odds: Vec::new(),
            first_child,
            children: 0,
            branches: 0,
            listed: 0,
            visit,
        });
        self.recorded += 1;
    }

    /// Tells the children of the latest node at `ply` their places among its `moves`. `index` gives
    /// the place of each move in the order tried.
    pub fn place_children(&mut self, ply: usize, moves: &[M], index: impl Fn(usize) -> usize) {
        let Some(parent) = self.latest(ply) else { return };
        parent.listed = moves.len();
        let first = parent.first_child;
        let Some(children) = self.levels.get_mut(ply + 1) else { return };
        // The children come in the order tried, but for those that were searched twice.
        let mut turn = 0;
        for child in &mut children[first..] {
            let mut turns = (turn..moves.len()).chain(0..turn);
            let found = turns.find(|&turn| child.mv.as_ref() == Some(&moves[index(turn)]));
            (child.place, turn) = (found.map(&index), found.unwrap_or(turn));
        }
    }
}
