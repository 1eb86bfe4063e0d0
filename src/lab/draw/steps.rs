//! A search as a list of steps, in the order in which they happened.

use super::drawing::Drawing;
use super::figure::{Figure, Sheet, Side};
use super::sentences::Narrator;
use crate::lab::blocks::aligned;
use crate::number::Number;
use crate::observe::Shortcut;
use crate::observe::event::{Counts, Ends, Event, What};
use crate::score::{Bound, Value};

/// One step. Values are as MAX sees them.
#[derive(Clone, Debug)]
pub(crate) struct TraceStep {
    /// What happens, by the name that the JSON output gives it.
    pub event: &'static str,
    /// The pass, and the node's index in it, both from 0.
    pub pass: usize,
    pub node: usize,
    /// The node's window after the step.
    pub window: Ends,
    pub value: Option<(Value<Number>, Bound)>,
    /// Why a cutoff is one.
    pub reason: Option<&'static str>,
    /// The work so far.
    pub counts: Counts,
    pub sentence: String,
}

/// A node that the walk is inside.
struct Open {
    node: usize,
    /// How many of its events have been told, and how many of its children.
    events: usize,
    children: usize,
    window: Ends,
}

impl Drawing {
    /// Every step of every pass. Each line has the step's number, the moves to its node, and a sentence.
    pub fn steps(&self) -> String {
        const LONGEST_PATH: usize = 8;
        let mut rows = Vec::new();
        self.for_each_step(&mut |step| {
            let path = self.sheets[step.pass].path(step.node);
            let path: Vec<&str> = path.into_iter().map(Figure::short_name).collect();
            let place = match path.len().checked_sub(LONGEST_PATH + 1) {
                _ if path.is_empty() => "root".into(),
                Some(hidden) => format!("… {}", path[hidden + 1..].join(" ")),
                None => path.join(" "),
            };
            rows.push(vec![(rows.len() + 1).to_string(), place, step.sentence]);
        });
        aligned("rll", &rows).into_iter().map(|line| line + "\n").collect()
    }

    pub(crate) fn for_each_step(&self, take: &mut dyn FnMut(TraceStep)) {
        let (mut counts, answer) = (Counts::default(), self.answer());
        for (pass, sheet) in self.sheets.iter().enumerate() {
            let narrator = Narrator {
                sheet,
                notation: self.notation,
                utilities: self.utilities(),
                pass,
                is_whole_search: self.sheets.len() == 1 && answer.is_none(),
            };
            let mut open = vec![Open { node: 0, events: 0, children: 0, window: (None, None) }];
            while let Some(mut current) = open.pop() {
                let node = &sheet.nodes[current.node];
                let Some(event) = node.events().get(current.events) else { continue };
                let mut step = TraceStep {
                    event: "hidden",
                    pass,
                    node: current.node,
                    window: current.window,
                    value: None,
                    reason: None,
                    counts: event.counts,
                    sentence: String::new(),
                };
                if current.children < event.after_children
                    && let Some(&child) = node.children.get(current.children)
                {
                    let is_first = sheet.first_move(node) == Some(child);
                    if is_first && !node.ruled_out.is_empty() {
                        let sentence = Narrator::ruling_out(node);
                        take(TraceStep { event: "rule_out", counts, sentence, ..step.clone() });
                    }
                    if is_first && node.is_reordered {
                        let sentence = narrator.order(node);
                        take(TraceStep { event: "order", counts, sentence, ..step });
                    }
                    current.children += 1;
                    let window = current.window;
                    open.extend([current, Open { node: child, events: 0, children: 0, window }]);
                    continue;
                }
                if node.is_cut && event.counts.nodes > counts.nodes && current.events > 0 {
                    let sentence = Narrator::hidden(event.counts.nodes - counts.nodes);
                    take(TraceStep { sentence, ..step.clone() });
                }
                step.window = node.window_after(current.window, event.what);
                let before = std::mem::replace(&mut current.window, step.window);
                if let Some(step) = tell(&narrator, step, event, before, open.last()) {
                    take(step);
                }
                current.events += 1;
                counts = event.counts;
                open.push(current);
            }
        }
        if let Some((sentence, pass)) = answer.zip(self.answering_pass()) {
            let (value, window) = (self.conclusion.and_then(|it| it.result), (None, None));
            let (event, reason) = ("result", None);
            take(TraceStep { event, pass, node: 0, window, value, reason, counts, sentence });
        }
    }

    /// The moves from the root to a step's node, the moves that the step prunes, and the depth of its pass.
    #[cfg(feature = "cli")]
    pub(crate) fn whereabouts(&self, step: &TraceStep) -> (Vec<&str>, Vec<&str>, u16) {
        fn moves(nodes: Vec<&Figure>) -> Vec<&str> {
            nodes.into_iter().map(|node| &*node.mv).collect()
        }
        let sheet = &self.sheets[step.pass];
        let pruned = match (step.event, step.reason) {
            ("skip", _) | (_, Some("alpha" | "beta")) => moves(sheet.pruned(step.node)),
            ("rule_out", _) => sheet.nodes[step.node].ruled_out.iter().map(|mv| &**mv).collect(),
            _ => Vec::new(),
        };
        (moves(sheet.path(step.node)), pruned, sheet.depth())
    }
}

/// Fills in `step` for an event, given the window `before` it. `None` if there is nothing to tell.
fn tell(
    narrator: &Narrator<'_>,
    mut step: TraceStep,
    event: &Event,
    before: Ends,
    parent: Option<&Open>,
) -> Option<TraceStep> {
    let (sheet, window) = (narrator.sheet, step.window);
    let node = &sheet.nodes[step.node];
    let parent = parent.map(|it| (&sheet.nodes[it.node], it.children - 1, it.window));
    (step.event, step.value, step.sentence) = match event.what {
        What::Entered(_) => ("enter", None, narrator.entry(node, window, parent)),
        What::Evaluated(value) => {
            ("evaluate", Some((value, Bound::Exact)), narrator.evaluation(node, value))
        }
        What::TableHit(known) => {
            let value = match known {
                (Some(low), Some(high)) if low == high => Some((low, Bound::Exact)),
                (Some(low), _) => Some((low, Bound::Lower)),
                (None, high) => high.map(|high| (high, Bound::Upper)),
            };
            ("table_hit", value, narrator.table_hit(node, value))
        }
        What::Narrowed(_) if window != before => ("update", None, narrator.narrowing(window)),
        What::NewBest { value, .. } => {
            let child = sheet.latest_child(node, event);
            let bound = if node.side == Some(Side::Min) { Bound::Upper } else { Bound::Lower };
            let name = if window == before { "best" } else { "update" };
            (name, Some((value, bound)), narrator.new_best(node, child, value, (before, window)))
        }
        What::Shortcut(Shortcut::Probe) => ("probe", node.result(), Narrator::PROBE.into()),
        What::Shortcut(shortcut) if !node.is_leaf => {
            let (reason, sentence) = Narrator::shortcut(shortcut)?;
            step.reason = Some(reason);
            ("cutoff", node.result(), sentence.into())
        }
        What::MovesDone(bound) => match sheet.cutoff(node, event, bound) {
            Some(found) => {
                step.reason = Some(if found.1 == Bound::Lower { "beta" } else { "alpha" });
                ("cutoff", Some(found), narrator.cutoff(step.node, found, window))
            }
            None if node.side == Some(Side::Chance) => {
                ("mean", node.result(), narrator.mean(step.node)?)
            }
            None if sheet.pruned(step.node).is_empty() => return None,
            None => ("skip", None, narrator.skip(step.node)),
        },
        What::Left(result) => ("leave", result, narrator.departure(node, parent)),
        What::Narrowed(_) | What::Shortcut(_) | What::Unbeatable => return None,
    };
    Some(step)
}

impl Sheet {
    /// The child of the first move that a node tried, a null move aside.
    fn first_move(&self, node: &Figure) -> Option<usize> {
        node.children.iter().copied().find(|&child| self.nodes[child].place.is_some())
    }

    /// The child that was searched last before `event`, if it is recorded.
    fn latest_child(&self, node: &Figure, event: &Event) -> Option<&Figure> {
        Some(&self.nodes[*node.children.get(event.after_children.checked_sub(1)?)?])
    }

    /// If a node's moves ended in a cutoff with this `bound` for its player: what that showed of its value.
    fn cutoff(&self, node: &Figure, event: &Event, bound: Bound) -> Option<(Value<Number>, Bound)> {
        let is_unbeatable = node.events().iter().any(|event| event.what == What::Unbeatable);
        let bound = match (node.side?, if is_unbeatable { Bound::Lower } else { bound }) {
            (Side::Chance, Bound::Exact) => return None,
            (Side::Chance, _) => return node.result(),
            (Side::Max, Bound::Lower) => Bound::Lower,
            (Side::Min, Bound::Lower) => Bound::Upper,
            _ => return None,
        };
        let found = self.latest_child(node, event).and_then(Figure::result).or(node.result());
        found.map(|(value, _)| (value, bound))
    }
}
