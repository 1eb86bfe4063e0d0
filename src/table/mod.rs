//! Marker types for whether a [`Searcher`](crate::Searcher) has a transposition table. You need them only
//! to write out a searcher's type.

// The table is lock-free, takes one cache line a probe, and is cleared without a sweep.
//
// A slot holds an entry's words and, before them, their XOR with the key's tag. A slot that two
// threads wrote at once therefore matches no key.
//
// The top bits of a remixed key choose its bucket, so within the bucket the other bits tell it
// from all 2^64 keys. The tag uses the spare top bits for an epoch, and clearing the table just
// starts a new epoch.

mod entry;
mod growth;
mod keys;
mod memory;
mod recycling;

use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) use entry::Entry;
use entry::{AGE, WORK, outweighs};
pub(crate) use keys::Keys;
pub use keys::{NoTable, TableUse, WithTable};
use memory::Bucket;
pub(crate) use recycling::recycling_tables;

use crate::error::Error;
use crate::game::Outcome;
use crate::score::Score;

/// The largest transposition table, in bytes: 1 TiB.
pub const MAX_TABLE_BYTES: u64 = 1 << 40;

/// A game's key after remixing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hash(pub u64);

impl Hash {
    /// Remixes a key. Both steps can be undone, so different keys stay different.
    #[inline]
    pub fn of(key: u64) -> Self {
        Self((key ^ (key >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    /// Where a leaf's score is filed, apart from the results of searching it. The past can end a
    /// game without showing in its key, so the outcome counts too: the rules always have their say.
    #[inline]
    pub fn for_leaf(self, outcome: Option<Outcome>) -> Self {
        let kind = outcome.map_or(1, |outcome| 2 + outcome as u64);
        Self(self.0 ^ kind.wrapping_mul(0xA076_1D64_78BD_642F))
    }
}

/// A bucket as it was, to put back later.
#[derive(Debug)]
pub(crate) struct Snapshot(Hash, [u64; 8]);

#[derive(Debug)]
#[repr(align(128))] // Every thread reads this, so it shares no cache line with what one writes.
pub(crate) struct Table {
    buckets: Vec<Bucket>,
    /// The bits of a tag that come from the key.
    key_mask: u64,
    /// The other bits of a tag.
    epoch: AtomicU64,
    age: u64,
    /// What the table's successors may take between them.
    spare_bytes: usize,
    /// Whether a thread has set about making the successor.
    is_growing: AtomicBool,
    /// The successor of a crowded table, or `None` if there was no memory for one.
    larger: OnceLock<Option<Box<Self>>>,
}

impl Table {
    /// The largest table within `bytes`, or `None` for zero bytes.
    pub fn new(bytes: usize) -> Result<Option<Self>, Error> {
        const SMALLEST: usize = size_of::<Bucket>();
        if bytes == 0 {
            return Ok(None);
        }
        if bytes < SMALLEST {
            return Err(Error::setting(format!(
                "a table of {bytes} bytes holds nothing: give it at least {SMALLEST}, or 0 for none"
            )));
        }
        let mib = bytes >> 20;
        if bytes as u64 > MAX_TABLE_BYTES {
            let limit = MAX_TABLE_BYTES >> 20;
            return Err(Error::setting(format!(
                "a table of {mib} MiB is over the limit of {limit} MiB"
            )));
        }
        if let Some((buckets, epoch)) = recycling::take(bytes / SMALLEST) {
            let mut table = Self::of(buckets, epoch);
            table.clear();
            return Ok(Some(table));
        }
        let buckets = memory::allocate(bytes / SMALLEST).ok_or_else(|| {
            Error::Resources(format!("there is not enough memory for a table of {mib} MiB"))
        })?;
        Ok(Some(Self::of(buckets, 0)))
    }

    fn of(buckets: Vec<Bucket>, epoch: u64) -> Self {
        let key_mask = u64::MAX >> buckets.len().ilog2();
        let epoch = AtomicU64::new(epoch);
        let (is_growing, larger) = Default::default();
        Self { buckets, key_mask, epoch, age: 0, spare_bytes: 0, is_growing, larger }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.buckets.as_slice())
    }

    /// Makes the table as new.
    pub fn clear(&mut self) {
        (self.age, self.is_growing, self.larger) = Default::default();
        self.forget_entries();
    }

    /// Empties the table, even while it is searched. One of n buckets is swept once in about n calls.
    pub fn forget_entries(&self) {
        let epoch = (self.epoch() | self.key_mask).wrapping_add(1);
        self.epoch.store(epoch, Relaxed);
        if epoch == 0 {
            let words = self.buckets.iter().flat_map(|bucket| &bucket.0);
            words.for_each(|word| word.store(0, Relaxed));
        }
    }

    #[inline]
    fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    /// Starts another search. Entries of earlier ones stay, but are the first to be replaced.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) & AGE.max();
        if let Some(Some(larger)) = self.larger.get_mut() {
            larger.grow_older();
        }
    }

    #[inline]
    fn bucket(&self, hash: Hash) -> &Bucket {
        &self.buckets[((u128::from(hash.0) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    fn slots<S: Score>(&self, hash: Hash) -> impl DoubleEndedIterator<Item = &[AtomicU64]> {
        self.bucket(hash).0.chunks_exact(slot_words::<S>())
    }

    #[inline]
    fn tag(&self, hash: Hash) -> u64 {
        (hash.0 & self.key_mask) | self.epoch()
    }

    #[inline]
    pub fn prefetch(&self, hash: Hash) {
        memory::prefetch(self.bucket(hash));
    }

    #[inline]
    pub fn probe<S: Score>(&self, hash: Hash) -> Option<Entry<S>> {
        Some(self.probe_with_cost(hash)?.0)
    }

    /// The entry, and the nodes that it cost, rounded down to a power of two.
    #[inline]
    pub fn probe_with_cost<S: Score>(&self, hash: Hash) -> Option<(Entry<S>, u64)> {
        let wanted = self.tag(hash);
        // A branch for each slot could not be predicted. Empty slots come last, so the first match counts.
        let (mut main, mut rest) = (0, 0);
        for (tag, its_main, its_rest) in self.slots::<S>(hash).map(read).rev() {
            main = select_unpredictable(tag == wanted, its_main, main);
            rest = select_unpredictable(tag == wanted, its_rest, rest);
        }
        (main != 0).then(|| (Entry::unpack(main, rest), 1 << WORK.get(main)))
    }

    /// Files an entry that cost `nodes` to find. It replaces the same position's entry, unless that
    /// is worth more; else an empty one; else the cheapest, preferring those of earlier searches.
    #[inline]
    pub fn store<S: Score>(&self, hash: Hash, entry: &Entry<S>, nodes: u64) {
        let wanted = self.tag(hash);
        let mut cheapest = u64::MAX;
        for (index, slot) in self.slots::<S>(hash).enumerate() {
            let (tag, main, _) = read(slot);
            let current = u64::from(AGE.get(main) == self.age);
            let worth = 2 + WORK.get(main) + current * (WORK.max() + 1);
            let worth = if main == 0 || (tag ^ wanted) > self.key_mask { 1 } else { worth };
            let worth = if tag == wanted && main != 0 { 0 } else { worth };
            cheapest = cheapest.min(worth << 2 | index as u64);
        }
        let Some(slot) = self.slots::<S>(hash).nth(cheapest as usize & 3) else { return };
        let (mut main, mut rest) = entry.pack();
        let mut work = u64::from((nodes | 1).ilog2()).min(WORK.max());
        if cheapest >> 2 == 0
            && let (tag, old, old_rest) = read(slot)
            && tag == wanted
        {
            if outweighs(old, main | WORK.put(work)) {
                (main, rest) = (AGE.cleared(WORK.cleared(old)), old_rest);
            }
            // A second search is cheap only thanks to the first, whose cost still counts.
            work = work.max(WORK.get(old));
        }
        write(slot, wanted, main | WORK.put(work) | AGE.put(self.age), rest);
    }

    pub fn snapshot(&self, hash: Hash) -> Snapshot {
        Snapshot(hash, self.bucket(hash).0.each_ref().map(|word| word.load(Relaxed)))
    }

    pub fn restore(&self, Snapshot(hash, words): Snapshot) {
        for (word, old) in self.bucket(hash).0.iter().zip(words) {
            word.store(old, Relaxed);
        }
    }
}

/// The words that one entry takes.
pub(crate) const fn slot_words<S: Score>() -> usize {
    if S::WIDE { 4 } else { 2 }
}

#[inline]
fn write(slot: &[AtomicU64], tag: u64, main: u64, rest: u64) {
    slot[0].store(tag ^ main ^ spread(rest), Relaxed);
    slot[1].store(main, Relaxed);
    if let Some(word) = slot.get(2) {
        word.store(rest, Relaxed);
    }
}

/// A slot's tag, main word and the rest of a wide value.
#[inline]
fn read(slot: &[AtomicU64]) -> (u64, u64, u64) {
    let main = slot[1].load(Relaxed);
    let rest = slot.get(2).map_or(0, |word| word.load(Relaxed));
    (slot[0].load(Relaxed) ^ main ^ spread(rest), main, rest)
}

/// Keeps a torn third word from cancelling out a torn second one.
#[inline]
fn spread(rest: u64) -> u64 {
    Hash::of(rest).0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Rank;
    use crate::score::Bound;

    fn entry(score: i32) -> Entry<i32> {
        let value = Rank::of_score(score).unwrap();
        Entry { value, bound: Bound::Exact, depth: 1, proven: false, best: None }
    }

    #[test]
    fn nothing_survives_a_clear_even_when_the_epoch_wraps() {
        for buckets in [1, 2, 3, 8, 13] {
            let mut table = Table::new(64 * buckets).unwrap().unwrap();
            for round in 0..40 {
                assert!((0..40).all(|key| table.probe::<i32>(Hash::of(key)).is_none()));
                table.store(Hash::of(round), &entry(7), 1);
                assert_eq!(table.probe(Hash::of(round)), Some(entry(7)));
                table.clear();
            }
        }
    }

    #[test]
    fn hashes_that_differ_in_any_one_bit_are_told_apart() {
        for buckets in [1, 3, 1000, 1024] {
            let table = Table::new(64 * buckets).unwrap().unwrap();
            let hash = Hash::of(12345);
            table.store(hash, &entry(1), 1);
            assert!((0..64).all(|bit| table.probe::<i32>(Hash(hash.0 ^ 1 << bit)).is_none()));
        }
    }

    #[test]
    fn a_costly_deep_or_proven_entry_survives_a_cheap_shallow_one() {
        let hash = Hash::of(1);
        for costly in [Entry { depth: 9, ..entry(1) }, Entry { proven: true, ..entry(1) }] {
            let table = Table::new(64).unwrap().unwrap();
            table.store(hash, &costly, 5000);
            table.store(hash, &entry(2), 10);
            assert_eq!(table.probe(hash), Some(costly));
            let proof = Entry { proven: true, ..entry(3) };
            table.store(hash, &proof, 10);
            // An entry keeps the cost of the entry that it replaced, and so outlasts costlier neighbours.
            (2..20).for_each(|key| table.store(Hash::of(key), &entry(0), 100));
            assert_eq!(table.probe(hash), Some(proof));
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_cheapest_entry() {
        let table = Table::new(64).unwrap().unwrap();
        for (key, nodes) in [(0, 900), (1, 5), (2, 70), (3, 4000), (4, 1)] {
            table.store(Hash::of(key), &entry(key as i32), nodes);
        }
        let kept = (0..5).filter(|&key| table.probe::<i32>(Hash::of(key)).is_some());
        assert_eq!(kept.collect::<Vec<_>>(), [0, 2, 3, 4]);
    }
}
