//! Tic-tac-toe's suite lines: nine cells, and 1, 0 or -1.

use super::TicTacToe;
use crate::games::suite::case::{is_start, parsed};
use crate::games::suite::expected::Scale;
use crate::games::suite::notation::Notation;
use crate::games::suite::scored;

fn cells(board: &TicTacToe) -> String {
    (1..=9).map(|cell| board.cell(cell).map_or('.', |player| ['X', 'O'][player.index()])).collect()
}

pub fn notation() -> Notation<TicTacToe> {
    Notation {
        read_position: Some(Box::new(|_, text| parsed(text, text.parse()))),
        write_position: Some(Box::new(cells)),
        // A board may have spaces in it, if no score follows.
        read_line: Some(Box::new(|start, line| {
            let position =
                |text: &str| parsed(text, if is_start(text) { Ok(*start) } else { text.parse() });
            position(line).or_else(|_| scored::read(line, false, position, |_| Scale::Sign))
        })),
        scale: Some(|_| Scale::Sign),
        ..Notation::of_moves()
    }
}
