//! Public test suites, which are other people's data and so not in the repository.
//!
//! `PLYWARD_SUITES=folder cargo test --test command -- --ignored` runs them all, in a few minutes;
//! the names that contain `quick` take seconds. `docs/architecture.md` says where they come from.

use crate::support::*;

/// Runs a command on the first lines of a suite.
fn run_suite(command: &str, file: &str, lines: usize) -> Ran {
    let folder =
        std::env::var_os("PLYWARD_SUITES").expect("PLYWARD_SUITES names the folder of suites");
    let text = std::fs::read(std::path::Path::new(&folder).join(file)).unwrap();
    let head: Vec<u8> =
        text.split_inclusive(|&byte| byte == b'\n').take(lines).flatten().copied().collect();
    feed(&format!("{command} --file - --format json"), head)
}

/// How many results were as expected.
fn passed(command: &str, file: &str, lines: usize) -> usize {
    let ran = run_suite(command, file, lines);
    assert!(ran.status < 2, "{}", ran.err);
    ran.records().iter().filter(|record| record["ok"] == true).count()
}

fn connect4(sets: &[(&str, usize)]) {
    for &(set, lines) in sets {
        assert_eq!(
            passed("solve connect4", &format!("connect4/Test_{set}"), lines),
            lines,
            "{set}"
        );
    }
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn quick_connect4() {
    connect4(&[
        ("L3_R1", 1000),
        ("L2_R1", 1000),
        ("L1_R1", 1000),
        ("L2_R2", 200),
        ("L1_R2", 10),
        ("L1_R3", 1),
    ]);
    assert_eq!(passed("solve connect4 --weak --threads 3", "connect4/Test_L2_R2", 100), 100);
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn quick_othello() {
    assert_eq!(passed("solve othello", "othello/fforum-1-19.obf", 19), 19);
    assert_eq!(passed("solve othello --all-moves", "othello/fforum-1-19.obf", 5), 5);
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn quick_chess() {
    // No game can reach the position of line 133, and it alone is refused.
    let perft = run_suite("perft chess", "chess/perft.epd", usize::MAX);
    assert!(
        perft.err.matches("error:").count() == 1 && perft.err.contains("line 133"),
        "{}",
        perft.err
    );
    assert_eq!(perft.records().iter().filter(|record| record["ok"] == true).count(), 751);
    assert_eq!(passed("solve chess", "chess/mates-1-3.epd", 44), 44);
    assert_eq!(passed("search chess", "chess/mates-1-3.epd", 44), 44);
    assert!(passed("search chess --nodes 50000", "chess/wacnew.epd", 30) >= 15);
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn quick_go_mate_finds_every_mate() {
    for record in run_suite("solve chess", "chess/mates-1-3.epd", 44).ok().records() {
        let moves = record["expected"].as_str().unwrap().trim_start_matches('#');
        let commands =
            format!("position fen {}\ngo mate {moves}\n", record["position"].as_str().unwrap());
        let out = feed("uci", commands).ok().out;
        assert!(out.contains(&format!("score mate {moves} ")), "{record}: {out}");
    }
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn long_connect4() {
    connect4(&[("L2_R2", 1000), ("L1_R2", 1000), ("L1_R3", 20)]);
}

#[test]
#[ignore = "needs PLYWARD_SUITES"]
fn long_othello() {
    assert_eq!(passed("solve othello", "othello/fforum-40-59.obf", 1), 1);
}

#[test]
#[ignore = "takes minutes"]
fn long_first_player_wins_on_the_standard_board() {
    assert_eq!(json("solve connect4")[0]["value"], serde_json::json!({ "win": 41 }));
}
