//! An ordinary game as `minimax` sees it.

use std::marker::PhantomData;

use minimax::{IterativeOptions, Winner};
use plyward::{Outcome, key_of};

use super::Ordinary;
use crate::peer_options::winner;

/// The peer's players strictly alternate, so between two moves of one player the other passes.
#[derive(Clone)]
pub struct State<P> {
    pub position: P,
    /// One bit for each ply, the latest lowest: whether its player had to pass.
    passes: u64,
}

impl<P: Ordinary> State<P> {
    pub fn new(position: P) -> Self {
        Self { position, passes: 0 }
    }

    fn must_pass(&self) -> bool {
        P::HAS_EXTRA_TURNS && self.passes & 1 == 1
    }
}

pub struct Peer<P>(PhantomData<P>);

impl<P> Default for Peer<P> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<P: Ordinary> Peer<P> {
    /// Extending single moves keeps a pass from using up depth. The peer files such a node one ply
    /// too deep, so with a step of 1 it would take the last iteration's value for this one's.
    pub fn required() -> IterativeOptions {
        let options = IterativeOptions::new();
        if P::HAS_EXTRA_TURNS {
            options.with_singular_extension().with_double_step_increment()
        } else {
            options
        }
    }
}

impl<P: Ordinary> minimax::Game for Peer<P> {
    type S = State<P>;
    type M = P::Plain;

    fn generate_moves(state: &State<P>, moves: &mut Vec<P::Plain>) -> Option<Winner> {
        let winner = Self::get_winner(state);
        match winner {
            Some(_) => {}
            None if state.must_pass() => moves.push(P::Plain::default()),
            None => state.position.each_move(|mv| moves.push(mv)),
        }
        winner
    }
    fn apply(state: &mut State<P>, mv: P::Plain) -> Option<State<P>> {
        if !P::HAS_EXTRA_TURNS {
            return state.position.apply(mv).map(State::new);
        }
        let (mover, is_pass) = (state.position.turn(), state.must_pass());
        if !is_pass {
            state.position.apply(mv);
        }
        state.passes = state.passes << 1 | u64::from(!is_pass && state.position.turn() == mover);
        None
    }
    fn undo(state: &mut State<P>, mv: P::Plain) {
        state.passes >>= 1;
        if !state.must_pass() {
            state.position.undo(mv);
        }
    }
    fn get_winner(state: &State<P>) -> Option<Winner> {
        let outcome = state.position.outcome()?;
        Some(winner(if state.must_pass() {
            Outcome::from_points(Outcome::Draw, outcome)
        } else {
            outcome
        }))
    }
    fn zobrist_hash(state: &State<P>) -> u64 {
        let key = key_of(&state.position);
        if state.must_pass() { !key } else { key }
    }
    /// The peer fills its table of countermoves with this, and otherwise goes without one.
    fn null_move(_: &State<P>) -> Option<P::Plain> {
        Some(P::Plain::default())
    }
    fn table_index(mv: P::Plain) -> u16 {
        P::index(mv) as u16
    }
    fn max_table_index() -> u16 {
        (P::INDICES - 1) as u16
    }
}

impl<P: Ordinary> minimax::Evaluator for Peer<P> {
    type G = Self;

    fn evaluate(&self, state: &State<P>) -> i16 {
        let score = state.position.evaluate() as i16;
        if state.must_pass() { -score } else { score }
    }
}
