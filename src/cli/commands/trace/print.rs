//! Prints a trace: the tree, its steps and its value for people, or one record.

use super::leaves::Leaf;
use crate::Position;
use crate::chance::value_text;
use crate::cli::commands::report::{ORACLE_NOTE, value_json};
use crate::cli::erased::any::{AnyMove, AnyPosition, AnyReport};
use crate::cli::failure::Result;
use crate::cli::formats::move_texts;
use crate::cli::io::output::{Printer, count, grouped};
use crate::lab::draw::{Drawing, LONGEST_LABEL};
use crate::lab::json::json;
use crate::lab::markup::shorten;

/// The most pruned leaves that are listed for a tree that is too large to print.
const MOST_SHOWN: usize = 60;

/// Prints one record. Its steps are written as they come, since together they can be very large.
pub fn record(
    position: &str,
    found: &AnyReport,
    drawing: &Drawing,
    pruned: Option<Vec<Leaf>>,
    printer: &mut Printer,
) -> Result<()> {
    let stats = &found.stats;
    let pruned = pruned.map(|leaves| leaves.iter().map(|leaf| leaf.number).collect::<Vec<_>>());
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
    printer.long_record(record, "steps", |write| {
        drawing.for_each_step(&mut |step| {
            let (path, pruned, depth) = drawing.whereabouts(&step);
            write(json!({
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
    })
}

pub fn for_people(
    root: &AnyPosition,
    found: &AnyReport,
    drawing: &Drawing,
    pruned: Option<Vec<Leaf>>,
    printer: &mut Printer,
) -> Result<()> {
    let stats = &found.stats;
    let value = found.value.map_or("No value was found".into(), |value| {
        let limit = found.bound.in_words();
        let by = if found.pv.is_empty() { "" } else { ", by the line " };
        format!("Value {limit}{}{by}{}", value_text(value), line_text(root, &found.pv))
    });
    let (nodes, evaluations) = (count(stats.nodes, "node"), count(stats.evaluations, "evaluation"));
    let ordering = match stats.ordering_evaluations {
        0 => String::new(),
        more => format!(", and {} for ordering", grouped(more)),
    };
    let (tree, steps) = (drawing.text(), drawing.steps());
    printer.say(format_args!("{tree}\n{steps}\n{value}; {nodes}, {evaluations}{ordering}."))?;
    if let Some(pruned) = pruned {
        printer.say(leaves_text(&pruned, found, drawing))?;
    }
    if stats.used_oracle {
        printer.say(ORACLE_NOTE)?;
    }
    Ok(())
}

/// Each move, or the label of the node that it leads to.
fn line_text(root: &AnyPosition, line: &[AnyMove]) -> String {
    let mut position = root.clone();
    let name = |mv: &AnyMove| {
        position.make(mv);
        position.label().map_or(format!("{mv:?}"), |label| shorten(&label, LONGEST_LABEL))
    };
    line.iter().map(name).collect::<Vec<_>>().join(" ")
}

/// The line that lists the pruned leaves, by the names that they have in the printed tree.
fn leaves_text(leaves: &[Leaf], found: &AnyReport, drawing: &Drawing) -> String {
    // The tree may show further leaves as pruned, which were evaluated at another time.
    let is_repeated = found.stats.re_searches > 0 || found.iterations.len() > 1;
    let which = if is_repeated { ", which no pass or re-search evaluated" } else { "" };
    let name = |Leaf { number, label }: &Leaf| match label {
        Some(label) => shorten(label, LONGEST_LABEL),
        None => format!("#{number}"),
    };
    let most = if drawing.names_leaves() { leaves.len() } else { MOST_SHOWN };
    let names: Vec<String> = leaves.iter().take(most).map(name).collect();
    let mut text = if leaves.is_empty() { "none".into() } else { names.join(", ") };
    if leaves.len() > most {
        text += &format!(" … (--format json lists all {})", grouped(leaves.len() as u64));
    }
    if !drawing.names_leaves() && leaves.iter().any(|leaf| leaf.label.is_none()) {
        text += ". Leaves are numbered in the tree's own order";
    }
    format!("Pruned leaves{which}: {text}.")
}
