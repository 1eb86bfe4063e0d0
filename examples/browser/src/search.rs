//! Reads a tree that is given as text, and searches it as `plyward trace tree` does.

use std::ops::RangeInclusive;

use plyward::games::tree::{Estimates, TextFormat, Tree, TreeNode};
use plyward::observe::Observer;
use plyward::order::{
    History, Killers, Perfect, PvFirst, RightToLeft, Static, TableMove, Unordered, Worst,
};
use plyward::{
    Algorithm, ChancePruning, Expectimax, Limits, MoveOrderer, Report, Score, Searcher, Settings,
};

use crate::form::{Fault, Form, blame};

/// A browser gives WebAssembly a small stack. Chromium's overflows at about 700 plies.
const MOST_PLIES: u16 = 200;
const TABLE_BYTES: usize = 4 << 20;
const ONLY_FOR_STARS: &str = "only Star1 and Star2 prune by a range of scores";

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

/// Whole numbers give null windows that are easy to read, so they are used where they will do.
pub enum AnyTree {
    Whole(Tree<i64>),
    Fractional(Tree<f64>),
}

pub fn read(form: &Form) -> Result<AnyTree, Fault> {
    let (mut format, text) = (TextFormat::new().min_root(form.is_on("min")), form.text("tree"));
    if form.is_given("flat") {
        format = format.width(form.whole("flat", 2..=1000)? as u32);
    }
    let has_whole_window = window(form)?.iter().all(|end| end.floor() == *end);
    match (form.choice("algorithm", &METHODS)?, format.read(text)) {
        (Method::AlphaBeta(_), Ok(tree)) if has_whole_window => fitting(tree).map(AnyTree::Whole),
        _ => fitting(format.read(text).map_err(blame("tree"))?).map(AnyTree::Fractional),
    }
}

fn fitting<S: Score>(tree: Tree<S>) -> Result<Tree<S>, Fault> {
    let because = match tree.height() {
        0 => "one leaf is nothing to search: put some in brackets, as in [3,5]".into(),
        1..=MOST_PLIES => return Ok(tree),
        _ => format!("a browser takes {MOST_PLIES} levels at most: use the command"),
    };
    Err(Fault::new("tree", because))
}

/// A search as the form describes it, with the orderer that the field `order` names.
pub struct Request<'a, 'b, S: Score> {
    pub form: &'b Form,
    pub tree: &'a Tree<S>,
    pub order: &'static str,
    pub observer: &'b mut dyn Observer<TreeNode<'a, S>, S>,
}

/// The type of a tree's scores, which decides how it can be searched.
pub trait Searchable: Score {
    fn search(request: Request<'_, '_, Self>) -> Result<Report<u32, Self>, Fault>;
}

impl Searchable for i64 {
    fn search(request: Request<'_, '_, Self>) -> Result<Report<u32, Self>, Fault> {
        let Method::AlphaBeta(algorithm) = request.form.choice("algorithm", &METHODS)? else {
            unreachable!("`read` gives fractions to a search with chance");
        };
        request.alpha_beta(algorithm)
    }
}

impl Searchable for f64 {
    fn search(request: Request<'_, '_, Self>) -> Result<Report<u32, Self>, Fault> {
        match request.form.choice("algorithm", &METHODS)? {
            Method::AlphaBeta(algorithm) => request.alpha_beta(algorithm),
            Method::Expectimax(pruning) => request.with_chance(pruning),
        }
    }
}

impl<'a, S: Score> Request<'a, '_, S> {
    fn alpha_beta(mut self, algorithm: Algorithm) -> Result<Report<u32, S>, Fault> {
        let form = self.form;
        if self.tree.has_chance() {
            let because = "this tree has chance nodes: choose expectiminimax, Star1 or Star2";
            return Err(Fault::new("algorithm", because));
        }
        form.refuse(&["utilities"], ONLY_FOR_STARS)?;
        let has_table = algorithm.uses_null_windows() || self.reads_table();
        if algorithm == Algorithm::Minimax {
            let because = "minimax prunes nothing, so it has no use for this";
            form.refuse(&["alpha", "beta", "strict"], because)?;
        } else if algorithm != Algorithm::AlphaBeta || has_table {
            form.refuse(&["strict"], "this is for plain alpha-beta, without a table")?;
        }
        let [alpha, beta] = window(form)?;
        if alpha >= beta {
            return Err(Fault::new("beta", "β must be above α"));
        }
        let mut settings = Settings::new()
            .algorithm(algorithm)
            .deepening(self.deepens()?)
            .equal_depth_only(has_table)
            .strict(form.is_on("strict"));
        if algorithm != Algorithm::Minimax {
            let [low, high] = for_root(form, [alpha, beta]);
            settings = settings.window(low, high);
        }
        let searcher = Searcher::new(Estimates::new()).orderer(self.orderer()?).settings(settings);
        let (mut root, limits) = (self.tree.root(), self.limits());
        searcher
            .table(if has_table { TABLE_BYTES } else { 0 })
            .and_then(|mut searcher| searcher.observe(&mut root, &limits, &mut self.observer))
            .map_err(blame("algorithm"))
    }

    fn limits(&self) -> Limits {
        Limits::new().depth(self.tree.height())
    }

    fn reads_table(&self) -> bool {
        self.form.text(self.order) == "table"
    }

    /// Whether to deepen. PV reordering learns from earlier iterations, so it asks for that itself.
    fn deepens(&self) -> Result<bool, Fault> {
        let because = "this needs an estimate at each inner node, as in [5:[3,12],2:[2,4]]; a generated tree has them";
        let (is_asked, has_estimates) = (self.form.is_on("deepening"), self.tree.has_estimates());
        match self.form.text(self.order) {
            "pv" | "static" if !has_estimates => Err(Fault::new(self.order, because)),
            _ if is_asked && !has_estimates => Err(Fault::new("deepening", because)),
            order => Ok(order == "pv" || is_asked),
        }
    }

    fn orderer(&self) -> Result<Box<dyn MoveOrderer<TreeNode<'a, S>> + 'a>, Fault> {
        Ok(match self.form.text(self.order) {
            "none" => Box::new(Unordered::new()),
            "right-to-left" => Box::new(RightToLeft::new()),
            "pv" => Box::new(PvFirst::new()),
            "table" => Box::new(TableMove::new()),
            "static" => Box::new(Static::new()),
            "killer" => Box::new(Killers::new()),
            "history" => Box::new(History::new()),
            "perfect" => Box::new(Perfect::new()),
            "worst" => Box::new(Worst::new()),
            _ => return Err(Fault::new(self.order, "choose one from the list")),
        })
    }
}

impl Request<'_, '_, f64> {
    fn with_chance(mut self, pruning: ChancePruning) -> Result<Report<u32, f64>, Fault> {
        let because = "this is for alpha-beta, and not for a search with chance";
        self.form.refuse(&["alpha", "beta", "strict"], because)?;
        if pruning == ChancePruning::None {
            self.form.refuse(&["utilities"], ONLY_FOR_STARS)?;
        }
        let engine = Expectimax::new(Estimates::new(), self.utilities()?).orderer(self.orderer()?);
        let engine = engine.pruning(pruning).deepening(self.deepens()?);
        let (mut root, limits) = (self.tree.root(), self.limits());
        engine
            .table(if self.reads_table() { TABLE_BYTES } else { 0 })
            .and_then(|mut engine| engine.observe(&mut root, &limits, &mut self.observer))
            .map_err(blame("algorithm"))
    }

    /// The range that the form states, or else the tree's own.
    fn utilities(&self) -> Result<RangeInclusive<f64>, Fault> {
        let own = self.tree.score_range();
        let Some([low, high]) = self.form.range("utilities")? else { return Ok(own) };
        let [least, most] = for_root(self.form, [*own.start(), *own.end()]);
        if least < low || most > high {
            let because = format!("the tree's scores run from {least} to {most}, beyond this");
            return Err(Fault::new("utilities", because));
        }
        let [low, high] = for_root(self.form, [low, high]);
        Ok(low..=high)
    }
}

fn window(form: &Form) -> Result<[f64; 2], Fault> {
    let (alpha, beta) = (form.score("alpha")?, form.score("beta")?);
    Ok([alpha.unwrap_or(f64::NEG_INFINITY), beta.unwrap_or(f64::INFINITY)])
}

/// Turns a range of MAX's into that of the player at the root, which a search wants, or back.
fn for_root(form: &Form, [low, high]: [f64; 2]) -> [f64; 2] {
    if form.is_on("min") { [0.0 - high, 0.0 - low] } else { [low, high] }
}
