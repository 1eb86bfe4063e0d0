//! Tests the rules that need a search of a game with dice: the utilities, and agreement with plain
//! expectiminimax. The reference here shares no code with the search, so that it can judge the search.

use num_traits::ToPrimitive;

use super::agreement::{DEEPEST, GAMES, NODES};
use super::{Rule, Violation};
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::expectimax::Expectimax;
use crate::game::{Player, Position, legal_moves};
use crate::limits::{Limits, MAX_PLY};
use crate::move_list::MoveList;
use crate::order::MoveOrderer;
use crate::score::Value;

/// The fraction of the utilities' range by which values may differ. The search rescales probabilities
/// whose sum is slightly off 1, and the reference does not.
const TOLERANCE: f64 = 1e-5;

pub(super) fn compare<P: Position + Clone, E: Evaluator<P>, O: MoveOrderer<P>>(
    start: &P,
    games: &[Vec<P::Move>],
    engine: &mut Expectimax<P, E, O>,
) -> Result<(), Violation> {
    for (number, game) in games.iter().enumerate() {
        let mut position = start.clone();
        for (ply, mv) in game.iter().enumerate() {
            // A search of one ply is enough to test the score after every legal move.
            let is_sampled =
                ply == number * game.len() / GAMES || ply + 1 + number % 8 == game.len();
            let deepest = if number < GAMES && is_sampled { DEEPEST } else { 1 };
            check_search(&mut position, engine, deepest)
                .map_err(|(rule, detail)| Violation::new(rule, &game[..ply], detail))?;
            position.make(mv);
        }
    }
    Ok(())
}

fn check_search<P: Position, E: Evaluator<P>, O: MoveOrderer<P>>(
    position: &mut P,
    engine: &mut Expectimax<P, E, O>,
    deepest: u16,
) -> Result<(), (Rule, String)> {
    let (loss, win) = engine.utilities().into_inner();
    for depth in 1..=deepest {
        let evaluator = engine.evaluator_mut();
        evaluator.set_root(position);
        let mut reference = Reference { evaluator, nodes_left: NODES, loss, win };
        let Some(expected) = reference.value(position, 0, depth) else { break };
        engine.clear();
        let report = engine.search(position, &Limits::new().depth(depth)).map_err(|error| {
            let rule = match error {
                Error::OutOfRange { .. } | Error::Setting(_) => Rule::Utilities,
                Error::InvalidProbabilities { .. } => Rule::Probabilities,
                Error::NotANumber { .. } => Rule::Number,
                _ => Rule::Minimax,
            };
            (rule, format!("in a search from here, {error}"))
        })?;
        let found = report.value.map(|value| value.map(|score| score * sign(position)));
        if let Some(Value::Score(found)) = found
            && (found - expected).abs() > TOLERANCE * (win - loss)
        {
            let detail = format!(
                "at depth {depth} expectiminimax finds {expected} for the first player, and the search {found}; \
                 look at the key, the relevant moves and the range of the scores"
            );
            return Err((Rule::Minimax, detail));
        }
    }
    Ok(())
}

/// Turns a value for the player to move into one for the first player, and back.
fn sign(position: &impl Position) -> f64 {
    if position.turn() == Player::First { 1.0 } else { -1.0 }
}

/// Plain expectiminimax, whose values are the first player's.
struct Reference<'a, E> {
    evaluator: &'a mut E,
    nodes_left: u64,
    loss: f64,
    win: f64,
}

impl<E> Reference<'_, E> {
    /// The value for the first player, or `None` if finding it takes too many nodes.
    fn value<P: Position>(&mut self, position: &mut P, ply: u16, depth: u16) -> Option<f64>
    where
        E: Evaluator<P>,
    {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let (sign, loss, win) = (sign(position), self.loss, self.win);
        let worth = |value: Value<E::Score>| match value {
            Value::Score(score) => sign * score.to_f64().unwrap_or(f64::NAN),
            _ if matches!(value, Value::Win(_)) == (sign > 0.0) => win,
            _ => loss,
        };
        if let Some(outcome) = position.outcome() {
            return Some(worth(self.evaluator.terminal(position, outcome)));
        }
        let (is_chance, mut moves, mut value) = (position.is_chance(), MoveList::new(), None);
        let horizon = match depth {
            0 if is_chance || ply == MAX_PLY => Horizon::Quiet,
            0 => self.evaluator.horizon(position),
            _ => Horizon::MustMove,
        };
        if depth > 0 {
            moves.extend(legal_moves(position));
        } else if horizon != Horizon::Quiet {
            self.evaluator.noisy_moves(position, &mut moves);
        }
        if horizon != Horizon::MustMove {
            value = Some(worth(Value::Score(self.evaluator.evaluate(position))));
        }
        for mv in &moves {
            let probability = if is_chance { position.probability(mv) } else { 1.0 };
            if probability == 0.0 {
                continue;
            }
            self.evaluator.push(position, mv);
            let undo = position.make(mv);
            let child = self.value(position, ply + 1, depth.saturating_sub(1));
            position.unmake(mv, undo);
            self.evaluator.pop(position, mv);
            value = Some(match (value, child?) {
                (sum, child) if is_chance => sum.unwrap_or(0.0) + probability * child,
                (Some(best), child) if sign * best >= sign * child => best,
                (_, child) => child,
            });
        }
        let (value, bounds) = (value?, self.evaluator.bounds(position));
        // At the root, the value must be that of a move.
        let lower = if ply == 0 && !is_chance { None } else { bounds.lower() };
        let raised = lower.map(worth).filter(|lower| sign * lower > sign * value);
        let lowered = bounds.upper().map(worth).filter(|upper| sign * upper < sign * value);
        Some(raised.or(lowered).unwrap_or(value))
    }
}
