//! The command `tune`.

use std::path::PathBuf;
use std::time::Duration;

use super::Call;
use crate::cli::args::GameArgs;
use crate::cli::args::numbers::{between, duration, plies, positive};
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::{AnyCase, AnyGame, Variant};
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, count, grouped, progress_bar};
use crate::cli::io::results::row::fingerprint;
use crate::cli::io::{files, interrupt};
use crate::cli::suite::reader::Suite;
use crate::lab::json::json;
use crate::lab::{Objective, Ratio, Tuner, Tuning, Verdict};
use crate::order::Weights;
use crate::setup::{Config, Purpose};
use crate::{Error, Keyed, Limits, MAX_PLY, MAX_THREADS, Options, Position};

/// One position in so many is kept for the test, by its key or its text.
const HELD_OUT: u64 = 5;
/// So many openings are drawn before giving up on one of the right kind.
const MOST_DRAWS: u64 = 500;
/// The default depth leaves time for so many searches on each core.
const FEWEST_SEARCHES: u32 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Write the weights into this file; - is standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The depth of the searches [default: a little less than the depth that `search` reaches]
    #[arg(long, value_name = "N", value_parser = plies)]
    depth: Option<u16>,
    /// Take as many steps as fit into about this time
    #[arg(long, default_value = "1m", value_parser = duration)]
    time: Duration,
    /// Take this many steps, and minimise counted work instead of time, which gives the same weights on any machine
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = positive)]
    steps: Option<u64>,
    /// The number of random moves that lead to each position [default: 4, unless the game sets its own]
    #[arg(long, value_name = "N", value_parser = between(0, 1000))]
    opening_plies: Option<u32>,
    /// Fit the same weights to this game too
    #[arg(long, value_name = "GAME")]
    also: Vec<String>,
    /// Searches to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS as u32))]
    jobs: Option<u32>,
    #[command(flatten)]
    pub flags: Options,
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        claims.write("--out", &self.out)
    }
}

/// The searches of one game that the weights are fitted to.
struct Workload<'a> {
    game: Variant<'a>,
    config: Config,
    depth: Option<u16>,
    starts: Vec<AnyCase>,
    plies: usize,
}

impl<'a> Workload<'a> {
    fn new(game: &'a AnyGame, game_args: &GameArgs, args: &Args) -> Result<Self> {
        let game = game.variant(game_args, args.depth)?;
        let is_tree = game.trees.is_some();
        let is_one_tree = is_tree && (!game.is_seeded() || game_args.position.is_some());
        refuse(is_one_tree, "tune", "needs many positions, and this is one tree")?;
        refuse(args.opening_plies.is_some() && is_tree, "--opening-plies", "is not for trees")?;
        let mut limits = Limits { depth: args.depth, ..Limits::new() };
        if args.depth.is_none() {
            let longest_search = args.steps.is_none().then(|| args.time / FEWEST_SEARCHES);
            limits.depth = game.depth_to_tune(longest_search)?;
        }
        let limits = game.setup().limits(Purpose::Tune, &Options::new(), &limits)?;
        let config =
            game.setup().config(Purpose::Tune, &args.flags, Some(&limits), game_args.seed())?;
        refuse(
            config.threads > 1,
            "--threads",
            "would make the counts vary; --jobs sets the cores to use",
        )?;
        // A misfit is named here, with the flags at fault.
        game.engine(&config)?;

        let mut suite = Suite::open(&game)?;
        let mut starts = Vec::new();
        while let Some(case) = suite.next_case(&game)? {
            starts.push(case);
        }
        refuse(suite.status() != Status::Done, "--file", "has bad lines, so nothing was tuned")?;
        let is_over = starts.iter().all(|start| start.position.outcome().is_some());
        refuse(is_over, "tune", "needs a position whose game is not yet over")?;
        let plies =
            args.opening_plies.map_or(game.setup().opening_plies(Purpose::Tune), |it| it as usize);
        Ok(Self { game, config, depth: limits.depth, starts, plies })
    }

    /// The position for a seed. Odd seeds are the test's, and no position serves both kinds, however
    /// often the openings repeat.
    fn draw(&self, seed: u64) -> std::result::Result<AnyPosition, Error> {
        for attempt in 0..MOST_DRAWS {
            let own_seed = fingerprint(format_args!("{seed} {attempt}"));
            let start = &self.starts[(own_seed % self.starts.len() as u64) as usize];
            let case = self.game.sample(start, self.plies, own_seed)?;
            let identity = if self.game.info.has_key {
                fingerprint(case.position.key())
            } else {
                fingerprint(&case.about.text)
            };
            if identity.is_multiple_of(HELD_OUT) == (seed % 2 == 1) {
                return Ok(case.position);
            }
        }
        Err(Error::setting(
            "there are too few different positions to tune on some and test on others: raise --opening-plies",
        ))
    }

    fn description(&self) -> String {
        let reach = self.depth.map_or("to the end".into(), |depth| format!("at depth {depth}"));
        format!("{} for {} {reach}", self.config.order, self.game.info.name)
    }
}

pub fn run(args: &Args, call: &Call<'_>, printer: &mut Printer) -> Result<Status> {
    let mut workloads = vec![Workload::new(call.game, &call.args, args)?];
    for name in &args.also {
        let Some(game) = call.games.iter().find(|game| game.info.is_named(name)) else {
            return fail(format_args!("--also: this program has no game {name:?}"));
        };
        workloads.push(Workload::new(game, &GameArgs::default(), args)?);
    }
    let mut tuner = Tuner::new()
        .seed(call.args.seed())
        .jobs(args.jobs.unwrap_or(0) as usize)
        .stop_on(interrupt::handle());
    tuner = match args.steps {
        Some(steps) => tuner.steps(steps),
        None => tuner.time(args.time),
    };
    for workload in &workloads {
        let depth = workload.depth.unwrap_or(MAX_PLY);
        tuner = tuner.game(
            depth,
            || workload.game.player(&workload.config),
            |seed| workload.draw(seed),
        );
    }
    let bar = progress_bar(Some(1));
    let mut untested = None;
    let tuning = tuner.run_keeping(&mut untested, |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    if tuning.is_err() && interrupt::happened() {
        let Some((weights, steps)) = untested else {
            return fail("interrupted before the first step, so no weights were written");
        };
        let note = format!("It was interrupted after {}, and is untested.", count(steps, "step"));
        files::write_unfinished(&args.out, file_text(call, &note, &weights).as_bytes())?;
        return Ok(Status::Done);
    }
    let tuning = tuning?;
    let verdict = verdict(&tuning);
    // A repeatable tuning writes the same file again, so that holds no time.
    let result = if args.steps.is_some() {
        format!(
            "The new weights need {} of the evaluations of the old.",
            with_interval(tuning.ratio)
        )
    } else {
        verdict.clone()
    };
    let steps = count(tuning.steps, "step");
    let text = file_text(call, &format!("It took {steps}. {result}"), &tuning.weights);
    files::replace_keeping_old(&args.out, text.as_bytes())?;
    if printer.is_for_people() {
        let games = Vec::from_iter(workloads.iter().map(Workload::description)).join(", and ");
        let aim = match tuning.objective {
            Objective::Time => "for time",
            Objective::Work => "for time, as predicted from the counts",
            Objective::Evaluations => "for evaluations alone, as the evaluator is slow",
        };
        printer.say(format_args!("Tuned {games} in {steps}, {aim}.\n{verdict}"))?;
        return Ok(Status::Done);
    }
    let (low, high) = tuning.ratio.interval.unzip();
    let (time_low, time_high) = tuning.time_ratio.and_then(|time| time.interval).unzip();
    printer.records([json!({
        "ratio": tuning.ratio.value,
        "ratio_low": low,
        "ratio_high": high,
        "verdict": tuning.verdict().to_string(),
        "steps": tuning.steps,
        "test_positions": tuning.test_positions,
        "out": args.out.to_string_lossy().into_owned(),
        "time_ratio": tuning.time_ratio.map(|time| time.value),
        "time_ratio_low": time_low,
        "time_ratio_high": time_high,
        "objective": format!("{:?}", tuning.objective).to_lowercase(),
        "depth": workloads[0].depth,
    })])?;
    Ok(Status::Done)
}

/// A weights file, headed by the command that wrote it and a one-line `note`.
fn file_text(call: &Call<'_>, note: &str, weights: &Weights) -> String {
    format!("# {}\n# {note}\n{weights}", call.typed.replace(['\n', '\r'], " "))
}

fn with_interval(Ratio { value, interval }: Ratio) -> String {
    let ends =
        |(low, high)| format!(" ({:.3} to {:.3})", Ratio::rounded(low), Ratio::rounded(high));
    format!("{:.3}{}", Ratio::rounded(value), interval.map(ends).unwrap_or_default())
}

fn verdict(tuning: &Tuning) -> String {
    let word = match tuning.verdict() {
        Verdict::Worse => "worse, so keep the old ones".into(),
        verdict => verdict.to_string(),
    };
    let time = tuning.time_ratio.map(|time| format!("{} of the time and ", with_interval(time)));
    format!(
        "On {} unseen positions the new weights need {}{} of the evaluations of the old: {word}.",
        grouped(tuning.test_positions),
        time.unwrap_or_default(),
        with_interval(tuning.ratio)
    )
}
