//! Draws a [`Trace`] as text, SVG or DOT.
//!
//! ```
//! use plyward::games::tree::{Estimates, Tree};
//! use plyward::lab::draw::Drawing;
//! use plyward::observe::Trace;
//! use plyward::{Limits, Searcher, Settings};
//!
//! let tree: Tree<i32> = "[[3,12],[2,4]]".parse()?;
//! let mut trace = Trace::new(100);
//! let mut searcher = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
//! let report = searcher.observe(&mut tree.root(), &Limits::new(), &mut trace)?;
//! let drawing = Drawing::new(&trace, &report.pv);
//! assert!(drawing.text().contains("2 MIN α=3 β=+∞ ≤ 2"));
//! assert!(drawing.svg().starts_with("<svg") && drawing.dot().starts_with("digraph"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dot;
mod svg;
mod text;

use std::fmt::Debug;

use super::markup::shorten;
use crate::chance::{probability_text, rounded};
use crate::observe::{Shortcut, Trace, TraceNode};
use crate::score::{Bound, Score, Value};

const LONGEST_LABEL: usize = 40;
const CHANCE: &str = "CHANCE";

/// A trace, put into words and ready to be drawn. Values are as the root player, MAX, sees them.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// Each node comes before its children, and they before its next sibling.
    nodes: Vec<Figure>,
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
struct Figure {
    parent: Option<usize>,
    ply: usize,
    is_last_child: bool,
    /// The move that leads here, with its probability if it has one, and the caller's label for the node.
    mv: String,
    label: Option<String>,
    /// "MAX", "MIN" or [`CHANCE`], unless the node was pruned.
    side: Option<&'static str>,
    /// Left out where it plays no part: at a leaf.
    window: Option<String>,
    value: String,
    remark: Option<&'static str>,
    on_pv: bool,
}

impl Drawing {
    /// Draws `trace`, marking the moves of `pv`.
    pub fn new<M: Clone + Eq + Debug, S: Score>(trace: &Trace<M, S>, pv: &[M]) -> Self {
        Self::labelled(trace, pv, |_| None)
    }

    /// Also gives each node the label, if any, that `label` returns for the moves that lead to it.
    pub fn labelled<M: Clone + Eq + Debug, S: Score>(
        trace: &Trace<M, S>,
        pv: &[M],
        label: impl Fn(&[M]) -> Option<String>,
    ) -> Self {
        let (mut nodes, mut path, mut is_cut) = (Vec::<Figure>::new(), Vec::new(), false);
        let has_chance = trace.root().is_some_and(has_chance);
        let mut pending: Vec<_> =
            trace.root().map(|root| (root, None, true, true)).into_iter().collect();
        while let Some((node, parent, is_last_child, on_pv)) = pending.pop() {
            let ply = parent.map_or(0, |parent: usize| nodes[parent].ply + 1);
            path.truncate(ply.saturating_sub(1));
            path.extend(node.last_move().cloned());
            is_cut |= node.is_cut();
            let next = pv.get(ply..).filter(|_| on_pv).and_then(|line| next_on_line(node, line));
            for (place, child) in node.children().rev().enumerate() {
                pending.push((child, Some(nodes.len()), place == 0, next == Some(place)));
            }
            let label = label(&path).map(|label| shorten(&label, LONGEST_LABEL));
            nodes.push(Figure {
                parent,
                ply,
                is_last_child,
                label,
                on_pv,
                ..describe(node, has_chance)
            });
        }

        let mut notes = Vec::new();
        if nodes.is_empty() {
            notes.push("No move was searched.".into());
        }
        if has_chance {
            notes.push(
                "A chance node is worth the mean of its outcomes; the line follows the likeliest."
                    .into(),
            );
        }
        if trace.passes() > 1 {
            notes.push(format!("This is the last of {} passes over the root.", trace.passes()));
        }
        if is_cut {
            let (plies, entered) =
                (nodes.iter().map(|node| node.ply).max().unwrap_or(0), trace.nodes_entered());
            notes.push(format!(
                "The tree is cut at ply {plies}, to {} nodes; the pass entered {entered}.",
                nodes.len()
            ));
        }
        Self { nodes, notes }
    }
}

fn has_chance<M, S: Score>(root: TraceNode<'_, M, S>) -> bool {
    let mut pending = vec![root];
    let mut nodes =
        std::iter::from_fn(|| pending.pop().inspect(|node| pending.extend(node.children())));
    nodes.any(|node| node.is_chance())
}

/// The child with which `line` goes on, counted from the last. Of a move that was searched twice
/// that is the second search, unless only the first one, a probe, went down the line.
fn next_on_line<M: Eq, S: Score>(node: TraceNode<'_, M, S>, line: &[M]) -> Option<usize> {
    let is_searched =
        |child: &TraceNode<'_, M, S>, mv| child.last_move() == mv && !child.is_pruned();
    let searches =
        || node.children().rev().enumerate().filter(|(_, it)| is_searched(it, line.first()));
    let goes_on =
        |child: &TraceNode<'_, M, S>| child.children().any(|it| is_searched(&it, line.get(1)));
    let probe = searches().find(|(_, child)| node.is_chance() && goes_on(child));
    probe.or(searches().next()).map(|(place, _)| place)
}

/// With `rounds`, numbers are cut to six digits, since means have many.
fn describe<M: Debug, S: Score>(node: TraceNode<'_, M, S>, rounds: bool) -> Figure {
    let number = |value: Value<S>| match value {
        Value::Score(score) if rounds => {
            number(Value::Score(rounded(score.to_f64().unwrap_or(0.0))))
        }
        _ => number(value),
    };
    let end = |value: Option<Value<S>>, open: &str| value.map_or(open.into(), number);
    let is_leaf =
        node.is_pruned() || matches!(node.shortcut(), Some(Shortcut::Ending | Shortcut::Horizon));
    let value = match node.result() {
        Some((value, Bound::Exact)) if is_leaf => number(value),
        Some((value, Bound::Exact)) => format!("= {}", number(value)),
        Some((value, Bound::Lower)) => format!("≥ {}", number(value)),
        Some((value, Bound::Upper)) => format!("≤ {}", number(value)),
        None if node.is_pruned() => "pruned".into(),
        None => "unfinished".into(),
    };
    let mv =
        node.last_move().map_or("root".into(), |mv| shorten(&format!("{mv:?}"), LONGEST_LABEL));
    let odds = node.probability().map(|probability| match probability_text(probability) {
        text if text.len() > 9 => format!(" ({})", probability_text(rounded(probability))),
        text => format!(" ({text})"),
    });
    Figure {
        parent: None,
        ply: 0,
        is_last_child: true,
        mv: mv + &odds.unwrap_or_default(),
        label: None,
        side: node.maximises().map(|maximises| match maximises {
            _ if node.is_chance() => CHANCE,
            true => "MAX",
            false => "MIN",
        }),
        window: (!is_leaf)
            .then(|| format!("α={} β={}", end(node.alpha(), "-∞"), end(node.beta(), "+∞"))),
        value,
        remark: match node.shortcut() {
            Some(Shortcut::Table) => Some("from the table"),
            Some(Shortcut::Bounds) => Some("from bounds"),
            Some(Shortcut::NullMove) => Some("by null move"),
            Some(Shortcut::Policy) => Some("by its score"),
            Some(Shortcut::StandPat) => Some("stands pat"),
            Some(Shortcut::Probe) => Some("probe"),
            _ => node.is_cut().then_some("more below"),
        },
        on_pv: false,
    }
}

/// A null window's end can be a float with hundreds of zeros, which an exponent keeps short.
fn number<S: Score>(value: Value<S>) -> String {
    match value {
        Value::Score(score) if score.to_string().len() > 20 => format!("{score:?}"),
        _ => value.to_string(),
    }
}

impl Figure {
    fn is_pruned(&self) -> bool {
        self.side.is_none()
    }

    /// A chance node is drawn as a circle, and any other as a box.
    fn is_round(&self) -> bool {
        self.side == Some(CHANCE)
    }

    /// The lines of text in the node's shape. A circle needs no name, and short lines.
    fn lines(&self) -> Vec<String> {
        let side = self.side.filter(|_| self.window.is_some() && !self.is_round());
        let heading: Vec<&str> = self.label.as_deref().into_iter().chain(side).collect();
        let heading = (!heading.is_empty()).then(|| heading.join(" "));
        let parts = if self.is_round() { 2 } else { 1 };
        let window =
            self.window.iter().flat_map(|window| window.splitn(parts, ' ').map(String::from));
        let ending = [self.value.clone()].into_iter().chain(self.remark.map(String::from));
        heading.into_iter().chain(window).chain(ending).collect()
    }

    fn fill(&self) -> &'static str {
        match (self.side, &self.window) {
            (Some("MAX"), Some(_)) => "#dcecf8",
            (Some(CHANCE), Some(_)) => "#ececec",
            (Some(_), Some(_)) => "#fde8d7",
            _ => "#ffffff",
        }
    }

    /// The colour of the node's outline, and of the edge that leads to it.
    fn stroke(&self) -> &'static str {
        match self.on_pv {
            true => "#007a59",
            false if self.is_pruned() => "#999999",
            false => "#444444",
        }
    }
}

const KEY: &str = "Values are MAX's; α and β are as on entry.";
