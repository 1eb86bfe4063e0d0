//! The column `× minimal` in games: measured in full, estimated from a sample, or left out.

use serde_json::Value;

use crate::support::*;

/// The mean size of the minimal tree, by a contender's record.
fn divisor(record: &Value) -> f64 {
    record["mean_cost"].as_f64().unwrap() / record["cost_to_minimal"].as_f64().unwrap()
}

#[test]
fn the_whole_minimal_tree_is_what_the_perfect_orderer_evaluates() {
    for game in [
        "tictactoe",
        "connect4 --depth 5",
        "connect4 --depth 6 --opening-plies 24",
        "othello --depth 4",
        "othello --depth 7 --opening-plies 54",
        "kalah --depth 6",
        "kalah --depth 8 --opening-plies 30",
        "checkers --depth 5 --opening-plies 20",
        "chess --depth 3",
    ] {
        let line = format!("compare {game} --trials 8 --order perfect --no-deepening");
        let record = &json(&format!("{line} --exact-minimal"))[0];
        assert_eq!(record["cost_to_minimal"], 1.0, "{game}");
        assert!(record["minimal_trials"].is_null() && record["cost_to_minimal_low"].is_null());
    }
}

#[test]
fn estimates_of_the_minimal_tree_have_its_size_as_their_mean() {
    let line = "compare kalah --depth 6 --trials 900 --order none --order random --order game";
    let (exact, sampled) = (json(&format!("{line} --exact-minimal")), json(line));
    for (exact, sampled) in exact.iter().zip(&sampled) {
        let [low, high] = ["low", "high"].map(|end| &sampled[format!("cost_to_minimal_{end}")]);
        let (low, high) = (low.as_f64().unwrap(), high.as_f64().unwrap());
        assert!((low..high).contains(&exact["cost_to_minimal"].as_f64().unwrap()), "{sampled}");
        assert!(high < 2.0 * low, "{sampled}");
    }
    assert!((divisor(&sampled[0]) - divisor(&sampled[2])).abs() < 1e-9);
}

#[test]
fn a_sample_is_named_and_pairs_the_same_positions() {
    let here = Folder::new();
    let line = "compare othello --depth 4 --trials 20 --order game";
    let record = &here.counts(&format!("{line} --rows r.jsonl"))[0];
    let rows = here.read("r.jsonl");
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
    let sample: Vec<Value> = rows.filter(|row| !row["minimal_estimate"].is_null()).collect();
    let trials: Vec<&Value> = sample.iter().map(|row| &row["trial"]).collect();
    assert_eq!(trials, [0, 4, 8, 12, 16]);
    assert_eq!(record["minimal_trials"], 5);

    let sum = |field: &str| sample.iter().map(|row| row[field].as_f64().unwrap()).sum::<f64>();
    let paired = (sum("evaluations") + sum("ordering_evaluations")) / sum("minimal_estimate");
    assert!((record["cost_to_minimal"].as_f64().unwrap() - paired).abs() < 1e-9);
    let text = here.run("merge r.jsonl").ok().out;
    assert!(text.contains(&format!("~{paired:.2}")), "{text}");
    assert!(text.contains("a sample of the minimal tree in 5 of the 20 trials"), "{text}");
}

#[test]
fn shards_and_a_resumed_run_take_the_sample_of_a_whole_run() {
    let here = Folder::new();
    let line = "compare connect4 --sweep depth=5,7 --trials 30 --order none --order game";
    let whole = here.counts(line);
    assert!(whole.iter().all(|record| record["minimal_trials"].is_u64()));
    for shard in 1..=3 {
        here.run(&format!("{line} --shard {shard}/3 --jobs {shard} --rows {shard}.csv")).ok();
    }
    assert_eq!(here.counts("merge 3.csv 1.csv 2.csv"), whole);
    assert_eq!(here.counts(&format!("{line} --rows 2.csv --resume")), whole);
}

#[test]
fn a_few_small_trees_are_measured_in_full() {
    let line = "compare kalah --depth 5 --trials 4 --order game";
    assert_eq!(without_times(json(line)), without_times(json(&format!("{line} --exact-minimal"))));
}

#[test]
fn a_minimal_tree_that_dwarfs_the_contenders_is_left_out() {
    let ran = run("compare chess --depth 8 --trials 1 --contender 'quick: --selective'").ok();
    assert!(ran.err.contains("--exact-minimal") && !ran.out.contains("× minimal"), "{}", ran.err);
}
