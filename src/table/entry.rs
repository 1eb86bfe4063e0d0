//! What the table remembers of a position, and its packing into words.
//!
//! A move is kept as its place in generation order. So a game need not encode its moves, and a
//! collision still gives a legal one. Where mirror images share a key, the place is only a hint.

use crate::rank::Rank;
use crate::score::{Bound, Score};

/// A result of searching one position. The distance of a win counts from that position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry<S: Score> {
    pub value: Rank<S>,
    pub bound: Bound,
    /// The depth that was searched; or for a proven value, the depth that its proof takes.
    pub depth: u16,
    /// No estimate went into the value, so it holds at any greater depth too.
    pub proven: bool,
    /// The best move's place in generation order.
    pub best: Option<usize>,
}

/// A run of bits in an entry's main word.
#[derive(Clone, Copy)]
pub(super) struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    const fn after(self, width: u32) -> Self {
        Self { shift: self.shift + self.width, width }
    }

    #[inline]
    pub const fn max(self) -> u64 {
        (1 << self.width) - 1
    }

    #[inline]
    pub const fn get(self, word: u64) -> u64 {
        (word >> self.shift) & self.max()
    }

    #[inline]
    pub const fn put(self, value: u64) -> u64 {
        value << self.shift
    }

    #[inline]
    pub const fn cleared(self, word: u64) -> u64 {
        word & !self.put(self.max())
    }
}

/// The bit length of the number of nodes that the result cost.
pub(super) const WORK: Field = Field { shift: 0, width: 5 };
/// Which search wrote the entry, modulo 4.
pub(super) const AGE: Field = WORK.after(2);
/// Never zero, so no entry looks like empty memory.
const BOUND: Field = AGE.after(2);
const PROVEN: Field = BOUND.after(1);
const DEPTH: Field = PROVEN.after(10);
/// The move's index plus one, or zero. Moves past the 2,047th are not remembered.
const BEST: Field = DEPTH.after(11);
/// The low bits of the value: all of it, unless the score type is wide.
const VALUE: Field = BEST.after(33);

const _: () = assert!(VALUE.shift + VALUE.width == 64);

/// An entry must have cost about 2 to this power times as much as a newer one, to outweigh it.
const WORK_MARGIN: u64 = 2;

/// Whether a position's `old` main word is worth more than a `new` one: it is proven or deeper,
/// and cost far more. A new entry of like cost goes in, as it answers what is being asked now.
#[inline]
pub(super) fn outweighs(old: u64, new: u64) -> bool {
    let is_stronger = PROVEN.get(old) == 1 || DEPTH.get(old) > DEPTH.get(new);
    PROVEN.get(new) == 0 && is_stronger && WORK.get(old) >= WORK.get(new) + WORK_MARGIN
}

impl<S: Score> Entry<S> {
    /// The main word, without work and age, and the rest of a wide value.
    #[inline]
    pub(super) fn pack(&self) -> (u64, u64) {
        let bound = match self.bound {
            Bound::Lower => 1,
            Bound::Upper => 2,
            Bound::Exact => 3,
        };
        let best = self.best.map(|index| index as u64 + 1).filter(|&best| best <= BEST.max());
        let main = BOUND.put(bound)
            | PROVEN.put(self.proven.into())
            | DEPTH.put(self.depth.into())
            | BEST.put(best.unwrap_or(0))
            | VALUE.put(self.value.bits() as u64);
        (main, if S::WIDE { (self.value.bits() >> VALUE.width) as u64 } else { 0 })
    }

    #[inline]
    pub(super) fn unpack(main: u64, rest: u64) -> Self {
        let bits = if S::WIDE {
            (i128::from(rest as i64) << VALUE.width) | i128::from(VALUE.get(main))
        } else {
            i128::from(main as i64 >> VALUE.shift)
        };
        Self {
            value: Rank::from_bits(bits),
            bound: match BOUND.get(main) {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            depth: DEPTH.get(main) as u16,
            proven: PROVEN.get(main) == 1,
            best: (BEST.get(main) as usize).checked_sub(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Value;

    fn survives_packing<S: Score>() {
        let scores = [S::min_value(), -S::one(), S::zero(), S::one(), S::max_value()];
        let ends = [Value::Win(0), Value::Win(u16::MAX), Value::Loss(0), Value::Loss(u16::MAX)];
        for value in scores.map(Value::Score).into_iter().chain(ends) {
            for (bound, best) in
                [(Bound::Exact, None), (Bound::Lower, Some(2046)), (Bound::Upper, Some(0))]
            {
                let value = Rank::of(value, 0).unwrap();
                let entry = Entry { value, bound, depth: 1000, proven: best.is_none(), best };
                let (main, rest) = entry.pack();
                assert_eq!(Entry::unpack(main, rest), entry);
            }
        }
    }

    #[test]
    fn extreme_entries_of_every_score_type_survive_packing() {
        survives_packing::<i16>();
        survives_packing::<i32>();
        survives_packing::<i64>();
        survives_packing::<f32>();
        survives_packing::<f64>();
    }
}
