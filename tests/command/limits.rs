//! Limits, signals and closed pipes.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::support::*;

#[test]
fn past_a_limit_the_refusal_names_it() {
    for (line, input, limit) in [
        (
            "experiment --width 10 --depth 9",
            String::new(),
            "1111111111 nodes is too large to store: the limit is 100000000",
        ),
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
        ("experiment --width 9 --depth 8", "not enough memory for a tree"),
        ("search tree --file /dev/zero", "/dev/zero"),
        ("search connect4 --threads 200", "threads"),
    ] {
        let script = format!("ulimit -v 400000; exec \"$0\" {arguments}");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_plyward")])
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(cause),
            "{arguments}: {message}"
        );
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
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let interrupted: serde_json::Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    assert!(
        interrupted["stop"] == "requested"
            && interrupted["best_move"].is_string()
            && lines.next().is_none()
    );
    assert_eq!(finish(child).status, 130);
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
