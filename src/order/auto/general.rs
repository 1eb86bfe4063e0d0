//! The signals that need no knowledge of the game. The nearer the leaves, the fewer of them pay.

use super::experience::{self, Experience};
use super::lookahead::{self, Lookahead};
use super::quick::{self, Quick};
use super::weighting::{Weighting, general_weight};
use crate::game::Position;
use crate::order::{Candidates, Expected, Node, grown};

const ALL_NODE_EXTRA: &str = "all-node-extra-depth";

/// Signals that learn, with their weights.
pub(super) enum Learner<'a> {
    Quick(&'a mut Quick, &'a [f32; quick::SIGNALS.len()]),
    Experience(&'a mut Experience, &'a [f32]),
}

pub(super) struct General {
    quick: (Quick, Weighting),
    /// The signals that take the place of the quick ones, where they apply.
    experience: (Experience, Weighting),
    lookahead: Lookahead,
    /// The table move's signal. Below its depth, that move is tried before the others are looked at.
    table_move: Weighting,
    /// A depth without signals. Below it, only the best few of a long list are put in order.
    sort: Weighting,
    /// Another such depth. Below it, the killer is tried before any move is ranked.
    killer_waits: Weighting,
    /// For each ply, the number of the latest best move.
    killers: Vec<Option<u16>>,
    noisy: Weighting,
    extra_turn: Weighting,
    peek: Weighting,
    replies: Weighting,
    evaluation: Weighting,
    /// The order matters little where every move will be searched, so an expected all node needs
    /// this many plies more for each group of signals.
    all_node_extra: f32,
}

impl General {
    pub fn new() -> Self {
        let single = |name: &str| Weighting::general(&[name], &format!("{name}-from-depth"));
        let experience = Weighting::general(&experience::SIGNALS, "experience.from-depth");
        Self {
            quick: (Quick::new(), Weighting::general(&quick::SIGNALS, "quick.from-depth")),
            experience: (Experience::new(), experience),
            lookahead: Lookahead::default(),
            table_move: single("table-move"),
            sort: Weighting::general(&[], "sort.from-depth"),
            killer_waits: Weighting::general(&[], "killer-waits-from-depth"),
            killers: Vec::new(),
            noisy: Weighting::general(&["noisy.move", "noisy.rank"], "noisy.from-depth"),
            extra_turn: single("extra-turn"),
            peek: Weighting::general(&lookahead::SIGNALS, "peek.from-depth"),
            replies: Weighting::general(&["replies.count"], "replies.from-depth"),
            evaluation: single("evaluation"),
            all_node_extra: general_weight(ALL_NODE_EXTRA),
        }
    }

    pub fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        for weighting in [
            &mut self.quick.1,
            &mut self.experience.1,
            &mut self.table_move,
            &mut self.sort,
            &mut self.killer_waits,
            &mut self.noisy,
            &mut self.extra_turn,
            &mut self.peek,
            &mut self.replies,
            &mut self.evaluation,
        ] {
            weighting.for_each_weight(visit);
        }
        visit(ALL_NODE_EXTRA, &mut self.all_node_extra);
    }

    /// The depth that a node counts as having when its signals are chosen.
    #[inline]
    pub fn depth_of<P: Position>(&self, node: &Node<'_, P>) -> u16 {
        let extra = if node.expected() == Expected::All { self.all_node_extra + 0.5 } else { 0.0 };
        node.depth().saturating_sub(extra as u16)
    }

    /// Whether all moves are ranked before any is tried.
    #[inline]
    pub fn is_thorough_at(&self, depth: u16) -> bool {
        self.table_move.applies_at(depth)
    }

    /// The number of the move that is to be tried before any is ranked, where the table has none.
    #[inline]
    pub fn killer<P: Position>(&self, node: &Node<'_, P>) -> Option<u16> {
        let goes_first = !self.killer_waits.applies_at(node.depth()) && node.table_move().is_none();
        self.killers.get(node.ply()).copied().flatten().filter(|_| goes_first)
    }

    #[inline]
    pub fn note_best<P: Position>(&mut self, node: &Node<'_, P>, number: u16) {
        *grown(&mut self.killers, node.ply()) = Some(number);
    }

    #[inline]
    pub fn sorts_all_at(&self, depth: u16) -> bool {
        self.sort.applies_at(depth)
    }

    /// The signals that learn where `depth` plies are left. Each kind learns only from its own nodes.
    #[inline(always)]
    pub fn learner(&mut self, depth: u16) -> Option<Learner<'_>> {
        if self.experience.1.applies_at(depth) {
            Some(Learner::Experience(&mut self.experience.0, &self.experience.1.weights))
        } else if self.quick.1.applies_at(depth) {
            Some(Learner::Quick(&mut self.quick.0, self.quick.1.weights.first_chunk()?))
        } else {
            None
        }
    }

    /// Adds the signals that come from the table, the evaluator and the positions after the moves.
    #[inline]
    pub fn add_lookahead<P: Position>(
        &mut self,
        moves: &mut Candidates<'_, P>,
        depth: u16,
        sums: &mut [f32],
    ) {
        let table_move = moves.node().table_move();
        let remembered =
            table_move.and_then(|best| moves.iter().position(|mv| std::ptr::eq(mv, best)));
        if let Some(place) = remembered {
            sums[place] += self.table_move.weights[0];
        }
        if self.noisy.applies_at(depth) {
            lookahead::add_noisy(moves, &self.noisy.weights, sums);
        }
        let extra_turn = self.extra_turn.weights[0];
        // The root is always peeked at, so that even a shallow search can meet an extra turn.
        let peeks = self.peek.applies_at(depth) || moves.node().ply() == 0;
        let replies = self.replies.applies_at(depth).then(|| self.replies.weights[0]);
        if peeks || replies.is_some() {
            let stored = peeks.then_some(&self.peek.weights[..]);
            self.lookahead.peek(moves, extra_turn, stored, replies, sums);
        } else if self.lookahead.has_extra_turns && self.extra_turn.applies_at(depth) {
            lookahead::add_extra_turns(moves, extra_turn, sums);
        }
        let evaluates = match moves.node().expected() {
            // PV nodes are few, and each move that improves on the best costs a whole subtree.
            Expected::Pv => depth > 1,
            Expected::Cut => self.evaluation.applies_at(depth) && remembered.is_none(),
            Expected::All => false,
        };
        if evaluates {
            self.lookahead.evaluate(moves, self.evaluation.weights[0], sums);
        }
    }

    pub fn search_start(&mut self) {
        self.killers.clear();
        self.experience.0.search_start();
    }

    pub fn clear(&mut self) {
        self.killers.clear();
        self.quick.0.clear();
        self.experience.0.clear();
        self.lookahead.has_extra_turns = false;
    }
}
