//! Comparisons, sweeps, shards and result files.

use std::fs;

use crate::support::*;

const SWEEP: &str = "compare synthetic --order none --order random --contender '=A1, \"<b>&\": --order table' --sweep depth=2..4 --trials 7";

#[test]
fn every_game_has_a_comparison_without_further_flags() {
    for game in [
        "synthetic",
        "tictactoe",
        "connect4",
        "othello",
        "kalah",
        "chess",
        "tree --position [[1,2],[3,4]]",
    ] {
        let trials = if game.starts_with("tree") { "" } else { "--trials 2" };
        let table = run(&format!("compare {game} {trials}")).ok().out;
        assert!(
            table.contains("killer") && table.contains("All contenders found equal values"),
            "{table}"
        );
    }
}

#[test]
fn repeated_flags_are_crossed_and_perfect_is_minimal() {
    let rows = json(
        "compare synthetic --depth 4 --trials 5 --algorithm alphabeta --algorithm pvs --order none --order perfect",
    );
    let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["alphabeta none", "alphabeta perfect", "pvs none", "pvs perfect"]);
    assert_eq!(
        (rows[0]["total_ratio_to_first"].as_f64(), rows[1]["mean_cost"].as_f64()),
        (Some(1.0), Some(5.0 + 9.0 + 29.0 + 49.0))
    );
    let twins = json("compare synthetic --depth 4 --order random --order random");
    assert!(
        twins[1]["name"] == "random #2"
            && twins[0]["mean_evaluations"] != twins[1]["mean_evaluations"]
    );
}

#[test]
fn a_sharded_and_merged_sweep_equals_the_unsharded_one() {
    let folder = tempfile::tempdir().unwrap();
    let here = |line: &str| run_in(folder.path(), line);
    let whole = without_times(
        here(&format!("{SWEEP} --jobs 1 --format json --report whole.html")).ok().records(),
    );
    for (part, file) in [(1, "a.csv"), (2, "b.jsonl"), (3, "c.csv")] {
        here(&format!("{SWEEP} --shard {part}/3 --rows {file}")).ok();
    }
    assert_eq!(
        without_times(
            here("merge c.csv a.csv b.jsonl --format json --report merged.html").ok().records()
        ),
        whole
    );
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    // Apart from their times, the same rows make the same charts.
    let charts = |page: String| {
        page.split("<figure>")
            .skip(1)
            .map(|it| it.split("</figure>").next().unwrap().to_string())
            .filter(|it| !it.contains("Time"))
            .collect::<Vec<_>>()
    };
    assert_eq!(charts(read("merged.html")), charts(read("whole.html")));
    assert!(charts(read("whole.html")).len() > 5);
    assert!(
        read("a.csv").contains(",\"'=A1, \"\"<b>&\"\"\",") && !read("whole.html").contains("<b>")
    );

    let faulty = here("merge a.csv a.csv c.csv --report merged.html");
    assert_eq!(faulty.status, 2);
    assert!(
        faulty.err.contains("missing trials at depth 2: 1, 4")
            && faulty.err.contains("doubled trials at depth 2: 0, 3, 6"),
        "{}",
        faulty.err
    );
    here("compare synthetic --depth 2 --rows other.csv").ok();
    assert!(
        here("merge a.csv other.csv").err.contains("other.csv, line 2 is from another comparison")
    );
}

#[test]
fn result_files_of_every_release_still_merge() {
    let csv = include_str!("../golden/rows-1.csv");
    let resaved = format!(
        "\u{FEFF}My sweep\r\n\r\n{}",
        csv.replace(',', ";").replace("false", "FALSE").replace('\n', "\r\n")
    );
    for file in [csv, include_str!("../golden/rows-1.jsonl"), &resaved] {
        assert_merges_to(file, include_str!("../golden/rows-1-merged.jsonl"));
    }
}

#[test]
fn a_row_cut_short_costs_only_its_own_trial() {
    let rows = include_str!("../golden/rows-1.jsonl");
    let ran = feed("merge - --format json", &rows[..rows.len() - 30]);
    assert_eq!((ran.status, &ran.records()[3]["trials"]), (2, &2.into()));
    assert!(
        ran.err.contains("line 12") && ran.err.contains("missing trials at depth 3: 2"),
        "{}",
        ran.err
    );
}

#[test]
fn a_failed_run_leaves_existing_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["rows.csv", "page.html", "trace.svg"].map(|name| folder.path().join(name));
    files.iter().for_each(|file| fs::write(file, "precious").unwrap());
    for line in [
        "compare synthetic --depth 2 --sweep width=2,0 --rows rows.csv --report page.html",
        "trace tree --position [1, --svg trace.svg",
        "trace tree --position [1] --svg trace.svg --dot missing/trace.dot",
    ] {
        assert_eq!(run_in(folder.path(), line).status, 2, "{line}");
        assert!(files.iter().all(|file| fs::read_to_string(file).unwrap() == "precious"), "{line}");
    }
    assert!(
        fs::read_to_string(folder.path().join("rows.csv.partial")).unwrap().lines().count() > 50
    );
    run_in(folder.path(), "compare synthetic --depth 2 --rows rows.csv --charts charts").ok();
    assert!(
        fs::read_to_string(&files[0]).unwrap().starts_with("sweep,")
            && folder.path().join("charts/depth.svg").exists()
    );
}
