//! Keys that a game keeps up to date as it moves.

/// A Zobrist key: each piece on each square has a random-looking number, and a position's key is the
/// XOR of those numbers. A move changes only what it touches, and the same change undoes it.
///
/// `Zobrist` needs no table of numbers, and its keys are the same in every run and on every
/// platform.
///
/// ```
/// use plyward::Zobrist;
///
/// const KNIGHT: usize = 2;
/// let mut key = Zobrist::new();
/// key.toggle(KNIGHT, 1); // Put a knight on square 1.
/// let before = key;
/// for _ in 0..2 {
///     // Move it to square 18, and then take that move back.
///     key.toggle(KNIGHT, 1);
///     key.toggle(KNIGHT, 18);
///     key.toggle_turn();
/// }
/// assert_eq!(key.key(), before.key());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Zobrist(u64);

impl Zobrist {
    /// The key of an empty board.
    #[inline]
    pub const fn new() -> Self {
        Self(0)
    }

    /// Puts a kind of piece on a square, or takes it off. `piece` and `square` are numbers of your
    /// choice below 2³¹. Anything else that a position has or lacks, such as a right to castle, can
    /// be treated as one more kind of piece.
    #[inline]
    pub const fn toggle(&mut self, piece: usize, square: usize) {
        self.0 ^= scramble((piece as u64) << 32 ^ square as u64);
    }

    /// Passes the turn.
    #[inline]
    pub const fn toggle_turn(&mut self) {
        self.0 ^= scramble(u64::MAX);
    }

    /// The number for [`Keyed::key`](crate::Keyed::key).
    #[inline]
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// Gives each number a random-looking one of its own, by the SplitMix64 function.
#[inline]
pub(crate) const fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
