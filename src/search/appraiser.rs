//! The search's evaluator: keeping it in step with the position, and lending it to an orderer.

use super::probe::TableView;
use super::scored::Halt;
use super::stack::{Stack, ply_of};
use crate::engine::Budget;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Outcome, Position};
use crate::order::{Appraiser, PEEKS_AT_ONCE, Peek, Stored};
use crate::rank::{Rank, Span};
use crate::score::{Score, Value};
use crate::table::Hash;

/// A move that has been made, for the position and the evaluator alike.
pub(super) struct Played<P: Position> {
    undo: P::Undo,
    /// Whether values change sign across it. They do not across an extra turn.
    pub turn_passed: bool,
}

impl<P: Position> Played<P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make(evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) -> Self {
        let mover = position.turn();
        evaluator.push(position, mv);
        let undo = position.make(mv);
        Self { undo, turn_passed: position.turn() != mover }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_back(self, evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) {
        position.unmake(mv, self.undo);
        evaluator.pop(position, mv);
    }
}

/// Carries a value across a move, in either direction.
#[inline]
pub(super) fn across<S: Score>(turn_passed: bool, value: Rank<S>) -> Rank<S> {
    if turn_passed { -value } else { value }
}

/// The evaluator's word on a position, finished or not. `None` for NaN.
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

/// Finds a move's true value, given the path to it and the depth below it. That takes a search,
/// which in turn orders moves, so it is handed down from above as a function.
pub(super) type Oracle<P, E> = fn(
    &mut LentEvaluator<'_, '_, P, E>,
    &mut P,
    &[<P as Position>::Move],
    &<P as Position>::Move,
    u16,
) -> Option<Rank<<E as Evaluator<P>>::Score>>;

/// What an orderer may use to judge the moves of one node.
pub(super) struct LentEvaluator<'a, 'limits, P: Position, E: Evaluator<P>> {
    pub evaluator: &'a mut E,
    /// The stack of the children.
    pub below: &'a mut Stack<P::Move>,
    pub budget: &'a mut Budget<'limits>,
    pub oracle: Oracle<P, E>,
    pub table: &'a TableView<'limits>,
    pub key: fn(&P) -> Option<u64>,
    pub beta: Rank<E::Score>,
    pub used_oracle: bool,
    /// Set if an appraisal was broken off. The search halts once the orderer has returned.
    pub halt: Option<Box<Halt<E::Score>>>,
}

impl<P: Position, E: Evaluator<P>> Appraiser<P> for LentEvaluator<'_, '_, P, E> {
    fn goes_on(&mut self) -> bool {
        if let (Err(stop), None) = (self.budget.check_time(), &self.halt) {
            self.halt = Some(Box::new(Halt::Stopped(stop)));
        }
        self.halt.is_none()
    }

    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> (i64, Value<f64>) {
        let ply = ply_of(self.below);
        let played = Played::make(self.evaluator, position, mv);
        let outcome = position.outcome();
        let known = if outcome.is_some() {
            Span::full()
        } else {
            self.evaluator.bounds(position).span(ply)
        };
        let value = static_value(self.evaluator, position, ply, outcome);
        let value = value.map(|value| across(played.turn_passed, known.clamp(value)));
        played.take_back(self.evaluator, position, mv);
        if value.is_none() {
            let path = vec![format!("{mv:?}")];
            self.halt = Some(Box::new(Halt::Failed(Error::NotANumber { path })));
        }
        let value = value.unwrap_or(Rank::zero());
        (value.level(), value.to_float())
    }

    fn search(&mut self, position: &mut P, mv: &P::Move, path: &[P::Move], depth: u16) -> i64 {
        if self.halt.is_some() {
            return 0;
        }
        self.used_oracle = true;
        (self.oracle)(self, position, path, mv, depth).map_or(0, Rank::level)
    }

    fn peek(&mut self, position: &mut P, moves: &[&P::Move], depth: u16, peeks: &mut [Peek]) {
        let (mover, ply) = (position.turn(), ply_of(self.below));
        let mut hashes = [None; PEEKS_AT_ONCE];
        for ((mv, peek), hash) in moves.iter().zip(&mut *peeks).zip(&mut hashes) {
            let undo = position.make(mv);
            *peek = Peek { keeps_turn: position.turn() == mover, ..Peek::default() };
            let key = self.table.is_used_at(depth).then(|| (self.key)(position)).flatten();
            *hash = key.map(|key| match depth {
                0 => Hash::of(key).for_leaf(position.outcome()),
                _ => Hash::of(self.table.with_past(key, position, ply)),
            });
            position.unmake(mv, undo);
            hash.iter().for_each(|&hash| self.table.prefetch(hash));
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
            let (least, bound) = match peek.keeps_turn {
                true => (known.low, entry.bound),
                false => (-known.high, entry.bound.flipped()),
            };
            let value = across(!peek.keeps_turn, entry.value.delayed(ply.into())).to_float();
            peek.cuts_off = least >= self.beta && (depth == 0 || entry.depth > 0);
            peek.stored = Some(Stored { value, bound, depth: entry.depth, nodes });
        }
    }
}
