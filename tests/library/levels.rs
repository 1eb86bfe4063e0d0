//! Difficulty levels.

use std::collections::BTreeSet;
use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::tree::Estimates;
use plyward::*;

use crate::clock::{on, tick};
use crate::support::*;

fn player(level: u8, seed: u64) -> Level<Boxed<'static, ConnectFour, i32>> {
    Level::new(searcher_of(Threats::new()), level).unwrap().seed(seed)
}

/// The moves of a game, and its winner.
fn game(players: [&mut dyn Engine<ConnectFour, Score = i32>; 2]) -> (Vec<u8>, Option<Player>) {
    let (mut board, mut moves) = (ConnectFour::new(), Vec::new());
    while let Some(mv) =
        players[board.turn().index()].search(&mut board, &Limits::new()).unwrap().best_move
    {
        board.make(&mv);
        moves.push(mv);
    }
    (moves, (board.outcome() == Some(Outcome::Loss)).then(|| board.turn().other()))
}

#[test]
fn a_seed_repeats_its_game_and_other_seeds_and_trials_do_not() {
    let (mut first, mut second) = (player(2, 1), player(2, 2));
    let expected = game([&mut first, &mut second]);
    [&mut first, &mut second].into_iter().for_each(Engine::clear);
    assert_eq!(game([&mut first, &mut second]), expected);
    [&mut first, &mut second].into_iter().for_each(Engine::clear);
    first.trial_start(1);
    assert_ne!(game([&mut first, &mut second]), expected);
    assert_ne!(game([&mut player(2, 3), &mut player(2, 2)]), expected);
}

#[test]
fn a_higher_level_wins_more() {
    let winners = (0..10).map(|seed| game([&mut player(1, seed), &mut player(5, seed)]).1);
    assert!(winners.filter(|&winner| winner == Some(Player::Second)).count() >= 9);
}

#[test]
fn mistakes_are_small_in_any_unit_and_rarer_at_higher_levels() {
    let choices = |text: &str, level| -> Vec<u32> {
        let tree = tree(text);
        let choice = |seed| {
            let mut player = Level::new(searcher_of(Estimates::new()), level).unwrap().seed(seed);
            let report = player.search(&mut tree.root(), &Limits::new()).unwrap();
            let mv = report.best_move.unwrap();
            assert_eq!([report.proven, report.bound == Bound::Exact], [mv == 1; 2]);
            assert_eq!((report.pv[0], report.value), (mv, Some(report.lines[0].value)));
            mv
        };
        (0..100).map(choice).collect()
    };
    let weak = choices("[10,9,8,7,-90]", 1);
    assert_eq!(weak, choices("[1000,900,800,700,-9000]", 1));
    assert_eq!(BTreeSet::from_iter(weak.clone()), BTreeSet::from([1, 2, 3, 4]));
    let best = |choices: &[u32]| choices.iter().filter(|&&mv| mv == 1).count();
    let [middling, full] = [7, 10].map(|level| best(&choices("[10,9,8,7,-90]", level)));
    assert!(best(&weak) < middling && middling < full && full == 100);
    assert_eq!(best(&choices("[900,9,8,7,5]", 1)), 100);
}

#[test]
fn a_level_keeps_to_every_limit() {
    let board = &mut ConnectFour::new();
    for nodes in [0, 5, 100, 1000] {
        let report = player(9, 1).search(board, &Limits::new().nodes(nodes)).unwrap();
        assert!(report.stats.nodes <= nodes && report.best_move.is_some());
    }
    for seed in 0..20 {
        let report = player(1, seed).search(board, &Limits::new().root_moves([1, 7])).unwrap();
        assert!(matches!(report.best_move, Some(1 | 7)));
    }
    let slow = searcher_of(|_: &ConnectFour| (tick(), 0).1);
    let limits = on(GameClock::new(Duration::from_secs(3)));
    let report = Level::new(slow, 9).unwrap().search(board, &limits).unwrap();
    assert!((20..100).contains(&report.elapsed.as_millis()), "{:?}", report.elapsed);
    assert!([0, 11].iter().all(|&level| matches!(Level::new((), level), Err(Error::Setting(_)))));
}
