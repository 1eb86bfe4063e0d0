//! Tests whether scores and outcomes are for the player to move, by how well they agree in random games.

use std::fmt::Debug;

use super::{Rule, Violation};
use crate::game::{Outcome, Player};
use crate::score::{Score, Value};

/// How many standard errors below chance the scores must be. With a sound or a useless evaluator,
/// one of the four tests gets there in fewer than 1 check in 10,000.
const THRESHOLD: f64 = 4.1;

/// Scores near the end of each game, by its result. The players are kept apart to catch what is
/// always for the same one.
pub(super) struct Signs<M> {
    /// For the evaluator: the last score that each player had the move on.
    by_scorer: [Samples<M>; 2],
    /// For `outcome`: the game's last score, by the player whose turn it ended on.
    by_ending: [Samples<M>; 2],
}

struct Samples<M> {
    won: Vec<f64>,
    lost: Vec<f64>,
    /// The highest score that was followed by a loss, and the moves that led to it.
    example: Option<(f64, Vec<M>)>,
}

impl<M: Clone + Debug> Signs<M> {
    pub fn new() -> Self {
        let empty = |()| Samples { won: Vec::new(), lost: Vec::new(), example: None };
        Self { by_scorer: [(); 2].map(empty), by_ending: [(); 2].map(empty) }
    }

    /// `seen` holds the mover and the value of each position of a game, the final one too.
    pub fn record<S: Score>(&mut self, seen: &[(Player, Value<S>)], outcome: Outcome, line: &[M]) {
        let Some((&(last_mover, _), unfinished)) = seen.split_last() else { return };
        if outcome == Outcome::Draw {
            return;
        }
        for player in [Player::First, Player::Second] {
            let Some(ply) = unfinished.iter().rposition(|&(mover, _)| mover == player) else {
                continue;
            };
            let Value::Score(score) = unfinished[ply].1 else { continue };
            let score = score.to_f64().unwrap_or(0.0);
            let has_won = (outcome == Outcome::Win) == (player == last_mover);
            self.by_scorer[player.index()].add(score, has_won, &line[..ply]);
            if ply + 1 == unfinished.len() {
                self.by_ending[last_mover.index()].add(score, has_won, &line[..ply]);
            }
        }
    }

    pub fn verdict(&self) -> Result<(), Violation> {
        let groups = [
            "the first player's scores",
            "the second player's scores",
            "in games that ended on the first player's turn, the last scores",
            "in games that ended on the second player's turn, the last scores",
        ];
        for (samples, group) in self.by_scorer.iter().chain(&self.by_ending).zip(groups) {
            if let Some((score, line)) = samples.example.as_ref().filter(|_| samples.is_reversed())
            {
                let detail = format!(
                    "{group} were higher before losing than before winning, such as {score} here; \
                     the evaluator and `outcome` must both be for the player whom `turn` names"
                );
                return Err(Violation::new(Rule::Sign, line, detail));
            }
        }
        Ok(())
    }
}

impl<M: Clone> Samples<M> {
    fn add(&mut self, score: f64, has_won: bool, line: &[M]) {
        if has_won {
            return self.won.push(score);
        }
        self.lost.push(score);
        if self.example.as_ref().is_none_or(|example| score > example.0) {
            self.example = Some((score, line.to_vec()));
        }
    }

    /// A Mann–Whitney test: a won game should usually have had the higher score.
    fn is_reversed(&self) -> bool {
        let Self { won, lost, .. } = self;
        let order = |a: f64, b: f64| f64::from(u8::from(a > b)) - f64::from(u8::from(a < b));
        let lead: f64 = won.iter().flat_map(|&a| lost.iter().map(move |&b| order(a, b))).sum();
        let pairs = (won.len() * lost.len()) as f64;
        let standard_error = (pairs * (won.len() + lost.len() + 1) as f64 / 3.0).sqrt();
        lead < -THRESHOLD * standard_error
    }
}
