//! A search's report without its types, so that the code that prints it is compiled only once.

use std::fmt::{self, Debug, Display};

use serde_json::{Value as Json, json};

use super::monte_carlo::PARTS_OF_A_WIN;
use crate::chance::value_text;
use crate::games::suite::expected::{Answer, WholeValue};
use crate::games::suite::moves::{move_text, move_texts};
use crate::number::Number;
use crate::text::records::without;
use crate::{Bound, Report, Score, Stats, Stop, Value};

pub const ORACLE_NOTE: &str =
    "The orderer's own work of finding true values is left out of the counts.";

/// A value, and whether it is exact or a bound. `Display` shows both.
pub struct Worth {
    /// The value alone.
    pub text: String,
    pub json: Json,
    whole: WholeValue,
    pub bound: Bound,
}

impl Worth {
    fn of<S: Score>(value: Value<S>, bound: Bound) -> Self {
        let number = value.map(Number::of);
        let whole =
            number.map(|number| if let Number::Whole(whole) = number { Some(whole) } else { None });
        Self { text: value_text(value), json: value_json(number), whole, bound }
    }
}

/// JSON has no infinite number, so that is a text which JavaScript and Python read as one.
pub fn value_json(value: Value<Number>) -> Json {
    match value {
        Value::Win(plies) => json!({ "win": plies }),
        Value::Loss(plies) => json!({ "loss": plies }),
        Value::Score(Number::Whole(score)) => json!({ "score": score }),
        Value::Score(Number::Float(f64::INFINITY)) => json!({ "score": "Infinity" }),
        Value::Score(Number::Float(f64::NEG_INFINITY)) => json!({ "score": "-Infinity" }),
        Value::Score(Number::Float(score)) => json!({ "score": score }),
        Value::Score(Number::Single(score)) => json!({ "score": f64::from(score) }),
    }
}

impl Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.bound {
            Bound::Exact => "",
            Bound::Lower => "≥ ",
            Bound::Upper => "≤ ",
        };
        write!(f, "{sign}{}", self.text)
    }
}

pub struct Line {
    pub worth: Worth,
    /// Never empty.
    pub pv: Vec<String>,
    /// In Monte Carlo search: the move's playouts, and their mean result.
    pub visits: Option<(u64, f64)>,
}

pub struct Iteration {
    pub depth: u16,
    pub best: Line,
    pub stats: Stats,
    pub branching: Option<f64>,
}

/// The fields are those of [`Report`].
pub struct Found {
    pub best_move: Option<String>,
    pub worth: Option<Worth>,
    pub pv: Vec<String>,
    pub depth: u16,
    pub proven: bool,
    pub stop: Stop,
    pub lines: Vec<Line>,
    pub iterations: Vec<Iteration>,
    pub stats: Stats,
    pub seconds: f64,
}

impl Found {
    pub fn of<M: Debug + Eq, S: Score>(report: &Report<M, S>) -> Self {
        let is_monte_carlo = !report.visits.is_empty();
        let worth = |value: Value<S>, bound| match is_monte_carlo {
            true => {
                Worth::of(value.map(|parts| parts.to_f64().unwrap_or(0.0) / PARTS_OF_A_WIN), bound)
            }
            false => Worth::of(value, bound),
        };
        let line = |line: &crate::Line<M, S>| Line {
            worth: worth(line.value, line.bound),
            pv: move_texts(&line.pv),
            visits: report
                .visits
                .iter()
                .find(|it| it.mv == line.pv[0])
                .map(|it| (it.count, it.mean)),
        };
        let iteration = |iteration: &crate::IterationReport<M, S>| Iteration {
            depth: iteration.depth,
            best: line(iteration.best()),
            stats: iteration.stats.clone(),
            branching: iteration.branching,
        };
        Self {
            best_move: report.best_move.as_ref().map(move_text),
            worth: report.value.map(|value| worth(value, report.bound)),
            pv: move_texts(&report.pv),
            depth: report.depth,
            proven: report.proven,
            stop: report.stop,
            lines: report.lines.iter().map(line).collect(),
            iterations: report.iterations.iter().map(iteration).collect(),
            stats: report.stats.clone(),
            seconds: report.elapsed.as_secs_f64(),
        }
    }

    /// What a suite's expectations are held against.
    pub fn answer(&self, weak: bool) -> Answer<'_> {
        Answer {
            value: self.worth.as_ref().map(|worth| worth.whole),
            // Monte Carlo search proves who wins, and not by how much.
            proven: self.proven
                && self.stats.playouts == 0
                && self.worth.as_ref().is_some_and(|worth| worth.bound == Bound::Exact),
            weak,
            best_move: self.best_move.as_ref(),
            moves: self.lines.iter().map(|line| (&line.pv[0], line.worth.whole)).collect(),
        }
    }

    pub fn value_json(&self) -> Option<&Json> {
        self.worth.as_ref().map(|worth| &worth.json)
    }

    pub fn bound_json(&self) -> Option<String> {
        self.worth.as_ref().map(|worth| worth.bound.to_string())
    }

    pub fn lines_json(&self, left_out: &[&str]) -> Json {
        let entry = |Line { worth, pv, visits }: &Line| {
            let (count, mean) = visits.unzip();
            let entry = json!({
                "move": pv[0],
                "value": worth.json,
                "bound": worth.bound.to_string(),
                "pv": pv,
                "visits": count,
                "mean": mean,
            });
            without(entry, if visits.is_some() { &[] } else { &["visits", "mean"] })
        };
        self.lines.iter().map(|line| without(entry(line), left_out)).collect()
    }

    pub fn iterations_json(&self) -> Json {
        let entry = |Iteration { depth, best, stats, branching }: &Iteration| {
            json!({
                "depth": depth,
                "value": best.worth.json,
                "bound": best.worth.bound.to_string(),
                "pv": best.pv,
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
