//! The incremental part of both models: a sum of rows, one for each cell and what stands on it.
//!
//! It compares each board with the last one that had the same player to move, and exchanges the rows
//! of the cells that differ. So it needs no word from the game on what a move has changed.

use super::board::{Block, Layout, View};

/// Rows are added this many numbers at a time, which the compiler does with vector instructions.
pub(super) const LANES: usize = 16;

pub(super) type Chunk<T> = [T; LANES];

pub(super) trait Lane: Copy + Default {
    fn exchanged(self, old: Self, new: Self) -> Self;
}

impl Lane for i16 {
    #[inline(always)]
    fn exchanged(self, old: Self, new: Self) -> Self {
        self.wrapping_sub(old).wrapping_add(new)
    }
}

impl Lane for f32 {
    #[inline(always)]
    fn exchanged(self, old: Self, new: Self) -> Self {
        self - old + new
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sums<T> {
    kinds: usize,
    /// For each player, the last board and its sum.
    seen: [(Vec<Block>, Vec<Chunk<T>>); 2],
}

impl<T: Lane> Sums<T> {
    /// The sum for an empty board is `empty`, which is as wide as a row.
    pub fn new(layout: &Layout, empty: &[Chunk<T>]) -> Self {
        let seen = (View::new(layout).blocks, empty.to_vec());
        Self { kinds: layout.kinds, seen: [seen.clone(), seen] }
    }

    /// Starts from an empty board again, as is needed after the rows have changed.
    pub fn restart(&mut self, empty: &[Chunk<T>]) {
        for (blocks, sum) in &mut self.seen {
            blocks.fill([0; 64]);
            sum.copy_from_slice(empty);
        }
    }

    /// The sum for `view`. `rows` has the kinds of the first cell, then those of the second.
    #[inline(always)]
    pub fn of(&mut self, view: &View, rows: &[Chunk<T>]) -> &[Chunk<T>] {
        let (blocks, sum) = &mut self.seen[view.player & 1];
        let (kinds, width) = (self.kinds, sum.len());
        for (number, (old, new)) in blocks.iter_mut().zip(&view.blocks).enumerate() {
            let mut changed = differences(old, new);
            while changed != 0 {
                let place = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let row = |kind: u8| {
                    let row = (64 * number + place) * kinds + usize::from(kind).min(kinds - 1);
                    &rows[row * width..][..width]
                };
                for ((sum, old), new) in sum.iter_mut().zip(row(old[place])).zip(row(new[place])) {
                    *sum = std::array::from_fn(|lane| sum[lane].exchanged(old[lane], new[lane]));
                }
            }
            *old = *new;
        }
        sum
    }
}

/// A bit for each cell that differs.
#[inline(always)]
fn differences(old: &Block, new: &Block) -> u64 {
    let flags: Block = std::array::from_fn(|cell| u8::from(old[cell] != new[cell]));
    // The product gathers the lowest bit of each byte in its top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, eight| bits >> 8 | gathered(eight) & 0xFF << 56)
}
