//! How the kernel uses the transposition table.

use super::kernel::{Halted, Kernel, Searched};
use super::negamax::Best;
use crate::eval::Evaluator;
use crate::game::{Keyed, Position};
use crate::observe::{Observer, Shortcut};
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score};
use crate::table::{Entry, Hash};

/// Marks a [`Searcher`](crate::Searcher) without a table, whose game needs no keys.
#[derive(Clone, Copy, Debug)]
pub enum NoTable {}

/// Marks a [`Searcher`](crate::Searcher) on which [`table`](crate::Searcher::table) was called.
#[derive(Clone, Copy, Debug)]
pub enum WithTable {}

/// [`NoTable`] or [`WithTable`]: a search without a table has no table code in it.
pub trait TableUse<P: Position>: sealed::Keys<P> {}

impl<P: Position> TableUse<P> for NoTable {}
impl<P: Keyed> TableUse<P> for WithTable {}

mod sealed {
    use super::{Keyed, NoTable, Position, WithTable};

    pub trait Keys<P: Position> {
        const KEYED: bool;
        fn key(position: &P) -> Option<u64>;
        fn key_after(position: &P, mv: &P::Move) -> Option<u64>;
    }

    impl<P: Position> Keys<P> for NoTable {
        const KEYED: bool = false;
        #[inline]
        fn key(_: &P) -> Option<u64> {
            None
        }
        #[inline]
        fn key_after(_: &P, _: &P::Move) -> Option<u64> {
            None
        }
    }

    impl<P: Keyed> Keys<P> for WithTable {
        const KEYED: bool = true;
        #[inline]
        fn key(position: &P) -> Option<u64> {
            Some(position.canonical_key())
        }
        #[inline]
        fn key_after(position: &P, mv: &P::Move) -> Option<u64> {
            position.key_after(mv)
        }
    }
}

/// Past this many changes, uncounted work stops writing to the table.
const LONGEST_JOURNAL: usize = 1 << 18;

/// What the table knows of a node.
pub(super) struct Recall<S: Score> {
    /// `None` if the table is not used for this node.
    pub hash: Option<Hash>,
    pub known: Span<S>,
    /// Whether `known` rests on an estimate.
    pub estimated: bool,
    pub best: Option<usize>,
}

impl<S: Score> Recall<S> {
    #[inline]
    pub fn nothing(hash: Option<Hash>) -> Self {
        Self { hash, known: Span::full(), estimated: false, best: None }
    }

    /// What `entry` says about a node at `ply` that is to be searched to `depth`.
    #[inline]
    pub fn new(hash: Hash, entry: &Entry<S>, ply: u16, depth: u16, equal_depth_only: bool) -> Self {
        let value = entry.value.delayed(ply.into());
        let holds = if equal_depth_only {
            entry.depth == depth || (entry.proven && entry.depth < depth)
        } else {
            entry.depth >= depth || entry.proven
        };
        // A forced win is a fact at any depth, though a quicker one may still turn up.
        let (wins, loses) =
            (!equal_depth_only && value.is_win(), !equal_depth_only && value.is_loss());
        let mut known = Span::full();
        if entry.bound != Bound::Upper && (holds || wins) {
            known.low = value;
        }
        if entry.bound != Bound::Lower && (holds || loses) {
            known.high = value;
        }
        Self { hash: Some(hash), known, estimated: holds && !entry.proven, best: entry.best }
    }
}

/// The kernel's state before a node's moves were searched.
pub(super) struct Visit {
    nodes: u64,
    estimated: bool,
}

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn recall(&mut self, position: &P, ply: u16, depth: u16) -> Recall<E::Score> {
        let table = self.table.filter(|_| depth >= self.plan.table_from_depth);
        let Some((table, key)) = table.and_then(|table| Some((table, T::key(position)?))) else {
            return Recall::nothing(None);
        };
        let hash = Hash::of(key);
        self.stats.table_probes += 1;
        let Some(entry) = table.probe(hash) else { return Recall::nothing(Some(hash)) };
        self.stats.table_hits += 1;
        Recall::new(hash, &entry, ply, depth, self.plan.equal_depth_only)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settled_by_table(
        &mut self,
        position: &P,
        recall: &Recall<E::Score>,
        known: Span<E::Score>,
        window: Span<E::Score>,
    ) -> Option<Rank<E::Score>> {
        let value = recall.hash.and(known.settles(window))?;
        self.estimated |= recall.estimated;
        self.stats.table_cutoffs += 1;
        self.observer.shortcut(position, Shortcut::Table);
        Some(value)
    }

    /// Starts loading the entries of children that are to be searched to `depth`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prefetch(&self, position: &P, moves: &[P::Move], depth: u16) {
        if let Some(table) = self.table.filter(|_| depth >= self.plan.table_from_depth.max(1)) {
            for key in moves.iter().filter_map(|mv| T::key_after(position, mv)) {
                table.prefetch(Hash::of(key));
            }
        }
    }

    /// Starts on a node's moves. Every visit that begins must be ended.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin_visit(
        &mut self,
        recall: &Recall<E::Score>,
        ply: u16,
        depth: u16,
        window: Span<E::Score>,
    ) -> Result<Visit, Halted> {
        let visit = Visit { nodes: self.stats.nodes, estimated: self.estimated };
        if let Some(hash) = recall.hash {
            if self.member.is_some() {
                self.claim(hash, ply, depth, window)?;
            }
            self.estimated = recall.estimated;
        }
        Ok(visit)
    }

    /// Clamps the result of a node's moves to what was `known` before, and stores it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_visit(
        &mut self,
        recall: &Recall<E::Score>,
        visit: &Visit,
        ply: u16,
        depth: u16,
        known: Span<E::Score>,
        best: Result<Best<E::Score>, Halted>,
    ) -> Searched<E::Score> {
        let Some(hash) = recall.hash else { return Ok(known.clamp(best?.value)) };
        let overtaken = if self.member.is_some() { self.release(ply) } else { None };
        let proven = !self.estimated;
        self.estimated |= visit.estimated;
        let Ok(best) = best else {
            let (value, proven) = overtaken.ok_or(Halted)?;
            self.estimated = visit.estimated || recall.estimated || !proven;
            return Ok(known.clamp(value));
        };
        let value = known.clamp(best.value);
        let (bound, index) = match best.bound {
            // No move stood out, so an earlier best move is the better guess.
            Bound::Upper if value == known.low => (Bound::Exact, recall.best),
            Bound::Upper => (Bound::Upper, recall.best),
            Bound::Lower if value == known.high => (Bound::Exact, Some(best.index)),
            bound => (bound, Some(best.index)),
        };
        let entry =
            Entry { value: value.delayed(-i32::from(ply)), bound, depth, proven, best: index };
        self.store(hash, &entry, self.stats.nodes.saturating_sub(visit.nodes));
        Ok(value)
    }

    #[inline(never)]
    pub fn recall_score(&mut self, position: &P, ply: u16) -> Option<Rank<E::Score>> {
        let (table, key) = self.table.zip(T::key(position))?;
        self.stats.table_probes += 1;
        let entry: Entry<E::Score> = table.probe(Hash::of(key).for_score())?;
        self.stats.table_hits += 1;
        self.stats.table_cutoffs += 1;
        Some(entry.value.delayed(ply.into()))
    }

    #[inline(never)]
    pub fn remember_score(&mut self, position: &P, ply: u16, value: Rank<E::Score>) {
        if let Some(key) = T::key(position) {
            let value = value.delayed(-i32::from(ply));
            let entry = Entry { value, bound: Bound::Exact, depth: 0, proven: false, best: None };
            self.store(Hash::of(key).for_score(), &entry, 1);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, hash: Hash, entry: &Entry<E::Score>, nodes: u64) {
        if let Some(table) = self.table
            && (self.journal.is_none() || self.note_in_journal(hash))
        {
            table.store(hash, entry, nodes);
        }
    }

    /// Tells whether the bucket may be changed.
    #[cold]
    #[inline(never)]
    fn note_in_journal(&mut self, hash: Hash) -> bool {
        let journal = self.journal.as_mut().filter(|journal| journal.len() < LONGEST_JOURNAL);
        journal.zip(self.table).map(|(journal, table)| journal.push(table.snapshot(hash))).is_some()
    }

    /// Undoes every change that uncounted work made to the table.
    pub fn roll_back(&mut self) {
        if let Some((journal, table)) = self.journal.as_mut().zip(self.table) {
            journal.drain(..).rev().for_each(|snapshot| table.restore(snapshot));
        }
    }
}
