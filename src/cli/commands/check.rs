//! The command `check`.

use std::time::Instant;

use serde_json::json;

use crate::Score;
use crate::check::{Check, Violation};
use crate::cli::failure::{Result, Status};
use crate::cli::kernel::Rules;
use crate::cli::numbers::between;
use crate::cli::output::{Printer, count};
use crate::cli::spec::Setting;
use crate::cli::suite::Suite;
use crate::games::suite::case::About;

#[derive(clap::Args)]
pub struct Args {
    /// The random games to play from each position
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = between(1, 1_000_000))]
    games: u32,
    /// Leave a game unfinished after this many plies
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = between(1, 100_000))]
    plies: u32,
    /// Check only this evaluator
    #[arg(long, value_name = "NAME")]
    evaluator: Option<String>,
}

pub fn run<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    printer: &mut Printer,
) -> Result<Status> {
    let evaluators = match &args.evaluator {
        Some(name) => vec![game.abilities.evaluator(Some(name))?],
        None => game.abilities.evaluators.clone(),
    };
    let mut suite = Suite::open(game)?;
    let worked = check_all(args, game, &evaluators, &mut suite, printer);
    suite.conclude(worked)
}

fn check_all<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    evaluators: &[String],
    suite: &mut Suite,
    printer: &mut Printer,
) -> Result<()> {
    let check = Check::new().games(args.games).plies(args.plies as usize).seed(game.args.seed());
    while let Some(case) = suite.next_case(game)? {
        if case.position.outcome().is_some() {
            suite.reject(
                &case.about,
                "no move can be made, as the game is over, so nothing was checked",
            );
            continue;
        }
        for evaluator in evaluators {
            let start = Instant::now();
            let kernel = game.spec.kernel(evaluator)?;
            let violation = kernel.check(&check, &case.position).err().or_else(|| {
                let dice = game.spec.dice.as_ref().filter(|_| game.abilities.has_chance)?;
                let [loss, win] = game.abilities.utilities?;
                // A tree's node without an estimate is evaluated as 0, which only the check ever asks for.
                let utilities = if game.abilities.can_deepen() {
                    [loss, win]
                } else {
                    [loss.min(0.0), win.max(0.0)]
                };
                dice.check(&**kernel, utilities, &check, &case.position).err()
            });
            let violation = violation.or_else(|| game.spec.stages?.1(&check, &case.position).err());
            let form = if violation.is_none() { "in the position for solving, " } else { "" };
            let violation = violation.or_else(|| {
                kernel.check(&check, &game.spec.for_solving?(case.position.clone())).err()
            });
            suite.count(Some(violation.is_none()));
            let seconds = start.elapsed().as_secs_f64();
            let checked = Checked {
                about: &case.about,
                evaluator,
                has_key: game.abilities.has_key,
                violation,
                form,
                seconds,
            };
            suite.bar.suspend(|| checked.print(args, printer))?;
        }
    }
    suite.summarize(printer, "")
}

struct Checked<'a> {
    about: &'a About,
    evaluator: &'a str,
    has_key: bool,
    violation: Option<Violation>,
    /// What a message says first, if the violation is not in the position as it was given.
    form: &'a str,
    seconds: f64,
}

impl Checked<'_> {
    fn print(&self, args: &Args, printer: &mut Printer) -> Result<()> {
        let Self { about, evaluator, violation, form, .. } = self;
        if !printer.is_for_people() {
            return printer.records([json!({
                "position": about.text,
                "evaluator": evaluator,
                "games": args.games,
                "ok": violation.is_none(),
                "rule": violation.as_ref().map(|violation| violation.rule().to_string()),
                "message": violation.as_ref().map(|violation| format!("{form}{violation}")),
                "moves": violation.as_ref().map(Violation::moves),
                "seconds": self.seconds,
                "line": about.line,
            })]);
        }
        let place = about.line.map_or(String::new(), |line| format!("line {line}: "));
        let (keys, games) =
            (if self.has_key { ", the keys" } else { "" }, count(args.games.into(), "random game"));
        match violation {
            None => printer.say(format_args!(
                "{place}ok: the rules{keys} and the evaluator {evaluator:?} held in {games}."
            )),
            Some(violation) => printer.say(format_args!(
                "{place}WRONG, with the evaluator {evaluator:?}: {form}{violation}"
            )),
        }
    }
}
