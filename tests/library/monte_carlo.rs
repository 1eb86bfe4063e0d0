//! Monte Carlo tree search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use plyward::games::checkers::Checkers;
use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tictactoe::TicTacToe;
use plyward::games::tree::Tree;
use plyward::*;

use crate::clock::{on, tick};
use crate::graph::{Graph, State};
use crate::support::*;

fn playouts(count: u64) -> Limits {
    Limits::new().playouts(count)
}

fn visits<M>(report: &Report<M, f64>) -> u64 {
    report.visits.iter().map(|visits| visits.count).sum()
}

/// A graph in which every third state may be a roll, whose later outcomes are the likelier.
#[derive(Clone, Debug, PartialEq)]
struct Dicey(Graph, bool);

impl Position for Dicey {
    type Move = usize;
    type Undo = usize;

    fn turn(&self) -> Player {
        self.0.turn()
    }
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        self.0.moves(out);
    }
    fn make(&mut self, mv: &usize) -> usize {
        self.0.make(mv)
    }
    fn unmake(&mut self, mv: &usize, undo: usize) {
        self.0.unmake(mv, undo);
    }
    fn is_chance(&self) -> bool {
        self.1 && self.0.at % 3 == 1
    }
    fn probability(&self, &outcome: &usize) -> f64 {
        let count = self.0.state().next.len();
        (2 * outcome + 2) as f64 / (count * (count + 1)) as f64
    }
}

impl Keyed for Dicey {
    fn key(&self) -> u64 {
        self.0.at as u64
    }
}

/// The true mean result for `player`, by plain recursion.
fn truth(game: &Dicey, player: Player) -> f64 {
    let sign = if game.turn() == player { 1.0 } else { -1.0 };
    let value = |mv: &usize| truth(&after(game, &[*mv]), game.turn());
    let moves = legal_moves(game);
    sign * match game.outcome() {
        Some(outcome) => f64::from(outcome as i8 - 1),
        None if game.is_chance() => moves.iter().map(|mv| game.probability(mv) * value(mv)).sum(),
        None => moves.iter().map(value).fold(-1.0, f64::max),
    }
}

fn mean(value: Value<f64>) -> f64 {
    match value {
        Value::Loss(_) => -1.0,
        Value::Score(mean) => mean,
        Value::Win(_) => 1.0,
    }
}

#[test]
fn it_proves_the_true_value_of_every_position_of_a_game_with_extra_turns_and_dice() {
    for seed in 0..300 {
        let mut game = Dicey(Graph::random(seed), seed % 2 == 0);
        let engine = Mcts::new().seed(seed).keep_tree();
        let mut engine = match seed % 5 {
            0 => engine.threads(2),
            1 => engine.evaluator(|| |game: &Dicey| game.0.state().score),
            2 => engine.orderer(|| order::from_fn(|_: &Dicey, &mv| mv)),
            _ => engine,
        };
        loop {
            // A first search that is cut short leaves a tree for the second, and claims no false proof.
            for limits in [Limits::new().nodes(seed % 40), Limits::new()] {
                let (before, player) = (game.clone(), game.turn());
                let report = engine.search(&mut game, &limits).unwrap();
                assert!(game == before && (report.proven || report.stop == Stop::Nodes));
                let Some(value) = report.value.filter(|_| report.proven) else { continue };
                let chosen = after(&game, report.best_move.as_slice());
                for found in [mean(value), truth(&chosen, player)] {
                    assert!((found - truth(&game, player)).abs() < 1e-9, "{seed}: {report:?}");
                }
                assert_eq!(
                    report.best_move.is_none(),
                    game.outcome().is_some() || game.is_chance()
                );
                after(&game, &report.pv);
            }
            let moves = legal_moves(&game);
            let Some(mv) = moves.get(seed as usize % moves.len().max(1)) else { break };
            game.make(mv);
        }
    }
}

#[test]
fn the_length_of_a_proof_bounds_the_true_one() {
    for seed in 0..100 {
        let board = &mut lab::opening(&TicTacToe::new(), 3 + seed as usize % 3, seed).0;
        let exact = check::minimax(board, &mut |_: &TicTacToe| 0.0, 9, u64::MAX);
        let report = Mcts::new().seed(seed).search(board, &Limits::new()).unwrap();
        assert_eq!((report.stop, report.value.map(mean)), (Stop::Proven, exact.map(mean)));
        assert!(match report.bound {
            Bound::Exact => exact == report.value,
            Bound::Lower => exact >= report.value,
            Bound::Upper => exact <= report.value,
        });
    }
}

#[test]
fn random_play_keeps_the_odds_of_a_roll() {
    // With room for the root's children only, every result comes from a playout.
    let tree: Tree<f64> = "[?[1/4@1, 3/4@-1], ?[0.9@1, 0.1@-1]]".parse().unwrap();
    let mut engine = Mcts::new().memory(150).exploration(100.0);
    let report = engine.search(&mut tree.root(), &playouts(10_000)).unwrap();
    let [best, other] = &report.visits[..] else { panic!("{report:?}") };
    assert!(!report.proven && best.mv == 2, "{report:?}");
    assert!((best.mean - 0.8).abs() < 0.05 && (other.mean + 0.5).abs() < 0.05, "{report:?}");
}

#[test]
fn a_seed_repeats_its_search_and_the_report_adds_up() {
    let search = |engine: &mut Mcts<Kalah>| {
        let mut report = engine.search(&mut Kalah::new(), &playouts(500)).unwrap();
        report.elapsed = Duration::ZERO;
        report
    };
    let mut engine = Mcts::new().seed(5).keep_tree();
    let report = search(&mut engine);
    assert_eq!((report.stop, report.stats.playouts, visits(&report)), (Stop::Playouts, 500, 500));
    assert!(report.visits.is_sorted_by_key(|visits| std::cmp::Reverse(visits.count)));
    for (line, visits) in report.lines.iter().zip(&report.visits) {
        assert_eq!((line.pv[0], line.value), (visits.mv, Value::Score(visits.mean)));
    }
    assert_eq!((report.lines.len(), report.best_move), (6, Some(report.visits[0].mv)));
    assert_eq!((&report.pv, report.value), (&report.lines[0].pv, Some(report.lines[0].value)));
    engine.clear();
    assert_eq!(search(&mut engine), report);
    engine.clear();
    Engine::trial_start(&mut engine, 1);
    assert_ne!(search(&mut engine), report);
    assert_ne!(search(&mut Mcts::new().seed(6)), report);
}

#[test]
fn the_tree_is_kept_for_its_own_positions_only() {
    let (mut engine, mut board) = (Mcts::new().keep_tree(), ConnectFour::new());
    let mut kept = |board: &mut ConnectFour, limits: Limits| {
        let report = engine.search(board, &limits).unwrap();
        (visits(&report) - report.stats.playouts, report)
    };
    let (_, first) = kept(&mut board, playouts(2000));
    assert_eq!(kept(&mut board, playouts(0)).1.visits, first.visits);
    // The move's first playout came before it had children.
    let (count, second) = kept(&mut after(&board, &first.pv[..1]), playouts(0));
    assert_eq!((count, &second.pv[..]), (first.visits[0].count - 1, &first.pv[1..]));
    assert!(kept(&mut after(&board, &first.pv[..3]), playouts(100)).0 > 0);
    assert_eq!(kept(&mut board, playouts(100)).0, 0);
    // Nor does a root that lacked some moves stand for its position.
    let (count, narrow) = kept(&mut board, playouts(100).root_moves([1, 2]));
    assert_eq!((count, narrow.visits.len()), (0, 2));
    assert_eq!(kept(&mut board, playouts(100)).1.visits.len(), 7);

    let mut forgetful = Mcts::new();
    let counts = [(); 2].map(|()| visits(&forgetful.search(&mut board, &playouts(50)).unwrap()));
    assert_eq!(counts, [50, 50]);
}

#[test]
fn the_same_position_with_another_past_starts_afresh() {
    let start: Checkers = "B:WK29:BK4".parse().unwrap();
    let mut engine = Mcts::new().playout_plies(0).keep_tree();
    let mut kept = |mut board: Checkers| {
        let report = engine.search(&mut board, &playouts(20)).unwrap();
        visits(&report) - report.stats.playouts
    };
    let mut again = start.clone();
    for name in ["4-8", "29-25", "8-4", "25-29"] {
        again.make(legal_moves(&again).iter().find(|mv| format!("{mv:?}") == name).unwrap());
    }
    assert_eq!(again.key(), start.key());
    assert_eq!([again.clone(), again, start].map(&mut kept), [0, 20, 0]);
}

#[test]
fn a_search_that_fills_its_memory_goes_on_without_growing() {
    for threads in [1, 3] {
        let mut engine = Mcts::new().memory(30_000).threads(threads).keep_tree();
        let mut board = ConnectFour::new();
        for _ in 0..3 {
            let report = engine.search(&mut board, &playouts(3001)).unwrap();
            assert_eq!((report.stop, report.stats.playouts), (Stop::Playouts, 3001));
            assert!((29_800..=30_000).contains(&engine.tree_bytes()), "{}", engine.tree_bytes());
            board.make(&report.pv[0]);
        }
        assert_eq!(engine.search(&mut board, &depth(30)).unwrap().stop, Stop::Depth);
    }
    let mut roomy = Mcts::new();
    roomy.search(&mut ConnectFour::new(), &playouts(3001)).unwrap();
    assert!((100_000..1 << 20).contains(&roomy.tree_bytes()));
}

#[test]
fn an_endless_playout_is_cut_off_as_a_draw() {
    let circle = |turn, next| State::new(turn, vec![next, next]);
    let mut game = Graph::new(vec![circle(Player::First, 1), circle(Player::Second, 0)]);
    let report = Mcts::new().search(&mut game, &playouts(2)).unwrap();
    assert_eq!((report.value, report.proven), (Some(Value::Score(0.0)), false));
    assert_eq!(report.stats.nodes, 2 * (2 + 1000));
    let mut corridor = Graph::new(vec![State::new(Player::First, vec![0])]);
    let report = Mcts::new().playout_plies(0).search(&mut corridor, &playouts(1100)).unwrap();
    assert_eq!(report.stats.deepest_ply, MAX_PLY);
}

#[test]
fn every_limit_holds_on_any_number_of_threads() {
    let stopped = StopHandle::new();
    stopped.stop();
    for threads in [1, 2] {
        let search = |limits: Limits| {
            let report = Mcts::new().threads(threads).search(&mut ConnectFour::new(), &limits);
            report.inspect(|report| assert!(report.best_move.is_some())).unwrap()
        };
        for nodes in [0, 3, 1000, 20_000] {
            let report = search(Limits::new().nodes(nodes));
            assert_eq!((report.stop, report.stats.nodes), (Stop::Nodes, nodes));
        }
        assert_eq!(search(Limits::new().time(Duration::from_millis(2))).stop, Stop::Time);
        let report = search(Limits::new().stop_on(&stopped));
        assert_eq!((report.stop, report.value), (Stop::Requested, None));
        let report = search(depth(3));
        assert_eq!((report.stop, report.stats.deepest_ply), (Stop::Depth, 3));
    }
    let refused = searcher_of(Threats::new()).search(&mut ConnectFour::new(), &playouts(9));
    assert!(matches!(refused, Err(Error::Setting(_))));
}

#[test]
fn it_spends_its_share_of_a_game_clock_and_none_on_a_forced_move() {
    let mut engine = Mcts::new().evaluator(|| |_: &ConnectFour| (tick(), 0).1).playout_plies(2);
    let limits = on(GameClock::new(Duration::from_secs(30)));
    let report = engine.search(&mut ConnectFour::new(), &limits).unwrap();
    assert!(report.stop == Stop::Time && (981..=2945).contains(&report.elapsed.as_millis()));
    let report = engine.search(&mut "17273".parse().unwrap(), &limits).unwrap();
    assert_eq!((report.stop, report.best_move), (Stop::Forced, Some(4)));
    assert!(report.stats.playouts < 200);
}

/// Follows the game by the incremental hooks alone, and counts its scores.
struct Follower(Vec<Kalah>, Arc<AtomicU64>);

impl Evaluator<Kalah> for Follower {
    type Score = i32;

    fn evaluate(&mut self, board: &Kalah) -> i32 {
        assert_eq!(self.0.last(), Some(board));
        self.1.fetch_add(1, Relaxed);
        Stores::new().evaluate(board)
    }
    fn set_root(&mut self, board: &Kalah) {
        self.0 = vec![after(board, &[])];
    }
    fn push(&mut self, board: &Kalah, mv: &u8) {
        self.0.push(after(board, &[*mv]));
    }
    fn pop(&mut self, board: &Kalah, _: &u8) {
        self.0.pop();
        assert_eq!(self.0.last(), Some(board));
    }
}

#[test]
fn an_evaluator_is_kept_in_step_and_counted() {
    let scores = Arc::new(AtomicU64::new(0));
    let counter = scores.clone();
    let engine = Mcts::new().evaluator(move || Follower(Vec::new(), counter.clone()));
    let mut engine = engine.orderer(order::Static::new).playout_plies(2);
    let stats = engine.search(&mut Kalah::new(), &playouts(300)).unwrap().stats;
    assert!(stats.evaluations == 300 && stats.ordering_evaluations > 0);
    assert_eq!(scores.load(Relaxed), stats.evaluations + stats.ordering_evaluations);
}

#[test]
fn an_evaluators_unit_does_not_matter_unless_it_is_given() {
    let search = |engine: Mcts<Kalah>, unit: f64, count| {
        let evaluator =
            move || move |board: &Kalah| unit * f64::from(Stores::new().evaluate(board));
        engine.evaluator(evaluator).search(&mut Kalah::new(), &playouts(count)).unwrap().visits
    };
    assert_eq!(search(Mcts::new(), 1.0, 300), search(Mcts::new(), 1024.0, 300));
    let gain = -Stores::new().evaluate(&after(&Kalah::new(), &[6]));
    let given = search(Mcts::new().winning_score(64.0), 1.0, 6);
    assert!(gain > 0 && given.iter().any(|it| (it.mv, it.mean) == (6, f64::from(gain) / 64.0)));
}

#[test]
fn an_orderers_first_moves_get_the_most_playouts() {
    let engine = Mcts::new().playout_plies(0).orderer(|| order::from_fn(|_: &ConnectFour, &mv| mv));
    let report = { engine }.search(&mut ConnectFour::new(), &playouts(100)).unwrap();
    assert_eq!(report.visits.iter().map(|it| it.mv).collect::<Vec<_>>(), [7, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn faults_are_errors_that_leave_the_position_as_it_was() {
    let step = |next| State::new(Player::First, next);
    let mut stuck = Graph::new(vec![step(vec![1]), step(vec![2]), step(vec![])]);
    let error = Mcts::new().threads(2).search(&mut stuck, &Limits::new()).unwrap_err();
    assert!(error.to_string().ends_with("after the moves 0 0") && stuck.at == 0, "{error}");
    let new = Mcts::<TicTacToe>::new;
    for (mut engine, cause) in [
        (new().evaluator(|| |_: &TicTacToe| f32::NAN), "NaN after the moves"),
        (new().orderer(order::Perfect::new), "cannot rank by true value"),
        (new().memory(100), "cannot even hold"),
        (new().threads(0), "from 1 to 256"),
        (new().exploration(f64::NAN), "exploration"),
        (new().winning_score(0.0), "above 0"),
        (new().winning_score(1.0), "needs an evaluator"),
    ] {
        let board = &mut TicTacToe::new();
        let error = engine.search(board, &playouts(50)).unwrap_err().to_string();
        assert!(error.contains(cause) && *board == TicTacToe::new(), "{error}");
    }
}

#[test]
fn it_plays_at_a_level() {
    let mut player = Level::new(Mcts::new(), 6).unwrap();
    let report = player.search(&mut "112233".parse::<ConnectFour>().unwrap(), &Limits::new());
    assert_eq!(report.unwrap().best_move, Some(4));
}
