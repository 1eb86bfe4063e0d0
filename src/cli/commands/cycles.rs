//! `solve` in a game whose positions can repeat.
//!
//! A search finds a quick win in such a game, but seldom proves a draw. Retrograde analysis proves anything,
//! but only if few positions can follow. So the solve tries a short search, then a small analysis, and then
//! goes on searching, with the same transposition table and whatever is left of the limits.

use std::cell::Cell;
use std::collections::HashSet;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::retrograde::Answering;
use super::search::Search;
use super::solve::SolveArgs;
use crate::cli::erased::any::{AnyPosition, AnyReport};
use crate::cli::erased::variant::Variant;
use crate::retrograde::Retrograde;
use crate::setup::bytes;
use crate::{Bound, Error, Keyed, Limits, Position, Stats, Stop, legal_moves};

/// This many random games of at most this many plies look for a repeated position.
const GAMES: usize = 16;
const MOST_PLIES: usize = 300;
/// The first search is about as costly as an analysis that finds the game too large.
const FIRST_NODES: u64 = 1_000_000;
/// Under tight limits, the first search gets one part in this many, and the analysis one part of the rest.
const SHARES: [u32; 2] = [8, 4];
/// The memory of the analysis, unless `--table` allows less. It holds about a million positions.
const ANALYSIS_BYTES: usize = 64 << 20;

/// Whether the game has keys and no dice, and is seen to repeat positions.
pub fn are_likely(game: &Variant<'_>) -> bool {
    if !game.info.has_key || game.has_chance() || game.trees.is_some() {
        return false;
    }
    let (start, mut generator) = (&game.start.position, Xoshiro256PlusPlus::seed_from_u64(0));
    let repeats = |_| {
        let (mut position, mut keys) = (start.clone(), HashSet::from([start.key()]));
        while keys.len() < MOST_PLIES
            && let Some(mv) = legal_moves(&position).choose(&mut generator)
        {
            position.make(mv);
            if !keys.insert(position.key()) {
                return true;
            }
        }
        false
    };
    start.repetitions().is_some() || (0..GAMES).any(repeats)
}

/// What to tell a user whose search of an endless game finds no proof. Nothing helps in a game with dice.
pub fn advice(game: &Variant<'_>) -> Option<String> {
    let keys = if game.info.has_key { "" } else { ", once the game has keys (`Game::keyed`)" };
    (!game.has_chance()).then(|| {
        format!(
            "note: where positions can repeat, a search may never find a proof. --algorithm retrograde finds one \
             if all the positions that can follow fit into memory{keys}"
        )
    })
}

/// Solves `position` by `search` or by retrograde analysis. The report counts the work of both.
/// An analysis that finishes withdraws the [`advice`] to try one.
pub fn solve(
    args: &SolveArgs,
    game: &Variant<'_>,
    evaluator: &str,
    position: &mut AnyPosition,
    limits: &Limits,
    advice: &Cell<Option<String>>,
    search: Search<'_>,
) -> Result<AnyReport, Error> {
    let started = Instant::now();
    let rest = |spent: &Stats| Limits {
        time: limits.time.map(|time| time.saturating_sub(started.elapsed())),
        nodes: limits.nodes.map(|nodes| nodes.saturating_sub(spent.nodes)),
        ..limits.clone()
    };
    let short = limits.divided(SHARES[0]);
    let nodes = short.nodes.map_or(FIRST_NODES, |nodes| nodes.min(FIRST_NODES));
    let mut report = search(position, &short.nodes(nodes))?;
    if report.proven || report.stop == Stop::Requested {
        return Ok(report);
    }

    let (mut stats, mut listed) = (report.stats.clone(), 0);
    let memory = args.common.search.options.table.map_or(usize::MAX, bytes).min(ANALYSIS_BYTES);
    let analysis = Retrograde::new().memory(memory).limits(rest(&stats).divided(SHARES[1]));
    // The table is never saved, so it needs no signature.
    let positions = &mut std::iter::once(&*position);
    let endings =
        position.analyse(&analysis, 0, evaluator, positions, &mut |it| listed = it.listed);
    stats.nodes += listed as u64;
    // An analysis fails if the game is too large or does not suit it, and a search may still succeed.
    let answer =
        endings.and_then(|it| Answering::new(it, args, game).report(position, &rest(&stats)));
    let answer = answer.ok().inspect(|_| advice.set(None));
    // The game's history may leave the table with only a bound for some moves.
    let is_proof = |it: &AnyReport| it.proven && it.lines.iter().all(|it| it.bound == Bound::Exact);
    if let Some(proof) = answer.filter(is_proof) {
        report = proof;
    } else if report.stop != Stop::MaxPly {
        let second = search(position, &rest(&stats))?;
        stats += &second.stats;
        // An interrupt may leave the second search less far on than the first.
        let is_behind = !second.proven && second.depth < report.depth;
        report = if is_behind { AnyReport { stop: second.stop, ..report } } else { second };
    }
    Ok(AnyReport { stats, elapsed: started.elapsed(), ..report })
}
