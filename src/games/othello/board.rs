//! The rules of Othello. Bit 0 is a1, bit 1 is b1, and bit 63 is h8.

use std::fmt;

use super::flips::flipped;
use super::last_squares::final_margin;
use super::lines::legal_squares;
use crate::games::{fold_key, set_bits};
use crate::lanes::{Lanes, Processor, with_lanes};
use crate::{IndexedMoves, Keyed, MoveList, Outcome, Player, Position};

/// A disc placed on a square, or a pass. It prints as `d3` or `pass`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u8);

impl Move {
    const PASS: Self = Self(64);

    /// The moves to `squares`, from a1 on.
    #[inline]
    fn to_each(squares: u64) -> impl Iterator<Item = Self> {
        set_bits(squares).map(|square| Self(square as u8))
    }

    /// The square as a bit, or none for a pass.
    #[inline]
    pub(super) fn disc(self) -> u64 {
        self.square().map_or(0, |square| 1 << square)
    }

    /// The square, from 0 for a1 and 1 for b1 to 63 for h8, or `None` for a pass.
    #[inline]
    pub fn square(self) -> Option<u8> {
        (self != Self::PASS).then_some(self.0)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.square() {
            Some(square) => write!(f, "{}{}", char::from(b'a' + square % 8), square / 8 + 1),
            None => f.write_str("pass"),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An Othello board. Black, drawn as X, is the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Othello {
    /// The discs of the player to move.
    pub(super) own: u64,
    pub(super) theirs: u64,
    /// Where the player to move may play.
    pub(super) legal: u64,
    /// The number of empty squares.
    pub(super) empty: u8,
    is_over: bool,
    turn: Player,
    pub(super) is_for_solving: bool,
    pub(super) processor: Processor,
}

impl Othello {
    /// The starting position.
    pub fn new() -> Self {
        Self::with_discs(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, Player::First)
    }

    #[inline]
    pub(super) fn with_discs(own: u64, theirs: u64, turn: Player) -> Self {
        let processor = Processor::detect();
        let mut board = Self {
            own,
            theirs,
            legal: 0,
            empty: 0,
            is_over: false,
            turn,
            is_for_solving: false,
            processor,
        };
        let unset = &mut board;
        with_lanes!(processor, |lanes| unset.set_discs(lanes, own, theirs));
        board
    }

    #[inline(always)]
    fn set_discs<L: Lanes>(&mut self, lanes: L, own: u64, theirs: u64) {
        (self.own, self.theirs, self.empty) = (own, theirs, (own | theirs).count_zeros() as u8);
        let (own, theirs) = (lanes.splat(own), lanes.splat(theirs));
        self.legal = legal_squares(own, theirs);
        self.is_over = self.legal == 0 && legal_squares(theirs, own) == 0;
    }

    /// The empty squares.
    #[inline]
    pub(super) fn vacant(&self) -> u64 {
        !(self.own | self.theirs)
    }

    /// Where the other player could play.
    #[inline]
    pub(super) fn their_legal(&self) -> u64 {
        with_lanes!(self.processor, |lanes| legal_squares(
            lanes.splat(self.theirs),
            lanes.splat(self.own)
        ))
    }

    /// This board, with extra knowledge switched on that pays off when a game is searched to its end.
    ///
    /// [`Mobility`](super::Mobility) then bounds the margin by the stable discs, which can never be flipped,
    /// and finds the exact value once seven or fewer squares are empty.
    /// [`FewestRepliesFirst`](super::FewestRepliesFirst) also weighs stable discs and parity: who gets the last
    /// move in each region. Proven values stay the same. Values at a fixed depth may not.
    #[must_use]
    pub fn for_solving(self) -> Self {
        Self { is_for_solving: true, ..self }
    }

    /// The discs that `mv` flips.
    #[inline(always)]
    pub(super) fn flips(&self, mv: Move) -> u64 {
        mv.square().map_or(0, |square| flipped(square.into(), self.own, self.theirs))
    }

    /// A player's discs, one bit for each [square](Move::square).
    pub fn discs(&self, player: Player) -> u64 {
        if player == self.turn { self.own } else { self.theirs }
    }

    /// The number of empty squares.
    #[inline]
    pub fn empty_squares(&self) -> u32 {
        self.empty.into()
    }

    /// The lead of the player to move if the game ended now. Empty squares go to the winner.
    #[inline]
    pub fn margin(&self) -> i32 {
        final_margin(self.own, self.theirs)
    }
}

impl Default for Othello {
    fn default() -> Self {
        Self::new()
    }
}

impl Position for Othello {
    type Move = Move;
    type Undo = Self;

    #[inline]
    fn turn(&self) -> Player {
        self.turn
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over.then(|| Outcome::from_points(self.own.count_ones(), self.theirs.count_ones()))
    }

    #[inline(always)]
    fn moves(&self, out: &mut MoveList<Move>) {
        if self.legal == 0 {
            out.push(Move::PASS);
        }
        out.extend(Move::to_each(self.legal));
    }

    #[inline(always)]
    fn make(&mut self, mv: &Move) -> Self {
        let (before, board, mv) = (*self, &mut *self, *mv);
        with_lanes!(before.processor, |lanes| {
            let flips = board.flips(mv);
            board.set_discs(lanes, board.theirs ^ flips, board.own | mv.disc() | flips);
        });
        self.turn = before.turn.other();
        before
    }

    #[inline]
    fn unmake(&mut self, _: &Move, before: Self) {
        // Copied as a whole, the board would be read in larger pieces than were just written, which stalls.
        (self.own, self.theirs, self.legal) = (before.own, before.theirs, before.legal);
        (self.empty, self.is_over, self.turn) = (before.empty, before.is_over, before.turn);
    }
}

impl Keyed for Othello {
    #[inline]
    fn key(&self) -> u64 {
        fold_key([self.own, self.theirs])
            ^ (self.turn.index() as u64 | u64::from(self.is_for_solving) << 1)
    }

    /// Given only on a board for solving, since only a solve has subtrees large enough to repay flipping the
    /// discs an extra time.
    #[inline]
    fn key_after(&self, mv: &Move) -> Option<u64> {
        self.is_for_solving.then(|| {
            let flips = self.flips(*mv);
            let (own, theirs) = (self.theirs ^ flips, self.own | flips | mv.disc());
            Self { own, theirs, turn: self.turn.other(), ..*self }.key()
        })
    }
}

impl IndexedMoves for Othello {
    #[inline]
    fn move_index(mv: &Move) -> usize {
        mv.0.into()
    }
}

impl fmt::Display for Othello {
    /// Marks the squares on which the player to move may play with `+`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (black, white) = (self.discs(Player::First), self.discs(Player::Second));
        let marks = [(black, 'X'), (white, 'O'), (self.legal, '+')];
        writeln!(f, "   a b c d e f g h")?;
        for row in 0..8 {
            write!(f, " {}", row + 1)?;
            for square in 8 * row..8 * row + 8 {
                let mark = marks.iter().find(|(bits, _)| bits >> square & 1 == 1);
                write!(f, " {}", mark.map_or('.', |mark| mark.1))?;
            }
            writeln!(f)?;
        }
        write!(f, "   X {}, O {}", black.count_ones(), white.count_ones())
    }
}
