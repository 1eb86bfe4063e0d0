//! Tells whether the saved games of a match are those that the code gives now.

use std::collections::HashMap;
use std::{env, fs, path::Path};

use super::book::Book;
use super::{Entrant, Player};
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
use crate::{key_of, ugi::Program};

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
    let engine = |Entrant { name, player, limits }: &Entrant| match player {
        Player::Own(config) => behaviour::of_engine(game, name, config, limits, &positions)
            .map(|engine| (is_repeatable(&engine, config, limits), engine)),
        Player::Program(program) => Ok((false, of_program(program)?)),
    };
    let engines = entrants.iter().map(engine).collect::<Result<Vec<_>>>()?;
    let rules = behaviour::of_rules(game);
    let pairing = |[first, second]: [usize; 2]| Behaviour {
        fingerprints: vec![rules.clone(), engines[first].1.clone(), engines[second].1.clone()],
        is_repeatable: engines[first].0 && engines[second].0,
    };
    Ok(round_robin(entrants.len()).map(pairing).collect())
}

/// A program need not search the same way twice, so it is known by its name and the files in its command.
fn of_program(program: &Program) -> Result<Identity> {
    let paths = program
        .words
        .iter()
        .flat_map(|it| [it.clone(), format!("{it}{}", env::consts::EXE_SUFFIX)]);
    let files =
        paths.filter(|path| Path::new(path).is_file()).map(|path| key_of(&fs::read(path).ok()));
    let name = program.client()?.session.as_ref().map(|session| session.name.clone());
    Ok(Identity::of(format_args!("{name:?} {:?}", Vec::from_iter(files))))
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
    let openings = (0..=last).map(|_| book.next()).collect::<Result<Vec<_>>>()?.into_iter();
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
