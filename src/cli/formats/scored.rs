//! Lines of the form `POSITION SCORE`, as in Pascal Pons's suites for Connect Four.

use super::case::{BadLine, Read, is_start, parsed, read_score};
use super::expected::Scale;
use crate::cli::io::cells::decimal;
use crate::games::notation::ParseError;

/// Reads a line, in which the score may be left out.
pub fn read<P>(
    line: &str,
    commas_in_position: bool,
    read_position: impl Fn(&str) -> Read<P>,
    scale: fn(&P) -> Scale,
) -> Read<P> {
    let is_delimiter = |c: char| matches!(c, ';' | '|') || (c == ',' && !commas_in_position);
    // With semicolons or tabs between the fields, a comma is a decimal one.
    let has_decimal_comma = line.contains([';', '\t']) && line.trim_end_matches('0').ends_with(',');
    let line = if has_decimal_comma { line.trim_end_matches('0') } else { line };
    let separates = |c: char| c.is_whitespace() || c == '"' || is_delimiter(c);
    let mut fields = line.split(separates).filter(|field| !field.is_empty());
    let (text, score) = (fields.next().unwrap_or(line), fields.next());
    if score.is_none() && line.trim_start_matches([' ', '"']).starts_with(is_delimiter) {
        let reason = "the first cell is empty, so this may be a position or a score; a heading such as moves,score would tell";
        return Err(BadLine::at(line, text, reason));
    }
    let mut case = read_position(text).map_err(|bad| bad.within(line, text))?;
    if let Some(score) = score {
        case.about.expected.score = Some(read_score(line, score, scale(&case.position))?);
    }
    let reason = "a line holds a position without spaces, and at most a score";
    fields.next().map_or(Ok(case), |extra| Err(BadLine::at(line, extra, reason)))
}

/// Reads moves that are digits run together, which a spreadsheet will have taken for a number.
pub fn read_digits<P>(text: &str, play: impl Fn(&str) -> Result<P, ParseError>) -> Read<P> {
    let digits =
        if is_start(text) { "" } else { text.trim_end().strip_suffix(".0").unwrap_or(text) };
    if let Some((mantissa, exponent)) = digits.trim().split_once(['e', 'E'])
        && decimal(digits.trim()).is_some()
    {
        // A spreadsheet keeps 15 digits, and no move is 0.
        let whole = mantissa.replace(['.', ','], "");
        let whole = whole.trim_end_matches('0');
        if whole.len() <= 15 && exponent.parse() == Ok(whole.len() as i32 - 1) {
            return parsed(whole, play(whole));
        }
        let reason = "a spreadsheet has rounded these moves as if they were a number: save the column as text";
        return Err(BadLine::at(text, text, reason));
    }
    parsed(digits, play(digits))
}
