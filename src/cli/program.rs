//! A program: reads the command line, and hands it to a game or a tool.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};

use super::args::{GameArgs, quoted};
use super::commands::{Call, GameCommand, merge};
use super::erased::variant::AnyGame;
use super::failure::{Failure, Result, Status, fail, refuse};
use super::grammar::{GAME, Grammar};
use super::io::output::{Format, Printer, print, tell};
use super::io::{help, interrupt};
use super::tool::Tool;
use crate::{Game, Position, Score};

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

/// A command for several games. With more than one game, each command takes the game's name first.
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
    games: Vec<AnyGame>,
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
        Program::run_alone(self.erased())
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
    pub fn game<P, S>(self, game: Game<P, S>) -> Self
    where
        P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
        S: Score,
    {
        self.add(game.erased())
    }

    fn add(mut self, game: AnyGame) -> Self {
        self.faults.extend(game.info.fault.clone().map(Failure::from));
        if self.games.iter().any(|known| known.info.is_named(&game.info.name)) {
            self.faults.push(Failure::Message(format!("two games are named {}", game.info.name)));
        }
        self.tools.extend(game.info.tools.iter().map(|tool| tool()));
        self.games.push(game);
        self
    }

    /// Runs a program of one game, under the name of this process's file.
    fn run_alone(game: AnyGame) -> ExitCode {
        let path = std::env::args_os().next().unwrap_or_default();
        let name = Path::new(&path).file_stem().and_then(|name| name.to_str());
        Self::new(name.unwrap_or(&game.info.name)).add(game).run()
    }

    /// Runs the command line of this process. Return the result from `main`.
    pub fn run(self) -> ExitCode {
        let status = self.run_with(std::env::args_os().skip(1));
        interrupt::pass_on();
        status
    }

    /// Runs `arguments` as the command line, without the program's name. It prints and reads as
    /// [`run`](Self::run) does, and a command that searches catches Ctrl-C and SIGTERM from then on.
    /// After either signal this returns 128 plus the signal's number, whereas `run` lets the signal
    /// end the process.
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        self.run_words(arguments.into_iter().map(Into::into).collect())
    }

    fn run_words(mut self, words: Vec<OsString>) -> ExitCode {
        let fault = self.faults.drain(..).next();
        let status = match fault.map_or_else(|| self.dispatch(&words), Err) {
            Ok(status) => status,
            Err(Failure::ClosedPipe) => Status::Done,
            Err(Failure::Message(message)) => {
                tell(format_args!("error: {message}"));
                Status::BadInput
            }
        };
        ExitCode::from(interrupt::exit_status().unwrap_or(status as u8))
    }

    fn dispatch(&self, words: &[OsString]) -> Result<Status> {
        let games = self.games.iter().map(|game| &game.info).collect();
        let grammar = Grammar { program: &self.name, games, tools: &self.tools };
        let line = std::iter::once(OsString::from(&self.name)).chain(words.iter().cloned());
        let all = match grammar.command()?.try_get_matches_from(line) {
            Ok(matches) => matches,
            Err(usage) => {
                let _ = help::print(&usage);
                return Ok(if usage.use_stderr() { Status::BadInput } else { Status::Done });
            }
        };
        let Some((name, matches)) = all.subcommand() else { return fail("a command is needed") };
        let format = matches.get_one::<Format>("format").copied().unwrap_or_default();
        let converses = ["play", "ugi", "uci", "completions"].contains(&name);
        refuse(
            converses && format != Format::Table,
            "--format",
            "is for results, which this command does not print",
        )?;
        let printer = &mut Printer::new(format);
        if let Some(tool) = self.tools.iter().find(|tool| tool.command.get_name() == name) {
            return (tool.run)(matches, printer);
        }
        if name == "completions"
            && let Some(&shell) = matches.get_one::<clap_complete::Shell>("shell")
        {
            // The generator panics if it cannot write, so it does not get the real output.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar.command()?, &self.name, &mut script);
            print(&script)?;
            return Ok(Status::Done);
        }

        let game = self.chosen_game(matches)?;
        let command = GameCommand::from_arg_matches(&all)?;
        let options = grammar.given_options(&game.info, matches)?;
        if let GameCommand::Compare(args) = &command
            && let Some(sweep) = &args.sweep
        {
            grammar.refuse_foreign(
                &game.info,
                &sweep.parameter,
                &format!("--sweep over {}", sweep.parameter),
            )?;
        }
        let named = if self.games.len() > 1 { &*game.info.name } else { "" };
        let call = Call {
            game,
            args: GameArgs { options, ..GameArgs::from_arg_matches(matches)? },
            games: &self.games,
            typed: self.command_line(words),
            search: format!("{} search {named}", self.name).trim_end().into(),
        };
        command.run(call, printer)
    }

    fn chosen_game(&self, matches: &ArgMatches) -> Result<&AnyGame> {
        let name = matches.try_get_one::<String>(GAME).ok().flatten();
        let found = self.games.iter().find(|game| name.is_none_or(|name| game.info.is_named(name)));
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
        let games: Vec<&String> = self.games.iter().map(|game| &game.info.name).collect();
        f.debug_struct("Program")
            .field("name", &self.name)
            .field("games", &games)
            .finish_non_exhaustive()
    }
}
