//! The rules of Gomoku: on a board of 15 by 15, five or more in a row win.

use std::fmt;
use std::sync::LazyLock;

use plyward::learn::{Layout, Learnable};
use plyward::{IndexedMoves, Keyed, MoveList, Outcome, Player, Position, Zobrist};

const SIZE: usize = 15;
pub const CELLS: usize = SIZE * SIZE;

/// Every line of five cells. A longer row of stones holds one too.
static LINES: LazyLock<Vec<[Cell; 5]>> = LazyLock::new(|| {
    let ways = [(1, 0), (0, 1), (1, 1), (1, -1)];
    let lines = Cell::all().flat_map(|cell| ways.map(|way| (cell, way)));
    let fitting = lines.filter_map(|(cell, (right, up))| {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|steps| cell.moved(steps * right, steps * up));
        Some([a?, b?, c?, d?, e?])
    });
    fitting.collect()
});

/// For each cell, the numbers of the lines through it.
static THROUGH: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    let through = |cell| (0..LINES.len()).filter(|&line| LINES[line].contains(&cell)).collect();
    Cell::all().map(through).collect()
});

/// A cell, and the move that puts a stone on it: `a1` to `o15`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell(u8);

impl Cell {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CELLS as u8).map(Self)
    }

    /// From 0 for `h8` to 7 on the edge.
    pub fn distance_from_centre(self) -> usize {
        self.column().abs_diff(SIZE / 2).max(self.row().abs_diff(SIZE / 2))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    fn column(self) -> usize {
        self.index() % SIZE
    }

    fn row(self) -> usize {
        self.index() / SIZE
    }

    fn moved(self, right: isize, up: isize) -> Option<Self> {
        let column = self.column().checked_add_signed(right)?;
        let row = self.row().checked_add_signed(up)?;
        (column < SIZE && row < SIZE).then(|| Self((row * SIZE + column) as u8))
    }
}

/// plyward takes a move's `Debug` text for its name, when it prints moves and when it reads them.
impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column() as u8), self.row() + 1)
    }
}

/// The board. A move updates only the lines through its cell, so nothing ever scans it for a win.
#[derive(Clone)]
pub struct Gomoku {
    cells: [Option<Player>; CELLS],
    stones: usize,
    /// How many stones each player has in each line.
    lines: Vec<[u8; 2]>,
    /// For each player and number of stones, how many lines hold just those and none of the other's.
    open: [[i32; 6]; 2],
    key: Zobrist,
}

impl Gomoku {
    pub fn new() -> Self {
        let mut open = [[0; 6]; 2];
        open.iter_mut().for_each(|counts| counts[0] = LINES.len() as i32);
        Self {
            cells: [None; CELLS],
            stones: 0,
            lines: vec![[0; 2]; LINES.len()],
            open,
            key: Zobrist::new(),
        }
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        Cell::all().filter(|cell| self.cells[cell.index()].is_none())
    }

    pub fn moves_left(&self) -> usize {
        CELLS - self.stones
    }

    /// How many lines `player` could still complete, by the number of stones already in them.
    pub fn open_lines(&self, player: Player) -> &[i32; 6] {
        &self.open[player.index()]
    }

    /// Every line, with the stones in it: those of the player to move, and the other's.
    pub fn lines(&self) -> impl Iterator<Item = (&[Cell; 5], usize, usize)> {
        let (own, other) = (self.turn().index(), self.turn().other().index());
        let lines = LINES.iter().zip(&self.lines);
        lines.map(move |(cells, stones)| (cells, stones[own].into(), stones[other].into()))
    }

    /// A cell on which `player` would make five.
    pub fn winning_cell(&self, player: Player) -> Option<Cell> {
        if self.open_lines(player)[4] == 0 {
            return None;
        }
        let fours = LINES.iter().zip(&self.lines).filter(|(_, stones)| stones[player.index()] == 4);
        fours.flat_map(|(&line, _)| line).find(|cell| self.cells[cell.index()].is_none())
    }

    /// Counts a stone of the player to move into its lines and the key (1), or out of them (-1).
    fn count_stone(&mut self, cell: Cell, change: i8) {
        let (own, other) = (self.turn().index(), self.turn().other().index());
        for &line in &THROUGH[cell.index()] {
            let stones = &mut self.lines[line];
            let before = stones[own];
            stones[own] = before.wrapping_add_signed(change);
            if stones[other] == 0 {
                self.open[own][usize::from(before)] -= 1;
                self.open[own][usize::from(stones[own])] += 1;
            }
            // A first stone closes the line to the other player.
            if before == 0 || stones[own] == 0 {
                self.open[other][usize::from(stones[other])] -= i32::from(change);
            }
        }
        self.key.toggle(own, cell.index());
    }
}

impl Position for Gomoku {
    type Move = Cell;
    type Undo = ();

    fn turn(&self) -> Player {
        Player::after(self.stones)
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.open_lines(self.turn().other())[5] > 0 {
            return Some(Outcome::Loss);
        }
        (self.moves_left() == 0).then_some(Outcome::Draw)
    }

    fn moves(&self, out: &mut MoveList<Cell>) {
        out.extend(self.empty_cells());
    }

    fn make(&mut self, &cell: &Cell) {
        self.count_stone(cell, 1);
        self.cells[cell.index()] = Some(self.turn());
        self.stones += 1;
    }

    fn unmake(&mut self, &cell: &Cell, (): ()) {
        self.stones -= 1;
        self.cells[cell.index()] = None;
        self.count_stone(cell, -1);
    }
}

impl Keyed for Gomoku {
    /// The stones tell whose turn it is, so the key needs nothing else.
    fn key(&self) -> u64 {
        self.key.key()
    }
}

impl IndexedMoves for Gomoku {
    fn move_index(cell: &Cell) -> usize {
        cell.index()
    }
}

impl Learnable for Gomoku {
    fn layout(&self) -> Layout {
        let open_lines = ["own-1", "own-2", "own-3", "other-1", "other-2", "other-3"];
        Layout::grid(SIZE, SIZE, 3).all_symmetries().features(open_lines)
    }

    fn cells(&self, cells: &mut [u8]) {
        let mover = self.turn();
        for (cell, stone) in cells.iter_mut().zip(&self.cells) {
            *cell = stone.map_or(0, |owner| if owner == mover { 1 } else { 2 });
        }
    }

    fn features(&self, features: &mut [f32]) {
        let [own, other] = [self.turn(), self.turn().other()].map(|player| self.open_lines(player));
        for (feature, &lines) in features.iter_mut().zip(own[1..4].iter().chain(&other[1..4])) {
            *feature = lines as f32;
        }
    }
}

impl fmt::Display for Gomoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (row, cells) in self.cells.chunks(SIZE).enumerate().rev() {
            write!(f, "{:>2}", row + 1)?;
            for cell in cells {
                write!(f, " {}", cell.map_or('.', |player| ['X', 'O'][player.index()]))?;
            }
            writeln!(f)?;
        }
        f.write_str("   a b c d e f g h i j k l m n o")
    }
}
