//! Starts and ends the extra threads of a search. None outlives it.

use std::panic::resume_unwind;
use std::thread;

use super::kernel::{Halt, Kernel, Plan, new_frames};
use super::sharing::{Crew, Member};
use super::{Clock, Stop, WithTable};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Keyed, Position};
use crate::observe::Unobserved;
use crate::order::{Iteration, MoveOrderer};
use crate::score::{Bound, Score};
use crate::table::Table;

/// The most threads that one search may use.
pub const MAX_THREADS: usize = 256;

const HELPER_STACK_BYTES: usize = 8 << 20;

/// What a helper needs from the leader.
pub(super) struct Briefing<'a, P: Position, S: Score> {
    pub crew: &'a Crew<S>,
    pub plan: Plan<P>,
    pub table: Option<&'a Table>,
    pub clock: Clock<'a>,
}

/// Hides the bounds that only threads need, so that they bind no other user of the searcher.
pub(super) trait Helpers<P: Position, S: Score>: Send + Sync {
    /// Runs `lead` on this thread, with `count` helpers beside it.
    fn assist(
        &self,
        count: usize,
        briefing: &Briefing<'_, P, S>,
        position: &mut P,
        lead: &mut dyn FnMut(&mut P),
    ) -> Result<(), Error>;
}

pub(super) struct Factory<F>(pub F);

impl<P, E, O, F> Helpers<P, E::Score> for Factory<F>
where
    P: Keyed + Clone + Send,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    F: Fn() -> (E, O) + Send + Sync,
{
    fn assist(
        &self,
        count: usize,
        briefing: &Briefing<'_, P, E::Score>,
        position: &mut P,
        lead: &mut dyn FnMut(&mut P),
    ) -> Result<(), Error> {
        let crew = briefing.crew;
        thread::scope(|scope| {
            let _dismissal = DismissOnPanic(crew);
            let mut helpers = Vec::new();
            for _ in 0..count {
                let position = position.clone();
                let started = thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(
                    scope,
                    move || {
                        let _dismissal = DismissOnPanic(crew);
                        help(self.0(), position, briefing);
                    },
                );
                match started {
                    Ok(helper) => helpers.push(helper),
                    Err(cause) => {
                        let reason = format!("{} threads could not be started: {cause}", count + 1);
                        crew.dismiss(Some(Error::Resources(reason)));
                        break;
                    }
                }
            }
            lead(position);
            crew.dismiss(None);
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
        });
        crew.take_error().map_or(Ok(()), Err)
    }
}

fn help<P: Keyed, E: Evaluator<P>, O: MoveOrderer<P>>(
    (mut evaluator, mut orderer): (E, O),
    mut position: P,
    briefing: &Briefing<'_, P, E::Score>,
) {
    let Briefing { crew, plan, table, clock } = *briefing;
    evaluator.set_root(&position);
    orderer.search_start(&position);
    let mut frames = new_frames();
    let mut kernel: Kernel<'_, P, E, O, WithTable, _> =
        Kernel::new((&mut evaluator, &mut orderer, Unobserved), plan, table, clock);
    kernel.member = Some(Member::new(crew, false));
    while let Some(pass) = kernel.member.as_mut().and_then(Member::next_pass) {
        let result = kernel.pass(&mut position, &mut frames, &pass);
        crew.hand_in(&kernel.take_stats());
        if let Some(found) =
            result.ok().filter(|found| found.bound != Bound::Upper && pass.excluded.is_empty())
        {
            kernel.orderer.iteration_done(&Iteration { depth: pass.depth, pv: &found.line });
        }
        match kernel.halt.take() {
            Some(Halt::Failed(error)) => return crew.dismiss(Some(error)),
            Some(Halt::Stopped(Stop::Nodes | Stop::Time)) => return,
            _ => {}
        }
    }
}

/// Keeps a panic on one thread from leaving the others searching or waiting.
struct DismissOnPanic<'a, S: Score>(&'a Crew<S>);

impl<S: Score> Drop for DismissOnPanic<'_, S> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.dismiss(None);
        }
    }
}
