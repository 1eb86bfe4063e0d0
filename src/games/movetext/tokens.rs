//! The words of a game record.

use crate::games::notation::DASHES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// `[name "value"]`
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// A `[` that starts no tag, and the rest of its line.
    BadTag,
    /// `{a comment}`, or an annotation such as `!?` or `$14`.
    Remark,
    /// A `{` that nothing closes, and all that follows it.
    OpenComment,
    /// From `;`, `#`, `%`, `//` or a code fence to the end of the line.
    LineComment,
    OpenVariation,
    CloseVariation,
    /// `12.` or `12`; or `12...` and `...`, which resume a move that was begun.
    Number {
        number: u32,
        resumes: bool,
    },
    /// A move or a result.
    Word,
}

/// Each token of `text`, with the part of the text that it takes.
pub fn tokens(mut text: &str) -> impl Iterator<Item = (Token<'_>, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(separates);
        let (token, length) = first_token(text)?;
        let taken;
        (taken, text) = text.split_at(length);
        Some((token, taken))
    })
}

#[cfg(feature = "cli")]
pub fn starts_with_tag(text: &str) -> bool {
    matches!(tokens(text).next(), Some((Token::Tag { .. }, _)))
}

fn separates(c: char) -> bool {
    c.is_whitespace() || c == ','
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn first_token(text: &str) -> Option<(Token<'_>, usize)> {
    Some(match text.chars().next()? {
        '[' => tag(text).unwrap_or_else(|| (Token::BadTag, line_length(text))),
        '{' => {
            text.find('}').map_or((Token::OpenComment, text.len()), |end| (Token::Remark, end + 1))
        }
        ';' | '#' | '%' | '`' => (Token::LineComment, line_length(text)),
        '/' if text.starts_with("//") => (Token::LineComment, line_length(text)),
        '(' => (Token::OpenVariation, 1),
        ')' => (Token::CloseVariation, 1),
        _ => number(text).unwrap_or_else(|| {
            let word = &text[..word_length(text)];
            let token = match bare_number(word) {
                Some(number) if stands_before_move(&text[word.len()..]) => {
                    Token::Number { number, resumes: false }
                }
                _ if is_annotation(word) => Token::Remark,
                _ => Token::Word,
            };
            (token, word.len())
        }),
    })
}

/// Many programs do not escape the quotes in a value, so it ends only at one before the bracket.
/// A tag may be wrapped, but one that is left open does not take in the next.
fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let (name, rest) = text[1..].split_once(['"', '[', ']'])?;
    if !text[1 + name.len()..].starts_with('"') {
        return None;
    }
    let (mut escaped, mut is_wrapped) = (None, false);
    for (end, mark) in rest.match_indices(['"', '[', '\n', '\r']) {
        match mark {
            "\"" => {}
            "[" if is_wrapped => break,
            "[" => continue,
            _ if escaped.is_some() => break,
            _ => {
                is_wrapped = true;
                continue;
            }
        }
        let Some(after) = rest[end + 1..].trim_start().strip_prefix(']') else { continue };
        let found =
            (Token::Tag { name: name.trim(), value: rest[..end].trim() }, text.len() - after.len());
        if !rest[..end].ends_with('\\') {
            return Some(found);
        }
        escaped = Some(found);
    }
    escaped
}

fn number(text: &str) -> Option<(Token<'_>, usize)> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if !after_digits.starts_with(['.', '…']) {
        return None;
    }
    let digits = &text[..text.len() - after_digits.len()];
    let rest = after_digits.trim_start_matches(['.', '…', ' ']);
    let resumes =
        digits.is_empty() || after_digits[..after_digits.len() - rest.len()].trim() != ".";
    Some((Token::Number { number: digits.parse().unwrap_or(0), resumes }, text.len() - rest.len()))
}

/// A word that may be a move's number without its full stop. `0000` passes the turn.
pub fn bare_number(word: &str) -> Option<u32> {
    word.parse().ok().filter(|_| !word.starts_with(['0', '+']))
}

/// A number that comes last, before a comma or before another is rather a score, a label or a square.
fn stands_before_move(rest: &str) -> bool {
    let mut next = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).chars();
    let is_spaced_move = |rest: &str| is_spaced_out("1", rest.trim_start_matches(' '));
    rest.starts_with(char::is_whitespace)
        && (is_spaced_move(next.as_str()) || next.next().is_some_and(|c| !separates(c)))
}

fn word_length(text: &str) -> usize {
    let mut length = text.chars().next().map_or(0, char::len_utf8);
    loop {
        let rest = &text[length..];
        length += rest.find(|c| separates(c) || "{}()[;$".contains(c)).unwrap_or(rest.len());
        let (word, rest) = text.split_at(length);
        match rest.as_bytes() {
            // A promotion, as in `e8(Q)`.
            [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] if word.ends_with(['1', '8']) => {
                length += 3
            }
            [b' ', ..] if is_spaced_out(word, rest.trim_start_matches(' ')) => {
                length = text.len() - rest.trim_start_matches(' ').len();
            }
            _ => return length,
        }
    }
}

/// Whether a space lies inside one move or result, as in `11 - 15`, `1- 5` or `1/2 - 1/2`.
fn is_spaced_out(before: &str, after: &str) -> bool {
    let joins = |c: char| c == 'x' || DASHES.contains(&c);
    let is_digit = |c: char| c.is_ascii_digit();
    match before.strip_suffix(joins) {
        Some(before) => before.trim_end().ends_with(is_digit) && after.starts_with(is_digit),
        None => {
            let next = after.strip_prefix(joins).map(|rest| rest.trim_start_matches(' '));
            before.ends_with(is_digit) && next.is_some_and(|next| next.starts_with(is_digit))
        }
    }
}

/// Whether `c` judges a move or a position, as in the Chess Informant's code.
pub fn is_mark(c: char) -> bool {
    "!?+=/-−–±∓⩲⩱∞□⨀⊙○⟳↑→⇆⇄⊕∆Δ⌓".contains(c)
}

/// `--` is no annotation, but passes the turn. `N` and `TN` mark a novelty.
fn is_annotation(word: &str) -> bool {
    word.strip_prefix('$').is_some_and(|glyph| glyph.parse::<u16>().is_ok())
        || (word != "--" && word.chars().all(is_mark))
        || ["e.p.", "N", "TN"].contains(&word)
}
