//! Lets a table grow while it is being searched.
//!
//! A small table is quick, as it stays in the processor's cache, until it starts to lose results that
//! were expensive. A crowded table then gets a larger successor with a copy of its entries. One thread
//! makes it. The others go on with the old table meanwhile, and move over when they next poll.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::entry::WORK;
use super::{Hash, Table, read, write};

/// How many times as large each table is as the one before.
const FACTOR: usize = 4;
/// A result is expensive if it took 2 to this power nodes. Finding a cheaper one again costs no more than
/// the waits for a larger table's memory.
const EXPENSIVE_WORK: u64 = 5;
/// About the least that a machine fills and copies in a second.
const BYTES_A_SECOND: f64 = 5e8;
/// Hashes are spread evenly, so the first few buckets tell how crowded all are.
const SAMPLED_BUCKETS: usize = 128;

impl Table {
    /// Allows the table to grow until it takes `bytes`, together with the tables that it has outgrown.
    pub fn allow_growth(&mut self, bytes: usize) {
        self.spare_bytes = bytes.saturating_sub(self.bytes());
        if let Some(Some(larger)) = self.larger.get_mut() {
            larger.allow_growth(self.spare_bytes);
        }
    }

    pub fn may_grow(&self) -> bool {
        self.spare_bytes / 2 >= self.bytes()
    }

    /// About the longest that growing takes.
    pub fn time_to_grow(&self) -> Duration {
        Duration::from_secs_f64(self.bytes() as f64 * FACTOR as f64 / BYTES_A_SECOND)
    }

    /// This table, and those that it has grown into.
    pub fn generations(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |table| table.larger.get()?.as_deref())
    }

    /// The table that is in use.
    pub fn latest(&self) -> &Self {
        self.generations().last().unwrap_or(self)
    }

    /// Makes a successor if most slots hold expensive results. Without the memory for one, it carries on.
    pub fn grow_if_crowded(&self, slot_words: usize) {
        let sample = &self.buckets[..SAMPLED_BUCKETS.min(self.buckets.len())];
        let slots = sample.iter().flat_map(|bucket| bucket.0.chunks_exact(slot_words));
        let is_expensive =
            |&(tag, main, _): &_| self.is_in_use(tag, main) && WORK.get(main) >= EXPENSIVE_WORK;
        if self.may_grow()
            && 2 * slots.clone().map(read).filter(is_expensive).count() > slots.count()
            && !self.is_growing.swap(true, Relaxed)
        {
            self.larger.get_or_init(|| self.successor(slot_words).map(Box::new));
        }
    }

    fn is_in_use(&self, tag: u64, main: u64) -> bool {
        main != 0 && tag & !self.key_mask == self.epoch()
    }

    fn successor(&self, slot_words: usize) -> Option<Self> {
        let bytes = self.bytes().saturating_mul(FACTOR).min(self.spare_bytes);
        let mut larger = Self::new(bytes).ok()??;
        (larger.age, larger.spare_bytes) = (self.age, self.spare_bytes - bytes);
        for (index, bucket) in self.buckets.iter().enumerate() {
            let first_hash = ((index as u128) << 64).div_ceil(self.buckets.len() as u128) as u64;
            for (tag, main, rest) in bucket.0.chunks_exact(slot_words).map(read) {
                // Only one of the bucket's hashes ends in the tag's bits.
                let offset = tag.wrapping_sub(first_hash) & self.key_mask;
                let hash = Hash(first_hash.wrapping_add(offset));
                let mut slots = larger.bucket(hash).0.chunks_exact(slot_words);
                if self.is_in_use(tag, main)
                    && let Some(empty) = slots.find(|slot| read(slot).1 == 0)
                {
                    write(empty, larger.tag(hash), main, rest);
                }
            }
        }
        Some(larger)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Rank;
    use crate::score::{Bound, Score};
    use crate::table::{Entry, slot_words};

    fn fill<S: Score>(table: &Table, keys: std::ops::Range<u64>, nodes: u64) {
        for key in keys {
            let value = Rank::<S>::from_bits(key.into());
            let entry = Entry { value, bound: Bound::Lower, depth: 3, proven: true, best: Some(2) };
            table.store(Hash::of(key), &entry, nodes);
        }
        table.grow_if_crowded(slot_words::<S>());
    }

    fn keeps_its_entries<S: Score>() {
        for buckets in [1, 3, 64, 1000] {
            let mut table = Table::new(64 * buckets).unwrap().unwrap();
            fill::<S>(&table, 20_000..30_000, 1000);
            table.clear();
            table.allow_growth(5 * 64 * buckets);
            fill::<S>(&table, 0..3 * buckets as u64 + 1, 1000);
            assert_eq!(table.latest().bytes(), 4 * table.bytes());
            for hash in (0..30_000).map(Hash::of) {
                assert_eq!(table.latest().probe_with_cost::<S>(hash), table.probe_with_cost(hash));
            }
        }
    }

    #[test]
    fn a_successor_has_every_entry_and_none_from_before_a_clear() {
        keeps_its_entries::<i32>();
        keeps_its_entries::<f64>();
    }

    #[test]
    fn only_expensive_entries_make_it_grow_and_only_within_its_allowance() {
        let mut table = Table::new(640).unwrap().unwrap();
        let sizes = |table: &Table| table.generations().map(Table::bytes).collect::<Vec<_>>();
        table.allow_growth(9600);
        fill::<i32>(&table, 0..5000, 1);
        assert_eq!(sizes(&table), [640]);
        (0..4).for_each(|_| fill::<i32>(table.latest(), 0..5000, 1000));
        assert_eq!(sizes(&table), [640, 2560, 6400]);
        table.clear();
        assert_eq!(sizes(&table), [640]);
    }
}
