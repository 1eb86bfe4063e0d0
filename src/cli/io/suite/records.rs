//! Gathers the lines of one game in PGN or PDN, or of numbered moves that were wrapped.

use std::io;

use super::lines::{Line, Lines, without_comment};
use super::operations::perft_depth;
use crate::games::movetext::tokens::{Token, tokens};
use crate::games::movetext::{Notation, is_result};
use crate::games::notation::offset_in;

const LONGEST_RECORD: usize = 16 << 20;

/// Reads the record that starts at a line. It gives the line back if none does.
pub type Gather = fn(Line, &mut Lines) -> io::Result<Gathered>;

pub enum Gathered {
    /// Its text keeps the file's lines and columns.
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

pub fn gather<G: Notation>(first: Line, lines: &mut Lines) -> io::Result<Gathered> {
    let first_token = tokens(&first.text).next();
    match first_token {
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
        let (taken, rest) = scanner.scan::<G>(&line.text);
        record.text += &"\n".repeat((line.number - last_number) as usize);
        record.text += taken;
        last_number = line.number;
        if record.text.len() > LONGEST_RECORD {
            let (name, number, mib) = (&lines.input.name, record.number, LONGEST_RECORD >> 20);
            return Err(io::Error::other(format!(
                "{name}, line {number}: this game is longer than the limit of {mib} MiB"
            )));
        }
        if !rest.trim().is_empty() {
            let indent = " ".repeat(line.text[..offset_in(&line.text, rest)].chars().count());
            lines.put_back(Line { number: line.number, text: indent + rest });
            break;
        }
        let is_only_comment = scanner.is_empty() && !scanner.is_in_comment;
        if (scanner.has_ended && !scanner.is_in_comment) || is_only_comment {
            break;
        }
        let Some(next) = lines.next()? else { break };
        if !scanner.goes_on_with::<G>(&next.text, next.number == last_number + 1) {
            lines.put_back(next);
            break;
        }
        line = next;
    }
    Ok(if scanner.is_empty() && !scanner.is_in_comment {
        Gathered::Comment
    } else {
        Gathered::Record(record)
    })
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

/// Whether a comment that starts with a semicolon is rather a suite's operation.
fn is_operation(comment: &str) -> bool {
    let code = comment[1..].split_whitespace().next().unwrap_or("").to_lowercase();
    ["bm", "am", "dm", "id", "score"].contains(&&*code) || perft_depth(&code).is_some()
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
                // Outside a record with tags on their own lines, a semicolon starts a suite's operations.
                Token::LineComment
                    if word.starts_with(';')
                        && self.has_moves
                        && (is_first_line || (self.tag_names.is_empty() && is_operation(word))) =>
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
        if self.is_in_comment {
            // A comment that is never closed must not swallow the games after it.
            return !matches!(tokens(line).next(), Some((Token::Tag { .. }, _)));
        }
        if !self.tag_names.is_empty() || self.open_variations > 0 || self.ends_in_number {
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
