//! Lets an orderer arrange a new node's moves. Their places then give their priors.

use super::tally::Verdict;
use super::walk::{Walk, proof_by_bounds};
use crate::engine::{Budget, Halt, Played};
use crate::error::Error;
use crate::eval::FloatEvaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::order::{
    Candidates, Deferral, MoveOrderer, OrderingContext, Peek, Permutation, Site, Wanted,
    count_moves,
};
use crate::rank::Rank;
use crate::score::Value;

/// The depth that an orderer is told is left. A node is ordered once and visited often, so it
/// deserves the care that orderers keep for deep nodes.
const DEPTH: u16 = 8;

/// Puts the walk's list of moves in the orderer's order.
pub(super) fn arrange<P: Position>(
    walk: &mut Walk<'_, P>,
    orderer: &mut dyn MoveOrderer<P>,
) -> Result<(), Halt> {
    let (moves, path): (_, Vec<_>) = (walk.moves.to_vec(), walk.line().cloned().collect());
    let mut order = Permutation::default();
    let mut knows_nothing: FloatEvaluator<P> = Box::new(|_: &P| 0.0);
    let evaluator = walk.evaluator.as_mut().unwrap_or(&mut knows_nothing);
    let mut context = LentEvaluator { evaluator, budget: &mut walk.budget, halt: None };
    orderer.order(&mut Candidates {
        position: walk.position,
        site: Site::unbounded(&path, DEPTH),
        moves: &moves,
        order: &mut order,
        context: &mut context,
        stats: &mut walk.stats,
        deferral: Deferral::Refused,
    });
    order.finish();
    walk.moves.clear();
    walk.moves.extend(order.arrange(&moves, 0..moves.len()).cloned());
    context.halt.map_or(Ok(()), Err)
}

struct LentEvaluator<'a, 'limits, P: Position> {
    evaluator: &'a mut FloatEvaluator<P>,
    budget: &'a mut Budget<'limits>,
    /// Why the search must halt once the orderer has returned, if it must.
    halt: Option<Halt>,
}

impl<P: Position> OrderingContext<P> for LentEvaluator<'_, '_, P> {
    fn goes_on(&mut self) -> bool {
        self.halt = self.halt.take().or_else(|| self.budget.check_time().err().map(Halt::Stopped));
        self.halt.is_none()
    }

    fn lend_limits(&mut self, search: &mut dyn FnMut(Limits) -> u64) {
        self.halt = self.budget.lend(search).err().map(Halt::Stopped);
    }

    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> (i64, Value<f64>) {
        let played = Played::make(self.evaluator, position, mv);
        let ending = position.outcome().map(Verdict::of);
        let value = match ending.or_else(|| proof_by_bounds(self.evaluator, position)) {
            Some(proven) => proven.reported().0,
            None => Value::Score(self.evaluator.evaluate(position)),
        };
        let rank = Rank::of(value, 1).map(|rank| rank.across(played.turn_passed));
        played.take_back(self.evaluator, position, mv);
        let rank = rank.unwrap_or_else(|| {
            self.halt = Some(Error::NotANumber { path: vec![format!("{mv:?}")] }.into());
            Rank::zero()
        });
        (rank.level(), rank.value())
    }

    fn search(&mut self, _: &mut P, _: &P::Move, _: &[P::Move], _: u16) -> i64 {
        let reason = "Monte Carlo search has no depth, so its orderer cannot rank by true value";
        self.halt = Some(Error::setting(reason).into());
        0
    }

    fn peek(
        &mut self,
        position: &mut P,
        moves: &[&P::Move],
        _: u16,
        wanted: Wanted,
        peeks: &mut [Peek],
    ) {
        let mover = position.turn();
        for (mv, peek) in moves.iter().zip(peeks) {
            let undo = position.make(mv);
            let replies = wanted.replies.then(|| count_moves(position));
            *peek = Peek { keeps_turn: position.turn() == mover, replies, ..Peek::default() };
            position.unmake(mv, undo);
        }
    }
}
