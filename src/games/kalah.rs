//! Kalah: a game with extra turns, which ends by a margin.
//!
//! Sowing skips the opponent's store. Ending in your own store gives another move. Ending in an
//! empty pit of your own captures that stone and those opposite, if there are any. When either side
//! is empty, the remaining stones go to their owner.
//!
//! ```
//! use plyward::games::kalah::{Kalah, Stores};
//! use plyward::{Limits, Searcher, Value};
//!
//! let report = Searcher::new(Stores::new()).solve(&mut Kalah::with_size(2, 4)?, &Limits::new())?;
//! assert_eq!(report.value, Some(Value::Score(-10)));
//! # Ok::<(), plyward::Error>(())
//! ```

use std::fmt;

use super::notation::play_numbers;
use super::{ParseError, fold_key, stateless, tuned};
use crate::Game;
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable};
use crate::order::{Auto, Candidates};
use crate::setup::numbers::whole;
use crate::{
    Bounds, Error, Evaluator, IndexedMoves, Keyed, MoveList, MoveOrderer, Outcome, Player,
    Position, Value,
};

const MOST_PITS: usize = 12;
const MOST_STONES: u32 = 100;

/// A Kalah board. A move is a pit, from 1; the highest is next to the mover's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kalah {
    /// Each player's pits, in the direction of sowing.
    rows: [[u16; MOST_PITS]; 2],
    stores: [u16; 2],
    pits: u8,
    empty_capture: bool,
    turn: Player,
}

impl Kalah {
    /// The starting position with 6 pits of 4 stones.
    pub fn new() -> Self {
        Self::filled(6, 4)
    }

    /// The starting position with `pits` a side, and `stones` in each.
    ///
    /// # Errors
    /// Unless there are 1 to 12 pits of 1 to 100 stones.
    pub fn with_size(pits: u32, stones: u32) -> Result<Self, Error> {
        if !(1..=MOST_PITS as u32).contains(&pits) || !(1..=MOST_STONES).contains(&stones) {
            return Err(Error::Setting(format!(
                "Kalah takes 1 to {MOST_PITS} pits of 1 to {MOST_STONES} stones, not {pits} of {stones}"
            )));
        }
        Ok(Self::filled(pits as u8, stones as u16))
    }

    fn filled(pits: u8, stones: u16) -> Self {
        let row = std::array::from_fn(|pit| if pit < pits.into() { stones } else { 0 });
        Self { rows: [row; 2], stores: [0; 2], pits, empty_capture: false, turn: Player::First }
    }

    /// Chooses whether a last stone in an empty pit is captured even if the pit opposite is empty.
    #[must_use]
    pub fn empty_capture(self, empty_capture: bool) -> Self {
        Self { empty_capture, ..self }
    }

    /// The board after some pits have been played, such as `361`. With more than 9 pits, separate
    /// them with spaces or commas.
    pub fn after(self, pits: &str) -> Result<Self, ParseError> {
        play_numbers(self, pits, "pit", self.pits, "empty")
    }

    /// The stones in a player's pits, pit 1 first.
    #[inline]
    pub fn pits(&self, player: Player) -> &[u16] {
        &self.rows[player.index()][..self.pits.into()]
    }

    /// The stones in a player's store.
    #[inline]
    pub fn store(&self, player: Player) -> u16 {
        self.stores[player.index()]
    }

    #[inline]
    fn lead(&self) -> i32 {
        i32::from(self.store(self.turn)) - i32::from(self.store(self.turn.other()))
    }

    #[inline]
    fn in_play(&self) -> [u16; 2] {
        self.rows.map(|row| row.iter().sum())
    }

    /// Sows from `pit`, and returns the place of the last stone on the mover's lap: first the
    /// mover's pits, then the store, then the opponent's pits.
    fn sow(&mut self, pit: usize) -> usize {
        let (mover, pits) = (self.turn.index(), usize::from(self.pits));
        let mut place = pit;
        for _ in 0..std::mem::take(&mut self.rows[mover][pit]) {
            place = if place == 2 * pits { 0 } else { place + 1 };
            match place.cmp(&pits) {
                std::cmp::Ordering::Less => self.rows[mover][place] += 1,
                std::cmp::Ordering::Equal => self.stores[mover] += 1,
                std::cmp::Ordering::Greater => self.rows[1 - mover][place - pits - 1] += 1,
            }
        }
        place
    }

    fn play(&mut self, pit: u8) {
        let (mover, pits) = (self.turn.index(), usize::from(self.pits));
        let last = self.sow(usize::from(pit) - 1);
        if last < pits && self.rows[mover][last] == 1 {
            let opposite = std::mem::take(&mut self.rows[1 - mover][pits - 1 - last]);
            if opposite > 0 || self.empty_capture {
                self.rows[mover][last] = 0;
                self.stores[mover] += opposite + 1;
            }
        }
        let in_play = self.in_play();
        if in_play.contains(&0) {
            self.stores = [self.stores[0] + in_play[0], self.stores[1] + in_play[1]];
            self.rows = [[0; MOST_PITS]; 2];
        }
        if last != pits {
            self.turn = self.turn.other();
        }
    }
}

impl Default for Kalah {
    fn default() -> Self {
        Self::new()
    }
}

impl Position for Kalah {
    type Move = u8;

    #[inline]
    fn turn(&self) -> Player {
        self.turn
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.rows[0] == [0; MOST_PITS]).then(|| Outcome::from_points(self.lead(), 0))
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<u8>) {
        out.extend(
            (1..).zip(self.pits(self.turn)).filter(|&(_, &stones)| stones > 0).map(|(pit, _)| pit),
        );
    }

    crate::copy_make!(|board, &pit| board.play(pit));
}

impl Keyed for Kalah {
    #[inline]
    fn key(&self) -> u64 {
        let pack =
            |counts: &[u16]| counts.iter().fold(0, |word, &count| word << 16 | u64::from(count));
        // Empty pits look like none, and the rule for captures does not show on the board.
        let variant = u16::from(self.pits ^ 6) << 1 | u16::from(self.empty_capture);
        let rest = pack(&[variant, self.stores[0], self.stores[1], self.turn.index() as u16]);
        fold_key(self.rows.as_flattened().chunks_exact(4).map(pack).chain([rest]))
    }
}

impl IndexedMoves for Kalah {
    #[inline]
    fn move_index(&pit: &u8) -> usize {
        pit.into()
    }
}

impl fmt::Display for Kalah {
    /// The first player's row is at the bottom, and each row is numbered on its outer side.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |cells: &mut dyn Iterator<Item = String>| {
            cells.map(|cell| format!("{cell:>5}")).collect::<String>()
        };
        let (number, pit) = (|pit: u8| format!("{pit} "), |stones: &u16| format!("({stones})"));
        let gap = 5 * usize::from(self.pits);
        writeln!(f, "      {}  second player", row(&mut (1..=self.pits).rev().map(number)))?;
        writeln!(f, "      {}", row(&mut self.pits(Player::Second).iter().rev().map(pit)))?;
        writeln!(f, " [{:>3}]{:gap$}  [{:>3}]", self.stores[1], "", self.stores[0])?;
        writeln!(f, "      {}", row(&mut self.pits(Player::First).iter().map(pit)))?;
        write!(f, "      {}  first player", row(&mut (1..=self.pits).map(number)))
    }
}

stateless!(
    /// Evaluates a board by the difference of the stores. A finished game is worth its margin.
    Stores
);

impl Evaluator<Kalah> for Stores {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, board: &Kalah) -> i32 {
        board.lead()
    }

    #[inline]
    fn terminal(&mut self, board: &Kalah, _: Outcome) -> Value<i32> {
        Value::Score(board.lead())
    }

    #[inline]
    fn bounds(&mut self, board: &Kalah) -> Bounds<i32> {
        let in_play = i32::from(board.in_play().iter().sum::<u16>());
        Bounds::between(Value::Score(board.lead() - in_play), Value::Score(board.lead() + in_play))
    }
}

stateless!(
    /// Tries extra turns first, then the largest captures, with ties going to the pit nearest the store.
    ExtraTurnsFirst
);

impl MoveOrderer<Kalah> for ExtraTurnsFirst {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, Kalah>) {
        moves.rank_by(|board, &pit| {
            let gain = board.captured_by(board.turn, pit.into()).unwrap_or(u16::MAX);
            u32::from(gain) << 8 | u32::from(pit)
        });
    }
}

impl Kalah {
    /// Roughly what sowing a pit would capture, or `None` if it gives an extra turn.
    #[inline]
    fn captured_by(&self, player: Player, pit: usize) -> Option<u16> {
        let (own, theirs) = (self.pits(player), self.pits(player.other()));
        let last = (pit - 1 + usize::from(own[pit - 1])) % (2 * own.len() + 1);
        match own.get(last) {
            None if last == own.len() => None,
            Some(0) => Some(theirs[own.len() - 1 - last]),
            _ => Some(0),
        }
    }
}

/// [`Auto`] with features for where a move's stones go, and history indexed by the pit and the stones in it.
#[inline]
pub fn auto() -> Auto<Kalah> {
    tuned(with_features, include_str!("kalah/auto.weights"))
}

fn with_features(orderer: Auto<Kalah>) -> Auto<Kalah> {
    let gains = |board: &Kalah, &pit: &u8| {
        let captured = board.captured_by(board.turn, pit.into());
        let place = f32::from(pit) / 3.0;
        [
            captured.is_none().into(),
            f32::from(captured.unwrap_or(0)) / 4.0,
            place,
            // Extra turns nearest the store go first, as they leave the others as they are.
            if captured.is_none() { place } else { 0.0 },
        ]
    };
    let reach = |board: &Kalah, &pit: &u8| {
        let stones = board.pits(board.turn)[usize::from(pit) - 1];
        let to_store = u16::from(board.pits + 1 - pit);
        let opposite = board.pits(board.turn.other())[usize::from(board.pits - pit)];
        [
            (stones >= to_store).into(),
            f32::from(stones.saturating_sub(to_store)) / 4.0,
            if opposite == 0 { f32::from(stones) / 4.0 } else { 0.0 },
        ]
    };
    let sowing = |board: &Kalah, &pit: &u8| {
        usize::from(pit) + 16 * usize::from(board.pits(board.turn)[usize::from(pit) - 1])
    };
    let gain_weights =
        [("ends-in-store", 8.0), ("capture", 6.0), ("pit", 2.0), ("last-extra-turn", 4.0)];
    orderer
        .features(gain_weights, gains)
        .features([("reaches-store", 1.0), ("gives-away", -1.0), ("rescues", 1.0)], reach)
        .context("sowing", sowing)
}

/// The stones in the mover's pits and in the opponent's, up to 23. The stores count only by their difference.
#[cfg(feature = "learn")]
impl Learnable for Kalah {
    fn layout(&self) -> Layout {
        Layout::cells(2 * usize::from(self.pits), 24).features(["lead"])
    }

    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        let pits = self.pits(self.turn).iter().chain(self.pits(self.turn.other()));
        cells.iter_mut().zip(pits).for_each(|(cell, &stones)| *cell = stones.min(23) as u8);
    }

    #[inline]
    fn features(&self, features: &mut [f32]) {
        features[0] = self.lead() as f32;
    }
}

/// Kalah with the options `--pits`, `--stones` and `--empty-capture`, declared with its orderers and its best defaults.
#[inline] // Only a program that calls it compiles its search.
pub fn game() -> Game<Kalah, i32> {
    const SEARCH: &str = "--algorithm mtdf --table-from-depth 5 --order table+game:2 --table 16 --depth-step 3 --depth 14";
    const EMPTY_CAPTURE: &str = "capture the last stone even if the pit opposite is empty";
    Game::keyed("kalah", Kalah::new(), Stores::new)
        .indexed_moves()
        .drawing()
        .orderer("game", ExtraTurnsFirst::new)
        .auto(auto)
        .option("pits", "6", "pits on each side", |_, pits| Ok(Kalah::with_size(whole(pits)?, 4)?))
        .option("stones", "4", "stones in each pit", |board, stones| {
            Ok(Kalah::with_size(board.pits(Player::First).len() as u32, whole(stones)?)?)
        })
        .switch("empty-capture", EMPTY_CAPTURE, |board| board.empty_capture(true))
        .defaults("search", SEARCH)
        .defaults("selective", "--order table+game")
        .defaults("solve", "--algorithm mtdf --order table+game --no-deepening")
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}
