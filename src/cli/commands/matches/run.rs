//! The flags of `match`, and the course of one run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::book::Book;
use super::entrants::{Entrant, EntrantArgs};
use super::pgn_file::PgnFile;
use super::report;
use super::scoresheet::Scoresheet;
use crate::cli::claims::Claims;
use crate::cli::commands::growing_file;
use crate::cli::commands::positions::Positions;
use crate::cli::commands::share::ShareArgs;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::kernel::Rules;
use crate::cli::numbers::{between, whole};
use crate::cli::output::{Printer, progress_bar, tell};
use crate::cli::spec::Setting;
use crate::cli::{identity, interrupt};
use crate::games::suite::notation::WritePgn;
use crate::lab::matches::arbiter::Opening;
use crate::lab::matches::schedule::Schedule;
use crate::lab::results::row::{Design, GameRow, Kind, MOST_GAMES};
use crate::lab::{Match, Sprt};
use crate::{Engine, Limits, Score};

const USUAL_GAMES: u64 = 100;
/// A sequential test seldom gets this far.
const USUAL_GAMES_IN_A_TEST: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// The games of each pairing, two from each opening [default: 100, or two for each listed opening; with --sprt at most 100,000]
    #[arg(long, value_name = "N", value_parser = games)]
    games: Option<u64>,
    /// Stop once the games decide between these two leads of the first, in logistic Elo unless --sprt-model says otherwise; the error rates are 0.05 unless given
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The scale of those leads; fastchess and fishtest default to normalized [default: logistic]
    #[arg(long, value_enum, ignore_case = true, requires = "sprt", value_name = "MODEL")]
    sprt_model: Option<EloModel>,
    /// Take the openings of --file in a random order, which --seed decides
    #[arg(long, requires = "file")]
    shuffle: bool,
    /// The random moves that lead to each opening [default: by game]
    #[arg(long, value_name = "N", value_parser = between(0, 1000))]
    opening_plies: Option<u32>,
    /// Call a game a draw after this many plies
    #[arg(long, value_name = "N", default_value = "1000", value_parser = between(1, 10_000))]
    max_plies: u32,
    /// Write each game of chess to this file as soon as it is done; - is standard output
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    share: ShareArgs,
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
        let extension = self.share.rows.as_ref().and_then(|rows| rows.extension());
        let is_pgn = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        refuse(is_pgn, "--rows", "writes CSV or JSON Lines; PGN comes from --pgn")?;
        self.share.claim(claims)?;
        self.pgn
            .iter()
            .try_for_each(|pgn| growing_file::claim("--pgn", pgn, self.share.resume, claims))
    }

    fn test(&self) -> Option<Sprt> {
        let is_normalized = self.sprt_model == Some(EloModel::Normalized);
        self.sprt.map(|test| Sprt { is_normalized, ..test })
    }

    /// The games of a pairing if nothing says otherwise.
    fn usual_games(&self) -> Result<u64> {
        refuse(
            self.sprt.is_some() && self.share.shards() > 1,
            "--shard",
            "needs --games beside --sprt: a shard cannot stop early, and `merge` gives the verdict",
        )?;
        Ok(if self.sprt.is_some() { USUAL_GAMES_IN_A_TEST } else { USUAL_GAMES })
    }

    /// `openings` is the meaning of the game and its positions.
    fn design(
        &self,
        (openings, seed): (&str, u64),
        games: u64,
        entrants: &[Entrant],
        typed: &str,
    ) -> Design {
        let terms = identity::Terms {
            openings,
            is_shuffled: self.shuffle,
            seed,
            test: self.test(),
            max_plies: self.max_plies,
        };
        let contenders = entrants.len();
        Design {
            kind: Kind::Match(self.test()),
            identity: identity::of_match(&terms, entrants),
            command: typed.into(),
            setup: Vec::new(),
            parameter: None,
            values: Vec::new(),
            points: contenders * (contenders - 1) / 2,
            trials: games.min(MOST_GAMES),
            contenders,
        }
    }

    fn scoresheet(
        &self,
        design: &Design,
        write_pgn: Option<WritePgn>,
        printer: &Printer,
    ) -> Result<Scoresheet> {
        let because = "is for chess; --rows keeps the moves of any game";
        refuse(self.pgn.is_some() && write_pgn.is_none(), "--pgn", because)?;
        let pgn = self.pgn.as_ref().zip(write_pgn).map(|(path, write)| PgnFile::new(path, write));
        Ok(Scoresheet { rows: self.share.row_file(design, printer)?, pgn: pgn.transpose()? })
    }

    /// Every thread of a search gets a core, or the contenders would take each other's time.
    fn jobs(&self, entrants: &[Entrant]) -> usize {
        let threads = entrants.iter().map(|entrant| entrant.recipe.threads).fold(1, usize::max);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.share.jobs.map_or((cores / threads).max(1), |jobs| jobs as usize)
    }
}

pub fn run<P: Rules, S: Score>(
    args: &Args,
    game: &Setting<'_, P, S>,
    typed: &str,
    printer: &mut Printer,
) -> Result<Status> {
    let (defaults, seed) = (game.defaults("search").with_deeper_hits(), game.args.seed());
    let entrants = args.entrants.entrants(&game.abilities, &defaults, seed)?;
    let (positions, status) = Positions::read(game, None, &[args.opening_plies])?;
    refuse(status != Status::Done, "--file", "has bad openings, so no game was played")?;
    let mut book = Book::new(game, &positions)?;
    if args.shuffle {
        book.shuffle(seed);
    }
    let meaning = if args.share.rows.is_some() { positions.meaning(game)? } else { String::new() };
    let games = args.games.map_or_else(|| book.games(args.usual_games()?, game, &positions), Ok)?;
    let design = args.design((&meaning, seed), games, &entrants, typed);
    let scoresheet = args.scoresheet(&design, game.spec.notation.write_pgn, printer)?;

    let mut contest = Match::new(Limits::new().stop_on(interrupt::handle()));
    for entrant in &entrants {
        contest = contest.contender_within(&entrant.name, entrant.limits(), || {
            Ok(game.spec.engine(&entrant.recipe)? as Box<dyn Engine<P, Score = S>>)
        });
    }
    let contest = contest.seed(seed).max_plies(args.max_plies as usize).jobs(args.jobs(&entrants));
    let contest = args.test().into_iter().fold(contest, Match::sprt);
    let mut next_opening =
        || book.next(game, &positions).map(|case| contest.opening(case.about.text, case.position));
    play(args, &design, &contest.schedule, &mut next_opening, scoresheet, printer)?;
    book.note_reuse();
    Ok(Status::Done)
}

fn play<'a>(
    args: &Args,
    design: &Design,
    schedule: &Schedule,
    next_opening: &mut (dyn FnMut() -> Result<Opening<'a>> + Send),
    mut scoresheet: Scoresheet,
    printer: &mut Printer,
) -> Result<()> {
    let (mut scoreboards, mut done) = (schedule.scoreboards(), BTreeSet::new());
    if args.share.resume {
        let pairings: Vec<_> = scoreboards.iter().map(|it| it.pairing()).collect();
        scoresheet.pgn.iter().try_for_each(|pgn| pgn.refuse_additions(&pairings))?;
        for GameRow { game, .. } in scoresheet.resume(design)? {
            done.insert((game.pairing, game.number));
            scoreboards[game.pairing].add(&game);
        }
    }
    // Shards are dealt pairs by their opening, so that no deal depends on the number of games.
    let is_wanted = |pairing: usize, game: u64| {
        args.share.is_mine(pairing, game / 2, 1) && !done.contains(&(pairing, game))
    };
    let stops_early = args.sprt.is_some() && args.share.shards() == 1;
    let games = design.trials * design.points as u64 / args.share.shards();
    let bar = progress_bar((!stops_early).then_some(games.max(1)));
    bar.inc(done.len() as u64);

    let mut failure = None;
    let mut openings = (0..design.trials / 2)
        .map_while(|_| next_opening().map_err(|cause| failure = Some(cause)).ok());
    let pairings = schedule.run(scoreboards, &mut openings, &is_wanted, &mut |game, so_far| {
        bar.inc(1);
        if !bar.is_hidden() {
            let llr = so_far.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
            let which = if design.points > 1 {
                format!("pairing {}: ", game.pairing)
            } else {
                String::new()
            };
            bar.set_message(format!(
                "{which}{} games, Elo {}{llr}",
                so_far.games(),
                so_far.elo_text()
            ));
        }
        scoresheet.add(GameRow { names: [so_far.first.clone(), so_far.second.clone()], game })
    });
    bar.finish_and_clear();
    let pairings = failure.map_or(pairings, Err)?;
    if interrupt::happened() {
        let printed = report::print(&pairings, printer);
        tell("Interrupted: these are the results of the pairs that had finished.");
        return printed;
    }
    scoresheet.finish()?;
    report::print(&pairings, printer)
}
