//! Prints a trace: the tree, its steps and its value for people, or one record.

use serde::ser::{Serialize, SerializeSeq, Serializer};
use serde_json::json;

use crate::chance::value_text;
use crate::cli::failure::Result;
use crate::cli::game::any::AnyReport;
use crate::cli::io::output::{Printer, count};
use crate::cli::io::report::{ORACLE_NOTE, value_json};
use crate::cli::io::suite::moves::{line_text, move_texts};
use crate::lab::draw::Drawing;

/// People are shown this many pruned leaves.
const MOST_SHOWN: usize = 60;

/// Prints one record. Its steps are written as they come, since together they can be very large.
pub fn record(
    position: &str,
    found: &AnyReport,
    drawing: &Drawing,
    pruned: Option<Vec<u64>>,
    printer: &mut Printer,
) -> Result<()> {
    let stats = &found.stats;
    let record = json!({
        "position": position,
        "value": found.value.map(value_json),
        "bound": found.bound_json(),
        "pv": move_texts(&found.pv),
        "pruned_leaves": pruned,
        "nodes": stats.nodes,
        "evaluations": stats.evaluations,
        "ordering_evaluations": stats.ordering_evaluations,
        "used_oracle": stats.used_oracle,
        "peeks": stats.peeks,
    });
    printer.long_record(record, "steps", &Steps(drawing))
}

struct Steps<'a>(&'a Drawing);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        let mut written = Ok(());
        self.0.for_each_step(&mut |step| {
            if written.is_err() {
                return;
            }
            let (path, pruned, depth) = self.0.whereabouts(&step);
            written = list.serialize_element(&json!({
                "event": step.event,
                "path": path,
                "alpha": step.window.0.map(value_json),
                "beta": step.window.1.map(value_json),
                "value": step.value.map(|(value, _)| value_json(value)),
                "bound": step.value.map(|(_, bound)| bound.to_string()),
                "reason": step.reason,
                "pruned": pruned,
                "pass": step.pass + 1,
                "depth": depth,
                "text": step.sentence,
            }));
        });
        written?;
        list.end()
    }
}

pub fn for_people(
    found: &AnyReport,
    drawing: &Drawing,
    pruned: Option<Vec<u64>>,
    printer: &mut Printer,
) -> Result<()> {
    let stats = &found.stats;
    let value = found.value.map_or("No value was found".into(), |value| {
        let limit = found.bound.in_words();
        let by = if found.pv.is_empty() { "" } else { ", by the line " };
        format!("Value {limit}{}{by}{}", value_text(value), line_text(&found.pv))
    });
    let (nodes, evaluations) = (count(stats.nodes, "node"), count(stats.evaluations, "evaluation"));
    let (tree, steps) = (drawing.text(), drawing.steps());
    printer.say(format_args!("{tree}\n{steps}\n{value}; {nodes}, {evaluations}."))?;
    if let Some(pruned) = pruned {
        let shown = match pruned.len() {
            0 => "none".into(),
            1..=MOST_SHOWN => move_texts(&pruned).join(", "),
            all => format!("{} … ({all} in all)", move_texts(&pruned[..MOST_SHOWN]).join(", ")),
        };
        let hint = if pruned.is_empty() { "" } else { " The leaves are numbered from the left." };
        printer.say(format_args!("Pruned leaves: {shown}.{hint}"))?;
    }
    if stats.used_oracle {
        printer.say(ORACLE_NOTE)?;
    }
    Ok(())
}
