//! Simultaneous perturbation stochastic approximation (Spall), as a queue of steps for any number
//! of threads.
//!
//! A step nudges every weight up or down at random, and searches one position with those weights
//! and with the opposite nudges. The weights then move a little towards the cheaper of the two.
//! A change of depth moves the cost far more than one of weight, and would drown it. So each step
//! nudges only one kind.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::engine::workers::lock;

/// How far a step nudges each weight.
const NUDGE: f32 = 0.5;
/// A step starts from the weights of this many steps before. So many can then run at once, and the
/// result is the same on any number of threads.
const LAG: u64 = 32;

/// What sort of number a weight is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Weight,
    /// A whole number of plies, and the least that it may be.
    Depth(f32),
    Fixed,
}

pub(super) struct Spsa {
    steps: u64,
    seed: u64,
    kinds: Vec<Kind>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The steps that have been handed out, and those that have moved the weights.
    started: u64,
    applied: u64,
    /// The weights after each of the latest steps, the newest last.
    recent: VecDeque<Vec<f32>>,
    /// The costs of steps that finished before an earlier one did.
    waiting: HashMap<u64, [f64; 2]>,
    /// The weights summed over the second half of the steps, whose mean is steadier than the last.
    sums: Vec<f64>,
    /// Set when a step is left unfinished, so that no thread waits for it.
    is_abandoned: bool,
}

/// One step under way. Dropping it unfinished, as an error or a panic does, ends the whole run.
pub(super) struct TuningStep<'a> {
    spsa: &'a Spsa,
    pub number: u64,
    pub nudges_depths: bool,
    pub weights: [Vec<f32>; 2],
    /// What the search with each set of weights cost.
    pub costs: Option<[f64; 2]>,
}

impl Spsa {
    pub fn new(start: Vec<f32>, kinds: Vec<Kind>, steps: u64, seed: u64) -> Self {
        let state =
            State { sums: vec![0.0; start.len()], recent: [start].into(), ..State::default() };
        Self { steps, seed, kinds, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Whether this step is for the depths, and its nudge of each weight.
    fn nudges(&self, step: u64) -> (bool, Vec<f32>) {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(!self.seed.wrapping_add(step));
        let mut toss = || generator.next_u64() >> 63 == 0;
        let has_depths = self.kinds.iter().any(|kind| matches!(kind, Kind::Depth(_)));
        let for_depths = has_depths && (toss() || !self.kinds.contains(&Kind::Weight));
        let nudge = |kind: &Kind| match kind {
            Kind::Weight if for_depths => 0.0,
            Kind::Depth(_) if !for_depths => 0.0,
            Kind::Fixed => 0.0,
            _ if toss() => NUDGE,
            _ => -NUDGE,
        };
        (for_depths, self.kinds.iter().map(nudge).collect())
    }

    /// The next step, once the one that it starts from has finished. `None` when there is no more.
    pub fn next(&self) -> Option<TuningStep<'_>> {
        let is_early =
            |state: &mut State| state.started > state.applied + LAG && !state.is_abandoned;
        let mut state = self.changed.wait_while(lock(&self.state), is_early).ok()?;
        let number =
            Some(state.started).filter(|&number| number < self.steps && !state.is_abandoned)?;
        state.started += 1;
        let age = state.applied - number.saturating_sub(LAG);
        let base = &state.recent[state.recent.len() - 1 - age as usize];
        let (nudges_depths, nudges) = self.nudges(number);
        let nudged =
            |sign: f32| base.iter().zip(&nudges).map(|(weight, by)| weight + sign * by).collect();
        let weights = [1.0, -1.0].map(nudged);
        Some(TuningStep { spsa: self, number, nudges_depths, weights, costs: None })
    }

    /// Moves the weights by every finished step whose turn it is.
    fn apply(&self, state: &mut State) {
        // Fewer steps must each go further.
        let rate = (12.0 / (self.steps as f32).sqrt()).min(0.3);
        while let Some([up, down]) = state.waiting.remove(&state.applied) {
            // This is close to the logarithm of their ratio, and no outlier takes it beyond 2.
            let excess = (2.0 * (up - down) / (up + down).max(f64::MIN_POSITIVE)) as f32;
            let latest =
                state.recent.back().into_iter().flatten().zip(self.nudges(state.applied).1);
            let moved = latest.map(|(weight, by)| weight - rate * excess * by);
            let floor = |(to, kind): (f32, &Kind)| {
                if let Kind::Depth(least) = *kind { to.max(least) } else { to }
            };
            let moved: Vec<f32> = moved.zip(&self.kinds).map(floor).collect();
            if state.applied >= self.steps / 2 {
                for (sum, &weight) in state.sums.iter_mut().zip(&moved) {
                    *sum += f64::from(weight);
                }
            }
            state.recent.push_back(moved);
            if state.recent.len() as u64 > LAG + 1 {
                state.recent.pop_front();
            }
            state.applied += 1;
        }
    }

    /// The mean over the later half of the steps, or the latest weights if it stopped before those.
    /// Weights have two decimals, which is finer than they can tell.
    pub fn weights(&self) -> Vec<f32> {
        let state = lock(&self.state);
        let means: Vec<f64> = match state.applied.saturating_sub(self.steps / 2) {
            0 => state.recent.back().into_iter().flatten().map(|&it| it.into()).collect(),
            summed => state.sums.iter().map(|sum| sum / summed as f64).collect(),
        };
        let rounded = |(mean, kind): (&f64, &Kind)| {
            let steps = if matches!(kind, Kind::Depth(_)) { 1.0 } else { 100.0 };
            // Adding zero turns a negative zero into zero.
            (mean * steps).round() as f32 / steps as f32 + 0.0
        };
        means.iter().zip(&self.kinds).map(rounded).collect()
    }
}

impl Drop for TuningStep<'_> {
    fn drop(&mut self) {
        let state = &mut *lock(&self.spsa.state);
        state.waiting.extend(self.costs.map(|costs| (self.number, costs)));
        state.is_abandoned |= self.costs.is_none();
        self.spsa.apply(state);
        self.spsa.changed.notify_all();
    }
}
