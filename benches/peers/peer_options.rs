//! `minimax::IterativeSearch`, and a search for its best options.

use std::ops::Range;
use std::time::Duration;

use minimax::{Evaluator, Game, IterativeOptions, IterativeSearch, Replacement, Strategy, Winner};
use plyward::Outcome;

use crate::timing::processor_seconds;

type Change = fn(IterativeOptions) -> IterativeOptions;

const OPTIONS: [(&str, Change); 9] = [
    ("double step", IterativeOptions::with_double_step_increment),
    ("MTD(f)", IterativeOptions::with_mtdf),
    ("countermoves", IterativeOptions::with_countermoves),
    ("history", IterativeOptions::with_countermove_history),
    ("4 times the table", |it| it.with_table_byte_size(4 * it.table_byte_size)),
    ("16 times the table", |it| it.with_table_byte_size(16 * it.table_byte_size)),
    ("always replacing", |it| it.with_replacement_strategy(Replacement::Always)),
    ("aspiration", |it| it.with_aspiration_window(4)),
    ("no null windows", |it| it.with_null_window_search(false)),
];

/// The places of all options, and of those that set the table's size.
pub const ALL: Range<usize> = 0..OPTIONS.len();
pub const TABLE_SIZES: Range<usize> = 4..6;

/// A choice among the peer's options, one bit each.
#[derive(Clone, Copy)]
pub struct Chosen(u32);

impl Chosen {
    /// The first four options, which most games want.
    pub const LIKELY: Self = Self(0b1111);

    pub fn with_large_table(self) -> Self {
        Self(self.0 | 1 << (TABLE_SIZES.end - 1))
    }

    fn options(self) -> impl Iterator<Item = (&'static str, Change)> {
        (0..).zip(OPTIONS).filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, option)| option)
    }

    pub fn names(self) -> String {
        self.options().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    }
}

/// Searches to one depth, each of a position whose value is known.
pub struct Work<'a, E: Evaluator> {
    pub positions: &'a [(<E::G as Game>::S, i32)],
    pub depth: u8,
    /// What the game needs to get the right values.
    pub required: IterativeOptions,
}

impl<E: Evaluator<G: Game<S: Clone, M: Eq>> + Default> Work<'_, E> {
    /// The peer's time, or infinity if it gets a value wrong or takes over `limit` seconds.
    pub fn time(&self, chosen: Chosen, limit: f64) -> f64 {
        let options = chosen.options().fold(self.required, |options, (_, change)| change(options));
        let mut total = 0.0;
        for (position, value) in self.positions {
            let mut peer = IterativeSearch::new(E::default(), options);
            // The peer makes its tables of moves in its first search, and this one searches nothing.
            peer.set_max_depth(0);
            peer.choose_move(position);
            // A timeout of zero is none. The clock may run on while the other core has the turn.
            let timeout = Duration::try_from_secs_f64(1.0 + 2.0 * (limit - total));
            peer.set_depth_or_timeout(self.depth, timeout.unwrap_or_default());
            total += processor_seconds(|| peer.choose_move(position)).0;
            if i32::from(peer.root_value()) != *value || total > limit {
                return f64::INFINITY;
            }
        }
        total
    }

    /// Switches each of the `options` in turn, and keeps each change that helps.
    pub fn best_options(&self, first: Chosen, options: impl Iterator<Item = usize>) -> Chosen {
        let mut best = (first, self.time(first, f64::INFINITY));
        for option in options {
            let other = Chosen(best.0.0 ^ 1 << option);
            let time = self.time(other, best.1);
            best = if time < best.1 { (other, time) } else { best };
        }
        best.0
    }
}

pub fn winner(outcome: Outcome) -> Winner {
    match outcome {
        Outcome::Win => Winner::PlayerToMove,
        Outcome::Draw => Winner::Draw,
        Outcome::Loss => Winner::PlayerJustMoved,
    }
}
