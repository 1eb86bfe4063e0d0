//! The rules of a game: [`Position`], and the optional traits that unlock more of the search.

use std::fmt::Debug;
use std::hash::Hash;

use crate::move_list::MoveList;
pub use crate::player::{Outcome, Player};
use crate::repetitions::Repetitions;

/// A state of a two-player, zero-sum game without hidden information. A game with dice also
/// implements [`is_chance`](Self::is_chance), and is searched by [`Expectimax`](crate::Expectimax).
///
/// ```
/// use plyward::{Limits, MoveList, Outcome, Player, Position, Searcher, Value};
///
/// /// Take one to three stones. Whoever takes the last one wins.
/// struct Pile { stones: u32, turn: Player }
///
/// impl Position for Pile {
///     type Move = u32;
///     type Undo = ();
///
///     fn turn(&self) -> Player { self.turn }
///     fn outcome(&self) -> Option<Outcome> { (self.stones == 0).then_some(Outcome::Loss) }
///     fn moves(&self, out: &mut MoveList<u32>) { out.extend(1..=self.stones.min(3)) }
///     fn make(&mut self, take: &u32) { self.stones -= take; self.turn = self.turn.other() }
///     fn unmake(&mut self, take: &u32, _: ()) { self.stones += take; self.turn = self.turn.other() }
/// }
///
/// let mut pile = Pile { stones: 10, turn: Player::First };
/// let report = Searcher::new(|_: &Pile| 0).search(&mut pile, &Limits::new())?;
/// assert_eq!((report.best_move, report.value), (Some(2), Some(Value::Win(5))));
/// # Ok::<(), plyward::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game position",
    note = "implement `plyward::Position` for it: turn, outcome, moves, make and unmake"
)]
pub trait Position {
    /// A move. Its `Debug` text names it in errors, traces and [`play`](mod@crate::play). Orderers use its
    /// `Hash` to recognise the same move in another position.
    type Move: Clone + Eq + Hash + Debug;

    /// What [`unmake`](Self::unmake) needs: `()` if the move is enough. To keep a copy of the
    /// position instead, let [`copy_make!`](crate::copy_make) write this type, `make` and `unmake`.
    type Undo;

    /// The player to move. A player may move several times in a row.
    fn turn(&self) -> Player;

    /// How the game ended for the [player to move](Self::turn), or `None` if it is not over.
    fn outcome(&self) -> Option<Outcome>;

    /// Adds the legal moves to the empty list `out`, in the same order every time.
    ///
    /// This is called only if the game is not over, and must add at least one move. A pass counts as a
    /// move.
    fn moves(&self, out: &mut MoveList<Self::Move>);

    /// Plays a legal move.
    fn make(&mut self, mv: &Self::Move) -> Self::Undo;

    /// Takes back the latest move, given what [`make`](Self::make) returned for it.
    fn unmake(&mut self, mv: &Self::Move, undo: Self::Undo);

    /// Whether chance moves next, as when a die is to be rolled. This is called only if the game is not
    /// over.
    ///
    /// At such a *chance node*, [`moves`](Self::moves) lists the roll's outcomes and [`make`](Self::make)
    /// plays one. [`turn`](Self::turn) names the player who rolls, and the node's value is from that
    /// player's point of view. An outcome may keep the turn, pass it, or lead to another roll.
    #[inline]
    fn is_chance(&self) -> bool {
        false
    }

    /// The probability of one outcome of a chance node. A node's probabilities must add up to 1.
    ///
    /// By default all outcomes are equally likely. The default counts them on every call, so returning the
    /// number directly is faster.
    fn probability(&self, outcome: &Self::Move) -> f64 {
        let _ = outcome;
        let mut outcomes = MoveList::new();
        self.moves(&mut outcomes);
        1.0 / outcomes.len() as f64
    }

    /// Whether any series of legal moves could still let `player` win. If not, the game is drawn when the
    /// opponent runs out of time. The search never calls this.
    fn can_win(&self, player: Player) -> bool {
        let _ = player;
        true
    }

    /// The game's history, if a repetition can end the game. The search then avoids reusing a result that
    /// depends on the path by which a position was reached.
    #[inline]
    fn repetitions(&self) -> Option<&Repetitions> {
        None
    }

    /// Drops the game's history with [`Repetitions::forget`], as if the game began at this position. Only
    /// [retrograde analysis](crate::retrograde) calls this, and only for a game that has repetitions.
    #[inline]
    fn forget_past(&mut self) {}
}

/// Writes `Undo`, `make` and `unmake` inside `impl Position`, for a game that can be cloned and can
/// play a move. A move is then taken back by restoring a copy.
///
/// The macro takes a function or a closure of `&mut Self` and `&Self::Move` that plays the move in place.
/// If your game returns the next position instead, write `|position, mv| *position = position.after(mv)`.
///
/// ```
/// use plyward::{Limits, MoveList, Outcome, Player, Position, Searcher, Value};
///
/// #[derive(Clone)]
/// struct Pile { stones: u32, turn: Player }
///
/// impl Pile {
///     fn play(&mut self, take: u32) { self.stones -= take; self.turn = self.turn.other() }
/// }
///
/// impl Position for Pile {
///     type Move = u32;
///
///     fn turn(&self) -> Player { self.turn }
///     fn outcome(&self) -> Option<Outcome> { (self.stones == 0).then_some(Outcome::Loss) }
///     fn moves(&self, out: &mut MoveList<u32>) { out.extend(1..=self.stones.min(3)) }
///     plyward::copy_make!(|pile, &take| pile.play(take));
/// }
///
/// let mut pile = Pile { stones: 10, turn: Player::First };
/// let report = Searcher::new(|_: &Pile| 0).search(&mut pile, &Limits::new())?;
/// assert_eq!((report.best_move, report.value, pile.stones), (Some(2), Some(Value::Win(5)), 10));
/// # Ok::<(), plyward::Error>(())
/// ```
#[macro_export]
macro_rules! copy_make {
    ($play:expr $(,)?) => {
        type Undo = Self;

        #[inline]
        fn make(&mut self, mv: &Self::Move) -> Self {
            // The type gives a closure its arguments' types, and refuses one whose result would be lost.
            let play: fn(&mut Self, &Self::Move) = $play;
            let before = <Self as ::core::clone::Clone>::clone(self);
            play(self, mv);
            before
        }

        #[inline]
        fn unmake(&mut self, _: &Self::Move, before: Self) {
            *self = before;
        }
    };
}

/// The result for the player to move, whose clock has run out.
pub(crate) fn outcome_on_time(position: &impl Position) -> Outcome {
    if position.can_win(position.turn().other()) { Outcome::Loss } else { Outcome::Draw }
}

/// The legal moves of a position: none if the game is over.
pub fn legal_moves<P: Position>(position: &P) -> Vec<P::Move> {
    let mut moves = MoveList::new();
    if position.outcome().is_none() {
        position.moves(&mut moves);
    }
    moves.to_vec()
}

/// A position with a 64-bit key, which unlocks the transposition table and threads.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no key, which a transposition table needs",
    note = "implement `plyward::Keyed` for it; `plyward::key_of(self)` makes a key from `Hash`"
)]
pub trait Keyed: Position {
    /// A hash of the position. It must differ between different positions, even if they differ only in the
    /// player to move or in the variant of the rules.
    ///
    /// The table remixes keys, so small or regular numbers work as well as random ones. Equal keys are
    /// taken to mean equal positions: if the game's history can change the result, the key must include
    /// that history, unless [`repetitions`](Position::repetitions) covers it.
    fn key(&self) -> u64;

    /// The key under which the transposition table stores this position, by default [`key`](Self::key).
    ///
    /// Positions may share this key if they have the same value for the player to move at every depth, as
    /// mirror images do under a symmetric evaluator.
    #[inline]
    fn canonical_key(&self) -> u64 {
        self.key()
    }

    /// The [`canonical_key`](Self::canonical_key) after `mv`, if that is cheap to compute.
    ///
    /// The search then prefetches the children's table entries while it orders the moves. This changes
    /// speed only.
    #[inline]
    fn key_after(&self, mv: &Self::Move) -> Option<u64> {
        let _ = mv;
        None
    }
}

/// The methods of [`Keyed`], for code that also serves games without them.
pub(crate) struct KeyMethods<P: Position> {
    pub key: fn(&P) -> u64,
    pub canonical: fn(&P) -> u64,
    pub after: fn(&P, &P::Move) -> Option<u64>,
}

// Deriving these would ask for a game that is `Copy`.
impl<P: Position> Copy for KeyMethods<P> {}

impl<P: Position> Clone for KeyMethods<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Keyed> KeyMethods<P> {
    pub const OF_GAME: Self =
        Self { key: P::key, canonical: P::canonical_key, after: P::key_after };
}

/// A position whose moves have small numbers, for [`Auto::indexed`](crate::order::Auto::indexed). Using an
/// index is a little faster than hashing a large move.
#[diagnostic::on_unimplemented(
    message = "the moves of `{Self}` have no index, which this orderer needs",
    note = "implement `plyward::IndexedMoves` for it"
)]
pub trait IndexedMoves: Position {
    /// A move's index, which is the same in any position, such as `64 * from + to`.
    ///
    /// Indices are taken modulo 65,536. Moves that share an index also share what `Auto` learns.
    fn move_index(mv: &Self::Move) -> usize
    where
        Self: Sized;
}

/// A position in which a player can pass the turn, which unlocks null-move pruning.
#[diagnostic::on_unimplemented(
    message = "`{Self}` offers no null move",
    note = "implement `plyward::NullMove` for it, or leave out `.null_move()`"
)]
pub trait NullMove: Position {
    /// A move, never listed as legal, for which [`make`](Position::make) only passes the turn.
    ///
    /// Return `None` where passing is impossible, or may be better than any legal move.
    fn null_move(&self) -> Option<Self::Move>;
}

/// A position whose moves are expensive to generate, which unlocks
/// [`Searcher::staged`](crate::Searcher::staged).
///
/// Implement [`encode`](Self::encode) and [`decode`](Self::decode) to have the transposition table's move
/// tried before any moves are generated. Implement [`outcome_given`](Self::outcome_given) if the game ends
/// when a player has no move. [`check::staged_moves`](crate::check::staged_moves) tests all three.
#[diagnostic::on_unimplemented(
    message = "the moves of `{Self}` cannot be generated in stages",
    note = "implement `plyward::StagedMoves` for it, or leave out `.staged()`"
)]
pub trait StagedMoves: Position {
    /// A code below 2,047 that identifies a legal move within this position. The transposition table stores
    /// the code instead of the move, and stores no move if the code is out of range.
    #[inline]
    fn encode(&self, mv: &Self::Move) -> Option<u16> {
        let _ = mv;
        None
    }

    /// The legal move that has this code, or `None` if there is none. Any `code` may be passed.
    #[inline]
    fn decode(&self, code: u16) -> Option<Self::Move> {
        let _ = code;
        None
    }

    /// The game's [`outcome`](Position::outcome), calling `has_move` wherever `outcome` would generate the
    /// moves to see whether there are any. The search answers `has_move` from its table, or generates the
    /// moves and keeps them.
    ///
    /// [`moves`](Position::moves) and [`relevant_moves`](crate::Evaluator::relevant_moves) must then add
    /// nothing if there is no legal move.
    #[inline]
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        let _ = has_move;
        self.outcome()
    }
}
