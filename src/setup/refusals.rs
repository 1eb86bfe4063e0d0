//! Refuses the options that would be ignored, or that ask for more than the game has, and says what to add.

use std::fmt::Display;

use super::config::Config;
use super::defaults::NEEDS_MCTS;
use super::description::{Setup, unknown};
use super::options::{Method, Options, Stored};
use super::orderers::{Need, built_in};
use crate::Error;
use crate::retrograde::Endings;

pub(super) const NO_ESTIMATES: &str = "needs estimates, and this tree lacks some";

/// Refuses `flag` if it was given, since a flag is never silently ignored.
pub fn refuse(given: bool, flag: &str, because: impl Display) -> Result<(), Error> {
    if given { Err(Error::Setting(format!("{flag} {because}"))) } else { Ok(()) }
}

impl Setup<'_> {
    /// Refuses an engine that the game lacks, and the options that this engine would ignore.
    pub(super) fn refuse_ignored(&self, method: Method, asked: &Options) -> Result<(), Error> {
        const ALPHA_BETA: [&str; 9] = [
            "no-solving",
            "fail-hard",
            "aspiration",
            "null-move",
            "selective",
            "policy",
            "staged",
            "endings",
            "table-from-depth",
        ];
        const NOT_MCTS: [&str; 5] =
            ["deepening", "no-deepening", "depth-step", "deeper-hits", "multi-pv"];
        let because = "is for a game that embeds an endgame table";
        refuse(asked.no_endings && self.game.endings.is_none(), "--no-endings", because)?;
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
        let is_ignored = |flag: &str| match flag {
            "threads" => !is_monte_carlo && asked.threads != Some(1),
            _ => ALPHA_BETA.contains(&flag) || (is_monte_carlo && NOT_MCTS.contains(&flag)),
        };
        let because = format!("would have no effect with the algorithm {method}");
        asked.given().try_for_each(|flag| refuse(is_ignored(&flag), &format!("--{flag}"), &because))
    }

    /// Refuses the options that need keys or estimates, or what other options have taken away.
    pub(super) fn refuse_what_is_lacking(
        &self,
        asked: &Options,
        has_table: bool,
    ) -> Result<(), Error> {
        let searches_once = asked.deepening == Some(false);
        let is_weakened = asked.level.is_some_and(|level| level < 10);
        refuse(is_weakened && searches_once, "--level", "cannot go with --no-deepening")?;
        refuse(asked.ask_to_deepen() && !self.can_deepen(), "iterative deepening", NO_ESTIMATES)?;
        let order = asked.order.clone().unwrap_or_default();
        self.need_key(has_table, "--table")?;
        self.need_key(asked.threads.is_some_and(|threads| threads != 1), "--threads")?;
        let reader = order.needing(Need::Table);
        for (given, flag) in [
            (asked.deeper_hits, "--deeper-hits"),
            (asked.table_from_depth.is_some(), "--table-from-depth"),
            (reader.is_some(), &format!("--order {}", reader.unwrap_or(""))),
        ] {
            self.need_key(given, flag)?;
            refuse(given && !has_table, flag, "needs a transposition table")?;
        }
        let learner = order.needing(Need::Iterations);
        let because = "learns from earlier iterations, so --no-deepening would leave it nothing to learn from";
        refuse(
            learner.is_some() && searches_once,
            &format!("--order {}", learner.unwrap_or("")),
            because,
        )
    }

    pub fn need_key(&self, given: bool, flag: &str) -> Result<(), Error> {
        let because = "needs a transposition table, and this game has no key: implement `plyward::Keyed`, and make \
            the game with `Game::keyed` in the place of `Game::new`";
        refuse(given && !self.game.has_key, flag, because)
    }

    /// Refuses what the program has not given its game.
    pub(super) fn refuse_missing_parts(&self, config: &Config) -> Result<(), Error> {
        let because = "cannot be used, as this game has no stages: that takes implementing `plyward::StagedMoves`, \
            and calling `Game::staged`";
        refuse(config.staged && !self.game.has_stages, "--staged", because)?;
        let names = config.order.0.iter().map(|member| member.registered_name());
        if let Some(name) = names.into_iter().find(|name| !self.game.has_orderer(name)) {
            return match built_in(name).map(|orderer| orderer.takes) {
                Some(Some(part)) => Err(Error::Setting(format!("--order {name} needs {part}"))),
                Some(None) => self.need_key(true, &format!("--order {name}")),
                None => {
                    Err(Error::Setting(unknown("orderer", "orderers", name, &self.game.orderers)))
                }
            };
        }
        let because = "cannot be used, as this game has no null move: that takes implementing `plyward::NullMove`, \
            and calling `Game::null_move`";
        refuse(config.null_move && !self.game.has_null_move, "--null-move", because)
    }

    pub fn need_description(&self, flag: &str) -> Result<(), Error> {
        let because = "cannot be used, as this game does not describe its board: that takes implementing \
            `plyward::learn::Learnable`, and calling `Game::learnable`";
        refuse(!self.game.is_learnable, flag, because)
    }

    /// Refuses a file that is for another game or variant, or from before an edit. Returns the endgame
    /// table on the evaluator's scale.
    pub(super) fn check_files(&self, config: &Config) -> Result<Option<Stored<Endings>>, Error> {
        let blame = |flag: &str, error| Error::Setting(format!("{flag}: {error}"));
        if let Some(file @ Stored { content, .. }) = &config.learned {
            let flag = &file
                .named("--learned", "evaluator (embed a new one, or give --evaluator default)");
            self.need_description(flag)?;
            self.refuse_another_game(flag, "learned", content.name())?;
            self.start.check_learned(content, &config.evaluator).map_err(|it| blame(flag, it))?;
        }
        let Some(file @ Stored { path, content }) = &config.endings else { return Ok(None) };
        let flag =
            &file.named("--endings", "endgame table (embed a new one, or give --no-endings)");
        self.need_key(true, flag)?;
        self.refuse_another_game(flag, "made", content.name())?;
        let content = self.start.fit_endings(content, config).map_err(|it| blame(flag, it))?;
        Ok(Some(Stored { path: path.clone(), content }))
    }

    /// A file that the library wrote names no game.
    pub fn refuse_another_game(&self, flag: &str, made: &str, theirs: &str) -> Result<(), Error> {
        let ours = self.start.meaning();
        let is_another =
            !theirs.is_empty() && !theirs.split_whitespace().eq(ours.split_whitespace());
        refuse(is_another, flag, format_args!("was {made} for {theirs}, and this is {ours}"))
    }
}
