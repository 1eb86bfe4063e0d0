//! The command `match`.

pub mod book;
mod entrants;
pub mod pgn_file;
pub mod report;
mod staleness;

use std::path::PathBuf;

use book::Book;
use entrants::EntrantArgs;
pub use entrants::{Entrant, Player};
use pgn_file::PgnFile;

use super::compare::results::ReportArgs;
use super::journal::RunArgs;
use super::positions::Positions;
use super::{Call, identity};
use crate::cli::args::numbers::{between, whole};
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, tell};
use crate::cli::io::results::merge::Findings;
use crate::cli::io::results::row::{Design, Entry, GameRow, Kind, MOST_GAMES};
use crate::cli::io::{growing_file, interrupt};
use crate::lab::{Match, Pairing, Sprt};
use crate::{Error, Limits, Outcome};

const DEFAULT_GAMES: u64 = 100;
/// A sequential test seldom gets this far.
const DEFAULT_GAMES_IN_A_TEST: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// The number of games in each pairing, two from each opening [default: 100, or two for each listed opening; with --sprt at most 100,000]
    #[arg(long, value_name = "N", value_parser = games)]
    games: Option<u64>,
    /// Stop once a sequential test decides between these two leads for the first contender, in logistic Elo unless --sprt-model says otherwise; the error rates are 0.05 unless given
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The Elo scale of --sprt; fastchess and fishtest default to normalized [default: logistic]
    #[arg(long, value_enum, ignore_case = true, requires = "sprt", value_name = "MODEL")]
    sprt_model: Option<EloModel>,
    /// Take the openings of --file in a random order, which --seed decides
    #[arg(long, requires = "file")]
    pub shuffle: bool,
    /// The number of random moves that lead to each opening [default: 4, unless the game sets its own]
    #[arg(long, value_name = "N", value_parser = between(0, 1000))]
    opening_plies: Option<u32>,
    /// Adjudicate a game as a draw after this many plies
    #[arg(long, value_name = "N", default_value = "1000", value_parser = between(1, 10_000))]
    pub max_plies: u32,
    /// Write each game of chess to this file as soon as it is done; - is standard output
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    pub entrants: EntrantArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum EloModel {
    Logistic,
    Normalized,
}

fn games(text: &str) -> std::result::Result<u64, String> {
    let games = whole(text).ok().filter(|games| (2..=MOST_GAMES).contains(games) && games % 2 == 0);
    games.ok_or(format!(
        "expected an even number from 2 to {MOST_GAMES}, as each opening is played with both sides"
    ))
}

fn sprt(text: &str) -> std::result::Result<Sprt, String> {
    let numbers = text.trim().trim_matches(['[', ']']).split(',');
    let numbers = numbers.map(|number| number.trim().replace(['−', '–'], "-").parse().ok());
    let test = match numbers.collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[elo0, elo1]) => Sprt::new(elo0, elo1),
        Some(&[elo0, elo1, alpha, beta]) => Sprt::new(elo0, elo1).error_rates(alpha, beta),
        _ => return Err("expected two Elo differences and perhaps two error rates, such as 0,10 or 0,10,0.05,0.1".into()),
    };
    test.validate().map(|()| test).map_err(|error| error.to_string())
}

impl Args {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let extension = self.run.rows.as_ref().and_then(|rows| rows.extension());
        let is_pgn = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        refuse(is_pgn, "--rows", "writes CSV or JSON Lines; PGN comes from --pgn")?;
        self.run.claim(claims)?;
        self.pgn
            .iter()
            .try_for_each(|pgn| growing_file::claim("--pgn", pgn, self.run.resume, claims))
    }

    pub fn test(&self) -> Option<Sprt> {
        let is_normalized = self.sprt_model == Some(EloModel::Normalized);
        self.sprt.map(|test| Sprt { is_normalized, ..test })
    }

    /// The games of a pairing if nothing says otherwise.
    fn default_games(&self) -> Result<u64> {
        refuse(
            self.sprt.is_some() && self.run.shards() > 1,
            "--shard",
            "needs --games beside --sprt: a shard cannot stop early, and `merge` gives the verdict",
        )?;
        Ok(if self.sprt.is_some() { DEFAULT_GAMES_IN_A_TEST } else { DEFAULT_GAMES })
    }

    /// Every thread of a search gets a core, or the contenders would take each other's time.
    fn jobs(&self, entrants: &[Entrant]) -> usize {
        let threads = entrants.iter().map(Entrant::threads).fold(1, usize::max);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.run.jobs.map_or((cores / threads).max(1), |jobs| jobs as usize)
    }
}

pub fn run(args: &Args, call: &Call<'_>, printer: &mut Printer) -> Result<Status> {
    let game = &call.game.variant(&call.args, args.entrants.depth())?;
    let seed = game.args.seed();
    let entrants = args.entrants.entrants(game)?;
    let (positions, status) = Positions::read(game, None, &[args.opening_plies])?;
    refuse(status != Status::Done, "--file", "has bad openings, so no game was played")?;
    let mut book = Book::new(game, &positions)?;
    if args.shuffle {
        book.shuffle(seed);
    }
    let meaning = if args.run.rows.is_some() { book.meaning()? } else { String::new() };
    let games = args.games.map_or_else(|| book.games(args.default_games()?), Ok)?;
    let design = Design {
        kind: Kind::Match(args.test()),
        identity: identity::of_match(&meaning, seed, &entrants, args),
        command: call.typed.clone(),
        setup: Vec::new(),
        parameter: None,
        values: Vec::new(),
        points: entrants.len() * (entrants.len() - 1) / 2,
        trials: games.min(MOST_GAMES),
        contenders: entrants.len(),
    };
    let pgn = match (&args.pgn, game.info.write_pgn) {
        (Some(path), Some(write)) => Some(PgnFile::new(path, write)?),
        (Some(_), None) => return fail("--pgn is for chess; --rows keeps the moves of any game"),
        (None, _) => None,
    };

    let mut contest = Match::new(Limits::new().stop_on(interrupt::handle()));
    for Entrant { name, player, limits } in &entrants {
        contest = match player {
            Player::Own(config) => {
                contest.contender_within(name, limits.clone(), || game.player(config))
            }
            Player::Program(program) => {
                program.client().map_err(Error::of_contender(name))?;
                contest.contender_within(name, limits.clone(), || program.client())
            }
        };
    }
    contest = contest.seed(seed).max_plies(args.max_plies as usize).jobs(args.jobs(&entrants));
    if let Some(test) = args.test() {
        contest = contest.sprt(test);
    }

    let behaviour =
        args.run.rows.as_ref().map(|_| staleness::of_pairings(game, &positions, &entrants));
    let behaviour = behaviour.transpose()?.unwrap_or_default();
    let files = args.run.open(&design, pgn, printer, |earlier| {
        staleness::refuse_stale(earlier, &behaviour, &contest, book.clone())
    })?;
    let no_report = &ReportArgs::default();
    args.run.drive(&design, files, no_report, printer, |earlier, share, journal| {
        let mut scoreboards = contest.scoreboards();
        for GameRow { game, .. } in earlier.values().flatten().filter_map(Entry::game) {
            scoreboards[game.pairing].add(game);
        }
        let mut failure = None;
        let openings = (0..design.trials / 2)
            .map_while(|_| book.next().map_err(|cause| failure = Some(cause)).ok());
        let is_wanted = &|pairing, game| share.has(pairing, game);
        let pairings = contest.stream(scoreboards, openings, is_wanted, |game, so_far| {
            if !journal.bar.is_hidden() {
                journal
                    .bar
                    .set_message(progress((design.points > 1).then_some(game.pairing), so_far));
            }
            let names = [so_far.first.clone(), so_far.second.clone()];
            if !game.fault.is_empty() {
                let (name, number) =
                    (&names[usize::from(game.outcome == Outcome::Win)], game.number);
                journal.bar.suspend(|| {
                    tell(format_args!("note: {name} forfeits game {number}: it {}", game.fault))
                });
            }
            let behaviour = behaviour.get(game.pairing).map(|it| it.fingerprints.clone());
            let row = GameRow { names, game, behaviour: behaviour.unwrap_or_default() };
            journal.add(&[Entry::Game(Box::new(row))])
        });
        failure.map_or(pairings, Err).map(Findings::Match)
    })?;
    book.note_reuse();
    Ok(Status::Done)
}

/// The progress bar's message. A pairing has a `number` if there are several.
fn progress(number: Option<usize>, so_far: &Pairing) -> String {
    let which = number.map_or(String::new(), |number| format!("pairing {number}: "));
    let llr = so_far.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
    format!("{which}{} games, Elo {}{llr}", so_far.games(), so_far.elo_text())
}
