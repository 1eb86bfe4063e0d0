//! Writes records as JSON Lines or as CSV.

use std::io::{self, Write};

use super::cells::guarded;
use crate::lab::json::Json;

/// Turns records that all have the same fields into text.
pub struct Records {
    as_csv: bool,
    has_heading: bool,
}

impl Records {
    pub fn new(as_csv: bool) -> Self {
        Self { as_csv, has_heading: false }
    }

    /// The next lines of the file. The first record brings CSV's heading with it.
    pub fn text(&mut self, records: impl IntoIterator<Item = Json>) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        for record in records {
            if !self.as_csv {
                writeln!(text, "{record}")?;
                continue;
            }
            let mut cells = Vec::new();
            flatten("", &record, &mut cells);
            let mut writer = csv::Writer::from_writer(&mut text);
            if !std::mem::replace(&mut self.has_heading, true) {
                writer.write_record(cells.iter().map(|cell| &cell.0))?;
            }
            writer.write_record(cells.iter().map(|cell| &cell.1))?;
            writer.flush()?;
        }
        Ok(text)
    }
}

/// `record` with one more field at its end.
pub fn with(mut record: Json, name: &'static str, value: Json) -> Json {
    if let Json::Object(fields) = &mut record {
        fields.push((name.into(), value));
    }
    record
}

/// `record` without some of its fields.
pub fn without(mut record: Json, names: &[&str]) -> Json {
    if let Json::Object(fields) = &mut record {
        fields.retain(|(name, _)| !names.contains(&&**name));
    }
    record
}

/// A value as a cell shows it: text without quotes, and a list with spaces between its items.
pub fn cell_text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) if !items.iter().any(|item| matches!(item, Json::Object(_))) => {
            items.iter().map(cell_text).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

/// Nested names are joined by `_`, but a value of a search is one cell.
fn flatten(name: &str, value: &Json, cells: &mut Vec<(String, String)>) {
    let Json::Object(fields) = value else {
        let first = if let Json::Array(items) = value { items.first() } else { Some(value) };
        let is_text = matches!(first, Some(Json::String(_)));
        let cell = if is_text { guarded(&cell_text(value)) } else { cell_text(value) };
        return cells.push((name.into(), cell));
    };
    match fields.first().map(|(field, inner)| (&**field, inner)) {
        Some(("score", score)) if fields.len() == 1 => cells.push((name.into(), score.to_string())),
        Some((ending @ ("win" | "loss"), plies)) if fields.len() == 1 => {
            cells.push((name.into(), format!("{ending} in {plies}")));
        }
        _ => {
            let prefix = if name.is_empty() { String::new() } else { format!("{name}_") };
            for (field, inner) in fields {
                flatten(&format!("{prefix}{field}"), inner, cells);
            }
        }
    }
}
