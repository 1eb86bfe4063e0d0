//! Values, windows and lists in words.

use crate::chance::{probability_text, rounded};
use crate::engine::MAX_PLY;
use crate::lab::markup::columns;
use crate::number::Number;
use crate::observe::event::Ends;
use crate::score::{Bound, Value};

/// The most moves that a sentence names.
const LONGEST_LIST: usize = 12;

/// How one drawing writes values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notation {
    /// Whether numbers are cut to six digits, since means have many.
    pub rounds: bool,
    /// Whether a win in 3 plies is `W3`, as a picture has little room.
    pub is_brief: bool,
}

impl Notation {
    pub fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    pub fn value(self, value: Value<Number>) -> String {
        match value {
            // No position is won before a move is made. It is the end of the highest null window.
            Value::Win(0) => "+∞-ε".into(),
            Value::Loss(0) => "-∞+ε".into(),
            Value::Win(plies) if self.is_brief => format!("W{plies}"),
            Value::Loss(plies) if self.is_brief => format!("L{plies}"),
            Value::Score(Number::Float(mean)) if self.rounds => {
                Number::of(rounded(mean)).to_string()
            }
            Value::Score(Number::Float(float)) => {
                beside_round_number(float).unwrap_or_else(|| value.to_string())
            }
            _ => value.to_string(),
        }
    }

    /// α and β.
    pub fn ends(self, (alpha, beta): Ends) -> [String; 2] {
        [(alpha, "-∞"), (beta, "+∞")]
            .map(|(end, open)| end.map_or(open.into(), |it| self.value(it)))
    }

    /// As in `≥ 3`, with `equals` before an exact value.
    pub fn result(self, (value, bound): (Value<Number>, Bound), equals: &str) -> String {
        let sign = match bound {
            Bound::Exact => equals,
            Bound::Lower => "≥ ",
            Bound::Upper => "≤ ",
        };
        format!("{sign}{}", self.value(value))
    }

    /// As in `at least 3`.
    pub fn worth(self, (value, bound): (Value<Number>, Bound)) -> String {
        let limit = match bound {
            Bound::Exact => "",
            Bound::Lower => "at least ",
            Bound::Upper => "at most ",
        };
        let article = if self.value(value).starts_with(['w', 'l']) { "a " } else { "" };
        format!("{limit}{article}{}", self.value(value))
    }
}

/// `3+ε` for the float that follows 3, as at the end of a null window. Its digits would only puzzle.
fn beside_round_number(float: f64) -> Option<String> {
    let (single, text) = (float as f32, |float: f64| Number::of(float).to_string());
    let mut neighbours = vec![(float.next_down(), '+'), (float.next_up(), '-')];
    if f64::from(single) == float {
        neighbours.extend([(single.next_down().into(), '+'), (single.next_up().into(), '-')]);
    }
    let is_round = |&(other, _): &(f64, char)| columns(&text(other)) + 4 <= columns(&text(float));
    neighbours.into_iter().find(is_round).map(|(round, sign)| format!("{}{sign}ε", text(round)))
}

/// As in `1 node` and `2 nodes`.
pub(super) fn nodes(count: u64) -> String {
    format!("{count} node{}", if count == 1 { "" } else { "s" })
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

/// As in `a, b and c`, if `last_joint` is ` and `.
pub(super) fn list(items: &[&str], last_joint: &str) -> String {
    match items {
        [] => String::new(),
        [only] => (*only).into(),
        [first @ .., last] if items.len() <= LONGEST_LIST => {
            format!("{}{last_joint}{last}", first.join(", "))
        }
        _ => {
            let (named, others) = items.split_at(LONGEST_LIST - 1);
            format!("{} and {} more", named.join(", "), others.len())
        }
    }
}
