//! Gathers the lines of one game in PGN or PDN, or of numbered moves that were wrapped.

use std::io;

use super::case::{Case, Read};
use super::lines::{Line, Lines, without_comment};
use super::operations;
use crate::games::movetext::tokens::{Token, bare_number, starts_with_tag, tokens};
use crate::games::movetext::{self, GGF_START, Notation, is_result};
use crate::games::notation::offset_in;

const LONGEST_RECORD: usize = 16 << 20;
/// A tag has four tokens, and each may stand on a line of its own.
const MOST_LINES_OF_A_TAG: usize = 4;
/// So many lines are searched for the end of a comment, once one of them looks like the next game.
const MOST_LINES_AHEAD: usize = 1000;

/// Reads the record that starts at a line. It gives the line back if none does.
pub type Gather = fn(Line, &mut Lines) -> io::Result<Gathered>;

pub enum Gathered {
    /// A record, whose text keeps the file's lines and columns.
    Record(Line),
    Comment,
    Other(Line),
}

/// What is known of the record so far.
#[derive(Default)]
struct Scanner {
    /// In lower case.
    tag_names: Vec<String>,
    has_moves: bool,
    has_ended: bool,
    is_in_comment: bool,
    open_variations: usize,
    /// The latest move number, how many there were, and the plies that its move has had.
    number: u32,
    numbers: usize,
    plies: usize,
    ends_in_number: bool,
    /// The lines so far that hold more than comments.
    lines: usize,
}

/// Reads a position or a whole record, and keeps the moves that a repetition can reach.
pub fn read<G: Notation>(text: &str) -> Read<G> {
    let (position, history) = movetext::read(text)?;
    let mut case = Case::new(text.trim(), position);
    case.about.history = Some(history);
    Ok(case)
}

/// The text of one position, with blanks for the comments that start with a semicolon. They may
/// follow a move's number, as in a file, and anything that a further line goes on from.
pub fn without_comments(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut kept, mut rest) = (String::new(), &*text);
    let mut is_numbered = false;
    loop {
        let (before, from_semicolon) = operations::split_off(rest);
        let (comment, after) =
            from_semicolon.split_at(from_semicolon.find('\n').unwrap_or(from_semicolon.len()));
        is_numbered |=
            matches!(tokens(before).next(), Some((Token::Number { .. } | Token::Tag { .. }, _)));
        let may_be_comment = is_numbered || !after.trim().is_empty() || !kept.is_empty();
        if comment.is_empty() || !may_be_comment || operations::are_meant(without_comment(comment))
        {
            return kept + rest;
        }
        kept = kept + before + &" ".repeat(comment.chars().count());
        rest = after;
    }
}

pub fn gather<G: Notation>(first: Line, lines: &mut Lines) -> io::Result<Gathered> {
    let first_token = tokens(&first.text).next();
    match first_token {
        _ if first.text.contains(GGF_START) => return Ok(Gathered::Other(first)),
        Some((Token::LineComment, text)) if text.starts_with(';') => return Ok(Gathered::Comment),
        Some((Token::Tag { .. } | Token::BadTag | Token::Number { number: 1.., .. }, _)) => {}
        Some((_, text)) if text.starts_with('{') => {}
        _ => return Ok(Gathered::Other(first)),
    }
    let mut scanner = Scanner::default();
    let mut record = Line { number: first.number, text: String::new() };
    let mut last_number = first.number;
    let mut line = first;
    lines.label = take_label(&mut line.text, lines.label);
    loop {
        if !scanner.is_in_comment {
            join_wrapped_tags(&mut line, lines)?;
        }
        let (taken, rest) = scanner.scan::<G>(&line.text);
        record.append(line.number - last_number, taken);
        last_number = line.number + taken.matches('\n').count() as u64;
        if record.text.len() > LONGEST_RECORD {
            let (name, number, mib) = (&lines.input.name, record.number, LONGEST_RECORD >> 20);
            return Err(io::Error::other(format!(
                "{name}, line {number}: this game is longer than the limit of {mib} MiB"
            )));
        }
        if !rest.trim().is_empty() {
            lines.put_back(line.rest_from(offset_in(&line.text, rest)));
            break;
        }
        let is_over = match scanner.is_in_comment {
            true => is_left_open(lines)?,
            false => scanner.has_ended || scanner.is_empty(),
        };
        if is_over {
            break;
        }
        let Some(next) = lines.next()? else { break };
        if !scanner.goes_on_with::<G>(&next.text, next.number == last_number + 1) {
            lines.put_back(next);
            break;
        }
        line = next;
    }
    let is_only_comment = scanner.is_empty() && !scanner.is_in_comment;
    Ok(if is_only_comment { Gathered::Comment } else { Gathered::Record(record) })
}

/// In a numbered list of openings, blanks the number that follows on the `previous` line's.
/// Returns the line's number if it is its only one, and otherwise 0.
fn take_label(line: &mut String, previous: u32) -> u32 {
    let is_number = |(token, _): &(Token<'_>, &str)| matches!(token, Token::Number { .. });
    let Some((Token::Number { number, resumes: false }, word)) = tokens(line).next() else {
        return 0;
    };
    if tokens(line).filter(is_number).count() > 1 {
        return 0;
    }
    if previous > 0 && number == previous + 1 {
        *line = line.replacen(word, &" ".repeat(word.len()), 1);
    }
    number
}

/// Adds to `line` the further lines of a tag that it leaves open.
fn join_wrapped_tags(line: &mut Line, lines: &mut Lines) -> io::Result<()> {
    let (mut open, mut last_number) = (0, line.last_number());
    while line.text.len() <= LONGEST_RECORD {
        let is_open =
            |(token, text): &(Token<'_>, &str)| *token == Token::BadTag && !text.contains(']');
        let Some((_, tag)) = tokens(&line.text[open..]).find(is_open) else { break };
        open = offset_in(&line.text, tag);
        if line.text[open..].lines().filter(|it| !it.is_empty()).count() >= MOST_LINES_OF_A_TAG {
            break;
        }
        let Some(next) = lines.next()? else { break };
        if next.text.trim_start().starts_with('[') {
            lines.put_back(next);
            break;
        }
        line.append(next.number - last_number, &next.text);
        last_number = next.number;
    }
    Ok(())
}

/// Whether the comment that has begun is never closed, so that it would take in the next game. A line
/// that starts with a tag is part of the comment only if the next brace closes that.
fn is_left_open(lines: &mut Lines) -> io::Result<bool> {
    let brace = |line: &str| line.chars().find(|c| ['{', '}'].contains(c));
    Ok(lines.look_ahead(1, |line| Some(starts_with_tag(line)))? == Some(true)
        && lines.look_ahead(MOST_LINES_AHEAD, brace)? != Some('}'))
}

impl Scanner {
    fn is_empty(&self) -> bool {
        self.tag_names.is_empty() && !self.has_moves && !self.ends_in_number
    }

    /// Splits a line into what belongs to this record, and what starts the next.
    fn scan<'a, G: Notation>(&mut self, line: &'a str) -> (&'a str, &'a str) {
        let mut text = line;
        if self.is_in_comment {
            let Some((_, after)) = line.split_once('}') else { return (line, "") };
            self.is_in_comment = false;
            text = after;
        }
        let has_content =
            tokens(text).any(|(token, _)| matches!(token, Token::Tag { .. } | Token::Word));
        self.lines += usize::from(has_content);
        let is_first_line = has_content && self.lines == 1;
        for (token, word) in tokens(text) {
            let before = line.split_at(offset_in(line, word));
            match token {
                Token::OpenComment => self.is_in_comment = true,
                Token::Remark => {}
                // Outside a record with tags on their own lines, a semicolon may start a suite's operations.
                Token::LineComment
                    if word.starts_with(';')
                        && self.has_moves
                        && (is_first_line || self.tag_names.is_empty())
                        && operations::are_meant(without_comment(word)) =>
                {
                    self.has_ended = true;
                    return (&line[..before.0.len() + without_comment(word).len()], "");
                }
                Token::LineComment => return (before.0, ""),
                _ if self.has_ended => return before,
                Token::Tag { name, .. } => {
                    let name = name.to_lowercase();
                    let is_after_comment = self.is_empty() && !before.0.trim().is_empty();
                    let comes_again = self.tag_names.first() == Some(&name)
                        || (["event", "fen"].contains(&&*name) && self.tag_names.contains(&name));
                    if self.has_moves || comes_again || is_after_comment {
                        return before;
                    }
                    self.tag_names.push(name);
                }
                Token::BadTag if self.has_moves && before.0.trim().is_empty() => return before,
                Token::BadTag => self.tag_names.push(String::new()),
                Token::OpenVariation => self.open_variations += 1,
                Token::CloseVariation => {
                    self.open_variations = self.open_variations.saturating_sub(1)
                }
                _ if self.open_variations > 0 => {}
                Token::Number { number, resumes } => {
                    let is_reply = number == self.number && self.plies == 1;
                    if number == 1 && !resumes && self.has_moves && !is_reply {
                        return before;
                    }
                    self.number = if number == 0 { self.number } else { number };
                    self.numbers += 1;
                    self.plies = usize::from(resumes || is_reply);
                    self.ends_in_number = true;
                }
                // A line may be wrapped after a number that has no full stop.
                Token::Word
                    if self.has_moves
                        && bare_number(word).is_some_and(|it| it - 1 == self.number) =>
                {
                    (self.number, self.plies) = (self.number + 1, 0);
                    self.numbers += 1;
                    self.ends_in_number = true;
                }
                Token::Word => {
                    self.plies += 1;
                    self.has_moves = true;
                    self.ends_in_number = false;
                    self.has_ended = is_result::<G>(word);
                }
            }
        }
        (line, "")
    }

    /// Without tags, each line is a position of its own unless its moves fit the numbers so far.
    fn goes_on_with<G: Notation>(&self, line: &str, is_adjacent: bool) -> bool {
        let is_open = self.is_in_comment || self.open_variations > 0;
        if !self.tag_names.is_empty() || is_open || self.ends_in_number {
            return true;
        }
        let mut words = 0;
        for (token, word) in tokens(line) {
            match token {
                Token::Tag { .. } | Token::BadTag => return false,
                Token::Number { resumes: true, .. } => return self.plies + words == 1,
                Token::Number { number, .. } => {
                    // Where passes are left out, a move may have one ply. A list has no second number.
                    let fits = self.plies + words == 2 || self.numbers > 1;
                    return fits && number == self.number + 1;
                }
                Token::Word if is_result::<G>(word) => break,
                Token::Word if words == 0 && G::starts_fen(word) => return false,
                Token::Word => words += 1,
                Token::OpenVariation if self.plies + words <= 2 => return true,
                _ => {}
            }
        }
        words == 0 || (is_adjacent && self.plies + words == 2)
    }
}
