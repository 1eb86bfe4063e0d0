//! Searches one tree with two orderers, and notes which of its nodes each has needed.

use std::collections::HashMap;

use plyward::games::tree::{Tree, TreeNode};
use plyward::observe::{Arrival, Observer, Shortcut};
use plyward::{Keyed, Player, Position, Score};
use serde_json::{Value, json};

use crate::form::{Fault, Form};
use crate::search::{self, AnyTree, Request, Searchable};

const MOST_NODES: u64 = 50_000;

/// The nodes that a search has entered, and why it evaluated more positions than it needed leaves.
#[derive(Default)]
struct Visits {
    /// By each node's key. A leaf has its turn among the leaves, from 1.
    turns: HashMap<u64, usize>,
    leaves: usize,
    /// The depth of the current iteration.
    depth: u16,
    /// By each leaf's key, the depth of the iteration that last evaluated it.
    evaluated_at: HashMap<u64, u16>,
    /// Evaluations of inner nodes, and of leaves that a shallower iteration had reached too.
    for_deepening: u64,
    /// Evaluations of leaves that the same iteration had evaluated with another window.
    for_re_searches: u64,
}

impl<S: Score> Observer<TreeNode<'_, S>, S> for Visits {
    fn enter(&mut self, node: &TreeNode<'_, S>, arrival: &Arrival<'_, u32, S>) {
        if arrival.last_move().is_none() {
            self.depth = arrival.depth();
        }
        self.turns.entry(node.key()).or_insert_with(|| {
            self.leaves += usize::from(node.outcome().is_some());
            self.leaves
        });
    }

    fn shortcut(&mut self, node: &TreeNode<'_, S>, shortcut: Shortcut) {
        match shortcut {
            Shortcut::Horizon => self.for_deepening += 1,
            Shortcut::Ending => match self.evaluated_at.insert(node.key(), self.depth) {
                Some(depth) if depth == self.depth => self.for_re_searches += 1,
                Some(_) => self.for_deepening += 1,
                None => {}
            },
            _ => {}
        }
    }
}

/// The tree's nodes, each before those below it, and for both orders the counts and the visits.
pub fn compare(form: &Form) -> Result<Value, Fault> {
    match search::read(form)? {
        AnyTree::Whole(tree) => both(form, &tree),
        AnyTree::Fractional(tree) => both(form, &tree),
    }
}

fn both<S: Searchable>(form: &Form, tree: &Tree<S>) -> Result<Value, Fault> {
    if tree.node_count() > MOST_NODES {
        return Err(Fault::new("tree", "this view takes 50,000 nodes at most"));
    }
    let (mut nodes, mut pending) = (Vec::new(), vec![(tree.root(), None)]);
    while let Some((node, parent)) = pending.pop() {
        pending.extend(node.children().rev().map(|child| (child, Some(nodes.len()))));
        nodes.push((node, parent));
    }
    let search = |order| {
        let mut visits = Visits::default();
        let stats = S::search(Request { form, tree, order, observer: &mut visits })?.stats;
        let turns: Vec<_> = nodes.iter().map(|(node, _)| visits.turns.get(&node.key())).collect();
        Ok(json!({
            "nodes": stats.nodes,
            "evaluations": stats.evaluations,
            "forDeepening": visits.for_deepening,
            "forReSearches": visits.for_re_searches,
            "orderingEvaluations": stats.ordering_evaluations,
            "usedOracle": stats.used_oracle,
            "turns": turns,
        }))
    };
    let searches = [search("order")?, search("versus")?];
    let described = nodes.iter().map(|&(node, parent)| describe(node, parent, form.is_on("min")));
    Ok(json!({ "tree": described.collect::<Vec<_>>(), "searches": searches }))
}

fn describe<S: Score>(node: TreeNode<'_, S>, parent: Option<usize>, has_min_root: bool) -> Value {
    let is_max = (node.turn() == Player::First) != has_min_root;
    let kind = match node.outcome() {
        Some(_) => "LEAF",
        None if node.is_chance() => "CHANCE",
        None if is_max => "MAX",
        None => "MIN",
    };
    // Adding zero turns -0 into 0.
    let for_max = |score: S| if is_max { score + S::zero() } else { S::zero() - score };
    let value = node.estimate().map(|score| for_max(score).to_string());
    json!({ "parent": parent, "kind": kind, "label": node.label(), "value": value })
}
