//! One node of expectiminimax: a leaf, a player's choice, or a roll.
//!
//! A search with the window (α, β) returns an interval that holds the node's value. The interval is
//! a single number, or fails low, wholly at or below α, or fails high, wholly at or above β. Only a
//! probe may return less. The node leaves its best line with the worker.

use super::engine::ChancePruning;
use super::interval::{Interval, Known, Window, rank};
use super::ordering::{self, Choice};
use super::worker::{Frame, Probed, Worker};
use crate::engine::Halt;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon};
use crate::game::Position;
use crate::limits::MAX_PLY;
use crate::observe::{Fact, Shortcut};
use crate::order::Feedback;
use crate::score::Bound;
use crate::table::Entry;

/// How much of a player's choice to search.
#[derive(Clone, Copy, PartialEq)]
enum Task {
    /// Every move, but for one that a probe has already searched.
    Whole(Option<Probed>),
    /// Star2's probe: only the first move, whose value is a lower bound.
    Probe,
}

/// What `mv` is worth to its player, by a search of `depth` plies below it.
pub(super) fn search_move<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    mv: &P::Move,
    depth: u16,
    window: Window,
) -> Result<Known, Halt> {
    resume_move(worker, position, mv, depth, window, None)
}

#[inline]
fn resume_move<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    mv: &P::Move,
    depth: u16,
    window: Window,
    probed: Option<Probed>,
) -> Result<Known, Halt> {
    worker.after_move(position, mv, |worker, position, turn_passed| {
        let window = window.across(turn_passed);
        let found = search(worker, position, depth, window, Task::Whole(probed))?;
        debug_assert!(found.value.settles(window), "{found:?} leaves {window:?} open");
        Ok(found.across(turn_passed))
    })
}

/// Enters a node, and takes any shortcut that it offers.
#[inline]
fn search<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    depth: u16,
    window: Window,
    task: Task,
) -> Result<Known, Halt> {
    worker.visit(position, depth, window, |worker, position| {
        if let Some(outcome) = position.outcome() {
            return worker.evaluate(position, Some(outcome));
        }
        let bounds = Known::proven(worker.bounds(position)?);
        if worker.pruning != ChancePruning::None && bounds.value.settles(window) {
            // At the horizon, bounds of the evaluator's own take the place of its score.
            if depth == 0 && bounds.value != worker.utilities(position) {
                worker.stats.evaluations += 1;
                worker.show(position, || Fact::Evaluated(rank(bounds.value.end(window).0)));
            }
            worker.shortcut(position, Shortcut::Bounds);
            return Ok(bounds);
        }
        if depth > 0 {
            return expand(worker, position, depth, window, bounds, task);
        }
        let is_last = position.is_chance() || worker.path.len() >= MAX_PLY.into();
        let found = match if is_last { Horizon::Quiet } else { worker.evaluator.horizon(position) }
        {
            Horizon::Quiet => worker.evaluate(position, None)?,
            horizon => quiesce(worker, position, window, horizon)?,
        };
        Ok(found.within(bounds))
    })
}

/// A node with depth left, between a look into the table and a store there.
#[inline(never)]
fn expand<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    depth: u16,
    window: Window,
    bounds: Known,
    task: Task,
) -> Result<Known, Halt> {
    let (mut known, mut table_move, mut slot) = (bounds, None, None);
    if let Some(view) = &worker.table {
        let (table, hash) = *slot.insert((view.table, view.hash(position)));
        worker.stats.table_probes += 1;
        if let Some(entry) = table.probe(hash) {
            worker.stats.table_hits += 1;
            table_move = entry.best;
            let stored = view.read(&entry, depth, worker.utilities(position));
            known = stored.map_or(bounds, |stored| stored.within(bounds));
            worker.show(position, || {
                Fact::TableHit(stored.map_or(Interval::ALL, |it| it.value).span())
            });
        }
        // A probe would only find another lower bound.
        let is_probed = task == Task::Probe && known.value.low > bounds.value.low;
        if is_probed || (known != bounds && known.value.settles(window)) {
            worker.stats.table_cutoffs += 1;
            worker.shortcut(position, Shortcut::Table);
            return Ok(known);
        }
    }
    let nodes_before = worker.stats.nodes;
    let open = narrowed(worker.pruning, window, known.value);
    if !position.is_chance() || known.value != worker.utilities(position) {
        worker.show(position, || Fact::Window(open.ranked()));
    }
    let (found, best) = worker.with_frame(|worker, frame| {
        if position.is_chance() {
            return Ok((roll(worker, position, frame, depth, open)?, None));
        }
        list_moves(worker, position, frame)?;
        let choice = Choice { depth, window: open, table_move };
        let first = if let Task::Whole(Some((first, _))) = task { Some(first) } else { None };
        ordering::order(worker, position, frame, choice, first)?;
        choose(worker, position, frame, choice, task)
    })?;
    let found = found.within(bounds).within(known);
    if let Some((table, hash)) = slot.filter(|_| found.value != known.value) {
        let ((value, bound), best) = (found.value.end(window), best.or(table_move));
        let entry = Entry { value: rank(value), bound, depth, proven: found.proven, best };
        table.store(hash, &entry, worker.stats.nodes - nodes_before);
    }
    Ok(found)
}

/// The part of `window` that is still in question, if the search prunes at all.
#[inline]
pub(super) fn narrowed(pruning: ChancePruning, window: Window, known: Interval) -> Window {
    if pruning == ChancePruning::None || known.is_exact() {
        Window::FULL
    } else {
        Window { alpha: known.clamp(window.alpha), beta: known.clamp(window.beta) }
    }
}

pub(super) fn list_moves<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &P,
    frame: &mut Frame<P::Move>,
) -> Result<(), Halt> {
    frame.moves.clear();
    match worker.pruning {
        ChancePruning::None => position.moves(&mut frame.moves),
        _ => worker.evaluator.relevant_moves(position, &mut frame.moves),
    }
    if frame.moves.is_empty() { Err(Error::NoMoves { path: Vec::new() }.into()) } else { Ok(()) }
}

/// Alpha-beta's loop over the frame's moves. Returns the best move's place too, unless all that it
/// found is an upper bound.
fn choose<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    Frame { moves, order, line, .. }: &mut Frame<P::Move>,
    choice: Choice,
    task: Task,
) -> Result<(Known, Option<usize>), Halt> {
    let Choice { depth, window, .. } = choice;
    // `all` is what the moves so far are worth together, and `best` has the highest lower bound.
    let mut all = Known::proven(Interval::exactly(f64::NEG_INFINITY));
    let (mut best, mut searched) = (0, 0);
    while searched < moves.len() && all.value.low < window.beta {
        let index = order.index(searched);
        let asked = narrowed(worker.pruning, window, Interval::at_least(all.value.low));
        let found = match task {
            Task::Whole(Some((first, found))) if first == index && found.value.settles(asked) => {
                worker.line.clear();
                found
            }
            _ => search_move(worker, position, &moves[index], depth.saturating_sub(1), asked)?,
        };
        worker.stats.quiescence_nodes += u64::from(depth == 0);
        searched += 1;
        if found.value.low > all.value.low {
            (best, all.value.low) = (index, found.value.low);
            worker.extend_line(line, &moves[index], found.value.is_exact());
            if window.alpha < all.value.low && all.value.low < window.beta {
                worker.show_best(position, all.value.low);
            }
        }
        all.value.high = all.value.high.max(found.value.high);
        all.proven &= found.proven;
        let at_least = Known { value: Interval::at_least(found.value.low), ..found };
        if task == Task::Probe {
            worker.probed = Some((index, found));
        }
        if found.value.low >= window.beta {
            all = at_least;
        } else if task == Task::Probe && searched < moves.len() {
            worker.shortcut(position, Shortcut::Probe);
            return Ok((at_least, Some(index)));
        }
    }
    let bound = match all.value.low {
        low if low >= window.beta => Bound::Lower,
        low if low > window.alpha => Bound::Exact,
        _ => Bound::Upper,
    };
    if bound == Bound::Lower && depth > 0 {
        worker.stats.count_cutoff(searched - 1);
    }
    ordering::report(worker, position, choice, &Feedback { moves, order, searched, best, bound });
    let has_best = bound != Bound::Upper || all.value.is_exact();
    if !has_best {
        line.clear();
    }
    Ok((all, has_best.then_some(best)))
}

/// Star2: probes the frame's outcomes, and tells whether that puts their mean outside `window`.
fn probe_outcomes<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    Frame { roll, average, probed, line, .. }: &mut Frame<P::Move>,
    depth: u16,
    window: Window,
) -> Result<bool, Halt> {
    // A probe bounds an outcome from below for the player who moves there, and so can cut at β if
    // that is our player, and at α if not.
    let (utilities, likeliest) = (worker.utilities(position), roll.likeliest());
    let may_cut = [window.beta < utilities.high, window.alpha > utilities.low];
    if may_cut == [false; 2] {
        return Ok(false);
    }
    for (place, outcome) in roll.outcomes().iter().enumerate() {
        let asked = average.window_of(place, window);
        let found = worker.after_move(position, outcome, |worker, position, turn_passed| {
            let is_roll = position.outcome().is_none() && position.is_chance();
            if is_roll || !may_cut[usize::from(turn_passed)] {
                return Ok(None);
            }
            let asked = Window { beta: asked.across(turn_passed).beta, ..Window::FULL };
            let found = search(worker, position, depth - 1, asked, Task::Probe)?;
            Ok(Some(found.across(turn_passed)))
        })?;
        probed.push(worker.probed.take());
        if place == likeliest && found.is_some() {
            worker.extend_line(line, outcome, true);
        }
        if found.is_some_and(|found| average.learn(place, found, window)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Star1: the mean over a roll's outcomes, as far as `window` needs it. Its line follows the likeliest.
pub(super) fn roll<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    frame: &mut Frame<P::Move>,
    depth: u16,
    window: Window,
) -> Result<Known, Halt> {
    frame.roll.fill(position)?;
    frame.average.start(frame.roll.probabilities(), worker.utilities(position));
    frame.probed.clear();
    let probes = worker.pruning == ChancePruning::Star2 && depth > 1;
    let mut is_cut = probes && probe_outcomes(worker, position, frame, depth, window)?;

    let Frame { roll, average, probed, order, line, .. } = frame;
    let (outcomes, likeliest, mut searched) = (roll.outcomes(), roll.likeliest(), 0);
    while searched < outcomes.len() && !is_cut {
        let (place, first) = (searched, probed.get(searched).copied().flatten());
        let mut asked = average.window_of(place, window);
        while !average.is_exact(place) && !is_cut {
            let found = resume_move(worker, position, &outcomes[place], depth - 1, asked, first)?;
            is_cut = average.learn(place, found, window);
            // A move that the probe searched has its line from there.
            let is_probed =
                matches!((&worker.line[..], &line[..]), ([new], [.., old, _]) if new == old);
            if place == likeliest && !is_probed {
                worker.extend_line(line, &outcomes[place], found.value.is_exact());
            }
            // A bound that does not cut is rounding's doing, and the outcome is searched again.
            worker.stats.re_searches += u64::from(!average.is_exact(place) && !is_cut);
            asked = Window::FULL;
        }
        searched += 1;
    }

    let found = average.result();
    if line.is_empty() || !average.is_exact(likeliest) {
        worker.extend_line(line, &outcomes[likeliest], false);
    }
    if let Some(observer) = &mut worker.observer {
        order.reset();
        let searched = if searched == 0 { probed.len() } else { searched };
        let (moves, bound) = (outcomes, found.value.end(window).1);
        observer.moves_done(position, &Feedback { moves, order, searched, best: likeliest, bound });
    }
    Ok(found)
}

/// Beyond the depth limit, the player to move stands pat or tries a noisy move. A roll ends that.
#[inline(never)]
fn quiesce<P: Position, E: Evaluator<P>>(
    worker: &mut Worker<'_, P, E>,
    position: &mut P,
    window: Window,
    horizon: Horizon,
) -> Result<Known, Halt> {
    let standing = match horizon {
        Horizon::StandPat => Interval::at_least(worker.evaluate(position, None)?.value.low),
        _ => Interval::ALL,
    };
    let value = worker.with_frame(|worker, frame| -> Result<Interval, Halt> {
        if standing.settles(window) {
            worker.shortcut(position, Shortcut::StandPat);
            return Ok(standing);
        }
        frame.moves.clear();
        frame.order.reset();
        worker.evaluator.noisy_moves(position, &mut frame.moves);
        match horizon {
            Horizon::StandPat if frame.moves.is_empty() => Ok(Interval::exactly(standing.low)),
            _ if frame.moves.is_empty() => Err(Error::NoMoves { path: Vec::new() }.into()),
            _ => {
                let window = narrowed(worker.pruning, window, standing);
                worker.show(position, || Fact::Window(window.ranked()));
                let choice = Choice { depth: 0, window, table_move: None };
                let (found, _) = choose(worker, position, frame, choice, Task::Whole(None))?;
                if found.value.high <= standing.low {
                    frame.line.clear();
                }
                Ok(found.value.within(standing))
            }
        }
    })?;
    Ok(Known { value, proven: false })
}
