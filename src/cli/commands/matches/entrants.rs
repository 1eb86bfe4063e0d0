//! The contenders of a match, each with its own way to search and its own limits.

use std::time::Duration;

use crate::cli::args::numbers::{duration, game_clock};
use crate::cli::commands::compare::contenders::Named;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, refuse};
use crate::cli::io::interrupt;
use crate::lab::roster::{limit_number, make_unique};
use crate::setup::{Config, Purpose};
use crate::ugi::Program;
use crate::{Error, GameClock, Limits, Options};

/// The flags that all contenders may share, and that each may have for itself.
#[derive(clap::Args, Clone)]
struct Flags {
    #[command(flatten)]
    limits: Limits,
    /// Each side's time for a game, such as 10+0.1 in seconds, 10s+100ms or 40/1m; a side that runs out of time loses
    #[arg(long, value_name = "[MOVES/]TIME[+INCREMENT]", value_parser = game_clock)]
    clock: Option<GameClock>,
    /// Let another process play, over UGI, or UCI for chess; the command is split into words, but no shell is run
    #[arg(long, value_name = "COMMAND", help_heading = "Programs")]
    program: Option<String>,
    /// Send this option to the program with setoption; can be given more than once
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Programs")]
    option: Vec<String>,
    /// How far a program's move may overrun its time limit [default: 3s, or 1m with no time limit]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Programs")]
    program_timeout: Option<Duration>,
    #[command(flatten)]
    search: Options,
}

impl Flags {
    /// Lays the flags over the `shared` ones. Limits are replaced as a whole.
    fn over(&self, shared: &Self) -> Self {
        let search = self.search.over(&shared.search);
        let has_limits = self.limits.is_given() || self.clock.is_some();
        let program = self.program.clone().or(shared.program.clone());
        let option = [&shared.option[..], &self.option].concat();
        let program_timeout = self.program_timeout.or(shared.program_timeout);
        Self {
            search,
            program,
            option,
            program_timeout,
            ..if has_limits { self } else { shared }.clone()
        }
    }

    fn program(&self, command: &str, game: &Variant<'_>) -> Result<Program> {
        let flag = self.search.given().next().map(|name| format!("--{name}"));
        let because =
            "does not reach a --program: put it in that command, or in another contender's flags";
        flag.map_or(Ok(()), |flag| refuse(true, &flag, because))?;
        refuse(game.trees.is_some(), "--program", "cannot be told a tree")?;
        let mut program = Program::new(command)?;
        for option in &self.option {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            program = program.option(name, value);
        }
        (program.timeout, program.game) = (self.program_timeout, Some(game.id()));
        program.while_starting = Limits::new().stop_on(interrupt::handle_with_children());
        Ok(if game.info.write_pgn.is_some() { program.or_uci() } else { program })
    }
}

#[derive(clap::Args)]
pub struct EntrantArgs {
    /// A contender with search flags and limits of its own, such as 'deep: --depth 6'; give two or more
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Named<Flags>>,
    #[command(flatten)]
    shared: Flags,
}

/// A contender, fully decided.
pub struct Entrant {
    pub name: String,
    pub player: Player,
    pub limits: Limits,
}

pub enum Player {
    Own(Box<Config>),
    Program(Box<Program>),
}

impl Entrant {
    pub fn threads(&self) -> usize {
        match &self.player {
            Player::Own(config) => config.threads,
            Player::Program(it) => {
                let threads =
                    it.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("threads"));
                threads.and_then(|(_, count)| count.parse().ok()).unwrap_or(1)
            }
        }
    }
}

impl EntrantArgs {
    pub fn all_flags(&self) -> Vec<Options> {
        let own = self.contender.iter().map(|own| &own.flags);
        own.chain([&self.shared]).map(|flags| flags.search.clone()).collect()
    }

    /// The depth that all share, which is also that of a synthetic tree.
    pub fn depth(&self) -> Option<u16> {
        self.shared.limits.depth
    }

    pub fn entrants(&self, game: &Variant<'_>) -> Result<Vec<Entrant>> {
        refuse(
            self.contender.len() < 2,
            "a match",
            "needs two or more contenders, such as --contender 'deep: --depth 4' --contender 'shallow: --depth 2'",
        )?;
        limit_number(self.contender.len())?;
        let decide = |place: u64, Named { name, flags: own }: &Named<Flags>| {
            let (flags, setup) = (own.over(&self.shared), game.setup());
            let Flags { limits, clock, search, .. } = flags.clone();
            let limits =
                setup.limits(Purpose::Play, &search, &Limits { game_clock: clock, ..limits })?;
            let player = if let Some(command) = &flags.program {
                refuse(
                    limits.playouts.is_some(),
                    "--playouts",
                    "cannot be sent to a program: give it --nodes or --time",
                )?;
                Player::Program(flags.program(command, game)?.into())
            } else {
                let has_program = self.contender.iter().any(|it| it.flags.program.is_some());
                let Flags { option, program_timeout, .. } = if has_program { own } else { &flags };
                let is_given = !option.is_empty() || program_timeout.is_some();
                refuse(is_given, "--option or --program-timeout", "is for a --program")?;
                let seed = game.args.seed().wrapping_add(place);
                game.note_blind_orderer(&search);
                Player::Own(setup.config(Purpose::Play, &search, Some(&limits), seed)?.into())
            };
            Ok(Entrant { name: name.clone(), player, limits })
        };
        let mut entrants = Vec::new();
        for (place, contender) in (0..).zip(&self.contender) {
            entrants.push(decide(place, contender).map_err(Error::of_contender(&contender.name))?);
        }
        make_unique(entrants.iter_mut().map(|entrant| &mut entrant.name));
        Ok(entrants)
    }
}
