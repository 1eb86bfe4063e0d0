//! Ultimate Tic-Tac-Toe, which copies to undo: a cell names the small board on which the reply is made.

use plyward::learn::{Layout, Learnable};
use plyward::{MoveList, Outcome, Player, Position};

use super::Ordinary;

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

type Grid = [Option<Player>; 9];

#[derive(Clone, Hash)]
pub struct Ultimate {
    boards: [Grid; 9],
    won: Grid,
    next: Option<usize>,
    turn: Player,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark {
    board: usize,
    cell: usize,
}

fn has_line(grid: &Grid, player: Player) -> bool {
    LINES.iter().any(|line| line.iter().all(|&cell| grid[cell] == Some(player)))
}

/// The lines that only `player` has begun, and four times those that lack only one mark.
fn prospects(grid: &Grid, player: Player) -> i32 {
    let count =
        |line: &[usize; 3], who| line.iter().filter(|&&cell| grid[cell] == Some(who)).count();
    let open = LINES.iter().filter(|line| count(line, player.other()) == 0);
    open.map(|line| count(line, player).pow(2) as i32).sum()
}

impl Ultimate {
    fn is_open(&self, board: usize) -> bool {
        self.won[board].is_none() && self.boards[board].contains(&None)
    }

    fn play(&mut self, &Mark { board, cell }: &Mark) {
        self.boards[board][cell] = Some(self.turn);
        if has_line(&self.boards[board], self.turn) {
            self.won[board] = Some(self.turn);
        }
        self.next = self.is_open(cell).then_some(cell);
        self.turn = self.turn.other();
    }
}

impl Position for Ultimate {
    type Move = Mark;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        if has_line(&self.won, self.turn.other()) {
            return Some(Outcome::Loss);
        }
        (!(0..9).any(|board| self.is_open(board))).then_some(Outcome::Draw)
    }
    fn moves(&self, out: &mut MoveList<Mark>) {
        self.each_move(|mark| out.push(mark));
    }
    plyward::copy_make!(Self::play);
}

impl Ordinary for Ultimate {
    type Plain = Mark;
    const NAME: &str = "Ultimate Tic-Tac-Toe";
    const SEARCHES: [(u8, usize); 4] = [(8, 14), (9, 14), (12, 14), (13, 14)];
    const INDICES: usize = 81;

    fn start() -> Self {
        Self { boards: [[None; 9]; 9], won: [None; 9], next: None, turn: Player::First }
    }
    fn evaluate(&self) -> i32 {
        let lead = |grid| prospects(grid, self.turn) - prospects(grid, self.turn.other());
        let undecided = (0..9).filter(|&board| self.won[board].is_none());
        12 * lead(&self.won) + undecided.map(|board| lead(&self.boards[board])).sum::<i32>()
    }
    fn each_move(&self, mut add: impl FnMut(Mark)) {
        for board in self.next.map_or(0..9, |board| board..board + 1) {
            for cell in 0..9 {
                if self.won[board].is_none() && self.boards[board][cell].is_none() {
                    add(Mark { board, cell });
                }
            }
        }
    }
    fn index(mark: Mark) -> usize {
        9 * mark.board + mark.cell
    }
    fn apply(&mut self, mark: Mark) -> Option<Self> {
        let mut child = self.clone();
        child.play(&mark);
        Some(child)
    }
}

/// The small boards, the board of those that are won, and the one that must be played in.
impl Learnable for Ultimate {
    fn layout(&self) -> Layout {
        Layout::cells(99, 3).tuples((0..10).map(|grid| 9 * grid..9 * grid + 9))
    }
    fn cells(&self, cells: &mut [u8]) {
        for (cell, mark) in cells.iter_mut().zip(self.boards.iter().chain([&self.won]).flatten()) {
            *cell = mark.map_or(0, |owner| if owner == self.turn { 1 } else { 2 });
        }
        self.next.into_iter().for_each(|board| cells[90 + board] = 1);
    }
}
