//! Holds the search that judges a comparison's moves to a multiple of the contenders' limits.

use std::time::Duration;

use crate::engine::{Line, Report, Stop};
use crate::error::Error;
use crate::limits::Limits;

/// The judge must see further than the contenders, so it gets this many times their limit.
const SHARE: u32 = 20;
/// However small that limit is, the judge may take this much.
const LEAST_TIME: Duration = Duration::from_secs(2);
const LEAST_NODES: u64 = 10_000_000;

/// The lines that `search` finds at `depth`, in a comparison whose contenders keep to `limits`.
///
/// A shallower search is not the truth that was asked for, so reaching a limit first is an error.
pub(super) fn lines<M, S>(
    depth: u16,
    limits: &Limits,
    search: impl FnOnce(&Limits) -> Result<Report<M, S>, Error>,
) -> Result<Vec<Line<M, S>>, Error> {
    let time = limits.time.or(limits.game_clock.map(|clock| clock.remaining));
    let mut limits = limits.clone().depth(depth);
    limits.game_clock = None;
    limits.time = time.map(|time| time.saturating_mul(SHARE).max(LEAST_TIME));
    limits.nodes = limits.nodes.map(|nodes| nodes.saturating_mul(SHARE.into()).max(LEAST_NODES));
    let report = search(&limits).map_err(Error::of_contender("the judge of moves"))?;
    let limit = match (report.stop, limits.time, limits.nodes) {
        (Stop::Time, Some(time), _) => format!("{time:?}"),
        (Stop::Nodes, _, Some(nodes)) => format!("{nodes} nodes"),
        _ => return Ok(report.lines),
    };
    let reached = report.iterations.last().map(|last| format!(", but only depth {}", last.depth));
    Err(Error::Setting(format!(
        "the search that judges accuracy did not reach depth {depth} within {limit}{}. Ask for a \
         lesser depth, or raise the contenders' limit: it gets {SHARE} times as much",
        reached.unwrap_or_default()
    )))
}
