//! A game under way, with its two engines. All types end here, so the rest is compiled only once.

use crate::chance::Roll;
use crate::engine::{Engine, Limits};
use crate::error::Error;
use crate::game::{Outcome, Player, Position, legal_moves, outcome_on_time};

/// What an engine answered.
pub(super) struct Choice<M> {
    pub mv: Option<M>,
    pub depth: u16,
    pub nodes: u64,
}

/// An engine, whatever its type of score.
pub(super) trait Mover<P: Position> {
    fn choose(&mut self, position: &mut P, limits: &Limits) -> Result<Choice<P::Move>, Error>;
}

impl<P: Position, N: Engine<P>> Mover<P> for N {
    fn choose(&mut self, position: &mut P, limits: &Limits) -> Result<Choice<P::Move>, Error> {
        let report = self.search(position, limits)?;
        Ok(Choice { mv: report.best_move, depth: report.depth, nodes: report.stats.nodes })
    }
}

/// What comes next in a game.
pub(super) enum Next {
    End(Outcome),
    Roll,
    Move,
}

pub(super) trait Board {
    /// What comes next, and for whom.
    fn next(&self) -> (Player, Next);

    /// Plays the outcome that these random bits choose, and returns its name.
    fn roll(&mut self, bits: u64) -> Result<String, Error>;

    /// Asks the mover's engine for its move, and returns the depth and the nodes that it reports.
    fn think(&mut self, limits: &Limits) -> Result<(u16, u64), Error>;

    /// Plays that move and returns its name, or says what is wrong with it.
    fn play(&mut self) -> Result<String, String>;

    /// The mover's result if its time runs out.
    fn outcome_on_time(&self) -> Outcome;
}

pub(super) struct Seated<'a, P: Position> {
    pub position: P,
    /// By player.
    pub engines: [Box<dyn Mover<P> + 'a>; 2],
    pub chosen: Option<P::Move>,
}

impl<P: Position + Clone> Board for Seated<'_, P> {
    fn next(&self) -> (Player, Next) {
        let next = match self.position.outcome() {
            Some(outcome) => Next::End(outcome),
            None if self.position.is_chance() => Next::Roll,
            None => Next::Move,
        };
        (self.position.turn(), next)
    }

    fn roll(&mut self, bits: u64) -> Result<String, Error> {
        let roll = Roll::of(&self.position)?;
        let outcome = roll.draw(bits);
        self.position.make(outcome);
        Ok(format!("{outcome:?}"))
    }

    fn think(&mut self, limits: &Limits) -> Result<(u16, u64), Error> {
        // The engine gets a copy, so that no fault of its own can change the game.
        let engine = &mut self.engines[self.position.turn().index()];
        let Choice { mv, depth, nodes } = engine.choose(&mut self.position.clone(), limits)?;
        self.chosen = mv;
        Ok((depth, nodes))
    }

    fn play(&mut self) -> Result<String, String> {
        let mv = self.chosen.take().ok_or("it gave no move, though the game goes on")?;
        if !legal_moves(&self.position).contains(&mv) {
            return Err(format!("its move {mv:?} is not legal"));
        }
        self.position.make(&mv);
        Ok(format!("{mv:?}"))
    }

    fn outcome_on_time(&self) -> Outcome {
        outcome_on_time(&self.position)
    }
}
