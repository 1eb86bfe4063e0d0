//! Tells whether the saved games of a match are those that the code gives now.

use std::collections::HashMap;

use super::Entrant;
use super::book::Book;
use crate::cli::commands::behaviour::{self, is_repeatable};
use crate::cli::commands::positions::Positions;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, fail};
use crate::cli::io::interrupt;
use crate::cli::io::results::pool::Trials;
use crate::cli::io::results::row::{Entry, GameRow, Identity};
use crate::lab::Match;
use crate::lab::matches::GameRecord;
use crate::lab::matches::scoreboard::round_robin;

/// How one pairing behaves.
pub struct Behaviour {
    /// The fingerprints for the pairing's rows.
    pub fingerprints: Vec<Identity>,
    /// Whether a game of the pairing goes the same way every time.
    is_repeatable: bool,
}

pub fn of_pairings(
    game: &Variant<'_>,
    openings: &Positions,
    entrants: &[Entrant],
) -> Result<Vec<Behaviour>> {
    let positions = behaviour::positions_of_games(&openings.case(game, 0)?.position);
    let engine =
        |it: &Entrant| behaviour::of_engine(game, &it.name, &it.config, &it.limits, &positions);
    let engines = entrants.iter().map(engine).collect::<Result<Vec<_>>>()?;
    let rules = behaviour::of_rules(game);
    let repeats =
        |it: usize| is_repeatable(&engines[it], &entrants[it].config, &entrants[it].limits);
    let pairing = |[first, second]: [usize; 2]| Behaviour {
        fingerprints: vec![rules.clone(), engines[first].clone(), engines[second].clone()],
        is_repeatable: repeats(first) && repeats(second),
    };
    Ok(round_robin(entrants.len()).map(pairing).collect())
}

/// Holds the `saved` games against the fingerprints, and plays each pairing's first again. That sees
/// what only a deep search shows, and serves rows without fingerprints too.
pub fn refuse_stale(
    saved: &Trials,
    now: &[Behaviour],
    contest: &Match<'_, AnyPosition>,
    mut book: Book<'_>,
) -> Result<()> {
    let mut firsts: HashMap<usize, &GameRow> = HashMap::new();
    for (&(pairing, _), row) in saved.iter().map(|(id, rows)| (id, &rows[0])) {
        behaviour::refuse_changed(row, &now[pairing].fingerprints)?;
        if let (Entry::Game(row), true) = (row, now[pairing].is_repeatable) {
            firsts.entry(pairing).or_insert(row);
        }
    }
    let Some(last) = firsts.values().map(|row| row.game.number / 2).max() else { return Ok(()) };
    let openings = (0..=last).map(|_| book.next().map(|case| (case.about.text, case.position)));
    let openings = openings.collect::<Result<Vec<_>>>()?.into_iter();
    let is_first =
        |pairing, number| firsts.get(&pairing).is_some_and(|it| it.game.number == number);
    contest.stream(contest.scoreboards(), openings, &is_first, |new, _| {
        let GameRow { names: [first, second], game: old, .. } = firsts[&new.pairing];
        if agree(old, &new) {
            return Ok(());
        }
        behaviour::refuse_stale(format!(
            "the rules, or the search of contender {first} or {second}, have changed"
        ))
    })?;
    if interrupt::happened() { fail("interrupted") } else { Ok(()) }
}

/// A spreadsheet may have respelt the moves, and a row need not have its nodes.
fn agree(old: &GameRecord, new: &GameRecord) -> bool {
    let mut efforts = old.effort.iter().zip(&new.effort);
    (old.outcome, old.moves.len()) == (new.outcome, new.moves.len())
        && efforts.all(|(old, new)| [0, new.nodes].contains(&old.nodes))
}
