//! The signals that learn from the best moves of other nodes.
//!
//! Most are moving averages: of 1 each time that a move was a node's best, and of −1 each time that
//! it was tried before the best in vain.

use super::history_context::{
    CELLS, HistoryContext, HistoryContextOf, KEYS, failure, has_best_of_several, number_all,
    number_tried,
};
use super::signal::{Group, flag, rough_log, weighted};
use crate::game::Position;
use crate::order::{Candidates, Feedback, Node, grown};

/// The signals, in the order in which [`Experience::add`] lists them.
pub(super) const SIGNALS: [&str; 10] = [
    "history",
    "success",
    "opponents-success",
    "success-by-use",
    "after-last-move",
    "after-own-move",
    "after-both-moves",
    "at-ply",
    "killer",
    "newly-legal",
];

/// How far one result moves each average.
const SUCCESS_RATE: f32 = 1.0 / 8.0;
const BY_USE_RATE: f32 = 1.0 / 6.0;
const CONTEXT_RATES: [f32; 4] = [0.18, 0.3, 0.1, 0.3];

/// What one player has met with when trying one move.
#[derive(Clone, Copy, Debug, Default)]
struct MoveHistory {
    /// The move's total as the history heuristic counts it. `history` is its signed logarithm.
    total: f32,
    history: f32,
    success: f32,
    success_by_use: f32,
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// The key of the latest best move, plus one.
    killer: usize,
    /// One bit for each move of the latest node that was ordered at this ply.
    legal: [u64; 4],
}

pub(super) struct Experience {
    histories: Box<[[MoveHistory; 2]; KEYS]>,
    cells: Box<[f32; CELLS + KEYS]>,
    plies: Vec<Ply>,
}

/// The places of a move's averages. The two rows with the most cases tell its uses apart.
#[inline(always)]
fn cells(
    HistoryContext { rows, .. }: &HistoryContext,
    (key, by_use): (usize, usize),
) -> [usize; 4] {
    [rows[0] + by_use, rows[1] + by_use, rows[2] + key, rows[3] + key]
}

impl Experience {
    pub fn new() -> Self {
        let histories =
            vec![[MoveHistory::default(); 2]; KEYS].try_into().expect("the length is right");
        let cells = vec![0.0; CELLS + KEYS].try_into().expect("the length is right");
        Self { histories, cells, plies: Vec::new() }
    }

    pub fn add(
        &mut self,
        context: &HistoryContext,
        numbers: &[u16],
        weights: &[f32],
        sums: &mut [f32],
    ) {
        let HistoryContext { side, ply, .. } = *context;
        let killer = grown(&mut self.plies, ply).killer;
        let legal_before = ply.checked_sub(2).map_or([u64::MAX; 4], |ply| self.plies[ply].legal);
        let mut legal = [0; 4];
        for (&number, sum) in numbers.iter().zip(sums) {
            let (key, by_use) = context.keys(number);
            let spot = (key + 37 * (key >> 8)) % 256;
            let (word, bit) = (spot / 64, 1 << (spot % 64));
            legal[word] |= bit;
            let cells = cells(context, (key, by_use));
            let signals: [f32; SIGNALS.len()] = [
                self.histories[key][side].history,
                self.histories[key][side].success,
                self.histories[key][1 - side].success,
                self.histories[by_use][side].success_by_use,
                self.cells[cells[0]],
                self.cells[cells[1]],
                self.cells[cells[2]],
                self.cells[cells[3]],
                flag(killer == key + 1),
                flag(legal_before[word] & bit == 0),
            ];
            *sum += weighted(signals, weights);
        }
        self.plies[ply].legal = legal;
    }

    /// Learns from a node, given the `numbers` of the moves that were tried, up to the best.
    pub fn learn(&mut self, context: &HistoryContext, numbers: &[u16], depth: u16, failure: f32) {
        for (turn, &number) in numbers.iter().enumerate() {
            let is_best = turn + 1 == numbers.len();
            let result = if is_best { 1.0 } else { failure };
            let approach = |average: &mut f32, rate: f32| *average += rate * (result - *average);
            let (key, by_use) = context.keys(number);
            let of_move = &mut self.histories[key][context.side];
            of_move.total += result * f32::from(depth).powi(2);
            of_move.history = rough_log(of_move.total.abs()).copysign(of_move.total) / 4.0;
            approach(&mut of_move.success, SUCCESS_RATE);
            approach(&mut self.histories[by_use][context.side].success_by_use, BY_USE_RATE);
            for (cell, rate) in cells(context, (key, by_use)).into_iter().zip(CONTEXT_RATES) {
                approach(&mut self.cells[cell], rate);
            }
            if is_best {
                grown(&mut self.plies, context.ply).killer = key + 1;
            }
        }
    }

    /// The averages fade by themselves. The totals would only grow.
    pub fn search_start(&mut self) {
        self.plies.clear();
        self.histories.as_flattened_mut().iter_mut().for_each(|of_move| of_move.total /= 2.0);
    }

    pub fn clear(&mut self) {
        self.plies.clear();
        self.histories.fill(Default::default());
        self.cells.fill(0.0);
    }
}

/// The signals of [`Experience`] by a game's own key, which sees the position.
pub(super) struct KeyedExperience<K> {
    pub key: K,
    pub experience: Experience,
    pub numbers: Vec<u16>,
}

impl<P: Position, K: Fn(&P, &P::Move) -> usize + Send> Group<P> for KeyedExperience<K> {
    fn add(
        &mut self,
        moves: &Candidates<'_, P>,
        context_of: HistoryContextOf<P>,
        weights: &[f32],
        sums: &mut [f32],
    ) {
        let node = moves.node();
        number_all(moves, &mut self.numbers, |mv| (self.key)(node.position(), mv) as u16);
        self.experience.add(&context_of(&node), &self.numbers, weights, sums);
    }

    fn node_done(
        &mut self,
        node: &Node<'_, P>,
        result: &Feedback<'_, P::Move>,
        context_of: HistoryContextOf<P>,
    ) {
        if has_best_of_several(result) {
            number_tried(result, &mut self.numbers, |mv| (self.key)(node.position(), mv) as u16);
            self.experience.learn(&context_of(node), &self.numbers, node.depth(), failure(result));
        }
    }

    fn search_start(&mut self, _root: &P) {
        self.experience.search_start();
    }

    fn clear(&mut self) {
        self.experience.clear();
    }
}
