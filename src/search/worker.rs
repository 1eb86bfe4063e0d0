//! The state of one thread's search, and the steps that need no recursion: counting a node,
//! evaluating it, and making a move.
//!
//! Leaves are most of a tree, so all that a leaf needs is inlined into its parent's loop. Debug
//! builds inline nothing, which keeps their stack frames small.

use std::fmt::Debug;

use super::listing::{Listing, Stages};
use super::node::{Context, Step, Steps};
use super::past::PathUse;
use super::probe::TableView;
use super::scored::{Halted, Scored, Searched};
use super::selective::Selection;
use super::threads::{NODES_BETWEEN_POLLS, Thread};
use crate::engine::{Algorithm, Budget, Halt, Played, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Outcome, Position};
use crate::limits::MAX_PLY;
use crate::observe::{Arrival, Departure, Detail, Fact, Observer, Shortcut, Stats};
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span, Window};
use crate::retrograde::Lookup;
use crate::score::Score;
use crate::select::Policy;
use crate::table::{Hash, Keys, TableUse};

/// A helper hands in its counts when it has this many nodes, and at the end of each pass.
const NODES_BETWEEN_REPORTS: u64 = 1 << 16;

/// The types that one search is compiled for, under one name.
pub(super) trait Types {
    type Position: Position<Move = Self::Move>;
    type Move: Clone + Eq + Debug;
    type Score: Score;
    type Evaluator: Evaluator<Self::Position, Score = Self::Score>;
    type Orderer: MoveOrderer<Self::Position>;
    type Table: TableUse<Self::Position>;
}

impl<P: Position, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>> Types for (P, E, O, T) {
    type Position = P;
    type Move = P::Move;
    type Score = E::Score;
    type Evaluator = E;
    type Orderer = O;
    type Table = T;
}

/// One ply's buffers. They are kept from search to search, so a warm search does not allocate.
pub(super) struct Frame<M> {
    pub listing: Listing<M>,
    /// The best line from this node, last move first.
    pub pv: Vec<M>,
}

/// A node's own frame, and then those of all deeper plies.
pub(super) type Stack<M> = [Frame<M>];

/// A policy's shallow search stays at its node's ply, and yet needs a frame of its own.
pub(super) const SPARE_FRAMES: u16 = 4;

pub(super) fn new_stack<M>() -> Vec<Frame<M>> {
    (0..=MAX_PLY + SPARE_FRAMES)
        .map(|_| Frame { listing: Listing::new(), pv: Vec::new() })
        .collect()
}

/// A node's own frame, and its children's stack.
#[inline]
pub(super) fn split_frame<M>(stack: &mut Stack<M>) -> (&mut Frame<M>, &mut Stack<M>) {
    let [frame, below @ ..] = stack else { unreachable!("no node lies beyond `MAX_PLY`") };
    (frame, below)
}

type NullMoveOf<P> = fn(&P) -> Option<<P as Position>::Move>;

/// What a searcher has been given beyond its [`Settings`], which cannot name a game.
pub(crate) struct Extras<P: Position> {
    pub null_move: Option<NullMoveOf<P>>,
    pub policy: Option<Box<dyn Policy<P>>>,
    pub stages: Option<Stages<P>>,
    pub endings: Option<Lookup<P>>,
}

impl<P: Position> Extras<P> {
    pub const NONE: Self = Self { null_move: None, policy: None, stages: None, endings: None };
}

/// The settings that nodes read.
pub(super) struct NodeSettings<'a, P: Position> {
    /// The steps that every node of the search has.
    pub steps: Steps,
    pub is_pvs: bool,
    pub is_lalphabeta: bool,
    pub fail_hard: bool,
    pub null_move: Option<NullMoveOf<P>>,
    pub policy: Option<&'a dyn Policy<P>>,
    pub stages: Option<&'a Stages<P>>,
    pub endings: Option<&'a Lookup<P>>,
    /// Whether the table may answer with the result of a deeper search.
    pub takes_deeper_hits: bool,
}

impl<'a, P: Position> NodeSettings<'a, P> {
    /// Plain alpha-beta, in no count.
    pub const UNCOUNTED: Self = Self {
        steps: Steps::NONE.with(Step::Uncounted, true),
        is_pvs: false,
        is_lalphabeta: false,
        fail_hard: false,
        null_move: None,
        policy: None,
        stages: None,
        endings: None,
        takes_deeper_hits: false,
    };

    pub fn new(settings: &Settings, extras: &'a Extras<P>, has_table: bool) -> Self {
        Self {
            steps: Steps::NONE
                .with(Step::Minimax, settings.algorithm == Algorithm::Minimax)
                .with(Step::Strict, settings.strict)
                .with(Step::Stages, extras.stages.is_some())
                .with(Step::HasPolicy, extras.policy.is_some())
                .with(Step::Endings, extras.endings.is_some()),
            is_pvs: settings.algorithm == Algorithm::Pvs,
            is_lalphabeta: settings.algorithm == Algorithm::Lalphabeta,
            fail_hard: settings.fail_hard,
            null_move: extras.null_move,
            policy: extras.policy.as_deref(),
            stages: extras.stages.as_ref(),
            endings: extras.endings.as_ref(),
            takes_deeper_hits: has_table && !settings.equal_depth_only,
        }
    }

    /// Whether the search may pass over lines that matter.
    pub fn is_selective(&self) -> bool {
        self.null_move.is_some() || self.policy.is_some()
    }

    /// Whether the search finds minimax's value at its depth. This is the one test of that.
    pub fn is_exact(&self) -> bool {
        !self.is_selective() && !self.takes_deeper_hits && self.endings.is_none()
    }
}

pub(super) struct Worker<'a, T: Types> {
    pub evaluator: &'a mut T::Evaluator,
    /// The orderer, or `None` for uncounted work.
    pub orderer: Option<&'a mut T::Orderer>,
    observer: Option<&'a mut dyn Observer<T::Position, T::Score>>,
    pub settings: NodeSettings<'a, T::Position>,
    pub table: TableView<'a>,
    pub budget: Budget<'a>,
    /// This thread's part in a parallel search, if the search is one.
    pub thread: Option<Thread<'a, T::Score>>,
    pub stats: Stats,
    /// The nodes of the counts that have been taken.
    nodes_taken: u64,
    /// The value of `stats.nodes` at which the limits are next polled.
    next_poll: u64,
    /// The moves from the root to the node whose moves are being searched, and then stale ones.
    pub path: Vec<T::Move>,
    /// A cycle is a draw at once only if it starts at this ply or later.
    pub cycles_from: u16,
    pub path_use: PathUse,
    pub selection: Selection<T::Move>,
    /// The endgame table, until this search has held it against the game.
    unverified_endings: Option<&'a Lookup<T::Position>>,
    /// Why the search is unwinding, while it is.
    pub halt: Option<Halt>,
}

impl<'a, T: Types> Worker<'a, T> {
    /// A worker without an orderer or an observer, on the only thread.
    pub fn new(
        evaluator: &'a mut T::Evaluator,
        settings: NodeSettings<'a, T::Position>,
        table: TableView<'a>,
        budget: Budget<'a>,
    ) -> Self {
        Self {
            unverified_endings: settings.endings.filter(|_| !settings.steps.has(Step::Uncounted)),
            evaluator,
            orderer: None,
            observer: None,
            settings,
            table,
            budget,
            thread: None,
            stats: Stats::default(),
            nodes_taken: 0,
            next_poll: 0,
            path: Vec::new(),
            cycles_from: 0,
            path_use: PathUse::NONE,
            selection: Selection::new(),
            halt: None,
        }
    }

    pub fn watch_with(&mut self, observer: &'a mut dyn Observer<T::Position, T::Score>) {
        self.settings.steps = self.settings.steps.with(Step::Observer, true);
        self.observer = Some(observer);
    }

    /// Counts a node, unless a limit forbids entering it.
    #[inline]
    pub fn count_node(&mut self) -> Result<(), Halted> {
        if self.stats.nodes >= self.next_poll {
            self.poll()?;
        }
        self.stats.nodes += 1;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Halted> {
        let mut most = self.table.keep_up::<T::Score>(self.nodes_entered(), &self.budget);
        if T::Table::KEYED
            && let Some(thread) = &mut self.thread
        {
            let (shared, is_main) = (thread.shared, thread.is_main);
            thread.poll(&self.table).map_err(|stop| self.halt(Halt::Stopped(stop)))?;
            if !is_main && self.stats.nodes >= NODES_BETWEEN_REPORTS {
                shared.hand_in(&self.take_stats());
            }
            most = most.min(NODES_BETWEEN_POLLS);
        }
        let granted = self.budget.poll(most).map_err(|stop| self.halt(Halt::Stopped(stop)))?;
        self.next_poll = self.stats.nodes.saturating_add(granted);
        Ok(())
    }

    /// The nodes entered so far. The difference between two readings is what a subtree cost.
    #[inline]
    pub fn nodes_entered(&self) -> u64 {
        self.nodes_taken + self.stats.nodes
    }

    /// Hands over the counts so far and starts them afresh. The next node polls the limits.
    pub fn take_stats(&mut self) -> Stats {
        self.budget.refund(self.next_poll.saturating_sub(self.stats.nodes));
        self.next_poll = 0;
        self.nodes_taken += self.stats.nodes;
        std::mem::take(&mut self.stats)
    }

    #[cold]
    #[inline(never)]
    pub fn halt(&mut self, why: Halt) -> Halted {
        self.halt = Some(why);
        Halted
    }

    /// Halts with a fault of the current node. Its path is filled in as the search unwinds.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, fault: fn(Vec<String>) -> Error) -> Halted {
        self.halt(fault(Vec::new()).into())
    }

    #[cold]
    #[inline(never)]
    pub fn unwind_through(&mut self, mv: &T::Move) {
        if let Some(halt) = &mut self.halt {
            halt.below(mv);
        }
    }

    /// Ends the unwinding, and tells its reason.
    pub fn reason(&mut self, _: Halted) -> Halt {
        self.halt.take().expect("a halt and its reason go together")
    }

    /// The result of a finished game, given its `outcome` by the rules. It halts at a chance node,
    /// whose outcomes must not be taken for choices.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ending(
        &mut self,
        position: &T::Position,
        outcome: Option<Outcome>,
        node: Context,
    ) -> Result<Option<Scored<T::Score>>, Halted> {
        // Minimax plays a repetition out, so an exact search must too. A pass is no part of a cycle.
        let first = self.cycles_from.max(self.selection.after_null_move);
        let longest_cycle =
            if self.settings.is_exact() { 0 } else { node.ply.saturating_sub(first) };
        match self.path_use.judge(position, outcome, node.ply, longest_cycle) {
            Some(outcome) => {
                Ok(Some(Scored::proven(self.evaluate(position, Some(outcome), node)?)))
            }
            None if position.is_chance() => Err(self.fail(|path| Error::ChanceNode { path })),
            None => Ok(None),
        }
    }

    /// Scores a leaf, unless the table keeps scores and has this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(
        &mut self,
        position: &T::Position,
        outcome: Option<Outcome>,
        Context { ply, steps, .. }: Context,
    ) -> Result<Rank<T::Score>, Halted> {
        let mut leaf = None;
        if T::Table::KEYED && self.table.is_used_at(0) {
            leaf = T::Table::key(position).map(|key| Hash::of(key).for_leaf(outcome));
        }
        if let Some(value) = leaf.and_then(|leaf| self.table.probe_leaf(leaf, ply, &mut self.stats))
        {
            self.show(position, Fact::TableHit(Span { low: value, high: value }), steps);
            self.show_shortcut(position, Shortcut::Table, steps);
            return Ok(value);
        }
        self.stats.evaluations += 1;
        let reason = if outcome.is_some() { Shortcut::Ending } else { Shortcut::Horizon };
        self.show_shortcut(position, reason, steps);
        let Some(value) = static_value(self.evaluator, position, ply, outcome) else {
            return Err(self.fail(|path| Error::NotANumber { path }));
        };
        self.show(position, Fact::Evaluated(value), steps);
        if let Some(leaf) = leaf {
            self.table.store_leaf(leaf, ply, value);
        }
        Ok(value)
    }

    /// Adds to the range of a node's value what the endgame table knows, if there is one.
    #[inline(always)]
    pub fn with_endings(
        &mut self,
        position: &mut T::Position,
        known: Span<T::Score>,
        node: Context,
    ) -> Result<Span<T::Score>, Halted> {
        let table = self.settings.endings.filter(|_| node.steps.has(Step::Endings));
        let Some(span) = table.and_then(|table| table.span(position, node.ply)) else {
            return Ok(known);
        };
        self.verify_endings(position).map_err(|error| self.halt(error.into()))?;
        Ok(known.intersect(span))
    }

    /// Holds the endgame table against the game, at the first position of a search that it has.
    pub fn verify_endings(&mut self, position: &mut T::Position) -> Result<(), Error> {
        let table = self.unverified_endings.take();
        table.map_or(Ok(()), |table| table.verify(position, self.evaluator))
    }

    /// The node's value, if the evaluator's bounds, `known`, make searching `window` needless.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bounds_cutoff(
        &mut self,
        position: &T::Position,
        known: Span<T::Score>,
        window: Window<T::Score>,
        Context { depth, steps, .. }: Context,
    ) -> Result<Option<Rank<T::Score>>, Halted> {
        if known == Span::full() {
            return Ok(None);
        }
        let Some(value) = known.settles(window) else { return Ok(None) };
        if known.low > known.high {
            return Err(self.fail(|path| Error::InvalidBounds { path }));
        }
        if depth == 0 {
            self.stats.evaluations += 1;
            self.show(position, Fact::Evaluated(value), steps);
        } else if steps.has(Step::Minimax) {
            return Ok(None);
        }
        self.show_shortcut(position, Shortcut::Bounds, steps);
        Ok(Some(value))
    }

    /// Notes the move that led to a node at `ply`, whose moves are about to be searched.
    #[inline]
    pub fn extend_path(&mut self, stack: &mut Stack<T::Move>, ply: u16, arrival: &T::Move) {
        match self.path.get_mut(usize::from(ply).wrapping_sub(1)) {
            Some(stale) => stale.clone_from(arrival),
            None => self.lengthen_path(stack, arrival.clone()),
        }
    }

    /// Each pass starts with a short path, so this is also where a new depth is first reached.
    #[cold]
    #[inline(never)]
    fn lengthen_path(&mut self, stack: &mut Stack<T::Move>, arrival: T::Move) {
        stack[0].listing.moves.move_to_heap();
        self.path.push(arrival);
        self.stats.deepest_ply = self.stats.deepest_ply.max(self.path.len() as u16 + 1);
    }

    /// Makes a move, lets `search` value the child, and takes the move back. The window and the
    /// result are the mover's, and `search` gets and gives those of the child's player.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn after_move(
        &mut self,
        position: &mut T::Position,
        listed: &T::Move,
        window: Window<T::Score>,
        child: Context,
        search: impl FnOnce(
            &mut Self,
            &mut T::Position,
            &T::Move,
            Window<T::Score>,
        ) -> Searched<T::Score>,
    ) -> Searched<T::Score> {
        debug_assert!(window.alpha < window.beta, "an empty window: {window:?}");
        // A small move is copied into a register, where nothing that the game writes can change it.
        let is_small = size_of::<T::Move>() <= 8 && !std::mem::needs_drop::<T::Move>();
        let copy = is_small.then(|| listed.clone());
        let mv = copy.as_ref().unwrap_or(listed);
        let played = Played::make(self.evaluator, position, mv);
        let turn_passed = played.turn_passed;
        let window = if turn_passed { window.negated() } else { window };

        let nodes_before = self.stats.nodes;
        if child.steps.has(Step::Observer) {
            self.show_arrival(position, Some(listed), window, child);
        }
        // Unoptimised frames are several times as large, and `MAX_PLY` of them would overflow.
        #[cfg(all(debug_assertions, feature = "grow-stack", not(target_family = "wasm")))]
        let result = stacker::maybe_grow(128 << 10, 2 << 20, || search(self, position, mv, window));
        #[cfg(not(all(debug_assertions, feature = "grow-stack", not(target_family = "wasm"))))]
        let result = search(self, position, mv, window);
        let value = result.as_ref().ok().map(|result| result.value);
        debug_assert_eq!(value.is_none(), self.halt.is_some(), "a halt and its reason go together");
        debug_assert!(value.is_none_or(|value| value.finite().is_some()), "an infinite value");
        if child.steps.has(Step::Observer) {
            self.show_departure(position, value, window, self.stats.nodes == nodes_before);
        }

        played.take_back(self.evaluator, position, mv);
        match result {
            Ok(result) => Ok(Scored { value: result.value.across(turn_passed), ..result }),
            Err(Halted) => {
                self.unwind_through(listed);
                Err(Halted)
            }
        }
    }
}

/// What an observer is shown. Where `steps` are a constant without one, all this compiles to nothing.
impl<T: Types> Worker<'_, T> {
    #[inline(always)]
    pub fn observer(&mut self, steps: Steps) -> Option<&mut dyn Observer<T::Position, T::Score>> {
        if steps.has(Step::Observer) { Some(&mut **self.observer.as_mut()?) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show(&mut self, position: &T::Position, fact: Fact<T::Score>, steps: Steps) {
        if let Some(observer) = self.observer(steps) {
            observer.detail(position, &Detail(fact));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_shortcut(&mut self, position: &T::Position, shortcut: Shortcut, steps: Steps) {
        if let Some(observer) = self.observer(steps) {
            observer.shortcut(position, shortcut);
        }
    }

    /// The window with which the moves that follow are searched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_window(&mut self, position: &T::Position, window: Window<T::Score>, steps: Steps) {
        if steps.has(Step::Observer) {
            self.show(position, Fact::Window(as_shown(window, steps)), steps);
        }
    }

    #[inline(never)]
    pub fn show_arrival(
        &mut self,
        position: &T::Position,
        mv: Option<&T::Move>,
        window: Window<T::Score>,
        node: Context,
    ) {
        let (window, spent) = (as_shown(window, node.steps), self.stats.spent());
        if let Some(observer) = &mut self.observer {
            observer.enter(position, &Arrival { mv, depth: node.depth, window, spent });
        }
    }

    /// Shows how a node is left. `is_refused` says that a limit was reached on the very way in.
    #[inline(never)]
    pub fn show_departure(
        &mut self,
        position: &T::Position,
        result: Option<Rank<T::Score>>,
        window: Window<T::Score>,
        is_refused: bool,
    ) {
        if let Some(observer) = &mut self.observer {
            observer.leave(
                position,
                &Departure { result, is_refused, window, spent: self.stats.spent() },
            );
        }
    }
}

/// α and β, for the window that the search works with.
fn as_shown<S: Score>(window: Window<S>, steps: Steps) -> Window<S> {
    if steps.has(Step::Strict) { window.narrowed() } else { window }
}

/// The evaluator's word on a position, finished or not. `None` for NaN.
// Ranking each case apart takes fewer instructions at a leaf than `eval::static_value` does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn static_value<P: Position, E: Evaluator<P>>(
    evaluator: &mut E,
    position: &P,
    ply: u16,
    outcome: Option<Outcome>,
) -> Option<Rank<E::Score>> {
    match outcome {
        Some(outcome) => Rank::of(evaluator.terminal(position, outcome), ply),
        None => Rank::of_score(evaluator.evaluate(position)),
    }
}
