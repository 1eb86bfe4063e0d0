//! What a player can force by always replying in the same column: Allis's claimeven, and the odd
//! threat that hands it to the other player.
//!
//! A threat is an empty cell that would complete a four.

use super::board::ConnectFour;
use super::lines::Lines;
use crate::games::set_bits;
use crate::lanes::{Lanes, with_lanes};

/// The most that the player to move can get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ceiling {
    /// A loss after this many plies.
    Loss(u16),
    Draw,
    Win,
}

/// A position, seen by the player to move in it.
pub(super) struct Zugzwang<'a, L> {
    /// A board of the same size.
    board: &'a ConnectFour,
    lines: Lines<L>,
    own: u64,
    theirs: u64,
    playable: u64,
    their_threats: u64,
}

impl ConnectFour {
    #[inline(always)]
    pub(super) fn ceiling(&self) -> Ceiling {
        let their_threats = self.their_fours & self.vacant();
        if self.empty_cells() % 2 == 1 && their_threats & !self.even_cells == 0 {
            return Ceiling::Win;
        }
        with_lanes!(self.processor, |lanes| {
            let (lines, playable) = (Lines::of(self, lanes), self.playable());
            let (own, theirs) = (self.own, self.own ^ self.occupied);
            Zugzwang { board: self, lines, own, theirs, playable, their_threats }.ceiling()
        })
    }
}

impl<'a, L: Lanes> Zugzwang<'a, L> {
    /// The position after a move to `stone`, which leaves its player with `threats`.
    #[inline(always)]
    pub fn after(board: &'a ConnectFour, lines: Lines<L>, stone: u64, threats: u64) -> Self {
        let (own, theirs) = (board.own ^ board.occupied, board.own | stone);
        let playable = board.playable() ^ stone | stone << 1 & board.cells;
        Self { board, lines, own, theirs, playable, their_threats: threats }
    }

    #[inline(always)]
    pub fn ceiling(&self) -> Ceiling {
        let Self { board, .. } = self;
        let vacant = board.cells ^ self.own ^ self.theirs;
        if vacant.count_ones().is_multiple_of(2) {
            return self.following(vacant, board.even_cells);
        }
        // With an odd number of cells left, the opponent runs out of replies, unless a threat takes
        // an odd number out of play: those above it.
        let mut ceiling = Ceiling::Win;
        for threat in set_bits(self.their_threats & !board.even_cells & !self.playable) {
            let column = board.column_of(threat);
            let in_play = vacant & board.up_to(1 << threat);
            ceiling = ceiling.min(self.following(in_play, board.even_cells ^ column));
        }
        ceiling
    }

    /// Pairs off the cells `in_play`, of which there is an even number: each of `replies` with the
    /// cell below it, or if it is playable already, with another that is. The opponent answers every
    /// move with its partner, and so claims the upper cell of each pair in a column.
    #[inline(always)]
    fn following(&self, in_play: u64, replies: u64) -> Ceiling {
        let claimed = in_play & replies & !self.playable;
        // Nothing above a claimed threat is ever played.
        let in_play = in_play & self.board.up_to(self.their_threats & claimed);
        let claimed = claimed & in_play;
        if self.lines.within(self.own | (in_play ^ claimed)).union() != 0 {
            Ceiling::Win
        } else if self.lines.within(self.theirs | claimed).union() == 0 {
            Ceiling::Draw
        } else {
            // The first threat to be reached ends the game, and leaves the others' pairs empty.
            let unplayed = 2 * (self.their_threats & claimed).count_ones().saturating_sub(1);
            Ceiling::Loss((in_play.count_ones() - unplayed) as u16)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Processor;
    use crate::{Position, key_of, legal_moves};

    #[test]
    fn a_moves_ceiling_is_that_of_the_board_after_it_on_any_processor() {
        for seed in 0..600 {
            let (width, height) = [(7, 6), (8, 7), (6, 5), (4, 15), (3, 9), (16, 3)][seed % 6];
            let mut board = ConnectFour::with_size(width, height).unwrap();
            while board.outcome().is_none() {
                let (before, moves) = (board, legal_moves(&board));
                let column = moves[key_of(&(seed, board.own)) as usize % moves.len()];
                let stone = board.landing(column);
                board.make(&column);
                for processor in [Processor::detect(), Processor::PORTABLE] {
                    let predicted = with_lanes!(processor, |lanes| {
                        let lines = Lines::of(&before, lanes);
                        let threats = lines.fours(before.own | stone) & board.vacant();
                        (threats, Zugzwang::after(&before, lines, stone, threats).ceiling())
                    });
                    let found = (board.their_fours & board.vacant(), board.ceiling());
                    assert_eq!(predicted, found, "\n{board}");
                }
            }
        }
    }
}
