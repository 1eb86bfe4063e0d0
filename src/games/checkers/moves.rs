//! How the pieces move.
//!
//! Square 1 is bit 0, and one bit is left unused after every eight squares. A diagonal step is then
//! a shift by 4 or 5 from any square, and a step over the edge lands on no square.

use crate::games::set_bits;
use crate::{MoveList, Player};

pub(super) const SQUARES: u64 = 0xFF | 0xFF << 9 | 0xFF << 18 | 0xFF << 27;
/// Each player's first row, on which the other's men are crowned.
pub(super) const BACK_ROWS: [u64; 2] = [0xF, 0xF << 31];
/// The four directions, as rotations to the left. Black's men go the first two ways.
const STEPS: [u32; 4] = [4, 5, 64 - 5, 64 - 4];

/// The bit of a square from 1 to 32.
pub(super) const fn bit_of(square: u8) -> u64 {
    1 << (square - 1 + (square - 1) / 8)
}

/// The square, from 1 to 32, of the bit at `place`.
pub(super) const fn square_at(place: u8) -> u8 {
    place - place / 9 + 1
}

/// A step, or a whole series of jumps. It prints as `11-15` or `9x18x27`.
///
/// Two routes that take the same pieces are different moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// No piece on the edge can be jumped, so 32 bits are enough.
    pub(super) captured: u32,
    /// The direction of each jump, in two bits. The ninth is the last possible, and `to` tells it.
    route: u16,
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Move {
    /// The squares that the piece visits, in order, from 1 to 32.
    ///
    /// ```
    /// use plyward::games::checkers::Checkers;
    ///
    /// let game: Checkers = "B:W14,23:B9".parse()?;
    /// assert!(game.parse_move("9x27").unwrap().squares().eq([9, 18, 27]));
    /// # Ok::<(), plyward::games::ParseError>(())
    /// ```
    pub fn squares(self) -> impl Iterator<Item = u8> {
        let stops = self.captured.count_ones().saturating_sub(1);
        let between = (0..stops).scan(self.from, move |place, jump| {
            let step = STEPS[usize::from(self.route >> (2 * jump) & 3)];
            *place = ((u32::from(*place) + 2 * step) % 64) as u8;
            Some(*place)
        });
        [self.from].into_iter().chain(between).chain([self.to]).map(square_at)
    }
}

/// The pieces, as the player to move sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub own: u64,
    pub theirs: u64,
    pub kings: u64,
    pub turn: Player,
}

impl Board {
    #[inline]
    pub fn pieces(&self, player: Player) -> u64 {
        if player == self.turn { self.own } else { self.theirs }
    }

    #[inline]
    fn empty(&self) -> u64 {
        SQUARES & !(self.own | self.theirs)
    }

    /// The mover's pieces that may go in each direction.
    #[inline]
    fn movers(&self) -> [u64; 4] {
        let (all, kings) = (self.own, self.own & self.kings);
        if self.turn == Player::First { [all, all, kings, kings] } else { [kings, kings, all, all] }
    }

    /// The mover's pieces that have a capture.
    #[inline]
    pub fn jumpers(&self) -> u64 {
        let empty = self.empty();
        self.movers().into_iter().zip(STEPS).fold(0, |jumpers, (movers, step)| {
            jumpers | movers & (empty.rotate_right(step) & self.theirs).rotate_right(step)
        })
    }

    #[inline]
    pub fn can_move(&self) -> bool {
        let reached = self.movers().into_iter().zip(STEPS);
        let reached = reached.fold(0, |reached, (movers, step)| reached | movers.rotate_left(step));
        reached & self.empty() != 0 || self.jumpers() != 0
    }

    #[inline]
    pub fn list_steps(&self, out: &mut MoveList<Move>) {
        for (movers, step) in self.movers().into_iter().zip(STEPS) {
            out.extend(set_bits(movers & self.empty().rotate_right(step)).map(|from| Move {
                captured: 0,
                route: 0,
                from: from as u8,
                to: ((from + step) % 64) as u8,
            }));
        }
    }

    /// Lists the captures of the pieces in `jumpers`, all of which must have one.
    pub fn list_captures(&self, jumpers: u64, out: &mut MoveList<Move>) {
        for from in set_bits(jumpers) {
            let start = Move { captured: 0, route: 0, from: from as u8, to: from as u8 };
            // A man goes forwards only, so its move ends on the row where it is crowned.
            let directions = match (self.kings >> from & 1 == 1, self.turn) {
                (true, _) => (0, 4),
                (false, Player::First) => (0, 2),
                (false, Player::Second) => (2, 4),
            };
            self.jump_on(start, directions, out);
        }
    }

    /// Lists every way to finish the capture that `mv` begins.
    fn jump_on(&self, mv: Move, directions: (usize, usize), out: &mut MoveList<Move>) {
        // A king may come round to the square that it left, but jumps no piece twice.
        let (empty, victims) = (self.empty() | 1 << mv.from, self.theirs & !u64::from(mv.captured));
        let listed = out.len();
        for (direction, &step) in STEPS.iter().enumerate().take(directions.1).skip(directions.0) {
            let victim = (1u64 << mv.to).rotate_left(step) & victims;
            let landing = victim.rotate_left(step) & empty;
            if landing != 0 {
                let longer = Move {
                    captured: mv.captured | victim as u32,
                    route: mv.route | (direction << (2 * mv.captured.count_ones())) as u16,
                    from: mv.from,
                    to: landing.trailing_zeros() as u8,
                };
                self.jump_on(longer, directions, out);
            }
        }
        if out.len() == listed {
            out.push(mv);
        }
    }

    #[inline]
    pub fn is_king(&self, place: u8) -> bool {
        self.kings >> place & 1 == 1
    }

    #[inline]
    pub fn crowns(&self, mv: &Move) -> bool {
        !self.is_king(mv.from) && BACK_ROWS[self.turn.other().index()] >> mv.to & 1 == 1
    }

    #[inline]
    pub fn after(&self, mv: &Move) -> Self {
        let (from, to, captured) = (1 << mv.from, 1 << mv.to, u64::from(mv.captured));
        let king = if self.is_king(mv.from) || self.crowns(mv) { to } else { 0 };
        Self {
            own: self.theirs & !captured,
            theirs: self.own & !from | to,
            kings: self.kings & !(from | captured) | king,
            turn: self.turn.other(),
        }
    }
}
