//! Finds the rows of a result file, among its titles, headings and blank lines.

use std::collections::BTreeSet;
use std::io;

use serde_json::{Map, Value as Json};

use super::fields::{Fields, Parsed};
use super::games;
use super::row::{Design, Entry};
use crate::text::cells::{DELIMITERS, field_name, split};
use crate::text::input::{Input, LONGEST_LINE};
use crate::text::records::cell_text;

/// Prose this near the top, above the rows, is a title.
const TITLE_LINES: u64 = 10;

pub struct RowReader {
    input: Input,
    /// The names and the delimiter of a CSV file, once its heading has been met.
    heading: Option<(Vec<String>, u8)>,
    rows_met: bool,
    /// Where the latest row starts.
    line_number: u64,
    /// Whether that row runs up to the end of the file without an ending, as one cut short does.
    pub is_unfinished: bool,

    /// The fields that some row lacked.
    pub absent: BTreeSet<&'static str>,
}

impl RowReader {
    pub fn new(input: Input) -> Self {
        Self {
            input,
            heading: None,
            rows_met: false,
            line_number: 0,
            is_unfinished: false,

            absent: BTreeSet::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.input.name
    }

    pub fn place(&self) -> String {
        format!("{}, line {}", self.input.name, self.line_number)
    }

    /// The next row, or what is wrong with it.
    pub fn next_row(&mut self) -> io::Result<Option<Parsed<(Design, Entry)>>> {
        while let Some(line) = self.input.read_line()? {
            let line = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\u{1A}']);
            let bare = line.trim_matches(|c: char| {
                c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\0')
            });
            if bare.is_empty() || bare.starts_with('#') || bare.starts_with("```") {
                continue;
            }
            let is_json = bare.starts_with('{');
            if let Some(heading) = Some(line).filter(|_| !is_json).and_then(read_heading) {
                self.heading = Some(heading);
                continue;
            }
            (self.line_number, self.is_unfinished) =
                (self.input.line_number, !self.input.line_ended);
            let fields = match self.heading.clone() {
                _ if is_json => json_fields(line),
                Some((names, delimiter)) => {
                    csv_fields(&self.whole_record(line)?, &names, delimiter)
                }
                None if !self.rows_met && self.line_number <= TITLE_LINES => continue,
                None => {
                    Err("it is neither a JSON object nor under the heading of a result file".into())
                }
            };
            self.rows_met = true;
            return Ok(Some(fields.and_then(|fields| {
                let row = entry(&fields)?;
                self.absent.extend(fields.absent.into_inner());
                Ok(row)
            })));
        }
        Ok(None)
    }

    /// A quoted cell may go on over several lines.
    fn whole_record(&mut self, first_line: &str) -> io::Result<String> {
        let is_odd = |text: &str| text.matches('"').count() % 2 == 1;
        let (mut record, mut is_open) = (first_line.to_string(), is_odd(first_line));
        while is_open && record.len() < LONGEST_LINE {
            let Some(line) = self.input.read_line()? else { break };
            is_open ^= is_odd(&line);
            record = record + "\n" + &line;
        }
        self.is_unfinished = !self.input.line_ended || (is_open && record.len() < LONGEST_LINE);
        Ok(record)
    }
}

fn entry(fields: &Fields) -> Parsed<(Design, Entry)> {
    match games::is_game(fields) {
        true => games::read(fields).map(|(design, row)| (design, Entry::Game(Box::new(row)))),
        false => fields.row().map(|(design, row)| (design, Entry::Run(Box::new(row)))),
    }
}

fn read_heading(line: &str) -> Option<(Vec<String>, u8)> {
    /// The columns of a comparison, and those of a match.
    const ESSENTIAL: [[&str; 3]; 2] =
        [["trial", "contender", "evaluations"], ["pairing", "game", "points"]];
    let lower_case = line.to_lowercase();
    if !ESSENTIAL.iter().any(|wanted| wanted.iter().all(|name| lower_case.contains(name))) {
        return None;
    }
    let names =
        |delimiter| split(line, delimiter).iter().map(|name| field_name(name)).collect::<Vec<_>>();
    let mut candidates = DELIMITERS.into_iter().map(|delimiter| (names(delimiter), delimiter));
    candidates.find(|(names, _)| {
        ESSENTIAL.iter().any(|all| all.iter().all(|wanted| names.iter().any(|name| name == wanted)))
    })
}

fn csv_fields(record: &str, names: &[String], delimiter: u8) -> Parsed<Fields> {
    let mut cells = split(record, delimiter);
    let length = |cells: &[String]| {
        cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    };
    // Some programs leave out empty cells at the end, but those up to the format are never all empty.
    let least =
        names.iter().rposition(|name| name == "format" || name == "comparison").unwrap_or(0);
    if cells.len() <= least || length(&cells) > names.len() {
        return Err(format!("it has {} cells under {} headings", cells.len(), names.len()));
    }
    if let Some(twice) = names
        .iter()
        .enumerate()
        .find(|(place, name)| !name.is_empty() && names[..*place].contains(name))
    {
        return Err(format!("its heading has two columns named {}", twice.1));
    }
    cells.resize(names.len(), String::new());
    Ok(Fields::new(names.iter().cloned().zip(cells)))
}

fn json_fields(line: &str) -> Parsed<Fields> {
    let object: Map<String, Json> =
        serde_json::from_str(line).map_err(|_| "it is not a whole JSON object")?;
    Ok(Fields::new(object.iter().map(|(name, value)| (field_name(name), cell_text(value)))))
}
