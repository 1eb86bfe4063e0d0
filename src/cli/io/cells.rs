//! The cells of a line of CSV, and the numbers in them, in any spreadsheet's dialect.

use std::io;

use super::input::{Input, LONGEST_LINE};
pub use crate::setup::numbers::ungrouped;

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The first characters that make a spreadsheet run a cell, and the one that we put before them.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Text in a form that a spreadsheet will not run.
pub fn guarded(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// The cells of one record, without quotes, padding or the mark that [`guarded`] adds.
pub fn split(line: &str, delimiter: u8) -> Vec<String> {
    let line = without_padding(line, delimiter.into());
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .buffer_capacity(line.len() + 1)
        .delimiter(delimiter)
        .from_reader(line.as_bytes());
    let unguarded = |cell: &str| {
        let cell = cell.trim();
        let text = cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA_STARTS));
        text.unwrap_or(cell).into()
    };
    let record = reader.records().next().and_then(Result::ok);
    record.map_or(Vec::new(), |record| record.iter().map(unguarded).collect())
}

/// How many cells there are, without the empty ones at the end.
pub fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether `text` ends inside a quoted cell. A quote that does not start its cell is only text.
pub fn ends_in_quotes(text: &str, delimiter: u8) -> bool {
    let (mut is_open, mut may_open) = (false, true);
    for c in text.chars() {
        if c == '"' && (is_open || may_open) {
            // A quote straight after the closing one is an escaped quote, and so opens again.
            is_open = !is_open;
            may_open = true;
        } else if !is_open {
            may_open = c == char::from(delimiter) || (may_open && c.is_whitespace());
        }
    }
    is_open
}

/// `record` with the further lines over which a quoted cell goes on.
pub fn whole_record(input: &mut Input, mut record: String, delimiter: u8) -> io::Result<String> {
    let mut is_open = ends_in_quotes(&record, delimiter);
    while is_open
        && record.len() < LONGEST_LINE
        && let Some(line) = input.read_line()?
    {
        is_open = ends_in_quotes(&format!("\"{line}"), delimiter);
        record = record + "\n" + &line;
    }
    Ok(record)
}

/// A quote opens a cell only as its first character, so spaces before one have to go.
fn without_padding(line: &str, delimiter: char) -> String {
    let (mut quoted, mut at_start) = (false, true);
    let kept = line.chars().filter(|&c| {
        if at_start && c != delimiter && c.is_whitespace() {
            return false;
        }
        quoted ^= c == '"';
        at_start = c == delimiter && !quoted;
        true
    });
    kept.collect()
}

/// A heading in the form of a field's name: `Best Move` is `best_move`.
pub fn field_name(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect::<Vec<_>>().join("_")
}

/// A finite number, with a decimal point or a decimal comma, and perhaps with its thousands marked.
pub fn decimal(text: &str) -> Option<f64> {
    let text = text.replace(['−', '–'], "-");
    let marks: Vec<(usize, &str)> = text.match_indices(['.', ',']).collect();
    let (whole, fraction) = match marks[..] {
        [.., (_, before), (_, last)] if before == last => (&text[..], "0"),
        [.., (at, _)] => (&text[..at], &text[at + 1..]),
        [] => return ungrouped(&text).unwrap_or(text).parse().ok().filter(|n: &f64| n.is_finite()),
    };
    let number = format!("{}.{fraction}", ungrouped(whole).as_deref().unwrap_or(whole));
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A count, as in `1234`, `1,234`, `1 234` or `1234,00`. One that has lost digits, as `1,23E+11` may
/// have, is none.
pub fn count(text: &str) -> Option<u64> {
    if let Ok(exact) = ungrouped(text).as_deref().unwrap_or(text).parse() {
        return Some(exact);
    }
    let number = decimal(text).filter(|number| number.fract() == 0.0 && *number >= 0.0)?;
    let digits = text.split(['e', 'E']).next()?.matches(|c: char| c.is_ascii_digit()).count();
    (number < 10f64.powi(digits.min(15) as i32)).then_some(number as u64)
}

/// A truth value. Spreadsheets write these in the language of their user.
pub fn truth(text: &str) -> Option<bool> {
    const TRUE: &str = "true 1 yes y t wahr vrai verdadero verdadeiro vero waar sant sann sand tosi \
        prawda pravda igaz doğru истина";
    const FALSE: &str = "false 0 no n f falsch faux falso onwaar falskt usann falsk epätosi fałsz \
        nepravda hamis yanlış yanliş ложь";
    let text = text.to_lowercase();
    let is_among = |words: &str| words.split(' ').any(|word| word == text);
    let number = || count(&text).filter(|&number| number <= 1).map(|number| number == 1);
    if is_among(TRUE) || is_among(FALSE) { Some(is_among(TRUE)) } else { number() }
}
