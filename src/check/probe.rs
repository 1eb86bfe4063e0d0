//! Calls an orderer as a search would, without a search.

use std::fmt;

use crate::eval::Evaluator;
use crate::game::{Position, legal_moves};
use crate::limits::MAX_PLY;
use crate::observe::Stats;
use crate::order::{Candidates, Deferral, Feedback, Iteration, MoveOrderer, Permutation, Site};
use crate::score::Bound;
use crate::search::lend_evaluator;

/// One node at which to unit-test an orderer.
///
/// ```
/// use plyward::check::OrderProbe;
/// use plyward::games::tictactoe::TicTacToe;
/// use plyward::order::Killers;
///
/// let mut killers = Killers::new();
/// OrderProbe::new(TicTacToe::new()).after([1]).cutoff(&mut killers, &5);
/// assert_eq!(OrderProbe::new(TicTacToe::new()).after([9]).order(&mut killers), [5, 1, 2, 3, 4, 6, 7, 8]);
/// ```
#[must_use]
pub struct OrderProbe<P: Position> {
    position: P,
    path: Vec<P::Move>,
    depth: u16,
    table_move: Option<P::Move>,
}

impl<P: Position> OrderProbe<P> {
    /// The root of a search, with one ply of depth left, an infinite window and no table move.
    pub fn new(root: P) -> Self {
        Self { position: root, path: Vec::new(), depth: 1, table_move: None }
    }

    /// Plays these legal moves, and probes the position after them.
    pub fn after(mut self, moves: impl IntoIterator<Item = P::Move>) -> Self {
        for mv in moves {
            self.position.make(&mv);
            self.path.push(mv);
        }
        self
    }

    /// Sets the depth that remains.
    pub fn depth(self, depth: u16) -> Self {
        Self { depth: depth.clamp(1, MAX_PLY), ..self }
    }

    /// Sets the move that the table remembers.
    pub fn table_move(self, mv: P::Move) -> Self {
        Self { table_move: Some(mv), ..self }
    }

    /// The legal moves as `orderer` arranges them, with an evaluator that always says 0.
    pub fn order(&mut self, orderer: &mut impl MoveOrderer<P>) -> Vec<P::Move> {
        self.order_with(orderer, &mut |_: &P| 0)
    }

    /// The legal moves as `orderer` arranges them, in a search that has this evaluator.
    pub fn order_with(
        &mut self,
        orderer: &mut impl MoveOrderer<P>,
        evaluator: &mut impl Evaluator<P>,
    ) -> Vec<P::Move> {
        let moves = legal_moves(&self.position);
        if moves.len() < 2 {
            return moves;
        }
        let mut order = Permutation::default();
        // No search reaches beyond `MAX_PLY`, so neither may a probe.
        let path = &self.path[self.path.len().saturating_sub(usize::from(MAX_PLY - self.depth))..];
        evaluator.set_root(&self.position);
        let site =
            Site { table_move: self.table_place(&moves), ..Site::unbounded(path, self.depth) };
        lend_evaluator(evaluator, path.len(), |context| {
            orderer.order(&mut Candidates {
                position: &mut self.position,
                site,
                moves: &moves,
                order: &mut order,
                context,
                stats: &mut Stats::default(),
                deferral: Deferral::Refused,
            })
        });
        order.finish();
        order.arrange(&moves, 0..moves.len()).cloned().collect()
    }

    /// Tells `orderer` that `best` caused a cutoff here, and that the moves listed before it did not.
    ///
    /// # Panics
    /// If `best` is not a legal move.
    pub fn cutoff(&self, orderer: &mut impl MoveOrderer<P>, best: &P::Move) {
        self.finish(orderer, best, Bound::Lower);
    }

    /// Tells `orderer` that this node was searched, with this best move and this kind of result.
    ///
    /// # Panics
    /// If `best` is not a legal move.
    pub fn finish(&self, orderer: &mut impl MoveOrderer<P>, best: &P::Move, bound: Bound) {
        let moves = legal_moves(&self.position);
        let Some(best) = moves.iter().position(|mv| mv == best) else {
            panic!("{best:?} is not a legal move here")
        };
        let searched = if bound == Bound::Lower { best + 1 } else { moves.len() };
        let table_move = self.table_place(&moves);
        let site = Site { table_move, ..Site::unbounded(&self.path, self.depth) };
        orderer.node_done(
            &site.node(&self.position, &moves),
            &Feedback { moves: &moves, order: &Permutation::default(), searched, best, bound },
        );
    }

    fn table_place(&self, moves: &[P::Move]) -> Option<usize> {
        moves.iter().position(|mv| Some(mv) == self.table_move.as_ref())
    }

    /// Tells `orderer` that an iteration of this node's depth ended with this principal variation.
    pub fn finish_iteration(&self, orderer: &mut impl MoveOrderer<P>, pv: &[P::Move]) {
        orderer.iteration_done(&Iteration { depth: self.depth, pv });
    }
}

impl<P: Position> fmt::Debug for OrderProbe<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OrderProbe")
            .field("path", &self.path)
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}
