//! Values and moves, in the cases that are easy to get wrong.

use plyward::games::connect4::ConnectFour;
use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::games::tree::{Estimates, Synthetic, TreeNode};
use plyward::order::{Killers, PvFirst, Static, TableMove};
use plyward::*;

use crate::graph::{Graph, Judge, State};
use crate::support::*;

fn with_table<'a, P: Keyed, E: Evaluator<P> + 'a>(
    evaluator: E,
    algorithm: Algorithm,
    bytes: usize,
) -> Boxed<'a, P, E::Score> {
    searcher_of(evaluator)
        .ordered(TableMove::new())
        .settings(Settings::new().algorithm(algorithm))
        .table(bytes)
        .unwrap()
}

#[test]
fn extra_turns_give_the_reference_value() {
    let mut board = Kalah::with_size(4, 3).unwrap();
    assert_eq!(after(&board, &[2]).turn(), board.turn());
    for plies in 1..=7 {
        let expected = check::minimax(&mut board, &mut Stores::new(), plies, u64::MAX);
        assert_eq!(
            searcher_of(Stores::new()).search(&mut board, &depth(plies)).unwrap().value,
            expected
        );
    }
    let mut twice = Graph::new(vec![
        State::new(Player::First, vec![1]),
        State::new(Player::First, vec![2, 3]),
        State::ending(Player::Second, Outcome::Win),
        State::ending(Player::Second, Outcome::Loss),
    ]);
    let report = searcher_of(Judge::<i32>::new()).search(&mut twice, &Limits::new()).unwrap();
    assert_eq!((report.value, report.pv), (Some(Value::Win(2)), vec![0, 1]));
}

#[test]
fn the_largest_margin_is_found() {
    let report = alphabeta(&tree("[1,[40,30],[[2,64]],7]"));
    assert_eq!((report.value, report.best_move), (Some(Value::Score(64)), Some(3)));
}

#[test]
fn the_fastest_win_and_the_longest_defence() {
    let mut lost: ConnectFour = "71523214715215162525".parse().unwrap();
    let report = connect4_solver(1 << 22).search(&mut lost, &Limits::new()).unwrap();
    assert_eq!((report.value, report.pv.len()), (Some(Value::Loss(20)), 20));
    assert_eq!(after(&lost, &report.pv).outcome(), Some(Outcome::Loss));
    let report = searcher_of(Lines::new())
        .search(&mut "...O.OXX.".parse().unwrap(), &Limits::new())
        .unwrap();
    assert_eq!((report.value, report.best_move), (Some(Value::Win(1)), Some(9)));
}

#[test]
fn a_position_met_at_two_plies_keeps_its_distance() {
    let first = |next: &[usize]| State::new(Player::First, next.to_vec());
    for root in [[1, 3], [3, 1]] {
        let states = vec![
            first(&root),
            first(&[2]),
            first(&[3]),
            first(&[4]),
            first(&[5]),
            State::ending(Player::First, Outcome::Win),
        ];
        for (algorithm, deepening) in EXACT_ALGORITHMS
            .into_iter()
            .flat_map(|algorithm| [(algorithm, false), (algorithm, true)])
        {
            let settings = Settings::new().algorithm(algorithm).deepening(deepening).multi_pv(2);
            let mut searcher =
                searcher_of(Judge::<i16>::new()).settings(settings).table(1 << 12).unwrap();
            let report = searcher.search(&mut Graph::new(states.clone()), &Limits::new()).unwrap();
            let found: Vec<_> =
                report.lines.iter().map(|line| (line.value, line.pv.len())).collect();
            assert_eq!(found, [(Value::Win(3), 3), (Value::Win(5), 5)]);
        }
    }
}

#[test]
fn a_bound_equal_to_the_best_value_is_not_a_best_move() {
    let tree = tree("[0,[0,-1]]");
    for algorithm in EXACT_ALGORITHMS {
        for multi_pv in [1, 2] {
            let mut searcher = searcher_of(Estimates::new())
                .settings(textbook().algorithm(algorithm).multi_pv(multi_pv));
            let lines = searcher.search(&mut tree.root(), &Limits::new()).unwrap().lines;
            let found: Vec<_> =
                lines.into_iter().map(|line| (line.pv, line.value, line.bound)).collect();
            let expected = [
                (vec![1], Value::Score(0), Bound::Exact),
                (vec![2, 2], Value::Score(-1), Bound::Exact),
            ];
            assert_eq!(found, expected[..multi_pv]);
        }
    }
}

#[test]
fn lalphabeta_reports_the_last_moves_value_as_a_lower_bound() {
    let search = |text: &str| {
        let tree = tree(text);
        let mut searcher =
            searcher_of(Estimates::new()).settings(textbook().algorithm(Algorithm::Lalphabeta));
        let report = searcher.search(&mut tree.root(), &Limits::new()).unwrap();
        (report.best_move.unwrap(), report.value.unwrap(), report.bound, report.stats.evaluations)
    };
    assert_eq!(search("[3,[[4,9]]]"), (2, Value::Score(4), Bound::Lower, 2));
    assert_eq!(search("[3,[[2,3]]]"), (1, Value::Score(3), Bound::Exact, 3));
}

#[test]
fn a_table_of_a_few_entries_gives_a_whole_line() {
    for algorithm in EXACT_ALGORITHMS {
        let mut root = Synthetic::new().width(4).root().unwrap();
        let report =
            with_table(Estimates::new(), algorithm, 64).search(&mut root, &Limits::new()).unwrap();
        assert_eq!(report.value, check::minimax(&mut root, &mut Estimates::new(), 7, u64::MAX));
        assert_eq!(
            (report.pv.len(), Some(replay(&root, &mut Estimates::new(), &report.pv))),
            (7, report.value)
        );
    }
}

#[test]
fn small_keys_and_zero_work_like_any_others() {
    assert_eq!(TicTacToe::new().key(), 0);
    let mut searcher = with_table(Lines::new(), Algorithm::Pvs, 1 << 20);
    let first = searcher.search(&mut TicTacToe::new(), &depth(1)).unwrap().stats;
    let second = searcher.search(&mut TicTacToe::new(), &depth(1)).unwrap().stats;
    assert_eq!((first.table_hits, second.table_hits), (0, 1));

    // A stored tree's keys count up from 0, and the computed form's are random.
    let recipe = Synthetic::new();
    let tree = recipe.store().unwrap();
    let stored = with_table(Estimates::new(), Algorithm::Mtdf, 1 << 22)
        .search(&mut tree.root(), &Limits::new());
    let computed = with_table(Estimates::new(), Algorithm::Mtdf, 1 << 22)
        .search(&mut recipe.root().unwrap(), &Limits::new());
    assert_eq!(stored.unwrap().stats, computed.unwrap().stats);
}

#[test]
fn extreme_scores_neither_overflow_nor_count_as_wins() {
    fn extremes<S: Score>(low: S, high: S) {
        for (algorithm, bit) in
            ALGORITHMS.into_iter().flat_map(|algorithm| (0..6).map(move |bit| (algorithm, bit)))
        {
            let mut evaluator = |board: &TicTacToe| {
                if bit == 0 || (bit > 1 && key_of(board) >> bit & 1 == 0) { low } else { high }
            };
            let mut settings = Settings::new().algorithm(algorithm);
            if algorithm == Algorithm::Pvs {
                settings = settings.aspiration(30_000.0);
            }
            let searcher = searcher_of(evaluator).ordered(Static::new()).settings(settings);
            let mut searcher =
                searcher.table(if algorithm == Algorithm::Minimax { 0 } else { 1 << 12 }).unwrap();
            let report = searcher.search(&mut TicTacToe::new(), &depth(3)).unwrap();
            assert!(
                matches!(report.value, Some(Value::Score(score)) if score.abs() == high)
                    && !report.proven
            );
            assert_eq!(
                report.value,
                check::minimax(&mut TicTacToe::new(), &mut evaluator, 3, u64::MAX)
            );
            after(&TicTacToe::new(), &report.pv);
        }
    }
    extremes(i16::MIN, i16::MAX);
    extremes(i32::MIN, i32::MAX);
    extremes(i64::MIN, i64::MAX);
    extremes(f32::NEG_INFINITY, f32::INFINITY);
    extremes(f64::MIN, f64::MAX);
}

#[test]
fn neighbouring_large_floats_are_told_apart() {
    let tree = tree("[[1,1],[2,3],[0,9]]");
    for algorithm in EXACT_ALGORITHMS {
        struct Near;
        impl Evaluator<TreeNode<'_, i32>> for Near {
            type Score = f32;
            fn evaluate(&mut self, _: &TreeNode<'_, i32>) -> f32 {
                0.0
            }
            fn terminal(&mut self, leaf: &TreeNode<'_, i32>, _: Outcome) -> Value<f32> {
                Value::Score(1e9 + 64.0 * leaf.estimate().unwrap() as f32)
            }
        }
        let report =
            with_table(Near, algorithm, 1 << 12).search(&mut tree.root(), &Limits::new()).unwrap();
        assert_eq!((report.value, report.pv), (Some(Value::Score(1e9 + 128.0)), vec![2, 1]));
    }
}

#[test]
fn nan_and_missing_moves_are_errors_with_a_path() {
    let mut board = TicTacToe::new();
    let evaluator =
        |board: &TicTacToe| if *board == "XO.......".parse().unwrap() { f64::NAN } else { 0.0 };
    let errors = [
        searcher_of(evaluator).search(&mut board, &depth(2)).unwrap_err(),
        searcher_of(evaluator)
            .ordered(Static::new())
            .settings(textbook())
            .search(&mut board, &depth(3))
            .unwrap_err(),
    ];
    for error in errors {
        assert!(matches!(&error, Error::NotANumber { path, .. } if path == &["1", "2"]));
        assert_eq!(error.to_string(), "the evaluator returned NaN after the moves 1 2");
    }
    assert_eq!(board, TicTacToe::new());

    let mut stuck =
        Graph::new(vec![State::new(Player::First, vec![1]), State::new(Player::Second, vec![])]);
    let error = searcher_of(Judge::<i32>::new()).search(&mut stuck, &depth(3)).unwrap_err();
    assert!(matches!(&error, Error::NoMoves { path, .. } if path == &["0"]));

    let mut crossed = Judge::<i32>::new();
    crossed.bounds = vec![Bounds::unknown(), Bounds::between(Value::Score(1), Value::Score(0))];
    let error = searcher_of(crossed).search(&mut stuck, &depth(3)).unwrap_err();
    assert!(matches!(&error, Error::InvalidBounds { path, .. } if path == &["0"]));
}

/// The first player walks a corridor, forwards or back, while the second can only wait.
fn corridor(plies: usize) -> Graph {
    let state = |at: usize| match Player::after(at) {
        turn if at == plies => {
            State::ending(turn, if turn == Player::First { Outcome::Win } else { Outcome::Loss })
        }
        Player::First if at > 2 => State::new(Player::First, vec![at - 3, at + 1]),
        turn => State::new(turn, vec![at + 1]),
    };
    Graph::new((0..=plies).map(state).collect())
}

#[test]
fn cycles_and_long_wins_end_with_the_exact_distance() {
    for (plies, algorithm) in [255, 256]
        .into_iter()
        .flat_map(|plies| EXACT_ALGORITHMS.map(|algorithm| (plies, algorithm)))
    {
        let report = with_table(Judge::<i32>::new(), algorithm, 1 << 20)
            .search(&mut corridor(150), &depth(plies))
            .unwrap();
        assert_eq!(
            (report.value, report.pv.len(), report.proven),
            (Some(Value::Win(150)), 150, true),
            "{algorithm}"
        );
    }
    let mut endless =
        Graph::new(vec![State::new(Player::First, vec![1]), State::new(Player::Second, vec![0])]);
    for plies in [255, 256] {
        assert_eq!(
            searcher_of(Judge::<i32>::new()).search(&mut endless, &depth(plies)).unwrap().pv.len(),
            usize::from(plies)
        );
    }
    let report = searcher_of(Judge::<i32>::new()).search(&mut endless, &Limits::new()).unwrap();
    assert_eq!((report.stop, report.depth, report.proven), (Stop::MaxPly, MAX_PLY, false));
}

#[test]
fn moves_may_be_vecs() {
    /// Take one or two of the remaining stones; whoever takes the last wins.
    struct Stones(Vec<u8>, Player);
    impl Position for Stones {
        type Move = Vec<u8>;
        type Undo = ();
        fn turn(&self) -> Player {
            self.1
        }
        fn outcome(&self) -> Option<Outcome> {
            self.0.is_empty().then_some(Outcome::Loss)
        }
        fn moves(&self, out: &mut MoveList<Vec<u8>>) {
            out.extend(
                (1..=self.0.len().min(2)).map(|count| self.0[self.0.len() - count..].to_vec()),
            );
        }
        fn make(&mut self, taken: &Vec<u8>) {
            self.0.truncate(self.0.len() - taken.len());
            self.1 = self.1.other();
        }
        fn unmake(&mut self, taken: &Vec<u8>, (): ()) {
            self.0.extend(taken);
            self.1 = self.1.other();
        }
    }
    let mut searcher = Searcher::new(|_: &Stones| 0).orderer((PvFirst::new(), Killers::new()));
    let report =
        searcher.search(&mut Stones((1..=8).collect(), Player::First), &Limits::new()).unwrap();
    assert_eq!((report.value, report.best_move), (Some(Value::Win(5)), Some(vec![7, 8])));
}
