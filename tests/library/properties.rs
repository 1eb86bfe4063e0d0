//! Every algorithm, orderer, score type and table size against the reference, on random graphs.

use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::graph::{Graph, Judge};
use crate::support::*;

const TABLES: [usize; 4] = [0, 64, 320, 1 << 14];

fn reference<S: Score>(graph: &Graph, judge: &Judge<S>, plies: u16) -> Value<S> {
    check::minimax(&mut graph.clone(), &mut judge.clone(), plies, u64::MAX).unwrap()
}

fn value_of_move<S: Score>(graph: &Graph, judge: &Judge<S>, mv: usize, plies: u16) -> Value<S> {
    let child = after(graph, &[mv]);
    let mut value = reference(&child, judge, plies - 1);
    // Below the root, a lower bound counts too.
    if child.outcome().is_none()
        && let Some(lower) = judge.clone().bounds(&child).lower()
        && lower > value
    {
        value = lower;
    }
    seen_from(graph, &child, 1, value)
}

/// Random settings that the algorithm accepts.
fn settings(algorithm: Algorithm, table: usize, random: &mut Xoshiro256PlusPlus) -> Settings {
    let deepening = random.random_bool(0.6);
    let mut settings =
        Settings::new().algorithm(algorithm).deepening(deepening).equal_depth_only(table > 0);
    let windowed =
        matches!(algorithm, Algorithm::AlphaBeta | Algorithm::Pvs | Algorithm::Lalphabeta);
    if windowed || algorithm == Algorithm::Bisection {
        settings = settings.fail_hard(random.random_bool(0.3));
    }
    if windowed && deepening && random.random_bool(0.4) {
        settings = settings.aspiration(f64::from(random.random_range(1..4)));
    }
    if deepening && random.random_bool(0.2) {
        settings = settings.depth_step(2);
    }
    if table > 0 && random.random_bool(0.3) {
        settings = settings.table_from_depth(random.random_range(0..3));
    }
    settings
}

/// Runs `test` on a seeded graph for every algorithm, orderer and table size.
fn cross<S: Score>(
    seeds: u64,
    test: impl Fn(&mut Graph, Judge<S>, Algorithm, Settings, usize, usize, &mut Xoshiro256PlusPlus),
) {
    for seed in 0..seeds {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        for (number, algorithm) in
            (0..ORDERERS).flat_map(|number| ALGORITHMS.map(|algorithm| (number, algorithm)))
        {
            let mut graph = Graph::random(random.random());
            let mut judge = Judge::<S>::new();
            if random.random_bool(0.3) {
                judge = judge.with_bounds(&graph);
            }
            judge.quiescence = random.random_bool(0.3);
            for table in
                TABLES.into_iter().filter(|&table| table == 0 || algorithm != Algorithm::Minimax)
            {
                let settings = settings(algorithm, table, random);
                test(&mut graph, judge.clone(), algorithm, settings, number, table, random);
                assert_eq!(graph.at, 0);
            }
        }
    }
}

fn search_agrees<S: Score>() {
    cross::<S>(12, |graph, mut judge, algorithm, settings, number, table, random| {
        let plies = random.random_range(1..9);
        let context = format!("{settings:?}, orderer {number}, table {table}, depth {plies}");
        let searcher = Searcher::new(judge.clone()).orderer(orderer(number)).settings(settings);
        let report = searcher.table(table).unwrap().search(graph, &depth(plies)).unwrap();
        let value = report.value.unwrap();
        let expected = reference(graph, &judge, plies);
        if report.bound == Bound::Exact {
            assert_eq!(value, expected, "{context}");
        } else {
            assert_eq!(
                (algorithm, report.bound),
                (Algorithm::Lalphabeta, Bound::Lower),
                "{context}"
            );
            assert!(value <= expected, "{context}");
        }
        if report.proven && report.bound == Bound::Exact {
            assert_eq!(value, reference(graph, &judge, 100), "{context}");
        }
        after(graph, &report.pv);
        assert!(
            value_of_move(graph, &judge, report.best_move.unwrap(), plies) >= value,
            "{context}"
        );
        // Bounds may clamp a value to one that no move and no leaf has.
        if judge.bounds.is_empty() {
            assert_eq!(
                value_of_move(graph, &judge, report.best_move.unwrap(), plies),
                expected,
                "{context}"
            );
            if report.bound == Bound::Exact {
                assert_eq!(replay(graph, &mut judge, &report.pv), value, "{context}");
                assert!(
                    report.pv.len() >= report.depth.into()
                        || after(graph, &report.pv).outcome().is_some()
                );
            }
        }
        let nodes: u64 = report.iterations.iter().map(|iteration| iteration.stats.nodes).sum();
        assert_eq!(nodes, report.stats.nodes);
    });
}

#[test]
fn search_agrees_with_minimax_in_i16() {
    search_agrees::<i16>();
}

#[test]
fn search_agrees_with_minimax_in_i32() {
    search_agrees::<i32>();
}

#[test]
fn search_agrees_with_minimax_in_i64() {
    search_agrees::<i64>();
}

#[test]
fn search_agrees_with_minimax_in_f32() {
    search_agrees::<f32>();
}

#[test]
fn search_agrees_with_minimax_in_f64() {
    search_agrees::<f64>();
}

#[test]
fn multi_pv_gives_the_best_moves_with_exact_values() {
    cross::<i32>(6, |graph, mut judge, algorithm, settings, number, table, random| {
        if algorithm == Algorithm::Lalphabeta {
            return;
        }
        judge.bounds.clear();
        let (plies, count) = (random.random_range(1..7), random.random_range(2..6));
        let searcher = Searcher::new(judge.clone())
            .orderer(orderer(number))
            .settings(settings.multi_pv(count));
        let report = searcher.table(table).unwrap().search(graph, &depth(plies)).unwrap();
        let mut expected: Vec<_> =
            legal_moves(graph).iter().map(|&mv| value_of_move(graph, &judge, mv, plies)).collect();
        expected.sort_by(|a, b| b.partial_cmp(a).unwrap());
        expected.truncate(count);
        assert_eq!(report.lines.iter().map(|line| line.value).collect::<Vec<_>>(), expected);
        for (place, line) in report.lines.iter().enumerate() {
            assert_eq!(value_of_move(graph, &judge, line.pv[0], plies), line.value);
            assert_eq!(
                (replay(graph, &mut judge, &line.pv), line.bound),
                (line.value, Bound::Exact)
            );
            assert!(report.lines[..place].iter().all(|earlier| earlier.pv[0] != line.pv[0]));
        }
    });
}

#[test]
fn solving_is_exact_with_deeper_hits_and_a_reused_table() {
    cross::<f32>(6, |graph, judge, algorithm, settings, number, table, random| {
        if algorithm == Algorithm::Lalphabeta {
            return;
        }
        let settings =
            settings.equal_depth_only(false).multi_pv([1, usize::MAX][random.random_range(0..2)]);
        let context = format!("{settings:?}, orderer {number}, table {table}");
        let mut solver = Searcher::new(judge.clone())
            .orderer(orderer(number))
            .settings(settings)
            .table(table)
            .unwrap();
        let sign = |value: Value<f32>| {
            Value::Score(value.partial_cmp(&Value::Score(0.0)).unwrap() as i8 as f32)
        };
        let mut position = graph.clone();
        while position.outcome().is_none() {
            let truth = reference(&position, &judge, 100);
            let weakly = random.random_bool(0.4);
            let limits = Limits::new();
            let report = if weakly {
                solver.solve_weakly(&mut position, &limits)
            } else {
                solver.solve(&mut position, &limits)
            };
            let (report, seen) =
                (report.unwrap(), |value| if weakly { sign(value) } else { value });
            assert_eq!(
                (report.value, report.proven, report.stop),
                (Some(seen(truth)), true, Stop::Proven),
                "{context}"
            );
            for line in &report.lines {
                assert_eq!(
                    seen(value_of_move(&position, &judge, line.pv[0], 100)),
                    line.value,
                    "{context}"
                );
            }
            position.make(&random.random_range(0..position.state().next.len()));
        }
    });
}

#[test]
fn the_first_of_equally_good_moves_is_kept() {
    for seed in 0..300 {
        let (mut graph, judge) = (Graph::random(seed), Judge::<i32>::new());
        let report = Searcher::new(judge.clone())
            .settings(textbook())
            .search(&mut graph, &depth(4))
            .unwrap();
        let first = legal_moves(&graph)
            .into_iter()
            .find(|&mv| Some(value_of_move(&graph, &judge, mv, 4)) == report.value);
        assert_eq!(report.best_move, first);
    }
}

#[test]
fn completing_lines_changes_no_count_for_any_orderer() {
    cross::<i32>(4, |graph, judge, algorithm, settings, number, table, _| {
        let stats = |with_lines: bool| {
            let searcher = Searcher::new(judge.clone()).orderer(orderer(number));
            let mut searcher = searcher.settings(settings.clone()).table(table).unwrap();
            let (graph, limits) = (&mut graph.clone(), &depth(7));
            if with_lines { searcher.search(graph, limits) } else { searcher.solve(graph, limits) }
                .unwrap()
                .stats
        };
        if algorithm != Algorithm::Lalphabeta {
            assert_eq!(stats(true), stats(false), "{settings:?}, orderer {number}, table {table}");
        }
    });
}

#[test]
fn a_restricted_root_gives_the_best_of_its_moves() {
    cross::<i32>(3, |graph, mut judge, algorithm, settings, number, table, random| {
        judge.bounds.clear();
        let allowed: Vec<usize> =
            legal_moves(graph).into_iter().filter(|_| random.random_bool(0.6)).collect();
        let searcher = Searcher::new(judge.clone()).orderer(orderer(number)).settings(settings);
        let result = searcher.table(table).unwrap().search(graph, &depth(5).root_moves(&allowed));
        let values = allowed.iter().map(|&mv| value_of_move(graph, &judge, mv, 5));
        let Some(best) = values.max_by(|a, b| a.partial_cmp(b).unwrap()) else {
            return assert!(matches!(result, Err(Error::Setting(_))));
        };
        let (report, is_exact) = (result.unwrap(), algorithm != Algorithm::Lalphabeta);
        let chosen = report.best_move.filter(|mv| allowed.contains(mv)).unwrap();
        assert!(
            value_of_move(graph, &judge, chosen, 5) == best
                && (!is_exact || report.value == Some(best))
        );
    });
}

/// Deep enough for every value of a graph that the rules decide.
const ENDLESS: u16 = 200;

fn values_at(graph: &Graph, plies: u16) -> Vec<Value<i32>> {
    graph.values_at(plies, |node| replay(node, &mut Judge::new(), &[]))
}

/// Holds a report against the rules alone: its value is proven only if no estimate could change it,
/// and then holds from its depth on. A win or a loss is real even if it is not proven.
fn assert_no_false_proof(graph: &Graph, report: &Report<usize, i32>, context: &str) {
    let (value, truth) = (report.value.unwrap(), values_at(graph, ENDLESS)[graph.at]);
    match value {
        Value::Win(_) => assert!(truth >= value, "{value} for {truth}: {context}"),
        Value::Loss(_) if report.bound == Bound::Exact => {
            assert!(truth <= value, "{value} for {truth}: {context}")
        }
        _ => {}
    }
    for (estimate, plies) in
        [(-999, report.depth), (999, report.depth), (-999, ENDLESS), (999, ENDLESS)]
    {
        let leaf = |node: &Graph| match node.outcome() {
            Some(_) => replay(node, &mut Judge::new(), &[]),
            None => Value::Score(if node.turn() == graph.turn() { estimate } else { -estimate }),
        };
        if report.proven && report.bound == Bound::Exact {
            assert_eq!(graph.values_at(plies, leaf)[graph.at], value, "depth {plies}: {context}");
        }
    }
}

#[test]
fn cycles_give_minimaxs_value_and_no_false_proof() {
    cross::<i32>(3, |_, mut judge, _, settings, number, table, random| {
        let (mut graph, plies) = (Graph::cyclic(random.random()), random.random_range(1..7));
        let context = format!("{settings:?}, orderer {number}, table {table}, depth {plies}");
        let new = |judge: Judge<i32>, settings: Settings| {
            Searcher::new(judge).orderer(orderer(number)).settings(settings).table(table).unwrap()
        };
        judge.bounds.clear();
        let report =
            new(judge.clone(), settings.clone()).search(&mut graph, &depth(plies)).unwrap();
        let chosen = value_of_move(&graph, &judge, report.best_move.unwrap(), plies);
        assert_eq!(chosen, reference(&graph, &judge, plies), "{context}");
        assert!(report.bound != Bound::Exact || report.value == Some(chosen), "{context}");

        // One table serves a whole game, deeper hits and all.
        let mut player = new(Judge::new(), settings.equal_depth_only(false));
        for _ in 0..4 {
            let report = player.search(&mut graph, &depth(random.random_range(1..7))).unwrap();
            assert_no_false_proof(&graph, &report, &context);
            graph.at = random.random_range(0..graph.states.len());
        }
    });
}

#[test]
fn threads_give_minimaxs_value_and_no_false_proof() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut large_searches = 0;
    for (round, algorithm) in (0..25).flat_map(|round| EXACT_ALGORITHMS.map(|it| (round, it))) {
        let (mut graph, plies) = (Graph::cyclic(random.random()), random.random_range(10..17));
        let (number, table) = ([1, 3, 13, 15][round % 4], TABLES[1 + round % 3]);
        let settings = settings(algorithm, table, random).multi_pv(1 + round % 2);
        let context = format!("{settings:?}, round {round}");
        let searcher =
            Searcher::new(Judge::<i32>::new()).orderer(orderer(number)).settings(settings);
        let parts = move || (Judge::<i32>::new(), orderer(number));
        let mut searcher = searcher.table(table).unwrap().threads(2 + round % 3, parts);
        let report = searcher.search(&mut graph, &depth(plies)).unwrap();
        assert_eq!(report.value, Some(values_at(&graph, plies)[0]), "{context}");
        assert_no_false_proof(&graph, &report, &context);
        large_searches += usize::from(report.stats.nodes > 3000);
    }
    // Threads meet only in searches that last through a few polls.
    assert!(large_searches > 10, "{large_searches}");
}

#[test]
fn null_moves_keep_true_estimates_and_give_no_false_proof() {
    let cutoffs = std::cell::Cell::new(0);
    cross::<i32>(3, |graph, _, algorithm, settings, number, table, random| {
        if matches!(algorithm, Algorithm::Minimax | Algorithm::Lalphabeta) {
            return;
        }
        let context = format!("{settings:?}, orderer {number}, table {table}");
        let search = |graph: &Graph, settings: Settings| {
            let searcher =
                Searcher::new(Judge::<i32>::new()).orderer(orderer(number)).settings(settings);
            searcher
                .table(table)
                .unwrap()
                .null_move()
                .search(&mut graph.clone(), &depth(6))
                .unwrap()
        };
        // A pass that leads just anywhere may change the value, but never proves a wrong one.
        let cyclic = Graph::cyclic(random.random());
        let wild = cyclic
            .changed(|_, state| state.pass = Some(random.random_range(0..cyclic.states.len())));
        assert_no_false_proof(
            &wild,
            &search(&wild, settings.clone().equal_depth_only(false)),
            &context,
        );

        // Where every estimate is true and no pass gains anything, it changes nothing.
        let scored = graph.changed(|_, state| state.by_margin = true);
        let truth = scored.values_at(ENDLESS, |node| Value::Score(node.state().score));
        let sound = scored.changed(|at, state| {
            let gains = |&to: &usize| {
                (if scored.states[to].turn == state.turn { truth[to] } else { -truth[to] })
                    > truth[at]
            };
            state.pass = Some(random.random_range(0..truth.len())).filter(|to| !gains(to));
            let Value::Score(score) = truth[at] else { unreachable!() };
            state.score = score;
        });
        let report = search(&sound, settings);
        assert_eq!(report.value, Some(values_at(&sound, ENDLESS)[0]), "{context}");
        cutoffs.set(cutoffs.get() + report.stats.null_move_cutoffs);
    });
    assert!(cutoffs.get() > 300, "{cutoffs:?}");
}

#[test]
fn under_a_root_window_the_move_is_worth_any_lower_bound_that_is_reported() {
    for seed in 0..150 {
        let mut graph = Graph::random(seed);
        let judge = Judge::<i32>::new().with_bounds(&graph);
        for (algorithm, plies) in EXACT_ALGORITHMS.into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
            let settings =
                Settings::new().algorithm(algorithm).window(-3.0, seed as f64 % 5.0 - 2.0);
            let searcher = Searcher::new(judge.clone()).orderer(orderer(0)).settings(settings);
            let report =
                searcher.table(TABLES[3]).unwrap().search(&mut graph, &depth(plies)).unwrap();
            let worth = value_of_move(&graph, &judge, report.best_move.unwrap(), plies);
            assert!(
                report.bound == Bound::Upper || Some(worth) >= report.value,
                "seed {seed}, {algorithm}"
            );
        }
    }
}
