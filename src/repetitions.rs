//! The history of a game that a repetition, or too many moves without progress, can end.
//!
//! The history lives in the position, so every engine and command has the game so far with no further
//! argument.

use crate::player::Outcome;
use crate::zobrist::scramble;

/// The keys of a game's positions so far, and the rule by which a repetition ends the game.
///
/// Keep one in your position, and expose it to the search through
/// [`Position::repetitions`](crate::Position::repetitions). It then holds both the game so far and the
/// search's current path, and your [key](crate::Keyed::key) need not include any history.
///
/// ```
/// use plyward::{Keyed, Limits, MoveList, Outcome, Player, Position, Repetitions, Searcher, Value};
///
/// /// The players push a stone to and fro. Whoever pushes it onto square 0 or 4 has lost.
/// struct Shuffle { stone: i8, turn: Player, past: Repetitions }
///
/// impl Position for Shuffle {
///     type Move = i8;
///     type Undo = ();
///
///     fn turn(&self) -> Player { self.turn }
///     fn outcome(&self) -> Option<Outcome> {
///         if self.stone % 4 == 0 { Some(Outcome::Win) } else { self.past.outcome() }
///     }
///     fn moves(&self, out: &mut MoveList<i8>) { out.extend([-1, 1]) }
///     fn make(&mut self, step: &i8) {
///         (self.stone, self.turn) = (self.stone + step, self.turn.other());
///         self.past.push(self.key());
///     }
///     fn unmake(&mut self, step: &i8, _: ()) {
///         (self.stone, self.turn) = (self.stone - step, self.turn.other());
///         self.past.pop();
///     }
///     fn repetitions(&self) -> Option<&Repetitions> { Some(&self.past) }
/// }
///
/// impl Keyed for Shuffle {
///     fn key(&self) -> u64 { 2 * self.stone as u64 + self.turn.index() as u64 }
/// }
///
/// let mut game = Shuffle { stone: 2, turn: Player::First, past: Repetitions::new(4) };
/// let report = Searcher::new(|_: &Shuffle| 1).table(1 << 16)?.solve(&mut game, &Limits::new())?;
/// assert_eq!((report.value, report.proven), (Some(Value::Score(0)), true));
/// # Ok::<(), plyward::Error>(())
/// ```
///
/// All draws by these rules must be worth the same to a player, which they are unless
/// [`Evaluator::terminal`](crate::Evaluator::terminal) says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repetitions {
    present: PositionRecord,
    /// The latest is the last.
    earlier: Vec<PositionRecord>,
    /// A position that stands this often ends the game, in `outcome`.
    times: u16,
    outcome: Outcome,
    most_quiet_plies: Option<u16>,
}

/// What is kept of one position of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PositionRecord {
    key: u64,
    /// A key of those positions within reach that can change the result from here on.
    past: u64,
    /// How many plies back a repetition may reach.
    reach: u32,
    quiet_plies: u16,
    times: u16,
}

impl PositionRecord {
    #[inline]
    fn without_a_past(key: u64) -> Self {
        Self { key, past: 0, reach: 0, quiet_plies: 0, times: 1 }
    }
}

impl Repetitions {
    /// A game that starts at the position with this key, and is drawn when a position occurs for the
    /// third time.
    pub fn new(key: u64) -> Self {
        Self::with_rule(key, 3, Outcome::Draw)
    }

    /// A game that ends when a position occurs for the `times`-th time, with `outcome` for the player to
    /// move there. So with `Win`, the player who repeats the position loses.
    ///
    /// # Panics
    /// If `times` is less than 2.
    pub fn with_rule(key: u64, times: u16, outcome: Outcome) -> Self {
        assert!(
            times >= 2,
            "a repetition takes a position that stands at least 2 times, not {times}"
        );
        let present = PositionRecord::without_a_past(key);
        Self { present, earlier: Vec::new(), times, outcome, most_quiet_plies: None }
    }

    /// Adds a rule that draws the game after this many [quiet plies](Self::quiet_plies): 100 in chess.
    #[must_use]
    pub fn draw_after(self, quiet_plies: u16) -> Self {
        Self { most_quiet_plies: Some(quiet_plies), ..self }
    }

    /// Records the position after a move.
    #[inline]
    pub fn push(&mut self, key: u64) {
        let before = self.present;
        self.earlier.push(before);
        (self.present.key, self.present.reach) = (key, before.reach.saturating_add(1));
        let earlier_times = self.within_reach().find(|it| it.key == key).map_or(0, |it| it.times);
        // A position that has stood once cannot draw at its next visit, and whoever can do better
        // than a draw has no need to come to it twice. Under any other rule all the past matters.
        let news = match self.outcome == Outcome::Draw && self.times > 2 {
            true if earlier_times == 0 => 0,
            true => scramble(key),
            false => scramble(before.key),
        };
        self.present.past = before.past.wrapping_add(news);
        self.present.quiet_plies = before.quiet_plies.saturating_add(1);
        self.present.times = earlier_times.saturating_add(1);
    }

    /// Records the position after an irreversible move, such as a capture, after which no earlier
    /// position can occur again. Using this wherever it applies makes the search faster.
    #[inline]
    pub fn push_irreversible(&mut self, key: u64) {
        self.earlier
            .push(std::mem::replace(&mut self.present, PositionRecord::without_a_past(key)));
    }

    /// Takes back the latest push.
    #[inline]
    pub fn pop(&mut self) {
        self.present = self.earlier.pop().unwrap_or(self.present);
    }

    /// Keeps the current position and the rules, and drops all earlier positions.
    pub fn forget(&mut self) {
        self.present = PositionRecord::without_a_past(self.present.key);
        self.earlier = Vec::new();
    }

    /// The outcome for the player to move, if a repetition or the [limit on quiet
    /// plies](Self::draw_after) ends the game.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if self.present.times >= self.times {
            return Some(self.outcome);
        }
        (self.quiet_plies_left() == 0).then_some(Outcome::Draw)
    }

    /// The current position's key, as it was given.
    #[inline]
    pub fn key(&self) -> u64 {
        self.present.key
    }

    /// How many times the current position has occurred, including this time.
    #[inline]
    pub fn times(&self) -> u16 {
        self.present.times
    }

    /// How many positions have been pushed.
    #[inline]
    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// The plies since the last irreversible move.
    #[inline]
    pub fn quiet_plies(&self) -> u16 {
        self.present.quiet_plies
    }

    /// Sets the number of [quiet plies](Self::quiet_plies), for a game that starts from a position whose
    /// history is unknown.
    #[inline]
    pub fn set_quiet_plies(&mut self, plies: u16) {
        self.present.quiet_plies = plies;
    }

    /// Whether any earlier position can come again.
    pub(crate) fn has_past(&self) -> bool {
        self.present.reach > 0
    }

    /// The earlier positions that can come again, the latest first.
    #[inline]
    fn within_reach(&self) -> impl DoubleEndedIterator<Item = &PositionRecord> + ExactSizeIterator {
        self.earlier.iter().rev().take(self.present.reach as usize)
    }

    /// How many more quiet plies draw the game.
    #[inline]
    pub(crate) fn quiet_plies_left(&self) -> u16 {
        self.most_quiet_plies.map_or(u16::MAX, |most| most.saturating_sub(self.present.quiet_plies))
    }

    pub(crate) fn most_quiet_plies(&self) -> u16 {
        self.most_quiet_plies.unwrap_or(u16::MAX)
    }

    /// Whether a repetition is a draw.
    pub(crate) fn draws(&self) -> bool {
        self.outcome == Outcome::Draw
    }

    /// The earlier positions that would end the game if they came once more.
    pub(crate) fn keys_that_would_end_it(&self) -> impl Iterator<Item = u64> {
        self.within_reach().filter(|it| it.times >= self.times - 1).map(|it| it.key)
    }

    /// The keys whose repetition would end the game in a later position, for which the current position
    /// is an earlier one too.
    pub(crate) fn keys_that_end_it_later(&self) -> impl Iterator<Item = u64> {
        let present = (self.present.times >= self.times - 1).then_some(self.present.key);
        self.keys_that_would_end_it().chain(present)
    }

    /// How many plies back the present position last stood, if repeating it leads to a draw.
    #[inline]
    pub(crate) fn drawing_cycle(&self) -> Option<usize> {
        if self.present.times < 2 || self.outcome != Outcome::Draw {
            return None;
        }
        self.within_reach().position(|it| it.key == self.present.key).map(|place| place + 1)
    }

    /// How many plies of the past it takes to end the game here, if the past does end it.
    #[inline]
    pub(crate) fn plies_behind_ending(&self) -> Option<usize> {
        if self.present.times >= self.times {
            return self.within_reach().rposition(|it| it.key == self.key()).map(|place| place + 1);
        }
        (self.quiet_plies_left() == 0).then(|| usize::from(self.present.quiet_plies) + 1)
    }

    /// A key of the present position, and of all the past that the rules can ask about.
    pub(crate) fn key_with_whole_past(&self) -> u64 {
        let quiet_plies = u64::from(self.quiet_plies_left());
        let past =
            self.within_reach().fold(quiet_plies, |sum, it| sum.wrapping_add(scramble(it.key)));
        self.present.key ^ scramble(past)
    }

    /// The key under which the table must file this position, if its past can change its value.
    ///
    /// Where any repetition draws, that would be the whole path, and no two paths would ever meet.
    /// So the positions below the root, which lies `searched` plies back, are then left out.
    #[inline]
    pub(crate) fn key_with_past(&self, searched: u16) -> Option<u64> {
        let past = match (self.times, self.outcome) {
            (2, Outcome::Draw) if searched > 1 => {
                self.within_reach().nth(usize::from(searched) - 2).map_or(0, |it| it.past)
            }
            _ => self.present.past,
        };
        (past != 0).then(|| self.present.key ^ scramble(past))
    }
}
