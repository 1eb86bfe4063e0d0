//! `plyward compare`

use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use indicatif::ProgressBar;
use plyward::lab::{Comparison, Summary};

use super::contenders::ContenderArgs;
use super::results::{ReportArgs, Results};
use crate::args::{LimitArgs, mebibytes, plies, positive};
use crate::engine::{self, Defaults, Recipe};
use crate::failure::{Failure, Result, Status, fail, refuse};
use crate::games::{Game, GameArgs, GameName, Task};
use crate::interrupt;
use crate::output::{Printer, progress_bar, tell};
use crate::rows::{Design, RowWriter};
use crate::suite::Suite;

const USUAL_TRIALS: u64 = 50;
pub const MOST_POINTS: usize = 1000;

#[derive(clap::Args, Clone)]
pub struct Args {
    /// The number of trees or random openings; trial i, from 0, uses seed + i [default: 50]
    #[arg(long, value_name = "N", value_parser = positive)]
    trials: Option<u64>,
    /// The random moves that lead to each position [default: by game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1000))]
    opening_plies: Option<u16>,
    /// Repeat for each value of width, depth, spread, error or table, such as depth=2..8 or error=0,25,100
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Option<Sweep>,
    /// Write each trial to this .csv or .jsonl file as soon as it is done
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Run only part I of N, counted from 1; `plyward merge` joins the --rows files
    #[arg(long, value_name = "I/N", requires = "rows", value_parser = shard)]
    shard: Option<(u64, u64)>,
    /// Trials to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=plyward::MAX_THREADS as i64))]
    jobs: Option<u16>,
    /// Do not measure the minimal tree, which is slow where the perfect orderer has to find it
    #[arg(long)]
    no_minimal: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    contenders: ContenderArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Parameter {
    Width,
    Depth,
    Spread,
    Error,
    Table,
}

#[derive(Clone)]
struct Sweep {
    parameter: Parameter,
    values: Vec<f64>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        const HINT: &str = "expected width, depth, spread, error or table, then = and values, such as depth=2..8 or error=0,25,100";
        let (name, list) = text.split_once('=').ok_or(HINT)?;
        let parameter = <Parameter as ValueEnum>::from_str(name.trim(), true).map_err(|_| HINT)?;
        let whole = |text: &str| match parameter {
            Parameter::Depth => plies(text.trim()).map(u32::from),
            _ => text.trim().parse::<u32>().map_err(|_| format!("{text:?} is not a whole number")),
        };
        let mut values: Vec<f64> = Vec::new();
        for item in list.split(',') {
            match item.split_once("..") {
                Some((first, last)) => values.extend(
                    (whole(first)?..=whole(last.trim_start_matches('='))?)
                        .take(MOST_POINTS + 1)
                        .map(f64::from),
                ),
                None if parameter == Parameter::Table => values.push(mebibytes(item.trim())?),
                None => values.push(whole(item)?.into()),
            }
            if !(1..=MOST_POINTS).contains(&values.len()) {
                return Err(format!(
                    "a sweep takes 1 to {MOST_POINTS} values, and a range runs upwards"
                ));
            }
        }
        match values.iter().enumerate().find(|(place, value)| values[..*place].contains(value)) {
            Some((_, value)) => Err(format!("{value} is listed twice")),
            None => Ok(Self { parameter, values }),
        }
    }
}

fn shard(text: &str) -> std::result::Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("expected I/N with I from 1 to N, such as 2/8")
}

impl Args {
    /// These flags with the swept parameter set to `value`.
    fn at(&self, parameter: Parameter, value: f64) -> Result<Self> {
        let mut args = self.clone();
        let synthetic = &mut args.game.synthetic;
        let was_given = match parameter {
            Parameter::Width => synthetic.width.replace(value as u32).is_some(),
            Parameter::Spread => synthetic.spread.replace(value as u32).is_some(),
            Parameter::Error => synthetic.error.replace(value as u32).is_some(),
            Parameter::Depth => args.limits.depth.replace(value as u16).is_some(),
            Parameter::Table => !args.contenders.table.is_empty(),
        };
        let any_game = matches!(parameter, Parameter::Depth | Parameter::Table);
        refuse(
            !any_game && self.game.game != GameName::Synthetic,
            "--sweep",
            "over width, spread or error is only for synthetic",
        )?;
        refuse(was_given, "--sweep", "sets a parameter that has a flag of its own too")?;
        Ok(args)
    }
}

pub fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    args.report.check_writable()?;
    let points = match &args.sweep {
        None => vec![(args.clone(), None)],
        Some(Sweep { parameter, values }) => {
            let rereads_input =
                values.len() > 1 && args.game.file.as_ref().is_some_and(|file| !file.is_file());
            refuse(
                rereads_input,
                "--sweep",
                "reads --file once for each value, so it needs an ordinary file",
            )?;
            let table = |value: f64| (*parameter == Parameter::Table).then_some(value);
            values
                .iter()
                .map(|&value| Ok((args.at(*parameter, value)?, table(value))))
                .collect::<Result<_>>()?
        }
    };
    let parameter = args
        .sweep
        .as_ref()
        .and_then(|sweep| sweep.parameter.to_possible_value())
        .map(|name| name.get_name().into());
    let values = args.sweep.as_ref().map_or(Vec::new(), |sweep| sweep.values.clone());
    let mut session = Session {
        design: Design { command: command_line(), parameter, values, trials: 0 },
        rows: args.rows.as_deref().map(RowWriter::new).transpose()?,
        bar: progress_bar(Some(1)),
        status: Status::Done,
    };
    let mut summaries = Vec::new();
    for (point, (args, table)) in points.iter().enumerate() {
        summaries.push(
            args.game.run(
                args.limits.depth,
                Point { args, point, table: *table, session: &mut session },
            )?,
        );
        if interrupt::happened() {
            break;
        }
    }
    let Session { design, rows, bar, status } = session;
    bar.finish_and_clear();
    let results = Results { design, summaries };
    results.print(printer)?;
    if interrupt::happened() {
        tell("Interrupted: these are the results of the trials that had finished.");
    } else {
        rows.map_or(Ok(()), RowWriter::finish)?;
        results.write_files(&args.report)?;
    }
    Ok(status)
}

/// The command as typed, without the flags that only say where and how its results are put.
fn command_line() -> String {
    const INCIDENTAL: [&str; 6] =
        ["--rows", "--shard", "--jobs", "--report", "--charts", "--format"];
    let mut words = vec!["plyward".to_string()];
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        if INCIDENTAL.contains(&word.as_str()) {
            typed.next();
        } else if !word.split_once('=').is_some_and(|(flag, _)| INCIDENTAL.contains(&flag)) {
            let is_plain = !word.is_empty()
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_+=.,:/".contains(c));
            words.push(if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) });
        }
    }
    words.join(" ")
}

/// What the points of a sweep share.
struct Session {
    design: Design,
    rows: Option<RowWriter>,
    bar: ProgressBar,
    status: Status,
}

/// One comparison: the only one, or that for one value of a sweep.
struct Point<'a> {
    args: &'a Args,
    point: usize,
    /// The swept table size, for every contender that has none of its own.
    table: Option<f64>,
    session: &'a mut Session,
}

impl Task for Point<'_> {
    type Output = Summary;

    fn run<G: Game>(self, game: &G) -> Result<Summary> {
        let Self { args, point, table, session } = self;
        let seed = args.game.synthetic.seed();
        let (listed, status) = positions(game, args)?;
        let is_random = args.game.game == GameName::Synthetic
            || (args.game.file.is_none() && !args.game.is_tree());
        let samples = is_random
            && (args.game.position.is_none()
                || args.trials.is_some()
                || args.opening_plies.is_some());
        let trials =
            if samples { args.trials.unwrap_or(USUAL_TRIALS) } else { listed.len() as u64 };
        let plies = args.opening_plies.map_or(G::DEPTHS.opening, usize::from);

        let limits =
            engine::limits(game, &args.limits, G::DEPTHS.compare)?.stop_on(interrupt::handle());
        let mut comparison = Comparison::new(limits).jobs(args.jobs.map_or(0, usize::from));
        let contenders = args.contenders.contenders(game, table.is_some())?;
        if !samples {
            let mut orders =
                contenders.iter().filter_map(|contender| contender.method.order.as_ref());
            args.game.seed_for(orders.find(|order| order.takes_seed()))?;
        }
        let mut names = Vec::new();
        for (place, mut contender) in (0..).zip(contenders) {
            contender.method.table = contender.method.table.or(table);
            let defaults = Defaults { deepening: true, ..Defaults::TEXTBOOK };
            let recipe = Recipe::new(
                game,
                &contender.method,
                &args.limits,
                defaults,
                seed.wrapping_add(place),
            )?;
            comparison = comparison.contender(&contender.name, move || recipe.build::<G>());
            names.push(contender.name);
        }
        let width = game.uniform_width().filter(|_| !args.no_minimal);
        comparison = match width {
            Some(width) => comparison.uniform_baseline(width),
            None if args.no_minimal || args.limits.limits_effort() => comparison,
            None => comparison.perfect_baseline(G::Evaluator::default),
        };

        let Session { design, rows, bar, .. } = session;
        design.trials = trials;
        let (part, parts) = args.shard.unwrap_or((1, 1));
        bar.set_length((trials.saturating_mul(design.points() as u64) / parts).max(1));
        let before = u128::from(trials) * point as u128;
        let mine = (0..trials).filter(|&trial| {
            (before + u128::from(trial)) % u128::from(parts) == u128::from(part - 1)
        });
        let position = |trial: u64| match samples {
            true => game.sample(&listed[0], plies, seed.wrapping_add(trial)),
            false => listed[trial as usize].clone(),
        };
        let mut tally = comparison.tally();
        comparison.stream(mine.map(|trial| (trial, position(trial))), |trial| {
            rows.as_mut()
                .map_or(Ok(()), |rows| rows.write(design, point, &names, width, &trial))?;
            bar.inc(1);
            Ok::<(), Failure>(tally.add(&trial)?)
        })?;
        session.status = session.status.max(status);
        Ok(tally.summary())
    }
}

/// The positions that the flags list: those of a file, or the one from which openings start.
fn positions<G: Game>(game: &G, args: &Args) -> Result<(Vec<G::Position>, Status)> {
    let is_fixed = args.game.game == GameName::Tree;
    refuse(
        is_fixed && args.trials.is_some_and(|trials| trials > 1),
        "--trials",
        "would only repeat the one tree",
    )?;
    let has_openings = !args.game.is_tree() && args.game.file.is_none();
    refuse(
        args.opening_plies.is_some() && !has_openings,
        "--opening-plies",
        "is not for trees or files of positions",
    )?;
    let mut suite = Suite::open(game, &args.game)?;
    let mut positions = Vec::new();
    while args.trials.is_none_or(|most| (positions.len() as u64) < most)
        && let Some(case) = suite.next_case()?
    {
        if positions.try_reserve(1).is_err() {
            return fail("there is not enough memory for all the positions of this file");
        }
        positions.push(case.position);
    }
    Ok((positions, suite.status()))
}
