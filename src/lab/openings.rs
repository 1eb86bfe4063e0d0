//! Positions to compare on, from seeded random play.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::chance::{Roll, choose};
use crate::error::Error;
use crate::game::{Position, legal_moves};

/// Plays up to `plies` random moves from `start`, and returns the position with those moves.
///
/// A move that ends the game is never picked, and the opening stops early if there is no other
/// move. A roll of the dice counts as a move, and its outcomes keep their probabilities.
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
        let Some(pick) = pick(&position, &moves, generator.next_u64()) else { break };
        let mv = moves.swap_remove(pick);
        position.make(&mv);
        line.push(mv);
    }
    (position, line)
}

/// The position after the `moves` that a game has chosen as its own opening for `seed`.
pub(crate) fn after_opening<P: Position + Clone>(
    start: &P,
    moves: &[P::Move],
    seed: u64,
) -> Result<P, Error> {
    let mut position = start.clone();
    for (place, mv) in moves.iter().enumerate() {
        if !legal_moves(&position).contains(mv) {
            let line = &moves[..=place];
            return Err(Error::Setting(format!(
                "with seed {seed}, the game's openings end in an illegal move: {line:?}"
            )));
        }
        position.make(mv);
    }
    Ok(position)
}

/// The place among `moves` that 64 random bits choose.
fn pick<P: Position>(position: &P, moves: &[P::Move], bits: u64) -> Option<usize> {
    if !position.is_chance() {
        // Spelt out, so that a seed's opening does not depend on how a library draws from a range.
        return bits.checked_rem(moves.len() as u64).map(|place| place as usize);
    }
    // Whoever goes on from a roll with faulty odds reports them.
    Roll::of(position).ok()?;
    let odds = moves.iter().map(|outcome| position.probability(outcome));
    let total: f64 = odds.clone().sum();
    (total > 0.0).then(|| choose(&odds.map(|it| it / total).collect::<Vec<_>>(), bits))
}

/// `count` positions, each an [`opening`] of `plies` moves. Position *i* uses `seed` + *i*.
pub fn openings<P: Position + Clone>(start: &P, count: usize, plies: usize, seed: u64) -> Vec<P> {
    (0..count as u64).map(|number| opening(start, plies, seed.wrapping_add(number)).0).collect()
}
