//! The moves of one node, as an orderer may rearrange them.

use std::fmt;

use super::{Node, Permutation, Priority};
use crate::game::Position;

/// How the search's own evaluator is to judge a move.
pub(crate) enum Appraisal<'a, M> {
    /// By the static value of the position that it leads to.
    Static,
    /// By a full search of `depth` plies below that position. `path` leads to the move.
    Searched { depth: u16, path: &'a [M] },
}

/// The search's evaluator, lent to an orderer without its type.
pub(crate) trait Appraiser<P: Position> {
    /// The worth of `mv` to the player who makes it.
    fn appraise(&mut self, position: &mut P, mv: &P::Move, how: Appraisal<'_, P::Move>) -> i64;
}

/// The moves of one node. An orderer can rearrange them, and do nothing else to them.
///
/// Every rearrangement is stable: moves that it does not tell apart keep their order. So the last
/// call has the most say.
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

    /// The moves in their present order.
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
        self.order.sort(
            moves.len(),
            #[inline(always)]
            |index| priority(position, &moves[index]),
        );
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
            let key = priority(self.position);
            self.position.unmake(mv, undo);
            key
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
        let (depth, path) = (self.depth.saturating_sub(1), self.path);
        self.order.sort(self.moves.len(), |index| {
            self.appraiser.appraise(
                self.position,
                &self.moves[index],
                Appraisal::Searched { depth, path },
            )
        });
    }

    /// Turns the present order back to front.
    pub fn reverse(&mut self) {
        self.order.reverse(self.moves.len());
    }
}

impl<P: Position> fmt::Debug for Candidates<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
