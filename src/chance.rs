//! The outcomes of a chance node: listing them, checking their probabilities, drawing one, and
//! putting the numbers into words.

use crate::error::Error;
use crate::game::Position;
use crate::move_list::MoveList;
use crate::number::Number;
use crate::score::{Score, Value};

/// How far from 1 a roll's probabilities may add up. It leaves room for the rounding of `f32`.
const TOLERANCE: f64 = 1e-6;

/// The outcomes of a roll that can happen, with their probabilities. Filling it again does not
/// allocate.
#[derive(Debug)]
pub(crate) struct Roll<M> {
    outcomes: MoveList<M>,
    probabilities: Vec<f64>,
}

impl<M> Default for Roll<M> {
    fn default() -> Self {
        Self { outcomes: MoveList::new(), probabilities: Vec::new() }
    }
}

impl<M> Roll<M> {
    /// The roll at `position`, an unfinished chance node. An error's path is empty.
    pub fn of<P: Position<Move = M>>(position: &P) -> Result<Self, Error> {
        let mut roll = Self::default();
        roll.fill(position).map(|()| roll)
    }

    /// Reads the outcomes of a chance node, as [`of`](Self::of) does, into this roll's own memory.
    pub fn fill<P: Position<Move = M>>(&mut self, position: &P) -> Result<(), Error> {
        let Self { outcomes, probabilities } = self;
        outcomes.clear();
        position.moves(outcomes);
        if outcomes.is_empty() {
            return Err(Error::NoMoves { path: Vec::new() });
        }
        probabilities.clear();
        probabilities.extend(outcomes.iter().map(|outcome| position.probability(outcome)));
        normalize(probabilities)
            .map_err(|reason| Error::InvalidProbabilities { path: Vec::new(), reason })?;
        if probabilities.contains(&0.0) {
            let mut each = probabilities.iter();
            outcomes.retain(|_| each.next() != Some(&0.0));
            probabilities.retain(|&probability| probability != 0.0);
        }
        Ok(())
    }

    /// The outcomes, in the game's order. There is at least one.
    pub fn outcomes(&self) -> &[M] {
        &self.outcomes
    }

    /// The probability of each outcome. All are above 0, and they add up to 1.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The place of the likeliest outcome, the first if several are.
    pub fn likeliest(&self) -> usize {
        let is_likelier =
            |place: usize, best: usize| self.probabilities[place] > self.probabilities[best];
        (1..self.probabilities.len())
            .fold(0, |best, place| if is_likelier(place, best) { place } else { best })
    }

    /// The outcome that 64 random bits choose.
    pub fn draw(&self, bits: u64) -> &M {
        &self.outcomes[choose(&self.probabilities, bits)]
    }
}

/// Scales probabilities so that they add up to 1, or says why they are none.
pub(crate) fn normalize(probabilities: &mut [f64]) -> Result<(), String> {
    let is_valid = |probability: &f64| (0.0..=1.0 + TOLERANCE).contains(probability);
    if let Some(place) = probabilities.iter().position(|probability| !is_valid(probability)) {
        let (number, probability) = (place + 1, probabilities[place]);
        return Err(format!(
            "a probability must be from 0 to 1, but is {probability} for outcome {number} of the roll"
        ));
    }
    let sum: f64 = probabilities.iter().sum();
    if (sum - 1.0).abs() > TOLERANCE {
        // Nine decimals show the fault, and hide the rounding of the sum.
        let sum = (sum * 1e9).round() / 1e9;
        return Err(format!("probabilities must add up to 1, but add up to {sum} for the roll"));
    }
    // A sum that misses 1 by its own rounding is left alone, so that a sixth stays a sixth.
    if (sum - 1.0).abs() > f64::EPSILON * probabilities.len() as f64 {
        probabilities.iter_mut().for_each(|probability| *probability /= sum);
    }
    Ok(())
}

/// The place that 64 random bits choose among probabilities that add up to 1.
pub(crate) fn choose(probabilities: &[f64], bits: u64) -> usize {
    let mut left = (bits >> 11) as f64 / (1_u64 << 53) as f64;
    let chosen = probabilities.iter().position(|probability| {
        left -= probability;
        left < 0.0
    });
    chosen.unwrap_or(probabilities.len() - 1)
}

/// A probability in a text that reads back as the same number: `0.25`, or `1/6` where that is shorter.
pub(crate) fn probability_text(probability: f64) -> String {
    let decimal = format!("{probability:?}");
    let fraction = |whole: u16| {
        let (part, whole) = ((probability * f64::from(whole)).round(), f64::from(whole));
        (part / whole == probability).then(|| format!("{part}/{whole}"))
    };
    // 7,776 is the number of ways in which five dice can fall.
    let fraction = (decimal.len() > 6).then(|| (2..=7776).find_map(fraction)).flatten();
    fraction.unwrap_or_else(|| decimal.trim_end_matches(".0").into())
}

/// To six digits, though a whole part is never cut.
pub(crate) fn rounded(number: f64) -> f64 {
    match number.abs() >= 1e5 {
        true => number.round(),
        false => format!("{number:.5e}").parse().unwrap_or(number),
    }
}

/// A value for people. A fraction with as many digits as means have is rounded.
pub(crate) fn value_text<S: Score>(value: Value<S>) -> String {
    let text = value.to_string();
    match value.map(|score| score.to_f64()) {
        Value::Score(Some(score)) if score.is_infinite() => Number::Float(score).to_string(),
        Value::Score(Some(mean)) if is_long_fraction(&text) => rounded(mean).to_string(),
        _ => text,
    }
}

pub(crate) fn is_long_fraction(text: &str) -> bool {
    text.contains('.') && text.trim_start_matches(['-', '0', '.']).len() > 11
}
