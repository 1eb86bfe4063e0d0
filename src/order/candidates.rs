//! The moves of one node, as an orderer may rearrange them.

use std::fmt;

use super::context::{Node, Site};
use super::peek::{Peek, Wanted};
use super::permutation::Permutation;
use super::priority::Priority;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::Stats;
use crate::score::Value;

/// The search's evaluator and table, lent to an orderer without their types.
pub(crate) trait OrderingContext<P: Position> {
    /// Whether the search goes on. Once it does not, the order no longer matters.
    fn goes_on(&mut self) -> bool;

    /// Lets an orderer make a `search` of its own within what is left of the limits. That returns what
    /// it spent of the node limit.
    fn lend_limits(&mut self, search: &mut dyn FnMut(Limits) -> u64);

    /// The static value of `mv` to the player who makes it: as a key to rank by, and as a value.
    fn evaluate(&mut self, position: &mut P, mv: &P::Move) -> (i64, Value<f64>);

    /// A key for the value of `mv`, by a full search of `depth` plies below it. `path` leads to it.
    fn search(&mut self, position: &mut P, mv: &P::Move, path: &[P::Move], depth: u16) -> i64;

    /// Peeks after each of up to [`PEEKS_AT_ONCE`] moves, below which `depth` plies remain.
    fn peek(
        &mut self,
        position: &mut P,
        moves: &[&P::Move],
        depth: u16,
        wanted: Wanted,
        peeks: &mut [Peek],
    );

    /// The moves that quiescence search would follow from here.
    fn noisy_moves(&mut self, _position: &P) -> &[P::Move] {
        &[]
    }
}

/// How many table entries are fetched from memory side by side.
pub(crate) const PEEKS_AT_ONCE: usize = 12;

/// The moves of one node. An orderer can rearrange them, and do nothing else to them.
///
/// Every rearrangement is stable: moves that it does not tell apart keep their order. So the last call takes
/// priority.
pub struct Candidates<'a, P: Position> {
    pub(crate) position: &'a mut P,
    pub(crate) site: Site<'a, P::Move>,
    pub(crate) moves: &'a [P::Move],
    pub(crate) order: &'a mut Permutation,
    pub(crate) context: &'a mut dyn OrderingContext<P>,
    pub(crate) stats: &'a mut Stats,
    pub(crate) deferral: Deferral,
}

/// Whether the orderer may have some moves tried first, and leave the others for a later call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deferral {
    Refused,
    /// The orderer may stop early, and `taken` moves have been tried before this call. It has promoted the
    /// first `promoted`.
    Allowed {
        taken: usize,
        promoted: usize,
    },
    /// The orderer has put this many untried moves first.
    Taken(usize),
}

impl<'a, P: Position> Candidates<'a, P> {
    /// Where in the search these moves are.
    #[inline]
    pub fn node(&self) -> Node<'_, P, &'a P::Move> {
        self.site.node(self.position, self.moves)
    }

    /// The moves in their current order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &P::Move> {
        let finished = self.order.finished();
        (0..self.moves.len())
            .map(move |place| &self.moves[finished.as_deref().unwrap_or(self.order).index(place)])
    }

    /// Moves `mv` to the front, and returns whether it is among the moves at all.
    #[inline]
    pub fn promote(&mut self, mv: &P::Move) -> bool {
        self.index_of(mv).inspect(|&index| self.promote_index(index)).is_some()
    }

    /// The place of `mv` in generation order.
    #[inline]
    fn index_of(&self, mv: &P::Move) -> Option<usize> {
        let is_it = |&index: &usize| self.moves.get(index).is_some_and(|it| std::ptr::eq(it, mv));
        self.site.table_move.filter(is_it).or_else(|| self.moves.iter().position(|it| it == mv))
    }

    #[inline]
    fn promote_index(&mut self, index: usize) {
        let place = self.order.place_of(index);
        self.order.bring_forward(place, 0, self.moves.len());
        if let Deferral::Allowed { promoted, .. } = &mut self.deferral {
            *promoted += usize::from(place >= *promoted);
        }
    }

    /// Has the promoted moves tried before the orderer is called again, if any of them is untried.
    #[inline]
    pub(super) fn try_promoted_first(&mut self) -> bool {
        if let Deferral::Allowed { taken, promoted } = self.deferral {
            let is_untried = |&place: &usize| self.is_untried(self.order.index(place), taken);
            if let untried @ 1.. = (0..promoted).filter(is_untried).count() {
                self.deferral = Deferral::Taken(untried);
            }
        }
        matches!(self.deferral, Deferral::Taken(_))
    }

    #[inline]
    fn is_untried(&self, index: usize, taken: usize) -> bool {
        taken == 0 || !self.order.taken().contains(&(index as u32))
    }

    /// Asks the search to try `mv` before the other moves are ranked, since a cutoff would make ranking them
    /// unnecessary.
    ///
    /// If this returns `true`, return at once: the orderer is called again if that move fails. The result is
    /// `false` if the move has been tried or is not among the moves, and where the search needs the whole
    /// order at once.
    #[inline]
    pub fn try_first(&mut self, mv: &P::Move) -> bool {
        self.index_of(mv).is_some_and(|index| self.try_index_first(index))
    }

    /// Like [`try_first`](Self::try_first), for the move at `index` in generation order.
    #[inline]
    pub(super) fn try_index_first(&mut self, index: usize) -> bool {
        let Deferral::Allowed { taken, .. } = self.deferral else { return false };
        if !self.is_untried(index, taken) {
            return false;
        }
        self.promote_index(index);
        self.deferral = Deferral::Taken(1);
        true
    }

    /// [`try_first`](Self::try_first) for the table's move, if there is one. An orderer that comes after
    /// [`TableMove`](super::TableMove) in a tuple does not need this.
    ///
    /// ```
    /// use plyward::games::kalah::Kalah;
    /// use plyward::{MoveOrderer, order::Candidates};
    ///
    /// struct Costly;
    ///
    /// impl MoveOrderer<Kalah> for Costly {
    ///     fn order(&mut self, moves: &mut Candidates<'_, Kalah>) {
    ///         if !moves.try_table_move_first() {
    ///             moves.rank_by_evaluation();
    ///         }
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn try_table_move_first(&mut self) -> bool {
        self.node().table_move().is_some_and(|mv| self.try_first(mv))
    }

    /// Like [`rank_by`](Self::rank_by), but with more than 16 moves it only brings the best six to the front.
    /// That is faster at nodes where every move is searched. If the key is a tuple, all moves are ranked.
    #[inline]
    pub fn rank_best_by<K: Priority>(&mut self, priority: impl FnMut(&P, &P::Move) -> K) {
        self.rank_all_or_best(false, priority);
    }

    /// [`rank_by`](Self::rank_by) or [`rank_best_by`](Self::rank_best_by), with one copy of `priority`.
    #[inline(always)]
    pub(crate) fn rank_all_or_best<K: Priority>(
        &mut self,
        sorts_all: bool,
        mut priority: impl FnMut(&P, &P::Move) -> K,
    ) {
        let (position, moves) = (&*self.position, self.moves);
        self.order.rank(
            moves.len(),
            sorts_all,
            #[inline(always)]
            |index| priority(position, &moves[index]),
        );
    }

    /// Adds to the [`signals`](Stats::signals) that the orderer has worked out. A
    /// [tuner with fixed steps](crate::lab::Tuner::steps) knows of its work only by this.
    #[inline]
    pub(crate) fn count_signals(&mut self, signals: usize) {
        self.stats.signals += signals as u64;
    }

    /// Ranks the moves by `priority(position, move)`, highest first.
    ///
    /// `priority` is called once for each move, in the current order, so it can return precomputed keys. For
    /// several criteria, return a tuple with the most important first:
    ///
    /// ```
    /// use std::cmp::Reverse;
    /// use plyward::games::tictactoe::TicTacToe;
    /// use plyward::{MoveOrderer, check::OrderProbe, order::Candidates};
    ///
    /// struct OddThenCentral;
    ///
    /// impl MoveOrderer<TicTacToe> for OddThenCentral {
    ///     fn order(&mut self, moves: &mut Candidates<'_, TicTacToe>) {
    ///         moves.rank_by(|_, cell| (cell % 2, Reverse(cell.abs_diff(5))));
    ///     }
    /// }
    ///
    /// assert_eq!(OrderProbe::new(TicTacToe::new()).order(&mut OddThenCentral), [5, 3, 7, 1, 9, 4, 6, 2, 8]);
    /// ```
    #[inline]
    pub fn rank_by<K: Priority>(&mut self, priority: impl FnMut(&P, &P::Move) -> K) {
        self.rank_all_or_best(true, priority);
    }

    /// Ranks the moves by `priority(position after the move)`, highest first. Each call counts as
    /// an ordering evaluation.
    ///
    /// The position after the move usually has the opponent to move, and may be a finished game.
    #[inline]
    pub fn rank_by_child<K: Priority>(&mut self, mut priority: impl FnMut(&P) -> K) {
        self.order.sort(self.moves.len(), |index| {
            if !self.context.goes_on() {
                return None;
            }
            let mv = &self.moves[index];
            self.stats.ordering_evaluations += 1;
            let undo = self.position.make(mv);
            let key = priority(self.position);
            self.position.unmake(mv, undo);
            Some(key)
        });
    }

    /// Like [`rank_by_child`](Self::rank_by_child), for a `search` that must keep to the limits that
    /// it is given. That returns the child's priority, and what it spent of the node limit.
    pub(crate) fn rank_by_search<K: Priority>(
        &mut self,
        mut search: impl FnMut(&P, Limits) -> (K, u64),
    ) {
        self.order.sort(self.moves.len(), |index| {
            if !self.context.goes_on() {
                return None;
            }
            let (mv, mut key) = (&self.moves[index], None);
            self.stats.ordering_evaluations += 1;
            let undo = self.position.make(mv);
            self.context.lend_limits(&mut |limits| {
                let (priority, nodes) = search(self.position, limits);
                key = Some(priority);
                nodes
            });
            self.position.unmake(mv, undo);
            key
        });
    }

    /// Ranks the moves by the evaluator's scores for the positions that they lead to, best first. Each score
    /// counts as an ordering evaluation.
    pub fn rank_by_evaluation(&mut self) {
        self.order.sort(self.moves.len(), |index| {
            if !self.context.goes_on() {
                return 0;
            }
            self.stats.ordering_evaluations += 1;
            self.context.evaluate(self.position, &self.moves[index]).0
        });
    }

    /// Ranks the moves by their true value at the remaining depth, best first.
    ///
    /// This is for oracles: it searches every move in full, and that work is not counted.
    /// [`Stats::used_oracle`](crate::Stats::used_oracle) records that an oracle was used.
    pub fn rank_by_true_value(&mut self) {
        let (depth, path) = (self.site.depth.saturating_sub(1), self.site.path);
        self.order.sort(self.moves.len(), |index| {
            self.context.search(self.position, &self.moves[index], path, depth)
        });
    }

    /// Calls `each` for every move, in the current order, with the evaluator's score for the position after
    /// the move. Each score counts as an ordering evaluation.
    pub fn evaluate(&mut self, mut each: impl FnMut(&P::Move, Value<f64>)) {
        self.order.finish();
        for mv in self.order.arrange(self.moves, 0..self.moves.len()) {
            if self.context.goes_on() {
                self.stats.ordering_evaluations += 1;
                each(mv, self.context.evaluate(self.position, mv).1);
            } else {
                each(mv, Value::Score(0.0));
            }
        }
    }

    /// Calls `each` for every move, in the current order, with a [`Peek`] at the position after it. Nothing
    /// is evaluated, but each move is made, and counts among the [`peeks`](crate::Stats::peeks).
    ///
    /// ```
    /// use plyward::games::kalah::Kalah;
    /// use plyward::{MoveOrderer, check::OrderProbe, order::Candidates};
    ///
    /// struct ExtraTurns(Vec<bool>);
    ///
    /// impl MoveOrderer<Kalah> for ExtraTurns {
    ///     fn order(&mut self, moves: &mut Candidates<'_, Kalah>) {
    ///         moves.peek(|_, peek| self.0.push(peek.keeps_turn));
    ///         let mut keys = self.0.drain(..);
    ///         moves.rank_by(|_, _| keys.next() == Some(true));
    ///     }
    /// }
    ///
    /// assert_eq!(OrderProbe::new(Kalah::new()).order(&mut ExtraTurns(Vec::new())), [3, 1, 2, 4, 5, 6]);
    /// ```
    #[inline]
    pub fn peek(&mut self, each: impl FnMut(&P::Move, &Peek)) {
        self.peek_for(Wanted { table: true, replies: false }, each);
    }

    /// Like [`peek`](Self::peek), and counted the same way, but finds each move's [`replies`](Peek::replies).
    /// The table is probed only if `asks_table` is true.
    #[inline]
    pub fn count_replies(&mut self, asks_table: bool, each: impl FnMut(&P::Move, &Peek)) {
        self.peek_for(Wanted { table: asks_table, replies: true }, each);
    }

    #[inline]
    fn peek_for(&mut self, wanted: Wanted, mut each: impl FnMut(&P::Move, &Peek)) {
        let count = self.moves.len();
        self.order.finish();
        self.stats.peeks += count as u64;
        let mut peeks = [Peek::default(); PEEKS_AT_ONCE];
        for first in (0..count).step_by(PEEKS_AT_ONCE) {
            let mut moves = [&self.moves[0]; PEEKS_AT_ONCE];
            let moves = &mut moves[..PEEKS_AT_ONCE.min(count - first)];
            moves
                .iter_mut()
                .zip(first..)
                .for_each(|(mv, place)| *mv = &self.moves[self.order.index(place)]);
            self.context.peek(
                self.position,
                moves,
                self.site.depth.saturating_sub(1),
                wanted,
                &mut peeks,
            );
            moves.iter().zip(&peeks).for_each(|(mv, peek)| each(mv, peek));
        }
    }

    /// Like [`peek`](Self::peek), and counted the same way, but tells only whether the same player moves
    /// again, which is faster.
    #[inline]
    pub fn peek_at_turn(&mut self, mut each: impl FnMut(&P::Move, bool)) {
        let mover = self.position.turn();
        self.order.finish();
        for mv in self.order.arrange(self.moves, 0..self.moves.len()) {
            self.stats.peeks += 1;
            let undo = self.position.make(mv);
            let keeps_turn = self.position.turn() == mover;
            self.position.unmake(mv, undo);
            each(mv, keeps_turn);
        }
    }

    /// Calls `each` for every move, in the current order, with its index among the evaluator's [noisy
    /// moves](crate::Evaluator::noisy_moves), or `None` for a quiet move. If no move is noisy, `each` is not
    /// called.
    #[inline]
    pub fn find_noisy(&mut self, mut each: impl FnMut(&P::Move, Option<usize>)) {
        let noisy = self.context.noisy_moves(self.position);
        if noisy.is_empty() {
            return;
        }
        self.order.finish();
        for mv in self.order.arrange(self.moves, 0..self.moves.len()) {
            each(mv, noisy.iter().position(|noisy| noisy == mv));
        }
    }

    /// The order of uncounted work, since even asking the search's own orderer could change what
    /// that does next. Evaluating pays only where enough depth is left.
    pub(crate) fn rank_for_uncounted_work(&mut self) {
        if self.site.depth > 2 {
            self.rank_by_evaluation();
        }
        if let Some(mv) = self.site.table_move.and_then(|index| self.moves.get(index)) {
            self.promote(mv);
        }
    }

    /// Reverses the current order.
    pub fn reverse(&mut self) {
        self.order.reverse(self.moves.len());
    }
}

impl<P: Position> fmt::Debug for Candidates<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
