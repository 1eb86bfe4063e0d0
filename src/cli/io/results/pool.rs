//! The rows of one comparison or match, in any order and some perhaps twice.

use std::collections::{BTreeMap, BTreeSet};

use super::row::{Design, Entry};
use crate::lab::trial::Run;

/// A trial's point of the sweep and its number there, or a game's pairing and its number there.
pub type TrialId = (usize, u64);
pub type Trials = BTreeMap<TrialId, Vec<Entry>>;

#[derive(Default)]
pub struct Pool {
    /// Each trial's rows are in the order of their contenders.
    trials: Trials,
    /// The trials that came again with the same counts, and those that came with other ones.
    pub(super) repeated: BTreeSet<TrialId>,
    pub conflicting: BTreeSet<TrialId>,
}

/// Where a row belongs: its trial, and its place among that trial's rows.
pub(super) fn place_of(entry: &Entry) -> (TrialId, usize) {
    match entry {
        Entry::Run(row) => ((row.point, row.trial), row.contender),
        Entry::Game(row) => ((row.game.pairing, row.game.number), 0),
    }
}

/// Times vary, and a spreadsheet may have respelt any text.
fn agree(a: &Entry, b: &Entry) -> bool {
    let counts = |run: &Run| (run.evaluations, run.ordering_evaluations, run.nodes);
    match (a, b) {
        (Entry::Run(a), Entry::Run(b)) => counts(&a.run) == counts(&b.run),
        (Entry::Game(a), Entry::Game(b)) => {
            (a.game.outcome, a.game.moves.len()) == (b.game.outcome, b.game.moves.len())
        }
        _ => false,
    }
}

impl Pool {
    /// Of two rows for the same run, the first is kept.
    pub fn add(&mut self, entry: Entry) {
        let (id, place) = place_of(&entry);
        let rows = self.trials.entry(id).or_default();
        match rows.binary_search_by_key(&place, |row| place_of(row).1) {
            Ok(first) if agree(&rows[first], &entry) => _ = self.repeated.insert(id),
            Ok(_) => _ = self.conflicting.insert(id),
            Err(gap) => rows.insert(gap, entry),
        }
    }

    /// Takes out the trials that have all their rows, and drops the others.
    pub fn take_whole_trials(&mut self, design: &Design) -> Trials {
        self.trials.retain(|_, rows| rows.len() == design.rows_per_trial());
        std::mem::take(&mut self.trials)
    }
}
