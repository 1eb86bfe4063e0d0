//! A hash that is the same on every platform and with every compiler, so that files can hold it.

use std::hash::{Hash, Hasher};

use siphasher::sip::SipHasher13;

/// A key for [`Keyed::key`](crate::Keyed::key) from anything that is `Hash`: quick to write, though
/// slower than a [`Zobrist`](crate::Zobrist) key.
///
/// The key is the same on every platform and in every release, as long as `Hash` writes the same
/// data. An array or a `Vec` of `usize` or `isize` is the exception: std hashes it as raw bytes, and
/// those types are half as wide on WebAssembly. Use a fixed-size type there, such as `u8`.
///
/// ```
/// use plyward::{Player, key_of};
///
/// assert_ne!(key_of(&([0_u8; 9], Player::First)), key_of(&([0_u8; 9], Player::Second)));
/// ```
#[inline]
pub fn key_of(state: &impl Hash) -> u64 {
    let mut hasher = PortableHasher::default();
    state.hash(&mut hasher);
    hasher.finish()
}

/// SipHash-1-3 with zero keys, fed as on a 64-bit machine. Stored endgame tables rest on its values.
#[derive(Default)]
pub(crate) struct PortableHasher(SipHasher13);

/// Passes integers on whole, which is quicker than as bytes.
macro_rules! forward {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $integer) {
            self.0.$method(number);
        }
    )*};
}

impl Hasher for PortableHasher {
    forward!(write: &[u8], write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64);

    /// `Hash` feeds a length as a `usize`.
    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    /// `Hash` feeds an enum's variant as an `isize`.
    #[inline]
    fn write_isize(&mut self, number: isize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::key_of;
    use crate::Player;

    /// The values are those of release 0.2.0 on x86-64. `tests/wasm` holds the first on WebAssembly.
    #[test]
    fn keys_are_those_that_stored_tables_rest_on() {
        #[derive(Hash)]
        enum Signed {
            Negative = -1,
        }
        let nested = ([Some(Player::Second), None], vec![1_u16, 2, 3], "text");
        assert_eq!(key_of(&nested), 0xac00_1c5c_7d30_2263);
        assert_eq!(key_of(&(21_u32, Player::First)), 0xb163_3918_0847_796d);
        let numbers = (-1_i8, -2_i16, -3_isize, 4_usize, 5_u128, true, 'x', Signed::Negative);
        assert_eq!(key_of(&numbers), 0x189a_e44f_ce7b_230f);
    }
}
