//! The positions that have been found, by number, with their moves and the game's endings.

use super::analysis::refusal;
use crate::error::Error;
use crate::game::Outcome;
use crate::memory::{can_hold, try_reserve};
use crate::score::Value;
use crate::zobrist::scramble;

/// The most positions in a table, as an edge needs two bits for its flags.
pub(super) const MOST_POSITIONS: usize = 1 << 30;
const FREE: u32 = u32::MAX;

/// A move, by the position at its other end.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge(u32);

impl Edge {
    pub fn new(position: u32, keeps_turn: bool, is_quiet: bool) -> Self {
        Self(position << 2 | u32::from(keeps_turn) << 1 | u32::from(is_quiet))
    }

    pub fn position(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn keeps_turn(self) -> bool {
        self.0 & 2 != 0
    }

    /// Whether the move makes no progress.
    pub fn is_quiet(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn leading_to(self, position: usize) -> Self {
        Self((position as u32) << 2 | self.0 & 3)
    }
}

pub(super) struct Graph {
    pub keys: Vec<u64>,
    /// The positions' numbers, by their keys: open addressing, at most half full.
    pub slots: Vec<u32>,
    /// Where each position's moves begin, and after those where the last one's end.
    pub first_moves: Vec<u32>,
    pub moves: Vec<Edge>,
    /// The finished games that are not drawn. A win is infinite.
    pub endings: Vec<(u32, f64)>,
}

impl Graph {
    pub fn new() -> Self {
        let (keys, moves, endings) = (Vec::new(), Vec::new(), Vec::new());
        Self { keys, slots: vec![FREE; 64], first_moves: vec![0], moves, endings }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The most that listing and solving will take, if there are no more positions.
    pub fn bytes(&self, waiting_bytes: usize) -> usize {
        let (positions, moves) = (self.len(), self.moves.len());
        // Turning the moves round takes a second copy of them, after the slots are gone.
        (32 * positions + 4 * moves + waiting_bytes).max(16 * positions + 8 * moves)
            + size_of_val(&self.endings[..])
    }

    /// No more positions than this can fit.
    pub fn room_within(bytes: usize) -> usize {
        (bytes / 32).min(MOST_POSITIONS)
    }

    /// The number of the position with this key, and whether it is new.
    pub fn find_or_add(&mut self, key: u64) -> Result<(u32, bool), Error> {
        let slot = self.slot_of(key);
        if self.slots[slot] != FREE {
            return Ok((self.slots[slot], false));
        }
        let number = self.len() as u32;
        if self.len() == MOST_POSITIONS
            || !try_reserve(&mut self.keys, 1)
            || !try_reserve(&mut self.first_moves, 2)
        {
            return Err(out_of_memory());
        }
        self.keys.push(key);
        self.slots[slot] = number;
        if 2 * self.len() > self.slots.len() {
            self.grow()?;
        }
        Ok((number, true))
    }

    /// The slot that has this key, or else the free one where it belongs.
    fn slot_of(&self, key: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = scramble(key) as usize & mask;
        while self.slots[slot] != FREE && self.keys[self.slots[slot] as usize] != key {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        // The old slots go first, as the keys say all that they did.
        let count = 2 * std::mem::take(&mut self.slots).len();
        self.slots = filled(count, FREE)?;
        for number in 0..self.len() {
            let slot = self.slot_of(self.keys[number]);
            self.slots[slot] = number as u32;
        }
        Ok(())
    }

    /// Adds a move to the position that is being expanded.
    pub fn add_move(&mut self, edge: Edge) -> Result<(), Error> {
        if self.moves.len() == u32::MAX as usize || !try_reserve(&mut self.moves, 1) {
            return Err(out_of_memory());
        }
        self.moves.push(edge);
        Ok(())
    }

    /// Says that the game is over in the position that is being expanded.
    pub fn add_ending(&mut self, value: Value<f64>, outcome: Outcome) -> Result<(), Error> {
        let worth = match value {
            Value::Score(0.0) => return Ok(()),
            Value::Win(0) => f64::INFINITY,
            Value::Loss(0) => f64::NEG_INFINITY,
            // A greater whole number could have been rounded.
            Value::Score(margin) if outcome != Outcome::Draw && margin.abs() < 2_f64.powi(53) => {
                margin
            }
            _ => {
                return Err(refusal(&format!(
                    "its evaluator scores an ending ({outcome:?}) as {value}"
                )));
            }
        };
        if !try_reserve(&mut self.endings, 1) {
            return Err(out_of_memory());
        }
        self.endings.push((self.first_moves.len() as u32 - 1, worth));
        Ok(())
    }

    /// Goes on to the next position.
    pub fn finish_position(&mut self) {
        self.first_moves.push(self.moves.len() as u32);
    }
}

pub(super) fn filled<T: Clone>(count: usize, item: T) -> Result<Vec<T>, Error> {
    if can_hold::<T>(count) { Ok(vec![item; count]) } else { Err(out_of_memory()) }
}

pub(super) fn out_of_memory() -> Error {
    Error::Resources("there is not enough memory for a table of so many positions".into())
}
