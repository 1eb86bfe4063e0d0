//! Results on standard output, in three formats, and messages on standard error.

use std::fmt::{Debug, Display};
use std::io::{self, Write};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plyward::{Score, Value};
use serde_json::{Value as Json, json};

use crate::failure::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Table,
    /// One object on each line
    Json,
    /// A heading, then one row for each result
    Csv,
}

/// Writes a message. If nobody is listening, that is no reason to stop.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar on standard error, which shows only on a terminal. With no length, it is a spinner.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    let template =
        if length.is_some() { "{bar:40} {percent}% {msg} ({eta} left)" } else { "{spinner} {msg}" };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Writes one record after another, each at once.
pub struct Printer<W = io::Stdout> {
    pub format: Format,
    sink: W,
    has_heading: bool,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self::to(io::stdout(), format)
    }
}

impl<W: Write> Printer<W> {
    pub fn to(sink: W, format: Format) -> Self {
        Self { format, sink, has_heading: false }
    }

    pub fn is_for_people(&self) -> bool {
        self.format == Format::Table
    }

    /// Writes text for people. In the other formats it is a message, to keep the results clean.
    pub fn say(&mut self, text: impl Display) -> Result<()> {
        if self.is_for_people() {
            writeln!(self.sink, "{text}")?;
        } else {
            tell(text);
        }
        Ok(())
    }

    /// Writes records as JSON or CSV, in one piece. All must have the same fields.
    pub fn records(&mut self, records: impl IntoIterator<Item = Json>) -> io::Result<()> {
        let mut text = Vec::new();
        for record in records {
            if self.format != Format::Csv {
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
        self.sink.write_all(&text)?;
        self.sink.flush()
    }

    /// Writes aligned columns. `alignment` has an `l` or an `r` for each.
    pub fn table(&mut self, alignment: &str, rows: &[Vec<String>]) -> Result<()> {
        let width = |column: usize| {
            rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
        };
        let columns: Vec<(char, usize)> =
            alignment.chars().enumerate().map(|(column, side)| (side, width(column))).collect();
        for row in rows {
            let pad = |(cell, &(side, width)): (&String, &(char, usize))| {
                if side == 'l' { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            };
            self.say(row.iter().zip(&columns).map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

pub(crate) use row;

/// The first characters that make a spreadsheet run a cell, and the one that we put before them.
pub const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

fn flatten(name: &str, value: &Json, cells: &mut Vec<(String, String)>) {
    let is_value = |field: &String| ["score", "win", "loss"].contains(&field.as_str());
    let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let cell = match value {
        Json::Null => String::new(),
        Json::String(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
        Json::Array(items) if !items.iter().any(Json::is_object) => {
            items.iter().map(plain).collect::<Vec<_>>().join(" ")
        }
        Json::Object(fields) => {
            match fields.iter().next().filter(|(field, _)| fields.len() == 1 && is_value(field)) {
                Some((field, number)) if field == "score" => number.to_string(),
                Some((field, plies)) => format!("{field} in {plies}"),
                None => {
                    let prefix = if name.is_empty() { String::new() } else { format!("{name}_") };
                    return fields.iter().for_each(|(field, value)| {
                        flatten(&format!("{prefix}{field}"), value, cells)
                    });
                }
            }
        }
        other => plain(other),
    };
    cells.push((name.into(), cell));
}

pub fn value_json<S: Score>(value: Value<S>) -> Json {
    match value {
        Value::Win(plies) => json!({ "win": plies }),
        Value::Loss(plies) => json!({ "loss": plies }),
        Value::Score(score) => {
            match score.to_i64().filter(|&whole| S::from(whole) == Some(score)) {
                Some(whole) => json!({ "score": whole }),
                None => json!({ "score": score.to_f64() }),
            }
        }
    }
}

pub fn move_text(mv: &impl Debug) -> String {
    format!("{mv:?}")
}

pub fn move_texts(moves: &[impl Debug]) -> Vec<String> {
    moves.iter().map(move_text).collect()
}

/// A whole number with its thousands marked.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let marked = digits.char_indices().map(|(place, digit)| match (digits.len() - place) % 3 {
        0 if place > 0 => format!(",{digit}"),
        _ => digit.to_string(),
    });
    marked.collect()
}

pub fn or_dash(cell: Option<impl Display>) -> String {
    cell.map_or("-".into(), |cell| cell.to_string())
}

/// "1 trial", "2 trials".
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
