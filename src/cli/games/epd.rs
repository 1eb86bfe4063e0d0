//! Chess's suite lines, in Extended Position Description: FEN, and then operations.

use crate::cli::formats::Notation;
use crate::cli::formats::case::{BadLine, Case, Read};
use crate::cli::formats::operations::{self, Operation, perft_depth};
use crate::cli::formats::records;
use crate::games::chess::{Chess, pgn, san};
use crate::games::movetext::split_before_moves;
use crate::games::movetext::tokens::{Token, tokens};
use crate::notation::{MoveNames, offset_in};

pub fn notation() -> Notation<Chess> {
    Notation {
        read_position: Some(Box::new(|_, line| read(line))),
        write_position: Some(Box::new(Chess::fen)),
        read_line: Some(Box::new(|_, line| read(line))),
        gather: Some(records::gather::<Chess>),
        write_pgn: Some(pgn::write),
        // A score in centipawns is an opinion.
        scale: None,
        ..Notation::of_moves()
    }
}

/// Four fields of FEN and up to two counters; or, if moves are played, all up to the first semicolon.
fn position_of(line: &str) -> &str {
    let head = operations::split_off(line).0;
    let pieces = head.split_whitespace().next().unwrap_or("");
    if !pieces.contains('/') || pieces.starts_with(['[', '{']) {
        return head;
    }
    let fields = head.split_whitespace().take(6).enumerate();
    let last = fields
        .take_while(|(place, field)| *place < 4 || !field.starts_with(char::is_alphabetic))
        .last();
    let fen = &line[..last.map_or(0, |(_, field)| offset_in(line, field) + field.len())];
    let before_moves = split_before_moves(head).0;
    let has_moves = before_moves.len() < head.len() && before_moves.trim_end().len() <= fen.len();
    if has_moves { head } else { fen }
}

/// Whether what follows a FEN is a move, which might be meant as one to play or as the best one.
fn is_bare_move(game: &Chess, Operation { code, operands }: &Operation<'_>) -> bool {
    // `D3` and `c3` are a pawn's moves, and opcodes too.
    let has_count =
        perft_depth(code).is_some() && operands.starts_with(|c: char| c.is_ascii_digit());
    let is_comment = matches!(code.as_bytes(), [b'c', b'0'..=b'9']);
    match san::read(game, code) {
        Ok(_) => !has_count && !operands.starts_with('"'),
        Err(reason) => reason != san::NO_MOVE && !has_count && !is_comment,
    }
}

fn read(line: &str) -> Read<Chess> {
    let text = position_of(line);
    let mut case = records::read::<Chess>(text)?;
    // On one line, such a comment would take in the moves after it.
    if tokens(text).all(|(token, _)| token != Token::LineComment) {
        case.about.text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    let operations = operations::split(line, &line[text.len()..])?;
    if let Some(first) = operations.first()
        && !line[text.len()..offset_in(line, first.code)].contains(';')
        && is_bare_move(&case.position, first)
    {
        let reason = "write `moves` before moves that are to be played, or `bm` before a best move";
        return Err(BadLine::at(line, first.code, reason));
    }
    for operation in &operations {
        set_counter(&mut case, operation, line)?;
    }
    let names = MoveNames { read: Chess::parse_move, ..MoveNames::DEBUG };
    for operation in &operations {
        operation.apply(&mut case, &names, line)?;
    }
    Ok(case)
}

/// `hmvc` and `fmvn` stand for the two counters of FEN.
fn set_counter(
    case: &mut Case<Chess>,
    operation: &Operation<'_>,
    line: &str,
) -> Result<(), BadLine> {
    let place = match &*operation.code.to_ascii_lowercase() {
        "hmvc" => 4,
        "fmvn" => 5,
        _ => return Ok(()),
    };
    if case.has_past() {
        let reason = "these moves set the counters, so give them in a FEN before the moves";
        return Err(BadLine::at(line, operation.code, reason));
    }
    let (count, fen) = (operation.only(line)?, case.position.fen());
    let mut fields: Vec<&str> = fen.split(' ').collect();
    fields[place] = count;
    let text = fields.join(" ");
    let game = text.parse::<Chess>().map_err(|error| BadLine::at(line, count, error.reason()))?;
    *case = Case::new(text, game);
    Ok(())
}
