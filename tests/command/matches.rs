//! The command `match`, and its files.

use serde_json::{Value, json};

use crate::support::{Folder, feed, json, run, without_times};

const TWO: &str = "--table 1 --contender 'deep: --depth 3' --contender 'shallow: --depth 1'";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_pairing_is_reported_from_the_firsts_side() {
    let line = format!("match connect4 {TWO} --contender 'same:' --depth 3 --games 20");
    let results = without_times(json(&format!("{line} --jobs 1")));
    assert_eq!(results, without_times(json(&format!("{line} --jobs 3"))));
    let names: Vec<String> = results
        .iter()
        .map(|it| format!("{} {}", it["first"], it["second"]).replace('"', ""))
        .collect();
    assert_eq!(names, ["deep shallow", "deep same", "shallow same"]);
    let number = |field: &str| results[0][field].as_f64().unwrap();
    assert_eq!(number("wins") + number("draws") + number("losses"), 20.0);
    assert!(
        number("elo_low") < number("elo") && number("elo") > 0.0 && results[0]["sprt"].is_null()
    );
    assert_eq!((&results[1]["pairs"], &results[1]["elo"]), (&json!([0, 0, 10, 0, 0]), &json!(0.0)));
    assert_eq!(results[0]["wins"], results[2]["losses"]);
}

#[test]
fn no_opening_comes_twice_while_there_are_others() {
    let openings = |flags: &str| {
        let ran = run(&format!("match {flags} {TWO} --rows -")).ok();
        let rows = lines(&ran.out);
        let texts = rows.iter().step_by(2).map(|row| row["position"].to_string());
        (texts.collect::<std::collections::BTreeSet<_>>(), ran.err)
    };
    let (nine, said) = openings("tictactoe --opening-plies 1 --sprt 0,1");
    assert!(nine.len() == 9 && !said.contains("note"), "{said}");
    let (_, said) = openings("tictactoe --opening-plies 1 --games 24");
    assert!(said.contains("3 of 12 pairs repeated") && said.contains("only 9 openings"), "{said}");
    let [one, two] = [1, 2].map(|seed| openings(&format!("connect4 --games 8 --seed {seed}")).0);
    assert!(one.is_disjoint(&two));

    let listed =
        feed(&format!("match connect4 {TWO} --file - --format json"), "1234\n3214\n44\n").ok();
    assert!(listed.records()[0]["games"] == 4 && listed.err.contains("1 opening that came before"));
    assert_eq!(json(&format!("match connect4 {TWO} --position 44"))[0]["games"], 2);
    assert_eq!(json(&format!("match synthetic --depth 4 {TWO} --games 6"))[0]["repeated_pairs"], 0);
}

#[test]
fn the_match_rolls_the_dice_and_each_roll_is_new_evidence() {
    let result = &json("match tree --position '?[1/4@1,3/4@-1]' --contender a: --contender b:")[0];
    assert_eq!(
        (&result["pairs"], &result["repeated_pairs"]),
        (&json!([0, 0, 50, 0, 0]), &json!(0))
    );
}

#[test]
fn a_clock_may_be_a_contenders_own() {
    let result = &json(
        "match kalah --games 2 --depth 2 --contender 'late: --clock 0.001us' --contender 'b:'",
    )[0];
    assert_eq!((&result["losses"], &result["first_time_losses"]), (&json!(2), &json!(2)));
}

#[test]
fn shards_and_cut_files_give_the_whole_match() {
    for (flags, file) in
        [("--games 12 --contender 'c: --depth 2'", "csv"), ("--games 120 --sprt 0,100", "jsonl")]
    {
        let (folder, line) = (Folder::new(), format!("match kalah {TWO} {flags} --format json"));
        let results = |line: &str| without_times(folder.run(line).ok().records());
        let whole = results(&line);
        assert!(
            whole[0]["sprt"].is_null()
                || (whole[0]["sprt"] == "H1" && whole[0]["games"].as_u64() < Some(100))
        );
        let shard = |part: u32| format!("{line} --shard {part}/2 --rows {part}.{file} --resume");
        (1..=2).for_each(|part| drop(results(&shard(part))));
        let merge = format!("merge 2.{file} 1.{file} --format json");
        assert_eq!(results(&merge), whole);

        // As a kill leaves it: within a pair, and within a row.
        let text = folder.read(&format!("1.{file}"));
        let kept = text.match_indices('\n').nth(if file == "csv" { 3 } else { 2 }).unwrap().0;
        folder.write(&format!("1.{file}"), &text[..kept + 30]);
        folder.run(&merge).refused("missing games");
        assert!(folder.run(&shard(1)).ok().err.contains("after 3 finished games"));
        assert_eq!(results(&merge), whole);
    }
}

#[test]
fn resuming_adds_games_and_refuses_another_match() {
    let (folder, line) = (Folder::new(), format!("match kalah {TWO} --rows m.csv --resume"));
    folder.run(&format!("{line} --games 4")).ok();
    let longer = folder.run(&format!("{line} --games 8 --format json")).ok();
    assert_eq!(
        without_times(longer.records()),
        without_times(json(&format!("match kalah {TWO} --games 8")))
    );
    let before = folder.read("m.csv");
    folder.run(&format!("{line} --games 6")).refused("--games 8 or more");
    for other in ["--seed 2", "--max-plies 9", "--sprt 0,5", "--stones 3", "--order none"] {
        folder.run(&format!("{line} {other}")).refused("another match");
    }
    folder.run("compare kalah --depth 1 --rows m.csv --resume").refused("another kind of run");
    assert_eq!(folder.read("m.csv"), before);
}

#[test]
fn match_files_of_format_1_open_for_ever() {
    let expected = lines(include_str!("../golden/match-1-merged.jsonl"));
    let csv = include_str!("../golden/match-1.csv");
    let reversed: Vec<&str> = include_str!("../golden/match-1.jsonl").lines().rev().collect();
    for file in [csv, &reversed.join("\n"), &format!("Our match\r\n{csv}{csv}")] {
        let merged = without_times(feed("merge - --format json", file).ok().records());
        assert_eq!(merged.len(), expected.len());
        for (found, expected) in merged.iter().zip(without_times(expected.clone())) {
            for (name, value) in expected.as_object().unwrap() {
                let gap = value.as_f64().zip(found[name].as_f64()).map(|(a, b)| (a - b).abs());
                assert!(gap.map_or(found[name] == *value, |gap| gap < 1e-6), "{name}: {found}");
            }
        }
    }
    let newer = reversed[0].replace("\"format\":1", "\"format\":2");
    feed("merge -", newer).refused("a match in format 2");
    feed("merge - --worst 1", csv).refused("are for comparisons");
    feed("merge -", format!("{csv}{}", include_str!("../golden/rows-2.jsonl")))
        .refused("another kind of run");
}

#[test]
fn chess_games_are_written_as_pgn() {
    let folder = Folder::new();
    let line = "match chess --position '7k/8/8/8/8/8/r7/1r4K1 w - - 0 9' --contender 'a:' --contender 'b:'";
    folder.run(line).refused("not yet over");
    let line = r#"match chess --position '7k/8/8/8/8/1r6/r7/6K1 b - - 0 9' --depth 2 --table 1
        --contender 'say "a":' --contender 'b:' --rows m.csv --pgn m.pgn --resume"#;
    folder.run(line).ok();
    let pgn = folder.read("m.pgn");
    let end = "[White \"b\"]\n[Black \"say \\\"a\\\"\"]\n[Result \"0-1\"]\n\
        [FEN \"7k/8/8/8/8/1r6/r7/6K1 b - - 0 9\"]\n[SetUp \"1\"]\n[Termination \"normal\"]\n\n9... Rb1# 0-1\n\n";
    assert!(pgn.ends_with(end) && pgn.matches("[Event ").count() == 2, "{pgn}");
    folder.write("m.pgn.partial", &pgn[..100]);
    folder.run(line).ok();
    assert!(
        folder.read("m.pgn") == pgn
            && !folder.has("m.pgn.partial")
            && !folder.has("m.pgn.partial2")
    );
}

#[test]
fn what_cannot_be_played_is_refused() {
    run("match kalah --contender 'a:'").refused("two or more contenders");
    for (flags, cause) in [
        ("--games 7", "an even number"),
        ("--sprt 10,0", "a lower and then a higher"),
        ("--sprt 0,10,5,5", "an error rate"),
        ("--sprt 0,10 --shard 1/2 --rows -", "needs --games"),
        ("--pgn -", "is for chess"),
        ("--rows games.pgn", "--pgn"),
        ("--contender 'c: --evaluator nope'", "contender c: there is no evaluator"),
    ] {
        run(&format!("match kalah {TWO} {flags}")).refused(cause);
    }
}

#[test]
fn a_side_that_cannot_mate_does_not_win_on_time() {
    let late = "--contender 'a: --clock 0.001us' --contender 'b: --clock 0.001us' --table 1";
    for (black, draws) in
        [("4k3/8", 2), ("4kn2/8", 2), ("4kb2/8", 2), ("3nkn2/8", 0), ("4k3/p7", 0)]
    {
        let result =
            &json(&format!("match chess --position '{black}/8/8/8/8/3Q4/4K3 w - - 0 1' {late}"))[0];
        assert!(result["draws"] == draws && result["time_draws"] == draws, "{black}: {result}");
        assert_eq!(result["first_time_losses"], 1 - draws / 2, "{black}");
    }
}

#[test]
fn clocks_are_read_as_match_runners_spell_them() {
    let identity = |clock: &str| {
        let line = format!(
            "match tictactoe --games 2 --clock {clock} --contender a: --contender b: --rows -"
        );
        run(&line).ok().records()[0]["match"].clone()
    };
    for (theirs, ours) in [
        ("10+0.1", "10s+100ms"),
        ("8.0+0.08s", "8s+80ms"),
        ("40/60", "40/1m"),
        ("1:30+1", "90s+1s"),
    ] {
        assert_eq!(identity(theirs), identity(ours));
    }
}

#[test]
fn a_test_names_its_scale_and_keeps_it_in_the_rows() {
    let here = Folder::new();
    let line = format!("match kalah {TWO} --games 20 --sprt 0,10");
    assert!(here.run(&line).ok().out.contains("0 against 10 logistic Elo"));
    let normalized = here.counts(&format!("{line} --sprt-model normalized --rows r.csv"));
    assert!(
        normalized[0]["llr"] != here.counts(&line)[0]["llr"]
            && normalized[0]["normalized_elo"].as_f64() > Some(0.0)
    );
    assert_eq!(here.counts("merge r.csv"), normalized);
    here.run(&format!("{line} --rows r.csv --resume")).refused("another match");
}
