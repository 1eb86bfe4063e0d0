//! How a move is known again at another node, and what the moves of one node have in common.

use crate::game::{IndexedMoves, Position};
use crate::order::move_hash::number_of;
use crate::order::{Candidates, Feedback, Node};
use crate::score::Bound;

/// How many moves are told apart: their numbers are taken modulo this.
pub(super) const KEYS: usize = 1 << 12;
/// The averages of all contexts share one table, in which their rows overlap at random.
pub(super) const CELLS: usize = 1 << 16;

/// Where a node's moves stand in the history tables, by the side, the ply and the latest moves.
pub(super) struct HistoryContext {
    pub side: usize,
    pub ply: usize,
    /// Where the averages start: after the last move, the one before it, both, and at this ply.
    pub rows: [usize; 4],
    /// How often the path holds each move, by its number modulo 64.
    uses: [u8; 64],
}

/// Finds a node's history context, for signals that need it and do not know how moves are numbered.
pub(super) type HistoryContextOf<P> = fn(&Node<'_, P>) -> HistoryContext;

impl HistoryContext {
    #[inline(always)]
    pub fn of<P: Position, N: Numbering<P>>(node: &Node<'_, P>) -> Self {
        let mut context = Self::without_uses::<P, N>(node);
        if node.path().last().is_some_and(N::counts_uses_after) {
            for mv in node.path() {
                let count = &mut context.uses[usize::from(N::number(mv)) % 64];
                *count = count.wrapping_add(1);
            }
        }
        context
    }

    /// The context for moves that are numbered in another way than those of the path.
    #[inline(always)]
    pub fn without_uses<P: Position, N: Numbering<P>>(node: &Node<'_, P>) -> Self {
        let (path, ply, side) = (node.path(), node.ply(), node.position().turn().index());
        let key = |back: usize| {
            let mv = path.get(ply.wrapping_sub(back));
            mv.map_or(0, |mv| u64::from(N::number(mv)) % KEYS as u64 + 1)
        };
        let (last, before_last) = (key(1), key(2));
        let row = |kind: u64, context: u64| {
            let code = context << 4 | kind << 1 | side as u64;
            (code.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
        };
        let rows = [
            row(1, last),
            row(2, before_last),
            row(3, last << 16 | before_last),
            row(4, ply as u64),
        ];
        Self { side, ply, rows, uses: [0; 64] }
    }

    /// A move's key, and one that also tells how often the path has used that move. The second
    /// stone in a column is another move than the first, and a recapture is no ordinary move.
    #[inline(always)]
    pub fn keys(&self, number: u16) -> (usize, usize) {
        let key = usize::from(number) % KEYS;
        (key, (key + 67 * usize::from(self.uses[key % 64])) % KEYS)
    }
}

/// A way to give each move a number.
pub(super) trait Numbering<P: Position> {
    fn number(mv: &P::Move) -> u16;

    /// Whether it pays to number the whole of a path that ends in `last`.
    fn counts_uses_after(last: &P::Move) -> bool;
}

pub(super) struct ByHash;
pub(super) struct ByIndex;

impl<P: Position> Numbering<P> for ByHash {
    #[inline(always)]
    fn number(mv: &P::Move) -> u16 {
        number_of(mv)
    }

    /// A move that is one small integer, such as a column, is cheap to hash and often comes again.
    #[inline(always)]
    fn counts_uses_after(last: &P::Move) -> bool {
        number_of(last) < 64
    }
}

impl<P: IndexedMoves> Numbering<P> for ByIndex {
    #[inline(always)]
    fn number(mv: &P::Move) -> u16 {
        P::move_index(mv) as u16
    }

    #[inline(always)]
    fn counts_uses_after(_: &P::Move) -> bool {
        true
    }
}

/// Whether one of several moves has proved best. A forced move says nothing of which are good.
#[inline(always)]
pub(super) fn has_best_of_several<M>(result: &Feedback<'_, M>) -> bool {
    result.bound() != Bound::Upper && result.searched().len() + result.pruned().len() > 1
}

/// What it counts for that a move was tried in vain, where being best counts 1. Among very many
/// moves, one that is often best still fails more often, and must not sink below the untried ones.
#[inline(always)]
pub(super) fn failure<M>(result: &Feedback<'_, M>) -> f32 {
    const MANY_MOVES: f32 = 24.0;
    -(MANY_MOVES / (result.searched().len() + result.pruned().len()) as f32).min(1.0)
}

#[inline(always)]
pub(super) fn number_all<P: Position>(
    moves: &Candidates<'_, P>,
    numbers: &mut Vec<u16>,
    number: impl Fn(&P::Move) -> u16,
) {
    numbers.clear();
    numbers.extend(moves.iter().map(number));
}

#[inline(always)]
pub(super) fn number_tried<M>(
    result: &Feedback<'_, M>,
    numbers: &mut Vec<u16>,
    number: impl Fn(&M) -> u16,
) {
    numbers.clear();
    for mv in result.searched() {
        numbers.push(number(mv));
        if std::ptr::eq(mv, result.best()) {
            break;
        }
    }
}
