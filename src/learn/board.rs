//! How a game describes its board: [`Learnable`] and its [`Layout`].

use super::patterns::MOST_ENTRIES;
use crate::game::Position;
use crate::order::Weights;
use crate::select::margins::MOST_PHASES;

const MOST_CELLS: usize = 1024;
const MOST_KINDS: usize = 256;
const MOST_FEATURES: usize = 1024;
const MOST_TUPLES: usize = 1024;
/// A hexagon has 12, and a cube 48.
const MOST_SYMMETRIES: usize = 48;

/// A position that can describe itself, which unlocks [learning](crate::learn) an evaluator.
///
/// Describe the position as the player to move sees it. If the players face each other, turn the board round
/// for the second one, so that "forward" is the same direction for both.
///
/// ```
/// use plyward::learn::{Layout, Learnable};
/// # use plyward::{MoveList, Outcome, Player, Position};
///
/// struct Board { squares: [Option<Player>; 36], turn: Player }
/// # impl Position for Board {
/// #     type Move = u8;
/// #     type Undo = ();
/// #     fn turn(&self) -> Player { self.turn }
/// #     fn outcome(&self) -> Option<Outcome> { Some(Outcome::Draw) }
/// #     fn moves(&self, _: &mut MoveList<u8>) {}
/// #     fn make(&mut self, _: &u8) {}
/// #     fn unmake(&mut self, _: &u8, _: ()) {}
/// # }
///
/// impl Learnable for Board {
///     fn layout(&self) -> Layout { Layout::grid(6, 6, 3).all_symmetries() }
///
///     fn cells(&self, cells: &mut [u8]) {
///         for (cell, square) in cells.iter_mut().zip(self.squares) {
///             *cell = square.map_or(0, |owner| if owner == self.turn { 1 } else { 2 });
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not describe its board, which learning needs",
    note = "implement `plyward::learn::Learnable` for it: `layout` and `cells`"
)]
pub trait Learnable: Position {
    /// The shape of the description. It is the same for all positions of one game.
    fn layout(&self) -> Layout;

    /// Writes what stands on each cell, as a number below the layout's number of kinds. All cells start as 0,
    /// which should mean empty. Every evaluation calls this, so make it fast.
    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        let _ = cells;
    }

    /// The phase of the game, below the layout's number of [`phases`](Layout::phases).
    #[inline]
    fn phase(&self) -> usize {
        0
    }

    /// The value of each of the layout's [`features`](Layout::features), in their order.
    #[inline]
    fn features(&self, features: &mut [f32]) {
        let _ = features;
    }
}

/// For a bitboard: adds `kind` to each of the first 64 `cells` whose bit is set. Bit 0 is cell 0.
///
/// ```
/// let mut cells = [0; 4];
/// plyward::learn::put_bits(&mut cells, 0b0101, 2);
/// assert_eq!(cells, [2, 0, 2, 0]);
/// ```
#[inline(always)]
pub fn put_bits(cells: &mut [u8], bits: u64, kind: u8) {
    /// Each bit of a byte as a byte of its own.
    static SPREAD: [u64; 256] = {
        let (mut spread, mut byte) = ([0; 256], 1);
        while byte < 256 {
            spread[byte] = spread[byte >> 1] << 8 | byte as u64 & 1;
            byte += 1;
        }
        spread
    };
    let (eights, rest) = cells.as_chunks_mut::<8>();
    let bytes = bits.to_le_bytes();
    for (eight, byte) in eights.iter_mut().zip(bytes) {
        let added = SPREAD[usize::from(byte)] * u64::from(kind);
        *eight = u64::from_le_bytes(*eight).wrapping_add(added).to_le_bytes();
    }
    let last = bytes.get(eights.len()).copied().unwrap_or(0);
    for (place, cell) in rest.iter_mut().enumerate() {
        *cell = cell.wrapping_add((last >> place & 1) * kind);
    }
}

/// The shape of a game's description: its cells, and perhaps a grid, tuples, symmetries, phases and features.
///
/// A layout holds at most 1,024 cells, 256 kinds, 1,024 tuples, 48 symmetries, 64 phases and 1,024 features.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Layout {
    pub(crate) cells: usize,
    pub(crate) kinds: usize,
    /// The width of the grid, if there is one.
    pub(super) width: Option<usize>,
    pub(crate) phases: usize,
    pub(crate) features: Vec<String>,
    /// The whole group in ascending order, so the identity first. Each gives every cell's image.
    pub(crate) symmetries: Vec<Vec<usize>>,
    /// The tuples that the game names itself.
    pub(super) tuples: Vec<Vec<usize>>,
    /// The first thing that was asked for and cannot be.
    pub(super) fault: Option<String>,
}

impl Layout {
    /// `count` cells in no particular arrangement. Each holds one of `kinds` values, including the value for
    /// empty.
    pub fn cells(count: usize, kinds: usize) -> Self {
        let cells = count.min(MOST_CELLS);
        let layout = Self {
            cells,
            kinds: kinds.clamp(2, MOST_KINDS),
            width: None,
            phases: 1,
            features: Vec::new(),
            symmetries: vec![(0..cells).collect()],
            tuples: Vec::new(),
            fault: None,
        };
        layout.require(count <= MOST_CELLS, &format!("has more than {MOST_CELLS} cells")).require(
            (2..=MOST_KINDS).contains(&kinds),
            &format!("needs 2 to {MOST_KINDS} kinds, of which \"nothing\" is one"),
        )
    }

    /// A grid of cells in rows of `width`, one row after another, for games in which neighbouring cells
    /// interact.
    pub fn grid(width: usize, height: usize, kinds: usize) -> Self {
        let layout = Self::cells(width.saturating_mul(height), kinds);
        if layout.fault.is_some() || layout.cells == 0 {
            return layout.require(false, "has a grid without cells");
        }
        Self { width: Some(width), ..layout }
    }

    /// A layout with no cells, only these [`features`](Self::features).
    pub fn of_features<T: Into<String>>(names: impl IntoIterator<Item = T>) -> Self {
        Self::cells(0, 2).features(names)
    }

    /// Adds named numeric features of your own, such as a lead in material. Each gets a weight that you can
    /// read and edit. A name has letters, digits, `-`, `_` and `.`.
    pub fn features<T: Into<String>>(mut self, names: impl IntoIterator<Item = T>) -> Self {
        self.features.extend(names.into_iter().take(MOST_FEATURES + 1).map(T::into));
        let mut known = Weights::default();
        let bad = self.features.iter().find(|name| known.add(name, 0.0).is_err()).cloned();
        let is_within_limit = self.features.len() <= MOST_FEATURES;
        self.require(is_within_limit, &format!("has more than {MOST_FEATURES} features")).require(
            bad.is_none(),
            &format!(
                "cannot name a feature {:?}: use letters, digits, '-', '_' and '.', and no name twice",
                bad.unwrap_or_default()
            ),
        )
    }

    /// Adds tuples: groups of cells that belong together, such as the small boards of Ultimate Tic-Tac-Toe.
    /// The model learns what each pattern on such a tuple is worth. A grid also gets tuples for its lines and
    /// windows.
    ///
    /// A tuple may have at most 65,536 patterns: 16 cells of 2 kinds, 10 of 3, 8 of 4, or 6 of 6.
    ///
    /// ```
    /// let small_boards = (0..9).map(|board| 9 * board..9 * board + 9);
    /// let layout = plyward::learn::Layout::cells(81, 3).tuples(small_boards);
    /// ```
    pub fn tuples(mut self, tuples: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Self {
        for tuple in tuples.into_iter().take(MOST_TUPLES + 1) {
            let tuple: Vec<usize> = tuple.into_iter().take(MOST_CELLS).collect();
            if let Some(fault) = self.fault_of_tuple(&tuple) {
                return self.require(false, &fault);
            }
            self.tuples.push(tuple);
        }
        let is_within_limit = self.tuples.len() <= MOST_TUPLES;
        self.require(is_within_limit, &format!("names more than {MOST_TUPLES} tuples"))
    }

    pub(super) fn fault_of_tuple(&self, tuple: &[usize]) -> Option<String> {
        let (Self { cells, kinds, .. }, longest) = (self, MOST_ENTRIES.ilog(self.kinds) as usize);
        if !(1..=longest).contains(&tuple.len()) {
            let length = tuple.len();
            return Some(format!(
                "has a tuple of {length} cells, where {kinds} kinds allow 1 to {longest}"
            ));
        }
        let is_sound =
            (0..tuple.len()).all(|at| tuple[at] < *cells && !tuple[..at].contains(&tuple[at]));
        (!is_sound).then(|| {
            format!("has the tuple {tuple:?}, whose cells must differ and be below {cells}")
        })
    }

    /// Gives each of `count` phases of the game its own weights. Each phase then has fewer games to learn
    /// from.
    pub fn phases(self, count: usize) -> Self {
        let is_valid = (1..=MOST_PHASES).contains(&count);
        Self { phases: count.clamp(1, MOST_PHASES), ..self }
            .require(is_valid, &format!("needs 1 to {MOST_PHASES} phases"))
    }

    /// Says that a position is worth the same if what stands on each cell moves to `image(cell)`. Combinations
    /// with the other symmetries are added automatically.
    pub fn symmetry(mut self, image: impl Fn(usize) -> usize) -> Self {
        let images: Vec<usize> = (0..self.cells).map(image).collect();
        let mut sorted = images.clone();
        sorted.sort_unstable();
        if sorted != self.symmetries[0] {
            return self.require(false, "has a symmetry that does not map the cells one to one");
        }
        let generators = [self.symmetries.clone(), vec![images]].concat();
        let mut done = 0;
        while done < self.symmetries.len() && self.symmetries.len() <= MOST_SYMMETRIES {
            for generator in &generators {
                let both = self.symmetries[done].iter().map(|&cell| generator[cell]).collect();
                if !self.symmetries.contains(&both) {
                    self.symmetries.push(both);
                }
            }
            done += 1;
        }
        self.symmetries.sort_unstable();
        let is_within_limit = self.symmetries.len() <= MOST_SYMMETRIES;
        self.require(is_within_limit, &format!("has more than {MOST_SYMMETRIES} symmetries"))
    }

    /// Says that a position is worth the same with each row reversed.
    pub fn mirrored(self) -> Self {
        let Some(width) = self.width else {
            return self.require(false, "can be mirrored only if it is a grid");
        };
        self.symmetry(|cell| cell - cell % width + (width - 1 - cell % width))
    }

    /// Says that a position is worth the same however the grid is mirrored or rotated: in 8 ways if the grid
    /// is square, and otherwise in 4.
    pub fn all_symmetries(self) -> Self {
        let (cells, width) = (self.cells, self.width.unwrap_or(0));
        let layout = self.mirrored().symmetry(|cell| cells - 1 - cell);
        if width * width != cells {
            return layout;
        }
        layout.symmetry(|cell| cell % width * width + cell / width)
    }

    fn require(mut self, holds: bool, otherwise: &str) -> Self {
        if !holds {
            self.fault.get_or_insert_with(|| format!("the layout {otherwise}"));
        }
        self
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.fault.clone().map_or(Ok(()), Err)?;
        if self.cells == 0 && self.features.is_empty() {
            return Err("the layout has neither cells nor features".into());
        }
        Ok(())
    }
}

/// Cells are compared a block at a time.
pub(super) type Block = [u8; 64];

/// The description of one position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct View {
    /// The cells, and zeros after them.
    pub(super) blocks: Vec<Block>,
    count: usize,
    pub features: Vec<f32>,
    pub phase: usize,
    /// The index of the player to move.
    pub(super) player: usize,
}

impl View {
    pub fn new(layout: &Layout) -> Self {
        Self {
            blocks: vec![[0; 64]; layout.cells.div_ceil(64)],
            count: layout.cells,
            features: vec![0.0; layout.features.len()],
            phase: 0,
            player: 0,
        }
    }

    pub fn of(position: &impl Learnable, layout: &Layout) -> Self {
        let mut view = Self::new(layout);
        view.show(position);
        view
    }

    #[inline(always)]
    pub fn show(&mut self, position: &impl Learnable) {
        match &mut self.blocks[..] {
            // Most boards are one block, which is cleared without a call.
            [block] => *block = [0; 64],
            blocks => blocks.fill([0; 64]),
        }
        position.cells(&mut self.blocks.as_flattened_mut()[..self.count]);
        if !self.features.is_empty() {
            self.features.fill(0.0);
            position.features(&mut self.features);
        }
        self.phase = position.phase();
        self.player = position.turn().index();
    }

    pub fn cells(&self) -> &[u8] {
        &self.blocks.as_flattened()[..self.count]
    }

    /// What the layout does not allow, in words.
    pub fn misfit(&self, layout: &Layout) -> Option<String> {
        let Layout { kinds, phases, .. } = *layout;
        let is_too_great = |&(_, &kind): &(usize, &u8)| usize::from(kind) >= kinds;
        if let Some((cell, kind)) = self.cells().iter().enumerate().find(is_too_great) {
            return Some(format!(
                "cell {cell} holds {kind}, but the layout's {kinds} kinds are 0 to {}",
                kinds - 1
            ));
        }
        if self.phase >= phases {
            return Some(format!(
                "the phase is {}, but the layout's phases are 0 to {}",
                self.phase,
                phases - 1
            ));
        }
        let mut features = layout.features.iter().zip(&self.features);
        let (name, value) = features.find(|(_, value)| !value.is_finite())?;
        Some(format!("the feature {name} is {value}"))
    }
}
