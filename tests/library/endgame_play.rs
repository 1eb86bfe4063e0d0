//! Play with an endgame table, and tables that no longer fit their game.

use plyward::games::tictactoe::TicTacToe;
use plyward::retrograde::{Endings, Retrograde};
use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::cyclic::{self, Cyclic, Rule, THREEFOLD, Umpire};
use crate::graph::{Graph, Judge, State};
use crate::support::*;

/// More than any win in these graphs takes.
const ENDLESS: usize = 200;

/// Plays on from `game` against random moves, and returns what the player to move there gets.
fn result<P: Keyed + Clone, E: Evaluator<P, Score = i32> + Clone>(
    (start, game): (&P, &P),
    judge: &E,
    endings: &Endings,
    seed: u64,
) -> Value<i32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let settings = Settings::new().algorithm(EXACT_ALGORITHMS[seed as usize % 6]);
    let searcher = searcher_of(judge.clone()).table(1 << 12).unwrap().settings(settings);
    let mut searcher = searcher.endings(endings, start).unwrap();
    let (mut now, mut line, limits) = (game.clone(), Vec::new(), depth(1 + seed as u16 % 4));
    while now.outcome().is_none() {
        let moves = legal_moves(&now);
        // An opponent that mostly defends well makes for long games, and so for repetitions.
        let mv = match now.turn() == game.turn() || random.random_bool(0.7) {
            true => searcher.search(&mut now, &limits).unwrap().best_move.unwrap(),
            false => moves[random.random_range(0..moves.len())].clone(),
        };
        now.make(&mv);
        line.push(mv);
        if line.len() == ENDLESS {
            return Value::Score(0);
        }
    }
    replay(game, &mut judge.clone(), &line)
}

/// The graph with wins only, with margins only, or as it is.
fn scored(graph: &Graph, seed: u64) -> Graph {
    graph.changed(|_, state| {
        state.by_margin = [false, true, state.by_margin][seed as usize / 12 % 3];
        state.by_margin &= state.ending.is_some();
        if state.by_margin {
            state.ending = Some(Outcome::from_points(state.score, 0));
        }
    })
}

#[test]
fn with_a_whole_table_no_won_game_is_drawn_and_no_drawn_one_lost() {
    let mut decided = 0;
    for seed in 0..1500 {
        let (start, judge) = (scored(&Graph::cyclic(seed), seed), Judge::new());
        let endings = Retrograde::new().solve(&start, judge.clone(), [start.clone()]).unwrap();
        let leaf = |it: &Graph| {
            it.outcome().map_or(Value::Score(0), |end| judge.clone().terminal(it, end))
        };
        let truth = start.values_at(start.states.len() as u16, leaf)[0];
        assert!(result((&start, &start), &judge, &endings, seed) >= truth, "{seed}");
        decided += usize::from(truth > Value::Score(0));
    }
    assert!(decided > 300, "{decided}");
}

#[test]
fn that_holds_with_repetitions_too_and_from_any_past() {
    let mut spoilt = 0;
    for seed in 0..6000 {
        let is_tiny = seed % 5 < 3;
        let quiet_plies = (seed % 5 == 0).then_some(3 + seed as u16 % 7);
        let rule = Rule { times: 2 + u16::from(seed % 7 > 2), quiet_plies, ..THREEFOLD };
        let graph = if is_tiny { Cyclic::tiny(seed, rule).graph } else { Graph::cyclic(seed) };
        let (start, judge) = (Cyclic::new(scored(&graph, seed), rule), Umpire(Judge::new()));
        let endings = Retrograde::new().solve(&start, judge.clone(), [start.clone()]).unwrap();
        let (game, line) = lab::opening(&start, seed as usize % 11, seed);
        let truth = cyclic::Retrograde::new(&start).value(&line);
        assert!(result((&start, &game), &judge, &endings, seed) >= truth, "{seed}");
        spoilt += usize::from(endings.look_up(&game).unwrap().value != truth.map(f64::from));
    }
    assert!(spoilt > 100, "{spoilt}");
}

#[test]
fn a_finished_game_with_repetitions_has_its_margin() {
    let won = State { score: 3, by_margin: true, ..State::ending(Player::First, Outcome::Win) };
    let game = Cyclic::new(Graph::new(vec![State::new(Player::First, vec![1]), won]), THREEFOLD);
    let endings = Retrograde::new().solve(&game, Umpire(Judge::new()), [game.clone()]).unwrap();
    let found = endings.look_up(&after(&game, &[0])).unwrap();
    assert_eq!((found.value, found.proven), (Value::Score(3.0), true));
}

/// Scores an ending as +1, 0 or -1.
#[derive(Clone)]
struct Points;

impl Evaluator<TicTacToe> for Points {
    type Score = i32;

    fn evaluate(&mut self, _: &TicTacToe) -> i32 {
        0
    }
    fn terminal(&mut self, _: &TicTacToe, outcome: Outcome) -> Value<i32> {
        Value::Score(outcome as i32 - 1)
    }
}

#[test]
#[cfg(feature = "learn")]
fn a_table_of_points_proves_what_a_learned_evaluators_search_proves() {
    let start = TicTacToe::new();
    let endings = Retrograde::new().solve(&start, Points, [start]).unwrap();
    let learned = learn::Learner::new().games(100).jobs(1).run(&start, || Points).unwrap();
    let searcher = || searcher_of(learned.evaluator(&start, Points).unwrap());
    let mut with_table = searcher().endings(&endings, &start).unwrap();
    for mut board in (0..40).map(|seed| lab::opening(&start, 2 + seed as usize % 4, seed).0) {
        let found = with_table.search(&mut board, &depth(1)).unwrap();
        let solved = searcher().solve(&mut board, &Limits::new()).unwrap();
        assert_eq!((found.value, found.proven), (solved.value, true));
    }
}

#[test]
fn a_table_of_plain_wins_is_refused_for_an_evaluator_with_points() {
    let start = TicTacToe::new();
    let endings = Retrograde::new().solve(&start, |_: &TicTacToe| 0, [start]).unwrap();
    assert!(endings.check(&start, Points).is_err());
}

/// A game of `length` states, in which every move is forced.
fn line_of(length: usize, last: Outcome) -> Graph {
    let state = |at: usize| match at + 1 == length {
        true => State::ending(Player::after(at), last),
        false => State::new(Player::after(at), vec![at + 1]),
    };
    Graph::new((0..length).map(state).collect())
}

#[test]
fn an_edit_that_no_game_from_the_start_reaches_is_found_by_the_search_that_does() {
    let (old, new) = (line_of(700, Outcome::Loss), line_of(700, Outcome::Win));
    let late = |graph: &Graph, at| Graph { at, ..graph.clone() };
    let endings = Retrograde::new().solve(&old, Judge::<i32>::new(), [late(&old, 600)]).unwrap();
    let mut searcher = searcher_of(Judge::<i32>::new()).endings(&endings, &new).unwrap();
    for at in [598, 610] {
        let refusal = searcher.search(&mut late(&new, at), &depth(3)).unwrap_err().to_string();
        assert!(refusal.contains("a finished game has another result"), "{refusal}");
    }
    assert_eq!(endings.look_up(&late(&new, 610)), None);
    assert_eq!(endings.look_up(&late(&old, 610)).unwrap().value, Value::Win(89));
}

#[test]
fn a_table_is_refused_after_any_edit_that_changes_a_value_and_after_no_other() {
    let (mut refused, mut missed, mut kept) = (0, 0, 0);
    for seed in 0..1500 {
        let old = scored(&Graph::cyclic(seed), seed);
        let solve =
            |it: &Graph| Retrograde::new().solve(it, Judge::<i32>::new(), [it.clone()]).unwrap();
        let edited = 1 + seed as usize % (old.states.len() - 1);
        let new = old.changed(|at, state| match &mut state.ending {
            _ if at != edited => {}
            Some(outcome) => {
                (*outcome, state.by_margin) =
                    (if *outcome == Outcome::Win { Outcome::Loss } else { Outcome::Win }, false);
            }
            None => state.next.truncate(1),
        });
        let (endings, fresh) = (solve(&old), solve(&new));
        let is_wrong = |at: usize| {
            let truth = fresh.look_up(&Graph { at, ..new.clone() });
            truth.is_some() && truth != endings.look_up(&Graph { at, ..old.clone() })
        };
        let is_spoilt = (0..old.states.len()).any(is_wrong);
        match endings.check(&new, Judge::<i32>::new()).map_err(|it| it.to_string()) {
            // A margin has a distance that no value shows. The signature knows one line, whatever its moves are worth.
            Err(why) => {
                let has_margins = old.states.iter().any(|state| state.by_margin);
                assert!(is_spoilt || has_margins || why.contains("another game"), "{seed}: {why}");
            }
            Ok(()) if is_spoilt => missed += 1,
            Ok(()) => kept += 1,
        }
        refused += usize::from(is_spoilt);
    }
    assert!(kept > 300 && refused > 300 && missed * 50 < refused, "{kept}, {refused}, {missed}");
}
