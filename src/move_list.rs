//! The list that a game fills with moves.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::memory;

/// The length of a list that memory could not hold. It reads as empty until it is cleared.
const OVERFLOWED: usize = usize::MAX / 2;

/// The list that a game fills with moves. The search reuses it, so filling it does not allocate.
///
/// The list dereferences to a slice, so it can be sorted. [`extend`](Extend::extend) is the fastest
/// way to fill it.
#[derive(Clone)]
pub struct MoveList<M> {
    /// The moves, and then stale ones. Overwriting those is quicker than pushing, which would test
    /// for every move whether the storage is inline.
    slots: SmallVec<[M; 16]>,
    len: usize,
    /// The search looks whether its lists have overflowed. Any other list must grow or abort.
    may_overflow: bool,
}

impl<M> MoveList<M> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self { slots: SmallVec::new(), len: 0, may_overflow: false }
    }

    pub(crate) fn for_search() -> Self {
        Self { may_overflow: true, ..Self::new() }
    }

    pub(crate) fn has_overflowed(&self) -> bool {
        self.len >= OVERFLOWED
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, mv: M) {
        match self.slots.get_mut(self.len) {
            Some(stale) => {
                *stale = mv;
                self.len += 1;
            }
            None => self.grow([mv], self.len + 1),
        }
    }

    /// Keeps only the moves that `keep` accepts, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&M) -> bool) {
        let (moves, mut kept) = (&mut **self, 0);
        for place in 0..moves.len() {
            if keep(&moves[place]) {
                moves.swap(kept, place);
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Keeps only the first `len` moves.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if !self.has_overflowed() {
            self.len = self.len.min(len);
        }
    }

    /// Removes the last move, and returns it.
    #[inline]
    pub fn pop(&mut self) -> Option<M> {
        self.last()?;
        self.slots.truncate(self.len);
        self.len -= 1;
        self.slots.pop()
    }

    /// Removes every move.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds moves beyond the last slot, which should make `len` in all.
    #[cold]
    #[inline(never)]
    fn grow(
        &mut self,
        moves: impl IntoIterator<Item = M, IntoIter: ExactSizeIterator>,
        len: usize,
    ) {
        let moves = moves.into_iter();
        let is_whole = self.slots.len() + moves.len() == len;
        let has_room = |slots: &mut SmallVec<[M; 16]>| {
            len <= slots.capacity()
                || (memory::can_hold::<M>(len.next_power_of_two())
                    && slots.try_reserve(moves.len()).is_ok())
        };
        if self.may_overflow && !(is_whole && has_room(&mut self.slots)) {
            self.len = OVERFLOWED;
            return;
        }
        self.slots.extend(moves);
        self.len = len;
    }

    /// Inline moves share their bytes with the heap pointer, and reading that just after writing
    /// them stalls the processor. A list that lives long is better off on the heap.
    pub(crate) fn move_to_heap(&mut self) {
        if !self.slots.spilled() && size_of::<M>() > 0 {
            self.slots.grow(2 * self.slots.inline_size());
        }
    }
}

impl<M> Extend<M> for MoveList<M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        let Self { slots, len, may_overflow } = self;
        let (slots, mut len, mut overflow) = (&mut slots[..], *len, None);
        moves.into_iter().for_each(|mv| {
            match slots.get_mut(len) {
                Some(stale) => *stale = mv,
                None => set_aside(&mut overflow, mv, *may_overflow),
            }
            len += 1;
        });
        match overflow {
            Some(overflow) => self.grow(overflow, len),
            None => self.len = len,
        }
    }
}

#[cold]
#[inline(never)]
fn set_aside<M>(overflow: &mut Option<Vec<M>>, mv: M, may_fail: bool) {
    let list = overflow.get_or_insert_default();
    if !may_fail || memory::try_reserve(list, 1) {
        list.push(mv);
    } else {
        // The moves then come up short, which is how `grow` hears of it.
        *list = Vec::new();
    }
}

impl<M> Default for MoveList<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> Deref for MoveList<M> {
    type Target = [M];

    #[inline]
    fn deref(&self) -> &[M] {
        // Without a panic to keep, the compiler can drop a slice that nobody reads.
        self.slots.get(..self.len).unwrap_or_default()
    }
}

impl<M> DerefMut for MoveList<M> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [M] {
        self.slots.get_mut(..self.len).unwrap_or_default()
    }
}

impl<'a, M> IntoIterator for &'a MoveList<M> {
    type Item = &'a M;
    type IntoIter = std::slice::Iter<'a, M>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<M: fmt::Debug> fmt::Debug for MoveList<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
