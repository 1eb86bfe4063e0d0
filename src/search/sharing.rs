//! How threads share one tree, in the manner of ABDADA.
//!
//! All threads run the same pass over one table. Each marks the nodes that it is inside, and a
//! thread that meets a marked node tries that node's siblings first. Only nodes that last through a
//! poll, and their children, are marked, so the many small subtrees touch no shared mark. At a poll
//! a thread also looks whether another has finished a node on its own path, and if so returns there.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::kernel::{Halt, Halted, Kernel};
use super::recall::Recall;
use super::root::Pass;
use super::{Stop, TableUse};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::{Observer, Stats};
use crate::order::MoveOrderer;
use crate::rank::{Rank, Span};
use crate::score::Score;
use crate::table::Hash;

const MARK_BITS: u32 = 12;
const NODES_BETWEEN_POLLS: u64 = 256;
/// A helper hands in its counts when it has this many nodes, and at the end of each pass.
const NODES_BETWEEN_REPORTS: u64 = 1 << 16;

/// What the threads of one search share, besides the table.
#[repr(align(128))] // Apart from whatever the leader keeps writing.
pub(super) struct Crew<S: Score> {
    board: Mutex<Board<S>>,
    changed: Condvar,
    /// Counts the changes of the board, so that a poll need not lock it.
    edition: AtomicU64,
    marks: Vec<AtomicU64>,
    pub nodes_left: AtomicU64,
}

#[derive(Default)]
struct Board<S: Score> {
    pass: Option<Pass<S>>,
    dismissed: bool,
    error: Option<Error>,
    stats: Stats,
}

impl<S: Score> Crew<S> {
    pub fn new() -> Self {
        Self {
            board: Mutex::new(Board {
                pass: None,
                dismissed: false,
                error: None,
                stats: Stats::default(),
            }),
            changed: Condvar::new(),
            edition: AtomicU64::new(0),
            nodes_left: AtomicU64::new(0),
            marks: (0..1 << MARK_BITS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    fn board(&self) -> MutexGuard<'_, Board<S>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, change: impl FnOnce(&mut Board<S>)) {
        let mut board = self.board();
        change(&mut board);
        self.edition.fetch_add(1, Relaxed);
        self.changed.notify_all();
    }

    /// Ends the search on every thread.
    pub fn dismiss(&self, error: Option<Error>) {
        self.post(|board| {
            board.dismissed = true;
            board.error = board.error.take().or(error);
        });
    }

    pub fn take_error(&self) -> Option<Error> {
        self.board().error.take()
    }

    pub fn hand_in(&self, stats: &Stats) {
        self.board().stats += stats;
    }

    pub fn take_stats(&self) -> Stats {
        std::mem::take(&mut self.board().stats)
    }

    fn mark(&self, hash: Hash) -> &AtomicU64 {
        &self.marks[(hash.0 >> (64 - MARK_BITS)) as usize]
    }
}

/// One thread's place in the crew.
pub(super) struct Member<'a, S: Score> {
    pub crew: &'a Crew<S>,
    /// The leader chooses the passes, and the helpers follow.
    leads: bool,
    /// The edition of the board that this thread has acted on.
    edition: u64,
    /// The nodes that this thread is inside, the root first.
    trail: Vec<Claim<S>>,
    may_postpone: bool,
}

struct Claim<S: Score> {
    hash: Hash,
    ply: u16,
    depth: u16,
    window: Span<S>,
    marked: bool,
    /// Whether it has lasted through a poll, and so is large enough to be worth sharing.
    is_large: bool,
}

impl<'a, S: Score> Member<'a, S> {
    pub fn new(crew: &'a Crew<S>, leads: bool) -> Self {
        Self { crew, leads, edition: 0, trail: Vec::new(), may_postpone: false }
    }

    /// Waits for a pass that this helper has not yet run. `None` when the search is over.
    pub fn next_pass(&mut self) -> Option<Pass<S>> {
        let is_stale = |board: &mut Board<S>| {
            !board.dismissed
                && (board.pass.is_none() || self.crew.edition.load(Relaxed) == self.edition)
        };
        let board = self.crew.changed.wait_while(self.crew.board(), is_stale);
        let board = board.unwrap_or_else(PoisonError::into_inner);
        self.edition = self.crew.edition.load(Relaxed);
        board.pass.clone().filter(|_| !board.dismissed)
    }
}

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    /// Tells the helpers which pass the leader is in.
    pub fn announce(&mut self, pass: Option<&Pass<E::Score>>) {
        if let Some(member) = self.member.as_ref().filter(|member| member.leads) {
            member.crew.post(|board| board.pass = pass.cloned());
        }
    }

    /// Says whether the next node may be put off if it is busy, and returns the old answer.
    #[inline]
    pub fn allow_postponing(&mut self, allowed: bool) -> bool {
        self.member
            .as_mut()
            .is_some_and(|member| std::mem::replace(&mut member.may_postpone, allowed))
    }

    /// Enters a node, unless it is better left to the thread that is already inside.
    #[inline]
    pub fn claim(
        &mut self,
        hash: Hash,
        ply: u16,
        depth: u16,
        window: Span<E::Score>,
    ) -> Result<(), Halted> {
        let Some(member) = &mut self.member else { return Ok(()) };
        // Root moves are taken together, or a helper's cutoff there would be lost on the leader.
        let parent = member.trail.last().filter(|parent| member.may_postpone && parent.ply > 0);
        let (marked, mark) = (parent.is_some_and(|parent| parent.is_large), member.crew.mark(hash));
        // Two threads close together would both see the node unmarked, and go on doubling each
        // other's work. So where it matters, the mark is tested and set in one step.
        if parent.is_some()
            && hash.0 == if marked { mark.swap(hash.0, Relaxed) } else { mark.load(Relaxed) }
        {
            return Err(self.halt(Halt::Busy));
        }
        member.trail.push(Claim { hash, ply, depth, window, marked, is_large: false });
        Ok(())
    }

    /// Leaves the node at `ply`. Returns its value, and whether that is proven, if the search is
    /// unwinding because another thread has finished this node.
    #[inline]
    pub fn release(&mut self, ply: u16) -> Option<(Rank<E::Score>, bool)> {
        let member = self.member.as_mut()?;
        let claim = member.trail.pop().filter(|claim| claim.marked)?;
        let _ = member.crew.mark(claim.hash).compare_exchange(claim.hash.0, 0, Relaxed, Relaxed);
        match self.halt {
            Some(Halt::Overtaken { ply: finished, value, proven }) if finished == ply => {
                self.halt = None;
                Some((value, proven))
            }
            _ => None,
        }
    }

    /// The part of a poll that concerns the other threads. Returns the nodes until the next one.
    pub fn meet_crew(&mut self) -> Result<u64, Halted> {
        let Some((member, table)) = self.member.as_mut().zip(self.table) else {
            return Ok(u64::MAX);
        };
        let crew = member.crew;
        let edition = crew.edition.load(Relaxed);
        if edition != member.edition {
            if !member.leads || crew.board().dismissed {
                return Err(self.halt(Halt::Stopped(Stop::Requested)));
            }
            member.edition = edition;
        }
        for claim in &mut member.trail {
            if crew.mark(claim.hash).load(Relaxed) != claim.hash.0 {
                crew.mark(claim.hash).store(claim.hash.0, Relaxed);
            }
            (claim.marked, claim.is_large) = (true, true);
            // The root must name a move, so it cannot take over another thread's value.
            if let Some(entry) = table.probe(claim.hash).filter(|_| claim.ply > 0) {
                let recall = Recall::new(
                    claim.hash,
                    &entry,
                    claim.ply,
                    claim.depth,
                    self.plan.equal_depth_only,
                );
                if let Some(value) = recall.known.settles(claim.window) {
                    let overtaken =
                        Halt::Overtaken { ply: claim.ply, value, proven: !recall.estimated };
                    return Err(self.halt(overtaken));
                }
            }
        }
        if !member.leads && self.stats.nodes >= NODES_BETWEEN_REPORTS {
            crew.hand_in(&self.take_stats());
        }
        Ok(NODES_BETWEEN_POLLS)
    }
}
