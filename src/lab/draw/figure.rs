//! A traced search without its types: what every format is made from. Values are as MAX sees them.

use super::words;
use crate::number::Number;
use crate::observe::Shortcut;
use crate::observe::event::{Ends, Event, What};
use crate::score::{Bound, Value};
use crate::sort::sort_by;

/// The tree of one pass over the root.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    /// The root is first. Each node comes before its children, and they before its next sibling.
    pub nodes: Vec<Figure>,
    /// The nodes that the pass entered, whether they are drawn or not.
    pub entered: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Max,
    Min,
    Chance,
}

/// One node.
#[derive(Clone, Debug, Default)]
pub(super) struct Figure {
    pub parent: Option<usize>,
    /// In the order searched, and then the pruned ones.
    pub children: Vec<usize>,
    pub ply: usize,
    /// The move that leads here, its probability, and its place in the game's own order.
    pub mv: String,
    pub probability: Option<f64>,
    pub place: Option<usize>,
    /// When its move came up, counted from 0, if the node's moves did not come in the game's order.
    pub turn: Option<usize>,
    /// When it came up last time, if that was later.
    pub moved_from: Option<usize>,
    /// Whether the node's moves come in another order than last time, or the first time than the game's.
    pub is_reordered: bool,
    pub label: Option<String>,
    /// A leaf's number, if the sheet shows every leaf of a given tree.
    pub number: Option<usize>,
    pub board: Option<String>,
    /// `None` if the node was pruned, and the game was not asked.
    pub side: Option<Side>,
    /// The score that a given tree has here.
    pub given: Option<Value<Number>>,
    /// Whether the node ends the game, or lies at the depth limit and has no children.
    pub is_leaf: bool,
    /// Whether the node has children that the trace had no room for.
    pub is_cut: bool,
    /// Whether the table's move cut off before the other moves were listed.
    pub is_unlisted: bool,
    /// The legal moves that the evaluator left out as irrelevant. They may be too many to draw.
    pub ruled_out: Vec<String>,
    pub on_pv: bool,
    /// Whether the node's window plays no part, as in minimax.
    pub is_windowless: bool,
    /// `None` if the search never came here.
    pub visit: Option<Visit>,
}

#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub depth: u16,
    pub shortcut: Option<Shortcut>,
    pub events: Vec<Event>,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Max => "MAX",
            Self::Min => "MIN",
            Self::Chance => "CHANCE",
        }
    }
}

impl Figure {
    /// What a sentence calls the node: its label, or a name such as `move 2` if `noun` is `move`.
    pub fn name(&self, noun: &str) -> String {
        self.label.clone().unwrap_or_else(|| format!("{noun} {}", self.mv))
    }

    /// What a list calls the node.
    pub fn short_name(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.mv)
    }

    /// What a picture writes at the node: its label, or else a leaf's number.
    pub fn tag(&self) -> Option<String> {
        self.label.clone().or(self.number.map(|number| format!("#{number}")))
    }

    pub fn odds(&self) -> Option<String> {
        self.probability.map(words::odds)
    }

    pub fn events(&self) -> &[Event] {
        self.visit.as_ref().map_or(&[], |visit| &visit.events)
    }

    /// The plies left to search, or 0 if the search never came here.
    pub fn depth(&self) -> u16 {
        self.visit.as_ref().map_or(0, |visit| visit.depth)
    }

    pub fn shortcut(&self) -> Option<Shortcut> {
        self.visit.as_ref()?.shortcut
    }

    /// `None` if the node was pruned or broken off.
    pub fn result(&self) -> Option<(Value<Number>, Bound)> {
        let What::Left(result) = self.events().last()?.what else { return None };
        result
    }

    /// Whether a child is a null move. That has no place, even once all the moves have theirs.
    pub fn passes_to(&self, child: &Figure) -> bool {
        let is_over = |event: &Event| {
            matches!(event.what, What::MovesDone(_) | What::Shortcut(Shortcut::NullMove))
        };
        child.place.is_none() && self.events().iter().any(is_over)
    }

    /// The node's window after `what`, given the one before.
    pub fn window_after(&self, (alpha, beta): Ends, what: What) -> Ends {
        match what {
            What::Entered(window) | What::Narrowed(window) => window,
            What::NewBest { value, moves_window: true } if self.side == Some(Side::Min) => {
                (alpha, Some(value))
            }
            What::NewBest { value, moves_window: true } => (Some(value), beta),
            _ => (alpha, beta),
        }
    }

    /// The window on entry and on leaving. `None` where it plays no part.
    pub fn windows(&self) -> Option<(Ends, Ends)> {
        if self.is_leaf || self.is_windowless {
            return None;
        }
        let mut windows = self.events().iter().scan((None, None), |window, event| {
            *window = self.window_after(*window, event.what);
            Some(*window)
        });
        let first = windows.next()?;
        Some((first, windows.last().unwrap_or(first)))
    }

    /// Why a node that is no leaf has no children, or fewer than it seems to need.
    pub fn remark(&self) -> Option<&'static str> {
        match self.shortcut() {
            Some(Shortcut::Table) => Some("from the table"),
            Some(Shortcut::Bounds) => Some("from bounds"),
            Some(Shortcut::NullMove) => Some("by null move"),
            Some(Shortcut::Policy) => Some("by its score"),
            Some(Shortcut::Forecast) => Some("by a forecast"),
            Some(Shortcut::StandPat) => Some("stands pat"),
            Some(Shortcut::Probe) => Some("probe"),
            _ if self.is_cut => Some("more below"),
            _ => (!self.ruled_out.is_empty()).then_some("moves ruled out"),
        }
    }
}

impl Sheet {
    /// Adds a node after all that lie below its earlier siblings.
    pub fn add(&mut self, node: Figure) -> usize {
        let index = self.nodes.len();
        let ply = node.parent.map_or(0, |parent| {
            self.nodes[parent].children.push(index);
            self.nodes[parent].ply + 1
        });
        self.nodes.push(Figure { ply, children: Vec::new(), ..node });
        index
    }

    pub fn depth(&self) -> u16 {
        self.nodes[0].depth()
    }

    pub fn children(&self, node: &Figure) -> impl Iterator<Item = &Figure> {
        node.children.iter().map(|&child| &self.nodes[child])
    }

    /// The nodes on the way from the root to a node, without the root.
    pub fn path(&self, node: usize) -> Vec<&Figure> {
        let upwards = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<&Figure> = upwards.map(|node| &self.nodes[node]).collect();
        path.pop();
        path.reverse();
        path
    }

    /// The children of a node that the search did not try.
    pub fn pruned(&self, node: usize) -> Vec<&Figure> {
        self.children(&self.nodes[node]).filter(|child| child.visit.is_none()).collect()
    }

    /// A node's children from left to right, which is the game's own order of their moves.
    pub fn children_by_place(&self, node: usize) -> Vec<usize> {
        let mut children = self.nodes[node].children.clone();
        sort_by(&mut children, |&a, &b| self.nodes[a].place.cmp(&self.nodes[b].place));
        children
    }

    /// Marks `line`, as far as the tree has it.
    pub fn mark_line(&mut self, line: &[String]) {
        let mut next = Some(0);
        while let Some(node) = next {
            self.nodes[node].on_pv = true;
            next = line.get(self.nodes[node].ply..).and_then(|rest| self.next_on_line(node, rest));
        }
    }

    /// The child with which `line` goes on. Of a move that was searched twice that is the second
    /// search, unless only the first one, a probe, went down the line.
    fn next_on_line<'a>(&'a self, node: usize, line: &'a [String]) -> Option<usize> {
        let searches = |node: usize, mv: Option<&'a String>| {
            self.nodes[node].children.iter().rev().copied().filter(move |&child| {
                Some(&self.nodes[child].mv) == mv && self.nodes[child].visit.is_some()
            })
        };
        let is_roll = self.nodes[node].side == Some(Side::Chance);
        let goes_on = |&child: &usize| is_roll && searches(child, line.get(1)).next().is_some();
        searches(node, line.first()).find(goes_on).or(searches(node, line.first()).next())
    }

    /// The best moves of a pass that found an exact value.
    pub fn best_line(&self) -> Vec<String> {
        let best_child = |&node: &usize| {
            let node = &self.nodes[node];
            let best = node.events().iter().rfind(|it| matches!(it.what, What::NewBest { .. }))?;
            let is_exact = node.result()?.1 == Bound::Exact;
            node.children.get(best.after_children.checked_sub(1)?).copied().filter(|_| is_exact)
        };
        let line = std::iter::successors(Some(0), best_child).skip(1);
        line.map(|node| self.nodes[node].mv.clone()).collect()
    }

    /// The tree as a student gets it: each node once, down to the depth limit, and only the leaves' values.
    pub fn unsolved(&self) -> Self {
        let mut unsolved = Self { nodes: Vec::new(), entered: 0 };
        let mut pending = vec![(0, None)];
        while let Some((index, parent)) = pending.pop() {
            let node = &self.nodes[index];
            let is_leaf = node.is_leaf || node.visit.as_ref().is_some_and(|visit| visit.depth == 0);
            let found = node.result().filter(|_| is_leaf).map(|(value, _)| value);
            let added = unsolved.add(Figure {
                parent,
                is_leaf,
                given: node.given.or(found),
                on_pv: false,
                turn: None,
                moved_from: None,
                ruled_out: Vec::new(),
                visit: None,
                ..node.clone()
            });
            let mut children = if is_leaf { Vec::new() } else { self.children_by_place(index) };
            children.reverse();
            children.dedup_by_key(|child| &self.nodes[*child].mv);
            pending.extend(children.into_iter().map(|child| (child, Some(added))));
        }
        unsolved
    }
}
