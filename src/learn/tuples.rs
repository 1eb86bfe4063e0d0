//! N-tuples: a few cells are read as the digits of a number, which picks a weight from a table.
//!
//! A symmetric image of a tuple uses the same table. The entry for empty cells is always 0.

use std::ops::Add;

use super::board::{Layout, View};
use super::sums::{Chunk, LANES, Sums};

/// An entry's number must fit into a lane of 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
/// So many totals are kept, as an addition must wait for the one before.
const AT_ONCE: usize = 4;

/// The tuples that share one table, without their images. Each is a list of cells.
pub(super) type Table = Vec<Vec<usize>>;

#[derive(Clone, Debug)]
pub(super) struct Tuples {
    pub tables: Vec<Table>,
    /// The weights of one phase.
    pub size: usize,
    /// Where each table begins, with its size and the reorderings of its digits that a symmetry makes.
    parts: Vec<(usize, usize, Vec<Vec<usize>>)>,
    kinds: usize,
    /// What each kind on each cell adds to each tuple's number. The tuples and their images have a
    /// lane each, and each set of cells comes once.
    rows: Vec<Chunk<i16>>,
    /// Where each tuple's table begins.
    starts: Vec<u32>,
}

impl Tuples {
    /// The tuples of a table are equally long, and it has at most [`MOST_ENTRIES`].
    pub fn new(layout: &Layout, tables: Vec<Table>) -> Self {
        let (mut size, mut parts, mut placed) = (0, Vec::new(), Vec::new());
        for table in &tables {
            let mut reorderings = Vec::new();
            for tuple in table {
                let first = placed.len();
                for symmetry in &layout.symmetries {
                    let image: Vec<usize> = tuple.iter().map(|&cell| symmetry[cell]).collect();
                    let digits_in = |(_, other): &(usize, Vec<usize>)| -> Option<Vec<usize>> {
                        image.iter().map(|cell| other.iter().position(|it| it == cell)).collect()
                    };
                    match placed[first..].iter().find_map(digits_in) {
                        Some(digits) if reorderings.contains(&digits) => {}
                        Some(digits) => reorderings.push(digits),
                        None => placed.push((size, image)),
                    }
                }
            }
            let entries = layout.kinds.pow(table[0].len() as u32);
            parts.push((size, entries, reorderings));
            size += entries;
        }
        let mut starts: Vec<u32> = placed.iter().map(|&(start, _)| start as u32).collect();
        // A tuple of no cells always finds the first entry, which is 0.
        starts.resize(starts.len().next_multiple_of(AT_ONCE), 0);
        Self { tables, size, parts, kinds: layout.kinds, rows: rows(layout, &placed), starts }
    }

    pub fn sums(&self, layout: &Layout) -> Sums<i16> {
        Sums::new(layout, &vec![[0; LANES]; self.starts.len().div_ceil(LANES)])
    }

    /// The place of each tuple's entry among the weights of a phase.
    #[inline(always)]
    pub fn entries<'a>(
        &'a self,
        sums: &'a mut Sums<i16>,
        view: &View,
    ) -> impl Iterator<Item = usize> + 'a {
        let numbers = sums.of(view, &self.rows).as_flattened();
        let entry = |(&start, &number): (&u32, &i16)| start as usize + usize::from(number as u16);
        self.starts.iter().zip(numbers).map(entry)
    }

    /// Each table's entry for empty cells.
    pub fn empty_entries(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|part| part.0)
    }

    /// The sum of the tuples' weights, which are those of one phase.
    #[inline(always)]
    pub fn total<T: Copy, S: Copy + Default + From<T> + Add<Output = S>>(
        &self,
        weights: &[T],
        sums: &mut Sums<i16>,
        view: &View,
    ) -> S {
        let numbers = sums.of(view, &self.rows).as_flattened().as_chunks::<AT_ONCE>().0;
        let mut totals = [S::default(); AT_ONCE];
        for (starts, numbers) in self.starts.as_chunks::<AT_ONCE>().0.iter().zip(numbers) {
            for at in 0..AT_ONCE {
                let entry = starts[at] as usize + usize::from(numbers[at] as u16);
                totals[at] = totals[at] + weights[entry].into();
            }
        }
        totals.into_iter().fold(S::default(), S::add)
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

/// The rows for tuples that are each `placed` in a table.
fn rows(layout: &Layout, placed: &[(usize, Vec<usize>)]) -> Vec<Chunk<i16>> {
    let (kinds, width) = (layout.kinds, placed.len().div_ceil(LANES));
    let mut rows = vec![[0; LANES]; layout.cells * kinds * width];
    for (lane, (_, tuple)) in placed.iter().enumerate() {
        for (digit, cell) in tuple.iter().enumerate() {
            for kind in 0..kinds {
                let row = &mut rows[(cell * kinds + kind) * width..];
                row.as_flattened_mut()[lane] = (kind * kinds.pow(digit as u32)) as i16;
            }
        }
    }
    rows
}
