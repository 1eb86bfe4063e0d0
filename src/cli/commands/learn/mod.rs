//! The command `learn`.

mod policy;

use std::path::PathBuf;
use std::time::Duration;

use self::policy::Allowance;
use super::matches::book::Book;
use super::positions::Positions;
use crate::cli::args::numbers::{between, duration, positive};
use crate::cli::args::search::read;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, count, grouped, progress_bar};
use crate::cli::io::{files, interrupt};
use crate::lab::json::json;
use crate::lab::{Match, Pairing};
use crate::learn::{Learnable, Learned, Learner, Model};
use crate::select::Margins;
use crate::setup::{Purpose, Stored};
use crate::{Limits, MAX_THREADS, Options};

/// A move of the closing match takes this share of the training's time, within these bounds.
const MOVES_IN_THE_TIME: u32 = 40_000;
const MOVE_TIMES: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(20)];
/// Fitting ProbCut's margins takes this share of the time, or after counted games this many nodes for each.
const FITS_IN_THE_TIME: u32 = 30;
const FITTED_NODES_FOR_A_GAME: u64 = 20;
/// So does choosing the policy, whose moves take the second share of the time. After counted games, a move has a
/// node for so many of those, and there are so many pairs of games.
const CHOICES_IN_THE_TIME: [u32; 2] = [10, 400_000];
const GAMES_FOR_A_NODE: u64 = 400;
const PAIRS_OF_THE_CHOICE: usize = 600;
/// Shorter moves than these say nothing of a policy.
const SHORTEST_MOVE: Duration = Duration::from_micros(100);
const FEWEST_NODES: u64 = 500;
const STEPS_OF_THE_BAR: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Write the evaluator into this file; - is standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Train for this long, which includes choosing the selective policy; the final match takes extra time
    #[arg(long, default_value = "2m", value_parser = duration)]
    time: Duration,
    /// Train on this many games instead; with --jobs 1, every run then writes the same file
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = positive)]
    training_games: Option<u64>,
    /// Continue training the model that an earlier run wrote into this file
    #[arg(long, value_name = "FILE", value_parser = read::<Learned>)]
    learned: Option<Stored<Learned>>,
    /// The model; linear has only the game's named features [default: network, if the game has cells]
    #[arg(long, value_name = "MODEL", value_enum, ignore_case = true)]
    fit: Option<ModelName>,
    /// The game's own evaluator: it gives bounds and noisy moves, and is the opponent in the final match
    #[arg(long, value_name = "NAME")]
    evaluator: Option<String>,
    /// The number of games in the final match, two from each opening; 0 skips the match
    #[arg(long, value_name = "N", default_value = "200", value_parser = between(0, 1_000_000))]
    games: u32,
    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS as u32))]
    jobs: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModelName {
    Tuples,
    Network,
    Linear,
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        self.learned.iter().try_for_each(|file| claims.read("--learned", &file.path))?;
        claims.write("--out", &self.out)
    }

    fn jobs(&self) -> usize {
        self.jobs.unwrap_or(0) as usize
    }

    fn learner(&self, game: &Variant<'_>) -> Result<Learner> {
        let mut learner = Learner::new()
            .name(game.meaning())
            .seed(game.args.seed())
            .jobs(self.jobs())
            .time(
                self.time
                    - self.allowance(game).map_or(Duration::ZERO, |it| it.time.min(self.time)),
            )
            .stop_on(interrupt::handle());
        if let Some(games) = self.training_games {
            learner = learner.games(games);
        }
        if let Some(file) = &self.learned {
            let flag = &format!("--learned {}", file.path.display());
            game.setup().refuse_another_game(flag, "learned", file.content.name())?;
            learner = learner.resume(&file.content);
        }
        Ok(match self.fit {
            Some(ModelName::Tuples) => learner.model(Model::Tuples),
            Some(ModelName::Network) => learner.model(Model::Network),
            Some(ModelName::Linear) => learner.model(Model::Linear),
            None => learner,
        })
    }

    /// For choosing the policy. `None` if the run is too short for that, or the game takes none or names its own.
    fn allowance(&self, game: &Variant<'_>) -> Option<Allowance> {
        let is_declared = game.info.defaults_for("selective").is_some_and(|it| it.policy.is_some());
        let is_monte_carlo =
            game.setup().monte_carlo_options(Purpose::Play, &Options::new()).is_some();
        if game.has_chance() || is_declared || is_monte_carlo {
            return None;
        }
        if let Some(nodes) = self.training_games.map(|games| games / GAMES_FOR_A_NODE) {
            let (for_a_move, time) = (Limits::new().nodes(nodes), Duration::MAX);
            return (nodes >= FEWEST_NODES).then_some(Allowance {
                for_a_move,
                pairs: PAIRS_OF_THE_CHOICE,
                time,
            });
        }
        let [time, move_time] = CHOICES_IN_THE_TIME.map(|parts| self.time / parts);
        let for_a_move = Limits::new().time(move_time);
        (move_time >= SHORTEST_MOVE).then_some(Allowance { for_a_move, pairs: usize::MAX, time })
    }

    fn limits_of_the_fit(&self) -> Limits {
        let limits = Limits::new().stop_on(interrupt::handle());
        match self.training_games {
            Some(games) => limits.nodes(games.saturating_mul(FITTED_NODES_FOR_A_GAME)),
            None => limits.time(self.time / FITS_IN_THE_TIME),
        }
    }
}

pub fn run(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    game.setup().need_description("learn")?;
    let because = "is not for learn, whose games begin at the start";
    refuse(game.args.position.is_some(), "--position", because)?;
    refuse(game.args.file.is_some(), "--file", because)?;
    refuse(
        args.games % 2 == 1,
        "--games",
        "must be even, as each opening is played with both sides",
    )?;
    let evaluator = game.info.evaluator(args.evaluator.as_deref())?;
    let (positions, _) = Positions::read(game, None, &[None])?;
    let mut book = Book::new(game, &positions)?;

    let (started, bar) = (std::time::Instant::now(), progress_bar(Some(STEPS_OF_THE_BAR)));
    let mut training_games = 0;
    let learned = game.start.position.learn(&args.learner(game)?, &evaluator, &mut |progress| {
        training_games = progress.games;
        bar.set_position((progress.done * STEPS_OF_THE_BAR as f64) as u64);
        bar.set_message(format!("{} games", grouped(progress.games)));
    });
    bar.finish_and_clear();
    let (mut file, spent) =
        (Stored { path: args.out.clone(), content: learned? }, started.elapsed());
    if training_games == 0 {
        return fail("no game was played in that time, so nothing was written");
    }
    let own = Options::new().evaluator(&evaluator);
    // What was learned is written even if this fails.
    let fitted = fit_selective_search(args, game, &mut book, &own, &mut file);
    let text = file.content.to_string();
    if interrupt::happened() {
        file.path = files::write_unfinished(&args.out, text.as_bytes())?;
    } else {
        files::replace_keeping_old(&args.out, text.as_bytes())?;
    }
    fitted?;
    let (model, out) = (file.content.model(), file.path.display());
    if printer.is_for_people() {
        let earlier = match file.content.games() - training_games {
            0 => String::new(),
            games => format!(", after {} earlier ones", grouped(games)),
        };
        let policy = file.content.policy().map_or(String::new(), |it| format!(", policy: {it}"));
        printer.say(format_args!(
            "Learned from {} of self-play{earlier} (model: {model}{policy}), and wrote {out}.",
            count(training_games, "game")
        ))?;
    }

    let move_time = (spent / MOVES_IN_THE_TIME).clamp(MOVE_TIMES[0], MOVE_TIMES[1]);
    let move_time = Duration::from_millis(move_time.as_millis() as u64);
    let result = closing_match(args, game, &mut book, [with_file(&own, &file), own], move_time)?;
    if printer.is_for_people() {
        if let Some(result) = &result {
            printer.say(verdict(result, move_time))?;
        }
        return Ok(Status::Done);
    }
    let (low, high) = result.as_ref().map(Pairing::elo_interval).unzip();
    printer.records([json!({
        "elo": result.as_ref().map(Pairing::elo),
        "elo_low": low,
        "elo_high": high,
        "is_better": low.map(|low| low > 0.0),
        "games": result.as_ref().map_or(0, Pairing::games),
        "move_seconds": move_time.as_secs_f64(),
        "training_games": training_games,
        "model": model.to_string(),
        "policy": file.content.policy().map(String::from),
        "out": file.path.to_string_lossy().into_owned(),
    })])?;
    Ok(Status::Done)
}

fn with_file(own: &Options, file: &Stored<Learned>) -> Options {
    Options { learned: Some(file.clone()), ..own.clone() }
}

/// Gives `file` ProbCut's margins, and then the policy that plays best.
fn fit_selective_search(
    args: &Args,
    game: &Variant<'_>,
    book: &mut Book<'_>,
    own: &Options,
    file: &mut Stored<Learned>,
) -> Result<()> {
    if game.has_chance() || interrupt::happened() {
        return Ok(());
    }
    let engine = &mut game.engine(&game.setup().exact(&with_file(own, file))?)?;
    let margins =
        Margins::fit(engine, &game.start.position, Learnable::phase, &args.limits_of_the_fit())?;
    if !margins.is_empty() {
        file.content = file.content.clone().with_margins(margins);
    }
    if let Some(allowance) = args.allowance(game)
        && let Some(policy) =
            policy::choose(game, book, &with_file(own, file), &allowance, args.jobs())?
    {
        file.content = file.content.clone().with_policy(policy);
    }
    Ok(())
}

/// The first of `contenders` against the second. `None` if no pair of games was finished.
fn closing_match(
    args: &Args,
    game: &Variant<'_>,
    book: &mut Book<'_>,
    contenders: [Options; 2],
    move_time: Duration,
) -> Result<Option<Pairing>> {
    if args.games == 0 || interrupt::happened() {
        return Ok(None);
    }
    let (limits, seed) = (Limits::new().time(move_time), game.args.seed());
    let [learned, own] =
        contenders.map(|it| game.setup().config(Purpose::Play, &it, Some(&limits), seed));
    let (learned, own) = (learned?, own?);
    let openings = (0..args.games / 2).map(|_| Ok(book.next()?.1)).collect::<Result<Vec<_>>>()?;
    let bar = progress_bar(Some(args.games.into()));
    let pairings = Match::new(limits.clone().stop_on(interrupt::handle()))
        .contender("learned", || game.player(&learned))
        .contender("own", || game.player(&own))
        .seed(seed)
        .jobs(args.jobs())
        .run_with(&openings, |_, so_far| {
            bar.inc(1);
            bar.set_message(format!("closing match: Elo {}", so_far.elo_text()));
        });
    bar.finish_and_clear();
    Ok(pairings?.pop().filter(|pairing| pairing.games() > 0))
}

fn verdict(result: &Pairing, move_time: Duration) -> String {
    let Pairing { wins, draws, losses, .. } = result;
    let finding = match result.elo_interval() {
        (low, _) if low > 0.0 => "The learned evaluator is stronger.",
        (_, high) if high < 0.0 => {
            "The learned evaluator is no better: it is weaker. Train for longer, or describe more of the position, such as the points already scored."
        }
        _ => "The learned evaluator is no better, as far as these games can tell.",
    };
    format!(
        "Against the game's own evaluator, at {move_time:?} a move: +{wins} ={draws} -{losses}, Elo {}.\n{finding}",
        result.elo_text()
    )
}
