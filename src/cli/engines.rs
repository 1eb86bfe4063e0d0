//! The engines that `--algorithm` can name, and which flags each of them takes.

use std::fmt;

use super::abilities::Abilities;
use super::failure::{Result, refuse};
use super::flags::{AlgorithmName, Switches};
use crate::{Algorithm, Pruning};

/// Why a game that was not made with `Game::chance` has no expectimax.
pub const NEEDS_CHANCE: &str =
    "is for a game with dice: implement `Position::is_chance`, and call `Game::chance`";

pub const NEEDS_MCTS: &str = "is for --algorithm mcts, in search, play and match";

/// An algorithm, by the engine that runs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    AlphaBeta(Algorithm),
    Expectimax(Pruning),
    MonteCarlo,
}

impl From<AlgorithmName> for Search {
    fn from(name: AlgorithmName) -> Self {
        match name {
            AlgorithmName::Minimax => Self::AlphaBeta(Algorithm::Minimax),
            AlgorithmName::Alphabeta => Self::AlphaBeta(Algorithm::AlphaBeta),
            AlgorithmName::Pvs => Self::AlphaBeta(Algorithm::Pvs),
            AlgorithmName::Lalphabeta => Self::AlphaBeta(Algorithm::Lalphabeta),
            AlgorithmName::Mtdf => Self::AlphaBeta(Algorithm::Mtdf),
            AlgorithmName::Sss => Self::AlphaBeta(Algorithm::Sss),
            AlgorithmName::Dual => Self::AlphaBeta(Algorithm::Dual),
            AlgorithmName::Bisection => Self::AlphaBeta(Algorithm::Bisection),
            AlgorithmName::Expectimax => Self::Expectimax(Pruning::None),
            AlgorithmName::Star1 => Self::Expectimax(Pruning::Star1),
            AlgorithmName::Star2 => Self::Expectimax(Pruning::Star2),
            AlgorithmName::Mcts => Self::MonteCarlo,
        }
    }
}

impl Search {
    /// The algorithm, if a `Searcher` runs it.
    pub fn alpha_beta(self) -> Option<Algorithm> {
        if let Self::AlphaBeta(algorithm) = self { Some(algorithm) } else { None }
    }

    /// Whether it prunes nothing, and so usually goes without ordering, a table or deepening.
    pub fn is_exhaustive(self) -> bool {
        matches!(self, Self::AlphaBeta(Algorithm::Minimax) | Self::Expectimax(Pruning::None))
    }

    /// A default as it suits the game. With dice, each kind of alpha-beta gives way to its like.
    pub fn suited_to(self, game: &Abilities) -> Self {
        match self.alpha_beta().filter(|_| game.has_chance) {
            Some(Algorithm::Minimax) => Self::Expectimax(Pruning::None),
            Some(Algorithm::AlphaBeta) => Self::Expectimax(Pruning::Star1),
            Some(_) => Self::Expectimax(Pruning::Star2),
            None => self,
        }
    }

    /// Refuses an engine that the game lacks, and the switches that this engine would ignore.
    pub fn refuse_misfits(self, game: &Abilities, asked: &Switches) -> Result<()> {
        let for_alpha_beta = [
            (asked.fail_hard, "--fail-hard"),
            (asked.aspiration.is_some(), "--aspiration"),
            (asked.null_move, "--null-move"),
            (asked.selective, "--selective"),
            (asked.policy.is_some(), "--policy"),
            (asked.staged, "--staged"),
            (asked.table_from_depth.is_some(), "--table-from-depth"),
        ];
        refuse(
            asked.exploration.is_some() && self != Self::MonteCarlo,
            "--exploration",
            NEEDS_MCTS,
        )?;
        refuse(
            asked.playout_plies.is_some() && self != Self::MonteCarlo,
            "--playout-plies",
            NEEDS_MCTS,
        )?;
        let idle = match self {
            Self::AlphaBeta(_) => return Ok(()),
            Self::Expectimax(_) => {
                refuse(game.utilities.is_none(), &format!("--algorithm {self}"), NEEDS_CHANCE)?;
                vec![(asked.threads.is_some_and(|threads| threads != 1), "--threads")]
            }
            Self::MonteCarlo => vec![
                (asked.deepening, "--deepening"),
                (asked.no_deepening, "--no-deepening"),
                (asked.depth_step.is_some(), "--depth-step"),
                (asked.deeper_hits, "--deeper-hits"),
                (asked.multi_pv.is_some(), "--multi-pv"),
            ],
        };
        let because = format!("would have no effect with the algorithm {self}");
        let mut idle = for_alpha_beta.into_iter().chain(idle);
        idle.try_for_each(|(given, flag)| refuse(given, flag, &because))
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AlphaBeta(algorithm) => algorithm.fmt(f),
            Self::Expectimax(pruning) => pruning.fmt(f),
            Self::MonteCarlo => f.pad("mcts"),
        }
    }
}
