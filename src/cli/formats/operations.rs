//! The operations that follow a position, as in EPD: `bm Qg6; id "name";`.

use super::case::{BadLine, Case, read_score};
use super::expected::Scale;
use super::move_text;
use crate::game::Position;
use crate::games::movetext::GGF_START;
use crate::games::notation::DASHES;
use crate::notation::{MoveNames, skip_separators};

/// The operations that expect a move or a mate.
const CHECKS: [&str; 3] = ["bm", "am", "dm"];
/// EPD's operations that have one operand and say nothing to check.
const SINGLE: [&str; 10] = ["acd", "acn", "acs", "ce", "fmvn", "hmvc", "pm", "rc", "sm", "tcgs"];
/// EPD's other operations that say nothing to check, apart from `c0` to `c9` and `v0` to `v9`.
const REMARKS: [&str; 14] = [
    "cc",
    "draw_accept",
    "draw_claim",
    "draw_offer",
    "draw_reject",
    "eco",
    "nic",
    "noop",
    "pv",
    "refcom",
    "refreq",
    "resign",
    "tcri",
    "tcsi",
];

/// An opcode and its operands, both slices of the line.
pub struct Operation<'a> {
    pub code: &'a str,
    pub operands: &'a str,
}

/// Whether the character at `at` opens a string. A mark for seconds, as in `0:02"`, does not.
fn opens_string(text: &str, at: usize) -> bool {
    let Some(after) = text[at..].strip_prefix('"') else { return false };
    let parts = |c: char| c.is_whitespace() || ";,|".contains(c);
    let starts_word = text[..at].chars().next_back().is_none_or(parts);
    starts_word || (!after.starts_with(parts) && after.contains('"'))
}

/// The characters of `text` that stand outside quotes and braces, with their byte offsets.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let last_brace = text.rfind('}').unwrap_or(0);
    let (mut closer, mut is_escaped) = (None, false);
    text.char_indices().filter(move |&(at, c)| {
        let was_inside = closer.is_some();
        match closer {
            Some(end) if c == end && !is_escaped => closer = None,
            None if opens_string(text, at) => closer = Some('"'),
            None if c == '{' && at < last_brace => closer = Some('}'),
            _ => {}
        }
        is_escaped = closer == Some('"') && c == '\\' && !is_escaped;
        !was_inside && closer.is_none()
    })
}

/// Splits a line before its first semicolon. In a game record of several lines, that starts a comment.
pub fn split_off(line: &str) -> (&str, &str) {
    let is_record = line.trim_start().starts_with('[') && line.contains('\n');
    let has_none = is_record || line.contains(GGF_START);
    let semicolon = if has_none { None } else { unquoted(line).find(|&(_, c)| c == ';') };
    line.split_at(semicolon.map_or(line.len(), |(at, _)| at))
}

/// Operations end their position, so in `rest`, a slice of `line`, a further line would be lost.
pub fn refuse_further_lines(line: &str, rest: &str) -> Result<(), BadLine> {
    let Some((_, next)) = rest.trim_end().split_once('\n') else { return Ok(()) };
    let reason = "the position has ended on an earlier line; for several positions, use --file";
    Err(BadLine::at(line, next.trim_start(), reason))
}

/// The operations in `text`, which is a slice of `line`.
pub fn split<'a>(line: &str, text: &'a str) -> Result<Vec<Operation<'a>>, BadLine> {
    refuse_further_lines(line, text)?;
    let ends = unquoted(text).filter(|&(_, c)| c == ';').map(|(at, _)| at).chain([text.len()]);
    let mut start = 0;
    let operation = |end: usize| {
        let whole = skip_separators(&text[std::mem::replace(&mut start, end + 1)..end]).trim_end();
        let code_end =
            whole.char_indices().find(|&(at, c)| c.is_whitespace() || opens_string(whole, at));
        let (code, operands) = whole.split_at(code_end.map_or(whole.len(), |(at, _)| at));
        (!whole.is_empty()).then(|| Operation { code, operands: operands.trim() })
    };
    Ok(ends.filter_map(operation).collect())
}

/// Whether the rest of a line, from a semicolon on, is meant as operations. In a game record it may
/// as well be a comment.
pub fn are_meant(text: &str) -> bool {
    // In Othello's suites, `%` starts a comment.
    let text = text.split('%').next().unwrap_or(text);
    let is_number =
        |word: &str| word.trim_matches(['#', ' ']).replace(DASHES, "-").parse::<f64>().is_ok();
    let is_meant = |operation: &Operation<'_>| {
        let (code, operands) = (operation.code.to_lowercase(), operation.operands);
        // Othello's fields are a margin, a move, or both with a colon between them.
        let (mv, margin) = code.split_once(':').unwrap_or((&code, "0"));
        let is_move = matches!(mv.as_bytes(), [b'a'..=b'h', b'1'..=b'8'] | b"pass" | b"pa" | b"ps");
        let is_field = is_number(&code) || (is_move && (is_number(margin) || margin.is_empty()));
        ["bm", "am", "dm", "id"].contains(&&*code)
            || SINGLE.contains(&&*code)
            || (operands.starts_with('"') && is_remark(&code))
            || ((code == "score" || perft_depth(&code).is_some())
                && words(operands).next().is_none_or(is_number))
            || (is_field && (operands.is_empty() || is_number(operands)))
    };
    text[1..].trim_end().ends_with(';')
        || split(text, text).is_ok_and(|all| all.iter().any(is_meant))
}

fn is_remark(code: &str) -> bool {
    REMARKS.contains(&code) || matches!(code.as_bytes(), [b'c' | b'v', b'0'..=b'9'])
}

/// The depth of a perft operation, such as `D3`.
pub fn perft_depth(code: &str) -> Option<u16> {
    code.strip_prefix(['d', 'D'])?.parse().ok()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn lacks_semicolon(line: &str, before: &str) -> BadLine {
    BadLine::at(line, before, "a semicolon is missing before this")
}

impl<'a> Operation<'a> {
    /// The one operand.
    pub fn only(&self, line: &str) -> Result<&'a str, BadLine> {
        let (mut words, code) = (words(self.operands), self.code);
        let missing = || format!("{code} must be followed by its result, and then a semicolon");
        let word = words.next().ok_or_else(|| BadLine::at(line, code, missing()))?;
        words.next().map_or(Ok(word), |extra| Err(lacks_semicolon(line, extra)))
    }

    /// Refuses an operation that has swallowed the next one, which would then go unchecked.
    fn stands_alone(&self, line: &str) -> Result<(), BadLine> {
        let operands = self.operands;
        let has_string = operands.match_indices('"').any(|(at, _)| opens_string(operands, at));
        if has_string && let Some((before, after)) = operands.rsplit_once('"') {
            if !before.contains('"') {
                let quote = &operands[before.len()..];
                return Err(BadLine::at(line, quote, "this quote is not closed"));
            }
            return match after.trim() {
                "" if operands.starts_with('"') => Ok(()),
                "" => Err(lacks_semicolon(line, operands)),
                rest => Err(lacks_semicolon(line, rest)),
            };
        }
        let words: Vec<&str> = words(operands).collect();
        let opens_check = |pair: &&[&str]| {
            CHECKS.iter().any(|code| pair[0].eq_ignore_ascii_case(code))
                || (pair[0].starts_with('D')
                    && perft_depth(pair[0]).is_some()
                    && pair[1].parse::<u64>().is_ok())
        };
        words
            .windows(2)
            .find(opens_check)
            .map_or(Ok(()), |pair| Err(lacks_semicolon(line, pair[0])))
    }

    /// Adds what the operation says to `case`.
    pub fn apply<P: Position>(
        &self,
        case: &mut Case<P>,
        names: &MoveNames<P>,
        line: &'a str,
    ) -> Result<(), BadLine> {
        let Case { position, about } = case;
        self.stands_alone(line)?;
        let code = self.code.to_lowercase();
        let expected = &mut about.expected;
        let mut score =
            |text, scale| read_score(line, text, scale).map(|score| expected.score = Some(score));
        match code.as_str() {
            "id" => {
                let quoted = self.operands.strip_prefix('"').and_then(|id| id.strip_suffix('"'));
                let id = quoted.unwrap_or(self.operands);
                about.id = Some(id.replace("\\\"", "\"").replace("\\\\", "\\"));
            }
            "score" => score(self.only(line)?, Scale::ANY_MARGIN)?,
            "dm" => score(self.only(line)?.trim_start_matches('#'), Scale::MovesToMate)?,
            "bm" | "am" => {
                let moves = if code == "bm" { &mut expected.best } else { &mut expected.avoid };
                let mut rest = self.operands;
                while let Some(word) = words(rest).next() {
                    let from_word = skip_separators(rest);
                    rest = &from_word[word.len()..];
                    // Some suites set a check mark apart from its move.
                    if word == "e.p." || word.chars().all(|c| "+#!?".contains(c)) {
                        continue;
                    }
                    if let Some(mate) = word.strip_prefix('#') {
                        score(mate, Scale::MovesToMate)?;
                    } else {
                        let (mv, after) = names.first_move(position, line, from_word)?;
                        moves.push(move_text(&mv));
                        rest = after;
                    }
                }
            }
            code if SINGLE.contains(&code) => drop(self.only(line)?),
            code if is_remark(code) => {}
            code => match perft_depth(code) {
                Some(depth) => {
                    let paths = self.only(line)?.parse().ok().filter(|_| depth <= crate::MAX_PLY);
                    let hint = "expected a depth and a count, such as D3 8902";
                    let paths = paths.ok_or_else(|| BadLine::at(line, self.code, hint))?;
                    expected.perft.push((depth, paths));
                }
                // A word alone is a remark, unless it is a check that has lost its space.
                None if self.operands.is_empty()
                    && !CHECKS.iter().any(|check| code.starts_with(check)) => {}
                None => about.passed_over.push(format!("the operation {:?}", self.code)),
            },
        }
        Ok(())
    }
}
