//! Connect Four on an array, with the usual table of cell weights.

use plyward::learn::{Layout, Learnable};
use plyward::{Keyed, MoveList, Outcome, Player, Position, key_of};

use super::Mistake;

/// How many lines of four pass through each cell.
pub const WEIGHTS: [[i32; 7]; 6] = [
    [3, 4, 5, 7, 5, 4, 3],
    [4, 6, 8, 10, 8, 6, 4],
    [5, 8, 11, 13, 11, 8, 5],
    [5, 8, 11, 13, 11, 8, 5],
    [4, 6, 8, 10, 8, 6, 4],
    [3, 4, 5, 7, 5, 4, 3],
];

#[derive(Clone)]
pub struct Connect4 {
    pub rows: [[Option<Player>; 7]; 6],
    heights: [usize; 7],
    turn: Player,
    mistake: Mistake,
}

impl Connect4 {
    pub fn new(mistake: Mistake) -> Self {
        Self { rows: [[None; 7]; 6], heights: [0; 7], turn: Player::First, mistake }
    }

    /// The sum of `weight(row, column)` over the player's stones.
    pub fn sum(&self, player: Player, weight: impl Fn(usize, usize) -> i32) -> i32 {
        let own = (0..42).filter(|cell| self.rows[cell / 7][cell % 7] == Some(player));
        own.map(|cell| weight(cell / 7, cell % 7)).sum()
    }

    pub fn evaluate(&self) -> i32 {
        let worth = |player| self.sum(player, |row, column| WEIGHTS[row][column]);
        self.mistake.score(self.turn, worth(self.turn) - worth(self.turn.other()))
    }

    fn has_four(&self, player: Player) -> bool {
        let is_own = |row: i32, column: i32| {
            (0..6).contains(&row)
                && (0..7).contains(&column)
                && self.rows[row as usize][column as usize] == Some(player)
        };
        (0..42).map(|cell| (cell / 7, cell % 7)).filter(|it| is_own(it.0, it.1)).any(
            |(row, column)| {
                let is_line =
                    |(up, right)| (1..4).all(|n| is_own(row + n * up, column + n * right));
                [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(is_line)
            },
        )
    }
}

impl Position for Connect4 {
    type Move = usize;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        if self.has_four(self.turn.other()) {
            return Some(self.mistake.outcome(self.turn, Outcome::Loss));
        }
        (self.heights == [6; 7] && self.mistake != Mistake::EndingForgotten)
            .then_some(Outcome::Draw)
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        out.extend((0..7).filter(|&column| self.heights[column] < 6));
    }
    fn make(&mut self, &column: &usize) {
        self.rows[self.heights[column]][column] = Some(self.turn);
        self.heights[column] += 1;
        self.turn = self.mistake.passed(self.turn);
    }
    fn unmake(&mut self, &column: &usize, (): ()) {
        self.rows[self.heights[column] - 1][column] = None;
        if self.mistake != Mistake::UnmakeIncomplete {
            self.heights[column] -= 1;
        }
        self.turn = self.mistake.passed_back(self.turn);
    }
}

impl Keyed for Connect4 {
    fn key(&self) -> u64 {
        match self.mistake {
            Mistake::KeyIncomplete => key_of(&(self.heights, self.turn)),
            _ => key_of(&(self.rows, self.turn)),
        }
    }
}

impl Learnable for Connect4 {
    fn layout(&self) -> Layout {
        Layout::grid(7, 6, 3).mirrored()
    }
    fn cells(&self, cells: &mut [u8]) {
        for (cell, stone) in cells.iter_mut().zip(self.rows.as_flattened()) {
            *cell = stone.map_or(0, |owner| self.mistake.kind(self.turn, owner));
        }
    }
}
