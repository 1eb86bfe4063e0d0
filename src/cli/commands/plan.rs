//! The search of a command that searches in one way, and what a command line may not leave unused.

use crate::cli::args::search::SearchArgs;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, refuse};
use crate::cli::io::output::tell;
use crate::setup::order::Order;
use crate::setup::orderers::Need;
use crate::setup::{Config, Method, Purpose};
use crate::{ChancePruning, Limits, Options};

impl Variant<'_> {
    /// The search and its limits.
    pub fn plan(
        &self,
        purpose: Purpose,
        SearchArgs { options, limits }: &SearchArgs,
    ) -> Result<(Config, Limits)> {
        let setup = self.setup();
        if options.level.is_none() && setup.monte_carlo_options(purpose, options).is_none() {
            self.refuse_ignored_seed(options.order.iter())?;
        }
        let limits = setup.limits(purpose, options, limits)?;
        let config = setup.config(purpose, options, Some(&limits), self.args.seed())?;
        self.note_blind_orderer(options);
        let is_stated = setup.tree.is_some_and(|tree| tree.has_stated_utilities);
        let prunes = matches!(config.method, Method::Expectimax(it) if it != ChancePruning::None);
        let because = format!("would have no effect with the algorithm {}", config.method);
        refuse(is_stated && !prunes, "--utilities", because)?;
        Ok((config, limits))
    }

    pub fn note_blind_orderer(&self, Options { order, .. }: &Options) {
        let needs = [Need::Iterations, Need::Evaluator, Need::Knowledge];
        let blind = needs.into_iter().find_map(|need| order.as_ref()?.needing(need));
        if let Some(name) = blind.filter(|_| !self.setup().can_deepen()) {
            tell(format_args!(
                "note: this tree lacks estimates and is searched once, so --order {name} has little or nothing to go by"
            ));
        }
    }

    /// Without openings, only a synthetic tree or random ordering can use a seed.
    pub fn refuse_ignored_seed<'a>(
        &self,
        mut orders: impl Iterator<Item = &'a Order>,
    ) -> Result<()> {
        refuse(
            self.args.seed.is_some() && !self.is_seeded() && !orders.any(Order::takes_seed),
            "--seed",
            "is for synthetic trees, mcts, --level and --order random; nothing else here is random",
        )
    }
}
