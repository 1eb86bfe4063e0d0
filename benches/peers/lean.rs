//! The leanest Connect Four that we could write, so that the time is the search's and not the game's,
//! and two searches written by hand for it.

use plyward::{MoveList, Outcome, Player, Position};

const BOTTOM: u64 = 0x0000_0408_1020_4081;
const CELLS: u64 = BOTTOM * 0x3F;
const WIN: i32 = 1000;
const CENTRE_FIRST: [u32; 7] = [3, 2, 4, 1, 5, 0, 6];

/// The number of fours that pass through each cell.
const WEIGHTS: [i16; 64] = {
    let columns = [[3, 4, 5], [4, 6, 8], [5, 8, 11], [7, 10, 13]];
    let (mut weights, mut cell) = ([0; 64], 0);
    while cell < 49 {
        let (column, row) = (cell / 7, cell % 7);
        if row < 6 {
            weights[cell] = columns[if column < 4 { column } else { 6 - column }]
                [if row < 3 { row } else { 5 - row }];
        }
        cell += 1;
    }
    weights
};

/// A move is the number of the cell that it fills.
#[derive(Clone, Copy, Default)]
pub struct Lean {
    own: u64,
    occupied: u64,
    plies: u32,
    /// The mover's weights less the opponent's.
    pub score: i16,
}

impl Lean {
    #[inline(always)]
    pub fn is_lost(&self) -> bool {
        let stones = self.own ^ self.occupied;
        let fours = |step: u32| {
            let pairs = stones & (stones >> step);
            pairs & (pairs >> (2 * step))
        };
        fours(1) | fours(6) | fours(7) | fours(8) != 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.plies == 42
    }

    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = u8> + use<> {
        let playable = (self.occupied + BOTTOM) & CELLS;
        let landings = CENTRE_FIRST.iter().map(move |column| playable & (0x3F << (7 * column)));
        landings.filter(|&cell| cell != 0).map(|cell| cell.trailing_zeros() as u8)
    }

    #[inline(always)]
    pub fn play(&mut self, cell: u8) {
        self.own ^= self.occupied;
        self.occupied |= 1 << (cell & 63);
        self.score = -(self.score + WEIGHTS[usize::from(cell & 63)]);
        self.plies += 1;
    }

    #[inline(always)]
    pub fn take_back(&mut self, cell: u8) {
        self.occupied ^= 1 << (cell & 63);
        self.own ^= self.occupied;
        self.score = -self.score - WEIGHTS[usize::from(cell & 63)];
        self.plies -= 1;
    }
}

impl Position for Lean {
    type Move = u8;
    type Undo = ();

    #[inline(always)]
    fn turn(&self) -> Player {
        Player::after(self.plies as usize)
    }
    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        if self.is_lost() { Some(Outcome::Loss) } else { self.is_full().then_some(Outcome::Draw) }
    }
    #[inline(always)]
    fn moves(&self, out: &mut MoveList<u8>) {
        out.extend(self.cells());
    }
    #[inline(always)]
    fn make(&mut self, &cell: &u8) {
        self.play(cell);
    }
    #[inline(always)]
    fn unmake(&mut self, &cell: &u8, (): ()) {
        self.take_back(cell);
    }
}

/// Alpha-beta with nothing else: no move list, no line, and only the count that timing it needs.
pub fn bare(board: &mut Lean, depth: u32, mut alpha: i32, beta: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    if board.is_lost() {
        return board.plies as i32 - WIN;
    }
    if board.is_full() {
        return 0;
    }
    if depth == 0 {
        return board.score.into();
    }
    let mut best = -WIN;
    for cell in board.cells() {
        board.play(cell);
        best = best.max(-bare(board, depth - 1, -beta, -alpha, nodes));
        board.take_back(cell);
        alpha = alpha.max(best);
        if alpha >= beta {
            break;
        }
    }
    best
}

/// Alpha-beta as one would write it for this game alone, with a move list, counts and a PV.
#[derive(Default)]
pub struct HandWritten {
    pub nodes: u64,
    pub evaluations: u64,
    pub cutoffs: u64,
    lines: [[u8; 16]; 16],
    lengths: [usize; 16],
}

impl HandWritten {
    pub fn search(
        &mut self,
        board: &mut Lean,
        ply: usize,
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        self.nodes += 1;
        self.lengths[ply] = 0;
        let lost = board.is_lost();
        if lost || board.is_full() || depth == 0 {
            self.evaluations += 1;
            return if lost {
                board.plies as i32 - WIN
            } else {
                i32::from(board.score) * i32::from(!board.is_full())
            };
        }
        let (mut moves, mut count) = ([0; 7], 0);
        for cell in board.cells() {
            moves[count] = cell;
            count += 1;
        }
        let mut best = -WIN;
        for &cell in &moves[..count] {
            board.play(cell);
            let value = -self.search(board, ply + 1, depth - 1, -beta, -alpha);
            board.take_back(cell);
            best = best.max(value);
            if value >= beta {
                self.cutoffs += 1;
                break;
            }
            if value > alpha {
                alpha = value;
                let length = self.lengths[ply + 1];
                self.lines[ply] = self.lines[ply + 1];
                self.lines[ply][length] = cell;
                self.lengths[ply] = length + 1;
            }
        }
        best
    }
}

pub const FULL_WINDOW: (i32, i32) = (-WIN, WIN);
