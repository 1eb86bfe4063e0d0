//! Result files: resuming, what a comparison is known by, and spreadsheets.

use crate::support::*;

const SWEEP: &str = "compare synthetic --order none --contender 'é, \"x\": --order random' --sweep depth=2..3 --trials 3";

#[test]
fn resuming_completes_a_file_that_was_cut_at_any_point() {
    let here = Folder::new();
    let whole = here.counts(SWEEP);
    for name in ["r.csv", "r.jsonl"] {
        here.run(&format!("{SWEEP} --rows {name}")).ok();
        let rows = here.read(name);
        let ends: Vec<usize> = rows.match_indices('\n').map(|(at, _)| at).collect();
        let in_a_letter = rows.rfind('é').unwrap() + 1;
        for cut in [
            0,
            4,
            40,
            ends[0],
            ends[0] + 9,
            ends[3] + 1,
            ends[4] + 1,
            ends[5] - 3,
            in_a_letter,
            rows.len(),
        ] {
            // A crash can leave zeros where the data had yet to go.
            here.write(name, [&rows.as_bytes()[..cut], &[0; 9][..cut % 2 * 9]].concat());
            assert_eq!(
                here.counts(&format!("{SWEEP} --rows {name} --resume")),
                whole,
                "{name} at {cut}"
            );
            assert_eq!(here.counts(&format!("merge {name}")), whole, "{name} at {cut}");
            assert_eq!(here.read(name).lines().count(), ends.len(), "{name} at {cut}");
        }
    }
}

#[test]
fn resuming_runs_only_what_is_missing_and_gathers_partial_files() {
    let here = Folder::new();
    here.run(&format!("{SWEEP} --rows all.jsonl")).ok();
    let all = here.read("all.jsonl");
    let lines: Vec<&str> = all.split_inclusive('\n').collect();
    here.write("r.jsonl.partial", lines[..5].concat());
    here.write("r.jsonl.partial2", "someone's notes\n");
    here.write("r.jsonl.partial4", lines[2..8].concat() + &lines[8][..50]);
    let ran = here.run(&format!("{SWEEP} --rows r.jsonl --resume")).ok();
    assert!(ran.err.contains("after 4 finished trials"), "{}", ran.err);
    // The times show that these trials were not run again.
    assert!(here.read("r.jsonl").starts_with(&lines[..8].concat()));
    assert_eq!(here.counts("merge r.jsonl"), here.counts("merge all.jsonl"));
    assert!(
        here.has("r.jsonl.partial2")
            && !here.has("r.jsonl.partial")
            && !here.has("r.jsonl.partial4")
    );
}

#[test]
fn resuming_leaves_a_file_that_is_not_this_comparisons() {
    let here = Folder::new();
    here.run("compare synthetic --depth 2 --trials 2 --rows other.csv").ok();
    let other = here.read("other.csv");
    for (content, cause) in [
        (&*other, "another comparison"),
        ("{\"mine\":1}", "no result file"),
        ("# notes\n", "no result file"),
    ] {
        here.write("r.csv", content);
        here.run(&format!("{SWEEP} --rows r.csv --resume")).refused(cause);
        assert_eq!(here.read("r.csv"), content);
    }
}

#[test]
fn doubled_trials_merge_if_their_counts_agree() {
    let rows = include_str!("../golden/rows-1.jsonl");
    let merged = |text: String| feed("merge - --format json", text);
    assert_eq!(merged(rows.repeat(2)).ok().out, merged(rows.into()).ok().out);
    let other = rows.replacen("\"nodes\":25", "\"nodes\":26", 1);
    merged(format!("{rows}{other}")).refused("doubled trials at depth 2: 0; their counts differ");
}

#[test]
fn a_comparison_is_known_by_its_meaning_and_not_its_spelling() {
    let here = Folder::new();
    here.write("a.txt", "44\n453\n");
    here.write("b.txt", "# the same\r\nmoves,score\r\n44,\r\n453,\r\n");
    for (first, second) in [
        (
            "synthetic --depth 3 --trials 4 --order pv",
            "--order PV --trials=4 synthetic --depth 3 --spread 100 --seed 1",
        ),
        (
            "synthetic --sweep depth=1..2 --trials 2 --table 1",
            "synthetic --table 1MB --trials 2 --sweep depth=1,2",
        ),
        (
            "connect4 --depth 2 --file a.txt",
            "connect4 --file b.txt --size 7x6 --depth 2 --algorithm alphabeta",
        ),
    ] {
        here.run(&format!("compare {first} --shard 1/2 --rows 1.csv")).ok();
        here.run(&format!("compare {second} --shard 2/2 --rows 2.csv")).ok();
        assert_eq!(here.counts("merge 1.csv 2.csv"), here.counts(&format!("compare {first}")));
    }
    let old = include_str!("../golden/rows-1.csv");
    feed(
        "merge -",
        old.replacen("--sweep depth=2..3 --trials 3", "--trials=3 --sweep depth=2..3", 4),
    )
    .ok();
    feed("merge -", old.replacen("none --order pv+static", "pv+static --order none", 4))
        .refused("another comparison");
}

#[test]
fn shards_of_other_positions_or_settings_do_not_merge() {
    let here = Folder::new();
    let large_tree = |last: u8| format!("[{}{last}]", "1,".repeat(300));
    for (line, before, after) in [
        ("connect4 --depth 2", "44\n453\n".into(), "44\n454\n".into()),
        ("tree", large_tree(2), large_tree(3)),
    ] {
        for (part, content) in [(1, before), (2, after)] {
            here.write("in.txt", content);
            here.run(&format!("compare {line} --file in.txt --order none --rows {part}.csv")).ok();
        }
        here.run("merge 1.csv 2.csv").refused("their positions");
    }
    let line = "compare kalah --depth 2 --trials 2 --order none";
    here.run(&format!("{line} --rows 1.csv")).ok();
    for flag in ["--empty-capture", "--seed 2", "--fail-hard", "--opening-plies 5", "--nodes 99"] {
        here.run(&format!("{line} {flag} --rows 2.csv")).ok();
        here.run("merge 1.csv 2.csv").refused("another comparison");
    }
}

#[test]
fn a_result_file_grows_with_its_rows_alone() {
    let here = Folder::new();
    let values: Vec<String> = (1..=200).map(|value| value.to_string()).collect();
    let line = format!(
        "compare synthetic --depth 1 --trials 1 --order none --sweep error={}",
        values.join(",")
    );
    let whole = here.counts(&format!("{line} --rows r.csv"));
    let rows = here.read("r.csv");
    assert!(rows.len() < 200 * 400, "{}", rows.len());
    let mut lines: Vec<&str> = rows.lines().collect();
    lines[1..].reverse();
    assert_eq!(
        without_times(feed("merge - --format json", lines.join("\n")).ok().records()),
        whole
    );
}

#[test]
fn format_2_merges_also_as_spreadsheets_save_it() {
    let csv = include_str!("../golden/rows-2.csv");
    // The commas that are followed by a space stand inside quotes.
    let semicolons = csv.replace(", ", "\0").replace(',', ";").replace('\0', ", ");
    let european =
        semicolons.replace(";0.0", ";0,0").replace(".0;", ";").replace("false", "FALSCH");
    let with_notes: String = csv.lines().map(|line| format!("note,{line},\r\n")).collect();
    let without_positions = csv.replacen(",position,best_move,", ",a,b,", 1);
    let two_lines = csv.replace("plyward compare", "plyward\ncompare");
    for file in [
        csv,
        include_str!("../golden/rows-2.jsonl"),
        &format!("sep=;\n{european}"),
        &with_notes,
        &without_positions,
        &two_lines,
    ] {
        assert_merges_to(file, include_str!("../golden/rows-2-merged.jsonl"));
    }
}

#[test]
fn numbers_are_read_in_any_dialect_unless_they_have_lost_digits() {
    let csv = include_str!("../golden/rows-1.csv").replace(',', ";");
    let with =
        |cells: &str| feed("merge - --format json", csv.replacen(";25;0.000066254;", cells, 1));
    let plain = with(";1234;0.000066254;").ok().out;
    for cells in [
        ";1.234;6,6254e-05;",
        ";1,234;6.6254E-5;",
        ";1\u{A0}234;0,000066254;",
        ";1234,00;0,000066254;",
    ] {
        assert_eq!(with(cells).ok().out, plain, "{cells}");
    }
    with(";1,23457E+11;0;")
        .refused("line 2: the field nodes cannot be \"1,23457E+11\", which may have lost digits");
}

#[test]
fn a_row_holds_a_position_that_replays_its_search() {
    for game in
        ["synthetic", "tictactoe", "connect4 --size 12x4", "othello", "kalah", "checkers", "chess"]
    {
        let flags = "--depth 2 --algorithm alphabeta --order none --table 0";
        let row =
            run(&format!("compare {game} {flags} --trials 2 --rows -")).ok().records().remove(1);
        let found = json(&format!(
            "search {game} {flags} --position '{}'",
            row["position"].as_str().unwrap()
        ))
        .remove(0);
        for field in ["position", "best_move", "nodes"] {
            assert!(!row[field].is_null() && found[field] == row[field], "{game}: {field}");
        }
    }
}

const MATCH: &str = "match kalah --depth 2 --table 1 --games 4 --contender a: --contender b:";

#[test]
fn an_old_partial_file_licenses_no_overwrite() {
    let here = Folder::new();
    here.run(&format!("{MATCH} --rows r.csv.partial")).ok();
    here.run(&format!("{SWEEP} --rows r.csv")).ok();
    let comparison = here.read("r.csv");
    here.run(&format!("{MATCH} --rows r.csv --resume")).refused("Move it away");
    assert!(here.read("r.csv") == comparison && here.has("r.csv.partial"));
    std::fs::remove_file(here.path().join("r.csv")).unwrap();
    assert!(
        here.run(&format!("{MATCH} --rows r.csv --resume")).ok().err.contains("after 4 finished")
    );
}

#[test]
fn resuming_loses_nothing_that_a_user_added() {
    for line in [SWEEP, MATCH] {
        let here = Folder::new();
        let [csv, jsonl] = ["r.csv", "r.jsonl"].map(|name| {
            here.run(&format!("{line} --rows {name}")).ok();
            here.read(name)
        });
        for (name, text) in [
            ("r.csv", csv.replace('\n', ",notes\n")),
            ("r.csv", format!(",{}", csv.trim_end().replace('\n', "\n7,"))),
            ("r.csv", format!("My results\n{csv}")),
            ("r.csv", format!("{csv}# checked\n")),
            ("r.csv", format!("{csv}total,,,12\n")),
            ("r.csv", format!("{csv}looks odd")),
            ("r.jsonl", jsonl.replacen("}\n", ",\"notes\":1}\n", 1)),
            ("r.jsonl.partial", format!("# checked\n{jsonl}")),
        ] {
            here.write(name, &text);
            let target = name.trim_end_matches(".partial");
            here.run(&format!("{line} --rows {target} --resume")).refused("would lose that");
            assert_eq!(here.read(name), text);
            here.write("r.jsonl", &jsonl);
        }
    }
}

#[test]
fn resuming_loses_no_annotation_of_a_pgn_file() {
    let here = Folder::new();
    let line = "match chess --depth 1 --games 2 --max-plies 4 --contender a: --contender b: --rows r.csv --pgn m.pgn --resume";
    here.run(line).ok();
    let pgn = here.read("m.pgn");
    for text in [
        pgn.replace("\n\n5.", "\n\n{Mine} 5."),
        pgn.replace("[Site", "[Annotator"),
        pgn.replace("a against", "c against"),
        pgn.replace("adjudication", "abandoned"),
        pgn.repeat(2),
    ] {
        here.write("m.pgn", &text);
        here.run(line).refused("would lose that");
        assert_eq!(here.read("m.pgn"), text);
    }
}
