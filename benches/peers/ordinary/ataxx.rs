//! Ataxx, which is kept out of all tuning: a stone grows or jumps, and converts its new neighbours.

use plyward::{MoveList, Outcome, Player, Position};

use super::{DIRECTIONS, Ordinary, step};

/// Jumps could go on for ever.
const LAST_PLY: u32 = 150;

#[derive(Clone, Hash)]
pub struct Ataxx {
    cells: [Option<Player>; 49],
    turn: Player,
    ply: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Move {
    Grow(u8),
    Jump(u8, u8),
    #[default]
    Pass,
}

fn around(cell: usize) -> impl Iterator<Item = usize> {
    DIRECTIONS.into_iter().filter_map(move |way| step(cell, way, 7))
}

impl Ataxx {
    fn count(&self, player: Player) -> i32 {
        self.cells.iter().filter(|&&cell| cell == Some(player)).count() as i32
    }

    fn play(&mut self, &mv: &Move) {
        if let Move::Jump(from, _) = mv {
            self.cells[usize::from(from)] = None;
        }
        if let Move::Grow(to) | Move::Jump(_, to) = mv {
            self.cells[usize::from(to)] = Some(self.turn);
            for cell in around(to.into()) {
                self.cells[cell] = self.cells[cell].and(Some(self.turn));
            }
        }
        self.turn = self.turn.other();
        self.ply += 1;
    }
}

impl Position for Ataxx {
    type Move = Move;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let (own, other) = (self.count(self.turn), self.count(self.turn.other()));
        let is_over = own == 0 || own + other == 49 || self.ply == LAST_PLY;
        is_over.then(|| Outcome::from_points(own, other))
    }
    fn moves(&self, out: &mut MoveList<Move>) {
        self.each_move(|mv| out.push(mv));
    }
    plyward::copy_make!(Self::play);
}

impl Ordinary for Ataxx {
    type Plain = Move;
    const NAME: &str = "Ataxx";
    const SEARCHES: [(u8, usize); 4] = [(5, 16), (6, 16), (7, 16), (8, 16)];
    const INDICES: usize = 50 * 50;

    fn start() -> Self {
        let mut cells = [None; 49];
        (cells[0], cells[48]) = (Some(Player::First), Some(Player::First));
        (cells[6], cells[42]) = (Some(Player::Second), Some(Player::Second));
        Self { cells, turn: Player::First, ply: 0 }
    }
    fn evaluate(&self) -> i32 {
        self.count(self.turn) - self.count(self.turn.other())
    }
    fn each_move(&self, mut add: impl FnMut(Move)) {
        let mut must_pass = true;
        for cell in 0..49 {
            if self.cells[cell].is_none()
                && around(cell).any(|it| self.cells[it] == Some(self.turn))
            {
                add(Move::Grow(cell as u8));
                must_pass = false;
            }
        }
        for from in (0..49).filter(|&from| self.cells[from] == Some(self.turn)) {
            for down in -2..=2_i32 {
                for right in -2..=2_i32 {
                    if down.abs().max(right.abs()) == 2
                        && let Some(to) = step(from, (down, right), 7)
                        && self.cells[to].is_none()
                    {
                        add(Move::Jump(from as u8, to as u8));
                        must_pass = false;
                    }
                }
            }
        }
        if must_pass {
            add(Move::Pass);
        }
    }
    fn index(mv: Move) -> usize {
        match mv {
            Move::Grow(to) => 51 * usize::from(to),
            Move::Jump(from, to) => 50 * usize::from(from) + usize::from(to),
            Move::Pass => 49,
        }
    }
    fn apply(&mut self, mv: Move) -> Option<Self> {
        let mut child = self.clone();
        child.play(&mv);
        Some(child)
    }
}
