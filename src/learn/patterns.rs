//! Reads the patterns on a board. The cells of a tuple are the digits of a number, which picks an entry
//! of the tuple's table. The entry for empty cells comes first, and has no weight.
//!
//! Each board is compared with the last one that was read, and only the cells that differ are looked at.
//! So a game need not say what a move has changed.

use super::board::{Block, Layout, View};

/// A pattern's number must fit into 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
/// So many numbers are updated at a time, which the compiler keeps in vector registers.
const GROUP: usize = 64;
/// Where a cell is in less than one in so many tuples, it is quicker to visit only those.
const SPARSE_FROM: usize = 10;

/// The tuples that share one table, without their images. Each is a list of cells, and all are equally long.
pub(super) type Table = Vec<Vec<usize>>;

/// The number of entries in a table.
pub(super) fn table_size(table: &Table, layout: &Layout) -> usize {
    layout.kinds.pow(table[0].len() as u32)
}

/// Each tuple, with the place of its table's first entry.
pub(super) fn with_starts<'a>(tables: &'a [Table], layout: &Layout) -> Vec<(usize, &'a [usize])> {
    let (mut tuples, mut start) = (Vec::new(), 0);
    for table in tables {
        tuples.extend(table.iter().map(|tuple| (start, &tuple[..])));
        start += table_size(table, layout);
    }
    tuples
}

/// A tuple, or an image of one, on the board.
pub(super) struct Placed {
    /// The place of its table's first entry.
    pub start: usize,
    pub cells: Vec<usize>,
    /// The symmetry that has put it there.
    pub image: usize,
}

/// A cell's part in one tuple.
#[derive(Clone, Copy, Debug)]
struct Digit {
    tuple: u32,
    start: u32,
    /// What the cell's kind is multiplied by.
    power: u16,
    image: u16,
}

#[derive(Debug)]
pub(super) struct Patterns {
    /// The first entry of each tuple's table.
    pub starts: Vec<u32>,
    greatest_kind: u8,
    /// By cell.
    digits: Vec<Vec<Digit>>,
    /// For each group of tuples and each cell, the powers. It is empty on a sparse board.
    powers: Vec<[u16; GROUP]>,
}

/// The last board that was read, and the number of each tuple's pattern there.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    blocks: Vec<Block>,
    numbers: Vec<[u16; GROUP]>,
}

impl Patterns {
    pub fn new(layout: &Layout, placed: &[Placed]) -> Self {
        let mut digits = vec![Vec::new(); layout.cells];
        for (tuple, Placed { start, cells, image }) in (0..).zip(placed) {
            for (place, &cell) in (0..).zip(cells) {
                let power = layout.kinds.pow(place) as u16;
                digits[cell].push(Digit {
                    tuple,
                    start: *start as u32,
                    power,
                    image: *image as u16,
                });
            }
        }
        let mut powers = Vec::new();
        if SPARSE_FROM * digits.iter().map(Vec::len).sum::<usize>() > layout.cells * placed.len() {
            powers = vec![[0; GROUP]; placed.len().div_ceil(GROUP) * layout.cells];
            for (cell, digits) in digits.iter().enumerate() {
                for &Digit { tuple, power, .. } in digits {
                    let (group, place) = (tuple as usize / GROUP, tuple as usize % GROUP);
                    powers[group * layout.cells + cell][place] = power;
                }
            }
        }
        let starts = placed.iter().map(|tuple| tuple.start as u32).collect();
        Self { starts, greatest_kind: (layout.kinds - 1) as u8, digits, powers }
    }

    /// Whether a move changes only few of the patterns.
    #[inline(always)]
    pub fn is_sparse(&self) -> bool {
        self.powers.is_empty()
    }

    /// The reading of an empty board.
    pub fn reading(&self) -> Reading {
        Reading {
            blocks: vec![[0; 64]; self.digits.len().div_ceil(64)],
            numbers: vec![[0; GROUP]; self.starts.len().div_ceil(GROUP)],
        }
    }

    /// The number of each tuple's pattern in `view`.
    #[inline(always)]
    pub fn read<'a>(&self, reading: &'a mut Reading, view: &View) -> &'a [u16] {
        if self.is_sparse() {
            self.read_changes(reading, view, |_, _, _| {});
            return &reading.numbers.as_flattened()[..self.starts.len()];
        }
        for (block, (old, new)) in reading.blocks.iter_mut().zip(&view.blocks).enumerate() {
            let new = self.within_kinds(new);
            let changed = differences(old, &new);
            for (group, numbers) in reading.numbers.iter_mut().enumerate() {
                let powers = &self.powers[group * self.digits.len() + 64 * block..];
                let (mut sums, mut changed) = (*numbers, changed);
                while let Some(cell) = take_lowest(&mut changed) {
                    let change = u16::from(new[cell]).wrapping_sub(old[cell].into());
                    for (sum, power) in sums.iter_mut().zip(&powers[cell]) {
                        *sum = sum.wrapping_add(power.wrapping_mul(change));
                    }
                }
                *numbers = sums;
            }
            *old = new;
        }
        &reading.numbers.as_flattened()[..self.starts.len()]
    }

    /// Tells `exchange` of each pattern that changes: its tuple's image, the old entry and the new one.
    #[inline(always)]
    pub fn read_changes(
        &self,
        reading: &mut Reading,
        view: &View,
        mut exchange: impl FnMut(usize, usize, usize),
    ) {
        let numbers = reading.numbers.as_flattened_mut();
        for (block, (old, new)) in reading.blocks.iter_mut().zip(&view.blocks).enumerate() {
            let new = self.within_kinds(new);
            let mut changed = differences(old, &new);
            while let Some(cell) = take_lowest(&mut changed) {
                let change = u16::from(new[cell]).wrapping_sub(old[cell].into());
                for &Digit { tuple, start, power, image } in &self.digits[64 * block + cell] {
                    let (number, entry) =
                        (&mut numbers[tuple as usize], |it: u16| start as usize + usize::from(it));
                    let before = *number;
                    *number = before.wrapping_add(power.wrapping_mul(change));
                    exchange(image.into(), entry(before), entry(*number));
                }
            }
            *old = new;
        }
    }

    /// Keeps a faulty description from reaching beyond a table.
    #[inline(always)]
    fn within_kinds(&self, block: &Block) -> Block {
        let mut block = *block;
        block.iter_mut().for_each(|kind| *kind = self.greatest_kind.min(*kind));
        block
    }
}

/// The entries of the patterns that a board shows, without the empty ones.
pub(super) struct Shown {
    reading: Reading,
    entries: Vec<u32>,
    /// Where the entries of each image begin, and where the last end.
    edges: Vec<usize>,
}

impl Shown {
    pub fn new(patterns: &Patterns, images: usize) -> Self {
        let entries = vec![0; patterns.starts.len() + 1];
        Self { reading: patterns.reading(), entries, edges: vec![0; images + 1] }
    }

    /// Reads `view`. Entries that must keep equal weights give way to their `representatives`, if there are any.
    #[inline(always)]
    pub fn read(&mut self, patterns: &Patterns, representatives: &[u32], view: &View) {
        let numbers = patterns.read(&mut self.reading, view);
        let (tuples, mut count) = (numbers.len() / (self.edges.len() - 1), 0);
        for (numbers, edge) in numbers.chunks_exact(tuples).zip(&mut self.edges[1..]) {
            for (&start, &number) in patterns.starts.iter().zip(numbers) {
                self.entries[count] = start + u32::from(number);
                count += usize::from(number != 0);
            }
            *edge = count;
        }
        if !representatives.is_empty() {
            self.entries[..count].iter_mut().for_each(|it| *it = representatives[*it as usize]);
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[u32] {
        &self.entries[..self.edges[self.edges.len() - 1]]
    }

    #[inline(always)]
    pub fn by_image(&self) -> impl Iterator<Item = &[u32]> {
        self.edges.windows(2).map(|edges| &self.entries[edges[0]..edges[1]])
    }
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> Option<usize> {
    let lowest = (*bits != 0).then(|| bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    lowest
}

/// A bit for each cell that differs.
#[inline(always)]
fn differences(old: &Block, new: &Block) -> u64 {
    let flags: Block = std::array::from_fn(|cell| u8::from(old[cell] != new[cell]));
    // The product gathers the lowest bit of each byte in its top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, eight| bits >> 8 | gathered(eight) & 0xFF << 56)
}
