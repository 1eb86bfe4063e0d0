//! The parts of a search's report, as JSON and for people.

use crate::chance::value_text;
use crate::cli::erased::any::{AnyMove, AnyReport};
use crate::cli::formats::{move_text, move_texts};
use crate::cli::io::records::{with, without};
use crate::lab::json::{Json, json};
use crate::number::Number;
use crate::{Bound, IterationReport, Line, Value, Visits};

pub const ORACLE_NOTE: &str =
    "The orderer's own work of finding true values is left out of the counts.";

/// JSON has no infinite number, so that is a text which JavaScript and Python read as one.
pub fn value_json(value: Value<Number>) -> Json {
    match value {
        Value::Win(plies) => json!({ "win": plies }),
        Value::Loss(plies) => json!({ "loss": plies }),
        Value::Score(Number::Whole(score)) => json!({ "score": score }),
        Value::Score(Number::Float(f64::INFINITY)) => json!({ "score": "Infinity" }),
        Value::Score(Number::Float(f64::NEG_INFINITY)) => json!({ "score": "-Infinity" }),
        Value::Score(Number::Float(score)) => json!({ "score": score }),
    }
}

/// A column for [`table`](crate::lab::blocks::table), with a cell for each item.
pub fn column<T>(
    heading: &str,
    items: &[T],
    cell: impl FnMut(&T) -> String,
) -> (String, Vec<Option<String>>) {
    (heading.into(), items.iter().map(cell).map(Some).collect())
}

impl AnyReport {
    /// A value of the report for people, with a sign before it if it is a bound.
    pub(crate) fn show(&self, value: Value<Number>, bound: Bound) -> String {
        let sign = match bound {
            Bound::Exact => "",
            Bound::Lower => "≥ ",
            Bound::Upper => "≤ ",
        };
        match value {
            // Further digits of a mean over playouts are noise.
            Value::Score(Number::Float(mean)) if !self.visits.is_empty() => {
                format!("{sign}{}", (mean * 1000.0).round() / 1000.0 + 0.0)
            }
            _ => format!("{sign}{}", value_text(value)),
        }
    }

    pub(crate) fn visits_of(&self, mv: &AnyMove) -> Option<&Visits<AnyMove>> {
        self.visits.iter().find(|visits| visits.mv == *mv)
    }

    pub(crate) fn bound_json(&self) -> Option<String> {
        self.value.map(|_| self.bound.to_string())
    }

    pub(crate) fn lines_json(&self, left_out: &[&str]) -> Json {
        let entry = |Line { value, bound, pv }: &Line<AnyMove, Number>| {
            let mut entry = json!({ "move": move_text(&pv[0]), "value": value_json(*value), "bound": bound.to_string(), "pv": move_texts(pv) });
            if let Some(visits) = self.visits_of(&pv[0]) {
                entry = with(entry, "visits", json!(visits.count));
                entry = with(entry, "mean", json!(visits.mean));
            }
            without(entry, left_out)
        };
        self.lines.iter().map(entry).collect()
    }

    pub(crate) fn iterations_json(&self) -> Json {
        let entry = |iteration: &IterationReport<AnyMove, Number>| {
            let IterationReport { depth, lines, stats, branching, .. } = iteration;
            json!({
                "depth": depth,
                "value": value_json(lines[0].value),
                "bound": lines[0].bound.to_string(),
                "pv": move_texts(&lines[0].pv),
                "evaluations": stats.evaluations,
                "ordering_evaluations": stats.ordering_evaluations,
                "nodes": stats.nodes,
                "cutoffs": stats.cutoffs(),
                "first_move_cutoff_rate": stats.first_move_cutoff_rate(),
                "table_hits": stats.table_hits,
                "re_searches": stats.re_searches,
                "branching": branching,
                "peeks": stats.peeks,
                "reductions": stats.reductions,
                "extensions": stats.extensions,
                "skipped_moves": stats.skipped_moves,
                "settled_nodes": stats.settled_nodes,
            })
        };
        self.iterations.iter().map(entry).collect()
    }
}
