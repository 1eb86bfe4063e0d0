//! Lines of Action, which is kept out of all tuning: a piece moves as far as there are pieces on its
//! line, and whoever joins all of theirs wins.

use plyward::{MoveList, Outcome, Player, Position};

use super::{DIRECTIONS, Ordinary, step};

/// A game that lasts this long is drawn.
const LAST_PLY: u32 = 100;

#[derive(Clone, Hash)]
pub struct LinesOfAction {
    squares: [Option<Player>; 64],
    turn: Player,
    ply: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move {
    from: usize,
    to: usize,
    captures: bool,
}

fn ray(from: usize, way: (i32, i32)) -> impl Iterator<Item = usize> {
    std::iter::successors(step(from, way, 8), move |&square| step(square, way, 8))
}

impl LinesOfAction {
    fn pieces(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..64).filter(move |&square| self.squares[square] == Some(player))
    }

    fn group_size(&self, player: Player, square: usize, seen: &mut [bool; 64]) -> usize {
        if self.squares[square] != Some(player) || std::mem::replace(&mut seen[square], true) {
            return 0;
        }
        let around = DIRECTIONS.into_iter().filter_map(|way| step(square, way, 8));
        1 + around.map(|next| self.group_size(player, next, seen)).sum::<usize>()
    }

    fn is_joined(&self, player: Player) -> bool {
        let first = self.pieces(player).next().unwrap_or(0);
        self.group_size(player, first, &mut [false; 64]) == self.pieces(player).count()
    }

    /// Ten times the mean squared distance of the pieces from their centre.
    fn spread(&self, player: Player) -> i32 {
        let (mut count, mut rows, mut columns, mut squares) = (0, 0, 0, 0);
        for (row, column) in self.pieces(player).map(|it| (it as i32 / 8, it as i32 % 8)) {
            (count, rows, columns) = (count + 1, rows + row, columns + column);
            squares += row * row + column * column;
        }
        10 * (count * squares - rows * rows - columns * columns) / (count * count)
    }
}

impl Position for LinesOfAction {
    type Move = Move;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        if self.is_joined(self.turn.other()) {
            Some(Outcome::Loss)
        } else if self.is_joined(self.turn) {
            Some(Outcome::Win)
        } else {
            (self.ply == LAST_PLY).then_some(Outcome::Draw)
        }
    }
    fn moves(&self, out: &mut MoveList<Move>) {
        self.each_move(|mv| out.push(mv));
    }
    fn make(&mut self, mv: &Move) {
        self.squares[mv.to] = self.squares[mv.from].take();
        self.turn = self.turn.other();
        self.ply += 1;
    }
    fn unmake(&mut self, mv: &Move, _: ()) {
        let moved = std::mem::replace(&mut self.squares[mv.to], mv.captures.then_some(self.turn));
        self.squares[mv.from] = moved;
        self.turn = self.turn.other();
        self.ply -= 1;
    }
}

impl Ordinary for LinesOfAction {
    type Plain = Move;
    const NAME: &str = "Lines of Action";
    const SEARCHES: [(u8, usize); 4] = [(4, 10), (5, 10), (7, 10), (8, 10)];
    const INDICES: usize = 64 * 64;

    fn start() -> Self {
        let mut squares = [None; 64];
        for place in 1..7 {
            (squares[place], squares[56 + place]) = (Some(Player::First), Some(Player::First));
            (squares[8 * place], squares[8 * place + 7]) =
                (Some(Player::Second), Some(Player::Second));
        }
        Self { squares, turn: Player::First, ply: 0 }
    }
    fn evaluate(&self) -> i32 {
        self.spread(self.turn.other()) - self.spread(self.turn)
    }
    fn each_move(&self, mut add: impl FnMut(Move)) {
        let (own, other, mut must_pass) = (Some(self.turn), Some(self.turn.other()), true);
        for from in self.pieces(self.turn) {
            for way @ (down, right) in DIRECTIONS {
                let line = ray(from, way).chain(ray(from, (-down, -right)));
                let others = line.filter(|&square| self.squares[square].is_some()).count();
                if let Some(to) = ray(from, way).nth(others)
                    && self.squares[to] != own
                    && ray(from, way).take(others).all(|square| self.squares[square] != other)
                {
                    add(Move { from, to, captures: self.squares[to].is_some() });
                    must_pass = false;
                }
            }
        }
        if must_pass && let Some(from) = self.squares.iter().position(Option::is_none) {
            add(Move { from, to: from, captures: false });
        }
    }
    fn index(mv: Move) -> usize {
        64 * mv.from + mv.to
    }
    fn apply(&mut self, mv: Move) -> Option<Self> {
        self.make(&mv);
        None
    }
    fn undo(&mut self, mv: Move) {
        self.unmake(&mv, ());
    }
}
