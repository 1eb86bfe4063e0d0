//! Files that the release 0.1.0 left unfinished, and the hashes by which it knew its runs.

use crate::support::*;

const COMPARISON: &str = "compare kalah --order none --order table+killer --table 1 --sweep depth=3,4 --trials 3 --opening-plies 6";
const MATCH: &str = "match connect4 --algorithm pvs --order table+game --table 1 --opening-plies 6 --games 8 \
    --contender 'deep: --depth 4' --contender 'shallow: --depth 2'";

#[test]
fn unfinished_files_of_the_last_release_resume() {
    for (line, name, finished, text) in [
        (COMPARISON, "r.csv", "4 finished trials", include_str!("../golden/rows-2-unfinished.csv")),
        (
            COMPARISON,
            "r.jsonl",
            "4 finished trials",
            include_str!("../golden/rows-2-unfinished.jsonl"),
        ),
        (MATCH, "m.csv", "5 finished games", include_str!("../golden/match-1-unfinished.csv")),
        (MATCH, "m.jsonl", "5 finished games", include_str!("../golden/match-1-unfinished.jsonl")),
    ] {
        let here = Folder::new();
        here.write(name, text);
        let resumed = here.run(&format!("{line} --rows {name} --resume")).ok();
        assert!(resumed.err.contains(finished), "{name}: {}", resumed.err);
        assert_eq!(here.counts(&format!("merge {name}")), here.counts(line), "{name}");
        let old_row = text.lines().nth(2).unwrap().trim_end_matches('}');
        assert!(here.read(name).contains(old_row), "{name} has lost part of {old_row}");
    }
}

#[test]
fn every_setting_keeps_its_part_in_a_runs_identity() {
    let here = Folder::new();
    here.write("w.txt", "plyward weights 1\nextra-turn 4.5\nkiller -0.1\n");
    for entry in include_str!("../golden/identities.txt").lines() {
        let (identity, line) = entry.split_once(' ').unwrap();
        let row = here.run(&format!("{line} --rows -")).ok().records().remove(0);
        assert_eq!(row.get("comparison").unwrap_or(&row["match"]), identity, "{line}");
    }
}
