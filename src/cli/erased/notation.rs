//! Reads and writes the positions and suite lines of any game.

use super::any::{AnyMove, AnyPosition, rename};
use super::variant::AnyCase;
use crate::cli::formats::case::{BadLine, Case, Read, is_start};
use crate::cli::formats::{line_text, move_texts, operations};
use crate::game::{Keyed, Position, legal_moves};
use crate::games::notation::History;
use crate::notation::MoveNames;
use crate::ugi;

pub const MOVES: MoveNames<AnyPosition> =
    MoveNames { read: |position, text| position.read_own_move(text), ..MoveNames::DEBUG };

/// Reads what `--position` takes.
pub fn position(start: &AnyPosition, text: &str) -> Read<AnyPosition> {
    if is_start(text) {
        return Ok(after(&Case::new("", start.clone()), &[]));
    }
    let own_fault = match start.read_own_position(text) {
        Some(Ok(case)) => return Ok(named(case)),
        Some(Err(fault)) if text.trim().is_empty() => return Err(fault),
        own => own.and_then(Result::err),
    };
    let (from, played) = own_position_before_moves(start, text)
        .unwrap_or_else(|| (Case::new("", start.clone()), text));
    let moves = MOVES.play(&from.position, played).map(|(_, moves)| moves);
    match (moves.map_err(|bad| BadLine::from(bad).within(text, played)), own_fault) {
        (Ok(moves), _) if start.own_text().is_some() => Ok(after(&from, &moves)),
        (Ok(moves), _) => Ok(Case::new(line_text(&moves), after(&from, &moves).position)),
        // The reading that got further is the one that was meant.
        (Err(fault), Some(own))
            if (own.lines_down, own.column) >= (fault.lines_down, fault.column) =>
        {
            Err(own)
        }
        (Err(fault), _) => Err(fault),
    }
}

/// Splits `POSITION moves MOVES`, which is how a game with a notation writes a position with a past.
fn own_position_before_moves<'a>(start: &AnyPosition, text: &'a str) -> Option<(AnyCase, &'a str)> {
    let (head, played) = text.split_once(" moves ").filter(|_| start.own_text().is_some())?;
    Some((start.read_own_position(head)?.ok()?, played))
}

/// Reads a line of a suite.
pub fn line(start: &AnyPosition, line: &str) -> Read<AnyPosition> {
    if let Some(read) = start.read_own_line(line) {
        let fall_back = |fault| if is_start(line) { position(start, line) } else { Err(fault) };
        return read.map(named).or_else(fall_back);
    }
    let (head, rest) = operations::split_off(line);
    let quoted = head.trim().strip_prefix('"').and_then(|head| head.strip_suffix('"'));
    let unquoted = |_| position(start, quoted.unwrap_or(head));
    let mut case = position(start, head).or_else(unquoted)?;
    for operation in operations::split(line, rest)? {
        if !operation.code.starts_with(char::is_alphabetic) {
            let reason = "expected an operation, such as score 1, bm MOVE or D3 1000";
            return Err(BadLine::at(line, operation.code, reason));
        }
        operation.apply(&mut case, &MOVES, line)?;
    }
    Ok(case)
}

/// Names the moves and the position that the game's own reader has found. A game record is too long to be a name.
fn named(mut case: AnyCase) -> AnyCase {
    for text in &mut case.about.expected.best {
        rename(&case.position, text);
    }
    let text = &mut case.about.text;
    if (text.starts_with('[') || text.contains('\n') || is_start(text))
        && let Some(own) = case.position.own_text()
    {
        *text = case.about.history.as_ref().map_or(own, History::to_string);
    }
    case
}

/// The case that `moves` lead to from `from`.
pub fn after(from: &AnyCase, moves: &[AnyMove]) -> AnyCase {
    let mut position = from.position.clone();
    if let Some(own) = position.own_text() {
        let mut history = from.about.history.clone().unwrap_or(History::new(own));
        for mv in moves {
            position.make(mv);
            history.push(mv, &position, |it| it.own_text().unwrap_or_default());
        }
        let mut case = Case::new(history.to_string(), position);
        case.about.history = Some(history);
        return case;
    }
    moves.iter().for_each(|mv| drop(position.make(mv)));
    let before = Some(from.about.text.clone()).filter(|text| !text.is_empty());
    let names: Vec<String> = before.into_iter().chain(move_texts(moves)).collect();
    Case::new(names.join(position.joiner()), position)
}

/// The position after `moves` from `from`, as UGI's `position` takes it. `start` is the game's.
/// It is empty if the game has no notation, and the text of `from` is not its moves.
pub fn for_programs(start: &AnyPosition, from: &AnyCase, moves: &[AnyMove]) -> String {
    let (fen, past) = match (&from.about.history, from.position.own_text()) {
        (Some(history), _) => (Some(history.start.clone()), history.moves.clone()),
        (None, Some(own)) => (Some(own), Vec::new()),
        (None, None) => {
            let digits = || identity(from).chars().flat_map(|digit| [digit, ' ']).collect();
            let text = if start.joiner().is_empty() { digits() } else { from.about.text.clone() };
            match MOVES.play(start, &text) {
                Ok((reached, past)) if reached.key() == from.position.key() => {
                    (None, move_texts(&past))
                }
                _ => return String::new(),
            }
        }
    };
    let fen = fen.filter(|fen| Some(fen) != start.own_text().as_ref());
    ugi::history(
        &fen.map_or("startpos".into(), |fen| format!("fen {fen}")),
        &[past, move_texts(moves)].concat(),
    )
}

/// A case's text, without what may vary in the writing of one position.
pub fn identity(case: &AnyCase) -> String {
    match case.position.own_text() {
        Some(text) => text,
        None if case.position.joiner().is_empty() => case.about.text.replace([' ', ','], ""),
        None => case.about.text.clone(),
    }
}

/// Whether a line that cannot be read has a position in it or starts as a move does, and so is no title.
pub fn is_meant_as_position(start: &AnyPosition, line: &str) -> bool {
    let is_position = |text: &str| !text.is_empty() && position(start, text).is_ok();
    let mut cells = line.split([',', ';', '\t', '|']).map(|cell| cell.trim().trim_matches('"'));
    let mut words = line.split_whitespace();
    let first_word = words.next().unwrap_or("");
    // "Start" may begin a sentence.
    let is_prose =
        |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic) && word != "moves";
    if is_start(first_word.trim_end_matches(',')) && !line.contains(';') && words.any(is_prose) {
        return false;
    }
    if cells.any(is_position) || is_position(first_word) {
        return true;
    }
    let word =
        |text: &str| text.trim().split(|c: char| !c.is_alphabetic()).next().map(str::to_lowercase);
    let names = move_texts(&legal_moves(start));
    let is_punctuated = line.contains(['(', '{']);
    names.iter().any(|name| word(name) == word(line) && is_punctuated == name.contains(['(', '{']))
}
