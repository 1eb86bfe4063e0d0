//! What people and public suites write, and lines that could be misread.

use serde_json::{Value, json};

use crate::support::*;

const MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w Q -";
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

fn first(command: &str, file: impl AsRef<[u8]>) -> Value {
    feed(&format!("{command} --file - --format json"), file).ok().records().remove(0)
}

#[test]
fn a_heading_says_which_column_is_which() {
    for file in [
        "score,moves\n18,4455\n",
        "Score\tMoves\n18,0\t4455\n",
        "score moves\n18 4455\n",
        "score,moves\n1.8E+01,4.455E+03\n",
        "id;Moves;source;Value\n7;4455.0;9;18\n",
    ] {
        let record = first("solve connect4", file);
        assert_eq!([&record["position"], &record["ok"]], [&json!("4455"), &json!(true)], "{file}");
    }
    let record =
        first("search chess --depth 2", format!("name,FEN,Best move\n\"a, b\",{MATE},Ra8#\n"));
    assert_eq!([&record["id"], &record["ok"]], [&json!("a, b"), &json!(true)]);
    assert!(
        feed("solve connect4 --file -", "moves,rating\n4455,3\n")
            .ok()
            .err
            .contains("\"rating\" is not checked")
    );
}

#[test]
fn a_line_that_could_be_misread_gets_a_message() {
    for (game, line, cause) in [
        ("connect4", "1,4455".into(), "no score of this position"),
        ("connect4", ",4".into(), "first cell is empty"),
        ("connect4", "moves,score\n,1".into(), "cell is empty"),
        ("connect4", "44\n#N/A,1".into(), "line 2, column 1"),
        ("connect4", "44 #VALUE!".into(), "not a whole number"),
        ("connect4", "moves,score\n4.45512E+17,1".into(), "save the column as text"),
        ("connect4", "moves,score\n1.3,1".into(), "line 2, column 2"),
        ("chess", format!("{MATE} ce 3 bm Ra8;"), "column 36: a semicolon is missing"),
        ("chess", format!("{MATE} c0 good am Ra8;"), "a semicolon is missing"),
        ("chess", format!("{MATE} id x D1 16;"), "a semicolon is missing"),
        ("chess", format!("{MATE} id \"x; bm Ra8;"), "quote is not closed"),
        ("chess", format!("{MATE} bm # 3;"), "not a legal move"),
        ("chess", format!("{MATE} hmvc many;"), "column 36"),
        ("checkers", "11-15; 22-18".into(), "expected an operation"),
    ] {
        feed(&format!("search {game} --depth 1 --file -"), line).refused(cause);
    }
    let ran = feed(
        "search chess --depth 1 --file -",
        format!("{MATE} bn Ra8; c0 \"bm; x\"; acd 3; Duals(4);\n").repeat(2),
    )
    .ok();
    assert_eq!(
        ran.err,
        "note: standard input, line 1: the operation \"bn\" is not checked, here or below\n"
    );
}

#[test]
fn epd_counters_count() {
    let ending = "4k3/8/8/8/8/8/8/Q3K3 w - -";
    let record = first("search chess --depth 3", format!("{ending} hmvc 99; fmvn 80;"));
    assert_eq!(
        [&record["position"], &record["value"]],
        [&json!(format!("{ending} 99 80")), &json!({ "score": 0 })]
    );
}

#[test]
fn the_spellings_of_public_suites_are_checked() {
    let othello = format!("XO{}", "-".repeat(62));
    for (command, line) in [
        ("perft chess", format!("{START} D3 8902")),
        ("perft chess", format!("{START} 0 1 ;D2 400")),
        ("search chess --depth 2", format!("{MATE} bm Ra8 + ; id \"BK.01\";")),
        ("search chess --depth 2", format!("{MATE} id \"a \\\" # b\"; am Ra7 #; bm Ra8;")),
        ("solve othello", format!("{othello} X; +64;")),
        (
            "solve othello",
            format!("{} Black; C1:+64; % a remark", othello.replace('X', "b").replace('O', "w")),
        ),
        ("perft checkers", "start; D5 7361".into()),
        ("solve checkers", "B:W17,18:B5,9,10; bm 9-14; score 1; id \"two for one\"".into()),
        ("search checkers --depth 2", "1. 11-15 22-18; bm 15x22".into()),
    ] {
        assert_eq!(first(command, &line)["ok"], true, "{line}");
    }
    assert_eq!(feed("solve othello --file -", format!("{othello} X; +62;")).status, 1);
}

#[test]
fn numbers_and_sizes_are_read_as_people_type_them() {
    for nodes in ["1500", "1.5k", "15e2", "1_500", "1,500", "0.0015M"] {
        assert_eq!(json(&format!("search othello --nodes {nodes}"))[0]["nodes"], 1500, "{nodes}");
    }
    for nodes in ["1.5", "1.500", "10x", "-1", "1e30"] {
        run(&format!("search othello --nodes {nodes}")).refused("--nodes");
    }
    let sweep = json(
        "compare kalah --depth 1 --trials 1 --order table --sweep table=512KB,2,3MB,0.00390625GiB",
    );
    assert_eq!(
        sweep.iter().map(|row| &row["sweep_value"]).collect::<Vec<_>>(),
        [0.5, 2.0, 3.0, 4.0]
    );
}

#[test]
fn a_position_may_be_the_moves_played() {
    let search = |game: &str, position: &str| {
        let record = json(&format!("search {game} --depth 2 --position '{position}'")).remove(0);
        ["value", "pv", "nodes"].map(|field| record[field].clone())
    };
    let board = format!("{}OX------OXX-----O{} X", "-".repeat(27), "-".repeat(20));
    for moves in ["f5d6", "F5 D6", "1. f5, d6"] {
        assert_eq!(search("othello", moves), search("othello", &board), "{moves}");
    }
    // Black has no move after these eight.
    assert_eq!(
        search("othello", "d3c3b3b2f5a3a1c1e3"),
        search("othello", "d3c3b3b2f5a3a1c1 pass e3")
    );
    assert_eq!(search("tictactoe", "1 2"), search("tictactoe", "XO......."));
    assert_eq!(search("chess", "1. e4 e5"), search("chess", "e2e4 e7e5"));
    run("search othello --position f5d6a1").refused("column 5: \"a1\" is not a legal move");
}

#[test]
fn a_label_that_does_not_decode_costs_no_position() {
    let file = [MATE.as_bytes(), b" bm Ra8; id \"caf\xE9\";"].concat();
    let ran = feed("search chess --depth 2 --file - --format json", file).ok();
    assert!(ran.records()[0]["ok"] == true && ran.err.contains("not UTF-8"), "{}", ran.err);
}

#[test]
fn a_node_limit_bounds_the_yardsticks() {
    for order in ["perfect", "worst"] {
        assert_eq!(json(&format!("solve connect4 --order {order} --nodes 10"))[0]["stop"], "nodes");
    }
}

#[test]
fn no_position_is_taken_for_a_title() {
    for (game, file) in [
        ("tictactoe", "id,position,score\nfirst one,XO......,-1\nb,X...O....,0"),
        ("tictactoe", "first one,XO.......,-1\nX...O...."),
        ("tictactoe", "board\nfirst one\nX...O...."),
        ("chess", "Nf3 Nf6 castles\ne4"),
        ("chess", "startpos moves e2e5\ne4"),
        ("othello", "f5 and then\nf5"),
    ] {
        feed(&format!("search {game} --depth 1 --file - --format json"), file)
            .refused("1 bad line");
    }
    for game in ["tictactoe", "connect4", "kalah", "othello", "checkers", "chess"] {
        let ran = feed(
            &format!("perft {game} --depth 1 --file - --format json"),
            "Start positions\nstart\n",
        );
        assert_eq!(ran.ok().records()[0]["line"], 2, "{game}");
    }
    assert_eq!(first("solve tictactoe", "start 0")["ok"], true);
    assert_eq!(first("perft chess", "start; D1 20")["ok"], true);
}

#[test]
fn a_stray_quote_costs_a_note_and_no_check() {
    let line = "6k1/8/6K1/8/8/8/8/R7 w - - c0 2\" or so; bm #1; 00:02\" on a laptop; id \"a;b\";";
    let ran = feed("search chess --depth 2 --file - --format json", line).ok();
    assert!(
        ran.records()[0]["ok"] == true
            && ran.records()[0]["id"] == "a;b"
            && ran.err.contains("note")
    );
}

#[test]
fn a_quoted_cell_may_hold_line_breaks() {
    let file =
        "moves,score,\"my\nnotes\",id\n4455,18,\"a\n\n# b\",\"c\r\nd\"\n3344,18,5\" tall,e\n";
    let records = feed("solve connect4 --file - --format json", file).ok().records();
    assert_eq!(
        [&records[0]["id"], &records[1]["id"], &records[1]["line"]],
        [&json!("c\nd"), &json!("e"), &json!(7)]
    );
    feed("solve connect4 --file -", "moves,id\n4455,\"a\n3344,b\n").refused("line 2, column 6");
}

#[test]
fn a_dash_may_be_a_word_processors() {
    assert_eq!(
        first("search chess --depth 2", "6k1/8/6K1/8/8/8/8/R7 w – — bm Ra1–a8;")["ok"],
        true
    );
    assert_eq!(first("solve tictactoe", "XO––––––– 1")["ok"], true);
}

#[test]
fn positions_under_an_unknown_heading_are_found_where_one_column_has_them() {
    for (game, file, position) in [
        ("chess", "eco,name,pgn\nC20,\"Open, e5\",1. e4 e5", "1. e4 e5"),
        ("chess", "white,pgn\na,\"1. e4\ne5\"", "1. e4 e5"),
        ("chess", "nr\tgame\n1\te4 e5\n2\td4 d5", "e4 e5"),
        ("othello", ",winner,game_moves\n# black\n0,1,f5d6", "f5d6"),
        ("checkers", "round;line\n1;11-15 22-18", "11-15 22-18"),
        ("connect4", "game,rating\n4455,1500", "4455"),
        ("connect4", "opening,moves\ncentre,44", "44"),
        ("kalah", "id;game\n1;36", "36"),
    ] {
        assert_eq!(first(&format!("perft {game} --depth 1"), file)["position"], position, "{file}");
    }
    for file in ["id,line,score\na,4455,18", "Züge;Wert\n4455;18"] {
        assert_eq!(first("solve connect4", file)["ok"], true, "{file}");
    }
    for file in ["round,game\n123,4455", "Tuesday, hard ones\n4459,1"] {
        feed("solve connect4 --file -", file)
            .refused("call the column of the positions `position`");
    }
}

#[test]
fn a_puzzle_of_lichess_is_searched_after_the_opponents_move() {
    const HEADING: &str =
        "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl\n";
    let row = |side: &str, moves: &str| {
        let fen = format!("6k1/5ppp/8/8/8/8/8/RR2K3 {side} - - 0 1");
        format!("00a,{fen},{moves},600,80,90,7,mateIn1,https://lichess.org/a/black#1\n")
    };
    // Both rooks mate, so whichever is listed, the engine's choice is right.
    let rows = [row("b", "g8h8 a1a8"), row("b", "g8h8 b1b8"), row("w", "b1b8")].concat();
    for file in [format!("{HEADING}{rows}"), rows] {
        let ran = feed("search chess --depth 2 --file - --format json", file).ok();
        assert!(ran.err.starts_with("3 positions: 3 as expected"), "{}", ran.err);
        assert_eq!(ran.records()[0]["id"], "00a");
    }
    let search =
        |moves| feed("search chess --depth 2 --file -", HEADING.to_string() + &row("b", moves));
    assert_eq!(search("h7h6 e1f1").status, 1);
    search("g8h8 a1h8").refused("line 2, column 45");
}
