//! Kinds of squares, and their neighbours.

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
pub(super) const EDGES: u64 = 0xFF81_8181_8181_81FF;

/// The squares diagonally inside those corners that are still `empty`: a disc there gives one away.
#[inline]
pub(super) fn risky_squares(empty: u64) -> u64 {
    let open = CORNERS & empty;
    (open << 9 | open << 7 | open >> 7 | open >> 9) & 0x0042_0000_0000_4200
}

/// The squares that touch one of `squares`.
#[inline]
fn beside(squares: u64) -> u64 {
    let sideways =
        (squares << 1 & !0x0101_0101_0101_0101) | (squares >> 1 & !0x8080_8080_8080_8080);
    let row = squares | sideways;
    sideways | row << 8 | row >> 8
}

/// The squares themselves, and all that touch them.
#[inline]
pub(super) fn around(squares: u64) -> u64 {
    squares | beside(squares)
}

/// The `empty` squares that touch no other. Whoever plays one leaves no reply nearby.
#[inline]
pub(super) fn lone_squares(empty: u64) -> u64 {
    empty & !beside(empty)
}
