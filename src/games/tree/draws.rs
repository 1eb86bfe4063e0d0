//! Turns random bits into the draws of a synthetic tree.
//!
//! A seed must name the same tree in every release, so rand_distr is pinned and golden tests hold
//! the draws. Another platform's `exp` can change only a rejection, about once in 10^15 draws.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};
use rand_distr::{Exp1, StandardNormal, Uniform};

/// How the random differences are distributed within their bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distribution {
    /// Every size up to the bound is equally likely.
    #[default]
    Uniform,
    /// Normal around zero, with the bound at 2.5 standard deviations.
    Normal,
    /// Exponential from zero, with the bound at 3 times the mean.
    Exponential,
}

impl Distribution {
    /// A whole number from `0` to `bound`, or from `-bound` if `signed`.
    #[inline]
    pub(super) fn draw(self, generator: &mut Xoshiro256PlusPlus, bound: u32, signed: bool) -> i32 {
        if self == Self::Uniform {
            let lowest = if signed { bound } else { 0 };
            return below(generator, lowest + bound + 1) as i32 - lowest as i32;
        }
        loop {
            let fraction: f64 = match self {
                Self::Normal => generator.sample::<f64, _>(StandardNormal).abs() / 2.5,
                _ => generator.sample::<f64, _>(Exp1) / 3.0,
            };
            if fraction < 1.0 {
                let size = ((fraction * (f64::from(bound) + 0.5) + 0.5) as i32).min(bound as i32);
                return if signed && generator.next_u64() >> 63 == 1 { -size } else { size };
            }
        }
    }
}

/// A whole number below `end`, each equally likely.
#[inline]
pub(super) fn below(generator: &mut Xoshiro256PlusPlus, end: u32) -> u32 {
    generator.sample(Uniform::new(0, end).expect("the end is above 0"))
}
