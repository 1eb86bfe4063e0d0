//! `learn`, `--learned` and `--policy probcut`.

use crate::support::*;

const QUICK: &str = "--jobs 1 --games 0 --training-games";

#[test]
fn learn_ends_with_a_match_and_says_when_it_is_no_better() {
    let folder = Folder::new();
    let result = &folder.counts("learn kalah --out k --training-games 200 --games 4")[0];
    assert!(result["training_games"] == 200 && result["out"] == "k" && result["games"] == 4);
    assert!(result["elo"].is_number() && result["model"] == "network");
    // Two games can show no lead.
    let said = folder.run("learn tictactoe --out t --training-games 50 --games 2").ok().out;
    assert!(said.contains("Learned from 50 games") && said.contains("is no better"), "{said}");
}

#[test]
fn counted_games_on_one_thread_write_the_same_file() {
    let folder = Folder::new();
    for name in ["a", "b"] {
        folder.run(&format!("learn kalah --out {name} {QUICK} 2000")).ok();
    }
    assert!(folder.read("a") == folder.read("b") && folder.read("a").contains("\nmargin "));
    folder.run(&format!("learn kalah --learned a --out c {QUICK} 1")).ok();
    assert!(folder.read("c").contains("\ngames 2001\n"));
    folder.run("learn kalah --learned a --out a").refused("same file");
}

#[test]
fn every_kind_of_search_takes_the_file() {
    let folder = Folder::new();
    folder.run(&format!("learn kalah --pits 3 --out k {QUICK} 2000")).ok();
    let value = |line: &str| folder.counts(&format!("{line} --pits 3"))[0]["value"].clone();
    let exact = value("search kalah --depth 3 --learned k --algorithm minimax");
    assert_ne!(exact, value("search kalah --depth 3"));
    for flags in ["", "--algorithm pvs", "--threads 2", "--table 0"] {
        assert_eq!(value(&format!("search kalah --depth 3 --learned k {flags}")), exact, "{flags}");
    }
    assert_eq!(value("solve kalah --learned k"), value("solve kalah"));
    let playing =
        |flags: &str| value(&format!("search kalah --algorithm mcts --playouts 50 {flags}"));
    assert_ne!(playing("--learned k"), playing("--evaluator default"));
    folder.run("trace kalah --pits 3 --learned k --policy probcut --depth 5").ok();
    // Evaluators that differ need not agree, and each yardstick goes by the first one's.
    let contenders = "--contender 'a: --learned k' --contender 'b:'";
    folder.run(&format!("compare kalah --pits 3 --depth 3 --trials 5 {contenders}")).ok();
    folder.run("compare kalah --pits 3 --depth 3 --trials 5 --learned k --accuracy 4").ok();
}

#[test]
fn a_match_is_known_by_what_was_learnt_and_not_by_the_name_of_its_file() {
    let folder = Folder::new();
    let play =
        "match kalah --depth 1 --games 2 --contender 'a: --learned k' --contender b: --rows r.csv";
    folder.run(&format!("learn kalah --out k {QUICK} 20")).ok();
    folder.run(play).ok();
    folder.write("k", folder.read("k").replace('\n', "\r\n"));
    folder.run(&format!("{play} --resume")).ok();
    folder.run(&format!("learn kalah --out k {QUICK} 21")).ok();
    assert_eq!(folder.run(&format!("{play} --resume")).status, 2);
}

#[test]
fn a_file_that_does_not_fit_is_refused_by_name() {
    let folder = Folder::new();
    folder.run(&format!("learn connect4 --size 5x4 --out c {QUICK} 5")).ok();
    folder.write("cut", &folder.read("c")[..300]);
    for (line, cause) in [
        (
            "search connect4 --learned c",
            "--learned c was learned for connect4 size=5x4, and this is connect4 size=7x6",
        ),
        ("search othello --learned c", "and this is othello"),
        ("learn othello --learned c --out o", "and this is othello"),
        ("search connect4 --size 5x4 --learned cut", "cut short"),
        ("search synthetic --learned c", "Game::learnable"),
        ("learn synthetic --out s", "Game::learnable"),
        ("learn connect4 --out s --fit linear", "needs features"),
        ("learn connect4 --out s --position 4", "--position"),
        (
            "match connect4 --size 5x4 --contender 'a: --learned c' --contender b: --rows c",
            "same file",
        ),
    ] {
        folder.run(line).refused(cause);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_what_it_has_learnt() {
    let folder = Folder::new();
    // A signal that comes before the first game leaves nothing to keep, so each try waits longer.
    let kept = (0..6).any(|attempt| {
        let child = start(folder.path(), "learn kalah --out k --time 10m");
        std::thread::sleep(std::time::Duration::from_millis(400 << attempt));
        signal(&child, "TERM");
        assert_eq!(finish(child).status, -15);
        folder.has("k")
    });
    assert!(kept);
    folder.run("search kalah --learned k --depth 4").ok();
}

#[test]
fn probcut_fits_its_own_margins_and_sees_further_with_the_same_nodes() {
    let search = |flags: &str| json(&format!("search othello --nodes 100k {flags}")).remove(0);
    let (exact, selective) = (search("--algorithm pvs"), search("--policy probcut"));
    assert!(selective["depth"].as_u64() > exact["depth"].as_u64(), "{selective}");
    run("solve othello --policy probcut").refused("solve");
    run("search tictactoe --policy probcut:x").refused("probcut");
}

#[test]
fn a_fit_of_margins_that_outlasts_the_limits_is_announced() {
    let said = |limit: &str| run(&format!("search kalah --policy probcut {limit}")).ok().err;
    assert!(said("--time 10ms").contains("first fits its margins"));
    assert_eq!(said("--depth 4"), "");
}

#[test]
fn selective_with_a_learned_evaluator_means_probcut() {
    let folder = Folder::new();
    folder.run(&format!("learn kalah --out k {QUICK} 5000")).ok();
    let nodes = |flags: &str| {
        folder.counts(&format!("search kalah --depth 9 --learned k --selective {flags}"))[0]["nodes"].clone()
    };
    assert!(nodes("") == nodes("--policy probcut") && nodes("") != nodes("--policy general"));
}

#[test]
fn learn_chooses_a_policy_by_matches_and_selective_takes_it() {
    let folder = Folder::new();
    let result =
        &folder.counts(&format!("learn kalah --pits 3 --stones 1 --out k {QUICK} 200k"))[0];
    let chosen = format!("\npolicy {}\n", result["policy"].as_str().unwrap());
    assert!(folder.read("k").contains(&chosen));

    folder.run(&format!("learn kalah --out k {QUICK} 2000")).ok();
    let text = folder.read("k");
    let search = |stored: &str, flags: &str| {
        folder.write("p", text.replace("\nnetwork", &format!("\npolicy {stored}\nnetwork")));
        format!("search kalah --depth 9 --learned p --selective {flags}")
    };
    let nodes = |stored, flags| folder.counts(&search(stored, flags))[0]["nodes"].clone();
    let general = nodes("general", "");
    assert!(general == nodes("probcut", "--policy general") && general != nodes("probcut", ""));
    // Kalah has no policy of its own, or no longer.
    assert_eq!(nodes("game", ""), nodes("probcut", ""));
    folder.run(&search("genral", "")).refused("genral");
}

#[test]
fn a_match_solves_its_endings_unless_it_is_told_not_to() {
    let nodes = |flags: &str| {
        let line = format!("match othello --nodes 3000 --games 2 --opening-plies 48 {flags}");
        json(&format!("{line} --contender a: --contender b:")).pop().unwrap()["first_mean_nodes"]
            .clone()
    };
    assert_ne!(nodes(""), nodes("--no-solving"));
    assert_eq!(nodes("--algorithm pvs"), nodes("--algorithm pvs --no-solving"));
    run("solve othello --no-solving").refused("--no-solving");
}
