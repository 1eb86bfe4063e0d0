//! `solve`: the bounds of one that is stopped, retrograde analysis, and endgame tables.

use serde_json::json;

use crate::support::*;

#[test]
fn a_solve_that_is_stopped_says_what_it_has_established() {
    let ends = |line: &str| {
        let found = json(line).remove(0);
        [found["lower"].clone(), found["upper"].clone()]
    };
    assert_eq!(ends("solve kalah --nodes 1000"), [json!({"score": -48}), json!({"score": 48})]);
    assert_eq!(
        ends("solve kalah --nodes 1000 --weak"),
        [json!({"score": -1}), json!({"score": 1})]
    );
    assert_eq!(ends("solve chess --depth 3"), [json!({"loss": 4}), json!({"win": 4})]);
    assert_eq!(ends("solve kalah --pits 2"), [json!({"score": -10}), json!({"score": -10})]);
    let [lower, upper] = ends("solve connect4 --nodes 100k");
    assert!(
        lower["loss"].as_u64() > Some(8) && upper["win"].as_u64() > Some(8),
        "{lower}, {upper}"
    );
    let said = run("solve kalah --nodes 1000").ok().out;
    assert!(said.contains("at least -48, at most 48") && !said.contains("unsearched"), "{said}");
}

#[test]
fn a_bound_that_leaves_the_winner_open_says_what_is_ruled_out() {
    let said = run("solve connect4 --depth 5 --order none").ok();
    assert!(
        said.out.contains("no forced loss within 5 plies, no forced win within "),
        "{}",
        said.out
    );
    assert_eq!(said.err, "");
}

#[test]
fn a_small_game_with_cycles_is_proven_without_a_flag() {
    for flags in ["", "--weak --nodes 50k", "--all-moves --nodes 50k"] {
        let line = format!("solve checkers --position B:WK32:BK1 {flags}");
        let [found, analysed] =
            ["", "--algorithm retrograde"].map(|it| json(&format!("{line} {it}")).remove(0));
        assert!(found["proven"] == true && found["value"] == json!({"score": 0}), "{found}");
        assert_eq!(found["moves"], analysed["moves"]);
    }
}

#[test]
fn an_analysis_that_the_fifty_move_rule_spoils_is_no_proof_and_is_not_recommended() {
    let line = "solve chess --position '8/8/8/4k3/8/8/8/R3K3 w - - 72 60' --all-moves --nodes 3m";
    let found = json(line).remove(0);
    let moves = found["moves"].as_array().unwrap();
    assert!(found["proven"] == false || moves.iter().all(|it| it["bound"] == "exact"), "{found}");
    assert!(!run(line).ok().err.contains("retrograde"));
}

#[test]
fn an_unproven_solve_of_a_game_with_cycles_names_retrograde_analysis_once() {
    // The first is too large for an analysis, and the second asks for a search.
    for flags in ["", "--position B:WK32:BK1 --algorithm pvs"] {
        let line = format!("solve checkers --nodes 50k {flags}");
        assert_eq!(run(&line).ok().err.matches("--algorithm retrograde").count(), 1);
        let found = json(&line).remove(0);
        assert!(found["stop"] == "nodes" && found["nodes"] == 50_000, "{found}");
    }
}

#[test]
fn retrograde_analysis_agrees_with_a_search_in_every_game() {
    for position in [
        "tictactoe --position X...O....",
        "tictactoe --position XXXOO....",
        "connect4 --size 4x4 --position 2233",
        "kalah --pits 3 --stones 2",
        "othello --position 'XXXXXXXXXXXXXXXXXXXXXXXXOOOOOOOOOOOOOOOOXOXOXOXO-OXO-XO---XO-O-- X'",
        "synthetic --depth 4",
        "tree --position [[3,12,8],[2,4,6],[14,5,2]]",
    ] {
        for flags in ["--all-moves", "--weak"] {
            let values = |algorithm: &str| {
                let found = json(&format!("solve {position} {flags} {algorithm}")).remove(0);
                let moves =
                    found["moves"].as_array().unwrap().iter().map(|it| it["value"].to_string());
                (found["value"].clone(), found["proven"].clone(), Vec::from_iter(moves))
            };
            assert_eq!(values("--algorithm retrograde"), values(""), "{position} {flags}");
        }
    }
}

#[test]
fn a_saved_table_serves_searches_solves_and_matches() {
    let folder = Folder::new();
    folder.write("ends", "B:WK32:BK1,K5; score 1\nB:WK32:BK1; score 0\n");
    let solved = folder.counts("solve checkers --algorithm retrograde --file ends --save t");
    assert!(solved.iter().all(|it| it["ok"] == true && it["proven"] == true));
    for command in
        ["search checkers --depth 2", "solve checkers", "search checkers --selective --threads 2"]
    {
        let found = folder.counts(&format!("{command} --file ends --endings t"));
        assert!(found[0]["value"] == solved[0]["value"] && found[1]["proven"] == true, "{command}");
    }
    let play = "match checkers --file ends --depth 1 --contender 'a: --endings t' --contender b:";
    let result = &folder.counts(play)[0];
    assert!(result["wins"].as_u64() >= Some(1) && result["losses"] == 0, "{result}");

    folder
        .run("search othello --endings t")
        .refused("--endings t was made for checkers, and this is othello");
    folder.run("search checkers --endings ends").refused("starts with `plyward endings 1`");
    folder.run("search checkers --endings t --algorithm mcts").refused("--endings");
    folder.run("solve checkers --save u").refused("needs --algorithm retrograde");
    folder.run("search checkers --algorithm retrograde").refused("only for solve");
    folder.run("solve checkers --algorithm retrograde --depth 3").refused("does not search");
    folder
        .run("solve checkers --algorithm retrograde --file ends --save ends")
        .refused("same file");
}

#[test]
fn a_win_that_the_fifty_move_rule_could_undo_is_not_called_proven() {
    let folder = Folder::new();
    let at = |clock: u32| format!("8/8/8/4k3/8/8/8/R3K3 w - - {clock} 80\n");
    folder.write("rook", at(0) + &at(90));
    let found = folder.counts("solve chess --algorithm retrograde --file rook");
    assert!(found[0]["proven"] == true && found[0]["value"]["win"].as_u64() > Some(20));
    assert!(found[1]["proven"] == false && found[1]["stop"] == "past");
    assert!(found[1]["lower"] == json!({"score": 0}) && found[1]["upper"] == found[0]["value"]);
}

#[test]
fn where_the_past_spoils_the_tables_line_another_that_holds_is_played() {
    let (folder, fen) = (Folder::new(), "7k/8/5K2/8/8/6P1/8/8 b - - 0 1");
    folder.run(&format!("solve chess --algorithm retrograde --position '{fen}' --save t")).ok();
    let position =
        format!("--position '{fen} moves h8g8 f6e5 g8h8 e5f6 h8g8 f6e5 g8h8' --endings t");
    for command in ["search chess", "search chess --depth 1", "solve chess"] {
        let found = folder.counts(&format!("{command} {position}")).remove(0);
        assert!(found["best_move"] == "e5e6" && found["proven"] == true, "{command}: {found}");
    }
}

#[test]
fn a_count_of_positions_says_when_mirror_images_are_one() {
    let said = |game: &str| run(&format!("solve {game} --algorithm retrograde")).ok().err;
    assert!(said("connect4 --size 4x4").contains("can be reached, counting mirror images once"));
    assert!(said("tictactoe").contains("5,478 positions can be reached: "));
}
