//! Tests that scores and outcomes are for the player to move.
//!
//! In random games the scores say little about who wins. So here the evaluator guides the players: each
//! picks either the moves that it likes or the moves that it dislikes. That drives the scores far apart,
//! and high scores must then not go with losing.

use std::collections::HashSet;

use num_traits::ToPrimitive;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::rules::{NO_MOVE, random_move};
use super::{Check, Rule, Violation};
use crate::eval::Evaluator;
use crate::game::{Outcome, Player, Position, legal_moves};
use crate::key::key_of;

/// A guided player picks among at most this many random moves. More would make all games alike.
const CANDIDATES: usize = 6;
/// A correlation counts if it is this strong, so that a merely poor evaluator passes however many games are played,
const STRONG: f64 = 0.4;
/// and this many standard errors from 0. Chance gets that far about once in 50,000 tries.
const SIGNIFICANT: f64 = 4.1;

/// For each player: 1 to follow the evaluator, and −1 to do the opposite.
type Guidance = [f64; 2];

/// Two series of games. The first is one-sided if the evaluator is right or reversed. The second is
/// one-sided if the evaluator is right for one player and reversed for the other.
const SERIES: [[Guidance; 2]; 2] = [[[1.0, -1.0], [-1.0, 1.0]], [[1.0, 1.0], [-1.0, -1.0]]];

pub(super) fn check<P: Position + Clone, E: Evaluator<P>>(
    check: &Check,
    start: &P,
    evaluator: &mut E,
) -> Result<(), Violation> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(check.seed);
    let mut series = [Vec::new(), Vec::new()];
    for (games, guidance) in series.iter_mut().zip(SERIES) {
        // A small game repeats the same few lines, and a repeat is no new evidence.
        let mut lines = HashSet::new();
        for number in 0..check.games as usize {
            let game = play(start, evaluator, guidance[number % 2], check.plies, &mut generator)?;
            games.extend(game.filter(|game| lines.insert(key_of(&game.line))));
        }
    }
    // A wrong outcome also makes the scores look reversed, so it is tested first.
    let wrong_outcome = series.iter().find_map(|games| outcome_for_first_player(games));
    wrong_outcome.or_else(|| reversed_scores(&series)).map_or(Ok(()), Err)
}

/// A game that one of the players has won.
struct Game<M> {
    line: Vec<M>,
    /// For each player, the last two scores with that player to move, and their plies. The last comes first.
    scores: [Vec<(f64, usize)>; 2],
    last_mover: Player,
    /// What `turn` said at the end.
    final_turn: Player,
    /// The winner, according to `outcome`.
    winner: Player,
}

/// Plays one guided game. `None` if it is drawn or unfinished.
fn play<P: Position + Clone, E: Evaluator<P>>(
    start: &P,
    evaluator: &mut E,
    guidance: Guidance,
    plies: usize,
    generator: &mut Xoshiro256PlusPlus,
) -> Result<Option<Game<P::Move>>, Violation> {
    let (mut position, mut line) = (start.clone(), Vec::new());
    let (mut scores, mut last_mover) = ([Vec::new(), Vec::new()], start.turn());
    while position.outcome().is_none() && line.len() < plies {
        last_mover = position.turn();
        let mv = if position.is_chance() {
            random_move(&position, generator)
        } else {
            let latest = &mut scores[last_mover.index()];
            latest.truncate(1);
            latest.insert(0, (score(evaluator, &position), line.len()));
            guided_move(&mut position, evaluator, guidance[last_mover.index()], generator)
        };
        let mv = mv.ok_or_else(|| Violation::new(Rule::Moves, &line, NO_MOVE))?;
        position.make(&mv);
        line.push(mv);
    }
    let winner = match position.outcome() {
        Some(Outcome::Win) => position.turn(),
        Some(Outcome::Loss) => position.turn().other(),
        _ => return Ok(None),
    };
    Ok(Some(Game { line, scores, last_mover, final_turn: position.turn(), winner }))
}

fn score<P: Position, E: Evaluator<P>>(evaluator: &mut E, position: &P) -> f64 {
    evaluator.set_root(position);
    evaluator.evaluate(position).to_f64().unwrap_or(0.0)
}

/// The best of a few random moves, or the worst if `direction` is −1. `outcome` is under test too, so it
/// has no say: a move that ends the game is played only if it is the first to be drawn.
fn guided_move<P: Position, E: Evaluator<P>>(
    position: &mut P,
    evaluator: &mut E,
    direction: f64,
    generator: &mut Xoshiro256PlusPlus,
) -> Option<P::Move> {
    let (moves, mover) = (legal_moves(position), position.turn());
    let mut best: Option<(f64, &P::Move)> = None;
    for _ in 0..moves.len().min(CANDIDATES) {
        let mv = moves.choose(generator)?;
        let undo = position.make(mv);
        let sign = if position.turn() == mover { direction } else { -direction };
        let merit = position.outcome().is_none().then(|| sign * score(evaluator, position));
        position.unmake(mv, undo);
        match merit {
            None if best.is_none() => return Some(mv.clone()),
            Some(merit) if best.is_none_or(|best| merit > best.0) => best = Some((merit, mv)),
            _ => {}
        }
    }
    best.map(|(_, mv)| mv.clone())
}

/// How much more often a player had the higher score in one group of games than in the other.
#[derive(Clone, Copy)]
struct Correlation {
    /// From −1 for never to 1 for always.
    strength: f64,
    is_clear: bool,
}

impl Correlation {
    /// A Mann–Whitney test that `player` scored higher in the games for which `is_higher` holds.
    ///
    /// The winner's last turn is often a ply later than the loser's, so a score that merely rises or falls
    /// as the game goes on would seem to predict the result. Of a game's last two scores, the test therefore
    /// takes the one that speaks against a correlation.
    fn of<M>(games: &[Game<M>], player: Player, is_higher: impl Fn(&Game<M>) -> bool) -> Self {
        let (mut higher, mut lower) = (Vec::new(), Vec::new());
        for game in games {
            let scores = game.scores[player.index()].iter().map(|&(score, _)| score);
            if is_higher(game) {
                higher.extend(scores.reduce(f64::min));
            } else {
                lower.extend(scores.reduce(f64::max));
            }
        }
        lower.sort_by(f64::total_cmp);
        let lead = |score: &f64| {
            let below = lower.partition_point(|other| other < score);
            let above = lower.len() - lower.partition_point(|other| other <= score);
            below as f64 - above as f64
        };
        let pairs = (higher.len() as f64 * lower.len() as f64).max(1.0);
        let strength = higher.iter().map(lead).sum::<f64>() / pairs;
        let standard_error = ((higher.len() + lower.len() + 1) as f64 / 3.0 / pairs).sqrt();
        Self { strength, is_clear: strength >= STRONG.max(SIGNIFICANT * standard_error) }
    }
}

/// Finds an `outcome` that is always for the first player. The first player's scores then contradict it
/// only in games that end on the second player's turn, and predict the winner once those are turned round.
fn outcome_for_first_player<M: std::fmt::Debug>(games: &[Game<M>]) -> Option<Violation> {
    let first_really_won = |game: &Game<M>| game.winner == game.final_turn;
    let is_predicted = |game: &&Game<M>| {
        let sign = if first_really_won(game) { 1.0 } else { -1.0 };
        game.scores[0].first().is_some_and(|&(score, _)| sign * score > 0.0)
    };
    let ending_on = |turn: Player| games.iter().filter(move |game| game.final_turn == turn);
    let is_mostly_predicted = |turn: Player| {
        let (all, predicted) =
            (ending_on(turn).count(), ending_on(turn).filter(is_predicted).count());
        // A sign test.
        2.0 * predicted as f64 - all as f64 > SIGNIFICANT * (all as f64).sqrt()
    };
    let is_found = is_mostly_predicted(Player::First)
        && is_mostly_predicted(Player::Second)
        && Correlation::of(games, Player::First, first_really_won).is_clear;
    let example = ending_on(Player::Second).find(is_predicted).filter(|_| is_found)?;
    let detail = "`outcome` seems to be always for the first player: in games that ended on the second player's turn, \
                  such as this one, it mostly made the player with the worse score the winner; \
                  `outcome` must be for the player whom `turn` names";
    Some(Violation::new(Rule::Sign, &example.line, detail))
}

/// Finds a player whose scores are higher before a loss than before a win, and names the likeliest cause.
fn reversed_scores<M: std::fmt::Debug>(series: &[Vec<Game<M>>; 2]) -> Option<Violation> {
    let with_losing = |games, player| Correlation::of(games, player, |game| game.winner != player);
    let (games, player, correlation) = series
        .iter()
        .flat_map(|games| {
            [Player::First, Player::Second].map(|it| (games, it, with_losing(games, it)))
        })
        .filter(|(.., correlation)| correlation.is_clear)
        .max_by(|a, b| a.2.strength.total_cmp(&b.2.strength))?;
    let [name, other] = [player, player.other()].map(|it| ["first", "second"][it.index()]);
    let cause = if with_losing(games, player.other()).strength < 0.0 {
        format!("the evaluator seems to score always for the {other} player")
    } else if games.iter().all(|game| game.winner != game.last_mover) {
        "`outcome` seems to be for the player who has just moved, as the last move lost every game \
         (if your rules say so, the evaluator has the wrong sign)"
            .into()
    } else {
        "the evaluator seems to have the wrong sign (or else `outcome` swaps win and loss)".into()
    };
    let lost = games.iter().filter(|game| game.winner != player);
    let last_scores = lost.filter_map(|game| Some((game, *game.scores[player.index()].first()?)));
    let (game, (score, ply)) = last_scores.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let percent = 50.0 + 50.0 * correlation.strength;
    let detail = format!(
        "{cause}. With the {name} player to move, scores were higher before a loss than before a win {percent:.0}% \
         of the time, such as {score} here; the evaluator and `outcome` must both be for the player whom `turn` names"
    );
    Some(Violation::new(Rule::Sign, &game.line[..ply], detail))
}
