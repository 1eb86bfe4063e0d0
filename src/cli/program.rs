//! A program: reads the command line, and hands it to a game or a tool.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};

use super::claims::Claims;
use super::commands::dispatch::{Call, GameCommand};
use super::commands::setup::Spelling;
use super::commands::{merge, tune};
use super::failure::{Failure, Result, Status, fail, refuse};
use super::flags::{GameArgs, quoted};
use super::game::Game;
use super::grammar::{GAME, Grammar, Listing};
use super::interrupt;
use super::output::{Format, Printer, print, tell};
use super::tool::Tool;
use crate::{Position, Score};

/// The flags that only say where and how results are put, and whether each takes a value.
const INCIDENTAL: [(&str, bool); 9] = [
    ("--rows", true),
    ("--pgn", true),
    ("--shard", true),
    ("--jobs", true),
    ("--report", true),
    ("--charts", true),
    ("--worst", true),
    ("--format", true),
    ("--resume", false),
];

type RunGame = Box<dyn Fn(&Call, &mut Printer) -> Result<Status>>;

/// A game without its types.
struct Runner {
    run: RunGame,
    add_to_tuning: tune::AddGame,
}

/// A command for several games. With more than one, each command takes the game's name first.
///
/// ```
/// use plyward::cli::{Program, games};
///
/// let program = Program::new("boards").game(games::tictactoe()).game(games::kalah());
/// let status = program.run_with(["perft", "kalah", "--depth", "3"]);
/// assert_eq!(status, std::process::ExitCode::SUCCESS);
/// ```
#[must_use]
pub struct Program {
    name: String,
    games: Vec<(Listing, Runner)>,
    tools: Vec<Tool>,
    faults: Vec<Failure>,
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// Runs the command line of this process, as a [`Program`] with this game alone. Return the
    /// result from `main`.
    pub fn run(self) -> ExitCode {
        let path = std::env::args_os().next().unwrap_or_default();
        let name = Path::new(&path).file_stem().and_then(|name| name.to_str());
        Program::new(name.unwrap_or(&self.spec.name)).game(self).run()
    }
}

impl Program {
    /// A program without games. `name` is what its help and its reports call it.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            games: Vec::new(),
            tools: vec![merge::tool()],
            faults: Vec::new(),
        }
    }

    /// Adds a game.
    pub fn game<P, S>(mut self, game: Game<P, S>) -> Self
    where
        P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
        S: Score,
    {
        let Game { spec, alias, tools, stand_in, faults, .. } = game;
        let listing = Listing {
            name: spec.name.clone(),
            alias,
            options: spec.options.clone(),
            orderers: spec.orderers.names(),
            evaluators: spec.evaluators.iter().map(|(name, _)| name.clone()).collect(),
        };
        let spec = Arc::new(spec);
        let tuned = spec.clone();
        let add_to_tuning: tune::AddGame =
            Box::new(move |session, args, game| session.with_game(&tuned, args, game));
        let run = move |call: &Call, printer: &mut Printer| {
            let stood_in = stand_in.as_ref().and_then(|stand_in| stand_in(call, printer));
            stood_in.unwrap_or_else(|| call.run(&spec, printer))
        };
        self.faults.extend(faults);
        self.add(listing, Runner { run: Box::new(run), add_to_tuning }, tools)
    }

    fn add(mut self, listing: Listing, runner: Runner, tools: Vec<Tool>) -> Self {
        if self.games.iter().any(|(known, _)| known.is_named(&listing.name)) {
            self.faults.push(Failure::Message(format!("two games are named {}", listing.name)));
        }
        self.games.push((listing, runner));
        self.tools.extend(tools);
        self
    }

    /// Runs the command line of this process. Return the result from `main`.
    pub fn run(self) -> ExitCode {
        let status = self.run_with(std::env::args_os().skip(1));
        interrupt::pass_on();
        status
    }

    /// Runs `arguments` as the command line, without the program's name. It prints and reads as
    /// [`run`](Self::run) does, and a command that searches catches Ctrl-C and SIGTERM from then on.
    /// After one of those it returns 128 plus the signal's number, where `run` dies by the signal.
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        self.run_words(arguments.into_iter().map(Into::into).collect())
    }

    fn run_words(mut self, words: Vec<OsString>) -> ExitCode {
        let fault = self.faults.drain(..).next();
        let status = match fault.map_or_else(|| self.obey(&words), Err) {
            Ok(status) => status,
            Err(Failure::ClosedPipe) => Status::Done,
            Err(Failure::Message(message)) => {
                tell(format_args!("error: {message}"));
                Status::BadInput
            }
        };
        ExitCode::from(interrupt::exit_status().unwrap_or(status as u8))
    }

    fn obey(&self, words: &[OsString]) -> Result<Status> {
        let games = self.games.iter().map(|(listing, _)| listing).collect();
        let grammar = Grammar { program: &self.name, games, tools: &self.tools };
        let line = std::iter::once(OsString::from(&self.name)).chain(words.iter().cloned());
        let all = match grammar.command()?.try_get_matches_from(line) {
            Ok(matches) => matches,
            Err(usage) => {
                let _ = usage.print();
                return Ok(if usage.use_stderr() { Status::BadInput } else { Status::Done });
            }
        };
        let Some((name, matches)) = all.subcommand() else { return fail("a command is needed") };
        let format = matches.get_one::<Format>("format").copied().unwrap_or_default();
        let converses = ["play", "uci", "completions"].contains(&name);
        refuse(
            converses && format != Format::Table,
            "--format",
            "is for results, which this command does not print",
        )?;
        let printer = &mut Printer::new(format);
        if let Some(tool) = self.tools.iter().find(|tool| tool.command.get_name() == name) {
            return (tool.run)(matches, printer);
        }
        if let Ok(Some(&shell)) = matches
            .try_get_one::<clap_complete::Shell>("shell")
            .map(|it| it.filter(|_| name == "completions"))
        {
            // The generator panics if it cannot write, so it does not get the real output.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar.command()?, &self.name, &mut script);
            print(&script)?;
            return Ok(Status::Done);
        }

        let (listing, runner) = self.chosen_game(matches)?;
        let command = GameCommand::from_arg_matches(&all)?;
        let options = grammar.given_options(listing, matches)?;
        let has_min_root = matches!(&command, GameCommand::Trace(args) if args.has_min_root());
        let game = GameArgs { options, has_min_root, ..GameArgs::from_arg_matches(matches)? };
        command.swept().map_or(Ok(()), |name| {
            grammar.refuse_foreign(listing, name, &format!("--sweep over {name}"))
        })?;
        let mut claims = Claims::new();
        game.file.iter().try_for_each(|file| claims.read("--file", file))?;
        command.claim(&mut claims)?;
        claims.settle(printer)?;
        let typed = self.command_line(words);
        if let GameCommand::Tune(args) = &command {
            return self.tuning(runner, args, &game)?.run(args, game.seed(), &typed, printer);
        }
        let named = if self.games.len() > 1 { &*listing.name } else { "" };
        let search = format!("{} search {named}", self.name).trim_end().into();
        (runner.run)(&Call { command, game, spelling: Spelling { typed, search } }, printer)
    }

    /// The games of `--also` start from their usual positions.
    fn tuning(&self, first: &Runner, args: &tune::Args, game: &GameArgs) -> Result<tune::Session> {
        let session = (first.add_to_tuning)(tune::Session::default(), args, game)?;
        args.also.iter().try_fold(session, |session, name| {
            match self.games.iter().find(|(listing, _)| listing.is_named(name)) {
                Some((_, other)) => (other.add_to_tuning)(session, args, &GameArgs::default()),
                None => fail(format_args!("--also: this program has no game {name:?}")),
            }
        })
    }

    fn chosen_game(&self, matches: &ArgMatches) -> Result<&(Listing, Runner)> {
        let name = matches.try_get_one::<String>(GAME).ok().flatten();
        let found =
            self.games.iter().find(|(listing, _)| name.is_none_or(|name| listing.is_named(name)));
        found.map_or_else(|| fail("this program has no game: add one with `Program::game`"), Ok)
    }

    /// The command as typed, without its incidental flags.
    fn command_line(&self, words: &[OsString]) -> String {
        let mut kept = vec![self.name.clone()];
        let mut typed = words.iter().map(|word| word.to_string_lossy());
        while let Some(word) = typed.next() {
            match INCIDENTAL.iter().find(|(flag, _)| word.split('=').next() == Some(flag)) {
                Some(&(flag, true)) if word == flag => drop(typed.next()),
                Some(_) => {}
                None => kept.push(quoted(&word)),
            }
        }
        kept.join(" ")
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games: Vec<&String> = self.games.iter().map(|(listing, _)| &listing.name).collect();
        f.debug_struct("Program")
            .field("name", &self.name)
            .field("games", &games)
            .finish_non_exhaustive()
    }
}
