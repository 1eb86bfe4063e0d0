//! Runs one game: the turns, the dice and the clocks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::contest::Match;
use super::record::{Effort, Ending, GameRecord, side_in};
use crate::chance::Roll;
use crate::engine::workers::derived_seed;
use crate::error::Error;
use crate::game::{Outcome, Player, Position, legal_moves, outcome_on_time};

/// A game that is to be played.
#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub pairing: usize,
    /// The places of the pairing's first and second contender.
    pub contenders: [usize; 2],
    pub number: u64,
}

impl<P: Position + Clone + Sync> Match<'_, P> {
    /// Plays from `position`, which `text` names unless it is empty. `None` if a stop was requested.
    pub(super) fn play(
        &self,
        fixture: Fixture,
        [text, history]: &[String; 2],
        mut position: P,
    ) -> Result<Option<GameRecord>, Error> {
        let Fixture { pairing, contenders, number } = fixture;
        let contenders = contenders.map(|place| &self.contenders[place]);
        // Which of the pairing's two contenders a player is.
        let seat = |player: Player| usize::from(player != side_in(number));
        let trial = derived_seed(self.seed, &[number]);
        let [first, second] =
            contenders.map(|it| (it.build)(trial).map_err(Error::of_contender(&it.name)));
        if self.is_stopped() {
            return Ok(None);
        }
        let mut engines = [first?, second?];
        let mut limits = contenders.map(|contender| contender.limits.clone());
        // Each player has dice of its own, so that its nth roll is the same in both games of a pair.
        let mut dice = [0, 1].map(|player| {
            Xoshiro256PlusPlus::seed_from_u64(derived_seed(self.seed, &[number / 2, player]))
        });
        let mut moves: Vec<String> = Vec::new();
        let (mut rolls, mut forfeit) = (0, String::new());
        let mut effort = [Effort::default(); 2];

        let (outcome, ending) = loop {
            let player = position.turn();
            let fault = |reason: String| self.fault(fixture, text, &moves, reason);
            match position.outcome() {
                Some(_) if moves.is_empty() => {
                    return Err(fault("the game is already over".into()));
                }
                Some(outcome) => break (outcome, Ending::Rules),
                None if moves.len() >= self.max_plies => break (Outcome::Draw, Ending::MaxPlies),
                None => {}
            }
            let mv = if position.is_chance() {
                rolls += 1;
                let roll = Roll::of(&position).map_err(|error| fault(error.to_string()))?;
                roll.draw(dice[player.index()].next_u64()).clone()
            } else {
                let seat = seat(player);
                let blame = |reason: &str| {
                    fault(format!("contender {} failed: {reason}", contenders[seat].name))
                };
                limits[seat].opponents_clock = limits[1 - seat].game_clock;
                let stopwatch = limits[seat].start_stopwatch();
                // The engine gets a copy, so that no fault of its own can change the game.
                let answer = engines[seat](&mut position.clone(), &limits[seat], history, &moves);
                let time = stopwatch.elapsed();
                let (mv, work) = match answer {
                    _ if self.is_stopped() => return Ok(None),
                    Err(Error::Forfeit(fault)) => {
                        forfeit = fault;
                        break (Outcome::Loss, Ending::Forfeit);
                    }
                    answer => answer.map_err(|error| blame(&error.to_string()))?,
                };
                effort[seat] += Effort { time, ..work };
                if let Some(clock) = &mut limits[seat].game_clock {
                    let Some(left) = clock.after_move(time) else {
                        break (outcome_on_time(&position), Ending::Time);
                    };
                    *clock = left;
                }
                let mv = mv.ok_or_else(|| blame("it gave no move, though the game goes on"))?;
                if !legal_moves(&position).contains(&mv) {
                    return Err(blame(&format!("its move {mv:?} is not legal")));
                }
                mv
            };
            position.make(&mv);
            moves.push(format!("{mv:?}"));
        };
        let outcome = match (outcome, seat(position.turn())) {
            (Outcome::Win, 1) => Outcome::Loss,
            (Outcome::Loss, 1) => Outcome::Win,
            (outcome, _) => outcome,
        };
        let (position, fault) = (text.into(), forfeit);
        Ok(Some(GameRecord {
            pairing,
            number,
            moves,
            rolls,
            outcome,
            ending,
            fault,
            effort,
            position,
        }))
    }

    fn fault(&self, fixture: Fixture, opening: &str, moves: &[String], reason: String) -> Error {
        let [first, second] = fixture.contenders.map(|place| &self.contenders[place].name);
        let game = fixture.number;
        let mut place = format!("{first} against {second}, from opening {}", game / 2);
        if !opening.is_empty() {
            place += &format!(" ({opening})");
        }
        if !moves.is_empty() {
            place += &format!(" and the moves {}", moves.join(" "));
        }
        Error::Game { game, place, reason }
    }
}
