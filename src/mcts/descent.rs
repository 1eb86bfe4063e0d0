//! One playout, in the four steps of Monte Carlo tree search.

use rand::Rng;

use super::priors;
use super::selection::{self, Choice};
use super::tally::{self, Verdict};
use super::tree::{Node, ROOT, Tree};
use super::walk::{Walk, no_moves};
use crate::engine::Halt;
use crate::engine::Stop;
use crate::game::{Player, Position};
use crate::limits::MAX_PLY;
use crate::order::MoveOrderer;

/// The settings that a playout reads.
pub(super) struct Policy<P> {
    pub exploration: f32,
    pub playout_plies: u32,
    pub key: Option<fn(&P) -> u64>,
    /// The search ends when the tree would grow deeper than this.
    pub depth: Option<u16>,
    /// Whether the search ends when the tree is full, as no other limit would end it.
    pub ends_when_full: bool,
}

impl<P: Position> Policy<P> {
    /// What a kept tree knows a position by. A proof can rest on a repetition anywhere below, so
    /// the past must be the same too.
    pub fn key_of(&self, position: &P) -> Option<u64> {
        let key = self.key?(position);
        let past = position.repetitions().map_or(0, |past| past.key_with_whole_past() ^ past.key());
        Some(key ^ past)
    }
}

/// A move within the tree.
pub(super) struct TreeMove {
    parent: usize,
    mover: Player,
    choice: Choice,
}

pub(super) struct Descent<'a, P: Position> {
    pub walk: Walk<'a, P>,
    pub tree: &'a mut Tree<P::Move>,
    pub orderer: Option<Box<dyn MoveOrderer<P>>>,
    pub policy: Policy<P>,
    pub steps: Vec<TreeMove>,
    pub odds: Vec<f64>,
}

impl<P: Position> Descent<'_, P> {
    /// Adds one result to a tree whose root is unproven. A halt leaves the walk where it was.
    pub fn playout(&mut self) -> Result<(), Halt> {
        self.walk.count_node()?;
        self.steps.clear();
        let mut node = ROOT;
        loop {
            // 1. Selection: down the tree, to a leaf.
            while !self.tree.nodes[node].children().is_empty() {
                node = self.descend(node)?;
            }
            // 2. Expansion. It waits for a leaf's second visit, which most never get.
            if self.tree.nodes[node].tally().visits == 0 || !self.expand_leaf(node)? {
                break;
            }
        }
        // 3. Simulation, unless the leaf's value is known.
        let turn = self.walk.position.turn();
        let verdict = match self.walk.proof() {
            Some(proof) => proof,
            None => Verdict::estimate(self.walk.play_out(self.policy.playout_plies)?),
        };
        let stats = &mut self.walk.stats;
        (stats.playouts, stats.evaluations) = (stats.playouts + 1, stats.evaluations + 1);
        stats.deepest_ply = stats.deepest_ply.max(self.steps.len() as u16);
        // 4. Backpropagation.
        self.pass_up(node, turn, verdict)?;
        self.walk.return_to(0);
        Ok(())
    }

    /// Chooses a child, and makes its move.
    #[inline]
    fn descend(&mut self, parent: usize) -> Result<usize, Halt> {
        let Self { walk, tree, policy, odds, .. } = self;
        walk.count_node()?;
        let (node, children) = (&tree.nodes[parent], tree.children(parent));
        let choice = if walk.position.is_chance() {
            walk.roll.fill(walk.position)?;
            walk.roll.probabilities().clone_into(odds);
            selection::by_chance(children, odds, walk.generator.next_u64())
        } else if self.orderer.is_some() {
            selection::by_priors(children, node.tally().visits, policy.exploration)
        } else {
            selection::by_confidence(children, node.tally().visits, policy.exploration)
        };
        self.steps.push(TreeMove { parent, mover: walk.position.turn(), choice });
        walk.make(children[choice.place].mv.clone());
        Ok(node.children().start + choice.place)
    }

    /// Gives a leaf its children if the limits allow it, and tells whether they do.
    fn expand_leaf(&mut self, leaf: usize) -> Result<bool, Halt> {
        let ply = self.steps.len() as u16;
        if self.policy.depth == Some(ply) {
            return Err(Halt::Stopped(Stop::Depth));
        }
        // A full tree is spared the listing of moves, as far as it can tell beforehand.
        let siblings = self.steps.last().map_or(1, |step| self.tree.children(step.parent).len());
        let has_grown = ply < MAX_PLY && self.tree.has_room(siblings) && {
            self.list_moves()?;
            self.expand(leaf)?
        };
        if !has_grown && self.policy.ends_when_full {
            return Err(Halt::Stopped(Stop::Depth));
        }
        Ok(has_grown)
    }

    /// Fills the walk's list with the moves or the outcomes that are worth searching.
    pub fn list_moves(&mut self) -> Result<(), Halt> {
        let Walk { position, evaluator, moves, roll, .. } = &mut self.walk;
        moves.clear();
        match evaluator {
            _ if position.is_chance() => {
                roll.fill(*position)?;
                moves.extend(roll.outcomes().iter().cloned());
            }
            Some(evaluator) => evaluator.relevant_moves(position, moves),
            None => position.moves(moves),
        }
        if moves.is_empty() { Err(no_moves()) } else { Ok(()) }
    }

    /// Makes the walk's list the children of `leaf`, and tells whether there was room.
    pub fn expand(&mut self, leaf: usize) -> Result<bool, Halt> {
        let walk = &mut self.walk;
        if !self.tree.has_room(walk.moves.len()) {
            return Ok(false);
        }
        let is_chance = walk.position.is_chance();
        let mut ordered = Ok(());
        if !is_chance && walk.moves.len() > 1 {
            // The order of generation must not favour a move.
            for last in 1..walk.moves.len() {
                let other = walk.below(last + 1);
                walk.moves.swap(last, other);
            }
            if let Some(orderer) = &mut self.orderer {
                ordered = priors::arrange(walk, &mut **orderer);
            }
        }
        // An order that was broken off gives false priors, but the root must have a move to report.
        if ordered.is_ok() || leaf == ROOT {
            let key = self.policy.key_of(walk.position).unwrap_or(0);
            self.tree.expand(leaf, &walk.moves, key, is_chance);
        }
        ordered.map(|()| true)
    }

    /// Adds a verdict for `turn`, the player to move at `node`, to every node from there to the root.
    fn pass_up(
        &mut self,
        mut node: usize,
        mut turn: Player,
        mut verdict: Verdict,
    ) -> Result<(), Halt> {
        while let Some(TreeMove { parent, mover, choice }) = self.steps.pop() {
            if mover != turn {
                verdict.value = -verdict.value;
            }
            self.tree.nodes[node].add(verdict);
            let proof = if verdict.proof.is_some() { self.proof_of(parent)? } else { None };
            verdict =
                proof.unwrap_or(Verdict::estimate(choice.sure + choice.weight * verdict.value));
            (node, turn) = (parent, mover);
        }
        self.tree.nodes[ROOT].add(verdict);
        Ok(())
    }

    /// The value of the node that the remaining steps lead to, if its children prove it.
    fn proof_of(&mut self, node: usize) -> Result<Option<Verdict>, Halt> {
        let tallies = &mut self.tree.children(node).iter().map(Node::tally);
        if !self.tree.nodes[node].is_chance {
            return Ok(tally::proof_of_choice(tallies));
        }
        let walk = &mut self.walk;
        walk.return_to(self.steps.len());
        walk.roll.fill(walk.position)?;
        let verdict = tally::expectation(tallies, walk.roll.probabilities());
        Ok(verdict.proof.map(|_| verdict))
    }
}
