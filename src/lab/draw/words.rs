//! Values, windows and lists in words.

use std::borrow::Borrow;

use unicode_width::UnicodeWidthStr;

use crate::chance::{is_long_fraction, probability_text, rounded};
use crate::limits::MAX_PLY;
use crate::number::Number;
use crate::observe::event::Ends;
use crate::score::{Bound, Value};

/// The most moves that a sentence names.
pub(super) const LONGEST_LIST: usize = 12;

/// How one drawing writes values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notation {
    /// Whether long fractions, such as means, are cut to six digits.
    pub rounds: bool,
    /// Whether a win in 3 plies is `W3`, as a picture has little room.
    pub is_brief: bool,
    /// Whether the game is over at the root.
    pub is_game_over: bool,
}

impl Notation {
    pub fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    pub fn value(self, value: Value<Number>) -> String {
        match value {
            // No running game is won before a move is made. It is the end of the highest null window.
            Value::Win(0) if !self.is_game_over => "+∞-ε".into(),
            Value::Loss(0) if !self.is_game_over => "-∞+ε".into(),
            Value::Win(plies) if self.is_brief => format!("W{plies}"),
            Value::Loss(plies) if self.is_brief => format!("L{plies}"),
            Value::Score(Number::Float(mean))
                if self.rounds && is_long_fraction(&mean.to_string()) =>
            {
                Number::of(rounded(mean)).to_string()
            }
            Value::Score(score) => beside_round_number(score).unwrap_or_else(|| score.to_string()),
            _ => value.to_string(),
        }
    }

    pub fn score(self, score: f64) -> String {
        self.value(Value::Score(Number::of(score)))
    }

    /// α and β.
    pub fn ends(self, (alpha, beta): Ends) -> [String; 2] {
        [(alpha, "-∞"), (beta, "+∞")]
            .map(|(end, open)| end.map_or(open.into(), |it| self.value(it)))
    }

    /// A result in symbols, such as `≥ 3`, with `equals` before an exact value.
    pub fn result(self, (value, bound): (Value<Number>, Bound), equals: &str) -> String {
        let sign = match bound {
            Bound::Exact => equals,
            Bound::Lower => "≥ ",
            Bound::Upper => "≤ ",
        };
        format!("{sign}{}", self.value(value))
    }

    /// A result in words, such as `at least 3`.
    pub fn worth(self, (value, bound): (Value<Number>, Bound)) -> String {
        let article = if self.value(value).starts_with(['w', 'l']) { "a " } else { "" };
        format!("{}{article}{}", bound.in_words(), self.value(value))
    }
}

/// `3+ε` for the float that follows 3, as at the end of a null window. Its digits would only puzzle.
fn beside_round_number(number: Number) -> Option<String> {
    let Number::Float(double) = number else { return None };
    let mut neighbours = vec![Number::of(double.next_down()), Number::of(double.next_up())];
    let single = double as f32;
    if Number::of(single) == number {
        neighbours.extend([single.next_down(), single.next_up()].map(Number::of));
    }
    let is_round = |other: &Number| other.to_string().width() + 4 <= number.to_string().width();
    let (round, sign) =
        neighbours.into_iter().zip(['+', '-', '+', '-']).find(|(other, _)| is_round(other))?;
    Some(format!("{round}{sign}ε"))
}

/// How far a pass searches.
pub(super) fn reach(depth: u16) -> String {
    if depth == MAX_PLY { "to the end of the game".into() } else { format!("to depth {depth}") }
}

pub(super) fn odds(probability: f64) -> String {
    match probability_text(probability) {
        text if text.len() > 9 => probability_text(rounded(probability)),
        text => text,
    }
}

/// `1st` for a turn of 0, and so on.
pub(super) fn ordinal(turn: usize) -> String {
    let number = turn + 1;
    let ending = match (number % 10, number / 10 % 10) {
        (_, 1) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{ending}")
}

/// A list such as `a, b and c`, if `last_joint` is ` and `.
pub(super) fn list(items: &[impl Borrow<str>], last_joint: &str) -> String {
    if items.len() > LONGEST_LIST {
        let (named, others) = items.split_at(LONGEST_LIST - 1);
        return format!("{} and {} more", named.join(", "), others.len());
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => [&others.join(", "), last_joint, last.borrow()].concat(),
        _ => items.concat(),
    }
}
