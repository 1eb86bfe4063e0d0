//! Multi-PV: the best few root moves, each with its exact value.
//!
//! The best move is found as ever. The other legal moves, relevant or not, are then searched one
//! at a time. Once there are enough lines, a null window tells whether a move beats the worst.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::drivers::{Hints, drive};
use super::pass::{Pass, RootLine, RootMoves};
use super::progress::Progress;
use super::root;
use super::scored::Halted;
use super::stack::Stack;
use super::worker::{Types, Worker};
use crate::rank::{Rank, Span};

type Lines<T> = Vec<RootLine<<T as Types>::Move, <T as Types>::Score>>;

pub(super) struct MultiPv<T: Types> {
    count: usize,
    /// The last iteration's lines, best first: each move's place among the allowed, and its value.
    previous: Vec<(usize, Rank<T::Score>)>,
}

impl<T: Types> MultiPv<T> {
    pub fn new(count: usize) -> Self {
        Self { count, previous: Vec::new() }
    }

    /// The best lines at one depth, best first.
    pub fn search(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        stack: &mut Stack<T::Move>,
        aim: &Pass<T::Score>,
        hints: Hints<T::Score>,
        progress: &mut Progress<T::Move, T::Score>,
    ) -> Result<Lines<T>, Halted> {
        let first = drive(worker, position, stack, aim, hints, Some(progress))?;
        if self.count.min(worker.allowed_moves.len()) < 2 {
            return Ok(vec![first]);
        }
        self.add_others(worker, position, stack, first, aim, hints)
    }

    fn add_others(
        &mut self,
        worker: &mut Worker<'_, T>,
        position: &mut T::Position,
        stack: &mut Stack<T::Move>,
        mut first: RootLine<T::Move, T::Score>,
        aim: &Pass<T::Score>,
        hints: Hints<T::Score>,
    ) -> Result<Lines<T>, Halted> {
        let first_place = worker.allowed_moves.iter().position(|mv| *mv == first.pv[0]);
        let mut is_done = vec![false; worker.allowed_moves.len()];
        let ordered = root::order_allowed_moves(worker, position, stack, aim.depth)?;
        let queue = self
            .previous
            .iter()
            .copied()
            .chain(ordered.into_iter().map(|place| (place, first.value)));
        // The best come first, and among equals the earliest.
        let mut others: BTreeMap<(Reverse<Rank<T::Score>>, usize), _> = BTreeMap::new();
        for (turn, (place, guess)) in queue.enumerate() {
            if std::mem::replace(&mut is_done[place], true) || Some(place) == first_place {
                continue;
            }
            let known = Span { low: -Rank::infinity(), ..aim.known };
            let pass = Pass { known, moves: RootMoves::Only(place), ..*aim };
            let is_full = others.len() + 1 == self.count;
            if let Some(&(Reverse(worst), _)) = others.keys().next_back().filter(|_| is_full) {
                if worst >= aim.window.high.min(known.high) {
                    break;
                }
                let window = Span::reaching(worst.next());
                let test = root::search(worker, position, stack, &Pass { window, ..pass })?;
                first.certainty = first.certainty.and(test.certainty);
                if test.value <= worst {
                    continue;
                }
            }
            let hints = Hints { guess: Some(guess), ..hints };
            let line = drive(worker, position, stack, &pass, hints, None)?;
            first.certainty = first.certainty.and(line.certainty);
            others.insert((Reverse(aim.window.clamp(line.value)), turn), (Some(place), line));
            if is_full {
                others.pop_last();
            }
        }
        let mut lines: Vec<_> =
            [(first_place, first)].into_iter().chain(others.into_values()).collect();
        // Deeper table entries can lift a later line above the first.
        lines.sort_by_key(|(_, line)| Reverse(aim.window.clamp(line.value)));
        self.previous =
            lines.iter().filter_map(|(place, line)| Some(((*place)?, line.value))).collect();
        Ok(lines.into_iter().map(|(_, line)| line).collect())
    }
}
