//! Tells whether the saved trials of a comparison are those that the code gives now.

use super::lineup::Lineup;
use crate::cli::commands::behaviour::{self, POSITIONS, is_repeatable};
use crate::cli::commands::positions::Positions;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, fail};
use crate::cli::io::results::row::{Entry, Identity};
use crate::lab::comparison::Baseline;

impl Lineup {
    /// The fingerprints for each contender's rows.
    pub fn behaviour(&self, game: &Variant<'_>, all: &Positions) -> Result<Vec<Vec<Identity>>> {
        let position = |trial| Ok(all.case(game, trial)?.position);
        let first = (0..all.trials).take(POSITIONS).map(position).collect::<Result<Vec<_>>>()?;
        let rules = behaviour::of_rules(game);
        let engines = self.contenders.iter();
        let engines =
            engines.map(|(name, it)| behaviour::of_engine(game, name, it, &self.limits, &first));
        engines.map(|engine| Ok(vec![rules.clone(), engine?])).collect()
    }

    /// Holds the `saved` trials against the fingerprints, and searches the first again. That sees
    /// what only a deep search shows, and serves rows without fingerprints too.
    pub fn refuse_stale<'a>(
        &self,
        game: &Variant<'_>,
        positions: &Positions,
        mut saved: impl Iterator<Item = &'a [Entry]> + Clone,
    ) -> Result<()> {
        let now = self.behaviour(game, positions)?;
        let mut rows = saved.clone().flat_map(|rows| rows.iter().zip(&now));
        rows.try_for_each(|(row, now)| behaviour::refuse_changed(row, now))?;

        let rows = saved.next().into_iter().flatten().cloned().filter_map(Entry::into_run);
        for row in rows {
            let (_, config) = &self.contenders[row.contender];
            if !is_repeatable(&now[row.contender][1], config, &self.limits) {
                continue;
            }
            let mut alone = self.comparison(game);
            (alone.judge, alone.baseline) = (None, Baseline::None);
            alone.contenders = vec![alone.contenders.swap_remove(row.contender)];
            let position = &mut positions.case(game, row.trial)?.position;
            let Some(trial) = alone.trial(row.trial, position)? else { return fail("interrupted") };
            let [old, new] = [&row.run, &trial.runs[0]];
            // A row need not have its nodes.
            if old.evaluations != new.evaluations || ![0, new.nodes].contains(&old.nodes) {
                behaviour::refuse_stale(format!(
                    "the rules or the search of contender {} have changed",
                    row.name
                ))?;
            }
        }
        Ok(())
    }
}
