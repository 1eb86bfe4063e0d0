//! An observer that records a search.

use super::conclusion::{Conclusion, Pruning};
use super::detail::{Detail, Fact};
use super::event::{Counts, Ends, Event, What};
use super::observer::{Arrival, Departure, Observer, Shortcut};
use super::pass::{NodeRecord, Pass, Visit};
use super::trace_node::TraceNode;
use crate::game::{Player, Position, legal_moves};
use crate::number::Number;
use crate::order::Feedback;
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value};

/// An [`Observer`] that records a search, for teaching and debugging. A `lab::draw::Drawing` turns
/// a trace into steps, pictures, or a page to step through.
///
/// A *pass* is one search of the root with one window. A trace drops the deepest levels of each
/// pass until the rest fits the node limit given to [`new`](Self::new). The passes before the last
/// also share a limit of four times as many nodes, but at least 5,000 and at most 50,000.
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
    pub(crate) most_nodes: usize,
    pub(crate) passes: Vec<Pass<M, S>>,
    /// The nodes of the passes before the last, and the plies that each of those may keep.
    earlier: (usize, usize),
    /// The nodes that the search is inside, whether recorded or not.
    open: usize,
    has_min_root: bool,
    pub(crate) max_player: Player,
    counts: Counts,
    /// As MAX sees it, once the search is over.
    pub(crate) conclusion: Option<Conclusion<Number>>,
}

impl<M, S> Trace<M, S> {
    /// An empty trace that keeps at most `most_nodes` nodes of a pass, pruned ones included.
    pub fn new(most_nodes: usize) -> Self {
        Self {
            most_nodes,
            passes: Vec::new(),
            earlier: (0, usize::MAX),
            open: 0,
            has_min_root: false,
            max_player: Player::First,
            counts: Counts::default(),
            conclusion: None,
        }
    }

    /// Makes the player at the root MIN, so that every value is from the other player's point of view.
    #[must_use]
    pub fn min_root(self, has_min_root: bool) -> Self {
        Self { has_min_root, ..self }
    }

    /// The root of the latest pass, or `None` if a limit stopped the search before its first pass.
    pub fn root(&self) -> Option<TraceNode<'_, M, S>> {
        self.passes.last().map(TraceNode::root_of)
    }

    /// The number of passes. Iterative deepening and null-window searches such as MTD(f) make several.
    pub fn passes(&self) -> u64 {
        self.passes.len() as u64
    }

    /// How many nodes the latest pass entered, whether recorded or not.
    pub fn nodes_entered(&self) -> u64 {
        self.passes.last().map_or(0, |pass| pass.entered)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn nodes_in_all_passes(&self) -> usize {
        self.earlier.0 + self.passes.last().map_or(0, |pass| pass.recorded)
    }

    /// The most nodes that the passes before the last may have between them.
    pub(crate) fn room_for_earlier(&self) -> usize {
        self.most_nodes.saturating_mul(4).clamp(5000, 50_000)
    }

    /// Leaves what a trace of `most_nodes` would have kept.
    #[cfg(feature = "cli")]
    pub(crate) fn shrink(&mut self, most_nodes: usize) {
        (self.most_nodes, self.earlier) = (most_nodes, (0, usize::MAX));
        for mut pass in std::mem::take(&mut self.passes) {
            pass.cut(usize::MAX, most_nodes);
            self.add_pass(pass);
        }
    }

    fn start_pass(&mut self, mover: Player) {
        self.max_player = if self.has_min_root { mover.other() } else { mover };
        self.add_pass(Pass::new());
    }

    fn add_pass(&mut self, pass: Pass<M, S>) {
        let (room, (mut nodes, mut plies)) = (self.room_for_earlier(), self.earlier);
        if let Some(finished) = self.passes.last_mut() {
            finished.cut(plies, usize::MAX);
            finished.compact();
            nodes += finished.recorded;
        }
        while nodes > room && plies > 1 {
            plies = self.passes.iter().map(|pass| pass.levels.len()).fold(2, usize::max) - 1;
            self.passes.iter_mut().for_each(|pass| pass.cut(plies, usize::MAX));
            nodes = self.passes.iter().map(|pass| pass.recorded).sum();
        }
        self.earlier = (nodes, plies);
        self.passes.push(pass);
    }

    fn current(&mut self) -> Option<&mut NodeRecord<M, S>> {
        self.passes.last_mut()?.latest(self.open.checked_sub(1)?)
    }

    fn visit(&mut self) -> Option<&mut Visit<S>> {
        self.current()?.visit.as_mut()
    }

    fn note(&mut self, what: What) {
        let counts = self.counts;
        if let Some(NodeRecord { branches, visit: Some(visit), .. }) = self.current() {
            visit.events.push(Event { after_children: *branches, counts, what });
        }
    }
}

impl<M: Eq, S: Score> Trace<M, S> {
    /// Records a child of the current node, and drops the deepest level if that is one too many.
    fn add(&mut self, mv: Option<M>, visit: Option<Visit<S>>) {
        if let Some(pass) = self.passes.last_mut() {
            pass.entered += u64::from(visit.is_some());
            pass.add(self.open, mv, visit);
            pass.cut(usize::MAX, self.most_nodes);
        }
    }

    fn conclude(&mut self, root: &impl Position, mut conclusion: Conclusion<S>) {
        if self.has_min_root {
            conclusion.result = conclusion.result.map(|(value, bound)| (-value, bound.flipped()));
        }
        if let (Some(_), Some((value, _))) = (root.outcome(), conclusion.result) {
            self.add_finished_root(root.turn(), value);
        }
        if let Pruning::Utilities([least, most]) = conclusion.pruning
            && self.max_player == Player::Second
        {
            conclusion.pruning = Pruning::Utilities([0.0 - most, 0.0 - least]);
        }
        self.conclusion = Some(conclusion.converted(Number::of));
    }

    /// A search of a finished game scores the root without a pass. Here that becomes one.
    fn add_finished_root(&mut self, mover: Player, value: Value<S>) {
        let event = |evaluations, what| Event {
            after_children: 0,
            counts: Counts { nodes: 1, evaluations },
            what,
        };
        let visit = Visit {
            maximises: !self.has_min_root,
            depth: 0,
            window: (None, None),
            result: Some((value, Bound::Exact)),
            shortcut: Some(Shortcut::Ending),
            events: vec![
                event(0, What::Entered((None, None))),
                event(1, What::Evaluated(untyped(value))),
                event(1, What::Left(Some((untyped(value), Bound::Exact)))),
            ],
        };
        self.start_pass(mover);
        self.add(None, Some(visit));
    }
}

impl<P: Position, S: Score> Observer<P, S> for Trace<P::Move, S> {
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        let mover = position.turn();
        if self.open == 0 {
            self.start_pass(mover);
        }
        let (maximises, depth) = (mover == self.max_player, arrival.depth());
        let (window, events) = (ends_for_max(arrival.window, maximises), Vec::new());
        let visit = Visit { maximises, depth, window, result: None, shortcut: None, events };
        self.add(arrival.last_move().cloned(), Some(visit));
        self.open += 1;
        self.counts.nodes += 1;
        self.note(What::Entered(untyped_ends(window)));
        if let Some(record) = self.current()
            && position.outcome().is_none()
            && position.is_chance()
        {
            let with_odds = |mv: P::Move| (mv.clone(), position.probability(&mv));
            record.odds = legal_moves(position).into_iter().map(with_odds).collect();
        }
    }

    fn shortcut(&mut self, _: &P, shortcut: Shortcut) {
        self.visit().into_iter().for_each(|visit| visit.shortcut = Some(shortcut));
        self.note(What::Shortcut(shortcut));
    }

    fn detail(&mut self, position: &P, Detail(fact): &Detail<S>) {
        let maximises = position.turn() == self.max_player;
        let number = |rank: Rank<S>| untyped(if maximises { rank.value() } else { -rank.value() });
        let ends = |window: Window<S>| untyped_ends(ends_for_max(window, maximises));
        let what = match *fact {
            Fact::Evaluated(value) => What::Evaluated(number(value)),
            Fact::TableHit(known) => What::TableHit(ends(known.window())),
            Fact::Window(window) => What::Narrowed(ends(window)),
            Fact::Unbeatable => What::Unbeatable,
            Fact::NewBest { value, raises_alpha } => {
                What::NewBest { value: number(value), moves_window: raises_alpha }
            }
            Fact::Concluded(conclusion) => return self.conclude(position, conclusion),
        };
        self.counts.evaluations += u64::from(matches!(what, What::Evaluated(_)));
        self.note(what);
    }

    fn moves_done(&mut self, _: &P, result: &Feedback<'_, P::Move>) {
        // Standing pat was a shortcut only if no noisy move followed it.
        self.visit().into_iter().for_each(|visit| visit.shortcut = None);
        self.note(What::MovesDone(result.bound()));
        for mv in result.pruned() {
            self.add(Some(mv.clone()), None);
        }
        if let Some((pass, ply)) = self.passes.last_mut().zip(self.open.checked_sub(1)) {
            pass.place_children(ply, result.moves, |turn| result.order.index(turn));
        }
    }

    fn leave(&mut self, _: &P, departure: &Departure<S>) {
        if departure.is_refused {
            self.counts.nodes -= 1;
            self.passes.last_mut().into_iter().for_each(|pass| pass.take_back(self.open - 1));
        } else if let Some(visit) = self.visit() {
            visit.result = departure.result().map(|result| result_for_max(result, visit));
            let result = visit.result.map(|(value, bound)| (untyped(value), bound));
            self.note(What::Left(result));
        }
        self.open -= 1;
    }
}

fn untyped<S: Score>(value: Value<S>) -> Value<Number> {
    value.map(Number::of)
}

fn untyped_ends<S: Score>((low, high): Ends<S>) -> Ends {
    (low.map(untyped), high.map(untyped))
}

fn ends_for_max<S: Score>(window: Window<S>, maximises: bool) -> Ends<S> {
    let window = if maximises { window } else { window.negated() };
    (window.alpha.finite(), window.beta.finite())
}

fn result_for_max<S: Score>(
    (value, bound): (Value<S>, Bound),
    visit: &Visit<S>,
) -> (Value<S>, Bound) {
    let bound = bound.tightened(value);
    let (value, bound) = if visit.maximises { (value, bound) } else { (-value, bound.flipped()) };
    // A leaf's score is exact whatever the window, and so is an exact value from the table.
    let exact_hit = What::TableHit((Some(untyped(value)), Some(untyped(value))));
    let is_exact = match visit.shortcut {
        Some(Shortcut::Ending | Shortcut::Horizon) => true,
        Some(Shortcut::Table) => visit.events.iter().any(|event| event.what == exact_hit),
        _ => false,
    };
    (value, if is_exact { Bound::Exact } else { bound })
}
