//! How the search reads the transposition table.

use super::interval::{Interval, Known};
use crate::game::{KeyMethods, Position};
use crate::score::{Bound, Value};
use crate::table::{Entry, Hash, Table};

/// The table, under one search's settings.
pub(super) struct TableView<'a, P> {
    pub table: &'a Table,
    key: fn(&P) -> u64,
    equal_depth_only: bool,
}

impl<'a, P: Position> TableView<'a, P> {
    pub fn new(table: &'a Table, keys: &KeyMethods<P>, equal_depth_only: bool) -> Self {
        // Mirror images may list their outcomes in another order, which rounds their means apart.
        let key = if equal_depth_only { keys.key } else { keys.canonical };
        Self { table, key, equal_depth_only }
    }

    #[inline]
    pub fn hash(&self, position: &P) -> Hash {
        // A mean can rest on a draw anywhere below, so only equal pasts may share an entry.
        let key = position.repetitions().map(|past| past.key_with_whole_past());
        Hash::of(key.unwrap_or_else(|| (self.key)(position)))
    }

    /// What `entry` says of a node that is to be searched to `depth`, if anything.
    #[inline]
    pub fn read(&self, entry: &Entry<f64>, depth: u16, utilities: Interval) -> Option<Known> {
        let value = interval_of(entry);
        // All sure wins are worth the same. If deeper results hid which is the quickest, the winner
        // could go round in circles.
        let is_decided = value.low >= utilities.high || value.high <= utilities.low;
        let holds = entry.depth == depth
            || (entry.depth < depth && entry.proven)
            || (entry.depth > depth && !self.equal_depth_only && !is_decided);
        holds.then_some(Known { value, proven: entry.proven })
    }
}

#[inline]
pub(super) fn interval_of(entry: &Entry<f64>) -> Interval {
    match (entry.value.value(), entry.bound) {
        (Value::Score(value), Bound::Exact) => Interval::exactly(value),
        (Value::Score(value), Bound::Lower) => Interval::at_least(value),
        (Value::Score(value), Bound::Upper) => Interval::at_most(value),
        (Value::Win(_) | Value::Loss(_), _) => Interval::ALL,
    }
}
