//! The classic experiment: does iterative deepening with PV reordering repay its cost?

use crate::engine::{Limits, Report, Settings};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::order::PvFirst;
use crate::search::Searcher;

/// Three searches of one position to one depth, as [`experiment`] returns them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Experiment<M, S> {
    /// Plain alpha-beta, once, with the moves as generated.
    pub alphabeta: Report<M, S>,
    /// Iterative deepening over every depth, with the moves as generated.
    pub deepening: Report<M, S>,
    /// Iterative deepening with [PV reordering](PvFirst).
    pub deepening_pv: Report<M, S>,
}

/// Searches a position to `depth` in the three ways of an [`Experiment`].
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
///
/// let tree = Synthetic::new().store()?;
/// let result = plyward::lab::experiment(&mut tree.root(), Estimates::new(), tree.height())?;
/// assert_eq!(result.deepening_pv.value, result.alphabeta.value);
/// assert!(result.deepening.stats.evaluations > result.alphabeta.stats.evaluations);
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// # Errors
/// As for [`Searcher::search`].
pub fn experiment<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: E,
    depth: u16,
) -> Result<Experiment<P::Move, E::Score>, Error> {
    let limits = Limits::new().depth(depth);
    // With its orderers in a list, the search has one type for all three, and is compiled once.
    let mut searcher = Searcher::new(evaluator).orderer(Vec::new());
    searcher = searcher.settings(Settings::new().deepening(false));
    let alphabeta = searcher.search(position, &limits)?;
    searcher = searcher.settings(Settings::new().stop_when_proven(false));
    let deepening = searcher.search(position, &limits)?;
    searcher.orderer_mut().push(PvFirst::new());
    let deepening_pv = searcher.search(position, &limits)?;
    Ok(Experiment { alphabeta, deepening, deepening_pv })
}
