//! Nothing that was stored before an edit of the game passes for a result of the new code.

use std::process::{Command, ExitCode, Stdio};

use plyward::cli::Program;

use crate::editable::game;
use crate::support::*;

const EDITS: [&str; 6] = ["harmless", "ending", "move", "key", "evaluator", "orderer"];
const COMPARE: &str = "compare --order none --order game --depth 4 --trials 6 --opening-plies 2";
const MATCH: &str = "match --algorithm alphabeta --table 0 --no-deepening --games 6 --opening-plies 2 \
    --contender 'plain: --order none --depth 3' --contender 'ordered: --order game --depth 4'";
const ARGUMENTS: &str = "PLYWARD_TEST_EDIT";

/// Runs the edited game's program in a process of its own: this test binary, sent into the test below.
fn edited(folder: &Folder, edit: &str, line: &str) -> Ran {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([
        "--exact",
        "edits::just_the_files_that_an_edit_spoils_are_refused",
        "--nocapture",
    ]);
    command.env(ARGUMENTS, format!("{edit} {line}")).current_dir(folder.path());
    finish(
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
    )
}

/// Runs `line` after each edit. Those of `spoiling` must be refused, each with its cause.
fn assert_refused_after(folder: &Folder, line: &str, file: &str, spoiling: &[(&str, &str)]) {
    let before = std::fs::read(folder.path().join(file)).unwrap();
    for edit in EDITS {
        let ran = edited(folder, edit, line);
        match spoiling.iter().find(|it| it.0 == edit) {
            Some((_, cause)) => {
                assert!(ran.status == 2 && ran.err.contains(cause), "{edit}: {line}: {}", ran.err);
                assert!(std::fs::read(folder.path().join(file)).unwrap() == before);
            }
            None => assert_eq!(ran.status, 0, "{edit}: {line}: {}", ran.err),
        }
        folder.write(file, &before);
    }
}

#[test]
fn just_the_files_that_an_edit_spoils_are_refused() {
    if let Ok(line) = std::env::var(ARGUMENTS) {
        let words = words(line.leak());
        let status = Program::new("drop").game(game(words[0])).run_with(&words[1..]);
        std::process::exit((0..3).find(|&code| ExitCode::from(code) == status).unwrap().into());
    }
    let here = &Folder::new();
    edited(here, "none", "solve --algorithm retrograde --save t").ok();
    let spoiling = ["ending", "move", "key"].map(|edit| (edit, "this endgame table"));
    assert_refused_after(here, "solve --endings t", "t", &spoiling);

    edited(here, "none", "learn --training-games 200 --games 0 --out l").ok();
    let spoiling = ["ending", "move"].map(|edit| (edit, "with other rules"));
    assert_refused_after(here, "search --depth 2 --learned l", "l", &spoiling);
    edited(here, "ending", "learn --training-games 200 --games 0 --learned l --out m").ok();
    edited(here, "ending", "search --depth 2 --learned m").ok();

    let timed = MATCH.replace("--depth 3", "--time 1ms").replace("--depth 4", "--time 1ms");
    for (line, first, ordered) in [
        (COMPARE, "contender none", "contender game"),
        (MATCH, "contender plain", "contender ordered"),
        (&timed.replace("--no-deepening", ""), "contender plain", "contender ordered"),
    ] {
        let here = &Folder::new();
        let rules = "the rules have changed";
        let spoiling =
            [("ending", rules), ("move", rules), ("evaluator", first), ("orderer", ordered)];
        edited(here, "none", &format!("{line} --rows r.csv --shard 1/2")).ok();
        assert_refused_after(here, &format!("{line} --rows r.csv --resume"), "r.csv", &spoiling);

        for edit in EDITS {
            edited(here, edit, &format!("{line} --rows {edit}.jsonl --shard 2/2")).ok();
            let merged = here.run(&format!("merge r.csv {edit}.jsonl"));
            match spoiling.iter().find(|it| it.0 == edit) {
                Some((_, cause)) => merged.refused(cause),
                None => drop(merged.ok()),
            }
        }
    }
}

#[test]
fn a_table_and_an_evaluator_of_release_0_2_open() {
    let here = &Folder::new();
    here.write("t", include_bytes!("../golden/endings-1-key-of.bin"));
    let spoiling = ["ending", "move", "key"].map(|edit| (edit, "this endgame table"));
    assert_refused_after(here, "search --depth 1 --endings t", "t", &spoiling);
    let found = edited(here, "none", "search --depth 1 --endings t").out;
    assert!(found.contains("win in 9 (proven)"), "{found}");

    here.write("l", include_str!("../golden/learned-1-drop-three.txt"));
    let found = edited(here, "none", "search --depth 1 --learned l --format json").ok().out;
    assert!(found.contains(r#""best_move":"2","value":{"score":145}"#), "{found}");
    edited(here, "none", "learn --training-games 50 --games 0 --learned l --out m").ok();
    assert!(here.read("m").contains("games 350\n"));
}

#[test]
fn unfinished_runs_of_release_0_2_are_searched_again_before_they_resume() {
    for (line, text, rows) in [
        (COMPARE, include_str!("../golden/rows-2-drop-three.csv"), "trials"),
        (MATCH, include_str!("../golden/match-1-drop-three.csv"), "games"),
    ] {
        let here = &Folder::new();
        here.write("r.csv", text);
        let resume = &format!("{line} --rows r.csv --resume");
        for edit in ["evaluator", "orderer"] {
            edited(here, edit, resume).refused("have changed");
        }
        here.run("merge r.csv").refused(&format!("missing {rows}"));
        assert!(edited(here, "none", resume).ok().err.contains("Resuming after"));
        // That release measured every minimal tree in full, and so does the rest of its run.
        let exact = if line == COMPARE { "--exact-minimal" } else { "" };
        edited(here, "none", &format!("{line} {exact} --rows fresh.csv")).ok();
        assert_eq!(here.counts("merge r.csv"), here.counts("merge fresh.csv"));
    }
}
