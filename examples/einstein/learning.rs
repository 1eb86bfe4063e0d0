//! What `learn` is told of a board of EinStein.

use plyward::Position;
use plyward::learn::{Layout, Learnable};

use super::board::{EinStein, GONE};

/// Here a "cell" is a cube, and its kind says where it stands. The die is one more.
impl Learnable for EinStein {
    fn layout(&self) -> Layout {
        Layout::cells(13, 26)
    }

    fn cells(&self, cells: &mut [u8]) {
        let cubes = [self.turn(), self.turn().other()].map(|player| self.cubes[player.index()]);
        for (cell, &place) in cells.iter_mut().zip(cubes.as_flattened()) {
            *cell = if place == GONE { 0 } else { place + 1 };
        }
        cells[12] = self.die().unwrap_or(0);
    }
}
