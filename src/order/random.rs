//! Seeded random ordering.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Candidates, MoveOrderer};
use crate::game::Position;

/// Shuffles the moves again at every node. The same seed gives the same search.
#[derive(Clone, Debug)]
pub struct Random {
    seed: u64,
    generator: Xoshiro256PlusPlus,
}

impl Random {
    /// Creates the orderer.
    pub fn new(seed: u64) -> Self {
        // A synthetic tree with the same seed must not draw the same numbers.
        Self { seed, generator: Xoshiro256PlusPlus::seed_from_u64(!seed) }
    }

    /// The seed that shuffles as `seed` does in a comparison's trial.
    #[cfg(feature = "cli")]
    pub(crate) fn seed_in_trial(seed: u64, trial: u64) -> u64 {
        !(Self::new(seed).generator.next_u64() ^ trial)
    }
}

impl<P: Position> MoveOrderer<P> for Random {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        moves.rank_by(|_, _| self.generator.next_u64());
    }

    fn trial_start(&mut self, trial: u64) {
        self.generator = Xoshiro256PlusPlus::seed_from_u64(self.generator.next_u64() ^ trial);
    }

    fn clear(&mut self) {
        *self = Self::new(self.seed);
    }
}
