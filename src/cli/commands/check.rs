//! The command `check`.

use std::time::Instant;

use crate::Options;
use crate::check::{Check, Rule, TABLE_BYTES, Violation};
use crate::cli::args::numbers::between;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status};
use crate::cli::formats::case::Case;
use crate::cli::io::output::{Printer, count};
use crate::cli::suite::reader::Suite;
use crate::eval::InFloats;
use crate::lab::json::json;
use crate::order::TableMove;
use crate::setup::Purpose;
use crate::{Expectimax, Position};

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

pub fn run(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let evaluators = match &args.evaluator {
        Some(name) => vec![game.info.evaluator(Some(name))?],
        None => game.info.evaluators.clone(),
    };
    let mut suite = Suite::open(game)?;
    let worked = check_all(args, game, &evaluators, &mut suite, printer);
    let status = suite.conclude(worked)?;
    if status == Status::Done && (game.info.learned.is_some() || game.info.endings.is_some()) {
        // Deciding a search holds the embedded files against the game.
        game.setup().config(Purpose::Search, &Options::new(), None, 1)?;
    }
    Ok(status)
}

fn check_all(
    args: &Args,
    game: &Variant<'_>,
    evaluators: &[String],
    suite: &mut Suite,
    printer: &mut Printer,
) -> Result<()> {
    let mut check =
        Check::new().games(args.games).plies(args.plies as usize).seed(game.args.seed());
    check.is_mid_game = game.args.position.is_some() || game.args.file.is_some();
    let keys = if game.info.has_key { ", the keys" } else { "" };
    let board = if game.info.is_learnable { ", the board's description" } else { "" };
    let games = count(args.games.into(), "random game");
    while let Some(Case { position, about }) = suite.next_case(game)? {
        if position.outcome().is_some() {
            suite
                .reject(&about, "no move can be made, as the game is over, so nothing was checked");
            continue;
        }
        let place = about.line.map_or(String::new(), |line| format!("line {line}: "));
        for evaluator in evaluators {
            let start = Instant::now();
            let mut violation = check_rules(&check, game, &position, evaluator).err();
            // What a message says first, if the violation is not in the position as it was given.
            let mut form = "";
            if let (None, Some(position)) = (&violation, position.for_solving()) {
                violation = check_search(&check, game, &position, evaluator).err();
                form = "in the position for solving, ";
            }
            suite.count(Some(violation.is_none()));
            let seconds = start.elapsed().as_secs_f64();
            let message = violation.as_ref().map(|violation| format!("{form}{violation}"));
            suite.bar.suspend(|| match &message {
                _ if !printer.is_for_people() => printer.records([json!({
                    "position": about.text,
                    "evaluator": evaluator,
                    "games": args.games,
                    "ok": violation.is_none(),
                    "rule": violation.as_ref().map(|violation| violation.rule().to_string()),
                    "message": message,
                    "moves": violation.as_ref().map(Violation::moves),
                    "seconds": seconds,
                    "line": about.line,
                })]),
                None => printer.say(format_args!(
                    "{place}ok: the rules{keys}{board} and the evaluator {evaluator:?} held in {games}."
                )),
                Some(message) => printer.say(format_args!(
                    "{place}WRONG, with the evaluator {evaluator:?}: {message}"
                )),
            })?;
        }
    }
    suite.summarize(printer, "")
}

/// The checks search in floats, with every game's positions and evaluators as those of one type.
fn check_search(
    check: &Check,
    game: &Variant<'_>,
    start: &AnyPosition,
    evaluator: &str,
) -> std::result::Result<(), Violation> {
    check.game_with_keys_if(game.info.has_key, start, InFloats(start.evaluator(evaluator)))
}

fn check_rules(
    check: &Check,
    game: &Variant<'_>,
    start: &AnyPosition,
    evaluator: &str,
) -> std::result::Result<(), Violation> {
    check_search(check, game, start, evaluator)?;
    if let Some([mut loss, mut win]) = game.setup().utilities()
        && game.has_chance()
    {
        if !game.setup().can_deepen() {
            // A tree's node without an estimate is evaluated as 0, which only the check ever asks for.
            loss = loss.min(0.0);
            win = win.max(0.0);
        }
        let engine = Expectimax::new(InFloats(start.evaluator(evaluator)), loss..=win)
            .orderer(TableMove::new());
        let engine = engine.table(if game.info.has_key { TABLE_BYTES } else { 0 });
        check.expectimax(
            start,
            engine.map_err(|error| Violation::new(Rule::Key, &[(); 0], error.to_string()))?,
        )?;
    }
    if game.info.is_learnable {
        check.learnable(start)?;
    }
    if game.info.has_stages { check.staged_moves(start) } else { Ok(()) }
}
