//! An engine for play that turns to the game's solver once the end is in reach.
//!
//! An ordinary search comes first, so that there is a good move whatever follows. The solver then has the rest
//! of the limits, to prove the result and after that the margin or the distance.

use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::parts::{BoxedEngine, BoxedEvaluator};
use crate::engine::{Played, forward_engine};
use crate::limits::MAX_PLY;
use crate::limits::clock::Stopwatch;
use crate::score::holds_fractions;
use crate::{
    Bound, Engine, Error, Goal, Limits, Line, MoveList, Position, Report, Request, Score, Stats,
    Stop, Value,
};

/// The ordinary search gets one part in so many of the limits.
const SEARCH_SHARE: u32 = 5;
/// With fewer nodes than this in all, the search's share might not find a good move.
const FEWEST_NODES: f64 = 500.0;
/// So many random games measure the size of the tree.
const RANDOM_GAMES: usize = 4;
/// A proof of the result takes about as many of the player's nodes as the tree's size to this power: in any game,
/// and in one with knowledge for solving. Trying sooner lost strength in matches.
const POWERS: [f64; 2] = [0.58, 0.4];
/// A failure makes proofs count as so many times as costly, and each move without a try keeps this power of that.
const PENALTY: f64 = 3.0;
const PENALTY_KEPT: f64 = 0.9;
/// The nodes in a second, until a search has measured them.
const TYPICAL_SPEED: f64 = 5e6;

/// The game's solver, on positions in the form that it takes.
pub struct Solver<P: Position, S: Score> {
    pub engine: BoxedEngine<P, S>,
    pub convert: Option<fn(P) -> P>,
}

impl<P: Position + Clone, S: Score> Solver<P, S> {
    pub fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, S>,
    ) -> Result<Report<P::Move, S>, Error> {
        let mut converted = self.convert.map(|convert| convert(position.clone()));
        let limits = Limits { level: None, ..limits.clone() };
        self.engine.run(converted.as_mut().unwrap_or(position), &limits, request)
    }
}

pub struct SolvingPlayer<P: Position, S: Score> {
    player: BoxedEngine<P, S>,
    solver: Solver<P, S>,
    /// The evaluator that lists the moves of the random games.
    evaluator: BoxedEvaluator<P, S>,
    /// Whether a search under a limit on nodes alone is left as it is.
    needs_time_limit: bool,
    /// The nodes in a second of the last search that used all its time.
    speed: f64,
    /// What the estimated cost of a proof is multiplied by. It rises with each failure and then fades, so that a game
    /// that can go in circles does not waste every move.
    penalty: f64,
}

impl<P: Position + Clone, S: Score> SolvingPlayer<P, S> {
    pub fn new(
        player: BoxedEngine<P, S>,
        solver: Solver<P, S>,
        evaluator: BoxedEvaluator<P, S>,
        needs_time_limit: bool,
    ) -> Self {
        Self { player, solver, evaluator, needs_time_limit, speed: TYPICAL_SPEED, penalty: 1.0 }
    }

    /// Whether `limits` are likely to allow a proof of the result.
    fn is_in_reach(&mut self, position: &P, limits: &Limits) -> bool {
        let is_limited = limits.is_timed() || (limits.nodes.is_some() && !self.needs_time_limit);
        let is_free = limits.depth.is_none() && !limits.is_weakened && !limits.is_pondering();
        if !is_limited || !is_free || position.repetitions().is_some() {
            return false;
        }
        let in_time =
            limits.max_time().map_or(f64::INFINITY, |time| self.speed * time.as_secs_f64());
        let nodes = limits.nodes.map_or(in_time, |nodes| in_time.min(nodes as f64));
        if nodes < FEWEST_NODES {
            return false;
        }
        let power = POWERS[usize::from(self.solver.convert.is_some())];
        let largest = (nodes / self.penalty).powf(power.recip());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        (0..RANDOM_GAMES).all(|_| self.ends_within(position.clone(), largest, &mut random))
    }

    /// Whether a random game ends before the product of its choices, which estimates the tree's size, exceeds `largest`.
    fn ends_within(
        &mut self,
        mut position: P,
        largest: f64,
        random: &mut Xoshiro256PlusPlus,
    ) -> bool {
        let (mut size, mut moves) = (1.0, MoveList::new());
        self.evaluator.set_root(&position);
        for _ in 0..MAX_PLY {
            if position.outcome().is_some() {
                return true;
            }
            moves.clear();
            self.evaluator.relevant_moves(&position, &mut moves);
            size *= moves.len() as f64;
            if moves.is_empty() || size > largest {
                break;
            }
            Played::make(
                &mut self.evaluator,
                &mut position,
                &moves[random.random_range(0..moves.len())],
            );
        }
        false
    }

    /// Whether more than one move is worth playing. The player alone answers a forced move at once.
    fn has_choice(&mut self, position: &P) -> bool {
        let mut moves = MoveList::new();
        if position.outcome().is_none() {
            self.evaluator.set_root(position);
            self.evaluator.relevant_moves(position, &mut moves);
        }
        moves.len() > 1
    }

    fn measure_speed(&mut self, report: &Report<P::Move, S>) {
        if report.stop == Stop::Time && !report.elapsed.is_zero() && report.stats.nodes > 0 {
            self.speed = report.stats.nodes as f64 / report.elapsed.as_secs_f64();
        }
    }

    /// Searches, and then solves as far as `limits` allow.
    fn search_and_solve(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, S>,
    ) -> Result<Report<P::Move, S>, Error> {
        let mut spent =
            Spent { limits, stopwatch: limits.start_stopwatch(), stats: Stats::default() };
        let searched = self.player.run(position, &spent.part_of_rest(SEARCH_SHARE), request)?;
        if searched.proven || searched.stop == Stop::Requested {
            return Ok(searched);
        }
        spent.stats += &searched.stats;
        self.measure_speed(&searched);
        let mut solve = |goal, only: Option<&P::Move>| {
            let rest =
                only.into_iter().fold(spent.part_of_rest(1), |rest, mv| rest.root_moves([mv]));
            let report = self.solver.run(position, &rest, Request::new(goal));
            report.inspect(|report| spent.stats += &report.stats)
        };
        let is_draw = |it: &Report<_, S>| it.proven && it.value == Some(Value::Score(S::zero()));
        let result = solve(Goal::SolveWeakly, None)?;
        self.penalty = if result.proven { 1.0 } else { self.penalty * PENALTY };
        let report = if !result.proven {
            Report { stop: result.stop, ..searched }
        } else if is_draw(&result) {
            // Of the moves that draw, the search's own leaves the opponent most room to go wrong.
            Some(solve(Goal::SolveWeakly, searched.best_move.as_ref())?)
                .filter(is_draw)
                .unwrap_or(result)
        } else {
            match solve(Goal::Solve, None)? {
                whole if whole.proven => whole,
                whole => Report { stop: whole.stop, ..with_result(searched, result) },
            }
        };
        Ok(Report { stats: spent.stats, elapsed: spent.stopwatch.elapsed(), ..report })
    }
}

/// The `searched` report, set right by the proof of who wins. A line that agrees with the proof stays.
fn with_result<M: Clone + Eq, S: Score>(
    mut searched: Report<M, S>,
    proof: Report<M, S>,
) -> Report<M, S> {
    let least = if holds_fractions::<S>() { S::zero() } else { S::one() };
    let line = if proof.value == Some(Value::Score(S::one())) {
        searched.lower = Some(Value::Score(least));
        // A win that a search reports is real, whichever move it is by.
        let agrees = matches!(searched.value, Some(Value::Win(_)))
            || searched.best_move == proof.best_move
                && searched.value > Some(Value::Score(S::zero()));
        (!agrees).then_some(Line { value: Value::Score(least), bound: Bound::Lower, pv: proof.pv })
    } else {
        // Every move loses, so the search knows better which one makes that hard to prove.
        searched.upper = Some(Value::Score(-least));
        let agrees = searched.value < Some(Value::Score(S::zero()));
        (!agrees).then(|| Line {
            value: Value::Score(-least),
            bound: Bound::Upper,
            pv: searched.pv.clone(),
        })
    };
    if let Some(line) = line {
        searched.best_move = line.pv.first().cloned();
        searched.add_unfinished(proof.depth, line);
    }
    searched
}

/// What the searches for one move have used of its limits.
struct Spent<'a> {
    limits: &'a Limits,
    stopwatch: Stopwatch,
    stats: Stats,
}

impl Spent<'_> {
    /// The limits for one of so many equal `parts` of what is left.
    fn part_of_rest(&self, parts: u32) -> Limits {
        let time = |all: Duration| all.saturating_sub(self.stopwatch.elapsed()) / parts;
        let nodes = |all: u64| all.saturating_sub(self.stats.nodes).div_ceil(parts.into());
        let (time, nodes) = (self.limits.max_time().map(time), self.limits.nodes.map(nodes));
        Limits { time, nodes, game_clock: None, ..self.limits.clone() }
    }
}

impl<P: Position + Clone, S: Score> Engine<P> for SolvingPlayer<P, S> {
    type Score = S;

    forward_engine!(P, player);

    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, S>,
    ) -> Result<Report<P::Move, S>, Error> {
        let is_plain = request.goal == Goal::Search && request.observer.is_none();
        if is_plain && self.is_in_reach(position, limits) && self.has_choice(position) {
            return self.search_and_solve(position, limits, request);
        }
        let report = self.player.run(position, limits, request)?;
        self.measure_speed(&report);
        self.penalty = self.penalty.powf(PENALTY_KEPT);
        Ok(report)
    }

    fn clear(&mut self) {
        self.player.clear();
        self.solver.engine.clear();
        self.penalty = 1.0;
    }
}
