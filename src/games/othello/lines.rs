//! What happens along rows, columns and diagonals, all four at once. Bit 0 is a1, and bit 63 is h8.

use crate::lanes::Lanes;

/// How far apart two neighbours are in a row, in a column, and on each diagonal.
const STEPS: [u64; 4] = [1, 8, 7, 9];
pub(super) const FILE_A: u64 = 0x0101_0101_0101_0101;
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
///
/// Each of the `rounds` finds one more layer. A fixed number takes less time than a branch on whether to go on.
#[inline(always)]
pub(super) fn stable<L: Lanes>(sheltered: L, discs: u64, rounds: u32) -> u64 {
    let (step, discs) = (sheltered.of(STEPS), sheltered.splat(discs));
    let mut stable = discs & sheltered.intersection();
    for _ in 0..rounds {
        stable = discs & (sheltered | stable << step | stable >> step).intersection();
    }
    stable.words()[0]
}
