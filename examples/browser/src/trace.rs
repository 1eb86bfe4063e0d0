//! Makes a random tree, and the page on which to step through the search of a tree.

use plyward::Report;
use plyward::games::tree::{Synthetic, Tree};
use plyward::observe::Trace;
use serde_json::{Value, json};

use crate::form::{Fault, Form, blame};
use crate::search::{self, AnyTree, Request, Searchable};

const MOST_NODES: usize = 50_000;

/// A random tree as text.
pub fn generate(form: &Form) -> Result<Value, Fault> {
    let (width, depth) = (form.whole("width", 1..=10)? as u32, form.whole("depth", 1..=12)? as u16);
    if u64::from(width).pow(depth.into()) > 10_000 {
        return Err(Fault::new(
            "depth",
            "that is over 10,000 leaves: lower the width or the depth",
        ));
    }
    let recipe = Synthetic::new().width(width).depth(depth).spread(12).error(5);
    let tree = recipe.seed(form.whole("seed", 0..=u64::MAX)?).store().map_err(blame("depth"))?;
    Ok(json!({ "tree": tree.to_string() }))
}

/// The viewer's page for one search, headed by its counts.
pub fn trace(form: &Form) -> Result<Value, Fault> {
    match search::read(form)? {
        AnyTree::Whole(tree) => page(form, &tree),
        AnyTree::Fractional(tree) => page(form, &tree),
    }
}

fn page<S: Searchable>(form: &Form, tree: &Tree<S>) -> Result<Value, Fault> {
    let mut trace = Trace::new(MOST_NODES).min_root(form.is_on("min"));
    let Report { pv, stats, .. } =
        S::search(Request { form, tree, order: "order", observer: &mut trace })?;
    let (nodes, evaluations, leaves) = (stats.nodes, stats.evaluations, tree.leaf_count());
    let title = format!("Nodes: {nodes}. Evaluations: {evaluations}. Leaves: {leaves}.");
    Ok(json!({ "page": tree.drawing(&trace, &pv).html(&title) }))
}
