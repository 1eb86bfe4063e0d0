//! Fingerprints of how the rules and the engines of a run behave. Each row holds them, so that rows
//! from before an edit of the code are never joined with rows from after it.

use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, fail};
use crate::cli::io::results::row::{Entry, Identity};
use crate::sample::{fingerprint, sample_games};
use crate::setup::Config;
use crate::{Engine, Error, Limits, Position};

/// An engine is known by its searches of so many positions, each of at most so many nodes.
pub const POSITIONS: usize = 12;
const NODES: u64 = 2000;

pub fn of_rules(game: &Variant<'_>) -> Identity {
    let no_margins = &mut |_: &AnyPosition| 0;
    Identity::of(fingerprint(&game.start.position, no_margins, &mut |_, place| place as u64))
}

/// The fingerprint of an engine that is not the same from one run to the next, as when it asks for the time.
fn of_unrepeatable() -> Identity {
    Identity::of("unrepeatable")
}

/// The searches go as deep as those of the run, on one thread and without its clock.
pub fn of_engine(
    game: &Variant<'_>,
    name: &str,
    config: &Config,
    limits: &Limits,
    positions: &[AnyPosition],
) -> Result<Identity> {
    let config = Config { threads: 1, ..config.clone() };
    let nodes = Some(limits.nodes.map_or(NODES, |nodes| nodes.min(NODES)));
    let limits = Limits { nodes, time: None, game_clock: None, ..limits.clone() };
    let searches = || -> Result<Identity> {
        let mut engine = game.player(&config).map_err(Error::of_contender(name))?;
        let search = |(trial, position): (u64, &AnyPosition)| {
            engine.clear();
            engine.trial_start(trial);
            // A fault is for the run itself to report.
            engine.search(&mut position.clone(), &limits).map_or(String::new(), |report| {
                let value = report.value.map(|value| value.to_string());
                let stats = &report.stats;
                let counts = [stats.nodes, stats.evaluations, stats.ordering_evaluations];
                format!("{:?} {value:?} {counts:?};", report.best_move)
            })
        };
        Ok(Identity::of((0..).zip(positions).map(search).collect::<String>()))
    };
    let first = searches()?;
    Ok(if first == searches()? { first } else { of_unrepeatable() })
}

/// Whether a search with this fingerprint gives the same result every time.
pub fn is_repeatable(engine: &Identity, config: &Config, limits: &Limits) -> bool {
    *engine != of_unrepeatable() && config.threads == 1 && !limits.is_timed()
}

/// Positions from all over some games from `start`, at which an engine is to move.
pub fn positions_of_games(start: &AnyPosition) -> Vec<AnyPosition> {
    let (mut all, no_margins) = (Vec::new(), &mut |_: &AnyPosition| 0);
    let keep = &mut |position: &AnyPosition, _, _: &mut _| {
        all.extend((!position.is_chance()).then(|| position.clone()));
    };
    sample_games(&mut start.clone(), no_margins, NODES as usize, &mut |_, it| it as u64, keep);
    let count = POSITIONS.min(all.len());
    (0..count).map(|place| all[place * all.len() / count].clone()).collect()
}

/// Refuses a `saved` row unless its fingerprints are those of the code as it is `now`.
pub fn refuse_changed(saved: &Entry, now: &[Identity]) -> Result<()> {
    saved.change_from(now).map_or(Ok(()), refuse_stale)
}

pub fn refuse_stale(change: String) -> Result<()> {
    fail(format_args!(
        "--resume leaves the --rows file alone: {change} since its rows were written. \
         `merge` still reads it, and without --resume the run starts afresh"
    ))
}
