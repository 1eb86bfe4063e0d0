//! What the last three empty squares are worth. The orders of filling them are so few that working
//! them all out is quicker than pruning, whose branches a processor cannot predict.

use std::hint::select_unpredictable;

use super::lines::{diagonals, flipped, legal_squares};
use crate::games::lanes::Lanes;
use crate::games::set_bits;

/// The most empty squares that [`margin`] takes.
pub(super) const LAST_SQUARES: u8 = 3;

/// Below every margin.
const NO_MOVE: i32 = -100;

/// The final margin under perfect play, for the player to move, who owns `own` and may play on `legal`.
#[inline(always)]
pub(super) fn margin<L: Lanes>(lanes: L, own: u64, theirs: u64, legal: u64) -> i32 {
    let empty = !(own | theirs);
    match empty.count_ones() {
        1 => with_one(own, theirs, empty.trailing_zeros()),
        2 => with_two(lanes.splat(own), lanes.splat(theirs), empty),
        _ => with_three(lanes.splat(own), lanes.splat(theirs), empty, legal),
    }
}

/// The margin if the game ends now. Empty squares go to the winner.
#[inline(always)]
pub(super) fn final_margin(own: u64, theirs: u64) -> i32 {
    let lead = own.count_ones() as i32 - theirs.count_ones() as i32;
    lead + lead.signum() * (own | theirs).count_zeros() as i32
}

#[inline(always)]
fn with_three<L: Lanes>(mut own: L, mut theirs: L, empty: u64, mut legal: u64) -> i32 {
    let (mut best, mut sign) = (NO_MOVE, 1);
    if legal == 0 {
        (own, theirs, legal, sign) = (theirs, own, legal_squares(theirs, own), -1);
    }
    for square in set_bits(legal) {
        let (flips, disc) = (flipped(square, own, theirs).merged(), 1 << square);
        best = best.max(-with_two(theirs ^ flips, own | flips | own.splat(disc), empty ^ disc));
    }
    sign * if legal == 0 { final_margin(own.words()[0], theirs.words()[0]) } else { best }
}

#[inline(always)]
fn with_two<L: Lanes>(own: L, theirs: L, empty: u64) -> i32 {
    match best_of_two(own, theirs, empty) {
        NO_MOVE => match best_of_two(theirs, own, empty) {
            NO_MOVE => final_margin(own.words()[0], theirs.words()[0]),
            margin => -margin,
        },
        margin => margin,
    }
}

/// Both moves are worked out, legal or not, and an illegal one is then set aside.
#[inline(always)]
fn best_of_two<L: Lanes>(own: L, theirs: L, empty: u64) -> i32 {
    let (first, second, mut best) = (empty.trailing_zeros(), (empty | 1).ilog2(), NO_MOVE);
    for (square, last) in [(first, second), (second, first)] {
        let flips = flipped(square, own, theirs).union();
        let margin =
            -with_one(theirs.words()[0] ^ flips, own.words()[0] | flips | 1 << square, last);
        best = best.max(select_unpredictable(flips != 0, margin, NO_MOVE));
    }
    best
}

#[inline(always)]
fn with_one(own: u64, theirs: u64, square: u32) -> i32 {
    let (won, lost) = (last_flips(own, square), last_flips(theirs, square));
    let discs = own.count_ones() as i32;
    let after_pass = select_unpredictable(lost > 0, discs - lost, discs + i32::from(discs > 31));
    2 * select_unpredictable(won > 0, discs + won + 1, after_pass) - 64
}

/// For a square's place on a line of eight, and the squares of that line that are a player's: how
/// many discs that player flips by playing there, if all others are the opponent's.
static FLIPPED_ON_LINE: [[u8; 256]; 8] = {
    let (mut table, mut entry) = ([[0; 256]; 8], 0);
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let upwards = if above == 0 { 0 } else { usize::trailing_zeros(above) };
        let downwards = if below == 0 { 0 } else { place as u32 - 1 - usize::ilog2(below) };
        table[place][own] = (upwards + downwards) as u8;
        entry += 1;
    }
    table
};

/// How many discs the owner of `own` flips by playing on the last `square`.
#[inline(always)]
fn last_flips(own: u64, square: u32) -> i32 {
    let (column, row) = (square % 8, square / 8 % 8);
    // Each product gathers the squares of one line in its top byte.
    let by_column = |line: u64| (own & line).wrapping_mul(0x0101_0101_0101_0101) >> 56;
    let in_column =
        (own >> column & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let on_line =
        |place: u32, own: u64| i32::from(FLIPPED_ON_LINE[place as usize][own as u8 as usize]);
    let [rising, falling] = diagonals(square);
    on_line(column, own >> (8 * row))
        + on_line(row, in_column)
        + on_line(column, by_column(rising))
        + on_line(column, by_column(falling))
}
