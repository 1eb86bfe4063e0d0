//! Comparisons, their statistics, and the pictures.

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::tree::{Estimates, Model, Synthetic, SyntheticNode};
#[cfg(feature = "draw")]
use plyward::lab::draw::Drawing;
use plyward::lab::{self, Comparison, Run, Tally, Trial, Verdict, theory};
#[cfg(feature = "draw")]
use plyward::observe::Trace;
use plyward::order::{Perfect, PvFirst, Random, Static, TableMove, from_fn};
use plyward::*;

use crate::support::*;

fn trees(recipe: Synthetic, seeds: std::ops::Range<u64>) -> Vec<SyntheticNode> {
    seeds.map(|seed| recipe.seed(seed).root().unwrap()).collect()
}

fn plain() -> Boxed<'static, SyntheticNode, i32> {
    searcher_of(Estimates::new())
}

#[test]
fn knuths_table() {
    for (width, plies, minimal, cumulative, branching) in [
        (4, 2, 7, 11, 2.75),
        (4, 7, 319, 586, 2.19475655430712),
        (4, 20, 2097151, 4543805, 1.85715062285064),
        (5, 7, 749, 1239, 2.52857142857143),
        (36, 4, 2591, 4029, 2.80180806675939),
        (36, 8, 3359231, 5230793, 2.79488096039565),
        (36, 20, 7312316880125951, 11386321999053245, 2.7948717948718),
    ] {
        assert_eq!(
            (theory::minimal(width, plies), theory::cumulative(width, plies)),
            (Some(minimal), Some(cumulative))
        );
        assert!((theory::branching(width, plies).unwrap() - branching).abs() < 1e-12);
    }
    assert_eq!(
        (theory::branching(4, 1), theory::maximal(2, 127), theory::maximal(2, 128)),
        (None, Some(1 << 127), None)
    );
}

/// The share of comparisons in which two random orderers are called different.
fn false_alarms<P: Keyed + Clone + Sync, E: Evaluator<P> + Copy + Sync>(
    evaluator: E,
    plies: u16,
    positions: impl Fn(u64) -> Vec<P>,
) -> f64 {
    const COMPARISONS: u64 = 1000;
    let alarm = |number: &u64| {
        let random = |seed| move || Ok(searcher_of(evaluator).ordered(Random::new(seed)));
        let comparison = Comparison::new(depth(plies))
            .contender("a", random(2 * number))
            .contender("b", random(2 * number + 1));
        comparison.jobs(1).run(&positions(*number)).unwrap().standings[1].verdict
            != Verdict::NoClearDifference
    };
    (0..COMPARISONS).filter(alarm).count() as f64 / COMPARISONS as f64
}

#[test]
#[ignore = "slow"]
fn slow_two_random_orderers_are_called_different_about_one_time_in_twenty() {
    let on_trees = false_alarms(Estimates::new(), 4, |number| {
        trees(Synthetic::new().width(4), 20 * number..20 * number + 20)
    });
    let on_boards = false_alarms(Threats::new(), 3, |number| {
        lab::openings(&ConnectFour::new(), 20, 4, 20 * number)
    });
    println!("false alarms: {on_trees} on trees, {on_boards} in Connect Four");
    // Three standard errors to either side of 5%.
    assert!(
        [on_trees, on_boards].iter().all(|share| (0.029..=0.071).contains(share)),
        "{on_trees}, {on_boards}"
    );
}

#[test]
fn perfect_ordering_is_exactly_the_minimal_tree_with_or_without_deepening() {
    let contenders = || {
        Comparison::new(depth(5))
            .contender("none", || Ok(plain()))
            .contender("deepening", || Ok(plain().ordered(Perfect::new())))
            .contender("once", || Ok(plain().ordered(Perfect::new()).settings(textbook())))
    };
    for comparison in
        [contenders().uniform_baseline(5), contenders().perfect_baseline(Estimates::new)]
    {
        let summary = comparison.run(&trees(Synthetic::new(), 0..10)).unwrap();
        let [none, deepening, once] = &summary.standings[..] else { panic!() };
        assert_eq!(
            (deepening.cost_to_minimal, deepening.evaluations),
            (Some(241.0 / 149.0), 241.0)
        );
        assert_eq!(
            (once.cost_to_minimal, once.evaluations, once.verdict),
            (Some(1.0), 149.0, Verdict::Better)
        );
        assert!(
            none.cost_to_minimal.unwrap() > 2.0
                && summary.to_string().contains("once is an oracle")
        );
    }
}

#[test]
fn an_orderer_pays_for_its_own_evaluations_in_the_verdict() {
    let comparison =
        Comparison::new(depth(6)).contender("pv", || Ok(plain().ordered(PvFirst::new())));
    let summary = comparison
        .contender("static", || Ok(plain().ordered(Static::new())))
        .run(&trees(Synthetic::new(), 0..50))
        .unwrap();
    let standing = &summary.standings[1];
    assert!(standing.evaluations < 0.7 * summary.standings[0].evaluations);
    assert_eq!(standing.verdict, Verdict::Worse);
}

#[test]
fn a_comparison_demands_equal_values_and_not_equal_moves() {
    let level = trees(Synthetic::new().spread(0).error(0), 0..3);
    let backwards = || Ok(plain().ordered(from_fn(|_, &child: &u32| child)));
    assert_eq!(
        backwards().unwrap().search(&mut level[0].clone(), &depth(2)).unwrap().best_move,
        Some(5)
    );
    let comparison = Comparison::new(depth(2))
        .contender("forwards", || Ok(plain()))
        .contender("backwards", backwards);
    assert!(
        comparison.run(&level).unwrap().to_string().contains("All contenders found equal values")
    );

    let biased = |node: &SyntheticNode| node.estimate() + 1;
    let error = comparison.contender("biased", || Ok(searcher_of(biased))).run(&level).unwrap_err();
    assert!(
        error.to_string().starts_with("in trial 0, forwards found the value 0, but biased found 1")
    );
}

#[test]
fn contenders_that_may_change_values_are_flagged() {
    let with_table = |exact| {
        move || {
            plain()
                .ordered(TableMove::new())
                .settings(Settings::new().equal_depth_only(exact))
                .table(1 << 12)
        }
    };
    let summary = Comparison::new(depth(4))
        .contender("exact", with_table(true))
        .contender("deeper hits", with_table(false))
        .contender("lalphabeta", || {
            Ok(plain().settings(Settings::new().algorithm(Algorithm::Lalphabeta)))
        })
        .run(&trees(Synthetic::new(), 0..30))
        .unwrap();
    assert_eq!(
        summary.standings.iter().map(|it| (it.may_differ, it.differences)).collect::<Vec<_>>(),
        [(false, 0), (true, 0), (false, 0)]
    );
}

#[test]
fn searches_that_a_limit_ended_are_judged_by_their_depth() {
    let comparison = Comparison::new(Limits::new().nodes(300)).contender("none", || Ok(plain()));
    let comparison = comparison.contender("perfect", || Ok(plain().ordered(Perfect::new())));
    let summary = comparison.run(&trees(Synthetic::new(), 0..20)).unwrap();
    let perfect = &summary.standings[1];
    assert!(perfect.depth_ratio_to_first.unwrap().interval.unwrap().0 > 1.0);
    assert_eq!(
        (perfect.verdict, perfect.rank, perfect.total_ratio_to_first),
        (Verdict::Better, 1, None)
    );
}

#[test]
fn the_counts_do_not_depend_on_the_number_of_jobs() {
    let [one, five] = [1, 5].map(|jobs| {
        let comparison = Comparison::new(depth(5)).contender("none", || Ok(plain())).jobs(jobs);
        let comparison = comparison.contender("random", || Ok(plain().ordered(Random::new(3))));
        let mut summary = comparison.run(&trees(Synthetic::new(), 0..60)).unwrap();
        for standing in &mut summary.standings {
            (standing.seconds, standing.time_ratio_to_first) = (0.0, None);
            (standing.time_rank, standing.last_time_rank) = (1, 1);
        }
        summary.standings
    });
    assert_eq!(one, five);
}

#[test]
fn benchmarks_clear_the_searcher_before_every_search() {
    let calls = std::sync::atomic::AtomicU64::new(0);
    let counting = |node: &SyntheticNode| {
        (calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed), node.estimate()).1
    };
    let comparison = Comparison::new(depth(4))
        .contender("table", || searcher_of(counting).ordered(TableMove::new()).table(1 << 16));
    let mut benchmarks = comparison.benchmarks(&trees(Synthetic::new(), 0..2)).unwrap();
    let [once, thrice] = [1, 3].map(|rounds| {
        (benchmarks[0].time(rounds), calls.swap(0, std::sync::atomic::Ordering::Relaxed)).1
    });
    assert!(once > 0 && thrice == 3 * once);
}

/// The summary of trials that are given as position, and each contender's evaluations and seconds.
fn tallied(trials: impl IntoIterator<Item = (u64, [(u64, f64); 2])>) -> lab::Summary {
    let mut tally = Tally::new(["a".into(), "b".into()]);
    for (position, runs) in trials {
        let mut trial = Trial::default();
        trial.position = Some(position.to_string());
        for (evaluations, seconds) in runs {
            let mut run = Run::default();
            (run.evaluations, run.seconds) = (evaluations, seconds);
            trial.runs.push(run);
        }
        tally.add(&trial).unwrap();
    }
    tally.summary()
}

#[test]
fn identical_contenders_with_noisy_times_seldom_get_a_winner() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    // Now and then a search is held up for many times its length.
    let mut time =
        || random.random_range(0.9..1.1) * if random.random_ratio(1, 20) { 30.0 } else { 1.0 };
    let winners = (0..400).filter(|run| {
        let text =
            tallied((0..2 + run % 40).map(|at| (at, [(1000 + at, time()), (1000 + at, time())])))
                .to_string();
        !text.contains("No contender is clearly the fastest")
    });
    assert!(winners.count() <= 20);
}

#[test]
fn the_cheapest_need_not_be_the_fastest() {
    let summary =
        tallied((0..20).map(|at| (at, [(1000 + at, 1.0), (620, 1.5 + (at % 3) as f64 / 100.0)])));
    assert_eq!(
        summary.standings.iter().map(|it| (it.rank, it.time_rank)).collect::<Vec<_>>(),
        [(2, 1), (1, 2)]
    );
    let text = summary.to_string();
    assert!(
        text.contains("The cheapest is b: it needs 38.6% fewer evaluations than a (ratio 0.614 ["),
        "{text}"
    );
    assert!(
        text.contains("The fastest is a: it takes 33.8% less time than b (ratio 0.662 ["),
        "{text}"
    );
}

#[test]
fn on_one_position_the_counts_decide_and_a_single_time_does_not() {
    let summary = tallied([(0, [(11_445, 9.0), (1399, 1.0)])]);
    assert_eq!(
        Vec::from_iter(summary.standings.iter().map(|it| (it.rank, it.time_rank))),
        [(2, 1), (1, 1)]
    );
    assert!(
        summary
            .to_string()
            .contains("On this one position, the cheapest is b: it needs 87.8% fewer")
    );
}

#[test]
fn many_thousands_of_trials_go_on_narrowing_the_interval() {
    let width = |trials: u64| {
        let trial = |at: u64| (at, [(100, 1.0), (plyward::key_of(&at) % 100, 1.0)]);
        let ratio = tallied((0..trials).map(trial)).standings[1].total_ratio_to_first.unwrap();
        ratio.interval.map(|(low, high)| high - low).unwrap()
    };
    assert!((0.45..0.55).contains(&(width(16_000) / width(4000))));
}

#[test]
fn searching_positions_again_narrows_no_interval() {
    let ratio = |positions: u64, trials: u64| {
        let trial = |at: u64| (at % positions, [(100, 1.0), (50 + 10 * (at % positions), 1.0)]);
        let summary = tallied((0..trials).map(trial));
        assert_eq!(summary.positions, positions);
        summary.standings[1].total_ratio_to_first.unwrap().to_string()
    };
    assert_eq!(ratio(4, 400), ratio(4, 4));
    assert_eq!(ratio(1, 50), "0.500");
}

#[test]
fn contenders_take_turns_at_going_first() {
    let order = std::sync::Mutex::new(String::new());
    let noting = |name: char| {
        let order = &order;
        move || Ok((order.lock().unwrap().push(name), plain()).1)
    };
    let comparison =
        Comparison::new(depth(1)).contender("a", noting('a')).contender("b", noting('b'));
    comparison.jobs(1).run(&trees(Synthetic::new(), 0..3)).unwrap();
    assert_eq!(*order.lock().unwrap(), "abbaab");
}

#[test]
fn on_p_games_a_deeper_search_chooses_worse() {
    let games = trees(Synthetic::new().model(Model::PGame).width(2).depth(11), 1..1501);
    let [shallow, deep, whole] = [1, 9, 11].map(|plies| {
        let comparison =
            Comparison::new(depth(plies)).contender("plain", || Ok(plain().settings(textbook())));
        let summary = comparison.accuracy(MAX_PLY, Estimates::new).run(&games).unwrap();
        summary.standings[0].accuracy.unwrap().value
    });
    assert!(shallow > deep + 0.02 && whole == 1.0, "{shallow}, {deep}, {whole}");
}

#[cfg(feature = "draw")]
fn drawing(text: &str, most_nodes: usize) -> Drawing {
    let (tree, mut trace) = (tree(text), Trace::new(most_nodes));
    let report = searcher_of(Estimates::new())
        .settings(textbook())
        .observe(&mut tree.root(), &Limits::new(), &mut trace)
        .unwrap();
    Drawing::labelled(&trace, &report.pv, &tree.root(), |path| {
        after(&tree.root(), path).label().map(String::from)
    })
}

#[cfg(feature = "draw")]
#[test]
fn a_trace_shows_windows_bounds_pruned_branches_and_the_pv() {
    let expected = "\
root MAX α=-∞ β=+∞ = 3 *
├─ 1 [B] MIN α=-∞ β=+∞ = 3 *
│  ├─ 1 = 12
│  └─ 2 = 3 *
└─ 2 MIN α=3 β=+∞ ≤ 2
   ├─ 1 = 2
   └─ 2 pruned
";
    let text = drawing("[B=[12,3],[2,[4,5]]]", 7).text();
    assert!(text.starts_with(expected) && !text.contains("cut"), "{text}");
    let cut = drawing("[B=[12,3],[2,[4,5]]]", 6).text();
    assert!(
        cut.contains("└─ 2 MIN α=3 β=+∞ ≤ 2 (more below)\n")
            && cut.contains("cut at ply 1, to 3 nodes; the pass entered 6"),
        "{cut}"
    );
}

#[cfg(feature = "draw")]
#[test]
fn labels_stay_text_in_svg_and_dot() {
    let drawing = drawing("[\"<b>&\\\"\\\\N\u{1b}\"=1,2]", 10);
    assert!(drawing.svg().contains(">&lt;b&gt;&amp;&quot;\\N </text>"));
    assert!(drawing.dot().contains(r#"label="<b>&amp;\"\\N \n1""#));
}

#[cfg(feature = "charts")]
#[test]
fn names_stay_text_in_charts_and_pages() {
    use plyward::lab::{Chart, Page};
    let comparison = Comparison::new(depth(3))
        .contender("<b>&", || Ok(plain()))
        .contender("</svg>\0", || Ok(plain()));
    let summary = comparison.uniform_baseline(5).run(&trees(Synthetic::new(), 0..2)).unwrap();
    let sweep = Chart::sweep("<b>", &[(1.0, summary.clone())]);
    let charts = [Chart::depth(&summary), Chart::ratios(&summary), Chart::cutoffs(&summary), sweep];
    assert!(charts.iter().all(|chart| chart.svg().contains("&lt;b&gt;&amp;")));
    let page = Page::new("<b>").heading("<b>").text("<b>").command("<b>").summary(&summary);
    let html = charts.iter().fold(page, Page::chart).html();
    assert!(!html.contains("<b>") && !html.contains('\0') && html.matches("</svg>").count() == 4);
}
