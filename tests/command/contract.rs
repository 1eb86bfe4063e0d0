//! Flags, fields and exit statuses.

use serde_json::{Value, json};

use crate::support::*;

const TEXTBOOK: &str = "--algorithm alphabeta --order none --table 0 --no-deepening";

/// Every field, nested ones too, with the kind of its value.
fn fields(prefix: &str, value: &Value, found: &mut Vec<String>) {
    match value {
        Value::Object(object) => object
            .iter()
            .for_each(|(name, value)| fields(&format!("{prefix}.{name}"), value, found)),
        Value::Array(items) => {
            fields(&format!("{prefix}[]"), items.last().unwrap_or(&Value::Null), found)
        }
        Value::Null => found.push(format!("{prefix}:null")),
        Value::Bool(_) => found.push(format!("{prefix}:bool")),
        Value::Number(_) => found.push(format!("{prefix}:number")),
        Value::String(_) => found.push(format!("{prefix}:string")),
    }
}

/// Fields may be added, JSON's anywhere and CSV's at the end. None may move or change its kind, and
/// none may go without a step in the changelog.
#[test]
fn the_fields_of_every_release_are_still_there() {
    let golden: Vec<&str> = include_str!("../golden/fields.txt").lines().collect();
    assert_eq!(golden.len(), 8 * 3);
    for entry in golden.chunks(3) {
        let mut found = Vec::new();
        fields("", json(entry[0]).last().unwrap(), &mut found);
        let is_kept = |field: &&str| {
            let name = field.trim_start_matches('.').trim_end_matches(":number");
            !(entry[0].starts_with("compare") && DROPPED.contains(&name))
        };
        for field in entry[1].split(' ').filter(is_kept) {
            assert!(found.iter().any(|found| found == field), "{}: {field} is gone", entry[0]);
        }
        let csv = run(&format!("{} --format csv", entry[0])).ok().out;
        let heading: Vec<&str> = entry[2].split(',').filter(is_kept).collect();
        assert!(csv.starts_with(&heading.join(",")), "{}: {csv}", entry[0]);
    }
}

#[test]
fn the_experiment_reports_three_methods_and_a_sentence() {
    let table = run("experiment").ok().out;
    assert!(
        table.trim_end().ends_with("saved 598 evaluations (13.8%) against plain alpha-beta."),
        "{table}"
    );
    let trials = json("experiment --trials 3 --seed 7");
    assert_eq!(trials[2], json("experiment --seed 9")[0]);
    assert_eq!([&trials[0]["seed"], &trials[0]["leaves"], &trials[0]["minimal"]], [7, 78125, 749]);
    assert!(run("experiment --trials 20").ok().out.contains("won"));
}

#[test]
fn the_experiment_says_why_it_came_out_as_it_did() {
    for (flags, reason) in [
        (
            "",
            "Deepening with PV reordering pays here: the shallower iterations cost 1,458 evaluations, and starting with their best line saves 2,056 evaluations in the last.",
        ),
        ("--width 2 --depth 10 --trials 20", "as the last ply multiplies the work by only 1."),
        (
            "--width 2 --depth 10 --trials 20",
            "Deepening does not pay here, even with PV reordering",
        ),
        ("--depth 1", "the three searches are the same"),
    ] {
        let text = run(&format!("experiment {flags}")).ok().out;
        assert!(text.contains(reason), "{flags}\n{text}");
    }
}

#[test]
fn the_experiment_takes_a_tree_that_is_too_large_to_store() {
    assert_eq!(json("experiment --width 10 --depth 8")[0]["leaves"], 100_000_000);
}

#[test]
fn a_generated_tree_gives_the_same_experiment() {
    let tree = run("generate --width 3 --depth 5 --seed 4 --distribution normal").ok().out;
    let mut read = feed("experiment --file - --format json", tree).ok().records();
    read[0]["seed"] = json!(4);
    assert_eq!(read, json("experiment --width 3 --depth 5 --seed 4 --distribution normal"));
}

#[test]
fn theory_is_exact_or_refuses() {
    let rows = json("theory --width 36 --depth 20");
    assert_eq!(
        [&rows[19]["minimal"], &rows[19]["maximal"]],
        ["7312316880125951", &36u128.pow(20).to_string()]
    );
    assert_eq!(rows[0]["branching"], Value::Null);
    let refused = run("theory --width 36 --depth 25");
    assert!(
        refused.status == 2
            && refused.out.is_empty()
            && refused.err.contains("the deepest that fits is 24")
    );
}

#[test]
fn default_settings_need_at_most_035_of_plain_alpha_betas_evaluations() {
    let total = |flags: &str| -> u64 {
        let cost = |result: &Value| {
            result["evaluations"].as_u64().unwrap()
                + result["ordering_evaluations"].as_u64().unwrap()
        };
        (1..=200)
            .map(|seed| cost(&json(&format!("search synthetic --seed {seed} {flags}"))[0]))
            .sum()
    };
    let (ours, plain) = (total(""), total(TEXTBOOK));
    assert!(ours * 100 <= plain * 35, "{ours} against {plain}");
}

#[test]
fn default_settings_keep_the_textbook_value_in_every_game() {
    for game in [
        "synthetic",
        "tictactoe",
        "connect4 --depth 7",
        "othello --depth 6",
        "kalah --depth 8",
        "chess --depth 4",
    ] {
        let [usual, textbook] =
            ["", TEXTBOOK].map(|flags| json(&format!("search {game} {flags}")).remove(0));
        assert_eq!(usual["value"], textbook["value"], "{game}");
        assert!(usual["nodes"].as_u64() < textbook["nodes"].as_u64(), "{game}");
    }
}

#[test]
fn every_algorithm_and_orderer_works_by_name() {
    let expected = &json("search kalah --depth 5 --algorithm minimax")[0]["value"];
    let orders = "none random random:7 pv table refutation killer history countermove static game perfect worst TABLE+killer";
    for algorithm in ["alphabeta", "pvs", "mtdf", "sss", "dual", "bisection"] {
        for order in orders.split(' ') {
            assert_eq!(
                &json(&format!(
                    "search kalah --depth 5 --table 0.01 --algorithm {algorithm} --order {order}"
                ))[0]["value"],
                expected
            );
        }
    }
    assert!(run("search kalah --depth 3 --order perfect").out.contains("left out of the counts"));
}

#[test]
fn the_worked_trees_trace_with_their_pruned_leaves() {
    for (tree, value, pruned) in [
        ("'[[3,12,8],[2,4,6],[14,5,2]]'", 3, json!([5, 6])),
        (
            "'[[[[5,6],[7,4,5]],[[3]]],[[[6],[6,9]],[[7]]],[[[5]],[[9,8],[6]]]]'",
            6,
            json!([5, 9, 12, 13, 14]),
        ),
        ("'41 5 12 90 101 80 20 30 34 80 36 35 50 36 25 3' --width 2", 35, json!([7, 8, 15, 16])),
    ] {
        let trace = &json(&format!("trace tree --position {tree}"))[0];
        assert_eq!(
            (&trace["value"], &trace["pruned_leaves"]),
            (&json!({ "score": value }), &pruned)
        );
    }
}

#[test]
fn values_moves_and_stops_have_their_documented_forms() {
    let field = |line: &str, name: &str| json(line)[0][name].clone();
    assert_eq!(field("solve tictactoe --position XO.......", "value"), json!({ "win": 5 }));
    assert_eq!(
        field("solve tictactoe --position XO....... --weak", "value"),
        json!({ "score": 1 })
    );
    assert_eq!(
        field("solve connect4 --position 71523214715215162525", "value"),
        json!({ "loss": 20 })
    );
    assert_eq!(
        field("solve connect4 --size 4x4 --all-moves", "moves").as_array().unwrap().len(),
        4
    );
    assert_eq!(field("solve kalah --pits 2 --empty-capture", "value"), json!({ "score": -12 }));
    assert_eq!(field("search tree --position [0.5,-1]", "value"), json!({ "score": 0.5 }));
    assert_eq!(
        field("search tree --position [9223372036854775807]", "value"),
        json!({ "score": i64::MAX })
    );
    assert_eq!(field("search tictactoe --algorithm minimax", "nodes"), 549_946);
    assert_eq!(field("perft chess --depth 3", "nodes"), 8902);
    let over = &json("search tictactoe --position XXXOO....")[0];
    assert_eq!([&over["best_move"], &over["stop"]], [&Value::Null, &json!("game_over")]);
    let unsearched = &json("search othello --time 0ms")[0];
    assert_eq!(
        [&unsearched["best_move"], &unsearched["value"], &unsearched["depth"]],
        [&json!("d3"), &Value::Null, &json!(0)]
    );
}

#[test]
fn bad_usage_names_its_cause_and_exits_with_2() {
    for (line, cause) in [
        ("search conect4", "connect4"),
        ("search othello --order histroy", "Did you mean 'history'"),
        ("search othello --algorithm mtfd", "similar value exists: 'mtdf'"),
        ("search othello --size 6x6", "only for connect4"),
        ("search othello --null-move", "no null move"),
        ("search othello --seed 3", "nothing else here is random"),
        ("search othello --order table --table 0", "needs a transposition table"),
        ("search othello --order pv --no-deepening", "nothing to learn from"),
        ("search othello --aspiration 5 --no-deepening", "needs iterative deepening"),
        ("search othello --algorithm minimax --table 1", "cannot use a transposition table"),
        ("search othello --time 500", "with a unit"),
        ("search othello --depth 0", "from 1 to 1000"),
        ("search connect4 --size 9x9", "does not fit"),
        ("search connect4 --position 448", "column 3"),
        ("search tree --position [[1,2],[3]] --depth 1", "no estimates"),
        ("search tree --position [[1,2],[3]", "line 1, column 1"),
        ("search tree", "needs a tree"),
        ("search chess --position 'k7/8/1K6/8/8/8/8/7R w - - 0 1 h1h2'", "write `moves` before"),
        (
            "search chess --position 'k7/8/1K6/8/8/8/8/7R w - - id \"a\" bm Rh2'",
            "semicolon is missing",
        ),
        ("compare connect4 --position 44 --seed 9 --order none", "nothing else here is random"),
        ("search chess --file no-such-file", "cannot read no-such-file"),
        ("solve chess --null-move", "cannot be used to solve"),
        ("experiment --width 0", "width must be"),
        ("experiment --spread -1", "--spread"),
        ("experiment --trials 0", "at least 1"),
        ("perft othello", "--depth is needed"),
        ("compare othello --sweep width=2,3", "only for synthetic"),
        ("play othello --format json", "--format"),
    ] {
        let ran = run(line);
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn every_command_has_an_example_in_its_help_and_in_the_completions() {
    let completions = run("completions bash").ok().out;
    for command in
        "experiment generate theory search solve perft compare merge trace play ugi uci completions"
            .split(' ')
    {
        let help = run(&format!("{command} --help")).ok().out;
        assert!(
            help.split_once("Example:").unwrap().1.contains(&format!("plyward {command}"))
                && completions.contains(command)
        );
    }
}
