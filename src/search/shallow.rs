//! Ordering by shallow searches, for nodes whose subtrees dwarf those.

use std::fmt;

use num_traits::ToPrimitive;

use super::Searcher;
use crate::eval::Evaluator;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::Stats;
use crate::order::{Candidates, FirstGuess, MoveOrderer};
use crate::score::Value;
use crate::table::TableUse;

/// The root's guess looks this much deeper than its moves are searched.
const DEEPER_FOR_A_GUESS: u16 = 3;
/// A win, less its plies, is worth more than any score with its bonus.
const WON: f64 = 1e15;

/// Ranks moves by shallow searches with a searcher of its own, and gives a solve its first guess.
///
/// This pays off in a long solve, far from the end of the game. The ordering searcher may be selective,
/// and have a more expensive evaluator than the solve, since it cannot change the value. Its evaluations
/// count as ordering evaluations, and it keeps to the [`Limits`] of the search that it serves. The
/// table's move is tried before any ordering search.
///
/// ```
/// use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
/// use plyward::order::{Shallow, TableMove};
/// use plyward::{Limits, Searcher, Value};
///
/// let ordering_searcher = || Searcher::new(Stores::new()).orderer(ExtraTurnsFirst::new());
/// // Four plies after each move, while the stores hold few stones.
/// let early = |board: &Kalah| (board.store(plyward::Player::First) < 3).then_some(4);
/// let orderer = (TableMove::new(), Shallow::new(ordering_searcher, early), ExtraTurnsFirst::new());
/// let mut solver = Searcher::new(Stores::new()).orderer(orderer).table(1 << 20)?;
/// assert_eq!(solver.solve(&mut Kalah::with_size(3, 3)?, &Limits::new())?.value, Some(Value::Score(2)));
/// # Ok::<(), plyward::Error>(())
/// ```
pub struct Shallow<P: Position, E: Evaluator<P>, O, T, D> {
    make: fn() -> Searcher<P, E, O, T>,
    searcher: Option<Box<Searcher<P, E, O, T>>>,
    depth: D,
    bonus: fn(&P) -> f64,
    convert: fn(P) -> P,
}

impl<P, E, O, T, D> Shallow<P, E, O, T, D>
where
    P: Position + Clone,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    D: Fn(&P) -> Option<u16>,
{
    /// `depth` says how many plies to search after each move of a position: 0 only evaluates, and `None`
    /// leaves the moves as they are. `make` is called when the searcher is first needed.
    pub fn new(make: fn() -> Searcher<P, E, O, T>, depth: D) -> Self {
        Self { make, searcher: None, depth, bonus: |_| 0.0, convert: |position| position }
    }

    /// Adds to each move's value a `bonus` for the position after it. The best move need not give the
    /// quickest proof, so it pays to favour moves that leave few replies.
    #[must_use]
    pub fn bonus(self, bonus: fn(&P) -> f64) -> Self {
        Self { bonus, ..self }
    }

    /// Searches `convert(position)`, which can switch off knowledge that pays only in a solve.
    #[must_use]
    pub fn searching(self, convert: fn(P) -> P) -> Self {
        Self { convert, ..self }
    }

    /// Searches `position` to `depth` within `limits`, or at depth 0 evaluates it.
    fn estimate(&mut self, position: &P, depth: u16, limits: Limits) -> Estimate {
        let searcher = self.searcher.get_or_insert_with(|| Box::new((self.make)()));
        let mut position = (self.convert)(position.clone());
        let (value, evaluations, nodes) = if depth == 0 && position.outcome().is_none() {
            searcher.evaluator_mut().set_root(&position);
            (Some(Value::Score(searcher.evaluator_mut().evaluate(&position))), 1, 0)
        } else {
            // The search that this one serves meets a fault of the game too, and reports it.
            let Ok(report) = searcher.search(&mut position, &limits.depth(depth.max(1))) else {
                return Estimate::default();
            };
            let Stats { evaluations, ordering_evaluations, nodes, .. } = report.stats;
            (report.value, evaluations + ordering_evaluations, nodes + ordering_evaluations)
        };
        let value = value.map(|value| value.map(|score| score.to_f64().unwrap_or(0.0)));
        Estimate { value, evaluations, nodes }
    }

    #[inline(never)]
    fn rank(&mut self, moves: &mut Candidates<'_, P>, depth: u16) {
        let (mover, mut further) = (moves.node().position().turn(), 0);
        let mut priority = |child: &P, limits: Limits| {
            let Estimate { value, evaluations, nodes } = self.estimate(child, depth, limits);
            further += evaluations.saturating_sub(1);
            let worth = match value {
                Some(Value::Win(plies)) => WON - f64::from(plies),
                Some(Value::Loss(plies)) => f64::from(plies) - WON,
                Some(Value::Score(score)) => score,
                None => 0.0,
            };
            ((self.bonus)(child) + if child.turn() == mover { worth } else { -worth }, nodes)
        };
        if depth == 0 {
            // An evaluation is too quick to be worth limits of its own.
            moves.rank_by_child(|child| priority(child, Limits::new()).0);
        } else {
            moves.rank_by_search(priority);
        }
        moves.stats.ordering_evaluations += further;
    }
}

/// What one shallow search found, and what it cost.
#[derive(Default)]
struct Estimate {
    /// The value for the player to move. `None` if the search failed, or was stopped at once.
    value: Option<Value<f64>>,
    evaluations: u64,
    /// What the search spent of the node limit. Its own orderer may have searched too, so that counts.
    nodes: u64,
}

impl<P, E, O, T, D> MoveOrderer<P> for Shallow<P, E, O, T, D>
where
    P: Position + Clone,
    E: Evaluator<P>,
    O: MoveOrderer<P>,
    T: TableUse<P>,
    D: Fn(&P) -> Option<u16>,
{
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        if let Some(depth) = (self.depth)(moves.node().position())
            && !moves.try_table_move_first()
        {
            self.rank(moves, depth);
        }
    }

    fn guess(&mut self, root: &P, guess: &mut FirstGuess) {
        let Some(depth) = (self.depth)(root) else { return };
        let depth = depth.saturating_add(DEEPER_FOR_A_GUESS);
        let Estimate { value, evaluations, nodes } =
            self.estimate(root, depth, guess.limits.clone());
        guess.nodes += nodes;
        guess.evaluations += evaluations;
        if let Some(Value::Score(score)) = value {
            guess.score = Some(score);
        }
    }

    fn clear(&mut self) {
        self.searcher.iter_mut().for_each(|searcher| searcher.clear());
    }
}

impl<P: Position, E: Evaluator<P>, O, T, D> fmt::Debug for Shallow<P, E, O, T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shallow").field("searcher", &self.searcher).finish_non_exhaustive()
    }
}
