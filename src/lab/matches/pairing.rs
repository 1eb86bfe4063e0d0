//! The result of two contenders against each other.

use std::fmt;

use super::elo::{Pentanomial, elo_of, finite_elo};
use super::record::{Effort, Ending, GameRecord};
use super::sprt::Sprt;
use crate::game::Outcome;

/// The result of two contenders against each other, from the first contender's point of view. Only whole
/// pairs count: the two games of one opening. `Display` prints a few sentences.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pairing {
    /// The name of the contender that was added earlier.
    pub first: String,
    /// The name of the contender that was added later.
    pub second: String,
    /// The games that the first contender won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that the second contender won.
    pub losses: u64,
    /// How many pairs gave the first contender 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    /// The pairs without dice that repeated an earlier pair, move for move. They count towards the score,
    /// but not towards the confidence interval or the sequential test.
    pub repeated_pairs: u64,
    /// The games lost on time by the first contender, and by the second.
    pub time_losses: [u64; 2],
    /// The games [forfeited](Ending::Forfeit) by the first contender, and by the second.
    pub forfeits: [u64; 2],
    /// The games that were drawn because one side ran out of time and its opponent could not win.
    pub time_draws: u64,
    /// The games that were adjudicated as draws at the limit on plies.
    pub adjudicated: u64,
    /// The work of the first contender, and of the second.
    pub effort: [Effort; 2],
    /// The sequential test, if there is one.
    pub sprt: Option<Sprt>,
    /// Whether the sequential test accepted H1, once it has accepted either hypothesis.
    pub passed: Option<bool>,
}

impl Pairing {
    /// The number of games in whole pairs.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The first contender's share of the points, from 0 to 1. Before any game it is ½.
    pub fn score(&self) -> f64 {
        let lead = self.wins as f64 - self.losses as f64;
        0.5 + lead / (2 * self.games().max(1)) as f64
    }

    /// The first contender's lead in logistic Elo. A clean sweep has no finite estimate, so it counts as if
    /// the loser had scored a quarter of a point.
    pub fn elo(&self) -> f64 {
        finite_elo(self.score(), self.games())
    }

    /// The 95% confidence interval of the first contender's lead in [Elo](Self::elo). After a clean sweep,
    /// one end is infinite.
    pub fn elo_interval(&self) -> (f64, f64) {
        let (low, high) = self.score_interval();
        (elo_of(low), elo_of(high))
    }

    pub(super) fn score_interval(&self) -> (f64, f64) {
        self.pentanomial().map_or((0.0, 1.0), |pairs| pairs.interval())
    }

    /// The first contender's lead in normalized Elo: its score above ½, over the standard deviation of the
    /// pairs' scores, times 400√2 / ln 10. `None` until two pairs have ended differently.
    pub fn normalized_elo(&self) -> Option<f64> {
        self.pentanomial()?.normalized_elo()
    }

    /// The sequential test's log-likelihood ratio, to compare with its [bounds](Sprt::bounds).
    pub fn llr(&self) -> Option<f64> {
        let test = self.sprt?;
        Some(self.pentanomial().map_or(0.0, |pairs| test.log_likelihood_ratio(&pairs)))
    }

    pub(super) fn pentanomial(&self) -> Option<Pentanomial> {
        Pentanomial::new(self.pairs, self.repeated_pairs)
    }

    pub(super) fn add(&mut self, pair: &[GameRecord; 2], is_repeated: bool) {
        self.pairs[pair[0].half_points() + pair[1].half_points()] += 1;
        self.repeated_pairs += u64::from(is_repeated);
        for game in pair {
            match game.outcome {
                Outcome::Win => self.wins += 1,
                Outcome::Draw => self.draws += 1,
                Outcome::Loss => self.losses += 1,
            }
            match game.ending {
                Ending::Rules => {}
                Ending::Time if game.outcome == Outcome::Draw => self.time_draws += 1,
                Ending::Time => self.time_losses[usize::from(game.outcome == Outcome::Win)] += 1,
                Ending::Forfeit => self.forfeits[usize::from(game.outcome == Outcome::Win)] += 1,
                Ending::MaxPlies => self.adjudicated += 1,
            }
            self.effort.iter_mut().zip(game.effort).for_each(|(sum, more)| *sum += more);
        }
    }

    /// The lead with its interval, as in `+52 [+11, +94]`.
    pub(crate) fn elo_text(&self) -> String {
        let signed = |elo: f64| match elo.round() {
            0.0 => "0".into(),
            elo => format!("{elo:+}"),
        };
        let (low, high) = self.elo_interval();
        format!("{} [{}, {}]", signed(self.elo()), signed(low), signed(high))
    }

    /// What the games show: by the sequential test if there is one, and otherwise by the interval.
    fn verdict(&self) -> String {
        let Self { first, second, .. } = self;
        let Some((test, llr)) = self.sprt.zip(self.llr()) else {
            return match self.elo_interval() {
                (low, _) if low > 0.0 => format!("{first} is stronger than {second}."),
                (_, high) if high < 0.0 => format!("{second} is stronger than {first}."),
                _ => format!("These games do not tell {first} and {second} apart."),
            };
        };
        let (Sprt { elo0, elo1, .. }, unit) = (test, test.unit());
        let verdict = match self.passed {
            Some(true) => format!("accepts H1: {first} leads {second} by more than {elo0} {unit}"),
            Some(false) => {
                format!("accepts H0: {first} leads {second} by less than {elo1} {unit}, if at all")
            }
            None => format!("is undecided between {first} and {second}"),
        };
        let (low, high) = test.bounds();
        format!("The test of {test}, {verdict} (LLR {llr:.2}, bounds {low:.2} and {high:.2}).")
    }

    /// What the games show, and what a reader should know of them.
    pub(crate) fn sentences(&self) -> Vec<String> {
        let Self { first, second, repeated_pairs, adjudicated, time_draws, .. } = self;
        let (games, mut sentences) = (self.games(), vec![self.verdict()]);
        for (losses, how) in [(self.time_losses, "on time"), (self.forfeits, "by forfeit")] {
            for (name, lost) in [first, second].into_iter().zip(losses).filter(|it| it.1 > 0) {
                sentences.push(format!("{name} lost {lost} of {games} games {how}."));
            }
        }
        if *time_draws > 0 {
            sentences.push(format!(
                "In {time_draws} of {games} games a clock ran out against a side that could not win, which is a draw."
            ));
        }
        if *adjudicated > 0 {
            sentences
                .push(format!("The limit on plies made a draw of {adjudicated} of {games} games."));
        }
        if *repeated_pairs > 0 {
            sentences.push(format!(
                "{repeated_pairs} of {} pairs repeated an earlier one move for move, and add no evidence: use more openings.",
                games / 2
            ));
        }
        sentences
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, second, wins, draws, losses, .. } = self;
        let (elo, sentences) = (self.elo_text(), self.sentences().join(" "));
        write!(f, "{first} against {second}: +{wins} ={draws} -{losses}, Elo {elo}. {sentences}")
    }
}
