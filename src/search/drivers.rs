//! The root drivers: each finds the value at one depth by one or more passes over the root.

use num_traits::{NumCast, ToPrimitive};

use super::pass::{Pass, RootLine};
use super::progress::Progress;
use super::scored::{Certainty, Halted};
use super::settings::Algorithm;
use super::stack::Stack;
use super::worker::{Types, Worker};
use super::{bisection, root};
use crate::rank::{Rank, Span};
use crate::score::{Score, Value};

/// After this many passes MTD(f) bisects. Where each move is a little better than the last, it
/// would otherwise need a pass for every one.
const MOST_MTDF_STEPS: u32 = 32;
/// The same for SSS* and DUAL*. Small steps are what they are, so they may take far more.
const MOST_BEST_FIRST_STEPS: u32 = 1000;

/// What a driver may use to choose its windows.
#[derive(Clone, Copy)]
pub(super) struct Hints<S: Score> {
    /// The value that an earlier iteration found.
    pub guess: Option<Rank<S>>,
    pub aspiration: Option<f64>,
    /// The most plies that the game can still last.
    pub longest: Option<u16>,
}

/// Finds the result that the pass `aim` would give, by the chosen algorithm.
pub(super) fn drive<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    aim: &Pass<T::Score>,
    hints: Hints<T::Score>,
    mut progress: Option<&mut Progress<T::Move, T::Score>>,
) -> Result<RootLine<T::Move, T::Score>, Halted> {
    let algorithm = worker.options.algorithm;
    let (mut passes, mut certainty) = (0, Certainty::PROVEN);
    let mut search = |pass: &Pass<T::Score>| {
        worker.stats.re_searches += passes.min(1);
        passes += 1;
        root::search_noting(worker, position, stack, pass, progress.as_deref_mut())
            .inspect(|line| certainty = certainty.and(line.certainty))
    };
    let line = match hints.guess.zip(hints.aspiration) {
        _ if algorithm.uses_null_windows() => converge(&mut search, aim, algorithm, hints),
        Some((guess, width)) => aspire(&mut search, aim, guess, width),
        None => search(aim),
    }?;
    Ok(RootLine { certainty, ..line })
}

type SearchRoot<'a, M, S> = &'a mut dyn FnMut(&Pass<S>) -> Result<RootLine<M, S>, Halted>;

/// Tries a window round `guess`, and widens it on the side where the value falls outside.
fn aspire<M, S: Score>(
    search: SearchRoot<'_, M, S>,
    aim: &Pass<S>,
    guess: Rank<S>,
    mut width: f64,
) -> Result<RootLine<M, S>, Halted> {
    let mut pass = Pass { window: around(guess, width), ..*aim };
    for failures in 1.. {
        pass.window = pass.window.intersect(aim.window);
        if pass.window.low >= pass.window.high {
            break;
        }
        let line = search(&pass)?;
        width = if failures < 3 { width * 4.0 } else { f64::INFINITY };
        if line.value <= pass.window.low && pass.window.low > aim.window.low {
            pass.window.low = around(line.value, width).low;
        } else if line.value >= pass.window.high && pass.window.high < aim.window.high {
            pass.window.high = around(line.value, width).high;
        } else {
            return Ok(line);
        }
    }
    search(aim)
}

/// Narrows the range of the value with null windows until it is settled.
fn converge<M, S: Score>(
    search: SearchRoot<'_, M, S>,
    aim: &Pass<S>,
    algorithm: Algorithm,
    hints: Hints<S>,
) -> Result<RootLine<M, S>, Halted> {
    let mut pass = *aim;
    let mut range = aim.known;
    let mut next_guess = hints.guess.unwrap_or(Rank::zero());
    let (mut proof, mut passes) = (None, 0);
    loop {
        passes += 1;
        // Bounds alone can settle the value, and then one more pass must find a move for it.
        let settled = range.settles(aim.window);
        let open = range.intersect(aim.window);
        let goal = settled.unwrap_or_else(|| {
            let wish = match algorithm {
                Algorithm::Sss if passes <= MOST_BEST_FIRST_STEPS => open.high,
                Algorithm::Dual if passes <= MOST_BEST_FIRST_STEPS => open.low,
                Algorithm::Mtdf if passes <= MOST_MTDF_STEPS => next_guess,
                _ => bisection::next_goal(open, hints.longest),
            };
            wish.clamp(open.low.next(), open.high)
        });
        pass.window = Span::reaching(goal);
        let line = search(&pass)?;
        if settled.is_some() && line.value < goal && goal > aim.window.low {
            // No move reaches the evaluator's lower bound at this depth, so the value lies below it.
            range.low = -Rank::infinity();
        }
        next_guess = range.clamp(line.value);
        if line.value >= goal {
            range.low = next_guess;
        } else {
            range.high = next_guess;
        }
        debug_assert!(range.low <= range.high, "the range of the value is empty: {range:?}");
        if line.value >= goal || range.high <= aim.window.low {
            proof = Some(line);
        }
        if let Some(value) = range.settles(aim.window)
            && let Some(proof) = proof
        {
            return Ok(RootLine { value, bound: aim.window.bound_of(value), ..proof });
        }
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
