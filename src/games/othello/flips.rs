//! The discs that a move flips. Each of the four lines through its square is gathered into a byte,
//! and looked up. A search waits for the answer, which comes sooner so than from vector instructions.

use super::lines::FILE_A;

/// Builds a table, by a square's `place` on a line and by a `byte` of that line's squares.
macro_rules! by_place_and_byte {
    (|$place:ident, $byte:ident| $entry:expr) => {{
        let (mut table, mut entry) = ([[0; 256]; 8], 0);
        while entry < 8 * 256 {
            let ($place, $byte) = (entry / 256, entry as u8);
            table[$place][$byte as usize] = $entry;
            entry += 1;
        }
        table
    }};
}

/// The nearest of `squares` on each side of `place`.
const fn nearest(place: usize, squares: u8) -> [u8; 2] {
    let (below, above) = (squares & ((1 << place) - 1), squares & (0xFE << place));
    [if below == 0 { 0 } else { 1 << below.ilog2() }, above & above.wrapping_neg()]
}

/// The squares between `place` and the nearest of `ends` on each side that has one.
const fn between(place: usize, ends: u8) -> u8 {
    let [below, above] = nearest(place, ends);
    let downwards = if below == 0 { 0 } else { (1 << place) - 2 * below };
    downwards | above.saturating_sub(1) & (0xFE << place)
}

/// By the opponent's discs: the squares just beyond their runs.
static BEYOND: [[u8; 256]; 8] = by_place_and_byte!(|place, theirs| {
    let [below, above] = nearest(place, !theirs);
    below | above
});
/// By the discs that end those runs: the discs that are flipped.
static BETWEEN: [[u8; 256]; 8] = by_place_and_byte!(|place, ends| between(place, ends));
/// By a player's discs on a line that is otherwise the opponent's: how many are flipped.
static LAST_FLIPS: [[u8; 256]; 8] =
    by_place_and_byte!(|place, own| between(place, own).count_ones() as u8);

/// By square: its two diagonals.
static DIAGONALS: [[u64; 2]; 64] = {
    let (mut diagonals, mut pair) = ([[0; 2]; 64], 0);
    while pair < 64 * 64 {
        let (square, other) = (pair / 64, pair % 64);
        diagonals[square][0] |=
            ((square % 8 + other / 8 == other % 8 + square / 8) as u64) << other;
        diagonals[square][1] |=
            ((square % 8 + square / 8 == other % 8 + other / 8) as u64) << other;
        pair += 1;
    }
    diagonals
};

/// By a byte: its bits down the first column.
static COLUMNS: [u64; 256] = {
    let (mut columns, mut byte) = ([0; 256], 1);
    while byte < 256 {
        columns[byte] = columns[byte / 2] << 8 | (byte % 2) as u64;
        byte += 1;
    }
    columns
};

/// The row, the column and the diagonals through a square.
struct Lines {
    column: usize,
    row: usize,
    diagonals: [u64; 2],
}

impl Lines {
    #[inline(always)]
    fn through(square: u32) -> Self {
        let square = square as usize % 64;
        Self { column: square % 8, row: square / 8, diagonals: DIAGONALS[square] }
    }

    /// For each line, the square's place on it, and those of `discs` that lie on it.
    #[inline(always)]
    fn gather(&self, discs: u64) -> [(usize, usize); 4] {
        let Self { column, row, diagonals: [rising, falling] } = *self;
        // Each product gathers the squares of one line in its top byte.
        let top = |line: u64, factor: u64| (line.wrapping_mul(factor) >> 56) as usize;
        [
            (column, (discs >> (8 * row)) as usize % 256),
            (row, top(discs >> column & FILE_A, 0x0102_0408_1020_4080)),
            (column, top(discs & rising, FILE_A)),
            (column, top(discs & falling, FILE_A)),
        ]
    }
}

/// The discs that the owner of `own` flips by playing on the empty `square`.
#[inline(always)]
pub(super) fn flipped(square: u32, own: u64, theirs: u64) -> u64 {
    let lines = Lines::through(square);
    let (own, theirs) = (lines.gather(own), lines.gather(theirs));
    let on = |line: usize| {
        let ((place, own), (_, theirs)) = (own[line], theirs[line]);
        u64::from(BETWEEN[place][usize::from(BEYOND[place][theirs]) & own])
    };
    on(0) << (8 * lines.row)
        | COLUMNS[on(1) as usize] << lines.column
        | (on(2) * FILE_A) & lines.diagonals[0]
        | (on(3) * FILE_A) & lines.diagonals[1]
}

/// How many discs the owner of `own` flips by playing on the last empty `square`.
#[inline(always)]
pub(super) fn last_flips(square: u32, own: u64) -> i32 {
    let [a, b, c, d] = Lines::through(square).gather(own);
    let on = |(place, own): (usize, usize)| i32::from(LAST_FLIPS[place][own]);
    on(a) + on(b) + on(c) + on(d)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{count, set_bits};
    use crate::key_of;

    /// Walks away from `square` in each direction, one step at a time.
    fn walked(square: u32, own: u64, theirs: u64) -> u64 {
        let (column, row, mut flips) = (square as i32 % 8, square as i32 / 8, 0);
        for (across, down) in (0..9).filter(|&way| way != 4).map(|way| (way % 3 - 1, way / 3 - 1)) {
            let ray = (1..).map(|steps| (column + steps * across, row + steps * down));
            let ray = ray.take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y));
            let mut ray = ray.map(|(x, y)| 1u64 << (8 * y + x));
            let run: u64 = ray.clone().take_while(|disc| disc & theirs != 0).sum();
            if ray.find(|disc| disc & theirs == 0).is_some_and(|end| end & own != 0) {
                flips |= run;
            }
        }
        flips
    }

    #[test]
    fn the_tables_flip_what_a_walk_over_the_board_does() {
        for seed in 0..2000 {
            let [a, b, c, d] = [0, 1, 2, 3].map(|word| key_of(&(seed, word)));
            let (own, empty) = (a & b, c & d & !(a & b));
            for square in set_bits(empty) {
                let theirs = !(own | empty);
                assert_eq!(flipped(square, own, theirs), walked(square, own, theirs));
                let all_others = !(own | 1 << square);
                assert_eq!(last_flips(square, own), count(walked(square, own, all_others)));
            }
        }
    }
}
