//! Moves by their `Debug` text, which gives every game a notation: a position is the moves played.

use std::fmt::Debug;

use super::case::BadLine;
use crate::game::{Position, legal_moves};

/// Reads a move in some notation other than its `Debug` text.
pub type ReadMove<P> = fn(&P, &str) -> Option<<P as Position>::Move>;

pub fn move_text(mv: &impl Debug) -> String {
    format!("{mv:?}")
}

pub fn move_texts(moves: &[impl Debug]) -> Vec<String> {
    moves.iter().map(move_text).collect()
}

/// The moves, with spaces between them.
pub fn line_text(moves: &[impl Debug]) -> String {
    move_texts(moves).join(" ")
}

fn separates(c: char) -> bool {
    c.is_whitespace() || c == ','
}

pub fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(separates)
}

/// What follows `name` at the start of `text`, if that is the end of a word. A name may hold spaces
/// and commas, as in `Move { from: 1, to: 2 }`, and its spaces may be left out.
fn after_name<'a>(text: &'a str, name: &str, any_case: bool) -> Option<&'a str> {
    let mut rest = text;
    let mut last = None;
    for wanted in name.chars() {
        let is_inside_word = wanted.is_alphanumeric() && last.is_some_and(char::is_alphanumeric);
        last = Some(wanted);
        if wanted.is_whitespace() {
            continue;
        }
        let mut typed = if is_inside_word { rest } else { rest.trim_start() }.chars();
        typed.next().filter(|c| *c == wanted || any_case && c.eq_ignore_ascii_case(&wanted))?;
        rest = typed.as_str();
    }
    (rest.len() < text.len() && rest.chars().next().is_none_or(separates)).then_some(rest)
}

/// The place among `names` of the one that takes up the most of `text`, and the rest of the text.
fn longest_name<'a>(text: &'a str, names: &[String]) -> Option<(usize, &'a str)> {
    [false, true].into_iter().find_map(|any_case| {
        let fitting =
            |(place, name): (usize, &String)| Some((place, after_name(text, name, any_case)?));
        let mut found: Vec<(usize, &str)> = names.iter().enumerate().filter_map(fitting).collect();
        found.sort_by_key(|(_, rest)| rest.len());
        let is_clear = found.get(1).is_none_or(|second| second.1.len() > found[0].1.len());
        found.first().copied().filter(|_| is_clear)
    })
}

/// Reads the legal move with which `text`, a slice of `line`, starts. Returns the rest too.
pub fn first_move<'a, P: Position>(
    position: &P,
    read_move: ReadMove<P>,
    line: &str,
    text: &'a str,
) -> Result<(P::Move, &'a str), BadLine> {
    let mut legal = legal_moves(position);
    let names = move_texts(&legal);
    if let Some((place, rest)) = longest_name(text, &names) {
        return Ok((legal.swap_remove(place), rest));
    }
    let (word, rest) = text.split_at(text.find(separates).unwrap_or(text.len()));
    let mv = read_move(position, word);
    mv.map(|mv| (mv, rest)).ok_or_else(|| BadLine::at(line, text, illegal(word, &names)))
}

fn illegal(word: &str, names: &[String]) -> String {
    const SHOWN: usize = 8;
    if names.is_empty() {
        return format!("{word:?} is played after the game has ended");
    }
    let more = if names.len() > SHOWN { " …" } else { "" };
    let shown = names[..names.len().min(SHOWN)].join(" ");
    format!("{word:?} is not a legal move; the legal ones are {shown}{more}")
}

/// What follows the number of a move, such as `12.`, that can come after `played` others.
fn after_number(text: &str, played: usize) -> Option<&str> {
    let (number, rest) = text.split_once('.')?;
    let rest = rest.trim_start_matches('.');
    let fits = number.parse().is_ok_and(|number: usize| (1..=played + 1).contains(&number));
    (fits && !rest.trim().is_empty() && !rest.starts_with(|c: char| c.is_ascii_digit()))
        .then_some(rest)
}

/// Reads the moves that `text` plays from `start`. Move numbers, such as `12.`, are passed over.
pub fn read<P: Position + Clone>(
    start: &P,
    read_move: ReadMove<P>,
    text: &str,
) -> Result<Vec<P::Move>, BadLine> {
    let (mut position, mut played) = (start.clone(), Vec::new());
    let mut rest = skip_separators(text);
    while !rest.is_empty() {
        rest = skip_separators(match first_move(&position, read_move, text, rest) {
            Ok((mv, rest)) if position.outcome().is_none() => {
                position.make(&mv);
                played.push(mv);
                rest
            }
            Ok((mv, _)) => return Err(BadLine::at(text, rest, illegal(&move_text(&mv), &[]))),
            Err(bad) => after_number(rest, played.len()).ok_or(bad)?,
        });
    }
    Ok(played)
}
