//! Amazons on 8 by 8 squares, a wide game: a queen moves, and then shoots an arrow that blocks a square.

use plyward::{MoveList, Outcome, Player, Position};

use super::{DIRECTIONS, Ordinary, step};

#[derive(Clone, Copy, PartialEq, Hash)]
enum Square {
    Empty,
    Arrow,
    Queen(Player),
}

#[derive(Clone, Hash)]
pub struct Amazons {
    squares: [Square; 64],
    turn: Player,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move {
    from: usize,
    to: usize,
    arrow: usize,
}

impl Amazons {
    fn queens(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..64).filter(move |&square| self.squares[square] == Square::Queen(player))
    }

    /// Visits the squares in a line from `from`, where the square `left` counts as empty.
    fn reach(&self, from: usize, left: usize, mut visit: impl FnMut(usize)) {
        for direction in DIRECTIONS {
            let mut square = from;
            while let Some(next) = step(square, direction, 8)
                && (self.squares[next] == Square::Empty || next == left)
            {
                visit(next);
                square = next;
            }
        }
    }
}

impl Position for Amazons {
    type Move = Move;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let is_free = |queen| {
            let mut around = DIRECTIONS.into_iter().filter_map(|way| step(queen, way, 8));
            around.any(|square| self.squares[square] == Square::Empty)
        };
        (!self.queens(self.turn).any(is_free)).then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<Move>) {
        self.each_move(|mv| out.push(mv));
    }
    fn make(&mut self, mv: &Move) {
        self.squares[mv.from] = Square::Empty;
        self.squares[mv.to] = Square::Queen(self.turn);
        self.squares[mv.arrow] = Square::Arrow;
        self.turn = self.turn.other();
    }
    fn unmake(&mut self, mv: &Move, _: ()) {
        self.turn = self.turn.other();
        self.squares[mv.arrow] = Square::Empty;
        self.squares[mv.to] = Square::Empty;
        self.squares[mv.from] = Square::Queen(self.turn);
    }
}

impl Ordinary for Amazons {
    type Plain = Move;
    const NAME: &str = "Amazons";
    const SEARCHES: [(u8, usize); 4] = [(2, 2), (3, 14), (3, 1), (4, 8)];
    const INDICES: usize = 1 << 16;

    fn start() -> Self {
        let mut squares = [Square::Empty; 64];
        for square in [2, 5, 16, 23] {
            squares[square] = Square::Queen(Player::First);
            squares[63 - square] = Square::Queen(Player::Second);
        }
        Self { squares, turn: Player::First }
    }
    fn evaluate(&self) -> i32 {
        let mobility = |player| {
            let mut count = 0;
            self.queens(player).for_each(|queen| self.reach(queen, 64, |_| count += 1));
            count
        };
        mobility(self.turn) - mobility(self.turn.other())
    }
    fn each_move(&self, mut add: impl FnMut(Move)) {
        for from in self.queens(self.turn) {
            self.reach(from, 64, |to| self.reach(to, from, |arrow| add(Move { from, to, arrow })));
        }
    }
    fn index(mv: Move) -> usize {
        (mv.from % 16) << 12 | mv.to << 6 | mv.arrow
    }
    fn apply(&mut self, mv: Move) -> Option<Self> {
        self.make(&mv);
        None
    }
    fn undo(&mut self, mv: Move) {
        self.unmake(&mv, ());
    }
}
