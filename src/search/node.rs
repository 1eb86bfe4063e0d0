//! One node of negamax alpha-beta, step by step, and its move loop.
//!
//! A search with the *window* (α, β) returns a fail-soft value `v`. If `v ≤ α` it *fails low*, and the
//! true value is at most `v`. If `v ≥ β` it *fails high*, and the true value is at least `v`.
//! Otherwise `v` is exact. Values are integers, with wins above all scores, so a null window is one
//! wide. Each value comes with its *certainty*: proven by the rules, or estimated. A search that must
//! stop returns `Err(Halted)` all the way up.
//!
//! The *worker* is one thread's evaluator, orderer, table and counts. The *stack* has a frame of
//! buffers for each ply, from the node's own on. An exact value leaves its line in that frame.

use super::listing;
use super::past::PathUse;
use super::picker::MovePicker;
use super::probe::Probe;
use super::quiescence;
use super::scored::{Best, Certainty, Halted, Scored, Searched};
use super::selective::{Depths, Selector};
use super::worker::{Frame, Stack, Types, Worker, split_frame};
use crate::eval::{Bounds, Evaluator};
use crate::game::{Player, Position};
use crate::observe::{Fact, Shortcut};
use crate::rank::{Span, Window};
use crate::score::Bound;

/// Where a node stands, and how it is to be searched.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The plies from the root.
    pub ply: u16,
    /// The plies that are left to search.
    pub depth: u16,
    /// The player whose nodes, here or below, are expected cut nodes. The other's are all nodes. `None` at
    /// a PV node. Only orderers and policies use this.
    pub cut_node_player: Option<Player>,
    pub steps: Steps,
}

/// A part of the search that a node may have or lack.
#[derive(Clone, Copy)]
pub(super) enum Step {
    // The following steps hold for a whole search, so a child has them from its parent.
    /// No move is pruned.
    Minimax,
    /// A value that only equals β causes no cutoff. The windows are one wider at each end for that.
    Strict,
    /// The table's move is searched before the others are listed.
    Stages,
    /// There is a selective policy.
    HasPolicy,
    /// Each position is looked up in an endgame table.
    Endings,
    /// An observer is shown what happens.
    Observer,
    /// The node's work is in no count, and goes without the search's orderer.
    Uncounted,
    // The steps from `TableAndOrderer` on are chosen for each node.
    /// The table is probed and the moves are ordered, as they are unless the game is nearly over.
    TableAndOrderer,
    /// The node may have any depth. Without this step, its depth is the constant 1.
    AnyDepth,
    /// Principal variation search: each move after the first is tried with a null window.
    Scouting,
    /// The selective policy is asked, as it is unless every line is searched to the end of the game.
    AsksPolicy,
    /// Lalphabeta: the root's last move gets a null window.
    LastMoveTested,
}

/// A set of [`Step`]s.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Steps(u16);

impl Steps {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn has(self, step: Step) -> bool {
        self.0 & (1 << step as u16) != 0
    }

    #[inline(always)]
    pub const fn with(self, step: Step, is_taken: bool) -> Self {
        Self(self.0 | ((is_taken as u16) << step as u16))
    }

    pub const fn without(self, step: Step) -> Self {
        Self(self.0 & !(1 << step as u16))
    }

    /// The steps that hold for the whole search.
    #[inline(always)]
    pub const fn inherited(self) -> Self {
        Self(self.0 & ((1 << Step::TableAndOrderer as u16) - 1))
    }

    /// Whether the search may do without the table and the orderer near the end of the game.
    #[inline(always)]
    fn allows_endgame_fast_path(self) -> bool {
        !(self.has(Step::Minimax)
            || self.has(Step::Strict)
            || self.has(Step::Stages)
            || self.has(Step::HasPolicy))
    }
}

/// A copy of [`expand`]. Nearly all nodes have one of three sets of steps. The compiler makes a copy
/// for each of those, with no trace of the other steps in it.
pub(super) trait Specialisation {
    const STEPS: Option<Steps>;
}

/// Any node at all: it looks at its steps as it runs. A debug build makes no other copy.
pub(super) struct AnyNode;
struct Interior;
/// A frontier node: one ply above the horizon, as most nodes with moves are.
struct Frontier;
struct NearEnd;

impl Specialisation for AnyNode {
    const STEPS: Option<Steps> = None;
}
impl Specialisation for Interior {
    const STEPS: Option<Steps> =
        Some(Steps::NONE.with(Step::TableAndOrderer, true).with(Step::AnyDepth, true));
}
impl Specialisation for Frontier {
    const STEPS: Option<Steps> = Some(Steps::NONE.with(Step::TableAndOrderer, true));
}
impl Specialisation for NearEnd {
    const STEPS: Option<Steps> = Some(Steps::NONE.with(Step::AnyDepth, true));
}

/// Steps 1 to 4 of a node, which are all that a leaf needs. Most nodes are leaves, so this is
/// inlined into the parent's move loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    last_move: &T::Move,
    window: Window<T::Score>,
    node: Context,
) -> Searched<T::Score> {
    let Context { ply, depth, steps, .. } = node;

    // 1. Count the node, and halt if a limit is reached.
    worker.count_node()?;

    // 2. A finished game has its value. In stages, finding that out may already list the moves.
    let outcome = if steps.has(Step::Stages) && depth > 0 {
        listing::outcome_in_stages(worker, position, &mut stack[0].listing, node)
    } else {
        position.outcome()
    };
    if let Some(result) = worker.ending(position, outcome, node)? {
        return Ok(result);
    }

    // 3. The value is `known` to lie within the bounds of the evaluator and of an endgame table, which
    // may put it outside the window. A selective search adds mate distance pruning, or it
    // could never prove that a win is the quickest.
    let bounds = worker.evaluator.bounds_within(position, Bounds::of_window(window, ply));
    let bounded = worker.with_endings(position, bounds.span(ply), node)?;
    let known = if steps.has(Step::HasPolicy) { bounded.unfinished_at(ply) } else { bounded };
    if let Some(value) = worker.bounds_cutoff(position, known, window, node)? {
        return Ok(Scored::proven(value));
    }

    // 4. At the horizon, evaluate, or follow the noisy moves.
    if depth == 0 {
        return quiescence::search(worker, position, stack, window, known, node);
    }

    // The moves must be searched. Choose the node's steps, and the copy of `expand` that has them.
    worker.extend_path(stack, ply, last_move); // For orderers to see. A sibling overwrites it.
    let is_near_end = steps.allows_endgame_fast_path() && worker.evaluator.is_near_end(position);
    let scouts = worker.settings.is_pvs && !window.is_null() && !is_near_end;
    let node = Context { depth: bounds.useful_depth(depth), ..node };
    if !cfg!(debug_assertions) && steps == Steps::NONE {
        // With no policy `known` is `bounded`, which for a game without bounds is a constant.
        if is_near_end {
            return expand::<T, NearEnd>(worker, position, stack, window, bounded, node);
        } else if node.depth == 1 {
            return expand::<T, Frontier>(worker, position, stack, window, bounded, node);
        } else if !scouts {
            return expand::<T, Interior>(worker, position, stack, window, bounded, node);
        }
    }
    let steps = steps
        .with(Step::TableAndOrderer, !is_near_end)
        .with(Step::AnyDepth, true)
        .with(Step::Scouting, scouts)
        .with(Step::AsksPolicy, steps.has(Step::HasPolicy) && !bounds.ends_by(depth));
    expand::<T, AnyNode>(worker, position, stack, window, known, Context { steps, ..node })
}

/// Steps 5 to 11, for a node whose value lies in `known` and which has depth left.
#[inline(never)]
fn expand<T: Types, N: Specialisation>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    stack: &mut Stack<T::Move>,
    mut window: Window<T::Score>,
    mut known: Span<T::Score>,
    node: Context,
) -> Searched<T::Score> {
    let steps = N::STEPS.unwrap_or(node.steps);
    let depth = if steps.has(Step::AnyDepth) { node.depth } else { 1 };
    let node = Context { depth, steps, ..node };
    // `listing` is room for the moves and their order.
    let (Frame { listing, pv }, below) = split_frame(stack);

    // 5. List the moves. In stages, the picker puts that off.
    let mut picker = MovePicker::new(worker, position, listing, node)?;

    // 6. Probe the transposition table. A forced move leads straight to its child's entry, and needs none.
    let mut probe = Probe::unused();
    if steps.has(Step::TableAndOrderer) && !picker.is_forced() {
        probe = worker.probe(position, node);
    }
    if steps.has(Step::AsksPolicy) && steps.has(Step::Scouting) {
        // A cutoff here would cut the principal variation short, and a second selective search
        // would not find the same line.
        probe = probe.move_only();
    }
    worker.show_probe(position, &probe, steps);
    known = known.intersect(probe.known);
    if let Some(result) = probe.cutoff(known, window) {
        worker.stats.table_cutoffs += 1;
        worker.show_shortcut(position, Shortcut::Table, steps);
        return Ok(result);
    }
    if !steps.has(Step::Minimax) {
        window = window.within(known, steps.has(Step::Strict));
    }
    worker.show_window(position, window, steps);

    // 7. Prune the whole node, if the policy says so or even a null move fails high. Null moves need
    // no policy. Neither is tried near the end of the game.
    let mut selector = Selector::new(node);
    if steps.has(Step::TableAndOrderer)
        && let Some(result) = selector.prune(worker, position, below, window)?
    {
        return Ok(result.clamped(known));
    }

    // 8. Order the moves. In stages, the picker does so once the table's move has failed.
    picker.start(worker, position, below, window, &probe, None, node)?;
    if picker.is_forced() {
        probe.forgo_entry(); // In stages, that a move is forced is known only now.
    }

    // 9. Search the moves. With several threads, another may finish this very node first. The loop is
    // then halted, and that thread's result stands, without a line.
    let mut best = Best::none(pv);
    let searched = search_moves::<T, N>(
        worker,
        position,
        below,
        &mut picker,
        &mut selector,
        window,
        &mut best,
        node,
    );
    if let Some(result) = picker.finished_elsewhere(worker) {
        best.pv.clear();
        return Ok(result.resting_on(probe.certainty).clamped(known));
    }
    searched?;

    // 10. Tell the orderer how that went.
    picker.report(worker, position, &best, node);

    // 11. Return the result, clamped to what was known, and store it if the node has an entry.
    Ok(worker.store(position, &probe, known, &best, &picker, node))
}

/// The move loop, which keeps `best` up to date. The first of equally good moves is kept.
#[cfg_attr(not(debug_assertions), inline(always))]
#[expect(clippy::too_many_arguments)]
pub(super) fn search_moves<T: Types, N: Specialisation>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    picker: &mut MovePicker<'_, T>,
    selector: &mut Selector<T::Score>,
    window: Window<T::Score>,
    best: &mut Best<'_, T::Move, T::Score>,
    node: Context,
) -> Result<(), Halted> {
    let steps = node.steps;
    debug_assert!(node.depth > 0 && window.alpha < window.beta, "{}, {window:?}", node.depth);
    // What is left of the window as α rises.
    let mut open = window;
    while let Some(mv) = picker.next(worker, position, below, node)? {
        let is_first = picker.picked() == 1;
        let alpha_has_risen = open != window;
        if steps.has(Step::LastMoveTested) && picker.is_last() && alpha_has_risen {
            open.beta = open.alpha.next();
            worker.show_window(position, open, steps);
        }
        // In a game with repetitions, `path_use` notes which earlier positions a result rests on. A
        // cutoff rests on its own move alone, so the siblings' notes are set aside, and joined in
        // again only if there is none.
        let siblings = if is_first { PathUse::NONE } else { worker.path_use.set_aside(position) };

        // Every move but the first is expected to be refuted, so the opponent gets a cut node.
        let cut_node_player =
            if is_first { node.cut_node_player } else { Some(position.turn().other()) };
        let child = node.child(node.depth - 1, cut_node_player);
        let result = if const { N::STEPS.is_some() } {
            search_child_inline(worker, position, below, mv, open, child)?
        } else if let Some(Depths { full, reduction }) =
            selector.depths(worker, position, picker, best.value, open)?
        {
            // Minimax gives every move the whole window, however α has risen.
            let asked = if steps.has(Step::Minimax) { window } else { open };
            let tests = Tests { reduction, scouts: steps.has(Step::Scouting) && !is_first };
            test_and_search(
                worker,
                position,
                below,
                mv,
                asked,
                Context { depth: full, ..child },
                tests,
            )?
        } else {
            // The policy skips this move.
            worker.path_use.join(position, siblings);
            continue;
        };

        let value = result.value;
        best.certainty = best.certainty.and(result.certainty);
        if value > best.value {
            best.value = value;
            best.picked_before = picker.picked() - 1;
            if value >= open.beta {
                worker.stats.count_cutoff(best.picked_before);
                best.cut_off(); // Fail high: the value is now a lower bound.
                break;
            }
            if value > open.alpha {
                // Under strict pruning, a later move that only ties must still lie in the window.
                open.alpha = if steps.has(Step::Strict) { value.previous() } else { value };
                let raises_alpha = !steps.has(Step::Minimax);
                worker.show(position, Fact::NewBest { value, raises_alpha }, steps);
                best.take_line(mv, &mut below[0].pv); // The value is now exact.
            }
        }
        worker.path_use.join(position, siblings);
    }
    if steps.has(Step::AsksPolicy) {
        // If moves were skipped, the value is an estimate, and no less than they would have kept.
        selector.allow_for_skipped(best, window);
    }
    best.certainty = best.certainty.one_ply_up();
    if worker.settings.fail_hard {
        best.value = window.clamp(best.value);
    }
    debug_assert!(steps.has(Step::LastMoveTested) || best.bound == window.bound_of(best.value));
    Ok(())
}

/// The cheap searches that a move must pass before it gets the whole window.
#[derive(Clone, Copy)]
struct Tests {
    /// The late move reduction: if not 0, the move is first searched this much less deeply.
    reduction: u16,
    /// Whether the move is then searched with a null window at full depth.
    scouts: bool,
}

/// Searches a move after its `tests`. If a test fails low, that is the result.
#[cfg_attr(not(debug_assertions), inline(always))]
fn test_and_search<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    window: Window<T::Score>,
    mut child: Context,
    tests: Tests,
) -> Searched<T::Score> {
    let null_window = Window::null_at(window.alpha.next());
    let mut certainty = Certainty::PROVEN;
    if tests.reduction > 0 {
        worker.stats.reductions += 1;
        let reduced = Context { depth: child.depth - tests.reduction, ..child };
        let test = search_child(worker, position, below, mv, null_window, reduced)?;
        if test.value <= window.alpha {
            return Ok(test);
        }
        worker.stats.re_searches += 1;
        child.cut_node_player = Some(position.turn());
    }
    if tests.scouts && worker.table.scouts_at(child.depth) {
        let test = search_child(worker, position, below, mv, null_window, child)?;
        if window.bound_of(test.value) != Bound::Exact {
            return Ok(test);
        }
        worker.stats.re_searches += 1;
        // The child was expected to be a cut node, and is now a PV node.
        child.cut_node_player = None;
        certainty = test.certainty;
    }
    Ok(search_child(worker, position, below, mv, window, child)?.resting_on(certainty))
}

/// Makes a move, searches the child, and takes the move back. Negamax: the window and the value are
/// negated on the way, unless the same player moves again.
#[cfg_attr(not(debug_assertions), inline(always))]
fn search_child_inline<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    window: Window<T::Score>,
    child: Context,
) -> Searched<T::Score> {
    below[0].pv.clear();
    worker.after_move(
        position,
        mv,
        window,
        child,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |worker, position, mv, window| search(worker, position, below, mv, window, child),
    )
}

/// [`search_child_inline`] for all callers but the three specialised loops. The compiler then sees
/// every call of `expand` in this file, and drops the arguments that a game leaves constant.
#[inline(never)]
pub(super) fn search_child<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    mv: &T::Move,
    window: Window<T::Score>,
    child: Context,
) -> Searched<T::Score> {
    search_child_inline(worker, position, below, mv, window, child)
}

/// Searches a node that is being expanded once more, for a policy that wants a shallow result. No
/// observer is shown that.
pub(super) fn search_again<T: Types>(
    worker: &mut Worker<'_, T>,
    position: &mut T::Position,
    below: &mut Stack<T::Move>,
    window: Window<T::Score>,
    node: Context,
) -> Searched<T::Score> {
    worker.count_node()?;
    let known = worker.evaluator.bounds(position).span(node.ply).unfinished_at(node.ply);
    if let Some(value) = known.settles(window) {
        return Ok(Scored::proven(value));
    }
    below[0].listing.forget_moves();
    let steps = node.steps.without(Step::Observer).without(Step::Scouting);
    expand::<T, AnyNode>(worker, position, below, window, known, Context { steps, ..node })
}

impl Context {
    /// The context of a child, which chooses its own further steps once it is entered.
    #[inline(always)]
    pub fn child(self, depth: u16, cut_node_player: Option<Player>) -> Self {
        Self { ply: self.ply + 1, depth, cut_node_player, steps: self.steps.inherited() }
    }
}
