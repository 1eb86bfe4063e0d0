//! Adds up the games of a match. They may come in any order, and give the same results.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::pairing::Pairing;
use super::record::GameRecord;
use super::sprt::Sprt;

/// The two contenders of each pairing, by their places: everyone meets everyone.
pub fn round_robin(contenders: usize) -> impl Iterator<Item = [usize; 2]> + Clone {
    (0..contenders)
        .flat_map(move |first| (first + 1..contenders).map(move |second| [first, second]))
}

/// The account of one pairing.
pub struct Scoreboard {
    pairing: Pairing,
    /// The games that are not counted yet, by number, each with a hash of its play.
    waiting: HashMap<u64, (GameRecord, u64)>,
    /// The hashes of the pairs that are counted.
    played: HashSet<[u64; 2]>,
}

impl Scoreboard {
    pub fn new([first, second]: [String; 2], sprt: Option<Sprt>) -> Self {
        let pairing = Pairing { first, second, sprt, ..Pairing::default() };
        Self { pairing, waiting: HashMap::new(), played: HashSet::new() }
    }

    /// What is counted so far.
    pub fn pairing(&self) -> &Pairing {
        &self.pairing
    }

    /// Whether the sequential test has ended the pairing, so that no more games count.
    pub fn is_decided(&self) -> bool {
        self.pairing.passed.is_some()
    }

    /// Each game must come once.
    pub fn add(&mut self, game: &GameRecord) {
        let mut play = DefaultHasher::new();
        (&game.position, game.moves.join(" "), game.outcome).hash(&mut play);
        let kept = GameRecord { moves: Vec::new(), position: String::new(), ..game.clone() };
        self.waiting.insert(game.number, (kept, play.finish()));
        let Some(test) = self.pairing.sprt else {
            self.count(game.number / 2);
            return;
        };
        // The test sees the pairs in their order, or short games would be heard before long ones.
        while !self.is_decided()
            && let Some(is_new) = self.count(self.pairing.games() / 2)
        {
            let pairs = self.pairing.pentanomial().filter(|_| is_new);
            self.pairing.passed = pairs.and_then(|pairs| test.verdict(&pairs));
        }
    }

    /// Counts the pair of this opening if both its games are there, and tells whether its play is new.
    fn count(&mut self, opening: u64) -> Option<bool> {
        let numbers = [2 * opening, 2 * opening + 1];
        if !numbers.iter().all(|number| self.waiting.contains_key(number)) {
            return None;
        }
        let (even, odd) = (self.waiting.remove(&numbers[0])?, self.waiting.remove(&numbers[1])?);
        // Fresh dice are fresh evidence, even if they fall as before.
        let is_new = even.0.rolls + odd.0.rolls > 0 || self.played.insert([even.1, odd.1]);
        self.pairing.add(&[even.0, odd.0], !is_new);
        Some(is_new)
    }

    /// The pairs beyond a gap count too, but give the test no verdict.
    pub fn finish(mut self) -> Pairing {
        if !self.is_decided() {
            let mut numbers = Vec::from_iter(self.waiting.keys().copied());
            numbers.sort_unstable();
            for number in numbers {
                self.count(number / 2);
            }
        }
        self.pairing
    }
}
