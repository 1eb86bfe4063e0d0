//! Tests [`Evaluator::bounds_within`] against [`Evaluator::bounds`].

use num_traits::{ToPrimitive, cast};

use crate::eval::{Bounds, Evaluator};
use crate::game::Position;
use crate::rank::{Rank, Window};
use crate::score::{Score, Value};

/// α and β, relative to a bound: the windows that hold it, touch it and just miss it.
const OFFSETS: [(i32, i32); 5] = [(-1, 1), (-1, 0), (0, 1), (-3, -2), (2, 3)];

/// Describes a window in which `bounds_within` breaks its contract, if there is one near the bounds.
pub(super) fn fault<P: Position, E: Evaluator<P>>(
    position: &P,
    evaluator: &mut E,
) -> Option<String> {
    evaluator.set_root(position);
    let bounds = evaluator.bounds(position);
    let exact = bounds.span(0);
    let mut centres = vec![exact.low, exact.high];
    centres.retain(|end| end.finite().is_some());
    if centres.is_empty() {
        centres.push(Rank::zero());
    }
    centres.dedup();
    let near = centres.into_iter().flat_map(|centre| {
        OFFSETS.into_iter().filter_map(move |(alpha, beta)| {
            Some(Window { alpha: shifted(centre, alpha)?, beta: shifted(centre, beta)? })
        })
    });
    let mut windows = near.filter(|window| window.alpha < window.beta).chain([Window::full()]);
    windows.find_map(|window| {
        let window_bounds = Bounds::of_window(window, 0);
        let found = evaluator.bounds_within(position, window_bounds);
        let span = found.span(0);
        let is_wider = span.low <= exact.low && exact.high <= span.high;
        let is_outside = span.low >= window.beta || span.high <= window.alpha;
        (span != exact && !(is_wider && is_outside)).then(|| {
            format!(
                "`bounds` gives {}, but `bounds_within` gives {} for the window {}; \
                 its bounds may differ only by being wider, and must then lie wholly at or beyond α or β",
                text(bounds),
                text(found),
                text(window_bounds)
            )
        })
    })
}

/// The value that is `steps` points higher, or for a win or a loss `steps` plies better.
fn shifted<S: Score>(rank: Rank<S>, steps: i32) -> Option<Rank<S>> {
    match rank.value() {
        Value::Score(score) => {
            Rank::of_score(cast(ToPrimitive::to_f64(&score)? + f64::from(steps))?)
        }
        Value::Win(plies) => Rank::of(Value::Win(cast(i32::from(plies) - steps)?), 0),
        Value::Loss(plies) => Rank::of(Value::Loss(cast(i32::from(plies) + steps)?), 0),
    }
}

fn text<S: Score>(bounds: Bounds<S>) -> String {
    let end = |end: Option<Value<S>>, open: &str| end.map_or(open.into(), |it| it.to_string());
    format!("{} to {}", end(bounds.lower(), "-∞"), end(bounds.upper(), "+∞"))
}
