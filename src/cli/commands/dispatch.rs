//! The commands that work on a game.

use clap::Subcommand;

use super::setup::Spelling;
use super::{check, compare, matches, perft, play, search, trace, tune};
use crate::Score;
use crate::cli::claims::Claims;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::flags::GameArgs;
use crate::cli::kernel::Rules;
use crate::cli::output::Printer;
use crate::cli::spec::Spec;

/// Each `after_help` holds the flags of the command's example, which must suit any game.
#[derive(Subcommand)]
pub enum GameCommand {
    /// Find the best move within limits
    #[command(after_help = "--time 500ms --multi-pv 3")]
    Search(search::Args),
    /// Find the value under perfect play
    #[command(after_help = "--file endings.txt --all-moves")]
    Solve(search::SolveArgs),
    /// Count move paths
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
    /// Show one search, step by step
    #[command(after_help = "--depth 2 --html trace.html --svg trace.svg")]
    Trace(trace::Args),
    /// Play against the engine
    #[command(after_help = "--time 500ms")]
    Play(play::Args),
    /// Test the rules, the keys and the evaluators on random games
    #[command(after_help = "--games 50")]
    Check(check::Args),
}

impl GameCommand {
    /// Claims the weights that the command reads, and every file that it writes.
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let switches = match self {
            Self::Search(args) => vec![&args.search.method.switches],
            Self::Solve(args) => vec![&args.common.search.method.switches],
            Self::Trace(args) => vec![&args.search.method.switches],
            Self::Play(args) => vec![&args.search.method.switches],
            Self::Tune(args) => vec![&args.method.switches],
            Self::Compare(args) => args.contenders.all_switches().collect(),
            Self::Match(args) => args.entrants.all_switches().collect(),
            Self::Perft(_) | Self::Check(_) => Vec::new(),
        };
        let mut weights = switches.into_iter().filter_map(|switches| switches.weights.as_ref());
        weights.try_for_each(|file| claims.read("--weights", &file.path))?;
        match self {
            Self::Tune(args) => args.claim(claims),
            Self::Compare(args) => args.claim(claims),
            Self::Match(args) => args.claim(claims),
            Self::Trace(args) => args.claim(claims),
            Self::Search(_) | Self::Solve(_) | Self::Perft(_) | Self::Play(_) | Self::Check(_) => {
                Ok(())
            }
        }
    }

    /// The name of the swept parameter.
    pub fn swept(&self) -> Option<&str> {
        let Self::Compare(args) = self else { return None };
        args.sweep.as_ref().map(|sweep| &*sweep.parameter)
    }
}

/// A command line that has been read.
pub struct Call {
    pub command: GameCommand,
    pub game: GameArgs,
    pub spelling: Spelling,
}

impl Call {
    pub fn run<P: Rules, S: Score>(
        &self,
        spec: &Spec<P, S>,
        printer: &mut Printer,
    ) -> Result<Status> {
        let game = |depth: Option<u16>| {
            let game = spec.set_up(&self.game, depth)?;
            let trees = game.tree.as_ref().map_or(0, |tree| tree.several.len());
            let because = format!(
                "holds {trees} trees, and only `compare` and `match` take several: choose one with --pick N"
            );
            refuse(trees > 0, "the text", because).map(|()| game)
        };
        match &self.command {
            GameCommand::Search(args) => {
                search::search(args, &game(args.search.limits.depth)?, printer)
            }
            GameCommand::Solve(args) => {
                search::solve(args, &game(args.common.search.limits.depth)?, printer)
            }
            GameCommand::Perft(args) => {
                perft::run(args, &game(args.depth.map(|depth| depth.max(1)))?, printer)
            }
            GameCommand::Compare(args) => {
                compare::run(args, spec, &self.game, &self.spelling, printer)
            }
            GameCommand::Match(args) => {
                let game = spec.set_up(&self.game, args.entrants.depth())?;
                matches::run(args, &game, &self.spelling.typed, printer)
            }
            GameCommand::Trace(args) => trace::run(args, &game(args.search.limits.depth)?, printer),
            GameCommand::Play(args) => play::run(args, &game(args.search.limits.depth)?),
            GameCommand::Tune(_) => unreachable!("it takes several games, so the program runs it"),
            GameCommand::Check(args) => check::run(args, &game(None)?, printer),
        }
    }
}

/// Runs a call in another game's place, or returns `None` if it cannot.
pub type StandIn = Box<dyn Fn(&Call, &mut Printer) -> Option<Result<Status>>>;
