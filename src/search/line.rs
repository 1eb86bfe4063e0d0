//! Completes a principal variation that a table hit, a bound or a null window cut short.
//!
//! The value of every node on the line is known, so a null-window search finds a move that keeps
//! it, usually straight from the table. This work is uncounted, so it must not help the counted
//! search: it teaches the orderer nothing, and its changes to the table are undone.

use super::kernel::{Frame, Halt, Halted, Kernel, Played, across};
use super::negamax::NOISY;
use super::root::{Found, Pass};
use super::{Algorithm, MAX_PLY, TableUse};
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::observe::Observer;
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span};
use crate::score::Bound;
use crate::table::{Entry, Hash};

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    /// Extends an exact line as far as its value was searched, or until time is up. Returns how
    /// much of it was known without evaluating anything.
    pub fn complete(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        found: &mut Found<P::Move, E::Score>,
        depth: u16,
    ) -> Result<usize, Error> {
        let mut free = found.line.len();
        if found.bound != Bound::Exact {
            return Ok(free);
        }
        let mut aside = self.aside();
        aside.plan.algorithm = Algorithm::AlphaBeta;
        let (line, mut value) = (&mut found.line, found.value);
        let mut end = depth;
        let decided_at = value.distance().map_or(0, |plies| plies.min(MAX_PLY.into()) as u16);
        let mut seen = Vec::new();
        let mut made = Vec::new();
        while position.outcome().is_none() && made.len() < usize::from(MAX_PLY) {
            let ply = made.len();
            if ply == line.len() {
                end = aside.end_of_line(position, ply as u16, value, end, &mut seen);
                let depth = end.saturating_sub(ply as u16);
                match aside.move_keeping(position, &mut frames[ply..], depth, value) {
                    Ok(Some((mv, true))) => line.push(mv),
                    // A win that bounds or the table foresaw can lie beyond the horizon.
                    Ok(_) if end < decided_at => {
                        end = decided_at;
                        continue;
                    }
                    // Null moves and deeper hits give values that another search need not repeat.
                    Ok(Some((nearest, false))) => line.push(nearest),
                    _ => break,
                }
                if aside.stats.evaluations == 0 {
                    free = line.len();
                }
            }
            let played = Played::make(aside.evaluator, position, &line[ply]);
            value = across(played.turn_passed, value);
            made.push(played);
            aside.extend_path(&mut frames[ply + 1..], &line[ply]);
        }
        for (played, mv) in made.into_iter().zip(line.iter()).rev() {
            played.take_back(aside.evaluator, position, mv);
            aside.unwind_through(mv);
        }
        aside.roll_back();
        match aside.halt {
            Some(Halt::Failed(error)) => Err(error),
            _ => Ok(free),
        }
    }

    /// The ply at which the line ends: later than `end` if the value came from a deeper entry.
    fn end_of_line(
        &self,
        position: &P,
        ply: u16,
        value: Rank<E::Score>,
        end: u16,
        seen: &mut Vec<u64>,
    ) -> u16 {
        let key = T::key(position).filter(|key| !self.plan.equal_depth_only && !seen.contains(key));
        seen.extend(key);
        let entry: Option<Entry<E::Score>> =
            self.table.zip(key).and_then(|(table, key)| table.probe(Hash::of(key)));
        let entry = entry.filter(|entry| ply < end && entry.value.delayed(ply.into()) == value);
        entry.map_or(end, |entry| end.max(ply + entry.depth).min(MAX_PLY))
    }

    /// The next move, unless the line ends here, and whether the position is still worth `value` after it.
    fn move_keeping(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        depth: u16,
        value: Rank<E::Score>,
    ) -> Result<Option<(P::Move, bool)>, Halted> {
        let window = Span::reaching(value);
        if depth > 0 {
            self.generate(position, &mut frames[0], false);
            if let [forced] = &*frames[0].moves {
                return Ok(Some((forced.clone(), true)));
            }
            let pass = Pass { depth, window, known: Span::full(), excluded: Vec::new() };
            let found = self.pass(position, frames, &pass)?;
            return Ok(found.line.into_iter().next().map(|mv| (mv, found.value >= value)));
        }
        frames[0].moves.clear();
        let horizon = self.evaluator.horizon(position);
        if horizon != Horizon::Quiet {
            self.evaluator.noisy_moves(position, &mut frames[0].moves);
        }
        if frames[0].moves.is_empty()
            || (horizon == Horizon::StandPat && self.score(position, 0, None)? >= value)
        {
            return Ok(None);
        }
        let best = self.expand::<NOISY>(position, frames, 0, window, None)?;
        Ok((best.value >= value).then(|| (frames[0].moves[best.index].clone(), true)))
    }
}
