//! The [`Retrograde`] analysis: its settings, and the listing of a game's positions.

use super::endings::{Endings, key_in_table};
use super::frontier::Frontier;
use super::graph::{Edge, Graph};
use super::verify::signature;
use super::{induction, size};
use crate::engine::Budget;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{KeyMethods, Keyed, Outcome, Position};
use crate::limits::Limits;
use crate::move_list::MoveList;
use crate::score::{Score, Value};

const DEFAULT_BYTES: usize = 1 << 30;
/// The limits and the memory are looked at after at most so many moves.
const MOVES_BETWEEN_LOOKS: u64 = 1 << 10;
/// Once so many positions are listed, a sample tells whether the rest can fit.
const POSITIONS_BEFORE_SAMPLE: usize = 1 << 17;

/// Solves every position that can be reached from the given ones, by retrograde analysis. [The
/// module](super) has an example.
///
/// Endless play is a draw. The analysis ignores any rule on moves without progress. Such a rule is taken
/// into account whenever a position is [looked up](Endings::look_up). A game that has
/// [repetitions](Position::repetitions) should implement [`forget_past`](Position::forget_past).
#[derive(Clone, Debug)]
#[must_use]
pub struct Retrograde {
    bytes: usize,
    limits: Limits,
    name: String,
}

/// The progress of an analysis.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The number of positions found so far.
    pub listed: usize,
    /// The number of positions known to be won or lost: 0 until all are listed.
    pub decided: usize,
    /// Whether positions that share a [canonical key](Keyed::canonical_key), such as mirror images,
    /// have been counted as one.
    pub merges_images: bool,
}

impl Default for Retrograde {
    fn default() -> Self {
        Self { bytes: DEFAULT_BYTES, limits: Limits::new(), name: String::new() }
    }
}

impl Retrograde {
    /// An analysis within 1 GiB, and with no other limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most memory that the analysis may take: about 16 bytes for each position, and 8 for each move.
    pub fn memory(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Makes the analysis give up at the time limit or stop handle of `limits`. A node limit caps the
    /// number of positions.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Names the game and its variant in the file.
    #[cfg(feature = "cli")]
    pub(crate) fn name(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Solves the `positions`, and every position that can follow them. `start` is the game's start
    /// position, and serves only to tell this game from others. Only the evaluator's
    /// [`terminal`](Evaluator::terminal) is called, so games with a final margin are solved too.
    ///
    /// # Errors
    /// If the positions do not fit into the memory, a limit is reached, the game has dice, or its rules or
    /// its evaluator do not treat endless play as a draw worth 0.
    pub fn solve<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        evaluator: E,
        positions: impl IntoIterator<Item = P>,
    ) -> Result<Endings, Error> {
        self.solve_with(start, evaluator, positions, |_| {})
    }

    /// Like [`solve`](Self::solve), and calls `report` with the progress from time to time.
    pub fn solve_with<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        mut evaluator: E,
        positions: impl IntoIterator<Item = P>,
        mut report: impl FnMut(Progress),
    ) -> Result<Endings, Error> {
        let signature = signature(P::key, start, &mut evaluator);
        let positions = &mut positions.into_iter();
        self.run(signature, KeyMethods::OF_GAME, &mut evaluator, positions, &mut report)
    }

    pub(crate) fn run<P: Position + Clone, S: Score>(
        &self,
        signature: u64,
        keys: KeyMethods<P>,
        evaluator: &mut dyn Evaluator<P, Score = S>,
        positions: &mut dyn Iterator<Item = P>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Endings, Error> {
        self.limits.validate_for_any_engine()?;
        let mut watch = Watch::new(self, report);
        let (mut graph, mut moves) = (Graph::new(), MoveList::new());
        let (mut waiting, room) = (Frontier::new(self.bytes), Graph::room_within(self.bytes));
        let mut is_sampled = false;
        let mut most_quiet_plies = u16::MAX;
        let mut terminal = |position: &P, outcome| {
            evaluator.set_root(position);
            evaluator.terminal(position, outcome).map(|it| it.to_f64().unwrap_or(f64::NAN))
        };
        for mut first in positions {
            first.forget_past();
            if let Some(past) = first.repetitions() {
                most_quiet_plies = past.most_quiet_plies();
                if !past.draws() || terminal(&first, Outcome::Draw) != Value::Score(0.0) {
                    return Err(refusal("a repetition is not a draw that is worth 0"));
                }
            }
            if graph.find_or_add(key_in_table(keys, &first))?.1 {
                waiting.push(&waiting.keep(&first), None)?;
            }
            // Breadth first, so that positions are expanded in the order of their numbers.
            while let Some((mut position, line)) = waiting.pop() {
                watch.count_move(&graph, waiting.bytes())?;
                watch.progress.merges_images = watch.progress.merges_images
                    || (keys.key)(&position) != key_in_table(keys, &position);
                if let Some(outcome) = position.outcome() {
                    if position.repetitions().is_some_and(|past| past.outcome().is_some()) {
                        return Err(refusal(
                            "its past ends a game: implement `Position::forget_past`",
                        ));
                    }
                    graph.add_ending(terminal(&position, outcome), outcome)?;
                } else {
                    list_moves(&position, &mut moves)?;
                    for mv in moves.iter() {
                        let (mover, undo) = (position.turn(), position.make(mv));
                        let (child, is_new) = graph.find_or_add(key_in_table(keys, &position))?;
                        let is_quiet = position.repetitions().is_none_or(|it| it.quiet_plies() > 0);
                        graph.add_move(Edge::new(child, position.turn() == mover, is_quiet))?;
                        position.unmake(mv, undo);
                        if is_new {
                            waiting.push(&line, Some(mv))?;
                        }
                        watch.count_move(&graph, waiting.bytes())?;
                    }
                }
                graph.finish_position();
                if graph.len() >= POSITIONS_BEFORE_SAMPLE
                    && !std::mem::replace(&mut is_sampled, true)
                    && size::exceeds(&first, keys, room, &mut || watch.count_move(&graph, 0))?
                {
                    return Err(watch.too_large(room));
                }
            }
        }
        drop(waiting);
        watch.look(&graph, 0)?;
        let (sizes, entries) = induction::solve(graph, most_quiet_plies, &mut |decided| {
            watch.progress.decided = decided;
            watch.go_on()
        })?;
        Ok(Endings::new(self.name.clone(), signature, sizes, entries))
    }
}

fn list_moves<P: Position>(position: &P, moves: &mut MoveList<P::Move>) -> Result<(), Error> {
    if position.is_chance() {
        return Err(refusal("it has dice"));
    }
    moves.clear();
    position.moves(moves);
    if moves.is_empty() {
        return Err(refusal("a position has neither an outcome nor a move"));
    }
    Ok(())
}

pub(super) fn refusal(reason: &str) -> Error {
    Error::Setting(format!("retrograde analysis cannot solve this game, as {reason}"))
}

/// Keeps an analysis within its limits, and reports on it.
struct Watch<'a> {
    analysis: &'a Retrograde,
    budget: Budget<'a>,
    report: &'a mut dyn FnMut(Progress),
    progress: Progress,
    /// The moves until the next look.
    granted: u64,
}

impl<'a> Watch<'a> {
    fn new(analysis: &'a Retrograde, report: &'a mut dyn FnMut(Progress)) -> Self {
        // The limit on nodes is one on positions here, and the budget counts moves.
        let budget = Budget::new(&analysis.limits).with_nodes(u64::MAX);
        let progress = Progress { listed: 0, decided: 0, merges_images: false };
        Self { analysis, budget, report, progress, granted: 0 }
    }

    #[inline]
    fn count_move(&mut self, graph: &Graph, waiting_bytes: usize) -> Result<(), Error> {
        if self.granted == 0 {
            self.look(graph, waiting_bytes)?;
        }
        self.granted -= 1;
        Ok(())
    }

    fn look(&mut self, graph: &Graph, waiting_bytes: usize) -> Result<(), Error> {
        if graph.bytes(waiting_bytes) > self.analysis.bytes {
            return Err(self.too_large(graph.len()));
        }
        self.progress.listed = graph.len();
        self.go_on()
    }

    fn go_on(&mut self) -> Result<(), Error> {
        (self.report)(self.progress);
        let listed = self.progress.listed;
        let has_nodes = self.analysis.limits.nodes.is_none_or(|most| listed as u64 <= most);
        let granted = self.budget.poll(MOVES_BETWEEN_LOOKS).ok().filter(|_| has_nodes);
        self.granted = granted.ok_or_else(|| {
            Error::Setting(format!(
                "retrograde analysis was stopped after {listed} positions, and solves nothing until it has all"
            ))
        })?;
        Ok(())
    }

    fn too_large(&self, positions: usize) -> Error {
        let mib = self.analysis.bytes as f64 / f64::from(1 << 20);
        Error::Resources(format!(
            "this is too large for retrograde analysis: more than {positions} positions can be reached, which do \
             not fit into {mib} MiB. Start later in the game, or allow more memory"
        ))
    }
}
