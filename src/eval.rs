//! What positions are worth: the [`Evaluator`] trait and its optional hooks.

use num_traits::Zero;

use crate::game::{Outcome, Position};
use crate::move_list::MoveList;
use crate::number::Number;
use crate::rank::{Rank, Span, Window};
use crate::score::{Score, Value};

/// Says what a position is worth to the player to move.
///
/// Any closure `|position: &MyGame| score` is an evaluator. Implement the trait to use its other
/// methods, all of which are optional.
///
/// ```
/// use plyward::games::tictactoe::TicTacToe;
/// use plyward::{Evaluator, Limits, Outcome, Searcher, Value};
///
/// /// Scores an ending as +1, 0 or -1, however long it takes.
/// struct Points;
///
/// impl Evaluator<TicTacToe> for Points {
///     type Score = i32;
///     fn evaluate(&mut self, _: &TicTacToe) -> i32 { 0 }
///     fn terminal(&mut self, _: &TicTacToe, outcome: Outcome) -> Value<i32> {
///         Value::Score(match outcome { Outcome::Win => 1, Outcome::Draw => 0, Outcome::Loss => -1 })
///     }
/// }
///
/// let report = Searcher::new(Points).search(&mut "XO.......".parse()?, &Limits::new())?;
/// assert_eq!(report.value, Some(Value::Score(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an evaluator for `{P}`",
    note = "use a closure with its argument type written out, `|position: &{P}| 0`, or implement `plyward::Evaluator<{P}>`"
)]
pub trait Evaluator<P: Position> {
    /// The type of the scores.
    type Score: Score;

    /// Estimates an unfinished position. Higher is better for the player to move.
    fn evaluate(&mut self, position: &P) -> Self::Score;

    /// Values a finished game. Return a [`Value::Score`] to play for the largest margin.
    #[inline]
    fn terminal(&mut self, position: &P, outcome: Outcome) -> Value<Self::Score> {
        let _ = position;
        match outcome {
            Outcome::Loss => Value::Loss(0),
            Outcome::Draw => Value::Score(Self::Score::zero()),
            Outcome::Win => Value::Win(0),
        }
    }

    /// Proven bounds on the value of an unfinished position under perfect play.
    ///
    /// The search clamps the position's value to these bounds at every depth, and skips the position
    /// when they cause a cutoff or fix its value. The root's value is never raised to the lower bound,
    /// because it must be the value of a move.
    #[inline]
    fn bounds(&mut self, position: &P) -> Bounds<Self::Score> {
        let _ = position;
        Bounds::unknown()
    }

    /// Like [`bounds`](Self::bounds), given the node's α and β as the ends of `window`.
    ///
    /// Implement both methods if finding the bounds takes a search of your own, which a window speeds
    /// up. If `bounds` would lie wholly at or beyond one end of the window, this may return wider
    /// bounds that also do. Otherwise the two methods must agree.
    #[inline(always)]
    fn bounds_within(&mut self, position: &P, window: Bounds<Self::Score>) -> Bounds<Self::Score> {
        let _ = window;
        self.bounds(position)
    }

    /// Adds the moves that are worth searching to `out`: by default all legal moves.
    ///
    /// A move may be left out if, at every depth, it is no better than a move that is kept.
    /// [Multi-PV](crate::Settings::multi_pv) still searches such a move at the root, to find its value.
    #[inline]
    fn relevant_moves(&mut self, position: &P, out: &mut MoveList<P::Move>) {
        position.moves(out);
    }

    /// Whether so little of the game is left that the table and the orderer would cost more than they
    /// save. The search then skips both, and tries the [relevant moves](Self::relevant_moves) in the
    /// order given. This endgame fast path changes speed and node counts, but never an exact value.
    #[inline]
    fn is_near_end(&mut self, position: &P) -> bool {
        let _ = position;
        false
    }

    /// How to value a position at the depth limit. Anything but [`Horizon::Quiet`] turns on
    /// quiescence search, which follows [`noisy_moves`](Self::noisy_moves).
    #[inline]
    fn horizon(&mut self, position: &P) -> Horizon {
        let _ = position;
        Horizon::Quiet
    }

    /// Adds to `out` the moves to follow beyond the depth limit, such as captures. They are tried in
    /// the order given, so put the most promising first.
    ///
    /// This is called only where [`horizon`](Self::horizon) is not `Quiet`, so implement both.
    #[inline]
    fn noisy_moves(&mut self, position: &P, out: &mut MoveList<P::Move>) {
        let _ = (position, out);
    }

    /// For an incremental evaluator: a search starts from `position`.
    #[inline]
    fn set_root(&mut self, position: &P) {
        let _ = position;
    }

    /// For an incremental evaluator: `mv` is about to be made in `position`.
    #[inline]
    fn push(&mut self, position: &P, mv: &P::Move) {
        let _ = (position, mv);
    }

    /// For an incremental evaluator: `mv` has been taken back, giving `position` again.
    #[inline]
    fn pop(&mut self, position: &P, mv: &P::Move) {
        let _ = (position, mv);
    }
}

impl<P: Position, S: Score, F: FnMut(&P) -> S> Evaluator<P> for F {
    type Score = S;

    #[inline]
    fn evaluate(&mut self, position: &P) -> S {
        self(position)
    }
}

/// Inside `impl Evaluator<P>`: passes each method that has no score in it on to an inner evaluator.
macro_rules! forward_unscored {
    ($this:ident => $inner:expr) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn relevant_moves(&mut $this, position: &P, out: &mut $crate::MoveList<P::Move>) {
            $inner.relevant_moves(position, out);
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn is_near_end(&mut $this, position: &P) -> bool {
            $inner.is_near_end(position)
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn horizon(&mut $this, position: &P) -> $crate::Horizon {
            $inner.horizon(position)
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn noisy_moves(&mut $this, position: &P, out: &mut $crate::MoveList<P::Move>) {
            $inner.noisy_moves(position, out);
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn set_root(&mut $this, position: &P) {
            $inner.set_root(position);
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn push(&mut $this, position: &P, mv: &P::Move) {
            $inner.push(position, mv);
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn pop(&mut $this, position: &P, mv: &P::Move) {
            $inner.pop(position, mv);
        }
    };
}

pub(crate) use forward_unscored;

/// What an ending is worth relative to learned estimates.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EndingScale {
    /// What the game's own evaluator says.
    Own,
    /// A win or a loss, whatever points that evaluator gives.
    #[cfg_attr(not(feature = "learn"), expect(dead_code))]
    PlainWins,
}

impl EndingScale {
    #[inline(always)]
    pub fn terminal<P: Position, E: Evaluator<P>>(
        self,
        own: &mut E,
        position: &P,
        outcome: Outcome,
    ) -> Value<E::Score> {
        match (self, outcome) {
            (Self::Own, _) => own.terminal(position, outcome),
            (Self::PlainWins, Outcome::Win) => Value::Win(0),
            (Self::PlainWins, Outcome::Loss) => Value::Loss(0),
            (Self::PlainWins, Outcome::Draw) => Value::Score(num_traits::zero()),
        }
    }

    #[inline(always)]
    pub fn bounds<P: Position, E: Evaluator<P>>(
        self,
        own: &mut E,
        position: &P,
    ) -> Bounds<E::Score> {
        self.on_this_scale(own.bounds(position))
    }

    /// What holds of the game's own `bounds` on this scale.
    #[inline(always)]
    pub fn on_this_scale<S: Score>(self, bounds: Bounds<S>) -> Bounds<S> {
        if self == Self::Own { bounds } else { Bounds { span: Span::full(), ..bounds } }
    }
}

// A box of just any evaluator would clash with the closures above, so each kind is listed.
macro_rules! boxed {
    ($($bound:ident)*) => {
        impl<P: Position, S: Score> Evaluator<P> for Box<dyn Evaluator<P, Score = S> $(+ $bound)* + '_> {
            type Score = S;

            fn evaluate(&mut self, position: &P) -> S {
                (**self).evaluate(position)
            }
            fn terminal(&mut self, position: &P, outcome: Outcome) -> Value<S> {
                (**self).terminal(position, outcome)
            }
            fn bounds(&mut self, position: &P) -> Bounds<S> {
                (**self).bounds(position)
            }
            fn bounds_within(&mut self, position: &P, window: Bounds<S>) -> Bounds<S> {
                (**self).bounds_within(position, window)
            }
            forward_unscored!(self => (**self));
        }
    };
}

boxed!();
boxed!(Send);
boxed!(Sync);
boxed!(Send Sync);

/// An evaluator without its types, for the engines that work in floats whatever the scores are.
pub(crate) type FloatEvaluator<P> = Box<dyn Evaluator<P, Score = f64>>;

/// Gives an evaluator's scores as floats.
pub(crate) struct InFloats<E>(pub E);

impl<P: Position, E: Evaluator<P>> Evaluator<P> for InFloats<E> {
    type Score = f64;

    fn evaluate(&mut self, position: &P) -> f64 {
        to_float(self.0.evaluate(position))
    }
    fn terminal(&mut self, position: &P, outcome: Outcome) -> Value<f64> {
        self.0.terminal(position, outcome).map(to_float)
    }
    fn bounds(&mut self, position: &P) -> Bounds<f64> {
        self.0.bounds(position).converted(to_float)
    }
    fn bounds_within(&mut self, position: &P, window: Bounds<f64>) -> Bounds<f64> {
        self.0.bounds_within(position, window.converted_window()).converted(to_float)
    }
    forward_unscored!(self => self.0);
}

/// The evaluator's value of a position, which is finished if it has an `outcome`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn static_value<P: Position, E: Evaluator<P>>(
    evaluator: &mut E,
    position: &P,
    outcome: Option<Outcome>,
) -> Value<E::Score> {
    match outcome {
        Some(outcome) => evaluator.terminal(position, outcome),
        None => Value::Score(evaluator.evaluate(position)),
    }
}

fn to_float<S: Score>(score: S) -> f64 {
    score.to_f64().unwrap_or(f64::NAN)
}

/// How a position at the depth limit is valued: what [`Evaluator::horizon`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Horizon {
    /// The position is valued by its evaluation alone.
    Quiet,
    /// The player to move may stand pat on the evaluation, or make a noisy move if that is better.
    StandPat,
    /// The player must make a noisy move, as when in check. List every move that answers the threat.
    MustMove,
}

/// Proven bounds on a position's value: what [`Evaluator::bounds`] returns.
///
/// ```
/// use plyward::{Bounds, Value};
///
/// // No win before the third ply, no loss at all, and the board is full in nine.
/// let bounds = Bounds::between(Value::Score(0), Value::Win(3)).ends_within(9);
/// assert_eq!(bounds.upper(), Some(Value::Win(3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<S: Score> {
    span: Span<S>,
    longest: u16,
}

impl<S: Score> Bounds<S> {
    /// No bounds: nothing is known about the value.
    #[inline]
    pub fn unknown() -> Self {
        Self { span: Span::full(), longest: u16::MAX }
    }

    /// The value is at least `lower` and at most `upper`.
    #[inline]
    pub fn between(lower: Value<S>, upper: Value<S>) -> Self {
        // NaN becomes a crossed pair, which the search reports.
        let low = Rank::of(lower, 0).unwrap_or(Rank::infinity());
        let high = Rank::of(upper, 0).unwrap_or(-Rank::infinity());
        Self { span: Span { low, high }, longest: u16::MAX }
    }

    /// The value is known.
    #[inline]
    pub fn exactly(value: Value<S>) -> Self {
        Self::between(value, value)
    }

    /// Adds that the game is over after at most `plies` more plies, however it is played.
    ///
    /// A solver uses this to choose which distances to a win or loss to test.
    #[inline]
    #[must_use]
    pub fn ends_within(self, plies: u16) -> Self {
        Self { longest: plies, ..self }
    }

    /// The lower bound on the position's value, if one is known.
    pub fn lower(&self) -> Option<Value<S>> {
        self.span.low.finite()
    }

    /// The upper bound on the position's value, if one is known.
    pub fn upper(&self) -> Option<Value<S>> {
        self.span.high.finite()
    }

    /// The most plies that the game can still last, if that is known.
    #[inline]
    pub fn longest(&self) -> Option<u16> {
        (self.longest < u16::MAX).then_some(self.longest)
    }

    /// The window of a node at `ply`, with its wins counted from that node.
    #[inline]
    pub(crate) fn of_window(Window { alpha, beta }: Window<S>, ply: u16) -> Self {
        let sooner = |end: Rank<S>| end.delayed(-i32::from(ply));
        Self { span: Span { low: sooner(alpha), high: sooner(beta) }, longest: u16::MAX }
    }

    pub(crate) fn converted<T: Score>(self, convert: fn(S) -> T) -> Bounds<T> {
        Bounds { span: self.span.converted(convert), longest: self.longest }
    }

    /// This window in another score type. An end that the type cannot hold is left open, as a wider
    /// window is always safe.
    pub(crate) fn converted_window<T: Score>(self) -> Bounds<T> {
        let end = |end: Rank<S>| match end.finite()? {
            Value::Score(score) => num_traits::cast(score)
                .filter(|&cast: &T| Number::of(cast) == Number::of(score))
                .and_then(Rank::of_score),
            value => Rank::of(value.map(|_| T::zero()), 0),
        };
        let low = end(self.span.low).unwrap_or(-Rank::infinity());
        let high = end(self.span.high).unwrap_or(Rank::infinity());
        Bounds { span: Span { low, high }, longest: self.longest }
    }

    /// Whether a search of this depth reaches the end of the game on every line.
    #[inline]
    pub(crate) fn ends_by(&self, depth: u16) -> bool {
        self.longest <= depth
    }

    /// Depth beyond the end of the game is the same as depth up to it.
    #[inline]
    pub(crate) fn useful_depth(&self, depth: u16) -> u16 {
        self.longest().map_or(depth, |longest| depth.min(longest.max(1)))
    }

    /// The bounds of a position `ply` plies below the root, with distances counted from the root.
    #[inline]
    pub(crate) fn span(&self, ply: u16) -> Span<S> {
        if self.span == Span::full() {
            return self.span;
        }
        Span { low: self.span.low.delayed(ply.into()), high: self.span.high.delayed(ply.into()) }
    }
}
