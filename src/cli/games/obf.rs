//! Othello's suite lines, in the Othello Board Format: `SQUARES SIDE; MOVE:MARGIN; …`.

use crate::cli::formats::Notation;
use crate::cli::formats::case::{BadLine, Read, parsed, read_score};
use crate::cli::formats::expected::{Scale, Score};
use crate::cli::formats::move_text;
use crate::cli::formats::{operations, records};
use crate::games::movetext::Notation as _;
use crate::games::othello::Othello;

const MARGIN: Scale = Scale::Margin { most: 64 };

pub fn notation() -> Notation<Othello> {
    Notation {
        read_position: Some(Box::new(|_, line| read(line))),
        write_position: Some(Box::new(Othello::write_fen)),
        read_line: Some(Box::new(|_, line| read(line))),
        gather: Some(records::gather::<Othello>),
        scale: Some(|_| MARGIN),
        ..Notation::of_moves()
    }
}

/// A field may also be a margin alone, or a best move alone. `%` starts a comment.
fn read(line: &str) -> Read<Othello> {
    let (mut text, mut rest) = operations::split_off(line);
    if !text.contains(['[', '{'])
        && let Some((before, _)) = text.split_once('%')
        && !line[before.len()..].trim_end().contains('\n')
    {
        text = before;
        rest = "";
    }
    operations::refuse_further_lines(line, rest)?;
    let fields = rest.split('%').next().unwrap_or(rest).split(';');
    let mut case = parsed(text, text.parse::<Othello>())?;
    let expected = &mut case.about.expected;
    for field in fields.map(str::trim).filter(|field| !field.is_empty()) {
        let (name, margin) = match field.split_once(':') {
            Some((name, margin)) => (name.trim(), Some(margin.trim())),
            None if field.starts_with(char::is_alphabetic) => (field, None),
            None => (&field[..0], Some(field)),
        };
        let score = margin.map(|margin| read_score(line, margin, MARGIN)).transpose()?;
        if name.is_empty() {
            expected.score = score;
            continue;
        }
        let illegal = || BadLine::at(line, field, format!("{name:?} is not a legal move"));
        let mv = move_text(&case.position.move_named(name).ok_or_else(illegal)?);
        match score {
            Some(score) => expected.margins.push((mv, score.number)),
            None => expected.best.push(mv),
        }
    }
    let best = expected.margins.iter().map(|&(_, margin)| margin).max();
    expected.score = expected.score.or(best.map(|number| Score { number, scale: MARGIN }));
    let wanted = expected.score.map(|score| score.number);
    let best_moves = expected.margins.iter().filter(|(_, margin)| Some(*margin) == wanted);
    expected.best.extend(best_moves.map(|(mv, _)| mv.clone()));
    Ok(case)
}
