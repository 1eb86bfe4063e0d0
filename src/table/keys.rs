//! Whether a searcher has a table, as a type, so that a game without keys needs none.

use crate::game::{Keyed, Position};

/// Marks a [`Searcher`](crate::Searcher) without a table, whose game needs no keys.
#[derive(Clone, Copy, Debug)]
pub enum NoTable {}

/// Marks a [`Searcher`](crate::Searcher) on which [`table`](crate::Searcher::table) was called.
#[derive(Clone, Copy, Debug)]
pub enum WithTable {}

/// [`NoTable`] or [`WithTable`]: a search without a table has no table code in it.
pub trait TableUse<P: Position>: Keys<P> {}

impl<P: Position> TableUse<P> for NoTable {}
impl<P: Keyed> TableUse<P> for WithTable {}

/// The keys of a search. Other crates cannot name this trait, which seals [`TableUse`].
pub trait Keys<P: Position> {
    const KEYED: bool;
    fn key(position: &P) -> Option<u64>;
    fn key_after(position: &P, mv: &P::Move) -> Option<u64>;
}

impl<P: Position> Keys<P> for NoTable {
    const KEYED: bool = false;
    #[inline]
    fn key(_: &P) -> Option<u64> {
        None
    }
    #[inline]
    fn key_after(_: &P, _: &P::Move) -> Option<u64> {
        None
    }
}

impl<P: Keyed> Keys<P> for WithTable {
    const KEYED: bool = true;
    #[inline]
    fn key(position: &P) -> Option<u64> {
        Some(position.canonical_key())
    }
    #[inline]
    fn key_after(position: &P, mv: &P::Move) -> Option<u64> {
        position.key_after(mv)
    }
}
