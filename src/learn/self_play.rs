//! One game of self-play, and the targets of its positions by TD(λ).

use std::marker::PhantomData;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};

use super::board::Learnable;
use super::evaluator::Estimator;
use super::lookahead::{Frame, Lookahead, Reach};
use super::model::Model;
use super::replay::Samples;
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
const RANDOM_MOVES: f64 = 0.05;
/// This share of the random moves are among the few that look best.
const LIKELY_SHARE: f64 = 0.6;
const LIKELY_MOVES: usize = 8;
/// With more moves than this, all random moves are among those few. Any other would just waste a turn, and
/// the rest of such a one-sided game teaches little.
const WIDE: usize = 64;
/// How far a position's target rests on the later positions, and not on its own search.
const LAMBDA: f32 = 0.7;
/// Features alone estimate too roughly to learn much from their own estimates.
const LINEAR_LAMBDA: f32 = 0.95;

/// What happened in a position.
struct Ply {
    /// The position's index among the samples. A position that no search would evaluate has none.
    sample: Option<usize>,
    /// The output that its search found. `None` at a roll of the dice.
    best: Option<f32>,
    /// Whether the game went on by a worse move, so that its end says nothing of this position.
    is_explored: bool,
    turn_passed: bool,
}

pub(super) struct SelfPlay<'a, P: Position, E> {
    start: &'a P,
    /// The game's own evaluator, for all but its estimates.
    own: E,
    /// A game begins with up to so many random moves.
    opening_plies: usize,
    roll: Roll<P::Move>,
    frames: Vec<Frame<P::Move>>,
    plies: Vec<Ply>,
}

impl<'a, P: Learnable + Clone, E: Evaluator<P>> SelfPlay<'a, P, E> {
    /// `mean_plies` is the mean length of a random game.
    pub fn new(start: &'a P, own: E, mean_plies: usize) -> Self {
        let (opening_plies, frames) =
            ((mean_plies / 4).min(LONGEST_OPENING), Frame::for_each_ply());
        Self { start, own, opening_plies, roll: Roll::default(), frames, plies: Vec::new() }
    }

    /// Plays a game, and adds its positions to `samples`. Returns `false` if the game `is_cut_off`, as on a
    /// large board one game may outlast a time limit.
    pub fn play(
        &mut self,
        estimator: &mut Estimator,
        reach: Reach,
        random: &mut Xoshiro256PlusPlus,
        samples: &mut Samples,
        is_cut_off: &dyn Fn() -> bool,
    ) -> Result<bool, Error> {
        let Self { own, roll, frames, plies, .. } = self;
        let lambda =
            if estimator.learned().model() == Model::Linear { LINEAR_LAMBDA } else { LAMBDA };
        let (mut position, target) = (self.start.clone(), estimator.learned().knowledge.target);
        let opening_plies = random.random_range(0..=self.opening_plies);
        own.set_root(&position);
        let mut search = Lookahead { own, estimator, target, reach, game: PhantomData };
        plies.clear();
        let ending = loop {
            match search.ending(&position) {
                Some(ending) => break ending,
                None if plies.len() == LONGEST_GAME => break 0.0,
                None if is_cut_off() => return Ok(false),
                None => {}
            }
            let (mut best, mut is_explored) = (None, false);
            let mv = if position.is_chance() {
                roll.fill(&position).map_err(broken_rule)?;
                roll.draw(random.next_u64())
            } else {
                list_moves(search.own, &position, &mut frames[0].moves)?;
                // Starting at a random move breaks ties fairly.
                let first = random.random_range(0..frames[0].moves.len());
                frames[0].moves.rotate_left(first);
                best = Some(search.best_output(&mut position, frames));
                let Frame { moves, ranking, best: chosen, .. } = &frames[0];
                let mut played = *chosen;
                if plies.len() < opening_plies || random.random_bool(RANDOM_MOVES) {
                    let is_likely = moves.len() > WIDE || random.random_bool(LIKELY_SHARE);
                    let among = if is_likely { LIKELY_MOVES } else { usize::MAX };
                    played = ranking[random.random_range(0..ranking.len().min(among))].1;
                }
                is_explored = played != *chosen;
                &moves[played]
            };
            let [least, most] = search.bounds(&position);
            let mut sample = None;
            if least < most
                && (best.is_none() || search.own.horizon(&position) != Horizon::MustMove)
            {
                sample = Some(samples.len());
                samples.push(search.estimator.checked_view(&position).map_err(Error::Setting)?);
            }
            let turn_passed = Played::make(search.own, &mut position, mv).turn_passed;
            plies.push(Ply { sample, best, is_explored, turn_passed });
        };

        let mut later = target.forecast(ending);
        for &Ply { sample, best, is_explored, turn_passed } in plies.iter().rev() {
            if turn_passed {
                later = -later;
            }
            if let Some(best) = best {
                let lambda = if is_explored { 0.0 } else { lambda };
                later = lambda * later + (1.0 - lambda) * target.forecast(best);
            }
            sample.into_iter().for_each(|place| samples.set_target(place, later));
        }
        Ok(true)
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
