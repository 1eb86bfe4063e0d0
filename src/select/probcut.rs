//! Multi-ProbCut, after Michael Buro: a shallow search predicts a deep one.

use std::fmt;

use super::context::PolicyNode;
use super::margins::Margins;
use super::policy::Policy;
use crate::game::Position;
use crate::order::Expected;

const DEFAULT_DEVIATIONS: f64 = 0.7;

/// Multi-ProbCut: cuts a node off if a shallow search makes it likely that the deep one would fall
/// outside the window. The policy leaves the principal variation alone.
///
/// ```
/// use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
/// use plyward::select::{Margins, ProbCut};
/// use plyward::{Algorithm, Limits, Searcher, Settings, order::TableMove};
///
/// let searcher = || {
///     Searcher::new(Mobility::new())
///         .orderer((TableMove::new(), FewestRepliesFirst::new()))
///         .settings(Settings::new().algorithm(Algorithm::Pvs))
///         .table(1 << 20)
/// };
/// let margins = Margins::fit(&mut searcher()?, &Othello::new(), |_| 0, &Limits::new().nodes(1_000_000))?;
/// let limits = Limits::new().nodes(200_000);
/// let exact = searcher()?.search(&mut Othello::new(), &limits)?;
/// let selective = searcher()?.selective(ProbCut::new(margins, |_| 0)).search(&mut Othello::new(), &limits)?;
/// assert!(selective.depth > exact.depth);
/// # Ok::<(), plyward::Error>(())
/// ```
pub struct ProbCut<P> {
    margins: Margins,
    phase: fn(&P) -> usize,
    deviations: f64,
}

impl<P> ProbCut<P> {
    /// Creates the policy. `margins` must have been fitted with the same evaluator, and the same
    /// `phase`.
    pub fn new(margins: Margins, phase: fn(&P) -> usize) -> Self {
        Self { margins, phase, deviations: DEFAULT_DEVIATIONS }
    }

    /// How far outside the window the predicted value must lie, in standard deviations of the
    /// prediction. The default is 0.7.
    #[must_use]
    pub fn deviations(self, deviations: f64) -> Self {
        Self { deviations, ..self }
    }
}

impl<P: Position> Policy<P> for ProbCut<P> {
    fn forecast(&self, node: &mut PolicyNode<'_, P>) -> Option<f64> {
        if node.expected() == Expected::Pv {
            return None;
        }
        let margin = self.margins.get((self.phase)(node.position()), node.depth())?;
        let [slope, offset, deviation] =
            [margin.slope, margin.offset, margin.deviation].map(f64::from);
        let (alpha, beta, static_eval) = (node.alpha()?, node.beta()?, node.static_value()?);
        // Only the likelier of the two cuts is worth a search.
        let (edge, side) = if static_eval >= beta { (beta, 1.0) } else { (alpha, -1.0) };
        let safety = side * self.deviations * deviation;
        let goal = (edge + safety - offset) / slope;
        let shallow =
            if margin.shallow == 0 { static_eval } else { node.search(margin.shallow, goal)? };
        let forecast = slope * shallow + offset - safety;
        // A win that the shallow search has found is not proven to the deep one.
        (side * (forecast - edge) >= 0.0)
            .then(|| if forecast.is_finite() { forecast } else { edge + safety })
    }
}

impl<P> Clone for ProbCut<P> {
    fn clone(&self) -> Self {
        Self { margins: self.margins.clone(), ..*self }
    }
}

impl<P> fmt::Debug for ProbCut<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProbCut").field("deviations", &self.deviations).finish_non_exhaustive()
    }
}
