//! The orderers that learn nothing: each is a call or two on [`Candidates`].

use std::fmt;

use super::{Candidates, MoveOrderer, Priority};
use crate::game::Position;

/// Defines a public type without fields, leaving room to give it some later. With a closure after
/// its name, the type is an orderer for any game, and with `only_promotes` after that it says so.
macro_rules! stateless {
    ($(#[$doc:meta])* $name:ident $(, |$moves:pat_param| $order:block $(, $only_promotes:ident)?)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        #[non_exhaustive]
        pub struct $name;

        impl $name {
            #[doc = concat!("Creates a `", stringify!($name), "`, which has no settings.")]
            pub const fn new() -> Self {
                Self
            }
        }

        $(impl<P: Position> MoveOrderer<P> for $name {
            #[inline]
            fn order(&mut self, $moves: &mut Candidates<'_, P>) $order

            $(#[inline]
            fn $only_promotes(&self, _depth: u16) -> bool {
                true
            })?
        })?
    };
}

pub(crate) use stateless;

stateless!(
    /// Leaves the moves as the game generates them: the baseline.
    Unordered,
    |_| {},
    only_promotes
);

stateless!(
    /// Tries the moves from the last to the first, as exercises on alpha-beta often ask.
    RightToLeft,
    |moves| { moves.reverse() }
);

stateless!(
    /// Tries first the move that the transposition table remembers. It needs a table to do anything.
    TableMove,
    |moves| {
        if let Some(mv) = moves.node().table_move() {
            moves.promote(mv);
        }
    },
    only_promotes
);

stateless!(
    /// Enhanced transposition cutoffs: tries first a move whose table entry already reaches β, which causes an
    /// immediate cutoff. This orderer peeks at every move, so it usually goes in a
    /// [`FromDepth`](super::FromDepth).
    TableCutoff,
    |moves| {
        let mut found = None;
        moves.peek(|mv, peek| {
            if peek.cuts_off && found.is_none() {
                found = Some(mv.clone());
            }
        });
        if let Some(mv) = found {
            moves.promote(&mv);
        }
    }
);

stateless!(
    /// Ranks moves by the evaluations of the positions that they lead to.
    Static,
    |moves| { moves.rank_by_evaluation() }
);

stateless!(
    /// An oracle, to compare other orderers with: puts the truly best move first. Its own work is left out of
    /// the counts.
    Perfect,
    |moves| { moves.rank_by_true_value() }
);

stateless!(
    /// An oracle, to compare other orderers with: puts the truly worst move first. Its own work is left out of
    /// the counts.
    Worst,
    |moves| {
        // Reversing twice keeps equally good moves in their order.
        moves.reverse();
        moves.rank_by_true_value();
        moves.reverse();
    }
);

/// The orderer that [`from_fn`] returns.
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

/// An orderer that ranks moves by `priority(position, move)`, highest first.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
/// use plyward::{Searcher, order};
///
/// let odd_cells_first = order::from_fn(|_: &TicTacToe, cell| cell % 2);
/// let searcher = Searcher::new(|_: &TicTacToe| 0).orderer(odd_cells_first);
/// ```
pub fn from_fn<P: Position, K: Priority, F: FnMut(&P, &P::Move) -> K>(priority: F) -> FromFn<F> {
    FromFn(priority)
}

impl<P: Position, K: Priority, F: FnMut(&P, &P::Move) -> K> MoveOrderer<P> for FromFn<F> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        moves.rank_by(&mut self.0);
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}
