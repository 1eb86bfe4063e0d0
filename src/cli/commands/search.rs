//! The command `search`, and the printing of results that `solve` shares with it.

use std::collections::VecDeque;

use crate::cli::args::search::SearchArgs;
use crate::cli::commands::report::{ORACLE_NOTE, column, value_json};
use crate::cli::erased::any::{AnyMove, AnyPosition, AnyReport};
use crate::cli::erased::notation::MOVES;
use crate::cli::erased::variant::{AnyCase, Variant};
use crate::cli::failure::{Result, Status, fail};
use crate::cli::formats::case::About;
use crate::cli::formats::{line_text, move_text, move_texts};
use crate::cli::io::interrupt;
use crate::cli::io::output::{Printer, count, grouped, or_dash, row};
use crate::cli::io::records::without;
use crate::cli::suite::reader::{Suite, verdict};
use crate::lab::blocks::table;
use crate::lab::json::{Json, json};
use crate::notation::skip_separators;
use crate::number::Number;
use crate::setup::Purpose;
use crate::{Engine, Error, Goal, Limits, Stop, Value};

#[derive(clap::Args)]
pub struct Args {
    /// Choose among these moves only, as in 'e2e4 d2d4'
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, conflicts_with = "file")]
    root_moves: Option<String>,
    #[command(flatten)]
    pub search: SearchArgs,
}

pub fn search(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let (config, limits) = game.plan(Purpose::Search, &args.search)?;
    let suite = Suite::open(game)?;
    let mut engine = game.player(&config)?;
    let session = Session { suite, ahead: VecDeque::new(), goal: Goal::Search };
    session.run(args, game, limits, printer, &mut |position, limits| {
        engine.clear();
        engine.search(position, limits)
    })
}

fn read_moves(position: &AnyPosition, text: &str) -> Result<Vec<AnyMove>> {
    let (mut moves, mut rest) = (Vec::new(), skip_separators(text));
    while !rest.is_empty() {
        let (mv, after) = MOVES.first_move(position, text, rest).or_else(|bad| {
            fail(format_args!("--root-moves, column {}: {}", bad.column(), bad.reason()))
        })?;
        moves.push(mv);
        rest = skip_separators(after);
    }
    Ok(moves)
}

pub(super) type Search<'a> =
    &'a mut dyn FnMut(&mut AnyPosition, &Limits) -> std::result::Result<AnyReport, Error>;

/// Works through a suite, prints each result as it comes, and adds them up.
pub(super) struct Session {
    pub suite: Suite,
    /// Cases that were taken from the suite beforehand.
    pub ahead: VecDeque<AnyCase>,
    pub goal: Goal,
}

impl Session {
    pub fn run(
        mut self,
        args: &Args,
        game: &Variant<'_>,
        limits: Limits,
        printer: &mut Printer,
        search: Search<'_>,
    ) -> Result<Status> {
        let mut limits = limits.stop_on(interrupt::handle());
        let mut work = || {
            let (mut searches, mut nodes, mut seconds, mut used_oracle) = (0, 0, 0.0, false);
            while !(searches > 0 && interrupt::happened())
                && let Some(mut case) = self.next_case(game)?
            {
                if let Some(text) = &args.root_moves {
                    limits = limits.clone().root_moves(read_moves(&case.position, text)?);
                }
                let found = search(&mut case.position, &limits)?;
                self.check_and_print(&case.about, &found, searches == 0, printer)?;
                searches += 1;
                nodes += found.stats.nodes;
                seconds += found.elapsed.as_secs_f64();
                used_oracle |= found.stats.used_oracle;
            }
            let (nodes, mean) = (count(nodes, "node"), grouped(nodes / searches.max(1)));
            let effort = format!("{nodes} in {seconds:.3} s; {mean} a position.");
            self.suite.summarize(printer, &effort)?;
            if used_oracle { printer.say(ORACLE_NOTE) } else { Ok(()) }
        };
        let worked = work();
        self.suite.conclude(worked)
    }

    fn next_case(&mut self, game: &Variant<'_>) -> Result<Option<AnyCase>> {
        self.ahead.pop_front().map_or_else(|| self.suite.next_case(game), |case| Ok(Some(case)))
    }

    fn check_and_print(
        &mut self,
        about: &About,
        found: &AnyReport,
        is_first: bool,
        printer: &mut Printer,
    ) -> Result<()> {
        let met = match found.stop {
            Stop::Requested => None,
            _ => about.expected.met_by(found, self.goal == Goal::SolveWeakly),
        };
        self.suite.count(met);
        let shown = Shown { about, found, met, solving: self.goal != Goal::Search };
        self.suite.bar.suspend(|| match (printer.is_for_people(), self.suite.is_file()) {
            (false, _) => printer.records([shown.json()]),
            (true, true) => shown.print_row(printer, is_first),
            (true, false) => shown.print_all(printer),
        })
    }
}

/// One position's result, ready to print.
struct Shown<'a> {
    about: &'a About,
    found: &'a AnyReport,
    met: Option<bool>,
    solving: bool,
}

impl Shown<'_> {
    fn json(&self) -> Json {
        let Self { about, found, .. } = self;
        // Solving does not complete its lines, so it shows none.
        let left_out: &[&str] = if self.solving {
            &["pv", "depth", "iterations", "playouts"]
        } else {
            &["lower", "upper"]
        };
        let record = json!({
            "position": about.text,
            "best_move": found.best_move.as_ref().map(move_text),
            "value": found.value.map(value_json),
            "bound": found.bound_json(),
            "pv": move_texts(&found.pv),
            "depth": found.depth,
            "proven": found.proven,
            "stop": found.stop.to_string(),
            "nodes": found.stats.nodes,
            "evaluations": found.stats.evaluations,
            "ordering_evaluations": found.stats.ordering_evaluations,
            "used_oracle": found.stats.used_oracle,
            "seconds": found.elapsed.as_secs_f64(),
            "line": about.line,
            "id": about.id,
            "expected": about.expected.text(),
            "ok": self.met,
            "moves": found.lines_json(left_out),
            "iterations": found.iterations_json(),
            "peeks": found.stats.peeks,
            "playouts": found.stats.playouts,
            "lower": found.lower.map(value_json),
            "upper": found.upper.map(value_json),
        });
        without(record, left_out)
    }

    fn value(&self) -> String {
        let none = if self.solving { "unknown" } else { "unsearched" };
        self.found.value.map_or(none.into(), |value| self.found.show(value, self.found.bound))
    }

    /// What an unfinished solve has established.
    fn bounds(&self) -> Option<String> {
        (self.solving && !self.found.proven)
            .then(|| range_text(self.found.lower, self.found.upper))?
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
        let (line, mv) = (or_dash(about.line), or_dash(found.best_move.as_ref().map(move_text)));
        let value = self.value() + if self.solving && !found.proven { "?" } else { "" };
        let name = about.id.as_ref().unwrap_or(&about.text).replace(char::is_control, " ");
        let bounds = self.bounds().map_or(String::new(), |bounds| format!("({bounds})  "));
        let rest = format!("{name}  {bounds}{}", verdict(self.met, about.expected.text()));
        let (nodes, seconds) =
            (grouped(found.stats.nodes), format!("{:.4}", found.elapsed.as_secs_f64()));
        print([&line, &mv, &value, &nodes, &seconds, &rest])?;
        for line in found.lines.iter().skip(1).filter(|line| found.visits_of(&line.pv[0]).is_none())
        {
            print(["", &move_text(&line.pv[0]), &found.show(line.value, line.bound), "", "", ""])?;
        }
        Ok(())
    }

    fn print_all(&self, printer: &mut Printer) -> Result<()> {
        let found = self.found;
        if !self.solving && !found.iterations.is_empty() {
            printer.table("rrrrrrl", &iteration_table(found))?;
            printer.say("")?;
        }
        let is_monte_carlo = found.stats.playouts > 0;
        if found.lines.len() > usize::from(!is_monte_carlo) {
            let lines = &found.lines;
            let mut columns = vec![column("move", lines, |it| move_text(&it.pv[0]))];
            if is_monte_carlo {
                let visits = |mv: &AnyMove| found.visits_of(mv).map(|it| grouped(it.count));
                columns.push(column("visits", lines, |it| or_dash(visits(&it.pv[0]))));
            }
            let heading = if is_monte_carlo { "mean result" } else { "value" };
            columns.push(column(heading, lines, |it| found.show(it.value, it.bound)));
            if !self.solving {
                columns.push(column("line", lines, |it| line_text(&it.pv)));
            }
            printer.table(if is_monte_carlo { "lrrl" } else { "lrl" }, &table(columns))?;
            printer.say("")?;
        }
        let standing = match found.stop {
            Stop::GameOver => "the game is over",
            Stop::Proven => "proven",
            Stop::Nodes => "unproven; stopped by the node limit",
            Stop::Playouts => "unproven; stopped by the playout limit",
            Stop::Time => "unproven; stopped by the time limit",
            Stop::Requested => "unproven; interrupted",
            Stop::Past => "unproven: a repetition or a lack of progress may draw the game first",
            _ => &format!("unproven, at depth {}", found.depth),
        };
        let stats = &found.stats;
        let (own, ordering) = (grouped(stats.evaluations), grouped(stats.ordering_evaluations));
        let no_move =
            if found.stop == Stop::GameOver { "none" } else { "none, as the dice roll first" };
        let mut rows = vec![
            row!["best move", found.best_move.as_ref().map_or(no_move.into(), move_text)],
            row!["value", format!("{} ({standing})", self.value())],
            row![
                "nodes",
                format!("{} in {:.3} s", grouped(stats.nodes), found.elapsed.as_secs_f64())
            ],
            row!["evaluations", format!("{own}, and {ordering} for ordering")],
        ];
        rows.splice(2..2, self.bounds().map(|bounds| row!["established", bounds]));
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

fn iteration_table(found: &AnyReport) -> Vec<Vec<String>> {
    let (all, percent) = (&found.iterations, |rate: f64| format!("{:.1}%", 100.0 * rate));
    table([
        column("depth", all, |it| it.depth.to_string()),
        column("value", all, |it| found.show(it.best().value, it.best().bound)),
        column("nodes", all, |it| grouped(it.stats.nodes)),
        column("evaluations", all, |it| grouped(it.stats.evaluations)),
        column("1st cut", all, |it| or_dash(it.stats.first_move_cutoff_rate().map(percent))),
        column("branching", all, |it| or_dash(it.branching.map(|factor| format!("{factor:.2}")))),
        column("principal variation", all, |it| line_text(&it.best().pv)),
    ])
}

/// The range of a value in words, if it has an end. An end such as "at most win in 12" would suggest a
/// win, so while the winner is open it is put as what has been ruled out.
pub(super) fn range_text(
    lower: Option<Value<Number>>,
    upper: Option<Value<Number>>,
) -> Option<String> {
    let ruled_out = |what: &str, soonest: u16| {
        let plies = if soonest == 2 { "ply" } else { "plies" };
        (soonest > 1).then(|| format!("no forced {what} within {} {plies}", soonest - 1))
    };
    let ends = match (lower, upper) {
        (Some(Value::Loss(loss)), Some(Value::Win(win))) => {
            [ruled_out("loss", loss), ruled_out("win", win)]
        }
        (Some(Value::Loss(loss)), None | Some(Value::Score(_))) => {
            [ruled_out("loss", loss), upper.map(|upper| format!("at most {upper}"))]
        }
        (None | Some(Value::Score(_)), Some(Value::Win(win))) => {
            [lower.map(|lower| format!("at least {lower}")), ruled_out("win", win)]
        }
        _ => [lower.map(|it| format!("at least {it}")), upper.map(|it| format!("at most {it}"))],
    };
    ends.into_iter().flatten().reduce(|lower, upper| format!("{lower}, {upper}"))
}
