//! `--selective`, `--policy` and `--staged`.

use serde_json::{Value, json};

use crate::support::*;

fn total(record: &Value, count: &str) -> u64 {
    record["iterations"].as_array().unwrap().iter().map(|it| it[count].as_u64().unwrap()).sum()
}

#[test]
fn selective_search_gets_deeper_and_is_off_unless_asked_for() {
    let mut depths = [0, 0];
    for game in ["connect4", "othello", "kalah", "checkers", "chess"] {
        let search = |flags: &str| json(&format!("search {game} --nodes 40000 {flags}")).remove(0);
        let (exact, selective) = (search("--algorithm pvs"), search("--selective"));
        depths[0] += exact["depth"].as_u64().unwrap();
        depths[1] += selective["depth"].as_u64().unwrap();
        assert!(total(&selective, "reductions") > 0, "{game}");
        for count in ["reductions", "extensions", "skipped_moves", "settled_nodes"] {
            assert_eq!(total(&exact, count), 0, "{game}");
        }
    }
    assert!(depths[1] >= depths[0] + 5, "{depths:?}");
}

#[test]
fn each_policy_does_its_own_part_alone() {
    for (policy, expected) in [
        ("reductions:0.5:2", [true, false, false, false]),
        ("check", [false, true, false, false]),
        ("best:3:1+futility:50", [false, false, true, false]),
        ("reverse-futility:50:2", [false, false, false, true]),
        ("none", [false; 4]),
    ] {
        let found =
            json(&format!("search chess --position 'e4 e5 Bc4 d6' --depth 4 --policy {policy}"));
        let counts = ["reductions", "extensions", "skipped_moves", "settled_nodes"];
        assert_eq!(counts.map(|count| total(&found[0], count) > 0), expected, "{policy}");
    }
}

#[test]
fn a_policy_prunes_by_the_games_order_near_the_leaves_too() {
    for game in ["connect4", "kalah", "othello"] {
        let nodes = |order: &str| {
            total(&json(&format!("search {game} --depth 8 --policy best:2:1 {order}"))[0], "nodes")
        };
        assert_eq!(nodes(""), nodes("--order table+game"), "{game}");
        assert_ne!(nodes(""), nodes("--order table+game:2"), "{game}");
    }
}

#[test]
fn a_selective_search_proves_a_mate_and_staged_moves_keep_the_value() {
    let mate =
        json("search chess --selective --depth 30 --position 'k7/8/2K5/8/8/8/8/1R6 w - - 0 1'");
    assert_eq!((&mate[0]["value"], &mate[0]["proven"]), (&json!({"win": 3}), &json!(true)));
    let search =
        |flags: &str| json(&format!("search chess --position 'e4 d5' --depth 4 {flags}")).remove(0);
    assert_eq!(search("--staged")["value"], search("")["value"]);
}

#[test]
fn a_comparison_flags_a_selective_contender_and_a_match_takes_it() {
    let contenders = "--contender 'exact:' --contender 'selective: --selective'";
    let compared = run(&format!("compare othello --depth 5 --trials 6 {contenders}")).ok();
    assert!(compared.out.contains("selective may change values"), "{}", compared.out);
    assert_eq!(json(&format!("match kalah --nodes 200 --games 2 {contenders}"))[0]["games"], 2);
    run("trace checkers --depth 4 --selective").ok();
}

#[test]
fn a_wrong_policy_or_a_misplaced_flag_is_refused_with_its_cause() {
    for (line, cause) in [
        ("solve kalah --selective", "cannot be used to solve"),
        ("solve kalah --policy general", "cannot be used to solve"),
        ("search kalah --selective --algorithm minimax", "cannot use selective search"),
        ("search kalah --selective --algorithm mcts", "--selective"),
        ("search kalah --staged", "implementing `plyward::StagedMoves`"),
        ("search kalah --policy reduction", "Did you mean 'reductions'?"),
        ("search kalah --policy futility", "write futility:MARGIN"),
        ("search kalah --policy futility:nan", "\"nan\" is none"),
        ("search chess --policy check:2", "check takes no parameter"),
    ] {
        run(line).refused(cause);
    }
}
