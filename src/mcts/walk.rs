//! A walk from the root: making and counting moves, playing on at random, and taking it all back.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use super::scale::Scale;
use super::tally::Verdict;
use crate::chance::Roll;
use crate::engine::{Budget, Halt};
use crate::error::Error;
use crate::eval::FloatEvaluator;
use crate::game::Position;
use crate::move_list::MoveList;
use crate::observe::Stats;
use crate::score::Value;

/// The most nodes that a thread takes at a time from a limit that it shares.
const NODES_BETWEEN_POLLS: u64 = 4096;

pub(super) struct Walk<'a, P: Position> {
    pub position: &'a mut P,
    pub evaluator: Option<FloatEvaluator<P>>,
    pub scale: Scale,
    pub budget: Budget<'a>,
    pub stats: Stats,
    pub generator: Xoshiro256PlusPlus,
    pub moves: MoveList<P::Move>,
    pub roll: Roll<P::Move>,
    /// The moves that have been made, and what it takes to unmake them.
    made: Vec<(P::Move, P::Undo)>,
    /// The value of `stats.nodes` at which the limits are next polled.
    next_poll: u64,
}

impl<'a, P: Position> Walk<'a, P> {
    pub fn new(
        position: &'a mut P,
        mut evaluator: Option<FloatEvaluator<P>>,
        scale: Scale,
        budget: Budget<'a>,
        generator: Xoshiro256PlusPlus,
    ) -> Self {
        evaluator.iter_mut().for_each(|evaluator| evaluator.set_root(position));
        let (mut moves, roll, stats) = (MoveList::new(), Roll::default(), Stats::default());
        moves.move_to_heap();
        Self {
            position,
            evaluator,
            scale,
            budget,
            stats,
            generator,
            moves,
            roll,
            made: Vec::new(),
            next_poll: 0,
        }
    }

    /// Counts a node, unless a limit forbids entering it.
    #[inline]
    pub fn count_node(&mut self) -> Result<(), Halt> {
        if self.stats.nodes >= self.next_poll {
            self.next_poll += self.budget.poll(NODES_BETWEEN_POLLS).map_err(Halt::Stopped)?;
        }
        self.stats.nodes += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make(&mut self, mv: P::Move) {
        if let Some(evaluator) = &mut self.evaluator {
            evaluator.push(self.position, &mv);
        }
        let undo = self.position.make(&mv);
        self.made.push((mv, undo));
    }

    /// Takes moves back until `plies` are left.
    #[inline]
    pub fn return_to(&mut self, plies: usize) {
        for (mv, undo) in self.made.drain(plies..).rev() {
            self.position.unmake(&mv, undo);
            if let Some(evaluator) = &mut self.evaluator {
                evaluator.pop(self.position, &mv);
            }
        }
    }

    pub fn line(&self) -> impl DoubleEndedIterator<Item = &P::Move> {
        self.made.iter().map(|(mv, _)| mv)
    }

    /// A random number below `count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.generator.next_u32()) * count as u64) >> 32) as usize
    }

    /// What the rules, or the evaluator's bounds, prove of the position without a search.
    #[inline]
    pub fn proof(&mut self) -> Option<Verdict> {
        if let Some(outcome) = self.position.outcome() {
            return Some(Verdict::of(outcome));
        }
        proof_by_bounds(self.evaluator.as_mut()?, self.position)
    }

    /// The evaluator's score, or 0 without one.
    pub fn score(&mut self) -> Result<f64, Halt> {
        match self.evaluator.as_mut().map_or(0.0, |evaluator| evaluator.evaluate(self.position)) {
            score if score.is_nan() => Err(Error::NotANumber { path: Vec::new() }.into()),
            score => Ok(score),
        }
    }

    /// Plays up to `plies` random moves from an unfinished position, and leaves them made. Returns
    /// the result for the player who was to move: the game's, or else the evaluator's, or a draw.
    #[inline(never)]
    pub fn play_out(&mut self, plies: u32) -> Result<f64, Halt> {
        let (player, mut ending) = (self.position.turn(), None);
        for _ in 0..plies {
            self.count_node()?;
            let mv = self.random_move()?;
            self.make(mv);
            ending = self.position.outcome();
            if ending.is_some() {
                break;
            }
        }
        let result = match ending {
            Some(outcome) => Verdict::of(outcome).value,
            None => self.score().map(|score| self.scale.result(score))?,
        };
        Ok(if self.position.turn() == player { result } else { -result })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn random_move(&mut self) -> Result<P::Move, Halt> {
        if self.position.is_chance() {
            self.roll.fill(self.position)?;
            return Ok(self.roll.draw(self.generator.next_u64()).clone());
        }
        self.moves.clear();
        self.position.moves(&mut self.moves);
        let place = self.below(self.moves.len());
        self.moves.get(place).cloned().ok_or_else(no_moves)
    }
}

#[cold]
pub(super) fn no_moves() -> Halt {
    Error::NoMoves { path: Vec::new() }.into()
}

/// The win or the loss that the evaluator's bounds prove.
pub(super) fn proof_by_bounds<P: Position>(
    evaluator: &mut FloatEvaluator<P>,
    position: &P,
) -> Option<Verdict> {
    let bounds = evaluator.bounds(position);
    match (bounds.lower(), bounds.upper()) {
        (Some(Value::Win(plies)), _) => Some(Verdict { value: 1.0, proof: Some(plies) }),
        (_, Some(Value::Loss(plies))) => Some(Verdict { value: -1.0, proof: Some(plies) }),
        _ => None,
    }
}
