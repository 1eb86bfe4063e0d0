//! The command `trace`: its flags, its search, and its files.

mod leaves;
mod print;

use std::path::PathBuf;

use clap::ValueEnum;
use leaves::{Watcher, pruned_leaves};

use crate::cli::args::numbers::{between, score};
use crate::cli::args::search::SearchArgs;
use crate::cli::erased::any::{AnyMove, AnyPosition};
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::Printer;
use crate::cli::io::{files, interrupt};
use crate::cli::suite::reader::Suite;
use crate::lab::draw::{Annotation, Drawing};
use crate::number::Number;
use crate::observe::Trace;
use crate::setup::order::Order;
use crate::setup::{Config, Purpose, textbook};
use crate::{Algorithm, Goal, Limits, Position, Request, Stop};

type AnyTrace = Trace<AnyMove, Number>;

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
    /// Also write an HTML page that steps through the search; - is standard output
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also draw the tree as SVG; - is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also draw the tree as TikZ, for LaTeX; - is standard output
    #[arg(long, value_name = "FILE")]
    tikz: Option<PathBuf>,
    /// Also draw the tree as DOT, for Graphviz; - is standard output
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Show the tree unsolved, with only the values of its leaves. JSON and CSV still give the answer
    #[arg(long)]
    exercise: bool,
    /// Show at most N nodes of each pass, leaving out the deepest levels [default: 300, and 50000 for --html and JSON]
    #[arg(long, value_name = "N", value_parser = between(1, 100_000))]
    max_nodes: Option<u32>,
    /// The side to move at the root. Values are always from MAX's point of view
    #[arg(long, value_enum, ignore_case = true, default_value = "max")]
    root: RootPlayer,
    /// α at the root: the lower end of the window [default: -inf]
    #[arg(long, value_name = "SCORE", value_parser = score, allow_hyphen_values = true)]
    alpha: Option<f64>,
    /// β at the root: the upper end of the window [default: inf]
    #[arg(long, value_name = "SCORE", value_parser = score, allow_hyphen_values = true)]
    beta: Option<f64>,
    /// Do not prune when a value only equals α or β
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

    /// Whether an end of the window lies between two whole numbers.
    pub fn has_fractions(&self) -> bool {
        self.alpha.into_iter().chain(self.beta).any(|end| end.fract().abs() > 0.0)
    }

    fn window(&self) -> [f64; 2] {
        [self.alpha.unwrap_or(f64::NEG_INFINITY), self.beta.unwrap_or(f64::INFINITY)]
    }

    fn pictures(&self) -> [(&'static str, &Option<PathBuf>, Picture); 3] {
        [
            ("--svg", &self.svg, Drawing::svg),
            ("--tikz", &self.tikz, Drawing::tikz),
            ("--dot", &self.dot, Drawing::dot),
        ]
    }

    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        for (flag, path, _) in self.pictures() {
            path.iter().try_for_each(|path| claims.write(flag, path))?;
        }
        self.html.iter().try_for_each(|path| claims.write("--html", path))
    }

    fn nodes(&self, default: usize) -> usize {
        self.max_nodes.map_or(default, |nodes| nodes as usize)
    }

    /// Adds the textbook's variations to `config`. With `has_infinity`, a leaf may be worth ±∞.
    fn vary(&self, config: &mut Config, has_infinity: bool) -> Result<()> {
        refuse(config.threads > 1, "--threads", "cannot be traced: a trace follows one thread")?;
        refuse(
            config.settings.multi_pv > 1,
            "--multi-pv",
            "cannot be traced: a trace follows the search for one move",
        )?;
        let prunes = config.method.alpha_beta().is_some_and(|it| it != Algorithm::Minimax);
        let because = format!("would have no effect with the algorithm {}", config.method);
        refuse(self.alpha.is_some() && !prunes, "--alpha", &because)?;
        refuse(self.beta.is_some() && !prunes, "--beta", &because)?;
        refuse(self.strict && !prunes, "--strict", &because)?;
        config.settings.strict = self.strict;
        if prunes && (self.alpha.or(self.beta).is_some() || has_infinity) {
            let [alpha, beta] = self.window();
            // The search wants the window of the player at the root.
            config.settings.window =
                Some(if self.has_min_root() { [-beta, -alpha] } else { [alpha, beta] });
        }
        Ok(())
    }

    /// What a student must be told, to get the same result.
    fn conditions(&self, config: &Config) -> Vec<String> {
        let [alpha, beta] = self.window().map(Number::of);
        let conditions = [
            self.alpha
                .or(self.beta)
                .map(|_| format!("The search starts with α={alpha} and β={beta}.")),
            (config.order == Order::of(["right-to-left"]))
                .then(|| "Moves are tried from right to left.".into()),
            self.strict.then(|| "A value that only equals α or β causes no cutoff.".into()),
        ];
        conditions.into_iter().flatten().collect()
    }
}

pub fn run(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let mut search = args.search.clone();
    if !search.limits.is_given() {
        search.limits.depth = game.depth_to_trace();
    }
    let (mut config, limits) = game.plan(Purpose::Trace, &search)?;
    let utilities = game.trees.as_ref().and_then(|trees| trees.shape.utilities).unwrap_or_default();
    args.vary(&mut config, utilities.iter().any(|end| end.is_infinite()))?;
    let (mut case, limits) = (Suite::single(game)?, limits.stop_on(interrupt::handle()));
    let whole = args
        .exercise
        .then(|| whole_tree(args, game, &case.position, &config, &limits))
        .transpose()?;

    let is_long = args.html.is_some() || !printer.is_for_people();
    let trace = Trace::new(args.nodes(if is_long { MANY_NODES } else { FEW_NODES }));
    let mut watcher = Watcher::new(trace.min_root(args.has_min_root()), game.trees.is_some());
    let request = Request { observer: Some(&mut watcher), ..Request::new(Goal::Search) };
    let mut report = game.engine(&config)?.run(&mut case.position, &limits, request)?;
    let Some(mut trace) = watcher.trace else {
        return fail("there is not enough memory for this trace: lower --max-nodes");
    };
    let pruned = match &watcher.scored {
        Some(scored) if !report.iterations.is_empty() => {
            pruned_leaves(&mut case.position, report.depth, scored)
        }
        _ => None,
    };
    if args.has_min_root() {
        report.value = report.value.map(|value| -value);
        report.bound = report.bound.flipped();
    }

    let draw = |trace: &AnyTrace| draw(game, &case.position, trace, &report.pv, &config);
    let mut long = is_long.then(|| draw(&trace));
    trace.shrink(args.nodes(FEW_NODES));
    let mut short = match whole {
        Some(mut whole) => {
            // The exercise must state what the real search prunes by.
            whole.conclusion = trace.conclusion;
            draw(&whole).exercise()
        }
        None => draw(&trace),
    };
    for drawing in long.iter_mut().chain([&mut short]) {
        drawing.conditions.extend(args.conditions(&config));
        drawing.side_names = game.info.side_names;
    }
    let long = long.as_ref().unwrap_or(&short);
    if !long.has_line() {
        report.pv.clear();
    }
    for (_, path, picture) in args.pictures() {
        path.iter().try_for_each(|path| files::replace(path, picture(&short).as_bytes()))?;
    }
    let title = title(&game.info.name, &case.about.text, (!args.exercise).then_some(&config));
    let page = if args.exercise { &short } else { long };
    args.html.iter().try_for_each(|path| files::replace(path, page.html(&title).as_bytes()))?;
    if !printer.is_for_people() {
        print::record(&case.about.text, &report, long, pruned, printer)?;
    } else if args.exercise {
        printer.say(short.text().trim_end())?;
    } else {
        print::for_people(&case.position, &report, &short, pruned, printer)?;
    }
    Ok(Status::Done)
}

fn title(game: &str, position: &str, config: Option<&Config>) -> String {
    let method = config.map_or("an exercise".into(), |config| {
        let order = config.order.to_string();
        if order.is_empty() || order == "none" {
            config.method.to_string()
        } else {
            format!("{}, ordered by {order}", config.method)
        }
    });
    format!("{}: {method}", format!("{game} {position}").trim_end())
}

fn draw(
    game: &Variant<'_>,
    root: &AnyPosition,
    trace: &AnyTrace,
    pv: &[AnyMove],
    config: &Config,
) -> Drawing {
    let Some(trees) = &game.trees else {
        return Drawing::annotated(trace, pv, root, false, &mut |position, _| Annotation {
            board: position.drawing(),
            ..Annotation::default()
        });
    };
    let mut evaluator = root.evaluator(&config.evaluator);
    Drawing::annotated(trace, pv, root, true, &mut |node, path| {
        // An estimate above the depth limit is part of the picture only where the search deepens.
        let is_at_limit = trace.root().and_then(|root| root.depth()) == Some(path.len() as u16);
        let has_estimate = trees.shape.has_estimates
            && !path.is_empty()
            && (is_at_limit || config.settings.deepening);
        let given = (node.outcome().is_some() || has_estimate).then(|| {
            evaluator.set_root(node);
            evaluator.evaluate(node)
        });
        Annotation { label: node.label(), board: None, given }
    })
}

/// The tree of an exercise. A search that prunes nothing finds its leaves.
fn whole_tree(
    args: &Args,
    game: &Variant<'_>,
    root: &AnyPosition,
    config: &Config,
    limits: &Limits,
) -> Result<AnyTrace> {
    let minimax = textbook().algorithm(Algorithm::Minimax);
    let whole =
        game.setup().decide(&config.evaluating(), &minimax, Some(&Limits::new()), config.seed)?;
    let most = args.nodes(FEW_NODES);
    let mut trace = Trace::new(most).min_root(args.has_min_root());
    let limits = Limits { depth: limits.depth, ..Limits::new() }.nodes(most as u64);
    let request = Request { observer: Some(&mut trace), ..Request::new(Goal::Search) };
    let report = game.engine(&whole)?.run(&mut root.clone(), &limits, request)?;
    let because = format!(
        "shows the whole tree, which has over {most} nodes: lower --depth, or raise --max-nodes"
    );
    refuse(report.stop == Stop::Nodes, "--exercise", because)?;
    Ok(trace)
}
