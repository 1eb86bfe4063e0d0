//! An observer that records the searched tree.

use super::{Arrival, Departure, Observer, Shortcut};
use crate::game::{Player, Position, legal_moves};
use crate::order::Feedback;
use crate::score::{Bound, Score, Value};

/// Records the tree that a search walks, for teaching and debugging. [`lab::draw`](crate::lab::draw)
/// turns it into text, SVG or DOT.
///
/// It keeps the latest pass over the root, and of that the levels nearest the root that fit the
/// size given.
///
/// ```
/// use plyward::games::tree::{Estimates, Tree};
/// use plyward::observe::Trace;
/// use plyward::{Limits, Searcher, Settings};
///
/// let tree: Tree<i32> = "[[3,12,8],[2,4,6],[14,5,2]]".parse()?;
/// let mut trace = Trace::new(100);
/// let mut searcher = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
/// searcher.observe(&mut tree.root(), &Limits::new(), &mut trace)?;
/// let second = trace.root().unwrap().children().nth(1).unwrap();
/// assert_eq!(second.children().filter(|leaf| leaf.is_pruned()).count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace<M, S> {
    most_nodes: usize,
    /// The recorded nodes by ply, each ply from left to right.
    levels: Vec<Vec<Record<M, S>>>,
    /// No node at this ply or below is recorded.
    cut_ply: usize,
    recorded: usize,
    /// The nodes that the search is inside, whether recorded or not.
    open: usize,
    root_player: Player,
    entered: u64,
    passes: u64,
}

#[derive(Clone, Debug)]
struct Record<M, S> {
    mv: Option<M>,
    /// That of its move, if that is the outcome of a roll.
    probability: Option<f64>,
    /// At a chance node, each outcome with its probability.
    odds: Vec<(M, f64)>,
    /// Where its children start in the next level, and how many are recorded.
    first_child: usize,
    children: usize,
    /// The nodes entered or pruned directly below it, whether recorded or not.
    branches: usize,
    /// `None` if the node was pruned.
    visit: Option<Visit<S>>,
}

/// Everything is as the root player sees it.
#[derive(Clone, Debug)]
struct Visit<S> {
    maximises: bool,
    depth: u16,
    window: (Option<Value<S>>, Option<Value<S>>),
    result: Option<(Value<S>, Bound)>,
    shortcut: Option<Shortcut>,
}

impl<M, S> Trace<M, S> {
    /// An empty trace that keeps at most `most_nodes` nodes, pruned ones included.
    pub fn new(most_nodes: usize) -> Self {
        let (levels, root_player) = (Vec::new(), Player::First);
        Self {
            most_nodes,
            levels,
            cut_ply: usize::MAX,
            recorded: 0,
            open: 0,
            root_player,
            entered: 0,
            passes: 0,
        }
    }

    /// The root of the latest pass, or `None` if no move was searched.
    pub fn root(&self) -> Option<TraceNode<'_, M, S>> {
        self.levels.first().map(|_| TraceNode { trace: self, ply: 0, index: 0 })
    }

    /// How many passes over the root there were. Deepening and null windows make several.
    pub fn passes(&self) -> u64 {
        self.passes
    }

    /// How many nodes the latest pass entered, whether recorded or not.
    pub fn nodes_entered(&self) -> u64 {
        self.entered
    }

    /// How many nodes are recorded, pruned ones included.
    pub fn nodes_kept(&self) -> usize {
        self.recorded
    }
}

impl<M: Eq, S> Trace<M, S> {
    fn current(&mut self) -> Option<&mut Record<M, S>> {
        self.levels
            .get_mut(self.open.checked_sub(1)?)?
            .last_mut()
            .filter(|_| self.open <= self.cut_ply)
    }

    /// Records a child of the current node, and drops the deepest level if that is one too many.
    fn add(&mut self, mv: Option<M>, visit: Option<Visit<S>>) {
        let ply = self.open;
        let (kept, mut probability) = (ply < self.cut_ply, None);
        if let Some(parent) = self.current() {
            let mut odds = parent.odds.iter().take_while(|_| kept);
            probability = odds.find(|it| Some(&it.0) == mv.as_ref()).map(|it| it.1);
            parent.branches += 1;
            parent.children += usize::from(kept);
        }
        if !kept {
            return;
        }
        let first_child = self.levels.get(ply + 1).map_or(0, Vec::len);
        if ply == self.levels.len() {
            self.levels.push(Vec::new());
        }
        let (odds, children, branches) = (Vec::new(), 0, 0);
        self.levels[ply].push(Record {
            mv,
            probability,
            odds,
            first_child,
            children,
            branches,
            visit,
        });
        self.recorded += 1;
        if self.recorded > self.most_nodes && self.levels.len() > 1 {
            self.recorded -= self.levels.pop().map_or(0, |level| level.len());
            self.cut_ply = self.levels.len();
            self.levels[self.cut_ply - 1].iter_mut().for_each(|record| record.children = 0);
        }
    }
}

impl<P: Position, S: Score> Observer<P, S> for Trace<P::Move, S> {
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        if self.open == 0 {
            *self = Self {
                root_player: position.turn(),
                passes: self.passes + 1,
                ..Self::new(self.most_nodes)
            };
        }
        self.entered += 1;
        let maximises = position.turn() == self.root_player;
        let (alpha, beta) = (arrival.alpha(), arrival.beta());
        let window =
            if maximises { (alpha, beta) } else { (beta.map(|end| -end), alpha.map(|end| -end)) };
        let visit =
            Visit { maximises, depth: arrival.depth(), window, result: None, shortcut: None };
        self.add(arrival.last_move().cloned(), Some(visit));
        self.open += 1;
        if let Some(record) = self.current()
            && position.outcome().is_none()
            && position.is_chance()
        {
            let with_odds = |mv: P::Move| (mv.clone(), position.probability(&mv));
            record.odds = legal_moves(position).into_iter().map(with_odds).collect();
        }
    }

    fn shortcut(&mut self, _: &P, shortcut: Shortcut) {
        if let Some(visit) = self.current().and_then(|record| record.visit.as_mut()) {
            visit.shortcut = Some(shortcut);
        }
    }

    fn moves_done(&mut self, _: &P, result: &Feedback<'_, P::Move>) {
        // Standing pat was a shortcut only if no noisy move followed it.
        if let Some(visit) = self.current().and_then(|record| record.visit.as_mut()) {
            visit.shortcut = None;
        }
        for mv in result.pruned() {
            self.add(Some(mv.clone()), None);
        }
    }

    fn leave(&mut self, _: &P, departure: &Departure<S>) {
        if let Some(visit) = self.current().and_then(|record| record.visit.as_mut()) {
            let scored = matches!(visit.shortcut, Some(Shortcut::Ending | Shortcut::Horizon));
            visit.result = departure.result().map(|(value, bound)| {
                let bound = match (bound, visit.maximises) {
                    _ if scored => Bound::Exact,
                    (Bound::Lower, false) => Bound::Upper,
                    (Bound::Upper, false) => Bound::Lower,
                    (bound, _) => bound,
                };
                (if visit.maximises { value } else { -value }, bound)
            });
        }
        self.open -= 1;
    }
}

/// A node of a [`Trace`]. Values and windows are as the root player, the textbook's MAX, sees them.
#[derive(Debug)]
pub struct TraceNode<'a, M, S> {
    trace: &'a Trace<M, S>,
    ply: usize,
    index: usize,
}

impl<M, S> Clone for TraceNode<'_, M, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, S> Copy for TraceNode<'_, M, S> {}

impl<'a, M, S: Copy> TraceNode<'a, M, S> {
    fn record(&self) -> &'a Record<M, S> {
        &self.trace.levels[self.ply][self.index]
    }

    fn visit(&self) -> Option<&'a Visit<S>> {
        self.record().visit.as_ref()
    }

    /// The move that leads here, or `None` at the root.
    pub fn last_move(&self) -> Option<&'a M> {
        self.record().mv.as_ref()
    }

    /// The children in the order searched, then the pruned ones. A move that was searched again
    /// appears again.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + use<'a, M, S> {
        let (trace, ply, record) = (self.trace, self.ply + 1, self.record());
        (record.first_child..record.first_child + record.children).map(move |index| Self {
            trace,
            ply,
            index,
        })
    }

    /// Whether it has children that the trace had no room for.
    pub fn is_cut(&self) -> bool {
        self.record().branches > self.record().children
    }

    /// Whether a cutoff spared the search this node. Then only its move is known.
    pub fn is_pruned(&self) -> bool {
        self.visit().is_none()
    }

    /// Whether the root player is to move here. `None` if the node was pruned.
    pub fn maximises(&self) -> Option<bool> {
        self.visit().map(|visit| visit.maximises)
    }

    /// Whether it is a chance node. That is not known of one that was pruned.
    pub fn is_chance(&self) -> bool {
        !self.record().odds.is_empty()
    }

    /// How likely its move was, if the node above is a chance node.
    pub fn probability(&self) -> Option<f64> {
        self.record().probability
    }

    /// The plies that remained to be searched. `None` if the node was pruned.
    pub fn depth(&self) -> Option<u16> {
        self.visit().map(|visit| visit.depth)
    }

    /// α on entry, or `None` for −∞.
    pub fn alpha(&self) -> Option<Value<S>> {
        self.visit()?.window.0
    }

    /// β on entry, or `None` for +∞.
    pub fn beta(&self) -> Option<Value<S>> {
        self.visit()?.window.1
    }

    /// The value returned, and whether it is a bound. `None` if pruned or broken off.
    pub fn result(&self) -> Option<(Value<S>, Bound)> {
        self.visit()?.result
    }

    /// Why its moves were not searched, if they were not.
    pub fn shortcut(&self) -> Option<Shortcut> {
        self.visit()?.shortcut
    }
}
