//! How a search reads and writes the transposition table.

use super::node::{Context, Step, Steps};
use super::past::quiet_plies_left;
use super::picker::MovePicker;
use super::scored::{Best, Certainty, Scored};
use super::worker::{Types, Worker};
use crate::engine::{Budget, Settings};
use crate::game::Position;
use crate::limits::MAX_PLY;
use crate::observe::{Fact, Stats};
use crate::rank::{Rank, Span, Window};
use crate::score::{Bound, Score};
use crate::table::{Entry, Hash, Keys, Snapshot, Table, slot_words};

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
    /// The probe of a node that goes without the table.
    #[inline]
    pub fn unused() -> Self {
        Self {
            hash: None,
            is_hit: false,
            known: Span::full(),
            certainty: Certainty::PROVEN,
            table_move: None,
        }
    }

    /// Keeps the node's result from being stored.
    #[inline]
    pub fn forgo_entry(&mut self) {
        self.hash = None;
    }

    /// Keeps the move and forgets the value, for a node that must be searched regardless.
    pub fn move_only(self) -> Self {
        Self { known: Span::full(), certainty: Certainty::PROVEN, ..self }
    }

    /// Forgets a value that looks `quiet_plies_left` or more plies ahead, since a draw may come first.
    #[inline]
    pub fn within(self, quiet_plies_left: u16, Context { ply, depth, .. }: Context) -> Self {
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
    pub fn cutoff(&self, known: Span<S>, window: Window<S>) -> Option<Scored<S>> {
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
    pub const NONE: Self =
        Self { table: None, from_depth: 1, equal_depth_only: false, journal: None, next_look: 0 };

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

    /// Empties the table for every thread.
    pub fn forget_entries(&self) {
        self.table.into_iter().flat_map(Table::generations).for_each(Table::forget_entries);
    }

    /// Goes on without the table.
    pub fn set_aside(&mut self) {
        self.from_depth = u16::MAX;
    }

    /// Whether PVS tries a null window on a node with `depth` plies left. A leaf's score is exact whatever
    /// the window, and a re-search of a frontier node that the table leaves out repeats all its leaves.
    #[inline]
    pub fn scouts_at(&self, depth: u16) -> bool {
        depth > u16::from(self.table.is_some() && self.from_depth > 1)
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

    /// An uncounted look-up of an entry that has a value, with roughly the nodes that it cost.
    #[inline]
    pub fn entry_with_cost<S: Score>(&self, hash: Hash) -> Option<(Entry<S>, u64)> {
        self.table?.probe_with_cost(hash).filter(|(entry, _)| *entry != bare_entry(entry.best))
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

impl<T: Types> Worker<'_, T> {
    /// What the table knows of a node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn probe(&mut self, position: &T::Position, node: Context) -> Probe<T::Score> {
        if !self.table.is_used_at(node.depth) {
            return Probe::unused();
        }
        let Some(hash) = self.key(position, node.ply).map(Hash::of) else { return Probe::unused() };
        self.stats.table_probes += 1;
        let Some(entry) = self.table.entry(hash) else {
            return Probe { hash: Some(hash), ..Probe::unused() };
        };
        self.stats.table_hits += 1;
        self.table.read(hash, &entry, node.ply, node.depth).within(quiet_plies_left(position), node)
    }

    /// Whether the node's children are looked up in the table.
    #[inline(always)]
    pub fn has_entries_below(&self, Context { depth, steps, .. }: Context) -> bool {
        T::Table::KEYED
            && steps.has(Step::TableAndOrderer)
            && depth > 1
            && self.table.is_used_at(depth - 1)
    }

    /// Starts fetching the children's entries, which can arrive while the moves are ordered.
    #[inline(always)]
    pub fn prefetch_children(&self, position: &T::Position, moves: &[T::Move]) {
        let keys = moves.iter().filter_map(|mv| T::Table::key_after(position, mv));
        keys.for_each(|key| self.table.prefetch(Hash::of(key)));
    }

    /// Tells the observer what the search takes from the table, if that has the node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_probe(&mut self, position: &T::Position, probe: &Probe<T::Score>, steps: Steps) {
        if probe.is_hit {
            self.show(position, Fact::TableHit(probe.known), steps);
        }
    }

    /// The key under which the table files a node at `ply`.
    #[inline]
    pub fn key(&self, position: &T::Position, ply: u16) -> Option<u64> {
        T::Table::key(position).map(|key| self.table.with_past(key, position, ply))
    }

    /// A look-up that is in no count.
    #[inline]
    pub fn entry(&self, position: &T::Position, ply: u16) -> Option<Entry<T::Score>> {
        self.table.entry(Hash::of(self.key(position, ply)?))
    }

    /// The number by which the table remembers the move at `place`: the game's code, or else `place`.
    #[inline]
    pub fn code_of(&self, position: &T::Position, mv: &T::Move, place: usize) -> usize {
        let code = self.settings.stages.and_then(|stages| (stages.encode)(position, mv));
        code.map_or(place, usize::from)
    }

    /// The place among `moves` of the move that the table remembers as `code`.
    pub fn place_of(
        &self,
        position: &T::Position,
        moves: &[T::Move],
        code: Option<usize>,
    ) -> Option<usize> {
        let code = code?;
        (0..moves.len()).find(|&place| self.code_of(position, &moves[place], place) == code)
    }

    /// Clamps the result of a node's moves to what was `known` before, stores it, and returns it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(
        &mut self,
        position: &T::Position,
        probe: &Probe<T::Score>,
        known: Span<T::Score>,
        best: &Best<'_, T::Move, T::Score>,
        picker: &MovePicker<'_, T>,
        Context { ply, depth, steps, .. }: Context,
    ) -> Scored<T::Score> {
        let value = known.clamp(best.value);
        let Some(hash) = probe.hash else { return Scored { value, certainty: best.certainty } };
        let certainty = best.certainty.and(probe.certainty);
        let mut code = picker.index_at(best.picked_before);
        if steps.has(Step::Stages) {
            code = self.code_of(position, picker.move_at(best.picked_before), code);
        }
        let (bound, best) = match best.bound {
            // No move stood out, so an earlier best move is the better guess.
            Bound::Upper if value == known.low => (Bound::Exact, probe.table_move),
            Bound::Upper => (Bound::Upper, probe.table_move),
            Bound::Lower if value == known.high => (Bound::Exact, Some(code)),
            bound => (bound, Some(code)),
        };
        let entry = if self.path_use.reaches_above(position, ply) {
            bare_entry(best)
        } else {
            let proof = certainty.proof_depth();
            let value = value.delayed(-i32::from(ply));
            Entry { value, bound, depth: proof.unwrap_or(depth), proven: proof.is_some(), best }
        };
        let nodes = picker.cost(self);
        self.table.write(hash, &entry, nodes);
        Scored { value, certainty }
    }
}
