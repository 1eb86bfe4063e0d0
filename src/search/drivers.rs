//! The root drivers: each finds the value at one depth by one or more passes over the root.

use num_traits::ToPrimitive;

use super::root::{Pass, Passes, Progress, RootLine};
use super::scored::Certainty;
use crate::engine::{Algorithm, Halt};
use crate::limits::MAX_PLY;
use crate::rank::{Rank, Window};
use crate::score::{Bound, Score, Value};

/// After this many passes MTD(f) bisects. Where each move is a little better than the last, it
/// would otherwise need a pass for every one.
const MOST_MTDF_STEPS: u32 = 32;
/// After this many passes SSS* and DUAL* bisect. Small steps are their nature, so they get far more.
const MOST_BEST_FIRST_STEPS: u32 = 1000;

/// An algorithm, with what it may use to choose its windows.
#[derive(Clone, Copy)]
pub(super) struct Driver<S: Score> {
    pub algorithm: Algorithm,
    /// The value that an earlier iteration found.
    pub guess: Option<Rank<S>>,
    pub aspiration: Option<f64>,
    /// The most plies that the game can still last.
    pub longest: Option<u16>,
}

impl<S: Score> Driver<S> {
    /// Finds the result that the pass `aim` would give.
    pub fn run<M>(
        self,
        root: &mut dyn Passes<'_, M, S>,
        aim: &Pass<S>,
        mut progress: Option<&mut Progress<M, S>>,
    ) -> Result<RootLine<M, S>, Halt> {
        let mut is_first = true;
        let mut certainty = Certainty::PROVEN;
        let mut search = |pass: &Pass<S>| {
            if !std::mem::take(&mut is_first) {
                root.count_re_search();
            }
            let line = root.search(pass, progress.as_deref_mut())?;
            certainty = certainty.and(line.certainty);
            Ok(line)
        };
        let line = if self.algorithm.uses_null_windows() {
            converge(&mut search, aim, self)?
        } else if let Some((guess, width)) = self.guess.zip(self.aspiration) {
            aspire(&mut search, aim, guess, width)?
        } else {
            search(aim)?
        };
        Ok(RootLine { certainty, ..line })
    }
}

/// Finds who wins, and then asks for an ever quicker end. Each of those passes need go only as deep
/// as the end that it asks for. `None` if nobody is found to win.
pub(super) fn quickest_end<M, S: Score>(
    root: &mut dyn Passes<'_, M, S>,
    aim: &Pass<S>,
    progress: &mut Progress<M, S>,
) -> Result<Option<RootLine<M, S>>, Halt> {
    let window = Window::around_zero();
    let mut line = root.search(&Pass { window, ..*aim }, Some(progress))?;
    while let Some(plies @ 2..) = line.value.distance() {
        let (is_win, sooner) = (line.value.is_win(), Rank::win_in(plies - 1));
        let window =
            if is_win { Window::null_at(sooner) } else { Window::null_at(sooner).negated() };
        let depth = (plies - 1).min(MAX_PLY.into()) as u16;
        root.count_re_search();
        let test = root.search(&Pass { window, depth, ..*aim }, Some(progress))?;
        match (is_win, test.value >= window.beta) {
            (true, true) | (false, false) => line = test,
            (true, false) => break,
            // This move holds out longest.
            (false, true) => {
                line.pv = test.pv;
                break;
            }
        }
    }
    let plies = line.value.distance().filter(|&plies| plies <= MAX_PLY.into());
    let certainty = plies.map(|plies| Certainty::proven_at(plies as u16));
    Ok(certainty.map(|certainty| RootLine { bound: Bound::Exact, certainty, ..line }))
}

type SearchRoot<'a, M, S> = &'a mut dyn FnMut(&Pass<S>) -> Result<RootLine<M, S>, Halt>;

/// Tries an aspiration window round `guess`, and widens it on the side where the search fails low or high.
fn aspire<M, S: Score>(
    search: SearchRoot<'_, M, S>,
    aim: &Pass<S>,
    guess: Rank<S>,
    mut width: f64,
) -> Result<RootLine<M, S>, Halt> {
    let mut pass = Pass { window: around(guess, width), ..*aim };
    for failures in 1.. {
        pass.window = pass.window.intersect(aim.window);
        if pass.window.alpha >= pass.window.beta {
            break;
        }
        let line = search(&pass)?;
        width = if failures < 3 { width * 4.0 } else { f64::INFINITY };
        if line.value <= pass.window.alpha && pass.window.alpha > aim.window.alpha {
            pass.window.alpha = around(line.value, width).alpha;
        } else if line.value >= pass.window.beta && pass.window.beta < aim.window.beta {
            pass.window.beta = around(line.value, width).beta;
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
    driver: Driver<S>,
) -> Result<RootLine<M, S>, Halt> {
    let mut pass = *aim;
    let mut range = aim.known;
    let mut next_guess = driver.guess.unwrap_or(Rank::zero());
    let (mut proof, mut passes) = (None, 0);
    loop {
        passes += 1;
        // Bounds alone can settle the value, and then one more pass must find a move for it.
        let settled = range.settles(aim.window);
        let open = range.window().intersect(aim.window);
        let goal = settled.unwrap_or_else(|| {
            let wish = match driver.algorithm {
                Algorithm::Sss if passes <= MOST_BEST_FIRST_STEPS => open.beta,
                Algorithm::Dual if passes <= MOST_BEST_FIRST_STEPS => open.alpha,
                Algorithm::Mtdf if passes <= MOST_MTDF_STEPS => next_guess,
                _ => bisect(open, driver.longest),
            };
            wish.clamp(open.alpha.next(), open.beta)
        });
        pass.window = Window::null_at(goal);
        let line = search(&pass)?;
        if settled.is_some() && line.value < goal && goal > aim.window.alpha {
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
        if line.value >= goal || range.high <= aim.window.alpha {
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
fn around<S: Score>(centre: Rank<S>, width: f64) -> Window<S> {
    let Value::Score(score) = centre.value() else { return Window::full() };
    let end = |offset: f64| {
        let end = ToPrimitive::to_f64(&score)
            .map(|score| score + offset)
            .filter(|end| end.is_finite())?;
        Rank::of_score(<S as num_traits::NumCast>::from(end)?)
    };
    Window {
        alpha: end(-width).unwrap_or(-Rank::infinity()).min(centre.previous()),
        beta: end(width).unwrap_or(Rank::infinity()).max(centre.next()),
    }
}

/// The next value to test for, given the window that is still open.
///
/// Asking about a quick win or loss is cheap, since bounds cut off every longer line, and the
/// cost grows steeply towards the draw. So while both a win and a loss are possible, this closes
/// in on the draw from both ends, a third of the way at a time.
fn bisect<S: Score>(open: Window<S>, longest: Option<u16>) -> Rank<S> {
    let middle = Rank::from_bits((open.alpha.bits() + open.beta.bits() + 1).div_euclid(2));
    let Some(longest) = longest.map(u32::from) else { return middle };
    if open.alpha.is_win() || open.beta.is_loss() {
        return middle;
    }
    // How many plies before the latest possible end the quickest open win or loss would come.
    let lead = |end: Rank<S>| end.distance().map_or(0, |plies| (longest + 1).saturating_sub(plies));
    let (winning, losing) = (lead(open.beta), lead(open.alpha));
    let step = |lead: u32| Rank::win_in(longest + 1 - (lead * 2 / 3).max(1));
    match (winning, losing) {
        (0, 0) => middle,
        _ if winning > losing => step(winning),
        _ => (-step(losing)).next(),
    }
}
