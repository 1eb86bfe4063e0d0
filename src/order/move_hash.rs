//! Knows a move again at another node by its `Hash`.

use std::hash::{Hash, Hasher};

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A number for a move, whose low bits depend on all of it. A move that is one integer below 4,096
/// keeps that, and moves that differ only in a small last field get neighbouring numbers.
#[inline(always)]
pub(super) fn number_of(mv: &impl Hash) -> u16 {
    let mut hasher = MoveHasher(0);
    mv.hash(&mut hasher);
    hasher.finish() as u16
}

/// One multiplication for each field. Like [`key_of`](crate::key_of), it is the same on every platform
/// unless a move holds an array or a `Vec` of `usize`.
struct MoveHasher(u64);

macro_rules! widen {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $integer) {
            self.write_u64(number as u64);
        }
    )*};
}

impl Hasher for MoveHasher {
    widen!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize, write_isize: isize);

    /// The product's top is folded down, or bitboards that differ only there would collide.
    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        let product = self.0.wrapping_mul(MULTIPLIER);
        self.0 = (product ^ product >> 32).wrapping_add(number);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.wrapping_add((self.0 >> 12).wrapping_mul(MULTIPLIER) >> 48)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Random numbers would tell apart 63% of 4,096 moves in 12 bits.
    #[test]
    fn the_usual_kinds_of_move_collide_no_more_than_random_numbers() {
        fn told_apart<M: Hash>(of: impl Fn(u64, u64) -> M) -> usize {
            let numbers = (0..4096).map(|pair| number_of(&of(pair / 64, pair % 64)) % 4096);
            numbers.collect::<HashSet<_>>().len()
        }
        assert_eq!(told_apart(|from, to| 64 * from + to), 4096);
        for count in [
            told_apart(|from, to| (from as u8, to as u8)),
            told_apart(|from, to| (1_u64 << from, 1_u64 << to)),
            told_apart(|from, to| (from << 58) | (to << 52)),
            told_apart(|from, to| (1_u128 << (64 + from)) | (1 << to)),
            told_apart(|from, to| vec![from as u8, to as u8]),
            told_apart(|from, to| format!("{from}-{to}")),
        ] {
            assert!(count > 2300, "{count}");
        }
    }
}
