//! What a search found.

use std::fmt;
use std::time::Duration;

use crate::observe::{Conclusion, Pruning, Stats};
use crate::score::{Bound, Value};

/// What a search found, and what that cost.
///
/// An interrupted search reports its last finished iteration, unless the unfinished iteration has shown
/// another move to be at least as good at the new depth. It then reports that move and its line, the
/// new depth, and the move's value as an unproven lower bound, in `lines` too. With
/// [multi-PV](crate::Settings::multi_pv) an unfinished iteration is never used, so that all lines have
/// the same depth.
///
/// If no iteration has finished, the search reports its best move so far with a lower bound. Failing
/// that, the move is unsearched and has no value: it is the table's move, or else the first relevant
/// move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<M, S> {
    /// The move to play. It is `None` only if the game is over, or the root is a roll of dice.
    pub best_move: Option<M>,
    /// The position's value for the player to move, or `None` if the move is unsearched.
    pub value: Option<Value<S>>,
    /// Whether the value is exact or a bound. Without a value it is `Lower`.
    pub bound: Bound,
    /// A lower bound on the position's value under perfect play, if one is known: a proven value, or
    /// the bound that a [solve](crate::Searcher::solve) had established when it was stopped.
    pub lower: Option<Value<S>>,
    /// An upper bound on the position's value under perfect play, if one is known. See
    /// [`lower`](Self::lower).
    pub upper: Option<Value<S>>,
    /// The principal variation: the best move, the best reply, and so on.
    pub pv: Vec<M>,
    /// The depth at which the value holds, or 0 if there was no search. A proof from the table can make
    /// this deeper than the last iteration.
    pub depth: u16,
    /// Whether the value rests on the rules alone, so that no deeper search can change it.
    pub proven: bool,
    /// Why the search ended.
    pub stop: Stop,
    /// The best moves with their values, best first: as many as
    /// [`multi_pv`](crate::Settings::multi_pv) asked for. Empty until an iteration has finished.
    pub lines: Vec<Line<M, S>>,
    /// Every finished iteration.
    pub iterations: Vec<IterationReport<M, S>>,
    /// How a [Monte Carlo search](crate::Mcts) rates each root move, the best first. Other engines
    /// leave it empty.
    pub visits: Vec<Visits<M>>,
    /// The counts of all the work, including any unfinished iteration.
    pub stats: Stats,
    /// How long the search took: zero where there is no [clock](crate::Limits::time_source).
    pub elapsed: Duration,
}

impl<M: Clone, S> Report<M, S> {
    /// A report with a move, and no value or work. An [`Engine`](crate::Engine) fills in what it knows.
    pub fn unsearched(best_move: Option<M>, stop: Stop) -> Self {
        Self {
            pv: best_move.iter().cloned().collect(),
            best_move,
            value: None,
            bound: Bound::Exact,
            lower: None,
            upper: None,
            depth: 0,
            proven: false,
            stop,
            lines: Vec::new(),
            iterations: Vec::new(),
            visits: Vec::new(),
            stats: Stats::default(),
            elapsed: Duration::ZERO,
        }
    }

    /// This report, with other move and score types. A value whose `score` cannot be converted is left
    /// out, with its line.
    pub(crate) fn converted<N, T>(
        &self,
        moves: &dyn Fn(&[M]) -> Vec<N>,
        score: &dyn Fn(S) -> Option<T>,
    ) -> Report<N, T>
    where
        S: Copy,
    {
        let one = |mv: &M| moves(std::slice::from_ref(mv)).swap_remove(0);
        let value = |value: Option<Value<S>>| match value? {
            Value::Win(plies) => Some(Value::Win(plies)),
            Value::Loss(plies) => Some(Value::Loss(plies)),
            Value::Score(own) => score(own).map(Value::Score),
        };
        // Plain loops, as this is compiled for every game.
        let lines = |own: &[Line<M, S>]| {
            let mut lines = Vec::new();
            for Line { value: own, bound, pv } in own {
                let Some(value) = value(Some(*own)) else { break };
                lines.push(Line { value, bound: *bound, pv: moves(pv) });
            }
            lines
        };
        let (mut iterations, mut visits) = (Vec::new(), Vec::new());
        for &IterationReport { depth, lines: ref own, ref stats, branching, elapsed } in
            &self.iterations
        {
            let (lines, stats) = (lines(own), stats.clone());
            if !lines.is_empty() {
                iterations.push(IterationReport { depth, lines, stats, branching, elapsed });
            }
        }
        for &Visits { ref mv, count, mean } in &self.visits {
            visits.push(Visits { mv: one(mv), count, mean });
        }
        Report {
            best_move: self.best_move.as_ref().map(one),
            value: value(self.value),
            bound: self.bound,
            lower: value(self.lower),
            upper: value(self.upper),
            pv: moves(&self.pv),
            depth: self.depth,
            proven: self.proven,
            stop: self.stop,
            lines: lines(&self.lines),
            iterations,
            visits,
            stats: self.stats.clone(),
            elapsed: self.elapsed,
        }
    }

    /// What an observer is told at the end.
    pub(crate) fn conclusion(&self, pruning: Pruning) -> Conclusion<S>
    where
        S: Copy,
    {
        let is_stopped = matches!(self.stop, Stop::Nodes | Stop::Time | Stop::Requested);
        let result = self.value.map(|value| (value, self.bound));
        Conclusion { result, stopped_at: is_stopped.then_some(self.depth), pruning }
    }

    /// The report on a game that is over, whose `value` took this work.
    pub(crate) fn of_finished_game(value: Value<S>, mut stats: Stats) -> Self
    where
        S: Copy,
    {
        stats.nodes = 1;
        let value = Some(value);
        Self {
            value,
            lower: value,
            upper: value,
            proven: true,
            stats,
            ..Self::unsearched(None, Stop::GameOver)
        }
    }
}

/// One root move, with its value and the play that follows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line<M, S> {
    /// What the move is worth to the player who makes it.
    pub value: Value<S>,
    /// Whether the value is exact or a bound.
    pub bound: Bound,
    /// The move and its continuation. It is never empty.
    pub pv: Vec<M>,
}

/// The playouts that started with one root move, those of a kept tree included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visits<M> {
    /// The move.
    pub mv: M,
    /// The number of playouts.
    pub count: u64,
    /// The playouts' mean result for the player who makes the move, from −1 for a loss to 1 for a win.
    /// It is the true value if that is proven, and 0 if there were no playouts.
    pub mean: f64,
}

/// One finished iteration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IterationReport<M, S> {
    /// The depth that was searched.
    pub depth: u16,
    /// The best moves at that depth, best first. There is at least one.
    pub lines: Vec<Line<M, S>>,
    /// The work of this iteration alone.
    pub stats: Stats,
    /// The effective branching factor: the factor, per ply, by which this iteration multiplied the
    /// running total of evaluations. `None` for the first iteration.
    pub branching: Option<f64>,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl<M, S> IterationReport<M, S> {
    /// The best move's line.
    pub fn best(&self) -> &Line<M, S> {
        &self.lines[0]
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The game was over at the root.
    GameOver,
    /// The value is proven.
    Proven,
    /// The depth limit was searched.
    Depth,
    /// The node limit was reached.
    Nodes,
    /// The time was up, or the move had used its share of the game clock.
    Time,
    /// A [`StopHandle`](crate::StopHandle) stopped the search.
    Requested,
    /// There was no depth limit, and [`MAX_PLY`](crate::MAX_PLY) plies gave no proof.
    MaxPly,
    /// Only one move was worth playing, so the engine saved the time on its [game
    /// clock](crate::Limits::game_clock).
    Forced,
    /// The playout limit was reached.
    Playouts,
    /// [Retrograde analysis](crate::retrograde) has a result that a draw by repetition or by lack of
    /// progress could change.
    Past,
    /// The search has not ended: this is a report of its
    /// [progress](crate::Engine::search_with_progress).
    Running,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::GameOver => "game_over",
            Self::Proven => "proven",
            Self::Depth => "depth",
            Self::Nodes => "nodes",
            Self::Time => "time",
            Self::Requested => "requested",
            Self::MaxPly => "max_ply",
            Self::Forced => "forced",
            Self::Playouts => "playouts",
            Self::Past => "past",
            Self::Running => "running",
        })
    }
}
