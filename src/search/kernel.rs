//! The state of one thread's search. The steps that work on it are in the files beside this one.

use std::marker::PhantomData;

use super::sharing::Member;
use super::{Algorithm, Clock, MAX_PLY, Settings, Stop, TableUse};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::move_list::MoveList;
use crate::observe::{Observer, Stats, Unobserved};
use crate::order::{MoveOrderer, Permutation};
use crate::rank::Rank;
use crate::score::Score;
use crate::table::{Snapshot, Table};

/// One ply's buffers. They are kept from search to search, so a warm search does not allocate.
pub(crate) struct Frame<M> {
    pub(super) moves: MoveList<M>,
    pub(super) order: Permutation,
    /// The best line from this node, last move first, so that the parent can take it over.
    pub(super) line: Vec<M>,
}

const FRAMES: usize = MAX_PLY as usize + 1;

pub(crate) fn new_frames<M>() -> Vec<Frame<M>> {
    let frame =
        || Frame { moves: MoveList::new(), order: Permutation::default(), line: Vec::new() };
    std::iter::repeat_with(frame).take(FRAMES).collect()
}

/// A node gets its own frame and all deeper ones, so their number tells its ply.
#[inline]
pub(super) fn ply_of<M>(frames: &[Frame<M>]) -> u16 {
    (FRAMES - frames.len()) as u16
}

/// The search is unwinding. [`Kernel::halt`] says why.
pub(super) struct Halted;

pub(super) type Searched<S> = Result<Rank<S>, Halted>;

#[derive(Debug)]
pub(super) enum Halt<S: Score> {
    Stopped(Stop),
    Failed(Error),
    /// Another thread is searching this node, so its parent should try other moves first.
    Busy,
    /// Another thread has finished the node at this ply of our path.
    Overtaken {
        ply: u16,
        value: Rank<S>,
        proven: bool,
    },
}

/// The settings that the kernel reads at every node.
pub(super) struct Plan<P: Position> {
    pub algorithm: Algorithm,
    pub fail_hard: bool,
    pub equal_depth_only: bool,
    pub table_from_depth: u16,
    pub null_move: Option<NullMoveOf<P>>,
}

pub(super) type NullMoveOf<P> = fn(&P) -> Option<<P as Position>::Move>;

impl<P: Position> Plan<P> {
    pub fn new(settings: &Settings, null_move: Option<NullMoveOf<P>>) -> Self {
        Self {
            algorithm: settings.algorithm,
            fail_hard: settings.fail_hard,
            equal_depth_only: settings.equal_depth_only,
            table_from_depth: settings.first_table_depth(),
            null_move,
        }
    }
}

impl<P: Position> Clone for Plan<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Position> Copy for Plan<P> {}

pub(super) struct Kernel<'a, P: Position, E: Evaluator<P>, O, T, B> {
    pub evaluator: &'a mut E,
    pub orderer: &'a mut O,
    pub observer: B,
    pub plan: Plan<P>,
    pub table: Option<&'a Table>,
    pub clock: Clock<'a>,
    pub stats: Stats,
    /// The value of `stats.nodes` at which the clock is next polled.
    pub next_poll: u64,
    /// The moves from the root to the node whose moves are being searched, and then stale ones.
    pub path: Vec<P::Move>,
    /// Whether an estimate has gone into the result so far. Without one, the result is proven.
    pub estimated: bool,
    /// The ply just below the latest null move on the path, where no second one may follow.
    pub after_null_move: u16,
    /// The best root move of the pass in progress, once one has beaten α.
    pub best_so_far: Option<(P::Move, Rank<E::Score>)>,
    pub halt: Option<Halt<E::Score>>,
    /// This thread's place in a parallel search.
    pub member: Option<Member<'a, E::Score>>,
    /// Set during uncounted work, which must leave no mark: the table's buckets as they were.
    pub journal: Option<Vec<Snapshot>>,
    table_use: PhantomData<T>,
}

impl<'a, P, E, O, T, B> Kernel<'a, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    pub fn new(
        (evaluator, orderer, observer): (&'a mut E, &'a mut O, B),
        plan: Plan<P>,
        table: Option<&'a Table>,
        clock: Clock<'a>,
    ) -> Self {
        Self {
            evaluator,
            orderer,
            observer,
            plan,
            table,
            clock,
            stats: Stats::default(),
            next_poll: 0,
            path: Vec::new(),
            estimated: false,
            after_null_move: 0,
            best_so_far: None,
            halt: None,
            member: None,
            journal: None,
            table_use: PhantomData,
        }
    }

    /// A kernel for uncounted work: unobserved, teaching the orderer nothing, and journaled.
    pub fn aside(&mut self) -> Kernel<'_, P, E, O, T, Unobserved> {
        let parts = (&mut *self.evaluator, &mut *self.orderer, Unobserved);
        let mut kernel = Kernel::new(parts, self.plan, self.table, self.clock.without_node_limit());
        kernel.journal = Some(Vec::new());
        kernel
    }

    /// Notes the move that led to a node whose moves are about to be searched.
    #[inline]
    pub fn extend_path(&mut self, frames: &mut [Frame<P::Move>], arrival: &P::Move) {
        match self.path.get_mut((FRAMES - 1).wrapping_sub(frames.len())) {
            Some(stale) => stale.clone_from(arrival),
            None => self.lengthen_path(&mut frames[0], arrival.clone()),
        }
    }

    /// Each pass starts with a short path, so this is also where a new depth is first reached.
    #[cold]
    #[inline(never)]
    fn lengthen_path(&mut self, frame: &mut Frame<P::Move>, arrival: P::Move) {
        frame.moves.move_to_heap();
        self.path.push(arrival);
        self.stats.deepest_ply = self.stats.deepest_ply.max(self.path.len() as u16 + 1);
    }

    /// Counts a node, unless a limit forbids entering it.
    #[inline]
    pub fn count_node(&mut self) -> Result<(), Halted> {
        if self.stats.nodes >= self.next_poll {
            self.poll()?;
        }
        self.stats.nodes += 1;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Halted> {
        let most = if T::KEYED && self.member.is_some() { self.meet_crew()? } else { u64::MAX };
        let granted = self.clock.poll(most).map_err(|stop| self.halt(Halt::Stopped(stop)))?;
        self.next_poll = self.stats.nodes.saturating_add(granted);
        Ok(())
    }

    /// Hands over the counts so far and starts them afresh. The next node polls the clock.
    pub fn take_stats(&mut self) -> Stats {
        self.clock.refund(self.next_poll.saturating_sub(self.stats.nodes));
        self.next_poll = 0;
        std::mem::take(&mut self.stats)
    }

    #[cold]
    pub fn halt(&mut self, why: Halt<E::Score>) -> Halted {
        self.halt = Some(why);
        Halted
    }

    /// Halts with a fault of the current node.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, fault: fn(Vec<String>) -> Error) -> Halted {
        self.halt(Halt::Failed(fault(Vec::new())))
    }

    /// Adds a move to the path of the fault that is unwinding the search, if it is a fault.
    #[cold]
    #[inline(never)]
    pub fn unwind_through(&mut self, mv: &P::Move) {
        if let Some(Halt::Failed(error)) = &mut self.halt {
            error.prepend(mv);
        }
    }
}

/// A move that has been made, for the position and the evaluator alike.
pub(super) struct Played<P: Position> {
    undo: P::Undo,
    /// Whether values change sign across it. They do not across an extra turn.
    pub turn_passed: bool,
}

impl<P: Position> Played<P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make(evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) -> Self {
        let mover = position.turn();
        evaluator.push(position, mv);
        let undo = position.make(mv);
        Self { undo, turn_passed: position.turn() != mover }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_back(self, evaluator: &mut impl Evaluator<P>, position: &mut P, mv: &P::Move) {
        position.unmake(mv, self.undo);
        evaluator.pop(position, mv);
    }
}

/// Carries a value across a move, in either direction.
#[inline]
pub(super) fn across<S: Score>(turn_passed: bool, value: Rank<S>) -> Rank<S> {
    if turn_passed { -value } else { value }
}
