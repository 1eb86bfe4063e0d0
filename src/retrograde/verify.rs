//! Holds a table against the game as it is now, which may have been edited since the table was made.

use std::collections::HashMap;

use num_traits::ToPrimitive;

use super::endings::{Endings, key_in_table};
use super::entry::EndgameEntry;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::{KeyMethods, Keyed, Outcome, Position, legal_moves};
use crate::repetitions::Repetitions;
use crate::sample::{Child, EndingScores, sample_games};
use crate::score::Value;
use crate::zobrist::scramble;

/// A game is told from others by a line of at most this many plies.
const SIGNED_PLIES: usize = 300;
/// The children that one sample sees. That takes about as long as a search of as many nodes.
const SAMPLE_SIZE: usize = 2000;

/// Whether a check is told what the endings are worth, or only who wins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Margins {
    Known,
    Unknown,
}

/// A number that changes with the start, the keys or what an ending is worth, and not with the order
/// of the moves. It is part of the file format.
pub(crate) fn signature<P: Position + Clone>(
    key: fn(&P) -> u64,
    start: &P,
    evaluator: &mut impl Evaluator<P>,
) -> u64 {
    let (mut position, mut signature) = (start.clone(), key(start));
    for _ in 0..SIGNED_PLIES {
        let mut children = Vec::new();
        for mv in legal_moves(&position) {
            let undo = position.make(&mv);
            children.push((scramble(key(&position) ^ signature), mv.clone()));
            position.unmake(&mv, undo);
        }
        let Some((_, mv)) = children.iter().min_by_key(|child| child.0) else { break };
        signature = children.iter().fold(0, |sum, child| sum.wrapping_add(child.0));
        position.make(mv);
    }
    evaluator.set_root(&position);
    let ending = position.outcome().map(|outcome| evaluator.terminal(&position, outcome));
    match ending.map(|value| value.map(|score| score.to_f64())) {
        Some(Value::Score(Some(margin))) if margin != 0.0 => signature ^ margin.to_bits(),
        _ => signature,
    }
}

impl Endings {
    /// Checks that the table was made for the game that begins at `start`, with its current rules, and
    /// with finished games scored as `evaluator` scores them. A [searcher](crate::Searcher::endings)
    /// runs this check itself.
    ///
    /// # Errors
    /// If the table does not match. The error says what has changed.
    pub fn check<P: Keyed + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        mut evaluator: E,
    ) -> Result<(), Error> {
        self.fitted_to(KeyMethods::OF_GAME, start, &mut evaluator).map(drop)
    }

    /// The table on the scale of `evaluator`, if it passes [`check`](Self::check).
    pub(crate) fn fitted_to<P: Position + Clone, E: Evaluator<P>>(
        &self,
        keys: KeyMethods<P>,
        start: &P,
        evaluator: &mut E,
    ) -> Result<Self, Error> {
        let (position, mut fitted) = (&mut start.clone(), self.clone());
        let mut difference = self.table.signature ^ signature(keys.key, start, evaluator);
        evaluator.set_root(position);
        // With only one margin, a table says just who wins and how soon.
        if let [margin] = self.table.sizes[..]
            && margin.is_finite()
        {
            fitted.ignores_points = has_plain_wins(position, evaluator);
            if fitted.ignores_points && f64::from_bits(difference).abs() == margin {
                difference = 0;
            }
        }
        if difference != 0 && self.table.sizes.len() > 1 && has_plain_wins(position, evaluator) {
            return Err(Error::setting(
                "this endgame table is for another game, or holds margins of several sizes where this evaluator \
                 has plain wins. A learned evaluator takes a few points for a win",
            ));
        }
        if difference != 0 {
            return Err(Error::setting(
                "this endgame table is for another game or variant, or for other moves, keys or scores of its endings",
            ));
        }
        fitted.verify(keys, position, evaluator, Margins::Known).map(|()| fitted)
    }

    /// Holds each entry against those of its children, and each ending against its entry, along
    /// sampled games from `position`.
    pub(super) fn verify<P: Position>(
        &self,
        keys: KeyMethods<P>,
        position: &mut P,
        scores: &mut dyn EndingScores<P>,
        margins: Margins,
    ) -> Result<(), Error> {
        let key = |position: &P| key_in_table(keys, position);
        let own_ending = position.outcome().map(|it| (it, scores.score_ending(position, it)));
        let is_ended_by_past = position.repetitions().is_some_and(|it| it.outcome().is_some());
        let change =
            self.changed_ending(key(position), own_ending, margins).filter(|_| !is_ended_by_past);
        let mut audit = Audit { endings: self, margins, change, seen: HashMap::new() };
        let visit = &mut |position: &P, game: u64, children: &mut Vec<Child>| {
            audit.visit(key(position), position.repetitions(), game, children);
        };
        sample_games(position, scores, SAMPLE_SIZE, &mut |child, _| key(child), visit);
        audit.change.map_or(Ok(()), |change| {
            Err(Error::Setting(format!(
                "the game has changed since this endgame table was made: {change}. Make the table again"
            )))
        })
    }

    /// How the entry with this key, if there is one, contradicts the position's `ending`.
    fn changed_ending(
        &self,
        key: u64,
        ending: Option<(Outcome, Value<f64>)>,
        margins: Margins,
    ) -> Option<&'static str> {
        let entry = self.table.entry(key)?;
        let Some((outcome, value)) = ending else {
            return entry.is_final().then_some("a game that was over now goes on");
        };
        let agrees = match margins {
            Margins::Known => self.value(entry) == value,
            // A win can be one by no points.
            Margins::Unknown if entry.level == 0 => {
                outcome == Outcome::Draw || self.table.sizes.iter().any(|size| size.is_finite())
            }
            Margins::Unknown => outcome == Outcome::from_points(entry.level, 0),
        };
        match entry.plies {
            0 => (!agrees).then_some("a finished game has another result or score"),
            _ => Some("a game that went on is now over"),
        }
    }
}

/// What sampled games have shown of a table so far.
struct Audit<'a> {
    endings: &'a Endings,
    margins: Margins,
    change: Option<&'static str>,
    /// The latest game in which each position was seen.
    seen: HashMap<u64, u64>,
}

impl Audit<'_> {
    /// Holds the entry of `key` against its `children`, and keeps those to which the `game` may go on.
    fn visit(
        &mut self,
        key: u64,
        past: Option<&Repetitions>,
        game: u64,
        children: &mut Vec<Child>,
    ) {
        let Self { endings, margins, change, seen } = self;
        let most_quiet_plies = past.map_or(u16::MAX, |it| it.most_quiet_plies());
        let entry = endings.table.entry(key);
        let worth = |child: &Child| {
            let entry = endings.table.entry(child.label)?;
            Some(entry.before_move(child.keeps_turn, child.is_quiet, most_quiet_plies))
        };
        let mut by_rules = children.iter().filter(|child| !child.is_ended_by_past);
        *change = change
            .or_else(|| {
                by_rules.find_map(|it| endings.changed_ending(it.label, it.ending, *margins))
            })
            .or_else(|| changed_moves(entry?, children.iter().map(worth).collect()));
        match entry {
            _ if change.is_some() => children.clear(),
            // Random play seldom reaches the end, so in every other game the winner plays well.
            Some(entry) if entry.level > 0 && game.is_multiple_of(2) => {
                children.retain(|it| worth(it).map(EndgameEntry::merit) == Some(entry.merit()));
            }
            _ => {}
        }
        // Going round a cycle shows nothing new, and a position that was seen shows less than another.
        seen.insert(key, game);
        children.retain(|it| it.ending.is_none() && seen.get(&it.label) != Some(&game));
        if children.iter().any(|it| !seen.contains_key(&it.label)) {
            children.retain(|it| !seen.contains_key(&it.label));
        }
    }
}

/// How `entry` contradicts what its moves are worth. Those are `None` if the table lacks a child.
fn changed_moves(entry: EndgameEntry, moves: Option<Vec<EndgameEntry>>) -> Option<&'static str> {
    let Some(moves) = moves else { return Some("a move leads to a position that it lacks") };
    let best = EndgameEntry::best_of(moves.into_iter());
    // The quiet plies of a draw mean nothing.
    let agrees = best == entry || (best.level, entry.level) == (0, 0);
    (!agrees).then_some("a position's moves no longer give its result")
}

/// Whether `scores` take every won game for a win, and none for points.
fn has_plain_wins<P: Position>(start: &mut P, scores: &mut dyn EndingScores<P>) -> bool {
    let (mut has_wins, mut has_points) = (false, false);
    let note = &mut |_: &P, _, children: &mut Vec<Child>| {
        for (outcome, value) in children.iter().filter_map(|child| child.ending) {
            match value {
                Value::Score(_) => has_points |= outcome != Outcome::Draw,
                _ => has_wins = true,
            }
        }
    };
    sample_games(start, scores, SAMPLE_SIZE, &mut |_, place| place as u64, note);
    has_wins && !has_points
}
