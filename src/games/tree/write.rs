//! Writes tree text.

use std::fmt;

use super::lexer::ends_word;
use super::{TextFormat, Tree, TreeNode};
use crate::{Position, Score, chance};

impl TextFormat {
    /// The tree as nested lists, with every estimate, label and probability that it has.
    pub fn display<'a, S: Score>(&self, tree: &'a Tree<S>) -> impl fmt::Display + use<'a, S> {
        Text(*self, tree.root())
    }
}

struct Text<'a, S: Score>(TextFormat, TreeNode<'a, S>);

impl<S: Score> fmt::Display for Text<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(format, node) = *self;
        if let Some(probability) = node.stated_probability() {
            write!(f, "{}@", chance::probability_text(probability))?;
        }
        match node.label() {
            Some(label)
                if label.is_empty()
                    || (label.contains('@') && node.parent().is_some_and(|it| it.is_chance()))
                    || label.contains(ends_word)
                    || label.starts_with(['/', '`']) =>
            {
                write!(f, "\"{}\"=", label.replace('\\', "\\\\").replace('"', "\\\""))?;
            }
            Some(label) => write!(f, "{label}=")?,
            None => {}
        }
        let is_leaf = node.children().len() == 0;
        if let Some(estimate) = node.estimate() {
            let score = format.convert(estimate, node.turns());
            // `Debug` gives large floats an exponent, where `Display` would invent digits.
            let large = score.abs().to_f64().is_some_and(|size| size >= 1e15);
            if large { write!(f, "{score:?}") } else { write!(f, "{score}") }?;
            f.write_str(if is_leaf { "" } else { ":" })?;
        }
        f.write_str(if node.is_chance() { "?" } else { "" })?;
        for (place, child) in node.children().enumerate() {
            f.write_str(if place == 0 { "[" } else { "," })?;
            Self(format, child).fmt(f)?;
        }
        f.write_str(if is_leaf { "" } else { "]" })
    }
}

impl<S: Score> fmt::Display for Tree<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TextFormat::new().display(self).fmt(f)
    }
}
