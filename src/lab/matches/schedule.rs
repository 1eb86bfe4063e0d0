//! Plays the games of a match on all cores, and counts them in their order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::arbiter::{Arbiter, Fixture, Opening};
use super::pairing::Pairing;
use super::record::GameRecord;
use super::scoreboard::{Scoreboard, round_robin};
use super::sprt::Sprt;
use crate::lab::error::Error;
use crate::lab::referee::blame;
use crate::lab::workers::in_order;

/// Hears of each game, with what its pairing has come to.
type Finished<'a, X> = &'a mut (dyn FnMut(GameRecord, &Pairing) -> Result<(), X> + Send);

/// All of a match but its engines.
#[derive(Debug)]
pub struct Schedule {
    pub(super) arbiter: Arbiter,
    pub(super) sprt: Option<Sprt>,
    pub(super) jobs: usize,
}

impl Schedule {
    /// An empty scoreboard for each pairing.
    pub fn scoreboards(&self) -> Vec<Scoreboard> {
        let contenders = &self.arbiter.contenders;
        let names = |places: [usize; 2]| places.map(|place| contenders[place].0.clone());
        round_robin(contenders.len()).map(|it| Scoreboard::new(names(it), self.sprt)).collect()
    }

    fn validate(&self) -> Result<(), Error> {
        let Arbiter { contenders, max_plies, .. } = &self.arbiter;
        if contenders.len() < 2 {
            return Err(Error::Setup("a match needs at least two contenders".into()));
        }
        if *max_plies == 0 {
            return Err(Error::Setup("the limit on plies must be at least 1".into()));
        }
        contenders
            .iter()
            .try_for_each(|(name, limits)| limits.validate_for_any_engine().map_err(blame(name)))?;
        self.sprt.iter().try_for_each(Sprt::validate)
    }

    /// Plays each opening in every pairing, before the next one. `is_wanted` gets a pairing and the
    /// number of a game, and `scoreboards` may hold games already.
    pub fn run<'a, X: From<Error> + Send>(
        &self,
        mut scoreboards: Vec<Scoreboard>,
        openings: &mut (dyn Iterator<Item = Opening<'a>> + Send),
        is_wanted: &(dyn Fn(usize, u64) -> bool + Sync),
        finished: Finished<'_, X>,
    ) -> Result<Vec<Pairing>, X> {
        self.validate()?;
        let decided: Vec<AtomicBool> =
            scoreboards.iter().map(|it| it.is_decided().into()).collect();
        let is_open = |pairing: usize| !decided[pairing].load(Relaxed);
        let goes_on = || !self.arbiter.is_stopped() && (0..decided.len()).any(is_open);
        let fixtures =
            (0..).zip(openings).take_while(|_| goes_on()).flat_map(|(place, opening)| {
                let (opening, pairings) =
                    (Arc::new(opening), round_robin(self.arbiter.contenders.len()));
                let pair = move |(pairing, contenders)| {
                    [2 * place, 2 * place + 1].map(|number| Fixture { pairing, contenders, number })
                };
                pairings.enumerate().flat_map(pair).map(move |fixture| (fixture, opening.clone()))
            });
        let fixtures =
            fixtures.filter(|(it, _)| is_open(it.pairing) && is_wanted(it.pairing, it.number));
        // A fault is passed on as a result, since one in a game after the verdict must not count.
        let play = |(fixture, opening): (Fixture, Arc<Opening<'a>>)| {
            Ok(self.arbiter.play(fixture, &opening).transpose().map(|game| (fixture.pairing, game)))
        };
        in_order(self.jobs, fixtures, play, |(pairing, game)| -> Result<(), X> {
            let scoreboard = &mut scoreboards[pairing];
            if scoreboard.is_decided() {
                return Ok(());
            }
            let game = game?;
            scoreboard.add(&game);
            decided[pairing].store(scoreboard.is_decided(), Relaxed);
            finished(game, scoreboard.pairing())
        })?;
        Ok(scoreboards.into_iter().map(Scoreboard::finish).collect())
    }
}
