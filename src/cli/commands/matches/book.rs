//! The openings of a match. None comes twice while there are others, since engines that draw no
//! random numbers would only repeat their games.

use std::collections::HashSet;

use crate::cli::commands::positions::Positions;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::notation;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, refuse};
use crate::cli::io::output::{count, tell};
use crate::cli::io::results::row::fingerprint;
use crate::engine::workers::derived_seed;
use crate::{Keyed, Position};

/// After so many random openings in a row that are known, there are taken to be no others.
const MOST_MISSES: u32 = 1000;
/// At most so many openings are drawn ahead, to learn whether they run out.
const FORESIGHT: u64 = 5000;

/// Chooses the number of each opening in turn. It is the same in every shard.
#[derive(Clone)]
pub struct Book<'a> {
    game: &'a Variant<'a>,
    positions: &'a Positions,
    /// The match's seed, while random openings are being drawn.
    seed: Option<u64>,
    /// Whether an opening may come twice, since leaving it out would change the odds of the dice.
    keeps_odds: bool,
    /// A hash of the pasts of the positions that were given, if any has one.
    pasts: Option<u64>,
    draws: u64,
    known: HashSet<u64>,
    numbers: Vec<u64>,
    handed_out: usize,
}

impl<'a> Book<'a> {
    pub fn new(game: &'a Variant<'a>, positions: &'a Positions) -> Result<Self> {
        let mut book = Self {
            game,
            positions,
            seed: positions.are_sampled().then(|| game.args.seed()),
            keeps_odds: game.has_chance(),
            pasts: positions.pasts(),
            draws: 0,
            known: HashSet::new(),
            numbers: Vec::new(),
            handed_out: 0,
        };
        if book.seed.is_none() {
            book.list()?;
        }
        Ok(book)
    }

    fn list(&mut self) -> Result<()> {
        let (mut finished, mut doubled) = (0, 0);
        for number in 0..self.positions.trials {
            match self.identity(number)? {
                None => finished += 1,
                Some(identity) if self.known.insert(identity) => self.numbers.push(number),
                Some(_) => doubled += 1,
            }
        }
        for (left_out, why) in [(finished, "whose game is over"), (doubled, "that came before")] {
            if left_out > 0 {
                tell(format_args!("note: leaving out {} {why}", count(left_out, "opening")));
            }
        }
        Ok(())
    }

    /// Puts the listed openings into an order that depends on `seed` alone.
    pub fn shuffle(&mut self, seed: u64) {
        self.numbers.sort_by_cached_key(|&number| derived_seed(seed, &[number, u64::MAX]));
    }

    /// The games to play if no number is given: two for each listed opening, or else `default`, but
    /// no more than the random openings last for.
    pub fn games(&mut self, default: u64) -> Result<u64> {
        self.draw_up_to((default / 2).min(FORESIGHT) as usize)?;
        let is_endless = self.seed.is_some() || (self.keeps_odds && self.numbers.len() == 1);
        Ok(if is_endless { default } else { 2 * self.numbers.len() as u64 })
    }

    /// The opening, with its texts for people and for programs.
    pub fn next(&mut self) -> Result<([String; 2], AnyPosition)> {
        self.draw_up_to(self.handed_out + 1)?;
        let number = self.numbers[self.handed_out % self.numbers.len()];
        self.handed_out += 1;
        let case = self.positions.case(self.game, number)?;
        // Random plies alone are no game's past, so a game in PGN starts afresh from their FEN.
        let starts_afresh = self.game.info.write_pgn.is_some() && self.pasts.is_none();
        let fen = case.position.own_text().filter(|_| starts_afresh);
        let afresh = fen.and_then(|fen| notation::position(&case.position, &fen).ok());
        let (from, moves) = match &afresh {
            Some(case) => (case, Vec::new()),
            None => self.positions.line(self.game, number)?.unwrap_or((&case, Vec::new())),
        };
        let history = notation::for_programs(&self.game.start.position, from, &moves);
        let case = afresh.unwrap_or(case);
        Ok(([case.about.text, history], case.position))
    }

    /// The game and its openings, whatever file they came from.
    pub fn meaning(&self) -> Result<String> {
        // Release 0.2 played chess from each opening's FEN, so its games have another meaning.
        let pasts = self.game.info.write_pgn.and(self.pasts);
        let pasts = pasts.map_or(String::new(), |hash| format!(" {hash}"));
        Ok(self.positions.meaning(self.game)? + &pasts)
    }

    /// Tells the position with some number from all others. `None` if its game is over.
    fn identity(&self, number: u64) -> Result<Option<u64>> {
        let case = self.positions.case(self.game, number)?;
        let identity = if self.game.info.has_key {
            // A board counts as a different opening once a position has been repeated on the way.
            let repeated = self.pasts.and_then(|_| case.position.repetitions()?.key_with_past(0));
            repeated.unwrap_or_else(|| case.position.key())
        } else {
            fingerprint(notation::identity(&case))
        };
        Ok(case.position.outcome().is_none().then_some(identity))
    }

    /// Draws until there are so many openings, or no others.
    fn draw_up_to(&mut self, wanted: usize) -> Result<()> {
        while let Some(seed) = self.seed
            && self.numbers.len() < wanted
        {
            match self.draw(seed)? {
                Some(number) => self.numbers.push(number),
                None => self.seed = None,
            }
        }
        refuse(self.numbers.is_empty(), "a match", "needs an opening whose game is not yet over")
    }

    fn draw(&mut self, seed: u64) -> Result<Option<u64>> {
        for _ in 0..MOST_MISSES {
            // Counting on from the seed would give neighbouring seeds nearly the same openings.
            let number = derived_seed(seed, &[self.draws, u64::MAX]) >> 1;
            self.draws += 1;
            if self.identity(number)?.is_some_and(|it| self.keeps_odds || self.known.insert(it)) {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// Says so if the openings had to be used again.
    pub fn note_reuse(&self) {
        if self.handed_out > self.numbers.len() && !self.keeps_odds {
            let openings = count(self.numbers.len() as u64, "opening");
            tell(format_args!(
                "note: with only {openings}, play came round again, and the result holds for no others. A larger --opening-plies or --file gives more"
            ));
        }
    }
}
