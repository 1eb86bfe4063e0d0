//! Limits, signals and closed pipes.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::support::*;

#[test]
fn past_a_limit_the_refusal_names_it() {
    for (line, input, limit) in [
        (
            "generate --width 10 --depth 9",
            String::new(),
            "1111111111 nodes is too large to store: the limit is 100000000",
        ),
        ("experiment --width 10 --depth 9", String::new(), "the limit is 100000000 leaves"),
        ("generate --width 36 --depth 20", String::new(), "the limit is 100000000"),
        ("search tree --file -", "[".repeat(100_000), "nested more than 1000 deep"),
        (
            "search connect4 --file -",
            "4".repeat(2 << 20),
            "line 1: it is longer than the limit of 1 MiB",
        ),
        ("search connect4 --table 1e30", String::new(), "over the limit of 1048576 MiB"),
        ("search connect4 --threads 257", String::new(), "from 1 to 256"),
    ] {
        let ran = feed(line, input);
        assert!(ran.status == 2 && ran.err.contains(limit), "{line}: {}", ran.err);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_is_an_error_and_not_an_abort() {
    for (arguments, cause) in [
        ("search connect4 --table 1000", "not enough memory for a table"),
        ("generate --width 9 --depth 8", "not enough memory for a tree"),
        ("search tree --file /dev/zero", "/dev/zero"),
        ("search connect4 --threads 200", "threads"),
    ] {
        finish(start_after("ulimit -v 400000", arguments)).refused(cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_result_so_far() {
    use std::io::Write;

    let mut child = start(Path::new("."), "search connect4 --depth 42 --file - --format json");
    child.stdin.take().unwrap().write_all(b"4455\n4\n44\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // Once the first result is out, the handler is in place; the pause lets the second search begin.
    lines.next().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    signal(&child, "INT");
    let interrupted: serde_json::Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    assert!(
        interrupted["stop"] == "requested"
            && interrupted["best_move"].is_string()
            && lines.next().is_none()
    );
    assert_eq!(finish(child).status, -2);
}

#[cfg(unix)]
#[test]
fn sigterm_ends_a_match_with_its_summary() {
    let line = "match kalah --depth 6 --games 1000000 --contender a: --contender b: --rows -";
    let mut child = start(Path::new("."), line);
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    rows.nth(2).unwrap().unwrap();
    signal(&child, "TERM");
    rows.for_each(drop);
    let ran = finish(child);
    assert!(ran.status == -15 && ran.err.contains("a : b"), "{}: {}", ran.status, ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_a_wait_for_input_unless_the_parent_had_it_ignored() {
    use std::io::Write;

    for (prelude, status) in [("true", -15), ("trap '' TERM", 0)] {
        let mut child = start_after(prelude, "solve tictactoe --file - --format json");
        let mut input = child.stdin.take().unwrap();
        let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
        input.write_all(b"XO.......\n").unwrap();
        results.next().unwrap().unwrap();
        signal(&child, "TERM");
        if status == 0 {
            drop(input);
        }
        assert_eq!(results.count(), 0);
        assert_eq!(finish(child).status, status, "{prelude}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for line in [
        "generate --depth 8",
        "experiment --depth 2 --trials 1000000 --format csv",
        "trace tictactoe --max-nodes 100000",
    ] {
        let mut child = start(Path::new("."), line);
        BufReader::with_capacity(16, child.stdout.take().unwrap()).fill_buf().unwrap();
        let ran = finish(child);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn a_long_solve_outgrows_its_first_table_unless_that_is_fixed() {
    let [growing, fixed] = ["", "--table 1"]
        .map(|flag| json(&format!("solve connect4 --position 435621 {flag}")).remove(0));
    assert_eq!(growing["value"], fixed["value"]);
    assert!(growing["nodes"].as_u64() < fixed["nodes"].as_u64(), "{growing} {fixed}");
}

#[test]
fn a_mismatch_outlives_the_reader() {
    for (command, wrong, right) in [
        ("solve tictactoe", "XO....... -1", "XO......."),
        ("perft chess", "startpos; D1 21", "startpos; D1 20"),
    ] {
        let here = Folder::new();
        here.write("suite", format!("{wrong}\n{}", format!("{right}\n").repeat(20_000)));
        let mut child = start(here.path(), &format!("{command} --file suite"));
        BufReader::with_capacity(16, child.stdout.take().unwrap()).fill_buf().unwrap();
        assert_eq!(finish(child).status, 1, "{command}");
    }
}

#[test]
fn a_sound_game_passes_from_a_lopsided_position() {
    for flags in ["connect4 --size 5x4 --position 1", "tictactoe --position X........"] {
        assert!(run(&format!("check {flags}")).ok().out.starts_with("ok: "));
    }
}

#[test]
fn a_check_of_nothing_does_not_pass() {
    let ran = run("check tictactoe --position XXXOO....");
    assert_eq!(ran.out, "");
    ran.refused("no move can be made");
}

#[cfg(target_os = "linux")]
#[test]
fn long_traces_and_wide_counts_work_or_say_that_memory_is_short() {
    let trace = "trace synthetic --width 10 --depth 5 --algorithm minimax";
    for (kib, arguments) in [
        (100_000, format!("{trace} --format json")),
        (100_000, format!("{trace} --format csv")),
        (100_000, format!("{trace} --html -")),
        (300_000, "perft synthetic --width 100000 --depth 1000".into()),
    ] {
        let ran = finish(start_after(&format!("ulimit -v {kib}"), &arguments));
        assert!(
            ran.status == 0 || (ran.status == 2 && ran.err.contains("not enough memory")),
            "{arguments}: {}",
            ran.err
        );
    }
}
