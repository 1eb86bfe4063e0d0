//! An evaluator and an orderer for EinStein.

use plyward::order::Candidates;
use plyward::{MoveOrderer, Player, Position};

use super::board::{EinStein, Move, seen_by, steps_to_goal};

/// What a cube is worth by its steps to the goal.
const URGENCY: [f64; 5] = [16.0, 8.0, 4.0, 2.0, 1.0];
/// Having the move is worth about half a step.
const TEMPO: f64 = 1.4;

/// Who leads the race, from nearly −1 to nearly 1. Each side counts the cube that a roll would let
/// it move, on average, so losing a cube can help: its neighbours then move more often.
pub fn race(board: &EinStein) -> f64 {
    let after = |player: Player, die: u8| {
        let [lower, higher] = board.movable_cells(player, die).map(steps_to_goal);
        URGENCY[usize::from(lower.min(higher))]
    };
    let mean = |player: Player| (1..=6).map(|die| after(player, die)).sum::<f64>() / 6.0;
    let (mover, usual) = (board.turn(), mean(board.turn()));
    let own = TEMPO * board.die().map_or(usual, |die| (2.0 * usual + after(mover, die)) / 3.0);
    let other = mean(mover.other());
    (own - other) / (own + other)
}

/// Tries first the moves that come closest to the goal, or take a cube that is close to its own.
pub struct ForwardFirst;

impl MoveOrderer<EinStein> for ForwardFirst {
    fn order(&mut self, moves: &mut Candidates<'_, EinStein>) {
        moves.rank_by(|board, &mv| {
            let (Move::Step(_, to), mover) = (mv, board.turn()) else { return 0.0 };
            let urgency = |player| URGENCY[usize::from(steps_to_goal(seen_by(player, to)))];
            let takes = board.cube_on(mover.other(), to).is_some();
            urgency(mover) + if takes { 0.75 * urgency(mover.other()) } else { 0.0 }
        });
    }
}
