//! [`Auto`]: a weighted sum of signals.

mod experience;
mod general;
mod history_context;
mod lookahead;
mod quick;
mod signal;
mod weighting;

use std::fmt;

use experience::{Experience, KeyedExperience};
use general::{General, Learner};
use history_context::{
    ByHash, ByIndex, HistoryContext, HistoryContextOf, Numbering, failure, has_best_of_several,
    number_all, number_tried,
};
pub use signal::Signal;
use signal::{Features, Group, Single};
use weighting::Weighting;

use super::{Candidates, Feedback, MoveOrderer, Node};
use crate::game::{IndexedMoves, Position};

/// The signals of a context start with this share of the general weights.
const CONTEXT_SHARE: f32 = 0.5;

/// The orderer to try first: it ranks moves by a weighted sum of many signals, and needs no knowledge of the
/// game.
///
/// Its signals are the table's move, transposition cutoffs, extra turns, what the table knows of each child,
/// how many replies each child has, the evaluator's noisy moves, and how each move has done in several
/// contexts. Near the leaves it uses only the cheapest signals. Use `Auto` alone, and not in a tuple.
///
/// ```
/// use plyward::games::kalah::{Kalah, Stores};
/// use plyward::order::{Auto, History, TableMove};
/// use plyward::{Limits, Searcher};
///
/// let (mut board, limits) = (Kalah::new(), Limits::new().depth(9));
/// let auto = Searcher::new(Stores::new()).orderer(Auto::new()).table(1 << 20)?.search(&mut board, &limits)?;
/// let classic = (TableMove::new(), History::new());
/// let classic = Searcher::new(Stores::new()).orderer(classic).table(1 << 20)?.search(&mut board, &limits)?;
/// assert!(auto.stats.evaluations + auto.stats.ordering_evaluations < classic.stats.evaluations);
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// Add what you know of your game with [`signal`](Self::signal), [`features`](Self::features) and
/// [`context`](Self::context), and let a [`Tuner`](crate::lab::Tuner) fit the [`Weights`](super::Weights).
#[must_use]
pub struct Auto<P: Position> {
    /// Ordering and learning, compiled for one way of numbering moves, which the type does not tell.
    order: fn(&mut Self, &mut Candidates<'_, P>),
    learn: fn(&mut Self, &Node<'_, P>, &Feedback<'_, P::Move>),
    context_of: HistoryContextOf<P>,
    /// The built-in signals, or `None` in a sum of the user's signals alone.
    general: Option<Box<General>>,
    /// The user's signals.
    groups: Vec<(Box<dyn Group<P>>, Weighting)>,
    /// Room for one node's numbers and sums.
    numbers: Vec<u16>,
    sums: Vec<f32>,
}

impl<P: Position> Auto<P> {
    /// The orderer for any game. It identifies a move by its `Hash`.
    pub fn new() -> Self {
        Self::of::<ByHash>(Some(Box::new(General::new())))
    }

    /// The orderer for a game with [`IndexedMoves`]: it identifies a move by its index.
    pub fn indexed() -> Self
    where
        P: IndexedMoves,
    {
        Self::of::<ByIndex>(Some(Box::new(General::new())))
    }

    /// An orderer with no signals, to which you add your own. Moves with equal sums keep their order.
    pub fn empty() -> Self {
        Self::of::<ByHash>(None)
    }

    fn of<N: Numbering<P>>(general: Option<Box<General>>) -> Self {
        Self {
            order: Self::order_by::<N>,
            learn: Self::learn_by::<N>,
            context_of: HistoryContext::without_uses::<P, N>,
            general,
            groups: Vec::new(),
            numbers: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// Adds a signal, which can be a closure. Its weight is tuned and stored under `name`.
    ///
    /// ```
    /// use plyward::games::connect4::ConnectFour;
    ///
    /// let central = |_: &ConnectFour, column: &u8| -f32::from(column.abs_diff(4));
    /// let orderer = plyward::order::Auto::new().signal("centre", 0.5, central);
    /// ```
    pub fn signal(self, name: &str, weight: f32, signal: impl Signal<P> + Send + 'static) -> Self {
        self.with(Box::new(Single(signal)), Weighting::of(&[(name, weight)]))
    }

    /// Adds several signals that are best computed together, each with its name and weight.
    ///
    /// ```
    /// use plyward::games::connect4::ConnectFour;
    ///
    /// let orderer = plyward::order::Auto::new().features(
    ///     [("threats", 1.0), ("two-threats", 2.0)],
    ///     |board: &ConnectFour, &column| {
    ///         let threats = board.threats_after(column);
    ///         [threats as f32, f32::from(threats > 1)]
    ///     },
    /// );
    /// ```
    pub fn features<const N: usize>(
        self,
        weights: [(&str, f32); N],
        features: impl FnMut(&P, &P::Move) -> [f32; N] + Send + 'static,
    ) -> Self {
        self.with(Box::new(Features(features)), Weighting::of(&weights))
    }

    /// Adds history signals, which learn how well moves do, indexed by a `key` that can depend on the
    /// position, such as the cell on which a stone lands, or a piece and its victim. Keys are taken modulo
    /// 4,096.
    ///
    /// The signals' weights are named `NAME.history`, `NAME.success` and so on.
    pub fn context(self, name: &str, key: impl Fn(&P, &P::Move) -> usize + Send + 'static) -> Self {
        let context = KeyedExperience { key, experience: Experience::new(), numbers: Vec::new() };
        let mut weighting = Weighting::general(&experience::SIGNALS, "experience.from-depth");
        weighting.from_depth = 1.0;
        weighting.weights.iter_mut().for_each(|weight| *weight *= CONTEXT_SHARE);
        let signals = experience::SIGNALS.iter().chain(&["from-depth"]);
        weighting.names = signals.map(|signal| format!("{name}.{signal}")).collect();
        self.with(Box::new(context), weighting)
    }

    fn with(mut self, group: Box<dyn Group<P>>, weighting: Weighting) -> Self {
        self.groups.push((group, weighting));
        self
    }

    fn order_by<N: Numbering<P>>(&mut self, moves: &mut Candidates<'_, P>) {
        let node = moves.node();
        let plies_left = node.depth();
        let depth = self.general.as_ref().map_or(plies_left, |general| general.depth_of(&node));
        let is_thorough = self.general.as_ref().is_none_or(|general| general.is_thorough_at(depth));
        if !is_thorough && (moves.try_table_move_first() || depth == 0) {
            return;
        }
        if let Some(killer) = self.general.as_ref().and_then(|it| it.killer(&moves.node()))
            && let Some(index) = moves.moves.iter().position(|mv| N::number(mv) == killer)
            && moves.try_index_first(index)
        {
            return;
        }
        let count = moves.moves.len();
        self.sums.clear();
        // Filling a fixed length takes a few instructions, where any other takes a call.
        self.sums.extend_from_slice(&[0.0; 16]);
        self.sums.resize(count, 0.0);
        for (group, weighting) in &mut self.groups {
            if weighting.applies_at(depth) {
                group.add(
                    moves,
                    HistoryContext::without_uses::<P, N>,
                    &weighting.weights,
                    &mut self.sums,
                );
                moves.count_signals(weighting.weights.len() * count);
            }
        }
        if let Some(general) = &mut self.general {
            general.add_lookahead(moves, depth, &mut self.sums);
        }
        let sorts_all = self.general.as_ref().is_none_or(|general| general.sorts_all_at(depth));
        match self.general.as_mut().and_then(|general| general.learner(plies_left)) {
            // Most nodes come here, so these signals get no loop of their own.
            Some(Learner::Quick(quick, weights)) => {
                let context = &HistoryContext::of::<P, N>(&moves.node());
                moves.count_signals(weights.len() * count);
                let mut sums = self.sums.iter();
                return moves.rank_all_or_best(
                    sorts_all,
                    #[inline(always)]
                    |_, mv| {
                        sums.next().unwrap_or(&0.0) + quick.sum(context, N::number(mv), weights)
                    },
                );
            }
            Some(Learner::Experience(experience, weights)) => {
                number_all(moves, &mut self.numbers, N::number);
                experience.add(
                    &HistoryContext::of::<P, N>(&moves.node()),
                    &self.numbers,
                    weights,
                    &mut self.sums,
                );
                moves.count_signals(weights.len() * count);
            }
            None => {}
        }
        let mut sums = self.sums.iter();
        moves.rank_all_or_best(sorts_all, |_, _| sums.next().copied().unwrap_or(0.0));
    }

    fn learn_by<N: Numbering<P>>(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let failure = failure(result);
        if let Some(general) = &mut self.general {
            general.note_best(node, N::number(result.best()));
        }
        match self.general.as_mut().and_then(|general| general.learner(node.depth())) {
            Some(Learner::Quick(quick, _)) => {
                let context = &HistoryContext::of::<P, N>(node);
                for mv in result.searched() {
                    let is_best = std::ptr::eq(mv, result.best());
                    quick.learn(context, N::number(mv), if is_best { 1.0 } else { failure });
                    if is_best {
                        break;
                    }
                }
            }
            Some(Learner::Experience(experience, _)) => {
                number_tried(result, &mut self.numbers, N::number);
                experience.learn(
                    &HistoryContext::of::<P, N>(node),
                    &self.numbers,
                    node.depth(),
                    failure,
                );
            }
            None => {}
        }
    }
}

impl<P: Position> Default for Auto<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position> MoveOrderer<P> for Auto<P> {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        (self.order)(self, moves);
    }

    #[inline]
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        if has_best_of_several(result) {
            (self.learn)(self, node, result);
        }
        for (group, weighting) in &mut self.groups {
            if weighting.applies_at(node.depth()) {
                group.node_done(node, result, self.context_of);
            }
        }
    }

    fn search_start(&mut self, root: &P) {
        self.general.iter_mut().for_each(|general| general.search_start());
        self.groups.iter_mut().for_each(|(group, _)| group.search_start(root));
    }

    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.general.iter_mut().for_each(|general| general.for_each_weight(visit));
        self.groups.iter_mut().for_each(|(_, weighting)| weighting.for_each_weight(visit));
    }

    fn clear(&mut self) {
        self.general.iter_mut().for_each(|general| general.clear());
        self.groups.iter_mut().for_each(|(group, _)| group.clear());
    }
}

impl<P: Position> fmt::Debug for Auto<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.groups.iter().map(|(_, weighting)| &weighting.names).collect();
        f.debug_struct("Auto").field("own_signals", &names).finish_non_exhaustive()
    }
}
