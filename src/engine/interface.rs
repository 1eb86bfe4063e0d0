//! The [`Engine`] trait.

use super::limits::Limits;
use super::report::Report;
use crate::error::Error;
use crate::game::Position;
use crate::score::Score;

/// Anything that chooses a move within limits. A [`Searcher`](crate::Searcher) is one.
///
/// [`Play::run`](crate::play::Play::run) and [`Comparison::contender`](crate::lab::Comparison::contender)
/// take any engine. A boxed one keeps a searcher in a struct without naming its parts:
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::{Engine, Limits, Searcher, order::TableMove};
///
/// struct Opponent {
///     engine: Box<dyn Engine<TicTacToe, Score = i32>>,
/// }
///
/// let searcher = Searcher::new(Lines::new()).orderer(TableMove::new()).table(1 << 20)?;
/// let mut opponent = Opponent { engine: Box::new(searcher) };
/// let report = opponent.engine.search(&mut "XX.OO....".parse()?, &Limits::new())?;
/// assert_eq!(report.best_move, Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An engine of your own starts its report from [`Report::unsearched`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an engine for `{P}`",
    note = "use a `plyward::Searcher`, or implement `plyward::Engine<{P}>`"
)]
pub trait Engine<P: Position> {
    /// The type of the scores in its reports.
    type Score: Score;

    /// Finds the best move within the limits. The position is left as it was.
    ///
    /// # Errors
    /// If the engine's settings contradict each other, or the game breaks a rule: see [`Error`].
    fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, Self::Score>, Error>;

    /// Forgets all that earlier searches taught it.
    fn clear(&mut self);

    /// A comparison is about to run the trial with this number. An engine that draws random numbers
    /// should draw other ones in each, or its luck would look like skill.
    fn trial_start(&mut self, trial: u64) {
        let _ = trial;
    }

    /// Shows `visit` each number that a [`Tuner`](crate::lab::Tuner) may change: for a searcher,
    /// [its orderer's](crate::MoveOrderer::for_each_weight).
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        let _ = visit;
    }

    /// Whether it finds minimax's value at its depth limit. A comparison demands that all exact
    /// engines agree, and flags the others.
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether a search does all its work on the calling thread. The laboratory then times it by that
    /// thread's processor time, which other programs disturb far less than the time that passes.
    fn runs_on_one_thread(&self) -> bool {
        false
    }
}

macro_rules! boxed {
    ($($bound:ident)*) => {
        impl<P: Position, S: Score> Engine<P> for Box<dyn Engine<P, Score = S> $(+ $bound)* + '_> {
            type Score = S;

            fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, S>, Error> {
                (**self).search(position, limits)
            }
            fn clear(&mut self) {
                (**self).clear();
            }
            fn trial_start(&mut self, trial: u64) {
                (**self).trial_start(trial);
            }
            fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
                (**self).for_each_weight(visit);
            }
            fn is_exact(&self) -> bool {
                (**self).is_exact()
            }
            fn runs_on_one_thread(&self) -> bool {
                (**self).runs_on_one_thread()
            }
        }
    };
}

boxed!();
boxed!(Send);
boxed!(Sync);
boxed!(Send Sync);
