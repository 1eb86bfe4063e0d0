//! The order in which a node's moves are tried. The moves themselves stay where they were generated.

use std::cmp::Reverse;
use std::ops::Range;

use super::priority::Levels;
use crate::memory;
use crate::zobrist::scramble;

/// Lists up to this long are sorted without a branch, which a processor could not predict.
const SHORT: usize = 16;
/// How many moves are selected from a list that is longer than [`SHORT`].
const FEW: usize = 6;

/// For each place, the move's index in generation order. Empty means as generated, which costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Permutation {
    indices: Vec<u32>,
    /// Room for the levels of a long list, and to sort it in: level, place before, index.
    levels: Vec<i64>,
    long: Vec<(Reverse<i64>, u32, u32)>,
    /// Room for the levels of tuples: those of each move side by side, in generation order.
    tuples: Vec<i64>,
    /// The places that postponed moves had, in the order of their postponing.
    postponed: Vec<u32>,
    /// Set if memory could not hold the order, and a rearrangement was left undone.
    has_overflowed: bool,
}

impl Permutation {
    #[inline]
    pub fn reset(&mut self) {
        self.indices.clear();
    }

    /// Puts `count` moves in an order that depends only on `seed`.
    pub fn shuffle(&mut self, count: usize, seed: u64) {
        self.reset();
        self.sort(count, |index| scramble(seed ^ index as u64));
    }

    /// Whether the moves may have been rearranged. If not, they are tried as generated.
    #[inline]
    pub fn is_permuted(&self) -> bool {
        !self.indices.is_empty()
    }

    /// Which generated move is tried in this place.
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

    /// Sends the first `sent` moves of `places` to the back of those. There are `count` in all.
    pub fn send_back(&mut self, places: Range<usize>, sent: usize, count: usize) {
        if sent < places.len() && self.list_indices(count) {
            self.indices[places].rotate_left(sent);
        }
    }

    /// Sends back the first move of `places`, which the orderer had put in `place`.
    pub fn postpone(&mut self, places: Range<usize>, place: usize, count: usize) {
        // Older places are those of other nodes, which have been left.
        if self.postponed.len() >= 2 * count {
            self.postponed.drain(..self.postponed.len() - count);
        }
        self.postponed.push(place as u32);
        self.send_back(places, 1, count);
    }

    /// The place that a postponed move had, given how many were postponed after it.
    pub fn place_before_postponing(&self, later: usize) -> usize {
        self.postponed.iter().nth_back(later).map_or(0, |&place| place as usize)
    }

    pub(super) fn reverse(&mut self, count: usize) {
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
        }
        true
    }

    #[inline]
    pub fn promote(&mut self, place: usize, count: usize) {
        if place > 0 && self.list_indices(count) {
            let indices = &mut self.indices[..=place];
            let mut carried = indices[place];
            for index in indices {
                std::mem::swap(index, &mut carried);
            }
        }
    }

    /// Moves the generated move with this `index` to the front.
    #[inline]
    pub fn put_first(&mut self, index: usize, count: usize) {
        let place = (0..count).position(|place| self.index(place) == index);
        self.promote(place.unwrap_or(0), count);
    }

    /// Moves the [`FEW`] of the highest level to the front, highest first. The others keep their order.
    fn select(&mut self, levels: Vec<i64>) {
        let mut best = [(i64::MIN, usize::MAX); FEW];
        for (place, &level) in levels.iter().enumerate() {
            let mut rank = FEW - 1;
            if level > best[rank].0 {
                while rank > 0 && level > best[rank - 1].0 {
                    best[rank] = best[rank - 1];
                    rank -= 1;
                }
                best[rank] = (level, place);
            }
        }
        self.bring_forward(best.map(|(_, place)| place), levels.len());
        self.levels = levels;
    }

    /// Brings the moves at the `chosen` places to the front. The last of those may lie beyond `count`.
    fn bring_forward(&mut self, mut chosen: [usize; FEW], count: usize) {
        let length = chosen.partition_point(|&place| place < count);
        let indices = chosen.map(|place| self.indices.get(place).copied().unwrap_or(0));
        chosen.sort_unstable();
        // The others close up towards the back.
        for (before, &place) in chosen[..length].iter().enumerate().rev() {
            let start = if before == 0 { 0 } else { chosen[before - 1] + 1 };
            self.indices.copy_within(start..place, start + length - before);
        }
        self.indices[..length].copy_from_slice(&indices[..length]);
    }

    /// Sorts stably by the priority of each generated move, highest first.
    #[inline]
    pub(super) fn sort<K: Levels>(&mut self, count: usize, priority: impl FnMut(usize) -> K) {
        self.rank(count, true, priority);
    }

    /// Ranks by the priority of each generated move. Unless it `sorts_all` or the priorities are
    /// tuples, it selects only the best few of a long list.
    #[inline(always)]
    pub(super) fn rank<K: Levels>(
        &mut self,
        count: usize,
        sorts_all: bool,
        priority: impl FnMut(usize) -> K,
    ) {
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
        } else if sorts_all {
            self.sort_long(long)
        } else {
            self.select(long)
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

    fn sort_long(&mut self, levels: Vec<i64>) {
        let slots = levels.iter().zip(0..).zip(&self.indices);
        self.long.extend(slots.map(|((&level, place), &index)| (Reverse(level), place, index)));
        self.long.sort_unstable();
        self.indices.iter_mut().zip(&self.long).for_each(|(index, slot)| *index = slot.2);
        self.levels = levels;
    }
}
