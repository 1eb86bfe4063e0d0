//! One module for each command, and the choice among those that work on a game.

mod behaviour;
mod check;
pub mod compare;
mod cycles;
mod depth;
pub mod experiment;
pub mod generate;
pub mod identity;
mod journal;
mod learn;
pub mod matches;
pub mod merge;
mod perft;
mod plan;
mod play;
mod positions;
mod report;
mod retrograde;
mod search;
mod solve;
pub mod theory;
mod trace;
mod tune;
pub mod ugi;

use clap::Subcommand;

use super::args::GameArgs;
use super::args::search::SearchArgs;
use super::erased::variant::AnyGame;
use super::failure::{Result, Status};
use super::io::claims::Claims;
use super::io::output::Printer;
use crate::Options;
use crate::setup::Method;

/// Each `after_help` holds the flags of the command's example, which must suit any game.
#[derive(Subcommand)]
pub enum GameCommand {
    /// Find the best move within limits
    #[command(after_help = "--time 500ms --multi-pv 3")]
    Search(search::Args),
    /// Find the value under perfect play
    #[command(after_help = "--file endings.txt --all-moves")]
    Solve(solve::SolveArgs),
    /// Count the move sequences of a given length, to test move generation
    #[command(after_help = "--depth 4")]
    Perft(perft::Args),
    /// Run orderers, evaluators and algorithms side by side
    #[command(after_help = "--order none --order killer --order pv+killer --report page.html")]
    Compare(Box<compare::Args>),
    /// Play contenders against each other, and measure their strength in Elo
    #[command(
        after_help = "--contender 'deep: --depth 4' --contender 'shallow: --depth 2' --games 200"
    )]
    Match(Box<matches::Args>),
    /// Fit an orderer's weights to the cost of real searches
    #[command(after_help = "--out tuned.weights")]
    Tune(tune::Args),
    /// Train an evaluator by self-play, and measure it against the game's own
    #[command(after_help = "--out game.learned")]
    Learn(learn::Args),
    /// Show one search, step by step
    #[command(after_help = "--depth 2 --html trace.html --svg trace.svg")]
    Trace(trace::Args),
    /// Play against the engine
    #[command(after_help = "--time 500ms")]
    Play(play::Args),
    /// Run as an engine for other programs, over the Universal Game Interface
    #[command(after_help = "--table 64 < commands.txt")]
    Ugi(SearchArgs),
    /// Test the rules, the keys and the evaluators on random games
    #[command(after_help = "--games 50")]
    Check(check::Args),
}

/// What a command is run with, beside its own flags.
pub struct Call<'a> {
    pub game: &'a AnyGame,
    pub args: GameArgs,
    /// All the games of the program.
    pub games: &'a [AnyGame],
    /// The command line, without its incidental flags.
    pub typed: String,
    /// The words that start a search of the same game.
    pub search: String,
}

impl GameCommand {
    pub fn run(&self, mut call: Call<'_>, printer: &mut Printer) -> Result<Status> {
        let flags = self.search_flags();
        call.args.needs_fractions =
            flags.iter().any(|it| matches!(it.algorithm, Some(Method::Expectimax(_))));
        if let Self::Trace(args) = self {
            call.args.has_min_root = args.has_min_root();
            call.args.needs_fractions |= args.has_fractions();
        }
        self.claim_files(&call.args, &flags)?.settle(printer)?;
        let variant = |depth: Option<u16>| call.game.variant(&call.args, depth)?.refuse_several();
        match self {
            Self::Search(args) => {
                search::search(args, &variant(args.search.limits.depth)?, printer)
            }
            Self::Solve(args) => {
                solve::run(args, &variant(args.common.search.limits.depth)?, printer)
            }
            Self::Perft(args) => {
                perft::run(args, &variant(args.depth.map(|depth| depth.max(1)))?, printer)
            }
            Self::Compare(args) => compare::run(args, &call, printer),
            Self::Match(args) => matches::run(args, &call, printer),
            Self::Tune(args) => tune::run(args, &call, printer),
            Self::Learn(args) => learn::run(args, &variant(None)?, printer),
            Self::Trace(args) => trace::run(args, &variant(args.search.limits.depth)?, printer),
            Self::Play(args) => play::run(args, variant(args.search.limits.depth)?),
            Self::Ugi(args) => ugi::run(args, &variant(args.limits.depth)?),
            Self::Check(args) => check::run(args, &variant(None)?, printer),
        }
    }

    /// Every set of search flags on the command line.
    fn search_flags(&self) -> Vec<Options> {
        match self {
            Self::Search(args) => vec![args.search.options.clone()],
            Self::Solve(args) => vec![args.common.search.options.clone()],
            Self::Trace(args) => vec![args.search.options.clone()],
            Self::Play(args) => vec![args.search.options.clone()],
            Self::Ugi(args) => vec![args.options.clone()],
            Self::Tune(args) => vec![args.flags.clone()],
            Self::Compare(args) => args.contenders.all_flags(),
            Self::Match(args) => args.entrants.all_flags(),
            Self::Perft(_) | Self::Check(_) | Self::Learn(_) => Vec::new(),
        }
    }

    /// Claims every file that the command reads or writes.
    fn claim_files(&self, game: &GameArgs, flags: &[Options]) -> Result<Claims> {
        let mut claims = Claims::new();
        game.file.iter().try_for_each(|file| claims.read("--file", file))?;
        for options in flags {
            options.weights.iter().try_for_each(|file| claims.read("--weights", &file.path))?;
            options.learned.iter().try_for_each(|file| claims.read("--learned", &file.path))?;
            options.endings.iter().try_for_each(|file| claims.read("--endings", &file.path))?;
        }
        match self {
            Self::Tune(args) => args.claim(&mut claims)?,
            Self::Learn(args) => args.claim(&mut claims)?,
            Self::Compare(args) => args.claim(&mut claims)?,
            Self::Match(args) => args.claim(&mut claims)?,
            Self::Trace(args) => args.claim(&mut claims)?,
            Self::Solve(args) => args.claim(&mut claims)?,
            Self::Search(_) | Self::Perft(_) | Self::Play(_) | Self::Ugi(_) | Self::Check(_) => {}
        }
        Ok(claims)
    }
}
