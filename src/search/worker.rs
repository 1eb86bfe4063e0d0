//! The state of one thread's search, and the steps that need no recursion: counting a node,
//! evaluating it, and making a move.
//!
//! Leaves are most of a tree, so all that a leaf needs is inlined into its parent's loop. Debug
//! builds inline nothing, which keeps their stack frames small.

use super::appraiser::{Oracle, Played, across, static_value};
use super::keys::Keys;
use super::options::Options;
use super::past::PathUse;
use super::probe::TableView;
use super::scored::{Halt, Halted, Scored, Searched};
use super::settings::{Algorithm, Settings};
use super::stack::{Stack, ply_of};
use super::threads::{NODES_BETWEEN_POLLS, Thread};
pub(super) use super::types::Types;
use super::typical_gap::TypicalGap;
use crate::engine::{Budget, Limits};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Outcome, Player, Position};
use crate::move_list::MoveList;
use crate::observe::{Arrival, Departure, Detail, Fact, Observer, Shortcut, Stats};
use crate::order::{Expected, MoveOrderer};
use crate::rank::{Rank, Span};
use crate::table::Hash;

/// A helper hands in its counts when it has this many nodes, and at the end of each pass.
const NODES_BETWEEN_REPORTS: u64 = 1 << 16;

/// The main search of a child, given its stack, the move, the depth and the window. Steps that
/// recurse get it as a function, so that they need not import the node that calls them.
pub(super) type SearchChild<T> = fn(
    &mut Worker<'_, T>,
    &mut <T as Types>::Position,
    &mut Stack<<T as Types>::Move>,
    &<T as Types>::Move,
    u16,
    Span<<T as Types>::Score>,
) -> Searched<<T as Types>::Score>;

pub(super) struct Worker<'a, T: Types> {
    pub evaluator: &'a mut T::Evaluator,
    pub orderer: &'a mut T::Orderer,
    pub observer: T::Observer,
    pub options: Options<'a, T::Position>,
    pub table: TableView<'a>,
    pub budget: Budget<'a>,
    pub oracle: Oracle<T::Position, T::Evaluator>,
    /// `None` unless the search is parallel.
    pub thread: Option<Thread<'a, T::Score>>,
    pub stats: Stats,
    /// The nodes of the counts that have been taken.
    nodes_taken: u64,
    /// The value of `stats.nodes` at which the limits are next polled.
    next_poll: u64,
    /// The moves from the root to the node whose moves are being searched, and then stale ones.
    pub path: Vec<T::Move>,
    /// Who is expected to cut off at the node that is entered next. `None` for a PV node.
    pub favourite: Option<Player>,
    /// The ply just below the latest null move on the path, where no second one may follow.
    pub after_null_move: u16,
    /// A cycle is a draw at once only if it starts at this ply or later.
    pub cycles_from: u16,
    pub path_use: PathUse,
    /// No extension takes a line beyond this ply.
    pub furthest_ply: u16,
    pub typical_gap: TypicalGap,
    /// By ply, the noisy moves that a selective policy has asked for.
    pub noisy_moves: Vec<MoveList<T::Move>>,
    /// Whether the node just entered listed its moves to find its outcome.
    pub has_listed: bool,
    /// The moves that the root may choose from, if the limits or multi-PV need them listed.
    pub allowed_moves: Vec<T::Move>,
    /// The place among those of the latest best one. It stands in for the table's move.
    pub best_allowed: Option<usize>,
    /// The best root move of the pass in progress, once one has beaten α.
    pub best_so_far: Option<(T::Move, Rank<T::Score>)>,
    /// Why the search is unwinding, while it is.
    pub halt: Option<Halt<T::Score>>,
}

impl<'a, T: Types> Worker<'a, T> {
    pub fn new(
        (evaluator, orderer, observer): (&'a mut T::Evaluator, &'a mut T::Orderer, T::Observer),
        options: Options<'a, T::Position>,
        table: TableView<'a>,
        budget: Budget<'a>,
        oracle: Oracle<T::Position, T::Evaluator>,
    ) -> Self {
        Self {
            evaluator,
            orderer,
            observer,
            options,
            table,
            budget,
            oracle,
            thread: None,
            stats: Stats::default(),
            nodes_taken: 0,
            next_poll: 0,
            path: Vec::new(),
            favourite: None,
            after_null_move: 0,
            cycles_from: 0,
            path_use: PathUse::NONE,
            furthest_ply: 0,
            typical_gap: TypicalGap::default(),
            noisy_moves: Vec::new(),
            has_listed: false,
            allowed_moves: Vec::new(),
            best_allowed: None,
            best_so_far: None,
            halt: None,
        }
    }

    /// Readies the evaluator, the orderer and the root's moves for a search of `root`.
    pub fn start(
        &mut self,
        root: &T::Position,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<(), Error> {
        if root.outcome().is_none() && root.is_chance() {
            return Err(Error::ChanceNode { path: Vec::new() });
        }
        self.evaluator.set_root(root);
        self.orderer.search_start(root);
        if limits.restricts_root() || settings.multi_pv > 1 {
            self.allowed_moves = limits.allowed_moves(root)?;
        }
        Ok(())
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
        if let Some(thread) = self.thread.as_mut().filter(|_| T::Table::KEYED) {
            let (shared, is_main) = (thread.shared, thread.is_main);
            thread.poll(&self.table).map_err(|why| self.halt(why))?;
            if !is_main && self.stats.nodes >= NODES_BETWEEN_REPORTS {
                shared.hand_in(&self.take_stats());
            }
            most = most.min(NODES_BETWEEN_POLLS);
        }
        let granted = self.budget.poll(most).map_err(|stop| self.halt(Halt::Stopped(stop)))?;
        self.next_poll = self.stats.nodes.saturating_add(granted);
        Ok(())
    }

    /// The difference between two readings is what a subtree cost.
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
    pub fn halt(&mut self, why: Halt<T::Score>) -> Halted {
        self.halt = Some(why);
        Halted
    }

    /// Halts with a fault of the current node. Its path is filled in as the search unwinds.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, fault: fn(Vec<String>) -> Error) -> Halted {
        self.halt(Halt::Failed(fault(Vec::new())))
    }

    /// Halts at a chance node, whose outcomes must not be taken for choices.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refuse_chance(&mut self, position: &T::Position) -> Result<(), Halted> {
        if position.is_chance() {
            Err(self.fail(|path| Error::ChanceNode { path }))
        } else {
            Ok(())
        }
    }

    /// Adds a move to the path of the fault that is unwinding the search, if it is a fault.
    #[cold]
    #[inline(never)]
    pub fn unwind_through(&mut self, mv: &T::Move) {
        if let Some(Halt::Failed(error)) = &mut self.halt {
            error.prepend(mv);
        }
    }

    /// The result of a finished game, given its `outcome` by the rules.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ending(
        &mut self,
        position: &T::Position,
        ply: u16,
        outcome: Option<Outcome>,
    ) -> Result<Option<Scored<T::Score>>, Halted> {
        // Minimax plays a repetition out, so an exact search must too. A pass is no part of a cycle.
        let first = self.cycles_from.max(self.after_null_move);
        let longest_cycle = if self.options.is_exact() { 0 } else { ply.saturating_sub(first) };
        match self.path_use.judge(position, outcome, ply, longest_cycle) {
            Some(outcome) => {
                Ok(Some(Scored::proven(self.evaluate(position, ply, Some(outcome))?)))
            }
            None => self.refuse_chance(position).map(|()| None),
        }
    }

    /// Scores a leaf, unless the table keeps scores and has this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(
        &mut self,
        position: &T::Position,
        ply: u16,
        outcome: Option<Outcome>,
    ) -> Result<Rank<T::Score>, Halted> {
        let key = (T::Table::KEYED && self.table.is_used_at(0)).then(|| T::Table::key(position));
        let leaf = key.flatten().map(|key| Hash::of(key).for_leaf(outcome));
        if let Some(value) = leaf.and_then(|leaf| self.table.probe_leaf(leaf, ply, &mut self.stats))
        {
            self.show(position, Fact::TableHit(Span { low: value, high: value }));
            self.observer.shortcut(position, Shortcut::Table);
            return Ok(value);
        }
        self.stats.evaluations += 1;
        let reason = if outcome.is_some() { Shortcut::Ending } else { Shortcut::Horizon };
        self.observer.shortcut(position, reason);
        let Some(value) = static_value(self.evaluator, position, ply, outcome) else {
            return Err(self.fail(|path| Error::NotANumber { path }));
        };
        self.show(position, Fact::Evaluated(value));
        if let Some(leaf) = leaf {
            self.table.store_leaf(leaf, ply, value);
        }
        Ok(value)
    }

    /// The node's value, if the evaluator's bounds, `known`, make searching `window` needless.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bounds_cutoff(
        &mut self,
        position: &T::Position,
        known: Span<T::Score>,
        depth: u16,
        window: Span<T::Score>,
    ) -> Result<Option<Rank<T::Score>>, Halted> {
        let Some(value) = (known != Span::full()).then(|| known.settles(window)).flatten() else {
            return Ok(None);
        };
        if known.low > known.high {
            return Err(self.fail(|path| Error::InvalidBounds { path }));
        }
        if depth > 0 && self.options.algorithm == Algorithm::Minimax {
            return Ok(None);
        }
        if depth == 0 {
            self.stats.evaluations += 1;
            self.show(position, Fact::Evaluated(value));
        }
        self.observer.shortcut(position, Shortcut::Bounds);
        Ok(Some(value))
    }

    /// Tells the observer of a small step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show(&mut self, position: &T::Position, fact: Fact<T::Score>) {
        self.observer.detail(position, &Detail(fact));
    }

    /// Tells the observer the window with which the moves that follow are searched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_window(&mut self, position: &T::Position, window: Span<T::Score>) {
        self.show(position, Fact::Window(self.options.shown(window)));
    }

    /// What is expected of the node just entered.
    #[inline]
    pub fn expected(&self, position: &T::Position) -> Expected {
        Expected::of(self.favourite, position.turn())
    }

    /// Notes the move that led to a node whose moves are about to be searched.
    #[inline]
    pub fn extend_path(&mut self, stack: &mut Stack<T::Move>, arrival: &T::Move) {
        match self.path.get_mut(usize::from(ply_of(stack)).wrapping_sub(1)) {
            Some(stale) => stale.clone_from(arrival),
            None => self.lengthen_path(stack, arrival.clone()),
        }
    }

    /// Each pass starts with a short path, so this is also where a new depth is first reached.
    #[cold]
    #[inline(never)]
    fn lengthen_path(&mut self, stack: &mut Stack<T::Move>, arrival: T::Move) {
        stack[0].moves.move_to_heap();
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
        depth: u16,
        window: Span<T::Score>,
        search: impl FnOnce(&mut Self, &mut T::Position, &T::Move, Span<T::Score>) -> Searched<T::Score>,
    ) -> Searched<T::Score> {
        debug_assert!(window.low < window.high, "an empty window: {window:?}");
        // A small move is copied into a register, where nothing that the game writes can change it.
        let is_small = size_of::<T::Move>() <= 8 && !std::mem::needs_drop::<T::Move>();
        let copy = is_small.then(|| listed.clone());
        let mv = copy.as_ref().unwrap_or(listed);
        let played = Played::make(self.evaluator, position, mv);
        let turn_passed = played.turn_passed;
        let window = if turn_passed { window.flipped() } else { window };

        let nodes_before = self.stats.nodes;
        let (spent, shown) = (self.stats.spent(), self.options.shown(window));
        self.observer.enter(position, &Arrival { mv: Some(mv), depth, window: shown, spent });
        // Unoptimised frames are several times as large, and `MAX_PLY` of them would overflow.
        #[cfg(all(debug_assertions, not(target_family = "wasm")))]
        let result = stacker::maybe_grow(128 << 10, 2 << 20, || search(self, position, mv, window));
        #[cfg(any(not(debug_assertions), target_family = "wasm"))]
        let result = search(self, position, mv, window);
        let value = result.as_ref().ok().map(|result| result.value);
        debug_assert_eq!(value.is_none(), self.halt.is_some(), "a halt and its reason go together");
        debug_assert!(value.is_none_or(|value| value.finite().is_some()), "an infinite value");
        let (spent, is_refused) = (self.stats.spent(), self.stats.nodes == nodes_before);
        self.observer.leave(position, &Departure { result: value, is_refused, window, spent });

        played.take_back(self.evaluator, position, mv);
        match result {
            Ok(result) => Ok(Scored { value: across(turn_passed, result.value), ..result }),
            Err(Halted) => {
                self.unwind_through(listed);
                Err(Halted)
            }
        }
    }
}
