//! Chooses the questions that the bisection driver asks.

use crate::rank::{Rank, Span};
use crate::score::Score;

/// The next value to test for, given the range that is still open.
///
/// Asking about a quick win or loss is cheap, since bounds cut off every longer line, and the
/// cost grows steeply towards the draw. So while both a win and a loss are possible, this closes
/// in on the draw from both ends, a third of the way at a time.
pub(super) fn next_goal<S: Score>(open: Span<S>, longest: Option<u16>) -> Rank<S> {
    let middle = Rank::from_bits((open.low.bits() + open.high.bits() + 1).div_euclid(2));
    let Some(longest) = longest.map(u32::from) else { return middle };
    if open.low.is_win() || open.high.is_loss() {
        return middle;
    }
    // How many plies before the latest possible end the quickest open win or loss would come.
    let lead = |end: Rank<S>| end.distance().map_or(0, |plies| (longest + 1).saturating_sub(plies));
    let (winning, losing) = (lead(open.high), lead(open.low));
    let step = |lead: u32| Rank::win_in(longest + 1 - (lead * 2 / 3).max(1));
    match (winning, losing) {
        (0, 0) => middle,
        _ if winning > losing => step(winning),
        _ => (-step(losing)).next(),
    }
}
