//! What a trace remembers of the steps within one node. Values are as MAX sees them.

use super::observer::Shortcut;
use crate::number::Number;
use crate::score::{Bound, Value};

/// The two ends of a window or a range. `None` is an open end.
pub(crate) type Ends<S = Number> = (Option<Value<S>>, Option<Value<S>>);

/// The work of a search so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    pub nodes: u64,
    pub evaluations: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    /// How many children had been searched by then.
    pub after_children: usize,
    pub counts: Counts,
    pub what: What,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum What {
    Entered(Ends),
    Evaluated(Value<Number>),
    TableHit(Ends),
    Narrowed(Ends),
    NewBest {
        value: Value<Number>,
        moves_window: bool,
    },
    Unbeatable,
    Shortcut(Shortcut),
    /// The moves are done, with this bound for the player who moves.
    MovesDone(Bound),
    /// `None` if the search was broken off.
    Left(Option<(Value<Number>, Bound)>),
}
