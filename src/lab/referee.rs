//! One trial: every contender searches a position, and is held against the others and the yardsticks.

use super::accountant::Accountant;
use super::contender::{Run, Trial, agree, search_afresh};
use super::error::Error;
use super::theory;
use crate::engine::{Engine, Limits, Report, Stop};
use crate::game::Position;
use crate::observe::Observer;
use crate::score::Score;

type Found<P, S> = Report<<P as Position>::Move, S>;
pub(super) type Build<'a, P, S> =
    Box<dyn Fn() -> Result<Box<dyn Engine<P, Score = S> + 'a>, crate::Error> + Sync + 'a>;
/// Makes the search of a numbered trial under observation. It is no method of `Engine`, so that only
/// those who ask for an explanation compile a second search.
pub(crate) type Watch<'a, P, S> = Box<
    dyn Fn(u64, &mut P, &Limits, &mut dyn Observer<P, S>) -> Result<Found<P, S>, crate::Error>
        + Sync
        + 'a,
>;

pub(super) struct Contender<'a, P: Position, S> {
    pub name: String,
    pub build: Build<'a, P, S>,
    pub watch: Option<Watch<'a, P, S>>,
}

/// Where the size of the minimal tree comes from.
pub(super) enum Baseline<'a, P: Position, S> {
    None,
    Uniform(u32),
    Perfect(Build<'a, P, S>),
}

pub(super) struct Referee<'a, P: Position, S> {
    pub limits: Limits,
    pub contenders: Vec<Contender<'a, P, S>>,
    pub baseline: Baseline<'a, P, S>,
    /// The depth at which moves have their true values, and an engine that values every move.
    pub judge: Option<(u16, Build<'a, P, S>)>,
}

pub(super) fn blame(contender: &str) -> impl Fn(crate::Error) -> Error {
    move |cause| Error::Search { contender: contender.into(), cause }
}

impl<P: Position, S: Score> Contender<'_, P, S> {
    fn run(
        &self,
        trial: u64,
        position: &mut P,
        limits: &Limits,
    ) -> Result<(Run, Found<P, S>), Error> {
        let mut engine = (self.build)().map_err(blame(&self.name))?;
        let report =
            search_afresh(&mut *engine, trial, position, limits).map_err(blame(&self.name))?;
        let is_exact = engine.is_exact();
        drop(engine);
        let Some(watch) = &self.watch else { return Ok((Run::of(&report, is_exact), report)) };
        // Being watched slows a search, so the time is the first one's.
        let (seconds, mut accountant) = (report.elapsed.as_secs_f64(), Accountant::new());
        let report = watch(trial, position, limits, &mut accountant).map_err(blame(&self.name))?;
        let breakdown = accountant.finish(report.depth, &report.stats).ok_or_else(|| {
            let name = &self.name;
            Error::Setup(format!("{name} cannot be explained, as it searches on several threads"))
        })?;
        Ok((Run { seconds, breakdown: Some(breakdown), ..Run::of(&report, is_exact) }, report))
    }
}

impl<P: Position, S: Score> Referee<'_, P, S> {
    /// `None` if a stop was requested.
    pub fn trial(&self, index: u64, position: &mut P) -> Result<Option<Trial>, Error> {
        // Whoever goes first finds the caches cold, so that place goes round.
        let count = self.contenders.len();
        let first = (index % count as u64) as usize;
        let in_turn = self.contenders.iter().cycle().skip(first).take(count);
        let results = in_turn.map(|contender| contender.run(index, position, &self.limits));
        let mut results = results.collect::<Result<Vec<_>, _>>()?;
        results.rotate_right(first);
        let (mut runs, reports): (Vec<Run>, Vec<_>) = results.into_iter().unzip();

        self.verify(index, &runs, &reports)?;
        let best_moves = self.best_moves(position)?;
        for (run, report) in runs.iter_mut().zip(&reports) {
            run.differs = !agree(&reports[0], report);
            let choice = best_moves.as_ref().zip(report.best_move.as_ref());
            run.chose_best = choice.map(|(best_moves, mv)| best_moves.contains(mv));
        }
        self.add_minimal_tree(position, &mut runs)?;
        let stopped = self.limits.stop.as_ref().is_some_and(|stop| stop.is_stopped());
        Ok((!stopped).then_some(Trial { index, position: None, runs }))
    }

    fn verify(&self, trial: u64, runs: &[Run], reports: &[Found<P, S>]) -> Result<(), Error> {
        let mut verified = (0..runs.len()).filter(|&place| !runs[place].may_differ);
        while let Some(first) = verified.next() {
            if let Some(second) =
                verified.clone().find(|&second| !agree(&reports[first], &reports[second]))
            {
                let values = [first, second]
                    .map(|place| (self.contenders[place].name.clone(), runs[place].value.clone()));
                return Err(Error::Disagreement { trial, values });
            }
        }
        Ok(())
    }

    /// `None` without a judge, or if the choice makes no difference.
    fn best_moves(&self, position: &mut P) -> Result<Option<Vec<P::Move>>, Error> {
        let Some((depth, build)) = &self.judge else { return Ok(None) };
        let limits = self.limits.stop.iter().fold(Limits::new().depth(*depth), Limits::stop_on);
        let lines = yardstick(build, position, &limits).map_err(blame("the judge of moves"))?.lines;
        let best = lines.iter().take_while(|line| line.value == lines[0].value);
        let best: Vec<P::Move> = best.map(|line| line.pv[0].clone()).collect();
        Ok((best.len() < lines.len()).then_some(best))
    }

    fn add_minimal_tree(&self, position: &mut P, runs: &mut [Run]) -> Result<(), Error> {
        let deepest = runs.iter().flat_map(|run| &run.progress).map(|&(depth, _)| depth).max();
        // A uniform tree may end before the limit, and every contender then ends with it.
        let depth = match self.baseline {
            Baseline::Uniform(_) => deepest,
            _ => self.limits.depth.or(deepest),
        };
        let leaves = self.minimal(position, depth.unwrap_or(1))?;
        runs.iter_mut().for_each(|run| run.minimal_pass = leaves);
        Ok(())
    }

    fn minimal(&self, position: &mut P, depth: u16) -> Result<Option<f64>, Error> {
        match &self.baseline {
            Baseline::None => Ok(None),
            Baseline::Uniform(width) => {
                Ok(theory::minimal(*width, depth).map(|leaves| leaves as f64))
            }
            Baseline::Perfect(build) => {
                let report = yardstick(build, position, &self.limits.clone().depth(depth))
                    .map_err(blame("the perfect baseline"))?;
                let is_whole = matches!(report.stop, Stop::Depth | Stop::Proven | Stop::GameOver);
                Ok(is_whole.then_some(report.stats.evaluations as f64))
            }
        }
    }
}

fn yardstick<P: Position, S: Score>(
    build: &Build<'_, P, S>,
    position: &mut P,
    limits: &Limits,
) -> Result<Found<P, S>, crate::Error> {
    search_afresh(&mut *build()?, 0, position, limits)
}
