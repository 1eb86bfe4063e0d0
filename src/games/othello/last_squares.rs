//! Solves the last few empty squares, where most of a solve's tree lies. A position is two words here,
//! and no table or orderer could repay its cost.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use super::flips::{flipped, last_flips};
use super::lines::{legal_squares, sheltered, stable};
use super::squares::{CORNERS, EDGES, lone_squares};
use crate::games::count;
use crate::lanes::{Lanes, Processor, with_lanes};

/// The most empty squares that [`margin`] takes.
pub(super) const LAST_SQUARES: u8 = 7;
/// Stable discs are looked for only if they would decide with this many of a player's discs unstable.
const UNSTABLE_DISCS: i32 = 8;
/// Below every margin.
const NO_MOVE: i32 = -100;

/// A position, seen by the player to move, and the window with which it is searched.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub own: u64,
    pub theirs: u64,
    pub alpha: i32,
    pub beta: i32,
}

/// The final margin under perfect play. It is fail-soft: outside the window, it is only a bound.
#[inline(always)]
pub(super) fn margin(processor: Processor, node: Node) -> i32 {
    type Three = OneMore<OneMore<One>>;
    type Five = OneMore<OneMore<Three>>;
    with_lanes!(processor, |lanes| match (node.own | node.theirs).count_zeros() {
        0 => final_margin(node.own, node.theirs),
        1 => One::margin(processor, lanes, node),
        2 => OneMore::<One>::margin(processor, lanes, node),
        3 => Three::margin(processor, lanes, node),
        4 => OneMore::<Three>::margin(processor, lanes, node),
        5 => Five::margin(processor, lanes, node),
        6 => OneMore::<Five>::margin(processor, lanes, node),
        _ => OneMore::<OneMore<Five>>::margin(processor, lanes, node),
    })
}

/// The margin if the game ends now. Empty squares go to the winner.
#[inline(always)]
pub(super) fn final_margin(own: u64, theirs: u64) -> i32 {
    let lead = count(own) - count(theirs);
    lead + lead.signum() * count(!(own | theirs))
}

/// A number of empty squares. Each gets its own copy of the search, whose branches are predicted apart.
trait Squares {
    const COUNT: u32;

    fn margin<L: Lanes>(processor: Processor, lanes: L, node: Node) -> i32;
}

struct One;
struct OneMore<Rest>(PhantomData<Rest>);

impl Squares for One {
    const COUNT: u32 = 1;

    #[inline(always)]
    fn margin<L: Lanes>(_: Processor, _: L, Node { own, theirs, .. }: Node) -> i32 {
        let (square, discs) = ((own | theirs).trailing_ones(), count(own));
        let (won, lost) = (last_flips(square, own), last_flips(square, theirs));
        let after_pass =
            select_unpredictable(lost > 0, discs - lost, discs + i32::from(discs > 31));
        2 * select_unpredictable(won > 0, discs + won + 1, after_pass) - 64
    }
}

impl<Rest: Squares> Squares for OneMore<Rest> {
    const COUNT: u32 = Rest::COUNT + 1;

    #[inline(always)]
    fn margin<L: Lanes>(processor: Processor, lanes: L, node: Node) -> i32 {
        if Self::COUNT >= 4 {
            with_lanes!(processor, |lanes| Self::alpha_beta(processor, lanes, node))
        } else {
            Self::alpha_beta(processor, lanes, node)
        }
    }
}

impl<Rest: Squares> OneMore<Rest> {
    #[inline(always)]
    fn alpha_beta<L: Lanes>(processor: Processor, lanes: L, node: Node) -> i32 {
        let Node { mut own, mut theirs, mut alpha, mut beta } = node;
        let empty = !(own | theirs);
        if Self::COUNT > 2 && 64 - 2 * (count(theirs) - UNSTABLE_DISCS) <= alpha {
            let most = 64 - 2 * count(stable(sheltered(lanes, empty), theirs, Self::COUNT.min(5)));
            if most <= alpha {
                return most;
            }
        }
        // With very few squares, trying each is quicker than finding the legal ones and ordering them.
        let lists_moves = Self::COUNT > 3;
        let [lone, corners, edges] =
            if lists_moves { [lone_squares(empty), CORNERS, EDGES] } else { [0; 3] };
        let mut sign = 1;
        loop {
            let mut left = if lists_moves {
                legal_squares(lanes.splat(own), lanes.splat(theirs))
            } else {
                empty
            };
            let mut best = NO_MOVE;
            while left != 0 {
                let prefer = |squares: u64, others| {
                    select_unpredictable(left & squares != 0, left & squares, others)
                };
                let first = prefer(lone, prefer(corners, prefer(edges, left)));
                let (square, disc) = (first.trailing_zeros(), first & first.wrapping_neg());
                left ^= disc;
                let flips = flipped(square, own, theirs);
                if lists_moves || flips != 0 {
                    let (own, theirs) = (theirs ^ flips, own | flips | disc);
                    let child = Node { own, theirs, alpha: -beta, beta: -alpha.max(best) };
                    best = best.max(-Rest::margin(processor, lanes, child));
                    if best >= beta {
                        break;
                    }
                }
            }
            if best != NO_MOVE {
                return sign * best;
            } else if sign < 0 {
                return -final_margin(own, theirs);
            }
            (own, theirs, alpha, beta, sign) = (theirs, own, -beta, -alpha, -1);
        }
    }
}
