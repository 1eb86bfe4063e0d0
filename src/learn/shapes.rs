//! Chooses the tuples of a grid: its lines and its windows.

use std::collections::HashSet;

use super::board::Layout;
use super::tuples::{MOST_ENTRIES, Table};

/// With more cells, a strip along each edge of each corner is a tuple too.
const SMALL_BOARD: usize = 48;
/// With more cells, a pattern is seldom seen twice in one place. All places then share a table.
const LARGE_BOARD: usize = 100;
const LONGEST: usize = 10;
/// Shorter tuples than this see too little, so a network does better.
const SHORTEST_USEFUL: usize = 6;
const SHORTEST_LINE: usize = 4;
/// The steps to the right and down.
const DIRECTIONS: [(isize, usize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The tables for a layout, or `None` if it has no grid or too many kinds.
pub(super) fn tables(layout: &Layout) -> Option<Vec<Table>> {
    let grid = Grid { width: layout.width?, height: layout.cells / layout.width? };
    let longest = MOST_ENTRIES.ilog(layout.kinds) as usize;
    if longest < SHORTEST_USEFUL {
        return None;
    }
    let tables = if layout.cells > LARGE_BOARD {
        grid.shared_tables()
    } else {
        grid.tuples(longest.min(LONGEST)).into_iter().map(|tuple| vec![tuple]).collect()
    };
    let tables = without_images(tables, layout);
    (!tables.is_empty()).then_some(tables)
}

struct Grid {
    width: usize,
    height: usize,
}

impl Grid {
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
        let mut windows =
            if width * height <= longest { self.windows(width, height) } else { strips(3) };
        if cells > SMALL_BOARD {
            let corners = [0, self.width - 1, cells - self.width, cells - 1];
            let has_corner = |strip: &Vec<usize>| corners.iter().any(|it| strip.contains(it));
            windows.extend(strips(longest / 2).into_iter().filter(has_corner));
        }
        [tuples, windows].concat()
    }

    /// One table for all the stretches of each direction.
    fn shared_tables(&self) -> Vec<Table> {
        let stretches = |direction| {
            let lines = self.lines(direction);
            lines.iter().flat_map(|line| line.windows(SHORTEST_USEFUL)).map(Vec::from).collect()
        };
        DIRECTIONS.into_iter().map(stretches).collect()
    }
}

/// Leaves out the tuples that a symmetry makes of earlier ones, as those share their weights.
fn without_images(mut tables: Vec<Table>, layout: &Layout) -> Vec<Table> {
    let mut known = HashSet::new();
    for table in &mut tables {
        table.retain(|tuple| {
            let sorted_image = |symmetry: &Vec<usize>| {
                let mut cells: Vec<usize> = tuple.iter().map(|&cell| symmetry[cell]).collect();
                cells.sort_unstable();
                cells
            };
            known.insert(layout.symmetries.iter().map(sorted_image).min())
        });
    }
    tables.retain(|table| !table.is_empty());
    tables
}
