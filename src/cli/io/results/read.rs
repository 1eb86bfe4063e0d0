//! Finds the rows of a result file, among its titles, headings and blank lines.

use std::collections::BTreeSet;
use std::io;

use nojson::{JsonValueKind, RawJson, RawJsonValue};

use super::fields::{Fields, Parsed};
use super::games;
use super::row::{Design, Entry};
use crate::cli::io::cells::{DELIMITERS, ends_in_quotes, field_name, filled, split, whole_record};
use crate::cli::io::input::{Input, LONGEST_LINE};
use crate::cli::io::records::cell_text;
use crate::lab::json::{Json, json};

/// Prose this near the top, above the rows, is a title.
const TITLE_LINES: u64 = 10;

pub struct RowReader {
    input: Input,
    /// The names and the delimiter of a CSV file, once its heading has been met.
    heading: Option<(Vec<String>, u8)>,
    /// The latest row, or its first line.
    previous: Option<String>,
    /// Where the latest row starts.
    line_number: u64,
    /// Whether the latest row runs up to the end of the file without an ending, as one cut short does.
    pub is_unfinished: bool,
    /// The names of the latest row's fields.
    pub names: Vec<String>,
    /// The first comment, title or undecodable text, which no row holds.
    pub remark: Option<String>,
    /// The fields that some row lacked.
    pub absent: BTreeSet<&'static str>,
}

impl RowReader {
    pub fn new(input: Input) -> Self {
        Self {
            input,
            heading: None,
            previous: None,
            line_number: 0,
            is_unfinished: false,
            names: Vec::new(),
            remark: None,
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
            let bare = line.trim_matches(|c: char| c.is_whitespace() || ",;|\"\0".contains(c));
            if bare.is_empty() || line.starts_with("sep=") {
                continue;
            }
            self.line_number = self.input.line_number;
            if bare.starts_with('#') || bare.starts_with("```") {
                self.note_remark("a comment");
                continue;
            }
            let is_json = bare.starts_with('{');
            if !is_json && let Some(heading) = read_heading(line) {
                self.heading = Some(heading);
                continue;
            }
            let mut is_cut = !self.input.line_ended;
            let fields = match &self.heading {
                _ if is_json => json_fields(line),
                Some((names, delimiter)) => {
                    let record = whole_record(&mut self.input, line.into(), *delimiter)?;
                    is_cut = !self.input.line_ended
                        || ends_in_quotes(&record, *delimiter) && record.len() < LONGEST_LINE;
                    csv_fields(&record, names, *delimiter)
                }
                None if self.previous.is_none() && self.line_number <= TITLE_LINES => {
                    self.note_remark("a title");
                    continue;
                }
                None => {
                    Err("it is neither a JSON object nor under the heading of a result file".into())
                }
            };
            self.is_unfinished = is_cut && (is_json || self.starts_like_a_row(line));
            if !self.is_unfinished && line.contains(char::REPLACEMENT_CHARACTER) {
                self.note_remark("text that is not UTF-8");
            }
            self.previous = Some(line.into());
            return Ok(Some(fields.and_then(|fields| {
                let row =
                    if games::is_game(&fields) { games::read(&fields)? } else { fields.row()? };
                self.names = fields.names();
                self.absent.extend(fields.absent.into_inner());
                Ok(row)
            })));
        }
        Ok(None)
    }

    fn note_remark(&mut self, what: &str) {
        if self.remark.is_none() {
            self.remark = Some(format!("{} holds {what}", self.place()));
        }
    }

    /// Tells a row of CSV that was cut short from a last line that someone added. Rows start with
    /// the number of their pairing, or all with the same name of a sweep.
    fn starts_like_a_row(&self, line: &str) -> bool {
        let cell = line.split(DELIMITERS.map(char::from)).next().unwrap_or(line);
        let cell = cell.trim_end_matches(char::REPLACEMENT_CHARACTER);
        cell.parse::<u64>().is_ok()
            || self.previous.as_ref().is_none_or(|row| row.starts_with(cell))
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
    // Some programs leave out empty cells at the end, but those up to the format are never all empty.
    let least =
        names.iter().rposition(|name| name == "format" || name == "comparison").unwrap_or(0);
    if cells.len() <= least || filled(&cells) > names.len() {
        return Err(format!("it has {} cells under {} headings", cells.len(), names.len()));
    }
    for (place, name) in names.iter().enumerate() {
        if !name.is_empty() && names[..place].contains(name) {
            return Err(format!("its heading has two columns named {name}"));
        }
    }
    cells.resize(names.len(), String::new());
    Ok(Fields::new(names.iter().cloned().zip(cells)))
}

fn json_fields(line: &str) -> Parsed<Fields> {
    let Some(Json::Object(fields)) = RawJson::parse(line).ok().and_then(|it| to_json(it.value()))
    else {
        return Err("it is not a whole JSON object".into());
    };
    Ok(Fields::new(fields.iter().map(|(name, value)| (field_name(name), cell_text(value)))))
}

/// Floats are spelt as we write them, so that `1.000` is not taken for a spreadsheet's thousand.
fn to_json(value: RawJsonValue) -> Option<Json> {
    let (text, string) = (value.as_raw_str(), |it| String::try_from(it).ok());
    match value.kind() {
        JsonValueKind::Null => Some(Json::Null),
        JsonValueKind::Boolean | JsonValueKind::Integer => Some(Json::Raw(text.into())),
        JsonValueKind::Float => Some(json!(text.parse().ok().filter(|it: &f64| it.is_finite())?)),
        JsonValueKind::String => string(value).map(Json::String),
        JsonValueKind::Array => value.to_array().ok()?.map(to_json).collect(),
        JsonValueKind::Object => {
            let field = |(name, value)| Some((string(name)?.into(), to_json(value)?));
            value.to_object().ok()?.map(field).collect::<Option<_>>().map(Json::Object)
        }
    }
}
