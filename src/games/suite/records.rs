//! Gathers the lines of one game in PGN or PDN, or of numbered moves that were wrapped.

use std::io;

use super::lines::{Line, Lines, without_comment};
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
        if scanner.has_ended || is_only_comment {
            break;
        }
        let Some(next) = lines.next()? else { break };
        if !scanner.goes_on_with::<G>(&next.text) {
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
        let takes_operations = has_content && (self.tag_names.is_empty() || self.lines == 1);
        for (token, word) in tokens(text) {
            let before = line.split_at(offset_in(line, word));
            match token {
                Token::OpenComment => self.is_in_comment = true,
                Token::Remark => {}
                // Outside a record with tags on their own lines, a semicolon starts a suite's operations.
                Token::LineComment
                    if word.starts_with(';') && self.has_moves && takes_operations =>
                {
                    self.has_ended = true;
                    return (&line[..before.0.len() + without_comment(word).len()], "");
                }
                Token::LineComment => return (before.0, ""),
                _ if self.has_ended => return before,
                Token::Tag { name, .. } => {
                    let name = name.to_lowercase();
                    let is_after_comment = self.is_empty() && !before.0.trim().is_empty();
                    if self.has_moves || self.tag_names.contains(&name) || is_after_comment {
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
                Token::Number { number: 1, resumes: false } if self.has_moves => return before,
                Token::Number { .. } => self.ends_in_number = true,
                Token::Word => {
                    self.has_moves = true;
                    self.ends_in_number = false;
                    self.has_ended = is_result::<G>(word);
                }
            }
        }
        (line, "")
    }

    /// Without tags, each line is a position of its own unless it plainly carries on from the last.
    fn goes_on_with<G: Notation>(&self, line: &str) -> bool {
        if self.is_in_comment {
            // A comment that is never closed must not swallow the games after it.
            return !line.starts_with("[Event \"");
        }
        if !self.tag_names.is_empty() || self.open_variations > 0 || self.ends_in_number {
            return true;
        }
        let mut has_word = false;
        for (token, word) in tokens(line) {
            match token {
                Token::Tag { .. } | Token::BadTag => return false,
                Token::Number { number, resumes } => return number > 1 || (resumes && !has_word),
                Token::Word if is_result::<G>(word) => return true,
                Token::Word if !has_word && G::starts_fen(word) => return false,
                Token::Word => has_word = true,
                Token::OpenVariation if !has_word => return true,
                _ => {}
            }
        }
        !has_word || self.lines > 1
    }
}
