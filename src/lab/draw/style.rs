//! How a node looks and what is written at it, in every kind of picture.

use super::drawing::Drawing;
use super::figure::{Figure, Side};
use super::marks::{Colour, GREEN, INK, PALE, Pen, WHITE};
use super::words::ordinal;
use crate::score::Value;

impl Drawing {
    /// The first line of a picture's key: which shape is which side, and whose the values are.
    pub(super) fn legend(&self) -> String {
        let names = self.sides().map(|sides| sides.map(|name| format!(" ({name})")));
        let [max, min] = names.unwrap_or_default();
        format!("▲ is MAX{max} and ▼ is MIN{min}. Values are MAX's.")
    }

    /// How to read a picture.
    pub(super) fn key(&self) -> Vec<String> {
        let mut values = self.nodes().filter_map(|it| it.result().map(|it| it.0).or(it.given));
        let has_wins = values.any(|value| matches!(value, Value::Win(_) | Value::Loss(_)));
        let has_line = self.nodes().any(|node| node.on_pv);
        let has_turns = self.nodes().any(|node| node.turn.is_some());
        let has_moved = self.nodes().any(|node| node.moved_from.is_some());
        let notes = [
            (true, &*self.legend()),
            (self.shows_numbers(), "#1, #2 and so on number the leaves."),
            (has_line, "Green is the principal variation, and grey was not searched."),
            (!has_line && !self.is_exercise, "Grey was not searched."),
            (has_wins, "W3 is a win for MAX in 3 plies from the root, and L3 a loss."),
            (has_turns, "1st, 2nd and so on give the order in which moves were tried."),
            (has_moved, "Purple moves come earlier than they did last time."),
        ];
        let notes = notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.into());
        notes.chain(self.notes()).collect()
    }

    pub(super) fn is_grey(&self, node: &Figure) -> bool {
        node.visit.is_none() && !self.is_exercise
    }

    /// The pen of a node's outline, and of the edge that leads to it.
    pub(super) fn pen(&self, node: &Figure) -> Pen {
        match node.on_pv {
            true => Pen { colour: GREEN, width: 2.5, is_dashed: false },
            false if self.is_grey(node) => Pen { colour: PALE, width: 1.0, is_dashed: true },
            false => Pen { colour: INK, width: 1.0, is_dashed: false },
        }
    }

    pub(super) fn fill(&self, node: &Figure) -> Colour {
        match node.side {
            _ if self.is_grey(node) => "F4F4F4",
            _ if node.is_leaf || self.is_exercise => WHITE,
            Some(Side::Max) => "CFE5F7",
            Some(Side::Min) => "FCDFC6",
            _ => "E6E6E6",
        }
    }

    /// What stands on the edge to a node.
    pub(super) fn edge_text(&self, node: &Figure) -> Option<String> {
        let mv = (!self.is_given_tree).then(|| node.mv.clone());
        let turn = node.turn.or(node.moved_from.and(node.place)).filter(|_| node.visit.is_some());
        let words: Vec<String> =
            [mv, node.odds(), turn.map(ordinal)].into_iter().flatten().collect();
        (node.parent.is_some() && !words.is_empty()).then(|| words.join(" "))
    }

    /// A node's value, as far as it is known.
    pub(super) fn value_text(&self, node: &Figure) -> Option<String> {
        let notation = self.notation.brief();
        match node.result() {
            Some(result) => Some(notation.result(result, "").replace(' ', "")),
            None if node.is_leaf => node.given.map(|given| notation.value(given)),
            None if self.is_exercise => {
                node.given.map(|given| format!("≈{}", notation.value(given)))
            }
            None => None,
        }
    }

    /// α and β, each with what it had become when the node was left.
    pub(super) fn window_texts(&self, node: &Figure) -> Vec<String> {
        let Some((first, last)) = node.windows() else { return Vec::new() };
        let [first, last] = [first, last].map(|window| self.notation.brief().ends(window));
        let text = |name: &str, end: usize| match (&first[end], &last[end]) {
            (first, last) if first == last => format!("{name}={first}"),
            (first, last) => format!("{name}={first}→{last}"),
        };
        vec![text("α", 0), text("β", 1)]
    }
}
