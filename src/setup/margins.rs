//! Fits ProbCut's margins to an engine's own searches.

use num_traits::ToPrimitive;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::select::{Margins, Samples};
use crate::{Engine, Error, Limits, Position, Stop, Value, legal_moves};

/// The nodes are shared among about so many positions.
const POSITIONS: u32 = 1000;
const LONGEST_GAME: usize = 300;
/// The share of the moves that are random. A search meets many positions that good play would not.
const RANDOM_MOVES: f64 = 0.15;

impl Margins {
    /// Fits the margins by having `engine` play from `start` and search about a thousand positions
    /// on the way. These searches share the nodes or the time of `limits`. The engine must be
    /// exact, and deepen one ply at a time. `phase` gives a position's game phase, below 64: use
    /// `|_| 0` if there is only one. Under a node limit, the same arguments give the same margins.
    ///
    /// # Errors
    /// If a search fails, or `limits` has neither a node limit nor a time limit.
    pub fn fit<P: Position + Clone, N: Engine<P> + ?Sized>(
        engine: &mut N,
        start: &P,
        phase: impl Fn(&P) -> usize,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        if limits.nodes.is_none() && limits.time.is_none() {
            return Err(Error::setting("fitting margins needs a limit on nodes or on time"));
        }
        let (mut each, stopwatch) = (limits.clone(), limits.start_stopwatch());
        each.nodes = limits.nodes.map(|nodes| nodes.div_ceil(POSITIONS.into()));
        each.time = limits.time.map(|time| time / POSITIONS);
        let (mut samples, mut spent) = (Samples::default(), 0);
        let (mut position, mut plies) = (start.clone(), 0);
        // Searches that reach the end of the game cost next to nothing.
        for _ in 0..4 * POSITIONS {
            if position.outcome().is_some() || plies == LONGEST_GAME {
                (position, plies) = (start.clone(), 0);
                engine.clear();
            }
            let report = engine.search(&mut position, &each)?;
            let score = |value: Value<N::Score>| match value {
                Value::Score(score) => score.to_f64().filter(|score| score.is_finite()),
                _ => None,
            };
            let values = report.iterations.iter().filter_map(|iteration| {
                Some((iteration.depth, score(iteration.lines.first()?.value)?))
            });
            samples.add(phase(&position), &Vec::from_iter(values));
            spent += report.stats.nodes;
            let moves = legal_moves(&position);
            let is_used_up = limits.nodes.is_some_and(|nodes| spent >= nodes)
                || limits.time.is_some_and(|time| stopwatch.elapsed() >= time);
            if is_used_up || report.stop == Stop::Requested || moves.is_empty() {
                break;
            }
            let is_random = plies < 4 || random.random_bool(RANDOM_MOVES);
            let any = &moves[random.random_range(0..moves.len())];
            position.make(if is_random { any } else { report.best_move.as_ref().unwrap_or(any) });
            plies += 1;
        }
        Ok(Self::of(samples.margins()))
    }
}
