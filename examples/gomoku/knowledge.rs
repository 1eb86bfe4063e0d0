//! What we know about playing Gomoku: an evaluator, an orderer and some openings.

use plyward::order::Candidates;
use plyward::{Bounds, Evaluator, Horizon, MoveList, MoveOrderer, Position, Value};

use crate::board::{CELLS, Cell, Gomoku};

/// What an open line is worth by its number of stones: to the player to move, and to the other.
const OWN_LINE: [i32; 6] = [0, 2, 18, 150, 2000, 0];
const OTHER_LINE: [i32; 6] = [0, 2, 14, 90, 300, 0];

/// Evaluates by the lines that each player can still complete. The board keeps count of them.
#[derive(Clone, Copy, Default)]
pub struct OpenLines;

/// The cell that wins at once, or else one that the other player would win on.
fn forced_move(board: &Gomoku) -> Option<Cell> {
    board.winning_cell(board.turn()).or_else(|| board.winning_cell(board.turn().other()))
}

impl Evaluator<Gomoku> for OpenLines {
    type Score = i32;

    fn evaluate(&mut self, board: &Gomoku) -> i32 {
        let (own, other) = (board.open_lines(board.turn()), board.open_lines(board.turn().other()));
        (1..5)
            .map(|stones| own[stones] * OWN_LINE[stones] - other[stones] * OTHER_LINE[stones])
            .sum()
    }

    /// Four in an open line win at once. Without them, a win takes at least three plies.
    fn bounds(&mut self, board: &Gomoku) -> Bounds<i32> {
        if board.open_lines(board.turn())[4] > 0 {
            return Bounds::exactly(Value::Win(1));
        }
        Bounds::between(Value::Loss(2), Value::Win(3)).ends_within(board.moves_left() as u16)
    }

    /// Nothing beats a win at once, and `bounds` makes ignoring a four the worst loss at any depth.
    /// Cells far from the stones stay in: they are seldom best, but leaving them out would let the
    /// search "prove" wins that are none.
    fn relevant_moves(&mut self, board: &Gomoku, out: &mut MoveList<Cell>) {
        match forced_move(board) {
            Some(cell) => out.push(cell),
            None => board.moves(out),
        }
    }

    /// A four is answered before the position is judged.
    fn horizon(&mut self, board: &Gomoku) -> Horizon {
        if forced_move(board).is_some() { Horizon::MustMove } else { Horizon::Quiet }
    }

    fn noisy_moves(&mut self, board: &Gomoku, out: &mut MoveList<Cell>) {
        out.extend(forced_move(board));
    }
}

/// Tries first the cells that do most to lengthen the mover's lines and to close the other's.
#[derive(Clone, Copy, Default)]
pub struct ThreatsFirst;

impl MoveOrderer<Gomoku> for ThreatsFirst {
    fn order(&mut self, moves: &mut Candidates<'_, Gomoku>) {
        // Most lines are empty, so one pass over them is far quicker than a look from each cell.
        let mut worth = [0; CELLS];
        for (cells, own, other) in moves.node().position().lines() {
            let gain = match (own, other) {
                (1.., 0) => [0, 12, 80, 400, 100_000][own],
                (0, 1..) => [0, 2, 18, 150, 5000][other],
                _ => continue,
            };
            cells.iter().for_each(|cell| worth[cell.index()] += gain);
        }
        moves.rank_by(|_, cell| worth[cell.index()] - cell.distance_from_centre() as i32);
    }
}

/// Random moves near the centre. None makes three in an open line, so neither player starts with a
/// threat. If no such move is left, it stops short of `plies`.
pub fn opening(from: &Gomoku, plies: usize, seed: u64) -> Vec<Cell> {
    let (mut board, mut moves, mut random) = (from.clone(), Vec::new(), seed);
    while moves.len() < plies && board.outcome().is_none() {
        let is_near = |cell: Cell| cell.distance_from_centre() <= 2 + moves.len() / 4;
        let twos = || board.lines().filter(|&(_, own, other)| (own, other) == (2, 0));
        let is_calm = |cell| twos().all(|(cells, ..)| !cells.contains(&cell));
        let cells: Vec<_> =
            board.empty_cells().filter(|&cell| is_near(cell) && is_calm(cell)).collect();
        random = scramble(random);
        let Some(pick) = random.checked_rem(cells.len() as u64) else { break };
        board.make(&cells[pick as usize]);
        moves.push(cells[pick as usize]);
    }
    moves
}

/// The next random number, by the SplitMix64 function.
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
