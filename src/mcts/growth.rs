//! One thread's search: readies its tree for the position, and grows it until a limit or a proof.
//!
//! Each thread has a tree of its own, so they write to nothing shared.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::descent::{Descent, Policy};
use super::reporting;
use super::tally::{Tally, ranking};
use super::tree::{Node, ROOT, Tree};
use super::walk::Walk;
use crate::engine::{Budget, Halt, Pace, ShowProgress, Stop};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{Position, legal_moves};
use crate::limits::{Limits, MAX_PLY};
use crate::observe::Stats;
use crate::order::MoveOrderer;

type Make<T> = Box<dyn Fn() -> Box<T> + Send + Sync>;

/// A callback that is shown the main thread's tree whenever its playouts have grown by a quarter.
pub(super) type Progress<'a, P> = Option<ShowProgress<'a, <P as Position>::Move, f64>>;

/// Fewer playouts are no news.
const PLAYOUTS_BEFORE_PROGRESS: u64 = 64;

/// What all threads read.
pub(super) struct Setup<P: Position> {
    pub exploration: Option<f64>,
    pub playout_plies: Option<u32>,
    pub key: Option<fn(&P) -> u64>,
    pub evaluator: Option<Make<dyn Evaluator<P, Score = f64>>>,
    pub orderer: Option<Make<dyn MoveOrderer<P>>>,
}

impl<P: Position> Setup<P> {
    fn policy(&self, limits: &Limits) -> Policy<P> {
        // An evaluator's results scatter less than those of games, and so need fewer visits.
        let (exploration, plies) =
            if self.evaluator.is_some() { (0.25, 0) } else { (1.2, MAX_PLY) };
        Policy {
            exploration: self.exploration.unwrap_or(exploration) as f32,
            playout_plies: self.playout_plies.unwrap_or(plies.into()),
            key: self.key,
            depth: limits.depth,
            ends_when_full: limits.depth.is_some()
                && limits.playouts.is_none()
                && !limits.limits_effort(),
        }
    }
}

/// One thread's part in a search.
pub(super) struct Job<'a, P: Position> {
    pub setup: &'a Setup<P>,
    pub limits: &'a Limits,
    pub tree: &'a mut Tree<P::Move>,
    pub budget: Budget<'a>,
    pub playouts: u64,
    pub seed: u64,
    /// Only the main thread manages the game clock.
    pub is_main: bool,
    pub is_over: &'a AtomicBool,
}

/// A thread's work, and why it ended unless another thread ended it.
pub(super) type Grown = (Stats, Option<Stop>);

impl<P: Position> Job<'_, P> {
    /// Searches an unfinished position.
    pub fn run(self, position: &mut P, progress: Progress<'_, P>) -> Result<Grown, Error> {
        // Nobody chooses at a roll, so its progress has no move to show.
        let progress = progress.filter(|_| !position.is_chance());
        let Self { setup, limits, tree, budget, playouts, seed, is_main, is_over } = self;
        let mut orderer = setup.orderer.as_ref().map(|make| make());
        orderer.iter_mut().for_each(|orderer| orderer.search_start(position));
        let evaluator = setup.evaluator.as_ref().map(|make| make());
        let generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        let descent = &mut Descent {
            walk: Walk::new(position, evaluator, tree.scale, budget, generator),
            tree,
            orderer,
            policy: setup.policy(limits),
            steps: Vec::new(),
            odds: Vec::new(),
        };
        let mut watch = (is_main && limits.game_clock.is_some()).then(|| Watch::new(limits));
        let grown = take_root(descent, limits)
            .and_then(|()| grow(descent, playouts, &mut watch, is_over, progress));
        let Descent { walk, tree, .. } = descent;
        let stop = match grown {
            Ok(()) => Ok(None),
            Err(Halt::Stopped(stop)) => {
                Ok(Some(watch.map_or(stop, |watch| watch.pace.reason(stop))))
            }
            Err(Halt::Failed(mut error)) => {
                walk.line().rev().for_each(|mv| error.prepend(mv));
                tree.nodes.clear();
                Err(*error)
            }
        };
        walk.return_to(0);
        // After one of these, the others still have their own share to use.
        if !matches!(stop, Ok(Some(Stop::Playouts | Stop::Nodes))) {
            is_over.store(true, Relaxed);
        }
        tree.scale = walk.scale;
        Ok((std::mem::take(&mut walk.stats), stop?))
    }
}

/// Makes the position the tree's root, keeping what is known below it.
fn take_root<P: Position>(descent: &mut Descent<'_, P>, limits: &Limits) -> Result<(), Halt> {
    let Descent { walk, tree, policy, .. } = descent;
    let is_restricted = limits.restricts_root();
    if is_restricted && walk.position.is_chance() {
        return Err(Error::setting("a roll's outcomes cannot be restricted as root moves").into());
    }
    let known =
        policy.key_of(walk.position).filter(|_| !is_restricted).and_then(|key| tree.find(key));
    tree.is_restricted = is_restricted;
    if let Some(node) = known {
        // Even a key that two positions share must not lead to an illegal move.
        let legal = legal_moves(walk.position);
        if tree.children(node).iter().all(|child| legal.contains(&child.mv)) {
            tree.cut_down_to(node);
            return Ok(());
        }
    }
    if is_restricted {
        walk.moves.clear();
        walk.moves.extend(limits.allowed_moves(walk.position)?);
    } else {
        descent.list_moves()?;
    }
    descent.tree.plant(descent.walk.moves[0].clone());
    if descent.expand(ROOT)? {
        return Ok(());
    }
    let count = descent.walk.moves.len();
    Err(Error::setting(format!("the tree's memory cannot even hold the root's {count} moves"))
        .into())
}

fn grow<P: Position>(
    descent: &mut Descent<'_, P>,
    playouts: u64,
    watch: &mut Option<Watch>,
    is_over: &AtomicBool,
    mut progress: Progress<'_, P>,
) -> Result<(), Halt> {
    let mut next_progress = PLAYOUTS_BEFORE_PROGRESS;
    while descent.tree.nodes[ROOT].tally().proof.is_none() && !is_over.load(Relaxed) {
        if descent.walk.stats.playouts == playouts {
            return Err(Halt::Stopped(Stop::Playouts));
        }
        descent.playout()?;
        let Descent { walk, tree, .. } = descent;
        if let Some(watch) = watch.as_mut().filter(|watch| walk.stats.playouts >= watch.next_look) {
            let moves: Vec<Tally> = tree.children(ROOT).iter().map(Node::tally).collect();
            watch.look(&moves, walk.stats.playouts, &mut walk.budget);
        }
        if let Some(show) = progress.as_mut().filter(|_| walk.stats.playouts >= next_progress) {
            let mut so_far = reporting::report(std::slice::from_ref(*tree), None, Stop::Running);
            (so_far.stats, so_far.elapsed) = (walk.stats.clone(), walk.budget.elapsed());
            show(&so_far);
            next_progress += next_progress / 4;
        }
    }
    Ok(())
}

/// Shows the time manager how the root stands, each time that the playouts have grown by a quarter.
struct Watch {
    pace: Pace,
    best: Option<usize>,
    next_look: u64,
}

impl Watch {
    fn new(limits: &Limits) -> Self {
        Self { pace: Pace::new(limits, || false), best: None, next_look: 1 }
    }

    fn look(&mut self, moves: &[Tally], playouts: u64, budget: &mut Budget<'_>) {
        let best = ranking(moves)[0];
        let best_changed = self.best.replace(best).is_some_and(|before| before != best);
        let is_forced = moves.iter().filter(|tally| !tally.is_loss()).count() == 1;
        self.pace.review(budget, best_changed, is_forced);
        self.next_look = playouts + playouts / 4 + 1;
    }
}
