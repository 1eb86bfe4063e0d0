//! Chooses the tuples of a board: a grid's lines and windows, and those that the game names.

use std::collections::HashSet;

use super::board::Layout;
use super::patterns::{MOST_ENTRIES, Table, table_size};

/// With more cells, a strip along each edge of each corner is a tuple too. The windows in the middle are then left
/// out, as they cost more time than they gain.
const SMALL_BOARD: usize = 48;
/// With more cells, a pattern is seldom seen twice in one place. All places then share a table.
const LARGE_BOARD: usize = 100;
const LONGEST: usize = 10;
/// The length of the tuples that share a table.
const SHARED_LENGTH: usize = 6;
/// With more kinds, tuples would be too short to see more than single cells do.
const MOST_KINDS: usize = 6;
/// A larger model learns too slowly, and makes too large a file.
const PREFERRED_WEIGHTS: usize = 10_000_000;
const SHORTEST_LINE: usize = 4;
/// The steps to the right and down.
const DIRECTIONS: [(isize, usize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The tables for a layout: those of its grid and of its own tuples, and one for each cell that is in none.
/// The grid's tuples are the longest that keep the model small, where an entry has `weights_of_entry`.
pub(super) fn tables(layout: &Layout, weights_of_entry: impl Fn(&[Table]) -> usize) -> Vec<Table> {
    let with_grid = |longest: usize| {
        let mut tables = Vec::from_iter(layout.tuples.iter().map(|tuple| vec![tuple.clone()]));
        if let Some(width) = layout.width.filter(|_| layout.kinds <= MOST_KINDS) {
            tables.extend(Grid { width, height: layout.cells / width }.tables(longest));
        }
        let mut tables = without_images(tables, layout);
        let mut is_covered = vec![false; layout.cells];
        for &cell in tables.iter().flatten().flatten() {
            layout.symmetries.iter().for_each(|symmetry| is_covered[symmetry[cell]] = true);
        }
        tables.extend((0..layout.cells).filter(|&it| !is_covered[it]).map(|it| vec![vec![it]]));
        tables
    };
    let is_small = |tables: &Vec<Table>| {
        let entries: usize = tables.iter().map(|table| table_size(table, layout)).sum();
        entries <= PREFERRED_WEIGHTS / weights_of_entry(tables)
    };
    let longest = LONGEST.min(MOST_ENTRIES.ilog(layout.kinds) as usize);
    let mut candidates = (SHORTEST_LINE + 1..=longest).rev().map(with_grid);
    candidates.find(is_small).unwrap_or_else(|| with_grid(SHORTEST_LINE))
}

/// A table for each cell.
pub(super) fn single_cells(layout: &Layout) -> Vec<Table> {
    (0..layout.cells).map(|cell| vec![vec![cell]]).collect()
}

struct Grid {
    width: usize,
    height: usize,
}

impl Grid {
    fn tables(&self, longest: usize) -> Vec<Table> {
        if self.width * self.height > LARGE_BOARD {
            return self.shared_tables(longest.min(SHARED_LENGTH));
        }
        self.tuples(longest).into_iter().map(|tuple| vec![tuple]).collect()
    }

    /// The rows, columns and diagonals, from edge to edge.
    fn lines(&self, (right, down): (isize, usize)) -> Vec<Vec<usize>> {
        let step = |(column, row): (usize, usize), right: isize, down: isize| {
            let next = (column.checked_add_signed(right)?, row.checked_add_signed(down)?);
            (next.0 < self.width && next.1 < self.height).then_some(next)
        };
        let places = (0..self.height).flat_map(|row| (0..self.width).map(move |at| (at, row)));
        let firsts = places.filter(|&place| step(place, -right, -(down as isize)).is_none());
        let line = |first| {
            let places = std::iter::successors(Some(first), |&it| step(it, right, down as isize));
            places.map(|(column, row)| row * self.width + column).collect::<Vec<_>>()
        };
        firsts.map(line).filter(|line| line.len() >= SHORTEST_LINE).collect()
    }

    /// Every rectangle of this size.
    fn windows(&self, width: usize, height: usize) -> Vec<Vec<usize>> {
        let mut windows = Vec::new();
        for top in 0..(self.height + 1).saturating_sub(height) {
            for left in 0..(self.width + 1).saturating_sub(width) {
                let row = |row: usize| (left..left + width).map(move |at| row * self.width + at);
                windows.push((top..top + height).flat_map(row).collect());
            }
        }
        windows
    }

    /// The lines, in stretches of at most `longest` cells, and windows that are no larger.
    fn tuples(&self, longest: usize) -> Vec<Vec<usize>> {
        let mut tuples = Vec::new();
        for line in DIRECTIONS.into_iter().flat_map(|direction| self.lines(direction)) {
            tuples.extend(line.windows(longest.min(line.len())).map(<[usize]>::to_vec));
        }
        let (width, height, cells) =
            (self.width.min(3), self.height.min(3), self.width * self.height);
        let strips = |long: usize| [self.windows(2, long), self.windows(long, 2)].concat();
        let mut windows = match longest {
            _ if width * height <= longest => self.windows(width, height),
            6.. => strips(3),
            _ => self.windows(2, 2),
        };
        if cells > SMALL_BOARD {
            let is_on_edge = |&cell: &usize| {
                [0, self.width - 1].contains(&(cell % self.width))
                    || [0, self.height - 1].contains(&(cell / self.width))
            };
            windows.retain(|window| window.iter().any(is_on_edge));
            let corners = [0, self.width - 1, cells - self.width, cells - 1];
            let has_corner = |strip: &Vec<usize>| corners.iter().any(|it| strip.contains(it));
            windows.extend(strips(longest / 2).into_iter().filter(has_corner));
        }
        [tuples, windows].concat()
    }

    /// One table for all the stretches of each direction.
    fn shared_tables(&self, length: usize) -> Vec<Table> {
        let stretches = |direction| {
            let lines = self.lines(direction);
            lines.iter().flat_map(|line| line.windows(length)).map(Vec::from).collect()
        };
        DIRECTIONS.into_iter().map(stretches).collect()
    }
}

/// Leaves out the tuples that a symmetry makes of earlier ones, as those share their weights.
fn without_images(mut tables: Vec<Table>, layout: &Layout) -> Vec<Table> {
    let mut known = HashSet::new();
    for table in &mut tables {
        table.retain(|tuple| known.insert(least_image(tuple, layout)));
    }
    tables.retain(|table| !table.is_empty());
    tables
}

/// A set of cells that is the same for all images of `tuple`.
pub(super) fn least_image(tuple: &[usize], layout: &Layout) -> Option<Vec<usize>> {
    let sorted_image = |symmetry: &Vec<usize>| {
        let mut cells: Vec<usize> = tuple.iter().map(|&cell| symmetry[cell]).collect();
        cells.sort_unstable();
        cells
    };
    layout.symmetries.iter().map(sorted_image).min()
}
