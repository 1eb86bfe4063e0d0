//! The one negamax.
//!
//! Every function here returns a fail-soft result `r` for the window (α, β) that it was given:
//! the true value is at most `r` if `r ≤ α`, at least `r` if `r ≥ β`, and exactly `r` otherwise.
//! An exact result leaves its line in the node's frame, as far as the line was searched.
//!
//! Leaves are most of a tree, so all that a leaf needs is inlined into its parent's loop. Debug
//! builds inline nothing, which keeps their stack frames small.

use super::appraiser::Lent;
use super::kernel::{Frame, Halt, Halted, Kernel, Played, Searched, across, ply_of};
use super::recall::Recall;
use super::{Algorithm, TableUse};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::{Arrival, Departure, Observer, Shortcut};
use crate::order::{Candidates, Feedback, MoveOrderer, Node};
use crate::rank::{Rank, Span};
use crate::score::{Bound, Score};

// The kinds of node whose moves are searched. Each gets a copy of the same source, from which the
// compiler drops what that kind cannot need.
pub(super) const ROOT: u8 = 0;
/// A node that does not hand its own window to every move: in minimax, or on the PV of PVS.
const SPECIAL: u8 = 1;
const INNER: u8 = 2;
/// One ply above the horizon. Most nodes with moves are these, and their copy has no recursion.
const FRONTIER: u8 = 3;
pub(super) const NOISY: u8 = 4;

/// The result of searching a node's moves.
#[derive(Clone, Copy)]
pub(super) struct Best<S: Score> {
    pub value: Rank<S>,
    pub bound: Bound,
    /// The best move's place in generation order.
    pub index: usize,
    pub searched: usize,
}

impl<P, E, O, T, B> Kernel<'_, P, E, O, T, B>
where
    P: Position,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    B: Observer<P, E::Score>,
{
    /// A node below the root: stop, ending, bounds, horizon, and only then its moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        arrival: &P::Move,
        depth: u16,
        window: Span<E::Score>,
    ) -> Searched<E::Score> {
        self.count_node()?;
        let ply = ply_of(frames);
        if let Some(outcome) = position.outcome() {
            return self.score(position, ply, Some(outcome));
        }
        let bounds = self.evaluator.bounds(position);
        let known = bounds.span(ply);
        if let Some(value) = self.settled_by_bounds(position, known, depth, window)? {
            return Ok(value);
        }
        if depth == 0 {
            return self.horizon(position, frames, window, known);
        }
        // Depth beyond the end of the game is the same as depth up to it.
        let depth = bounds.longest().map_or(depth, |longest| depth.min(longest.max(1)));
        self.extend_path(frames, arrival);
        match self.plan.algorithm {
            Algorithm::Minimax => {
                self.inner_node::<SPECIAL>(position, frames, depth, window, known)
            }
            _ if depth == 1 => self.inner_node::<FRONTIER>(position, frames, depth, window, known),
            Algorithm::Pvs if !window.is_null() => {
                self.inner_node::<SPECIAL>(position, frames, depth, window, known)
            }
            _ => self.inner_node::<INNER>(position, frames, depth, window, known),
        }
    }

    /// A node with depth left, whose value lies in `known`: probe, null move, moves, store.
    #[inline(never)]
    fn inner_node<const KIND: u8>(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        depth: u16,
        window: Span<E::Score>,
        known: Span<E::Score>,
    ) -> Searched<E::Score> {
        let (ply, depth) = (ply_of(frames), if KIND == FRONTIER { 1 } else { depth });
        let exhaustive = KIND == SPECIAL && self.plan.algorithm == Algorithm::Minimax;
        self.generate(position, &mut frames[0], exhaustive);
        // A forced move leads straight to its child's entry, so an entry here would be dead weight.
        let recall = if frames[0].moves.len() > 1 {
            self.recall(position, ply, depth)
        } else {
            Recall::nothing(None)
        };
        let known = known.intersect(recall.known);
        if let Some(value) = self.settled_by_table(position, &recall, known, window) {
            return Ok(value);
        }
        let window = if exhaustive { window } else { window.intersect(known) };
        if depth > 1
            && self.plan.null_move.is_some()
            && let Some(value) = self.try_null_move(position, frames, depth, window.high)?
        {
            return Ok(known.clamp(value));
        }

        let visit = self.begin_visit(&recall, ply, depth, window)?;
        let best = self.expand::<KIND>(position, frames, depth, window, recall.best);
        self.end_visit(&recall, &visit, ply, depth, known, best)
    }

    /// Orders the moves in the node's frame, searches them, and tells the orderer how that went.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expand<const KIND: u8>(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        depth: u16,
        window: Span<E::Score>,
        table_move: Option<usize>,
    ) -> Result<Best<E::Score>, Halted> {
        let ply = ply_of(frames);
        let [frame, below @ ..] = frames else {
            unreachable!("the depth never exceeds the frames")
        };
        if frame.moves.is_empty() {
            return Err(self.fail(|path| Error::NoMoves { path }));
        }
        if KIND == ROOT || KIND == NOISY {
            self.stats.deepest_ply = self.stats.deepest_ply.max(ply + 1);
        }
        frame.order.reset();
        if KIND != NOISY {
            self.prefetch(position, &frame.moves, depth - 1);
            if frame.moves.len() > 1 {
                self.order(position, frame, below, depth, table_move)?;
            }
        }

        let mut best = self.search_moves::<KIND>(position, frame, below, depth, window)?;
        if self.plan.fail_hard {
            best.value = window.clamp(best.value);
        }

        let (moves, order) = (&*frame.moves, &frame.order);
        let result =
            Feedback { moves, order, searched: best.searched, best: best.index, bound: best.bound };
        self.observer.moves_done(position, &result);
        if KIND != NOISY && self.journal.is_none() {
            let table_move = table_move.and_then(|index| moves.get(index));
            self.orderer.node_done(
                &Node {
                    position,
                    path: self.path.get(..ply.into()).unwrap_or_default(),
                    depth,
                    table_move,
                },
                &result,
            );
        }
        Ok(best)
    }

    /// The loop over a node's moves. The first of equally good moves is kept.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search_moves<const KIND: u8>(
        &mut self,
        position: &mut P,
        frame: &mut Frame<P::Move>,
        below: &mut [Frame<P::Move>],
        depth: u16,
        mut window: Span<E::Score>,
    ) -> Result<Best<E::Score>, Halted> {
        let Frame { moves, order, line } = frame;
        let moves = &**moves;
        let algorithm = if KIND <= SPECIAL { self.plan.algorithm } else { Algorithm::AlphaBeta };
        let mut best =
            Best { value: -Rank::infinity(), bound: Bound::Upper, index: 0, searched: 0 };
        let (mut first_postponed, mut reordered) = (moves.len(), order.is_spelt_out());
        // The window for the next move. A scout is narrower than the node's own.
        let mut tried = window;
        let mut scouting = false;

        while best.searched < moves.len() {
            let index = if reordered { order.index(best.searched) } else { best.searched };
            let mv = &moves[index];
            let last = best.searched + 1 == moves.len();
            if KIND == ROOT
                && algorithm == Algorithm::Lalphabeta
                && last
                && best.bound == Bound::Exact
            {
                window.high = window.low.next();
                tried = window;
            }
            // A forced move stands for its parent, which may be put off in its place.
            let has_choice = T::KEYED && depth > 1 && moves.len() > 1;
            if has_choice {
                self.allow_postponing((1..first_postponed).contains(&best.searched));
            }
            let child_depth = if KIND == NOISY { 0 } else { depth - 1 };
            let Ok(value) = self.child(
                position,
                below,
                mv,
                child_depth,
                if KIND <= SPECIAL { tried } else { window },
            ) else {
                if has_choice && self.halt.take_if(|halt| matches!(halt, Halt::Busy)).is_some() {
                    order.postpone(best.searched, moves.len());
                    (first_postponed, reordered) = (first_postponed - 1, true);
                    continue;
                }
                return Err(Halted);
            };
            self.stats.quiescence_nodes += u64::from(KIND == NOISY);

            if value > window.low {
                if scouting && value < window.high {
                    self.stats.re_searches += 1;
                    (tried, scouting) = (window, false);
                    continue;
                }
                (best.value, best.index) = (value, index);
                if KIND == ROOT {
                    self.best_so_far = Some((mv.clone(), value));
                }
                if value >= window.high {
                    if KIND != NOISY {
                        self.stats.count_cutoff(best.searched);
                    }
                    line.clear();
                    return Ok(Best { bound: Bound::Lower, searched: best.searched + 1, ..best });
                }
                best.bound = Bound::Exact;
                window.low = value;
                std::mem::swap(line, &mut below[0].line);
                line.push(mv.clone());
                if algorithm != Algorithm::Minimax {
                    tried = window;
                }
            } else if value > best.value {
                (best.value, best.index) = (value, index);
            }
            best.searched += 1;
            // A leaf's score is exact whatever the window, so scouting it would only repeat it.
            if algorithm == Algorithm::Pvs && depth > 1 {
                (tried, scouting) = (Span::reaching(window.low.next()), true);
            }
        }
        Ok(best)
    }

    /// Searches the position after a move. The window and the result are the mover's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn child(
        &mut self,
        position: &mut P,
        frames: &mut [Frame<P::Move>],
        listed: &P::Move,
        depth: u16,
        window: Span<E::Score>,
    ) -> Searched<E::Score> {
        // A small move is copied into a register, where nothing that the game writes can change it.
        let copy = (size_of::<P::Move>() <= 8 && !std::mem::needs_drop::<P::Move>())
            .then(|| listed.clone());
        let mv = copy.as_ref().unwrap_or(listed);
        frames[0].line.clear();
        let played = Played::make(self.evaluator, position, mv);
        let turn_passed = played.turn_passed;
        let window = if turn_passed { window.flipped() } else { window };

        self.observer.enter(position, &Arrival { mv: Some(mv), depth, window });
        // Unoptimised frames are several times as large, and `MAX_PLY` of them would overflow.
        #[cfg(debug_assertions)]
        let result = stacker::maybe_grow(128 << 10, 2 << 20, || {
            self.node(position, frames, mv, depth, window).ok()
        });
        #[cfg(not(debug_assertions))]
        let result = self.node(position, frames, mv, depth, window).ok();
        self.observer.leave(position, &Departure { result, window });

        played.take_back(self.evaluator, position, mv);
        result.map(|value| across(turn_passed, value)).ok_or_else(|| {
            self.unwind_through(listed);
            Halted
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate(&mut self, position: &P, frame: &mut Frame<P::Move>, every_legal_move: bool) {
        frame.moves.clear();
        if every_legal_move {
            position.moves(&mut frame.moves);
        } else {
            self.evaluator.relevant_moves(position, &mut frame.moves);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn order(
        &mut self,
        position: &mut P,
        frame: &mut Frame<P::Move>,
        below: &mut [Frame<P::Move>],
        depth: u16,
        table_move: Option<usize>,
    ) -> Result<(), Halted> {
        let path = self.path.get(..usize::from(ply_of(below)) - 1).unwrap_or_default();
        let mut lent = Lent::new(self.evaluator, below, &self.clock);
        self.orderer.order(&mut Candidates {
            position,
            path,
            depth,
            table_move,
            moves: &frame.moves,
            order: &mut frame.order,
            appraiser: &mut lent,
            evaluations: &mut self.stats.ordering_evaluations,
        });
        if lent.used_oracle {
            self.stats.used_oracle = true;
        }
        lent.halt.map_or(Ok(()), |why| Err(self.halt(*why)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settled_by_bounds(
        &mut self,
        position: &P,
        known: Span<E::Score>,
        depth: u16,
        window: Span<E::Score>,
    ) -> Result<Option<Rank<E::Score>>, Halted> {
        let Some(value) = (known != Span::full()).then(|| known.settles(window)).flatten() else {
            return Ok(None);
        };
        if known.low > known.high {
            return Err(self.fail(|path| Error::InvalidBounds { path }));
        }
        if depth > 0 && self.plan.algorithm == Algorithm::Minimax {
            return Ok(None);
        }
        self.stats.evaluations += u64::from(depth == 0);
        self.observer.shortcut(position, Shortcut::Bounds);
        Ok(Some(value))
    }
}
