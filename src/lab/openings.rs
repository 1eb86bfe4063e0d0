//! Positions to compare on, from seeded random play.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::game::{Position, legal_moves};

/// Plays up to `plies` random moves from `start`, and returns the position with those moves.
///
/// It never picks a move that ends the game, and stops early if there is no other.
pub fn opening<P: Position + Clone>(start: &P, plies: usize, seed: u64) -> (P, Vec<P::Move>) {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut position, mut line) = (start.clone(), Vec::new());
    while line.len() < plies {
        let mut moves = legal_moves(&position);
        moves.retain(|mv| {
            let undo = position.make(mv);
            let goes_on = position.outcome().is_none();
            position.unmake(mv, undo);
            goes_on
        });
        // Spelt out, so that a seed's opening does not depend on how a library draws from a range.
        let Some(pick) = generator.next_u64().checked_rem(moves.len() as u64) else { break };
        let mv = moves.swap_remove(pick as usize);
        position.make(&mv);
        line.push(mv);
    }
    (position, line)
}

/// `count` positions, each an [`opening`] of `plies` moves. Position *i* uses `seed` + *i*.
pub fn openings<P: Position + Clone>(start: &P, count: usize, plies: usize, seed: u64) -> Vec<P> {
    (0..count as u64).map(|number| opening(start, plies, seed.wrapping_add(number)).0).collect()
}
