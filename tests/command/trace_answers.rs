//! What a trace concludes, and whether a student can follow how.

use serde_json::{Value, json};

use crate::support::*;

const TEXTBOOK: &str = "tree --position [[3,12,8],[2,4,6],[14,5,2]]";
const GREEN: &str = "#007A59";

fn text(flags: &str) -> String {
    run(&format!("trace {flags}")).ok().out
}

fn record(flags: &str) -> Value {
    json(&format!("trace {flags}")).remove(0)
}

#[test]
fn the_last_step_of_every_algorithm_gives_the_answer() {
    for algorithm in
        ["minimax", "alphabeta", "pvs", "mtdf", "sss", "dual", "bisection", "expectimax", "star2"]
    {
        for (root, value) in [("max", 3), ("min", 6)] {
            let trace = record(&format!("{TEXTBOOK} --algorithm {algorithm} --root {root}"));
            let last = trace["steps"].as_array().unwrap().last().unwrap();
            assert_eq!([&last["value"]["score"], &last["bound"]], [&json!(value), &json!("exact")]);
            let sentence = last["text"].as_str().unwrap();
            assert!(sentence.ends_with(&format!("the root is worth {value}.")), "{sentence}");
        }
    }
    let joined = "pass 1 found at least 3, and pass 2 at most 3, so the root is worth 3.";
    assert!(text(&format!("{TEXTBOOK} --algorithm mtdf")).contains(joined));
}

#[test]
fn only_an_exact_value_has_a_line() {
    for (flags, why) in [
        (format!("{TEXTBOOK} --alpha 5"), "no move reaches the window"),
        (format!("{TEXTBOOK} --beta 2"), "move 1 earns it"),
        (format!("{TEXTBOOK} --root min --beta 4"), "no move reaches the window"),
        ("connect4 --depth 3 --nodes 3".into(), "no value was found"),
    ] {
        assert_eq!(record(&flags)["pv"], json!([]), "{flags}");
        let shown = text(&flags);
        assert!(shown.contains(why) && !shown.contains('*'), "{shown}");
        assert!(!text(&format!("{flags} --svg -")).contains(GREEN), "{flags}");
    }
    assert!(text(&format!("{TEXTBOOK} --svg -")).contains(GREEN));
}

#[test]
fn a_chance_node_is_pruned_only_by_a_range_that_is_asked_for_and_shown() {
    let tree = "tree --position [?[6,4],?[3,5]]";
    for (flags, pruned, range) in [
        ("", json!([]), None),
        ("--algorithm star1", json!([4]), Some("from 3 to 6")),
        ("--utilities 0..7", json!([4]), Some("from 0 to 7")),
        ("--utilities -10..10", json!([]), Some("from -10 to 10")),
        ("--utilities 0..7 --root min", json!([]), Some("from 0 to 7")),
    ] {
        let flags = format!("{tree} {flags}");
        assert_eq!(record(&flags)["pruned_leaves"], pruned, "{flags}");
        for shown in ["", "--exercise", "--svg -"].map(|more| text(&format!("{flags} {more}"))) {
            assert_eq!(shown.contains("every value lies"), range.is_some(), "{shown}");
            assert!(range.is_none_or(|range| shown.contains(range)), "{shown}");
        }
    }
}

#[test]
fn a_range_that_cannot_apply_is_refused() {
    for (flags, cause) in [
        ("[?[6,4]] --utilities 0..5", "run from 4 to 6"),
        ("[?[6,4]] --utilities 5..9 --root min", "run from 4 to 6"),
        ("[?[6,4]] --utilities 9..0", "LOW must not be above HIGH"),
        ("[?[6,4]] --utilities 0..inf", "finite"),
        ("[?[6,4]] --utilities 10", "expected LOW..HIGH"),
        ("[?[6,4]] --utilities 0..9 --algorithm expectimax", "would have no effect"),
        ("[6,4] --utilities 0..9", "with chance nodes"),
    ] {
        run(&format!("trace tree --position {flags}")).refused(cause);
    }
}

#[test]
fn steps_use_the_labels_and_show_the_arithmetic() {
    for (flags, said) in [
        ("[B=[E=3,F=12],C=[G=2,H=4,I=6]]", "so H and I are pruned."),
        ("[B=[E=3,F=12],C=[G=2,H=4,I=6]]", "Value 3, by the line B E;"),
        ("[?[0.9@3,0.1@10],1]", "0.9×3 + 0.1×10 = 3.7"),
        ("[?[0.9@3,0.1@-10],1] --root min", "0.9×3 + 0.1×(-10) = 1.7"),
        ("[?[6,4],?[3,5]] --utilities 0..7", "0.5×3 + 0.5×7"),
    ] {
        let shown = text(&format!("tree --position {flags}"));
        assert!(shown.contains(said), "{shown}");
    }
}

#[test]
fn a_search_that_prunes_nothing_shows_no_window() {
    for flags in [
        &format!("{TEXTBOOK} --algorithm minimax"),
        "tictactoe --position XO..X...O --algorithm minimax",
        "tree --position [?[[6,8],[7,9]],2]",
    ] {
        for shown in ["", "--svg -", "--dot -"].map(|more| text(&format!("{flags} {more}"))) {
            assert!(!shown.contains(['α', 'β']), "{shown}");
        }
    }
}

#[test]
fn a_finished_game_shows_its_result() {
    let shown = text("tictactoe --position XXXOO....");
    assert!(shown.contains("already over, with MAX to move: MIN has won."), "{shown}");
    assert!(shown.starts_with("root = loss in 0") && !shown.contains('ε'), "{shown}");
}

#[test]
fn expectimax_gets_a_table_for_an_orderer_that_reads_one() {
    assert_eq!(record(&format!("{TEXTBOOK} --algorithm expectimax --order table"))["nodes"], 13);
}
