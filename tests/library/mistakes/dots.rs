//! Dots and Boxes with 4 by 4 boxes, played for the margin. Whoever completes a box moves again.

use plyward::learn::{Layout, Learnable};
use plyward::{Evaluator, Keyed, MoveList, Outcome, Player, Position, Value, key_of};

use super::Mistake;

#[derive(Clone)]
pub struct Dots {
    /// The 20 lines across, and then the 20 lines down.
    lines: [bool; 40],
    boxes: [Option<Player>; 16],
    turn: Player,
    mistake: Mistake,
}

fn sides(square: usize) -> [usize; 4] {
    let left = 20 + square + square / 4;
    [square, square + 4, left, left + 1]
}

impl Dots {
    pub fn new(mistake: Mistake) -> Self {
        Self { lines: [false; 40], boxes: [None; 16], turn: Player::First, mistake }
    }

    fn lead(&self) -> i32 {
        self.boxes.iter().flatten().map(|&owner| if owner == self.turn { 1 } else { -1 }).sum()
    }

    fn boxes_closed_by(&self, line: usize) -> Vec<usize> {
        let is_closed =
            |sides: [usize; 4]| sides.contains(&line) && sides.iter().all(|&it| self.lines[it]);
        (0..16).filter(|&square| is_closed(sides(square))).collect()
    }
}

impl Position for Dots {
    type Move = usize;
    type Undo = Vec<usize>;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        let outcome = (self.lines == [true; 40]).then(|| Outcome::from_points(self.lead(), 0))?;
        (outcome != Outcome::Draw || self.mistake != Mistake::EndingForgotten)
            .then(|| self.mistake.outcome(self.turn, outcome))
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        out.extend((0..40).filter(|&line| !self.lines[line]));
    }
    fn make(&mut self, &line: &usize) -> Vec<usize> {
        self.lines[line] = true;
        let closed = self.boxes_closed_by(line);
        closed.iter().for_each(|&square| self.boxes[square] = Some(self.turn));
        if closed.is_empty() {
            self.turn = self.mistake.passed(self.turn);
        }
        closed
    }
    fn unmake(&mut self, &line: &usize, closed: Vec<usize>) {
        self.lines[line] = false;
        if self.mistake != Mistake::UnmakeIncomplete {
            closed.iter().for_each(|&square| self.boxes[square] = None);
        }
        if closed.is_empty() {
            self.turn = self.mistake.passed_back(self.turn);
        }
    }
}

impl Keyed for Dots {
    fn key(&self) -> u64 {
        match self.mistake {
            Mistake::KeyIncomplete => key_of(&(self.lines, self.turn)),
            _ => key_of(&(self.lines, self.boxes, self.turn)),
        }
    }
}

impl Learnable for Dots {
    fn layout(&self) -> Layout {
        Layout::cells(56, 4)
    }
    fn cells(&self, cells: &mut [u8]) {
        let boxes = self.boxes.map(|it| it.map_or(0, |owner| self.mistake.kind(self.turn, owner)));
        cells[..16].copy_from_slice(&boxes);
        cells[16..].copy_from_slice(&self.lines.map(|is_drawn| 3 * u8::from(is_drawn)));
    }
}

pub struct Margin;

impl Evaluator<Dots> for Margin {
    type Score = i32;

    fn evaluate(&mut self, dots: &Dots) -> i32 {
        dots.mistake.score(dots.turn, dots.lead())
    }
    fn terminal(&mut self, dots: &Dots, _: Outcome) -> Value<i32> {
        Value::Score(dots.lead())
    }
}
