//! Lets an orderer arrange a new node's moves. Their places then give their priors.

use super::judge::Judge;
use super::tally::Verdict;
use super::walk::{Halt, Walk};
use crate::error::Error;
use crate::game::Position;
use crate::order::{Appraiser, Candidates, Expected, MoveOrderer, Peek, Permutation, Window};
use crate::rank::{Rank, Span};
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
    let mut appraiser = LentJudge { judge: &mut walk.judge, fault: None };
    orderer.order(&mut Candidates {
        position: walk.position,
        path: &path,
        depth: DEPTH,
        table_move: None,
        moves: &moves,
        order: &mut order,
        appraiser: &mut appraiser,
        window: Window::of(Span::<f64>::full()),
        expected: Expected::Pv,
        evaluations: &mut walk.stats.ordering_evaluations,
        peeks: &mut walk.stats.peeks,
    });
    walk.moves.clear();
    walk.moves.extend(order.arrange(&moves, 0..moves.len()).cloned());
    appraiser.fault.map_or(Ok(()), |error| Err(error.into()))
}

struct LentJudge<'a, P: Position> {
    judge: &'a mut Option<Box<dyn Judge<P>>>,
    fault: Option<Error>,
}

impl<P: Position> Appraiser<P> for LentJudge<'_, P> {
    fn goes_on(&mut self) -> bool {
        self.fault.is_none()
    }

    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> (i64, Value<f64>) {
        let mover = position.turn();
        self.judge.iter_mut().for_each(|judge| judge.push(position, mv));
        let undo = position.make(mv);
        let judge = self.judge.as_mut();
        let value = match (position.outcome().map(Verdict::of), judge) {
            (Some(ending), _) => value_of(ending),
            (None, None) => Value::Score(0.0),
            (None, Some(judge)) => {
                judge.proof(position).map_or_else(|| Value::Score(judge.score(position)), value_of)
            }
        };
        let rank = Rank::of(if position.turn() == mover { value } else { -value }, 1);
        position.unmake(mv, undo);
        self.judge.iter_mut().for_each(|judge| judge.pop(position, mv));
        let rank = rank.unwrap_or_else(|| {
            self.fault = Some(Error::NotANumber { path: vec![format!("{mv:?}")] });
            Rank::zero()
        });
        (rank.level(), rank.value())
    }

    fn search(&mut self, _: &mut P, _: &P::Move, _: &[P::Move], _: u16) -> i64 {
        let reason = "Monte Carlo search has no depth, so its orderer cannot rank by true value";
        self.fault = Some(Error::setting(reason));
        0
    }

    fn peek(&mut self, position: &mut P, moves: &[&P::Move], _: u16, peeks: &mut [Peek]) {
        let mover = position.turn();
        for (mv, peek) in moves.iter().zip(peeks) {
            let undo = position.make(mv);
            *peek = Peek { keeps_turn: position.turn() == mover, ..Peek::default() };
            position.unmake(mv, undo);
        }
    }
}

fn value_of(proven: Verdict) -> Value<f64> {
    match proven.proof {
        Some(plies) if proven.value > 0.0 => Value::Win(plies),
        Some(plies) if proven.value < 0.0 => Value::Loss(plies),
        _ => Value::Score(0.0),
    }
}
