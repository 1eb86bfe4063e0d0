//! Tic-tac-toe: the smallest complete example of a game.

use std::fmt;
use std::str::FromStr;

use super::notation::read_cells;
use super::{ParseError, stateless, tuned};
use crate::Game;
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable, put_bits};
use crate::order::{Auto, Candidates};
use crate::{Evaluator, IndexedMoves, Keyed, MoveList, MoveOrderer, Outcome, Player, Position};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const FULL: u16 = 0o777;

/// A tic-tac-toe board. X starts, and a move is a cell from 1 to 9, in reading order.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
///
/// let board: TicTacToe = "X.O.X...O".parse()?;
/// assert_eq!(plyward::legal_moves(&board), [2, 4, 6, 7, 8]);
/// # Ok::<(), plyward::games::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TicTacToe {
    /// The cells of X and of O.
    marks: [u16; 2],
    turn: Player,
}

impl TicTacToe {
    /// The empty board.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whose mark is in a cell from 1 to 9.
    pub fn cell(&self, cell: u8) -> Option<Player> {
        let has_mark = |player: &Player| {
            (1..=9).contains(&cell) && self.marks[player.index()] & bit(cell) != 0
        };
        [Player::First, Player::Second].into_iter().find(has_mark)
    }

    #[inline]
    fn has_line(&self, player: Player) -> bool {
        LINES.iter().any(|&line| self.marks[player.index()] & line == line)
    }

    #[inline]
    fn taken(&self) -> u16 {
        self.marks[0] | self.marks[1]
    }
}

#[inline]
fn bit(cell: u8) -> u16 {
    1 << (cell - 1)
}

impl Position for TicTacToe {
    type Move = u8;
    type Undo = ();

    #[inline]
    fn turn(&self) -> Player {
        self.turn
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.has_line(self.turn.other()) {
            Some(Outcome::Loss)
        } else {
            (self.taken() == FULL).then_some(Outcome::Draw)
        }
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<u8>) {
        out.extend((1..10).filter(|&cell| self.taken() & bit(cell) == 0));
    }

    #[inline]
    fn make(&mut self, &cell: &u8) {
        self.marks[self.turn.index()] |= bit(cell);
        self.turn = self.turn.other();
    }

    #[inline]
    fn unmake(&mut self, &cell: &u8, (): ()) {
        self.turn = self.turn.other();
        self.marks[self.turn.index()] &= !bit(cell);
    }
}

impl Keyed for TicTacToe {
    #[inline]
    fn key(&self) -> u64 {
        u64::from(self.marks[0]) << 9 | u64::from(self.marks[1])
    }
}

impl IndexedMoves for TicTacToe {
    #[inline]
    fn move_index(&cell: &u8) -> usize {
        cell.into()
    }
}

impl FromStr for TicTacToe {
    type Err = ParseError;

    /// Reads nine cells by rows, such as `X.O......`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (marks, end) =
            read_cells(text, 9).map_err(|(at, reason)| ParseError::at(text, at, reason))?;
        if !text[end..].trim().is_empty() {
            return Err(ParseError::at(text, end, "the board has more than 9 cells"));
        }
        let [xs, os] = marks.map(u64::count_ones);
        if xs != os && xs != os + 1 {
            let reason = format!("X starts, so no game has {xs} X and {os} O");
            return Err(ParseError::at(text, 0, reason));
        }
        let turn = Player::after((xs + os) as usize);
        let board = Self { marks: marks.map(|marks| marks as u16), turn };
        if board.has_line(board.turn) {
            return Err(ParseError::at(text, 0, "a move was made after the game had been won"));
        }
        Ok(board)
    }
}

impl fmt::Display for TicTacToe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |cell: u8| {
            self.cell(cell).map_or(char::from(b'0' + cell), |player| ['X', 'O'][player.index()])
        };
        let rows = [1, 4, 7]
            .map(|first| format!(" {} | {} | {}", mark(first), mark(first + 1), mark(first + 2)));
        f.write_str(&rows.join("\n---+---+---\n"))
    }
}

stateless!(
    /// Evaluates a board by the lines still open to the player to move, minus the opponent's.
    Lines
);

impl Evaluator<TicTacToe> for Lines {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, board: &TicTacToe) -> i32 {
        let unblocked_by = |player: Player| {
            LINES.iter().filter(|&&line| board.marks[player.index()] & line == 0).count()
        };
        unblocked_by(board.turn.other()) as i32 - unblocked_by(board.turn) as i32
    }
}

stateless!(
    /// Tries the centre, then the corners, then the edges.
    CentreFirst
);

impl MoveOrderer<TicTacToe> for CentreFirst {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, TicTacToe>) {
        moves.rank_by(|_, &cell| LINES.iter().filter(|&&line| line & bit(cell) != 0).count());
    }
}

/// [`Auto`] with features for the lines that a move completes, blocks and extends, and history
/// indexed by those lines.
#[inline]
pub fn auto() -> Auto<TicTacToe> {
    tuned(with_features, include_str!("tictactoe/auto.weights"))
}

fn with_features(orderer: Auto<TicTacToe>) -> Auto<TicTacToe> {
    /// How many lines through `cell` hold exactly these numbers of the mover's and the other's marks.
    fn lines(board: &TicTacToe, cell: u8, marks: [u32; 2]) -> u8 {
        let held = |line: u16| {
            [board.turn, board.turn.other()]
                .map(|player| (board.marks[player.index()] & line).count_ones())
        };
        LINES.iter().filter(|&&line| line & bit(cell) != 0 && held(line) == marks).count() as u8
    }
    const KINDS: [[u32; 2]; 4] = [[2, 0], [0, 2], [1, 0], [0, 0]];
    let weights = [("completes", 30.0), ("blocks", 15.0), ("extends", 3.0), ("starts", 1.0)];
    let features =
        |board: &TicTacToe, &cell: &u8| KINDS.map(|marks| lines(board, cell, marks).into());
    let shape = |board: &TicTacToe, &cell: &u8| {
        KINDS.iter().fold(0, |key, &marks| 5 * key + usize::from(lines(board, cell, marks)))
    };
    orderer.features(weights, features).context("lines", shape)
}

#[cfg(feature = "learn")]
impl Learnable for TicTacToe {
    fn layout(&self) -> Layout {
        Layout::grid(3, 3, 3).all_symmetries()
    }

    fn cells(&self, cells: &mut [u8]) {
        put_bits(cells, self.marks[self.turn.index()].into(), 1);
        put_bits(cells, self.marks[self.turn.other().index()].into(), 2);
    }
}

/// Tic-tac-toe, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<TicTacToe, i32> {
    const METHOD: &str = "--algorithm pvs --order table+game --table 1 --table-from-depth 2";
    Game::keyed("tictactoe", TicTacToe::new(), Lines::new)
        .indexed_moves()
        .drawing()
        .orderer("game", CentreFirst::new)
        .auto(auto)
        .defaults("search", &format!("{METHOD} --depth-step 9 --no-limit"))
        .defaults("solve", &format!("{METHOD} --no-deepening"))
        .defaults("compare", "--no-limit --opening-plies 2")
        .defaults("trace", "--no-limit")
}
