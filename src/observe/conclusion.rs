//! What a search tells its observer at the end. No single pass shows it: null windows each find
//! only a bound, and a limit may break the last one off.

use crate::score::{Bound, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conclusion<S> {
    /// What the root is worth, as the report has it.
    pub result: Option<(Value<S>, Bound)>,
    /// If a limit ended the search, the depth at which the result holds.
    pub stopped_at: Option<u16>,
    pub pruning: Pruning,
}

/// What a search prunes by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pruning {
    Nothing,
    Window,
    /// The window, and the least and the most that any position is worth.
    Utilities([f64; 2]),
}

impl<S: Copy> Conclusion<S> {
    pub fn converted<T>(self, convert: fn(S) -> T) -> Conclusion<T> {
        let Self { result, stopped_at, pruning } = self;
        let result = result.map(|(value, bound)| (value.map(convert), bound));
        Conclusion { result, stopped_at, pruning }
    }
}
