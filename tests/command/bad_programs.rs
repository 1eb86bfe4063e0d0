//! A bad program spoils no match. These run for Windows too.

use crate::stand_in::{assert_none_is_left, contender};
use crate::support::{Folder, Ran};

const MATCH: &str =
    "match tictactoe --depth 2 --games 2 --jobs 1 --opening-plies 2 --contender own:";

fn play(folder: &Folder, script: &str, flags: &str) -> Ran {
    let ran = folder.run(&format!("{MATCH} {} --rows rows.csv {flags}", contender(folder, script)));
    assert_none_is_left(folder);
    ran
}

/// Both games are lost, each by a process of its own.
#[track_caller]
fn assert_forfeits(script: &str, flags: &str, fault: &str) {
    let folder = Folder::new();
    let ran = play(&folder, script, flags).ok();
    assert!(
        ran.out.contains("+2 =0 -0") && ran.out.contains("bad lost 2 of 2 games by forfeit"),
        "{}",
        ran.out
    );
    assert!(ran.err.contains("bad forfeits game 1: it ") && ran.err.contains(fault), "{}", ran.err);
    assert_eq!(folder.read("heard").lines().filter(|line| *line == "ugi").count(), 2);
    assert_eq!(folder.read("rows.csv").matches(",forfeit,").count(), 2);
    let merged = &folder.counts("merge rows.csv")[0];
    assert!(merged["first_forfeits"] == 0 && merged["second_forfeits"] == 2, "{merged}");
}

#[track_caller]
fn assert_refused(script: &str, flags: &str, cause: &str) {
    let folder = Folder::new();
    play(&folder, script, flags).refused(cause);
    assert!(!folder.has("rows.csv") && !folder.read("heard").contains("\ngo"));
}

#[test]
fn one_that_cannot_start_is_an_error() {
    let with = |command| {
        Folder::new().run(&format!(r#"{MATCH} --contender 'bad: --program "{command}"'"#))
    };
    with("./absent --flag").refused("contender bad: the program \"./absent --flag\" cannot start");
    with("").refused("command is empty");
}

#[test]
fn one_that_does_not_speak_the_protocol_is_an_error() {
    assert_refused("start: warn no such flag; exit", "", "after writing \"no such flag\"");
    assert_refused("ugi: say uciok", "", "does not speak UGI: it gave no answer within 10.0s");
    assert_refused("ugi: repeat y\\n", "", "does not speak UGI: it");
    assert_refused("isready: exit", "", "ended (");
}

#[test]
fn an_option_that_it_would_ignore_is_an_error() {
    assert_refused("", "--option Dpeth=3", "has no option \"Dpeth\"");
    assert_refused("", "--option depth=10", "takes depth from 1 to 9, not \"10\"");
}

#[test]
fn one_that_crashes_loses_and_is_started_again() {
    assert_forfeits("go: warn out of luck; exit", "", "3), after writing \"out of luck\"");
}

#[test]
fn one_that_hangs_loses_and_is_killed_with_all_that_it_started() {
    assert_forfeits("go: fork; hang", "--program-timeout 1s", "gave no answer within 1.0s");
    assert_forfeits("go: hang", "--time 5ms", "gave no answer within 3.0s");
}

#[test]
fn one_that_floods_its_output_loses() {
    assert_forfeits("go: repeat x", "", "flooded its output");
    assert_forfeits(&format!("go: repeat info string {}\\n", "x".repeat(999)), "", "flooded");
}

#[test]
fn one_that_plays_an_illegal_move_loses() {
    assert_forfeits("go: say bestmove =10", "", "played the illegal move \"=10\"");
    assert_forfeits("go: say bestmove", "", "played the illegal move \"\"");
}

#[test]
fn one_that_will_not_quit_is_killed() {
    let ran = play(&Folder::new(), "quit: fork; hang", "").ok();
    assert!(!ran.out.contains("forfeit"), "{}", ran.out);
}

#[test]
fn a_move_from_before_the_search_is_no_answer() {
    assert_forfeits("position: say bestmove early\ngo: say bestmove late", "", "move \"late\"");
}

#[test]
fn a_sound_one_is_started_once_and_told_its_options_the_moves_and_the_clocks() {
    let folder = Folder::new();
    let bad = contender(&folder, "");
    let line = format!("match tictactoe --games 2 --jobs 1 --contender 'own: --clock 700' {bad}");
    let out =
        folder.run(&format!("{line} --clock 9/500+2 --option Depth=4 --opening-plies 2")).ok().out;
    assert_none_is_left(&folder);
    let heard = folder.read("heard");
    let greeting = "start\nugi\nsetoption name Depth value 4\nisready\nuginewgame\nisready\nposition startpos moves ";
    assert!(
        heard.starts_with(greeting) && heard.ends_with("\nquit\n") && !out.contains("forfeit"),
        "{heard}"
    );
    assert!(heard.contains(" p2time 500000 p1inc 0 p2inc 2000 movestogo 9\n"), "{heard}");
    assert!(heard.contains("go p1time 500000 p2time 700000 p1inc 2000 p2inc 0 "), "{heard}");
    assert_eq!((heard.matches("start\n").count(), heard.matches("newgame").count()), (1, 2));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_process_and_counts_no_game() {
    use crate::support::{finish, signal, start};

    for (command, name) in [("go", "INT"), ("go", "TERM"), ("ugi", "INT")] {
        let folder = Folder::new();
        let bad = contender(&folder, &format!("{command}: fork; hang"));
        let mut running = start(folder.path(), &format!("{MATCH} {bad}"));
        running.wait_until(|| {
            folder.has("heard") && folder.read("heard").matches("start\n").count() == 2
        });
        signal(&running, name);
        signal(&running, name);
        let ran = finish(running);
        assert!(ran.status < 0 && !ran.err.contains("forfeit"), "{}", ran.err);
        assert_none_is_left(&folder);
    }
}
