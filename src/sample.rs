//! Seeded whole games that show how a game's code behaves, so that a stored file can be held against it.
//!
//! A sample cannot see an edit that touches only positions which its games never come near.

use num_traits::ToPrimitive;

use crate::eval::Evaluator;
use crate::game::{Outcome, Position, legal_moves};
use crate::score::Value;
use crate::zobrist::scramble;

// Stored fingerprints rest on these numbers, and on the choice of moves below.
const MOST_GAMES: u64 = 64;
const MOST_PLIES: usize = 300;
/// A game under way may go on to this many times the sample's size, so that a wide one ends too.
const OVERRUN: usize = 4;

/// What a sample asks of an evaluator. It has no score type, so a sample is compiled once for a game.
pub(crate) trait EndingScores<P: Position> {
    fn before_move(&mut self, position: &P, mv: &P::Move);
    fn after_unmake(&mut self, position: &P, mv: &P::Move);
    fn score_ending(&mut self, position: &P, outcome: Outcome) -> Value<f64>;
}

impl<P: Position, E: Evaluator<P>> EndingScores<P> for E {
    fn before_move(&mut self, position: &P, mv: &P::Move) {
        self.push(position, mv);
    }

    fn after_unmake(&mut self, position: &P, mv: &P::Move) {
        self.pop(position, mv);
    }

    fn score_ending(&mut self, position: &P, outcome: Outcome) -> Value<f64> {
        self.terminal(position, outcome).map(|score| score.to_f64().unwrap_or(f64::NAN))
    }
}

/// The position after one move of a sampled position.
pub(crate) struct Child {
    /// The move's place among the legal ones.
    place: usize,
    /// Tells it from its siblings.
    pub label: u64,
    pub keeps_turn: bool,
    /// Whether the move makes no progress.
    pub is_quiet: bool,
    /// If the game is over: how, and what the evaluator gives for that.
    pub ending: Option<(Outcome, Value<f64>)>,
    /// Whether a rule of the past would end the game here.
    pub is_ended_by_past: bool,
}

/// Gets a child, and the place of the move to it.
pub(crate) type Label<'a, P> = &'a mut dyn FnMut(&P, usize) -> u64;
/// Gets a position, the number of its game, and its children. The game goes on to one that is left.
pub(crate) type Visit<'a, P> = &'a mut dyn FnMut(&P, u64, &mut Vec<Child>);

/// Plays games from `position` until about `size` children have been seen, and takes them back.
/// `scores` must have followed the moves to `position`.
///
/// The labels choose the moves, so the order in which the game lists them does not matter. A game is
/// ended as late as it can be: that passes more endings, and reaches rare ones such as a full board.
pub(crate) fn sample_games<P: Position>(
    position: &mut P,
    scores: &mut dyn EndingScores<P>,
    size: usize,
    label: Label<'_, P>,
    visit: Visit<'_, P>,
) {
    let (mut seen, mut children, mut played) = (0, Vec::new(), Vec::new());
    for game in 0..MOST_GAMES {
        while played.len() < MOST_PLIES && seen < OVERRUN * size {
            let mut moves = legal_moves(position);
            if moves.is_empty() {
                break;
            }
            children.clear();
            children.extend((0..moves.len()).map(|it| child(position, scores, &moves, it, label)));
            seen += children.len();
            visit(position, game, &mut children);
            let Some(place) = next_place(&children, game, played.len()) else { break };
            let mv = moves.swap_remove(place);
            scores.before_move(position, &mv);
            played.push((position.make(&mv), mv));
        }
        while let Some((undo, mv)) = played.pop() {
            position.unmake(&mv, undo);
            scores.after_unmake(position, &mv);
        }
        if seen >= size {
            break;
        }
    }
}

fn next_place(children: &[Child], game: u64, ply: usize) -> Option<usize> {
    let seed = scramble(game << 32 | ply as u64);
    let rank = |child: &&Child| (child.ending.is_some(), scramble(child.label ^ seed));
    children.iter().min_by_key(rank).map(|child| child.place)
}

fn child<P: Position>(
    position: &mut P,
    scores: &mut dyn EndingScores<P>,
    moves: &[P::Move],
    place: usize,
    label: Label<'_, P>,
) -> Child {
    let (mv, mover) = (&moves[place], position.turn());
    let odds = if position.is_chance() { position.probability(mv) as f32 } else { 0.0 };
    scores.before_move(position, mv);
    let undo = position.make(mv);
    let past = position.repetitions();
    let child = Child {
        place,
        label: label(position, place) ^ u64::from(odds.to_bits()),
        keeps_turn: position.turn() == mover,
        is_quiet: past.is_none_or(|past| past.quiet_plies() > 0),
        is_ended_by_past: past.is_some_and(|past| past.outcome().is_some()),
        ending: position.outcome().map(|it| (it, scores.score_ending(position, it))),
    };
    position.unmake(mv, undo);
    scores.after_unmake(position, mv);
    child
}

/// A number that changes with the moves, the turns, the dice and the endings of the game that begins
/// at `start`, with the margins that `evaluator` gives, and with the labels.
#[cfg(feature = "learn")]
pub(crate) fn fingerprint<P: Position + Clone>(
    start: &P,
    evaluator: &mut impl Evaluator<P>,
    label: Label<'_, P>,
) -> u64 {
    /// A few milliseconds in most games.
    const SIZE: usize = 8000;
    let mut hash = 0;
    evaluator.set_root(start);
    sample_games(&mut start.clone(), evaluator, SIZE, label, &mut |_, _, children| {
        hash = hash_with(hash, children);
    });
    hash
}

#[cfg(feature = "learn")]
fn hash_with(hash: u64, children: &[Child]) -> u64 {
    let digest = |child: &Child| {
        // A liking for draws is a way to play, and no rule.
        let ending = child.ending.map(|(outcome, value)| match value {
            Value::Score(margin) if outcome != Outcome::Draw => (outcome as u8, margin.to_bits()),
            _ => (outcome as u8, 0),
        });
        crate::key_of(&(child.label, child.keeps_turn, ending))
    };
    children.iter().map(digest).fold(scramble(hash), u64::wrapping_add)
}
