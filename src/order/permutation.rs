//! The order in which a node's moves are tried. The moves themselves stay where they were generated.
//!
//! Ranking a long list only notes each move's level. The picker has it sorted as far as it gets.

use std::cmp::Reverse;
use std::ops::Range;

use super::priority::Levels;
use crate::memory;
use crate::zobrist::scramble;

/// Lists up to this long are sorted at once and without a branch, which a processor could not predict.
const SHORT: usize = 16;
/// So many moves of a longer list are selected one by one. A node that gets past them tries nearly all.
const FEW: usize = 6;

/// For each place, the move's index in generation order. Empty means as generated, which costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Permutation {
    indices: Vec<u32>,
    /// While a long list is not yet sorted: the level of the move at each place.
    levels: Vec<i64>,
    /// The places before this one are decided, and `selected` of those were by their levels.
    sorted: usize,
    selected: usize,
    /// Whether the moves after the first [`FEW`] are to be sorted too.
    sorts_all: bool,
    /// The moves that were handed out before the orderer was called again.
    taken: Vec<u32>,
    /// Room to sort a long list in: level, place before, index.
    long: Vec<(Reverse<i64>, u32, u32)>,
    /// Room for the levels of tuples: those of each move side by side, in generation order.
    tuples: Vec<i64>,
    /// Set if memory could not hold the order, and a rearrangement was left undone.
    has_overflowed: bool,
}

impl Permutation {
    #[inline]
    pub fn reset(&mut self) {
        self.indices.clear();
    }

    /// Puts `count` moves in an order that depends only on `seed`.
    #[cold]
    pub fn shuffle(&mut self, count: usize, seed: u64) {
        self.reset();
        self.sort(count, |index| scramble(seed ^ index as u64));
        self.finish();
    }

    /// Whether the moves may have been rearranged. If not, they are tried as generated.
    #[inline]
    pub fn is_permuted(&self) -> bool {
        !self.indices.is_empty()
    }

    /// Which generated move is in this place. That is final only where the place is [decided](Self::decided).
    #[inline]
    pub fn index(&self, place: usize) -> usize {
        self.indices.get(place).map_or(place, |&index| index as usize)
    }

    #[inline]
    pub fn arrange<'a, M>(
        &'a self,
        moves: &'a [M],
        places: Range<usize>,
    ) -> impl ExactSizeIterator<Item = &'a M> + use<'a, M> {
        places.map(move |place| &moves[self.index(place)])
    }

    #[inline]
    fn is_unsorted(&self) -> bool {
        self.is_permuted() && !self.levels.is_empty()
    }

    /// How many of the `count` places have their final move.
    #[inline]
    pub fn decided(&self, count: usize) -> usize {
        if self.is_unsorted() { self.sorted } else { count }
    }

    /// Decides at least one more place of an unsorted list.
    #[inline(never)]
    pub fn sort_further(&mut self) {
        let first = self.sorted;
        if self.selected < FEW && first < self.levels.len() {
            let mut best = (first, self.levels[first]);
            for (place, &level) in (first..).zip(&self.levels[first..]) {
                best = if level > best.1 { (place, level) } else { best };
            }
            self.bring_forward(best.0, first, self.levels.len());
            self.selected += 1;
            return;
        }
        if self.sorts_all {
            let slots = self.levels.iter().zip(0..).zip(&self.indices).skip(first);
            self.long.clear();
            self.long.extend(slots.map(|((&level, place), &index)| (Reverse(level), place, index)));
            self.long.sort_unstable();
            self.indices[first..].iter_mut().zip(&self.long).for_each(|(index, it)| *index = it.2);
        }
        self.levels.clear();
    }

    /// Decides every place.
    #[inline]
    pub fn finish(&mut self) {
        if self.is_unsorted() && self.sorts_all {
            self.selected = FEW;
        }
        while self.is_unsorted() {
            self.sort_further();
        }
    }

    /// A finished copy of an unsorted list, for a reader that may not change it.
    #[inline]
    pub(super) fn finished(&self) -> Option<Box<Self>> {
        self.is_unsorted().then(|| {
            let (indices, levels) = (self.indices.clone(), self.levels.clone());
            let (taken, long, tuples) = Default::default();
            let mut copy = Box::new(Self { indices, levels, taken, long, tuples, ..*self });
            copy.finish();
            copy
        })
    }

    /// Starts afresh for another call of the orderer. The first `taken` moves have had their turn.
    #[inline]
    pub fn reopen(&mut self, taken: usize) {
        self.taken.clear();
        (0..taken).for_each(|place| self.taken.push(self.index(place) as u32));
        self.reset();
    }

    /// The moves that were taken at the latest [`reopen`](Self::reopen).
    #[inline]
    pub(super) fn taken(&self) -> &[u32] {
        &self.taken
    }

    /// Puts the taken moves back at the front, whatever the orderer has said.
    #[inline]
    pub fn restore_taken(&mut self, count: usize) {
        for place in 0..self.taken.len() {
            self.bring_forward(self.place_of(self.taken[place] as usize), place, count);
        }
    }

    pub(super) fn reverse(&mut self, count: usize) {
        self.finish();
        if self.list_indices(count) {
            self.indices.reverse();
        }
    }

    /// Tells, once, whether a rearrangement of `count` moves failed for want of memory.
    #[inline]
    pub fn take_overflow(&mut self, count: usize) -> bool {
        count > SHORT && std::mem::take(&mut self.has_overflowed)
    }

    /// Lists the index for every place, and tells whether there was enough memory.
    #[inline]
    fn list_indices(&mut self, count: usize) -> bool {
        if self.indices.is_empty() {
            if count > SHORT && !memory::try_reserve(&mut self.indices, count) {
                self.has_overflowed = true;
                return false;
            }
            self.indices.extend(0..count as u32);
            self.levels.clear();
        }
        true
    }

    /// The place of the generated move with this `index`.
    #[inline]
    pub fn place_of(&self, index: usize) -> usize {
        self.indices.iter().position(|&it| it as usize == index).unwrap_or(index)
    }

    /// Moves the move at the place `from` to the earlier or same place `to`, which is then decided.
    #[inline]
    pub fn bring_forward(&mut self, from: usize, to: usize, count: usize) {
        if self.is_unsorted() && from >= self.sorted {
            last_to_front(&mut self.levels[to..=from]);
            self.sorted += 1;
        }
        if from > to && self.list_indices(count) {
            last_to_front(&mut self.indices[to..=from]);
        }
    }

    /// Sorts stably by the priority of each generated move, highest first.
    #[inline]
    pub(super) fn sort<K: Levels>(&mut self, count: usize, priority: impl FnMut(usize) -> K) {
        self.rank(count, true, priority);
    }

    /// Ranks by the priority of each generated move. Unless it `sorts_all` or the priorities are
    /// tuples, only the best few of a long list will be brought to the front.
    #[inline(always)]
    pub(super) fn rank<K: Levels>(
        &mut self,
        count: usize,
        sorts_all: bool,
        priority: impl FnMut(usize) -> K,
    ) {
        self.finish();
        if const { K::PARTS == 1 } {
            self.rank_by_level(count, sorts_all, priority);
        } else {
            self.sort_by_tuples(count, priority);
        }
    }

    /// Sorts once for each part of the tuples. Each sort is stable, so the weightiest comes last.
    fn sort_by_tuples<K: Levels>(&mut self, count: usize, mut priority: impl FnMut(usize) -> K) {
        self.tuples.clear();
        if count > SHORT && !memory::try_reserve(&mut self.tuples, count * K::PARTS) {
            self.has_overflowed = true;
            return;
        }
        let mut tuples = std::mem::take(&mut self.tuples);
        tuples.resize(count * K::PARTS, 0);
        for index in (0..count).map(|place| self.index(place)) {
            let key = priority(index);
            (0..K::PARTS).for_each(|part| tuples[index * K::PARTS + part] = key.level(part));
        }
        for part in (0..K::PARTS).rev() {
            self.finish();
            self.rank_by_level(count, true, |index| tuples[index * K::PARTS + part]);
        }
        self.tuples = tuples;
    }

    /// Ranks by priorities that have a single level.
    #[inline(always)]
    fn rank_by_level<K: Levels>(
        &mut self,
        count: usize,
        sorts_all: bool,
        mut priority: impl FnMut(usize) -> K,
    ) {
        let mut short = [0; SHORT];
        let mut long = Vec::new();
        let levels = if count <= SHORT { &mut short[..count] } else { self.lend(&mut long, count) };
        for (place, level) in levels.iter_mut().enumerate() {
            *level = priority(self.index(place)).level(0);
        }
        if count <= SHORT {
            self.sort_short(&short, count)
        } else {
            (self.levels, self.sorted, self.selected, self.sorts_all) = (long, 0, 0, sorts_all);
        }
    }

    /// A move's new place is the number of moves that outrank it, or tie with it and came first.
    #[inline]
    fn sort_short(&mut self, levels: &[i64; SHORT], count: usize) {
        let mut places = [0; SHORT];
        let mut indices = [0; SHORT];
        for (place, &level) in levels[..count].iter().enumerate() {
            let mut ahead = 0;
            for earlier in 0..place {
                let stays_ahead = u8::from(levels[earlier] >= level);
                ahead += stays_ahead;
                places[earlier] += 1 - stays_ahead;
            }
            places[place] = ahead;
            indices[place] = self.index(place) as u32;
        }
        self.levels.clear();
        self.indices.clear();
        self.indices.extend_from_slice(&[0; SHORT]);
        self.indices.truncate(count);
        for place in 0..count {
            self.indices[usize::from(places[place])] = indices[place];
        }
    }

    /// Room for the levels of `count` moves, or for none if memory cannot hold their order.
    fn lend<'a>(&mut self, levels: &'a mut Vec<i64>, count: usize) -> &'a mut [i64] {
        std::mem::swap(levels, &mut self.levels);
        levels.clear();
        self.long.clear();
        if self.list_indices(count)
            && memory::try_reserve(levels, count)
            && memory::try_reserve(&mut self.long, count)
        {
            levels.resize(count, 0);
        } else {
            self.has_overflowed = true;
        }
        levels
    }
}

#[inline]
fn last_to_front<T: Copy>(items: &mut [T]) {
    let last = items.len() - 1;
    let mut carried = items[last];
    // A short loop is quicker than a call.
    if last < SHORT {
        items.iter_mut().for_each(|item| std::mem::swap(item, &mut carried));
    } else {
        items.copy_within(..last, 1);
        items[0] = carried;
    }
}
