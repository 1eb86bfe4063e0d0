//! What is known of a move. Results run from −1 for a loss to 1 for a win.

use std::cmp::Ordering;

use crate::game::Outcome;
use crate::score::{Bound, Value};
use crate::sort::argsort;

/// The result of one playout, or the true value if it is proven.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub value: f64,
    /// If the value is proven: within how many plies a win or a loss comes.
    pub proof: Option<u16>,
}

impl Verdict {
    #[inline]
    pub fn estimate(value: f64) -> Self {
        Self { value, proof: None }
    }

    #[inline]
    pub fn of(outcome: Outcome) -> Self {
        Self { value: f64::from(outcome as i8 - 1), proof: Some(0) }
    }

    /// The value as a report gives it. A proof need not be of the quickest win, so its length is
    /// only a bound.
    pub fn reported(self) -> (Value<f64>, Bound) {
        let bound = |bound| if self.proof == Some(1) { Bound::Exact } else { bound };
        match self.proof {
            Some(plies) if self.value == 1.0 => (Value::Win(plies), bound(Bound::Lower)),
            Some(plies) if self.value == -1.0 => (Value::Loss(plies), bound(Bound::Upper)),
            // Adding zero turns a negated draw back into a plain one.
            _ => (Value::Score(self.value + 0.0), Bound::Exact),
        }
    }
}

/// The verdicts on a move, for the player who makes it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub visits: u64,
    /// The mean result, or the true value once there is a proof.
    pub mean: f64,
    /// If the value is proven: within how many plies a win or a loss comes, the move included.
    pub proof: Option<u16>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, verdict: Verdict) {
        self.visits += 1;
        match verdict.proof {
            Some(plies) => (self.mean, self.proof) = (verdict.value, Some(plies.saturating_add(1))),
            None => self.mean += (verdict.value - self.mean) / self.visits as f64,
        }
    }

    /// What two trees know together.
    pub fn merged(self, other: Self) -> Self {
        let visits = self.visits + other.visits;
        if self.proof.is_some() || other.proof.is_some() {
            return Self { visits, ..if self.proof.is_some() { self } else { other } };
        }
        let weight = other.visits as f64 / visits.max(1) as f64;
        Self { visits, mean: self.mean + weight * (other.mean - self.mean), proof: None }
    }

    fn is_win(&self) -> bool {
        self.proof.is_some() && self.mean == 1.0
    }

    pub fn is_loss(&self) -> bool {
        self.proof.is_some() && self.mean == -1.0
    }

    /// Among proven moves: a quick win is better than a slow one, and a slow loss than a quick one.
    fn compare_proven(&self, other: &Self) -> Ordering {
        let key = |tally: &Self| (tally.mean, -tally.mean * f64::from(tally.proof.unwrap_or(0)));
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// The value of a choice among these moves, if their proofs settle it.
pub(super) fn proof_of_choice(moves: &mut dyn Iterator<Item = Tally>) -> Option<Verdict> {
    let mut is_open = false;
    let proven = moves.inspect(|tally| is_open |= tally.proof.is_none());
    let best = proven.filter(|tally| tally.proof.is_some()).max_by(Tally::compare_proven)?;
    (best.is_win() || !is_open).then_some(Verdict { value: best.mean, proof: best.proof })
}

/// The mean of a roll's visited outcomes by their probabilities, proven if they all are.
pub(super) fn expectation(outcomes: &mut dyn Iterator<Item = Tally>, odds: &[f64]) -> Verdict {
    let (mut sum, mut weight, mut proof) = (0.0, 0.0, Some(0));
    let (mut least, mut most) = (1.0_f64, -1.0_f64);
    for (tally, probability) in outcomes.zip(odds) {
        proof = proof.zip(tally.proof).map(|(longest, plies)| plies.max(longest));
        if tally.visits > 0 {
            (sum, weight) = (sum + probability * tally.mean, weight + probability);
            (least, most) = (least.min(tally.mean), most.max(tally.mean));
        }
    }
    // Rounding must neither spoil a sure win nor make one.
    let all_but_sure = 1.0_f64.next_down();
    let value =
        if least == most { most } else { (sum / weight).clamp(-all_but_sure, all_but_sure) };
    Verdict { value, proof }
}

/// The places of the moves, the best first. Unproven moves are ranked by their visits, which luck
/// sways less than a mean. A proven one comes before them all if it is worth what the most visited
/// promises.
pub(super) fn ranking(moves: &[Tally]) -> Vec<usize> {
    let by_visits = |a: &Tally, b: &Tally| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean));
    let most_visited =
        moves.iter().filter(|tally| tally.proof.is_none()).max_by(|a, b| by_visits(a, b));
    let class = |tally: &Tally| match (tally.proof, most_visited) {
        (None, _) => 1,
        (_, Some(most_visited)) if tally.is_loss() || tally.mean < most_visited.mean => 0,
        _ => 2,
    };
    argsort(moves.len(), &|a, b| {
        let (a, b) = (&moves[b], &moves[a]);
        let within = || if a.proof.is_some() { a.compare_proven(b) } else { by_visits(a, b) };
        class(a).cmp(&class(b)).then_with(within)
    })
}
