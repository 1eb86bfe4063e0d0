//! One game of self-play. Each side looks one ply ahead, and now and then moves at random.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};

use super::board::Learnable;
use super::target::Target;
use super::trainer::{Ply, Trainer};
use crate::chance::Roll;
use crate::engine::Played;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::move_list::MoveList;

/// A longer game counts as a draw, as it does in a match.
pub(super) const LONGEST_GAME: usize = 1000;
/// A game begins with random moves: at most so many, and a quarter of a random game.
const LONGEST_OPENING: usize = 12;
/// The share of the later moves that are random.
const RANDOM_MOVES: f64 = 0.07;
/// Noisy moves are followed for so many plies.
const NOISY_PLIES: usize = 8;

pub(super) struct SelfPlay<'a, P: Position, E> {
    start: &'a P,
    /// The game's own evaluator, for all but its estimates.
    own: E,
    /// A game begins with up to so many random moves.
    opening_plies: usize,
    roll: Roll<P::Move>,
    /// The moves of the position, and then the noisy ones of each further ply.
    lists: Vec<MoveList<P::Move>>,
}

impl<'a, P: Learnable + Clone, E: Evaluator<P>> SelfPlay<'a, P, E> {
    /// `mean_plies` is the mean length of a random game.
    pub fn new(start: &'a P, own: E, mean_plies: usize) -> Self {
        let opening_plies = (mean_plies / 4).min(LONGEST_OPENING);
        let lists = (0..=NOISY_PLIES).map(|_| MoveList::new()).collect();
        Self { start, own, opening_plies, roll: Roll::default(), lists }
    }

    /// Has `trainer` record a game, and returns the output for its last position: `None` if the game
    /// `is_cut_off`, as on a large board one game may outlast a time limit.
    pub fn play(
        &mut self,
        trainer: &mut Trainer<'_>,
        random: &mut Xoshiro256PlusPlus,
        is_cut_off: &dyn Fn() -> bool,
    ) -> Result<Option<f32>, Error> {
        let Self { own, roll, .. } = self;
        let (moves, noisy) = self.lists.split_first_mut().expect("there is a list for each ply");
        let (mut position, target) = (self.start.clone(), trainer.target);
        let opening_plies = random.random_range(0..=self.opening_plies);
        own.set_root(&position);
        trainer.start_game();
        for ply in 0..LONGEST_GAME {
            if let Some(outcome) = position.outcome() {
                return Ok(Some(
                    target.output(target.ending_scale().terminal(own, &position, outcome)),
                ));
            } else if is_cut_off() {
                return Ok(None);
            }
            let (mut best, mut is_explored) = (None, false);
            let mv = if position.is_chance() {
                roll.fill(&position).map_err(broken_rule)?;
                roll.draw(random.next_u64())
            } else {
                list_moves(own, &position, moves)?;
                // Starting at a random move breaks ties fairly.
                let first = random.random_range(0..moves.len());
                let (mut chosen, mut value) = (first, f32::NEG_INFINITY);
                for place in (first..moves.len()).chain(0..first) {
                    let window = [value, f32::INFINITY];
                    let found = after(own, trainer, &mut position, &moves[place], window, noisy);
                    if found > value {
                        (chosen, value) = (place, found);
                    }
                }
                best = Some(value);
                is_explored =
                    chosen != first && (ply < opening_plies || random.random_bool(RANDOM_MOVES));
                &moves[if is_explored { first } else { chosen }]
            };
            let [least, most] = bounds(own, target, &position);
            let is_evaluated =
                least < most && (best.is_none() || own.horizon(&position) != Horizon::MustMove);
            trainer.view.show(&position);
            let turn_passed = Played::make(own, &mut position, mv).turn_passed;
            trainer.record(Ply { is_evaluated, best, is_explored, turn_passed });
        }
        Ok(Some(0.0))
    }
}

pub(super) fn list_moves<P: Position>(
    own: &mut impl Evaluator<P>,
    position: &P,
    moves: &mut MoveList<P::Move>,
) -> Result<(), Error> {
    moves.clear();
    own.relevant_moves(position, moves);
    if moves.is_empty() { Err(broken_rule(Error::NoMoves { path: Vec::new() })) } else { Ok(()) }
}

/// The moves that led to a fault are not kept.
pub(super) fn broken_rule(fault: Error) -> Error {
    let reason = match fault {
        Error::InvalidProbabilities { reason, .. } => reason,
        _ => "a position has neither an outcome nor a move".into(),
    };
    Error::Setting(format!(
        "in a game of self-play, {reason}: `check` finds the moves that lead there"
    ))
}

/// The least and the most that the game's own evaluator allows, as outputs.
#[inline(always)]
fn bounds<P: Position>(own: &mut impl Evaluator<P>, target: Target, position: &P) -> [f32; 2] {
    let bounds = target.ending_scale().bounds(own, position);
    [
        bounds.lower().map_or(f32::NEG_INFINITY, |value| target.output(value)),
        bounds.upper().map_or(f32::INFINITY, |value| target.output(value)),
    ]
}

/// The output for a move, as the player who makes it sees it.
fn after<P: Learnable>(
    own: &mut impl Evaluator<P>,
    trainer: &mut Trainer<'_>,
    position: &mut P,
    mv: &P::Move,
    [alpha, beta]: [f32; 2],
    lists: &mut [MoveList<P::Move>],
) -> f32 {
    let played = Played::make(own, position, mv);
    let (sign, window) =
        if played.turn_passed { (-1.0, [-beta, -alpha]) } else { (1.0, [alpha, beta]) };
    let output = sign * quiescent(own, trainer, position, window, lists);
    played.take_back(own, position, mv);
    output
}

/// The output for a position, once its noisy moves have been played out.
#[inline(always)]
fn quiescent<P: Learnable>(
    own: &mut impl Evaluator<P>,
    trainer: &mut Trainer<'_>,
    position: &mut P,
    [alpha, beta]: [f32; 2],
    lists: &mut [MoveList<P::Move>],
) -> f32 {
    if let Some(outcome) = position.outcome() {
        return trainer
            .target
            .output(trainer.target.ending_scale().terminal(own, position, outcome));
    }
    let [least, most] = bounds(own, trainer.target, position);
    if least >= most {
        return least;
    }
    let is_last = lists.is_empty() || position.is_chance();
    let horizon = if is_last { Horizon::Quiet } else { own.horizon(position) };
    let mut best = f32::NEG_INFINITY;
    if horizon != Horizon::MustMove {
        trainer.view.show(position);
        best = trainer.estimate();
    }
    if let (Horizon::StandPat | Horizon::MustMove, [moves, deeper @ ..]) = (horizon, lists) {
        moves.clear();
        own.noisy_moves(position, moves);
        for mv in moves.iter() {
            if best >= beta {
                break;
            }
            best = best.max(after(own, trainer, position, mv, [alpha.max(best), beta], deeper));
        }
    }
    best.max(least).min(most)
}
