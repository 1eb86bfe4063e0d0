//! Hex on 7 by 7 cells, with a costly evaluator: the stones that each player's shortest chain still lacks.

use std::collections::VecDeque;

use plyward::learn::{Layout, Learnable};
use plyward::{MoveList, Outcome, Player, Position};

use super::{Ordinary, step};

const SIZE: usize = 7;
const CELLS: usize = SIZE * SIZE;

#[derive(Clone, Hash)]
pub struct Hex {
    cells: [Option<Player>; CELLS],
    turn: Player,
}

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let ways = [(0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)];
    ways.into_iter().filter_map(move |way| step(cell, way, SIZE))
}

/// How far a cell lies from the first of the two edges that `player` must join.
fn progress(player: Player, cell: usize) -> usize {
    if player == Player::First { cell / SIZE } else { cell % SIZE }
}

fn first_edge(player: Player) -> impl Iterator<Item = usize> {
    (0..SIZE).map(move |place| if player == Player::First { place } else { place * SIZE })
}

impl Hex {
    fn reaches_far_edge(&self, player: Player, cell: usize, seen: &mut [bool; CELLS]) -> bool {
        self.cells[cell] == Some(player)
            && !std::mem::replace(&mut seen[cell], true)
            && (progress(player, cell) == SIZE - 1
                || neighbours(cell).any(|next| self.reaches_far_edge(player, next, seen)))
    }

    /// The stones needed to reach the far edge: ten times the fewest, and those of each of its cells.
    fn distance(&self, player: Player) -> i32 {
        let mut needed = [20; CELLS];
        let mut queue: VecDeque<_> = first_edge(player).map(|cell| (cell, 0)).collect();
        while let Some((cell, before)) = queue.pop_front() {
            let stones = before + i32::from(self.cells[cell].is_none());
            if self.cells[cell] != Some(player.other()) && stones < needed[cell] {
                needed[cell] = stones;
                queue.extend(neighbours(cell).map(|next| (next, stones)));
            }
        }
        let far = || (0..CELLS).filter(|&cell| progress(player, cell) == SIZE - 1);
        let fewest = far().map(|cell| needed[cell]).min().unwrap_or(0);
        10 * fewest + far().map(|cell| needed[cell].min(fewest + 3)).sum::<i32>()
    }
}

impl Position for Hex {
    type Move = usize;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let (mover, seen) = (self.turn.other(), &mut [false; CELLS]);
        first_edge(mover)
            .any(|cell| self.reaches_far_edge(mover, cell, seen))
            .then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        self.each_move(|cell| out.push(cell));
    }
    fn make(&mut self, &cell: &usize) {
        self.cells[cell] = Some(self.turn);
        self.turn = self.turn.other();
    }
    fn unmake(&mut self, &cell: &usize, _: ()) {
        self.cells[cell] = None;
        self.turn = self.turn.other();
    }
}

impl Ordinary for Hex {
    type Plain = usize;
    const NAME: &str = "Hex";
    const SEARCHES: [(u8, usize); 4] = [(3, 8), (4, 8), (6, 8), (7, 16)];
    const INDICES: usize = CELLS;

    fn start() -> Self {
        Self { cells: [None; CELLS], turn: Player::First }
    }
    fn evaluate(&self) -> i32 {
        self.distance(self.turn.other()) - self.distance(self.turn)
    }
    fn each_move(&self, add: impl FnMut(usize)) {
        (0..CELLS).filter(|&cell| self.cells[cell].is_none()).for_each(add);
    }
    fn index(cell: usize) -> usize {
        cell
    }
    fn apply(&mut self, cell: usize) -> Option<Self> {
        self.make(&cell);
        None
    }
    fn undo(&mut self, cell: usize) {
        self.unmake(&cell, ());
    }
}

/// The player to move joins the first row to the last.
impl Learnable for Hex {
    fn layout(&self) -> Layout {
        Layout::grid(SIZE, SIZE, 3).symmetry(|cell| CELLS - 1 - cell)
    }
    fn cells(&self, cells: &mut [u8]) {
        for (cell, stone) in self.cells.iter().enumerate() {
            let seen = SIZE * progress(self.turn, cell) + progress(self.turn.other(), cell);
            cells[seen] = stone.map_or(0, |owner| if owner == self.turn { 1 } else { 2 });
        }
    }
}
