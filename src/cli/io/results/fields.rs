//! Makes a row of its cells, also after a spreadsheet has saved them.

use std::cell::RefCell;
use std::collections::HashMap;

use super::row::{Design, Entry, FORMAT, Identity, Kind, MOST_POINTS, Row};
use crate::cli::io::cells::{count, decimal, truth, ungrouped};
use crate::lab::breakdown::{Breakdown, NODE_TYPES, Part};
use crate::lab::trial::Run;

pub type Parsed<T> = Result<T, String>;

/// A row's cells by name, in the form that they have in CSV.
pub struct Fields {
    cells: HashMap<String, String>,
    /// The fields that every format has, and this row lacks.
    pub absent: RefCell<Vec<&'static str>>,
}

pub(super) fn whole<T: TryFrom<u64>>(text: &str) -> Option<T> {
    count(text)?.try_into().ok()
}

pub(super) fn time(text: &str) -> Option<f64> {
    decimal(text).filter(|&seconds| seconds >= 0.0)
}

impl Fields {
    pub fn new(cells: impl Iterator<Item = (String, String)>) -> Self {
        Self { cells: cells.collect(), absent: RefCell::default() }
    }

    /// Every field's name. A column without a heading counts if it holds anything.
    pub(super) fn names(&self) -> Vec<String> {
        let used = self.cells.iter().filter(|(name, text)| !name.is_empty() || !text.is_empty());
        used.map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.cells.contains_key(name)
    }

    /// A field that was added after the first release, and so may well be absent.
    pub(super) fn added(&self, name: &str) -> Option<String> {
        self.cells.get(name).filter(|text| !text.is_empty()).cloned()
    }

    fn added_value<T>(&self, name: &str, read: impl Fn(&str) -> Option<T>) -> Parsed<Option<T>> {
        self.added(name).map(|text| read(&text).ok_or_else(|| cannot_be(name, &text))).transpose()
    }

    fn added_list<T>(&self, name: &'static str, read: fn(&str) -> Option<T>) -> Parsed<Vec<T>> {
        self.added(name).map_or(Ok(Vec::new()), |_| self.list(name, read))
    }

    /// A field that every format has. If the row lacks it, it is empty and noted as absent.
    pub(super) fn text(&self, name: &'static str) -> &str {
        if !self.has(name) {
            self.absent.borrow_mut().push(name);
        }
        self.cells.get(name).map_or("", String::as_str)
    }

    /// A contender's name. If the field is empty, the contender is named by its `place`.
    pub(super) fn name(&self, field: &'static str, place: usize) -> String {
        match self.text(field) {
            "" => format!("contender {place}"),
            name => name.into(),
        }
    }

    fn optional<T>(&self, name: &'static str, read: fn(&str) -> Option<T>) -> Parsed<Option<T>> {
        let text = Some(self.text(name)).filter(|text| !text.is_empty());
        text.map(|text| read(text).ok_or_else(|| cannot_be(name, text))).transpose()
    }

    pub(super) fn required<T>(&self, name: &'static str, read: fn(&str) -> Option<T>) -> Parsed<T> {
        let fault = if self.has(name) { "empty" } else { "missing" };
        self.optional(name, read)?.ok_or_else(|| format!("the field {name} is {fault}"))
    }

    /// A field whose whole column may have been deleted, though not its cell alone.
    pub(super) fn or_default<T: Default>(
        &self,
        name: &'static str,
        read: fn(&str) -> Option<T>,
    ) -> Parsed<T> {
        match self.has(name) {
            true => self.required(name, read),
            false => Ok(self.optional(name, read)?.unwrap_or_default()),
        }
    }

    fn list<T>(&self, name: &'static str, read: fn(&str) -> Option<T>) -> Parsed<Vec<T>> {
        let text = self.text(name);
        // A list of one is a number to a spreadsheet, which may mark its thousands with a fixed space.
        let single =
            ungrouped(text).filter(|_| !text.contains(' ') && text.contains(char::is_whitespace));
        let items = single.as_deref().unwrap_or(text).split_whitespace().map(read);
        items.collect::<Option<_>>().ok_or_else(|| cannot_be(name, text))
    }

    pub fn row(&self) -> Parsed<(Design, Entry)> {
        let format: u64 = self.required("format", whole)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(format!(
                "it is in format {format}, and this release reads formats 1 to {FORMAT}"
            ));
        }
        let (command, values) = (self.text("command"), self.list("sweep_values", decimal)?);
        let sweep_value = self.optional("sweep_value", decimal)?;
        let (identity, point, points) = if format == 1 {
            let point = match sweep_value {
                None if values.is_empty() => Some(0),
                value => values.iter().position(|&listed| Some(listed) == value),
            };
            let point = point.ok_or("sweep_value is not among sweep_values")?;
            let command = self.required("command", |text| Some(Identity::of_command(text)))?;
            (command, point, values.len().max(1))
        } else {
            let identity = self.required("comparison", Identity::read)?;
            (identity, self.required("point", whole)?, self.required("points", whole)?)
        };
        if point >= points || points > MOST_POINTS {
            return Err(format!("there is no point {point} of {points} in a sweep"));
        }
        let sweep_value = values.get(point).copied().or(sweep_value);
        let design = Design {
            kind: Kind::Comparison,
            identity,
            command: command.into(),
            setup: self.added_value("setup", setup)?.unwrap_or_default(),
            parameter: Some(self.text("sweep").to_lowercase()).filter(|name| !name.is_empty()),
            values,
            points,
            trials: self.required("trials", whole)?,
            contenders: self.required("contenders", whole)?,
        };
        let (trial, contender) =
            (self.required("trial", whole)?, self.required("contender", whole)?);
        if trial >= design.trials || contender >= design.contenders {
            let Design { contenders, trials, .. } = design;
            return Err(format!(
                "there is no contender {contender} of {contenders} in trial {trial} of {trials}"
            ));
        }
        let row = Row {
            point,
            sweep_value,
            trial,
            contender,
            name: self.name("name", contender),
            position: self.cells.get("position").cloned(),
            uniform_width: self.optional("uniform_width", whole)?,
            minimal: self.added_value("minimal", leaves)?,
            run: self.run()?,
            behaviour: self.behaviour()?,
        };
        Ok((design, Entry::Run(Box::new(row))))
    }

    pub(super) fn behaviour(&self) -> Parsed<Vec<Identity>> {
        self.added_list("behaviour", Identity::read)
    }

    fn run(&self) -> Parsed<Run> {
        let (depths, totals) =
            (self.list("depths", whole)?, self.list("evaluations_by_depth", whole)?);
        let has_both = ["depths", "evaluations_by_depth"].iter().all(|name| self.has(name));
        if has_both && depths.len() != totals.len() {
            return Err("depths and evaluations_by_depth differ in length".into());
        }
        Ok(Run {
            value: self.text("value").into(),
            best_move: self.added("best_move"),
            may_differ: self.or_default("may_differ", truth)?,
            interrupted: self.or_default("interrupted", truth)?,
            differs: self.or_default("differs", truth)?,
            used_oracle: self.or_default("used_oracle", truth)?,
            evaluations: self.required("evaluations", whole)?,
            ordering_evaluations: self.or_default("ordering_evaluations", whole)?,
            peeks: self.added_value("peeks", whole)?.unwrap_or(0),
            nodes: self.or_default("nodes", whole)?,
            seconds: self.or_default("seconds", time)?,
            cutoffs_by_rank: self.list("cutoffs_by_rank", whole)?,
            progress: depths.into_iter().zip(totals).collect(),
            ordering_progress: self.added_list("ordering_by_depth", whole)?,
            minimal_pass: self.added_value("minimal_pass", leaves)?,
            minimal_estimate: self.added_value("minimal_estimate", leaves)?,
            chose_best: self.added_value("chose_best", truth)?,
            breakdown: self.breakdown()?,
            replay: self.added("replay"),
        })
    }

    fn breakdown(&self) -> Parsed<Option<Breakdown>> {
        let totals = [self.added_value("best_case", leaves)?, self.added_value("passes", leaves)?];
        let ([Some(best_case), Some(passes)], true) = (totals, self.has("parts")) else {
            return Ok(None);
        };
        Ok(Some(Breakdown { parts: self.added_list("parts", part)?, best_case, passes }))
    }
}

fn setup(text: &str) -> Option<Vec<(String, String)>> {
    let nojson::Json::<Vec<[String; 2]>>(lines) = text.parse().ok()?;
    Some(lines.into_iter().map(Into::into).collect())
}

fn leaves(text: &str) -> Option<f64> {
    count(text).map(|count| count as f64).or(decimal(text))
}

fn part(text: &str) -> Option<Part> {
    let mut items = text.split('/');
    let node_type = items.next()?;
    let &(bound, _) = NODE_TYPES.iter().find(|(_, name)| name.eq_ignore_ascii_case(node_type))?;
    let mut part = Part::empty(whole(items.next()?)?, bound);
    for count in part.counts() {
        *count = whole::<u64>(items.next()?)? as f64;
    }
    Some(part)
}

fn cannot_be(name: &str, text: &str) -> String {
    let mut reason = format!("the field {name} cannot be {text:?}");
    if text.contains(['e', 'E']) && decimal(text).is_some_and(|number| number > 1.0) {
        reason += ", which may have lost digits: save the column as whole numbers";
    }
    reason
}
