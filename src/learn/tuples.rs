//! The model that adds up one weight for each pattern on the board.
//!
//! A symmetric image of a tuple uses the same table, and each phase has tables of its own.

use super::board::{Layout, View};
use super::patterns::{Patterns, Placed, Reading, Table, table_size};

#[derive(Debug)]
pub(super) struct Tuples {
    pub tables: Vec<Table>,
    /// The tuples and their images. Each set of cells comes once.
    pub patterns: Patterns,
    /// The weights of one phase.
    pub size: usize,
    /// Where each table begins, with its size and the reorderings of its digits that a symmetry makes.
    parts: Vec<(usize, usize, Vec<Vec<usize>>)>,
    kinds: usize,
}

impl Tuples {
    pub fn new(layout: &Layout, tables: Vec<Table>) -> Self {
        let (mut size, mut parts, mut placed) = (0, Vec::new(), Vec::new());
        for table in &tables {
            let mut reorderings = Vec::new();
            for tuple in table {
                let first = placed.len();
                for (image, symmetry) in layout.symmetries.iter().enumerate() {
                    let cells: Vec<usize> = tuple.iter().map(|&cell| symmetry[cell]).collect();
                    let digits_in = |other: &Placed| -> Option<Vec<usize>> {
                        let digit = |cell| other.cells.iter().position(|it| it == cell);
                        cells.iter().map(digit).collect()
                    };
                    match placed[first..].iter().find_map(digits_in) {
                        Some(digits) if reorderings.contains(&digits) => {}
                        Some(digits) => reorderings.push(digits),
                        None => placed.push(Placed { start: size, cells, image }),
                    }
                }
            }
            parts.push((size, table_size(table, layout), reorderings));
            size += table_size(table, layout);
        }
        Self { tables, patterns: Patterns::new(layout, &placed), size, parts, kinds: layout.kinds }
    }

    /// The sum of the patterns' weights.
    #[inline(always)]
    pub fn total(&self, weights: &[i16], reading: &mut Reading, view: &View, phase: usize) -> i32 {
        let weights = &weights[phase * self.size..][..self.size];
        let mut total = 0;
        for (&start, &number) in self.patterns.starts.iter().zip(self.patterns.read(reading, view))
        {
            total += i32::from(weights[start as usize + usize::from(number)]);
        }
        total
    }

    /// For each entry, the first that must have the same weight. A tuple that is its own image, as a
    /// row is in a mirror, shows one pattern by several numbers.
    pub fn representatives(&self) -> Vec<u32> {
        let mut first: Vec<u32> = (0..self.size as u32).collect();
        for (start, entries, reorderings) in &self.parts {
            let images: Vec<Vec<usize>> =
                reorderings.iter().map(|it| self.renumbered(it)).collect();
            // Tuples in different places may bring reorderings whose combinations are not listed.
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for image in &images {
                    for (number, &twin) in (0..*entries).zip(image) {
                        let least = first[start + twin];
                        has_changed |= least < first[start + number];
                        first[start + number] = first[start + number].min(least);
                    }
                }
            }
        }
        first
    }

    /// The number of each entry, once each of its digits has moved to its place in `reordering`.
    fn renumbered(&self, reordering: &[usize]) -> Vec<usize> {
        reordering.iter().fold(vec![0], |lower, &place| {
            let power = self.kinds.pow(place as u32);
            (0..self.kinds).flat_map(|kind| lower.iter().map(move |it| it + kind * power)).collect()
        })
    }
}
