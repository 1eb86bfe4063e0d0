//! What the games share. The tests of `check` use the games too, without the benchmark.

use std::hash::Hash;

use plyward::Keyed;

pub const DIRECTIONS: [(i32, i32); 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

/// The next square in a direction, on a board of `size` by `size`.
pub fn step(square: usize, (down, right): (i32, i32), size: usize) -> Option<usize> {
    let (row, column) = ((square / size) as i32 + down, (square % size) as i32 + right);
    let inside = 0..size as i32;
    (inside.contains(&row) && inside.contains(&column))
        .then(|| row as usize * size + column as usize)
}

/// What the benchmark and the peer need of a game. Our engine is given only `start` and `evaluate`.
pub trait Ordinary: Keyed<Move: Send + Sync> + Clone + Hash + Send + Sync + 'static {
    /// The peer's move. The default is what it passes with.
    type Plain: Copy + Default + Eq + Sync;
    const NAME: &str;
    /// The depth and the opening's random plies, for two searches of about 10 ms and two of about 1 s.
    const SEARCHES: [(u8, usize); 4];
    /// Every `index` is below this.
    const INDICES: usize;
    const HAS_EXTRA_TURNS: bool = false;

    fn start() -> Self;
    fn evaluate(&self) -> i32;
    fn each_move(&self, add: impl FnMut(Self::Plain));
    fn index(mv: Self::Plain) -> usize;
    /// Plays a move in place, or returns the next position.
    fn apply(&mut self, mv: Self::Plain) -> Option<Self>;
    fn undo(&mut self, _mv: Self::Plain) {}
}
