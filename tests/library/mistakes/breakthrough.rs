//! The tutorial's game: Breakthrough on 6 by 6 squares.

use plyward::learn::{Layout, Learnable};
use plyward::{Keyed, MoveList, Outcome, Player, Position, key_of};

use super::Mistake;

#[derive(Clone)]
pub struct Breakthrough {
    squares: [Option<Player>; 36],
    turn: Player,
    mistake: Mistake,
}

impl Breakthrough {
    pub fn new(mistake: Mistake) -> Self {
        let mut squares = [None; 36];
        squares[..12].fill(Some(Player::First));
        squares[24..].fill(Some(Player::Second));
        Self { squares, turn: Player::First, mistake }
    }

    pub fn pawns(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..36).filter(move |&square| self.squares[square] == Some(player))
    }

    pub fn evaluate(&self) -> i32 {
        let worth = |player| {
            let progress =
                |square| if player == Player::First { square / 6 } else { 5 - square / 6 };
            self.pawns(player).map(|square| 10 + (progress(square) as i32).pow(2)).sum::<i32>()
        };
        self.mistake.score(self.turn, worth(self.turn) - worth(self.turn.other()))
    }
}

impl Position for Breakthrough {
    type Move = (usize, usize);
    type Undo = Option<Player>;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let home =
            if self.turn == Player::First { &self.squares[..6] } else { &self.squares[30..] };
        let is_lost = home.contains(&Some(self.turn.other()))
            || (!self.squares.contains(&Some(self.turn))
                && self.mistake != Mistake::EndingForgotten);
        is_lost.then(|| self.mistake.outcome(self.turn, Outcome::Loss))
    }
    fn moves(&self, out: &mut MoveList<(usize, usize)>) {
        for from in self.pawns(self.turn) {
            let ahead = if self.turn == Player::First { from + 6 } else { from - 6 };
            if self.squares[ahead].is_none() {
                out.push((from, ahead));
            }
            let diagonals = [(from % 6 > 0).then(|| ahead - 1), (from % 6 < 5).then(|| ahead + 1)];
            for to in diagonals.into_iter().flatten() {
                if self.squares[to] != Some(self.turn) {
                    out.push((from, to));
                }
            }
        }
    }
    fn make(&mut self, &(from, to): &(usize, usize)) -> Option<Player> {
        let captured = self.squares[to];
        self.squares[to] = self.squares[from].take();
        self.turn = self.mistake.passed(self.turn);
        captured
    }
    fn unmake(&mut self, &(from, to): &(usize, usize), captured: Option<Player>) {
        self.squares[from] = self.squares[to];
        self.squares[to] = captured.filter(|_| self.mistake != Mistake::UnmakeIncomplete);
        self.turn = self.mistake.passed_back(self.turn);
    }
}

impl Keyed for Breakthrough {
    fn key(&self) -> u64 {
        match self.mistake {
            Mistake::KeyIncomplete => key_of(&(self.squares.map(|it| it.is_some()), self.turn)),
            _ => key_of(&(self.squares, self.turn)),
        }
    }
}

impl Learnable for Breakthrough {
    fn layout(&self) -> Layout {
        Layout::grid(6, 6, 3).mirrored()
    }
    fn cells(&self, cells: &mut [u8]) {
        for (cell, square) in cells.iter_mut().zip(self.squares) {
            *cell = square.map_or(0, |owner| self.mistake.kind(self.turn, owner));
        }
        if self.turn == Player::Second {
            cells.reverse();
        }
    }
}
