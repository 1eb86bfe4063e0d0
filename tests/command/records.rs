//! Games in PGN and PDN, read as whole records.

use crate::support::*;

/// The positions that a file holds, each with the line that it starts on.
fn read(game: &str, file: &str) -> Vec<(u64, String)> {
    let records =
        feed(&format!("perft {game} --depth 1 --file - --format json"), file).ok().records();
    let entry = |it: &serde_json::Value| {
        (it["line"].as_u64().unwrap(), it["position"].as_str().unwrap().into())
    };
    records.iter().map(entry).collect()
}

/// The position after some moves, as the game writes it.
fn after(game: &str, moves: &str) -> String {
    read(game, &format!("[Event \"?\"] {moves} *")).remove(0).1
}

const ENDING: &str = "4k3/8/8/8/8/4P3/8/4K3 w - - 0 1";

#[test]
fn pgn_is_read_game_by_game() {
    let file = format!(
        "; Openings\n[Event \"a \\\"b\\\"] ; c\"]\n\n1. d4 {{solid; slow #1,\nand (long}} d5 (1... Nf6 2. c4 (2. Nf3) *\n\
         2... e6) 2. c4 $1 e6!? ; 2... c6\n%escaped\n3. Nc3\nNf6 1/2-1/2 {{agreed}}\n\n\
         [Event \"no result\"]\n[SetUp \"1\"]\n[FEN \"{ENDING}\"]\n1. Kd2 +-\n\
         [Event \"empty\"]\n\n*\n[Event \"x\"] 1.e4 1-0 [Event \"y\"] 1. e4 1... e5 0–1\n"
    );
    let expected = [
        (2, "rnbqkbnr/ppp2ppp/4p3/3p4/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - 0 3 moves b1c3 g8f6".into()),
        (11, format!("{ENDING} moves e1d2")),
        (15, after("chess", "")),
        (18, after("chess", "e4")),
        (18, after("chess", "e4 e5")),
    ];
    assert_eq!(read("chess", &file), expected);
    assert_eq!(read("chess", &file.replace('\n', "\r\n")), expected);
}

#[test]
fn pdn_and_othellos_pgn_are_read_too() {
    let pdn = "{A collection;\nof games}\n[Event \"a\"]\n[GameType \"21\"]\n1. 11x15(!) 22-18 {x} 2. 15-22\n25x18* 2-0\n\n\
        [Event \"b\"]\n[FEN \"W:W21,K22:B1–2.\"]\n1... 22 - 18 2. 1- 5 0-0\n";
    assert_eq!(
        read("checkers", pdn),
        [(3, after("checkers", "11-15 22-18 15x22 25x18")), (8, "W:WK18,21:B2,5".into())]
    );
    let pgn = "[Event \"a\"]\n[Result \"33-31\"]\n1. F5 D6 {the 50% line; old}\n2. C3 (2. C5) D3\n33-31\n\n[Event \"b\"]\n1. F5 F6\n";
    assert_eq!(
        read("othello", pgn),
        [(1, after("othello", "f5d6c3d3")), (7, after("othello", "f5f6"))]
    );
}

#[test]
fn without_tags_a_line_is_a_position_unless_it_plainly_carries_on() {
    let file = "1. e4 e5\n# next\nd4 d5\n1. d4 d5 2. c4 e6\n3. Nc3 Nf6 *\n1. c4 e5 2. Nc3\nNf6 3.\nNf3; id \"four\"\n1. d4 {solid; slow} d5\n";
    let lines: Vec<u64> = read("chess", file).iter().map(|it| it.0).collect();
    assert_eq!(lines, [1, 3, 4, 6, 9]);
    assert_eq!(read("chess", file)[3].1, "1. c4 e5 2. Nc3 Nf6 3. Nf3");
}

#[test]
fn a_bad_record_is_named_by_its_place_and_costs_no_other() {
    for (game, record, cause) in [
        ("chess", "\n1. e4 e5\n2. Ke3 *", "line 4, column 4: \"Ke3\" is not a legal move"),
        ("chess", "1. e4 {oops e5 *", "line 2, column 7: this comment is never closed"),
        ("chess", "1. e4 (1. d4 *", "this variation is never closed"),
        ("chess", "1. e4 ) *", "closes no variation"),
        ("chess", "[Variant \"Atomic\"]\n1. e4 *", "other rules"),
        ("chess", "[SetUp \"1\"]\n1. e4 *", "no FEN tag"),
        ("chess", "[White x]\n1. e4 *", "line 2, column 1: expected a tag"),
        ("chess", "3. Nc3 Nf6 *", "the moves before this one are missing"),
        ("checkers", "[GameType \"20\"]\n1. 11-15 *", "other rules"),
        ("checkers", "[Variant \"Antidraughts\"]\n1. 11-15 *", "other rules"),
        ("othello", "[Variant \"anti\"]\n1. f5 *", "other rules"),
        ("chess", "[White \"x]\n[Black \"y\"]\n1. e4 *", "line 2, column 1: expected a tag"),
        ("chess", "[White \"x\"\n\n1. e4 *", "line 2, column 1: expected a tag"),
        ("chess", "[White\n\n\"x\"\n] 1. e4\nKe3 *", "line 6, column 1: \"Ke3\""),
        ("chess", "1 e4 e5 7 Nf3 *", "7 is neither a move nor the number of the next"),
        ("othello", "1. f5 d6\n2. a1", "line 3, column 4"),
    ] {
        let file = format!("[Event \"bad\"]\n{record}\n\n[Event \"good\"]\n{{a}} *\n");
        let ran = feed(&format!("perft {game} --depth 1 --file - --format json"), file);
        assert_eq!(ran.records().len(), 1, "{record}");
        ran.refused(cause);
    }
}

#[test]
fn moves_after_a_position_are_played() {
    let othello = format!("{}OX------XO{} X", "-".repeat(27), "-".repeat(27));
    for (game, start, mv) in [
        ("chess", ENDING, "Kd2"),
        ("checkers", "B:W21,K22:B1,2", "1-5"),
        ("othello", &othello, "f5"),
    ] {
        let search = |text: String| {
            json(&format!("search {game} --depth 2 --position '{text}'"))[0]["pv"].clone()
        };
        let expected = search(format!("[FEN \"{start}\"]\n1. {mv} ; a comment"));
        assert_ne!(search(start.into()), expected);
        for moves in
            [format!("1. {mv}"), format!("1.{mv} *"), format!("moves {mv}"), format!("{{so}} {mv}")]
        {
            assert_eq!(search(format!("{start} {moves}")), expected, "{game}: {moves}");
        }
    }
    for mv in ["Kd2", "Kd5"] {
        run(&format!("search chess --position '{ENDING} {mv}'")).refused("write `moves` before");
    }
}

const PLAYERS: &str = "--depth 1 --table 1 --max-plies 20 --contender a: --contender b:";

#[test]
fn our_own_pgn_is_read_back() {
    let here = Folder::new();
    let rows =
        here.run(&format!("match chess {PLAYERS} --games 6 --pgn m.pgn --rows -")).ok().records();
    let played = |row: &serde_json::Value| {
        read("chess", &format!("[FEN {}] {} *", row["position"], row["moves"].as_str().unwrap()))
            .remove(0)
            .1
    };
    let found: Vec<String> =
        read("chess", &here.read("m.pgn")).into_iter().map(|it| it.1).collect();
    assert_eq!(found, rows.iter().map(played).collect::<Vec<_>>());
}

#[test]
fn a_match_takes_whole_openings_or_plays_no_game() {
    let here = Folder::new();
    here.write("book.pgn", "[Event \"b\"]\n\n1. d4 d5 2. c4 e6\n3. Nc3 Nf6 *\n");
    assert_eq!(here.counts(&format!("match chess {PLAYERS} --file book.pgn"))[0]["games"], 2);
    here.write("book.txt", "44\n49\n");
    let ran = here.run(&format!("match connect4 {PLAYERS} --file book.txt --rows r.csv"));
    assert!(ran.out.is_empty() && !here.has("r.csv"));
    ran.refused("no game was played");
}

#[test]
fn a_shuffled_book_has_every_opening_in_an_order_that_the_seed_decides() {
    let book: Vec<String> =
        (1..=7).flat_map(|first| [format!("1{first}"), format!("2{first}")]).collect();
    let order = |flags: &str| {
        let rows =
            feed(&format!("match connect4 {PLAYERS} --file - --rows - {flags}"), book.join("\n"))
                .ok()
                .records();
        rows.iter()
            .step_by(2)
            .map(|row| row["position"].as_str().unwrap().to_string())
            .collect::<Vec<_>>()
    };
    let (plain, shuffled) = (order(""), order("--shuffle"));
    assert!(plain == book && shuffled != book && shuffled != order("--shuffle --seed 2"));
    assert_eq!(order("--shuffle --games 6"), shuffled[..3]);
    assert!(book.iter().all(|opening| shuffled.contains(opening)));
}

#[test]
fn a_line_carries_on_only_where_its_moves_fit_the_numbers() {
    for (game, file, lines) in [
        ("chess", "1. e4 e5 2. Nf3 Nc6\n3. Bb5 a6\n\n# another\nd2d4 d7d5", &[1, 5][..]),
        ("chess", "1. e4 e5\nd4 d5 *", &[1, 2]),
        ("chess", "1. e4\n2. d4\n3. c4", &[1, 2, 3]),
        ("checkers", "1. 9-13 21-17 5-9\n2. 9-13 21-17 6-9", &[1, 2]),
        ("othello", "1. f5 d6 2. c3\nd3", &[1]),
        ("chess", "1. e4 {x} 1. e5 2. Nf3", &[1]),
        ("chess", "1. e4 e5 2. Nf3 Nc6\n3. Bb5 a6 ; Morphy\n4. Ba4 Nf6 *", &[1]),
        (
            "chess",
            "[Event \"a\"]\n[Annotator \"x\"]\n[Annotator \"y\"]\n1. e4 1-0 {on\ntime}",
            &[1],
        ),
        ("chess", "Opening, 8 plies\n[Event \"a\"]\n\n1. e4 c5\n2. Nf3 *", &[2]),
        ("connect4", "Start, middle and end\n4453", &[2]),
        ("tictactoe", "id,position,score\n#1,X........,0\ntest #2,X...O....,0\n# a, b, c", &[2, 3]),
    ] {
        let found: Vec<u64> = read(game, file).iter().map(|it| it.0).collect();
        assert_eq!(found, lines, "{file}");
    }
    let unclosed = "[White \"a\"]\n1. e4 e5 {foo\n[White \"b\"]\n1. d4 d5 {x} 2. c4 *";
    feed("perft chess --depth 1 --file -", unclosed).refused("never closed");
}

#[test]
fn what_follows_a_fen_is_played_only_if_it_is_a_move() {
    let black = ENDING.replace(" w ", " b ");
    for moves in ["...Kd7", "1...Kd7", "1... Kd7"] {
        let found =
            json(&format!("search chess --algorithm pvs --depth 1 --position '{black} {moves}'"));
        assert!(found[0]["best_move"].as_str().unwrap().starts_with('e'), "{moves}");
        assert_eq!(found[0]["nodes"], 7, "{moves}");
    }
    assert!(read("chess", &format!("{ENDING} 1.25"))[0].1.starts_with(ENDING));
}

#[test]
fn what_the_standard_allows_and_sites_write_is_read_as_the_plain_game() {
    let chess = [
        "1 e4 e5 2 Nf3 Nc6",
        "1 e4 1 ... e5 2\nNf3 Nc6",
        "1\te4\te5\n2\tNf3\tNc6",
        "1. e4 e5 2. Nf3 Nc6*",
        "1. e4 e5 2. Nf3 Nc6 1:0",
        "1. e4 N e5 □ 2. Nf3N Nc6□",
        "1. e4± e5= 2. ♘f3+– ♞c6 ⇆",
        "1. e4 e5 ; the open game\n2. Nf3 Nc6",
        "1. e4 e5 ; score is level\n2. Nf3 Nc6 ; 2... d6 is Philidor's",
        "[Event \"a\"] 1. e4 ; best by test\ne5 2. Nf3 Nc6",
        "[Event\n\"a\"]\n[\nSite\n\"b\"\n] [White \"c\nd\"]\n1. e4 e5 2. Nf3 Nc6",
        "[Event \"a\"]\n1. e4 e5 {as in\n[Event \"b\"]\n\n[Site \"c\"] of old} 2. Nf3 Nc6",
        "[Variant \"From Position\"]\n1. e4 e5 2. Nf3 Nc6",
    ];
    let checkers = [
        "1 11-15 22-18 2 15x22",
        "1 11 - 15 22 - 18 2 15 x 22",
        "1. 11-15 22-18 ; single corner\n2. 15x22",
        "[Variant\n\"American/English\"]\n1. 11-15 22-18 2. 15x22□",
    ];
    let othello = [
        "1 f5 d6 2 c3*",
        "1. f5 d6 ; perpendicular\n2. c3",
        "1. f5 d6 % perpendicular\n2. c3",
        "[Variant \"Reversi\"]\n1. f5 d6 2. c3",
    ];
    for (game, plain, texts) in [
        ("chess", "e4 e5 Nf3 Nc6", &chess[..]),
        ("checkers", "11-15 22-18 15x22", &checkers),
        ("othello", "f5d6c3", &othello),
    ] {
        let search = format!("search {game} --depth 3 --table 1 --format json");
        let results = |ran: Ran| -> Vec<_> {
            assert!(!ran.err.contains("note"), "{}", ran.err);
            ran.ok().records().iter().map(|it| [it["nodes"].clone(), it["pv"].clone()]).collect()
        };
        let given = |text: &str| run(&format!("{search} --position '{}'", text.replace('\'', "")));
        let expected = results(given(plain));
        for text in texts {
            let twice = feed(&format!("{search} --file -"), format!("{text}\n\n{text}\n"));
            assert_eq!(results(twice), [&expected[..], &expected].concat(), "{text}");
            let ran = given(text);
            let name = ran.records()[0]["position"].as_str().unwrap().to_string();
            assert_eq!(results(ran), expected, "{text}");
            assert_eq!(results(given(&name)), expected, "{name}");
        }
    }
}

#[test]
fn a_double_forfeit_is_the_result_and_no_castling() {
    const MOVES: &str = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7";
    for (result, end, castled) in [
        ("0-0", "0-0", ""),
        ("0-0", "0–0 {both absent}", ""),
        ("0-0", "4. 0-0 0-0", "O-O"),
        ("0-0", "4. 0-0 *", "O-O"),
        ("*", "4. 0-0", "O-O"),
    ] {
        let found = read("chess", &format!("[Result \"{result}\"]\n\n{MOVES} {end}"));
        assert_eq!(found, [(1, after("chess", &format!("{MOVES} {castled}")))], "{end}");
    }
}

#[test]
fn operations_after_numbered_moves_are_checked_and_end_their_line() {
    for (game, file) in [
        ("chess", "1. f3 e5 2. g4; bm Qh4\n1. f4 e6 2. g4; source x; dm 1"),
        ("chess", "1. e4 e5; am Ba6\n2. d4 d5; c0 \"closed\"; am Bh6"),
        ("checkers", "1. 11-15 22-18; bm 15x22\n2. 9-14 22-17; am 14-18"),
    ] {
        let ran = feed(&format!("search {game} --depth 2 --file -"), file).ok();
        assert!(ran.out.contains("2 positions: 2 as expected"), "{file}: {}", ran.out);
    }
    assert_eq!(
        read("othello", "1. f5 d6; +4 % a guess\n2. f5 f6; e6:-2\n3. f5 f4; e3\n4. d3 c3").len(),
        4
    );
}

#[test]
fn no_line_of_a_position_is_dropped() {
    for (game, text) in [
        ("chess", "e4 e5; bm Nf3\nNf3".into()),
        ("chess", format!("{ENDING}\n{ENDING}")),
        ("checkers", "11-15; id a\n22-18".into()),
        ("othello", "f5; +4 % a remark\nd6".into()),
    ] {
        run(&format!("perft {game} --depth 1 --position '{text}'"))
            .refused("line 2, column 1: the position has ended on an earlier line");
    }
    for text in ["e4 ; first\ne5", "e4 ; first\re5 ; second"] {
        let found = json(&format!("perft chess --depth 1 --position '{text}'"));
        assert_eq!(found[0]["position"], "e4 e5");
    }
}

#[test]
fn bare_moves_after_a_board_and_ggf_get_a_message_with_the_cause() {
    let board = format!("{}O*------*O{} *", "-".repeat(27), "-".repeat(27));
    let ggf = format!("(;GM[Othello]PB[a]TY[8]BO[8 {board}]B[F5]W[D6];)");
    for (game, text, cause) in [
        ("othello", format!("{board} f5d6"), "column 68: write `moves` before"),
        ("checkers", "B:W21,K22:B1,2 1-5".into(), "column 16: write `moves` before"),
        ("othello", format!("1 {ggf}"), "column 3: this record is in GGF"),
        ("othello", ggf, "column 1: this record is in GGF"),
        ("othello", "f5d6 4".into(), "\"4\" is not a legal move"),
    ] {
        run(&format!("perft {game} --depth 1 --position '{text}'")).refused(cause);
        let ran = feed(&format!("perft {game} --depth 1 --file - --format json"), text + "\nstart");
        assert_eq!(ran.records().len(), 1);
        ran.refused(cause);
    }
}
