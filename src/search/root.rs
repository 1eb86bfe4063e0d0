//! The root drivers: each finds the value at one depth by one or more passes over the root.

use num_traits::{NumCast, ToPrimitive};

use super::bisection;
use super::kernel::{Frame, Halted, Kernel, ply_of};
use super::negamax::ROOT;
use super::recall::Recall;
use super::{Algorithm, TableUse};
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::{Arrival, Departure, Observer};
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score, Value};

/// After this many passes MTD(f) bisects. Where each move is a little better than the last, it
/// would otherwise need a pass for every one.
const MOST_SMALL_STEPS: u32 = 32;

/// One search of the root with one window.
#[derive(Clone, Debug)]
pub(super) struct Pass<S: Score> {
    pub depth: u16,
    pub window: Span<S>,
    /// What the evaluator's bounds say of the result.
    pub known: Span<S>,
    /// The legal moves to leave out, by their places in generation order.
    pub excluded: Vec<usize>,
}

/// A root move with its value. The line starts with that move, and may end early.
#[derive(Clone, Debug)]
pub(super) struct Found<M, S: Score> {
    pub value: Rank<S>,
    pub bound: Bound,
    pub line: Vec<M>,
    /// Whether the move was shown to reach the value, which bounds alone may have supplied.
    pub attained: bool,
}

/// What a driver may use to choose its windows.
#[derive(Clone, Copy)]
pub(super) struct Hints<S: Score> {
    /// The value that an earlier iteration found.
    pub guess: Option<Rank<S>>,
    pub aspiration: Option<f64>,
    /// The most plies that the game can still last.
    pub longest: Option<u16>,
}

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    /// Finds the result that a pass with `aim`'s window would give, by the chosen algorithm.
    pub fn drive(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        aim: &Pass<E::Score>,
        hints: Hints<E::Score>,
    ) -> Result<Found<P::Move, E::Score>, Halted> {
        if self.plan.algorithm.uses_null_windows() {
            return self.converge(position, frames, aim, hints);
        }
        let Some((guess, mut width)) = hints.guess.zip(hints.aspiration) else {
            return self.pass(position, frames, aim);
        };
        let mut pass = Pass { window: around(guess, width), ..aim.clone() };
        for failures in 1.. {
            pass.window = pass.window.intersect(aim.window);
            if pass.window.low >= pass.window.high {
                break;
            }
            let found = self.pass(position, frames, &pass)?;
            width = if failures < 3 { width * 4.0 } else { f64::INFINITY };
            if found.value <= pass.window.low && pass.window.low > aim.window.low {
                pass.window.low = around(found.value, width).low;
            } else if found.value >= pass.window.high && pass.window.high < aim.window.high {
                pass.window.high = around(found.value, width).high;
            } else {
                return Ok(found);
            }
            self.stats.re_searches += 1;
        }
        self.pass(position, frames, aim)
    }

    /// Narrows the range of the value with null windows until it is settled.
    fn converge(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        aim: &Pass<E::Score>,
        hints: Hints<E::Score>,
    ) -> Result<Found<P::Move, E::Score>, Halted> {
        let mut pass = aim.clone();
        let mut range = aim.known;
        let mut next_guess = hints.guess.unwrap_or(Rank::zero());
        let (mut proof, mut passes) = (None, 0);
        loop {
            passes += 1;
            // Bounds alone can settle the value, and then one more pass must find a move for it.
            let settled = range.settles(aim.window);
            let open = range.intersect(aim.window);
            let goal = settled.unwrap_or_else(|| {
                let wish = match self.plan.algorithm {
                    Algorithm::Sss => open.high,
                    Algorithm::Dual => open.low,
                    Algorithm::Mtdf if passes <= MOST_SMALL_STEPS => next_guess,
                    _ => bisection::next_goal(open, hints.longest),
                };
                wish.clamp(open.low.next(), open.high)
            });
            pass.window = Span::reaching(goal);
            pass.known = if settled.is_some() {
                Span { low: -Rank::infinity(), ..aim.known }
            } else {
                aim.known
            };
            let found = self.pass(position, frames, &pass)?;
            next_guess = range.clamp(found.value);
            if found.value >= goal {
                range.low = next_guess;
            } else {
                range.high = next_guess;
            }
            let lost_anyway = range.high <= aim.window.low;
            if found.value >= goal || settled.is_some() || lost_anyway {
                let attained = found.value >= goal && found.attained;
                proof = Some(Found { attained: attained || lost_anyway, ..found });
            }
            if let Some(value) = range.settles(aim.window)
                && let Some(proof) = proof
            {
                return Ok(Found { value, bound: aim.window.bound_of(value), ..proof });
            }
            self.stats.re_searches += 1;
        }
    }

    /// Searches the root once. Unlike any other node it takes no shortcut, as it must name a move.
    #[inline(never)]
    pub fn pass(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        pass: &Pass<E::Score>,
    ) -> Result<Found<P::Move, E::Score>, Halted> {
        let Pass { depth, window, known, ref excluded } = *pass;
        let ply = ply_of(frames);
        self.count_node()?;
        self.path.truncate(ply.into());
        self.announce(Some(pass));
        self.observer.enter(position, &Arrival { mv: None, depth, window });

        let whole = excluded.is_empty();
        self.generate(
            position,
            &mut frames[0],
            !whole || self.plan.algorithm == Algorithm::Minimax,
        );
        let mut places = 0..;
        frames[0].moves.retain(|_| places.next().is_some_and(|place| !excluded.contains(&place)));
        frames[0].line.clear();

        let recall = if whole { self.recall(position, ply, depth) } else { Recall::nothing(None) };
        let recall = Recall { best: recall.best, ..Recall::nothing(recall.hash) };
        self.allow_postponing(false);
        let visit = self.begin_visit(&recall, ply, depth, window)?;
        let best = self.expand::<ROOT>(position, frames, depth, window, recall.best).ok();
        let result = self.end_visit(&recall, &visit, ply, depth, known, best.ok_or(Halted)).ok();

        self.observer.leave(position, &Departure { result, window });
        self.announce(None);

        let (value, best) = result.zip(best).ok_or(Halted)?;
        let frame = &frames[0];
        let line = match best.bound {
            Bound::Exact => frame.line.iter().rev().cloned().collect(),
            _ => vec![frame.moves[best.index].clone()],
        };
        // Lalphabeta cuts off inside the window.
        let bound = if best.bound == Bound::Lower && value < known.high {
            Bound::Lower
        } else {
            window.bound_of(value)
        };
        Ok(Found { value, bound, line, attained: best.value >= known.low })
    }
}

/// A window that reaches `width` score units to either side of `centre`, or as far as it can.
fn around<S: Score>(centre: Rank<S>, width: f64) -> Span<S> {
    let Value::Score(score) = centre.value() else { return Span::full() };
    let end = |offset: f64| {
        let end = ToPrimitive::to_f64(&score)
            .map(|score| score + offset)
            .filter(|end| end.is_finite())?;
        Rank::of_score(<S as NumCast>::from(end)?)
    };
    Span {
        low: end(-width).unwrap_or(-Rank::infinity()).min(centre.previous()),
        high: end(width).unwrap_or(Rank::infinity()).max(centre.next()),
    }
}
