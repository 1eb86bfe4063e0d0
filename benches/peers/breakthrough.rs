//! The game of `docs/tutorial.md`, as that page leaves it.

use plyward::order::Auto;
use plyward::{Evaluator, IndexedMoves, Keyed, MoveList, Outcome, Player, Position, cli, key_of};

#[derive(Clone, Copy, Hash)]
pub struct Board {
    squares: [Option<Player>; 36],
    turn: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    from: usize,
    to: usize,
}

impl Board {
    pub fn new() -> Self {
        let mut squares = [None; 36];
        squares[..12].fill(Some(Player::First));
        squares[24..].fill(Some(Player::Second));
        Self { squares, turn: Player::First }
    }

    fn pawns(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..36).filter(move |&square| self.squares[square] == Some(player))
    }

    pub fn captures(&self, step: &Step) -> bool {
        self.squares[step.to].is_some()
    }

    pub fn progress_of(&self, step: &Step) -> i32 {
        progress(self.turn, step.to)
    }
}

impl Position for Board {
    type Move = Step;
    type Undo = Option<Player>;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let home =
            if self.turn == Player::First { &self.squares[..6] } else { &self.squares[30..] };
        let lost =
            home.contains(&Some(self.turn.other())) || !self.squares.contains(&Some(self.turn));
        lost.then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<Step>) {
        for from in self.pawns(self.turn) {
            let ahead = if self.turn == Player::First { from + 6 } else { from - 6 };
            if self.squares[ahead].is_none() {
                out.push(Step { from, to: ahead });
            }
            let diagonals = [(from % 6 > 0).then(|| ahead - 1), (from % 6 < 5).then(|| ahead + 1)];
            for to in diagonals.into_iter().flatten() {
                if self.squares[to] != Some(self.turn) {
                    out.push(Step { from, to });
                }
            }
        }
    }
    fn make(&mut self, step: &Step) -> Option<Player> {
        let captured = self.squares[step.to];
        self.squares[step.to] = self.squares[step.from].take();
        self.turn = self.turn.other();
        captured
    }
    fn unmake(&mut self, step: &Step, captured: Option<Player>) {
        self.squares[step.from] = self.squares[step.to];
        self.squares[step.to] = captured;
        self.turn = self.turn.other();
    }
}

impl Keyed for Board {
    fn key(&self) -> u64 {
        key_of(self)
    }
}

impl IndexedMoves for Board {
    fn move_index(step: &Step) -> usize {
        36 * step.from + step.to
    }
}

fn progress(player: Player, square: usize) -> i32 {
    let row = square as i32 / 6;
    if player == Player::First { row } else { 5 - row }
}

#[derive(Default)]
pub struct Pawns;

impl Evaluator<Board> for Pawns {
    type Score = i32;

    fn evaluate(&mut self, board: &Board) -> i32 {
        let worth = |player| {
            board.pawns(player).map(|square| 10 + progress(player, square).pow(2)).sum::<i32>()
        };
        worth(board.turn) - worth(board.turn.other())
    }
}

pub fn game() -> cli::Game<Board, i32> {
    let informed = || {
        Auto::indexed()
            .signal("capture", 1.0, |board: &Board, step: &Step| f32::from(board.captures(step)))
            .signal("progress", 1.0, |board: &Board, step: &Step| {
                board.progress_of(step) as f32 / 5.0
            })
    };
    cli::Game::keyed("breakthrough", Board::new(), || Pawns).indexed_moves().auto(informed)
}
