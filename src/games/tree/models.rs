//! How each model draws the nodes of a synthetic tree.
//!
//! Everything here is frozen: a seed must name the same tree in every release. Each node has a
//! 64-bit seed, from which it draws all that is its own, in the order written here. That includes
//! its first child's seed, and the other children's follow on from that one.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::draws::{Distribution, below};
use crate::lab::theory::fair_chance;

/// Independent values reach this far to either side of 0.
const LARGEST_INDEPENDENT: u32 = 1_000_000_000;
/// A P-game's estimate looks at no more leaves than this, so that a tree can be of any size.
const MOST_COUNTED_LEAVES: u32 = 4096;

/// The kind of a [`Synthetic`](super::Synthetic) tree.
///
/// ```
/// use plyward::games::tree::{Model, Synthetic};
///
/// let tree = Synthetic::new().model(Model::PGame).width(2).depth(1).store()?;
/// assert!(tree.root().children().all(|leaf| matches!(leaf.estimate(), Some(1 | -1))));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// Each estimate differs from the best of its children's estimates by at most the `error`, and
    /// siblings differ by at most the `spread`. The best child is equally likely to be anywhere. A
    /// deeper tree extends the shallower tree.
    #[default]
    Estimates,
    /// Every leaf is drawn independently from two billion values, so that ties almost never matter:
    /// the trees of [`theory::average`](crate::lab::theory::average). Estimates are drawn in the
    /// same way, and so say nothing. Spread, error and distribution play no part.
    Independent,
    /// Marsland and Campbell's strongly ordered trees. The truly best child is the first at 70% of
    /// the nodes, and among the first quarter (rounded up, and at least two) at 90%. The other
    /// children are worse by between 1 and the `spread`, and an estimate lies within the `error` of
    /// the true value.
    Ordered,
    /// Pearl's P-game. Every leaf is independently a win (1) or a loss (−1), with the probability
    /// at which either player may win at any depth. An estimate is the wins minus the losses among
    /// the leaves below, or among the first 4,096 of them. Spread, error and distribution play no
    /// part.
    PGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Parameters {
    pub model: Model,
    pub width: u32,
    pub depth: u16,
    pub spread: u32,
    pub error: u32,
    pub seed: u64,
    pub distribution: Distribution,
}

/// One node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub seed: u64,
    pub depth: u16,
    /// An inner node of a P-game works its estimate out only when asked.
    estimate: i32,
    /// What the children start from: the best one's estimate or true value, for the player to move
    /// there. In a P-game it is the chance that a leaf is won, out of 2^31.
    bequest: i32,
    best_child: u32,
    first_seed: u64,
}

impl Parameters {
    /// All that decides what grows from a node's seed.
    pub(super) fn rules(&self) -> [u64; 6] {
        let Self { model, width, depth, spread, error, distribution, seed: _ } = *self;
        [model as u64, width.into(), depth.into(), spread.into(), error.into(), distribution as u64]
    }

    pub(super) fn root(&self) -> Place {
        let bequest = match self.model {
            Model::PGame => (fair_chance(self.width) * f64::from(1u32 << 31)) as i32,
            _ => 0,
        };
        self.place(self.seed, 0, bequest, true)
    }

    #[inline]
    pub(super) fn child(&self, parent: &Place, number: u32) -> Place {
        let seed = parent.first_seed.wrapping_add(u64::from(number) - 1);
        self.place(seed, parent.depth + 1, parent.bequest, number == parent.best_child)
    }

    /// For the player to move at `place`.
    #[inline]
    pub(super) fn estimate(&self, place: &Place) -> i32 {
        if self.model == Model::PGame && place.depth < self.depth {
            return self.lead(place, &mut { MOST_COUNTED_LEAVES });
        }
        place.estimate
    }

    #[inline]
    fn place(&self, seed: u64, depth: u16, inherited: i32, is_best: bool) -> Place {
        let mut place =
            Place { seed, depth, estimate: 0, bequest: 0, best_child: 0, first_seed: 0 };
        let generator = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let is_inner = depth < self.depth;
        let mut draw = |bound, signed| self.distribution.draw(generator, bound, signed);
        match self.model {
            Model::Estimates => {
                let shortfall = draw(self.spread, false);
                place.estimate = inherited + if is_best { 0 } else { shortfall };
                if is_inner {
                    place.bequest = -(place.estimate + draw(self.error, true));
                    place.best_child = 1 + below(generator, self.width);
                }
            }
            Model::Ordered => {
                let shortfall = 1 + draw(self.spread - 1, false);
                place.estimate = inherited + if is_best { 0 } else { shortfall };
                if is_inner {
                    place.bequest = -place.estimate;
                    place.estimate += draw(self.error, true);
                    place.best_child = strongly_ordered(generator, self.width);
                }
            }
            Model::Independent => {
                place.estimate = Distribution::Uniform.draw(generator, LARGEST_INDEPENDENT, true);
            }
            Model::PGame if is_inner => place.bequest = inherited,
            Model::PGame => {
                let is_won = ((generator.next_u64() >> 33) as i32) < inherited;
                place.estimate = if is_won { 1 } else { -1 };
            }
        }
        if is_inner {
            place.first_seed = generator.next_u64();
        }
        place
    }

    /// The mover's wins less losses among the leaves below, from the left, while any are `left`.
    fn lead(&self, place: &Place, left: &mut u32) -> i32 {
        if place.depth == self.depth {
            *left -= 1;
            return place.estimate;
        }
        let below = |number| (*left > 0).then(|| -self.lead(&self.child(place, number), left));
        (1..=self.width).map_while(below).sum()
    }
}

/// The number of the best child.
fn strongly_ordered(generator: &mut Xoshiro256PlusPlus, width: u32) -> u32 {
    let quarter = width.div_ceil(4).max(2);
    match below(generator, 10) {
        _ if width == 1 => 1,
        0..7 => 1,
        9 if width > quarter => quarter + 1 + below(generator, width - quarter),
        _ => 2 + below(generator, quarter - 1),
    }
}
