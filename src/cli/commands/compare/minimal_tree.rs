//! The size of a position's minimal tree: the evaluations of alpha-beta that always tries the first
//! of the best moves first.
//!
//! Finding the best move at every node takes far longer than any contender does. So this follows only
//! a few of the moves that fail low, and scales up what it finds below them. That is Knuth's
//! estimate of a tree's size, whose mean is the true size.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::cli::erased::any::{AnyEngine, AnyEvaluator, AnyMove, AnyPosition};
use crate::engine::Played;
use crate::number::Number;
use crate::rank::{Rank, Window};
use crate::{Error, Horizon, Limits, MAX_PLY, MoveList, Player, Position, Stop, Value};

/// Starting a search takes about as long as so many of its nodes.
const SEARCH_PRICE: u64 = 100;
/// A node of the walk itself, which goes through the erased types, takes as long as so many.
const NODE_PRICE: u64 = 3;

/// Why a walk has no result.
pub enum Halt {
    /// It has reached its node limit, or was asked to stop.
    Stopped,
    Failed(Error),
}

/// A walk over the minimal tree of one position.
pub struct Walk {
    /// An exact search with the same evaluator, which tells the best moves.
    oracle: AnyEngine,
    evaluator: AnyEvaluator,
    /// The depth of the tree, and the nodes for the whole walk.
    limits: Limits,
    /// How many of a node's moves that fail low are followed. With `usize::MAX` the size is exact.
    breadth: usize,
    generator: Xoshiro256PlusPlus,
    /// The nodes so far, with all other work at its price.
    pub work: u64,
}

#[derive(Clone, Copy)]
struct Node {
    ply: u16,
    depth: u16,
    window: Window<Number>,
    /// The player who is known to fail low here, and so needs no best move.
    refuted: Option<Player>,
}

impl Node {
    fn child(self, turn_passed: bool) -> Self {
        let window = if turn_passed { self.window.negated() } else { self.window };
        Self { ply: self.ply + 1, depth: self.depth.saturating_sub(1), window, ..self }
    }
}

impl Walk {
    /// The `seed` chooses the moves to follow.
    pub fn new(
        oracle: AnyEngine,
        evaluator: AnyEvaluator,
        limits: Limits,
        breadth: usize,
        seed: u64,
    ) -> Self {
        let generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { oracle, evaluator, limits, breadth, generator, work: 0 }
    }

    /// The evaluations of one pass.
    pub fn size(&mut self, position: &mut AnyPosition) -> Result<f64, Halt> {
        let depth = self.limits.depth.unwrap_or(MAX_PLY);
        self.evaluator.set_root(position);
        self.subtree(position, Node { ply: 0, depth, window: Window::full(), refuted: None })
    }

    fn subtree(&mut self, position: &mut AnyPosition, mut node: Node) -> Result<f64, Halt> {
        if node.depth == 0 || position.outcome().is_some() {
            let mut evaluations = 0.0;
            self.quiescence(position, node, &mut evaluations);
            return Ok(evaluations);
        }
        self.work += NODE_PRICE;
        // The root must find a move, whatever its bounds are.
        if node.ply > 0 {
            let bounds = self.evaluator.bounds(position);
            let known = bounds.span(node.ply);
            if known.settles(node.window).is_some() {
                return Ok(0.0);
            }
            node.window = node.window.within(known, false);
            node.depth = bounds.useful_depth(node.depth);
        }
        let mut list = MoveList::new();
        self.evaluator.relevant_moves(position, &mut list);
        let (mut moves, mover) = (list.to_vec(), position.turn());

        let mut size = 0.0;
        if let [only] = &moves[..] {
            // A forced move needs no oracle.
            return self.after(position, only, node);
        } else if node.refuted != Some(mover) {
            let (best, value) = self.first_best(position, &moves, node)?;
            if value >= node.window.beta {
                let node = Node { refuted: Some(mover.other()), ..node };
                return self.after(position, &moves[best], node);
            } else if value > node.window.alpha {
                size = self.after(position, &moves.remove(best), node)?;
                node.window.alpha = value;
            }
        }

        // Each of the moves that are left fails low.
        let (count, node) = (moves.len(), Node { refuted: Some(mover), ..node });
        let (followed, _) = moves.partial_shuffle(&mut self.generator, self.breadth.min(count));
        for mv in &*followed {
            size += self.after(position, mv, node)? * (count as f64 / followed.len() as f64);
        }
        Ok(size)
    }

    fn after(&mut self, position: &mut AnyPosition, mv: &AnyMove, node: Node) -> Result<f64, Halt> {
        let played = Played::make(&mut self.evaluator, position, mv);
        let size = self.subtree(position, node.child(played.turn_passed));
        played.take_back(&mut self.evaluator, position, mv);
        size
    }

    /// The place of the first of the best `moves`, and its value. The oracle may name any of the
    /// best, and the size would then depend on its orderer.
    fn first_best(
        &mut self,
        position: &mut AnyPosition,
        moves: &[AnyMove],
        node: Node,
    ) -> Result<(usize, Rank<Number>), Halt> {
        let (mut best, mut value) = (moves.len(), -Rank::infinity());
        while best > 0 {
            let mut limits = self.limits.clone().depth(node.depth);
            limits.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(self.work).max(1));
            if best < moves.len() {
                limits = limits.root_moves(&moves[..best]);
            }
            let report = self.oracle.search(position, &limits).map_err(Halt::Failed)?;
            self.work += report.stats.nodes + report.stats.ordering_evaluations + SEARCH_PRICE;
            if matches!(report.stop, Stop::Nodes | Stop::Requested) {
                return Err(Halt::Stopped);
            }
            let place = moves[..best].iter().position(|mv| Some(mv) == report.best_move.as_ref());
            match place.zip(report.value.and_then(|value| Rank::of(value, node.ply))) {
                Some(found) if found.1 >= value => (best, value) = found,
                _ => break,
            }
        }
        Ok((best, value))
    }

    /// The value beyond the horizon. No orderer has a say there, so this counts as the search does.
    fn quiescence(
        &mut self,
        position: &mut AnyPosition,
        mut node: Node,
        evaluations: &mut f64,
    ) -> Rank<Number> {
        self.work += NODE_PRICE;
        let mut count = |value| {
            *evaluations += 1.0;
            value
        };
        let rank = |value| Rank::of(value, node.ply).unwrap_or(Rank::zero());
        if let Some(outcome) = position.outcome() {
            return count(rank(self.evaluator.terminal(position, outcome)));
        }
        let mut known = self.evaluator.bounds(position).span(node.ply);
        if let Some(value) = known.settles(node.window) {
            return count(value);
        }
        let horizon = self.evaluator.horizon(position);
        let is_quiet = horizon == Horizon::Quiet || node.ply == MAX_PLY;
        if is_quiet || horizon == Horizon::StandPat {
            let estimate = Value::Score(self.evaluator.evaluate(position));
            known.low = count(known.clamp(rank(estimate)));
            if is_quiet || known.settles(node.window).is_some() {
                return known.low;
            }
        }
        let (mut noisy, mut best) = (MoveList::new(), known.low);
        self.evaluator.noisy_moves(position, &mut noisy);
        node.window = node.window.within(known, false);
        for mv in noisy.iter() {
            let played = Played::make(&mut self.evaluator, position, mv);
            let value = self.quiescence(position, node.child(played.turn_passed), evaluations);
            best = best.max(value.across(played.turn_passed));
            played.take_back(&mut self.evaluator, position, mv);
            if best >= node.window.beta {
                break;
            }
            node.window.alpha = node.window.alpha.max(best);
        }
        known.clamp(best)
    }
}
