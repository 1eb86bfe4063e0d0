//! The few signals that pay near the leaves, where most nodes are and each can save only a little.
//!
//! These signals learn from those nodes alone, since what refutes a move there is often not what does
//! so higher up.

use super::history_context::{CELLS, HistoryContext, KEYS};
use super::signal::weighted;

/// The signals, in the order in which [`cells`] lists them.
pub(super) const SIGNALS: [&str; 4] =
    ["quick.success", "quick.after-last-move", "quick.after-own-move", "quick.at-ply"];

/// How far one result moves each average.
const RATES: [f32; SIGNALS.len()] = [1.0 / 16.0, 0.18, 0.3, 0.3];

/// Moving averages: of 1 each time that a move was a node's best, and of about −1 each time that it was
/// tried before the best in vain.
pub(super) struct Quick {
    cells: Box<[f32; CELLS + KEYS]>,
}

#[inline(always)]
fn cells(context: &HistoryContext, number: u16) -> [usize; SIGNALS.len()] {
    let (key, by_use) = context.keys(number);
    let [last, own, _, ply] = context.rows;
    [context.side * KEYS + by_use, last + by_use, own + by_use, ply + key]
}

impl Quick {
    pub fn new() -> Self {
        Self { cells: vec![0.0; CELLS + KEYS].try_into().expect("the length is right") }
    }

    #[inline(always)]
    pub fn sum(
        &self,
        context: &HistoryContext,
        number: u16,
        weights: &[f32; SIGNALS.len()],
    ) -> f32 {
        weighted(cells(context, number).map(|cell| self.cells[cell]), weights)
    }

    #[inline(always)]
    pub fn learn(&mut self, context: &HistoryContext, number: u16, result: f32) {
        for (cell, rate) in cells(context, number).into_iter().zip(RATES) {
            self.cells[cell] += rate * (result - self.cells[cell]);
        }
    }

    pub fn clear(&mut self) {
        self.cells.fill(0.0);
    }
}
