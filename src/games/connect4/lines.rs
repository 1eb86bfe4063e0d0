//! Lines of four cells, in all four directions at once. A line is written as its lowest bit.

use super::board::ConnectFour;
use crate::lanes::Lanes;

/// The lines of one size of board.
#[derive(Clone, Copy)]
pub(super) struct Lines<L> {
    step: L,
    two_steps: L,
}

impl<L: Lanes> Lines<L> {
    #[inline(always)]
    pub fn of(board: &ConnectFour, lanes: L) -> Self {
        let [a, b, c, d] = board.steps;
        let step = lanes.of([a.into(), b.into(), c.into(), d.into()]);
        Self { step, two_steps: step.doubled() }
    }

    /// The lines that lie wholly in `cells`.
    #[inline(always)]
    pub fn within(self, cells: u64) -> L {
        let cells = self.step.splat(cells);
        let pairs = cells & cells >> self.step;
        pairs & pairs >> self.two_steps
    }

    /// The lines that pass through any of `cells`, some of which leave the board.
    #[inline(always)]
    pub fn through(self, cells: u64) -> L {
        let cells = self.step.splat(cells);
        let pairs = cells | cells >> self.step;
        pairs | pairs >> self.two_steps
    }

    /// The cells that would complete a four with `stones`. Only the vacant ones mean anything.
    #[inline(always)]
    pub fn fours(self, stones: u64) -> u64 {
        let (Self { step, two_steps }, stones) = (self, self.step.splat(stones));
        let (before, after) = (stones << step, stones >> step);
        let (two_before, two_after) = (before & before << step, after & after >> step);
        (two_before & (after | before << two_steps) | two_after & (before | after >> two_steps))
            .union()
    }
}
