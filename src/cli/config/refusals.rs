//! Refuses the flags that would be idle, or that ask for more than the game has, and says what to add.

use super::Config;
use super::defaults::NEEDS_MCTS;
use super::files::{EndingsFile, LearnedFile};
use super::flags::{Method, SearchFlags, Switches};
use super::order::Order;
use crate::ChancePruning;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::game::orderers::{Need, built_in};
use crate::cli::game::variant::{Variant, unknown};
use crate::cli::io::output::tell;

impl Variant<'_> {
    /// Refuses an engine that the game lacks, and the switches that this engine would ignore.
    pub(super) fn refuse_idle_switches(&self, method: Method, asked: &Switches) -> Result<()> {
        refuse(method == Method::Retrograde, "--algorithm retrograde", "is only for solve")?;
        let is_monte_carlo = method == Method::MonteCarlo;
        refuse(asked.exploration.is_some() && !is_monte_carlo, "--exploration", NEEDS_MCTS)?;
        refuse(asked.playout_plies.is_some() && !is_monte_carlo, "--playout-plies", NEEDS_MCTS)?;
        if method.alpha_beta().is_some() {
            return Ok(());
        }
        let because =
            "is for a game with dice: implement `Position::is_chance`, and call `Game::chance`";
        refuse(
            !is_monte_carlo && self.utilities().is_none(),
            &format!("--algorithm {method}"),
            because,
        )?;
        let idle = [
            (asked.fail_hard, "--fail-hard"),
            (asked.aspiration.is_some(), "--aspiration"),
            (asked.null_move, "--null-move"),
            (asked.selective, "--selective"),
            (asked.policy.is_some(), "--policy"),
            (asked.staged, "--staged"),
            (asked.endings.is_some(), "--endings"),
            (asked.table_from_depth.is_some(), "--table-from-depth"),
            (!is_monte_carlo && asked.threads.is_some_and(|threads| threads != 1), "--threads"),
            (is_monte_carlo && asked.deepening, "--deepening"),
            (is_monte_carlo && asked.no_deepening, "--no-deepening"),
            (is_monte_carlo && asked.depth_step.is_some(), "--depth-step"),
            (is_monte_carlo && asked.deeper_hits, "--deeper-hits"),
            (is_monte_carlo && asked.multi_pv.is_some(), "--multi-pv"),
        ];
        let because = format!("would have no effect with the algorithm {method}");
        idle.into_iter().try_for_each(|(given, flag)| refuse(given, flag, &because))
    }

    /// Refuses the flags that need keys, or what other flags have taken away.
    pub(super) fn refuse_what_is_lacking(
        &self,
        asked: &SearchFlags,
        has_table: bool,
    ) -> Result<()> {
        let switches = &asked.switches;
        let order = asked.order.clone().unwrap_or_default();
        self.need_key(has_table, "--table")?;
        self.need_key(switches.threads.is_some_and(|threads| threads != 1), "--threads")?;
        let reader = order.needing(Need::Table);
        for (given, flag) in [
            (switches.deeper_hits, "--deeper-hits"),
            (switches.table_from_depth.is_some(), "--table-from-depth"),
            (reader.is_some(), &format!("--order {}", reader.unwrap_or(""))),
        ] {
            self.need_key(given, flag)?;
            refuse(given && !has_table, flag, "needs a transposition table")?;
        }
        let learner = order.needing(Need::Iterations);
        if let Some(name) = learner
            && switches.no_deepening
        {
            return fail(format_args!(
                "--order {name} learns from earlier iterations, so --no-deepening would leave it idle"
            ));
        }
        if let Some(name) =
            learner.or(order.needing(Need::Evaluator)).or(order.needing(Need::Knowledge))
            && !self.can_deepen()
        {
            tell(format_args!(
                "note: this tree lacks estimates and is searched once, so --order {name} has little or nothing to go by"
            ));
        }
        Ok(())
    }

    pub fn need_key(&self, given: bool, flag: &str) -> Result<()> {
        let because = "needs a transposition table, and this game has no key: implement `plyward::Keyed`, and make \
            the game with `Game::keyed` in the place of `Game::new`";
        refuse(given && !self.info.has_key, flag, because)
    }

    /// Refuses what the program has not given its game, and stale files. An endgame table is put on the evaluator's scale.
    pub(super) fn refuse_missing_parts(&self, config: &mut Config) -> Result<()> {
        let because = "cannot be used, as this game has no stages: that takes implementing `plyward::StagedMoves`, \
            and calling `Game::staged`";
        refuse(config.staged && !self.info.has_stages, "--staged", because)?;
        config.learned.iter().try_for_each(|file| self.refuse_misfit(file, &config.evaluator))?;
        config.endings = config.endings.as_ref().map(|it| self.fitted(it, config)).transpose()?;
        let names = config.order.0.iter().map(|member| member.registered_name());
        if let Some(name) = names.into_iter().find(|name| !self.info.has_orderer(name)) {
            return match built_in(name).map(|orderer| orderer.takes) {
                Some(Some(part)) => fail(format_args!("--order {name} needs {part}")),
                Some(None) => self.need_key(true, &format!("--order {name}")),
                None => fail(unknown("orderer", "orderers", name, &self.info.orderers)),
            };
        }
        let because = "cannot be used, as this game has no null move: that takes implementing `plyward::NullMove`, \
            and calling `Game::null_move`";
        refuse(config.null_move && !self.info.has_null_move, "--null-move", because)
    }

    pub fn need_description(&self, flag: &str) -> Result<()> {
        let because = "cannot be used, as this game does not describe its board: that takes implementing \
            `plyward::learn::Learnable`, and calling `Game::learnable`";
        refuse(!self.info.is_learnable, flag, because)
    }

    /// Refuses what was learnt for another game, another variant of this one, or before an edit.
    fn refuse_misfit(&self, LearnedFile { path, learned }: &LearnedFile, own: &str) -> Result<()> {
        let (flag, start) = (&format!("--learned {}", path.display()), &self.start.position);
        self.need_description(flag)?;
        self.refuse_another_game(flag, "learnt", learned.name())?;
        let checked = learned.check(start, &mut start.evaluator(own));
        checked.or_else(|error| fail(format_args!("{flag}: {error}")))
    }

    fn fitted(&self, file: &EndingsFile, config: &Config) -> Result<EndingsFile> {
        let EndingsFile { path, endings } = file;
        let (flag, start) = (&format!("--endings {}", path.display()), &self.start.position);
        self.need_key(true, flag)?;
        self.refuse_another_game(flag, "made", endings.name())?;
        let mut evaluator = start.evaluator(&config.evaluator);
        if let Some(file) = &config.learned {
            evaluator = Box::new(file.learned.unchecked_evaluator(evaluator));
        }
        match endings.fitted_to(start, &mut evaluator) {
            Ok(endings) => Ok(EndingsFile { path: path.clone(), endings }),
            Err(error) => fail(format_args!("{flag}: {error}")),
        }
    }

    /// A file that the library wrote names no game.
    pub fn refuse_another_game(&self, flag: &str, made: &str, theirs: &str) -> Result<()> {
        let ours = self.meaning();
        let is_another =
            !theirs.is_empty() && !theirs.split_whitespace().eq(ours.split_whitespace());
        refuse(is_another, flag, format_args!("was {made} for {theirs}, and this is {ours}"))
    }

    pub(super) fn refuse_idle_utilities(&self, method: Method) -> Result<()> {
        let is_stated = self.trees.as_ref().is_some_and(|trees| trees.has_stated_utilities);
        let prunes = matches!(method, Method::Expectimax(it) if it != ChancePruning::None);
        let because = format!("would have no effect with the algorithm {method}");
        refuse(is_stated && !prunes, "--utilities", because)
    }

    /// Without openings, only a synthetic tree or random ordering can use a seed.
    pub fn refuse_idle_seed<'a>(&self, mut orders: impl Iterator<Item = &'a Order>) -> Result<()> {
        refuse(
            self.args.seed.is_some() && !self.is_seeded() && !orders.any(Order::takes_seed),
            "--seed",
            "is for synthetic trees, mcts, --level and --order random; nothing else here is random",
        )
    }
}
