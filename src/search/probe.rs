//! How a search reads and writes the transposition table.

use super::scored::{Best, Certainty, Scored};
use super::settings::Settings;
use crate::engine::{Budget, MAX_PLY};
use crate::game::Position;
use crate::observe::Stats;
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score};
use crate::table::{Entry, Hash, Snapshot, Table, slot_words};

/// Past this many changes, uncounted work stops writing to the table.
const LONGEST_JOURNAL: usize = 1 << 18;
/// How often a table that may grow is asked whether it is crowded.
const NODES_BETWEEN_LOOKS: u64 = 1 << 15;

/// What the table knows of a node.
#[derive(Clone, Copy)]
pub(super) struct Probe<S: Score> {
    /// `None` if the table is not used for this node.
    pub hash: Option<Hash>,
    /// Whether the table has an entry for the node.
    pub is_hit: bool,
    /// The range in which the node's value lies.
    pub known: Span<S>,
    /// What `known` rests on.
    pub certainty: Certainty,
    /// The move that was best last time, by its place in generation order or its code.
    pub table_move: Option<usize>,
}

impl<S: Score> Probe<S> {
    #[inline]
    pub fn miss(hash: Option<Hash>) -> Self {
        Self {
            hash,
            is_hit: false,
            known: Span::full(),
            certainty: Certainty::PROVEN,
            table_move: None,
        }
    }

    /// Keeps the move and forgets the value, for a node that must be searched regardless.
    pub fn move_only(self) -> Self {
        Self { known: Span::full(), certainty: Certainty::PROVEN, ..self }
    }

    /// Forgets a value that looks `quiet_plies_left` or more plies ahead, since a draw may come first.
    #[inline]
    pub fn within(self, quiet_plies_left: u16, (ply, depth): (u16, u16)) -> Self {
        if quiet_plies_left == u16::MAX {
            return self;
        }
        let to_the_end =
            |end: Rank<S>| end.distance().map_or(0, |plies| plies.saturating_sub(ply.into()));
        let reach = u32::from(self.certainty.proof_depth().unwrap_or(depth));
        let reach = reach.max(to_the_end(self.known.low)).max(to_the_end(self.known.high));
        if reach < quiet_plies_left.into() { self } else { self.move_only() }
    }

    /// The node's result, if a value in `known` makes searching `window` needless.
    #[inline]
    pub fn cutoff(&self, known: Span<S>, window: Span<S>) -> Option<Scored<S>> {
        let value = self.hash.and(known.settles(window))?;
        Some(Scored { value, certainty: self.certainty })
    }
}

/// An entry that holds only a move. It says that the value is at least a loss on the spot.
#[inline]
fn bare_entry<S: Score>(best: Option<usize>) -> Entry<S> {
    Entry { value: -Rank::win_in(0), bound: Bound::Lower, depth: 0, proven: false, best }
}

/// One thread's access to the table, under the search's settings.
pub(super) struct TableView<'a> {
    table: Option<&'a Table>,
    from_depth: u16,
    equal_depth_only: bool,
    /// Set during uncounted work, which must leave no mark: the buckets as they were.
    journal: Option<Vec<Snapshot>>,
    /// The count of nodes at which to look next whether the table is crowded.
    next_look: u64,
}

impl<'a> TableView<'a> {
    pub fn new(table: Option<&'a Table>, settings: &Settings) -> Self {
        let (from_depth, equal_depth_only) =
            (settings.first_table_depth(), settings.equal_depth_only);
        let table = table.map(Table::latest);
        Self { table, from_depth, equal_depth_only, journal: None, next_look: NODES_BETWEEN_LOOKS }
    }

    /// A view whose changes [`roll_back`](Self::roll_back) undoes.
    pub fn journaled(&self) -> Self {
        Self { journal: Some(Vec::new()), ..*self }
    }

    pub fn roll_back(&mut self) {
        if let Some((journal, table)) = self.journal.as_mut().zip(self.table) {
            journal.drain(..).rev().for_each(|snapshot| table.restore(snapshot));
        }
    }

    /// Lets the table grow, if that is due after `nodes` nodes and there is time, and follows it
    /// once any thread has grown it. Returns the nodes until it is due again.
    pub fn keep_up<S: Score>(&mut self, nodes: u64, budget: &Budget<'_>) -> u64 {
        let Some(table) = self.table.filter(|table| table.may_grow() && self.journal.is_none())
        else {
            return u64::MAX;
        };
        if nodes >= self.next_look {
            if budget.has_time_for(table.time_to_grow()) {
                table.grow_if_crowded(slot_words::<S>());
            }
            self.next_look = nodes + NODES_BETWEEN_LOOKS;
        }
        self.table = Some(table.latest());
        self.next_look - nodes
    }

    /// Goes on without the table.
    pub fn set_aside(&mut self) {
        self.from_depth = u16::MAX;
    }

    pub fn takes_deeper_hits(&self) -> bool {
        !self.equal_depth_only
    }

    /// Whether the table is used where `depth` plies remain. At 0, it keeps the scores of leaves.
    #[inline]
    pub fn is_used_at(&self, depth: u16) -> bool {
        self.table.is_some() && depth >= self.from_depth
    }

    /// A position's `key`, or another where its past can change its value.
    #[inline]
    pub fn with_past(&self, key: u64, position: &impl Position, ply: u16) -> u64 {
        let searched = if self.equal_depth_only { 0 } else { ply };
        position.repetitions().and_then(|past| past.key_with_past(searched)).unwrap_or(key)
    }

    #[inline]
    pub fn prefetch(&self, hash: Hash) {
        if let Some(table) = self.table {
            table.prefetch(hash);
        }
    }

    /// A look-up that is in no count.
    #[inline]
    pub fn entry<S: Score>(&self, hash: Hash) -> Option<Entry<S>> {
        self.table?.probe(hash)
    }

    /// The same for an entry that has a value, with roughly the nodes that it cost.
    #[inline]
    pub fn entry_with_cost<S: Score>(&self, hash: Hash) -> Option<(Entry<S>, u64)> {
        self.table?.probe_with_cost(hash).filter(|(entry, _)| *entry != bare_entry(entry.best))
    }

    /// Looks up a node at `ply` that is to be searched to `depth`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn probe<S: Score>(&self, key: u64, ply: u16, depth: u16, stats: &mut Stats) -> Probe<S> {
        let hash = Hash::of(key);
        stats.table_probes += 1;
        let Some(entry) = self.entry(hash) else { return Probe::miss(Some(hash)) };
        stats.table_hits += 1;
        self.read(hash, &entry, ply, depth)
    }

    /// What `entry` says about a node at `ply` that is to be searched to `depth`.
    #[inline]
    pub fn read<S: Score>(&self, hash: Hash, entry: &Entry<S>, ply: u16, depth: u16) -> Probe<S> {
        let value = entry.value.delayed(ply.into());
        let holds = if self.equal_depth_only {
            entry.depth == depth || (entry.proven && entry.depth < depth)
        } else {
            entry.depth >= depth || entry.proven
        };
        // A forced win is a fact at any depth, though a quicker one may still turn up.
        let wins = !self.equal_depth_only && value.is_win();
        let loses = !self.equal_depth_only && value.is_loss();
        let mut known = Span::full();
        if entry.bound != Bound::Upper && (holds || wins) {
            known.low = value;
        }
        if entry.bound != Bound::Lower && (holds || loses) {
            known.high = value;
        }
        let certainty = match value.distance() {
            _ if known == Span::full() => Certainty::PROVEN,
            _ if entry.proven => Certainty::proven_at(entry.depth),
            Some(plies) if !holds => {
                Certainty::proven_at((plies - u32::from(ply)).min(MAX_PLY.into()) as u16)
            }
            _ => Certainty::ESTIMATED,
        };
        Probe { hash: Some(hash), is_hit: true, known, certainty, table_move: entry.best }
    }

    /// Clamps the result of a node's moves to what was `known` before, stores it, and returns it.
    /// `nodes` is what it cost. Unless it `keeps_value`, the entry holds only the move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store<S: Score>(
        &mut self,
        probe: &Probe<S>,
        best: &Best<S>,
        known: Span<S>,
        (ply, depth): (u16, u16),
        nodes: u64,
        keeps_value: bool,
    ) -> Scored<S> {
        let value = known.clamp(best.value);
        let Some(hash) = probe.hash else { return Scored { value, certainty: best.certainty } };
        let certainty = best.certainty.and(probe.certainty);
        let (bound, best) = match best.bound {
            // No move stood out, so an earlier best move is the better guess.
            Bound::Upper if value == known.low => (Bound::Exact, probe.table_move),
            Bound::Upper => (Bound::Upper, probe.table_move),
            Bound::Lower if value == known.high => (Bound::Exact, Some(best.index)),
            bound => (bound, Some(best.index)),
        };
        let (proven, depth) = certainty.proof_depth().map_or((false, depth), |proof| (true, proof));
        let entry = Entry { value: value.delayed(-i32::from(ply)), bound, depth, proven, best };
        self.write(hash, &if keeps_value { entry } else { bare_entry(best) }, nodes);
        Scored { value, certainty }
    }

    /// The score that a leaf at `ply` was given before.
    #[inline(never)]
    pub fn probe_leaf<S: Score>(&self, leaf: Hash, ply: u16, stats: &mut Stats) -> Option<Rank<S>> {
        stats.table_probes += 1;
        let entry: Entry<S> = self.entry(leaf)?;
        stats.table_hits += 1;
        stats.table_cutoffs += 1;
        Some(entry.value.delayed(ply.into()))
    }

    #[inline(never)]
    pub fn store_leaf<S: Score>(&mut self, leaf: Hash, ply: u16, value: Rank<S>) {
        let value = value.delayed(-i32::from(ply));
        self.write(
            leaf,
            &Entry { value, bound: Bound::Exact, depth: 0, proven: false, best: None },
            1,
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<S: Score>(&mut self, hash: Hash, entry: &Entry<S>, nodes: u64) {
        if let Some(table) = self.table
            && (self.journal.is_none() || self.note_in_journal(table, hash))
        {
            table.store(hash, entry, nodes);
        }
    }

    /// Tells whether the bucket may be changed.
    #[cold]
    #[inline(never)]
    fn note_in_journal(&mut self, table: &Table, hash: Hash) -> bool {
        let journal = self.journal.as_mut().filter(|journal| journal.len() < LONGEST_JOURNAL);
        journal.map(|journal| journal.push(table.snapshot(hash))).is_some()
    }
}
