//! The games as the command sees them: their flags, their notation and their best settings.

mod args;
mod boards;
mod chess;
mod trees;

use std::fmt::Display;

pub use args::{GameArgs, GameName, ScoresName, SyntheticArgs};
pub use chess::ChessGame;
use plyward::{Evaluator, IndexedMoves, Keyed, MoveOrderer, Position};
pub use trees::{TreeTask, with_tree};

use crate::engine::{Defaults, Engine, Move};
use crate::failure::Result;
use crate::suite::{BadLine, Case};

/// The depths at which commands work when no limit is given. `None` is the end of the game.
#[derive(Clone, Copy)]
pub struct Depths {
    pub search: Option<u16>,
    pub compare: Option<u16>,
    pub trace: Option<u16>,
    /// The random moves that lead to each position of a comparison.
    pub opening: usize,
}

pub trait Game: Sized + Sync + 'static {
    type Position: Position<Move: Send + Sync>
        + Keyed
        + IndexedMoves
        + Display
        + Clone
        + Send
        + Sync
        + 'static;
    type Evaluator: Evaluator<Self::Position> + Default + Send + 'static;
    /// What `--order game` means.
    type Orderer: MoveOrderer<Self::Position> + Default + Send + 'static;

    const SEARCH: Defaults;
    const SOLVE: Defaults;
    const DEPTHS: Depths;
    const HAS_NULL_MOVE: bool = false;

    /// The position that is meant when none is given.
    fn start(&self) -> Case<Self::Position>;

    /// Reads `--position`, or a line of a file, which may go on to an expected result.
    fn read(
        &self,
        text: &str,
        from_file: bool,
    ) -> std::result::Result<Case<Self::Position>, BadLine>;

    /// Reads a move in a second notation.
    fn read_move(_position: &Self::Position, _text: &str) -> Option<Move<Self>> {
        None
    }

    /// The position as perft figures mean it.
    fn for_perft(position: Self::Position) -> Self::Position {
        position
    }

    fn with_null_move(engine: Engine<Self>) -> Engine<Self> {
        engine
    }

    /// The height of a tree. Other games have none.
    fn height(&self) -> Option<u16> {
        None
    }

    /// Whether a search can stop short of the end of the game.
    fn can_deepen(&self) -> bool {
        true
    }

    /// The width, if Knuth's formula applies.
    fn uniform_width(&self) -> Option<u32> {
        None
    }

    /// The label of the node that `path` leads to.
    fn label(&self, _path: &[Move<Self>]) -> Option<String> {
        None
    }

    /// The position of one trial of a comparison.
    fn sample(&self, from: &Self::Position, plies: usize, seed: u64) -> Self::Position {
        plyward::lab::opening(from, plies, seed).0
    }
}

/// Work that can be done on any game.
pub trait Task {
    type Output;

    fn run<G: Game>(self, game: &G) -> Result<Self::Output>;
}

impl GameArgs {
    /// Sets up the game that the flags name, and runs `task` on it.
    pub fn run<T: Task>(&self, depth: Option<u16>, task: T) -> Result<T::Output> {
        self.refuse_foreign_flags()?;
        match self.game {
            GameName::Synthetic => task.run(&trees::SyntheticGame::new(&self.synthetic, depth)?),
            GameName::Tree => {
                let (text, file) = (self.position.as_deref(), self.file.as_deref());
                with_tree(text, file, self.scores, self.synthetic.width, trees::AsGame(task))
            }
            GameName::Tictactoe => task.run(&boards::TicTacToeGame),
            GameName::Connect4 => task.run(&boards::ConnectFourGame::new(self.size)?),
            GameName::Othello => task.run(&boards::OthelloGame),
            GameName::Kalah => {
                task.run(&boards::KalahGame::new(self.pits, self.stones, self.empty_capture)?)
            }
            GameName::Chess => task.run(&ChessGame),
        }
    }
}
