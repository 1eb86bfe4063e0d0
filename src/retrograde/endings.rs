//! The table of solved positions, and what it can say of a position that has a past.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::entry::EndgameEntry;
use super::verify::Margins;
use crate::game::{KeyMethods, Keyed, Position};
use crate::rank::{Rank, Span};
use crate::repetitions::Repetitions;
use crate::score::{Score, Value};
use crate::zobrist::scramble;

/// A look-up searches about so many entries.
const ENTRIES_IN_A_BUCKET: usize = 8;
/// [`Endings::look_up`] trusts a table once it has held from so many positions.
const LOOK_UPS_VERIFIED: i64 = 64;

/// An endgame table: what [`Retrograde`](super::Retrograde) has found. Clones share their entries.
#[derive(Clone)]
pub struct Endings {
    pub(super) table: Arc<Table>,
    /// Whether the table's one margin is read as a plain win, as the evaluator has it.
    pub(super) ignores_points: bool,
}

/// What an endgame table says about a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// The value for the player to move, if no rule on repetition or lack of progress interferes. A draw is a
    /// score of 0.
    pub value: Value<f64>,
    /// Whether the value holds despite the rules on repetition and lack of progress. If not, the position may be
    /// a draw, or take longer to win.
    pub proven: bool,
}

pub(super) struct Table {
    /// The game and its variant, if the command has named them.
    pub name: String,
    pub signature: u64,
    /// What each level from 1 on is worth: infinity for a win, or a margin.
    pub sizes: Vec<f64>,
    /// Each position's key and entry, in the order of the scrambled keys.
    pub entries: Vec<(u64, EndgameEntry)>,
    /// Where each bucket's entries begin, and after those where the last one's end.
    buckets: Vec<u32>,
    /// How often [`Endings::look_up`] has verified the table. It is far below 0 after a failure.
    verified: AtomicI64,
}

impl Table {
    pub fn entry(&self, key: u64) -> Option<EndgameEntry> {
        let bucket = bucket(key, self.buckets.len() - 1);
        let range = self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize;
        self.entries[range].iter().find(|it| it.0 == key).map(|it| it.1)
    }

    /// The least [distance](EndgameEntry::distance) among the won and lost positions that `past` keeps as
    /// `keys`. No winning line from a position as near as that passes any of them. `key` is the table's
    /// for the present position.
    pub fn least_distance(
        &self,
        key: u64,
        past: &Repetitions,
        keys: impl Iterator<Item = u64>,
    ) -> Option<(u16, u16)> {
        let distance = |other: u64| match past.key() == key {
            true => self.entry(other).filter(|it| it.level != 0).map(EndgameEntry::distance),
            // The past has keys of its own, so the position may be any.
            false => Some((0, 0)),
        };
        keys.filter_map(distance).min()
    }
}

fn bucket(key: u64, count: usize) -> usize {
    ((u128::from(scramble(key)) * count as u128) >> 64) as usize
}

/// Mirror images share an entry, unless the game has a past, which is kept by the plain keys.
#[inline]
pub(super) fn key_in_table<P: Position>(keys: KeyMethods<P>, position: &P) -> u64 {
    if position.repetitions().is_some() { (keys.key)(position) } else { (keys.canonical)(position) }
}

impl Endings {
    pub(super) fn new(
        name: String,
        signature: u64,
        sizes: Vec<f64>,
        mut entries: Vec<(u64, EndgameEntry)>,
    ) -> Self {
        entries.sort_unstable_by_key(|&(key, _)| scramble(key));
        let count = entries.len() / ENTRIES_IN_A_BUCKET + 1;
        let mut buckets = vec![0; count + 1];
        entries.iter().for_each(|&(key, _)| buckets[bucket(key, count) + 1] += 1);
        for place in 1..buckets.len() {
            buckets[place] += buckets[place - 1];
        }
        let table = Table { name, signature, sizes, entries, buckets, verified: AtomicI64::new(0) };
        Self { table: Arc::new(table), ignores_points: false }
    }

    /// Looks up a position of the table's own game, taking the position's history into account.
    ///
    /// The first look-ups check the table against the rules, by playing games from their positions. If the rules
    /// have changed since the table was made, look-ups return `None`, and [`check`](Self::check) says why.
    pub fn look_up<P: Keyed + Clone>(&self, position: &P) -> Option<Ending> {
        let keys = KeyMethods::OF_GAME;
        let ending = self.ending(key_in_table(keys, position), position.repetitions())?;
        if self.table.verified.load(Relaxed) < LOOK_UPS_VERIFIED {
            let (position, rules) = (&mut position.clone(), &mut |_: &P| 0);
            if self.verify(keys, position, rules, Margins::Unknown).is_err() {
                self.table.verified.store(i64::MIN, Relaxed);
                return None;
            }
            self.table.verified.fetch_add(1, Relaxed);
        }
        Some(ending)
    }

    /// What the table knows of the position with this key and past.
    pub(super) fn ending(&self, key: u64, past: Option<&Repetitions>) -> Option<Ending> {
        let entry = self.table.entry(key)?;
        let value = self.value(entry);
        let is_safe = |past: &Repetitions| {
            let nearest = || self.table.least_distance(key, past, past.keys_that_would_end_it());
            // A margin has no distance, by which a search could tell on which other paths it holds.
            !matches!(value, Value::Score(_))
                && entry.quiet_plies < past.quiet_plies_left()
                && nearest().is_none_or(|nearest| entry.distance() <= nearest)
        };
        let proven = entry.level == 0 || entry.is_final() || past.is_none_or(is_safe);
        Some(Ending { value, proven })
    }

    pub(super) fn value(&self, EndgameEntry { level, plies, .. }: EndgameEntry) -> Value<f64> {
        let Some(place) = level.unsigned_abs().checked_sub(1) else { return Value::Score(0.0) };
        match self.table.sizes[usize::from(place)] {
            margin if margin.is_finite() && !self.ignores_points => {
                Value::Score(margin * f64::from(level.signum()))
            }
            _ if level > 0 => Value::Win(plies),
            _ => Value::Loss(plies),
        }
    }

    /// The number of positions in the table.
    pub fn positions(&self) -> usize {
        self.table.entries.len()
    }

    /// How many positions are won, drawn and lost for the player to move, if no rule on repetition or lack of
    /// progress interferes.
    pub fn counts(&self) -> [usize; 3] {
        let signs = || self.table.entries.iter().map(|(_, entry)| entry.level.signum());
        [1, 0, -1].map(|sign| signs().filter(|&it| it == sign).count())
    }

    /// The game and its variant, if the command has named them.
    pub(crate) fn name(&self) -> &str {
        &self.table.name
    }
}

impl fmt::Debug for Endings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endings").field("positions", &self.positions()).finish_non_exhaustive()
    }
}

/// A table's value on the scale of a search, `ply` plies below its root. `None` if `S` cannot hold it.
pub(super) fn rank<S: Score>(value: Value<f64>, ply: u16) -> Option<Rank<S>> {
    let value = match value {
        Value::Win(plies) => Value::Win(plies),
        Value::Loss(plies) => Value::Loss(plies),
        Value::Score(margin) => Value::Score(num_traits::cast(margin)?),
    };
    Rank::of(value, ply)
}

impl Ending {
    /// A rule of the past can only make a draw of it, or a win slower.
    pub(crate) fn span<S: Score>(self, ply: u16) -> Option<Span<S>> {
        let value = rank(self.value, ply)?;
        let other = if self.proven { value } else { Rank::zero() };
        Some(Span { low: value.min(other), high: value.max(other) })
    }
}
