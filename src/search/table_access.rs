//! A worker's way to the table: a position's key, and the code of its best move.

use super::keys::Keys;
use super::past::quiet_plies_left;
use super::probe::Probe;
use super::scored::{Best, Scored};
use super::worker::{Types, Worker};
use crate::observe::Fact;
use crate::rank::Span;
use crate::table::{Entry, Hash};

impl<T: Types> Worker<'_, T> {
    /// What the table knows of a node at `ply` that is to be searched to `depth`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn probe(&mut self, position: &T::Position, ply: u16, depth: u16) -> Probe<T::Score> {
        match self.table.is_used_at(depth).then(|| self.key(position, ply)).flatten() {
            Some(key) => {
                let probe = self.table.probe(key, ply, depth, &mut self.stats);
                probe.within(quiet_plies_left(position), (ply, depth))
            }
            None => Probe::miss(None),
        }
    }

    /// Tells the observer what the search takes from the table, if that has the node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_probe(&mut self, position: &T::Position, probe: &Probe<T::Score>) {
        if probe.is_hit {
            self.show(position, Fact::TableHit(probe.known));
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

    /// The number by which the table remembers a move: its place, unless the game has a code for it.
    #[inline]
    pub fn code_of(&self, position: &T::Position, moves: &[T::Move], index: usize) -> usize {
        let code = self.options.stages.and_then(|stages| (stages.encode)(position, &moves[index]));
        code.map_or(index, usize::from)
    }

    /// The place among `moves` of the move that the table remembers as `code`.
    #[inline]
    pub fn index_of(
        &self,
        position: &T::Position,
        moves: &[T::Move],
        code: Option<usize>,
    ) -> Option<usize> {
        let code = code?;
        match self.options.stages {
            None => (code < moves.len()).then_some(code),
            Some(_) => (0..moves.len()).find(|&index| self.code_of(position, moves, index) == code),
        }
    }

    /// Stores the result of a node's moves, whose best has this `code`, and returns it as clamped
    /// to what was `known`. `nodes` is what it cost.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(
        &mut self,
        position: &T::Position,
        (probe, known): (&Probe<T::Score>, Span<T::Score>),
        (best, code): (&Best<T::Score>, usize),
        (ply, depth): (u16, u16),
        nodes: u64,
    ) -> Scored<T::Score> {
        let keeps_value = !self.path_use.reaches_above(position, ply);
        self.table.store(
            probe,
            &Best { index: code, ..*best },
            known,
            (ply, depth),
            nodes,
            keeps_value,
        )
    }
}
