//! Programs as users write them. They only have to compile, in this release and in every later one:
//! add to them, and never edit them to fit a change.

#![allow(dead_code, clippy::type_complexity)]

use std::error::Error as StdError;
use std::time::Duration;

use plyward::lab::{self, Comparison};
use plyward::observe::{Arrival, Departure, Observer, Shortcut};
use plyward::order::{self, Candidates, Feedback, Iteration, Node};
use plyward::*;

/// Only the required items, with moves that are neither `Copy` nor `Send` nor `Hash`.
#[derive(Clone)]
struct Minimal;

impl Position for Minimal {
    type Move = std::rc::Rc<Step>;
    type Undo = Self;
    fn turn(&self) -> Player {
        Player::First
    }
    fn outcome(&self) -> Option<Outcome> {
        Some(Outcome::Draw)
    }
    fn moves(&self, _: &mut MoveList<Self::Move>) {}
    fn make(&mut self, _: &Self::Move) -> Self {
        Self
    }
    fn unmake(&mut self, _: &Self::Move, _: Self) {}
}

#[derive(Debug, PartialEq, Eq)]
struct Step(u32);

fn a_closure_that_borrows_and_is_not_send(
    weights: &std::cell::RefCell<f64>,
) -> Result<(), Box<dyn StdError + Send + Sync>> {
    check::game(&Minimal, |_: &Minimal| *weights.borrow())?;
    let mut searcher = Searcher::new(|_: &Minimal| *weights.borrow())
        .orderer((order::PvFirst::new(), order::Killers::new()));
    let Report { value, best_move, pv, .. } =
        searcher.search(&mut Minimal, &Limits::new().depth(3))?;
    let _ = (best_move, pv);
    match value {
        Some(Value::Win(_) | Value::Score(_) | Value::Loss(_)) | None => Ok(()),
    }
}

/// A searcher can be named, kept in a struct, and handed to another thread.
struct Bot<P: Keyed> {
    searcher: Searcher<P, Box<dyn Evaluator<P, Score = i16>>, Box<dyn MoveOrderer<P>>, WithTable>,
}

fn on_another_thread(
    mut searcher: Searcher<games::kalah::Kalah, games::kalah::Stores>,
) -> StopHandle {
    let handle = StopHandle::new();
    let limits = Limits::new().nodes(1).time(Duration::from_secs(1)).stop_on(&handle);
    std::thread::spawn(move || {
        searcher.search_with(&mut games::kalah::Kalah::new(), &limits, |it| assert!(it.depth > 0))
    });
    handle
}

fn the_traits_are_dyn_compatible<P: Position>(
    _: &dyn Position<Move = u8, Undo = ()>,
    _: &dyn Keyed<Move = u8, Undo = ()>,
    _: &dyn Observer<P, f32>,
) {
}

fn generic_over_searchers<P: Position, E: Evaluator<P>, O: MoveOrderer<P>, T: TableUse<P>>(
    searcher: &mut Searcher<P, E, O, T>,
    position: &mut P,
) -> Result<Option<P::Move>, Error> {
    searcher.clear();
    searcher.observe(position, &Limits::new(), &mut Everything)?;
    searcher.solve_weakly(position, &Limits::new())?;
    Ok(searcher.solve(position, &Limits::new())?.best_move)
}

fn an_engine<P: Keyed + IndexedMoves + NullMove + Clone + Send + 'static>()
-> Result<impl Sized, Error> {
    let parts = || {
        (
            Everything,
            (order::TableMove::new(), order::History::new(), order::Countermove::new(), Everything),
        )
    };
    let settings = Settings::new()
        .algorithm(Algorithm::Pvs)
        .aspiration(25.0)
        .multi_pv(2)
        .depth_step(2)
        .table_from_depth(1);
    Ok(Searcher::<P, _>::new(Everything)
        .orderer(parts().1)
        .settings(settings)
        .null_move()
        .table(1 << 20)?
        .threads(2, parts))
}

fn a_comparison<P: Position + Clone + Sync>(start: &P) -> Result<f64, lab::Error> {
    let comparison = Comparison::new(Limits::new().depth(2))
        .contender("mine", || Ok(Searcher::new(Everything).orderer(Everything)));
    let summary =
        comparison.perfect_baseline(|| Everything).run(&lab::openings(start, 10, 2, 1))?;
    Ok(summary.standings[0].ratio_to_first.map_or(0.0, |ratio| ratio.value))
}

/// Overrides every optional method.
struct Everything;

impl<P: Position> Evaluator<P> for Everything {
    type Score = i32;
    fn evaluate(&mut self, _: &P) -> i32 {
        0
    }
    fn terminal(&mut self, _: &P, _: Outcome) -> Value<i32> {
        Value::Score(0)
    }
    fn bounds(&mut self, _: &P) -> Bounds<i32> {
        Bounds::between(Value::Loss(2), Value::Win(1)).ends_within(9)
    }
    fn relevant_moves(&mut self, position: &P, out: &mut MoveList<P::Move>) {
        position.moves(out);
    }
    fn horizon(&mut self, _: &P) -> Horizon {
        Horizon::StandPat
    }
    fn noisy_moves(&mut self, _: &P, _: &mut MoveList<P::Move>) {}
    fn set_root(&mut self, _: &P) {}
    fn push(&mut self, _: &P, _: &P::Move) {}
    fn pop(&mut self, _: &P, _: &P::Move) {}
}

impl<P: Position> MoveOrderer<P> for Everything {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        moves.rank_by(|_, _| 0.5);
        moves.rank_by_child(|child| child.outcome().is_some());
        moves.rank_by_evaluation();
        moves.rank_by_true_value();
        moves.reverse();
        if let Some(mv) = moves.node().table_move().cloned() {
            moves.promote(&mv);
        }
    }
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let _ = (node.position(), node.path(), node.ply(), node.depth());
        let _ = (
            result.best(),
            result.bound(),
            result.cutoff(),
            result.searched().len(),
            result.pruned().len(),
        );
    }
    fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
        let _ = (iteration.depth(), iteration.pv());
    }
    fn search_start(&mut self, _: &P) {}
    fn trial_start(&mut self, _: u64) {}
    fn clear(&mut self) {}
}

impl<P: Position, S: Score> Observer<P, S> for Everything {
    fn enter(&mut self, _: &P, arrival: &Arrival<'_, P::Move, S>) {
        let _ = (arrival.last_move(), arrival.depth(), arrival.alpha(), arrival.beta());
    }
    fn shortcut(&mut self, _: &P, _: Shortcut) {}
    fn moves_done(&mut self, _: &P, _: &Feedback<'_, P::Move>) {}
    fn leave(&mut self, _: &P, departure: &Departure<S>) {
        let _ = departure.result();
    }
}
