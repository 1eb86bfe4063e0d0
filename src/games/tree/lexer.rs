//! The tokens and numbers of tree text.

use std::borrow::Cow;

use num_traits::NumCast;

use crate::Score;
use crate::games::ParseError;
use crate::score::holds_fractions;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Open(char),
    Close(char),
    /// A comma or a semicolon.
    Separator(char),
    Equals,
    Colon,
    /// A number or a label, without any quotes.
    Word(Cow<'a, str>),
    End,
}

/// Whether `c` cannot be part of a word, unless that is quoted.
pub(super) fn ends_word(c: char) -> bool {
    is_blank(c) || "[](){},;=:#\"".contains(c)
}

/// Text pasted from slides and web pages brings invisible marks along.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}')
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    /// The token that comes next, and its byte offset.
    pub token: Token<'a>,
    pub offset: usize,
    /// Where the token before it ended.
    pub previous_end: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the first token, after a title line if there is one.
    pub fn new(text: &'a str) -> Result<Self, ParseError> {
        let mut lexer = Self { text, token: Token::End, offset: 0, previous_end: 0, end: 0 };
        loop {
            lexer.skip_blanks();
            let line = text[lexer.end..].split(['\n', '\r']).next().unwrap_or("");
            if !is_title(line) || text[lexer.end + line.len()..].trim().is_empty() {
                break;
            }
            lexer.end += line.len();
        }
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn error(&self, offset: usize, reason: impl Into<String>) -> ParseError {
        ParseError::at(self.text, offset, reason)
    }

    /// Moves on by one token, and returns the one that it leaves.
    pub fn advance(&mut self) -> Result<Token<'a>, ParseError> {
        self.previous_end = self.end;
        self.skip_blanks();
        self.offset = self.end;
        let rest = &self.text[self.offset..];
        let (token, length) = match rest.chars().next() {
            None => (Token::End, 0),
            Some(c @ ('[' | '(' | '{')) => (Token::Open(c), 1),
            Some(c @ (']' | ')' | '}')) => (Token::Close(c), 1),
            Some(c @ (',' | ';')) => (Token::Separator(c), 1),
            Some('=') => (Token::Equals, 1),
            Some(':') => (Token::Colon, 1),
            Some('"') => {
                quoted(rest).ok_or_else(|| self.error(self.offset, "this quote is never closed"))?
            }
            Some(_) => {
                let length = rest.find(ends_word).unwrap_or(rest.len());
                (Token::Word(rest[..length].into()), length)
            }
        };
        self.end += length;
        Ok(std::mem::replace(&mut self.token, token))
    }

    /// Passes a probability and its `@`, if they come next. Only the list of a chance node asks, as
    /// elsewhere `@` may be part of a label.
    pub fn probability(&mut self) -> Result<Option<f64>, ParseError> {
        let rest = &self.text[self.offset..];
        let (word, rest) =
            rest.split_at(rest.find(|c| ends_word(c) || c == '@').unwrap_or(rest.len()));
        let Some(rest) = rest.trim_start_matches(is_blank).strip_prefix('@') else {
            return Ok(None);
        };
        let probability = probability(word).ok_or_else(|| {
            let word: String = word.chars().take(40).collect();
            let reason =
                format!("{word:?} is not a probability from 0 to 1, such as 1/4, 0.25 or 25%");
            self.error(self.offset, reason)
        })?;
        self.end = self.text.len() - rest.len();
        self.advance().map(|_| Some(probability))
    }

    /// Passes the `?` of a chance node, if one comes next.
    pub fn chance_mark(&mut self) -> Result<bool, ParseError> {
        let rest = self.text[self.offset..].strip_prefix('?');
        let is_mark =
            rest.is_some_and(|rest| rest.trim_start_matches(is_blank).starts_with(['[', '(', '{']));
        if is_mark { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// Whether an `=` follows the next token.
    pub fn is_at_label(&self) -> bool {
        self.text[self.end..].trim_start_matches(is_blank).starts_with('=')
    }

    /// Whether the next token is the first of its line, and no separator.
    pub fn starts_a_line(&self) -> bool {
        !matches!(self.token, Token::Separator(_) | Token::Close(_))
            && self.text[self.previous_end..self.offset].contains(['\n', '\r'])
    }

    fn skip_blanks(&mut self) {
        let mut rest = self.text[self.end..].trim_start_matches(is_blank);
        while ["#", "//", "```"].iter().any(|comment| rest.starts_with(comment)) {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start_matches(is_blank);
        }
        self.end = self.text.len() - rest.len();
    }
}

fn quoted(text: &str) -> Option<(Token<'_>, usize)> {
    let mut word = String::new();
    let mut marks = text.char_indices().skip(1);
    loop {
        match marks.next()? {
            (at, '"') => return Some((Token::Word(word.into()), at + 1)),
            (_, '\\') => word.push(marks.next()?.1),
            (_, c) => word.push(c),
        }
    }
}

/// Prose above the tree. A line that might hold part of the tree is never taken for one.
fn is_title(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or("");
    let is_number = |word: &str| normalise(word).parse::<f64>().is_ok();
    let words = || line.split(ends_word).filter(|word| !word.is_empty());
    line.trim_start_matches('"').starts_with(char::is_alphabetic)
        && !line.contains(['[', '{', '='])
        && !line.trim_end().ends_with('(')
        && words().next().is_some_and(|word| !is_number(word) && word.chars().count() > 1)
        && !words()
            .zip(words().skip(1))
            .any(|(a, b)| is_number(a) && is_number(b) && !line.contains(&format!("{a}:{b}")))
}

fn normalise(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        word.into()
    } else {
        word.replace(['−', '–', '‒', '‑', '‐'], "-").into()
    }
}

fn probability(word: &str) -> Option<f64> {
    let (part, whole) = match word.strip_suffix('%') {
        Some(part) => (part, "100"),
        None => word.split_once(['/', '⁄']).unwrap_or((word, "1")),
    };
    let number =
        |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite() && it.is_sign_positive());
    Some(number(part)? / number(whole)?).filter(|&probability| probability <= 1.0)
}

/// The infinity that `word` names. A number that is merely too large is none.
fn infinity(word: &str) -> Option<f64> {
    let name = word.strip_prefix(['+', '-']).unwrap_or(word);
    let is_infinite = ["∞", "inf", "infinity"].iter().any(|known| known.eq_ignore_ascii_case(name));
    is_infinite.then(|| if word.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY })
}

/// Reads a score exactly, or says why `S` cannot hold it.
pub(super) fn score<S: Score>(word: &str) -> Result<S, String> {
    let text = normalise(word);
    let shown = || word.chars().take(40).collect::<String>();
    if let Some(infinity) = infinity(&text) {
        let score = NumCast::from(infinity);
        return score.ok_or_else(|| format!("{} needs a tree of f32 or f64 scores", shown()));
    }
    let Some(number) = text.parse::<f64>().ok().filter(|number| number.is_finite()) else {
        let hint = match word.contains(['@', '?']) {
            true => "a chance node is written as ?[1/4@3, 3/4@9]",
            false => "a label is followed by =",
        };
        return Err(format!("{:?} is not a finite number ({hint})", shown()));
    };
    let digits = match text.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => &text,
    };
    let score: Option<S> = match digits.parse::<i128>() {
        Ok(whole) => NumCast::from(whole).filter(|score: &S| score.to_i128() == Some(whole)),
        Err(_) if holds_fractions::<S>() => NumCast::from(number),
        // Beyond 2^53 the float may not be the number that was written.
        Err(_) => {
            NumCast::from(number).filter(|_| number.fract() == 0.0 && number.abs() < 2f64.powi(53))
        }
    };
    score
        .filter(|&score| -S::max_value() <= score && score <= S::max_value())
        // Adding zero turns a negative zero into a plain one.
        .map(|score| score + S::zero())
        .ok_or_else(|| {
            format!("{} cannot be held exactly as an {} score", shown(), std::any::type_name::<S>())
        })
}
