//! Asks a selective policy about one node, and grants what it safely can.
//!
//! A loss is real only if every move was searched and lost. So nothing is skipped while the best
//! move so far loses, and a node that is settled gets a score. By induction, every win or loss that
//! a selective search returns is real, though there may be a quicker one.

use super::appraiser::{Played, static_value};
use super::picker::MovePicker;
use super::scored::{Best, Certainty, Halted, Scored};
use super::worker::{Types, Worker};
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::move_list::MoveList;
use crate::observe::{Fact, Observer, Shortcut};
use crate::order::{Expected, Window};
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score, Value};
use crate::select::{self, Candidate, Inspector, Policy, Treatment};

/// The depth to which a move's child is searched, and by how much less at the first try.
#[derive(Clone, Copy)]
pub(super) struct Depths {
    pub full: u16,
    pub reduction: u16,
}

/// A node's dealings with the policy, and what they have found out about it.
pub(super) struct Selector<S: Score> {
    /// Whether the policy has a say at this node.
    pub is_active: bool,
    ply: u16,
    depth: u16,
    expected: Expected,
    static_value: Option<Rank<S>>,
    horizon: Option<Horizon>,
    has_listed_noisy: bool,
    has_skipped: bool,
}

impl<S: Score> Selector<S> {
    #[inline]
    pub fn new(is_active: bool, (ply, depth): (u16, u16), expected: Expected) -> Self {
        Self {
            is_active,
            ply,
            depth,
            expected,
            static_value: None,
            horizon: None,
            has_listed_noisy: false,
            has_skipped: false,
        }
    }

    /// The node's score, which is worked out and counted once.
    pub fn static_value<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
    ) -> Result<Rank<S>, Halted> {
        if self.static_value.is_none() {
            worker.stats.evaluations += 1;
            self.static_value = static_value(worker.evaluator, position, self.ply, None);
            self.static_value
                .iter()
                .for_each(|&value| worker.show(position, Fact::Evaluated(value)));
        }
        self.static_value.ok_or_else(|| worker.fail(|path| Error::NotANumber { path }))
    }

    /// The node's result, if the policy settles it.
    #[inline(never)]
    pub fn settle<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        window: Span<S>,
    ) -> Result<Option<Scored<S>>, Halted> {
        if !self.ask(worker, position, window, |policy, node| policy.settles(node))? {
            return Ok(None);
        }
        let value = self.static_value(worker, position)?;
        worker.stats.settled_nodes += 1;
        worker.observer.shortcut(position, Shortcut::Policy);
        Ok(Some(Scored::estimated(value)))
    }

    /// How deeply to search the move that `picker` has just handed out, or `None` to skip it.
    /// `best` is the value of the best move so far.
    #[inline]
    pub fn depths<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        picker: &mut MovePicker<'_, T>,
        (best, open): (Rank<S>, Span<S>),
    ) -> Result<Option<Depths>, Halted> {
        let usual = Depths { full: self.depth - 1, reduction: 0 };
        if !self.is_active {
            return Ok(Some(usual));
        }
        let (treatment, full) = self.treat(worker, position, &picker.candidate(), open)?;
        Ok(match treatment {
            Treatment::Reduce(plies) if picker.picked() > 1 => {
                Some(Depths { reduction: plies.min(full), ..usual })
            }
            Treatment::Skip | Treatment::SkipRest if !best.is_loss() => {
                worker.stats.skipped_moves += picker.skip(treatment == Treatment::SkipRest) as u64;
                self.has_skipped = true;
                None
            }
            _ => Some(Depths { full, ..usual }),
        })
    }

    /// The policy's word on a move, and the full depth of its child.
    #[inline(never)]
    pub fn treat<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        candidate: &Candidate<'_, T::Move>,
        open: Span<S>,
    ) -> Result<(Treatment, u16), Halted> {
        let treatment =
            self.ask(worker, position, open, |policy, node| policy.treat(node, candidate))?;
        let treatment = treatment.unwrap_or(Treatment::Usual);
        let extends = treatment == Treatment::Extend
            && self.ply > 0
            && self.ply + self.depth < worker.furthest_ply;
        worker.stats.extensions += u64::from(extends);
        Ok((treatment, self.depth - 1 + u16::from(extends)))
    }

    /// Makes the result of the node's moves allow for those that were skipped.
    #[inline]
    pub fn allow_for_skipped(&self, best: &mut Best<S>, window: Span<S>) {
        if self.has_skipped && best.bound != Bound::Lower {
            best.certainty = Certainty::ESTIMATED;
            // One of them would have kept the score, more or less.
            let kept = self.static_value.map(|value| value.min(window.low));
            best.value = kept.map_or(best.value, |kept| best.value.max(kept));
        }
    }

    #[inline]
    fn ask<T: Types<Score = S>, R: Default>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        window: Span<S>,
        question: impl FnOnce(&dyn Policy<T::Position>, &mut select::Node<'_, T::Position>) -> R,
    ) -> Result<R, Halted> {
        let Some(policy) = worker.options.policy.filter(|_| self.is_active) else {
            return Ok(R::default());
        };
        let Self { ply, depth, expected, .. } = *self;
        let (inspector, window) =
            (&mut Inspection { selector: self, worker, beta: window.high }, Window::of(window));
        let answer = question(
            policy,
            &mut select::Node { position, inspector, ply, depth, window, expected },
        );
        if worker.halt.is_some() { Err(Halted) } else { Ok(answer) }
    }
}

struct Inspection<'a, 'w, T: Types> {
    selector: &'a mut Selector<T::Score>,
    worker: &'a mut Worker<'w, T>,
    beta: Rank<T::Score>,
}

impl<T: Types> Inspection<'_, '_, T> {
    fn horizon(&mut self, position: &T::Position) -> Horizon {
        *self.selector.horizon.get_or_insert_with(|| self.worker.evaluator.horizon(position))
    }
}

impl<T: Types> Inspector<T::Position> for Inspection<'_, '_, T> {
    fn static_value(&mut self, position: &T::Position) -> Option<f64> {
        if self.horizon(position) == Horizon::MustMove {
            return None;
        }
        let is_new = self.selector.static_value.is_none();
        let Value::Score(score) =
            self.selector.static_value(self.worker, position).ok()?.to_float()
        else {
            return None;
        };
        if is_new && let Value::Score(beta) = self.beta.to_float() {
            self.worker.typical_gap.add(score - beta);
        }
        Some(score)
    }

    fn typical_gap(&self) -> Option<f64> {
        self.worker.typical_gap.get()
    }

    fn noisy_moves(&mut self, position: &T::Position) -> &[T::Move] {
        if self.horizon(position) == Horizon::Quiet {
            return &[];
        }
        let Worker { noisy_moves, evaluator, .. } = self.worker;
        let ply = usize::from(self.selector.ply);
        if noisy_moves.len() <= ply {
            noisy_moves.resize_with(ply + 1, MoveList::new);
        }
        if !std::mem::replace(&mut self.selector.has_listed_noisy, true) {
            noisy_moves[ply].clear();
            evaluator.noisy_moves(position, &mut noisy_moves[ply]);
        }
        &noisy_moves[ply]
    }

    fn must_move_after(&mut self, position: &mut T::Position, mv: &T::Move) -> bool {
        let evaluator = &mut *self.worker.evaluator;
        self.worker.stats.peeks += 1;
        let played = Played::make(evaluator, position, mv);
        // A move that ends the game is as forcing as any.
        let is_forcing =
            position.outcome().is_some() || evaluator.horizon(position) == Horizon::MustMove;
        played.take_back(evaluator, position, mv);
        is_forcing
    }
}
