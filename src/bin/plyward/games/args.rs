//! The flags that choose a game and its positions.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use plyward::games::tree::{Distribution, Scores, Synthetic};

use crate::failure::{Result, refuse};
use crate::orderers::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum GameName {
    Synthetic,
    Tree,
    #[value(alias = "tic-tac-toe")]
    Tictactoe,
    Connect4,
    Othello,
    Kalah,
    Chess,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum DistributionName {
    Uniform,
    Normal,
    Exponential,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ScoresName {
    Root,
    Mover,
}

impl ScoresName {
    pub fn or_root(name: Option<Self>) -> Scores {
        if matches!(name, Some(Self::Mover)) { Scores::Mover } else { Scores::Root }
    }
}

#[derive(Args, Clone)]
pub struct SyntheticArgs {
    /// synthetic: children of each node [default: 5]; tree: the width of a flat list of leaves
    #[arg(long, value_name = "N")]
    pub width: Option<u32>,
    /// synthetic: the most by which siblings' estimates differ [default: 100]
    #[arg(long, value_name = "N")]
    pub spread: Option<u32>,
    /// synthetic: the most by which an estimate misses its children's best [default: 25]
    #[arg(long, value_name = "N")]
    pub error: Option<u32>,
    /// synthetic: how differences are distributed [default: uniform]
    #[arg(long, value_enum, ignore_case = true)]
    pub distribution: Option<DistributionName>,
    /// The seed of the synthetic tree, of random openings and of random ordering [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SyntheticArgs {
    pub const DEPTH: u16 = 7;

    pub fn width(&self) -> u32 {
        self.width.unwrap_or(5)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn recipe(&self, depth: Option<u16>) -> Synthetic {
        let distribution = match self.distribution {
            None | Some(DistributionName::Uniform) => Distribution::Uniform,
            Some(DistributionName::Normal) => Distribution::Normal,
            Some(DistributionName::Exponential) => Distribution::Exponential,
        };
        let recipe = Synthetic::new()
            .width(self.width())
            .depth(depth.unwrap_or(Self::DEPTH))
            .seed(self.seed());
        recipe
            .spread(self.spread.unwrap_or(100))
            .error(self.error.unwrap_or(25))
            .distribution(distribution)
    }

    /// For when there is no synthetic tree.
    pub fn refuse_noise(&self) -> Result<()> {
        [
            (self.spread.is_some(), "--spread"),
            (self.error.is_some(), "--error"),
            (self.distribution.is_some(), "--distribution"),
        ]
        .into_iter()
        .try_for_each(|(given, flag)| refuse(given, flag, "is only for synthetic trees"))
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// The game
    #[arg(value_enum, ignore_case = true)]
    pub game: GameName,
    /// The position: tree text, 9 cells, the columns or pits played, 64 squares and a side, or FEN
    #[arg(long, allow_hyphen_values = true)]
    pub position: Option<String>,
    /// One position on each line, perhaps with its expected result, or one tree; - is standard input
    #[arg(long, conflicts_with = "position")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub synthetic: SyntheticArgs,
    /// tree: for whom the numbers are scores [default: root]
    #[arg(long, value_enum, ignore_case = true)]
    pub scores: Option<ScoresName>,
    /// connect4: width x height [default: 7x6]
    #[arg(long, value_name = "WxH", value_parser = board_size)]
    pub size: Option<(u32, u32)>,
    /// kalah: pits on each side [default: 6]
    #[arg(long, value_name = "N")]
    pub pits: Option<u32>,
    /// kalah: stones in each pit [default: 4]
    #[arg(long, value_name = "N")]
    pub stones: Option<u32>,
    /// kalah: capture the last stone even if the pit opposite is empty
    #[arg(long)]
    pub empty_capture: bool,
}

impl GameArgs {
    pub fn is_tree(&self) -> bool {
        matches!(self.game, GameName::Synthetic | GameName::Tree)
    }

    pub(super) fn refuse_foreign_flags(&self) -> Result<()> {
        let is_not = |game: GameName| self.game != game;
        if is_not(GameName::Synthetic) {
            self.synthetic.refuse_noise()?;
        } else {
            let given = self.position.is_some() || self.file.is_some();
            refuse(
                given,
                "--position and --file",
                "are not for synthetic, whose tree comes from its seed; try the game tree",
            )?;
        }
        refuse(
            self.synthetic.width.is_some() && !self.is_tree(),
            "--width",
            "is only for synthetic and tree",
        )?;
        refuse(self.scores.is_some() && is_not(GameName::Tree), "--scores", "is only for tree")?;
        refuse(
            self.size.is_some() && is_not(GameName::Connect4),
            "--size",
            "is only for connect4",
        )?;
        [
            (self.pits.is_some(), "--pits"),
            (self.stones.is_some(), "--stones"),
            (self.empty_capture, "--empty-capture"),
        ]
        .into_iter()
        .try_for_each(|(given, flag)| {
            refuse(given && is_not(GameName::Kalah), flag, "is only for kalah")
        })
    }

    /// The seed for a single search, where only a synthetic tree or random ordering can use one.
    pub fn seed_for(&self, order: Option<&Order>) -> Result<u64> {
        let shuffles = order.is_some_and(Order::takes_seed);
        let idle = self.synthetic.seed.is_some() && self.game != GameName::Synthetic && !shuffles;
        refuse(
            idle,
            "--seed",
            "is for synthetic trees and --order random; nothing else here is random",
        )?;
        Ok(self.synthetic.seed())
    }
}

fn board_size(text: &str) -> std::result::Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size =
        sides.and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    size.ok_or("expected width x height, such as 7x6")
}
