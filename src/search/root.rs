//! A pass: one search of the root, with one window. Unlike any other node the root takes no
//! shortcut, as it must name a move.

use super::game_length::LengthEstimate;
use super::listing::{list_moves, required};
use super::node::{AnyNode, Context, Step, search_moves};
use super::past::PathUse;
use super::picker::MovePicker;
use super::probe::Probe;
use super::pv;
use super::scored::{Best, Certainty, Halted};
use super::selective::Selector;
use super::worker::{Frame, Stack, Types, Worker, split_frame};
use crate::engine::{Budget, Halt, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::{Limits, MAX_PLY};
use crate::move_list::MoveList;
use crate::observe::Stats;
use crate::order::{FirstGuess, Iteration, MoveOrderer};
use crate::rank::{Rank, Span, Window};
use crate::score::{Bound, Score};
use crate::table::Keys;

/// What a pass is to search. It names no move, so that any thread can read it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass<S: Score> {
    pub depth: u16,
    pub window: Window<S>,
    /// What the evaluator's bounds say of the result.
    pub known: Span<S>,
    pub moves: RootMoves,
}

/// Which moves a pass searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RootMoves {
    /// The moves that any other node would search, so that the result is the position's own.
    Relevant,
    /// All the allowed moves.
    Allowed,
    /// The allowed move at this place.
    Only(usize),
}

/// What a pass finds: a root move with its value.
#[derive(Clone, Debug)]
pub(super) struct RootLine<M, S: Score> {
    pub value: Rank<S>,
    pub bound: Bound,
    pub certainty: Certainty,
    /// The line, which starts with the root move and may end early.
    pub pv: Vec<M>,
}

/// The root of a search, as all that lies above a pass sees it. That is therefore compiled only once
/// for each type of move and score, at the price of a virtual call for each pass.
pub(super) trait Passes<'a, M, S: Score> {
    /// Makes one pass, which any helper threads join. What it shows is added to `progress`, even
    /// if it is halted.
    fn search(
        &mut self,
        pass: &Pass<S>,
        progress: Option<&mut Progress<M, S>>,
    ) -> Result<RootLine<M, S>, Halt>;

    /// The moves that may be chosen from, if the limits or multi-PV need them listed.
    fn allowed_moves(&self) -> &[M];

    /// The places of the allowed moves, as the orderer arranges them.
    fn order_allowed_moves(&mut self, depth: u16) -> Result<Vec<usize>, Halt>;

    /// The move to play unsearched: the table's, else `so_far`, else the first that is relevant.
    fn best_guess(&mut self, among: RootMoves, so_far: Option<&M>) -> Result<M, Halt>;

    fn is_forced(&mut self) -> bool;

    /// Tells the orderer of an iteration's best line.
    fn tell_orderer(&mut self, line: &RootLine<M, S>, depth: u16) -> Result<(), Error>;

    /// Extends a line that was cut short, within a node limit. See [`pv`].
    fn complete(
        &mut self,
        line: &mut RootLine<M, S>,
        depth: u16,
        limit: Option<u64>,
    ) -> Result<(), Error>;

    /// The range of the value under perfect play, as far as the passes of an exact search have shown it.
    fn established(&self) -> Span<S>;

    /// Empties the table if the estimates of this iteration, to `depth`, have only come round a cycle
    /// in it, and tells whether it did. See [`past`](super::past).
    fn forget_circular_estimates(&mut self, depth: u16) -> bool;

    /// The orderer's guess at the value.
    fn guess(&mut self) -> Option<f64>;

    /// What random games show of the rest of the game.
    fn estimate_length(&mut self) -> Option<LengthEstimate>;

    /// The nodes that this thread has entered, in all passes.
    fn nodes(&self) -> u64;

    fn count_re_search(&mut self);

    /// The counts of all threads since they were last taken.
    fn take_stats(&mut self) -> Stats;

    fn budget(&mut self) -> &mut Budget<'a>;
}

pub(super) struct Root<'r, 'a, T: Types> {
    pub worker: &'r mut Worker<'a, T>,
    pub position: &'r mut T::Position,
    pub stack: &'r mut Stack<T::Move>,
    /// The ply of this root, which is not 0 where a line is being completed.
    pub ply: u16,
    allowed: Vec<T::Move>,
    /// The place of the latest best move among the `allowed`. It stands in for the table's move.
    best_allowed: Option<usize>,
    tie_seed: Option<u64>,
    /// The uncounted nodes that have gone into completing lines.
    spent_on_lines: u64,
    established: Span<T::Score>,
    /// Is shown the `established` range whenever it narrows.
    pub on_narrowing: Option<&'r mut dyn FnMut(Span<T::Score>)>,
    /// The furthest ply of the earlier searches that have filled the table.
    pub earlier_deepest_ply: u16,
}

impl<'r, 'a, T: Types> Root<'r, 'a, T> {
    pub fn at(
        worker: &'r mut Worker<'a, T>,
        position: &'r mut T::Position,
        stack: &'r mut Stack<T::Move>,
        ply: u16,
    ) -> Self {
        Self {
            worker,
            position,
            stack,
            ply,
            allowed: Vec::new(),
            best_allowed: None,
            tie_seed: None,
            spent_on_lines: 0,
            established: Span::full(),
            on_narrowing: None,
            earlier_deepest_ply: 0,
        }
    }

    /// Readies the evaluator, the orderer and the moves for a new search.
    pub fn start(&mut self, settings: &Settings, limits: &Limits) -> Result<(), Error> {
        if self.position.outcome().is_none() && self.position.is_chance() {
            return Err(Error::ChanceNode { path: Vec::new() });
        }
        self.tie_seed = limits.tie_seed;
        self.worker.evaluator.set_root(self.position);
        if let Some(orderer) = &mut self.worker.orderer {
            orderer.search_start(self.position);
        }
        if limits.restricts_root() || settings.multi_pv > 1 {
            self.allowed = limits.allowed_moves(self.position)?;
        }
        Ok(())
    }

    pub fn context(&mut self, depth: u16) -> Context {
        let Worker { evaluator, settings, .. } = self.worker;
        let asks_policy =
            settings.policy.is_some() && !evaluator.bounds(self.position).ends_by(depth);
        let steps = settings
            .steps
            .with(Step::TableAndOrderer, true)
            .with(Step::AnyDepth, true)
            .with(Step::Scouting, settings.is_pvs)
            .with(Step::AsksPolicy, asks_policy)
            .with(Step::LastMoveTested, settings.is_lalphabeta);
        Context { ply: self.ply, depth, cut_node_player: None, steps }
    }

    pub fn pass(
        &mut self,
        pass: &Pass<T::Score>,
        progress: Option<&mut Progress<T::Move, T::Score>>,
    ) -> Result<RootLine<T::Move, T::Score>, Halted> {
        let node = self.context(pass.depth);
        self.worker.count_node()?;
        self.worker.thread.iter().for_each(|thread| thread.announce(Some(pass)));
        self.worker.show_arrival(self.position, None, pass.window, node);
        let line = self.expand(pass, node, progress);
        let mut window = pass.window;
        if let Ok(RootLine { value, bound: Bound::Lower, .. }) = line {
            // Lalphabeta lowers β for the last move, and the value is a bound of that window.
            window.beta = value;
        }
        let value = line.as_ref().ok().map(|line| line.value);
        self.worker.show_departure(self.position, value, window, false);
        self.worker.thread.iter().for_each(|thread| thread.announce(None));
        line
    }

    #[inline(never)]
    fn expand(
        &mut self,
        pass: &Pass<T::Score>,
        node: Context,
        progress: Option<&mut Progress<T::Move, T::Score>>,
    ) -> Result<RootLine<T::Move, T::Score>, Halted> {
        let Self {
            worker, position, stack, allowed, best_allowed, established, on_narrowing, ..
        } = self;
        let Pass { depth, window, known, .. } = *pass;
        let (Frame { listing, pv }, below) = split_frame(stack);
        worker.path.truncate(node.ply.into());
        worker.path_use = PathUse::NONE;
        // Back at the root, a player could choose a move that this pass leaves out. So that is no draw.
        worker.cycles_from = node.ply + u16::from(pass.moves != RootMoves::Relevant);
        worker.selection.furthest_ply = (node.ply + 2 * depth).min(MAX_PLY);
        worker.stats.deepest_ply = worker.stats.deepest_ply.max(node.ply + 1);

        // The value of only some of the moves is not the position's, and stays out of the table.
        let mut probe = Probe::unused();
        let moves = match pass.moves {
            RootMoves::Only(place) => &allowed[place..=place],
            RootMoves::Allowed => {
                if let Some(place) = *best_allowed
                    && worker.table.is_used_at(depth)
                {
                    probe.table_move = Some(worker.code_of(position, &allowed[place], place));
                }
                &allowed[..]
            }
            RootMoves::Relevant => {
                probe = worker.probe(position, node).move_only();
                list_moves(worker, position, &mut listing.moves, node.steps);
                required(worker, &listing.moves)?
            }
        };
        worker.show_probe(position, &probe, node.steps);
        let mut picker = MovePicker::of(moves, &mut listing.order);
        picker.start(worker, position, below, window, &probe, self.tie_seed, node)?;

        pv.clear();
        let mut best = Best::none(pv);
        let selector = &mut Selector::new(node);
        let searched = search_moves::<T, AnyNode>(
            worker,
            position,
            below,
            &mut picker,
            selector,
            window,
            &mut best,
            node,
        );
        let mut pv: Vec<_> = best.pv.iter().rev().cloned().collect();
        if pv.is_empty() {
            pv.push(picker.move_at(best.picked_before).clone());
        }
        if let Some(progress) = progress {
            let is_whole = searched.is_ok() && best.bound != Bound::Lower;
            let has_leader = best.bound != Bound::Upper;
            let ceiling = if is_whole || has_leader { best.value } else { window.alpha };
            // The move that was halted or cut off may be worth any amount.
            for turn in 0..picker.picked() - usize::from(!is_whole) {
                progress.cap(picker.move_at(turn), ceiling);
            }
            if has_leader {
                progress.offer(Leader { pv: pv.clone(), value: best.value });
            }
            let shown = shown_by(best.value, best.certainty, depth, [has_leader, is_whole]);
            let narrower = established.intersect(shown).intersect(known);
            if std::mem::replace(established, narrower) != narrower {
                on_narrowing.iter_mut().for_each(|show| show(narrower));
            }
        }
        searched?;
        picker.report(worker, position, &best, node);
        let certainty = worker.store(position, &probe, known, &best, &picker, node).certainty;
        if pass.moves == RootMoves::Allowed && best.bound != Bound::Upper {
            *best_allowed = Some(picker.index_at(best.picked_before));
        }
        // The evaluator's lower bound holds for some move, which need not be this one.
        let value = best.value.min(known.high);
        // Lalphabeta cuts off inside the window.
        let is_cut = best.bound == Bound::Lower && value < known.high;
        let bound = if is_cut { Bound::Lower } else { window.bound_of(value) };
        Ok(RootLine { value, bound, certainty, pv })
    }
}

/// What a pass to `depth` shows of the value under perfect play, if its `value` is a lower bound, an
/// upper one, or both. An estimate shows only that nobody wins within that depth.
fn shown_by<S: Score>(
    value: Rank<S>,
    certainty: Certainty,
    depth: u16,
    [is_lower, is_upper]: [bool; 2],
) -> Span<S> {
    let (is_proven, beyond) =
        (certainty.proof_depth().is_some(), Rank::win_in(u32::from(depth) + 1));
    let mut shown = Span::full();
    if is_lower {
        shown.low = if is_proven || value.is_win() { value } else { value.min(-beyond) };
    }
    if is_upper {
        shown.high = if is_proven || value.is_loss() { value } else { value.max(beyond) };
    }
    shown
}

impl<'a, T: Types> Passes<'a, T::Move, T::Score> for Root<'_, 'a, T> {
    fn search(
        &mut self,
        pass: &Pass<T::Score>,
        progress: Option<&mut Progress<T::Move, T::Score>>,
    ) -> Result<RootLine<T::Move, T::Score>, Halt> {
        self.pass(pass, progress).map_err(|halted| self.worker.reason(halted))
    }

    fn allowed_moves(&self) -> &[T::Move] {
        &self.allowed
    }

    fn order_allowed_moves(&mut self, depth: u16) -> Result<Vec<usize>, Halt> {
        let node = self.context(depth);
        let (frame, below) = split_frame(self.stack);
        let mut picker = MovePicker::of(&self.allowed, &mut frame.listing.order);
        let (window, probe) = (Window::full(), &Probe::unused());
        let started = picker.start(self.worker, self.position, below, window, probe, None, node);
        started.map_err(|halted| self.worker.reason(halted))?;
        let order = &mut frame.listing.order;
        order.finish();
        Ok((0..self.allowed.len()).map(|place| order.index(place)).collect())
    }

    fn best_guess(&mut self, among: RootMoves, so_far: Option<&T::Move>) -> Result<T::Move, Halt> {
        let Self { worker, position, stack, allowed, .. } = self;
        if among != RootMoves::Relevant {
            return Ok(so_far.unwrap_or(&allowed[0]).clone());
        }
        let list = &mut stack[0].listing.moves;
        list.clear();
        worker.evaluator.relevant_moves(position, list);
        let moves = required(worker, list).map_err(|halted| worker.reason(halted))?;
        let code = worker.entry(position, 0).and_then(|entry| entry.best);
        let table_move = worker.place_of(position, moves, code).map(|place| &moves[place]);
        Ok(table_move.or(so_far).unwrap_or(&moves[0]).clone())
    }

    fn is_forced(&mut self) -> bool {
        if !self.allowed.is_empty() {
            return self.allowed.len() == 1;
        }
        let mut moves = MoveList::new();
        self.worker.evaluator.relevant_moves(self.position, &mut moves);
        moves.len() == 1
    }

    fn tell_orderer(
        &mut self,
        line: &RootLine<T::Move, T::Score>,
        depth: u16,
    ) -> Result<(), Error> {
        let mut line = line.clone();
        pv::read_from_table(self, &mut line, depth)?;
        if let Some(orderer) = &mut self.worker.orderer {
            orderer.iteration_done(&Iteration { depth, pv: &line.pv });
        }
        Ok(())
    }

    fn complete(
        &mut self,
        line: &mut RootLine<T::Move, T::Score>,
        depth: u16,
        limit: Option<u64>,
    ) -> Result<(), Error> {
        let nodes = pv::allowance(self.worker.nodes_entered(), limit) - self.spent_on_lines;
        self.spent_on_lines += pv::complete(self, line, depth, nodes)?;
        Ok(())
    }

    fn established(&self) -> Span<T::Score> {
        self.established
    }

    fn forget_circular_estimates(&mut self, depth: u16) -> bool {
        let Worker { settings, table, stats, .. } = &self.worker;
        // An earlier search may rightly answer a whole iteration, and a selective one may stop short.
        let are_circular = self.position.repetitions().is_some()
            && stats.deepest_ply < depth
            && self.earlier_deepest_ply < depth
            && !settings.is_selective();
        if are_circular {
            table.forget_entries();
        }
        are_circular
    }

    fn guess(&mut self) -> Option<f64> {
        let (orderer, mut guess) = (self.worker.orderer.as_mut()?, FirstGuess::default());
        // A limit that this reaches also stops the first pass.
        let _ = self.worker.budget.lend(&mut |limits| {
            guess.limits = limits;
            orderer.guess(self.position, &mut guess);
            guess.nodes
        });
        self.worker.stats.ordering_evaluations += guess.evaluations;
        guess.score
    }

    fn estimate_length(&mut self) -> Option<LengthEstimate> {
        LengthEstimate::by_random_games(self.position, T::Table::key, &mut self.worker.stats.peeks)
    }

    fn nodes(&self) -> u64 {
        self.worker.nodes_entered()
    }

    fn count_re_search(&mut self) {
        self.worker.stats.re_searches += 1;
    }

    fn take_stats(&mut self) -> Stats {
        let mut stats = self.worker.take_stats();
        if let Some(thread) = &self.worker.thread {
            stats += &thread.shared.take_stats();
        }
        stats
    }

    fn budget(&mut self) -> &mut Budget<'a> {
        &mut self.worker.budget
    }
}

/// A root move with its line, and the least that it is worth.
pub(super) struct Leader<M, S: Score> {
    pub pv: Vec<M>,
    pub value: Rank<S>,
}

/// What the passes of one iteration have established, in case it never finishes.
pub(super) struct Progress<M, S: Score> {
    /// The previous iteration's best move.
    incumbent: Option<M>,
    /// The most that the incumbent is worth at this depth.
    ceiling: Rank<S>,
    /// The move with the highest lower bound at this depth.
    leader: Option<Leader<M, S>>,
}

impl<M: Eq, S: Score> Progress<M, S> {
    pub fn new(incumbent: Option<M>) -> Self {
        Self { incumbent, ceiling: Rank::infinity(), leader: None }
    }

    /// Notes that `mv` is worth at most `ceiling`.
    fn cap(&mut self, mv: &M, ceiling: Rank<S>) {
        if self.incumbent.as_ref() == Some(mv) {
            self.ceiling = self.ceiling.min(ceiling);
        }
        // A selective search can contradict an earlier pass, and the later one then counts.
        self.leader.take_if(|leader| leader.pv[0] == *mv && leader.value > ceiling);
    }

    /// Notes the best move of a pass, which has beaten α.
    fn offer(&mut self, best: Leader<M, S>) {
        if self.leader.as_ref().is_none_or(|leader| best.value >= leader.value) {
            self.leader = Some(best);
        }
    }

    /// The move that has been shown to be at least as good as the incumbent, if it is another.
    /// Without an incumbent, the best so far.
    pub fn challenger(self) -> Option<Leader<M, S>> {
        let Self { incumbent, ceiling, leader } = self;
        leader.filter(|new| incumbent.is_none_or(|old| old != new.pv[0] && new.value >= ceiling))
    }
}
