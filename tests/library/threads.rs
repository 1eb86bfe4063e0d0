//! Parallel search, under stress: tiny tables, and more threads than cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
use plyward::games::tree::{Estimates, Synthetic, SyntheticNode};
use plyward::order::{TableMove, Unordered};
use plyward::*;

use crate::support::*;

#[test]
fn threads_prove_the_same_values_and_best_moves() {
    let parts = || boxed(Threats::new(), ThreatsFirst::new());
    for columns in ["", "1", "24", "335", "1155"] {
        let mut board = ConnectFour::with_size(5, 4).unwrap().after(columns).unwrap();
        let mut alone = connect4_solver(1 << 20)
            .settings(textbook().algorithm(Algorithm::Bisection).multi_pv(9));
        let expected = alone.solve(&mut board, &Limits::new()).unwrap();
        for (threads, table) in [(2, 1 << 20), (2, 1 << 10), (5, 1 << 12), (16, 1 << 14)] {
            let report = connect4_solver(table)
                .threads(threads, parts)
                .solve(&mut board, &Limits::new())
                .unwrap();
            assert_eq!((report.value, report.proven), (expected.value, true));
            let chosen =
                expected.lines.iter().find(|line| Some(line.pv[0]) == report.best_move).unwrap();
            assert_eq!(Some(chosen.value), expected.value);
        }
    }
}

#[test]
fn threads_keep_fixed_depth_values_and_whole_lines_with_every_algorithm() {
    let mut board = Kalah::new();
    let expected = searcher_of(Stores::new())
        .settings(Settings::new().multi_pv(3))
        .search(&mut board, &depth(9))
        .unwrap();
    let values =
        |report: &Report<u8, i32>| report.lines.iter().map(|line| line.value).collect::<Vec<_>>();
    for (algorithm, (threads, table)) in
        EXACT_ALGORITHMS.into_iter().flat_map(|it| [(it, (2, 1 << 18)), (it, (6, 64))])
    {
        let parts = || boxed(Stores::new(), (TableMove::new(), ExtraTurnsFirst::new()));
        let settings = Settings::new().algorithm(algorithm).equal_depth_only(true).multi_pv(3);
        let searcher =
            searcher_of(Stores::new()).ordered(parts().1).settings(settings).table(table).unwrap();
        let report = searcher.threads(threads, parts).search(&mut board, &depth(9)).unwrap();
        assert_eq!(values(&report), values(&expected), "{algorithm}");
        assert_eq!(Some(replay(&board, &mut Stores::new(), &report.pv)), report.value);
    }
}

#[test]
fn wide_scores_survive_a_contended_table() {
    let evaluator = |node: &SyntheticNode| f64::from(node.estimate()) / 7.0;
    for seed in 0..10 {
        let mut root = Synthetic::new().depth(20).seed(seed).root().unwrap();
        let expected = searcher_of(evaluator).search(&mut root, &depth(8)).unwrap().value;
        let searcher = searcher_of(evaluator)
            .settings(Settings::new().algorithm(Algorithm::Pvs))
            .table(256)
            .unwrap();
        let report = searcher
            .threads(4, move || boxed(evaluator, Unordered::new()))
            .search(&mut root, &depth(8))
            .unwrap();
        assert_eq!(report.value, expected);
    }
}

#[test]
fn the_node_limit_and_the_counts_take_in_every_thread() {
    let calls = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&calls);
    let parts = move || {
        let calls = Arc::clone(&counter);
        boxed(
            move |board: &ConnectFour| {
                (calls.fetch_add(1, SeqCst), Threats::new().evaluate(board)).1
            },
            Unordered::new(),
        )
    };
    let mut searcher = searcher_of(parts().0).table(1 << 16).unwrap().threads(3, parts);
    let stats =
        searcher.solve(&mut ConnectFour::new(), &Limits::new().nodes(300_000)).unwrap().stats;
    assert!((299_000..=300_000).contains(&stats.nodes) && stats.evaluations >= calls.load(SeqCst));
}

#[test]
fn no_thread_is_left_behind() {
    static ALIVE: AtomicI64 = AtomicI64::new(0);
    static STARTED: AtomicI64 = AtomicI64::new(0);
    struct Presence;
    impl Drop for Presence {
        fn drop(&mut self) {
            ALIVE.fetch_sub(1, SeqCst);
        }
    }
    // A thread-local is dropped only when its thread really ends.
    thread_local!(static PRESENCE: Presence = (ALIVE.fetch_add(1, SeqCst), STARTED.fetch_add(1, SeqCst), Presence).2);
    let parts = || PRESENCE.with(|_| boxed(Threats::new(), ThreatsFirst::new()));
    let mut searcher = connect4_solver(1 << 16).threads(3, parts);
    for _ in 0..200 {
        let report = searcher
            .search(&mut ConnectFour::new(), &Limits::new().time(Duration::from_millis(1)))
            .unwrap();
        assert_eq!((report.stop, ALIVE.load(SeqCst)), (Stop::Time, 0));
    }
    assert_eq!(STARTED.load(SeqCst), 400);
}

#[test]
fn a_panic_or_a_fault_on_any_thread_reaches_the_caller() {
    type Judge = fn(&ConnectFour) -> f32;
    let (sound, panics, nan): (Judge, Judge, Judge) =
        (|_| 0.0, |_| panic!("the evaluator broke"), |_| f32::NAN);
    let search = |leader: Judge, helper: Judge| {
        let mut searcher = searcher_of(leader)
            .table(1 << 10)
            .unwrap()
            .threads(3, move || boxed(helper, Unordered::new()));
        catch_unwind(AssertUnwindSafe(|| searcher.search(&mut ConnectFour::new(), &Limits::new())))
    };
    for (leader, helper) in [(sound, panics), (panics, sound)] {
        assert_eq!(
            search(leader, helper).unwrap_err().downcast_ref(),
            Some(&"the evaluator broke")
        );
    }
    assert!(matches!(search(sound, nan), Ok(Err(Error::NotANumber { .. }))));
}

#[test]
fn threads_need_a_table_and_a_sane_count() {
    for (threads, table) in [(2, 0), (0, 64), (MAX_THREADS + 1, 64)] {
        let searcher = searcher_of(Estimates::new()).table(table).unwrap();
        let result = searcher
            .threads(threads, || boxed(Estimates::new(), Unordered::new()))
            .search(&mut Synthetic::new().root().unwrap(), &depth(2));
        assert!(matches!(result, Err(Error::Setting(_))));
    }
}

#[test]
fn a_node_that_another_thread_finished_leaves_no_half_line() {
    for seed in 0..60 {
        let mut root = Synthetic::new().spread(100_000).error(100_000).seed(seed).root().unwrap();
        let parts = || boxed(Estimates::new(), Unordered::new());
        let searcher = searcher_of(Estimates::new()).settings(textbook().equal_depth_only(true));
        let report = searcher
            .table(1 << 20)
            .unwrap()
            .threads(4, parts)
            .search(&mut root, &depth(7))
            .unwrap();
        assert_eq!(Some(replay(&root, &mut Estimates::new(), &report.pv)), report.value);
    }
}
