//! The oracle: finds the true values by which the yardstick orderers rank moves.

use super::appraiser::LentEvaluator;
use super::keys::{NoTable, TableUse};
use super::node::call_search_child;
use super::options::Options;
use super::probe::TableView;
use super::settings::{Algorithm, Settings};
use super::stack::new_stack;
use super::types::Hot;
use super::worker::Worker;
use crate::engine::{Budget, Limits};
use crate::eval::Evaluator;
use crate::game::Position;
use crate::observe::Unobserved;
use crate::order::{Appraiser, Candidates, MoveOrderer, TableMove};
use crate::rank::{Rank, Span};

/// The value of `mv` to its player, by a search of `depth` plies below it. `None` if it halts.
pub(super) fn true_value<P: Position, E: Evaluator<P>, T: TableUse<P>>(
    lent: &mut LentEvaluator<'_, '_, P, E>,
    position: &mut P,
    path: &[P::Move],
    mv: &P::Move,
    depth: u16,
) -> Option<Rank<E::Score>> {
    let (settings, mut orderer) = (Settings::new().algorithm(Algorithm::Pvs), UncountedOrder);
    let mut worker = Worker::<(P, E, _, T, _, Hot<false>)>::new(
        (&mut *lent.evaluator, &mut orderer, Unobserved),
        Options::new(&settings),
        TableView::new(None, &settings),
        lent.budget.with_nodes(lent.budget.oracle_nodes),
        lent.oracle,
    );
    worker.path = path.to_vec();
    let result = call_search_child(&mut worker, position, lent.below, mv, depth, Span::full());
    lent.budget.oracle_nodes -= worker.stats.nodes;
    lent.halt = worker.halt.map(Box::new);
    result.ok().map(|result| result.value)
}

/// Lends an evaluator as a search does to the orderer of a node at `ply`, with no limit.
pub(crate) fn lend_evaluator<P: Position, E: Evaluator<P>>(
    evaluator: &mut E,
    ply: usize,
    order: impl FnOnce(&mut dyn Appraiser<P>),
) {
    let limits = Limits::new();
    order(&mut LentEvaluator {
        evaluator,
        below: &mut new_stack()[ply + 1..],
        budget: &mut Budget::new(&limits, limits.start_stopwatch()),
        oracle: true_value::<P, E, NoTable>,
        table: &TableView::new(None, &Settings::new()),
        key: |_| None,
        beta: Rank::infinity(),
        used_oracle: false,
        halt: None,
    });
}

/// The order of uncounted work: the table's move, and then by evaluation, where enough depth is
/// left to repay that. Even asking the search's own orderer could change what it does next.
pub(super) struct UncountedOrder;

impl<P: Position> MoveOrderer<P> for UncountedOrder {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if moves.node().depth() > 2 {
            moves.rank_by_evaluation();
        }
        TableMove::new().order(moves);
    }
}
