//! What the games' text formats have in common.

use std::fmt;

pub(crate) use crate::notation::{ParseError, offset_in};
use crate::{Position, Repetitions, legal_moves};

/// The hyphen, and what word processors make of it.
pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// A position in a form that keeps its repetitions, which FEN cannot: the latest position that no
/// repetition reaches behind, and the moves since. It is shown as `START moves MOVES`, or `START`.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub start: String,
    pub moves: Vec<String>,
}

impl History {
    pub fn new(start: String) -> Self {
        Self { start, moves: Vec::new() }
    }

    /// Adds the move that has led to `reached`.
    pub fn push<P: Position>(&mut self, mv: &P::Move, reached: &P, write: impl Fn(&P) -> String) {
        if reached.repetitions().is_some_and(Repetitions::has_past) {
            self.moves.push(format!("{mv:?}"));
        } else {
            *self = Self::new(write(reached));
        }
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.start)?;
        if self.moves.is_empty() { Ok(()) } else { write!(f, " moves {}", self.moves.join(" ")) }
    }
}

/// Plays a list of numbered moves. Up to 9 they may be run together; beyond, they need separators.
pub(super) fn play_numbers<P: Position<Move = u8>>(
    mut position: P,
    text: &str,
    noun: &str,
    highest: u8,
    unavailable: &str,
) -> Result<P, ParseError> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    // Where moves may be run together, every character ends one.
    let ends_number = |_: char| highest <= 9;
    for number in words.flat_map(|word| word.split_inclusive(ends_number)) {
        let fail = |reason: String| Err(ParseError::at(text, offset_in(text, number), reason));
        let Some(mv) = number.parse::<u8>().ok().filter(|mv| (1..=highest).contains(mv)) else {
            return fail(format!("{number:?} is not a {noun} from 1 to {highest}"));
        };
        if position.outcome().is_some() {
            return fail(format!("{noun} {mv} is played after the game has ended"));
        }
        if !legal_moves(&position).contains(&mv) {
            return fail(format!("{noun} {mv} is {unavailable}"));
        }
        position.make(&mv);
    }
    Ok(position)
}

/// Reads `count` cells of `X`, `O` or empty. Returns the bits of the Xs and the Os, and the offset
/// of what follows them; or the offset of a fault, and its reason.
pub(super) fn read_cells(text: &str, count: usize) -> Result<([u64; 2], usize), (usize, String)> {
    let mut stones = [0; 2];
    let mut marks =
        text.char_indices().filter(|&(_, c)| !c.is_whitespace() && !matches!(c, '/' | '|'));
    let mut end = 0;
    for cell in 0..count {
        let missing = || (text.len(), format!("the board has {cell} cells, and needs {count}"));
        let (offset, mark) = marks.next().ok_or_else(missing)?;
        match mark {
            'X' | 'x' | '*' => stones[0] |= 1 << cell,
            'O' | 'o' => stones[1] |= 1 << cell,
            '.' | '_' => {}
            _ if DASHES.contains(&mark) => {}
            _ => {
                let reason = format!("{mark:?} is not a cell: use X, O, and . or - for empty");
                return Err((offset, reason));
            }
        }
        end = offset + mark.len_utf8();
    }
    Ok((stones, end))
}
