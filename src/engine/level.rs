//! Difficulty levels: any engine, made to look less far and to choose less surely.

use std::hash::{BuildHasher, RandomState};

use num_traits::ToPrimitive;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::interface::{Engine, Goal, Request};
use super::report::{Line, Report, Stop};
use crate::error::Error;
use crate::game::Position;
use crate::limits::Limits;
use crate::observe::Stats;
use crate::score::{Bound, Score, Value};

/// How one of the weakened levels plays.
#[derive(Clone, Copy, Debug)]
struct Skill {
    /// The nodes for finding the best move. The other candidates are searched as deep.
    nodes: u64,
    /// How many of the best moves it considers.
    candidates: usize,
    /// The most that it gives away, in typical gaps between one candidate and the next.
    slack: f64,
}

const SKILLS: [Skill; 9] = [
    Skill { nodes: 60, candidates: 6, slack: 10.0 },
    Skill { nodes: 150, candidates: 5, slack: 7.0 },
    Skill { nodes: 400, candidates: 5, slack: 5.0 },
    Skill { nodes: 1_000, candidates: 4, slack: 4.0 },
    Skill { nodes: 2_500, candidates: 4, slack: 3.0 },
    Skill { nodes: 6_000, candidates: 4, slack: 2.2 },
    Skill { nodes: 15_000, candidates: 3, slack: 1.6 },
    Skill { nodes: 40_000, candidates: 3, slack: 1.1 },
    Skill { nodes: 100_000, candidates: 3, slack: 0.6 },
];

/// At full strength, looking for an equally good move gets one part in so many of the limits.
const SHARE_FOR_VARIETY: u32 = 8;

/// A seed below a million that differs from run to run, so that an opponent plays different games. Print or store the
/// seed to replay a game.
///
/// Bare WebAssembly has no source of randomness. There, pass a seed in from JavaScript.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// An [`Engine`] at a difficulty level, from 1 for a beginner to 10 for its full strength.
///
/// Below level 10 the engine searches few nodes, values the best few moves, and picks among those that are nearly the
/// best. So it makes small mistakes often, yet takes a win or a piece that it sees. At 10, once it has a
/// [seed](Self::seed), it picks among equally good moves, and reserves an eighth of the limits for finding them. A
/// single search can ask for [another level](Limits::level). The same seed gives the same game, unless a time limit
/// cuts a search short.
///
/// ```
/// use plyward::games::connect4::{ConnectFour, Threats};
/// use plyward::{Engine, Level, Limits, Searcher};
///
/// let mut opponent = Level::new(Searcher::new(Threats::new()), 3)?.seed(7);
/// let mut board: ConnectFour = "112233".parse()?;
/// assert_eq!(opponent.search(&mut board, &Limits::new())?.best_move, Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The report describes the move that was picked. If that is not the best move, the value is an unproven lower bound on
/// the position's value. The counts cover all the searches made for the move.
#[derive(Clone, Debug)]
#[must_use]
pub struct Level<E> {
    engine: E,
    level: u8,
    /// The level of the latest search.
    latest_level: u8,
    is_seeded: bool,
    chooser: Chooser,
}

/// `None` at full strength.
fn skill_at(level: u8) -> Result<Option<Skill>, Error> {
    match level {
        1..=10 => Ok(SKILLS.get(usize::from(level) - 1).copied()),
        _ => Err(Error::setting(format!("the level must be from 1 to 10, not {level}"))),
    }
}

impl<E> Level<E> {
    /// Makes `engine` play at `level`.
    ///
    /// # Errors
    /// If the level is not from 1 to 10.
    pub fn new(engine: E, level: u8) -> Result<Self, Error> {
        skill_at(level)?;
        Ok(Self { engine, level, latest_level: level, is_seeded: false, chooser: Chooser::new(1) })
    }

    /// Sets the seed for choosing among moves. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { chooser: Chooser::new(seed), is_seeded: true, ..self }
    }

    fn search_weakly<P: Position>(
        &mut self,
        skill: Skill,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error>
    where
        E: Engine<P>,
    {
        let stopwatch = limits.start_stopwatch();
        let mut others = limits.allowed_moves(position)?;
        let count =
            if position.is_chance() { 1 } else { skill.candidates.min(others.len()).max(1) };
        let part = Limits { is_weakened: true, ..limits.divided(count as u32) };
        // Only the first search is followed, as the others leave out the best moves.
        let (mut stats, mut request) = (Stats::default(), Some(request));
        let mut search = |limits: &Limits| {
            let request = request.take().unwrap_or(Request::new(Goal::Search));
            self.engine.run(position, limits, request).inspect(|report| stats += &report.stats)
        };

        let allowed = part.nodes.unwrap_or(u64::MAX);
        let mut report = search(&part.clone().nodes(allowed.min(skill.nodes)))?;
        if report.stop == Stop::Nodes && report.lines.is_empty() && allowed > skill.nodes {
            // Even a beginner looks at every move, however many there are.
            report = search(&part.clone().nodes(allowed - skill.nodes).depth(1))?;
        }
        // Values are comparable only at one depth, so an unfinished iteration has no say.
        let finished = report.iterations.last();
        let mut lines = finished.map_or(&report.lines, |iteration| &iteration.lines).clone();
        let depth = finished.map(|iteration| iteration.depth);
        while let Some(depth) = depth.filter(|_| lines.len() < count) {
            others.retain(|mv| lines.iter().all(|line| line.pv[0] != *mv));
            let rest = search(&part.clone().depth(depth).root_moves(&others))?;
            let is_whole = matches!(rest.stop, Stop::Depth | Stop::Proven);
            let Some(line) = rest.lines.into_iter().next().filter(|_| is_whole) else { break };
            lines.push(line);
        }
        lines.truncate(count);

        let values: Vec<_> = lines.iter().map(|line| as_float(line.value)).collect();
        if let place @ 1.. = self.chooser.choose(&values, skill.slack) {
            let Line { value, pv, .. } = lines.swap_remove(place);
            (report.value, report.bound, report.proven) = (Some(value), Bound::Lower, false);
            (report.best_move, report.pv) = (pv.first().cloned(), pv.clone());
            report.depth = depth.unwrap_or(report.depth);
            report.lines = vec![Line { value, bound: Bound::Lower, pv }];
        }
        Ok(Report { stats, elapsed: stopwatch.elapsed(), ..report })
    }

    /// Searches at full strength, and draws a random half of the moves. If that lacks the best move, it
    /// is searched for one that is as good.
    fn search_with_variety<P: Position>(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error>
    where
        E: Engine<P>,
    {
        let (stopwatch, part) = (limits.start_stopwatch(), limits.divided(SHARE_FOR_VARIETY));
        let nodes = limits.nodes.map(|nodes| nodes - part.nodes.unwrap_or(0));
        let time = limits.time.map(|time| time - time / SHARE_FOR_VARIETY);
        // The orderer's ties vary the play where that part is too little for the second search.
        let tie_seed = Some(self.chooser.generator.next_u64());
        let first = Limits { nodes, time, tie_seed, ..limits.clone() };
        let mut report = self.engine.run(position, &first, request)?;
        let (Some(last), [best]) = (report.iterations.last(), &report.lines[..]) else {
            return Ok(report);
        };
        let mut rivals = limits.allowed_moves(position)?;
        rivals.retain(|_| self.chooser.generator.random());
        let is_settled = rivals.is_empty() || rivals.contains(&best.pv[0]);
        // Of moves that keep a proven margin, only the engine's own is known to bring the end nearer.
        let keeps_margin =
            report.proven && as_float(best.value).is_some_and(|margin| margin != 0.0);
        // A search that has overrun its share of a game clock is not to go on.
        let is_late = limits.game_clock.is_some() && limits.max_time() < Some(stopwatch.elapsed());
        // Where a solve has proven only that its move wins, no other is known to be as good.
        let keeps_win = !report.proven && report.lower.is_some();
        if is_settled || is_late || best.bound != Bound::Exact || keeps_margin || keeps_win {
            return Ok(report);
        }
        let rest = self.engine.search(position, &part.depth(last.depth).root_moves(&rivals))?;
        let is_whole = rest.stop == Stop::Proven || (rest.stop == Stop::Depth && !report.proven);
        report.stats += &rest.stats;
        if is_whole && rest.value == report.value && rest.bound == Bound::Exact {
            (report.best_move, report.pv, report.lines) = (rest.best_move, rest.pv, rest.lines);
        }
        Ok(Report { elapsed: stopwatch.elapsed(), ..report })
    }
}

impl<P: Position, E: Engine<P>> Engine<P> for Level<E> {
    type Score = E::Score;

    fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        self.run(position, limits, Request::new(Goal::Search))
    }

    /// A solve is at full strength, whatever the level.
    fn run(
        &mut self,
        position: &mut P,
        limits: &Limits,
        request: Request<'_, P, E::Score>,
    ) -> Result<Report<P::Move, E::Score>, Error> {
        let is_search = request.goal == Goal::Search;
        let level = if is_search { limits.level.unwrap_or(self.level) } else { 10 };
        let (skill, limits) = (skill_at(level)?, &Limits { level: None, ..limits.clone() });
        // What a stronger search has left in the table would make a weak level strong.
        if level < std::mem::replace(&mut self.latest_level, level) {
            self.engine.clear();
        }
        match skill {
            Some(skill) => self.search_weakly(skill, position, limits, request),
            None if self.is_seeded && is_search => {
                self.search_with_variety(position, limits, request)
            }
            None => self.engine.run(position, limits, request),
        }
    }

    fn clear(&mut self) {
        self.engine.clear();
        self.chooser = Chooser::new(self.chooser.seed);
    }

    fn trial_start(&mut self, trial: u64) {
        self.engine.trial_start(trial);
        let generator = &mut self.chooser.generator;
        *generator = Xoshiro256PlusPlus::seed_from_u64(generator.next_u64() ^ trial);
    }

    fn set_history(&mut self, opening: &str, moves: &[String]) {
        self.engine.set_history(opening, moves);
    }

    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.engine.for_each_weight(visit);
    }

    fn is_exact(&self) -> bool {
        self.level == 10 && self.engine.is_exact()
    }

    fn runs_on_one_thread(&self) -> bool {
        self.engine.runs_on_one_thread()
    }
}

/// `None` for a win or a loss, which no slack makes up for.
fn as_float<S: Score>(value: Value<S>) -> Option<f64> {
    let Value::Score(score) = value else { return None };
    ToPrimitive::to_f64(&score).filter(|score| score.is_finite())
}

/// Picks among candidates. It knows no evaluator's unit, so it learns one from the game so far.
#[derive(Clone, Debug)]
struct Chooser {
    seed: u64,
    generator: Xoshiro256PlusPlus,
    /// The latest gaps between neighbouring candidates, the oldest first.
    gaps: Vec<f64>,
}

impl Chooser {
    const GAPS_KEPT: usize = 100;
    /// A few gaps may all be blunders, so until it has this many, the chooser uses the smallest.
    const GAPS_NEEDED: usize = 5;

    fn new(seed: u64) -> Self {
        Self { seed, generator: Xoshiro256PlusPlus::seed_from_u64(seed), gaps: Vec::new() }
    }

    /// The place of the move to play, among values that start with the best.
    fn choose(&mut self, values: &[Option<f64>], slack: f64) -> usize {
        let scores: Vec<f64> = values.iter().map_while(|&value| value).collect();
        let gaps = scores.windows(2).map(|pair| (pair[0] - pair[1]).abs());
        self.gaps.extend(gaps.filter(|&gap| gap > 0.0));
        self.gaps.drain(..self.gaps.len().saturating_sub(Self::GAPS_KEPT));
        let mut sorted = self.gaps.clone();
        sorted.sort_by(f64::total_cmp);
        let typical = if sorted.len() < Self::GAPS_NEEDED { 0 } else { (sorted.len() - 1) / 2 };
        let reach = slack * sorted.get(typical).unwrap_or(&1.0);
        let blurred = scores.iter().map(|score| score + reach * self.generator.random::<f64>());
        blurred.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
    }
}
