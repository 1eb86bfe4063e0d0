//! An evaluator without its types, and the scale that turns its scores into results.

use num_traits::ToPrimitive;

use super::tally::Verdict;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::move_list::MoveList;
use crate::score::Value;

/// The part of an [`Evaluator`] that a Monte Carlo search uses.
pub(super) trait Judge<P: Position> {
    fn score(&mut self, position: &P) -> f64;
    /// The win or the loss that the evaluator's bounds prove.
    fn proof(&mut self, position: &P) -> Option<Verdict>;
    fn relevant_moves(&mut self, position: &P, out: &mut MoveList<P::Move>);
    fn set_root(&mut self, position: &P);
    fn push(&mut self, position: &P, mv: &P::Move);
    fn pop(&mut self, position: &P, mv: &P::Move);
}

impl<P: Position, E: Evaluator<P>> Judge<P> for E {
    fn score(&mut self, position: &P) -> f64 {
        ToPrimitive::to_f64(&self.evaluate(position)).unwrap_or(f64::NAN)
    }

    fn proof(&mut self, position: &P) -> Option<Verdict> {
        let bounds = self.bounds(position);
        match (bounds.lower(), bounds.upper()) {
            (Some(Value::Win(plies)), _) => Some(Verdict { value: 1.0, proof: Some(plies) }),
            (_, Some(Value::Loss(plies))) => Some(Verdict { value: -1.0, proof: Some(plies) }),
            _ => None,
        }
    }

    fn relevant_moves(&mut self, position: &P, out: &mut MoveList<P::Move>) {
        Evaluator::relevant_moves(self, position, out);
    }

    fn set_root(&mut self, position: &P) {
        Evaluator::set_root(self, position);
    }

    fn push(&mut self, position: &P, mv: &P::Move) {
        Evaluator::push(self, position, mv);
    }

    fn pop(&mut self, position: &P, mv: &P::Move) {
        Evaluator::pop(self, position, mv);
    }
}

/// Turns scores in any unit into results from −1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale {
    /// The score that is as good as a win, if the user has said.
    winning: Option<f64>,
    /// Otherwise the scale is learnt: the mean size of the scores so far, and their number.
    usual: f64,
    count: u32,
}

impl Scale {
    /// A score of this many times the usual size counts as half a win.
    const HALF_A_WIN: f64 = 2.0;
    /// The mean goes by about this many of the latest scores, and so follows the game.
    const MEMORY: u32 = 1 << 14;

    pub fn new(winning: Option<f64>) -> Self {
        Self { winning, ..Self::default() }
    }

    pub fn result(&mut self, score: f64) -> f64 {
        if let Some(winning) = self.winning {
            return (score / winning).clamp(-1.0, 1.0);
        }
        if score == 0.0 || score.is_infinite() {
            return score.clamp(-1.0, 1.0);
        }
        self.count = Self::MEMORY.min(self.count + 1);
        // A rare huge score, as for a win in sight, must not flatten all the others.
        let size = if self.count > 1 { score.abs().min(8.0 * self.usual) } else { score.abs() };
        self.usual += (size - self.usual) / f64::from(self.count);
        score.signum() / (1.0 + Self::HALF_A_WIN * (self.usual / score.abs()))
    }
}
