//! A user's game, and the edits that a user makes to one.

use plyward::cli::Game;
use plyward::learn::{Layout, Learnable};
use plyward::{Keyed, MoveList, Outcome, Player, Position, key_of, order};

const WIDTH: usize = 4;
const CELLS: usize = 3 * WIDTH;

/// Three in a row, with stones that drop, on a board of three rows.
#[derive(Clone)]
pub struct DropThree {
    cells: [Option<Player>; CELLS],
    turn: Player,
    edit: &'static str,
}

impl DropThree {
    fn free_cell(&self, column: usize) -> Option<usize> {
        (column..CELLS).step_by(WIDTH).find(|&cell| self.cells[cell].is_none())
    }

    fn has_three(&self, player: Player) -> bool {
        let rows = [0, 1, 4, 5, 8, 9].map(|first| (first, 1));
        let others = [(0, 4), (1, 4), (2, 4), (3, 4), (0, 5), (1, 5), (2, 3), (3, 3)];
        let is_own = |(first, step): (usize, usize)| {
            (0..3).all(|it| self.cells[first + it * step] == Some(player))
        };
        rows.into_iter().chain(others).any(is_own)
    }
}

impl Position for DropThree {
    type Move = usize;
    type Undo = usize;

    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.has_three(self.turn.other()) {
            return Some(Outcome::Loss);
        }
        let when_full = if self.edit == "ending" { Outcome::Win } else { Outcome::Draw };
        self.cells.iter().all(Option::is_some).then_some(when_full)
    }

    fn moves(&self, out: &mut MoveList<usize>) {
        let open = (0..WIDTH).filter(|&column| self.free_cell(column).is_some());
        let is_late = self.cells.iter().flatten().count() >= 9;
        let is_forbidden = self.edit == "move" && is_late && open.clone().count() > 1;
        out.extend(open.skip(is_forbidden.into()));
    }

    fn make(&mut self, &column: &usize) -> usize {
        let cell = self.free_cell(column).unwrap();
        (self.cells[cell], self.turn) = (Some(self.turn), self.turn.other());
        cell
    }

    fn unmake(&mut self, _: &usize, cell: usize) {
        (self.cells[cell], self.turn) = (None, self.turn.other());
    }
}

impl Keyed for DropThree {
    fn key(&self) -> u64 {
        if self.edit == "key" { key_of(&self.cells) } else { key_of(&(self.cells, self.turn)) }
    }
}

impl Learnable for DropThree {
    fn layout(&self) -> Layout {
        Layout::grid(WIDTH, 3, 3)
    }

    fn cells(&self, cells: &mut [u8]) {
        for (kind, cell) in cells.iter_mut().zip(self.cells) {
            *kind = cell.map_or(0, |owner| 1 + u8::from(owner != self.turn));
        }
    }
}

/// The game after the edit of this name.
pub fn game(edit: &'static str) -> Game<DropThree, i32> {
    let central = |column: usize| [0, 2, 3, 1][column % WIDTH];
    let sign = move |edited: &str| if edit == edited { -1 } else { 1 };
    let evaluate = move |board: &DropThree| {
        let worth = |(cell, owner): (usize, Option<Player>)| {
            owner.map_or(0, |owner| if owner == board.turn { 1 } else { -1 }) * central(cell)
        };
        sign("evaluator") * board.cells.into_iter().enumerate().map(worth).sum::<i32>()
    };
    let rank = move |_: &DropThree, &column: &usize| sign("orderer") * central(column);
    let start = DropThree { cells: [None; CELLS], turn: Player::First, edit };
    let game = Game::keyed("drop", start, move || evaluate)
        .learnable()
        .orderer("game", move || order::from_fn(rank));
    if edit == "harmless" { game.orderer("unused", order::Killers::new) } else { game }
}
