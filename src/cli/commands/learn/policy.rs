//! Chooses by short matches the selective policy with which a learned evaluator plays best.
//!
//! Each candidate plays the default policy. The best of them then plays it again, for as long as all did
//! together, and takes its place if it leads over both matches.

use std::time::{Duration, Instant};

use super::super::matches::book::Book;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::Result;
use crate::cli::io::interrupt;
use crate::lab::{Match, Pairing};
use crate::setup::{Config, Purpose};
use crate::{Error, Limits, Options};

/// What gains in one game loses in another: ProbCut suits narrow games with steady values, `general` very
/// wide ones, and steep reductions those whose order is good.
const CANDIDATES: [&str; 4] = ["probcut", "general", "probcut+general", "probcut+reductions:1.2:2"];
/// A game of more plies counts as a draw, since several others could be played in its time.
const LONGEST_GAME: usize = 200;

/// What the matches may spend.
pub struct Allowance {
    pub for_a_move: Limits,
    /// For all the matches: the pairs of games, and the time.
    pub pairs: usize,
    pub time: Duration,
}

/// The policy that plays best under the options `learned`. `None` if the matches were interrupted.
pub fn choose(
    game: &Variant<'_>,
    book: &mut Book<'_>,
    learned: &Options,
    allowance: &Allowance,
    jobs: usize,
) -> Result<Option<String>> {
    let (limits, seed) = (&allowance.for_a_move, game.args.seed());
    // Solved endings say nothing of a policy.
    let selective = learned.clone().selective().no_solving();
    let config =
        |options: &Options| game.setup().config(Purpose::Play, options, Some(limits), seed);
    let default = config(&selective)?;
    let has_margins = learned.learned.iter().any(|file| file.content.margins().is_some());
    let is_new = |name: &&str| {
        *name != default.policy.to_string() && (has_margins || !name.contains("probcut"))
    };
    let candidates =
        CANDIDATES.into_iter().filter(is_new).map(|name| config(&selective.clone().policy(name)));
    let candidates = candidates.collect::<std::result::Result<Vec<_>, Error>>()?;

    let mut lead = |candidate: &Config, parts: usize| -> Result<(f64, u64)> {
        let contest = Match::new(limits.clone().stop_on(interrupt::handle()))
            .contender("candidate", || game.player(candidate))
            .contender("default", || game.player(&default))
            .max_plies(LONGEST_GAME)
            .seed(seed)
            .jobs(jobs);
        let (started, time, mut fault) = (Instant::now(), allowance.time / parts as u32, Ok(()));
        let openings = (0..allowance.pairs / parts).take_while(|_| started.elapsed() < time);
        let openings = openings.map_while(|_| book.next().map_err(|error| fault = Err(error)).ok());
        let pairings = contest
            .stream(contest.scoreboards(), openings, &|_, _| true, |_, _| Ok::<_, Error>(()));
        let pairing @ Pairing { wins, losses, .. } = &pairings?[0];
        fault.map(|()| (*wins as f64 - *losses as f64, pairing.games().max(1)))
    };
    let mut leads = Vec::new();
    for candidate in &candidates {
        leads.push((lead(candidate, 2 * candidates.len())?, candidate));
    }
    let for_a_game = |(lead, games): (f64, u64)| lead / games as f64;
    let mut chosen = &default;
    if let Some(&((first, _), best)) =
        leads.iter().max_by(|a, b| for_a_game(a.0).total_cmp(&for_a_game(b.0)))
        && first + lead(best, 2)?.0 > 0.0
    {
        chosen = best;
    }
    Ok((!interrupt::happened()).then(|| chosen.policy.to_string()))
}
