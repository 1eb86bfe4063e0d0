//! The command `experiment`.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::Score;
use crate::cli::config::trees::{ScoresName, Source, SyntheticArgs, TextArgs};
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::game::any::AnyReport;
use crate::cli::game::typed::any_report;
use crate::cli::io::claims::Claims;
use crate::cli::io::interrupt;
use crate::cli::io::numbers::{plies, positive, whole};
use crate::cli::io::output::{Printer, count, grouped, or_dash, progress_bar, row};
use crate::cli::io::records::without;
use crate::cli::io::report::value_json;
use crate::cli::io::suite::moves::{line_text, move_texts};
use crate::cli::tool::Tool;
use crate::games::tree::{Estimates, Tree};
use crate::lab::{experiment, theory};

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
    /// The number of trees; trial i, from 0, uses seed + i
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive)]
    trials: u64,
    /// Use this tree text, which must have estimates; - is standard input
    #[arg(long, value_name = "TREE")]
    file: Option<PathBuf>,
    /// With --file: for whom the numbers are scores [default: root]
    #[arg(long, value_enum, ignore_case = true, requires = "file")]
    scores: Option<ScoresName>,
}

/// This and the functions that start a search are `#[inline]`, so that the searches are compiled
/// only in programs that have this command.
#[inline]
pub fn tool() -> Tool {
    let about = "Alpha-beta against iterative deepening, with and without PV reordering";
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
        return Trial::new(&recipe.store()?, Some(first_seed))?.print(printer);
    }
    interrupt::handle();
    let bar = progress_bar(Some(args.trials));
    let mut totals = Totals::default();
    for seed in (0..args.trials).map(|trial| first_seed.wrapping_add(trial)) {
        let trial = Trial::new(&recipe.seed(seed).store()?, Some(seed))?;
        totals.add(&trial);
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
        totals.print(printer)?;
    }
    Ok(Status::Done)
}

#[inline]
fn run_on_file(args: &Args, file: &Path, printer: &mut Printer) -> Result<Status> {
    let mut claims = Claims::new();
    claims.read("--file", file)?;
    let (source, format) = (
        Source::open(file)?,
        TextArgs { width: args.synthetic.width, scores: args.scores }.format(),
    );
    let trial = match source.read::<i64>(format) {
        Ok(tree) => Trial::new(&tree, None),
        Err(_) => Trial::new(&source.read::<f64>(format)?, None),
    };
    trial?.print(printer)
}

struct Trial {
    seed: Option<u64>,
    /// If the tree is uniform.
    width: Option<u32>,
    height: u16,
    leaves: u64,
    /// One for each of the methods.
    reports: [AnyReport; 3],
}

impl Trial {
    fn new<S: Score>(tree: &Tree<S>, seed: Option<u64>) -> Result<Self> {
        if !tree.has_estimates() || tree.height() == 0 {
            return fail(
                "iterative deepening stops at inner nodes, so the tree needs some, each with an estimate, as in [5:[3,12,8],2:[2,4]]",
            );
        }
        let result = experiment(&mut tree.root(), Estimates::new(), tree.height())?;
        let reports = [&result.alphabeta, &result.deepening, &result.deepening_pv].map(any_report);
        Ok(Self {
            seed,
            width: tree.uniform_width(),
            height: tree.height(),
            leaves: tree.leaf_count(),
            reports,
        })
    }

    fn theory(&self, leaves: fn(u32, u16) -> Option<u128>, depth: u16) -> Option<u128> {
        leaves(self.width?, depth)
    }

    fn shape(&self) -> String {
        let width = self.width.map_or("uneven width".into(), |width| format!("width {width}"));
        let minimal = self
            .theory(theory::minimal, self.height)
            .map(|least| format!("; Knuth's minimum is {}", grouped(least)));
        format!(
            "{width} and depth {}: {} leaves{}",
            self.height,
            grouped(self.leaves),
            minimal.unwrap_or_default()
        )
    }

    fn json(&self) -> Json {
        let [alphabeta, deepening, deepening_pv] = self.reports.each_ref().map(|report| {
            let (value, pv) = (report.value.map(value_json), move_texts(&report.pv));
            json!({ "value": value, "pv": pv, "evaluations": report.stats.evaluations, "nodes": report.stats.nodes,
                "iterations": report.iterations_json() })
        });
        let minimal = self.theory(theory::minimal, self.height).map(|least| least as u64);
        json!({ "seed": self.seed, "leaves": self.leaves, "minimal": minimal,
            "alphabeta": without(alphabeta, &["iterations"]), "deepening": deepening, "deepening_pv": deepening_pv })
    }

    fn print(&self, printer: &mut Printer) -> Result<Status> {
        if !printer.is_for_people() {
            printer.records([self.json()])?;
            return Ok(Status::Done);
        }
        let seed = self.seed.map_or(String::new(), |seed| format!(" from seed {seed},"));
        printer.say(format_args!("A tree{seed} of {}.", self.shape()))?;
        for (method, report) in METHODS.iter().zip(self.reports.each_ref()) {
            let mut rows = vec![row![
                "depth",
                "value",
                "evaluations",
                "total",
                "minimal",
                "full tree",
                "principal variation"
            ]];
            let mut total = 0;
            for iteration in &report.iterations {
                let (depth, best, evaluations) =
                    (iteration.depth, iteration.best(), iteration.stats.evaluations);
                total += evaluations;
                let [least, most] = [theory::minimal, theory::maximal]
                    .map(|leaves| or_dash(self.theory(leaves, depth).map(grouped)));
                rows.push(row![
                    depth,
                    report.show(best.value, best.bound),
                    grouped(evaluations),
                    grouped(total),
                    least,
                    most,
                    line_text(&best.pv)
                ]);
            }
            printer.say(format_args!("\n{method}"))?;
            printer.table("rrrrrrl", &rows)?;
        }
        let totals = self.reports.each_ref().map(|report| report.stats.evaluations as f64);
        printer.say(format_args!("\n{}", conclusion("PV reordering", totals)))?;
        Ok(Status::Done)
    }
}

fn conclusion(subject: &str, [plain, deepening, reordered]: [f64; 3]) -> String {
    let against = |other: f64| {
        let (size, percent) = (
            count((other - reordered).abs().round() as u64, "evaluation"),
            100.0 * (reordered / other - 1.0).abs(),
        );
        match reordered.total_cmp(&other) {
            std::cmp::Ordering::Less => format!("saved {size} ({percent:.1}%)"),
            std::cmp::Ordering::Equal => "saved nothing".into(),
            std::cmp::Ordering::Greater => format!("cost {size} more ({percent:.1}%)"),
        }
    };
    format!(
        "{subject} {} against deepening without it, and {} against plain alpha-beta.",
        against(deepening),
        against(plain)
    )
}

#[derive(Default)]
struct Totals {
    shape: String,
    trials: u64,
    evaluations: [u64; 3],
    /// How often each method needed fewer evaluations than both others.
    wins: [u64; 3],
}

impl Totals {
    fn add(&mut self, trial: &Trial) {
        let counts = trial.reports.each_ref().map(|report| report.stats.evaluations);
        self.shape = trial.shape();
        self.trials += 1;
        for (method, &evaluations) in counts.iter().enumerate() {
            self.evaluations[method] += evaluations;
            self.wins[method] +=
                u64::from(counts.iter().filter(|&&other| other <= evaluations).count() == 1);
        }
    }

    fn print(&self, printer: &mut Printer) -> Result<()> {
        let means = self.evaluations.map(|total| total as f64 / self.trials as f64);
        let share = |wins: u64| {
            format!("{} ({:.1}%)", grouped(wins), 100.0 * wins as f64 / self.trials as f64)
        };
        let mut rows = vec![row!["method", "mean evaluations", "won"]];
        rows.extend((0..3).map(|method| {
            row![METHODS[method], format!("{:.1}", means[method]), share(self.wins[method])]
        }));
        rows.push(row!["a tie", "", share(self.trials - self.wins.iter().sum::<u64>())]);
        printer.say(format_args!("{} of {}.\n", count(self.trials, "tree"), self.shape))?;
        printer.table("lrr", &rows)?;
        printer.say(format_args!("\n{}", conclusion("On average, PV reordering", means)))
    }
}
