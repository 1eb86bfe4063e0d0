//! Multi-PV: the best few root moves, each with its exact value.
//!
//! The best move is found as ever. The other legal moves, relevant or not, are then searched one
//! at a time. Once there are enough lines, a null window tells whether a move beats the worst.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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
        // The best come first, and among equals the earliest. The heap holds only numbers, so that
        // one copy of its code serves every game.
        let standing =
            |line: &RootLine<_, _>, turn| (Reverse(aim.window.clamp(line.value).bits()), turn);
        let (mut found, mut kept) = (vec![None], BinaryHeap::new());
        for (place, guess) in queue {
            if std::mem::replace(&mut is_done[place], true) || Some(place) == first_place {
                continue;
            }
            let known = Span { low: -Rank::infinity(), ..aim.known };
            let pass = Pass { known, moves: RootMoves::Only(place), ..*aim };
            let is_full = kept.len() + 1 == self.count;
            if let Some(&(Reverse(worst), _)) = kept.peek().filter(|_| is_full) {
                let worst = Rank::from_bits(worst);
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
            kept.push(standing(&line, found.len()));
            found.push(Some((Some(place), line)));
            if is_full {
                kept.pop();
            }
        }
        // Deeper table entries can lift a later line above the first.
        kept.push(standing(&first, 0));
        found[0] = Some((first_place, first));
        self.previous.clear();
        let mut lines = Vec::new();
        for (place, line) in
            kept.into_sorted_vec().into_iter().filter_map(|(_, turn)| found[turn].take())
        {
            self.previous.extend(place.map(|place| (place, line.value)));
            lines.push(line);
        }
        Ok(lines)
    }
}
