//! The command `experiment`.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::cli::args::numbers::{plies, positive, whole};
use crate::cli::args::trees::{ScoresName, Source, SyntheticArgs, TextArgs};
use crate::cli::commands::report::{column, value_json};
use crate::cli::erased::any::{AnyMove, AnyReport};
use crate::cli::erased::typed::any_report;
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::formats::{line_text, move_texts};
use crate::cli::io::claims::Claims;
use crate::cli::io::interrupt;
use crate::cli::io::output::{Printer, count, grouped, or_dash, progress_bar, row};
use crate::cli::io::records::without;
use crate::cli::tool::Tool;
use crate::games::tree::{Estimates, Parameters, Synthetic, Tree};
use crate::lab::blocks::table;
use crate::lab::json::{Json, json};
use crate::lab::{Experiment, ExperimentTotals, experiment, theory};
use crate::number::Number;
use crate::{Evaluator, Position, Score};

/// The largest synthetic tree. At worst its three searches take about a minute.
const MOST_LEAVES: u64 = 100_000_000;

const METHODS: [&str; 3] = [
    "(a) plain alpha-beta",
    "(b) iterative deepening",
    "(c) iterative deepening with PV reordering",
];

#[derive(clap::Args)]
struct Args {
    #[command(flatten)]
    synthetic: SyntheticArgs,
    /// The seed of the first tree [default: 1]
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    seed: Option<u64>,
    /// The depth of the tree [default: 7]
    #[arg(long, value_name = "N", value_parser = plies)]
    depth: Option<u16>,
    /// The number of trees. Each takes the next seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive)]
    trials: u64,
    /// Read the tree from this file; its inner nodes need estimates; - is standard input
    #[arg(long, value_name = "TREE")]
    file: Option<PathBuf>,
    /// With --file: whose point of view the tree's scores take [default: root]
    #[arg(long, value_enum, ignore_case = true, requires = "file")]
    scores: Option<ScoresName>,
}

/// `tool` and the functions that start a search are `#[inline]`, so that the searches are compiled
/// only in programs that have this command.
#[inline]
pub fn tool() -> Tool {
    let about = "Compare plain alpha-beta with iterative deepening, with and without PV reordering";
    Tool::new("experiment", about, "--width 4 --depth 8 --trials 100", run)
}

#[inline]
fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    if let Some(file) = &args.file {
        args.synthetic.refuse_all()?;
        let given = args.depth.is_some() || args.seed.is_some() || args.trials > 1;
        refuse(given, "--depth, --seed and --trials", "are for synthetic trees, not for --file")?;
        return run_on_file(args, file, printer);
    }
    let first_seed = args.seed.unwrap_or(1);
    let recipe = args.synthetic.recipe(args.depth, first_seed)?;
    if args.trials == 1 {
        return Trial::synthetic(recipe)?.print(printer);
    }
    interrupt::handle();
    let bar = progress_bar(Some(args.trials));
    let (mut totals, mut shape) = (ExperimentTotals::new(), Shape::default());
    for seed in (0..args.trials).map(|trial| first_seed.wrapping_add(trial)) {
        let trial = Trial::synthetic(recipe.seed(seed))?;
        totals.add(&trial.result);
        shape = trial.shape;
        if !printer.is_for_people() {
            bar.suspend(|| printer.records([trial.json()]))?;
        }
        bar.inc(1);
        if interrupt::happened() {
            break;
        }
    }
    bar.finish_and_clear();
    if printer.is_for_people() {
        print_means(&totals, shape, printer)?;
    }
    Ok(Status::Done)
}

#[inline]
fn run_on_file(args: &Args, file: &Path, printer: &mut Printer) -> Result<Status> {
    let mut claims = Claims::new();
    claims.read("--file", file)?;
    let source = Source::open(file)?;
    let format = TextArgs { width: args.synthetic.width, scores: args.scores }.format();
    let trial = match source.read::<i64>(format) {
        Ok(tree) => Trial::stored(&tree),
        Err(_) => Trial::stored(&source.read::<f64>(format)?),
    };
    trial?.print(printer)
}

#[derive(Clone, Copy, Default)]
struct Shape {
    /// The width, if the tree is uniform.
    width: Option<u32>,
    height: u16,
    leaves: u64,
}

impl Shape {
    fn theory(self, leaves: fn(u32, u16) -> Option<u128>, depth: u16) -> Option<u128> {
        leaves(self.width?, depth)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.width.map_or("uneven width".into(), |width| format!("width {width}"));
        write!(f, "{width} and depth {}: {} leaves", self.height, grouped(self.leaves))?;
        let minimal = self.theory(theory::minimal, self.height);
        minimal.map_or(Ok(()), |least| write!(f, "; Knuth's minimum is {}", grouped(least)))
    }
}

struct Trial {
    seed: Option<u64>,
    shape: Shape,
    result: Experiment<AnyMove, Number>,
}

impl Trial {
    #[inline]
    fn synthetic(recipe: Synthetic) -> Result<Self> {
        let (root, Parameters { width, depth, seed, .. }) = (recipe.root()?, recipe.parameters());
        let leaves = u64::from(width).checked_pow(depth.into()).filter(|&it| it <= MOST_LEAVES);
        let Some(leaves) = leaves else {
            return fail(format_args!(
                "a tree of {width}^{depth} leaves is too large for the experiment: the limit is {MOST_LEAVES} leaves"
            ));
        };
        Self::new(root, Some(seed), Shape { width: Some(width), height: depth, leaves })
    }

    fn stored<S: Score>(tree: &Tree<S>) -> Result<Self> {
        if !tree.has_estimates() || tree.height() == 0 {
            return fail(
                "iterative deepening stops at inner nodes, so the tree needs some, each with an estimate, as in [5:[3,12,8],2:[2,4]]",
            );
        }
        let (width, height, leaves) = (tree.uniform_width(), tree.height(), tree.leaf_count());
        Self::new(tree.root(), None, Shape { width, height, leaves })
    }

    fn new<P: Position<Move = u32>>(mut root: P, seed: Option<u64>, shape: Shape) -> Result<Self>
    where
        Estimates: Evaluator<P>,
    {
        let found = experiment(&mut root, Estimates::new(), shape.height)?;
        let [alphabeta, deepening, deepening_pv] =
            [&found.alphabeta, &found.deepening, &found.deepening_pv]
                .map(|it| any_report(it, fmt::Debug::fmt));
        Ok(Self { seed, shape, result: Experiment { alphabeta, deepening, deepening_pv } })
    }

    /// A report for each of the methods.
    fn reports(&self) -> [&AnyReport; 3] {
        [&self.result.alphabeta, &self.result.deepening, &self.result.deepening_pv]
    }

    fn json(&self) -> Json {
        let [alphabeta, deepening, deepening_pv] = self.reports().map(|report| {
            let (value, pv) = (report.value.map(value_json), move_texts(&report.pv));
            json!({ "value": value, "pv": pv, "evaluations": report.stats.evaluations, "nodes": report.stats.nodes,
                "iterations": report.iterations_json() })
        });
        let Shape { height, leaves, .. } = self.shape;
        let minimal = self.shape.theory(theory::minimal, height).map(|least| least as u64);
        json!({ "seed": self.seed, "leaves": leaves, "minimal": minimal,
            "alphabeta": without(alphabeta, &["iterations"]), "deepening": deepening, "deepening_pv": deepening_pv })
    }

    fn print(&self, printer: &mut Printer) -> Result<Status> {
        if !printer.is_for_people() {
            printer.records([self.json()])?;
            return Ok(Status::Done);
        }
        let seed = self.seed.map_or(String::new(), |seed| format!(" from seed {seed},"));
        printer.say(format_args!("A tree{seed} of {}.", self.shape))?;
        for (method, report) in METHODS.iter().zip(self.reports()) {
            let (all, mut total) = (&report.iterations, 0);
            let in_theory = |leaves, depth| or_dash(self.shape.theory(leaves, depth).map(grouped));
            let rows = table([
                column("depth", all, |it| it.depth.to_string()),
                column("value", all, |it| report.show(it.best().value, it.best().bound)),
                column("evaluations", all, |it| grouped(it.stats.evaluations)),
                column("total", all, |it| {
                    total += it.stats.evaluations;
                    grouped(total)
                }),
                column("minimal", all, |it| in_theory(theory::minimal, it.depth)),
                column("full tree", all, |it| in_theory(theory::maximal, it.depth)),
                column("principal variation", all, |it| line_text(&it.best().pv)),
            ]);
            printer.say(format_args!("\n{method}"))?;
            printer.table("rrrrrrl", &rows)?;
        }
        let mut totals = ExperimentTotals::new();
        totals.add(&self.result);
        conclude(&totals, printer).map(|()| Status::Done)
    }
}

fn print_means(totals: &ExperimentTotals, shape: Shape, printer: &mut Printer) -> Result<()> {
    let (trials, means, wins) = (totals.trials(), totals.means(), totals.wins());
    let share =
        |wins: u64| format!("{} ({:.1}%)", grouped(wins), 100.0 * wins as f64 / trials as f64);
    let mut rows = vec![row!["method", "mean evaluations", "won"]];
    for (method, name) in METHODS.iter().enumerate() {
        rows.push(row![name, format!("{:.1}", means[method]), share(wins[method])]);
    }
    rows.push(row!["a tie", "", share(trials - wins.iter().sum::<u64>())]);
    printer.say(format_args!("{} of {shape}.\n", count(trials, "tree")))?;
    printer.table("lrr", &rows)?;

    let mut rows = vec![row!["depth", "minimal", "(b)", "(c)"]];
    for (depth, [without, with]) in (1..).zip(totals.means_by_depth()) {
        let minimal = or_dash(shape.theory(theory::minimal, depth));
        rows.push(row![depth, minimal, format!("{without:.1}"), format!("{with:.1}")]);
    }
    printer.say("\nThe mean evaluations of each iteration:")?;
    printer.table("rrrr", &rows)?;
    conclude(totals, printer)
}

fn conclude(totals: &ExperimentTotals, printer: &mut Printer) -> Result<()> {
    printer.say(format_args!("\n{}\n{}", totals.reason(), totals.verdict()))
}
