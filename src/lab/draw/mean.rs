//! The arithmetic of a chance node, written out.

use super::figure::Sheet;
use super::words::{self, LONGEST_LIST, Notation};
use crate::number::Number;
use crate::score::{Bound, Value};

/// Sums that differ by less than this share of their terms are the same but for rounding.
const TOLERANCE: f64 = 1e-6;

/// The terms of a mean: each a probability and a value.
pub(super) struct Mean {
    terms: Vec<(f64, f64)>,
    /// The utility that stands in for the outcomes of which nothing is known, if there are any.
    pub assumed: Option<f64>,
}

impl Mean {
    /// The terms that give a chance node its result. `None` if its outcomes do not add up to that,
    /// as when they are not shown or the evaluator's bounds had a say.
    pub fn of(sheet: &Sheet, node: usize, utilities: Option<[f64; 2]>) -> Option<Self> {
        let (value, bound) = sheet.nodes[node].result()?;
        let extreme = match bound {
            Bound::Exact => None,
            Bound::Lower => utilities.map(|[least, _]| least),
            Bound::Upper => utilities.map(|[_, most]| most),
        };
        let mut mean = Self { terms: Vec::new(), assumed: None };
        let children = sheet.children_by_place(node);
        for searches in children.chunk_by(|&a, &b| sheet.nodes[a].mv == sheet.nodes[b].mv) {
            let mut results = searches.iter().filter_map(|&child| sheet.nodes[child].result());
            let known = results.rfind(|&(_, side)| side == bound || side == Bound::Exact);
            let probability = sheet.nodes[searches[0]].probability?;
            match known {
                Some((value, _)) => mean.terms.push((probability, score(value)?)),
                None => mean.assume(probability, extreme?),
            }
        }
        // Star2 passes over an outcome that it cannot probe.
        let rest = 1.0 - mean.terms.iter().map(|(probability, _)| probability).sum::<f64>();
        if rest > TOLERANCE {
            mean.assume(rest, extreme?);
        }
        let products = || mean.terms.iter().map(|(probability, value)| probability * value);
        let error = (products().sum::<f64>() - score(value)?).abs();
        (error <= TOLERANCE * products().map(f64::abs).sum::<f64>()).then_some(mean)
    }

    fn assume(&mut self, probability: f64, extreme: f64) {
        self.terms.push((probability, extreme));
        self.assumed = Some(extreme);
    }

    /// The sum written out, such as `0.9×3 + 0.1×(-10)`.
    pub fn text(&self, notation: Notation) -> String {
        let term = |&(probability, value): &(f64, f64)| {
            let (odds, text) = (words::odds(probability), notation.score(value));
            if value < 0.0 { format!("{odds}×({text})") } else { format!("{odds}×{text}") }
        };
        let mut terms: Vec<String> = self.terms.iter().take(LONGEST_LIST).map(term).collect();
        if self.terms.len() > LONGEST_LIST {
            terms.push("…".into());
        }
        terms.join(" + ")
    }
}

fn score(value: Value<Number>) -> Option<f64> {
    if let Value::Score(score) = value { Some(score.float()) } else { None }
}
