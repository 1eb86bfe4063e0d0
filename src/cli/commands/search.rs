//! The commands `search` and `solve`.

use serde_json::{Value as Json, json};

use crate::cli::defaults::DefaultFlags;
use crate::cli::engines::Search;
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::flags::SearchArgs;
use crate::cli::found::{Found, Iteration, ORACLE_NOTE};
use crate::cli::interrupt;
use crate::cli::kernel::Rules;
use crate::cli::output::{Printer, count, grouped, or_dash, row};
use crate::cli::spec::Setting;
use crate::cli::suite::{Suite, verdict};
use crate::games::suite::case::About;
use crate::games::suite::moves::{ReadMove, first_move, skip_separators};
use crate::text::records::without;
use crate::{Score, Stop};

/// Unless its size is given, the table of a solve starts at the first and grows to the second.
const SOLVE_TABLE_BYTES: [usize; 2] = [1 << 20, 1 << 30];

#[derive(clap::Args)]
pub struct Args {
    /// Choose among these moves only, as in 'e2e4 d2d4'
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, conflicts_with = "file")]
    root_moves: Option<String>,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Find only who wins: the value is 1, 0 or -1
    #[arg(long)]
    weak: bool,
    /// Find the value of every move
    #[arg(long, conflicts_with = "multi_pv")]
    all_moves: bool,
    #[command(flatten)]
    pub common: Args,
}

pub fn search<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    printer: &mut Printer,
) -> Result<Status> {
    run(args, None, game, printer)
}

pub fn solve<P: Rules, S: Score>(
    args: &SolveArgs,
    game: &Setting<'_, P, S>,
    printer: &mut Printer,
) -> Result<Status> {
    refuse(
        args.common.search.method.switches.deeper_hits,
        "--deeper-hits",
        "is how solve always works",
    )?;
    run(&args.common, Some(args), game, printer)
}

fn run<P: Rules, S: Score>(
    args: &Args,
    solving: Option<&SolveArgs>,
    game: &Setting<'_, P, S>,
    printer: &mut Printer,
) -> Result<Status> {
    let (mut recipe, limits) = game
        .plan(&args.search, &game.defaults(if solving.is_some() { "solve" } else { "search" }))?;
    if solving.is_some_and(|solving| solving.all_moves) {
        recipe.settings = recipe.settings.multi_pv(usize::MAX);
    }
    let mut tally = Tally {
        suite: Suite::open(game)?,
        solving,
        searches: 0,
        nodes: 0,
        seconds: 0.0,
        used_oracle: false,
    };
    let is_sized = args.search.method.table.is_some()
        || game.default_flags.get("solve").is_some_and(DefaultFlags::sizes_table);
    let mut most_bytes = 0;
    if solving.is_some()
        && !is_sized
        && recipe.table_bytes > 0
        && matches!(recipe.search, Search::AlphaBeta(_))
    {
        let [first, most] = SOLVE_TABLE_BYTES;
        (recipe.table_bytes, most_bytes) = (first, most.max(recipe.table_bytes));
    }
    let mut engine = game.spec.engine(&recipe)?;
    engine.allow_growth(most_bytes);
    let mut limits = limits.stop_on(interrupt::handle());
    let mut work = || {
        while !(tally.searches > 0 && interrupt::happened())
            && let Some(mut case) = tally.suite.next_case(game)?
        {
            engine.clear();
            if let Some(convert) = solving.and(game.spec.for_solving) {
                case.position = convert(case.position);
            }
            if let Some(text) = &args.root_moves {
                limits = limits.clone().root_moves(read_moves(
                    &case.position,
                    game.spec.notation.read_move,
                    text,
                )?);
            }
            let report = match solving {
                None => engine.search(&mut case.position, &limits),
                Some(solving) => engine.solve(&mut case.position, &limits, solving.weak),
            }?;
            tally.add(&case.about, &Found::of(&report), printer)?;
        }
        tally.summarize(printer)
    };
    let worked = work();
    tally.suite.conclude(worked)
}

fn read_moves<P: Rules>(position: &P, read_move: ReadMove<P>, text: &str) -> Result<Vec<P::Move>> {
    let (mut moves, mut rest) = (Vec::new(), skip_separators(text));
    while !rest.is_empty() {
        let (mv, after) = first_move(position, read_move, text, rest).or_else(|bad| {
            fail(format_args!("--root-moves, column {}: {}", bad.column, bad.reason))
        })?;
        moves.push(mv);
        rest = skip_separators(after);
    }
    Ok(moves)
}

/// Prints each result as it comes, and adds them up.
struct Tally<'a> {
    suite: Suite,
    solving: Option<&'a SolveArgs>,
    searches: u64,
    nodes: u64,
    seconds: f64,
    used_oracle: bool,
}

impl Tally<'_> {
    fn add(&mut self, about: &About, found: &Found, printer: &mut Printer) -> Result<()> {
        let answer = found.answer(self.solving.is_some_and(|solving| solving.weak));
        let met = about.expected.met_by(&answer).filter(|_| found.stop != Stop::Requested);
        self.suite.count(met);
        let shown = Shown { about, found, met, solving: self.solving.is_some() };
        self.suite.bar.suspend(|| match (printer.is_for_people(), self.suite.is_file()) {
            (false, _) => printer.records([shown.json()]),
            (true, true) => shown.print_row(printer, self.searches == 0),
            (true, false) => shown.print_all(printer),
        })?;
        self.searches += 1;
        self.nodes += found.stats.nodes;
        self.seconds += found.seconds;
        self.used_oracle |= found.stats.used_oracle;
        Ok(())
    }

    fn summarize(&self, printer: &mut Printer) -> Result<()> {
        let (nodes, mean) = (count(self.nodes, "node"), grouped(self.nodes / self.searches.max(1)));
        self.suite
            .summarize(printer, &format!("{nodes} in {:.3} s; {mean} a position.", self.seconds))?;
        if self.used_oracle {
            printer.say(ORACLE_NOTE)?;
        }
        Ok(())
    }
}

/// One position's result, ready to print.
struct Shown<'a> {
    about: &'a About,
    found: &'a Found,
    met: Option<bool>,
    solving: bool,
}

impl Shown<'_> {
    fn json(&self) -> Json {
        let Self { about, found, .. } = self;
        // Solving does not complete its lines, so it shows none.
        let left_out: &[&str] =
            if self.solving { &["pv", "depth", "iterations", "playouts"] } else { &[] };
        let record = json!({
            "position": about.text,
            "best_move": found.best_move,
            "value": found.value_json(),
            "bound": found.bound_json(),
            "pv": found.pv,
            "depth": found.depth,
            "proven": found.proven,
            "stop": found.stop.to_string(),
            "nodes": found.stats.nodes,
            "evaluations": found.stats.evaluations,
            "ordering_evaluations": found.stats.ordering_evaluations,
            "used_oracle": found.stats.used_oracle,
            "seconds": found.seconds,
            "line": about.line,
            "id": about.id,
            "expected": about.expected.text(),
            "ok": self.met,
            "moves": found.lines_json(left_out),
            "iterations": found.iterations_json(),
            "peeks": found.stats.peeks,
            "playouts": found.stats.playouts,
        });
        without(record, left_out)
    }

    fn value(&self) -> String {
        self.found.worth.as_ref().map_or("unsearched".into(), ToString::to_string)
    }

    fn print_row(&self, printer: &mut Printer, is_first: bool) -> Result<()> {
        let Self { about, found, .. } = self;
        let mut print = |[line, mv, value, nodes, seconds, rest]: [&str; 6]| {
            printer.say(
                format!("{line:>6}  {mv:<5}  {value:>11}  {nodes:>14}  {seconds:>9}  {rest}")
                    .trim_end(),
            )
        };
        if is_first {
            print(["line", "move", "value", "nodes", "seconds", "position"])?;
        }
        let (line, mv) = (or_dash(about.line), or_dash(found.best_move.as_ref()));
        let value = self.value() + if self.solving && !found.proven { "?" } else { "" };
        let name = about.id.as_ref().unwrap_or(&about.text).replace(char::is_control, " ");
        let rest = format!("{name}  {}", verdict(self.met, about.expected.text()));
        let (nodes, seconds) = (grouped(found.stats.nodes), format!("{:.4}", found.seconds));
        print([&line, &mv, &value, &nodes, &seconds, &rest])?;
        let mut others = found.lines.iter().skip(1).filter(|line| line.visits.is_none());
        others.try_for_each(|line| print(["", &line.pv[0], &line.worth.to_string(), "", "", ""]))
    }

    fn print_all(&self, printer: &mut Printer) -> Result<()> {
        let found = self.found;
        if !self.solving && !found.iterations.is_empty() {
            let heading = row![
                "depth",
                "value",
                "nodes",
                "evaluations",
                "1st cut",
                "branching",
                "principal variation"
            ];
            let rows: Vec<_> =
                [heading].into_iter().chain(found.iterations.iter().map(iteration_row)).collect();
            printer.table("rrrrrrl", &rows)?;
            printer.say("")?;
        }
        if found.stats.playouts > 0 && !found.lines.is_empty() {
            let rows = found.lines.iter().map(|line| {
                let visits = or_dash(line.visits.map(|(count, _)| grouped(count)));
                row![line.pv[0], visits, line.worth, line.pv.join(" ")]
            });
            let heading = row!["move", "visits", "mean result", "line"];
            printer.table("lrrl", &[heading].into_iter().chain(rows).collect::<Vec<_>>())?;
            printer.say("")?;
        } else if found.lines.len() > 1 {
            let mut rows = vec![row!["move", "value", if self.solving { "" } else { "line" }]];
            rows.extend(found.lines.iter().map(|line| {
                row![
                    line.pv[0],
                    line.worth,
                    if self.solving { String::new() } else { line.pv.join(" ") }
                ]
            }));
            printer.table("lrl", &rows)?;
            printer.say("")?;
        }
        let standing = match found.stop {
            Stop::GameOver => "the game is over".into(),
            Stop::Proven => "proven".into(),
            Stop::Nodes => "unproven; stopped by the node limit".into(),
            Stop::Playouts => "unproven; stopped by the playout limit".into(),
            Stop::Time => "unproven; stopped by the time limit".into(),
            Stop::Requested => "unproven; interrupted".into(),
            _ => format!("unproven, at depth {}", found.depth),
        };
        let stats = &found.stats;
        let (own, ordering) = (grouped(stats.evaluations), grouped(stats.ordering_evaluations));
        let no_move =
            if found.stop == Stop::GameOver { "none" } else { "none, as the dice roll first" };
        let mut rows = vec![
            row!["best move", found.best_move.as_deref().unwrap_or(no_move)],
            row!["value", format!("{} ({standing})", self.value())],
            row!["nodes", format!("{} in {:.3} s", grouped(stats.nodes), found.seconds)],
            row!["evaluations", format!("{own}, and {ordering} for ordering")],
        ];
        rows.extend((stats.playouts > 0).then(|| row!["playouts", grouped(stats.playouts)]));
        rows.extend((stats.peeks > 0).then(|| row!["peeks", grouped(stats.peeks)]));
        let treated = [
            (stats.reductions, "moves reduced"),
            (stats.extensions, "extended"),
            (stats.skipped_moves, "skipped"),
            (stats.settled_nodes, "nodes settled"),
        ];
        if treated.iter().any(|&(count, _)| count > 0) {
            let counts = treated.map(|(count, what)| format!("{} {what}", grouped(count)));
            rows.push(row!["selective", counts.join(", ")]);
        }
        let expected = self.about.expected.text();
        rows.extend(expected.map(|expected| row!["check", verdict(self.met, Some(expected))]));
        printer.table("ll", &rows)
    }
}

fn iteration_row(Iteration { depth, best, stats, branching }: &Iteration) -> Vec<String> {
    let rate = or_dash(stats.first_move_cutoff_rate().map(|rate| format!("{:.1}%", 100.0 * rate)));
    let branching = or_dash(branching.map(|factor| format!("{factor:.2}")));
    let (nodes, evaluations) = (grouped(stats.nodes), grouped(stats.evaluations));
    row![depth, best.worth, nodes, evaluations, rate, branching, best.pv.join(" ")]
}
