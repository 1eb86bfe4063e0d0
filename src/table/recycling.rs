//! Hands the memory of a dropped table to the next one of its size.
//!
//! A comparison or a match builds new engines for every trial. Filling a fresh table can take far
//! longer than the search, while clearing a used one takes no time.

use std::cell::RefCell;

use super::Table;
use super::memory::Bucket;

/// A table's buckets, and the epoch of the newest entries in them.
type Spare = (Vec<Bucket>, u64);

thread_local! {
    /// `None` unless this thread is recycling.
    static SPARES: RefCell<Option<Vec<Spare>>> = const { RefCell::new(None) };
}

/// Does `work`, during which this thread's tables reuse each other's memory.
pub(crate) fn recycling_tables(work: &dyn Fn()) {
    let outer = SPARES.replace(Some(Vec::new()));
    work();
    SPARES.set(outer);
}

/// A spare of so many buckets. If there is none the others are freed, so that spares never raise
/// the peak of memory.
pub(super) fn take(buckets: usize) -> Option<Spare> {
    SPARES.with_borrow_mut(|spares| {
        let spares = spares.as_mut()?;
        let Some(place) = spares.iter().position(|(spare, _)| spare.len() == buckets) else {
            spares.clear();
            return None;
        };
        Some(spares.swap_remove(place))
    })
}

impl Drop for Table {
    fn drop(&mut self) {
        // A thread that is ending has no spares any more, and no use for them.
        let _ = SPARES.try_with(|spares| {
            if let Some(spares) = &mut *spares.borrow_mut() {
                spares.push((std::mem::take(&mut self.buckets), self.epoch()));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Rank;
    use crate::score::Bound;
    use crate::table::{Entry, Hash};

    #[test]
    fn a_recycled_table_has_the_old_memory_and_none_of_its_entries() {
        recycling_tables(&|| {
            let value = Rank::<i32>::zero();
            let entry = Entry { value, bound: Bound::Exact, depth: 3, proven: true, best: None };
            // More rounds than there are epochs.
            for round in 0..10 {
                let table = Table::new(256).unwrap().unwrap();
                assert_eq!(table.epoch() >> 62, round % 4);
                assert!((0..10).all(|key| table.probe::<i32>(Hash::of(key)).is_none()));
                table.store(Hash::of(round), &entry, 1);
            }
            let _other_size = Table::new(512);
            assert!(take(4).is_none());
        });
    }
}
