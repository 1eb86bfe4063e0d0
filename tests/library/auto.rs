//! What orderers see, the summed orderer, its weights and the tuner.

use std::sync::{Arc, Mutex};

use plyward::check::OrderProbe;
use plyward::games::kalah::{self, Kalah, Stores};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::games::{checkers, connect4, othello, tictactoe};
use plyward::lab::{Objective, Tuner, opening, openings};
use plyward::order::*;
use plyward::*;

use crate::graph::{Graph, Judge, State};
use crate::support::*;

/// An orderer that only looks.
struct Spy<F>(F);

impl<P: Position, F: FnMut(&mut Candidates<'_, P>)> MoveOrderer<P> for Spy<F> {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        self.0(moves);
    }
}

/// What `look` sees at each node that is ordered.
fn spy<T: 'static>(
    graph: &Graph,
    settings: Settings,
    plies: u16,
    look: impl Fn(&mut Candidates<'_, Graph>) -> T + 'static,
) -> (Vec<T>, Stats) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let spy = Spy(move |moves: &mut Candidates<'_, Graph>| log.lock().unwrap().push(look(moves)));
    let searcher = searcher_of(Judge::<i32>::new()).ordered(spy).settings(settings);
    let stats =
        searcher.table(1 << 12).unwrap().solve(&mut graph.clone(), &depth(plies)).unwrap().stats;
    (std::mem::take(&mut *seen.lock().unwrap()), stats)
}

/// A binary tree of three plies whose first moves are best, with leaves worth 10, 20, … to the root.
fn binary_tree() -> Graph {
    let scores = [40, 30, 60, 50, 20, 10, 80, 70];
    let state = |at: usize| match at.checked_sub(7) {
        Some(leaf) => State { score: -scores[leaf], ..State::new(Player::Second, vec![0]) },
        None => State::new(Player::after((at + 1).ilog2() as usize), vec![2 * at + 1, 2 * at + 2]),
    };
    Graph::new((0..15).map(state).collect())
}

#[test]
fn an_orderer_sees_the_window_and_knuths_node_types() {
    let (seen, _) = spy(&binary_tree(), textbook(), 3, |moves| {
        let node = moves.node();
        (node.position().at, node.expected(), node.alpha(), node.beta())
    });
    let (none, score) = (None, |score: f64| Some(Value::Score(score)));
    let expected = [
        (0, Expected::Pv, none, none),
        (1, Expected::Pv, none, none),
        (3, Expected::Pv, none, none),
        (4, Expected::Cut, none, score(44.0)),
        (2, Expected::Cut, none, score(-44.0)),
        (5, Expected::All, score(44.0), none),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn an_extra_turn_keeps_a_nodes_type() {
    let twice = binary_tree()
        .changed(|at, state| state.turn = if at == 5 { Player::Second } else { state.turn });
    let (seen, _) =
        spy(&twice, textbook(), 3, |moves| (moves.node().position().at, moves.node().expected()));
    assert!(seen.contains(&(2, Expected::Cut)) && seen.contains(&(5, Expected::Cut)));
}

#[test]
fn static_values_and_peeks_are_the_movers_and_are_counted_apart() {
    let (seen, stats) = spy(&binary_tree(), textbook(), 3, |moves| {
        let mut values = Vec::new();
        moves.evaluate(|_, value| values.push(value));
        moves.peek(|_, peek| assert!(!peek.keeps_turn && peek.stored.is_none()));
        moves.peek_at_turn(|_, keeps_turn| assert!(!keeps_turn));
        values
    });
    assert_eq!(seen[2], [Value::Score(44.0), Value::Score(33.0)]);
    assert_eq!((stats.evaluations, stats.ordering_evaluations, stats.peeks), (5, 12, 24));
}

#[test]
fn a_peek_that_cuts_off_is_true_to_minimax() {
    let mut cutoffs = 0;
    for seed in 0..300 {
        let settings = Settings::new().algorithm(Algorithm::Mtdf).equal_depth_only(true);
        let (seen, _) = spy(&Graph::random(seed), settings, 6, |moves| {
            let node = moves.node();
            let (position, plies, ply, beta) =
                (node.position().clone(), node.depth(), node.ply(), node.beta());
            let mut cutting = Vec::new();
            moves.peek(|&mv, peek| cutting.extend(peek.cuts_off.then_some(mv)));
            for &mv in &cutting {
                let mut child = after(&position, &[mv]);
                let value =
                    check::minimax(&mut child, &mut Judge::<i32>::new(), plies - 1, u64::MAX)
                        .unwrap();
                assert!(Some(seen_from(&position, &child, ply + 1, value).map(f64::from)) >= beta);
            }
            cutting.len()
        });
        cutoffs += seen.iter().sum::<usize>();
    }
    assert!(cutoffs > 500, "{cutoffs}");
}

#[test]
fn signals_add_up_by_weight() {
    let sum = |low: f32| {
        let mut sum = Auto::empty()
            .signal("low", low, |_: &Kalah, &pit: &u8| -f32::from(pit))
            .features([("even", 2.5), ("five", 9.0)], |_, &pit| {
                [f32::from(pit % 2 == 0), f32::from(pit == 5)]
            });
        OrderProbe::new(Kalah::new()).order(&mut sum)
    };
    assert_eq!([sum(0.0), sum(1.0)], [[5, 2, 4, 6, 1, 3], [5, 2, 1, 4, 3, 6]]);
}

#[test]
fn a_context_carries_a_lesson_to_other_moves() {
    let mut by_parity = Auto::empty().context("parity", |_: &Kalah, &pit| usize::from(pit % 2));
    let mut root = OrderProbe::new(Kalah::new());
    root.cutoff(&mut by_parity, &2);
    assert_eq!(root.order(&mut by_parity), [2, 4, 6, 1, 3, 5]);
    by_parity.clear();
    assert_eq!(root.order(&mut by_parity), [1, 2, 3, 4, 5, 6]);
}

fn kalah_searcher(
    orderer: impl MoveOrderer<Kalah> + 'static,
    table: usize,
) -> Result<Boxed<'static, Kalah, i32>, Error> {
    let settings = Settings::new().algorithm(Algorithm::Pvs).equal_depth_only(table > 0);
    searcher_of(Stores::new()).ordered(orderer).settings(settings).table(table)
}

fn kalah_cost(orderer: impl MoveOrderer<Kalah> + 'static, table: usize) -> u64 {
    let mut searcher = kalah_searcher(orderer, table).unwrap();
    let cost = |mut board: Kalah| {
        searcher.clear();
        let stats = searcher.search(&mut board, &depth(9)).unwrap().stats;
        stats.evaluations + stats.ordering_evaluations
    };
    openings(&Kalah::new(), 10, 6, 1).into_iter().map(cost).sum()
}

#[test]
fn auto_beats_the_classic_stack_with_or_without_indices_and_keys() {
    let classic = |table| kalah_cost((TableMove::new(), History::new()), table);
    let (plain, with_table) = (classic(0), classic(1 << 20));
    assert!(kalah_cost(Auto::new(), 0) < plain * 4 / 5);
    assert!(kalah_cost(Auto::new(), 1 << 20) < with_table * 4 / 5);
    assert!(kalah_cost(kalah::auto(), 1 << 20) < kalah_cost(Auto::indexed(), 1 << 20) * 9 / 10);
}

#[test]
fn every_games_own_weights_fit_its_features() {
    fn arranges<P: Position + Clone>(start: P, mut auto: Auto<P>) {
        let position = opening(&start, 4, 1).0;
        let (legal, ordered) =
            (legal_moves(&position), OrderProbe::new(position).depth(6).order(&mut auto));
        assert!(ordered != legal && ordered.len() == legal.len(), "{ordered:?}");
    }
    arranges(tictactoe::TicTacToe::new(), tictactoe::auto());
    arranges(connect4::ConnectFour::new(), connect4::auto());
    arranges(othello::Othello::new(), othello::auto());
    arranges(Kalah::new(), kalah::auto());
    arranges(checkers::Checkers::new(), checkers::auto());
    #[cfg(feature = "chess")]
    arranges(games::chess::Chess::new(), games::chess::auto());
}

#[test]
fn from_a_depth_an_orderer_leaves_shallower_nodes_alone() {
    let order = |plies| {
        let mut probe = OrderProbe::new(Synthetic::new().root().unwrap()).depth(plies);
        probe.order_with(&mut FromDepth::new(3, Static::new()), &mut Estimates::new())
    };
    assert!(order(2) == [1, 2, 3, 4, 5] && order(3) != order(2));
}

#[test]
fn weights_of_format_1_open_in_every_release() {
    let weights: Weights = include_str!("../golden/weights-1.txt").parse().unwrap();
    assert_eq!((weights.get("killer"), weights.iter().count()), (Some(0.71), 19));
    assert_eq!(weights.to_string().parse(), Ok(weights.clone()));
    let mut applied = Vec::new();
    weights
        .apply(Auto::<Kalah>::indexed())
        .unwrap()
        .for_each_weight(&mut |_, weight| applied.push(*weight));
    assert!(weights.iter().all(|(_, weight)| applied.contains(&weight)));
}

#[test]
fn weights_are_read_as_people_write_them_or_refused_with_their_line() {
    let typed =
        "\u{FEFF}# Mine\r\nPlyward Weights 1\r\n\r\nkiller = −0,5 # Less.\r\n\"history\";2;\r\n";
    assert_eq!(
        typed.parse::<Weights>().unwrap().to_string(),
        "plyward weights 1\nkiller -0.5\nhistory 2\n"
    );
    for (text, cause) in [
        ("", "line 1: weights start with"),
        ("killer 1", "line 1: weights start with"),
        ("plyward weights 2", "in format 2"),
        ("plyward weights 1\n\nkiller", "line 3: expected a name and a number"),
        ("plyward weights 1\nkiller 1 2", "line 2: expected a name and a number"),
        ("plyward weights 1\nkiller NaN", "line 2: the weight killer must lie within"),
        ("plyward weights 1\nkiller 1\nKiller 2", "line 3: the weight Killer is given twice"),
    ] {
        assert!(text.parse::<Weights>().unwrap_err().to_string().contains(cause), "{text}");
    }
    let foreign: Weights = "plyward weights 1\nthreats 1".parse().unwrap();
    assert!(
        foreign
            .apply(kalah::auto())
            .unwrap_err()
            .to_string()
            .contains("no weight named \"threats\"")
    );
}

fn pit_tuner<'a>(name: &'a str, seeds: &'a Mutex<Vec<u64>>) -> Tuner<'a> {
    let orderer = move || Auto::empty().signal(name, -0.3, |_: &Kalah, &pit: &u8| f32::from(pit));
    let sample =
        move |seed| (seeds.lock().unwrap().push(seed), Ok(opening(&Kalah::new(), 6, seed).0)).1;
    Tuner::new().game(5, move || kalah_searcher(orderer(), 0), sample).steps(150)
}

#[test]
fn the_tuner_mends_a_wrong_sign_alike_on_any_number_of_threads() {
    let seeds = Mutex::default();
    let tuning = pit_tuner("pit", &seeds).jobs(1).run().unwrap();
    assert!(tuning.weights.get("pit") > Some(0.0) && tuning.ratio.interval.unwrap().1 < 0.8);
    let (tested, trained): (Vec<u64>, Vec<u64>) =
        seeds.lock().unwrap().iter().partition(|&seed| seed % 2 == 1);
    // One more position shows whether the evaluator is slow.
    assert_eq!([trained.len(), tested.len()], [2 * 150 + 1, 2 * tuning.test_positions as usize]);
    assert_eq!(pit_tuner("pit", &seeds).jobs(5).run().unwrap(), tuning);
}

#[test]
fn the_tuner_refuses_what_it_cannot_tune_and_never_hangs() {
    let (seeds, stopped) = (Mutex::default(), StopHandle::new());
    stopped.stop();
    let unweighted =
        Tuner::new().game(3, || kalah_searcher(History::new(), 0), |_| Ok(Kalah::new()));
    let no_position = |_| Err::<Kalah, _>(plyward::Error::Setting("no such position".into()));
    for (tuner, cause) in [
        (Tuner::new(), "no weight to tune"),
        (unweighted, "no weight to tune"),
        (
            Tuner::new().game(3, || kalah_searcher(Auto::indexed(), 0), no_position),
            "no such position",
        ),
        (pit_tuner("two words", &seeds), "cannot name a weight"),
        (pit_tuner("pit", &seeds).steps(0), "at least 1 step"),
        (pit_tuner("pit", &seeds).stop_on(&stopped), "stopped"),
    ] {
        assert!(tuner.run().unwrap_err().to_string().contains(cause), "{cause}");
    }
    let fails_once =
        |seed: u64| if seed as u32 == 20 { panic!("no such position") } else { Ok(Kalah::new()) };
    let tuner =
        Tuner::new().game(2, || kalah_searcher(Auto::indexed(), 0), fails_once).steps(500).jobs(3);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tuner.run())).is_err());
}

#[test]
fn the_tuner_takes_a_useless_signal_away_from_the_leaves() {
    let names: [String; 40] = std::array::from_fn(|at| format!("idle{at}"));
    let idle = || {
        Auto::indexed()
            .features(names.each_ref().map(|name| (name.as_str(), 0.0)), |_: &Kalah, _| [0.0; 40])
    };
    let tuning = Tuner::new()
        .game(6, || kalah_searcher(idle(), 1 << 16), |seed| Ok(opening(&Kalah::new(), 6, seed).0))
        .steps(600)
        .run()
        .unwrap();
    let from_depth = tuning.weights.get("idle0-from-depth").unwrap();
    assert!(
        tuning.objective == Objective::Work && from_depth >= 3.0 && from_depth.fract() == 0.0,
        "{from_depth}"
    );
}

#[test]
fn beside_a_slow_evaluator_the_tuner_uses_every_signal_everywhere() {
    let slow = |board: &Kalah| {
        std::thread::sleep(std::time::Duration::from_micros(300));
        Stores::new().evaluate(board)
    };
    let engine = || searcher_of(slow).ordered(Auto::indexed()).table(1 << 16);
    let tuning = Tuner::new()
        .game(2, engine, |seed| Ok(opening(&Kalah::new(), 6, seed).0))
        .steps(4)
        .run()
        .unwrap();
    assert_eq!(tuning.objective, Objective::Evaluations);
    for (name, plies) in tuning.weights.iter().filter(|(name, _)| name.ends_with("-depth")) {
        assert_eq!(plies <= 1.0, name != "evaluation-from-depth", "{name}");
    }
}

#[test]
fn the_other_moves_are_ranked_only_once_the_tables_move_has_failed() {
    let search = |waits: bool| {
        let rankings = Arc::new(Mutex::new(0));
        let count = rankings.clone();
        let orderer = Spy(move |moves: &mut Candidates<'_, Kalah>| {
            if !(waits && moves.try_table_move_first()) {
                *count.lock().unwrap() += 1;
                moves.rank_by(|_, &pit| pit);
                TableMove::new().order(moves);
            }
        });
        let report =
            kalah_searcher(orderer, 1 << 20).unwrap().search(&mut Kalah::new(), &depth(9)).unwrap();
        (report.value, report.stats.nodes, *rankings.lock().unwrap())
    };
    let (eager, waiting) = (search(false), search(true));
    assert_eq!((waiting.0, waiting.1), (eager.0, eager.1));
    assert!(waiting.2 < eager.2 * 9 / 10, "{waiting:?} {eager:?}");
}

#[test]
fn the_best_six_of_a_long_list_come_first_and_the_rest_keep_their_order() {
    for width in [5, 16, 17, 40] {
        let key = |mv: &u32| mv * 7 % 11;
        let mut best = Spy(|moves: &mut Candidates<'_, _>| moves.rank_best_by(|_, mv| key(mv)));
        let ordered =
            OrderProbe::new(Synthetic::new().width(width).root().unwrap()).order(&mut best);
        let mut expected: Vec<u32> = (1..=width).collect();
        expected.sort_by_key(|mv| std::cmp::Reverse(key(mv)));
        if width > 16 {
            expected[6..].sort();
        }
        assert_eq!(ordered, expected);
    }
}

#[test]
fn replies_and_noisy_moves_are_those_that_the_evaluator_lists() {
    let mut noisy_seen = 0;
    let spy = Spy(|moves: &mut Candidates<'_, checkers::Checkers>| {
        let position = moves.node().position().clone();
        moves.count_replies(false, |mv, peek| {
            let child = after(&position, std::slice::from_ref(mv));
            assert_eq!((peek.replies, peek.stored), (Some(legal_moves(&child).len() as u32), None));
        });
        let mut noisy = MoveList::new();
        checkers::Material::new().noisy_moves(&position, &mut noisy);
        moves.find_noisy(|mv, place| {
            assert_eq!(place.map(|place| &noisy[place]), Some(mv));
            noisy_seen += 1;
        });
    });
    searcher_of(checkers::Material::new())
        .ordered(spy)
        .search(&mut checkers::Checkers::new(), &depth(5))
        .unwrap();
    assert!(noisy_seen > 10);
}
