//! `ugi`, as a runner sees it.

use crate::support::{feed, json, run};

/// The rest of each answer that starts with `word`.
fn answers(flags: &str, script: &str, word: &str) -> Vec<String> {
    let out = feed(&format!("ugi {flags}"), script).ok().out;
    out.lines().filter_map(|line| Some(line.strip_prefix(word)?.trim().into())).collect()
}

#[test]
fn every_game_is_searched_within_each_kind_of_limit() {
    let script = "ugi\nsetoption name hash value 1\nisready\nuginewgame\nposition startpos\ngo depth 2\n\
        go nodes 500\ngo movetime 5\ngo p1time 300 p2time 300 p1inc 5 p2inc 5\ngo infinite\nstop\n";
    for game in ["tictactoe", "connect4", "othello", "kalah", "checkers", "chess", "synthetic"] {
        let out = feed(&format!("ugi {game}"), script).ok().out;
        assert!(out.contains("\nugiok\nreadyok\ninfo depth ") && !out.contains("error"), "{out}");
        assert!(out.matches("\nbestmove ").count() == 5 && !out.contains("move 0000"), "{out}");
    }
}

#[test]
fn each_player_goes_by_its_own_clock() {
    let script =
        "go p1time 1 p2time 99999999\nposition startpos moves 4\ngo p1time 99999999 p2time 1\n";
    assert_eq!(answers("connect4", script, "bestmove").len(), 2);
}

#[test]
fn queries_follow_extra_turns_passes_and_endings() {
    for (game, position, expected) in [
        ("kalah", "startpos moves 3", "true false none"),
        ("kalah", "startpos moves 3 1", "false false none"),
        ("othello", "startpos moves d3 c3 b3 b2 f5 a3 a1 c1 pass", "false false none"),
        ("connect4", "fen 1212 moves 1 2 1", "false true p1win"),
        ("connect4", "startpos moves 1 2 1 2 1 2 3 2", "true true p2win"),
        ("tictactoe", "fen XOXXOOOX. moves 9", "false true draw"),
        ("connect4", "startpos moves 1 9", "false true none"),
        ("connect4", "startpos moves 1,2", "false true none"),
    ] {
        let script = format!("position {position}\nquery p1turn\nquery gameover\nquery result\n");
        assert_eq!(answers(game, &script, "response").join(" "), expected, "{position}");
    }
    let script = "position startpos moves d3 c3 b3 b2 f5 a3 a1 c1\ngo depth 2\n";
    assert_eq!(answers("othello", script, "bestmove"), ["pass"]);
    assert_eq!(answers("kalah", "query weather\n", "response"), ["none"]);
}

#[test]
fn a_position_owes_nothing_to_the_one_before() {
    let positions = [
        "startpos moves 4",
        "startpos moves 4 4",
        "fen 1 moves 4 4",
        "startpos moves 4",
        "startpos moves 4 8",
        "startpos moves 4",
    ];
    let script =
        positions.map(|it| format!("position {it}\nquery p1turn\nquery gameover\n")).concat();
    let expected = "false false true false false false false false false true false false";
    assert_eq!(answers("connect4", &script, "response").join(" "), expected);
}

#[test]
fn flags_set_up_the_engine_and_options_change_it() {
    let nodes = |flags: &str, script: &str| {
        let info = answers(&format!("kalah {flags}"), script, "info depth").pop().unwrap();
        info.split(" nodes ").nth(1).unwrap().split(' ').next().unwrap().to_string()
    };
    let searched =
        |flags: &str| json(&format!("search kalah --depth 7 {flags}"))[0]["nodes"].to_string();
    let without_table = searched("--table 0");
    assert_ne!(nodes("", "go depth 7\n"), without_table);
    assert_eq!(nodes("--table 0", "go depth 7\n"), without_table);
    assert_eq!(nodes("--table 0 --depth 7", "go depth 30\n"), without_table);
    assert_eq!(nodes("", "setoption name Hash value 0\ngo depth 7\n"), without_table);
    let options = answers("kalah --table 3", "ugi\n", "option name").join("\n");
    assert!(options.contains("Hash type spin default 3 ") && !options.contains("NullMove"));
    run("ugi kalah --position 3").refused("sends each position");
    run("ugi kalah --playouts 3").refused("--playouts");
}

#[test]
fn monte_carlo_search_shows_its_progress_and_has_no_depth() {
    let infos = answers("connect4 --algorithm mcts --playouts 500", "go depth 3\n", "info");
    assert!(infos.len() > 3 && infos.iter().all(|it| it.contains(" score cp ")), "{infos:?}");
    let infos = answers("connect4 --algorithm mcts", "go depth 3\n", "info");
    assert!(infos[0].contains("does not suit mcts"), "{infos:?}");
}

#[test]
fn a_weak_level_plays_other_moves_in_each_game() {
    let moves = answers("connect4 --level 1", &"uginewgame\ngo depth 4\n".repeat(20), "bestmove");
    assert!(moves.iter().any(|mv| *mv != moves[0]), "{moves:?}");
}

#[test]
fn chess_is_served_in_both_dialects_and_past_an_unclaimed_draw() {
    let laps = "g1f3 g8f6 f3g1 f6g8 ".repeat(2);
    let script =
        format!("uci\nposition startpos moves {laps} f2f3 e7e5 g2g4\ngo wtime 9000 btime 9000\n");
    let out = feed("ugi chess", script).ok().out;
    assert!(out.contains("\nuciok\n") && out.ends_with("bestmove d8h4\n"), "{out}");
}
