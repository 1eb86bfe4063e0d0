//! Plays random games, and tests the rules that can be tested one position at a time.

use std::collections::HashMap;
use std::fmt::Debug;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::{Check, Rule, Violation};
use crate::chance::Roll;
use crate::error::Error;
use crate::eval::{Evaluator, Horizon, static_value};
use crate::game::{KeyMethods, Outcome, Player, Position, legal_moves};
use crate::move_list::MoveList;
use crate::repetitions::Repetitions;
use crate::score::Value;

/// Where there are more moves than this, a long game makes and unmakes only a sample of them.
const MOST_MOVES_TRIED: usize = 40;
/// The sample is larger up to this ply. It cannot always be, as each move tried costs a listing of all moves.
const THOROUGH_PLIES: usize = 4;
const MOST_MOVES_TRIED_EARLY: usize = 400;

pub(super) const NO_MOVE: &str = "the game is not over, yet there is no move; \
    if that ends the game, such as on a full board, `outcome` must say so; otherwise list a pass as a move";

/// All that can be seen of a position from outside. Positions need not be `Eq`.
#[derive(Debug, PartialEq)]
struct View<M, S> {
    turn: Player,
    outcome: Option<Outcome>,
    moves: Vec<M>,
    /// At a chance node, the probability of each move. Otherwise empty.
    odds: Vec<f64>,
    value: Value<S>,
    keys: Option<(u64, u64)>,
}

impl<M: PartialEq, S: PartialEq> View<M, S> {
    fn first_difference(&self, other: &Self) -> Option<&'static str> {
        let same_moves = self.moves == other.moves
            || (self.moves.len() == other.moves.len()
                && missing(&self.moves, &other.moves).is_none());
        let odds_of = |view: &Self, mv: &M| -> f64 {
            view.moves.iter().zip(&view.odds).filter(|it| it.0 == mv).map(|it| it.1).sum()
        };
        let same_odds = self.odds == other.odds
            || self.moves.iter().all(|mv| odds_of(self, mv).total_cmp(&odds_of(other, mv)).is_eq());
        [
            (self.turn == other.turn, "the player to move"),
            (self.outcome == other.outcome, "the outcome"),
            (self.odds.is_empty() == other.odds.is_empty(), "whether chance moves"),
            (same_moves, "the legal moves"),
            (same_odds, "the probabilities"),
            (self.value == other.value, "the evaluation"),
            (self.keys == other.keys, "the key"),
        ]
        .into_iter()
        .find_map(|(same, what)| (!same).then_some(what))
    }
}

/// The first position seen with some key: its view, its game, and its ply in that game.
type Sighting<M, S> = (View<M, S>, usize, usize);

struct Playthrough<'a, P: Position, E: Evaluator<P>> {
    evaluator: &'a mut E,
    keys: Option<KeyMethods<P>>,
    /// The games so far. The last is being played.
    games: Vec<Vec<P::Move>>,
    by_key: HashMap<u64, Sighting<P::Move, E::Score>>,
    /// The value and number of moves of the first position seen with each canonical key.
    by_canonical_key: HashMap<u64, (Value<E::Score>, usize)>,
}

/// Returns the games that were played.
pub(super) fn play_games<P: Position + Clone, E: Evaluator<P>>(
    round: Check,
    start: &P,
    evaluator: &mut E,
    keys: Option<KeyMethods<P>>,
) -> Result<Vec<Vec<P::Move>>, Violation> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(round.seed);
    let mut playthrough = Playthrough {
        evaluator,
        keys,
        games: Vec::new(),
        by_key: HashMap::new(),
        by_canonical_key: HashMap::new(),
    };
    for _ in 0..round.games {
        playthrough.play(start, round.plies, &mut generator)?;
    }
    Ok(playthrough.games)
}

impl<P: Position + Clone, E: Evaluator<P>> Playthrough<'_, P, E> {
    fn line(&self) -> &[P::Move] {
        self.games.last().map_or(&[], Vec::as_slice)
    }

    fn fail<T>(&self, rule: Rule, detail: impl Into<String>) -> Result<T, Violation> {
        Err(Violation::new(rule, self.line(), detail))
    }

    fn view(&mut self, position: &P) -> View<P::Move, E::Score> {
        self.evaluator.set_root(position);
        let moves = legal_moves(position);
        let outcomes = moves.iter().filter(|_| position.is_chance());
        View {
            turn: position.turn(),
            outcome: position.outcome(),
            odds: outcomes.map(|outcome| position.probability(outcome)).collect(),
            moves,
            value: static_value(self.evaluator, position, position.outcome()),
            keys: self.keys.as_ref().map(|keys| ((keys.key)(position), (keys.canonical)(position))),
        }
    }

    fn play(
        &mut self,
        start: &P,
        plies: usize,
        generator: &mut Xoshiro256PlusPlus,
    ) -> Result<(), Violation> {
        self.games.push(Vec::new());
        // `position` only ever moves forward. `worn` also makes and unmakes every move on the way,
        // so any state that unmake leaves behind shows as a difference between the two.
        let (mut position, mut worn) = (start.clone(), start.clone());
        let mut seen = Vec::new();
        loop {
            let view = self.view(&position);
            self.check_position(&position, &view)?;
            if let Some(what) = view.first_difference(&self.view(&worn)) {
                let detail = format!("{what} depends on moves that were made and unmade earlier");
                return self.fail(Rule::Unmake, detail);
            }
            let is_early = seen.len() <= THOROUGH_PLIES;
            let most = if is_early { MOST_MOVES_TRIED_EARLY } else { MOST_MOVES_TRIED };
            let stride = view.moves.len().div_ceil(most).max(1);
            let roll = (!view.odds.is_empty()).then(|| self.roll(&position)).transpose()?;
            let possible = roll.as_ref().map_or(&view.moves[..], Roll::outcomes);
            for mv in possible.iter().skip(self.games.len() % stride).step_by(stride) {
                self.check_move(&mut worn, &view, mv)?;
            }
            seen.push(view.value);
            let next = match &roll {
                Some(roll) => Some(roll.draw(generator.next_u64())),
                None => view.moves.choose(generator),
            };
            let next = next.filter(|_| seen.len() <= plies).cloned();
            // A position that a repetition has ended shares its key with one in which play goes on.
            if !is_ended_by_past(&position) {
                self.check_keys(view)?;
            }
            let Some(mv) = next else { break };
            position.make(&mv);
            worn.make(&mv);
            self.games.last_mut().into_iter().for_each(|game| game.push(mv.clone()));
        }
        let line = self.line().to_vec();
        self.check_incremental(start, &line, &seen)
    }

    fn roll(&self, position: &P) -> Result<Roll<P::Move>, Violation> {
        Roll::of(position).or_else(|error| match error {
            Error::InvalidProbabilities { reason, .. } => self.fail(Rule::Probabilities, reason),
            error => self.fail(Rule::Moves, error.to_string()),
        })
    }

    fn check_position(
        &mut self,
        position: &P,
        view: &View<P::Move, E::Score>,
    ) -> Result<(), Violation> {
        if view.value.partial_cmp(&view.value).is_none() {
            return self.fail(Rule::Number, "the evaluator returned NaN");
        }
        if let Some(past) = position.repetitions()
            && view.keys.is_some_and(|(key, _)| key != past.key())
        {
            let detail = "the last key in `Repetitions` is not the position's key; push the key at the end of `make`";
            return self.fail(Rule::Key, detail);
        }
        if let Some(outcome) = view.outcome {
            let zero = Value::Score(num_traits::Zero::zero());
            if (outcome == Outcome::Win && view.value < zero)
                || (outcome == Outcome::Loss && view.value > zero)
            {
                let detail = format!(
                    "`outcome` gives a {outcome:?}, but `terminal` values it as {}; \
                     both must be for the player whom `turn` names, here {:?}",
                    view.value, view.turn
                );
                return self.fail(Rule::Sign, detail);
            }
            return Ok(());
        }
        if view.moves.is_empty() {
            return self.fail(Rule::Moves, NO_MOVE);
        }
        // A roll may list an outcome twice, as two faces of a die may be the same.
        if view.odds.is_empty()
            && let Some(twice) = repeated(&view.moves)
        {
            return self.fail(Rule::Moves, format!("{twice:?} is listed twice"));
        }
        if legal_moves(position) != view.moves {
            return self
                .fail(Rule::Moves, "two calls of `moves` give different lists, or another order");
        }
        let span = self.evaluator.bounds(position).span(0);
        if span.low > span.high {
            return self.fail(Rule::Bounds, "the lower bound is above the upper, or one is NaN");
        }
        if position.is_chance() {
            return Ok(());
        }
        let (mut relevant, mut noisy) = (MoveList::new(), MoveList::new());
        self.evaluator.relevant_moves(position, &mut relevant);
        let horizon = self.evaluator.horizon(position);
        if horizon != Horizon::Quiet {
            self.evaluator.noisy_moves(position, &mut noisy);
        }
        let detail = match missing(&relevant, &view.moves).or(missing(&noisy, &view.moves)) {
            Some(illegal) => format!("{illegal:?} is not legal"),
            None if relevant.is_empty() => "`relevant_moves` gives no move".into(),
            None if horizon == Horizon::MustMove && noisy.is_empty() => {
                "`horizon` says MustMove, but `noisy_moves` gives no move".into()
            }
            None => return Ok(()),
        };
        self.fail(Rule::MoveSubset, detail)
    }

    fn check_move(
        &mut self,
        position: &mut P,
        before: &View<P::Move, E::Score>,
        mv: &P::Move,
    ) -> Result<(), Violation> {
        let predicted = self.keys.as_ref().and_then(|keys| (keys.after)(position, mv));
        let undo = position.make(mv);
        let canonical = self.keys.as_ref().map(|keys| (keys.canonical)(position));
        let pushed = position.repetitions().map(Repetitions::plies);
        position.unmake(mv, undo);
        if pushed != position.repetitions().map(|past| past.plies() + 1) {
            let detail = format!(
                "making {mv:?} must push one key onto the repetitions, and unmaking it must pop one"
            );
            return self.fail(Rule::Unmake, detail);
        }
        if let Some(what) = before.first_difference(&self.view(position)) {
            let rule = if what == "the key" { Rule::Key } else { Rule::Unmake };
            return self.fail(rule, format!("making and unmaking {mv:?} changes {what}"));
        }
        if predicted.is_some() && predicted != canonical {
            let detail = format!("key_after({mv:?}) is not the canonical key after that move");
            return self.fail(Rule::Key, detail);
        }
        Ok(())
    }

    fn check_keys(&mut self, view: View<P::Move, E::Score>) -> Result<(), Violation> {
        let Some((key, canonical)) = view.keys else { return Ok(()) };
        if let Some((earlier, game, ply)) = self.by_key.get(&key)
            && let Some(what) = earlier.first_difference(&view)
        {
            // If the last move left the key unchanged, the key is stale, and lacks more than the side to move.
            let stale = *game + 1 == self.games.len() && *ply + 1 == self.line().len();
            let rule = if earlier.turn != view.turn && !stale { Rule::KeySide } else { Rule::Key };
            let other = &self.games[*game][..*ply];
            let detail = format!("two positions have the same key, but differ in {what}");
            return self.fail(rule, format!("{detail}\n  moves to the other position: {other:?}"));
        }
        let worth = (view.value, view.moves.len());
        if *self.by_canonical_key.entry(canonical).or_insert(worth) != worth {
            let detail = "two positions have the same canonical key, but differ in their evaluation or number of moves";
            return self.fail(Rule::Key, detail);
        }
        let sighting = (view, self.games.len() - 1, self.line().len());
        self.by_key.entry(key).or_insert(sighting);
        Ok(())
    }

    /// Plays the line forwards and then backwards, telling the evaluator only of the moves.
    fn check_incremental(
        &mut self,
        start: &P,
        line: &[P::Move],
        fresh: &[Value<E::Score>],
    ) -> Result<(), Violation> {
        let compare = |evaluator: &mut E, position: &P, ply: usize, step: &str| {
            let found = static_value(evaluator, position, position.outcome());
            let expected = fresh[ply];
            if found != expected {
                let detail =
                    format!("the value is {found} after `{step}`, but {expected} after `set_root`");
                return Err(Violation::new(Rule::Incremental, &line[..ply], detail));
            }
            Ok(())
        };
        let mut position = start.clone();
        let mut undos = Vec::new();
        self.evaluator.set_root(&position);
        for (ply, mv) in line.iter().enumerate() {
            self.evaluator.push(&position, mv);
            undos.push(position.make(mv));
            compare(self.evaluator, &position, ply + 1, "push")?;
        }
        for ((ply, mv), undo) in line.iter().enumerate().zip(undos).rev() {
            position.unmake(mv, undo);
            self.evaluator.pop(&position, mv);
            compare(self.evaluator, &position, ply, "pop")?;
        }
        Ok(())
    }
}

/// A random legal move, or a roll of the dice. `None` if there is none, or the roll is faulty.
pub(super) fn random_move<P: Position>(
    position: &P,
    generator: &mut Xoshiro256PlusPlus,
) -> Option<P::Move> {
    if position.outcome().is_none() && position.is_chance() {
        return Roll::of(position).ok().map(|roll| roll.draw(generator.next_u64()).clone());
    }
    legal_moves(position).choose(generator).cloned()
}

/// Whether a repetition, or too many moves without progress, has ended the game.
pub(super) fn is_ended_by_past(position: &impl Position) -> bool {
    position.repetitions().is_some_and(|past| past.outcome().is_some())
}

/// The first move that is listed twice. A long list is grouped by name, which does not rely on the moves' `Hash`.
fn repeated<M: PartialEq + Debug>(moves: &[M]) -> Option<&M> {
    if moves.len() <= MOST_MOVES_TRIED_EARLY {
        let place = (0..moves.len()).find(|&place| moves[..place].contains(&moves[place]))?;
        return Some(&moves[place]);
    }
    let mut by_name: HashMap<String, Vec<&M>> = HashMap::new();
    moves.iter().find(|&mv| {
        let namesakes = by_name.entry(format!("{mv:?}")).or_default();
        let is_known = namesakes.contains(&mv);
        namesakes.push(mv);
        is_known
    })
}

/// The first of `moves` that is not among `legal`. Lists in the same order take only one pass.
fn missing<'a, M: PartialEq>(moves: &'a [M], legal: &[M]) -> Option<&'a M> {
    let mut rest = legal.iter();
    moves.iter().find(|&mv| !rest.any(|legal| legal == mv) && !legal.contains(mv))
}
