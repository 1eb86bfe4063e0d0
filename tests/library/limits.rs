//! Limits and counts.

use std::cell::Cell;
use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::order::{Perfect, Static, TableMove};
use plyward::*;

use crate::graph::{Graph, Judge};
use crate::support::*;

const HOUR: Duration = Duration::from_secs(3600);

fn engine(settings: Settings) -> Boxed<'static, ConnectFour, i32> {
    searcher_of(Threats::new())
        .ordered(orderer(ORDERERS - 1))
        .settings(settings)
        .table(1 << 16)
        .unwrap()
}

#[test]
fn a_search_stopped_at_once_gives_a_legal_unsearched_move() {
    let stopped = StopHandle::new();
    stopped.stop();
    let mut searcher = engine(Settings::new());
    for (limits, stop) in [
        (Limits::new().time(Duration::ZERO), Stop::Time),
        (Limits::new().nodes(1), Stop::Nodes),
        (Limits::new().nodes(4), Stop::Nodes),
        (Limits::new().stop_on(&stopped), Stop::Requested),
    ] {
        assert_eq!(searcher.search(&mut ConnectFour::new(), &depth(1)).unwrap().best_move, Some(4));
        let mut board: ConnectFour = "444444111111".parse().unwrap();
        let report = searcher.search(&mut board, &limits).unwrap();
        assert_eq!(
            (report.value, report.depth, report.proven, report.stop),
            (None, 0, false, stop)
        );
        assert!(legal_moves(&board).contains(&report.best_move.unwrap()) && report.pv.len() == 1);
    }
}

#[test]
fn an_interrupted_single_pass_gives_its_best_move_so_far_as_a_bound() {
    let tree = tree("[[3,4],[7,8],[9,9]]");
    let report = searcher_of(Estimates::new())
        .settings(textbook())
        .search(&mut tree.root(), &depth(2).nodes(8))
        .unwrap();
    assert_eq!(
        (report.best_move, report.value, report.bound),
        (Some(2), Some(Value::Score(7)), Bound::Lower)
    );
}

#[test]
fn a_stop_at_any_node_spoils_nothing() {
    let start: ConnectFour = "4453".parse().unwrap();
    let expected = check::minimax(&mut start.clone(), &mut Threats::new(), 4, u64::MAX);
    for algorithm in EXACT_ALGORITHMS {
        let (mut board, mut searcher) = (start, engine(Settings::new().algorithm(algorithm)));
        for nodes in 0..searcher.search(&mut board, &depth(4)).unwrap().stats.nodes {
            searcher.clear();
            let report = searcher.search(&mut board, &depth(4).nodes(nodes)).unwrap();
            assert_eq!((report.stop, report.stats.nodes, board), (Stop::Nodes, nodes, start));
            assert_eq!(searcher.search(&mut board, &depth(4)).unwrap().value, expected);
        }
    }
}

#[test]
fn limits_hold_in_any_order() {
    let setters: [fn(Limits, bool) -> Limits; 3] = [
        |limits, tight| limits.depth(if tight { 3 } else { 42 }),
        |limits, tight| limits.nodes(if tight { 500 } else { u64::MAX }),
        |limits, tight| limits.time(if tight { Duration::from_millis(5) } else { Duration::MAX }),
    ];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for (tight, stop) in [Stop::Depth, Stop::Nodes, Stop::Time].into_iter().enumerate() {
            let limits = order
                .iter()
                .fold(Limits::new(), |limits, &which| setters[which](limits, which == tight));
            assert_eq!(
                engine(Settings::new()).search(&mut ConnectFour::new(), &limits).unwrap().stop,
                stop
            );
        }
    }
}

#[test]
fn a_slow_evaluator_is_stopped_within_a_node() {
    let (handle, calls) = (StopHandle::new(), Cell::new(0));
    let slow = |_: &ConnectFour| {
        std::thread::sleep(Duration::from_millis(1));
        calls.set(calls.get() + 1);
        if calls.get() == 20 {
            handle.stop();
        }
        0
    };
    let report =
        searcher_of(slow).search(&mut ConnectFour::new(), &Limits::new().stop_on(&handle)).unwrap();
    assert!(report.stop == Stop::Requested && calls.get() <= 28, "{} calls", calls.get());
}

#[test]
fn the_time_limit_reaches_into_the_oracle() {
    let mut root = Synthetic::new().width(36).depth(20).root().unwrap();
    let mut searcher = searcher_of(Estimates::new()).ordered(Perfect::new()).settings(textbook());
    assert_eq!(
        searcher.search(&mut root, &Limits::new().time(Duration::from_millis(5))).unwrap().stop,
        Stop::Time
    );
}

#[test]
fn a_finished_game_says_so() {
    let mut won: TicTacToe = "XXXOO....".parse().unwrap();
    let report =
        searcher_of(Lines::new()).search(&mut won, &Limits::new().time(Duration::ZERO)).unwrap();
    assert_eq!(
        (report.stop, report.best_move, report.value),
        (Stop::GameOver, None, Some(Value::Loss(0)))
    );
    assert!(report.proven && report.pv.is_empty());
}

#[test]
fn a_solved_position_returns_at_once() {
    let report = engine(Settings::new())
        .search(&mut "4455".parse().unwrap(), &Limits::new().time(HOUR))
        .unwrap();
    assert_eq!((report.stop, report.value), (Stop::Proven, Some(Value::Win(3))));
    assert!(report.depth <= 3);
    let drawn =
        searcher_of(Lines::new()).search(&mut TicTacToe::new(), &Limits::new().time(HOUR)).unwrap();
    assert_eq!((drawn.stop, drawn.depth), (Stop::Proven, 9));
}

#[test]
fn a_table_keeps_to_its_budget_or_is_refused() {
    let bytes = |budget: usize| {
        Searcher::<TicTacToe, _>::new(Lines::new())
            .table(budget)
            .map(|searcher| searcher.table_bytes())
    };
    assert_eq!([bytes(0), bytes(100), bytes(65 << 20)], [Ok(0), Ok(64), Ok(65 << 20)]);
    assert!(matches!(bytes(usize::MAX), Err(Error::Setting(_))));
    if cfg!(all(target_os = "linux", target_pointer_width = "64")) {
        assert!(matches!(bytes(MAX_TABLE_BYTES as usize), Err(Error::Resources(_))));
    }
}

fn without_times<M, S>(mut report: Report<M, S>) -> Report<M, S> {
    report.elapsed = Duration::ZERO;
    report.iterations.iter_mut().for_each(|iteration| iteration.elapsed = Duration::ZERO);
    report
}

#[test]
fn a_cleared_searcher_is_as_new_whatever_came_before() {
    let positions: [ConnectFour; 3] =
        ["", "4453", "1234567"].map(|columns| columns.parse().unwrap());
    for number in 0..ORDERERS {
        let new = || searcher_of(Threats::new()).ordered(orderer(number)).table(1 << 10).unwrap();
        let expected =
            positions.map(|mut board| without_times(new().search(&mut board, &depth(4)).unwrap()));
        let mut reused = new();
        for which in (0..100).map(|run| key_of(&run) as usize % 3) {
            reused.clear();
            assert_eq!(
                without_times(reused.search(&mut positions[which].clone(), &depth(4)).unwrap()),
                expected[which]
            );
        }
    }
}

#[test]
fn a_kept_table_makes_the_next_search_cheaper() {
    let (mut board, mut searcher) = (ConnectFour::new(), engine(Settings::new()));
    let [first, second] = [(); 2].map(|()| searcher.search(&mut board, &depth(6)).unwrap());
    assert!(first.value == second.value && second.stats.nodes * 4 < first.stats.nodes);
}

/// Counts what the search asks of it.
struct Meter {
    judge: Judge<i32>,
    scored: u64,
    pushed: u64,
}

impl Evaluator<Graph> for Meter {
    type Score = i32;
    fn evaluate(&mut self, graph: &Graph) -> i32 {
        self.scored += 1;
        self.judge.evaluate(graph)
    }
    fn terminal(&mut self, graph: &Graph, outcome: Outcome) -> Value<i32> {
        self.scored += 1;
        self.judge.terminal(graph, outcome)
    }
    fn horizon(&mut self, graph: &Graph) -> Horizon {
        self.judge.horizon(graph)
    }
    fn noisy_moves(&mut self, graph: &Graph, out: &mut MoveList<usize>) {
        self.judge.noisy_moves(graph, out);
    }
    fn push(&mut self, _: &Graph, _: &usize) {
        self.pushed += 1;
    }
}

#[test]
fn quiescence_re_searches_and_ordering_are_all_counted() {
    let mut total = Stats::default();
    for seed in 0..200 {
        let mut meter = Meter { judge: Judge::new(), scored: 0, pushed: 0 };
        meter.judge.quiescence = true;
        let mut searcher = Searcher::new(meter)
            .orderer(Static::new())
            .settings(textbook().algorithm(Algorithm::Pvs));
        let stats = searcher.solve(&mut Graph::random(seed), &depth(4)).unwrap().stats;
        let meter = searcher.evaluator_mut();
        assert_eq!(meter.scored, stats.evaluations + stats.ordering_evaluations);
        assert_eq!(meter.pushed, stats.nodes - 1 + stats.ordering_evaluations);
        total += &stats;
    }
    assert!(total.quiescence_nodes > 0 && total.re_searches > 0 && total.ordering_evaluations > 0);
}

#[test]
fn every_setting_changes_the_search_or_is_refused() {
    let search = |settings: Settings, table: usize| {
        let searcher = searcher_of(Threats::new()).ordered(TableMove::new()).settings(settings);
        searcher
            .table(table)?
            .search(&mut "4453".parse().unwrap(), &depth(7))
            .map(|report| report.stats)
    };
    let new = Settings::new;
    let mut changed = vec![
        new().deepening(false),
        new().depth_step(2),
        new().fail_hard(true),
        new().aspiration(1.0),
    ];
    changed.extend([new().multi_pv(2), new().table_from_depth(3)]);
    changed.extend(ALGORITHMS[2..].iter().map(|&algorithm| new().algorithm(algorithm)));
    let baseline = search(new(), 1 << 16).unwrap();
    for settings in changed {
        assert_ne!(search(settings.clone(), 1 << 16).unwrap(), baseline, "{settings:?}");
    }
    for (settings, table) in [
        (textbook().aspiration(5.0), 0),
        (textbook().depth_step(2), 0),
        (textbook().stop_when_proven(false), 0),
        (new().aspiration(0.5), 0),
        (new().aspiration(f64::NAN), 0),
        (new().depth_step(0), 0),
        (new().multi_pv(0), 0),
        (new().equal_depth_only(true), 0),
        (new().table_from_depth(2), 0),
        (new().algorithm(Algorithm::Minimax), 64),
        (new().algorithm(Algorithm::Minimax).fail_hard(true), 0),
        (new().algorithm(Algorithm::Mtdf).fail_hard(true), 64),
        (new().algorithm(Algorithm::Sss).aspiration(5.0), 64),
        (new().algorithm(Algorithm::Lalphabeta).multi_pv(2), 0),
    ] {
        assert!(matches!(search(settings.clone(), table), Err(Error::Setting(_))), "{settings:?}");
    }
    for plies in [0, MAX_PLY + 1] {
        assert!(matches!(
            engine(new()).search(&mut ConnectFour::new(), &depth(plies)),
            Err(Error::Setting(_))
        ));
    }
}
