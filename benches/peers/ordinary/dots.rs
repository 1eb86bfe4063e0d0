//! Dots and Boxes with 4 by 4 boxes, a game with extra turns: whoever completes a box moves again.

use plyward::{MoveList, Outcome, Player, Position};

use super::Ordinary;

const SIZE: usize = 4;

#[derive(Clone, Hash)]
pub struct Dots {
    across: [[bool; SIZE]; SIZE + 1],
    down: [[bool; SIZE + 1]; SIZE],
    boxes: [i32; 2],
    turn: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Across(usize, usize),
    Down(usize, usize),
}

/// No line of the board.
impl Default for Line {
    fn default() -> Self {
        Self::Across(5, 5)
    }
}

impl Dots {
    fn sides(&self, row: usize, column: usize) -> usize {
        let (across, down) = (&self.across, &self.down[row]);
        let sides = [across[row][column], across[row + 1][column], down[column], down[column + 1]];
        sides.into_iter().filter(|&is_drawn| is_drawn).count()
    }

    fn boxes_closed_by(&self, line: Line) -> i32 {
        let beside = match line {
            Line::Across(row, column) => [(row.wrapping_sub(1), column), (row, column)],
            Line::Down(row, column) => [(row, column.wrapping_sub(1)), (row, column)],
        };
        let is_closed =
            |&(row, column): &_| row < SIZE && column < SIZE && self.sides(row, column) == 4;
        beside.into_iter().filter(is_closed).count() as i32
    }

    fn draw(&mut self, line: Line, is_drawn: bool) {
        match line {
            Line::Across(row, column) => self.across[row][column] = is_drawn,
            Line::Down(row, column) => self.down[row][column] = is_drawn,
        }
    }

    fn lead(&self) -> i32 {
        self.boxes[self.turn.index()] - self.boxes[self.turn.other().index()]
    }
}

impl Position for Dots {
    type Move = Line;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let is_full = self.boxes[0] + self.boxes[1] == (SIZE * SIZE) as i32;
        is_full.then(|| Outcome::from_points(self.lead(), 0))
    }
    fn moves(&self, out: &mut MoveList<Line>) {
        self.each_move(|line| out.push(line));
    }
    fn make(&mut self, &line: &Line) {
        self.draw(line, true);
        match self.boxes_closed_by(line) {
            0 => self.turn = self.turn.other(),
            closed => self.boxes[self.turn.index()] += closed,
        }
    }
    fn unmake(&mut self, &line: &Line, _: ()) {
        match self.boxes_closed_by(line) {
            0 => self.turn = self.turn.other(),
            closed => self.boxes[self.turn.index()] -= closed,
        }
        self.draw(line, false);
    }
}

impl Ordinary for Dots {
    type Plain = Line;
    const NAME: &str = "Dots and Boxes";
    const SEARCHES: [(u8, usize); 4] = [(8, 12), (9, 12), (12, 12), (13, 12)];
    const INDICES: usize = 64;
    const HAS_EXTRA_TURNS: bool = true;

    fn start() -> Self {
        let (across, down) = Default::default();
        Self { across, down, boxes: [0; 2], turn: Player::First }
    }
    fn evaluate(&self) -> i32 {
        let open = (0..SIZE * SIZE).filter(|cell| self.sides(cell / SIZE, cell % SIZE) == 3);
        10 * self.lead() + 6 * open.count() as i32
    }
    fn each_move(&self, mut add: impl FnMut(Line)) {
        for long in 0..=SIZE {
            for short in 0..SIZE {
                if !self.across[long][short] {
                    add(Line::Across(long, short));
                }
                if !self.down[short][long] {
                    add(Line::Down(short, long));
                }
            }
        }
    }
    fn index(line: Line) -> usize {
        match line {
            Line::Across(row, column) => 5 * row + column,
            Line::Down(row, column) => 32 + 5 * row + column,
        }
    }
    fn apply(&mut self, line: Line) -> Option<Self> {
        self.make(&line);
        None
    }
    fn undo(&mut self, line: Line) {
        self.unmake(&line, ());
    }
}
