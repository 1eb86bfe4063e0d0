//! `plyward search` and `plyward solve`

use std::fmt::Debug;

use plyward::{Bound, Line, Report, Score, Stop};
use serde_json::{Value as Json, json};

use crate::args::{LimitArgs, Method};
use crate::engine::{self, Recipe};
use crate::failure::{Result, Status, refuse};
use crate::games::{Game, GameArgs, Task};
use crate::interrupt;
use crate::output::{Printer, count, grouped, move_text, move_texts, or_dash, row, value_json};
use crate::suite::{Case, Suite, verdict};

pub const ORACLE_NOTE: &str =
    "The orderer's own work of finding true values is left out of the counts.";

#[derive(clap::Args)]
pub struct SearchArgs {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub method: Method,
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
    search: SearchArgs,
}

pub fn search(args: &SearchArgs, printer: &mut Printer) -> Result<Status> {
    args.game.run(args.limits.depth, Job { args, solving: None, printer })
}

pub fn solve(solving: &SolveArgs, printer: &mut Printer) -> Result<Status> {
    let args = &solving.search;
    refuse(args.method.switches.deeper_hits, "--deeper-hits", "is how solve always works")?;
    args.game.run(args.limits.depth, Job { args, solving: Some(solving), printer })
}

struct Job<'a> {
    args: &'a SearchArgs,
    solving: Option<&'a SolveArgs>,
    printer: &'a mut Printer,
}

impl Task for Job<'_> {
    type Output = Status;

    fn run<G: Game>(self, game: &G) -> Result<Status> {
        let Self { args, solving, printer } = self;
        let (defaults, usual_depth) =
            if solving.is_some() { (G::SOLVE, None) } else { (G::SEARCH, G::DEPTHS.search) };
        let seed = args.game.seed_for(args.method.order.as_ref())?;
        let mut recipe = Recipe::new(game, &args.method, &args.limits, defaults, seed)?;
        if solving.is_some_and(|solving| solving.all_moves) {
            recipe.settings = recipe.settings.multi_pv(usize::MAX);
        }
        let limits = engine::limits(game, &args.limits, usual_depth)?;
        let (mut suite, mut engine) = (Suite::open(game, &args.game)?, recipe.build::<G>()?);
        let limits = limits.stop_on(interrupt::handle());
        let weak = solving.is_some_and(|solving| solving.weak);
        let (mut searches, mut nodes, mut seconds, mut used_oracle) = (0, 0, 0.0, false);
        while !(searches > 0 && interrupt::happened())
            && let Some(mut case) = suite.next_case()?
        {
            engine.clear();
            let report = match solving {
                None => engine.search(&mut case.position, &limits),
                Some(_) if weak => engine.solve_weakly(&mut case.position, &limits),
                Some(_) => engine.solve(&mut case.position, &limits),
            }?;
            let met =
                case.expected.met_by(&report, weak).filter(|_| report.stop != Stop::Requested);
            suite.count(met);
            let shown =
                Shown::<G> { case: &case, report: &report, met, solving: solving.is_some() };
            suite.bar.suspend(|| match (printer.is_for_people(), suite.is_file()) {
                (false, _) => Ok(printer.records([shown.json()])?),
                (true, true) => shown.print_row(printer, searches == 0),
                (true, false) => shown.print_all(printer),
            })?;
            searches += 1;
            nodes += report.stats.nodes;
            seconds += report.elapsed.as_secs_f64();
            used_oracle |= report.stats.used_oracle;
        }
        let effort = format!(
            "{} in {seconds:.3} s; {} a position.",
            count(nodes, "node"),
            grouped(nodes / searches.max(1))
        );
        let status = suite.finish(printer, &effort)?;
        if used_oracle {
            printer.say(ORACLE_NOTE)?;
        }
        Ok(status)
    }
}

fn line_json<M: Debug, S: Score>(line: &Line<M, S>) -> Json {
    let (value, pv) = (value_json(line.value), move_texts(&line.pv));
    json!({ "move": pv[0], "value": value, "bound": line.bound.to_string(), "pv": pv })
}

pub fn iterations_json<M: Debug, S: Score>(report: &Report<M, S>) -> Json {
    let entry = |iteration: &plyward::IterationReport<M, S>| {
        let (best, stats) = (iteration.best(), &iteration.stats);
        json!({
            "depth": iteration.depth,
            "value": value_json(best.value),
            "bound": best.bound.to_string(),
            "pv": move_texts(&best.pv),
            "evaluations": stats.evaluations,
            "ordering_evaluations": stats.ordering_evaluations,
            "nodes": stats.nodes,
            "cutoffs": stats.cutoffs(),
            "first_move_cutoff_rate": stats.first_move_cutoff_rate(),
            "table_hits": stats.table_hits,
            "re_searches": stats.re_searches,
            "branching": iteration.branching,
        })
    };
    report.iterations.iter().map(entry).collect()
}

fn value_text(value: impl std::fmt::Display, bound: Bound) -> String {
    match bound {
        Bound::Exact => value.to_string(),
        Bound::Lower => format!("≥ {value}"),
        Bound::Upper => format!("≤ {value}"),
    }
}

/// One position's result, ready to print.
struct Shown<'a, G: Game> {
    case: &'a Case<G::Position>,
    report: &'a engine::Report<G>,
    met: Option<bool>,
    solving: bool,
}

impl<G: Game> Shown<'_, G> {
    fn json(&self) -> Json {
        let Self { case, report, .. } = self;
        let lines: Json = report.lines.iter().map(line_json).collect();
        let mut record = json!({
            "position": case.text,
            "best_move": report.best_move.as_ref().map(move_text),
            "value": report.value.map(value_json),
            "bound": report.value.map(|_| report.bound.to_string()),
            "pv": move_texts(&report.pv),
            "depth": report.depth,
            "proven": report.proven,
            "stop": report.stop.to_string(),
            "nodes": report.stats.nodes,
            "evaluations": report.stats.evaluations,
            "ordering_evaluations": report.stats.ordering_evaluations,
            "used_oracle": report.stats.used_oracle,
            "seconds": report.elapsed.as_secs_f64(),
            "line": case.line,
            "id": case.id,
            "expected": case.expected.text(),
            "ok": self.met,
            "moves": lines,
            "iterations": iterations_json(report),
        });
        if let Some(fields) = record.as_object_mut().filter(|_| self.solving) {
            // Solving does not complete its lines, so it shows none.
            fields.retain(|field, _| !["pv", "depth", "iterations"].contains(&field.as_str()));
            let moves = fields["moves"].as_array_mut().into_iter().flatten();
            moves.filter_map(Json::as_object_mut).for_each(|line| drop(line.shift_remove("pv")));
        }
        record
    }

    fn value(&self) -> String {
        self.report.value.map_or("unsearched".into(), |value| value_text(value, self.report.bound))
    }

    fn print_row(&self, printer: &mut Printer, is_first: bool) -> Result<()> {
        let Self { case, report, .. } = self;
        let mut print = |[line, mv, value, nodes, seconds, rest]: [&str; 6]| {
            printer.say(
                format!("{line:>6}  {mv:<5}  {value:>11}  {nodes:>14}  {seconds:>9}  {rest}")
                    .trim_end(),
            )
        };
        if is_first {
            print(["line", "move", "value", "nodes", "seconds", "position"])?;
        }
        let (line, mv) = (or_dash(case.line), or_dash(report.best_move.as_ref().map(move_text)));
        let unproven = if self.solving && !report.proven { "?" } else { "" };
        let name = case.id.as_ref().unwrap_or(&case.text).replace(char::is_control, " ");
        let rest = format!("{name}  {}", verdict(self.met, case.expected.text()));
        let seconds = format!("{:.4}", report.elapsed.as_secs_f64());
        print([
            &line,
            &mv,
            &(self.value() + unproven),
            &grouped(report.stats.nodes),
            &seconds,
            &rest,
        ])?;
        let mut others = report.lines.iter().skip(1);
        others.try_for_each(|line| {
            print(["", &move_text(&line.pv[0]), &value_text(line.value, line.bound), "", "", ""])
        })
    }

    fn print_all(&self, printer: &mut Printer) -> Result<()> {
        let report = self.report;
        if !self.solving && !report.iterations.is_empty() {
            let mut rows = vec![row![
                "depth",
                "value",
                "nodes",
                "evaluations",
                "1st cut",
                "branching",
                "principal variation"
            ]];
            rows.extend(report.iterations.iter().map(|iteration| {
                let (best, stats) = (iteration.best(), &iteration.stats);
                let rate = or_dash(
                    stats.first_move_cutoff_rate().map(|rate| format!("{:.1}%", 100.0 * rate)),
                );
                let branching = or_dash(iteration.branching.map(|factor| format!("{factor:.2}")));
                let (value, pv) =
                    (value_text(best.value, best.bound), move_texts(&best.pv).join(" "));
                row![
                    iteration.depth,
                    value,
                    grouped(stats.nodes),
                    grouped(stats.evaluations),
                    rate,
                    branching,
                    pv
                ]
            }));
            printer.table("rrrrrrl", &rows)?;
            printer.say("")?;
        }
        if report.lines.len() > 1 {
            let mut rows = vec![row!["move", "value", if self.solving { "" } else { "line" }]];
            rows.extend(report.lines.iter().map(|line| {
                let pv = if self.solving { String::new() } else { move_texts(&line.pv).join(" ") };
                row![move_text(&line.pv[0]), value_text(line.value, line.bound), pv]
            }));
            printer.table("lrl", &rows)?;
            printer.say("")?;
        }
        let standing = match report.stop {
            Stop::GameOver => "the game is over".into(),
            Stop::Proven => "proven".into(),
            Stop::Nodes => "unproven; stopped by the node limit".into(),
            Stop::Time => "unproven; stopped by the time limit".into(),
            Stop::Requested => "unproven; interrupted".into(),
            _ => format!("unproven, at depth {}", report.depth),
        };
        let (stats, seconds) = (&report.stats, report.elapsed.as_secs_f64());
        let mut rows = vec![
            row!["best move", report.best_move.as_ref().map_or("none".into(), move_text)],
            row!["value", format!("{} ({standing})", self.value())],
            row!["nodes", format!("{} in {seconds:.3} s", grouped(stats.nodes))],
            row![
                "evaluations",
                format!(
                    "{}, and {} for ordering",
                    grouped(stats.evaluations),
                    grouped(stats.ordering_evaluations)
                )
            ],
        ];
        rows.extend(
            self.case
                .expected
                .text()
                .map(|expected| row!["check", verdict(self.met, Some(expected))]),
        );
        printer.table("ll", &rows)
    }
}
