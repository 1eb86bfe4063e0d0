//! No later, interrupted or simultaneous run costs the user a result.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::support::*;

const PAIR: &str = "--depth 1 --table 1 --contender a: --contender b:";
const LEARN: &str = "learn tictactoe --jobs 1 --games 0 --training-games 20";
const TUNE: &str = "tune kalah --order auto --depth 2 --table 1";

/// A command for each kind of result, up to the file's name.
fn results() -> [String; 6] {
    [
        "compare synthetic --depth 2 --trials 2 --order none --rows".into(),
        format!("match kalah {PAIR} --games 2 --rows"),
        format!("match chess {PAIR} --games 2 --max-plies 4 --pgn"),
        format!("{LEARN} --out"),
        format!("{TUNE} --steps 2 --out"),
        "solve tictactoe --position XO.XO.... --algorithm retrograde --save".into(),
    ]
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path()).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn each_result_that_a_run_replaces_is_kept_beside_it() {
    let here = Folder::new();
    let bytes = |name: &str| fs::read(here.path().join(name)).unwrap();
    here.write("f", "notes");
    let mut kept = Vec::new();
    for (line, number) in results().iter().zip(["", "2", "3", "4", "5", "6"]) {
        let old = format!("f.old{number}");
        kept.push((old.clone(), bytes("f")));
        let said = here.run(&format!("{line} f")).ok().err;
        assert!(said.contains(&format!("The earlier f is kept as {old}.")), "{line}: {said}");
    }
    assert!(kept.iter().all(|(name, content)| bytes(name) == *content));
    assert_eq!(names(&here).len(), 7, "{:?}", names(&here));
    assert_eq!(here.counts("merge f.old3")[0]["games"], 2);
}

#[test]
fn a_file_is_not_kept_if_the_new_one_holds_all_of_it() {
    let here = Folder::new();
    let chess = format!("match chess {PAIR} --max-plies 4 --jobs 1");
    for games in [2, 2, 4] {
        here.run(&format!("{chess} --games {games} --pgn a.pgn")).ok();
        here.run(&format!("{chess} --games {games} --pgn b.pgn --rows b.csv --resume")).ok();
        here.run(&format!("{LEARN} --out c")).ok();
    }
    assert_eq!(names(&here), ["a.pgn", "b.csv", "b.pgn", "c"]);
    assert_eq!(here.read("a.pgn"), here.read("b.pgn"));
    here.run(&format!("{chess} --games 2 --pgn a.pgn")).ok();
    assert_eq!(here.read("a.pgn.old"), here.read("b.pgn"));
}

#[test]
fn every_result_can_go_to_the_null_device() {
    let (here, null) = (Folder::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    results().iter().for_each(|line| drop(here.run(&format!("{line} {null}")).ok()));
    assert_eq!(names(&here), [""; 0]);
}

#[cfg(windows)]
#[test]
fn a_result_outlasts_a_program_that_holds_the_old_file_open() {
    use std::os::windows::fs::OpenOptionsExt;

    // It lets others read and write, but not rename.
    const SHARE_READ_AND_WRITE: u32 = 3;
    for line in results() {
        let here = Folder::new();
        here.write("f", "earlier");
        let _held = fs::File::options()
            .read(true)
            .share_mode(SHARE_READ_AND_WRITE)
            .open(here.path().join("f"))
            .unwrap();
        let (ran, names) = (here.run(&format!("{line} f")), names(&here));
        let result = names.iter().find(|name| *name != "f").expect(&line);
        assert!(
            here.read("f") == "earlier"
                && fs::metadata(here.path().join(result)).unwrap().len() > 0
        );
        ran.refused(result);
    }
}

#[test]
fn a_read_only_file_is_refused_by_every_output() {
    let here = Folder::new();
    here.write("f", "precious");
    let mut permissions = fs::metadata(here.path().join("f")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(here.path().join("f"), permissions).unwrap();
    let others =
        ["trace tictactoe --svg", "compare kalah --report", "compare kalah --resume --rows"];
    for line in results().into_iter().chain(others.map(String::from)) {
        here.run(&format!("{line} f")).refused("cannot write f: it is read-only");
        assert!(here.read("f") == "precious" && names(&here) == ["f"], "{line}");
    }
}

#[test]
fn resuming_refuses_to_choose_between_two_results_of_one_trial() {
    let here = Folder::new();
    let line = "compare synthetic --depth 2 --trials 2 --order none --rows r.jsonl --resume";
    here.run(line).ok();
    let first = here.read("r.jsonl");
    let second = first.replacen("\"nodes\":", "\"nodes\":1", 1);
    here.write("r.jsonl.partial", &second);
    here.run(line).refused("r.jsonl.partial holds other results for 1 trial");
    assert!(here.read("r.jsonl") == first && here.read("r.jsonl.partial") == second);
}

#[test]
fn a_running_file_can_be_read_but_not_written_until_its_run_is_gone() {
    let here = Folder::new();
    let long = format!("match kalah {PAIR} --games 10000000 --jobs 1 --rows r.csv");
    let lines = |name: &str| if here.has(name) { here.read(name).lines().count() } else { 0 };
    // The file is new, then resumed after a kill, and then set to be replaced.
    for (flag, growing) in [("", "r.csv"), ("--resume", "r.csv"), ("", "r.csv.partial")] {
        let before = lines(growing);
        let mut first = start(here.path(), &format!("{long} {flag}"));
        if flag == "--resume" {
            // Wine cannot replace a file while it is read, so that waits until the run has resumed.
            let said =
                BufReader::new(first.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
            assert!(said.starts_with("Resuming after"), "{said}");
        }
        first.wait_until(|| lines(growing) > before + 4);
        for line in results().into_iter().chain(["trace tictactoe --svg".into()]) {
            here.run(&format!("{line} {growing}")).refused("another run is writing it");
        }
        here.run(&format!("{long} --resume")).refused("another run is writing it");
    }
    here.run(&format!("match kalah {PAIR} --games 2 --rows r.csv")).ok();
    assert_eq!(names(&here), ["r.csv", "r.csv.old", "r.csv.partial"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_earlier_file_stays_beside_its_target() {
    let here = Folder::new();
    fs::create_dir(here.path().join("d")).unwrap();
    std::os::unix::fs::symlink("d/f", here.path().join("link")).unwrap();
    results().iter().for_each(|line| drop(here.run(&format!("{line} link")).ok()));
    assert!(here.path().join("link").is_symlink() && here.read("d/f.old").contains("sweep"));
    assert_eq!(names(&here), ["d", "link"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_training_leaves_the_old_file_and_puts_its_own_beside_it() {
    for (line, uses) in [
        ("learn kalah --time 10m".into(), "--learned"),
        (format!("{TUNE} --steps 1000000000"), "--order auto --weights"),
    ] {
        let here = Folder::new();
        here.write("f", "well trained");
        // A signal that comes before the first game or step leaves nothing, so each try waits longer.
        let said = (0..8).find_map(|attempt| {
            let child = start(here.path(), &format!("{line} --out f"));
            std::thread::sleep(std::time::Duration::from_millis(300 << attempt));
            signal(&child, "INT");
            let ran = finish(child);
            assert_eq!((ran.status, &*here.read("f")), (-2, "well trained"), "{line}");
            here.has("f.partial").then_some(ran.err)
        });
        assert!(said.unwrap().contains("The result so far is in f.partial"), "{line}");
        here.run(&format!("search kalah --depth 2 {uses} f.partial")).ok();
        if line.starts_with("tune") {
            let weights: plyward::order::Weights = here.read("f.partial").parse().unwrap();
            assert!(weights.iter().any(|(_, weight)| weight != 0.0), "{weights}");
        }
    }
}
