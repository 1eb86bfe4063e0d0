//! The moves of one node, as an orderer may rearrange them.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use super::{Node, Priority};
use crate::game::Position;

/// How the search's own evaluator is to judge a move.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Appraisal {
    /// By the static value of the position that it leads to.
    Static,
    /// By a full search of this many plies below that position.
    Searched(u16),
}

/// The search's evaluator, lent to an orderer without its type.
pub(crate) trait Appraiser<P: Position> {
    /// The worth of `mv` to the player who makes it.
    fn appraise(&mut self, position: &mut P, mv: &P::Move, how: Appraisal) -> i64;
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    level: i64,
    /// The move's place in generation order.
    index: u32,
    /// Its place before a sort, which keeps a long sort stable without allocating.
    before: u32,
}

/// The order in which a node's moves are tried. Empty means as generated, which costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Permutation(Vec<Slot>);

impl Permutation {
    #[inline]
    pub fn reset(&mut self) {
        self.0.clear();
    }

    /// Which generated move is tried in this place.
    #[inline]
    pub fn index(&self, place: usize) -> usize {
        self.0.get(place).map_or(place, |slot| slot.index as usize)
    }

    #[inline]
    pub fn arrange<'a, M>(
        &'a self,
        moves: &'a [M],
        places: Range<usize>,
    ) -> impl ExactSizeIterator<Item = &'a M> + use<'a, M> {
        places.map(move |place| &moves[self.index(place)])
    }

    /// Sends the move in this place to the back.
    pub fn postpone(&mut self, place: usize, count: usize) {
        self.slots(count)[place..].rotate_left(1);
    }

    #[inline]
    fn slots(&mut self, count: usize) -> &mut [Slot] {
        if self.0.is_empty() {
            self.0.extend((0..count as u32).map(|index| Slot { level: 0, index, before: 0 }));
        }
        &mut self.0
    }

    #[inline]
    fn promote(&mut self, place: usize, count: usize) {
        if place > 0 {
            let slots = &mut self.slots(count)[..=place];
            let mut carried = slots[place];
            for slot in slots {
                std::mem::swap(slot, &mut carried);
            }
        }
    }

    /// Sorts stably by the level of each generated move, highest first.
    #[inline]
    fn sort(&mut self, count: usize, mut level_of: impl FnMut(usize) -> i64) {
        const LONGEST_FOR_INSERTION: usize = 64;
        if count < 2 {
            return;
        }
        let slots = self.slots(count);
        let by_insertion = count <= LONGEST_FOR_INSERTION;
        for place in 0..slots.len() {
            let index = slots[place].index;
            let slot = Slot { level: level_of(index as usize), index, before: place as u32 };
            let mut hole = place;
            while by_insertion && hole > 0 && slots[hole - 1].level < slot.level {
                slots[hole] = slots[hole - 1];
                hole -= 1;
            }
            slots[hole] = slot;
        }
        if !by_insertion {
            slots.sort_unstable_by_key(|slot| (Reverse(slot.level), slot.before));
        }
    }
}

/// The moves of one node. An orderer can rearrange them, and do nothing else to them.
///
/// Every rearrangement is stable: moves that it does not tell apart keep their order. So the last
/// call has the most say. Ranking a single move does nothing, and costs nothing.
pub struct Candidates<'a, P: Position> {
    pub(crate) position: &'a mut P,
    pub(crate) path: &'a [P::Move],
    pub(crate) depth: u16,
    /// The place of the table's move in generation order.
    pub(crate) table_move: Option<usize>,
    pub(crate) moves: &'a [P::Move],
    pub(crate) order: &'a mut Permutation,
    pub(crate) appraiser: &'a mut dyn Appraiser<P>,
    pub(crate) evaluations: &'a mut u64,
}

impl<P: Position> Candidates<'_, P> {
    /// Where in the search these moves are.
    #[inline]
    pub fn node(&self) -> Node<'_, P> {
        let table_move = self.table_move.and_then(|index| self.moves.get(index));
        Node { position: self.position, path: self.path, depth: self.depth, table_move }
    }

    /// The moves in their present order. There is at least one.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &P::Move> {
        self.order.arrange(self.moves, 0..self.moves.len())
    }

    /// Moves `mv` to the front, and tells whether it is among the moves at all.
    #[inline]
    pub fn promote(&mut self, mv: &P::Move) -> bool {
        let place = self.iter().position(|candidate| candidate == mv);
        place.inspect(|&place| self.order.promote(place, self.moves.len())).is_some()
    }

    /// Ranks the moves by `priority(position, move)`, highest first.
    #[inline]
    pub fn rank_by<K: Priority>(&mut self, mut priority: impl FnMut(&P, &P::Move) -> K) {
        let (position, moves) = (&*self.position, self.moves);
        self.order.sort(moves.len(), |index| priority(position, &moves[index]).level());
    }

    /// Ranks the moves by `priority(position after the move)`, highest first. Each call counts as
    /// an ordering evaluation.
    ///
    /// That position usually has the opponent to move, and the game may be over in it.
    #[inline]
    pub fn rank_by_child<K: Priority>(&mut self, mut priority: impl FnMut(&P) -> K) {
        self.order.sort(self.moves.len(), |index| {
            let mv = &self.moves[index];
            *self.evaluations += 1;
            let undo = self.position.make(mv);
            let level = priority(self.position).level();
            self.position.unmake(mv, undo);
            level
        });
    }

    /// Ranks the moves by what the search's evaluator makes of the positions that they lead to,
    /// best first. Each counts as an ordering evaluation.
    pub fn rank_by_evaluation(&mut self) {
        self.order.sort(self.moves.len(), |index| {
            *self.evaluations += 1;
            self.appraiser.appraise(self.position, &self.moves[index], Appraisal::Static)
        });
    }

    /// Ranks the moves by their true value at the remaining depth, best first.
    ///
    /// This is for yardsticks: it searches every move in full, and that work is in no count.
    /// [`Stats::used_oracle`](crate::Stats::used_oracle) says that it was done.
    pub fn rank_by_true_value(&mut self) {
        let how = Appraisal::Searched(self.depth.saturating_sub(1));
        self.order.sort(self.moves.len(), |index| {
            self.appraiser.appraise(self.position, &self.moves[index], how)
        });
    }

    /// Turns the present order back to front.
    pub fn reverse(&mut self) {
        self.order.slots(self.moves.len()).reverse();
    }
}

impl<P: Position> fmt::Debug for Candidates<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
