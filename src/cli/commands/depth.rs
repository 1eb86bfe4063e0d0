//! The depth of a comparison, a tuning or a trace that is given no limit.
//!
//! Which orderer is best changes with the depth, so it must be near the one that the game is played
//! at. How deep that is depends on what a pruned search costs, which only searching can tell.

use std::time::Duration;

use crate::cli::erased::variant::Variant;
use crate::cli::failure::Result;
use crate::cli::io::interrupt;
use crate::lab::opening;
use crate::setup::{Purpose, USUAL_NODES, textbook};
use crate::{Limits, Options, legal_moves};

/// There are many searches to make, so each gets this share of the nodes of one that is played.
const SHARE: u64 = 16;
/// A comparison has contenders without a table or an orderer, which may take this many nodes.
const PLAIN_NODES: u64 = 1_000_000;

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

    pub fn depth_to_compare(&self) -> Result<Option<u16>> {
        if !self.needs_depth(Purpose::Compare) {
            return Ok(None);
        }
        let Options { evaluator, learned, .. } = self.setup().defaults(Purpose::Search);
        let limits = Limits::new().depth(self.depth_near_play(None)?).nodes(PLAIN_NODES);
        self.depth_reached(Options { evaluator, learned, ..textbook() }, limits).map(Some)
    }

    fn depth_near_play(&self, longest_search: Option<Duration>) -> Result<u16> {
        let played = self.setup().defaults(Purpose::Search);
        let limits = played.limits.clone().unwrap_or_default();
        let time = limits.time.into_iter().chain(longest_search).min();
        let nodes = limits.nodes.unwrap_or(USUAL_NODES).div_ceil(SHARE);
        self.depth_reached(played, Limits { time, playouts: None, ..limits }.nodes(nodes))
    }

    /// The median over three openings of the depth that such a search finishes.
    fn depth_reached(&self, options: Options, limits: Limits) -> Result<u16> {
        let defaults = Options { depth_step: None, threads: None, ..options }.deepening(true);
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
