//! Connect Four against the engine. The page keeps only the moves, so a game fits in its address.

use plyward::games::connect4::{self, ConnectFour};
use plyward::{Limits, Options, Outcome, Player, Position, legal_moves};
use serde_json::{Value, json};

use crate::form::{Fault, Form, blame};

/// A second or two at full strength. Unlike a time limit, it gives the same game on every computer.
const MOST_NODES: u64 = 5_000_000;

fn position(form: &Form) -> Result<ConnectFour, Fault> {
    form.text("moves").parse().map_err(blame("moves"))
}

/// What the page needs to draw the position. A player is 0 for the first and 1 for the second.
pub fn board(form: &Form) -> Result<Value, Fault> {
    let board = position(form)?;
    let number = |player: Player| u8::from(player == Player::Second);
    let column =
        |column: u32| (1..=board.height()).map(|row| board.cell(column, row).map(number)).collect();
    let columns: Vec<Vec<Option<u8>>> = (1..=board.width()).map(column).collect();
    let winner = (board.outcome() == Some(Outcome::Loss)).then(|| number(board.turn().other()));
    Ok(json!({
        "columns": columns,
        "turn": number(board.turn()),
        "legal": legal_moves(&board),
        "winner": winner,
        "fours": fours(&columns),
    }))
}

/// The column and the row, from 0, of every stone that is in a line of four.
fn fours(columns: &[Vec<Option<u8>>]) -> Vec<[usize; 2]> {
    let stone = |&[column, row]: &[usize; 2]| *columns.get(column)?.get(row)?;
    let mut cells = Vec::new();
    for (column, stones) in columns.iter().enumerate() {
        for (row, &owner) in stones.iter().enumerate().filter(|(_, owner)| owner.is_some()) {
            for (right, up) in [(1, -1), (1, 0), (1, 1), (0, 1)] {
                let cell =
                    |k: isize| [column + (k * right) as usize, row.wrapping_add_signed(k * up)];
                let line = [0, 1, 2, 3].map(cell);
                if line.iter().all(|cell| stone(cell) == owner) {
                    cells.extend(line);
                }
            }
        }
    }
    cells
}

/// The engine's move.
pub fn reply(form: &Form) -> Result<Value, Fault> {
    let (mut board, level) = (position(form)?, form.whole("level", 1..=10)?);
    let seed = form.whole("seed", 0..=u64::MAX)?.wrapping_add(board.stones().into());
    let options = Options::new().level(level as u8).seed(seed);
    let mut engine = connect4::game().engine_with(options).map_err(blame("level"))?;
    let report =
        engine.search(&mut board, &Limits::new().nodes(MOST_NODES)).map_err(blame("moves"))?;
    Ok(json!({ "move": report.best_move, "depth": report.depth, "nodes": report.stats.nodes }))
}
