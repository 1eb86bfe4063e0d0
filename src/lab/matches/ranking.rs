//! One ranking from all the pairings of a match.

use std::fmt;

use super::elo::finite_elo;
use super::pairing::Pairing;
use crate::lab::blocks::{self, Block, table};
use crate::lab::ranking::{rank_text, ranks, sentence, winner};
use crate::sort::sort_by;

/// The contenders of a match, ranked by their mean score against the others. `Display` prints a
/// table.
///
/// Each opponent has equal weight, however many games a sequential test gave it. A contender's rank is a
/// range where it does not clearly differ from others.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking(Vec<Place>);

#[derive(Clone, Debug, PartialEq)]
struct Place {
    ranks: (usize, usize),
    name: String,
    games: u64,
    score: f64,
}

impl Ranking {
    /// The ranking that these pairings give. Pairings without a game are left out.
    pub fn of(pairings: &[Pairing]) -> Self {
        let pairings: Vec<&Pairing> = pairings.iter().filter(|it| it.games() > 0).collect();
        let mut names: Vec<&str> = Vec::new();
        for name in pairings.iter().flat_map(|it| [&it.first, &it.second]) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        // A mean score is ½ plus a weighted sum of the leads in the pairings.
        let weights_of = |name: &&str| {
            let side = |it: &Pairing| f64::from(it.first == *name) - f64::from(it.second == *name);
            let opponents: f64 = pairings.iter().map(|it| side(it).abs()).sum();
            pairings.iter().map(|it| side(it) / opponents.max(1.0)).collect()
        };
        let weights: Vec<Vec<f64>> = names.iter().map(weights_of).collect();
        let deficit_of = |weights: &Vec<f64>| {
            let leads =
                pairings.iter().zip(weights).map(|(it, weight)| weight * (it.score() - 0.5));
            -leads.sum::<f64>()
        };
        let deficits: Vec<f64> = weights.iter().map(deficit_of).collect();
        let intervals: Vec<_> =
            pairings.iter().map(|it| (it.score(), it.score_interval())).collect();

        // Each pairing adds the side of its interval that would narrow the gap.
        let is_ahead = |leader: usize, own: usize| {
            let square = |(place, &(score, (low, high))): (usize, &(f64, (f64, f64)))| {
                let weight = weights[leader][place] - weights[own][place];
                (weight * if weight > 0.0 { score - low } else { high - score }).powi(2)
            };
            deficits[own] - deficits[leader]
                > intervals.iter().enumerate().map(square).sum::<f64>().sqrt()
        };
        let ranks = ranks(names.len(), &is_ahead);
        let place = |(place, &name): (usize, &&str)| {
            let own = pairings.iter().filter(|it| it.first == name || it.second == name);
            let games = own.map(|it| it.games()).sum();
            Place { ranks: ranks[place], name: name.into(), games, score: 0.5 - deficits[place] }
        };
        let mut places: Vec<Place> = names.iter().enumerate().map(place).collect();
        sort_by(&mut places, |a, b| b.score.total_cmp(&a.score));
        Self(places)
    }

    /// Each contender's best possible rank, from 1, with its name and its mean score, the best first.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &str, f64)> {
        self.0.iter().map(|place| (place.ranks.0, place.name.as_str(), place.score))
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = |heading: &str, cell: &dyn Fn(&Place) -> String| {
            (heading.to_string(), self.0.iter().map(|place| Some(cell(place))).collect())
        };
        let elo = |it: &Place| format!("{:+}", finite_elo(it.score, it.games).round() + 0.0);
        let standings = table([
            column("contender", &|it| it.name.clone()),
            column("rank", &|it| rank_text(it.ranks)),
            column("games", &|it| it.games.to_string()),
            column("score", &|it| format!("{:.1}%", 100.0 * it.score)),
            column("Elo against the rest", &elo),
        ]);
        let best: Vec<&str> =
            self.iter().filter(|place| place.0 == 1).map(|place| place.1).collect();
        let winner = winner("strongest", &best, best.len() == self.0.len());
        let answer = Block::Answer(sentence(&format!("by score against the rest, {winner}")), None);
        let heading = Block::Heading("Ranking".into());
        f.write_str(&blocks::text(&[heading, Block::Standings(standings), answer]))
    }
}
