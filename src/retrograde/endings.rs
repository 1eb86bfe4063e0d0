//! The table of solved positions, and what it can say of a position that has a past.

use std::fmt;
use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{KeyMethods, Keyed, Position, legal_moves};
use crate::rank::{Rank, Span};
use crate::repetitions::Repetitions;
use crate::score::{Score, Value};
use crate::zobrist::scramble;

/// As an entry's quiet plies: later in the winning line, there are too many for the rules.
pub(super) const TOO_LONG: u16 = u16::MAX;
/// A game is told from others by a line of at most this many plies.
const SIGNED_PLIES: usize = 300;
/// A look-up searches about so many entries.
const ENTRIES_IN_A_BUCKET: usize = 8;

/// An endgame table: what [`Retrograde`](super::Retrograde) has found. Copies share their entries.
#[derive(Clone)]
pub struct Endings(pub(super) Arc<Table>);

/// What a table says of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// The value for the player to move, if no rule of the past interferes. A draw is a score of 0.
    pub value: Value<f64>,
    /// Whether none can. If not, the position may be a draw, or be won more slowly.
    pub proven: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub key: u64,
    /// 0 for a draw. Otherwise its sign says who wins, and its size by how much.
    pub level: i16,
    /// To the end of the game.
    pub plies: u16,
    /// The most that can pass before the next progress, if the winner plays for the quickest end.
    pub quiet_plies: u16,
}

pub(super) struct Table {
    /// The game and its variant, if the command has named them.
    pub name: String,
    pub signature: u64,
    /// What each level from 1 on is worth: infinity for a win, or a margin.
    pub sizes: Vec<f64>,
    /// In the order of their scrambled keys.
    pub entries: Vec<Entry>,
    /// Where each bucket's entries begin, and after those where the last one's end.
    buckets: Vec<u32>,
}

impl Table {
    pub fn new(name: String, signature: u64, sizes: Vec<f64>, mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by_key(|entry| scramble(entry.key));
        let count = entries.len() / ENTRIES_IN_A_BUCKET + 1;
        let mut buckets = vec![0; count + 1];
        entries.iter().for_each(|entry| buckets[bucket(entry.key, count) + 1] += 1);
        for place in 1..buckets.len() {
            buckets[place] += buckets[place - 1];
        }
        Self { name, signature, sizes, entries, buckets }
    }

    fn entry(&self, key: u64) -> Option<&Entry> {
        let bucket = bucket(key, self.buckets.len() - 1);
        let range = self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize;
        self.entries[range].iter().find(|entry| entry.key == key)
    }

    fn look_up(&self, key: u64, past: Option<&Repetitions>) -> Option<Ending> {
        let entry = self.entry(key)?;
        let size = usize::from(entry.level.unsigned_abs()).checked_sub(1).map(|it| self.sizes[it]);
        let value = match size {
            None => return Some(Ending { value: Value::Score(0.0), proven: true }),
            Some(f64::INFINITY) if entry.level > 0 => Value::Win(entry.plies),
            Some(f64::INFINITY) => Value::Loss(entry.plies),
            Some(margin) => Value::Score(margin * f64::from(entry.level.signum())),
        };
        // A margin has no distance, by which a search could tell on which other paths it holds.
        let is_margin = matches!(value, Value::Score(_));
        Some(Ending {
            value,
            proven: past.is_none_or(|past| !is_margin && self.is_safe(entry, past)),
        })
    }

    /// Whether the winner can win that soon, before any rule of the past draws the game.
    fn is_safe(&self, entry: &Entry, past: &Repetitions) -> bool {
        // The winning line comes ever nearer to the end, so only such a position can lie on it.
        let may_come_again = |key: u64| {
            past.key() != entry.key
                || self.entry(key).is_some_and(|it| it.level != 0 && it.plies < entry.plies)
        };
        entry.plies == 0
            || (entry.quiet_plies < past.quiet_plies_left()
                && !past.keys_that_would_end_it().any(may_come_again))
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

/// A number that changes with the rules, the keys or what an ending is worth, and not with the order
/// of the moves. It is part of the file format.
pub(crate) fn signature<P: Keyed + Clone, E: Evaluator<P>>(start: &P, evaluator: &mut E) -> u64 {
    let (mut position, mut signature) = (start.clone(), start.key());
    for _ in 0..SIGNED_PLIES {
        let mut children = Vec::new();
        for mv in legal_moves(&position) {
            let undo = position.make(&mv);
            children.push((scramble(position.key() ^ signature), mv.clone()));
            position.unmake(&mv, undo);
        }
        let Some((_, mv)) = children.iter().min_by_key(|child| child.0) else { break };
        signature = children.iter().fold(0, |sum, child| sum.wrapping_add(child.0));
        position.make(mv);
    }
    evaluator.set_root(&position);
    let ending = position.outcome().map(|outcome| evaluator.terminal(&position, outcome));
    match ending.map(|value| value.map(|score| score.to_f64())) {
        Some(Value::Score(Some(margin))) if margin != 0.0 => signature ^ margin.to_bits(),
        _ => signature,
    }
}

impl Endings {
    pub(super) fn of(table: Table) -> Self {
        Self(Arc::new(table))
    }

    /// What the table knows of a position of its own game, under the position's past.
    pub fn look_up<P: Keyed>(&self, position: &P) -> Option<Ending> {
        self.0.look_up(key_in_table(KeyMethods::OF_GAME, position), position.repetitions())
    }

    /// The number of its positions.
    pub fn positions(&self) -> usize {
        self.0.entries.len()
    }

    /// How many of those are won, drawn and lost for the player to move, if no rule of the past interferes.
    pub fn counts(&self) -> [usize; 3] {
        [1, 0, -1].map(|sign| self.0.entries.iter().filter(|it| it.level.signum() == sign).count())
    }

    /// Whether it is a table of the game that begins at `start`, with endings as `evaluator` scores them.
    pub(crate) fn check<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        evaluator: &mut E,
    ) -> Result<(), Error> {
        if self.0.signature == signature(start, evaluator) {
            return Ok(());
        }
        Err(Error::setting(
            "this endgame table is for another game or variant, or for other keys or scores of its endings",
        ))
    }

    /// The game and its variant, if the command has named them.
    #[cfg(feature = "cli")]
    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }
}

impl fmt::Debug for Endings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endings").field("positions", &self.positions()).finish_non_exhaustive()
    }
}

/// A table as a search uses it.
pub(crate) struct Lookup<P: Position> {
    pub endings: Endings,
    pub keys: KeyMethods<P>,
}

impl<P: Position> Lookup<P> {
    /// The range in which the value of a node at `ply` lies.
    #[inline(never)]
    pub fn span<S: Score>(&self, position: &P, ply: u16) -> Span<S> {
        let ending =
            self.endings.0.look_up(key_in_table(self.keys, position), position.repetitions());
        ending.and_then(|ending| ending.span(ply)).unwrap_or(Span::full())
    }
}

impl Ending {
    /// A rule of the past can only make a draw of it, or a win slower.
    pub(crate) fn span<S: Score>(self, ply: u16) -> Option<Span<S>> {
        let value = match self.value {
            Value::Win(plies) => Value::Win(plies),
            Value::Loss(plies) => Value::Loss(plies),
            Value::Score(margin) => Value::Score(num_traits::cast(margin)?),
        };
        let value = Rank::of(value, ply)?;
        let other = if self.proven { value } else { Rank::zero() };
        Some(Span { low: value.min(other), high: value.max(other) })
    }
}
