//! The depth of a comparison, a tuning or a trace that is given no limit.
//!
//! Which orderer is best changes with the depth, so it must be near the one that the game is played
//! at. How deep there is time for depends on what a pruned search costs, which only searching can tell.

use std::time::Duration;

use super::compare::lineup::{Lineup, Work};
use crate::cli::erased::variant::Variant;
use crate::cli::failure::Result;
use crate::cli::io::interrupt;
use crate::lab::opening;
use crate::setup::{Purpose, USUAL_NODES};
use crate::{Limits, MAX_PLY, Options, legal_moves};

/// A tuning has many searches to make, so each gets this share of the nodes of one that is played.
const SHARE: u64 = 16;
/// On one position, a comparison's contenders together get the nodes of so many searches that are played.
const SEARCHES_TO_A_TRIAL: u64 = 3;
/// The contenders are tried on this many openings, until they take this share of their budget.
const OPENINGS: u64 = 5;
const TRIED_SHARE: u64 = 12;

/// About how many leaves the full tree has at the depth of a trace.
const TRACED_LEAVES: f64 = 100.0;

impl Variant<'_> {
    /// A tree is searched to its leaves, and a game may have limits of its own.
    fn needs_depth(&self, purpose: Purpose) -> bool {
        self.trees.is_none() && self.setup().defaults(purpose).limits.is_none()
    }

    pub fn depth_to_trace(&self) -> Option<u16> {
        let moves = |plies: usize| legal_moves(&opening(&self.start.position, plies, 1).0).len();
        let width = || [0, 3, 8].map(moves).into_iter().fold(2, usize::max);
        self.needs_depth(Purpose::Trace)
            .then(|| (TRACED_LEAVES.log(width() as f64) as u16).clamp(1, 8))
    }

    pub fn depth_to_tune(&self, longest_search: Option<Duration>) -> Result<Option<u16>> {
        self.needs_depth(Purpose::Tune).then(|| self.depth_near_play(longest_search)).transpose()
    }

    /// The depth that the game is played at, or the greatest at which the contenders together stay
    /// within their budget. `lineup` decides them for some limits.
    pub fn depth_to_compare(
        &self,
        lineup: impl FnOnce(Limits) -> Result<Lineup>,
    ) -> Result<Option<u16>> {
        if !self.needs_depth(Purpose::Compare) {
            return Ok(None);
        }
        let played = self.setup().defaults(Purpose::Search).limits.unwrap_or_default();
        let deepest = played.depth.unwrap_or(MAX_PLY);
        let lineup = lineup(Limits::new().depth(deepest))?;
        let plies = self.setup().opening_plies(Purpose::Compare);
        let openings =
            (1..=OPENINGS).map(|seed| Ok(self.sample(&self.start, plies, seed)?.position));
        let mut openings = openings.collect::<Result<Vec<_>>>()?;
        let nodes = played.nodes.unwrap_or(USUAL_NODES);
        let budget = nodes.saturating_mul(SEARCHES_TO_A_TRIAL * OPENINGS);

        // The nodes at each depth, from 0.
        let mut totals = vec![1];
        for depth in 1..=deepest {
            let total = match totals[..] {
                // The last plies take too long to try. Odd and even ones grow differently.
                [.., before, previous, last] if depth > 3 && last > budget / TRIED_SHARE => {
                    previous.saturating_mul(last) / before.max(1)
                }
                _ => {
                    let limits = Limits { time: played.time, ..Limits::new() }.nodes(budget);
                    let work =
                        lineup.work(self, &mut openings, &limits.depth(depth), usize::MAX)?;
                    match work {
                        Work { is_cut_short: true, .. } => u64::MAX,
                        // Other openings may take more plies to prove, but hardly more nodes.
                        Work { is_proven: true, .. } => {
                            return self.depth_near_play(None).map(|it| Some(it.max(depth)));
                        }
                        Work { nodes, .. } => nodes,
                    }
                }
            };
            if total > budget {
                return Ok(Some((depth - 1).max(1)));
            }
            totals.push(total);
        }
        Ok(Some(deepest))
    }

    /// The median over three openings of the depth that the game's search finishes in its share.
    fn depth_near_play(&self, longest_search: Option<Duration>) -> Result<u16> {
        let played = self.setup().defaults(Purpose::Search);
        let limits = played.limits.clone().unwrap_or_default();
        let time = limits.time.into_iter().chain(longest_search).min();
        let nodes = limits.nodes.unwrap_or(USUAL_NODES).div_ceil(SHARE);
        let limits = Limits { time, playouts: None, ..limits }.nodes(nodes);
        let defaults = Options { depth_step: None, threads: None, ..played }.deepening(true);
        let config = self.setup().decide(&Options::new(), &defaults, Some(&limits), 1)?;
        let limits = limits.stop_on(interrupt::handle());
        let plies = self.setup().opening_plies(Purpose::Compare);
        let search = |plies: usize, seed: u64| -> Result<(bool, u16)> {
            let mut position = self.sample(&self.start, plies, seed)?.position;
            let report = self.engine(&config)?.search(&mut position, &limits)?;
            Ok((report.proven, report.iterations.last().map_or(1, |iteration| iteration.depth)))
        };
        // A search that ended in a proof could have gone deeper, so it sorts last.
        let mut found = [search(plies, 1)?, search(plies, 2)?, search(plies, 3)?];
        found.sort_unstable();
        let (is_proven, depth) = found[1];
        Ok(if is_proven { search(0, 1)?.1.max(depth) } else { depth })
    }
}
