//! A program for tic-tac-toe that follows a script. This test executable runs the script, as no shell
//! is on every platform.
//!
//! A line such as `go: say bestmove 0; exit` has the actions for a command. Other commands get a
//! sound answer, and the move is the first free cell.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::support::Folder;

const ARGUMENTS: &str = "--exact stand_in::follows_its_script --ignored --nocapture";

/// The command of a stand-in that follows `script`, and keeps its files in `folder`.
pub fn command(folder: &Folder, script: &str) -> String {
    folder.write("the.script", script);
    let [program, script] = [env::current_exe().unwrap(), folder.path().join("the.script")]
        .map(|path| path.display().to_string().replace('\\', "/"));
    format!(r#""{program}" {ARGUMENTS} "{script}""#)
}

/// Such a stand-in as the contender `bad`.
pub fn contender(folder: &Folder, script: &str) -> String {
    format!(r#"--contender 'bad: --program "{}"'"#, command(folder, script).replace('"', r#"\""#))
}

/// Every stand-in shares a lock on one file for as long as it lives.
#[track_caller]
pub fn assert_none_is_left(folder: &Folder) {
    let (alive, start) = (File::open(folder.path().join("alive")).unwrap(), Instant::now());
    while alive.try_lock().is_err() {
        assert!(start.elapsed() < Duration::from_secs(30), "a process was left behind");
        thread::sleep(Duration::from_millis(10));
    }
}

fn act(action: &str) {
    match action.split_once(' ').unwrap_or((action, "")) {
        ("say", text) => println!("{text}"),
        ("warn", text) => eprintln!("{text}"),
        ("exit", _) => process::exit(3),
        ("hang", _) => thread::sleep(Duration::from_secs(600)),
        ("repeat", text) => {
            let text = text.replace(r"\n", "\n").repeat(1000);
            while io::stdout().write_all(text.as_bytes()).is_ok() {}
        }
        ("fork", _) => {
            fs::write("child.script", "start: hang").unwrap();
            let mut command = Command::new(env::current_exe().unwrap());
            drop(command.args(ARGUMENTS.split(' ')).arg("child.script").spawn());
        }
        _ => panic!("there is no action {action:?}"),
    }
}

#[test]
#[ignore = "it is the stand-in that other tests start"]
fn follows_its_script() {
    let Some(path) = env::args().find(|it| it.ends_with(".script")) else { return };
    let path = std::path::absolute(path).unwrap();
    env::set_current_dir(path.parent().unwrap()).unwrap();
    let open = |name| File::options().read(true).append(true).create(true).open(name).unwrap();
    let (script, alive, mut log) =
        (fs::read_to_string(path).unwrap(), open("alive"), open("heard"));
    alive.lock_shared().unwrap();
    // The test runner has left its line unfinished.
    println!();
    let mut position = String::new();
    for line in ["start".into()].into_iter().chain(io::stdin().lines().map_while(Result::ok)) {
        log.write_all(format!("{line}\n").as_bytes()).unwrap();
        let command = line.split(' ').next().unwrap();
        match (
            script.lines().find_map(|rule| rule.strip_prefix(command)?.strip_prefix(": ")),
            command,
        ) {
            (Some(actions), _) => actions.split("; ").for_each(act),
            (_, "ugi") => println!("option name Depth type spin default 1 min 1 max 9\r\nugiok\r"),
            (_, "isready") => println!("readyok"),
            (_, "position") => position = line,
            (_, "go") => {
                println!("bestmove {}", ('1'..='9').find(|&it| !position.contains(it)).unwrap())
            }
            (_, "quit") => break,
            _ => {}
        }
    }
    process::exit(0);
}
