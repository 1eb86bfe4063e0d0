//! Starts and ends the extra threads of a search. None outlives it.

use std::panic::resume_unwind;
use std::thread;

use super::keys::WithTable;
use super::options::Options;
use super::pass::RootMoves;
use super::probe::TableView;
use super::scored::Halt;
use super::settings::Settings;
use super::stack::new_stack;
use super::threads::{Shared, Thread};
use super::types::Hot;
use super::worker::Worker;
use super::{oracle, root};
use crate::engine::{Budget, Limits, Stop};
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

/// What a helper needs from the main thread.
pub(super) struct Setup<'a, P: Position, S: Score> {
    pub shared: &'a Shared<S>,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub options: Options<'a, P>,
    pub table: Option<&'a Table>,
    pub budget: Budget<'a>,
}

/// Hides the bounds that only threads need, so that they bind no other user of the searcher.
pub(super) trait Helpers<P: Position, S: Score>: Send + Sync {
    /// Runs `main` on this thread, with `count` helpers beside it.
    fn assist(
        &self,
        count: usize,
        setup: &Setup<'_, P, S>,
        position: &mut P,
        main: &mut dyn FnMut(&mut P),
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
        setup: &Setup<'_, P, E::Score>,
        position: &mut P,
        main: &mut dyn FnMut(&mut P),
    ) -> Result<(), Error> {
        let shared = setup.shared;
        thread::scope(|scope| {
            let _ending = EndOnPanic(shared);
            let mut helpers = Vec::new();
            for _ in 0..count {
                let position = position.clone();
                let started = thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(
                    scope,
                    move || {
                        let _ending = EndOnPanic(shared);
                        help(self.0(), position, setup);
                    },
                );
                match started {
                    Ok(helper) => helpers.push(helper),
                    Err(cause) => {
                        let reason = format!("{} threads could not be started: {cause}", count + 1);
                        shared.end(Some(Error::Resources(reason)));
                        break;
                    }
                }
            }
            main(position);
            shared.end(None);
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
        });
        shared.take_error().map_or(Ok(()), Err)
    }
}

fn help<P: Keyed, E: Evaluator<P>, O: MoveOrderer<P>>(
    (mut evaluator, mut orderer): (E, O),
    mut position: P,
    setup: &Setup<'_, P, E::Score>,
) {
    let Setup { shared, settings, limits, options, table, budget } = *setup;
    let mut stack = new_stack();
    let mut worker = Worker::<(P, E, O, WithTable, _, Hot<true>)>::new(
        (&mut evaluator, &mut orderer, Unobserved),
        options,
        TableView::new(table, settings),
        budget,
        oracle::true_value::<P, E, WithTable>,
    );
    if let Err(error) = worker.start(&position, settings, limits) {
        return shared.end(Some(error));
    }
    worker.thread = Some(Thread::new(shared, false));
    while let Some(pass) = worker.thread.as_mut().and_then(Thread::next_pass) {
        let result = root::search(&mut worker, &mut position, &mut stack, &pass);
        shared.hand_in(&worker.take_stats());
        if let Some(line) = result
            .ok()
            .filter(|line| line.bound != Bound::Upper && !matches!(pass.moves, RootMoves::Only(_)))
        {
            worker.orderer.iteration_done(&Iteration { depth: pass.depth, pv: &line.pv });
        }
        match worker.halt.take() {
            Some(Halt::Failed(error)) => return shared.end(Some(error)),
            Some(Halt::Stopped(Stop::Nodes | Stop::Time)) => return,
            _ => {}
        }
    }
}

/// Keeps a panic on one thread from leaving the others searching or waiting.
struct EndOnPanic<'a, S: Score>(&'a Shared<S>);

impl<S: Score> Drop for EndOnPanic<'_, S> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end(None);
        }
    }
}
