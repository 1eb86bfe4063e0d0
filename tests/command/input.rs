//! Files as people save them, and files that are wrong.

use crate::support::*;

fn utf16(text: &str, big_endian: bool) -> Vec<u8> {
    text.encode_utf16()
        .flat_map(|unit| if big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() })
        .collect()
}

fn savings(clean: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{clean}");
    let mut savings = vec![
        utf16(&marked, false),
        utf16(&marked, true),
        [b"# caf\xE9\n", clean.as_bytes()].concat(),
    ];
    let texts = [
        marked,
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  # a remark\n\n \t\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{A0}"),
        clean.trim_end().into(),
        format!("Positions for Tuesday\n{clean}"),
        format!("position,score\n\n{clean}"),
    ];
    savings.extend(texts.map(String::into_bytes));
    savings
}

#[test]
fn every_way_of_saving_gives_the_clean_files_result() {
    let othello = format!("XO{} O; PASS:-64;\n", "-".repeat(62));
    for (command, clean, recased) in [
        ("solve connect4", "4455 18\n71523214715215162525 -2\n", None),
        (
            "solve tictactoe",
            "XO....... 1\n....X....\n",
            Some("xo....... 1\n....x....\n".to_string()),
        ),
        ("solve kalah --pits 2", "1\n2\n", None),
        ("solve othello", &othello, Some(othello.to_lowercase())),
        (
            "search chess --depth 2",
            "6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; bm #1;\n",
            Some("6k1/5ppp/8/8/8/8/8/R3K3 W Q - BM ra8; BM #1;\n".into()),
        ),
        ("search tree", "[[3, 12, 8],\n [2, 4, 6]]\n", None),
    ] {
        let results = |bytes: &[u8]| {
            let records = feed(&format!("{command} --file - --format json"), bytes).ok().records();
            records
                .iter()
                .map(|record| {
                    ["value", "best_move", "nodes", "ok"].map(|field| record[field].to_string())
                })
                .collect::<Vec<_>>()
        };
        let expected = results(clean.as_bytes());
        for saved in savings(clean).into_iter().chain(recased.map(String::into_bytes)) {
            assert_eq!(
                results(&saved),
                expected,
                "{command}: {:?}",
                String::from_utf8_lossy(&saved)
            );
        }
    }
}

#[test]
fn text_that_does_not_decode_gets_a_message_with_the_cause() {
    for (command, text) in
        [("search tree", "[12,3]"), ("solve tictactoe", "XO.......\n"), ("merge", "a,b\n")]
    {
        let line =
            if command == "merge" { "merge -".into() } else { format!("{command} --file -") };
        for big_endian in [false, true] {
            feed(&line, utf16(text, big_endian)).refused("UTF-16 without a byte-order mark");
        }
    }
    feed("search tree --file -", b"[1,\n\x963]").refused("line 2: some bytes are not UTF-8");
    feed("solve connect4 --file -", b"4455\xA018").refused("line 1: some bytes are not UTF-8");
}

#[test]
fn a_bad_line_is_reported_with_its_place_and_the_others_still_run() {
    let ran = feed(
        "solve connect4 --file - --format json",
        "4455 18\n4495 1\nno moves\n4455 x\n4455 1 2\n3344\n",
    );
    assert_eq!((ran.status, ran.records().len()), (2, 2));
    for place in [
        "line 2, column 3",
        "line 3, column 1",
        "line 4, column 6",
        "line 5, column 8",
        "4 bad lines",
    ] {
        assert!(ran.err.contains(place), "{place}: {}", ran.err);
    }
    assert_eq!(feed("solve connect4 --file -", "# nothing\n").status, 2);
    assert_eq!(
        feed("solve connect4 --file -", "moves,score\nNaN,18\n4455,18\n").status,
        2,
        "a spoilt row is no title"
    );
}

#[test]
fn a_result_that_differs_from_the_files_exits_with_1() {
    let mate = "6k1/5ppp/8/8/8/8/8/R3K3 w Q -";
    for (command, line) in [
        ("solve connect4", "4455 17".to_string()),
        ("solve connect4 --weak", "4455 -1".into()),
        ("solve othello", format!("XO{} X; C1:+2;", "-".repeat(62))),
        ("search chess --depth 2", format!("{mate} bm Ra7;")),
        ("search chess --depth 2", format!("{mate} am Ra8;")),
        ("solve chess", format!("{mate} bm #2;")),
        ("perft chess", format!("{mate} 0 1; D1 16; D2 1\0")),
    ] {
        let ran = feed(&format!("{command} --file -"), &line);
        assert!(
            ran.status == 1 && ran.out.contains("WRONG") && ran.out.contains(" 1 not"),
            "{line}: {}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn row_23_a_suite_in_another_order_gives_the_same_counts_and_lines() {
    let search = |lines: &str| {
        let mut records = without_times(
            feed("search connect4 --depth 8 --file - --format json", lines).ok().records(),
        );
        records.iter_mut().for_each(|record| record["line"] = 0.into());
        records
    };
    let mut backwards = search("445\n44\n4\n");
    backwards.reverse();
    assert_eq!(search("4\n44\n445\n"), backwards);
}
