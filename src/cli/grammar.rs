//! The command line of a program, put together from its commands and its games.

use std::collections::BTreeMap;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, Subcommand, value_parser};

use super::args::GameArgs;
use super::commands::GameCommand;
use super::erased::variant::GameInfo;
use super::failure::{Result, fail, refuse};
use super::io::output::Format;
use super::tool::Tool;

/// The id of the argument that names the game. No option can have it.
pub const GAME: &str = "<game>";
const EXIT_STATUS: &str = "Exit status: 0 done; 1 a result differs from the one that the file expects, or a check failed; \
    2 bad input or usage.";

pub struct Grammar<'a> {
    pub program: &'a str,
    pub games: Vec<&'a GameInfo>,
    pub tools: &'a [Tool],
}

impl Grammar<'_> {
    pub fn command(&self) -> Result<Command> {
        let (program, game, version) =
            (self.program, self.example_game(), env!("CARGO_PKG_VERSION"));
        let format = Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .global(true)
            .value_parser(value_parser!(Format))
            .ignore_case(true)
            .default_value("table")
            .display_order(900)
            .help("How to print results");
        let mut root = Command::new(program.to_string())
            .about("Game-tree search, and a laboratory for move ordering")
            .version(if program == "plyward" {
                version.into()
            } else {
                format!("(plyward {version})")
            })
            .max_term_width(100)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .arg(format)
            .after_help(format!(
                "Examples:\n  {program} compare{game}\n  {program} help search\n\n{EXIT_STATUS}"
            ));
        let options = self.options();
        for command in GameCommand::augment_subcommands(Command::new("")).get_subcommands() {
            root = root.subcommand(self.for_games(command.clone(), &options)?.display_order(0));
        }
        let shell = Arg::new("shell")
            .value_name("SHELL")
            .required(true)
            .ignore_case(true)
            .value_parser(value_parser!(clap_complete::Shell));
        let completions = Command::new("completions")
            .about("Print shell completions")
            .arg(shell)
            .after_help("bash");
        for command in self.tools.iter().map(|tool| tool.command.clone()).chain([completions]) {
            root = root.subcommand(self.with_example(command, "").display_order(1));
        }
        Ok(root)
    }

    /// A board game makes a better example than a tree, which needs more flags.
    fn example_game(&self) -> String {
        let board_game =
            self.games.iter().find(|game| game.name == "connect4").or(self.games.first());
        board_game
            .filter(|_| self.games.len() > 1)
            .map_or(String::new(), |game| format!(" {}", game.name))
    }

    /// A command's `after_help` holds the flags of its example.
    fn with_example(&self, command: Command, game: &str) -> Command {
        let flags = command.get_after_help().map_or(String::new(), |flags| format!(" {flags}"));
        let example = format!("Example:\n  {} {}{game}{flags}", self.program, command.get_name());
        command.after_help(example).allow_negative_numbers(true)
    }

    /// Adds what every command that works on a game has.
    fn for_games(&self, command: Command, options: &[Arg]) -> Result<Command> {
        let about = command.get_about().cloned().unwrap_or_default();
        let mut command = GameArgs::augment_args(command).about(about);
        if self.games.len() > 1 {
            let names = self
                .games
                .iter()
                .map(|game| PossibleValue::new(game.name.clone()).aliases(game.alias));
            let game = Arg::new(GAME)
                .value_name("GAME")
                .required(true)
                .ignore_case(true)
                .help("The game")
                .help_heading(None);
            command = command.arg(game.value_parser(PossibleValuesParser::new(names)));
        }
        for option in options {
            let name = option.get_id().as_str();
            let is_taken = ["help", "format"].contains(&name)
                || command
                    .get_arguments()
                    .any(|arg| arg.get_long() == Some(name) || arg.get_id() == name);
            if is_taken {
                return fail(format_args!(
                    "a game's option cannot be named {name}, as `{}` has that flag",
                    command.get_name()
                ));
            }
            command = command.arg(option);
        }
        let command = command.mut_args(|arg| match arg.get_id().as_str() {
            "order" => self.listing(arg, |game| &game.orderers),
            "evaluator" => self.listing(arg, |game| &game.evaluators),
            _ => arg,
        });
        Ok(self.with_example(command, &self.example_game()))
    }

    /// Adds to a flag's help the names that it takes.
    fn listing(&self, arg: Arg, names_of: fn(&GameInfo) -> &Vec<String>) -> Arg {
        let mut names: Vec<&str> = Vec::new();
        for name in self.games.iter().flat_map(|game| names_of(game)) {
            names.extend(Some(name.as_str()).filter(|name| !names.contains(name)));
        }
        let help = format!(
            "{} [names: {}]",
            arg.get_help().cloned().unwrap_or_default(),
            names.join(", ")
        );
        arg.help(help)
    }

    /// The options of all games. Those of one name are one flag.
    fn options(&self) -> Vec<Arg> {
        let mut merged: Vec<Arg> = Vec::new();
        for option in self.games.iter().flat_map(|game| &game.flags) {
            let name = option.get_id().as_str();
            let help = |game: &&GameInfo| {
                let help = game.option(name)?.get_help()?;
                Some(if self.games.len() > 1 {
                    format!("{}: {help}", game.name)
                } else {
                    help.to_string()
                })
            };
            if merged.iter().all(|arg| arg.get_id() != name) {
                let help = self.games.iter().filter_map(help).collect::<Vec<_>>().join("; ");
                merged.push(
                    option
                        .clone()
                        .help(help)
                        .help_heading("Game")
                        .display_order(800 + merged.len()),
                );
            }
        }
        merged
    }

    /// The options that were given, all of which must be those of `game`.
    pub fn given_options(
        &self,
        game: &GameInfo,
        matches: &ArgMatches,
    ) -> Result<BTreeMap<String, String>> {
        let mut given = BTreeMap::new();
        for option in self.options() {
            let name = option.get_id().as_str();
            if matches.value_source(name) == Some(ValueSource::CommandLine) {
                self.refuse_foreign(game, name, &format!("--{name}"))?;
                let value = matches
                    .get_raw(name)
                    .into_iter()
                    .flatten()
                    .next()
                    .filter(|_| option.get_action().takes_values());
                given.insert(
                    name.into(),
                    value.map_or(String::new(), |value| value.to_string_lossy().into()),
                );
            }
        }
        Ok(given)
    }

    /// Refuses `flag` if `name` is another game's option.
    pub fn refuse_foreign(&self, game: &GameInfo, name: &str, flag: &str) -> Result<()> {
        let owners: Vec<&str> = self
            .games
            .iter()
            .filter(|game| game.option(name).is_some())
            .map(|game| &*game.name)
            .collect();
        let is_foreign = game.option(name).is_none() && !owners.is_empty();
        refuse(is_foreign, flag, format_args!("is only for {}", owners.join(" and ")))
    }
}
