//! Asks a selective policy about one node and grants what it safely can, and tries the null move.
//!
//! A loss is real only if every move was searched and lost. So nothing is skipped while the best
//! move so far loses, and a node that is pruned gets a score. By induction, every win or loss that
//! a selective search returns is real, though there may be a quicker one.

use super::node::{Context, Step, search_again, search_child};
use super::picker::MovePicker;
use super::scored::{Best, Certainty, Halted, Scored};
use super::worker::{SPARE_FRAMES, Stack, Types, Worker, static_value};
use crate::engine::Played;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::move_list::MoveList;
use crate::observe::{Fact, Shortcut};
use crate::order::{ErasedWindow, Expected};
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value, holds_fractions};
use crate::select::{self, Inspector, Policy, Treatment};

/// A null move is searched this much less deeply than a real one, and one more every sixth ply.
const NULL_MOVE_REDUCTION: u16 = 2;
/// The typical gap is the mean of about this many of the latest.
const GAPS_REMEMBERED: f64 = 256.0;

/// What a worker keeps for selective search.
pub(super) struct Selection<M> {
    /// No extension takes a line beyond this ply.
    pub furthest_ply: u16,
    /// The ply just below the latest null move on the path, where no second one may follow.
    pub after_null_move: u16,
    /// The shallow searches that are under way, one within another.
    shallow_searches: u16,
    /// A running mean of how far scores lie from β, as a unit for margins, and the gaps in it.
    typical_gap: f64,
    gaps: f64,
    /// By ply, the noisy moves that the policy has asked for.
    noisy_moves: Vec<MoveList<M>>,
}

impl<M> Selection<M> {
    pub fn new() -> Self {
        Self {
            furthest_ply: 0,
            after_null_move: 0,
            shallow_searches: 0,
            typical_gap: 0.0,
            gaps: 0.0,
            noisy_moves: Vec::new(),
        }
    }
}

/// The depth to which a move's child is searched, and by how much less at the first try.
#[derive(Clone, Copy)]
pub(super) struct Depths {
    pub full: u16,
    pub reduction: u16,
}

/// A node's dealings with the policy, and what they have found out about it.
pub(super) struct Selector<S: Score> {
    node: Context,
    static_value: Option<Rank<S>>,
    horizon: Option<Horizon>,
    has_listed_noisy: bool,
    has_skipped: bool,
}

impl<S: Score> Selector<S> {
    #[inline]
    pub fn new(node: Context) -> Self {
        Self {
            node,
            static_value: None,
            horizon: None,
            has_listed_noisy: false,
            has_skipped: false,
        }
    }

    /// The node's result, if it is taken to need no search of its moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prune<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        window: Window<S>,
    ) -> Result<Option<Scored<S>>, Halted> {
        let Context { depth, steps, .. } = self.node;
        if steps.has(Step::AsksPolicy)
            && let Some(value) = self.settled_by_policy(worker, position, below, window)?
        {
            return Ok(Some(Scored::estimated(value)));
        }
        if depth < 2 || worker.settings.null_move.is_none() {
            return Ok(None);
        }
        self.try_null_move(worker, position, below, window.beta)
    }

    /// The node's own score if the policy takes that, or else its forecast if that decides the node.
    #[inline(never)]
    fn settled_by_policy<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        window: Window<S>,
    ) -> Result<Option<Rank<S>>, Halted> {
        let (settles, forecast) =
            self.ask(worker, position, Some(below), window, |policy, node| {
                if policy.settles(node) { (true, None) } else { (false, policy.forecast(node)) }
            })?;
        let (value, shortcut) = match forecast.and_then(|score| rank_of(score, f64::round)) {
            _ if settles => (self.static_value(worker, position)?, Shortcut::Policy),
            Some(value) if window.bound_of(value) != Bound::Exact => (value, Shortcut::Forecast),
            _ => return Ok(None),
        };
        worker.stats.settled_nodes += 1;
        worker.show_shortcut(position, shortcut, self.node.steps);
        Ok(Some(value))
    }

    /// Null-move pruning: a result of at least `beta`, if the player to move fails high even after passing.
    #[inline(never)]
    fn try_null_move<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: &mut Stack<T::Move>,
        beta: Rank<S>,
    ) -> Result<Option<Scored<S>>, Halted> {
        let Context { ply, depth, steps, .. } = self.node;
        // Passing says nothing about forced wins, so it is never asked about one.
        if ply == worker.selection.after_null_move || beta.is_win() || beta.previous().is_loss() {
            return Ok(None);
        }
        let Some(pass) = worker.settings.null_move.and_then(|null_move| null_move(position)) else {
            return Ok(None);
        };
        let static_eval = self.static_value(worker, position)?;
        if static_eval < beta {
            return Ok(None);
        }
        let depth = depth.saturating_sub(1 + NULL_MOVE_REDUCTION + depth / 6);
        let child = self.node.child(depth, Some(position.turn()));
        let earlier = std::mem::replace(&mut worker.selection.after_null_move, child.ply);
        let result = search_child(worker, position, below, &pass, Window::null_at(beta), child);
        worker.selection.after_null_move = earlier;
        let value = result?.value;
        if value < beta {
            return Ok(None);
        }
        worker.stats.null_move_cutoffs += 1;
        worker.show_shortcut(position, Shortcut::NullMove, steps);
        // A win after a pass is no win. β would do in its place, but a driver that steps from bound to
        // bound would then creep, by the smallest step that the score type has.
        Ok(Some(Scored::estimated(if value.is_win() { static_eval } else { value })))
    }

    /// How deeply to search the move that `picker` has just handed out, or `None` to skip it.
    /// `best` is the value of the best move so far.
    #[inline]
    pub fn depths<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        picker: &mut MovePicker<'_, T>,
        best: Rank<S>,
        open: Window<S>,
    ) -> Result<Option<Depths>, Halted> {
        let Context { ply, depth, steps, .. } = self.node;
        let mut depths = Depths { full: depth - 1, reduction: 0 };
        if !steps.has(Step::AsksPolicy) {
            return Ok(Some(depths));
        }
        let candidate = picker.candidate();
        match self
            .ask(worker, position, None, open, |policy, node| policy.treat(node, &candidate))?
        {
            Some(Treatment::Extend) if ply > 0 && ply + depth < worker.selection.furthest_ply => {
                worker.stats.extensions += 1;
                depths.full += 1;
            }
            Some(Treatment::Reduce(plies)) if picker.picked() > 1 => {
                depths.reduction = plies.min(depths.full);
            }
            Some(skip @ (Treatment::Skip | Treatment::SkipRest)) if !best.is_loss() => {
                worker.stats.skipped_moves +=
                    picker.skip(worker, skip == Treatment::SkipRest) as u64;
                self.has_skipped = true;
                return Ok(None);
            }
            _ => {}
        }
        Ok(Some(depths))
    }

    /// Makes the result of the node's moves allow for those that were skipped.
    #[inline]
    pub fn allow_for_skipped<M>(&self, best: &mut Best<'_, M, S>, window: Window<S>) {
        if self.has_skipped && best.bound != Bound::Lower {
            best.certainty = Certainty::ESTIMATED;
            // One of the skipped moves would have kept the score, more or less.
            let kept = self.static_value.map(|value| value.min(window.alpha));
            best.value = kept.map_or(best.value, |kept| best.value.max(kept));
        }
    }

    /// The node's score, which is worked out and counted once.
    fn static_value<T: Types<Score = S>>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &T::Position,
    ) -> Result<Rank<S>, Halted> {
        if let Some(value) = self.static_value {
            return Ok(value);
        }
        worker.stats.evaluations += 1;
        let Some(value) = static_value(worker.evaluator, position, self.node.ply, None) else {
            return Err(worker.fail(|path| Error::NotANumber { path }));
        };
        worker.show(position, Fact::Evaluated(value), self.node.steps);
        Ok(*self.static_value.insert(value))
    }

    #[inline(never)]
    fn ask<T: Types<Score = S>, R: Default>(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        below: Option<&mut Stack<T::Move>>,
        window: Window<S>,
        question: impl FnOnce(&dyn Policy<T::Position>, &mut select::PolicyNode<'_, T::Position>) -> R,
    ) -> Result<R, Halted> {
        let Some(policy) = worker.settings.policy else { return Ok(R::default()) };
        let Context { ply, depth, cut_node_player, .. } = self.node;
        let expected = Expected::of(cut_node_player, position.turn());
        let inspector = &mut Inspection { selector: self, worker, below, beta: window.beta };
        let window = ErasedWindow::of(window);
        let answer = question(
            policy,
            &mut select::PolicyNode { position, inspector, ply, depth, window, expected },
        );
        if worker.halt.is_some() { Err(Halted) } else { Ok(answer) }
    }
}

/// A policy's number as a score, made `whole` if scores are. `None` if no score is like it.
fn rank_of<S: Score>(number: f64, whole: fn(f64) -> f64) -> Option<Rank<S>> {
    let number = if holds_fractions::<S>() { number } else { whole(number) };
    Rank::of_score(num_traits::cast(number)?)
}

/// What a policy may find out about a node.
struct Inspection<'a, 'w, T: Types> {
    selector: &'a mut Selector<T::Score>,
    worker: &'a mut Worker<'w, T>,
    /// The stack for a shallow search, if one is allowed.
    below: Option<&'a mut Stack<T::Move>>,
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
        if is_new
            && let Value::Score(beta) = self.beta.to_float()
            && (score - beta).is_finite()
        {
            let Selection { typical_gap, gaps, .. } = &mut self.worker.selection;
            *gaps = (*gaps + 1.0).min(GAPS_REMEMBERED);
            *typical_gap += ((score - beta).abs() - *typical_gap) / *gaps;
        }
        Some(score)
    }

    fn typical_gap(&self) -> Option<f64> {
        Some(self.worker.selection.typical_gap).filter(|&gap| gap > 0.0)
    }

    fn noisy_moves(&mut self, position: &T::Position) -> &[T::Move] {
        if self.horizon(position) == Horizon::Quiet {
            return &[];
        }
        let Worker { selection: Selection { noisy_moves, .. }, evaluator, .. } = self.worker;
        let ply = usize::from(self.selector.node.ply);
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

    fn search(&mut self, position: &mut T::Position, depth: u16, goal: f64) -> Option<f64> {
        let (worker, node, below) = (&mut *self.worker, self.selector.node, self.below.as_mut()?);
        let is_nested_too_deeply = worker.selection.shallow_searches == SPARE_FRAMES;
        if !(1..node.depth).contains(&depth) || is_nested_too_deeply || worker.halt.is_some() {
            return None;
        }
        let window = Window::null_at(rank_of(goal, f64::ceil)?);
        worker.selection.shallow_searches += 1;
        let result = search_again(worker, position, below, window, Context { depth, ..node });
        worker.selection.shallow_searches -= 1;
        Some(match result.ok()?.value.to_float() {
            Value::Loss(_) => f64::NEG_INFINITY,
            Value::Score(score) => score,
            Value::Win(_) => f64::INFINITY,
        })
    }
}
