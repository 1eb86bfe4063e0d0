//! What happens along rows, columns and diagonals, all four at once. Bit 0 is a1, and bit 63 is h8.

use crate::games::lanes::Lanes;

/// How far apart two neighbours are in a row, in a column, and on each diagonal.
const STEPS: [u64; 4] = [1, 8, 7, 9];
const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
const RANK_1: u64 = 0xFF;
const RANK_8: u64 = RANK_1 << 56;
/// The squares at which lines start, and those at which they end.
const FIRST: [u64; 4] = [FILE_A, RANK_1, FILE_H | RANK_1, FILE_A | RANK_1];
const LAST: [u64; 4] = [FILE_H, RANK_8, FILE_A | RANK_8, FILE_H | RANK_8];

/// The squares that have no neighbour on one side.
#[inline(always)]
fn ends<L: Lanes>(lanes: L) -> L {
    lanes.of(FIRST) | lanes.of(LAST)
}

/// Where the owner of `own` may play, given each player's discs in every lane.
#[inline(always)]
pub(super) fn legal_squares<L: Lanes>(own: L, theirs: L) -> u64 {
    let (step, through) = (own.of(STEPS), theirs & !ends(own));
    // The squares just beyond the unbroken runs of their discs that start next to ours.
    macro_rules! beyond_runs {
        ($shift:tt) => {{
            let pairs = through & through $shift step;
            let run = through & own $shift step;
            let run = run | through & run $shift step;
            let run = run | pairs & run $shift step.doubled();
            let run = run | pairs & run $shift step.doubled();
            run $shift step
        }};
    }
    ((beyond_runs!(<<) | beyond_runs!(>>)) & !(own | theirs)).union()
}

/// The squares that lie in each direction from a square: those above it, and those below.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays([u64; 4], [u64; 4]);

/// By square. The last is for a pass, which reaches nothing.
static RAYS: [Rays; 65] = {
    let (mut rays, mut place) = ([Rays([0; 4], [0; 4]); 65], 0);
    while place < 4 * 64 {
        let (square, direction) = (place / 4, place % 4);
        let (mut up, mut down) = (1 << square, 1 << square);
        while up | down != 0 {
            up = (up & !LAST[direction]) << STEPS[direction];
            down = (down & !FIRST[direction]) >> STEPS[direction];
            rays[square].0[direction] |= up;
            rays[square].1[direction] |= down;
        }
        place += 1;
    }
    rays
};

/// The other squares on the two diagonals through `square`.
#[inline(always)]
pub(super) fn diagonals(square: u32) -> [u64; 2] {
    let Rays(up, down) = &RAYS[square as usize % 64];
    [up[2] | down[2], up[3] | down[3]]
}

/// The discs that playing on `square` flips, in the lanes of their directions.
#[inline(always)]
pub(super) fn flipped<L: Lanes>(square: u32, own: L, theirs: L) -> L {
    let Rays(up, down) = RAYS[square.min(64) as usize];
    let (up, down, step) = (own.of(up), own.of(down), own.of(STEPS));
    // Upwards, taking 1 from the squares that end a run clears the nearest, and sets all before it.
    let before_end = (up & !theirs) + own.splat(u64::MAX);
    let above = (before_end & up & theirs).where_any(up & own & !before_end);
    // Downwards, the nearest square is the highest bit, so two sets can be compared as numbers.
    let ours = down & own;
    let beyond = ours | ours >> step;
    let beyond = beyond | beyond >> step.doubled();
    let beyond = beyond | beyond >> step.doubled().doubled();
    above | down.where_greater(ours, down & !(own | theirs)) & !beyond
}

/// For each direction, the squares that cannot be flipped along it, whatever their neighbours:
/// those at the end of a line, and those on a full one.
#[inline(always)]
pub(super) fn sheltered<L: Lanes>(lanes: L, empty: u64) -> L {
    let (mut step, mut up, mut down) = (lanes.of(STEPS), lanes.splat(empty), lanes.splat(empty));
    let (mut not_first, mut not_last) = (!lanes.of(FIRST), !lanes.of(LAST));
    for _ in 0..3 {
        (up, down) = (up | not_first & up << step, down | not_last & down >> step);
        (not_first, not_last) = (not_first & not_first << step, not_last & not_last >> step);
        step = step.doubled();
    }
    !(up | down) | ends(lanes)
}

/// Some of one player's `discs` that can never be flipped. In each direction, such a disc is
/// `sheltered` or lies next to another.
#[inline(always)]
pub(super) fn stable<L: Lanes>(sheltered: L, discs: u64) -> u64 {
    let (step, mut stable) = (sheltered.of(STEPS), sheltered.intersection() & discs);
    loop {
        let known = sheltered.splat(stable);
        let more = (sheltered | known << step | known >> step).intersection() & discs;
        if more == stable {
            return stable;
        }
        stable = more;
    }
}
