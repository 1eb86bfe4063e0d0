//! The depth of a comparison or a tuning that is given no limit.
//!
//! Which orderer is best changes with the depth, so it must be near the one that the game is played
//! at. How deep that is depends on what a pruned search costs, which only searching can tell.

use std::time::Duration;

use super::Config;
use super::defaults::{Purpose, USUAL_NODES, textbook};
use super::flags::{LimitArgs, SearchFlags};
use crate::Limits;
use crate::cli::failure::Result;
use crate::cli::game::variant::Variant;
use crate::cli::io::interrupt;

/// There are many searches to make, so each gets this share of the nodes of one that is played.
const SHARE: u64 = 16;
/// A comparison has contenders without a table or an orderer, which may take this many nodes.
const PLAIN_NODES: u64 = 1_000_000;

impl Variant<'_> {
    /// `None` for a tree, and where the game has its own limits for `tune`.
    pub fn depth_to_tune(&self, longest_search: Option<Duration>) -> Result<Option<u16>> {
        if self.trees.is_some() || self.defaults(Purpose::Tune).has_limits() {
            return Ok(None);
        }
        self.depth_near_play(longest_search).map(Some)
    }

    /// `None` for a tree, and where the game has its own limits for `compare`.
    pub fn depth_to_compare(&self) -> Result<Option<u16>> {
        if self.trees.is_some() || self.defaults(Purpose::Compare).has_limits() {
            return Ok(None);
        }
        let played = self.defaults(Purpose::Search);
        let plain = SearchFlags { evaluator: played.flags.evaluator, ..textbook() };
        let depth = Some(self.depth_near_play(None)?);
        let limits = LimitArgs { depth, nodes: Some(PLAIN_NODES), ..LimitArgs::default() };
        self.depth_reached(plain, &limits).map(Some)
    }

    fn depth_near_play(&self, longest_search: Option<Duration>) -> Result<u16> {
        let played = self.defaults(Purpose::Search);
        let time = played.limits.time.into_iter().chain(longest_search).min();
        let nodes = played.limits.nodes.unwrap_or(USUAL_NODES).div_ceil(SHARE);
        let limits = LimitArgs { nodes: Some(nodes), time, playouts: None, ..played.limits };
        self.depth_reached(played.flags, &limits)
    }

    /// The median over three openings of the depth that such a search finishes.
    fn depth_reached(&self, mut flags: SearchFlags, limits: &LimitArgs) -> Result<u16> {
        flags.switches.deepening = true;
        flags.switches.no_deepening = false;
        flags.switches.depth_step = None;
        flags.switches.threads = None;
        let config = Config::decide(self, &SearchFlags::default(), &flags, limits, 1)?;
        let limits = Limits::from(limits).stop_on(interrupt::handle());
        let plies = self.defaults(Purpose::Compare).opening_plies.unwrap_or(0) as usize;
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
