//! The flags of `trace`, its search, and its files.

use std::path::PathBuf;

use clap::ValueEnum;

use super::leaves::{Watcher, pruned_leaves};
use super::print;
use crate::cli::claims::Claims;
use crate::cli::defaults::Defaults;
use crate::cli::engines::Search;
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::flags::{Method, SearchArgs};
use crate::cli::found::Found;
use crate::cli::kernel::Rules;
use crate::cli::numbers::{between, score};
use crate::cli::order::Order;
use crate::cli::output::Printer;
use crate::cli::recipe::Recipe;
use crate::cli::spec::Setting;
use crate::cli::suite::Suite;
use crate::cli::{files, interrupt};
use crate::lab::draw::Drawing;
use crate::lab::draw::guide::{Facts, playing};
use crate::number::Number;
use crate::observe::Trace;
use crate::{Algorithm, Limits, Score, Stop};

/// The nodes of a pass that are shown: where all are seen at once, and in the page and JSON.
const FEW_NODES: usize = 300;
const MANY_NODES: usize = 50_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RootPlayer {
    Max,
    Min,
}

#[derive(clap::Args)]
pub struct Args {
    /// Also write a page to step through into this file; - is standard output
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also draw the tree into this SVG file; - is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also write the picture into this file for LaTeX; - is standard output
    #[arg(long, value_name = "FILE")]
    tikz: Option<PathBuf>,
    /// Also write the tree into this file for Graphviz; - is standard output
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Show the tree unsolved: only its leaves have values. JSON and CSV still give the answer
    #[arg(long)]
    exercise: bool,
    /// Show the levels nearest the root that fit in N nodes a pass [default: 300, and 50000 for --html and JSON]
    #[arg(long, value_name = "N", value_parser = between(1, 100_000))]
    max_nodes: Option<u32>,
    /// Who moves first. Values are always MAX's
    #[arg(long, value_enum, ignore_case = true, default_value = "max")]
    root: RootPlayer,
    /// The lower end of the starting window [default: -inf]
    #[arg(long, value_name = "SCORE", value_parser = score, allow_hyphen_values = true)]
    alpha: Option<f64>,
    /// The upper end of the starting window [default: inf]
    #[arg(long, value_name = "SCORE", value_parser = score, allow_hyphen_values = true)]
    beta: Option<f64>,
    /// Prune only when a value is beyond α or β, and not when it is equal
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub search: SearchArgs,
}

type Picture = fn(&Drawing) -> String;

impl Args {
    pub fn has_min_root(&self) -> bool {
        self.root == RootPlayer::Min
    }

    fn pictures(&self) -> [(&'static str, &Option<PathBuf>, Picture); 3] {
        [
            ("--svg", &self.svg, Drawing::svg),
            ("--tikz", &self.tikz, Drawing::tikz),
            ("--dot", &self.dot, Drawing::dot),
        ]
    }

    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let pictures = self.pictures().map(|(flag, path, _)| (flag, path));
        let mut files = pictures.into_iter().chain([("--html", &self.html)]);
        files.try_for_each(|(flag, path)| path.iter().try_for_each(|path| claims.write(flag, path)))
    }

    fn nodes(&self, usual: usize) -> usize {
        self.max_nodes.map_or(usual, |nodes| nodes as usize)
    }

    /// Adds the textbook's variations to `recipe`. With `has_infinity`, a leaf may be worth ±∞.
    fn vary(&self, recipe: &mut Recipe, has_infinity: bool) -> Result<()> {
        refuse(recipe.threads > 1, "--threads", "cannot be traced: a trace follows one thread")?;
        refuse(
            recipe.settings.multi_pv > 1,
            "--multi-pv",
            "cannot be traced: a trace follows the search for one move",
        )?;
        let algorithm = recipe.search.alpha_beta().filter(|&it| it != Algorithm::Minimax);
        let because = format!("would have no effect with the algorithm {}", recipe.search);
        for (given, flag) in [
            (self.alpha.is_some(), "--alpha"),
            (self.beta.is_some(), "--beta"),
            (self.strict, "--strict"),
        ] {
            refuse(given && algorithm.is_none(), flag, &because)?;
        }
        recipe.settings = recipe.settings.clone().strict(self.strict);
        if algorithm.is_some() && (self.alpha.or(self.beta).is_some() || has_infinity) {
            let (alpha, beta) =
                (self.alpha.unwrap_or(f64::NEG_INFINITY), self.beta.unwrap_or(f64::INFINITY));
            // The search wants the window of the player at the root.
            let (low, high) = if self.has_min_root() { (-beta, -alpha) } else { (alpha, beta) };
            recipe.settings = recipe.settings.clone().window(low, high);
        }
        Ok(())
    }

    /// What a student must be told, to get the same result.
    fn conditions(&self, recipe: &Recipe) -> Vec<String> {
        let [alpha, beta] = [(self.alpha, f64::NEG_INFINITY), (self.beta, f64::INFINITY)]
            .map(|(end, open)| Number::of(end.unwrap_or(open)));
        let conditions = [
            self.alpha
                .or(self.beta)
                .map(|_| format!("The search starts with α={alpha} and β={beta}.")),
            (recipe.order == Order::of(["right-to-left"]))
                .then(|| "Moves are tried from right to left.".into()),
            self.strict.then(|| "A value that only equals α or β causes no cutoff.".into()),
        ];
        conditions.into_iter().flatten().collect()
    }

    fn write_pictures(&self, drawing: &Drawing) -> Result<()> {
        self.pictures().into_iter().try_for_each(|(_, path, picture)| {
            path.iter().try_for_each(|path| files::replace(path, picture(drawing).as_bytes()))
        })
    }

    fn write_page(&self, drawing: &Drawing, title: &str) -> Result<()> {
        self.html.iter().try_for_each(|path| files::replace(path, drawing.html(title).as_bytes()))
    }
}

pub fn run<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    printer: &mut Printer,
) -> Result<Status> {
    let (mut recipe, limits) = game.plan(&args.search, &game.defaults("trace"))?;
    let shape = game.tree.as_ref().map(|tree| tree.shape);
    let utilities = shape.and_then(|shape| shape.utilities).unwrap_or_default();
    args.vary(&mut recipe, utilities.iter().any(|end| end.is_infinite()))?;
    let (mut case, limits) = (Suite::single(game)?, limits.stop_on(interrupt::handle()));
    let exercise = args
        .exercise
        .then(|| exercise(args, game, &case.position, &recipe, &limits))
        .transpose()?;

    let is_long = args.html.is_some() || !printer.is_for_people();
    let trace = Trace::new(args.nodes(if is_long { MANY_NODES } else { FEW_NODES }));
    let key = game.spec.key.filter(|_| shape.is_some());
    let mut watcher = Watcher::new(trace.min_root(args.has_min_root()), key);
    let mut report =
        game.spec.engine(&recipe)?.observe(&mut case.position, &limits, &mut watcher)?;
    let Some(mut trace) = watcher.trace else {
        return fail("there is not enough memory for this trace: lower --max-nodes");
    };
    let scored = watcher.scored.filter(|_| !report.iterations.is_empty());
    let pruned = scored
        .and_then(|(key, scored)| pruned_leaves(&mut case.position, report.depth, key, &scored));
    if args.has_min_root() {
        (report.value, report.bound) = (report.value.map(|value| -value), report.bound.flipped());
    }
    let found = Found::of(&report);

    let draw = |trace: &Trace<P::Move, S>| draw(game, &case.position, (trace, &report.pv), &recipe);
    let mut long = is_long.then(|| draw(&trace));
    trace.shrink(args.nodes(FEW_NODES));
    let mut short = exercise.unwrap_or_else(|| draw(&trace));
    long.iter_mut().chain([&mut short]).for_each(|it| it.conditions = args.conditions(&recipe));
    let long = long.as_ref().unwrap_or(&short);
    args.write_pictures(&short)?;
    let title = title(&game.spec.name, &case.about.text, (!args.exercise).then_some(&recipe));
    args.write_page(if args.exercise { &short } else { long }, &title)?;
    match printer.is_for_people() {
        true if args.exercise => printer.say(short.text().trim_end()),
        true => print::for_people(&found, &short, pruned, printer),
        false => print::record(&case.about.text, &found, long, pruned, printer),
    }?;
    Ok(Status::Done)
}

fn title(game: &str, position: &str, recipe: Option<&Recipe>) -> String {
    let method = recipe.map_or("an exercise".into(), |recipe| {
        let order = recipe.order.to_string();
        if order.is_empty() || order == "none" {
            recipe.search.to_string()
        } else {
            format!("{}, ordered by {order}", recipe.search)
        }
    });
    format!("{}: {method}", format!("{game} {position}").trim_end())
}

fn draw<P: Rules, S: Score>(
    game: &Setting<'_, P, S>,
    root: &P,
    (trace, pv): (&Trace<P::Move, S>, &[P::Move]),
    recipe: &Recipe,
) -> Drawing {
    let tree = game.tree.as_ref();
    let mut evaluator = game.spec.kernel(&recipe.evaluator).ok().map(|kernel| kernel.evaluator());
    // An estimate above the depth limit is part of the picture only where the search deepens.
    let describe = |position: &P, path: &[P::Move]| {
        let Some((tree, evaluator)) = tree.zip(evaluator.as_mut()) else {
            return Facts { board: game.spec.draw.map(|draw| draw(position)), ..Facts::none() };
        };
        let is_at_limit = trace.root().and_then(|root| root.depth()) == Some(path.len() as u16);
        let has_score = position.outcome().is_some()
            || (tree.shape.has_estimates
                && !path.is_empty()
                && (is_at_limit || recipe.settings.deepening));
        let score = has_score.then(|| {
            evaluator.set_root(position);
            evaluator.evaluate(position)
        });
        Facts::of_tree(tree.label.as_ref().and_then(|label| label(path)), position.turn(), score)
    };
    Drawing::guided(trace, pv, tree.is_some(), &mut playing(root, describe))
}

/// The whole tree, unsolved. A search that prunes nothing finds its leaves.
fn exercise<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    root: &P,
    recipe: &Recipe,
    limits: &Limits,
) -> Result<Drawing> {
    let method = Method { evaluator: Some(recipe.evaluator.clone()), ..Method::default() };
    let textbook =
        Defaults { algorithm: Search::AlphaBeta(Algorithm::Minimax), ..Defaults::textbook() };
    let whole = Recipe::new(&game.abilities, &method, &Default::default(), &textbook, recipe.seed)?;
    let most = args.nodes(FEW_NODES);
    let mut trace = Trace::new(most).min_root(args.has_min_root());
    let limits = limits.depth.into_iter().fold(Limits::new().nodes(most as u64), Limits::depth);
    let report = game.spec.engine(&whole)?.observe(&mut root.clone(), &limits, &mut trace)?;
    let because = format!(
        "shows the whole tree, which has over {most} nodes: lower --depth, or raise --max-nodes"
    );
    refuse(report.stop == Stop::Nodes, "--exercise", because)?;
    Ok(draw(game, root, (&trace, &[]), recipe).exercise())
}
