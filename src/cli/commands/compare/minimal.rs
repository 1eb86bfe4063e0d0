//! The trials in which a comparison measures the minimal tree of a game.
//!
//! They are chosen by counts, from shallow searches of the first positions. So every shard and every
//! resumed run chooses the same ones.

use super::lineup::Lineup;
use super::minimal_tree::{Halt, Walk};
use crate::cli::commands::positions::Positions;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::Result;
use crate::cli::io::interrupt;
use crate::cli::io::output::tell;
use crate::lab::Trial;
use crate::setup::{Config, Purpose};
use crate::{Error, Limits, MAX_PLY, Options};

/// The minimal tree gets about this share of the contenders' work.
const SHARE: f64 = 0.08;
/// Fewer estimates than this say too little. With fewer trials, each tree is measured in full.
const LEAST_TRIALS: u64 = 5;
/// The pilot searches so many positions, and stops so many plies short.
const PILOT_TRIALS: u64 = 3;
const PILOT_SHORTFALL: u16 = 2;
/// The depth of the pilot where the contenders search to the end of the game.
const PILOT_DEPTH: u16 = 4;
/// A pilot whose walks take no more nodes than this is too quick for the share to matter.
const SMALL_WORK: u64 = 100_000;
/// An estimate follows so many of a node's moves that fail low.
const BREADTH: usize = 2;

/// How one comparison measures the minimal tree.
pub struct Minimal<'a> {
    game: &'a Variant<'a>,
    oracle: Config,
    depth: u16,
    is_exact: bool,
    trials: u64,
    /// How many of the trials are measured.
    measured: u64,
}

impl<'a> Minimal<'a> {
    /// `None` if it is not wanted, the [`Baseline`](crate::lab::comparison::Baseline) gives it, or it
    /// would take too long.
    pub fn plan(
        lineup: &Lineup,
        game: &'a Variant<'a>,
        positions: &Positions,
        is_asked_in_full: bool,
    ) -> Result<Option<Self>> {
        let Some(perfect) = lineup.perfect.as_ref().filter(|_| game.trees.is_none()) else {
            return Ok(None);
        };
        let (trials, depth) = (positions.trials, lineup.limits.depth.unwrap_or(MAX_PLY));
        let is_exact = is_asked_in_full || trials < LEAST_TRIALS;
        let oracle = oracle(game, perfect, depth)?;
        let all = Self { game, oracle, depth, is_exact, trials, measured: trials };
        if is_asked_in_full {
            return Ok(Some(all));
        }
        let measured = all.affordable_trials(lineup, positions)?;
        if measured.is_none() && !interrupt::happened() {
            tell(format_args!(
                "note: × minimal is left out, as it would take long beside these contenders. \
                 --exact-minimal measures it all the same"
            ));
        }
        Ok(measured.map(|measured| Self { measured, ..all }))
    }

    /// Adds the size of the minimal tree to a trial of the sample. `None` if a stop was requested.
    pub fn measure(&self, mut trial: Trial, position: &mut AnyPosition) -> Result<Option<Trial>> {
        // The sample is evenly spread, as a file may be sorted.
        let Self { trials, measured, .. } = *self;
        if u128::from(trial.index) * u128::from(measured) % u128::from(trials) >= measured.into() {
            return Ok(Some(trial));
        }
        let Some((size, _)) = self.walk(position, Limits::new().depth(self.depth), trial.index)?
        else {
            return Ok(None);
        };
        for run in &mut trial.runs {
            let field =
                if self.is_exact { &mut run.minimal_pass } else { &mut run.minimal_estimate };
            // A whole number survives a spreadsheet.
            *field = Some(size.round());
        }
        Ok(Some(trial))
    }

    /// `None` if even the least sample would take well over its share, and is not small.
    fn affordable_trials(&self, lineup: &Lineup, positions: &Positions) -> Result<Option<u64>> {
        let shallower = |depth: u16| depth.saturating_sub(PILOT_SHORTFALL).max(1);
        let depth = lineup.limits.depth.map_or(PILOT_DEPTH, shallower);
        let limits = Limits::new().depth(depth);
        let pilots = (0..self.trials.min(PILOT_TRIALS)).map(|it| positions.case(self.game, it));
        let mut pilots = pilots.map(|case| Ok(case?.position)).collect::<Result<Vec<_>>>()?;

        let contenders = lineup.work(self.game, &mut pilots, &limits, table_bytes(depth))?.nodes;
        let budget = SHARE * self.trials as f64 * contenders as f64;
        let least = self.trials.min(LEAST_TRIALS);
        let (most_work, mut work) = (SMALL_WORK.max((2.0 * budget) as u64 / least.max(1)), 0);
        for (seed, position) in (0..).zip(&mut pilots) {
            let limits = limits.clone().nodes(most_work.saturating_sub(work).max(1));
            let Some((_, more)) = self.walk(position, limits, seed)? else { return Ok(None) };
            work += more;
        }
        Ok(Some(((budget / work.max(1) as f64) as u64).clamp(least, self.trials)))
    }

    /// The size of a minimal tree and the work that it took, unless `limits` or a signal end the walk.
    fn walk(
        &self,
        position: &mut AnyPosition,
        limits: Limits,
        seed: u64,
    ) -> Result<Option<(f64, u64)>> {
        let blame = Error::of_contender("the perfect baseline");
        let oracle = self.game.engine(&self.oracle).map_err(&blame)?;
        let breadth = if self.is_exact { usize::MAX } else { BREADTH };
        let limits = limits.stop_on(interrupt::handle());
        let mut walk = Walk::new(oracle, self.game.evaluator(&self.oracle), limits, breadth, seed);
        match walk.size(position) {
            Ok(size) => Ok(Some((size, walk.work))),
            Err(Halt::Stopped) => Ok(None),
            Err(Halt::Failed(error)) => Err(blame(error).into()),
        }
    }
}

/// The game's own way to search, without all that may change the values that `perfect` finds.
fn oracle(game: &Variant<'_>, perfect: &Config, depth: u16) -> Result<Config> {
    let Options { algorithm, order, weights, table, table_from_depth, depth_step, .. } =
        game.setup().defaults(Purpose::Search);
    let algorithm = algorithm.filter(|it| it.alpha_beta().is_some());
    let defaults = Options {
        algorithm,
        order,
        weights,
        table,
        table_from_depth,
        depth_step,
        ..Options::new()
    };
    let (asked, limits) = (perfect.evaluating(), Limits::new().depth(depth));
    let config = game.setup().decide(&asked, &defaults.deepening(true), Some(&limits), 1)?;
    Ok(Config { table_bytes: config.table_bytes.min(table_bytes(depth)), ..config })
}

/// The largest table worth having. A shallow search takes less time than setting up a larger one.
fn table_bytes(depth: u16) -> usize {
    4096 << depth.min(16)
}
