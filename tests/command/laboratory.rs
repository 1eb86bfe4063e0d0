//! What a comparison measures and reports: like against like, explanations, cases and sweeps.

use serde_json::Value;

use crate::support::*;

fn numbers(records: &[Value], field: &str) -> Vec<f64> {
    records.iter().map(|record| record[field].as_f64().unwrap()).collect()
}

fn costs(line: &str) -> Vec<f64> {
    numbers(&json(&format!("compare {line}")), "mean_cost")
}

#[test]
fn crossed_contenders_differ_only_in_what_was_crossed() {
    let game = "connect4 --depth 5 --trials 4 --no-minimal --order table";
    let crossed = costs(&format!("{game} --algorithm alphabeta --algorithm mtdf"));
    assert_eq!(crossed[0], costs(&format!("{game} --table-from-depth 0"))[0]);
    assert!(
        crossed[0] < costs(game)[0] && crossed[1] == costs(&format!("{game} --algorithm mtdf"))[0]
    );
    let both = "synthetic --depth 3 --trials 2 --algorithm minimax --algorithm alphabeta";
    assert_eq!([costs(both)[0], costs(&format!("{both} --no-deepening"))[0]], [155.0, 125.0]);
}

#[test]
fn the_minimal_tree_is_one_divisor_for_every_contender() {
    for game in ["synthetic --depth 4", "tictactoe --opening-plies 4"] {
        let rows = json(&format!(
            "compare {game} --trials 8 --order none --order static --contender 'plain: --no-deepening'"
        ));
        let pairs = numbers(&rows, "mean_cost").into_iter().zip(numbers(&rows, "cost_to_minimal"));
        let divisors: Vec<f64> = pairs.map(|(cost, ratio)| cost / ratio).collect();
        assert!(divisors.iter().all(|it| (it - divisors[0]).abs() < 1e-9), "{divisors:?}");
        assert!(game.starts_with("tic") || (divisors[0] - 49.0).abs() < 1e-9);
    }
}

#[test]
fn a_report_states_its_setup_and_shows_one_cost() {
    let here = Folder::new();
    let line = "compare kalah --depth 3 --trials 5 --seed 4 --order table --order static --explain";
    let rows = here.counts(&format!("{line} --rows r.csv --report a.html"));
    assert_eq!(here.counts("merge r.csv --report b.html"), rows);
    let page = here.read("a.html");
    assert_eq!(page, here.read("b.html"));
    let (cost, ratio) = (numbers(&rows, "mean_cost")[1], numbers(&rows, "total_ratio_to_first")[1]);
    for text in [
        "kalah pits=6 stones=4",
        "depth 3",
        "algorithm alphabeta, order static, table 4 MiB",
        "seeds 4 to 8",
        concat!("plyward ", env!("CARGO_PKG_VERSION")),
        &format!(">{cost:.1}</td><td title=\"ratio to first [95%]\">{ratio:.3} ["),
        &format!("{ratio:.3}: static"),
        &format!("{cost:.1}: static"),
    ] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn the_depth_chart_draws_only_bounds_that_hold() {
    let here = Folder::new();
    let chart = |flags: &str| {
        here.run(&format!("compare synthetic --depth 3 --trials 3 --charts . {flags}")).ok();
        here.read("depth.svg")
    };
    let mixed = chart("--order worst --contender 'once: --no-deepening'");
    assert!(mixed.contains("full tree, running total") && mixed.contains("minimal tree, one pass"));
    let ordered = chart("--order static");
    assert!(!ordered.contains("full tree") && ordered.contains("minimal tree, one pass"));
}

#[test]
fn intervals_are_over_what_really_varies() {
    let orders = "--order none --order killer --order random";
    assert_eq!(
        json(&format!("compare connect4 --depth 3 --opening-plies 0 {orders}"))[0]["trials"],
        1
    );
    for one in ["connect4 --depth 3 --opening-plies 0", "synthetic --depth 4 --position 'seed 2'"] {
        let rows = json(&format!("compare {one} --trials 6 {orders}"));
        assert!(
            rows[1]["positions"] == 1
                && rows[1]["total_ratio_low"].is_null()
                && rows[1]["time_ratio_low"].is_f64()
        );
        assert!(
            rows[2]["total_ratio_low"].as_f64().unwrap()
                < rows[2]["total_ratio_high"].as_f64().unwrap()
        );
    }
}

#[test]
fn the_parts_add_up_however_a_search_is_made() {
    for line in [
        "chess --depth 3 --order game --algorithm pvs --algorithm mtdf --contender 'null: --order game --null-move'",
        "kalah --depth 5 --order static --multi-pv 2 --aspiration 1",
        "tictactoe --order static --no-deepening",
        "othello --nodes 500 --order static",
        "tree --position 5 --order none",
    ] {
        for row in json(&format!("compare {line} --trials 2 --no-minimal --explain")) {
            let sum =
                |kind: &str| numbers(row["parts"].as_array().unwrap(), kind).iter().sum::<f64>();
            assert_eq!(row["mean_wasted_evaluations"], sum("wasted"), "{line}");
            assert_eq!(row["mean_evaluations"], sum("wasted") + sum("proof"), "{line}");
            assert_eq!(row["mean_ordering_evaluations"], sum("ordering"), "{line}");
        }
    }
    run("compare kalah --explain --threads 2").refused("one thread");
}

#[test]
fn each_worst_position_comes_with_a_command_that_replays_it() {
    let here = Folder::new();
    here.write("my trees.txt", run("generate --width 3 --depth 5 --trials 4").ok().out);
    for line in [
        "connect4 --size 5x4 --depth 5 --order table+killer:1 --order random --algorithm pvs --algorithm mtdf",
        "othello --depth 3 --order none --contender 'b: --order history --aspiration 2 --depth-step 2'",
        "synthetic --model pgame --width 2 --height 7 --depth 4 --order none --order static",
        "tree --file 'my trees.txt' --order none --order pv",
    ] {
        let rows = here.counts(&format!("compare {line} --trials 4 --no-minimal --worst 4"));
        for row in &rows[1..] {
            let worst = row["worst"].as_array().unwrap();
            let pairs = numbers(worst, "cost").into_iter().zip(numbers(worst, "first_cost"));
            assert!(worst.len() == 4 && pairs.map(|(cost, first)| -cost / first).is_sorted());
            let command = worst[0]["replay"].as_str().unwrap().strip_prefix("plyward ").unwrap();
            let found = here.counts(command);
            let cost =
                numbers(&found, "evaluations")[0] + numbers(&found, "ordering_evaluations")[0];
            assert_eq!(cost, numbers(worst, "cost")[0], "{command}");
        }
    }
    here.run("search tree --file 'my trees.txt'").refused("--pick N");
}

#[test]
fn a_file_of_trees_gives_what_their_seeds_give() {
    let shape = "--model ordered --width 3 --depth 4 --trials 6";
    let from_file = feed(
        "compare tree --file - --order none --order pv --format json",
        run(&format!("generate {shape}")).ok().out,
    );
    let from_seeds = json(&format!("compare synthetic {shape} --order none --order pv"));
    assert_eq!(without_times(from_file.ok().records()), without_times(from_seeds));
}

#[test]
fn ablation_leaves_out_each_orderer_and_keeps_the_table() {
    let game = "kalah --depth 4 --trials 3 --no-minimal";
    let rows = json(&format!("compare {game} --order table+killer+game --ablate"));
    assert_eq!(rows[2]["name"], "without killer");
    let spelt_out =
        "--order table+killer+game --order killer+game --order table+game --order table+killer";
    assert_eq!(numbers(&rows, "mean_cost"), costs(&format!("{game} {spelt_out}")));
    run("compare kalah --order killer --ablate").refused("a stack of orderers");
}

#[test]
fn any_numeric_setting_can_be_swept() {
    let game = "kalah --trials 3 --no-minimal";
    for (flags, sweep, last) in [
        ("--depth 4 --order killer", "killers=1,3", "--depth 4 --order killer:3"),
        ("--depth 4 --order pv", "aspiration=9,1", "--depth 4 --order pv --aspiration 1"),
        ("--depth 4 --order pv", "opening-plies=0,2", "--depth 4 --order pv --opening-plies 2"),
        ("--order pv", "nodes=100,1k", "--order pv --nodes 1000"),
        (
            "--depth 4 --order pv --contender b:",
            "b:depth-step=1..2",
            "--depth 4 --order pv --contender 'b: --depth-step 2'",
        ),
    ] {
        let (swept, last) =
            (costs(&format!("{game} {flags} --sweep {sweep}")), costs(&format!("{game} {last}")));
        assert!(swept.ends_with(&last) && !swept.starts_with(&last), "{sweep}");
    }
    for (flags, cause) in [
        ("--order pv --sweep killer=1,2", "no contender has"),
        ("--aspiration 2 --sweep aspiration=1,2", "a flag of its own"),
        ("--order pv --sweep b:table=1", "the contenders are: pv"),
        ("--sweep colour=1", "takes one of depth, nodes"),
        ("--order killer --sweep killer=1.5", "a whole number"),
    ] {
        run(&format!("compare kalah {flags}")).refused(cause);
    }
}

#[test]
fn accuracy_counts_only_the_choices_that_matter() {
    // The estimates mislead in the first tree and not in the second, and the third has no wrong move.
    let trees = "[9:[1,2],0:[3,4]]\n[9:[5,6],0:[3,4]]\n[9:[3,7],0:[3,4]]";
    let rows = feed(
        "compare tree --file - --order none --sweep depth=1,2 --accuracy --format json",
        trees,
    )
    .ok()
    .records();
    assert_eq!(
        (numbers(&rows, "best_move_rate"), &rows[0]["judged_trials"]),
        (vec![0.5, 1.0], &2.into())
    );
    assert_eq!(
        json("compare kalah --depth 3 --trials 4 --order none --accuracy 3")[0]["best_move_rate"],
        1.0
    );
    run("compare chess --accuracy").refused("the depth that counts as the truth");
}

#[test]
fn a_trace_shows_a_bound_as_a_bound() {
    let tree = run("trace tree --position [[[3]],[[5,9]]] --algorithm lalphabeta").ok().out;
    assert!(tree.starts_with("root MAX α=-∞ β=+∞ ≥ 5"), "{tree}");
    let chess = run("trace chess --position 'e4 d5 Nc3' --depth 1").ok().out;
    let stands_pat: Vec<&str> = chess.lines().filter(|line| line.contains("stands pat")).collect();
    assert!(
        !stands_pat.is_empty() && stands_pat.iter().all(|line| line.contains(['≥', '≤'])),
        "{chess}"
    );
}
