//! Tests whether scores are for the player to move, by how they foretell the results of random games.

use std::fmt::Debug;

use super::{Rule, Violation};
use crate::game::{Outcome, Player};
use crate::score::{Score, Value};

/// How many standard errors below chance an evaluator must be. A sound or a useless evaluator
/// gets there in fewer than 1 check in 10,000.
const THRESHOLD: f64 = 4.0;

/// For each player, the last score that it had the move on in each game, by the game's result.
/// The players are kept apart to catch an evaluator that always scores for the same one.
pub(super) struct Signs<M> {
    players: [Samples<M>; 2],
}

struct Samples<M> {
    won: Vec<f64>,
    lost: Vec<f64>,
    /// The highest score that was followed by a loss, and the moves that led to it.
    example: Option<(f64, Vec<M>)>,
}

impl<M: Clone + Debug> Signs<M> {
    pub fn new() -> Self {
        Self {
            players: [(); 2].map(|()| Samples { won: Vec::new(), lost: Vec::new(), example: None }),
        }
    }

    /// `seen` holds the mover and the value of each position of a game, the final one too.
    pub fn record<S: Score>(&mut self, seen: &[(Player, Value<S>)], outcome: Outcome, line: &[M]) {
        let Some((&(last_mover, _), unfinished)) =
            seen.split_last().filter(|_| outcome != Outcome::Draw)
        else {
            return;
        };
        for player in [Player::First, Player::Second] {
            let Some(ply) = unfinished.iter().rposition(|&(mover, _)| mover == player) else {
                continue;
            };
            let Value::Score(score) = unfinished[ply].1.map(|score| score.to_f64().unwrap_or(0.0))
            else {
                continue;
            };
            let samples = &mut self.players[player.index()];
            if (outcome == Outcome::Win) == (player == last_mover) {
                samples.won.push(score);
            } else {
                samples.lost.push(score);
                if samples.example.as_ref().is_none_or(|example| score > example.0) {
                    samples.example = Some((score, line[..ply].to_vec()));
                }
            }
        }
    }

    /// A Mann–Whitney test: a won game should usually have had the higher score.
    pub fn verdict(&self) -> Result<(), Violation> {
        let mut reversed = Vec::new();
        for (samples, player) in self.players.iter().zip(["first", "second"]) {
            let Samples { won, lost, example: Some((score, line)) } = samples else { continue };
            let order = |a: f64, b: f64| f64::from(u8::from(a > b)) - f64::from(u8::from(a < b));
            let lead: f64 = won.iter().flat_map(|&a| lost.iter().map(move |&b| order(a, b))).sum();
            let pairs = (won.len() * lost.len()) as f64;
            let standard_error = (pairs * (won.len() + lost.len() + 1) as f64 / 3.0).sqrt();
            if lead < -THRESHOLD * standard_error {
                reversed.push((player, score, line));
            }
        }
        let Some(&(player, score, line)) = reversed.first() else { return Ok(()) };
        let advice = match reversed.len() {
            1 => "a score must be for the player to move, not always for the same player",
            _ => {
                "either the evaluator or `outcome` is reversed, and both must be for the player to move"
            }
        };
        let detail = format!(
            "the {player} player's scores were higher before losing than before winning, such as {score} here; {advice}"
        );
        Err(Violation::new(Rule::Sign, line, detail))
    }
}
