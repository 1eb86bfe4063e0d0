//! Runs one game: the turns, the dice and the clocks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::board::{Board, Next};
use super::record::{Effort, Ending, GameRecord, side_in};
use crate::engine::{Limits, StopHandle};
use crate::game::{Outcome, Player};
use crate::lab::error::Error;

/// Seats two contenders, given by player, and tells their engines the number of their trial.
type SetUp<'a> =
    Box<dyn Fn([usize; 2], u64) -> Result<Box<dyn Board + 'a>, Error> + Send + Sync + 'a>;

/// A position to play from, without its type.
pub struct Opening<'a> {
    /// As `--position` takes it, or empty.
    pub(super) text: String,
    pub(super) set_up: SetUp<'a>,
}

/// A game that is to be played.
#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub pairing: usize,
    /// The places of the pairing's first and second contender.
    pub contenders: [usize; 2],
    pub number: u64,
}

/// The terms of every game.
#[derive(Debug)]
pub(super) struct Arbiter {
    /// Each contender's name and limits.
    pub contenders: Vec<(String, Limits)>,
    pub seed: u64,
    pub max_plies: usize,
}

/// A seed for each use of the match's seed. Nearby seeds and numbers give unrelated results.
pub fn derived_seed(seed: u64, uses: &[u64]) -> u64 {
    let mixed = |seed: u64| Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    uses.iter().fold(mixed(seed), |seed, number| mixed(seed ^ number))
}

impl Arbiter {
    pub fn is_stopped(&self) -> bool {
        let mut handles = self.contenders.iter().filter_map(|(_, limits)| limits.stop.as_ref());
        handles.any(StopHandle::is_stopped)
    }

    /// `None` if a stop was requested.
    pub fn play(
        &self,
        fixture: Fixture,
        opening: &Opening<'_>,
    ) -> Result<Option<GameRecord>, Error> {
        let Fixture { pairing, contenders, number } = fixture;
        // Which of the pairing's two contenders a player is.
        let seat = |player: Player| usize::from(player != side_in(number));
        let by_player = [Player::First, Player::Second].map(|player| contenders[seat(player)]);
        let mut board = (opening.set_up)(by_player, derived_seed(self.seed, &[number]))?;
        let mut limits = contenders.map(|place| self.contenders[place].1.clone());
        // Each player has dice of its own, so that its nth roll is the same in both games of a pair.
        let mut dice = [0, 1].map(|player| {
            Xoshiro256PlusPlus::seed_from_u64(derived_seed(self.seed, &[number / 2, player]))
        });
        let (mut moves, mut rolls, mut effort) = (Vec::new(), 0, [Effort::default(); 2]);

        let (player, outcome, ending) = loop {
            let (player, next) = board.next();
            let fault = |reason: String| self.fault(fixture, &opening.text, &moves, reason);
            let name = match next {
                Next::End(_) if moves.is_empty() => {
                    return Err(fault("the game is already over".into()));
                }
                Next::End(outcome) => break (player, outcome, Ending::Rules),
                _ if moves.len() >= self.max_plies => {
                    break (player, Outcome::Draw, Ending::MaxPlies);
                }
                Next::Roll => {
                    rolls += 1;
                    board
                        .roll(dice[player.index()].next_u64())
                        .map_err(|it| fault(it.to_string()))?
                }
                Next::Move => {
                    let (mover, limits) =
                        (&self.contenders[by_player[player.index()]].0, &mut limits[seat(player)]);
                    let blame =
                        |reason: String| fault(format!("contender {mover} failed: {reason}"));
                    let stopwatch = limits.start_stopwatch();
                    let (depth, nodes) = board.think(limits).map_err(|it| blame(it.to_string()))?;
                    let time = stopwatch.elapsed();
                    if self.is_stopped() {
                        return Ok(None);
                    }
                    effort[seat(player)] +=
                        Effort { searches: 1, depths: depth.into(), nodes, time };
                    if let Some(clock) = &mut limits.game_clock {
                        let Some(left) = clock.after_move(time) else {
                            break (player, board.outcome_on_time(), Ending::Time);
                        };
                        *clock = left;
                    }
                    board.play().map_err(blame)?
                }
            };
            moves.push(name);
        };
        let outcome = match (outcome, seat(player)) {
            (Outcome::Win, 1) => Outcome::Loss,
            (Outcome::Loss, 1) => Outcome::Win,
            (outcome, _) => outcome,
        };
        let position = opening.text.clone();
        Ok(Some(GameRecord { pairing, number, moves, rolls, outcome, ending, effort, position }))
    }

    fn fault(&self, fixture: Fixture, opening: &str, moves: &[String], reason: String) -> Error {
        let [first, second] = fixture.contenders.map(|place| &self.contenders[place].0);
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
