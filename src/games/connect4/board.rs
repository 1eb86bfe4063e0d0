//! The rules of Connect Four.

use std::fmt;
use std::str::FromStr;

use crate::games::notation::play_numbers;
use crate::games::{ParseError, set_bits, variant_key};
use crate::lanes::Processor;
use crate::{Error, IndexedMoves, Keyed, MoveList, Outcome, Player, Position};

/// The bits of a column on the standard board.
const STANDARD_STRIDE: u32 = 7;

/// A Connect Four board. A move is a column, from 1.
///
/// Each column takes `height + 1` bits, bottom first. The spare bit on top keeps lines from
/// running on into the next column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectFour {
    /// The stones of the player to move.
    pub(super) own: u64,
    pub(super) occupied: u64,
    /// The cells that would complete a four for the player to move, occupied or not.
    pub(super) own_fours: u64,
    pub(super) their_fours: u64,
    /// The occupied cells plus the first player's stones. No column's sum leaves its bits, and it
    /// tells both the height and the stones. Each size of board starts from another number.
    key: u64,
    mirrored_key: u64,
    pub(super) bottom: u64,
    pub(super) cells: u64,
    /// The bit above each column.
    spare_bits: u64,
    /// The cells with an even number of cells above them.
    pub(super) even_cells: u64,
    /// The bits of the first column.
    first_column: u64,
    /// The cells with the most lines through them: the middle column, and the middle half.
    pub(super) centre: [u64; 2],
    plies: u32,
    size: u32,
    width: u32,
    stride: u32,
    /// 4096 / stride, rounded up, to divide by multiplying.
    per_stride: u32,
    /// How far apart the cells of a line are, in each direction. A narrow board has only columns.
    pub(super) steps: [u8; 4],
    pub(super) is_for_solving: bool,
    pub(super) processor: Processor,
    lost: bool,
}

/// The data needed to unmake a Connect Four move.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    stone: u64,
    own_fours: u64,
    keys: (u64, u64),
}

impl ConnectFour {
    /// The empty standard board: 7 columns of 6.
    pub fn new() -> Self {
        Self::empty(7, 6)
    }

    /// An empty board of another size.
    ///
    /// # Errors
    /// Unless `width` and `height` are both at least 1 and `width × (height + 1)` is at most 64.
    pub fn with_size(width: u32, height: u32) -> Result<Self, Error> {
        if width == 0 || height == 0 || u64::from(width) * (u64::from(height) + 1) > 64 {
            return Err(Error::Setting(format!(
                "a board of {width}x{height} does not fit: width × (height + 1) must be from 2 to 64"
            )));
        }
        Ok(Self::empty(width, height))
    }

    fn empty(width: u32, height: u32) -> Self {
        let stride = height + 1;
        let first_column = u64::MAX >> (64 - height);
        let bottom_within = |margin: u32| {
            (margin..width - margin).map(|column| 1 << (column * stride)).sum::<u64>()
        };
        let bottom = bottom_within(0);
        let centre =
            [(width - 1) / 2, (width + 1) / 4].map(|margin| bottom_within(margin) * first_column);
        let steps = if width < 4 { [1; 4] } else { [1, stride - 1, stride, stride + 1] };
        let key = variant_key([width.into(), height.into()], [7, 6]);
        Self {
            own: 0,
            occupied: 0,
            own_fours: 0,
            their_fours: 0,
            key,
            mirrored_key: key,
            bottom,
            cells: bottom * first_column,
            spare_bits: bottom << height,
            even_cells: bottom * (0xAAAA_AAAA_AAAA_AAAA >> (64 - height)),
            first_column,
            centre,
            plies: 0,
            size: width * height,
            width,
            stride,
            per_stride: 4096u32.div_ceil(stride),
            steps: steps.map(|step| step as u8),
            is_for_solving: false,
            processor: Processor::detect(),
            lost: false,
        }
    }

    /// This board, with extra knowledge switched on that pays off when a game is searched to its
    /// end.
    ///
    /// [`Threats`](super::Threats) then bounds a position's value by what a player can force by
    /// always replying in the same column, and [`ThreatsFirst`](super::ThreatsFirst) looks for the
    /// moves that lead there. Proven values stay the same. Values at a fixed depth may not.
    // A switch in the position, since a second evaluator would compile a second search.
    #[must_use]
    pub fn for_solving(self) -> Self {
        let offset = variant_key([1], [self.is_for_solving.into()]);
        let keys = (self.key.wrapping_add(offset), self.mirrored_key.wrapping_add(offset));
        Self { is_for_solving: true, key: keys.0, mirrored_key: keys.1, ..self }
    }

    /// The board after some columns have been played, such as `4453`. On a board of more than 9
    /// columns, separate them with spaces or commas.
    pub fn after(self, columns: &str) -> Result<Self, ParseError> {
        play_numbers(self, columns, "column", self.width as u8, "full")
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.stride - 1
    }

    /// The number of stones on the board.
    #[inline]
    pub fn stones(&self) -> u32 {
        self.plies
    }

    /// Whose stone is in a cell. Columns count from 1 at the left, and rows from 1 at the bottom.
    pub fn cell(&self, column: u32, row: u32) -> Option<Player> {
        let on_board = (1..=self.width).contains(&column) && (1..self.stride).contains(&row);
        let cell = if on_board { 1 << ((column - 1) * self.stride + row - 1) } else { 0 };
        (self.occupied & cell != 0)
            .then(|| if self.own & cell != 0 { self.turn() } else { self.turn().other() })
    }

    #[inline]
    pub(super) fn empty_cells(&self) -> u32 {
        self.size - self.plies
    }

    /// The lowest empty cell of every column that has one.
    #[inline]
    pub(super) fn playable(&self) -> u64 {
        self.occupied.wrapping_add(self.bottom) & self.cells
    }

    /// The cell on which a stone dropped into `column` lands.
    #[inline]
    pub(super) fn landing(&self, column: u8) -> u64 {
        self.playable() & (self.first_column << ((u32::from(column) - 1) * self.stride))
    }

    #[inline]
    pub(super) fn vacant(&self) -> u64 {
        self.cells ^ self.occupied
    }

    /// The cells of the column that holds the bit at `place`.
    #[inline]
    pub(super) fn column_of(&self, place: u32) -> u64 {
        self.first_column << (((place * self.per_stride) >> 12) * self.stride)
    }

    /// In each column, the lowest of `cells` and all below it; or the whole column if it has none.
    #[inline]
    pub(super) fn up_to(&self, cells: u64) -> u64 {
        let stops = cells | self.spare_bits;
        stops ^ (stops - self.bottom)
    }

    /// `cells`, with each column directly after the one before.
    #[cfg(feature = "learn")]
    #[inline]
    pub(super) fn without_spare_bits(&self, cells: u64) -> u64 {
        let packed = |width: u32, stride: u32| {
            let column = |column: u32| (cells & self.first_column << (column * stride)) >> column;
            (0..width).map(column).sum()
        };
        match (self.width, self.stride) {
            // The standard board gets its own copy, with constant shifts.
            (7, STANDARD_STRIDE) => packed(7, STANDARD_STRIDE),
            (width, stride) => packed(width, stride),
        }
    }

    /// Lists the columns of `cells`, which has at most one in each.
    #[inline(always)]
    pub(super) fn list_columns(&self, cells: u64, out: &mut MoveList<u8>) {
        out.extend(set_bits(cells).map(|cell| ((cell * self.per_stride) >> 12) as u8 + 1));
    }

    /// The cells that would complete a four with `stones`. Bits outside the board mean nothing.
    #[inline(always)]
    pub(super) fn fours(&self, stones: u64) -> u64 {
        // The standard height gets its own copy, with constant shifts.
        if self.stride == STANDARD_STRIDE {
            fours(stones, STANDARD_STRIDE)
        } else {
            self.fours_of_any_size(stones)
        }
    }

    #[inline(never)]
    fn fours_of_any_size(&self, stones: u64) -> u64 {
        if self.width < 4 { vertical_fours(stones) } else { fours(stones, self.stride) }
    }

    /// What the player to move adds to the key and to its mirror image by playing `stone`.
    #[inline]
    fn key_steps(&self, column: u8, stone: u64) -> (u64, u64) {
        let step = if self.turn() == Player::First { stone << 1 } else { stone };
        let columns_across = (self.width + 1).wrapping_sub(2 * u32::from(column));
        (step, step.rotate_left(columns_across.wrapping_mul(self.stride)))
    }
}

#[inline(always)]
fn vertical_fours(stones: u64) -> u64 {
    (stones << 1) & (stones << 2) & (stones << 3)
}

#[inline(always)]
fn fours(stones: u64, stride: u32) -> u64 {
    let along = |step: u32| {
        let (before, after) = (stones << step, stones >> step);
        let (two_before, two_after) = (before & (before << step), after & (after >> step));
        (two_before & (after | stones << (3 * step)))
            | (two_after & (before | stones >> (3 * step)))
    };
    vertical_fours(stones) | along(stride - 1) | along(stride) | along(stride + 1)
}

impl Default for ConnectFour {
    fn default() -> Self {
        Self::new()
    }
}

impl Position for ConnectFour {
    type Move = u8;
    type Undo = Undo;

    #[inline]
    fn turn(&self) -> Player {
        Player::after(self.plies as usize)
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.lost {
            Some(Outcome::Loss)
        } else {
            (self.plies == self.size).then_some(Outcome::Draw)
        }
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<u8>) {
        self.list_columns(self.playable(), out);
    }

    #[inline(always)]
    fn make(&mut self, &column: &u8) -> Undo {
        let stone = self.landing(column);
        let undo = Undo { stone, own_fours: self.own_fours, keys: (self.key, self.mirrored_key) };
        let (step, mirrored_step) = self.key_steps(column, stone);
        self.key = self.key.wrapping_add(step);
        self.mirrored_key = self.mirrored_key.wrapping_add(mirrored_step);
        self.lost = stone & self.own_fours != 0;
        self.own_fours = self.their_fours;
        self.their_fours = self.fours(self.own | stone);
        self.own ^= self.occupied;
        self.occupied |= stone;
        self.plies += 1;
        undo
    }

    #[inline(always)]
    fn unmake(&mut self, _: &u8, Undo { stone, own_fours, keys }: Undo) {
        self.plies -= 1;
        self.occupied ^= stone;
        self.own ^= self.occupied;
        self.their_fours = self.own_fours;
        self.own_fours = own_fours;
        self.lost = false;
        (self.key, self.mirrored_key) = keys;
    }
}

impl Keyed for ConnectFour {
    #[inline]
    fn key(&self) -> u64 {
        self.key
    }

    /// The key is shared with the mirror image, so an evaluator must score the two alike.
    #[inline]
    fn canonical_key(&self) -> u64 {
        self.key.min(self.mirrored_key)
    }

    #[inline]
    fn key_after(&self, &column: &u8) -> Option<u64> {
        let (step, mirrored_step) = self.key_steps(column, self.landing(column));
        Some(self.key.wrapping_add(step).min(self.mirrored_key.wrapping_add(mirrored_step)))
    }
}

impl IndexedMoves for ConnectFour {
    #[inline]
    fn move_index(&column: &u8) -> usize {
        column.into()
    }
}

impl FromStr for ConnectFour {
    type Err = ParseError;

    /// Reads the columns played on the standard board, such as `4453`.
    fn from_str(columns: &str) -> Result<Self, ParseError> {
        Self::new().after(columns)
    }
}

impl fmt::Display for ConnectFour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let room = if self.width > 9 { 3 } else { 2 };
        for row in (1..self.stride).rev() {
            for column in 1..=self.width {
                let mark = self.cell(column, row).map_or('.', |player| ['X', 'O'][player.index()]);
                write!(f, "{mark:>room$}")?;
            }
            writeln!(f)?;
        }
        (1..=self.width).try_for_each(|column| write!(f, "{column:>room$}"))
    }
}
