//! The bundled games. Their rules and knowledge use the public API alone, so your game can do whatever they do.
//!
//! Each game has a position, an evaluator and an orderer of its own. Each board game also has a function
//! `auto`, which gives [`Auto`] with the game's features. A move's `Debug` text is its usual notation, and a
//! position's `Display` text is a drawing of the board.

pub mod checkers;
#[cfg(feature = "chess")]
pub mod chess;
pub mod connect4;
pub mod kalah;
pub(crate) mod movetext;
pub(crate) mod notation;
pub mod othello;
pub mod tictactoe;
pub mod tree;

pub use crate::notation::ParseError;

use crate::IndexedMoves;
use crate::order::{Auto, Weights, stateless};

/// A game's features, with the weights that were tuned for them.
///
/// This function's callers are `#[inline]`, so that a game's `Auto` is compiled only in a crate that uses it.
fn tuned<P: IndexedMoves>(with_features: fn(Auto<P>) -> Auto<P>, weights: &str) -> Auto<P> {
    let orderer = with_features(Auto::indexed());
    let weights = weights.parse::<Weights>();
    weights.and_then(|weights| weights.apply(orderer)).expect("the bundled weights are tested")
}

/// Folds words into a key, for games whose state is more than 64 bits.
#[inline]
fn fold_key(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0x243F_6A88_85A3_08D3, |key: u64, word| {
        let mixed = (key ^ word).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 29)
    })
}

/// What sets the keys of one variant of a game apart from another's. It is 0 for the `default` one.
fn variant_key<const N: usize>(variant: [u64; N], default: [u64; N]) -> u64 {
    fold_key(variant) ^ fold_key(default)
}

/// The number of bits that are set, as a term of a score.
#[inline(always)]
fn count(bits: u64) -> i32 {
    bits.count_ones() as i32
}

/// The places of the bits that are set, lowest first.
#[inline]
fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        place
    })
}
