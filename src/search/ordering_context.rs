//! Calls an orderer, lends it the search's evaluator and table, and finds true values for the oracles.

use super::listing::out_of_memory;
use super::node::{Context, Step, search_child};
use super::probe::TableView;
use super::scored::Halted;
use super::worker::{NodeSettings, Stack, Types, Worker, new_stack, static_value};
use crate::engine::{Budget, Halt, Played};
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::limits::Limits;
use crate::order::{
    Candidates, Deferral, ErasedWindow, Expected, MoveOrderer, OrderingContext, PEEKS_AT_ONCE,
    Peek, Permutation, Site, Stored, Unordered, Wanted,
};
use crate::rank::{Rank, Span, Window};
use crate::score::Value;
use crate::table::{Hash, Keys, NoTable};

/// What an orderer is told when it is asked to arrange a node's moves.
pub(super) struct Request<'a, T: Types> {
    pub moves: &'a [T::Move],
    pub window: Window<T::Score>,
    pub table_move: Option<usize>,
    pub node: Context,
}

impl<T: Types> Request<'_, T> {
    #[inline]
    pub fn site<'p>(&self, position: &T::Position, path: &'p [T::Move]) -> Site<'p, T::Move> {
        Site {
            path: path.get(..self.node.ply.into()).unwrap_or_default(),
            depth: self.node.depth,
            table_move: self.table_move,
            window: ErasedWindow::of(self.window),
            expected: Expected::of(self.node.cut_node_player, position.turn()),
        }
    }

    /// Calls the orderer. If it is told how many moves were `taken` before, it may defer ranking all but
    /// a few more. The result is then the number of places that are decided.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ask(
        self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        order: &mut Permutation,
        taken: Option<usize>,
    ) -> Result<Option<usize>, Halted> {
        let mut context = LentEvaluator::<T> {
            evaluator: &mut *worker.evaluator,
            below,
            ply: self.node.ply,
            budget: &mut worker.budget,
            table: &worker.table,
            beta: self.window.beta,
            used_oracle: false,
            halt: None,
        };
        let candidates = &mut Candidates {
            site: self.site(position, &worker.path),
            position,
            moves: self.moves,
            order,
            context: &mut context,
            stats: &mut worker.stats,
            deferral: taken
                .map_or(Deferral::Refused, |taken| Deferral::Allowed { taken, promoted: 0 }),
        };
        if self.node.steps.has(Step::Uncounted) {
            candidates.rank_for_uncounted_work();
        } else if let Some(orderer) = &mut worker.orderer {
            orderer.order(candidates);
        }
        let deferred = match candidates.deferral {
            Deferral::Taken(untried) => taken.map(|taken| taken + untried),
            _ => None,
        };
        if context.used_oracle {
            worker.stats.used_oracle = true;
        }
        if let Some(why) = context.halt {
            return Err(worker.halt(why));
        }
        if order.take_overflow(self.moves.len()) {
            return Err(worker.fail(out_of_memory));
        }
        Ok(deferred)
    }

    /// Calls the orderer again. The first `taken` moves have had their turn, and stay first whatever it says.
    #[inline(never)]
    pub fn ask_again(
        self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        order: &mut Permutation,
        taken: usize,
    ) -> Result<Option<usize>, Halted> {
        let count = self.moves.len();
        order.reopen(taken);
        let deferred = self.ask(worker, position, below, order, Some(taken))?;
        order.restore_taken(count);
        Ok(deferred)
    }
}

/// What an orderer may use to judge the moves of a node at `ply`.
struct LentEvaluator<'a, 'limits, T: Types> {
    pub evaluator: &'a mut T::Evaluator,
    /// The stack of the children.
    pub below: &'a mut Stack<T::Move>,
    pub ply: u16,
    pub budget: &'a mut Budget<'limits>,
    pub table: &'a TableView<'limits>,
    pub beta: Rank<T::Score>,
    pub used_oracle: bool,
    /// Why the search must halt once the orderer has returned, if it must.
    pub halt: Option<Halt>,
}

impl<T: Types> OrderingContext<T::Position> for LentEvaluator<'_, '_, T> {
    fn goes_on(&mut self) -> bool {
        if let (Err(stop), None) = (self.budget.check_time(), &self.halt) {
            self.halt = Some(Halt::Stopped(stop));
        }
        self.halt.is_none()
    }

    fn lend_limits(&mut self, search: &mut dyn FnMut(Limits) -> u64) {
        self.halt = self.budget.lend(search).err().map(Halt::Stopped);
    }

    fn evaluate(&mut self, position: &mut T::Position, mv: &T::Move) -> (i64, Value<f64>) {
        let ply = self.ply + 1;
        let played = Played::make(self.evaluator, position, mv);
        let outcome = position.outcome();
        let known = if outcome.is_some() {
            Span::full()
        } else {
            self.evaluator.bounds(position).span(ply)
        };
        let value = static_value(self.evaluator, position, ply, outcome);
        let value = value.map(|value| known.clamp(value).across(played.turn_passed));
        played.take_back(self.evaluator, position, mv);
        if value.is_none() {
            let path = vec![format!("{mv:?}")];
            self.halt = Some(Error::NotANumber { path }.into());
        }
        let value = value.unwrap_or(Rank::zero());
        (value.level(), value.to_float())
    }

    fn search(
        &mut self,
        position: &mut T::Position,
        mv: &T::Move,
        path: &[T::Move],
        depth: u16,
    ) -> i64 {
        if self.halt.is_some() {
            return 0;
        }
        self.used_oracle = true;
        let settings = NodeSettings { is_pvs: true, ..NodeSettings::UNCOUNTED };
        let child =
            Context { ply: self.ply + 1, depth, cut_node_player: None, steps: settings.steps };
        let budget = self.budget.with_nodes(self.budget.oracle_nodes);
        let mut oracle = Worker::<T>::new(self.evaluator, settings, TableView::NONE, budget);
        oracle.path = path.to_vec();
        let result = search_child(&mut oracle, position, self.below, mv, Window::full(), child);
        self.budget.oracle_nodes -= oracle.stats.nodes;
        self.halt = oracle.halt;
        result.map_or(0, |result| result.value.level())
    }

    fn peek(
        &mut self,
        position: &mut T::Position,
        moves: &[&T::Move],
        depth: u16,
        wanted: Wanted,
        peeks: &mut [Peek],
    ) {
        let (mover, ply) = (position.turn(), self.ply + 1);
        let asks_table = wanted.table && self.table.is_used_at(depth);
        let mut hashes = [None; PEEKS_AT_ONCE];
        for ((mv, peek), hash) in moves.iter().zip(&mut *peeks).zip(&mut hashes) {
            // An incremental evaluator must follow the move only if it is asked about the replies.
            if wanted.replies {
                self.evaluator.push(position, mv);
            }
            let undo = position.make(mv);
            *peek = Peek { keeps_turn: position.turn() == mover, ..Peek::default() };
            let key = asks_table.then(|| T::Table::key(position)).flatten();
            *hash = key.map(|key| match depth {
                0 => Hash::of(key).for_leaf(position.outcome()),
                _ => Hash::of(self.table.with_past(key, position, ply)),
            });
            hash.iter().for_each(|&hash| self.table.prefetch(hash));
            if wanted.replies {
                let replies = &mut self.below[0].listing.moves;
                replies.clear();
                if position.outcome().is_none() {
                    self.evaluator.relevant_moves(position, replies);
                }
                peek.replies = Some(replies.len() as u32);
            }
            position.unmake(mv, undo);
            if wanted.replies {
                self.evaluator.pop(position, mv);
            }
        }
        if !asks_table {
            return;
        }
        let keeps_leaves = depth > 0 && self.table.is_used_at(0);
        for (peek, hash) in peeks.iter_mut().zip(hashes) {
            let Some(hash) = hash else { continue };
            // A child that was never searched may have been a leaf in an earlier iteration.
            let as_leaf = || self.table.entry_with_cost(hash.for_leaf(None));
            let found =
                self.table.entry_with_cost(hash).or_else(|| keeps_leaves.then(as_leaf).flatten());
            let Some((entry, nodes)) = found else { continue };

            let known = self.table.read(hash, &entry, ply, depth).known;
            let (least, bound) = if peek.keeps_turn {
                (known.low, entry.bound)
            } else {
                (-known.high, entry.bound.flipped())
            };
            let value = entry.value.delayed(ply.into()).across(!peek.keeps_turn).to_float();
            peek.cuts_off = least >= self.beta && (depth == 0 || entry.depth > 0);
            peek.stored = Some(Stored { value, bound, depth: entry.depth, nodes });
        }
    }

    fn noisy_moves(&mut self, position: &T::Position) -> &[T::Move] {
        let noisy = &mut self.below[0].listing.moves;
        noisy.clear();
        if self.evaluator.horizon(position) != Horizon::Quiet {
            self.evaluator.noisy_moves(position, noisy);
        }
        noisy
    }
}

/// Lends an evaluator as a search does to the orderer of a node at `ply`, with no limit.
pub(crate) fn lend_evaluator<P: Position, E: Evaluator<P>>(
    evaluator: &mut E,
    ply: usize,
    order: impl FnOnce(&mut dyn OrderingContext<P>),
) {
    order(&mut LentEvaluator::<(P, E, Unordered, NoTable)> {
        evaluator,
        below: &mut new_stack()[ply + 1..],
        ply: ply as u16,
        budget: &mut Budget::new(&Limits::new()),
        table: &TableView::NONE,
        beta: Rank::infinity(),
        used_oracle: false,
        halt: None,
    });
}
