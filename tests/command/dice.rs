//! The command on trees with chance nodes.

use serde_json::json;

use crate::support::*;

const TREE: &str = "tree --position '[?[0.9@[20,20],0.1@[30,30]],?[0.9@[1,1],0.1@[400,400]]]'";

#[test]
fn search_solve_and_trace_find_the_expected_value_with_every_algorithm() {
    for command in ["search", "solve", "trace"] {
        for flags in
            ["", "--algorithm expectimax", "--algorithm star1", "--algorithm star2 --table 1"]
        {
            let found = &json(&format!("{command} {TREE} {flags}"))[0];
            assert_eq!(found["value"], json!({ "score": 40.9 }), "{command} {flags}");
            assert!(found["best_move"] == "2" || found["pv"] == json!(["2", "1", "1"]), "{found}");
        }
    }
    let moves = &json(&format!("solve {TREE} --all-moves"))[0]["moves"];
    assert_eq!((&moves[1]["move"], &moves[1]["value"]), (&json!("1"), &json!({ "score": 21 })));
    // A tree of whole numbers without dice is no less a tree for expectimax.
    assert_eq!(
        json("search tree --position [[3,12],[2,4]] --algorithm star1")[0]["evaluations"],
        3
    );
}

#[test]
fn a_roll_at_the_root_has_a_value_and_no_move() {
    let found = &json("search tree --position ?[3,9]")[0];
    assert_eq!(
        (&found["value"]["score"], &found["best_move"], &found["proven"]),
        (&json!(6), &json!(null), &json!(true))
    );
    assert_eq!(json("perft tree --position ?[3,9] --depth 1")[0]["nodes"], 2);
}

#[test]
fn a_pruning_algorithm_takes_its_bounds_from_the_tree() {
    let tree = "trace tree --position [?[[6,8],[7,9]],?[[0,9],[10,8]]] --algorithm star1";
    assert_eq!(json(tree)[0]["pruned_leaves"], json!([6, 7, 8]));
    assert_eq!(run(&format!("{tree} --svg -")).ok().out.matches("<circle").count(), 2);
}

#[test]
fn compare_and_check_take_dice() {
    let rows = json(&format!(
        "compare {TREE} --algorithm expectimax --algorithm star1 --algorithm star2 --accuracy"
    ));
    assert!(rows.len() == 3 && rows[0]["mean_evaluations"] == 8.0);
    assert!(
        rows.iter().all(|row| row["may_differ"] == false && row["best_move_rate"] == 1.0),
        "{rows:?}"
    );
    assert_eq!(json(&format!("check {TREE}"))[0]["ok"], true);
}

#[test]
fn play_rolls_by_the_seed_and_people_are_shown_short_means() {
    let game = |seed: u64| {
        feed(&format!("play tree --position [?[[1],[2],[4]]] --seed {seed}"), "1\n").ok().out
    };
    assert!(
        game(1).contains("The engine rolls")
            && game(1) == game(1)
            && (2..9).any(|seed| game(seed) != game(1))
    );
    let shown = run("search tree --position ?[1,2,4]").ok().out;
    assert!(
        shown.contains("2.33333 (proven)") && shown.contains("none, as the dice roll first"),
        "{shown}"
    );
}

#[test]
fn what_does_not_suit_dice_is_refused() {
    run(&format!("search {TREE} --algorithm alphabeta"))
        .refused("chance node after the moves 1: use");
    run("search tictactoe --algorithm star2").refused("call `Game::chance`");
    run("search tree --position ?[0.5@1,0.6@2]")
        .refused("column 2: probabilities must add up to 1");
    run(&format!("solve {TREE} --weak")).refused("only an expected value");
    run(&format!("compare {TREE} --explain")).refused("not those of star2");
    for flag in ["--fail-hard", "--aspiration 1", "--threads 2", "--table-from-depth 2"] {
        run(&format!("search {TREE} {flag}"))
            .refused("would have no effect with the algorithm star2");
    }
}
