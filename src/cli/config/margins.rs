//! Finds the margins for `--policy probcut`: in the learned file, or else by fitting them now.

use std::sync::Once;

use super::Config;
use super::defaults::{Purpose, USUAL_NODES};
use super::flags::{LimitArgs, Method, SearchFlags, Switches};
use crate::Limits;
use crate::cli::failure::{Result, refuse};
use crate::cli::game::policies::PROBCUT;
use crate::cli::game::variant::Variant;
use crate::cli::io::interrupt;
use crate::cli::io::output::{grouped, tell};
use crate::learn::Learnable;
use crate::select::Margins;

/// A fit before a search takes this many nodes, which in most games is less than a second. It goes by
/// no limit of the search, as the margins must be the same in every run and every shard.
const QUICK_FIT: u64 = 4_000_000;

impl Variant<'_> {
    pub(super) fn margins_for(
        &self,
        config: &Config,
        limits: &LimitArgs,
    ) -> Result<Option<Margins>> {
        let is_own = self.info.policies.iter().any(|name| name == PROBCUT);
        if is_own || config.policy.names().all(|name| name != PROBCUT) {
            return Ok(None);
        }
        if let Some(kept) = config.learned.as_ref().and_then(|file| file.learned.margins()) {
            return Ok(Some(kept.clone()));
        }
        let flag = "--policy probcut";
        refuse(!self.can_deepen(), flag, "needs estimates, and this tree lacks some")?;
        if limits.time.is_some() || limits.nodes.is_some_and(|nodes| nodes < USUAL_NODES) {
            announce_fit();
        }
        let fit = || self.fit_margins(&config.evaluating(), &Limits::new().nodes(QUICK_FIT));
        // Part of a fit is of no use, so a signal need not wait for it.
        let margins = interrupt::idly(fit)?;
        let because = "has nothing to go by: here shallow searches do not foretell deep ones";
        refuse(margins.is_empty(), flag, because).map(|()| Some(margins))
    }

    /// For the evaluator that `flags` choose.
    pub fn fit_margins(&self, flags: &SearchFlags, limits: &Limits) -> Result<Margins> {
        let searching = self.defaults(Purpose::Search).flags;
        let switches = Switches { deepening: true, ..Switches::default() };
        let exact = SearchFlags { algorithm: Some(Method::PVS), switches, ..searching };
        let mut engine =
            self.engine(&Config::decide(self, flags, &exact, &LimitArgs::default(), 1)?)?;
        Ok(Margins::fit(&mut *engine, &self.start.position, Learnable::phase, limits)?)
    }
}

/// Says why the command takes longer than its limits suggest.
fn announce_fit() {
    static ANNOUNCED: Once = Once::new();
    ANNOUNCED.call_once(|| {
        tell(format_args!(
            "note: --policy probcut first fits its margins on {} nodes, before the limits begin. \
             With --learned it takes them from the file",
            grouped(QUICK_FIT)
        ));
    });
}
