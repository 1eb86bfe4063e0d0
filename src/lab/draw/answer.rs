//! The answer of a whole search: the pass that it belongs to, its line, and its sentence.

use super::drawing::Drawing;
use super::figure::{Sheet, Side};
use super::words::reach;
use crate::number::Number;
use crate::score::{Bound, Value};

impl Drawing {
    /// The last pass, or in a stopped search the last one that was no deeper than its result.
    pub(super) fn answering_pass(&self) -> Option<usize> {
        let depth = self.conclusion.and_then(|it| it.stopped_at).unwrap_or(u16::MAX);
        let within = self.sheets.iter().rposition(|sheet| sheet.depth() <= depth);
        within.or(self.sheets.len().checked_sub(1))
    }

    /// Whether the search has a principal variation. A move that only earns a bound need not be
    /// the best, and the moves below it are no line at all.
    pub(crate) fn has_line(&self) -> bool {
        self.conclusion.is_none_or(|it| matches!(it.result, Some((_, Bound::Exact))))
    }

    /// Marks `pv` in the answering pass, and in the others their own best lines.
    pub(super) fn mark_lines(&mut self, pv: &[String]) {
        let answering = if self.has_line() { self.answering_pass() } else { None };
        for (pass, sheet) in self.sheets.iter_mut().enumerate() {
            let own = sheet.best_line();
            if Some(pass) == answering {
                sheet.mark_line(pv);
            } else if !own.is_empty() {
                sheet.mark_line(&own);
            }
        }
    }

    /// Why the search has no line, if it has none. `pv` starts with the move that it would play.
    pub(super) fn why_no_line(&self, pv: &[String]) -> Option<String> {
        let sheet = &self.sheets[self.answering_pass()?];
        let Some((_, bound)) = self.conclusion?.result else {
            return Some("There is no principal variation, as no value was found.".into());
        };
        let is_earned = match (bound, sheet.nodes[0].side) {
            (Bound::Exact, _) => return None,
            (Bound::Lower, side) => side == Some(Side::Max),
            (Bound::Upper, side) => side == Some(Side::Min),
        };
        let played = sheet.children(&sheet.nodes[0]).find(|child| Some(&child.mv) == pv.first());
        let why = match played {
            Some(child) if is_earned => format!("{} earns it", child.name("move")),
            _ if is_earned => "the search did not go on to find the value".into(),
            _ => "no move reaches the window, so the best is not known".into(),
        };
        Some(format!("There is no principal variation, as the value is only a bound: {why}."))
    }

    /// The sentence of a last step that gives the answer, unless the only pass ends with just that.
    pub(super) fn answer(&self) -> Option<String> {
        let (conclusion, pass) = (self.conclusion?, self.answering_pass()?);
        let Some(result) = conclusion.result else {
            return Some("The search is stopped before it has found a value.".into());
        };
        let worth = format!("the root is worth {}", self.notation.worth(result));
        if let Some(depth) = conclusion.stopped_at {
            return Some(format!("The search is stopped. Searched {}, {worth}.", reach(depth)));
        }
        if self.sheets[pass].nodes[0].result() == Some(result) {
            return (pass > 0).then(|| format!("The search ends: {worth}."));
        }
        let value = self.notation.worth((result.0, Bound::Exact));
        let passes = [Bound::Lower, Bound::Upper].map(|side| self.pass_that_found(result.0, side));
        Some(match passes {
            [Some(lower), Some(upper)] => format!(
                "The search ends: pass {lower} found at least {value}, and pass {upper} at most {value}, so {worth}."
            ),
            _ => format!("The search ends: by all that is now known, {worth}."),
        })
    }

    /// The number of the latest pass of the last iteration that ended with this bound.
    fn pass_that_found(&self, value: Value<Number>, bound: Bound) -> Option<usize> {
        let depth = self.sheets.last()?.depth();
        let found = |sheet: &Sheet| {
            sheet.depth() == depth && sheet.nodes[0].result() == Some((value, bound))
        };
        Some(self.sheets.iter().rposition(found)? + 1)
    }
}
