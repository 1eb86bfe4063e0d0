//! What the traits must not ask of a user's types. These only have to compile.

#![allow(dead_code)]

use std::error::Error as StdError;
use std::time::Duration;

use plyward::observe::Observer;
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

#[derive(Debug, PartialEq, Eq, Hash)]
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
