//! Finds out, from a few random games, how long a solve should go on deepening.
//!
//! Deepening finds a quick win, and copes with cycles. But if neither is to be had, each iteration
//! costs nearly as much as the one search to the end that is needed. So a solve of a game that always
//! ends deepens only until it has spent a small share of what that search is likely to cost.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::game::Position;
use crate::move_list::MoveList;

const GAMES: u32 = 16;
/// A game that lasts longer may well be endless.
const LONGEST_GAME: usize = 300;
/// In a very wide game, the random games end after they have listed so many moves.
const MOST_MOVES_LISTED: usize = 200_000;
/// Deepening gets this root of the whole tree's size. Alpha-beta visits about the square root, and a
/// table saves much of that.
const ROOT: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct LengthEstimate {
    /// The plies of the longest game.
    pub longest: u16,
    /// The nodes that are worth spending on deepening.
    pub nodes_for_deepening: u64,
}

impl LengthEstimate {
    /// The estimate, or `None` if the game may be endless. Each move made counts among the `peeks`.
    #[inline(never)]
    pub fn by_random_games<P: Position>(
        position: &mut P,
        key: fn(&P) -> Option<u64>,
        peeks: &mut u64,
    ) -> Option<Self> {
        let (mut random, mut moves) = (Xoshiro256PlusPlus::seed_from_u64(0), MoveList::new());
        let (mut longest, mut listed, mut log_size) = (0, 0, 0.0);
        for _ in 0..GAMES {
            let (mut line, mut keys) = (Vec::new(), Vec::new());
            let has_ended = loop {
                if position.outcome().is_some() {
                    break true;
                }
                let present = key(position);
                let may_be_endless = position.repetitions().is_some()
                    || (present.is_some() && keys.contains(&present))
                    || line.len() == LONGEST_GAME;
                moves.clear();
                position.moves(&mut moves);
                listed += moves.len();
                if may_be_endless || listed > MOST_MOVES_LISTED || moves.is_empty() {
                    break false;
                }
                log_size += (moves.len() as f64).ln() / f64::from(GAMES);
                let mv = moves[random.next_u64() as usize % moves.len()].clone();
                keys.push(present);
                line.push((position.make(&mv), mv));
            };
            longest = longest.max(line.len() as u16);
            *peeks += line.len() as u64;
            line.into_iter().rev().for_each(|(undo, mv)| position.unmake(&mv, undo));
            if !has_ended {
                return None;
            }
        }
        Some(Self { longest, nodes_for_deepening: (log_size / ROOT).exp() as u64 })
    }
}
