//! Plain minimax. It shares no code with the search, so that it can judge the search.

use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::limits::MAX_PLY;
use crate::move_list::MoveList;
use crate::score::{Score, Value};

/// The value of a position at `depth`, by plain minimax over every legal move: slow, and simple
/// enough to trust. It follows noisy moves without pruning, and clamps values to their bounds.
/// Only the root's lower bound is ignored, because the root's value must come from one of its moves.
///
/// Returns `None` if the search needs more than `most_nodes` nodes, or meets a chance node or a position
/// without moves.
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::{Value, check};
///
/// let mut board: TicTacToe = "XO.......".parse()?;
/// assert_eq!(check::minimax(&mut board, &mut Lines::new(), 7, 100_000), Some(Value::Win(5)));
/// # Ok::<(), plyward::games::ParseError>(())
/// ```
pub fn minimax<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    depth: u16,
    most_nodes: u64,
) -> Option<Value<E::Score>> {
    evaluator.set_root(position);
    Reference { evaluator, nodes_left: most_nodes, estimates: Estimates::Clamped }
        .value(position, 0, depth)
}

/// What an unfinished position at the horizon is worth.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Estimates {
    /// The position's evaluation, within its bounds, as a search takes it.
    Clamped,
    /// The value is unknown, so the search gives up. Bounds are not used either.
    Refused,
}

pub(super) struct Reference<'a, E> {
    pub evaluator: &'a mut E,
    pub nodes_left: u64,
    pub estimates: Estimates,
}

impl<E> Reference<'_, E> {
    pub fn value<P: Position>(
        &mut self,
        position: &mut P,
        ply: u16,
        depth: u16,
    ) -> Option<Value<E::Score>>
    where
        E: Evaluator<P>,
    {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if let Some(outcome) = position.outcome() {
            return Some(negatable(self.evaluator.terminal(position, outcome)));
        }
        if position.is_chance() {
            return None;
        }
        let mut moves = MoveList::new();
        let mut best = None;
        if depth > 0 {
            position.moves(&mut moves);
        } else if self.estimates == Estimates::Refused {
            return None;
        } else {
            let horizon =
                if ply < MAX_PLY { self.evaluator.horizon(position) } else { Horizon::Quiet };
            if horizon != Horizon::Quiet {
                self.evaluator.noisy_moves(position, &mut moves);
            }
            if horizon != Horizon::MustMove {
                best = Some(negatable(Value::Score(self.evaluator.evaluate(position))));
            }
        }
        for mv in &moves {
            let mover = position.turn();
            self.evaluator.push(position, mv);
            let undo = position.make(mv);
            let child = self.value(position, ply + 1, depth.saturating_sub(1));
            let same_player = position.turn() == mover;
            position.unmake(mv, undo);
            self.evaluator.pop(position, mv);
            let value = seen_before_move(child?, same_player);
            best = best.filter(|&best| best >= value).or(Some(value));
        }
        let best = best?;
        if self.estimates == Estimates::Refused {
            return Some(best);
        }
        let bounds = self.evaluator.bounds(position);
        let raised = bounds.lower().filter(|&lower| lower > best && (ply > 0 || depth == 0));
        Some(raised.or(bounds.upper().filter(|&upper| upper < best)).unwrap_or(best))
    }
}

/// A position's value, as the player who moved into it saw it one ply earlier.
fn seen_before_move<S: Score>(value: Value<S>, same_player: bool) -> Value<S> {
    match (value, same_player) {
        (Value::Win(plies), true) | (Value::Loss(plies), false) => {
            Value::Win(plies.saturating_add(1))
        }
        (Value::Loss(plies), true) | (Value::Win(plies), false) => {
            Value::Loss(plies.saturating_add(1))
        }
        (Value::Score(score), true) => Value::Score(score),
        (Value::Score(score), false) => Value::Score(S::zero() - score),
    }
}

fn negatable<S: Score>(value: Value<S>) -> Value<S> {
    value.map(|score| if score == S::min_value() { -S::max_value() } else { score })
}
