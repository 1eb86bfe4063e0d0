//! Lends the search's evaluator to an orderer.

use super::horizon::static_rank;
use super::kernel::{Frame, Halt, Kernel, Plan, Played, across, ply_of};
use super::{Algorithm, Clock, NoTable, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::Unobserved;
use crate::order::{Appraisal, Appraiser, Candidates, MoveOrderer};
use crate::rank::{Rank, Span};

pub(crate) struct Lent<'a, P: Position, E: Evaluator<P>> {
    evaluator: &'a mut E,
    /// The frames of the children.
    frames: &'a mut [Frame<P::Move>],
    clock: &'a Clock<'a>,
    pub(super) used_oracle: bool,
    /// Set if an appraisal was broken off. The search halts once the orderer has returned.
    pub(super) halt: Option<Box<Halt<E::Score>>>,
}

impl<'a, P: Position, E: Evaluator<P>> Lent<'a, P, E> {
    #[inline]
    pub fn new(
        evaluator: &'a mut E,
        frames: &'a mut [Frame<P::Move>],
        clock: &'a Clock<'a>,
    ) -> Self {
        Self { evaluator, frames, clock, used_oracle: false, halt: None }
    }

    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> Option<Rank<E::Score>> {
        let ply = ply_of(self.frames);
        let played = Played::make(self.evaluator, position, mv);
        let outcome = position.outcome();
        let known = if outcome.is_some() {
            Span::full()
        } else {
            self.evaluator.bounds(position).span(ply)
        };
        let value = static_rank(self.evaluator, position, ply, outcome);
        let value = value.map(|value| across(played.turn_passed, known.clamp(value)));
        played.take_back(self.evaluator, position, mv);
        if value.is_none() {
            let path = vec![format!("{mv:?}")];
            self.halt = Some(Box::new(Halt::Failed(Error::NotANumber { path })));
        }
        value
    }

    fn search(
        &mut self,
        position: &mut P,
        path: &[P::Move],
        mv: &P::Move,
        depth: u16,
    ) -> Option<Rank<E::Score>> {
        self.used_oracle = true;
        let plan = Plan::new(&Settings::new().algorithm(Algorithm::Pvs), None);
        let mut orderer = OracleOrder;
        let parts = (&mut *self.evaluator, &mut orderer, Unobserved);
        let mut kernel: Kernel<'_, P, E, _, NoTable, _> =
            Kernel::new(parts, plan, None, self.clock.without_node_limit());
        kernel.path = path.to_vec();
        let value = kernel.child(position, self.frames, mv, depth, Span::full()).ok();
        self.halt = kernel.halt.map(Box::new);
        value
    }
}

impl<P: Position, E: Evaluator<P>> Appraiser<P> for Lent<'_, P, E> {
    fn appraise(&mut self, position: &mut P, mv: &P::Move, how: Appraisal<'_, P::Move>) -> i64 {
        let value = match how {
            _ if self.halt.is_some() => None,
            Appraisal::Static => self.evaluate(position, mv),
            Appraisal::Searched { depth, path } => self.search(position, path, mv, depth),
        };
        value.map_or(0, Rank::level)
    }
}

/// Speeds up the search for true values, where evaluating the children is worth its cost.
struct OracleOrder;

impl<P: Position> MoveOrderer<P> for OracleOrder {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if moves.node().depth() > 2 {
            moves.rank_by_evaluation();
        }
    }
}
