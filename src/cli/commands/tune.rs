//! The command `tune`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::cli::claims::Claims;
use crate::cli::failure::{Failure, Result, Status, fail, refuse};
use crate::cli::flags::{GameArgs, LimitArgs, Method};
use crate::cli::kernel::Rules;
use crate::cli::numbers::{between, duration, plies, positive};
use crate::cli::output::{Printer, count, grouped, progress_bar};
use crate::cli::recipe::Recipe;
use crate::cli::spec::{Seeded, Spec};
use crate::cli::suite::Suite;
use crate::cli::{files, interrupt};
use crate::games::suite::case::Case;
use crate::lab::results::row::fingerprint;
use crate::lab::{Tuner, Tuning, Verdict};
use crate::{Engine, Error, MAX_THREADS, Position, Score};

/// One position in so many is kept for the test, by its key or its text.
const HELD_OUT: u64 = 5;
/// So many openings are drawn before giving up on one of the right kind.
const MOST_DRAWS: u64 = 500;

#[derive(clap::Args)]
pub struct Args {
    /// Write the weights into this file; - is standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The depth of the searches [default: by game]
    #[arg(long, value_name = "N", value_parser = plies)]
    depth: Option<u16>,
    /// Take as many steps as fit into about this time
    #[arg(long, default_value = "1m", value_parser = duration)]
    time: Duration,
    /// Take this many steps, which gives the same weights on any machine
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = positive)]
    steps: Option<u64>,
    /// The random moves that lead to each position [default: by game]
    #[arg(long, value_name = "N", value_parser = between(0, 1000))]
    opening_plies: Option<u32>,
    /// Fit the same weights to this game too
    #[arg(long, value_name = "GAME")]
    pub also: Vec<String>,
    /// Searches to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS as u32))]
    jobs: Option<u32>,
    #[command(flatten)]
    pub method: Method,
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        claims.write("--out", &self.out)
    }
}

/// A tuner that is being given its games.
#[derive(Default)]
pub struct Session {
    tuner: Tuner<'static>,
    /// Each game with its orderer and depth, in words.
    games: Vec<String>,
}

pub type AddGame = Box<dyn Fn(Session, &Args, &GameArgs) -> Result<Session>>;

impl Session {
    pub fn with_game<P: Rules, S: Score>(
        mut self,
        spec: &Arc<Spec<P, S>>,
        args: &Args,
        game_args: &GameArgs,
    ) -> Result<Self> {
        let game = spec.set_up(game_args, args.depth)?;
        refuse(
            game.tree
                .as_ref()
                .is_some_and(|tree| tree.seeded.is_none() || game_args.position.is_some()),
            "tune",
            "needs many positions, and this is one tree",
        )?;
        refuse(
            args.opening_plies.is_some() && game.tree.is_some(),
            "--opening-plies",
            "is not for trees",
        )?;
        let defaults = game.defaults("tune");
        let limits = defaults
            .limits(&game.abilities, &LimitArgs { depth: args.depth, ..LimitArgs::default() })?;
        let depth = limits.depth.unwrap_or(crate::MAX_PLY);
        let recipe =
            Recipe::new(&game.abilities, &args.method, &limits, &defaults, game_args.seed())?;
        refuse(
            recipe.threads > 1,
            "--threads",
            "would make the counts vary; --jobs sets the cores to use",
        )?;
        // A misfit is named here, with the flags at fault.
        spec.engine(&recipe)?;
        let reach = limits.depth.map_or("to the end".into(), |depth| format!("at depth {depth}"));
        self.games.push(format!("{} for {} {reach}", recipe.order, spec.name));

        let (mut suite, mut starts) = (Suite::open(&game)?, Vec::new());
        while let Some(case) = suite.next_case(&game)? {
            starts.push((case.about.text, case.position));
        }
        refuse(suite.status() != Status::Done, "--file", "has bad lines, so nothing was tuned")?;
        let plies = args.opening_plies.map_or(defaults.opening_plies, |plies| plies as usize);
        let trees = game.tree.and_then(|tree| tree.seeded);
        let source = Arc::new(Source { spec: spec.clone(), trees, starts, plies });
        let sample = move |seed: u64| {
            source.draw(seed).map_err(|failure| match failure {
                Failure::Message(reason) => Error::Setting(reason),
                Failure::ClosedPipe => Error::setting("the output was closed"),
            })
        };
        let spec = spec.clone();
        let build = move || Ok(spec.engine(&recipe)? as Box<dyn Engine<P, Score = S>>);
        Ok(Self { tuner: self.tuner.game(depth, build, sample), ..self })
    }

    pub fn run(self, args: &Args, seed: u64, typed: &str, printer: &mut Printer) -> Result<Status> {
        let tuner = self.tuner.seed(seed).jobs(args.jobs.unwrap_or(0) as usize).time(args.time);
        let tuner = args.steps.into_iter().fold(tuner.stop_on(interrupt::handle()), Tuner::steps);
        let bar = progress_bar(Some(1));
        let tuning = tuner.run_with(|done, all| {
            bar.set_length(all);
            bar.set_position(done);
        });
        bar.finish_and_clear();
        if tuning.is_err() && interrupt::happened() {
            return fail("interrupted, so no weights were written");
        }
        let tuning = tuning?;
        let verdict = verdict(&tuning);
        let comment = format!(
            "{}\nIt took {}. {verdict}",
            typed.replace(['\n', '\r'], " "),
            count(tuning.steps, "step")
        );
        let text = format!("# {}\n{}", comment.replace('\n', "\n# "), tuning.weights);
        files::replace(&args.out, text.as_bytes())?;
        if printer.is_for_people() {
            let (games, steps) = (self.games.join(", and "), tuning.steps);
            printer.say(format_args!("Tuned {games}, with --steps {steps}.\n{verdict}"))?;
            return Ok(Status::Done);
        }
        let (low, high) = tuning.ratio.interval.unzip();
        printer.records([json!({
            "ratio": tuning.ratio.value,
            "ratio_low": low,
            "ratio_high": high,
            "verdict": tuning.ratio.verdict().to_string(),
            "steps": tuning.steps,
            "test_positions": tuning.test_positions,
            "out": args.out.to_string_lossy().into_owned(),
        })])?;
        Ok(Status::Done)
    }
}

fn verdict(&Tuning { ratio, test_positions, .. }: &Tuning) -> String {
    let interval =
        ratio.interval.map_or(String::new(), |(low, high)| format!(" ({low:.3} to {high:.3})"));
    let word = match ratio.verdict() {
        Verdict::Worse => "worse, so keep the old ones".into(),
        verdict => verdict.to_string(),
    };
    format!(
        "On {} unseen positions the new weights cost {:.3}{interval} of the old: {word}.",
        grouped(test_positions),
        ratio.value
    )
}

/// Where one game's positions come from.
struct Source<P: Position, S: Score> {
    spec: Arc<Spec<P, S>>,
    /// The trees of a family, which take the place of openings.
    trees: Option<Seeded<P>>,
    starts: Vec<(String, P)>,
    plies: usize,
}

impl<P: Rules, S: Score> Source<P, S> {
    /// The position for a seed. Odd seeds are the test's, and no position serves both kinds, however
    /// often the openings repeat.
    fn draw(&self, seed: u64) -> Result<P> {
        let Self { spec, trees, starts, plies } = self;
        for attempt in 0..MOST_DRAWS {
            let own_seed = fingerprint(format_args!("{seed} {attempt}"));
            let (text, start) = &starts[(own_seed % starts.len() as u64) as usize];
            let case = match trees {
                Some(tree) => tree(own_seed)?,
                None => spec.opening(&Case::new(text, start.clone()), *plies, own_seed)?,
            };
            let identity = match spec.key {
                Some(key) => fingerprint(format_args!("{}", key(&case.position))),
                None => fingerprint(format_args!("{}", case.about.text)),
            };
            if identity.is_multiple_of(HELD_OUT) == (seed % 2 == 1) {
                return Ok(case.position);
            }
        }
        fail(
            "there are too few different positions to tune on some and test on others: raise --opening-plies",
        )
    }
}
