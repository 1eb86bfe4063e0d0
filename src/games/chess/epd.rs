//! Chess's suite lines, in Extended Position Description: FEN, and then operations.

use super::board::Chess;
use crate::games::suite::case::{BadLine, Case, Read, offset_in};
use crate::games::suite::notation::Notation;
use crate::games::suite::operations::{self, Operation, perft_depth};

pub fn notation() -> Notation<Chess> {
    Notation {
        read_position: Some(Box::new(|_, line| read(line))),
        write_position: Some(Box::new(Chess::fen)),
        read_line: Some(Box::new(|_, line| read(line))),
        read_move: Chess::parse_move,
        write_pgn: Some(super::pgn::write),
        // A score in centipawns is an opinion.
        scale: None,
        ..Notation::of_moves()
    }
}

/// Four fields of FEN and up to two counters; or the moves played, up to the first semicolon.
fn position_of(line: &str) -> &str {
    let head = line.split(';').next().unwrap_or(line);
    if !head.split_whitespace().next().is_some_and(|pieces| pieces.contains('/')) {
        return head;
    }
    let fields = head.split_whitespace().take(6).enumerate();
    let last = fields
        .take_while(|(place, field)| *place < 4 || !field.starts_with(char::is_alphabetic))
        .last();
    &line[..last.map_or(0, |(_, field)| offset_in(line, field) + field.len())]
}

fn read(line: &str) -> Read<Chess> {
    let text = position_of(line);
    let operations = operations::split(&line[text.len()..]);
    let mut case = match text.trim() {
        start if start.eq_ignore_ascii_case("startpos") => {
            Case::new(Chess::new().fen(), Chess::new())
        }
        _ => {
            Case::new(text.split_whitespace().collect::<Vec<_>>().join(" "), text.parse::<Chess>()?)
        }
    };
    // `D3` is a pawn's move too, but only a depth is followed by a count.
    let is_count = |it: &Operation<'_>| {
        perft_depth(it.code).is_some() && it.operands.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_move = |it: &&Operation<'_>| {
        offset_in(line, it.code) < line.find(';').unwrap_or(line.len())
            && (it.code.eq_ignore_ascii_case("moves")
                || (case.position.parse_move(it.code).is_some() && !is_count(it)))
    };
    if let Some(first) = operations.first().filter(is_move) {
        let reason = "moves after a FEN are not played: give the FEN of the position itself, or write bm before a best move";
        return Err(BadLine::at(line, first.code, reason));
    }
    for operation in &operations {
        set_counter(&mut case, operation, line)?;
    }
    for operation in &operations {
        operation.apply(&mut case, Chess::parse_move, line)?;
    }
    Ok(case)
}

/// `hmvc` and `fmvn` stand for the two counters of FEN.
fn set_counter(
    case: &mut Case<Chess>,
    operation: &Operation<'_>,
    line: &str,
) -> Result<(), BadLine> {
    let Some(place) =
        ["hmvc", "fmvn"].iter().position(|code| operation.code.eq_ignore_ascii_case(code))
    else {
        return Ok(());
    };
    let (count, fen) = (operation.only(line)?, case.position.fen());
    let mut fields: Vec<&str> = fen.split(' ').collect();
    fields[4 + place] = count;
    let text = fields.join(" ");
    let game = text.parse::<Chess>().map_err(|error| BadLine::at(line, count, error.reason()))?;
    *case = Case::new(text, game);
    Ok(())
}
