//! Searches a tree that is given as text, as `plyward trace tree` does, and makes the page for it.

use plyward::games::tree::{Estimates, Synthetic, TextFormat, Tree, TreeNode};
use plyward::observe::Trace;
use plyward::order::{
    History, Killers, Perfect, PvFirst, RightToLeft, Static, TableMove, Unordered, Worst,
};
use plyward::{
    Algorithm, ChancePruning, Error, Expectimax, Limits, MoveOrderer, Report, Score, Searcher,
    Settings,
};
use serde_json::{Value, json};

use crate::form::{Fault, Form, blame};

const MOST_NODES: usize = 50_000;
/// A browser gives WebAssembly a small stack. Chromium's overflows at about 700 plies.
const MOST_PLIES: u16 = 200;
const TABLE_BYTES: usize = 4 << 20;

#[derive(Clone, Copy)]
enum Method {
    AlphaBeta(Algorithm),
    Expectimax(ChancePruning),
}

const METHODS: [(&str, Method); 9] = [
    ("minimax", Method::AlphaBeta(Algorithm::Minimax)),
    ("alphabeta", Method::AlphaBeta(Algorithm::AlphaBeta)),
    ("pvs", Method::AlphaBeta(Algorithm::Pvs)),
    ("mtdf", Method::AlphaBeta(Algorithm::Mtdf)),
    ("sss", Method::AlphaBeta(Algorithm::Sss)),
    ("dual", Method::AlphaBeta(Algorithm::Dual)),
    ("expectimax", Method::Expectimax(ChancePruning::None)),
    ("star1", Method::Expectimax(ChancePruning::Star1)),
    ("star2", Method::Expectimax(ChancePruning::Star2)),
];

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

/// The viewer's page for one search, and its counts.
pub fn trace(form: &Form) -> Result<Value, Fault> {
    let (format, text) = (TextFormat::new().min_root(form.is_on("min")), form.text("tree"));
    let window = [form.score("alpha")?, form.score("beta")?];
    match form.choice("algorithm", &METHODS)? {
        Method::Expectimax(pruning) => {
            with_chance(form, &format.read(text).map_err(blame("tree"))?, pruning)
        }
        // Whole numbers give null windows that are easy to read.
        Method::AlphaBeta(algorithm) => match format.read::<i64>(text) {
            Ok(tree) if window.iter().flatten().all(|end| end.floor() == *end) => {
                alpha_beta(form, &tree, algorithm, window)
            }
            _ => alpha_beta(
                form,
                &format.read::<f64>(text).map_err(blame("tree"))?,
                algorithm,
                window,
            ),
        },
    }
}

fn alpha_beta<S: Score>(
    form: &Form,
    tree: &Tree<S>,
    algorithm: Algorithm,
    [alpha, beta]: [Option<f64>; 2],
) -> Result<Value, Fault> {
    if tree.has_chance() {
        return Err(Fault::new(
            "algorithm",
            "this tree has chance nodes: choose expectiminimax, Star1 or Star2",
        ));
    }
    let has_table = algorithm.uses_null_windows() || form.text("order") == "table";
    if algorithm == Algorithm::Minimax {
        refuse(
            form,
            &["alpha", "beta", "strict"],
            "minimax prunes nothing, so it has no use for this",
        )?;
    } else if algorithm != Algorithm::AlphaBeta || has_table {
        refuse(form, &["strict"], "this is for plain alpha-beta, without a table")?;
    }
    let (alpha, beta) = (alpha.unwrap_or(f64::NEG_INFINITY), beta.unwrap_or(f64::INFINITY));
    if alpha >= beta {
        return Err(Fault::new("beta", "β must be above α"));
    }
    let settings = Settings::new()
        .algorithm(algorithm)
        .deepening(deepens(form, tree)?)
        .equal_depth_only(has_table)
        .strict(form.is_on("strict"));
    // The search wants the window of the player at the root.
    let settings = match algorithm {
        Algorithm::Minimax => settings,
        _ if form.is_on("min") => settings.window(-beta, -alpha),
        _ => settings.window(alpha, beta),
    };
    let searcher = Searcher::new(Estimates::new()).orderer(orderer(form)?).settings(settings);
    page(form, tree, |root, limits, trace| {
        searcher.table(if has_table { TABLE_BYTES } else { 0 })?.observe(root, limits, trace)
    })
}

fn with_chance(form: &Form, tree: &Tree<f64>, pruning: ChancePruning) -> Result<Value, Fault> {
    refuse(
        form,
        &["alpha", "beta", "strict"],
        "this is for alpha-beta, and not for a search with chance",
    )?;
    let engine = Expectimax::new(Estimates::new(), tree.score_range()).orderer(orderer(form)?);
    let engine = engine.pruning(pruning).deepening(deepens(form, tree)?);
    let table_bytes = if form.text("order") == "table" { TABLE_BYTES } else { 0 };
    page(form, tree, |root, limits, trace| engine.table(table_bytes)?.observe(root, limits, trace))
}

fn refuse(form: &Form, fields: &[&'static str], because: &str) -> Result<(), Fault> {
    let given = fields.iter().find(|field| !form.text(field).trim().is_empty());
    given.map_or(Ok(()), |field| Err(Fault::new(field, because)))
}

/// Whether to deepen. PV reordering learns from earlier iterations, so it asks for that itself.
fn deepens<S: Score>(form: &Form, tree: &Tree<S>) -> Result<bool, Fault> {
    let because = "this needs an estimate at each inner node, as in [5:[3,12],2:[2,4]]; a generated tree has them";
    match form.text("order") {
        "pv" | "static" if !tree.has_estimates() => Err(Fault::new("order", because)),
        _ if form.is_on("deepening") && !tree.has_estimates() => {
            Err(Fault::new("deepening", because))
        }
        order => Ok(order == "pv" || form.is_on("deepening")),
    }
}

fn orderer<'a, S: Score>(form: &Form) -> Result<Box<dyn MoveOrderer<TreeNode<'a, S>> + 'a>, Fault> {
    Ok(match form.text("order") {
        "none" => Box::new(Unordered::new()),
        "right-to-left" => Box::new(RightToLeft::new()),
        "pv" => Box::new(PvFirst::new()),
        "table" => Box::new(TableMove::new()),
        "static" => Box::new(Static::new()),
        "killer" => Box::new(Killers::new()),
        "history" => Box::new(History::new()),
        "perfect" => Box::new(Perfect::new()),
        "worst" => Box::new(Worst::new()),
        _ => return Err(Fault::new("order", "choose one from the list")),
    })
}

fn page<'a, S: Score>(
    form: &Form,
    tree: &'a Tree<S>,
    search: impl FnOnce(
        &mut TreeNode<'a, S>,
        &Limits,
        &mut Trace<u32, S>,
    ) -> Result<Report<u32, S>, Error>,
) -> Result<Value, Fault> {
    if tree.height() == 0 {
        return Err(Fault::new(
            "tree",
            "one leaf is nothing to search: put some in brackets, as in [3,5]",
        ));
    }
    if tree.height() > MOST_PLIES {
        let message = format!("a browser takes {MOST_PLIES} levels at most: use the command");
        return Err(Fault::new("tree", message));
    }
    let mut trace = Trace::new(MOST_NODES).min_root(form.is_on("min"));
    let report = search(&mut tree.root(), &Limits::new().depth(tree.height()), &mut trace);
    let Report { pv, stats, .. } = report.map_err(blame("algorithm"))?;
    let title = format!(
        "Nodes: {}. Evaluations: {}. Leaves: {}.",
        stats.nodes,
        stats.evaluations,
        tree.leaf_count()
    );
    Ok(json!({ "page": tree.drawing(&trace, &pv).html(&title) }))
}
