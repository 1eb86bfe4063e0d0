//! Reads result files, also after a spreadsheet has saved them.

use std::collections::HashMap;
use std::str::FromStr;

use plyward::lab::Run;
use serde_json::Value as Json;

use super::{Design, Row, VERSION};
use crate::failure::Result;
use crate::input::Input;
use crate::output::FORMULA_STARTS;

type Parsed<T> = std::result::Result<T, String>;

pub struct RowReader {
    input: Input,
    /// The names and the delimiter of a CSV file, once its heading has been met.
    heading: Option<(Vec<String>, u8)>,
    rows_met: bool,
}

impl RowReader {
    pub fn new(input: Input) -> Self {
        Self { input, heading: None, rows_met: false }
    }

    pub fn place(&self) -> String {
        format!("{}, line {}", self.input.name, self.input.line_number)
    }

    /// The next row, or what is wrong with it.
    pub fn next_row(&mut self) -> Result<Option<Parsed<Row>>> {
        while let Some(line) = self.input.read_line()? {
            let line = line.trim_start_matches('\u{FEFF}');
            let bare = line.trim_matches(|c: char| {
                c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\0' | '\u{1A}')
            });
            if bare.is_empty() || bare.starts_with('#') {
                continue;
            }
            if let Some(heading) = read_heading(line).filter(|_| !bare.starts_with('{')) {
                self.heading = Some(heading);
                continue;
            }
            let fields = match &self.heading {
                _ if bare.starts_with('{') => json_fields(line),
                Some((names, delimiter)) => csv_fields(line, names, *delimiter),
                // Prose above the rows is a title.
                None if !self.rows_met && self.input.line_number <= 10 => continue,
                None => {
                    Err("it is neither a JSON object nor under the heading of a result file".into())
                }
            };
            self.rows_met = true;
            return Ok(Some(fields.and_then(|fields| fields.row())));
        }
        Ok(None)
    }
}

fn split(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader
        .records()
        .next()
        .and_then(|record| record.ok())
        .map_or(Vec::new(), |record| record.iter().map(String::from).collect())
}

fn read_heading(line: &str) -> Option<(Vec<String>, u8)> {
    let line = Some(line.to_lowercase()).filter(|line| line.contains("evaluations_by_depth"))?;
    let candidates =
        [b',', b';', b'\t', b'|'].into_iter().map(|delimiter| (split(&line, delimiter), delimiter));
    candidates
        .into_iter()
        .find(|(names, _)| names.iter().any(|name| name == "evaluations_by_depth"))
}

/// A row's cells by name, in the form that they have in CSV.
struct Fields(HashMap<String, String>);

fn csv_fields(line: &str, names: &[String], delimiter: u8) -> Parsed<Fields> {
    let cells = split(line, delimiter);
    let length = |cells: &[String]| {
        cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    };
    if cells.len() < length(names) || length(&cells) > names.len() {
        return Err(format!("it has {} cells under {} headings", cells.len(), names.len()));
    }
    let unguarded = |cell: String| {
        cell.strip_prefix('\'')
            .filter(|text| text.starts_with(FORMULA_STARTS))
            .map_or(cell.clone(), String::from)
    };
    Ok(Fields(names.iter().cloned().zip(cells.into_iter().map(unguarded)).collect()))
}

fn json_fields(line: &str) -> Parsed<Fields> {
    let object: serde_json::Map<String, Json> = serde_json::from_str(line.trim())
        .map_err(|error| format!("at column {}, it is not a whole JSON object", error.column()))?;
    let cell = |value: Json| match value {
        Json::Null => String::new(),
        Json::String(text) => text,
        Json::Array(items) => items.iter().map(Json::to_string).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    };
    Ok(Fields(object.into_iter().map(|(name, value)| (name.to_lowercase(), cell(value))).collect()))
}

impl Fields {
    fn text(&self, name: &str) -> Parsed<&str> {
        self.0.get(name).map(String::as_str).ok_or(format!("the field {name} is missing"))
    }

    fn list<T: FromStr>(&self, name: &str) -> Parsed<Vec<T>> {
        let text = self.text(name)?;
        let read = |word: &str| {
            // NaN and infinity would parse as floats.
            let finite = word.parse::<f64>().map_or(true, f64::is_finite);
            word.to_lowercase().trim_end_matches(".0").parse().ok().filter(|_| finite)
        };
        let items = text.split_whitespace().map(read).collect::<Option<Vec<T>>>();
        items.ok_or(format!("the field {name} cannot be {text:?}"))
    }

    fn optional<T: FromStr>(&self, name: &str) -> Parsed<Option<T>> {
        let mut items = self.list(name)?;
        if items.len() > 1 {
            Err(format!("the field {name} must hold one value, without spaces"))
        } else {
            Ok(items.pop())
        }
    }

    fn one<T: FromStr>(&self, name: &str) -> Parsed<T> {
        self.optional(name)?.ok_or(format!("the field {name} is empty"))
    }

    fn row(&self) -> Parsed<Row> {
        let version: u64 = self.one("format")?;
        if version != VERSION {
            return Err(format!(
                "it is in format {version}, and this release reads format {VERSION}"
            ));
        }
        let design = Design {
            command: self.text("command")?.into(),
            parameter: Some(self.text("sweep")?.to_lowercase()).filter(|name| !name.is_empty()),
            values: self.list("sweep_values")?,
            trials: self.one("trials")?,
        };
        let point = match self.optional::<f64>("sweep_value")? {
            None if design.values.is_empty() => 0,
            value => design
                .values
                .iter()
                .position(|&listed| Some(listed) == value)
                .ok_or("sweep_value is not among sweep_values")?,
        };
        let (trial, contender, contenders) =
            (self.one("trial")?, self.one("contender")?, self.one("contenders")?);
        if trial >= design.trials || contender >= contenders {
            return Err(format!(
                "there is no contender {contender} of {contenders} in trial {trial} of {}",
                design.trials
            ));
        }
        let (name, uniform_width) = (self.text("name")?.into(), self.optional("uniform_width")?);
        Ok(Row {
            design,
            point,
            trial,
            contenders,
            contender,
            name,
            uniform_width,
            run: self.run()?,
        })
    }

    fn run(&self) -> Parsed<Run> {
        let (depths, totals): (Vec<u16>, Vec<u64>) =
            (self.list("depths")?, self.list("evaluations_by_depth")?);
        if depths.len() != totals.len() {
            return Err("depths and evaluations_by_depth differ in length".into());
        }
        let mut run = Run::default();
        run.value = self.text("value")?.into();
        run.may_differ = self.one("may_differ")?;
        run.interrupted = self.one("interrupted")?;
        run.differs = self.one("differs")?;
        run.used_oracle = self.one("used_oracle")?;
        run.evaluations = self.one("evaluations")?;
        run.ordering_evaluations = self.one("ordering_evaluations")?;
        run.nodes = self.one("nodes")?;
        run.seconds = self.one("seconds")?;
        run.cutoffs_by_rank = self.list("cutoffs_by_rank")?;
        run.progress = depths.into_iter().zip(totals).collect();
        run.minimal = self.optional("minimal")?;
        Ok(run)
    }
}
