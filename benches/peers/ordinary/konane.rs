//! Kōnane, whose position and move own heap memory: a stone jumps others in a line, and takes them.

use std::fmt;

use plyward::learn::{Layout, Learnable};
use plyward::{MoveList, Outcome, Player, Position};

use super::Ordinary;

const SIZE: i32 = 8;
const WAYS: [Spot; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

type Spot = (i32, i32);

#[derive(Clone, Hash)]
pub struct Konane {
    rows: Vec<Vec<Option<Player>>>,
    turn: Player,
}

/// The spots on which the stone stands, from the first to the last.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Jumps(Vec<Spot>);

impl fmt::Debug for Jumps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter().map(|(row, column)| format!("{row}{column}")).collect();
        write!(f, "{}", names.join("x"))
    }
}

/// A move that is `Copy`, as the peer requires. That spares it the allocations.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Packed {
    from: (i8, i8),
    way: u8,
    jumps: u8,
}

impl Packed {
    fn path(self) -> impl Iterator<Item = Spot> + Clone {
        let ((row, column), (down, right)) = (self.from, WAYS[usize::from(self.way)]);
        let landing = move |n| (i32::from(row) + 2 * n * down, i32::from(column) + 2 * n * right);
        (0..i32::from(self.jumps) + 1).map(landing)
    }
}

impl Konane {
    fn is(&self, (row, column): Spot, stone: Option<Player>) -> bool {
        self.rows.get(row as usize).and_then(|cells| cells.get(column as usize)) == Some(&stone)
    }

    fn set(&mut self, (row, column): Spot, stone: Option<Player>) {
        self.rows[row as usize][column as usize] = stone;
    }

    fn can_jump(&self, player: Player, (row, column): Spot, (down, right): Spot) -> bool {
        self.is((row + down, column + right), Some(player.other()))
            && self.is((row + 2 * down, column + 2 * right), None)
    }

    fn stones(&self, player: Player) -> impl Iterator<Item = Spot> {
        let spots = (0..SIZE).flat_map(|row| (0..SIZE).map(move |column| (row, column)));
        spots.filter(move |&spot| self.is(spot, Some(player)))
    }

    fn movable(&self, player: Player) -> impl Iterator<Item = Spot> {
        let can_move = move |&spot: &Spot| WAYS.iter().any(|&way| self.can_jump(player, spot, way));
        self.stones(player).filter(can_move)
    }

    /// Plays the jumps along `path`, or takes them back.
    fn jump(&mut self, path: impl Iterator<Item = Spot> + Clone, is_undone: bool) {
        self.turn = self.turn.other();
        let mover = if is_undone { self.turn } else { self.turn.other() };
        for (index, (from, to)) in path.clone().zip(path.skip(1)).enumerate() {
            self.set(from, (is_undone && index == 0).then_some(mover));
            self.set(
                ((from.0 + to.0) / 2, (from.1 + to.1) / 2),
                is_undone.then_some(mover.other()),
            );
            self.set(to, (!is_undone).then_some(mover));
        }
    }
}

impl Position for Konane {
    type Move = Jumps;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        self.movable(self.turn).next().is_none().then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<Jumps>) {
        self.each_move(|mv| out.push(Jumps(mv.path().collect())));
    }
    fn make(&mut self, mv: &Jumps) {
        self.jump(mv.0.iter().copied(), false);
    }
    fn unmake(&mut self, mv: &Jumps, _: ()) {
        self.jump(mv.0.iter().copied(), true);
    }
}

impl Ordinary for Konane {
    type Plain = Packed;
    const NAME: &str = "Kōnane";
    const SEARCHES: [(u8, usize); 4] = [(6, 10), (7, 10), (10, 10), (11, 10)];
    const INDICES: usize = 1024;

    fn start() -> Self {
        let stone = |row: i32, column: i32| {
            let player = if (row + column) % 2 == 0 { Player::First } else { Player::Second };
            (row != 3 || !(3..5).contains(&column)).then_some(player)
        };
        let rows = (0..SIZE).map(|row| (0..SIZE).map(|column| stone(row, column)).collect());
        Self { rows: rows.collect(), turn: Player::First }
    }
    fn evaluate(&self) -> i32 {
        self.movable(self.turn).count() as i32 - self.movable(self.turn.other()).count() as i32
    }
    fn each_move(&self, mut add: impl FnMut(Packed)) {
        for from in self.stones(self.turn) {
            for (way, (down, right)) in (0..).zip(WAYS) {
                let (mut spot, mut jumps) = (from, 0);
                while self.can_jump(self.turn, spot, (down, right)) {
                    (spot, jumps) = ((spot.0 + 2 * down, spot.1 + 2 * right), jumps + 1);
                    add(Packed { from: (from.0 as i8, from.1 as i8), way, jumps });
                }
            }
        }
    }
    fn index(Packed { from, way, jumps }: Packed) -> usize {
        16 * (8 * from.0 + from.1) as usize + usize::from(4 * way + jumps)
    }
    fn apply(&mut self, mv: Packed) -> Option<Self> {
        self.jump(mv.path(), false);
        None
    }
    fn undo(&mut self, mv: Packed) {
        self.jump(mv.path(), true);
    }
}

impl Learnable for Konane {
    fn layout(&self) -> Layout {
        Layout::grid(8, 8, 3).all_symmetries()
    }
    fn cells(&self, cells: &mut [u8]) {
        for (cell, stone) in cells.iter_mut().zip(self.rows.iter().flatten()) {
            *cell = stone.map_or(0, |owner| if owner == self.turn { 1 } else { 2 });
        }
    }
}
