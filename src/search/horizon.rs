//! Where the search stops short: scoring a leaf, quiescence, and null-move pruning.

use super::TableUse;
use super::kernel::{Frame, Halted, Kernel, Searched, ply_of};
use super::negamax::NOISY;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::{Outcome, Position};
use crate::observe::{Observer, Shortcut};
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span};

/// A null move is searched this much less deeply than a real one, and one more every sixth ply.
const NULL_MOVE_REDUCTION: u16 = 2;

/// The evaluator's word on a position, finished or not. `None` for NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn static_rank<P: Position, E: Evaluator<P>>(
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

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    /// Scores a position, unless the table keeps scores and has this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn score(
        &mut self,
        position: &P,
        ply: u16,
        outcome: Option<Outcome>,
    ) -> Searched<E::Score> {
        let keeps_scores = T::KEYED && self.plan.table_from_depth == 0;
        if keeps_scores && let Some(value) = self.recall_score(position, ply) {
            self.observer.shortcut(position, Shortcut::Table);
            return Ok(value);
        }
        self.stats.evaluations += 1;
        self.observer.shortcut(
            position,
            if outcome.is_some() { Shortcut::Ending } else { Shortcut::Horizon },
        );
        let Some(value) = static_rank(self.evaluator, position, ply, outcome) else {
            return Err(self.fail(|path| Error::NotANumber { path }));
        };
        if keeps_scores {
            self.remember_score(position, ply, value);
        }
        Ok(value)
    }

    /// An unfinished position with no depth left, whose value lies in `known`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn horizon(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        window: Span<E::Score>,
        known: Span<E::Score>,
    ) -> Searched<E::Score> {
        self.estimated = true;
        let horizon = self.evaluator.horizon(position);
        if horizon == Horizon::Quiet || frames.len() == 1 {
            return Ok(known.clamp(self.score(position, ply_of(frames), None)?));
        }
        self.quiesce(position, frames, window, known, horizon)
    }

    /// Searches the noisy moves. Standing pat is one more lower bound.
    #[inline(never)]
    fn quiesce(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        window: Span<E::Score>,
        mut known: Span<E::Score>,
        horizon: Horizon,
    ) -> Searched<E::Score> {
        if horizon == Horizon::StandPat {
            known.low = known.clamp(self.score(position, ply_of(frames), None)?);
            if known.settles(window).is_some() {
                return Ok(known.low);
            }
        }
        frames[0].moves.clear();
        self.evaluator.noisy_moves(position, &mut frames[0].moves);
        if horizon == Horizon::StandPat && frames[0].moves.is_empty() {
            return Ok(known.low);
        }
        let best = self.expand::<NOISY>(position, frames, 0, window.intersect(known), None)?;
        Ok(known.clamp(best.value))
    }

    /// A result of at least `beta`, if the player to move reaches it even after passing.
    #[inline(never)]
    pub fn try_null_move(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        depth: u16,
        beta: Rank<E::Score>,
    ) -> Result<Option<Rank<E::Score>>, Halted> {
        let ply = ply_of(frames);
        // Passing says nothing about forced wins, so it is never asked about one.
        if ply == self.after_null_move || beta.is_win() || beta.previous().is_loss() {
            return Ok(None);
        }
        let Some(pass) = self.plan.null_move.and_then(|null_move| null_move(position)) else {
            return Ok(None);
        };
        self.stats.evaluations += 1;
        match static_rank(self.evaluator, position, ply, None) {
            None => return Err(self.fail(|path| Error::NotANumber { path })),
            Some(standing) if standing < beta => return Ok(None),
            Some(_) => {}
        }
        let depth = depth.saturating_sub(1 + NULL_MOVE_REDUCTION + depth / 6);
        let (earlier, estimated) = (self.after_null_move, self.estimated);
        self.after_null_move = ply + 1;
        let may_postpone = self.allow_postponing(false);
        let result = self.child(position, &mut frames[1..], &pass, depth, Span::reaching(beta));
        self.allow_postponing(may_postpone);
        self.after_null_move = earlier;
        let value = result?;
        self.estimated = estimated || value >= beta;
        if value < beta {
            return Ok(None);
        }
        self.stats.null_move_cutoffs += 1;
        self.observer.shortcut(position, Shortcut::NullMove);
        Ok(Some(if value.is_win() { beta } else { value }))
    }
}
